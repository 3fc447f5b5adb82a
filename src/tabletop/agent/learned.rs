//! The players `learned` and `master`.

use std::sync::Arc;

use super::player::{Agent, Player};
use super::simple::Random;
use crate::tabletop::learning::Model;

pub struct Learned(pub Arc<Model>);

pub struct Master {
    pub model: Arc<Model>,
    /// For each choice. `None` shares a fixed effort among a game's choices.
    pub playouts: Option<u32>,
}

impl Player for Learned {
    fn agent(&self, _: usize, _: usize) -> Box<dyn Agent + '_> {
        Box::new(Random)
    }
}

impl Player for Master {
    fn agent(&self, _: usize, _: usize) -> Box<dyn Agent + '_> {
        Box::new(Random)
    }
}
