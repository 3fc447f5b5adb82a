//! Colours that readers with any colour vision can tell apart.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u32);

/// Okabe and Ito's palette, with grey for its yellow, which is faint on white.
const SERIES: [u32; 8] =
    [0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9, 0x222222, 0x999999];
/// Evenly spaced colours of viridis, by van der Walt and Smith.
const RAMP: [u32; 9] =
    [0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C, 0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725];

impl Colour {
    pub const INK: Self = Self(0x222222);
    pub const GREY: Self = Self(0x777777);
    pub const FAINT: Self = Self(0xE4E4E4);
    pub const WHITE: Self = Self(0xFFFFFF);

    pub fn series(index: usize) -> Self {
        Self(SERIES[index % SERIES.len()])
    }

    /// From dark at 0 to light at 1.
    pub fn ramp(share: f64) -> Self {
        let place = share.clamp(0.0, 1.0) * (RAMP.len() - 1) as f64;
        let index = (place as usize).min(RAMP.len() - 2);
        Self(RAMP[index]).towards(Self(RAMP[index + 1]), place - index as f64)
    }

    pub fn towards(self, other: Self, share: f64) -> Self {
        let (from, to) = (self.0.to_be_bytes(), other.0.to_be_bytes());
        let mix = |channel: usize| {
            (f64::from(from[channel]) * (1.0 - share) + f64::from(to[channel]) * share).round()
                as u8
        };
        Self(u32::from_be_bytes(std::array::from_fn(mix)))
    }

    /// Dark or white, whichever reads better on this colour.
    pub fn contrast(self) -> Self {
        let [_, red, green, blue] = self.0.to_be_bytes().map(u32::from);
        // From 0 to 2,550, with each channel weighted as the eye weighs it.
        let brightness = 2 * red + 7 * green + blue;
        if brightness > 1250 { Self::INK } else { Self::WHITE }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}
