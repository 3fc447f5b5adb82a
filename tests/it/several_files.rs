//! Scripts in several files.

use crate::lab::Lab;

const SCORING: &str = "rules/scoring.luau";

fn game(top: &str, turn: &str) -> Lab {
    let lab = Lab::new("game = 'game/g.luau'\ntrials = 3");
    let script = format!("{top}\nreturn {{ players = 1, turn = function(state)\n{turn} end }}");
    lab.write("game/g.luau", script);
    lab
}

fn write(lab: &Lab, name: &str, text: &str) {
    lab.write(&format!("game/{name}"), text);
}

#[track_caller]
fn assert_refused(lab: &Lab, place: &str, words: &str) {
    let call = lab.call("run e.toml");
    let is_helpful = [place, words, "help:"].iter().all(|part| call.stderr.contains(part));
    assert!(call.status == 2 && is_helpful, "{place}, {words}\n{}", call.stderr);
}

#[test]
fn a_required_file_counts_in_the_cache_and_the_manifest() {
    let lab = game("local points = require('./rules/scoring')", "return { points(2) }");
    write(&lab, SCORING, "local by = require('../factor') return function(n) return by * n end");
    for factor in [3, 4] {
        write(&lab, "factor.lua", &format!("return {factor}"));
        lab.ok("run e.toml");
        assert_eq!(lab.value(0, "score_1"), f64::from(2 * factor));
    }
    assert!(lab.read("outputs/e/manifest.json").contains("\"game/factor.lua\""));
}

#[test]
fn a_file_runs_once_and_has_globals_of_its_own() {
    let top = "function own() return 100 end local all = {} for _, name in { 'a', 'b', 'a' } do table.insert(all, require(`./{name}`)) end";
    let lab = game(
        top,
        "assert(all[1] == all[3] and all[1] == require('./a')) return { own() + all[1].own() + all[2].own() }",
    );
    write(
        &lab,
        "a.luau",
        "function own() return 1 end return { own = function() return own() end }",
    );
    write(
        &lab,
        "b.luau",
        "function own() return 10 end return { own = function() return own() end }",
    );
    lab.ok("run e.toml");
    assert_eq!(lab.value(0, "score_1"), 111.0);
}

#[test]
fn a_fault_names_the_file_that_has_it() {
    let lab = game("local scoring = require('./rules/scoring')", "return { scoring.points(2) }");
    for (text, line, words) in [
        ("return {\npoints = function(n) return n.size end }", 2, "attempt to index"),
        ("local t = {}\n\nreturn { points = function(n) t.x = 1 end }", 3, "outside the state"),
        ("local k = 0\nreturn { points = function(n)\nk += 1 return 1 end }", 3, "`k` is changed"),
        ("return {\npoints = function(n) return roll(0) end }", 2, "number of sides"),
        ("return {\npoints = = }", 2, "not Luau"),
        ("\nreturn require('../g')", 2, "circle"),
        ("\nreturn require('./scoring')", 2, "circle"),
        ("\nreturn require('../../outside')", 2, "outside the script's folder"),
        ("\nreturn require('./absent')", 2, "there is no file"),
        ("\nreturn require('scoring')", 2, "no path"),
        ("\nreturn require('./other.luau')", 2, "has an ending"),
        ("return { points = function()\nreturn require('./late') end }", 2, "during a game"),
    ] {
        write(&lab, SCORING, text);
        assert_refused(&lab, &format!("scoring.luau:{line}:"), words);
    }
    write(&lab, SCORING, "local forgotten = {}");
    assert_refused(&lab, "g.luau:1:", "returns nothing");
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_out_of_the_folder() {
    let lab = game("local n = require('./near/n')", "return { n }");
    lab.write("far/n.luau", "return 1");
    std::os::unix::fs::symlink(lab.path("far"), lab.path("game/near")).unwrap();
    assert_refused(&lab, "g.luau:1:", "outside the script's folder");
}

/// Luau numbers the functions of each file from 0.
#[test]
fn functions_from_two_files_are_two_options() {
    let lab = game(
        "local a, b = require('./a'), require('./b')",
        "if state.f then return { state.f() } end state.f = choose(1, { a(), b() })",
    );
    write(&lab, "a.luau", "return function() return function() return 1 end end");
    write(&lab, "b.luau", "return function() return function() return 5 end end");
    lab.write("e.toml", "game = 'game/g.luau'\nmethod = ['exact', 'solve']");
    lab.ok("run e.toml");
    assert_eq!([0, 1].map(|cell| lab.value(cell, "score_1")), [3.0, 5.0]);
}

#[test]
fn every_recipe_is_a_game_that_plays() {
    let (lab, page) = (Lab::new(""), include_str!("../../docs/recipes.md"));
    let recipes = Vec::from_iter(page.split("```lua\n").skip(1));
    assert_eq!(recipes.len(), page.matches("\n## ").count());
    for recipe in recipes {
        lab.write("g.luau", recipe.split("```").next().unwrap());
        lab.write(
            "e.toml",
            "game = 'g.luau'\ntrials = 20\nparams.seat_1 = { kind = 'mcts', playouts = 20 }",
        );
        lab.ok("run e.toml");
        assert_eq!([lab.value(0, "unfinished"), lab.value(0, "blind_moves")], [0.0; 2], "{recipe}");
    }
}
