//! A fault in a script names its line and its cure.

use super::{assert_explained, play, solitaire};

#[test]
fn a_fault_in_play_names_its_line_and_its_cure() {
    for (body, words) in [
        ("return { 1 + }", "not Luau"),
        ("s.hand = {} return { #s.hnad + #s.hand }", "did you mean `hand`"),
        ("return { params.gaol }", "did you mean `goal`"),
        ("return { params.card and 1 or 0 }", "`card = false`"),
        ("return { vector.create(1, 2).x }", "{ x = 1, y = 2 }"),
        ("return { math.noise(0.5) }", "other processors"),
        ("return win({ [2] = true })", "needs a list"),
        ("announce(tostring(s)) return { 1 }", "address"),
        ("s.odd = setmetatable({}, { __index = function() return s end })", "a function"),
        ("return { rol(6) }", "did you mean `roll`"),
        ("choose(1, {})", "empty list"),
        ("choose(1, { left = 1 })", "needs a list"),
        ("choose(1, { [1] = 1, [5] = 5 })", "no gaps"),
        ("choose(2, { 1 })", "only player 1"),
        ("choose(1, 'left', 'right')", "in braces"),
        ("draw({})", "empty list"),
        ("draw(DECK)", "table.clone"),
        ("DECK[1] = 3", "outside the state"),
        ("params.goal = 4", "outside the state"),
        ("total = 3", "`local`"),
        ("kept += 1 return { 1 }", "`kept`"),
        ("kept = 1 - kept s.n = (s.n or 0) + 1 return s.n == 2 and { 1 }", "`kept`"),
        ("s.step = function() return s end", "a function"),
        ("roll(2.5)", "whole number"),
        ("chance(25)", "0.25"),
        ("tell(nil, 1)", "audience"),
        ("count('typo')", "game.metrics"),
        ("return win(2)", "only player 1"),
        ("return 1", "list of 1 score"),
        ("return { 1, 2 }", "list of 1 score"),
        ("return { '1' }", "list of 1 score"),
        ("return { 1 / 0 }", "division by zero"),
        ("return { math.random(6) }", "`roll"),
        ("return { os.time() }", "clock"),
        ("require('x')", "start with `./`"),
        ("setmetatable({}, { __mode = 'k' })", "__mode"),
        ("while true do end", "without end"),
        ("while true do pcall(function() while true do end end) end", "without end"),
        ("if roll(300) == 1 then while true do end end return { 1 }", "without end"),
        ("for _ in ipairs(3) do end", "ipairs"),
        ("while true do xpcall(choose, print, 1, { 1, 2 }) end", "without end"),
        ("local function f() return f() + 1 end f()", "too deeply"),
        (
            "while true do pcall(function() table.insert(s, string.rep('x', 1e7) .. #s) end) end",
            "memory",
        ),
        ("if roll(50) == 1 then error('oops') end return { 1 }", "playlab replay"),
        (
            "local set, list = {}, {} for n = 1, 30 do set[{ n }] = n end for _, n in set do table.insert(list, n) end return { choose(1, list) }",
            "keys are tables",
        ),
    ] {
        assert_explained(play(&solitaire(body), "trials = 1000", b""), "g.luau:4", words);
    }
}

#[test]
fn a_fault_in_the_declarations_names_its_line_and_its_cure() {
    for (line, words) in [
        ("game.setpu = function() end", "did you mean `setup`"),
        ("game.players = 33", "1 to 32"),
        ("game.players = { min = 3, max = 2 }", "out of order"),
        ("game.players = { min = 2, maximum = 4 }", "maximum"),
        ("game.params = { seed = 1 }", "uses itself"),
        ("game.params = { dice = print }", "a number, text"),
        ("game.params = { goal = { defualt = 3 } }", "did you mean `default`"),
        ("game.params = { goal = { default = 3, min = 5 } }", "out of its range"),
        ("game.params = { rule = { default = 'a', choices = { 'b' } } }", "list the default"),
        ("game.params = { cards = '../cards.csv' }", "outside the script's folder"),
        ("game.params = { cards = 'none.csv' }", "none.csv"),
        ("game.metrics = { 'busts' }", "table of names"),
        ("game.metrics = { wins_1 = '' }", "uses itself"),
        ("game.strategies = { mine = 3 }", "a function"),
        ("game.strategies = { mine = function() return 3 end }", "not one of its options"),
        ("game.strategies = { mine = function() announce(1) end }", "cannot call `announce`"),
        ("game.setup = function() end", "must return the state"),
        ("roll(6)", "outside a game"),
        ("while true do end", "without end"),
    ] {
        let script = format!(
            "local game = {{ ['player' .. 's'] = 1, turn = function() return {{ choose(1, {{ 1 }}) }} end }}\n{line}\nreturn game"
        );
        let settings = if line.contains("mine") { "params.everyone = 'mine'" } else { "" };
        assert_explained(play(&script, settings, b""), "g.luau:2", words);
    }
    assert_explained(play("local game = {}", "", b""), "g.luau:1", "return game");
}

#[test]
fn what_would_keep_the_search_busy_for_ever_is_stopped() {
    for (body, words) in [
        ("local n = 0 while choose(1, { true, false }) do n += 1 end return { n }", "profits"),
        ("local t = {} for _ = 1, 30 do t = { t, t } end announce(t) return { 1 }", "plain values"),
    ] {
        let settings = "trials = 1\nparams.everyone = { kind = 'mcts', playouts = 8 }";
        assert_explained(play(&solitaire(body), settings, b""), "g.luau:4", words);
    }
}
