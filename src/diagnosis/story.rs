//! A game as the list of its outcomes, from which it can be played again with no thought.

use std::iter::successors;

use super::lab::{Played, play};
use super::plan::Cast;
use crate::game::Monitor;
use crate::random::Trial;
use crate::tabletop::agent::Relevance;
use crate::tabletop::{Event, Halt, Tabletop, Witness};

pub struct Story {
    pub trial: Trial,
    /// Each [`Beat`] as a number, in about a byte.
    beats: Vec<u8>,
}

/// The outcome of one event.
#[derive(Clone, Copy)]
pub struct Beat {
    pub outcome: usize,
    /// Whether it is a choice that is known not to matter.
    pub is_idle: bool,
}

impl Story {
    pub fn outcomes(&self) -> Vec<u32> {
        self.beats().map(|beat| beat.outcome as u32).collect()
    }

    pub fn beats(&self) -> impl Iterator<Item = Beat> {
        let take = |bytes| postcard::take_from_bytes::<usize>(bytes).ok();
        let numbers = successors(take(&self.beats), move |&(_, rest)| take(rest));
        numbers.map(|(number, _)| Beat { outcome: number / 2, is_idle: number % 2 == 1 })
    }
}

#[derive(Default)]
pub struct Recorder {
    beats: Vec<usize>,
    is_idle: bool,
}

impl Recorder {
    pub fn play(
        game: &Tabletop,
        cast: &Cast,
        trial: Trial,
        monitor: Monitor<'_>,
    ) -> Result<(Story, Played), Halt> {
        let mut recorder = Self::default();
        let played = play(game, cast.seats(trial), trial, monitor, &mut recorder)?;
        let add = |bytes, beat| postcard::to_extend(beat, bytes).expect("a vector has room");
        Ok((Story { trial, beats: recorder.beats.iter().fold(Vec::new(), add) }, played))
    }
}

impl Witness for Recorder {
    fn decision(&mut self, relevance: Relevance) {
        self.is_idle = relevance == Relevance::Idle;
    }

    fn event(&mut self, _: &Event<'_>, outcome: usize) -> Result<(), Halt> {
        self.beats.push(2 * outcome + usize::from(std::mem::take(&mut self.is_idle)));
        Ok(())
    }
}
