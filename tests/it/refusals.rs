//! Bad input gets status 2, its line and a cure, and nothing is written.

use crate::lab::{Lab, assert_refused};

#[test]
fn mistakes_in_any_experiment() {
    for (line, expected) in [
        ("trails = 5", "did you mean `trials`?"),
        ("trials = 0", "from 1 to"),
        ("trials = '10'", "remove the quotes"),
        ("trials = 1e13", "not 1e13"),
        ("trials = 1.5", "a whole number"),
        ("method = 'count'", "it has `simulate`"),
        ("seeds = [1, 1]", "twice"),
        ("layout = 'turtle'", "[params]"),
        ("params.policy.overlpa = 1", "did you mean `policy.overlap`?"),
        ("params.policy.centre = nan", "finite"),
        ("params.policy.centre = [1, 2]", "[grid]"),
        ("params.policy = { kind = 'random', centre = 1 }", "when its kind is `random`"),
        ("params.layout = 'turtel'", "did you mean the built-in `turtle`?"),
        ("params.deals = 'none.txt'", "there is no file"),
        ("grid.deal = []", "is empty"),
        ("grid.deal = { from = 0, to = 1, step = 0 }", "cannot be 0"),
        ("grid.deal = { from = 0, to = 1e9, step = 1 }", "cells"),
        ("cases = [{ deal = 1, grid = { deal = [1, 2] } }]", "by the grid"),
        ("where = 'dael > 1'", "did you mean `deal`?"),
        ("metrics.mine = 'pair > 1'", "did you mean `pairs`?"),
        ("metrics.cell = 'pairs'", "taken"),
        ("baseline = 'none'", "no case has the label"),
        ("precision = { metric = 'cleared', half_width = 0 }", "above 0"),
        ("claims = [{ source = 's', metric = 'clear', value = 0.1 }]", "did you mean `cleared`?"),
        ("claims = [{ source = 's', metric = 'cleared', value = 5.2 }]", "0.052 for 5.2%"),
        (
            "claims = [{ source = 's', metric = 'cleared', value = 0.1 }]\ngrid.deal = [1, 2]",
            "matches 2 cells",
        ),
        ("figures = [{ metric = 'clear' }]", "did you mean `cleared`?"),
        ("figures = [{ at = { deal = 3 } }]", "matches no cell"),
        ("figures = [{ kind = 'games' }]\ngrid.deal = [1, 2]", "one cell"),
        ("figures = [{ metric = ['cleared', 'pairs'] }]", "only a figure of points"),
        ("figures = [{ kind = 'points', metric = ['cleared', 'pairs'] }]", "mixes percentages"),
        ("figures = [{ kind = 'heatmap' }]", "two axes"),
        ("figures = [{ kind = 'histogram', metric = 'cleared' }]", "whole-number"),
        ("figures = [{ name = '../up' }]", "a file name"),
        ("params.policy.centre = 0,3", "with a point"),
        ("title = “mine”", "curly"),
        ("trials ＝ 5", "full-width"),
    ] {
        assert_refused("shanghai", line, expected);
    }
}

#[test]
fn rules_that_make_no_sense() {
    for (game, line, expected) in [
        ("werewolf", "params = { players = 6, wolves = 3 }", "2 * wolves < players"),
        ("werewolf", "params.knights = 11", "too few"),
        ("werewolf", "params = { rules = 'blog', knights = 2 }", "at most one"),
        ("werewolf", "params.seer = true", "one of `none`, `on_wolf`, `at_once`"),
        ("nim", "params.first = 3", "one of `random`"),
        ("nim", "params.first.error = 5", "for 5 percent, write 0.05"),
        ("memory", "params.symbols = 1", "from 2"),
        ("memory", "params = { generator = 'sorted_bag', symbols = 9 }", "at most 8"),
    ] {
        assert_refused(game, line, expected);
    }
}

#[test]
fn one_bad_file_stops_a_folder_before_anything_runs() {
    let lab = Lab::new("game = 'memory'");
    lab.write("z.toml", "game = 'memry'");
    assert_eq!(lab.call("run .").status, 2);
    lab.write("more/E.toml", "game = 'memory'");
    assert!(lab.call("run e.toml more").stderr.contains("the same folder"));
    assert!(!lab.path("outputs").exists());
}

#[test]
fn input_past_a_limit() {
    let metrics = String::from_iter((0..10_001).map(|number| format!("m{number} = 'days',")));
    assert_refused("werewolf", &format!("metrics = {{ {metrics} }}"), "the limit is 10000");
    assert_refused(
        "werewolf",
        &format!("grid.players = [{}]", "9,".repeat(2_000_001)),
        "more than 4000000",
    );
}

#[test]
fn an_endless_game_with_no_real_limit_stops_the_run() {
    let lab = Lab::new("game = 'gobblet'\nparams = { sizes = 1, max_plies = 1e9 }");
    let call = lab.call("run e.toml");
    assert!(
        call.status == 2 && call.stderr.contains("e.toml:2:35: a game has gone on"),
        "{}",
        call.stderr
    );
    lab.ok("run e.toml --set sizes=3");
}
