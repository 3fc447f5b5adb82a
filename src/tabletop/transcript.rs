//! A game in words: all of it, or what one seat knew.

use itertools::Itertools;

use super::referee::{Record, Witness};
use super::{Action, Audience, Engine, Event, Halt, Values};
use crate::game::{Board, MAX_SCENES, Metric, Piece, Replay, Scene, Shape, Tone};

/// A longer game is played to its end, and told only this far.
const MAX_STEPS: usize = 100_000;
const MAX_OPTIONS_LISTED: usize = 20;
/// The most columns and rows of the author's text that a picture has.
const MAX_SCENE_SIDE: usize = 40;

pub struct Transcript<'a> {
    pub replay: Replay,
    /// The seat whose view it is, if it is not the author's.
    viewer: Option<usize>,
    players: usize,
    metrics: &'a [Metric],
}

impl<'a> Transcript<'a> {
    pub fn new(viewer: Option<usize>, players: usize, metrics: &'a [Metric]) -> Self {
        Self { replay: Replay::default(), viewer, players, metrics }
    }

    pub fn say(&mut self, text: impl FnOnce() -> String) {
        match self.replay.steps().len() {
            ..MAX_STEPS => self.replay.push(text(), || None),
            MAX_STEPS => self.replay.push("the rest is too long to tell", || None),
            _ => {}
        }
    }

    /// Says what no player is told.
    fn remark(&mut self, text: impl FnOnce() -> String) {
        if self.viewer.is_none() {
            self.say(text);
        }
    }

    pub fn end(&mut self, record: &Record) {
        self.remark(|| ending(record));
    }

    fn seen_by(&self, audience: Audience) -> String {
        let seats = (0..self.players).filter(|&seat| audience.has(seat)).map(|seat| seat + 1);
        match &Vec::from_iter(seats)[..] {
            seats if self.viewer.is_some() || seats.len() == self.players => String::new(),
            [] => " (seen by nobody)".to_owned(),
            [player] => format!(" (seen by player {player})"),
            players => format!(" (seen by players {})", players.iter().join(", ")),
        }
    }
}

pub fn ending(record: &Record) -> String {
    match &record.scores[..] {
        [] => format!("the game is unfinished after {} turns", record.turns),
        [score] => format!("the game ends with a score of {score}"),
        scores => format!("the game ends with the scores {}", scores.iter().join(", ")),
    }
}

/// How much of an event someone is told, from the least up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reader {
    /// What the outcome looks like.
    Onlooker,
    /// Also which twin it is.
    Informed,
    /// Also the options.
    Chooser,
    /// Also the odds.
    Author,
}

impl Reader {
    pub fn in_seat(seat: usize, event: &Event<'_>) -> Self {
        match event.chooser() {
            Some(chooser) if chooser == seat => Self::Chooser,
            _ if event.informed.has(seat) => Self::Informed,
            _ => Self::Onlooker,
        }
    }
}

pub fn describe(event: &Event<'_>, outcome: usize, reader: Reader) -> String {
    let taken =
        || if reader == Reader::Onlooker { event.text(outcome) } else { event.label(outcome) };
    match event.action {
        Action::Roll { sides } if reader == Reader::Author => {
            format!("a roll from 1 to {sides} gives {}", outcome + 1)
        }
        Action::Roll { .. } => format!("a roll gives {}", outcome + 1),
        Action::Chance { probability } if reader == Reader::Author => {
            format!("a chance of {probability} comes out {}", outcome == 1)
        }
        Action::Chance { .. } => format!("a chance comes out {}", outcome == 1),
        Action::Draw { .. } => format!("{} is drawn", taken()),
        Action::Message { values } => values.joined(" "),
        Action::Choice { seat, options, seen, .. } => {
            let mut text = format!("player {} chooses {}", seat + 1, taken());
            if reader >= Reader::Chooser {
                let listed = (0..options.len().min(MAX_OPTIONS_LISTED)).map(|at| options.label(at));
                let more = (options.len() > MAX_OPTIONS_LISTED).then(|| "…".to_owned());
                text += &format!(" from [{}]", listed.chain(more).join(", "));
                if seen.len() > 0 {
                    text += &format!(", seeing {}", seen.joined(" "));
                }
            }
            text
        }
    }
}

/// Text as it stands in a terminal, a character to a square.
fn scene_of(text: &str) -> Scene {
    let rows = text.lines().take(MAX_SCENE_SIDE).zip(0u8..);
    let pieces = rows.flat_map(|(line, y)| {
        let marks = line.chars().take(MAX_SCENE_SIDE).zip(0u8..);
        marks.filter(|(mark, _)| !mark.is_whitespace()).map(move |(mark, x)| {
            Piece::new(x.into(), y.into(), Shape::Disc(0.0), Tone::Light).labelled(mark)
        })
    });
    Scene::new([Board::new("", pieces)])
}

impl Witness for Transcript<'_> {
    fn event(&mut self, event: &Event<'_>, outcome: usize) -> Result<(), Halt> {
        if self.viewer.is_none_or(|viewer| event.audience.has(viewer)) {
            let is_author = self.viewer.is_none();
            let reader = self.viewer.map_or(Reader::Author, |seat| Reader::in_seat(seat, event));
            let seen_by = self.seen_by(event.audience);
            self.say(|| describe(event, outcome, reader) + &seen_by);
            let is_shown = is_author && self.replay.steps.len() <= MAX_SCENES;
            if let Some(step) = self.replay.steps.last_mut().filter(|_| is_shown) {
                let known = |seat: usize| describe(event, outcome, Reader::in_seat(seat, event));
                step.known = (0..self.players)
                    .map(|seat| event.audience.has(seat).then(|| known(seat)))
                    .collect();
            }
        }
        Ok(())
    }

    fn count(&mut self, metric: usize, amount: f64) {
        let name = &self.metrics[metric].name;
        self.remark(|| format!("{name} {amount:+}"));
    }

    fn print(&mut self, values: &dyn Values) {
        self.remark(|| format!("print: {}", values.joined(" ")));
    }

    fn after_turn(&mut self, turn: u32, engine: &mut impl Engine) -> Result<(), Halt> {
        if self.viewer.is_some() || self.replay.steps().len() >= MAX_STEPS {
            return Ok(());
        }
        let heading = if turn == 0 { "setup".to_owned() } else { format!("turn {turn}") };
        let shown = engine.show()?;
        self.replay.push(format!("── end of {heading}"), || shown.as_deref().map(scene_of));
        if let Some(step) = self.replay.steps.last_mut() {
            step.shown = shown;
        }
        Ok(())
    }
}
