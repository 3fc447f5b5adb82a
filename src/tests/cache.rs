//! No trial is played twice, and the cache never changes an output.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::pipeline::publish;
use crate::run::Progress;
use crate::store::Reuse;
use crate::{Experiment, Overrides, Results, catalog};

const TWO_CASES: &str = "game = 'shanghai'\ntrials = 3000\nbaseline = 'a'\nparams.layout = 'cairn'
[[cases]]\nlabel = 'a'\n[[cases]]\nlabel = 'b'\npolicy.centre = 1\n";

struct Counter(AtomicU64);

impl Progress for Counter {
    fn advance(&self, units: u64) {
        self.0.fetch_add(units, Ordering::Relaxed);
    }
}

/// The bytes of every file below a folder.
fn files(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = WalkDir::new(root).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: PathBuf| (path.strip_prefix(root).unwrap().into(), fs::read(&path).unwrap());
    paths.filter(|path| path.is_file()).map(read).collect()
}

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Runs `text`, with its outputs in `out`. Gives the trials played, and what `read` makes of the results.
    fn run<T>(&self, text: &str, out: &str, reuse: Reuse, read: fn(&Results<'_>) -> T) -> (u64, T) {
        self.write("e.toml", text);
        let counter = Counter(AtomicU64::new(0));
        let mut experiment =
            Experiment::parse(text, &self.path("e.toml"), &catalog(), &Overrides::default())
                .unwrap();
        let found = read(&publish(&mut experiment, &self.path(out), reuse, &counter).unwrap());
        (counter.0.into_inner(), found)
    }

    /// The trials that a run of `text` plays. Its outputs must be those of a run with no cache.
    fn played(&self, text: &str, reuse: Reuse) -> u64 {
        let (played, ()) = self.run(text, "outputs", reuse, |_| ());
        self.run(text, "fresh", Reuse::Nothing, |_| ());
        assert!(files(&self.path("outputs/e")) == files(&self.path("fresh/e")));
        played
    }

    /// The first player's score in each cell of a run that uses the cache.
    fn scores(&self, text: &str) -> Vec<f64> {
        let (_, scores) = self.run(text, "outputs", Reuse::Cached, |results| {
            let score = |cell| results.estimate(cell, "score_1").unwrap().value;
            (0..results.cells()).map(score).collect()
        });
        scores
    }
}

#[test]
fn only_what_is_new_is_computed() {
    for start in ["", "keep_trials = false\n"] {
        let folder = Folder::new();
        let mut text = format!("{start}{TWO_CASES}");
        assert_eq!(folder.played(&text, Reuse::Cached), 6000);
        text.insert_str(0, "# a comment\ntitle = 'New'\n");
        assert_eq!(folder.played(&text, Reuse::Cached), 0);
        text = text.replace("3000", "3500");
        assert_eq!(folder.played(&text, Reuse::Cached), 1000);
        text.push_str("[[cases]]\nlabel = 'c'\npolicy.length = 1\n");
        assert_eq!(folder.played(&text, Reuse::Cached), 3500);
        assert_eq!(folder.played(&text, Reuse::Nothing), 10_500);
    }
}

#[test]
fn a_changed_input_file_is_never_served_an_old_result() {
    let folder = Folder::new();
    let text = "game = 'shanghai'\ntrials = 50\nparams.layout = 'mine.ron'";
    for layout in
        [include_str!("../../layouts/cairn.ron"), include_str!("../../layouts/bridge.ron")]
    {
        folder.write("mine.ron", layout);
        assert_eq!(folder.played(text, Reuse::Cached), 50);
    }
}

const FIRST_CARD: &str = "return { players = 1, params = { cards = 'c.csv', bonus = 0 },
    turn = function(_, p) return { p.cards[1].power + p.bonus } end }";

#[test]
fn a_card_list_counts_for_just_the_cells_that_read_it() {
    let folder = Folder::new();
    folder.write("games/g.luau", FIRST_CARD);
    // The first two cells read one file. The last has the first's value, and reads another.
    let text = "game = 'games/g.luau'\ntrials = 10\ncases = [{}, { cards = 'games/c.csv' }, { cards = 'c.csv' }]";
    for (beside_script, beside_experiment, trials) in [(1, 2, 30), (7, 2, 20), (7, 3, 10)] {
        folder.write("games/c.csv", format!("name,power\nimp,{beside_script}"));
        folder.write("c.csv", format!("name,power\nimp,{beside_experiment}"));
        assert_eq!(folder.played(text, Reuse::Cached), trials);
        let expected = [beside_script, beside_script, beside_experiment].map(f64::from);
        assert_eq!(folder.scores(text), expected);
    }
    let manifest: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.path("outputs/e/manifest.json")).unwrap()).unwrap();
    let inputs = Vec::from_iter(manifest["inputs"].as_object().unwrap().keys());
    assert_eq!(inputs, ["c.csv", "e.toml", "games/c.csv", "games/g.luau"]);

    let tune = "[tune]\nmetric = 'score_1'\ngoal = 'min'\nbudget = 1000\nranges.bonus = [0, 1]";
    let text = format!("game = 'games/g.luau'\ntrials = 10\nparams.cards = 'c.csv'\n{tune}");
    assert_eq!(folder.scores(&text), [3.0]);
}

#[test]
fn damage_is_noticed_and_recomputed() {
    let folder = Folder::new();
    folder.played(TWO_CASES, Reuse::Cached);
    for (name, mut bytes) in files(&folder.path("outputs")) {
        if ["cache-", "trials."].iter().any(|part| name.to_str().unwrap().contains(part)) {
            let inside = bytes.len() / 3;
            bytes[inside] ^= 1;
            fs::write(folder.path("outputs").join(name), bytes).unwrap();
        }
    }
    assert!(folder.played(TWO_CASES, Reuse::Cached) > 0);
}
