//! Every seat's mind in one imagined game.

use std::cell::RefCell;
use std::rc::Rc;

use crate::tabletop::belief::Follower;
use crate::tabletop::event::Event;
use crate::tabletop::learning::{Mind, Pass, Thinker, softmax};

/// The share of other players' choices that are put down to chance, since they need not play as the
/// network does.
const STRANGENESS: f32 = 0.15;
/// The weight that the evidence of others' choices keeps at each of the searcher's own. Old choices say
/// little about what is hidden now, and would only leave fewer particles that count.
const EVIDENCE_KEPT: f64 = 0.5;

/// The network at work for all the imagined games of one agent.
pub struct Imagination<'a> {
    pub thinker: Thinker<'a>,
    pub pass: Pass,
    pub odds: Vec<f32>,
}

#[derive(Clone)]
pub struct Minds<'a> {
    imagination: Rc<RefCell<Imagination<'a>>>,
    searcher: usize,
    pub by_seat: Vec<Mind>,
    /// The logarithm of how much likelier the network makes the other seats' choices than chance does.
    pub evidence: f64,
}

impl<'a> Minds<'a> {
    pub fn new(imagination: &Rc<RefCell<Imagination<'a>>>, searcher: usize, players: usize) -> Self {
        let by_seat = (0..players).map(Mind::new).collect();
        Self { imagination: Rc::clone(imagination), searcher, by_seat, evidence: 0.0 }
    }
}

impl Follower for Minds<'_> {
    fn observe(&mut self, event: &Event<'_>, outcome: usize) {
        let Imagination { thinker, pass, odds } = &mut *self.imagination.borrow_mut();
        match event.chooser().filter(|_| event.len() > 1) {
            Some(seat) if seat == self.searcher => self.evidence *= EVIDENCE_KEPT,
            // A searcher who has seen everything has nothing to infer.
            Some(seat) if !(event.informed.has(self.searcher) && event.audience.has(self.searcher)) => {
                thinker.think(&mut self.by_seat[seat], event, pass);
                softmax(&mut pass.logits, odds);
                let percept = thinker.percept();
                let ratio = odds[percept.distinct(outcome)] * event.len() as f32 / percept.copies(outcome) as f32;
                self.evidence += f64::from(libm::logf(STRANGENESS + (1.0 - STRANGENESS) * ratio));
            }
            _ => {}
        }
        thinker.observe(&mut self.by_seat, event, outcome);
    }
}
