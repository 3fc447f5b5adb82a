//! The mean of a network's weights over the last part of its training (Polyak and Juditsky, 1992).
//!
//! Self-play circles round an equilibrium, as each habit calls up its answer. The mean lies nearer the
//! centre than any one network does, and so is harder to exploit.

use serde::{Deserialize, Serialize};

use super::network::{Network, Vector};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Average {
    /// In the order of [`Network::weights`].
    means: Vec<Vector>,
    samples: f32,
}

impl Average {
    pub fn note(&mut self, network: &Network) {
        self.samples += 1.0;
        for (mean, weights) in self.means.iter_mut().zip(network.weights()) {
            for (mean, weight) in mean.0.iter_mut().zip(weights.0) {
                *mean += (weight - *mean) / self.samples;
            }
        }
        self.means.extend(network.weights().skip(self.means.len()));
    }

    /// Rows that are newer than the last sample stay as they are.
    pub fn replace(&self, network: &mut Network) {
        network.weights_mut().zip(&self.means).for_each(|(weights, mean)| *weights = *mean);
    }
}
