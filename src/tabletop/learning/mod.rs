//! A network that learns any tabletop game by playing against itself.

macro_rules! tune {
    ($name:literal, $default:expr) => {{
        static VALUE: std::sync::LazyLock<f32> = std::sync::LazyLock::new(|| {
            std::env::var($name).map_or($default, |value| value.parse().unwrap())
        });
        *VALUE
    }};
}
pub(crate) use tune;

mod average;
mod gradient;
mod learner;
mod model;
mod network;
mod optimiser;
mod perception;
mod practice;
mod reward;
mod statistics;
mod survey;
mod vocabulary;

pub use self::learner::{Learner, TrainingPlan};
pub use self::model::{Costs, Mind, Model, Thinker};
pub use self::network::{Pass, sample, softmax};
