//! The players of scripts: what training and each game cost, and a late choice beside an early one.

use crate::scripts::script;
use crate::timing::{Cost, cost, playlab, quickest, run};

/// Each game with its author's strategy, which has every seat but the first.
const GAMES: [(&str, &str); 4] = [
    ("harbour", "big_money"),
    ("partners", "steady"),
    ("horse_fair", "thrifty"),
    ("bouquets", "florist"),
];

pub fn training() {
    for (name, strategy) in GAMES {
        // All runs share the folder, so only the first trains.
        let folder = tempfile::tempdir().expect("there is a temporary folder");
        let play = |player: &str, trials: u32| {
            let seats = format!("params = {{ seat_1 = '{player}', everyone = '{strategy}' }}");
            let experiment =
                format!("{}trials = {trials}\n{seats}", script(&format!("games/{name}")));
            cost(playlab(folder.path(), "run", &experiment).args(["--threads", "1"]))
        };
        let Cost { seconds, megabytes } = play("learned", 1);
        let [random, learned] =
            ["random", "learned"].map(|player| 5000.0 / play(player, 5000).seconds);
        let master = play("master", 30).seconds / 30.0;
        println!(
            "{name}: training {seconds:.0} s, {megabytes:.0} MB; learned {learned:.0} games a second, {:.2} times random play; master {master:.2} s a game",
            learned / random
        );
    }
}

/// The cost of a choice is the difference between games that end 20 turns after it and 20 turns
/// before, so training counts in neither.
pub fn long_games() {
    for (kind, player) in [("mcts", "'mcts'"), ("master", "{ kind = 'master', practice = 0.002 }")]
    {
        let seconds = |last_turn: u32| {
            let experiment = format!(
                "{}trials = 4\n[params]\nseat_1 = {player}\nseat_2 = {{ kind = 'patient', last_turn = {last_turn} }}",
                script("benches/speed/long_game")
            );
            quickest(|| run(&experiment, 1))
        };
        let [early, late] = [22, 200].map(|turn| seconds(turn + 20) - seconds(turn - 20));
        println!("a choice by {kind} at turn 200: {:.2} times one at turn 20", late / early);
    }
}
