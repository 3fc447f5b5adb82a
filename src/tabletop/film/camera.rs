//! The witness that turns a game's events into frames.

use std::sync::Arc;

use itertools::Itertools;

use super::layout::Layout;
use super::outlook::{self, Outlook};
use super::passage::Passage;
use crate::game::{Frame, Picture, Shot, Zone};
use crate::tabletop::engine::{Engine, Halt};
use crate::tabletop::event::{Event, Values};
use crate::tabletop::referee::Witness;
use crate::tabletop::thing::Thing;

/// A longer game is played to its end, and filmed only this far.
const MAX_FRAMES: usize = 100_000;
/// The faces of all the pictures of one film.
const MAX_FACES: usize = 1_000_000;

pub struct Camera<'a> {
    layout: &'a Layout,
    outlooks: Vec<Outlook>,
    pub frames: Vec<Frame>,
    /// Those of the events so far.
    pub outcomes: Vec<u32>,
    turn: u32,
    /// The step under way. Its picture is taken when the next begins, and its effects have shown.
    passage: Passage,
    /// If that step is a choice, the chooser and its options.
    options: Option<(usize, Zone)>,
    /// By view, the latest picture.
    pictures: Vec<Option<Arc<Picture>>>,
    faces: usize,
}

impl<'a> Camera<'a> {
    /// `frames` are those of any earlier games.
    pub fn new(layout: &'a Layout, viewers: &[Option<usize>], frames: Vec<Frame>) -> Self {
        let outlooks = viewers.iter().map(|&viewer| Outlook::new(viewer, layout.players)).collect();
        let (pictures, (outcomes, passage, options)) =
            (vec![None; viewers.len()], Default::default());
        Self { layout, outlooks, frames, outcomes, turn: 0, passage, options, pictures, faces: 0 }
    }

    /// Adds a step that everyone is told of, and that moves nothing.
    pub fn say(&mut self, text: &str) {
        let shot =
            |picture: &Option<_>| Some(Shot { text: text.to_owned(), picture: picture.clone() });
        let turn = self.frames.last().filter(|_| self.turn > 0).map_or(0, |last| last.turn);
        let shots = self.pictures.iter().map(shot).collect();
        self.frames.push(Frame { turn, events: self.outcomes.len(), shots });
    }

    /// Ends the step under way, in this `state`. Some views get a step even if they were told nothing.
    pub fn cut(&mut self, state: impl FnOnce() -> Thing, otherwise: Option<&str>) {
        let (passage, options) = (std::mem::take(&mut self.passage), self.options.take());
        let text = |outlook: &Outlook| {
            let may_have_changed = outlook.viewer.is_none() || self.turn == 0;
            let otherwise = otherwise.filter(|_| may_have_changed).map(str::to_owned);
            passage.text(outlook.viewer, self.layout.players).or(otherwise)
        };
        let texts = self.outlooks.iter().map(text).collect_vec();
        if texts.iter().all(Option::is_none) || self.frames.len() > MAX_FRAMES {
            return;
        }
        if self.frames.len() == MAX_FRAMES {
            self.pictures.fill(Some(Arc::new(Picture::Lacking)));
            return self.say("the rest is too long to tell");
        }
        let state = if self.faces < MAX_FACES { Some(state()) } else { None };
        let shot = |(view, text): (usize, Option<String>)| {
            let text = text?;
            self.pictures[view] =
                Some(Arc::new(self.picture(view, state.as_ref(), options.as_ref())));
            Some(Shot { text, picture: self.pictures[view].clone() })
        };
        let shots = texts.into_iter().enumerate().map(shot).collect();
        self.frames.push(Frame { turn: self.turn, events: self.outcomes.len(), shots });
    }

    fn picture(
        &mut self,
        view: usize,
        state: Option<&Thing>,
        options: Option<&(usize, Zone)>,
    ) -> Picture {
        let (Some(state), outlook) = (state, &mut self.outlooks[view]) else {
            return Picture::Lacking;
        };
        let mut spread = outlook.spread(state, self.layout);
        let options =
            options.filter(|(chooser, _)| outlook.viewer.is_none_or(|seat| seat == *chooser));
        spread.zones.extend(options.map(|(_, zone)| zone.clone()));
        self.faces += spread.faces();
        Picture::Spread(spread)
    }

    fn is_rolling(&self) -> bool {
        self.frames.len() <= MAX_FRAMES
    }
}

impl Witness for Camera<'_> {
    fn event(&mut self, event: &Event<'_>, outcome: usize) -> Result<(), Halt> {
        if !self.is_rolling() {
            return Ok(());
        }
        // Where a step ends must not betray an event that none of the viewers knows of.
        if self.outlooks.iter().any(|outlook| outlook.sees(event)) {
            if !self.passage.takes(event) {
                self.cut(|| event.state.map(|state| state.thing()).unwrap_or_default(), None);
            }
            self.passage.add(event, outcome, self.turn == 0, &self.layout.faces);
            self.options = event.chooser().zip(outlook::options(event, outcome, self.layout));
        }
        self.outlooks.iter_mut().for_each(|outlook| outlook.observe(event, outcome, self.layout));
        self.outcomes.push(outcome as u32);
        Ok(())
    }

    fn earn(&mut self, seat: usize, amount: f64) {
        self.passage.remark(format!("player {} earns {amount}", seat + 1));
    }

    fn print(&mut self, values: &dyn Values) {
        self.passage.remark(format!("print: {}", values.joined(" ")));
    }

    fn after_turn(&mut self, turn: u32, engine: &mut dyn Engine) -> Result<(), Halt> {
        if self.is_rolling() {
            self.outlooks.iter_mut().try_for_each(|outlook| outlook.end_turn(engine))?;
            let state = engine.thing()?;
            self.cut(|| state, Some(if turn == 0 { "the start" } else { "the turn passes" }));
        }
        self.passage = Passage::default();
        self.turn = turn + 1;
        Ok(())
    }
}
