//! Gives each feature that comes up in training a row of the network's weights.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::perception::{Feature, Sign, in_order};
use crate::learn::Input;

/// A standardised amount is at most this many standard deviations from its mean.
const MAX_DEVIATIONS: f32 = 6.0;
/// The readings that an amount's mean and variance remember.
const READINGS: f32 = 20_000.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Vocabulary {
    #[serde(serialize_with = "in_order")]
    rows: FxHashMap<Feature, u32>,
    /// By row. Only those of amounts are used.
    gauges: Vec<Gauge>,
}

/// The running mean and variance of an amount.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Gauge {
    mean: f32,
    /// One over the standard deviation.
    gain: f32,
    variance: f32,
    readings: f32,
}

impl Gauge {
    fn note(&mut self, amount: f32) {
        self.readings = (self.readings + 1.0).min(READINGS);
        let deviation = amount - self.mean;
        self.mean += deviation / self.readings;
        self.variance += (deviation * (amount - self.mean) - self.variance) / self.readings;
        // Until there are many readings, the amount may vary as much as it is large.
        let doubt = (1.0 + self.mean * self.mean) / self.readings;
        self.gain = 1.0 / (self.variance + doubt + 0.1).sqrt();
    }
}

impl Vocabulary {
    /// Adds a row, for a feature or for the network's own use.
    pub fn add(&mut self, sign: Option<Sign>) {
        let mut gauge = Gauge { mean: 0.0, gain: 1.0, variance: 0.0, readings: 0.0 };
        if let Some(sign) = sign {
            gauge.note(sign.value);
            self.rows.insert(sign.feature, self.gauges.len() as u32);
        }
        self.gauges.push(gauge);
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.rows.contains_key(&feature)
    }

    pub fn note_amount(&mut self, sign: Sign) {
        if let Some(&row) = self.rows.get(&sign.feature) {
            self.gauges[row as usize].note(sign.value);
        }
    }

    /// Appends an input for each sign that has a row, and hands the others to `meet`.
    #[inline]
    pub fn encode(&self, signs: &[Sign], inputs: &mut Vec<Input>, mut meet: impl FnMut(Sign)) {
        inputs.reserve(signs.len());
        for &sign in signs {
            let Some(&row) = self.rows.get(&sign.feature) else {
                meet(sign);
                continue;
            };
            let value = match sign.is_amount {
                true => {
                    let Gauge { mean, gain, .. } = self.gauges[row as usize];
                    ((sign.value - mean) * gain).clamp(-MAX_DEVIATIONS, MAX_DEVIATIONS)
                }
                false => sign.value,
            };
            inputs.push(Input { row, value });
        }
    }
}
