//! Weights and checkpoints as files: a first line that says which, the format's version, the
//! contents in postcard's encoding, and a BLAKE3 hash of all that.

use std::sync::{Arc, LazyLock};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::algebra::WIDTH;
use super::network::Network;
use super::optimiser::Optimiser;
use super::training::{Checkpoint, TrainingPlan};
use crate::input::Problem;

/// The format's version, which covers the network's shape and the meaning of its inputs.
const VERSION: u8 = 1;

/// Weights are stored as whole numbers of one over this.
const STEPS: f32 = 2048.0;

struct Format {
    first_line: &'static str,
    what: &'static str,
    cure: &'static str,
}

const WEIGHTS: Format = Format {
    first_line: "playlab weights\n",
    what: "a file of weights",
    cure: "copy it again as a binary file, or make one with `playlab train`",
};
const CHECKPOINT: Format = Format {
    first_line: "playlab checkpoint\n",
    what: "a checkpoint",
    cure: "move it away to start afresh, or choose another `--out`",
};

impl Format {
    fn write(&self, contents: &impl Serialize) -> Vec<u8> {
        let head = [self.first_line.as_bytes(), &[VERSION]].concat();
        let mut bytes = postcard::to_extend(contents, head).expect("numbers can be encoded");
        bytes.extend(blake3::hash(&bytes).as_bytes());
        bytes
    }

    fn read<T: DeserializeOwned>(&self, name: &str, bytes: &[u8]) -> Result<T, Problem> {
        if !bytes.starts_with(self.first_line.trim_end().as_bytes()) {
            return Err(self.fault(name, &format!("is not {}", self.what)));
        }
        let sound = bytes.split_last_chunk().filter(|&(body, hash)| blake3::hash(body) == *hash);
        match sound.and_then(|(body, _)| body.get(self.first_line.len()..)) {
            Some([VERSION, contents @ ..]) => {
                postcard::from_bytes(contents).map_err(|_| self.misfit(name))
            }
            Some([version, ..]) => Err(Problem::new(format!(
                "`{name}` is in format {version}, and this playlab reads format {VERSION}"
            ))
            .help("use the playlab that made it, or train again with this one")),
            _ => Err(self.fault(name, "is damaged or cut short")),
        }
    }

    fn fault(&self, name: &str, fault: &str) -> Problem {
        Problem::new(format!("`{name}` {fault}")).help(self.cure)
    }

    fn misfit(&self, name: &str) -> Problem {
        self.fault(name, "is for a network of another shape")
    }
}

impl Network {
    /// The built-in weights. They never change, and `docs/learned.md` has the command that made
    /// them.
    pub fn preset() -> Arc<Self> {
        static PRESET: LazyLock<Arc<Network>> = LazyLock::new(|| {
            let read = Network::from_bytes("preset", include_bytes!("preset.weights"));
            Arc::new(read.expect("a test reads the preset"))
        });
        Arc::clone(&PRESET)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let steps = self.numbers().into_iter().map(|weight| (weight * STEPS).round() as i16);
        WEIGHTS.write(&Vec::from_iter(steps))
    }

    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Problem> {
        let steps: Vec<i16> = WEIGHTS.read(name, bytes)?;
        let weights = Vec::from_iter(steps.into_iter().map(|steps| f32::from(steps) / STEPS));
        Self::of_numbers(&weights).ok_or_else(|| WEIGHTS.misfit(name))
    }

    fn numbers(&self) -> Vec<f32> {
        self.vectors().flat_map(|vector| vector.0).collect()
    }

    fn of_numbers(numbers: &[f32]) -> Option<Self> {
        let mut network = Self::zero();
        let fits = numbers.len() == WIDTH * network.vectors().count();
        network.vectors_mut().zip(numbers.as_chunks().0).for_each(|(vector, row)| vector.0 = *row);
        fits.then_some(network)
    }
}

impl Checkpoint {
    pub fn to_bytes(&self, plan: &TrainingPlan) -> Vec<u8> {
        let networks = [&self.network, &self.optimiser.means, &self.optimiser.squares];
        CHECKPOINT.write(&(fingerprint(plan), self.games, networks.map(Network::numbers)))
    }

    pub fn from_bytes(name: &str, bytes: &[u8], plan: &TrainingPlan) -> Result<Self, Problem> {
        let (made_for, games, numbers): ([u8; 32], u64, [Vec<f32>; 3]) =
            CHECKPOINT.read(name, bytes)?;
        if made_for != fingerprint(plan) {
            return Err(CHECKPOINT.fault(name, "is from training with other options"));
        }
        match numbers.map(|numbers| Network::of_numbers(&numbers)) {
            [Some(network), Some(means), Some(squares)] => {
                Ok(Self { games, network, optimiser: Optimiser { means, squares } })
            }
            _ => Err(CHECKPOINT.misfit(name)),
        }
    }
}

fn fingerprint(plan: &TrainingPlan) -> [u8; 32] {
    let layouts = Vec::from_iter(plan.boards.iter().map(|(board, share)| (&board.layout, share)));
    let options = format!("{:?}", (layouts, plan.games, plan.seed, plan.rate));
    let mut hasher = blake3::Hasher::new();
    hasher.update(options.as_bytes()).update(&plan.start.to_bytes()).finalize().into()
}
