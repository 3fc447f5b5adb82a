//! The backward pass: from errors in a game's logits and values to the slopes of the weights.

use itertools::izip;

use super::model::fade;
use super::network::{
    FIRST_VALUE, LAYERS, Layer, Matrix, Network, ONES, Pass, SIGNS, Vector, WIDTH, direct,
};
use crate::cpu::{Floats, with_floats};
use crate::learn::{Input, RowGradient, add_products, multiply, transposed, weighted_sum};

/// One choice in a game of practice, with the slopes of the loss at the network's outputs.
#[derive(Default)]
pub struct Lesson {
    pub seat: usize,
    pub pass: Pass,
    /// By distinct option.
    pub logit_slopes: Vec<f32>,
    /// By player, counted from the chooser.
    pub value_slopes: Vec<f32>,
}

/// A network, with its matrices also transposed.
pub struct Reversed<'a> {
    network: &'a Network,
    matrices: Vec<Matrix>,
}

impl<'a> Reversed<'a> {
    pub fn new(network: &'a Network) -> Self {
        Self { network, matrices: network.matrices().iter().map(transposed).collect() }
    }
}

#[derive(Default)]
pub struct Gradient {
    pub rows: RowGradient<WIDTH>,
    pub sorts: [RowGradient<WIDTH>; 3],
    pub matrices: Vec<Matrix>,
    /// By lesson, the input of the layer at hand, and the slopes at the outputs of all layers.
    activations: Vec<Vector>,
    slopes: [Vec<Vector>; LAYERS],
    hidden_slopes: Vec<Vector>,
}

impl Gradient {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.sorts.iter_mut().for_each(RowGradient::clear);
        self.matrices.clear();
        self.matrices.resize(LAYERS, [Vector::ZERO; WIDTH]);
    }

    /// Adds the lessons of one game, which are in the order of play.
    pub fn add(&mut self, reversed: &Reversed<'_>, lessons: &[Lesson]) {
        with_floats(
            #[inline(always)]
            |floats| {
                self.slopes.iter_mut().for_each(Vec::clear);
                self.activations.clear();
                for lesson in lessons {
                    let query = self.through_options(floats, reversed.network, lesson);
                    let critic = self.through_values(floats, reversed.network, lesson);
                    self.slopes[Layer::Query as usize].push(query);
                    self.slopes[Layer::Critic as usize].push(critic);
                    self.activations.push(lesson.pass.hidden);
                }
                self.hidden_slopes.clear();
                self.hidden_slopes.resize(lessons.len(), Vector::ZERO);
                self.through_layer(floats, reversed, Layer::Query);
                self.through_layer(floats, reversed, Layer::Critic);
                for (Lesson { pass, .. }, input, hidden) in
                    izip!(lessons, &mut self.activations, &self.hidden_slopes)
                {
                    let mut slope = *hidden;
                    slope.gate(floats, pass.residual);
                    self.slopes[Layer::Residual as usize].push(slope);
                    *input = pass.normed;
                    input.rectify(floats);
                }
                self.through_layer(floats, reversed, Layer::Residual);
                self.through_positions(floats, lessons);
            },
        );
    }

    pub fn precondition(&mut self, whiteners: &[crate::learn::Whitener<WIDTH>; 3]) {
        with_floats(
            #[inline(always)]
            |floats| {
                self.rows.precondition(floats, None);
                for (at, (rows, whitener)) in self.sorts.iter_mut().zip(whiteners).enumerate() {
                    rows.precondition(floats, Some(whitener.matrix()).filter(|_| tune!("WHITE", 7.0) as usize >> at & 1 == 1));
                }
            },
        );
    }

    /// Returns the slope at the query.
    #[inline(always)]
    fn through_options(&mut self, floats: Floats, network: &Network, lesson: &Lesson) -> Vector {
        const HALF: usize = WIDTH / 2;
        let (query, mut total) = (&lesson.pass.query, Vector::ZERO);
        for (inputs, &slope) in lesson.pass.inputs.options().zip(&lesson.logit_slopes) {
            if slope == 0.0 {
                continue;
            }
            let option = weighted_sum(floats, &network.rows, inputs);
            let (mut gates, mut by_option) = (option, SIGNS);
            gates.add(floats, query);
            by_option.gate(floats, gates);
            let mut by_query = by_option;
            by_query.0[..HALF].copy_from_slice(&option.0[..HALF]);
            total.add_scaled(floats, &by_query, slope);
            by_option.0[..HALF].copy_from_slice(&query.0[..HALF]);
            by_option.scale(slope);
            self.sorts[1].add(inputs, &by_option);
        }
        total
    }

    /// Returns the slope at the critic's layer.
    #[inline(always)]
    fn through_values(&mut self, floats: Floats, network: &Network, lesson: &Lesson) -> Vector {
        let (pass, mut total) = (&lesson.pass, Vector::ZERO);
        for (row, &value) in (FIRST_VALUE..).zip(&lesson.value_slopes) {
            total.add_scaled(floats, &network.rows[row as usize], value);
        }
        let heads = (FIRST_VALUE..).zip(&lesson.value_slopes).map(|(row, &value)| Input { row, value });
        self.rows.add_each(heads, &pass.critic);
        total.gate(floats, pass.critic);
        let mut by_secrets = total;
        for (slope, value) in by_secrets.0.iter_mut().zip(&lesson.value_slopes) {
            *slope += direct() * value;
        }
        self.sorts[2].add(&pass.inputs.secrets, &by_secrets);
        total
    }

    #[inline(always)]
    fn through_layer(&mut self, floats: Floats, reversed: &Reversed<'_>, layer: Layer) {
        let (layer, slopes) = (layer as usize, &self.slopes[layer as usize]);
        add_products(floats, &self.activations, slopes, &mut self.matrices[layer]);
        multiply(floats, slopes, &reversed.matrices[layer], &mut self.hidden_slopes);
        let bias = Input { row: layer as u32, value: 1.0 };
        self.rows.add(&[bias], &crate::learn::sum(floats, slopes));
    }

    /// A seat's history and trace take part in all of its later choices, so time runs backwards here.
    #[inline(always)]
    fn through_positions(&mut self, floats: Floats, lessons: &[Lesson]) {
        let seats = lessons.iter().map(|lesson| lesson.seat + 1).max().unwrap_or(0);
        let mut later = vec![(Vector::ZERO, Vector::ZERO); seats];
        for (Lesson { seat, pass, .. }, hidden) in lessons.iter().zip(&self.hidden_slopes).rev() {
            let mut slope = *hidden;
            slope.gate(floats, pass.normed);
            let (mean, along) = (slope.dot(&ONES), slope.dot(&pass.normed));
            slope.add_scaled(floats, &ONES, -mean / WIDTH as f32);
            slope.add_scaled(floats, &pass.normed, -along / WIDTH as f32);
            slope.scale(pass.gain);
            let (history, trace) = &mut later[*seat];
            history.add(floats, &slope);
            trace.scale(fade());
            trace.add(floats, &slope);
            self.sorts[0].add(&pass.inputs.position, &slope);
            self.sorts[0].add(&pass.inputs.history, history);
            self.sorts[0].add(&pass.inputs.trace, trace);
        }
    }
}
