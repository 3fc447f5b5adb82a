//! The player `perfect`, which looks each choice up in a solution.

use std::sync::Arc;

use itertools::Itertools;

use super::player::{Agent, Choice, Decision, Needs, Player, Relevance};
use crate::tabletop::engine::Halt;
use crate::tabletop::event::Event;
use crate::tabletop::key::StateKey;
use crate::tabletop::policy::{self, Policy};
use crate::tabletop::recall::{Memory, Recall};

pub struct Perfect(pub Arc<Policy>);

impl Player for Perfect {
    fn agent(&self, seat: usize, _: usize) -> Box<dyn Agent + '_> {
        Box::new(PerfectAgent { policy: &self.0, recall: self.0.recall(), seat })
    }

    fn needs(&self) -> Needs {
        Needs { observations: true, states: self.0.memory == Memory::State, ..Needs::default() }
    }

    fn odds(&self, choice: &Event<'_>, recall: &Recall) -> Option<Vec<(usize, f64)>> {
        let prospects = self.0.at(recall.situation(choice.chooser()?, choice))?;
        let keys = choice.keys();
        let odds = prospects.iter().flat_map(|prospect| {
            let twins = choice.meant_by(prospect.option, &keys);
            let share = prospect.probability / twins.len() as f64;
            twins.into_iter().map(move |option| (option, share))
        });
        Some(odds.collect())
    }
}

struct PerfectAgent<'a> {
    policy: &'a Policy,
    recall: Recall,
    seat: usize,
}

impl PerfectAgent<'_> {
    fn look_up(&self, Choice { event, denied, stream, .. }: Choice<'_, '_>) -> Option<Decision> {
        let keys = event.keys();
        if keys.iter().all_equal() {
            let option = event.pick(keys[0], &keys, stream)?;
            return Some(Decision { option, relevance: Relevance::Idle, is_random: true });
        }
        let prospects = self.policy.at(self.recall.situation(self.seat, event))?;
        let mut key = policy::pick(prospects, stream)?;
        if denied.contains(&key) {
            key = policy::pick_other(prospects, denied, stream)?;
        }
        let matters = self.policy.matters(self.seat, prospects);
        Some(Decision {
            option: event.pick(key, &keys, stream)?,
            relevance: if matters { Relevance::Matters } else { Relevance::Idle },
            is_random: !policy::is_pure(prospects),
        })
    }
}

impl Agent for PerfectAgent<'_> {
    fn choose(&mut self, choice: Choice<'_, '_>) -> Result<Option<Decision>, Halt> {
        Ok(self.look_up(choice))
    }

    fn observe(&mut self, event: &Event<'_>, outcome: usize) {
        self.recall.observe(event, outcome);
    }

    fn start_turn(&mut self, state: StateKey) {
        self.recall.start_turn(state);
    }
}
