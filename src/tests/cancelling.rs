//! Every kind of long work notices that its run was cancelled.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::game::Stop;
use crate::pipeline::publish;
use crate::run::Progress;
use crate::store::Reuse;
use crate::{Experiment, Overrides, catalog};

/// Cancels at the first sign of work.
#[derive(Default)]
struct Impatient(AtomicBool);

impl Progress for Impatient {
    fn advance(&self, _: u64) {
        self.0.store(true, Ordering::Relaxed);
    }

    fn computing(&self, _: usize, _: f64) {
        self.advance(0);
    }

    fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Each of these would take minutes or more.
#[test]
fn long_work_reports_progress_and_can_be_cancelled() {
    for text in [
        "game = 'shanghai'\ntrials = 1e12",
        "game = 'werewolf'\ntrials = 1e12\nkeep_trials = false",
        "game = 'werewolf'\nmethod = 'exact'\nparams = { players = 100_000, wolves = 1000 }",
        "game = 'othello'\nmethod = 'count'\nparams = { depth = 20, budget = 1e9 }",
        "game = 'othello'\nmethod = 'count'\nparams.budget = 1e9",
        "game = 'othello'\nmethod = 'exact'\nparams.budget = 1e9",
        "game = 'othello'\nmethod = 'solve'\nparams = { budget = 1e9, position = 'c4c3c2f4g4g3f5g5h2c5b6g2h5b4d3d6f6e2c6f7a5a3a4a7e7' }",
        "game = 'tictactoe'\nmethod = 'solve'\nparams = { width = 8, height = 8, line = 6, budget = 1e9 }",
    ] {
        let out = tempfile::tempdir().unwrap();
        let mut experiment =
            Experiment::parse(text, "e.toml".as_ref(), &catalog(), &Overrides::default()).unwrap();
        let ended = publish(&mut experiment, out.path(), Reuse::Cached, &Impatient::default());
        assert!(matches!(ended.err().unwrap().downcast_ref(), Some(Stop::Cancelled)), "{text}");
        assert!(!out.path().join("e").exists());
    }
}
