use std::fs;

use proptest::prelude::*;

use super::*;
use crate::game::Monitor;
use crate::play::{Engine, Event, Halt, Host, Imagination, Key, Searcher};
use crate::random::{Purpose, Stream, Trial};
use crate::testing::{damaged, seeded};
use crate::{Experiment, Overrides, Results, catalog};

/// The mean of `score_1`, or the error with its help.
fn play(script: &str, settings: &str, cards: &[u8]) -> Result<f64, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("g.luau"), script).unwrap();
    fs::write(folder.path().join("cards.csv"), cards).unwrap();
    let text = format!("game = 'g.luau'\n{settings}");
    let path = folder.path().join("e.toml");
    let mut experiment = Experiment::parse(&text, &path, &catalog(), &Overrides::default())
        .map_err(|problem| problem.render(false))?;
    let results = Results::compute(&mut experiment)
        .map_err(|error| error.problem().unwrap().render(false))?;
    Ok(results.estimate(0, "score_1").map_or(f64::NAN, |estimate| estimate.value))
}

/// A solitaire whose turn is `body`, on line 4.
fn solitaire(body: &str) -> String {
    format!(
        "local game = {{ players = 1, params = {{ goal = 3 }} }}\nlocal kept, DECK = 0, {{ 1, 2 }}\nfunction game.turn(s, params)\n{body}\nend\nreturn game"
    )
}

#[track_caller]
fn assert_explained(result: Result<f64, String>, place: &str, words: &str) {
    let message = result.expect_err(words);
    assert!(
        [place, words, "help:"].iter().all(|part| message.contains(part)),
        "{place}, {words}\n{message}"
    );
}

#[test]
fn a_fault_in_play_names_its_line_and_its_cure() {
    for (body, words) in [
        ("return { 1 + }", "not Luau"),
        ("s.hand = {} return { #s.hnad + #s.hand }", "did you mean `hand`"),
        ("return { params.gaol }", "did you mean `goal`"),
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
        ("require('x')", "one file"),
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
fn a_slow_game_among_quick_ones_counts_like_them() {
    let score = |passes: u32| {
        let body = format!(
            "local n = roll(1000) if n == 1 then for _ = 1, {passes} do s.n = n end end return {{ n }}"
        );
        play(&solitaire(&body), "trials = 3000", b"").unwrap()
    };
    assert_eq!(score(90_000_000), score(1));
}

#[test]
fn a_fault_in_the_declarations_names_its_line_and_its_cure() {
    for (line, words) in [
        ("game.setpu = function() end", "did you mean `setup`"),
        ("game.players = 33", "1 to 32"),
        ("game.players = { min = 3, max = 2 }", "out of order"),
        ("game.players = { min = 2, maximum = 4 }", "maximum"),
        ("game.params = { seed = 1 }", "uses itself"),
        ("game.params = { dice = { 4, 6 } }", "a number, text"),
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

#[test]
fn cards_are_the_same_however_they_were_saved() {
    let script =
        "return { players = 1, params = { cards = 'cards.csv' }, turn = function(_, params)
        local imp, ogre = params.cards[1], params.cards[2]
        assert(imp.name == 'Imp #1; small' and imp.flies == true and ogre.flies == nil, 'misread')
        draw(params.cards)
        return { imp.power + ogre.power + 100 * #params.cards }
    end }";
    let clean = "name,power,flies\nImp #1; small,1.5,true\nNan,-4,\n";
    let utf_16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let others = [
        "\u{feff}sep=;\r\nMy cards;;\r\n;;\r\nname;power;flies\r\n\"Imp #1; small\";1,5;TRUE\r\n\r\n\"two\r\nlines\";-4\r\n",
        "# by hand, twice\nName\tPOWER\tflies\t\n Imp #1; small \t1.5\tTrue\t\nogre\t−4",
        clean,
    ];
    for cards in others.map(Vec::from).into_iter().chain([utf_16]) {
        assert_eq!(play(script, "trials = 20", &cards), Ok(97.5));
    }
    for (cards, line, words) in [
        ("imp,1\nogre,4", 1, "first row"),
        ("name,name\na,b", 1, "two columns"),
        ("name,power\n\nimp, the small,1", 3, "quotes"),
        ("name,power\nimp,#REF!", 2, "spreadsheet"),
        ("name;power\nimp;1.500", 2, "thousands"),
        ("name,power\nimp,1\nTotal,1", 3, "a total"),
    ] {
        assert_explained(play(script, "", cards.as_bytes()), &format!("cards.csv:{line}"), words);
    }
}

/// Each needs a different kind of deduction, which the scale of the scores must not affect.
#[test]
fn the_search_deduces() {
    for (body, least) in [
        // The second of two urns is three times as likely to have given this: 3/4.
        ("local urn = roll(2, {}) local red = chance(urn == 1 and 0.25 or 0.75) return { choose(1, { 1, 2 }) == urn and 1 or 0 }", 0.68),
        // Too rare to sample: five cards of forty, dealt unseen and then shown.
        ("local deck, hand = {}, {} for card = 1, 40 do deck[card] = { n = card } end
          for place = 1, 5 do hand[place] = draw(deck, {}) end
          tell(1, hand) local last = hand[5].n
          return { choose(1, { last, last % 40 + 1 }) == last and 1 or 0 }", 1.0),
        // No one clue says which of three digits is wrong, and two may have to change at once.
("local a, b, c = roll(9, {}), roll(9, {}), roll(9, {}) announce(`s{a + b + c}`) announce(`p{a * b * c}`)
          return { choose(1, { 0, a * b * c }) > 0 and 1 or 0 }", 1.0),
        // Only words tell of the secret.
        ("local secret = roll(5000, {}) announce(`it is {secret}`)
          return { choose(1, { 'odd', 'even' }) == (secret % 2 == 1 and 'odd' or 'even') and 1 or 0 }", 1.0),
    ] {
        for scale in [1e-9, 1e9] {
            let scaled = format!("return {{ {scale:e} * (function() {body} end)()[1] }}");
            let score = play(&solitaire(&scaled), "trials = 300\nparams.everyone = 'mcts'", b"").unwrap();
            assert!(score / scale >= least - 1e-9, "{body}: {score}");
        }
    }
}

/// Seat 0 searches. What it sees falls by `open`, and the rest by `hidden`.
struct Twin<'a> {
    searcher: Searcher<Lease>,
    imagination: Imagination<'a, Lease>,
    streams: [Stream; 3],
    /// What seat 0 saw, each with its answer if it was a question.
    view: Vec<(Key, Option<Key>)>,
}

impl Host for Twin<'_> {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        let [open, hidden, own] = &mut self.streams;
        let mut outcome = event.at_random(if event.audience.has(0) { open } else { hidden });
        if event.chooser() == Some(0) {
            outcome = self.searcher.choose(event, &mut self.imagination, own)?.unwrap().option;
            self.view.push((event.question(), Some(event.key(outcome))));
        } else if event.audience.has(0) {
            self.view.push((event.sort().then(event.key(outcome)), None));
        }
        self.searcher.observe(event, outcome);
        Ok(outcome)
    }
}

fn view_of(script: &str, open: u64, hidden: u64) -> Vec<(Key, Option<Key>)> {
    let program = Arc::new(Program::compile(&Source::new("g", script)).unwrap());
    let rules = Rules {
        program,
        players: 2,
        params: Vec::new(),
        metrics: [].into(),
        strategies: Vec::new(),
        dials: Vec::new(),
    };
    let (mut engine, mut spare) = (rules.engine().unwrap(), rules.engine().unwrap());
    let stream = |number, aside| Trial { seed: 0, number }.stream(Purpose::Aside(aside));
    let mut host = Twin {
        searcher: Searcher::new(0, 2, 30),
        imagination: Imagination { engine: &mut spare, max_turns: 100, monitor: Monitor::NONE },
        streams: [stream(open, 0), stream(hidden, 1), stream(open, 2)],
        view: Vec::new(),
    };
    engine.set_up(&mut host).unwrap();
    while engine.turn(&mut host).unwrap().is_none() {}
    host.view
}

/// Secret cards, dice and choices decide the score, and the order of the options. Even the number
/// of events is secret.
const SECRETS: &str = "return { players = 2,
    setup = function() local deck = { 1, 2, 3, 4, 5, 6 } return { own = draw(deck, 1), other = draw(deck, 2), score = 0, round = 0 } end,
    turn = function(s)
        local secret = choose_secretly(2, { 0, 1 }) + s.other
        for _ = 1, roll(3, {}) do secret += roll(2, 2) end
        local guess = choose(1, secret % 2 == 0 and { 0, 1, 2 } or { 2, 1, 0 }, s.own)
        s.score += secret % 3 == guess and 1 or 0
        s.round += 1
        announce(s.round < 4 or s.other > 3)
        return s.round == 6 and { s.score, -s.score }
    end }";

const STATEMENTS: &[&str] = &[
    "s.n += roll(3)",
    "s.n += roll(4, {})",
    "s.n -= choose(1, { 1, 2 })",
    "s.n *= choose_secretly(2, { 1, 2, 2 })",
    "if chance(0.5, 2) then s.n += 1 end",
    "if #s.deck > 0 then s.n += draw(s.deck, 1) end",
    "if #s.deck > 0 then table.insert(s.pile, { card = draw(s.deck, { 2 }) }) end",
    "if #s.pile > 0 then s.n += choose(2, s.pile, s).card end",
    "announce(s.n % 3)",
    "tell(1, s.pile)",
    "s.self = s",
    "s.alias = s.pile",
    "s.marks = { [s.pile] = true }",
    "pcall(function() s.n += choose(1, { 0, 1 }) error('x') end)",
    "while choose(1, { true, false }) and chance(0.7) do s.n += 1 end",
    "count('things', s.n)",
    "print(s)",
    "if s.n > 9 then return win(roll(2)) end",
];

/// A well-formed game of a few turns.
fn generated() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(STATEMENTS), 1..9).prop_map(|statements| {
        format!(
            "return {{ players = 2, metrics = {{ things = '' }},
            setup = function() return {{ n = 0, round = 0, deck = {{ 1, 2, 2, 3, 4 }}, pile = {{}} }} end,
            turn = function(s)\n{}\ns.round += 1 return s.round == 3 and {{ s.n, -s.n }} end }}",
            statements.join("\n")
        )
    })
}

const SEARCHING: &str =
    "trials = 3\nparams = { max_turns = 30, everyone = { kind = 'mcts', playouts = 8 } }";

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn what_a_seat_cannot_know_never_changes_its_move(open in 0..1000u64, one in 0..1000u64, other in 0..1000u64) {
        let views = view_of(SECRETS, open, one).into_iter().zip(view_of(SECRETS, open, other));
        let alike = Vec::from_iter(views.take_while(|(one, other)| one.0 == other.0));
        prop_assert!(alike.iter().filter(|(one, _)| one.1.is_some()).count() >= 4);
        prop_assert!(alike.iter().all(|(one, other)| one.1 == other.1));
    }

    #[test]
    fn any_well_formed_script_plays_the_same_twice(script in generated()) {
        let score = play(&script, SEARCHING, b"");
        prop_assert!(score.is_ok(), "{score:?}");
        prop_assert_eq!(score, play(&script, SEARCHING, b""));
    }

    #[test]
    fn a_damaged_script_plays_or_is_explained(
        script in prop_oneof![generated().prop_flat_map(|script| damaged(vec![script])), damaged(vec![STARTER.to_owned()])]
    ) {
        if let Err(message) = play(&script, SEARCHING, b"") {
            prop_assert!(message.contains("g.luau:") && message.contains("help:"), "{message}");
        }
    }
}
