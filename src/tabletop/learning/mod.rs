//! A network that learns any tabletop game by playing against itself.

mod average;
mod gradient;
mod learner;
mod model;
mod network;
mod optimiser;
mod perception;
mod practice;
mod reward;
mod running_score;
mod statistics;
mod survey;
mod vocabulary;

pub use self::learner::{Learner, TrainingPlan, USUAL_STEPS};
pub use self::model::{Costs, Mind, Model, Thinker};
pub use self::network::{Pass, sample, softmax};
pub use self::survey::Survey;
