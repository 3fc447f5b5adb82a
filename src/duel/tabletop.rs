//! A two-player game as a tabletop game, so that the one diagnosis can play it. A turn is one move,
//! and a move is known by its name.

use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::rules::Rules;
use super::solve::SharedGame;
use crate::input::Problem;
use crate::tabletop::{
    Action, Audience, Engine, Event, Halt, Host, Key, Rulebook, Snapshot, StateKey, Tabletop,
    Values,
};

/// `max_plies` is where a game is called unfinished.
pub fn of<R: Rules>(game: &Arc<SharedGame<R>>, max_plies: usize) -> Tabletop {
    let max_turns = max_plies.try_into().unwrap_or(u32::MAX);
    Tabletop { rulebook: Arc::new(Arc::clone(game)), metrics: [].into(), max_turns }
}

impl<R: Rules> Rulebook for Arc<SharedGame<R>> {
    fn players(&self) -> usize {
        2
    }

    fn engine(&self) -> Result<Box<dyn Engine>, Problem> {
        let (game, position) = (Arc::clone(self), self.rules.start());
        Ok(Box::new(DuelEngine {
            game,
            position,
            ply: 0,
            moves: Vec::new(),
            scores: [0.0; 2],
            work: 0,
        }))
    }
}

struct DuelEngine<R: Rules> {
    game: Arc<SharedGame<R>>,
    position: R::Position,
    ply: usize,
    moves: Vec<R::Move>,
    scores: [f64; 2],
    work: u64,
}

impl<R: Rules> Engine for DuelEngine<R> {
    fn set_up(&mut self, _: &mut dyn Host) -> Result<(), Halt> {
        (self.position, self.ply) = (self.game.rules.start(), 0);
        Ok(())
    }

    fn turn(&mut self, host: &mut dyn Host) -> Result<Option<&[f64]>, Halt> {
        let (rules, position) = (&self.game.rules, &self.position);
        self.moves.clear();
        // A game may be over at its start.
        if rules.outcome(position).is_none() {
            rules.moves(position, &mut self.moves);
            let [options, seen] =
                [&self.moves[..], &[]].map(|moves| Moves { rules, position, moves });
            let action =
                Action::Choice { seat: self.ply % 2, options: &options, seen: &seen, advice: None };
            let everyone = Audience::EVERYONE;
            let taken = host.settle(&Event {
                action,
                audience: everyone,
                informed: everyone,
                aside: None,
                state: None,
            })?;
            (self.position, self.ply) = (rules.play(position, self.moves[taken]), self.ply + 1);
        }
        // Listing the moves is most of the cost of a turn.
        self.work += 1 + self.moves.len() as u64;
        Ok(rules.outcome(&self.position).map(|value| {
            let first = value.after(self.ply).points();
            self.scores = [first, 1.0 - first];
            &self.scores[..]
        }))
    }

    fn save(&mut self) -> Result<Snapshot, Halt> {
        Ok(Rc::new((self.position, self.ply)))
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Halt> {
        (self.position, self.ply) = *snapshot.downcast_ref().expect("this engine saved it");
        Ok(())
    }

    fn key(&mut self) -> Result<StateKey, Halt> {
        let hash = FxBuildHasher.hash_one((self.position, self.ply % 2));
        Ok(StateKey::of(Key::text(&hash.to_le_bytes())))
    }

    fn work(&self) -> u64 {
        self.work
    }
}

struct Moves<'a, R: Rules> {
    rules: &'a R,
    position: &'a R::Position,
    moves: &'a [R::Move],
}

impl<R: Rules> Values for Moves<'_, R> {
    fn len(&self) -> usize {
        self.moves.len()
    }

    fn look(&self, index: usize) -> Key {
        Key::text(self.text(index).as_bytes())
    }

    fn text(&self, index: usize) -> String {
        self.rules.name(self.position, self.moves[index])
    }
}
