//! Scripts: random play, and the searching player beside OpenSpiel's.

use std::env;
use std::process::Command;

use playlab::{Experiment, Overrides, Results};

use crate::shanghai::hard_wired_rate;
use crate::timing::{Cost, playlab, quickest, rate, run, show};

/// Prints the games a second of OpenSpiel's tic-tac-toe in Python.
const PYTHON_GAME: &str = "import pyspiel, random, time
from open_spiel.python import games
game, start = pyspiel.load_game('python_tic_tac_toe'), time.perf_counter()
for _ in range(10000):
    state = game.new_initial_state()
    while not state.is_terminal(): state.apply_action(random.choice(state.legal_actions()))
print(10000 / (time.perf_counter() - start))";

/// Prints the seconds of thought in a game, and the mean score with its error, for OpenSpiel's C++
/// search in the first seat against random players.
const SEARCH: &str = "import pyspiel, random, statistics, sys, time
game, playouts, games, exploration = pyspiel.load_game(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), float(sys.argv[4])
rollout, seconds, scores = pyspiel.RandomRolloutEvaluator(1, 0), 0, []
random.seed(0)
if game.get_type().information == pyspiel.GameType.Information.PERFECT_INFORMATION:
    bot = pyspiel.MCTSBot(game, rollout, exploration, playouts, 1000, True, 0, False)
else:
    bot = pyspiel.ISMCTSBot(0, rollout, exploration, playouts, -1, pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT, False, False)
for _ in range(games):
    state = game.new_initial_state()
    while not state.is_terminal():
        start, is_ours = time.perf_counter(), state.current_player() == 0 and len(state.legal_actions()) > 1
        move = bot.step(state) if is_ours else random.choice(state.legal_actions())
        seconds += is_ours * (time.perf_counter() - start)
        state.apply_action(move)
    scores.append(state.returns()[0])
print(seconds / games, statistics.mean(scores), statistics.stdev(scores) / games ** 0.5)";

pub fn script(path: &str) -> String {
    format!("game = '{}/{path}.luau'\nkeep_trials = false\n", env!("CARGO_MANIFEST_DIR"))
}

pub fn open_spiel(program: &str, arguments: &[&str]) -> Option<Vec<f64>> {
    let output = Command::new(env::var_os("OPEN_SPIEL")?)
        .args(["-c", program])
        .args(arguments)
        .output()
        .ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    text.split_whitespace()
        .map(|number| number.parse().ok())
        .collect::<Option<Vec<f64>>>()
        .filter(|numbers| !numbers.is_empty())
}

/// Random play in the games of real size, each as a share of the program for the Turtle.
fn of_real_size() {
    let games = [
        "harbour",
        "bouquets",
        "horse_fair",
        "partners",
        "bazaar/bazaar",
        "skirmish/skirmish",
        "wildfire/wildfire",
    ];
    let peers = [("TURTLE", hard_wired_rate(None))];
    let logs = games.map(|game| {
        let rate = rate(5000, &script(&format!("games/{game}")));
        show(&format!("{game}, random play"), rate, &peers);
        libm::log(rate)
    });
    show("their geometric mean", libm::exp(logs.iter().sum::<f64>() / logs.len() as f64), &peers);
}

pub fn play() {
    of_real_size();
    let game = script("games/three_in_a_row");
    let python = open_spiel(PYTHON_GAME, &[]).map(|numbers| numbers[0]);
    let peers = [("TURTLE", hard_wired_rate(None)), ("OpenSpiel's Python", python)];
    show("tic-tac-toe, random play", rate(500_000, &game), &peers);
    let seconds = |threads| quickest(|| run(&format!("{game}trials = 1_000_000"), threads));
    println!("two threads: {:.2} times one", seconds(1) / seconds(2));
    for trials in [1_000_000, 10_000_000] {
        let Cost { megabytes, .. } = run(&format!("{game}trials = {trials}"), 2);
        println!("{trials} trials, two threads: {megabytes:.0} MB");
    }
    let searching =
        format!("{}params.seat_1 = {{ kind = 'mcts', playouts = 300 }}", script("games/tricks"));
    // Forced moves are not searched. A replay shows how many are not.
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let searches = |trial: u32| {
        let mut replay = playlab(folder.path(), "replay", &searching);
        let output =
            replay.args(["--trial", &trial.to_string()]).output().expect("the program starts");
        let text = String::from_utf8_lossy(&output.stdout);
        text.lines()
            .filter(|line| line.starts_with("player 1 chooses") && line.contains("}, {"))
            .count()
    };
    let playouts = 300.0 * (0..60).map(searches).sum::<usize>() as f64 / 60.0;
    show("whist, playouts with their guesses", playouts * rate(60, &searching), &[]);
}

pub fn strength() {
    let oh_hell = "oh_hell(players=3,num_cards_per_suit=7,num_tricks_fixed=9)";
    for (ours, theirs, exploration, score, playouts, games) in [
        ("games/three_in_a_row", "tic_tac_toe", "2", "score_1 - score_2", 300, 4000),
        ("games/reversi", "othello", "2", "score_1 - score_2", 10, 300),
        ("benches/speed/oh_hell", oh_hell, "10", "score_1", 300, 400),
    ] {
        let arguments = [theirs, &playouts.to_string(), &games.to_string(), exploration];
        let Some(&[seconds, mean, error]) = open_spiel(SEARCH, &arguments).as_deref() else {
            continue;
        };
        let with = |playouts: u32| {
            format!(
                "{}metrics.result = '{score}'\nparams.seat_1 = {{ kind = 'mcts', playouts = {playouts} }}\n",
                script(ours)
            )
        };
        let mut equal = playouts;
        for _ in 0..3 {
            equal = (f64::from(equal) * seconds * rate(games / 5, &with(equal))).max(1.0) as u32;
        }
        let text = format!("{}trials = {games}", with(equal));
        let mut experiment =
            Experiment::parse(&text, "e.toml".as_ref(), &playlab::catalog(), &Overrides::default())
                .expect("it is valid");
        let found = Results::compute(&mut experiment)
            .ok()
            .and_then(|results| results.estimate(0, "result"))
            .expect("it runs");
        println!(
            "{theirs}, {:.1} ms a game: {:.3} ± {:.3} with {equal} playouts; OpenSpiel {mean:.3} ± {error:.3} with {playouts}",
            1e3 * seconds,
            found.value,
            found.interval.map_or(0.0, |interval| interval.se),
        );
    }
}
