//! The terms `doomed` and `learned`, which judge all the moves of a game together.

use super::lane::Lane;
use super::listing::Move;
use super::tables::Tables;
use super::{LANES, in_order};
use crate::builtin::shanghai::board::Board;
use crate::builtin::shanghai::deal::TileKind;
use crate::builtin::shanghai::fair::{Choice, Heap, HolderMap, MAX_MOVES, Moves, Relaxed, Sight};
use crate::builtin::shanghai::learned::{Critic, Network};
use crate::builtin::shanghai::policy::Sequel;
use crate::builtin::shanghai::tableau::Pair;

pub struct Doom<'a> {
    relaxed: Relaxed<'a>,
    sequel: Box<Sequel>,
    /// By lane, the moves that lose; `None` if all do.
    doomed: [Option<Vec<Pair>>; LANES],
}

impl<'a> Doom<'a> {
    pub fn new(board: &'a Board) -> Box<Self> {
        let relaxed = Relaxed::new(HolderMap::new(board));
        Box::new(Self { relaxed, sequel: Sequel::new(), doomed: Default::default() })
    }

    pub fn judge(&mut self, tables: &Tables<'_>, moves: &[Move]) {
        let mut risky: [Vec<(TileKind, Pair)>; LANES] = Default::default();
        for one in moves {
            if !self.sequel.is_harmless(&Lane::of(tables, one.lane()), one.kind(), one.pair()) {
                risky[one.lane()].push((one.kind(), in_order(one.pair())));
            }
        }
        for lane in tables.movable() {
            if risky[lane].len() > MAX_MOVES {
                risky[lane].sort_unstable();
            }
            let pairs = risky[lane].iter().map(|&(_, pair)| pair).take(MAX_MOVES);
            let survivors = self.relaxed.play(&Heap::seen(&Lane::of(tables, lane)), pairs.clone());
            let lost = pairs.enumerate().filter(|&(index, _)| !survivors.after(index));
            self.doomed[lane] = survivors.before().then(|| lost.map(|(_, pair)| pair).collect());
        }
    }

    pub fn is_doomed(&self, one: &Move) -> bool {
        self.doomed[one.lane()].as_ref().is_none_or(|pairs| pairs.contains(&in_order(one.pair())))
    }
}

pub struct Advice<'a> {
    relaxed: Relaxed<'a>,
    critic: Critic<'a>,
    moves: Moves,
    chances: [Vec<(Pair, f64)>; LANES],
}

impl<'a> Advice<'a> {
    pub fn new(board: &'a Board, network: &'a Network) -> Box<Self> {
        Box::new(Self {
            relaxed: Relaxed::new(HolderMap::new(board)),
            critic: Critic::new(network, board),
            moves: Moves::default(),
            chances: Default::default(),
        })
    }

    pub fn judge(&mut self, tables: &Tables<'_>) {
        for lane in tables.movable() {
            self.chances[lane] = self.chances_in(&Sight::seen(&Lane::of(tables, lane)));
        }
    }

    /// The network judges no position that has a harmless move.
    fn chances_in(&mut self, sight: &Sight<'_>) -> Vec<(Pair, f64)> {
        let harmless = self.moves.list_all(sight);
        if !harmless.is_empty() {
            return harmless.into_iter().map(|pair| (pair, 1.0)).collect();
        }
        self.relaxed.drop_lost(sight, &mut self.moves);
        if self.moves.all().is_empty() {
            return Vec::new();
        }
        let chances = self.critic.judge(Choice { sight, moves: &self.moves }).chances();
        self.moves.pairs().zip(chances.map(f64::from)).collect()
    }

    pub fn chance(&self, one: &Move) -> f64 {
        let mut known = self.chances[one.lane()].iter();
        known.find(|known| known.0 == in_order(one.pair())).map_or(0.0, |known| known.1)
    }
}
