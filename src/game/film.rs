//! A game as a web page steps through it, from everyone's side of the table.

use std::sync::Arc;

use super::replay::MAX_SCENES;
use super::{Moment, Replay, Scene, Spread};

#[derive(Default)]
pub struct Film {
    /// The seat of each view. `None` is the view of everything.
    pub viewers: Vec<Option<usize>>,
    pub frames: Vec<Frame>,
    pub moment: Option<Moment>,
    pub forecast: Option<Forecast>,
}

/// One step.
pub struct Frame {
    /// Counted from 1. It is 0 during the setup, and in a game that has no turns.
    pub turn: u32,
    /// The events so far, this step's included.
    pub events: usize,
    /// By view. `None` for a seat that learns nothing of the step.
    pub shots: Vec<Option<Shot>>,
}

pub struct Shot {
    pub text: String,
    /// The table after the step.
    pub picture: Option<Arc<Picture>>,
}

pub enum Picture {
    Scene(Scene),
    Spread(Spread),
    /// The game has gone on too long to draw.
    Lacking,
}

/// How each seat can expect to fare, as a game goes on.
pub struct Forecast {
    /// What the values are and how they were found, in sentences.
    pub caption: String,
    pub are_chances: bool,
    /// The frames after which the game was judged.
    pub frames: Vec<usize>,
    /// A player or a team, with its value at each of those.
    pub curves: Vec<(String, Vec<f64>)>,
    /// Each as a curve, and the point from which it jumps to the next.
    pub turning_points: Vec<(usize, usize)>,
}

/// What a film is to show.
#[derive(Clone, Copy, Debug)]
pub struct Brief {
    /// The one seat whose view it has. `None` for all the views.
    pub viewer: Option<usize>,
    /// The effort for a [`Forecast`], where 1 suits one game of a report.
    pub foresight: f64,
}

impl Film {
    /// The frame that has this event, or else the last.
    pub fn frame_of(&self, event: usize) -> usize {
        let before = self.frames.partition_point(|frame| frame.events <= event);
        before.min(self.frames.len().saturating_sub(1))
    }
}

/// Each step counts as one event.
impl From<Replay> for Film {
    fn from(Replay { start, steps, moment, .. }: Replay) -> Self {
        let mut picture = start.map(|scene| Arc::new(Picture::Scene(scene)));
        let frame = |events, text, picture| Frame {
            turn: 0,
            events,
            shots: vec![Some(Shot { text, picture })],
        };
        let start = picture.is_some().then(|| frame(0, "the start".to_owned(), picture.clone()));
        let steps = (1..).zip(steps).map(|(events, step)| {
            let is_lacking = events == MAX_SCENES + 1 && picture.is_some();
            let new = step.scene.map(Picture::Scene).or(is_lacking.then_some(Picture::Lacking));
            picture = new.map(Arc::new).or(picture.take());
            frame(events, step.text, picture.clone())
        });
        let frames = start.into_iter().chain(steps).collect();
        Self { viewers: vec![None], frames, moment, forecast: None }
    }
}
