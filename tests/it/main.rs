//! Tests of playlab from outside. They are one program, so polars is linked once.

mod answers;
mod cache;
mod calibration;
mod cards;
mod commands;
mod conformance;
mod diagnosis;
mod duels;
mod engines;
mod experiments;
mod faults;
mod files;
mod formats;
mod golden;
mod lab;
mod library;
mod matches;
mod othello;
mod outputs;
mod refusals;
mod reports;
mod scripts;
mod shanghai;
mod solving;
mod tools;
