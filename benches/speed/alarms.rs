//! How often a diagnosis is wrong: in sound games, and in games with a planted fault.

use std::fs;

use crate::scripts::script;
use crate::timing::{cost, playlab};

/// Rules, with the findings that are true of them. The first, if there is one, was planted. A finding
/// is its kind, or its kind and its subject.
type Variant = (&'static str, &'static [&'static str]);

const FORAGE: &[Variant] = &[
    ("rounds = 6", &[]),
    ("rounds = 3, ripe = 8", &[]),
    ("orchard = 2, frost = 0.125", &[]),
    ("head_start = 2", &["seat_advantage"]),
    ("orchard = 10", &["dominant_option", "dead_option"]),
    ("orchard = 1", &["dead_option"]),
    ("windfall = 15", &["decided_early", "no_skill"]),
    ("flood = 0.05", &["endless"]),
    ("ripe = 3", &["no_skill"]),
    ("margin = 7", &["drawish"]),
];
const BAZAAR: &[Variant] = &[
    ("handicap = 1", &[]),
    ("'cards.Fire Eater.cost' = 2", &["strong_card Fire Eater"]),
    ("handicap = 5", &["seat_advantage seat_2"]),
];
const SKIRMISH: &[Variant] = &[
    ("head_start = 3", &[]),
    ("'cards.Gryphon.cost' = 1", &["strong_card Gryphon"]),
    (
        "'cards.Golem.attack' = 0, 'cards.Golem.health' = 1, 'cards.Golem.cost' = 7",
        &["weak_card Golem"],
    ),
    ("seat_1.deck = 'giants', seat_2.deck = 'wardens'", &["seat_advantage seat_1"]),
];
const WILDFIRE: &[Variant] = &[("rain = 24", &[])];

/// One game's variants, and how they are diagnosed.
struct Series {
    game: &'static str,
    settings: &'static str,
    /// The effort of the first seed.
    playouts: u32,
    variants: &'static [Variant],
    /// For a sound variant, and for one with a fault.
    seeds: [u32; 2],
}

/// For two players the foraging game is solved, and for three it is sampled.
pub fn in_small_games() {
    let series = |settings, seeds| Series {
        game: "tests/it/forage",
        settings,
        playouts: 200_000,
        variants: FORAGE,
        seeds,
    };
    series("players = 2, max_turns = 200", [10, 5]).run();
    series("players = 3, max_turns = 200", [4, 2]).run();
}

/// At a quarter to three eighths of the usual effort.
pub fn in_full_size_games() {
    let games = [
        ("games/bazaar/bazaar", "players = 2", BAZAAR),
        ("games/skirmish/skirmish", "deck = 'mages'", SKIRMISH),
        ("games/wildfire/wildfire", "players = 2", WILDFIRE),
    ];
    for (game, settings, variants) in games {
        Series { game, settings, playouts: 500_000, variants, seeds: [7, 3] }.run();
    }
}

impl Series {
    fn run(&self) {
        for &(rules, truths) in self.variants {
            let seeds = self.seeds[usize::from(!truths.is_empty())];
            let found = Vec::from_iter((0..seeds).map(|seed| self.findings(rules, seed)));
            let is_true = |finding: &String| truths.iter().any(|truth| finding.starts_with(truth));
            let others = found
                .iter()
                .map(|all| Vec::from_iter(all.iter().filter(|finding| !is_true(finding))));
            let others = Vec::from_iter(others.filter(|others| !others.is_empty()));
            let missed = truths.first().map(|planted| {
                let misses = found
                    .iter()
                    .filter(|all| !all.iter().any(|finding| finding.starts_with(planted)));
                format!("{} miss the fault and ", misses.count())
            });
            println!(
                "{}, {}, {rules}: of {seeds} seeds, {}{} raise another alarm {others:?}",
                self.game,
                self.settings,
                missed.unwrap_or_default(),
                others.len()
            );
        }
    }

    fn findings(&self, rules: &str, seed: u32) -> Vec<String> {
        let scratch = tempfile::tempdir().expect("there is a temporary folder");
        let folder = scratch.path();
        // A training depends on the effort and not on the seed, so each seed has an effort of its own.
        let playouts = self.playouts + seed * self.playouts / 12;
        let (game, settings) = (script(self.game), self.settings);
        let experiment = format!(
            "{game}method = 'diagnose'\nseed = {seed}\ntables = 'csv'\nfigures = []\nparams = {{ {settings}, total_playouts = {playouts}, {rules} }}"
        );
        cost(&mut playlab(folder, "run", &experiment));
        let table = fs::read_to_string(folder.join("outputs/e/tables/findings.csv"))
            .expect("a diagnosis has findings");
        let finding = |row: &str| Vec::from_iter(row.split(',').skip(1).take(2)).join(" ");
        table.lines().skip(1).map(finding).collect()
    }
}
