//! Scripts that are put together at random.

use proptest::prelude::*;

use super::{estimate, play};
use crate::script::STARTER;
use crate::testing::{damaged, seeded};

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
    // Twins, objects, aliases and sets.
    "choose(1, s.row).hp += 1",
    "choose_secretly(2, { s.row[2], s.row[1] }).hp *= 2",
    "s.n += s.row[1].hp - s.row[2].hp",
    "s.n += draw(table.clone(s.row)).hp",
    "s.row[2] = if chance(0.5) then s.row[1] else table.clone(s.row[1])",
    "s.own = s.row[roll(2, 1)]",
    "if s.own then s.own.hp += 3 end",
    "s.pet = setmetatable({}, if chance(0.5) then Weak else Strong)",
    "s.pet = setmetatable({}, { __index = s.row[roll(2)] })",
    "if s.pet then s.n += s.pet.hp end",
    "s.n += choose(2, { setmetatable({}, Weak), setmetatable({}, Strong) }).hp",
    "s.n = choose(1, { double, function(n) return n - s.round end })(s.n)",
    "s.seen[s.row[roll(2)]] = s.round",
    "s.n += s.seen[s.row[1]] or 0",
    "s.names[NAMES[roll(3)]] = true",
    "for name in s.names do s.n += #name break end",
    "if s.n > 9 then return win(roll(2)) end",
];

/// A well-formed game of a few turns.
fn generated(most_statements: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(STATEMENTS), 1..=most_statements).prop_map(
        |statements| {
            format!(
            "local Weak, Strong, NAMES = {{ hp = 1 }}, {{ hp = 9 }}, {{ 'ore', 'wood', 'wheat' }}
            Weak.__index, Strong.__index = Weak, Strong
            local function double(n) return 2 * n end
            return {{ players = 2, metrics = {{ things = '' }},
            setup = function() return {{ n = 0, round = 0, deck = {{ 1, 2, 2, 3, 4 }}, pile = {{}},
                row = {{ {{ hp = 1 }}, {{ hp = 1 }} }}, seen = {{}}, names = {{}} }} end,
            turn = function(s)\n{}\ns.round += 1 return s.round == 3 and {{ s.n, -s.n }} end }}",
            statements.join("\n")
        )
        },
    )
}

const SEARCHING: &str =
    "trials = 3\nparams = { max_turns = 30, everyone = { kind = 'mcts', playouts = 8 } }";

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_well_formed_script_plays_the_same_twice(script in generated(8)) {
        let score = play(&script, SEARCHING, b"");
        prop_assert!(score.is_ok(), "{score:?}");
        prop_assert_eq!(score, play(&script, SEARCHING, b""));
    }

    #[test]
    fn exact_agrees_with_play(script in generated(5)) {
        let [exact, played] = ["method = 'exact'\nparams.budget = 20_000", "trials = 2000"]
            .map(|settings| estimate(&script, settings, b"", "score_1").unwrap());
        let allowed = 5.0 * played.interval.unwrap().se + 1e-9;
        prop_assert!(exact.value.is_nan() || (exact.value - played.value).abs() <= allowed, "{exact:?}, {played:?}");
    }

    #[test]
    fn a_damaged_script_plays_or_is_explained(
        script in prop_oneof![generated(8).prop_flat_map(|script| damaged(vec![script])), damaged(vec![STARTER.to_owned()])]
    ) {
        if let Err(message) = play(&script, SEARCHING, b"") {
            prop_assert!(message.contains("g.luau:") && message.contains("help:"), "{message}");
        }
    }
}
