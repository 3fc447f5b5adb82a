//! Scripts that are solved, and how often their diagnosis is wrong.

use std::fs;

use crate::scripts::{open_spiel, script};
use crate::timing::{Cost, cost, playlab, quickest, run};

/// Prints the seconds that OpenSpiel's C++ CFR+ iterates for, and its iterations, until Leduc poker's
/// exploitability is 1e-4. Measuring that is not timed.
const CFR_PLUS: &str = "import pyspiel, sys, time
game = pyspiel.load_game('leduc_poker', {'suit_isomorphism': sys.argv[1] == 'merged'})
solver, seconds, iterations = pyspiel.CFRPlusSolver(game), 0, 0
while not iterations or pyspiel.exploitability(game, solver.average_policy()) > 1e-4:
    start = time.perf_counter()
    for _ in range(25): solver.evaluate_and_update_policy()
    seconds, iterations = seconds + time.perf_counter() - start, iterations + 25
print(seconds, iterations)";

const SEEDS: u32 = 20;
/// A quarter of the usual effort.
const EFFORT: &str = "total_playouts = 500_000, max_turns = 200";
/// Each with the findings that are true of it. The first, if there is one, was planted.
const VARIANTS: [(&str, &[&str]); 10] = [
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

pub fn solvers() {
    let ours = quickest(|| run(&format!("{}method = 'solve'", script("games/leduc")), 1));
    println!("Leduc poker to 1e-4: {ours:.3} s");
    for suits in ["apart", "merged"] {
        if let Some(&[seconds, iterations]) = open_spiel(CFR_PLUS, &[suits]).as_deref() {
            println!(
                "  OpenSpiel, suits {suits}: {seconds:.1} s for {iterations} iterations, {:.0} times as long",
                seconds / ours
            );
        }
    }
    let Cost { seconds, megabytes } = run(&format!("{}method = 'solve'", script("games/pig")), 1);
    println!("Pig to 100, with its strategy judged: {seconds:.0} s, {megabytes:.0} MB");
    for game in ["reversi", "tricks", "six_dice", "bidding"] {
        let method = if game == "tricks" { "method = 'exact'" } else { "method = 'solve'" };
        let Cost { seconds, megabytes } =
            run(&format!("{}{method}", script(&format!("games/{game}"))), 1);
        println!("giving up on {game}: {seconds:.1} s, {megabytes:.0} MB");
    }
}

/// For two players the game is solved, and for three it is sampled.
pub fn alarms() {
    for players in [2, 3] {
        for (rules, truths) in VARIANTS {
            let found = Vec::from_iter((0..SEEDS).map(|seed| findings(players, rules, seed)));
            let is_false =
                |kinds: &&Vec<String>| kinds.iter().any(|kind| !truths.contains(&&**kind));
            let missed = truths.first().map(|planted| {
                found.iter().filter(|kinds| !kinds.iter().any(|kind| kind == planted)).count()
            });
            println!(
                "{players} players, {rules}: of {SEEDS} seeds, {} raise a false alarm{}",
                found.iter().filter(is_false).count(),
                missed.map_or(String::new(), |missed| format!(" and {missed} miss the fault"))
            );
        }
    }
}

fn findings(players: u32, rules: &str, seed: u32) -> Vec<String> {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let experiment = format!(
        "{}method = 'diagnose'\nseed = {seed}\ntables = 'csv'\nfigures = []\nparams = {{ players = {players}, {EFFORT}, {rules} }}",
        script("tests/it/forage")
    );
    cost(&mut playlab(folder.path(), "run", &experiment));
    let table = fs::read_to_string(folder.path().join("outputs/e/tables/findings.csv"))
        .expect("a diagnosis has findings");
    table.lines().skip(1).filter_map(|row| Some(row.split(',').nth(1)?.to_owned())).collect()
}
