//! What is kept of one skilled game.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::random::Trial;
use crate::tabletop::agent::Relevance;
use crate::tabletop::{Engine, Event, Halt, Key, Record, Witness};

/// The most options, and the most events, that are noted of one game.
const MAX_OFFERS: usize = 500;
const MAX_EVENTS: usize = 5000;

pub struct Notes {
    pub trial: Trial,
    pub record: Record,
    /// By seat and option.
    pub offers: Offers,
    /// `None` for a game that is unfinished, or too long.
    pub story: Option<Story>,
}

pub type Offers = IndexMap<(usize, Key), Offer, FxBuildHasher>;

/// One option, in one seat's choices among several.
#[derive(Default)]
pub struct Offer {
    pub text: String,
    pub offered: u32,
    pub taken: u32,
    /// The offers in choices that may have mattered.
    pub contested: u32,
    /// How many of those were taken.
    pub preferred: u32,
    /// How many of those a random player would have taken, on average.
    pub by_chance: f64,
}

/// Enough to play a game again up to any point.
#[derive(Default)]
pub struct Story {
    pub outcomes: Vec<u32>,
    /// The number of outcomes before each turn, and before each choice.
    turns: Vec<u32>,
    choices: Vec<u32>,
}

impl Story {
    /// The turns or the choices, whichever there are more of, with their name.
    pub fn stages(&self) -> (&[u32], &'static str) {
        if self.choices.len() > self.turns.len() {
            (&self.choices, "choices")
        } else {
            (&self.turns, "turns")
        }
    }
}

#[derive(Default)]
pub struct NoteTaker {
    offers: Offers,
    story: Story,
    /// Whether the choice under way is known not to matter.
    is_idle: bool,
}

impl NoteTaker {
    pub fn finish(mut self, trial: Trial, record: Record) -> Notes {
        // No turn follows the last.
        self.story.turns.pop();
        let is_whole = self.story.outcomes.len() < MAX_EVENTS && !record.scores.is_empty();
        Notes { trial, record, offers: self.offers, story: is_whole.then_some(self.story) }
    }

    fn note_choice(&mut self, seat: usize, event: &Event<'_>, outcome: usize) {
        let matters = !std::mem::take(&mut self.is_idle);
        let options = (0..event.len()).map(|option| (event.key(option), option));
        let options = options.unique_by(|&(key, _)| key).collect_vec();
        if options.len() == 1 {
            return;
        }
        self.story.choices.push(self.story.outcomes.len() as u32);
        let chosen = event.key(outcome);
        for &(key, option) in &options {
            if self.offers.len() == MAX_OFFERS && !self.offers.contains_key(&(seat, key)) {
                continue;
            }
            let new = || Offer { text: event.label(option), ..Offer::default() };
            let offer = self.offers.entry((seat, key)).or_insert_with(new);
            offer.offered += 1;
            offer.taken += u32::from(key == chosen);
            if matters {
                offer.contested += 1;
                offer.preferred += u32::from(key == chosen);
                offer.by_chance += 1.0 / options.len() as f64;
            }
        }
    }
}

impl Witness for NoteTaker {
    fn decision(&mut self, relevance: Relevance) {
        self.is_idle = relevance == Relevance::Idle;
    }

    fn event(&mut self, event: &Event<'_>, outcome: usize) -> Result<(), Halt> {
        if let Some(seat) = event.chooser() {
            self.note_choice(seat, event, outcome);
        }
        if self.story.outcomes.len() < MAX_EVENTS {
            self.story.outcomes.push(outcome as u32);
        }
        Ok(())
    }

    fn after_turn(&mut self, _: u32, _: &mut dyn Engine) -> Result<(), Halt> {
        self.story.turns.push(self.story.outcomes.len() as u32);
        Ok(())
    }
}
