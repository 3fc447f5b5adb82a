//! Tests of playlab from outside. They are one program, so polars is linked once.

mod calibration;
mod commands;
mod duels;
mod experiments;
mod lab;
mod othello;
mod outputs;
mod refusals;
mod reports;
