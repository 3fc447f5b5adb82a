//! Steps a network along the gradients of a batch of games.
//!
//! The matrices are stepped by Muon, and the features' rows by RMSProp on whitened slopes. The rates
//! are the same for every game.

use itertools::{Itertools, izip};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::gradient::{Gradient, Whiteners};
use super::network::{Inlet, LAYERS, Network, Vector, WIDTH};
use crate::cpu::with_floats;
use crate::learn::{Muon, RowOptimiser};

const MUON: Muon = Muon { rate: 0.008, momentum: 0.9, decay: 0.02 };
/// The rates rise from nothing over this many steps.
const WARM_UP: f32 = 20.0;
/// The share of each rate that is left at the end of training.
const LAST_PACE: f32 = 0.02;
/// A row whose gradient is usually smaller than this, for each choice of the batch, moves more slowly.
const LEAST_GRADIENT: f32 = 2e-4;
/// Each whitener is refreshed once in this many steps.
const WHITENING_PERIOD: u64 = 8;
const WHITENING_DAMPING: f32 = 0.1;

fn rate(inlet: Inlet) -> f32 {
    match inlet {
        Inlet::Position | Inlet::Past => 0.015,
        Inlet::Option => 0.007,
        Inlet::Secret | Inlet::None => 0.004,
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Optimiser {
    pub whiteners: Whiteners,
    rows: RowOptimiser,
    /// The running means of the matrices' gradients.
    momenta: Vec<Vector>,
    steps: u64,
}

impl Default for Optimiser {
    fn default() -> Self {
        let (whiteners, rows) = Default::default();
        Self { whiteners, rows, momenta: vec![Vector::ZERO; LAYERS * WIDTH], steps: 0 }
    }
}

impl Optimiser {
    /// The `gradients` are from this many `choices`. The rates fall as `progress` goes from 0 to 1.
    pub fn step(
        &mut self,
        network: &mut Network,
        gradients: &[&Gradient],
        choices: usize,
        progress: f32,
    ) {
        let due = (self.steps % WHITENING_PERIOD) as usize;
        if let Some(whitener) = self.whiteners.get_mut(due) {
            let slopes = gradients.iter().map(|gradient| gradient.features[due].slopes());
            whitener.refresh(slopes, WHITENING_DAMPING);
        }
        self.steps += 1;
        let pace = (self.steps as f32 / WARM_UP).min(1.0) * (1.0 + LAST_PACE - progress);

        let Network { rows, inlets, .. } = network;
        let by_row = gradients.iter().flat_map(|gradient| gradient.by_row()).collect_vec();
        let floor = LEAST_GRADIENT * choices.max(1) as f32;
        self.rows.step(rows, &by_row, |row| pace * rate(inlets[row]), floor);

        let muon = Muon { rate: pace * MUON.rate, ..MUON };
        let layers = network.matrices_mut().par_iter_mut().zip(self.momenta.as_chunks_mut().0);
        layers.enumerate().for_each(|(layer, (weights, means))| {
            with_floats(
                #[inline(always)]
                |floats| {
                    let mut total = [Vector::ZERO; WIDTH];
                    for gradient in gradients {
                        for (total, row) in izip!(&mut total, &gradient.matrices[layer]) {
                            total.add(floats, row);
                        }
                    }
                    muon.step(floats, weights, means, &total);
                },
            );
        });
    }
}
