//! `make bench`: whole commands, on one thread unless stated. `make bench ONLY=solver` runs the
//! sections whose names have that word.
//!
//! A peer is timed beside playlab where the environment names it: `EDAX` is the path of Edax's
//! program, `FFO` that of a file of endgames, and `OPEN_SPIEL` that of a Python with `open_spiel`.

use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use playlab::random::{self, Purpose, Trial};

#[path = "../src/games/shanghai/reference.rs"]
mod reference;

const SHANGHAI: &str = "game = 'shanghai'\n";
const WEIGHTS: &str = "params.policy = { centre = 0.3, overlap = 0.2, length = 0.1 }";
const FORMULA: &str =
    "params.policy = { kind = 'formula', score = 'noise + 0.3*centre + 0.2*overlap + 0.1*length' }";
/// OpenSpiel's own C++ rollouts, so that Python is not what is timed.
const ROLLOUTS: &str = "import pyspiel, sys, time
game, count = pyspiel.load_game(sys.argv[1]), int(sys.argv[2])
bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(count, 0), 1, 1, 100, False, 0, False)
start = time.perf_counter()
bot.mcts_search(game.new_initial_state())
print(count / (time.perf_counter() - start))";

struct Cost {
    seconds: f64,
    /// The most memory held, where the system tells.
    megabytes: f64,
}

fn cost(command: &mut Command) -> Cost {
    let (start, mut kilobytes) = (Instant::now(), 0.0);
    let mut process =
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("the program starts");
    while process.try_wait().expect("it is our child").is_none() {
        let status =
            fs::read_to_string(format!("/proc/{}/status", process.id())).unwrap_or_default();
        kilobytes = status
            .lines()
            .find_map(|line| {
                line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok()
            })
            .unwrap_or(kilobytes);
        thread::sleep(Duration::from_millis(2));
    }
    assert!(process.wait().is_ok_and(|status| status.success()), "{command:?} failed");
    Cost { seconds: start.elapsed().as_secs_f64(), megabytes: kilobytes / 1024.0 }
}

fn run(experiment: &str, threads: u32) -> Cost {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    fs::write(folder.path().join("e.toml"), experiment).expect("it can be written");
    cost(Command::new(env!("CARGO_BIN_EXE_playlab")).current_dir(&folder).args([
        "run",
        "e.toml",
        "--threads",
        &threads.to_string(),
    ]))
}

/// Trials a second.
fn rate(trials: u32, experiment: &str) -> f64 {
    f64::from(trials) / run(&format!("trials = {trials}\n{experiment}"), 1).seconds
}

fn beside(work: &str, ours: f64, peer: &str, theirs: f64) {
    println!("{work}: {ours:.0} a second, {:.2} times {peer}", ours / theirs);
}

fn plain_rate(weights: Option<[f64; 3]>) -> f64 {
    const GAMES: u32 = 300;
    let row = |layer: i32, y: i32, tiles: i32| {
        (0..tiles).map(move |tile| (14 - tiles + 2 * tile, y, layer))
    };
    let base =
        (0..).zip([12, 8, 10, 12, 12, 10, 8, 12]).flat_map(|(y, tiles)| row(0, 2 * y, tiles));
    let above = (1..)
        .zip([6, 4, 2])
        .flat_map(|(layer, side)| (0..side).flat_map(move |y| row(layer, 8 - side + 2 * y, side)));
    let centre = vec![(0, 7, 0), (26, 7, 0), (28, 7, 0), (13, 7, 4)];
    let turtle = reference::Plain {
        spots: base.chain(above).chain(centre.clone()).collect(),
        centre,
        covers_across_gaps: false,
    };
    let start = Instant::now();
    for trial in (0..GAMES.into()).map(|number| Trial { seed: 0, number }) {
        black_box(turtle.play(
            &reference::deal(144, &mut trial.stream(Purpose::Chance)),
            weights,
            &mut trial.stream(Purpose::Seat(0)),
        ));
    }
    f64::from(GAMES) / start.elapsed().as_secs_f64()
}

fn shanghai() {
    let play = |trials: u32, policy: &str| rate(trials, &format!("{SHANGHAI}{policy}"));
    beside(
        "random play",
        play(1_000_000, "params.policy = 'random'"),
        "the plain reference",
        plain_rate(None),
    );
    let weighted = play(300_000, WEIGHTS);
    beside("three weights", weighted, "the plain reference", plain_rate(Some([0.3, 0.2, 0.1])));
    beside("the same as a formula", play(300_000, FORMULA), "the weights", weighted);
    beside("expert", play(100_000, "params.policy = 'expert'"), "three weights", weighted);
    println!("lookahead: {:.1} a second", play(40, "params.policy = 'lookahead'"));
}

fn solver() {
    println!("Turtle deals: {:.0} a second", rate(4000, &format!("{SHANGHAI}method = 'solve'")));
}

fn chance() {
    println!(
        "werewolf: {:.0} a second",
        rate(10_000_000, "game = 'werewolf'\nkeep_trials = false\nparams.knights = 1")
    );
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
        match theirs.and_then(|output| String::from_utf8_lossy(&output.stdout).trim().parse().ok())
        {
            Some(theirs) => beside(game, ours, "OpenSpiel", theirs),
            None => println!("{game}: {ours:.0} a second"),
        }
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

fn runner() {
    let [one, two] = [1, 2]
        .map(|threads| run(&format!("{SHANGHAI}trials = 500000\n{WEIGHTS}"), threads).seconds);
    println!("two threads: {:.2} times one", one / two);
    println!(
        "1,000 trials with their report: {:.3} s",
        run(&format!("{SHANGHAI}trials = 1000"), 1).seconds
    );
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
    let sections: [(&str, fn()); 7] = [
        ("shanghai", shanghai),
        ("solver", solver),
        ("chance", chance),
        ("boards", boards),
        ("othello", othello),
        ("runner", runner),
        ("scale", scale),
    ];
    for (name, section) in sections.into_iter().filter(|(name, _)| name.contains(&only)) {
        println!("\n# {name}");
        section();
    }
}
