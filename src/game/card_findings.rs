//! What a diagnosis finds of the cards in a game's card lists.

use serde::{Deserialize, Serialize};

use crate::stats::Estimate;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CardFindings {
    /// The action by which the cards are ranked, such as `buy` or `play`.
    pub main_action: Option<String>,
    /// The cards of that action from the most valuable down, and then all other actions.
    pub records: Vec<CardRecord>,
    /// The pairs that seem to gain most from each other, the best first.
    pub pairs: Vec<PairRecord>,
    pub prices: Vec<PriceRecord>,
    /// What the tables do not say.
    pub sentences: Vec<String>,
}

/// One thing that happens to one card. Results are those of the seat that it happens to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CardRecord {
    pub card: String,
    /// [`Self::DRAWN`], or what an option that names the card does with it.
    pub action: String,
    pub cost: Option<f64>,
    /// The share of a seat's games in which it happened, and how often in a game.
    pub games: f64,
    pub times: f64,
    pub wins_with: Option<f64>,
    pub wins_without: Option<f64>,
    /// What drawing it does, in place of another card of its pile.
    pub lift: Option<Estimate>,
    /// What a seat loses by being denied it, in the games that offer it.
    pub worth: Option<Estimate>,
    /// How often a winner does it in each third of its choices.
    pub by_winners: Option<[f64; 3]>,
    /// How often any other player does it in a game.
    pub by_losers: Option<f64>,
    /// Set for the action by which the card is judged.
    pub standing: Option<Standing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
pub enum Standing {
    #[strum(serialize = "too strong")]
    Strong,
    #[strum(serialize = "too weak")]
    Weak,
    #[strum(serialize = "may be too strong")]
    MaybeStrong,
    #[strum(serialize = "may be too weak")]
    MaybeWeak,
    /// Nearly everyone needs it, which is no fault.
    #[strum(serialize = "staple")]
    Staple,
    #[strum(serialize = "seldom taken")]
    Neglected,
    #[strum(serialize = "fair")]
    Fair,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PairRecord {
    pub cards: [String; 2],
    /// What the two are worth together, over the sum of each alone.
    pub synergy: Estimate,
    /// Whether that is beyond chance, allowing for the number of pairs.
    pub is_shown: bool,
}

/// A card at another cost, among players who have adapted to that.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PriceRecord {
    pub card: String,
    pub cost: f64,
    /// The share that take it, of the seats that are offered it.
    pub takers: Option<f64>,
    pub lift: Option<Estimate>,
    pub worth: Option<Estimate>,
    pub standing: Standing,
}

impl Standing {
    pub fn is_fault(self) -> bool {
        matches!(self, Self::Strong | Self::Weak)
    }
}

impl CardRecord {
    pub const DRAWN: &str = "drawn";
}

impl CardFindings {
    /// Each card that came up, by the action that it is judged by, with the record of its draws.
    pub fn ranking(&self) -> impl Iterator<Item = (&CardRecord, Option<&CardRecord>)> {
        self.records.iter().filter(|record| record.standing.is_some()).map(|record| {
            let is_draw = |other: &&CardRecord| other.action == CardRecord::DRAWN;
            (record, self.records.iter().filter(is_draw).find(|other| other.card == record.card))
        })
    }
}
