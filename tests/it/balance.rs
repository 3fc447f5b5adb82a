//! The cards of a diagnosis: their effects against arithmetic, and a planted card with its price.

use crate::lab::Lab;

/// Each card's power is two more than its cost, but for the Dragon's and the Snail's.
const ARMIES: &str = "name,cost,power\nScout,1,3\nArcher,2,4\nSlinger,2,4\nKnight,3,5\nMonk,3,5\nGiant,4,6\nTroll,4,6\nDragon,1,9\nSnail,3,0";

/// A column of cards.parquet, for one card's action.
fn of_card(lab: &Lab, card: &str, action: &str, column: &str) -> f64 {
    let [cards, actions, values] = ["card", "action", column].map(|name| lab.column("cards", name));
    let mut rows = itertools::izip!(cards, actions, values);
    rows.find(|row| row.0 == card && row.1 == action).unwrap().2.parse().unwrap()
}

/// Whether an estimate is within twice the reach of its 95% interval of the truth, and that is narrow.
fn is_near(lab: &Lab, card: &str, action: &str, column: &str, truth: f64) -> bool {
    let [low, high] =
        ["low", "high"].map(|end| of_card(lab, card, action, &format!("{column}_{end}")));
    (low.midpoint(high) - truth).abs() <= high - low && high - low < 0.1
}

fn diagnosed(cards: &str, turn: &str, params: &str) -> Lab {
    let lab = Lab::new(&format!(
        "game = 'g.luau'\nmethod = 'diagnose'\nparams = {{ total_playouts = 100_000, {params} }}"
    ));
    lab.write("c.csv", cards);
    lab.write("g.luau", format!("return {{ players = 2, params = {{ cards = 'c.csv' }}, turn = function(_, p) {turn} end }}"));
    lab.ok("run e.toml");
    lab
}

#[test]
fn lift_is_a_cards_own_effect_however_long_the_game() {
    // A long game gives the first player 40 points, and three more draws from whole piles.
    let turn = "local is_long = chance(0.5) local odds = if is_long then 0.6 else 0.2
        for _ = 1, if is_long then 4 else 1 do odds += draw(table.clone(p.cards), 1).gift end
        return win(if chance(odds) then 1 else 2)";
    let lab = diagnosed("name,gift\nAce,0.09\nBlank,0\nVoid,0\nNil,0", turn, "everyone = 'random'");
    assert!(
        is_near(&lab, "Ace", "drawn", "lift", 0.09)
            && is_near(&lab, "Blank", "drawn", "lift", -0.03)
    );
    let tracked =
        ["wins_with", "wins_without"].map(|column| of_card(&lab, "Blank", "drawn", column));
    assert!(tracked[0] - tracked[1] > 0.1, "{tracked:?}");
    let drawn = 1.0 - (0.75 + 0.75 * 0.75 * 0.75 * 0.75) / 2.0;
    assert!((of_card(&lab, "Blank", "drawn", "games") - drawn).abs() < 0.02);
}

#[test]
fn worth_is_what_the_next_best_option_loses_in_the_games_that_offer_it() {
    let turn = "local stall = if chance(0.5) then { p.cards[1], p.cards[2] } else { p.cards[2], p.cards[3] }
        local options = { { act = 'buy', card = stall[1] }, { act = 'buy', card = stall[2] } }
        return win(if chance(choose(1, options).card.odds) then 1 else 2)";
    let lab = diagnosed("name,odds\nSword,0.7\nClub,0.4\nStick,0.2", turn, "max_turns = 5");
    for (card, worth) in [("Sword", 0.3), ("Club", 0.1), ("Stick", 0.0)] {
        assert!(is_near(&lab, card, "buy", "worth", worth), "{card}: {}", lab.report());
    }
}

#[test]
fn two_cards_that_need_each_other_are_found() {
    let turn = "local deck, held = table.clone(p.cards), {}
        for _ = 1, 3 do held[draw(deck, 1).name] = true end
        return win(if chance(if held.Bow and held.Arrow then 0.8 else 0.4) then 1 else 2)";
    let lab = diagnosed(
        "name\nHat\nBow\nBoot\nCup\nArrow\nRope\nPipe\nSock",
        turn,
        "everyone = 'random'",
    );
    let mut first = ["card", "other_card"].map(|name| lab.column("card_pairs", name).remove(0));
    first.sort();
    assert_eq!(
        (first, &*lab.column("card_pairs", "shown")[0]),
        (["Arrow", "Bow"].map(String::from), "true")
    );
}

#[test]
fn a_planted_card_is_found_and_priced_and_the_file_that_is_printed_confirms_it() {
    let lab =
        Lab::new("game = 'armies.luau'\nmethod = 'diagnose'\nparams.total_playouts = 150_000");
    lab.write("armies.luau", include_str!("armies.luau"));
    lab.write("armies.csv", ARMIES);
    let verdict = lab.ok("run e.toml").stdout;
    assert_eq!(lab.column("findings", "subject"), ["Dragon", "Snail"], "{verdict}");
    assert!(verdict.contains("Snail is too weak, even at a cost of 0"), "{verdict}");

    let report = lab.report();
    let (_, rest) = report.split_once("To confirm the new cost of Dragon").unwrap();
    let file = Vec::from_iter(rest.lines().skip(2).map_while(|line| line.strip_prefix("    ")));
    // By the other cards' rule it would cost 7.
    let cost: u32 =
        file.last().unwrap().strip_prefix("\"cards.Dragon.cost\" = ").unwrap().parse().unwrap();
    assert!((5..=7).contains(&cost), "{verdict}");
    lab.write("e.toml", file.join("\n"));
    let verdict = lab.ok("run e.toml").stdout;
    assert_eq!(lab.column("findings", "subject"), ["Snail"], "{verdict}");
}

#[test]
fn in_an_open_market_a_card_with_a_good_substitute_is_not_weak() {
    // Each of two players picks one of three cards that are laid out. Most cards are nearly alike.
    let turn = "local deck, market, power = table.clone(p.cards), {}, {}
        for place = 1, 3 do market[place] = draw(deck) end
        for player = 1, 2 do power[player] = table.remove(market, table.find(market, choose(player, market))).power end
        return win(if chance(0.5 + (power[1] - power[2]) / 40) then 1 else 2)";
    let lab =
        diagnosed("name,power\nA,0\nB,0\nC,0\nD,0\nE,4\nF,4\nG,5\nH,5", turn, "max_turns = 5");
    assert!(
        lab.column("findings", "kind").iter().all(|kind| !kind.ends_with("card")),
        "{}",
        lab.report()
    );
}
