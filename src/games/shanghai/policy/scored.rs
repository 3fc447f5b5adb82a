//! The policy whose score is a formula.

use std::sync::Arc;

use strum::{VariantArray, VariantNames};

use super::best::best_pair;
use super::feature::Feature;
use super::weights::Weights;
use super::{PLAYED, Player, Policy};
use crate::cpu::Isa;
use crate::formula::{LANES, Machine, Name, Program, Type};
use crate::game::{Constants, Parameter, Settings};
use crate::games::shanghai::board::{Board, Slot};
use crate::games::shanghai::kinds::{Kind, members};
use crate::games::shanghai::layout::MAX_TILES;
use crate::games::shanghai::survey::Survey;
use crate::games::shanghai::table::Pair;
use crate::games::shanghai::view::View;
use crate::input::{Problem, choose_from};
use crate::random::{Stream, Ticket};

pub const SCORE: Parameter<Arc<str>> = Parameter::text(
    "score",
    "noise + 0.6*centre + k*height",
    "a tile's score, as a formula over noise, the features and constants of your own",
)
.within("policy")
.for_kinds(&["formula"])
.for_methods(PLAYED);

pub const CONSTANTS: Constants = Constants { formula: SCORE.declare(), reserved: &["noise"] };

/// The number of different lots.
const LOTS: f64 = (1u64 << 32) as f64;

/// A score that is not a number ranks below all that are.
const MISSING: f64 = f64::MIN / 4.0;

/// What a name in the formula stands for.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Noise,
    Feature(Feature),
    Constant(f64),
}

impl Meaning {
    fn of(name: &Name, settings: &Settings<'_>) -> Result<Self, Problem> {
        let text = name.text.to_ascii_lowercase().replace("center", "centre");
        let mut features = <Feature as VariantArray>::VARIANTS.iter().copied();
        let unknown = || {
            let known = [<Feature as VariantNames>::VARIANTS, &["noise"]].concat();
            name.place
                .problem(format!(
                    "`{}` is not a feature, and no constant of that name is set",
                    name.text
                ))
                .help(choose_from(&name.text, &known))
                .help(format!("or add `{} = 1` beside `score`", name.text))
        };
        match features.find(|feature| feature.into_str() == text) {
            Some(feature) => Ok(Self::Feature(feature)),
            None if text == "noise" => Ok(Self::Noise),
            None => settings.constant(&SCORE, &name.text).map(Self::Constant).ok_or_else(unknown),
        }
    }

    fn constant(self) -> Option<f64> {
        if let Self::Constant(value) = self { Some(value) } else { None }
    }

    fn kind(self) -> Type {
        if matches!(self, Self::Feature(feature) if feature.is_flag()) {
            Type::Truth
        } else {
            Type::Real
        }
    }
}

/// A formula that `weighted` can express is played by that, which is quicker.
pub fn read(settings: &Settings<'_>) -> Result<Policy, Problem> {
    let lack = || {
        Problem::new("a `formula` policy needs a `score`")
            .help("add one, such as `score = \"noise + 0.6*centre\"`")
    };
    let formula = settings.formula(&SCORE).ok_or_else(lack)??;
    let meanings: Vec<Meaning> =
        formula.names().iter().map(|name| Meaning::of(name, settings)).collect::<Result<_, _>>()?;
    let types: Vec<Type> = meanings.iter().map(|meaning| meaning.kind()).collect();
    if formula.check(&types)? == Type::Text {
        let problem = Problem::new("`score` must be a number").help("remove the inner quotes");
        return Err(settings.blame(&SCORE, problem));
    }
    let constants: Vec<Option<f64>> = meanings.iter().map(|meaning| meaning.constant()).collect();
    Ok(match formula.weights(&constants).and_then(|weights| against_noise(&meanings, &weights)) {
        Some(weights) => Policy::Weighted(weights),
        None => Policy::Formula(Scored { program: formula.compile(&constants), meanings }),
    })
}

/// The weights of the names, scaled so that the noise has 1.
fn against_noise(meanings: &[Meaning], weights: &[f64]) -> Option<Weights> {
    let total = |wanted: Meaning| -> f64 {
        let terms = meanings.iter().zip(weights).filter(|&(&meaning, _)| meaning == wanted);
        terms.map(|(_, weight)| weight).sum()
    };
    let noise = total(Meaning::Noise);
    let scaled = Weights::new(|feature| total(Meaning::Feature(feature)) / noise);
    (noise > 0.0 && scaled.are_in_range()).then_some(scaled)
}

pub struct Scored {
    program: Program,
    meanings: Vec<Meaning>,
}

impl Scored {
    pub fn player(&self, board: &Board) -> Scorer<'_> {
        let scale = |meaning: &Meaning| match meaning {
            Meaning::Feature(feature) => feature.scale(board),
            _ => LOTS,
        };
        Scorer {
            meanings: &self.meanings,
            scales: self.meanings.iter().map(scale).collect(),
            tickets: board.slots().map(|slot| Ticket::of(slot.into())).collect(),
            machine: self.program.machine(),
            tiles: [(0, 0); _],
            scores: [0.0; _],
        }
    }
}

pub struct Scorer<'a> {
    meanings: &'a [Meaning],
    /// By name, what its count is divided by.
    scales: Vec<f64>,
    tickets: Vec<Ticket>,
    machine: Machine<'a>,
    /// The free tiles that have a free mate, and their scores.
    tiles: [(Kind, Slot); MAX_TILES],
    scores: [f64; MAX_TILES],
}

impl Player for Scorer<'_> {
    type Notes = Survey;

    #[inline(always)]
    fn choose(&mut self, _: impl Isa, view: &View<'_, Survey>, stream: &mut Stream) -> Pair {
        let (lots, mut count) = (stream.lots(), 0);
        let is_forced = view.pair_count() == 1;
        for kind in members(view.matching()[0]) {
            let tiles = view.free_tiles(kind);
            if is_forced {
                return [tiles.slot(0), tiles.slot(1)];
            }
            for index in 0..4 {
                self.tiles[(count + index) % MAX_TILES] = (kind, tiles.slot(index));
            }
            count += tiles.len();
        }
        let scores = self.scores.as_chunks_mut::<LANES>().0;
        for (tiles, scores) in self.tiles[..count].chunks(LANES).zip(scores) {
            for (name, (&meaning, &scale)) in self.meanings.iter().zip(&self.scales).enumerate() {
                let lanes = self.machine.input(name);
                match meaning {
                    Meaning::Constant(_) => continue,
                    Meaning::Noise => {
                        for (lane, &(_, slot)) in lanes.iter_mut().zip(tiles) {
                            *lane = lots.of(self.tickets[usize::from(slot)]).into();
                        }
                    }
                    Meaning::Feature(feature) => {
                        for (lane, &(kind, slot)) in lanes.iter_mut().zip(tiles) {
                            *lane = feature.count(view, kind, slot).into();
                        }
                    }
                }
                if scale != 1.0 {
                    lanes.iter_mut().for_each(|lane| *lane /= scale);
                }
            }
            let ranked = |score: f64| if score > MISSING { score.min(-MISSING) } else { MISSING };
            *scores = self.machine.run().map(ranked);
        }
        let mut scores = self.scores.iter().copied();
        best_pair(
            view,
            |_| (),
            #[inline(always)]
            |(), _| scores.next().unwrap_or(MISSING),
        )
    }
}
