//! Runs that end well, and whose numbers would mislead without a word.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::lab::Lab;

#[test]
fn an_undefined_score_is_counted_and_keeps_its_numbers() {
    let lab = Lab::new(
        "game = 'shanghai'\ntrials = 200\nparams.policy.kind = 'formula'
        grid.policy.score = ['noise + 1/centre', 'coalesce(noise + 1/centre, -1e307)']",
    );
    let call = lab.ok("run e.toml");
    let (counts, pairs) =
        (lab.numbers("trials", "undefined_scores"), lab.column("trials", "pairs"));
    assert!(counts[..200].iter().all(|&count| count > 0.0) && counts[200..] == [0.0; 200]);
    assert_eq!(pairs[..200], pairs[200..]);
    assert!(
        lab.warns(&call, "`noise + 1/centre` was undefined")
            && lab.warns(&call, "in 200 of 200 trials")
    );
    assert_eq!(call.stderr.matches("undefined").count(), 1);
    assert!(lab.ok("deals e.toml --band 0..1 --count 1").stderr.contains("undefined"));
}

#[test]
fn other_undefined_formulas_are_counted_and_nulls_are_not() {
    for keep_trials in [true, false] {
        let lab = Lab::new(&format!(
            "game = 'werewolf'\ntrials = 500\nkeep_trials = {keep_trials}\nwhere = 'wolves / knights > 1'
            metrics = {{ odd = 'days / village_wins', won = 'if(village_wins, days, null)', later = 'won + 1' }}"
        ));
        let call = lab.ok("run e.toml");
        let lost = 500.0 - lab.numbers("summary", "n")[3];
        assert!(
            lab.warns(&call, &format!("left out of it ({lost} of 500 trials)")),
            "{}",
            call.stderr
        );
        assert!(
            call.stderr.contains("e.toml:4:9: `where` is undefined")
                && lab.warns(&call, "which it keeps")
        );
        assert!(!call.stderr.contains("won") && !call.stderr.contains("later"));
    }
}

#[test]
fn undecided_deals_give_bounds_around_the_truth_and_no_estimate() {
    let lab = Lab::new(
        "game = 'shanghai'\nmethod = 'solve'\ntrials = 400\nparams.layout = 'citadel'
        baseline = { budget = 100_000 }\ngrid.budget = [0, 100_000]",
    );
    let call = lab.ok("run e.toml");
    let [estimate, low, high] =
        ["estimate", "ci_low", "ci_high"].map(|name| lab.numbers("summary", name));
    assert!(estimate[0].is_nan() && low[0] < estimate[2] && estimate[2] < high[0]);
    assert!(lab.numbers("comparisons", "difference")[0].is_nan());
    assert!(lab.warns(&call, "undecided") && lab.report().contains("between "));
}

#[test]
fn a_weak_claim_agrees_and_is_not_counted() {
    let claim = |trials| {
        format!(
            "[[claims]]\nsource = 's'\nmetric = 'village_wins'\nvalue = 0.2\ntrials = {trials}\n"
        )
    };
    let lab = Lab::ran(&format!("game = 'werewolf'\n{}{}", claim(20), claim(5000)));
    assert_eq!(lab.column("claims", "verdict"), ["agrees"; 2]);
    assert_eq!(lab.column("claims", "inconclusive"), ["true", "false"]);
    assert!(lab.report().contains("| inconclusive |"));
    assert!(lab.read("outputs/README.md").contains("Agreeing: 1. Differing: 0. Inconclusive: 1."));
}

#[test]
fn likely_slips_run_with_a_warning_at_their_line() {
    for (line, expected) in [
        ("band = { metric = 'village_wins', from = 20, to = 55 }", "for 55 percent, write 0.55"),
        ("precision = { metric = 'village_wins', half_width = 1 }", "for 1 percent, write 0.01"),
        (
            "claims = [{ source = 's', metric = 'village_wins', value = 0.02, rounded_to = 0.1 }]",
            "write 0.001",
        ),
        ("grid.players = [9, 11, 11]", "this value twice"),
        ("grid.players = [10, { from = 9, to = 11, step = 1 }]", "this value twice"),
        ("seeds = 3", "only the one seed"),
    ] {
        let stderr = Lab::new(&format!("game = 'werewolf'\n{line}")).ok("check e.toml").stderr;
        assert!(stderr.contains("⚠ e.toml:2:") && stderr.contains(expected), "{stderr}");
    }
    let sound = "game = 'werewolf'\nband = { metric = 'days', from = 2, to = 5 }";
    assert_eq!(Lab::new(sound).ok("check e.toml").stderr, "");
}

#[test]
fn tuning_warns_near_an_end_that_could_be_moved() {
    let warns = |peak: f64| {
        let lab = Lab::new(&format!(
            "game = 'shanghai'\ntrials = 10\nparams.layout = 'cairn'
            metrics.nearness = '0*pairs - (policy.centre - {peak})^2'
            tune = {{ metric = 'nearness', budget = 400, ranges = {{ 'policy.centre' = [0, 5] }} }}"
        ));
        lab.warns(&lab.ok("run e.toml"), "near the end of a range")
    };
    assert_eq!([4.9, 3.0].map(warns), [true, false]);
}

#[test]
fn a_search_that_ends_on_refused_values_names_its_line() {
    let lab = Lab::new(
        "game = 'werewolf'\n[tune]\nmetric = 'days'\nbudget = 400\nranges.wolves = [7, 9]",
    );
    let call = lab.call("run e.toml");
    assert!(
        call.status == 2 && call.stderr.contains("e.toml:5:") && call.stderr.contains("wolves = 8"),
        "{}",
        call.stderr
    );
}

#[test]
fn a_figure_says_where_it_is_not_as_asked() {
    let lab = Lab::new(
        "game = 'shanghai'\ntrials = 10\ngrid.policy.centre = [0, { from = 0.01, to = 1, count = 15, log = true }]
        figures = [{ metric = 'pairs', log_x = true }, { kind = 'points', size = [60, 50] }]",
    );
    let stderr = lab.ok("run e.toml").stderr;
    assert_eq!(lab.column("cells", "policy.centre")[..2], ["0", "0.01"]);
    assert!(stderr.contains("leaves out 1 point ") && lab.report().contains("leaves out 1 point "));
    assert!(stderr.contains("not the 50 of its `size`"), "{stderr}");
}

/// The rate that `deals --band` gives its first deal, and the one that a run of that deal finds.
fn rates_of_deal(lab: &Lab, deal: u32, settings: &str) -> [f64; 2] {
    let printed = lab.ok("deals e.toml --band 0..1 --count 1").stdout;
    let rate = printed.trim().split_once(&format!("# deal {deal}, cleared ")).unwrap().1;
    let alone = format!("game = 'shanghai'\ntrials = 200\n{settings}\ndeal = {deal}");
    [rate.parse().unwrap(), crate::lab::estimate(&alone, "cleared").value]
}

#[test]
fn a_band_judges_the_deal_that_it_prints_by_the_policy_that_a_run_plays() {
    let [printed, true_rate] =
        rates_of_deal(&Lab::new("game = 'shanghai'\nparams.deal = 7"), 7, "[params]");
    assert_eq!(printed, true_rate);
    let lab = Lab::ran(
        "game = 'shanghai'\ntrials = 10
        tune = { metric = 'pairs', budget = 2000, ranges = { 'policy.root_blocks' = [2, 9] } }",
    );
    let [printed, true_rate] = rates_of_deal(&lab, 0, &lab.read("outputs/e/tuned.toml"));
    assert_eq!(printed, true_rate);
}

#[test]
fn a_closed_pipe_ends_the_command() {
    let lab = Lab::new("game = 'shanghai'\ntrials = 1e12");
    let mut deals = lab.command("deals e.toml").stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(deals.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert!(deals.wait().unwrap().success());
}
