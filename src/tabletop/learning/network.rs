//! The network's weights, and its forward pass.
//!
//! ```text
//! position + history + trace ─ layer norm ─ residual layer ─┬─ query ─ with each option ─ odds
//!                                                           └─ critic ─ with the secrets ─ values
//! ```

use serde::{Deserialize, Serialize};

use super::perception::{Percept, Sign};
use super::vocabulary::Vocabulary;
use crate::cpu::{Floats, with_floats};
use crate::learn::{self, Input, weighted_sum};
use crate::random::Stream;

pub const WIDTH: usize = 64;
pub type Vector = learn::Vector<WIDTH>;
pub type Matrix = learn::Matrix<WIDTH>;

/// The share of a value that comes straight from the secrets, which lets it follow a running score.
pub const DIRECT: f32 = 0.3;

/// Each layer has a matrix, and a row for its bias.
#[derive(Clone, Copy)]
pub enum Layer {
    Residual,
    Query,
    Critic,
}

pub const LAYERS: usize = 3;
/// The row that is added to every position.
pub const POSITION_BIAS: u32 = LAYERS as u32;
/// The rows that give the values of the chooser, the next player, and so on.
pub const FIRST_VALUE: u32 = POSITION_BIAS + 1;

/// The part of the network that a feature feeds.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Inlet {
    Position,
    Past,
    Option,
    Secret,
    /// A row of the network's own.
    None,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Network {
    pub vocabulary: Vocabulary,
    pub rows: Vec<Vector>,
    pub inlets: Vec<Inlet>,
    /// The layers' matrices, one after another.
    matrices: Vec<Vector>,
}

/// The sums of a seat's history and trace.
#[derive(Clone, Copy)]
pub struct Past {
    pub history: Vector,
    pub trace: Vector,
}

/// What one choice puts into the network.
#[derive(Default)]
pub struct Inputs {
    pub position: Vec<Input>,
    /// What the seat's history and trace have gained since its last choice.
    pub history: Vec<Input>,
    pub trace: Vec<Input>,
    pub secrets: Vec<Input>,
    /// Those of all the distinct options, and where each option's end.
    pub options: Vec<Input>,
    pub option_ends: Vec<usize>,
}

impl Inputs {
    pub fn options(&self) -> impl Iterator<Item = &[Input]> {
        let starts = std::iter::once(&0).chain(&self.option_ends);
        starts.zip(&self.option_ends).map(|(&start, &end)| &self.options[start..end])
    }

    pub fn len(&self) -> usize {
        let Self { position, history, trace, secrets, options, .. } = self;
        [position, history, trace, secrets, options].map(Vec::len).iter().sum()
    }
}

/// One choice's way through the network, with all that the backward pass needs.
#[derive(Default)]
pub struct Pass {
    pub inputs: Inputs,
    pub normed: Vector,
    /// One over the standard deviation that the layer norm took out.
    pub gain: f32,
    pub residual: Vector,
    pub hidden: Vector,
    pub query: Vector,
    pub critic: Vector,
    /// By distinct option.
    pub logits: Vec<f32>,
    /// By player, counted from the chooser, the standardised payoff to expect.
    pub values: Vec<f32>,
}

impl Network {
    pub fn new(players: usize, stream: &mut Stream) -> Self {
        let spread = 1.2 / (WIDTH as f32).sqrt();
        let matrices = (0..LAYERS * WIDTH).map(|_| random(spread, stream)).collect();
        let (vocabulary, rows, inlets) = Default::default();
        let mut network = Self { vocabulary, rows, inlets, matrices };
        for row in 0..FIRST_VALUE + players as u32 {
            network.add(
                None,
                Inlet::None,
                random(if row == POSITION_BIAS { 0.5 } else { 0.0 }, stream),
            );
        }
        network
    }

    pub fn add(&mut self, sign: Option<Sign>, inlet: Inlet, row: Vector) {
        self.vocabulary.add(sign);
        self.rows.push(row);
        self.inlets.push(inlet);
    }

    #[inline(always)]
    pub fn matrices(&self) -> &[Matrix] {
        self.matrices.as_chunks().0
    }

    pub fn matrices_mut(&mut self) -> &mut [Matrix] {
        self.matrices.as_chunks_mut().0
    }

    /// The rows of the matrices, and then all the others.
    pub fn weights(&self) -> impl Iterator<Item = &Vector> {
        self.matrices.iter().chain(&self.rows)
    }

    pub fn weights_mut(&mut self) -> impl Iterator<Item = &mut Vector> {
        self.matrices.iter_mut().chain(&mut self.rows)
    }

    /// Looks up the features of a choice, but for its secrets. `meet` is shown those that have no row.
    pub fn encode(
        &self,
        percept: &Percept,
        (history, trace): (&[Sign], &[Sign]),
        inputs: &mut Inputs,
        mut meet: impl FnMut(Sign, Inlet),
    ) {
        for (signs, inputs, inlet) in [
            (&percept.position[..], &mut inputs.position, Inlet::Position),
            (history, &mut inputs.history, Inlet::Past),
            (trace, &mut inputs.trace, Inlet::Past),
        ] {
            inputs.clear();
            self.vocabulary.encode(signs, inputs, |sign| meet(sign, inlet));
        }
        inputs.position.push(Input { row: POSITION_BIAS, value: 1.0 });
        inputs.options.clear();
        inputs.option_ends.clear();
        let mut start = 0;
        for &end in &percept.option_ends {
            let signs = &percept.of_options[std::mem::replace(&mut start, end)..end];
            self.vocabulary.encode(signs, &mut inputs.options, |sign| meet(sign, Inlet::Option));
            inputs.option_ends.push(inputs.options.len());
        }
    }

    /// Adds the inputs' news to the seat's `past`, and finds the logits.
    pub fn score_options(&self, pass: &mut Pass, past: &mut Past) {
        with_floats(
            #[inline(always)]
            |floats| {
                past.history.add(floats, &weighted_sum(floats, &self.rows, &pass.inputs.history));
                past.trace.add(floats, &weighted_sum(floats, &self.rows, &pass.inputs.trace));
                let mut position = weighted_sum(floats, &self.rows, &pass.inputs.position);
                position.add(floats, &past.history);
                position.add(floats, &past.trace);
                position.add_scaled(floats, &ONES, -position.dot(&ONES) / WIDTH as f32);
                pass.gain = 1.0 / (position.dot(&position) / WIDTH as f32 + 1e-3).sqrt();
                position.scale(pass.gain);
                pass.normed = position;
                position.rectify(floats);
                pass.residual = self.layer(floats, Layer::Residual, &position);
                pass.residual.rectify(floats);
                position.add(floats, &pass.residual);
                pass.hidden = position;
                pass.query = self.layer(floats, Layer::Query, &position);
                pass.logits.clear();
                for option in pass.inputs.options() {
                    let option = weighted_sum(floats, &self.rows, option);
                    pass.logits.push(logit(floats, &pass.query, option));
                }
            },
        );
    }

    /// Finds the values, after [`Self::score_options`] and once the secrets are encoded.
    pub fn judge(&self, pass: &mut Pass, players: usize) {
        with_floats(
            #[inline(always)]
            |floats| {
                let secrets = weighted_sum(floats, &self.rows, &pass.inputs.secrets);
                pass.critic = self.layer(floats, Layer::Critic, &pass.hidden);
                pass.critic.add(floats, &secrets);
                pass.critic.rectify(floats);
                pass.values.clear();
                for (row, direct) in
                    self.rows[FIRST_VALUE as usize..][..players].iter().zip(secrets.0)
                {
                    pass.values.push(pass.critic.dot(row) + DIRECT * direct);
                }
            },
        );
    }

    /// About half of the inputs are 0, and are skipped.
    #[inline(always)]
    fn layer(&self, floats: Floats, layer: Layer, input: &Vector) -> Vector {
        let (mut active, mut count) = ([Input { row: 0, value: 0.0 }; WIDTH], 0);
        for (row, &value) in (0..).zip(&input.0) {
            active[count % WIDTH] = Input { row, value };
            count += usize::from(value > 0.0);
        }
        let mut output = weighted_sum(floats, &self.matrices()[layer as usize], &active[..count]);
        output.add(floats, &self.rows[layer as usize]);
        output
    }
}

pub const ONES: Vector = learn::Vector([1.0; WIDTH]);

/// An option meets the query in two ways. In the first half of their entries the two are multiplied. In
/// the second they are added and rectified, which lets the option's own features act on one another,
/// and then summed with these signs.
pub const SIGNS: Vector = {
    let (mut signs, mut at) = (Vector::ZERO, WIDTH / 2);
    while at < WIDTH {
        signs.0[at] = if at % 2 == 0 { 0.7 } else { -0.7 };
        at += 1;
    }
    signs
};

#[inline(always)]
fn logit(floats: Floats, query: &Vector, mut option: Vector) -> f32 {
    let (mut factors, mut gates) = (SIGNS, option);
    gates.add(floats, query);
    gates.rectify(floats);
    factors.0[..WIDTH / 2].copy_from_slice(&query.0[..WIDTH / 2]);
    option.0[WIDTH / 2..].copy_from_slice(&gates.0[WIDTH / 2..]);
    factors.dot(&option)
}

/// Entries spread evenly from `-spread` to `spread`.
pub fn random(spread: f32, stream: &mut Stream) -> Vector {
    learn::Vector(std::array::from_fn(|_| spread * (2.0 * stream.unit() as f32 - 1.0)))
}

/// Replaces logits by the logarithms of their probabilities, and fills `odds` with the probabilities.
pub fn softmax(logits: &mut [f32], odds: &mut Vec<f32>) {
    let top = logits.iter().copied().fold(f32::MIN, f32::max);
    logits.iter_mut().for_each(|logit| *logit = (*logit - top).max(-40.0));
    odds.clear();
    odds.extend(logits.iter().map(|&logit| libm::expf(logit)));
    let total: f32 = odds.iter().sum();
    let shift = libm::logf(total);
    logits.iter_mut().for_each(|logit| *logit -= shift);
    odds.iter_mut().for_each(|odds| *odds /= total);
}

/// An index, drawn by its probability.
pub fn sample(odds: &[f32], stream: &mut Stream) -> usize {
    let mut left = stream.unit() as f32;
    let is_past = |odds: &f32| {
        left -= odds;
        left < 0.0
    };
    odds.iter().position(is_past).or_else(|| odds.iter().rposition(|&odds| odds > 0.0)).unwrap_or(0)
}
