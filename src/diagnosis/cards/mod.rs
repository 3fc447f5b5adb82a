//! Which card is too strong or too weak, and what it should cost.
//!
//! Chance shows what drawing a card does, and denying it to one player shows what using it is worth. A
//! card is at fault only if it stands out from the others.

mod catalogue;
mod draws;
mod gauge;
mod pairs;
mod pricing;
mod records;
mod standing;
mod uses;
mod verdict;

pub use self::catalogue::{Catalogue, Mention};
pub use self::draws::{Draws, Exposure};
pub use self::uses::Cards;
pub use self::verdict::judge;
