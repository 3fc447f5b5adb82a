//! The stage of a run that trains its players: one at a time, each on every thread.
//!
//! Call it only from outside parallel work. A thread that waited there for another's training could
//! be holding part of that training.

use std::sync::{Mutex, PoisonError};

use anyhow::Context;

use super::Progress;
use super::execute::{as_error, monitored};
use super::players::{Claim, PlayerCache};
use crate::experiment::{Cell, Enrolment, Experiment, enrolments};
use crate::game::{Monitor, Trainee};

const NO_CACHE: &str = "cannot use the cache of trained players";

/// Equips the players of a run, from the cache or by training them.
#[derive(Clone, Copy)]
pub struct Trainer<'a> {
    pub cache: &'a PlayerCache,
    pub progress: &'a dyn Progress,
}

impl Trainer<'_> {
    /// Says what training lies ahead, unless the cache has all that the experiment needs.
    pub fn announce(self, experiment: &Experiment) {
        let Some(needs) = experiment.training_needs() else { return };
        let all = enrolments(&experiment.cells);
        let cached = all.iter().filter(|enrolment| self.is_ready(&*enrolment.trainee)).count();
        if cached < all.len() || experiment.tuning_retrains() {
            let cached =
                if cached > 0 { format!("; the cache has {cached}") } else { String::new() };
            self.progress.note(&format!("{} needs {needs}{cached}", experiment.name()));
        }
    }

    /// Equips every player of these cells. Runs that share the cache share the work: each first
    /// trains the players that no other is training, and then waits for the rest.
    pub fn train(self, cells: &[Cell]) -> anyhow::Result<()> {
        let mut lacking = enrolments(cells);
        lacking.retain(|enrolment| !self.is_ready(&*enrolment.trainee));
        let train = |number: usize, claim: Option<Claim>| {
            let Enrolment { trainee, cells: seated } = &lacking[number];
            let report = |share: f64| self.progress.training(number, lacking.len(), share);
            claim.map_or(Ok(()), |claim| {
                self.train_one(&**trainee, &cells[seated[0]], claim, report)
                    .inspect(|()| self.progress.trained())
            })
        };
        let trainees = || lacking.iter().map(|enrolment| &*enrolment.trainee).enumerate();
        for (number, trainee) in trainees() {
            train(number, self.cache.claim_if_free(trainee).context(NO_CACHE)?)?;
        }
        for (number, trainee) in trainees().filter(|(_, trainee)| trainee.training().is_none()) {
            train(number, self.wait_for(trainee)?)?;
        }
        Ok(())
    }

    /// Equips one player, whose training counts for so many `units` of the progress.
    pub fn train_within(
        self,
        trainee: &dyn Trainee,
        cell: &Cell,
        units: u64,
    ) -> anyhow::Result<()> {
        let told = Mutex::new(None);
        // The first report says how far an earlier run got.
        let report = |share: f64| {
            let done = (share.min(1.0) * units as f64) as u64;
            let mut told = told.lock().unwrap_or_else(PoisonError::into_inner);
            let furthest = told.unwrap_or(0).max(done);
            match told.replace(furthest) {
                Some(before) => self.progress.advance(done.saturating_sub(before)),
                None => self.progress.recall(done),
            }
        };
        if !self.is_ready(trainee) {
            let claim = match self.cache.claim_if_free(trainee).context(NO_CACHE)? {
                None if trainee.training().is_none() => self.wait_for(trainee)?,
                claim => claim,
            };
            claim.map_or(Ok(()), |claim| self.train_one(trainee, cell, claim, report))?;
        }
        report(1.0);
        Ok(())
    }

    fn wait_for(self, trainee: &dyn Trainee) -> anyhow::Result<Option<Claim>> {
        let note = || self.progress.note("waiting for another run that trains the same player");
        self.cache.claim(trainee, note).context(NO_CACHE)
    }

    fn is_ready(self, trainee: &dyn Trainee) -> bool {
        trainee.training().is_some() || self.cache.recall(trainee)
    }

    fn train_one(
        self,
        trainee: &dyn Trainee,
        cell: &Cell,
        claim: Claim,
        report: impl Fn(f64) + Sync,
    ) -> anyhow::Result<()> {
        let train = |monitor: Monitor<'_>| {
            // A fault in the rules should show before a long training, and not after it.
            cell.sampler().map_or(Ok(()), |sampler| sampler.rehearse(0))?;
            trainee.train(&*claim.locker, monitor)
        };
        let training = monitored(cell, self.progress, report, train).map_err(as_error)?;
        claim.finish(trainee, training)
    }
}
