//! The backward pass: from errors in a game's logits and values to the slopes of the weights.

use itertools::izip;

use super::model::FADE;
use super::network::{
    DIRECT, FIRST_VALUE, LAYERS, Layer, Matrix, Network, ONES, Pass, SIGNS, Vector, WIDTH,
};
use crate::cpu::{Floats, with_floats};
use crate::learn::{
    Input, RowGradient, Whitener, add_products, multiply, sum, transposed, weighted_sum,
};

/// The places where features enter the network. The slopes at each are whitened apart.
const POSITION: usize = 0;
const OPTIONS: usize = 1;
const SECRETS: usize = 2;
pub type Whiteners = [Whitener<WIDTH>; 3];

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
    /// For the features' rows, by the place where they enter.
    pub features: [RowGradient<WIDTH>; 3],
    /// For the network's own rows.
    own_rows: RowGradient<WIDTH>,
    pub matrices: Vec<Matrix>,
    /// By lesson, the input of the layer at hand, and the slopes at the outputs of all layers.
    activations: Vec<Vector>,
    slopes: [Vec<Vector>; LAYERS],
    hidden_slopes: Vec<Vector>,
}

impl Gradient {
    pub fn clear(&mut self) {
        self.own_rows.clear();
        self.features.iter_mut().for_each(RowGradient::clear);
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

    pub fn whiten(&mut self, whiteners: &Whiteners) {
        with_floats(
            #[inline(always)]
            |floats| {
                for (features, whitener) in self.features.iter_mut().zip(whiteners) {
                    features.precondition(floats, whitener.matrix());
                }
            },
        );
    }

    pub fn by_row(&self) -> impl Iterator<Item = &RowGradient<WIDTH>> {
        self.features.iter().chain([&self.own_rows])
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
            self.features[OPTIONS].add(inputs, &by_option);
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
        let heads =
            (FIRST_VALUE..).zip(&lesson.value_slopes).map(|(row, &value)| Input { row, value });
        self.own_rows.add_each(heads, &pass.critic);
        total.gate(floats, pass.critic);
        let mut by_secrets = total;
        for (slope, value) in by_secrets.0.iter_mut().zip(&lesson.value_slopes) {
            *slope += DIRECT * value;
        }
        self.features[SECRETS].add(&pass.inputs.secrets, &by_secrets);
        total
    }

    #[inline(always)]
    fn through_layer(&mut self, floats: Floats, reversed: &Reversed<'_>, layer: Layer) {
        let (layer, slopes) = (layer as usize, &self.slopes[layer as usize]);
        add_products(floats, &self.activations, slopes, &mut self.matrices[layer]);
        multiply(floats, slopes, &reversed.matrices[layer], &mut self.hidden_slopes);
        let bias = Input { row: layer as u32, value: 1.0 };
        self.own_rows.add(&[bias], &sum(floats, slopes));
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
            trace.scale(FADE);
            trace.add(floats, &slope);
            self.features[POSITION].add(&pass.inputs.position, &slope);
            self.features[POSITION].add(&pass.inputs.history, history);
            self.features[POSITION].add(&pass.inputs.trace, trace);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::network::{Inlet, POSITION_BIAS, Past, random};
    use super::*;
    use crate::tabletop::testing::stream;

    /// Plays three choices of one seat, and gives a loss whose slopes are those of the lessons.
    fn loss(network: &Network, lessons: &mut [Lesson]) -> f32 {
        let (mut past, mut loss) = (Past { history: Vector::ZERO, trace: Vector::ZERO }, 0.0);
        for Lesson { pass, logit_slopes, value_slopes, .. } in lessons {
            network.score_options(pass, &mut past);
            network.judge(pass, 2);
            past.trace.scale(FADE);
            let outputs = pass.logits.iter().chain(&pass.values);
            loss += izip!(outputs, logit_slopes.iter().chain(&*value_slopes))
                .map(|(output, slope)| output * slope)
                .sum::<f32>();
        }
        loss
    }

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        const STEP: f32 = 3e-4;
        let stream = &mut stream(0);
        let mut network = Network::new(2, stream);
        (0..12).for_each(|_| network.add(None, Inlet::None, Vector::ZERO));
        network.rows.iter_mut().for_each(|row| *row = random(0.5, stream));
        let mut lessons = Vec::from_iter((0..3).map(|choice| {
            let inputs =
                |first: u32| vec![Input { row: FIRST_VALUE + 2 + first + choice % 2, value: 0.7 }];
            let mut pass = Pass::default();
            [pass.inputs.position, pass.inputs.history, pass.inputs.trace, pass.inputs.secrets] =
                [0, 2, 4, 6].map(inputs);
            pass.inputs.position.push(Input { row: POSITION_BIAS, value: 1.0 });
            pass.inputs.options = [8, 10].map(inputs).concat();
            pass.inputs.option_ends = vec![1, 2];
            Lesson { seat: 0, pass, logit_slopes: vec![1.0, -0.4], value_slopes: vec![0.5, -0.8] }
        }));
        loss(&network, &mut lessons);
        let mut gradient = Gradient::default();
        gradient.clear();
        gradient.add(&Reversed::new(&network), &lessons);
        let mut slopes = gradient.matrices.concat();
        slopes.resize(LAYERS * WIDTH + network.rows.len(), Vector::ZERO);
        for (inputs, slope) in gradient.by_row().flat_map(RowGradient::terms) {
            for input in inputs {
                slopes[LAYERS * WIDTH + input.row as usize].add_scaled(
                    Floats::PORTABLE,
                    slope,
                    input.value,
                );
            }
        }

        let here = loss(&network, &mut lessons);
        for (row, slope) in slopes.iter().enumerate() {
            let direction = random(1.0, stream);
            let differences = [-STEP, STEP].map(|step| {
                let mut moved = network.clone();
                let weights = moved.weights_mut().nth(row).unwrap();
                weights.add_scaled(Floats::PORTABLE, &direction, step);
                (loss(&moved, &mut lessons) - here) / step
            });
            // A step to one side may cross a rectifier's corner.
            let found = slope.dot(&direction);
            let is_near = |wanted: &f32| (found - wanted).abs() < 0.05 + 0.03 * wanted.abs();
            assert!(differences.iter().any(is_near), "row {row}: {found} for {differences:?}");
        }
        assert!(slopes[LAYERS * WIDTH..].iter().all(|slope| *slope != Vector::ZERO));
    }
}
