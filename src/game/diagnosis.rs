//! What a diagnosis finds: the faults that any game can have, and the evidence for them.

use serde::{Deserialize, Serialize};

use super::{CardFindings, Moment};
use crate::english::sentence;
use crate::random::Trial;
use crate::stats::Estimate;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Diagnosis {
    /// The gravest first.
    pub faults: Vec<Fault>,
    /// A forced win or draw that a solver has proved.
    pub proof: Option<Fault>,
    /// How large a fault of each kind could have been missed, each as a phrase.
    pub blind_spots: Vec<String>,
    /// Whether some interval reaches past the point at which there would be a fault.
    pub could_hide_fault: bool,
    /// Why better players might overturn the verdict, and what would firm it up, in sentences.
    pub reservation: Option<String>,
    /// How to give the diagnosis more effort, as a sentence.
    pub more_effort: Option<String>,
    /// How the teams fare, in a cooperative game or a game of partners, as a clause.
    pub team_result: Option<String>,
    /// How the diagnosis was made, and what else it found.
    pub sentences: Vec<String>,
    /// The seats of each side, counted from 0. A side is a player, or partners.
    pub sides: Vec<Vec<usize>>,
    /// By side, its share of the wins.
    pub seats: Vec<Estimate>,
    /// Ever stronger players.
    pub ladder: Vec<Rung>,
    /// The skilled players, and then others in their place.
    pub stand_ins: Vec<StandIn>,
    /// Whether every result lies from 0 to 1, and reads as a share of the wins.
    pub has_shares: bool,
    pub course: Option<Course>,
    /// The most often offered first.
    pub options: Vec<OptionRecord>,
    pub cards: CardFindings,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
pub enum FaultKind {
    Endless,
    SeatAdvantage,
    Drawish,
    DominantOption,
    DecidedEarly,
    NoSkill,
    StrongCard,
    WeakCard,
    DeadOption,
}

impl FaultKind {
    /// Whether it spoils the game as a whole, and not just one card or option.
    pub fn breaks_game(self) -> bool {
        self < Self::StrongCard
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub kind: FaultKind,
    pub subject: Option<String>,
    pub estimate: Estimate,
    /// Whether a seat's advantage is in its score, and not in its share of the wins.
    pub is_in_scores: bool,
    /// What is wrong, as a clause.
    pub clause: String,
    /// What shows it, in a sentence or two.
    pub evidence: String,
    pub example: Option<Box<Example>>,
    pub remedy: Option<Remedy>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rung {
    pub player: String,
    /// Orders the players of several diagnoses.
    pub strength: u32,
    /// The player's score among random players.
    pub score: Estimate,
}

/// A player who takes the place of one side in skilled games.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StandIn {
    pub player: String,
    pub result: Estimate,
    /// What it gains over the skilled player, on the same deals. `None` for that player itself.
    pub gain: Option<Estimate>,
}

/// A game that shows a fault.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Example {
    /// Set if the game is one of the cell's own trials.
    pub trial: Option<Trial>,
    /// Whether the game is a solver's best line.
    pub is_best_line: bool,
    pub lines: Vec<String>,
    /// The names of its moves, in a built-in game for two.
    pub moves: Vec<String>,
    pub moment: Option<Moment>,
}

/// An experiment that helps to mend a fault, by changing one parameter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remedy {
    pub parameter: String,
    /// Whether it confirms a value by a new diagnosis. Otherwise it searches for one.
    pub confirms: bool,
    /// TOML that follows the rules' own parameters, in their table.
    pub toml: String,
}

/// Each player's chance of winning, through one game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Course {
    /// Set if the game is one of the cell's own trials.
    pub trial: Option<Trial>,
    /// What the game's progress is counted in, such as `turns`.
    pub unit: String,
    /// Whether the chances are those of skilled play from each point on, and not of random play.
    pub is_skilled: bool,
    /// Each point's count of those units, with each side's chance then.
    pub points: Vec<(usize, Vec<f64>)>,
    /// The counts at which another player takes the lead.
    pub lead_changes: Vec<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OptionRecord {
    pub option: String,
    /// The line of the script that offers it.
    pub decision: Option<String>,
    /// Whether it names a card, and so is judged with that card.
    pub names_card: bool,
    pub offered: u64,
    pub taken: u64,
    /// The mean result of the players who took the option.
    pub takers: Option<Estimate>,
    /// What a skilled player gains by always taking it, and by never taking it, where that was tried.
    pub always: Option<Estimate>,
    pub never: Option<Estimate>,
}

impl Diagnosis {
    /// Notes a fault that the games neither show nor rule out. `phrase` starts with "that".
    pub fn doubt(&mut self, phrase: impl Into<String>) {
        self.blind_spots.push(phrase.into());
        self.could_hide_fault = true;
    }
}

impl Fault {
    pub fn new(kind: FaultKind, estimate: Estimate, clause: String) -> Self {
        Self {
            kind,
            subject: None,
            estimate,
            is_in_scores: false,
            clause,
            evidence: String::new(),
            example: None,
            remedy: None,
        }
    }

    pub fn of_seat(seat: usize, estimate: Estimate, clause: String) -> Self {
        Self {
            subject: Some(seat_subject(seat)),
            ..Self::new(FaultKind::SeatAdvantage, estimate, clause)
        }
    }

    pub fn is_of_seat(&self, seat: usize) -> bool {
        self.kind == FaultKind::SeatAdvantage && self.subject == Some(seat_subject(seat))
    }

    pub fn text(&self) -> String {
        format!("{} {}", sentence(&self.clause), self.evidence).trim_end().to_owned()
    }
}

fn seat_subject(seat: usize) -> String {
    format!("seat_{}", seat + 1)
}
