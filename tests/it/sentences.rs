//! Each statement of a report is true of its numbers, in experiments made at random.

use itertools::Itertools;
use playlab::random::{Purpose, Stream, Trial};

use crate::lab::Lab;

/// A score of 10 + `a` or else 0. The first is a little more likely for each step of `b`.
const GAME: &str = "return { players = 1, params = { a = 1, b = 0, base = 0.5, slope = 0.01 },
    turn = function(_, p) return { if chance(p.base + p.slope * p.b) then 10 + p.a else 0 } end }";

/// One run's report, and its cells' scores.
struct Report {
    lab: Lab,
    text: String,
    /// By cell: the low end, the estimate and the high end.
    scores: Vec<[f64; 3]>,
}

impl Report {
    fn of(experiment: &str) -> Self {
        let lab = Lab::new(&format!(
            "game = 'g.luau'\nshow = 'score_1'\nfigures = []\nkeep_trials = false\n{experiment}"
        ));
        lab.write("g.luau", GAME);
        lab.ok("run e.toml");
        let [lows, values, highs] =
            ["ci_low", "estimate", "ci_high"].map(|column| lab.numbers("summary", column));
        let rows = lab.column("summary", "metric").into_iter().positions(|name| name == "score_1");
        let scores = rows.map(|row| [lows[row], values[row], highs[row]]).collect();
        Self { text: lab.report().replace('\\', ""), lab, scores }
    }

    /// What follows these words, up to the end of their sentence.
    fn after(&self, words: &str) -> Option<&str> {
        let rest = self.text.split_once(words)?.1.lines().next()?;
        Some(rest.split(". ").next()?.trim_end_matches('.'))
    }

    /// The entries of the table's row that starts with `first`.
    fn row(&self, first: &str) -> Vec<&str> {
        let rows =
            self.text.lines().map(|line| line.split('|').skip(1).map(str::trim).collect_vec());
        rows.into_iter().find(|row| row.first() == Some(&first)).unwrap()
    }
}

/// The number that a text starts with.
fn number(text: &str) -> f64 {
    let word = text.split(' ').next().unwrap();
    word.replace('−', "-").replace([',', '±'], "").parse().unwrap()
}

/// Checks a property of experiments from 40 seeds. It says whether its statement was made, as it
/// must be in some.
fn for_random(check: impl Fn(&str, &mut Stream) -> bool) {
    let was_made = |&seed: &u64| {
        let mut luck = Trial { seed, number: 0 }.stream(Purpose::Chance);
        let trials = [12, 40, 300, 2000][luck.below(4)];
        let (base, slope) = ([0.01, 0.3, 0.8][luck.below(3)], 0.01 * luck.unit());
        let top = format!(
            "seed = {seed}\ntrials = {trials}\nparams = {{ base = {base}, slope = {slope} }}"
        );
        check(&top, &mut luck)
    };
    assert!((0..40).filter(was_made).count() >= 5);
}

#[test]
fn no_interval_is_wider_than_is_said() {
    for_random(|top, _| {
        let report =
            Report::of(&format!("{top}\ngrid = {{ a = [1, 2, 3, 4, 5], b = [0, 1, 2, 3, 4, 5] }}"));
        let said = number(report.after("No interval is wider than ").unwrap());
        let reaches =
            report.scores.iter().flat_map(|[low, value, high]| [value - low, high - value]);
        let widest = reaches.fold(0.0, f64::max);
        assert!(widest <= said + 1e-12 && said <= 2.0 * widest, "{widest}\n{}", report.text);
        true
    });
}

#[test]
fn no_difference_is_allowed_beyond_what_is_said() {
    for_random(|top, _| {
        let report = Report::of(&format!("{top}\ngrid.b = [0, 1, 2]\nbaseline.b = 0"));
        let Some(said) = report.after("the results allow up to ") else { return false };
        let column = |name: &str| report.lab.numbers("comparisons", name);
        for row in
            report.lab.column("comparisons", "metric").iter().positions(|name| name == "score_1")
        {
            let allowed = column("ci_high")[row].max(-column("ci_low")[row]);
            assert!(allowed <= number(said) + 1e-12, "{allowed}\n{}", report.text);
        }
        true
    });
}

#[test]
fn the_best_is_level_only_with_its_equals_and_clearly_ahead_of_the_rest() {
    for_random(|top, luck| {
        let case = |case: usize| {
            let method = ["exact", "simulate"][luck.below(2)];
            format!("{{ label = 'c{case}x', method = '{method}', b = {} }}", luck.below(12))
        };
        let report = Report::of(&format!(
            "{top}\nbest = 'score_1'\ncases = [{}]",
            (0..14).map(case).join(", ")
        ));
        let named =
            |text: &str| (0..14).filter(|case| text.contains(&format!("c{case}x"))).collect_vec();
        let winner = named(report.after("the best is ").unwrap().split(',').next().unwrap())[0];
        let [low, best, _] = report.scores[winner];
        assert!(report.scores.iter().all(|[_, value, _]| *value <= best));
        for equal in named(report.after("level with ").unwrap_or_default()) {
            assert!(
                report.scores[equal].iter().all(|end| (end - best).abs() < 1e-9),
                "{}",
                report.text
            );
        }

        let rivals = report.row(&format!("c{winner}x"))[2];
        let counted =
            rivals.strip_suffix(" more").map(|rest| number(rest.rsplit(' ').next().unwrap()));
        assert_eq!(counted.is_some(), report.text.contains("neither named nor counted"));
        let others = (0..14).filter(|case| *case != winner && !named(rivals).contains(case));
        let reaches = |case: &usize| {
            let [_, value, high] = report.scores[*case];
            high >= best || value >= low
        };
        assert!(others.filter(reaches).count() as f64 <= counted.unwrap_or(0.0), "{}", report.text);
        counted.is_some()
    });
}

#[test]
fn a_claims_verdict_follows_from_the_digits_shown() {
    for_random(|top, luck| {
        let method = ["exact", "simulate"][luck.below(2)];
        let cell = format!("{top}\nmethod = '{method}'\ngrid.b = [3]");
        let [_, value, high] = Report::of(&cell).scores[0];
        // Some lie about the edge of the tolerance, and some a hair from a computed value.
        let claim = |claim: usize| {
            let off = (high - value) * (1.25 + 0.15 * luck.unit())
                + 1.0 / 10u64.pow(claim as u32 + 1) as f64;
            format!("{{ source = 's{claim}', metric = 'score_1', value = {:.9} }}", value + off)
        };
        let report = Report::of(&format!("{cell}\nclaims = [{}]", (0..8).map(claim).join(", ")));
        for (claim, verdict) in report.lab.column("claims", "verdict").iter().enumerate() {
            let row = report.row(&format!("s{claim}"));
            let excess = (number(row[2]) - number(row[3])).abs() - number(row[4]);
            assert_eq!(excess > 1e-13, verdict == "differs", "{row:?}");
        }
        true
    });
}

#[test]
fn a_setting_is_everyones_unless_it_says_whose() {
    for_random(|top, luck| {
        let errs = [0; 3].map(|_| luck.below(2) == 0);
        let case = |(case, &errs): (usize, &bool)| {
            format!("{{ label = 'c{case}x'{} }}", if errs { ", everyone.error = 0.5" } else { "" })
        };
        let report = Report::of(&format!(
            "{top}\ncases = [{}]",
            errs.iter().enumerate().map(case).join(", ")
        ));
        errs.contains(&true) && {
            let said = report.row("everyone.error")[1];
            let has = |case| said == "0.5" || said.contains(&format!("c{case}x"));
            assert_eq!([0, 1, 2].map(has), errs, "{said}");
            true
        }
    });
}

#[test]
fn a_sides_wins_are_best_only_among_its_own_ways_to_play() {
    let words = [
        ("grid.first = ['random', 'perfect']", "the best is"),
        ("grid.second = ['random', 'perfect']", "the highest is"),
        ("grid.width = [3, 4]", "the highest is"),
        ("grid.width = [3, 4]\nshow = 'second_wins'", "The lowest is"),
    ];
    for (grid, expected) in words {
        let said = Lab::new(&format!("game = 'tictactoe'\nmethod = 'exact'\n{grid}"))
            .ok("run e.toml")
            .stdout;
        assert!(said.contains(expected), "{said}");
    }
}
