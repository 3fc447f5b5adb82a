//! What a formula may ask beyond the features: about the game, the pair, and other players' opinions.

use super::weighted::Weighted;
use super::weights::Weights;
use crate::builtin::shanghai::board::{Board, Slot};
use crate::builtin::shanghai::deal::TileKind;
use crate::builtin::shanghai::fair::{Choice, HolderMap, Moves, Relaxed, Sight, Terrain};
use crate::builtin::shanghai::learned::{Critic, Network};
use crate::builtin::shanghai::tableau::Pair;
use crate::builtin::shanghai::view::Seen;
use crate::random::Noise;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum TileTerm {
    Move,
    X,
    Y,
    Expert,
}

/// Both tiles of a pair have the same value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum PairTerm {
    Distance,
    SameRow,
    PairsAfter,
    MatesBuried,
    Harmless,
    Doomed,
    Learned,
}

impl PairTerm {
    pub fn is_flag(self) -> bool {
        matches!(self, Self::SameRow | Self::Harmless | Self::Doomed)
    }
}

pub struct TileTerms {
    expert: Weighted,
}

impl TileTerms {
    pub fn new(board: &Board) -> Self {
        Self { expert: Weighted::new(board, &Weights::expert()) }
    }

    #[inline(always)]
    pub fn value(&self, term: TileTerm, view: &impl Seen, kind: TileKind, slot: Slot) -> f64 {
        match term {
            TileTerm::Move => (view.pairs_taken() + 1) as f64,
            TileTerm::X => view.board().position(slot).x.into(),
            TileTerm::Y => view.board().position(slot).y.into(),
            TileTerm::Expert => self.expert.score(view, kind, slot) as f64 / Noise::COUNT,
        }
    }
}

pub struct PairTerms<'a> {
    terrain: Terrain<'a>,
    relaxed: Relaxed<'a>,
    critic: Option<Critic<'a>>,
    moves: Moves,
}

impl<'a> PairTerms<'a> {
    /// [`PairTerm::Learned`] needs a network.
    pub fn new(board: &'a Board, network: Option<&'a Network>) -> Self {
        Self {
            terrain: Terrain::new(board),
            relaxed: Relaxed::new(HolderMap::new(board)),
            critic: network.map(|network| Critic::new(network, board)),
            moves: Moves::default(),
        }
    }

    pub fn values(&mut self, term: PairTerm, sight: &Sight<'_>, pairs: &[Pair]) -> Vec<f64> {
        let board = sight.heap().board;
        let each = |value: &dyn Fn(Pair) -> f64| pairs.iter().copied().map(value).collect();
        match term {
            PairTerm::Distance => each(&|pair| {
                let [a, b] = pair.map(|slot| board.position(slot));
                libm::hypot((a.x - b.x).into(), (a.y - b.y).into())
            }),
            PairTerm::SameRow => each(&|[a, b]| (board.site(a).row == board.site(b).row).into()),
            PairTerm::PairsAfter => each(&|pair| pairs_after(sight, pair) as f64),
            PairTerm::MatesBuried => {
                self.terrain.measure(sight.heap());
                each(&|pair| sight.mates(pair).map(|mate| self.terrain.in_the_way(mate)).sum())
            }
            PairTerm::Harmless => {
                let harmless = self.moves.list_all(sight);
                each(&|pair| harmless.contains(&pair).into())
            }
            PairTerm::Doomed => {
                self.moves.list_all(sight);
                let survivors = self.relaxed.play(sight.heap(), self.moves.all());
                let is_lost = |pair| self.moves.find(pair).is_some_and(|at| !survivors.after(at));
                each(&|pair| (!survivors.before() || is_lost(pair)).into())
            }
            PairTerm::Learned => {
                let chances = self.chances(sight);
                each(&|pair| {
                    chances.iter().find(|known| known.0 == pair).map_or(0.0, |known| known.1)
                })
            }
        }
    }

    /// The network judges no position that has a harmless move.
    fn chances(&mut self, sight: &Sight<'_>) -> Vec<(Pair, f64)> {
        let harmless = self.moves.list_all(sight);
        self.relaxed.drop_lost(sight, &mut self.moves);
        match &mut self.critic {
            Some(critic) if harmless.is_empty() && !self.moves.all().is_empty() => {
                let chances = critic.judge(Choice { sight, moves: &self.moves }).chances();
                self.moves.all().iter().map(|one| one.pair).zip(chances.map(f64::from)).collect()
            }
            _ => harmless.into_iter().map(|pair| (pair, 1.0)).collect(),
        }
    }
}

/// The matching free pairs after a move, among the tiles that are visible before it.
fn pairs_after(sight: &Sight<'_>, pair: Pair) -> usize {
    let mut heap = sight.heap().clone();
    heap.take(pair);
    let free = |kind| sight.visible(kind).iter().filter(|&&slot| heap.blockers[slot].is_free());
    sight.kinds().map(|kind| free(kind).count()).map(|free| free * free.saturating_sub(1) / 2).sum()
}
