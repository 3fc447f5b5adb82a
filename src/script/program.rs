//! A script, compiled.

use std::sync::Arc;

use super::variables::Assigned;
use crate::input::Source;

pub struct Program {
    pub source: Arc<Source>,
    pub bytecode: Vec<u8>,
    pub assigned: Assigned,
}
