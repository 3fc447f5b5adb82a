//! `make bench`: whole commands, on one thread unless stated. `make bench ONLY=solver` runs the
//! sections whose names have that word.
//!
//! A peer is timed beside playlab where the environment names it: see `docs/performance.md`.

mod alarms;
mod players;
#[path = "../../src/builtin/shanghai/reference.rs"]
mod reference;
mod scripts;
mod shanghai;
mod solving;
mod timing;

use std::env;
use std::process::Command;

use playlab::random;

use self::shanghai::{GAME, WEIGHTS};
use self::timing::{Cost, cost, quickest, rate, run, show};

/// OpenSpiel's own C++ rollouts, so that Python is not what is timed.
const ROLLOUTS: &str = "import pyspiel, sys, time
game, count = pyspiel.load_game(sys.argv[1]), int(sys.argv[2])
bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(count, 0), 1, 1, 100, False, 0, False)
start = time.perf_counter()
bot.mcts_search(game.new_initial_state())
print(count / (time.perf_counter() - start))";

fn chance() {
    println!(
        "werewolf: {:.0} a second",
        rate(10_000_000, "game = 'werewolf'\nkeep_trials = false\nparams.knights = 1")
    );
    for (village, lies) in [("wary", "mixed"), ("bayes", "mixed")] {
        let table = format!(
            "game = 'werewolf'\nkeep_trials = false\n[params]\nseer = 'at_once'\nknights = 1\nmediums = 1\nmadmen = 1\nvillage = '{village}'\nlies = '{lies}'"
        );
        println!("werewolf with lies, {village}: {:.0} a second", rate(500_000, &table));
    }
    println!(
        "exact memory, length 1,000: {:.2} s",
        run("game = 'memory'\nmethod = 'exact'\nparams.length = 1000", 1).seconds
    );
    println!(
        "exact werewolf, 10,000 players: {:.2} s",
        run("game = 'werewolf'\nmethod = 'exact'\nparams = { players = 10000, wolves = 2000 }", 1)
            .seconds
    );
}

fn boards() {
    for (game, trials, their_name, their_trials) in [
        ("tictactoe", 20_000_000, "tic_tac_toe", "1000000"),
        ("othello", 1_000_000, "othello", "4000"),
    ] {
        let ours = rate(trials, &format!("game = '{game}'\nkeep_trials = false"));
        let theirs = env::var_os("OPEN_SPIEL").and_then(|python| {
            Command::new(python).args(["-c", ROLLOUTS, their_name, their_trials]).output().ok()
        });
        let theirs =
            theirs.and_then(|output| String::from_utf8_lossy(&output.stdout).trim().parse().ok());
        show(game, ours, &[("OpenSpiel", theirs)]);
    }
    let Cost { seconds, megabytes } = run("game = 'gobblet'\nmethod = 'solve'", 1);
    println!("solving Gobblet Gobblers: {seconds:.2} s, {megabytes:.0} MB");
}

fn othello() {
    let compare = |work: &str, experiment: &str, arguments: &[&str]| {
        let ours = run(&format!("game = 'othello'\n{experiment}"), 1).seconds;
        let theirs = env::var_os("EDAX")
            .map(|edax| cost(Command::new(edax).args(["-n", "1"]).args(arguments)).seconds);
        println!(
            "{work}: {ours:.2} s{}",
            theirs.map_or(String::new(), |theirs| format!(
                ", {:.2} times Edax's speed",
                theirs / ours
            ))
        );
    };
    compare("perft(12)", "method = 'count'\nparams.depth = 12", &["-count", "games", "12"]);
    if let Ok(file) = env::var("FFO") {
        compare(
            "endgames",
            &format!(
                "method = 'solve'\nparams = {{ all_moves_up_to = 0, positions_file = {file:?} }}"
            ),
            &["-solve", &file],
        );
    }
}

/// The two players have the same evaluation, so they play the same games.
fn evaluations() {
    let seconds = |player: &str| {
        let players = format!("first = {player}\nsecond = {player}\nopening_plies = 8");
        quickest(|| run(&format!("game = 'othello'\ntrials = 100\n[params]\n{players}"), 1))
    };
    let built_in = seconds("{ kind = 'search', depth = 4, stable = 0 }");
    let formula =
        seconds("{ kind = 'formula', depth = 4, score = '100*corners + 30*edges + 10*mobility' }");
    println!("a formula's search: {:.2} times the speed of the built-in terms", built_in / formula);
}

fn runner() {
    let seconds = |trials: u32, threads: u32| {
        quickest(|| run(&format!("{GAME}trials = {trials}\n{WEIGHTS}"), threads))
    };
    println!("two threads: {:.2} times one", seconds(1_000_000, 1) / seconds(1_000_000, 2));
    println!("1,000 trials with their report: {:.3} s", seconds(1000, 1));
}

fn scale() {
    for tenths in [1, 10] {
        let (trials, cells) = (tenths * 10_000_000, tenths * 10_000);
        let many_trials = format!("game = 'werewolf'\ntrials = {trials}");
        let many_cells = format!(
            "game = 'werewolf'\ntrials = 10\ngrid.players = {{ from = 31, to = 130, step = 1 }}\ngrid.wolves = {{ from = 1, to = 10, step = 1 }}\ngrid.knights = {{ from = 0, to = 9, step = 1 }}\ngrid.trusted = {{ from = 0, to = {}, step = 1 }}",
            tenths - 1
        );
        for (work, experiment) in
            [(format!("{trials} trials"), many_trials), (format!("{cells} cells"), many_cells)]
        {
            let Cost { seconds, megabytes } = run(&experiment, 2);
            println!("{work}, two threads: {seconds:.1} s, {megabytes:.0} MB");
        }
    }
}

fn main() {
    let only = env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let sections: [(&str, fn()); _] = [
        ("shanghai", shanghai::policies),
        ("solver", shanghai::solver),
        ("chance", chance),
        ("boards", boards),
        ("othello", othello),
        ("evaluations", evaluations),
        ("scripts", scripts::play),
        ("training", players::training),
        ("long games", players::long_games),
        ("strength", scripts::strength),
        ("equilibria", solving::solvers),
        ("alarms in small games", alarms::in_small_games),
        ("alarms in full-size games", alarms::in_full_size_games),
        ("runner", runner),
        ("scale", scale),
    ];
    for (name, section) in sections.into_iter().filter(|(name, _)| name.contains(&only)) {
        println!("\n# {name}");
        section();
    }
}
