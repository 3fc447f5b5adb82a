//! What playlab's neural networks are made of: vectors, rows of weights, and their optimisers.
//!
//! Every sum is taken in one fixed order, so that training gives the same bits on any processor and
//! any number of threads.

mod algebra;
mod muon;
mod rows;
mod whitener;

pub use self::algebra::{Matrix, Sixteen, Vector, add_products, multiply, sum, transposed};
pub use self::muon::Muon;
pub use self::rows::{Input, RowGradient, RowOptimiser, weighted_sum};
pub use self::whitener::Whitener;
