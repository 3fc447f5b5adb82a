//! Shanghai's policies and solver, on the Turtle.

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use playlab::random::{Purpose, Trial};

use crate::reference;
use crate::timing::{cost, playlab, quickest, rate, show};

pub const GAME: &str = "game = 'shanghai'\n";
pub const WEIGHTS: &str = "params.policy = { centre = 0.3, overlap = 0.2, length = 0.1 }";

/// What people try after the three weights: each one's games, and its parameters.
const TYPED: [(u32, &str); 12] = [
    (400_000, "policy = { centre = 0.3, overlap = 0.2, length = 0.1 }"),
    (300_000, "policy = { frees = 0.5, safe = 2, height = 0.3 }"),
    (100_000, "policy = 'expert'"),
    (300_000, "policy = { kind = 'formula', score = 'noise + safe*height' }"),
    (300_000, "policy = { kind = 'formula', score = 'noise + frees*reveals' }"),
    (100_000, "policy = { kind = 'formula', score = 'noise + expert - 50*mates_buried' }"),
    (100_000, "policy = { kind = 'formula', score = 'noise + 5*harmless + root_blocks' }"),
    (
        100_000,
        "policy = { kind = 'formula', score = 'noise + pairs_after + if(move < 20, height, length)' }",
    ),
    (300_000, "policy = { centre = 0.3, length = 0.1 }, reshuffles = 1"),
    (400_000, "policy = { centre = 0.3 }, track_centre = true"),
    (
        15_000,
        "policy = { kind = 'formula', score = 'noise + 5*harmless + root_blocks' }, layout = 'citadel'",
    ),
    (300_000, "policy = 'expert', layout = 'bridge'"),
];

pub fn policies() {
    let play = |trials: u32, policy: &str| rate(trials, &format!("{GAME}{policy}"));
    let peers = |weights: Option<[f64; 3]>| {
        [("the plain reference", Some(plain_rate(weights))), ("TURTLE", hard_wired_rate(weights))]
    };
    let random = play(1_000_000, "params.policy = 'random'");
    show("random play", random, &peers(None));
    show("three weights", play(400_000, WEIGHTS), &peers(Some([0.3, 0.2, 0.1])));
    let beside = [("random play", Some(random)), ("TURTLE's random play", hard_wired_rate(None))];
    let rates = TYPED.map(|(trials, params)| {
        let rate = play(trials, &format!("params = {{ {params} }}"));
        show(params, rate, &beside);
        rate
    });
    let mean = rates.map(libm::log).iter().sum::<f64>() / rates.len() as f64;
    show("their geometric mean", libm::exp(mean), &beside);
    let doomed = "params.policy = { kind = 'formula', score = 'noise + height - 9*doomed' }";
    show("a formula with doomed", play(10_000, doomed), &[]);
    show("lookahead", play(24, "params.policy = 'lookahead'"), &[]);
    show("learned", play(1000, "params.policy = 'learned'"), &[]);
    show("master", play(24, "params.policy = 'master'"), &[]);
}

pub fn solver() {
    const DEALS: u32 = 20_000;
    let theirs = env::var_os("DE_BONDT").map(|program| {
        let folder = tempfile::tempdir().expect("there is a temporary folder");
        let mut export = playlab(folder.path(), "deals", &format!("{GAME}trials = {DEALS}"));
        let file = folder.path().join("deals.txt");
        fs::write(&file, export.output().expect("the program starts").stdout)
            .expect("it can be written");
        f64::from(DEALS) / cost(Command::new(program).arg(file)).seconds
    });
    show("Turtle deals", rate(DEALS, &format!("{GAME}method = 'solve'")), &[("DE_BONDT", theirs)]);
}

pub fn hard_wired_rate(weights: Option<[f64; 3]>) -> Option<f64> {
    const GAMES: u32 = 100_000;
    let mut command = Command::new(env::var_os("TURTLE")?);
    command.arg(if weights.is_some() { "weighted" } else { "uniform" }).arg(GAMES.to_string());
    command.args(weights.iter().flatten().map(f64::to_string));
    Some(f64::from(GAMES) / quickest(|| cost(&mut command)))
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
