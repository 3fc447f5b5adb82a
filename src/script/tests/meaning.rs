//! Every method gives a script the meaning that it has in plain Luau.

use super::{assert_explained, estimate, play};

const EXACT: &str = "method = 'exact'";
const SOLVE: &str = "method = 'solve'";
const CLASSES: &str =
    "local Weak, Strong = { power = 1 }, { power = 9 } Weak.__index, Strong.__index = Weak, Strong";

/// Builds a script whose `turn` is on line 3.
fn script(players: usize, top: &str, setup: &str, turn: &str) -> String {
    format!(
        "{top}\nreturn {{ players = {players}, setup = function() {setup} end,\nturn = function(s) {turn} end }}"
    )
}

fn solitaire(top: &str, turn: &str) -> String {
    script(1, top, "return {}", turn)
}

#[track_caller]
fn assert_best(script: &str, best: f64, allowed: f64) {
    assert!((play(script, SOLVE, b"").unwrap() - best).abs() < 1e-4, "{script}");
    for player in ["perfect", "mcts"] {
        let score =
            play(script, &format!("trials = 300\nparams.everyone = '{player}'"), b"").unwrap();
        assert!((score - best).abs() <= allowed, "{player} scores {score} in {script}");
    }
}

#[test]
fn options_that_look_alike_are_told_apart() {
    for (top, turn) in [
        ("", "local boxes = { { n = 0 }, { n = 0 } } choose(1, boxes).n = 9 return { boxes[2].n }"),
        (
            "",
            "local a, b = {}, {} choose(1, { { hit = a }, { hit = b } }).hit.n = 9 return { b.n or 0 }",
        ),
        (
            "local function rest() return 0 end local function work() return 9 end",
            "return { choose(1, { rest, work })() }",
        ),
        (
            "",
            "roll(2, {}) local all = {} for n = 7, 9 do table.insert(all, function() return n end) end return { choose(1, all)() }",
        ),
        ("", "return { choose(1, { math.min, math.max })(0, 9) }"),
        (
            CLASSES,
            "return { choose(1, { setmetatable({}, Weak), setmetatable({}, Strong) }).power }",
        ),
        (
            CLASSES,
            "roll(2, {}) return { choose(1, { setmetatable({}, { __index = Weak }), setmetatable({}, { __index = Strong }) }).power }",
        ),
        (
            "local OFF, ON = {}, {}",
            "roll(2, {}) return { if choose(1, { OFF, ON }) == ON then 9 else 0 }",
        ),
        (
            "",
            "s.row = { {}, {} } roll(2, {}) return { if choose(1, s.row) == s.row[2] then 9 else 0 }",
        ),
        (
            "",
            "local row = { {}, {} } local drawn = draw(table.clone(row)) return { if row[choose(1, { 1, 2 })] == drawn then 9 else 0 }",
        ),
    ] {
        assert_best(&solitaire(top, turn), 9.0, 0.0);
    }
}

#[test]
fn the_first_to_strike_wins_a_duel_of_twins() {
    let turn = "local p = s.turn % 2 + 1 s.turn += 1 choose(p, s.fighters).hp -= 1
        for q, fighter in s.fighters do if fighter.hp == 0 then return win(3 - q) end end";
    assert_best(
        &script(2, "", "return { turn = 0, fighters = { { hp = 2 }, { hp = 2 } } }", turn),
        1.0,
        0.0,
    );
}

/// In each script a player guesses a coin that no event has revealed.
#[test]
fn the_order_of_twins_gives_no_secret_away() {
    for (players, turn) in [
        (
            1,
            "local pair = { {}, {} } local prize = draw(pair, {}) return { if choose(1, { prize, pair[1] }) == prize then 1 else 0 }",
        ),
        (
            1,
            "s.row = { {}, {} } local order = table.clone(s.row) order = { draw(order, {}), order[1] } return { if choose(1, order) == s.row[1] then 1 else 0 }",
        ),
        // The second player holds a pair of twins half of the time, and plays the last of them.
        (
            2,
            "local is_pair = chance(0.5, 2) s.hand = if is_pair then { {}, {} } else { {} }
            if choose(2, s.hand) ~= s.hand[#s.hand] then return win(1) end
            return win(if choose(1, { true, false }) == is_pair then 1 else 2)",
        ),
    ] {
        assert_best(&script(players, "", "return {}", turn), 0.5, 0.1);
    }
}

#[test]
fn objects_in_the_state_keep_their_classes() {
    let kinds = "local KINDS = { { power = 1 }, { power = 2 }, { power = 9 } }";
    for (top, setup, turn, mean) in [
        (
            kinds,
            "return { card = setmetatable({}, { __index = KINDS[roll(3)] }) }",
            "return { s.card.power }",
            4.0,
        ),
        (
            "",
            "local base = { n = 0 } return { base = base, hero = setmetatable({}, { __index = base }) }",
            "if s.on then return { s.hero.n } end s.on = true if roll(20) == 20 then s.base.n = 100 end",
            5.0,
        ),
        (
            "",
            "local n = roll(3) return { all = setmetatable({}, { __index = function() return n end }) }",
            "return { s.all.any }",
            2.0,
        ),
        (
            "",
            "return { box = if chance(0.25) then table.freeze({}) else {} }",
            "return { if pcall(rawset, s.box, 1, 1) then 1 else 0 }",
            0.75,
        ),
        (
            "",
            "local a, b = {}, {} return { worth = { [a] = 1, [b] = 3 }, own = draw({ a, b }) }",
            "return { s.worth[s.own] }",
            2.0,
        ),
        ("", "return { zero = draw({ 1, -1 }) * 0 }", "return { #tostring(s.zero) }", 1.5),
    ] {
        let found = play(&script(1, top, setup, turn), EXACT, b"").unwrap();
        assert!((found - mean).abs() < 1e-12, "{setup}: {found}");
    }
}

#[test]
fn a_result_that_depends_on_the_order_of_a_loop_is_computed_as_it_is_played() {
    let top = "local PRICE = { wood = 1, ore = 2, wool = 3, clay = 4, wheat = 5, gold = 6 }";
    let setup = "return { goods = {}, deck = { 'wood', 'ore', 'wool', 'clay', 'wheat', 'gold' } }";
    let (gather, first) =
        ("s.goods[draw(s.deck)] = 1", "for good in s.goods do return { PRICE[good] } end");
    // States are merged only between turns, never within one.
    let whole = script(1, top, setup, &format!("while #s.deck > 2 do {gather} end {first}"));
    let by_turns =
        script(1, top, setup, &format!("if #s.deck > 2 then {gather} return end {first}"));
    for settings in [EXACT, SOLVE] {
        assert!(
            (play(&whole, settings, b"").unwrap() - play(&by_turns, settings, b"").unwrap()).abs()
                < 1e-12
        );
    }
}

/// An empty table has a capacity, which can affect its `#` later but is not in the state's key.
#[test]
fn a_computed_answer_that_play_contradicts_is_refused() {
    let setup = "return { marks = if chance(0.5) then table.create(8) else {} }";
    let script = script(1, "", setup, "s.marks[8] = true return { #s.marks }");
    for settings in [EXACT, SOLVE] {
        assert_explained(play(&script, settings, b""), "g.luau:3", "games that were played");
    }
}

/// Different amounts of garbage would trigger Luau's own collections at different times.
#[test]
fn a_loop_over_names_that_come_and_go_has_one_order() {
    let mean = |garbage: usize| {
        let turn = format!(
            "local name = 'card' .. roll(12) s[name] = not s[name] or nil table.create({garbage})
            if roll(150) == 1 then return {{ tonumber(string.sub(next(s) or 'card0', 5)) }} end"
        );
        play(&solitaire("", &turn), "trials = 1000", b"").unwrap()
    };
    assert_eq!(mean(0), mean(500));
}

#[test]
fn a_set_of_tables_is_refused_only_if_its_order_matters() {
    let setup = "local deck = {} for n = 0, 51 do deck[n + 1] = { rank = n // 4, suit = n % 4 } end return { deck = deck, hand = {} }";
    let with = |ending: &str| {
        play(
            &script(
                1,
                "",
                setup,
                &format!("for _ = 1, 2 do s.hand[draw(s.deck)] = true end {ending}"),
            ),
            "trials = 3000",
            b"",
        )
    };
    for ending in [
        "local best for card in s.hand do if not best or card.rank > best.rank then best = card end end return { best.suit }",
        "return { if roll(200) == 1 then next(s.hand).rank else 0 }",
    ] {
        assert_explained(with(ending), "g.luau:3", "keys are tables");
    }
    let sum = with("local sum = 0 for card in s.hand do sum += card.suit end return { sum }");
    assert!((sum.unwrap() - 3.0).abs() < 0.15);
}

#[test]
fn a_variable_outside_the_state_is_refused_however_seldom_it_changes() {
    let turn = "if not s.on then s.on = true if roll(5000) == 1 then bonus = 100 end return end local won = bonus bonus = 0 return { won }";
    for settings in [EXACT, SOLVE, "trials = 100_000"] {
        assert_explained(
            play(&solitaire("local bonus = 0", turn), settings, b""),
            "g.luau:3",
            "`bonus`",
        );
    }
    // The search abandons turns while the variable is changed.
    let scratch = "depth += 1 local n = roll(2, {}) + choose(1, { 0, 1 }) for _ = 1, 40 do roll(2) end depth -= 1 return { n * 0 }";
    assert_eq!(
        play(&solitaire("local depth = 0", scratch), "trials = 5\nparams.everyone = 'mcts'", b""),
        Ok(0.0)
    );
}

#[test]
fn the_language_is_luaus() {
    for (turn, expected) in [
        (
            "local seats = {}\nseats[8] = true\nreturn { #seats } end, other = function()\nlocal seats = {}\ntable.insert(seats, 1)",
            0.0,
        ),
        ("return { #table.move({}, 1, 2e9, 2, {}) }", 0.0),
        ("return { select('#', next({})) + select('#', next({ 1 })) }", 3.0),
        ("return { math.lerp(0.1, 0.7, 0.3 * roll(1)) }", 0.1 + (0.7 - 0.1) * 0.3),
        ("return { (10 * roll(1)) ^ -5 }", 1e-5),
    ] {
        assert_eq!(play(&solitaire("", turn), "trials = 1", b""), Ok(expected), "{turn}");
    }
    // The system's `pow` differs from ours in about one case in ten.
    let same = "local base, exponent = roll(1000) / 7, roll(1000) / 97 return { if base ^ exponent == math.pow(base, exponent) then 1 else 0 }";
    assert_eq!(play(&solitaire("", same), "trials = 2000", b""), Ok(1.0));
}

#[test]
fn options_are_written_so_that_they_can_be_told_apart() {
    let named = "local Named = { __tostring = function(card) card.n += 1 return card.name end }";
    for (top, options, second) in [
        ("", "{ hp = 2 }, { hp = 2 }", "{hp = 2} #2"),
        ("", "1, '1'", "1 #2"),
        ("local function rest() end local function work() end", "rest, work", "work"),
        ("", "print, function() end", "the function at line 3"),
        (
            CLASSES,
            "setmetatable({ hp = 3 }, Weak), setmetatable({ hp = 3 }, Strong)",
            "Strong {hp = 3}",
        ),
        (
            "",
            "{}, setmetatable({ hp = 3 }, { __index = { hp = 1, power = 2 } })",
            "{hp = 3, power = 2}",
        ),
        (named, "{}, setmetatable({ name = 'Imp', n = 0 }, Named)", "Imp"),
    ] {
        let script = solitaire(
            top,
            &format!(
                "local all = {{ {options} }} local last = choose(1, all) == all[2] return {{ if last then 1 + (type(all[2]) == 'table' and all[2].n or 0) else 0 }}"
            ),
        );
        let settings = format!("trials = 100\nparams.watched_option = '{second}'");
        let [taken, score] = ["option_taken", "score_1"]
            .map(|metric| estimate(&script, &settings, b"", metric).unwrap().value);
        assert!(taken > 0.0 && taken == score, "{second}: {taken} against {score}");
    }
}

#[test]
fn a_strategy_changes_nothing_and_has_dice_of_its_own() {
    let script = "return { players = 1, strategies = { vandal = function(options, seen)
            seen.bonus = 100 + roll(6)
            table.sort(options, function(a, b) return a.worth > b.worth end)
            return { worth = draw({ options[1] }).worth }
        end },
        turn = function()
            local options, table = { { worth = 1 }, { worth = 2 } }, { bonus = 0 }
            local worth = choose(1, options, table).worth
            return { 1e6 * (worth + table.bonus + 10 * options[1].worth) + roll(1000) }
        end }";
    let with = |player: &str| {
        play(script, &format!("trials = 1\nparams.everyone = '{player}'"), b"").unwrap()
    };
    assert_eq!(with("vandal"), with("first_legal") + 1e6);
}
