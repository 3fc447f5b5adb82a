//! The policy whose score is a formula.

use strum::{VariantArray, VariantNames};

use super::super::board::Board;
use super::super::layout::MAX_TILES;
use super::super::scan::Scanner;
use super::super::table::Pair;
use super::super::view::View;
use super::super::{Kind, Slot};
use super::best::{best_pair, members};
use super::feature::Feature;
use super::{PLAYED, Player};
use crate::formula::{LANES, Machine, Program, Type};
use crate::game::{Constants, Parameter, Settings};
use crate::input::{Problem, choose_from};
use crate::random::Stream;

pub const SCORE: Parameter<std::sync::Arc<str>> = Parameter::text(
    "score",
    "noise + 0.6*centre + k*height",
    "a tile's score, as a formula over noise, the features and constants of your own",
)
.within("policy")
.for_kinds(&["formula"])
.for_methods(PLAYED);

pub const CONSTANTS: Constants = Constants { formula: SCORE.declare(), reserved: &["noise"] };

/// A score that is not a number ranks below all that are.
const MISSING: f64 = f64::MIN / 4.0;

#[derive(Clone, Copy)]
enum Source {
    Noise,
    /// A feature, and what its count is divided by.
    Feature(Feature, f64),
}

pub struct Scored {
    program: Program,
    /// Each with the number of its name in the formula.
    inputs: Vec<(usize, Source)>,
}

impl Scored {
    pub(super) fn read(settings: &Settings<'_>, board: &Board) -> Result<Self, Problem> {
        let lack = || {
            Problem::new("a `formula` policy needs a `score`")
                .help("add one, such as `score = \"noise + 0.6*centre\"`")
        };
        let formula = settings.formula(&SCORE).ok_or_else(lack)??;
        let (mut inputs, mut constants, mut types) = (Vec::new(), Vec::new(), Vec::new());
        for (number, name) in formula.names().iter().enumerate() {
            let text = name.text.to_ascii_lowercase().replace("center", "centre");
            let feature = <Feature as VariantArray>::VARIANTS
                .iter()
                .copied()
                .find(|feature| feature.into_str() == text);
            let source = feature
                .map(|feature| Source::Feature(feature, feature.scale(board)))
                .or((text == "noise").then_some(Source::Noise));
            let constant = settings.constant(&SCORE, &name.text).filter(|_| source.is_none());
            if source.is_none() && constant.is_none() {
                let problem = name.place.problem(format!(
                    "`{}` is not a feature, and no constant of that name is set",
                    name.text
                ));
                let known = [<Feature as VariantNames>::VARIANTS, &["noise"]].concat();
                return Err(problem
                    .help(choose_from(&name.text, &known))
                    .help(format!("or add `{} = 1` beside `score`", name.text)));
            }
            inputs.extend(source.map(|source| (number, source)));
            constants.push(constant);
            types.push(
                if matches!(
                    feature,
                    Some(Feature::Centre | Feature::Overlap | Feature::Beside | Feature::Safe)
                ) {
                    Type::Truth
                } else {
                    Type::Real
                },
            );
        }
        if formula.check(&types)? == Type::Text {
            return Err(settings.blame(
                &SCORE,
                Problem::new("`score` must be a number").help("remove the inner quotes"),
            ));
        }
        Ok(Self { program: formula.compile(&constants), inputs })
    }

    pub fn player(&self) -> Scorer<'_> {
        Scorer {
            inputs: &self.inputs,
            machine: self.program.machine(),
            tiles: [(0, 0); _],
            scores: [0.0; _],
        }
    }
}

pub struct Scorer<'a> {
    inputs: &'a [(usize, Source)],
    machine: Machine<'a>,
    /// The free tiles that have a free mate, and their scores.
    tiles: [(Kind, Slot); MAX_TILES],
    scores: [f64; MAX_TILES],
}

impl Player for Scorer<'_> {
    #[inline(always)]
    fn choose(&mut self, view: View<'_, impl Scanner>, stream: &mut Stream) -> Pair {
        let (lots, mut count) = (stream.lots(), 0);
        let is_forced = view.pair_count() == 1;
        for kind in members(view.matching()[0]) {
            let tiles = view.free_tiles(kind);
            if is_forced {
                return [tiles.slot(0), tiles.slot(1)];
            }
            (0..4).for_each(|index| {
                self.tiles[(count + index) % MAX_TILES] = (kind, tiles.slot(index))
            });
            count += tiles.len();
        }
        for (tiles, scores) in
            self.tiles[..count].chunks(LANES).zip(self.scores.as_chunks_mut::<LANES>().0)
        {
            for &(name, source) in self.inputs {
                let lanes = self.machine.input(name);
                match source {
                    Source::Noise => lanes.iter_mut().zip(tiles).for_each(|(lane, &(_, slot))| {
                        *lane = f64::from(lots.of(slot.into())) / 4_294_967_296.0
                    }),
                    Source::Feature(feature, scale) => {
                        for (lane, &(kind, slot)) in lanes.iter_mut().zip(tiles) {
                            *lane = f64::from(feature.count(&view, kind, slot));
                        }
                        if scale != 1.0 {
                            lanes.iter_mut().for_each(|lane| *lane /= scale);
                        }
                    }
                }
            }
            *scores = self
                .machine
                .run()
                .map(|score| if score > MISSING { score.min(-MISSING) } else { MISSING });
        }
        let mut scores = self.scores.iter().copied();
        best_pair(
            &view,
            #[inline(always)]
            |_, _| scores.next().unwrap_or(MISSING),
        )
    }
}
