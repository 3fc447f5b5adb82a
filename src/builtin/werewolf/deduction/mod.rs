//! Werewolf with lies and deduction, in which it matters who sits where and who said what.
//!
//! On the first morning the seer and the mediums come forward, and perhaps a liar. Each who claims to
//! be the seer then reports on one player every morning. The roles of the dead stay hidden.

mod belief;
mod methods;
mod playthrough;
mod public;
#[cfg(test)]
mod tests;
mod world;

use strum::EnumCount;

use super::rules::HouseRules;
use super::village::Card;

pub const MAX_PLAYERS: u32 = u32::BITS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum VillageStyle {
    /// It believes every claim.
    Trusting,
    /// If two claim to be the seer, it lynches both and believes neither.
    Wary,
    /// It lynches the likeliest wolf.
    Bayes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Lies {
    None,
    /// A wolf claims to be the seer.
    Wolf,
    /// A wolf claims to be the seer, and accuses most of the humans that it reports on.
    Accuser,
    Madman,
    /// Nobody, a wolf or a madman, each as often.
    Mixed,
}

/// The denominator of the chance that a liar accuses a player.
const QUARTERS: u32 = 4;

impl Lies {
    /// The weights of a game in which nobody, a wolf and a madman is to lie.
    fn plans(self, madmen: u8) -> [u32; 3] {
        match self {
            Self::None => [1, 0, 0],
            Self::Wolf | Self::Accuser => [0, 1, 0],
            Self::Madman => [0, 0, 1],
            Self::Mixed => [1, 1, madmen.min(1).into()],
        }
    }

    /// In quarters, how often a claimant with this card calls a player a wolf.
    fn accusation(self, claimant: Card, is_wolf: bool) -> u32 {
        match (claimant, is_wolf) {
            (Card::Seer, _) => QUARTERS * u32::from(is_wolf),
            (Card::Wolf, true) => 0,
            _ if self == Self::Accuser => 3,
            _ => 1,
        }
    }
}

/// All that everyone knows before the deal.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// By card, how many have it.
    pub cards: [u8; Card::COUNT],
    pub rules: HouseRules,
    pub village: VillageStyle,
    pub lies: Lies,
}
