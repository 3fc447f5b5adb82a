//! No damage to a file makes a reader panic.

use std::fs;

use proptest::prelude::*;

use crate::testing::{damaged, seeded};
use crate::{Experiment, Overrides, catalog};

fn shipped_experiments() -> Vec<String> {
    let mut paths =
        Vec::from_iter(fs::read_dir("experiments").unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    paths.iter().filter_map(|path| fs::read_to_string(path).ok()).collect()
}

/// Reads an experiment with a file named `input` beside it. A refusal must have words.
fn read(experiment: &str, input: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("input"), input).unwrap();
    if let Err(problem) = Experiment::parse(
        experiment,
        &folder.path().join("e.toml"),
        &catalog(),
        &Overrides::default(),
    ) {
        assert!(problem.render(false).contains(char::is_alphabetic));
    }
}

const MARKS: &[&[u8]] = &[b"", b"\xFF\xFE", b"\xFE\xFF", b"\xEF\xBB\xBF"];
const DEALS: &str = "game = 'shanghai'\nparams.deals = 'input'";
const POSITIONS: &str = "game = 'othello'\nparams.positions_file = 'input'";

fn deals() -> Vec<String> {
    let kinds = Vec::from_iter((0..144).map(|slot| (slot / 4 + 1).to_string()));
    [" ", ",", ";", "\t"].map(|separator| kinds.join(separator)).into()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn experiments(text in damaged(shipped_experiments())) {
        read(&text, b"");
    }

    #[test]
    fn deals_files(text in damaged(deals())) {
        read(DEALS, text.as_bytes());
    }

    #[test]
    fn othello_positions(text in damaged(vec![format!("{0}OX------XO{0} X; % start", "-".repeat(27)), "f5d6c3\nf5f6".into()])) {
        read(POSITIONS, text.as_bytes());
    }

    #[test]
    fn any_bytes(mark in prop::sample::select(MARKS), bytes in any::<Vec<u8>>()) {
        for experiment in [DEALS, POSITIONS, "game = 'shanghai'\nparams.layout = 'input'"] {
            read(experiment, &[mark, &bytes].concat());
        }
    }
}
