//! A diagnosis as a stage of a run: its progress is true, and a stop loses little.

use std::fs;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tempfile::TempDir;

use crate::pipeline::publish;
use crate::run::{Progress, units};
use crate::store::Reuse;
use crate::{Experiment, Overrides, catalog};

const EXPERIMENT: &str = "game = 'g.luau'\nmethod = 'diagnose'\nparams = { total_playouts = 20_000, players = 3, rounds = 3, orchard = 1 }";

/// Counts the units, and cancels the run once `limit` of them are done.
#[derive(Default)]
struct Ledger {
    done: AtomicU64,
    recalled: AtomicU64,
    skipped: AtomicU64,
    limit: Option<u64>,
}

impl Progress for Ledger {
    fn advance(&self, units: u64) {
        self.done.fetch_add(units, Relaxed);
    }

    fn recall(&self, units: u64) {
        self.recalled.fetch_add(units, Relaxed);
    }

    fn skip(&self, units: u64) {
        self.skipped.fetch_add(units, Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.limit.is_some_and(|limit| self.done.load(Relaxed) >= limit)
    }
}

/// The units done and recalled, and the report unless the run was cancelled.
fn run(folder: &TempDir, out: &str, limit: Option<u64>) -> (u64, u64, Option<String>) {
    let (path, out) = (folder.path().join("e.toml"), folder.path().join(out));
    let mut experiment =
        Experiment::parse(EXPERIMENT, &path, &catalog(), &Overrides::default()).unwrap();
    let (all, ledger) = (units(&experiment), Ledger { limit, ..Ledger::default() });
    let is_finished = publish(&mut experiment, &out, Reuse::Cached, &ledger).is_ok();
    let [done, recalled, skipped] =
        [ledger.done, ledger.recalled, ledger.skipped].map(AtomicU64::into_inner);
    assert!(!is_finished || done + recalled + skipped == all);
    (done, recalled, is_finished.then(|| fs::read_to_string(out.join("e/summary.md")).unwrap()))
}

#[test]
fn a_stopped_diagnosis_goes_on_from_its_last_task_to_the_same_report() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("g.luau"), include_str!("../../tests/it/forage.luau")).unwrap();
    let (whole, _, report) = run(&folder, "whole", None);
    let (before, _, stopped) = run(&folder, "resumed", Some(whole * 85 / 100));
    let (after, recalled, resumed) = run(&folder, "resumed", None);
    assert!(stopped.is_none() && report.is_some() && resumed == report);
    assert!(
        recalled >= before * 9 / 10 && after <= whole / 4,
        "{whole} {before} {recalled} {after}"
    );
}
