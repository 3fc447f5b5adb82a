//! Players that work everything out afresh at each move, for the engine to be tested against.

use itertools::Itertools;
use strum::VariantArray;

use super::{Feature, Meaning, PairChooser, PairTerm, Scored, TileTerm, Weighted, Weights, ranked};
use crate::builtin::shanghai::board::Slot;
use crate::builtin::shanghai::deal::TileKind;
use crate::builtin::shanghai::fair::{Choice, HolderMap, Moves, Relaxed, Sight, Terrain};
use crate::builtin::shanghai::learned::{Critic, Network};
use crate::builtin::shanghai::seen::Seen;
use crate::builtin::shanghai::tableau::Pair;
use crate::builtin::shanghai::view::View;
use crate::formula::Formula;
use crate::input::Source;
use crate::random::{Multiplier, Noise, Stream};

pub fn scored(text: &str) -> Scored {
    let formula = Formula::parse(text, &Source::new("score", text).place(0..0)).unwrap();
    let meaning = |name: &str| {
        let feature = Feature::VARIANTS.iter().find(|feature| feature.into_str() == name);
        let term = name.parse().map(Meaning::OfTile).or(name.parse().map(Meaning::OfPair));
        feature.copied().map_or(term.unwrap_or(Meaning::Noise), Meaning::Feature)
    };
    let meanings = formula.names().iter().map(|name| meaning(&name.text)).collect_vec();
    let program = formula.compile(&vec![None; meanings.len()]);
    Scored { program, meanings, network: Some(Network::preset()) }
}

pub struct PlainRandom;

impl PairChooser for PlainRandom {
    fn choose(&mut self, view: View<'_>, stream: &mut Stream) -> Pair {
        let pairs = view.pairs().collect_vec();
        let run = |later: Slot| pairs.iter().filter(|(_, pair)| pair[1] == later).count();
        let numbered =
            pairs.iter().sorted_by_key(|&&(kind, [a, b])| (run(b), kind, a)).collect_vec();
        numbered[stream.below(pairs.len())].1
    }
}

pub struct PlainFormula<'a> {
    scored: &'a Scored,
    undefined: u32,
}

impl<'a> PlainFormula<'a> {
    pub fn new(scored: &'a Scored) -> Self {
        Self { scored, undefined: 0 }
    }
}

impl PairChooser for PlainFormula<'_> {
    fn choose(&mut self, view: View<'_>, stream: &mut Stream) -> Pair {
        let (noise, board, pairs) = (stream.noise(), view.board(), view.pairs().collect_vec());
        let meanings = &self.scored.meanings;
        let of_pairs = meanings.iter().map(|meaning| match *meaning {
            Meaning::OfPair(term) => pair_term(term, view),
            _ => Vec::new(),
        });
        let of_pairs = of_pairs.collect_vec();
        let expert = meanings
            .contains(&Meaning::OfTile(TileTerm::Expert))
            .then(|| Weighted::new(board, &Weights::expert()));
        let value = |name: usize, index: usize, kind: TileKind, slot: Slot| match meanings[name] {
            Meaning::Constant(value) => value,
            Meaning::Noise => f64::from(noise.of(Multiplier::of(slot.into()))) / Noise::COUNT,
            Meaning::Feature(one) => f64::from(one.count(&view, kind, slot)) / one.scale(board),
            Meaning::OfTile(TileTerm::Move) => (view.pairs_taken() + 1) as f64,
            Meaning::OfTile(TileTerm::X) => board.position(slot).x.into(),
            Meaning::OfTile(TileTerm::Y) => board.position(slot).y.into(),
            Meaning::OfTile(TileTerm::Expert) => {
                expert.as_ref().unwrap().score(&view, kind, slot) as f64 / Noise::COUNT
            }
            Meaning::OfPair(_) => of_pairs[name][index],
        };
        let (mut sums, mut undefined) = (Vec::new(), Vec::new());
        for (index, &(kind, pair)) in pairs.iter().enumerate() {
            let score = |slot: Slot| {
                let score = self.scored.program.run_once(|registers| {
                    (0..meanings.len())
                        .for_each(|name| registers[name] = value(name, index, kind, slot));
                });
                undefined.extend(score.is_nan().then_some(slot));
                ranked(score)
            };
            sums.push((-pair.map(score).iter().sum::<f64>(), pair));
        }
        self.undefined += match (self.scored.is_of_pairs(), pairs.len()) {
            (true, _) => undefined.len(),
            (false, 1) => 0,
            (false, _) => undefined.iter().unique().count(),
        } as u32;
        sums.into_iter().min_by(|a, b| a.partial_cmp(b).unwrap()).unwrap().1
    }

    fn take_undefined(&mut self) -> u32 {
        std::mem::take(&mut self.undefined)
    }
}

/// A term's value for each legal move.
pub fn pair_term(term: PairTerm, view: View<'_>) -> Vec<f64> {
    let (board, sight, mut moves) = (view.board(), Sight::seen(&view), Moves::default());
    let each = |value: &dyn Fn(Pair) -> f64| view.pairs().map(|(_, pair)| value(pair)).collect();
    let (harmless, mut relaxed) = (moves.list_all(&sight), Relaxed::new(HolderMap::new(board)));
    match term {
        PairTerm::Distance => each(&|pair| {
            let [a, b] = pair.map(|slot| board.position(slot));
            libm::hypot((a.x - b.x).into(), (a.y - b.y).into())
        }),
        PairTerm::SameRow => each(&|pair| {
            let [a, b] = pair.map(|slot| board.position(slot));
            ((a.y, a.layer) == (b.y, b.layer)).into()
        }),
        PairTerm::PairsAfter => each(&|pair| {
            let mut heap = sight.heap().clone();
            heap.take(pair);
            let free =
                |kind| sight.visible(kind).iter().filter(|&&slot| heap.blockers[slot].is_free());
            sight.kinds().map(|kind| free(kind).tuple_combinations::<(_, _)>().count() as f64).sum()
        }),
        PairTerm::MatesBuried => {
            let mut terrain = Terrain::new(board);
            terrain.measure(sight.heap());
            let in_the_way = |mate: Slot| f64::from(terrain.burdens[mate].cone[terrain.near(mate)]);
            each(&|pair| sight.mates(pair).map(in_the_way).sum())
        }
        PairTerm::Harmless => each(&|pair| harmless.contains(&pair).into()),
        PairTerm::Doomed => {
            let survivors = relaxed.play(sight.heap(), moves.pairs());
            let is_lost = |pair| {
                moves.pairs().position(|one| one == pair).is_some_and(|at| !survivors.after(at))
            };
            each(&|pair| (!survivors.before() || is_lost(pair)).into())
        }
        PairTerm::Learned => {
            relaxed.drop_lost(&sight, &mut moves);
            if !harmless.is_empty() || moves.all().is_empty() {
                return each(&|pair| harmless.contains(&pair).into());
            }
            let network = Network::preset();
            let chances = Critic::new(&network, board)
                .judge(Choice { sight: &sight, moves: &moves })
                .chances()
                .collect_vec();
            each(&|pair| {
                moves.pairs().position(|one| one == pair).map_or(0.0, |at| chances[at].into())
            })
        }
    }
}
