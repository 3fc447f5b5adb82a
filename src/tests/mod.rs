//! Tests of whole runs that need more than the public items.

#[cfg(feature = "cli")]
mod cache;
mod calibration;
#[cfg(feature = "cli")]
mod cancelling;
#[cfg(feature = "cli")]
mod examining;
#[cfg(feature = "cli")]
mod training;
