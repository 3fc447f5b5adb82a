//! The game graph: every way in which a game can go, with equal states merged.

mod chain;
mod components;
mod earnings;
mod exploration;
mod explore;
mod size;
mod structure;
mod variety;
mod walk;

pub use self::chain::expectations;
pub use self::components::for_each_component;
pub use self::exploration::{Control, Exploration};
pub use self::explore::explore;
#[cfg(test)]
pub use self::structure::{Decision, Node};
pub use self::structure::{END, Edge, Graph, Reward, START, Setback, Words};
