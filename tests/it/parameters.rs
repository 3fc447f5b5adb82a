//! A script's richer parameters: a card's stats, lists, and what each seat brings.

use crate::lab::Lab;

const CARDS: &str =
    "Name,Cost,Victory Points,Rare\nWolf Rider,2,1,\n\"Jace, Mage\",7,,TRUE\nImp,1,0,\nImp,1,0,\n";
const TOTAL: &str = "return { players = 1, params = { cards = 'cards.csv' }, turn = function(_, p)
    local sum = 0
    for _, card in p.cards do sum += card.cost + 100 * (card.victory_points or 0) + (if card.rare then 1000 else 0) end
    return { sum }
end }";

fn with_cards(settings: &str) -> Lab {
    let lab = Lab::new(&format!("game = 'g.luau'\nmethod = 'exact'\n{settings}"));
    lab.write("g.luau", TOTAL);
    lab.write("cards.csv", CARDS);
    lab.write("other.csv", "name,cost\nImp,3\n");
    lab
}

fn scores(lab: &Lab) -> Vec<f64> {
    lab.ok("run e.toml");
    (0..lab.column("cells", "cell").len()).map(|cell| lab.value(cell, "score_1")).collect()
}

#[test]
fn a_stat_goes_wherever_a_parameter_does() {
    for (settings, expected) in [
        ("", &[1111.0][..]),
        ("params.'cards.Wolf Rider.cost' = 5", &[1114.0]),
        ("params.cards.wolf_rider.COST = 2.5", &[1111.5]),
        ("grid.'cards.Jace, Mage.victory_points' = [1, 2]", &[1211.0, 1311.0]),
        ("grid.cards.Imp.cost = { from = 0, to = 2, step = 2 }", &[1109.0, 1113.0]),
        ("grid.'cards.Imp.cost, cards.Jace_Mage.rare' = [[2, false]]", &[113.0]),
        ("cases = [{ cards.Imp.cost = 2 }, {}]\nwhere = 'cards.Imp.cost < 2'", &[1111.0]),
        ("tune = { metric = 'score_1', ranges.cards.Imp.cost = [0, 4] }", &[1117.0]),
    ] {
        assert_eq!(scores(&with_cards(settings)), expected, "{settings}");
    }
    let lab = with_cards("headline = 'An imp for {cards.Imp.cost} makes {score_1 | 0}.'");
    assert!(lab.ok("run e.toml").stdout.contains("An imp for 1 makes 1,111."));
    lab.ok("run e.toml --set cards.Imp.cost=2");
    assert_eq!(lab.value(0, "score_1"), 1113.0);
    assert!(lab.ok("games g.luau").stdout.contains("Jace, Mage"));
}

#[test]
fn a_stat_that_is_not_set_has_the_value_in_the_cells_own_list() {
    let lab = with_cards(
        "cases = [{}, { cards = 'other.csv' }, { cards = 'other.csv', 'cards.Imp.cost' = 9 }]",
    );
    assert_eq!(scores(&lab), [1111.0, 3.0, 9.0]);
    assert_eq!(lab.numbers("cells", "cards.Imp.cost"), [1.0, 3.0, 9.0]);
}

#[test]
fn a_stat_that_cannot_be_set_is_refused() {
    for (settings, words) in [
        ("params.cards.Imq.cost = 1", "did you mean `Imp`"),
        ("grid.'cards.Imp.cots' = [1]", "did you mean `cost`"),
        ("params.cards.Imp = 1", "names no column"),
        ("params.cards.Imp.cost = 'one'", "whole number"),
        ("tune = { metric = 'score_1', ranges.cards.Imq.cost = [0, 4] }", "did you mean `Imp`"),
        ("params = { cards = 'other.csv', 'cards.Wolf Rider.cost' = 1 }", "`other.csv` has no"),
    ] {
        let call = with_cards(settings).call("run e.toml");
        assert!(
            call.status == 2 && call.stderr.contains("e.toml:3:") && call.stderr.contains(words),
            "{}",
            call.stderr
        );
    }
}

#[test]
fn a_list_keeps_its_order_and_is_checked_item_by_item() {
    let lab = Lab::new("game = 'g.luau'\nmethod = 'exact'\ngrid.digits = [[1, 2], [2, 1, 2], []]");
    let params = "{ digits = { default = { 7 }, max = 9 }, suits = { default = {}, choices = { 'red', 'black' } } }";
    let turn = "function(_, p) return { tonumber('0' .. table.concat(p.digits)) + #p.suits } end";
    lab.write("g.luau", format!("return {{ players = 1, params = {params}, turn = {turn} }}"));
    assert_eq!(scores(&lab), [12.0, 212.0, 0.0]);
    assert_eq!(lab.column("cells", "digits"), ["[1, 2]", "[2, 1, 2]", "[]"]);
    for (setting, words) in [
        ("digits=[10]", "up to 9"),
        ("digits=3", "list of lists"),
        ("digits=['one']", "a number"),
        ("suits=['blak']", "did you mean `black`"),
    ] {
        let call = lab.call(&format!("run e.toml --set \"{setting}\""));
        assert!(call.status == 2 && call.stderr.contains(words), "{}", call.stderr);
    }
}

#[test]
fn each_seat_has_its_own_value_or_else_everyones() {
    let lab = Lab::new(
        "game = 'g.luau'\nmethod = 'exact'\n[params]\ndeck = 'b.csv'\nseat_3 = { deck = 'a.csv', bonus = 30 }\n\
        everyone.bonus = 10\n[grid]\nseat_3 = ['random', 'first_legal']",
    );
    let params = "{ deck = { default = 'a.csv', per_seat = true }, bonus = { default = 0, per_seat = true } }";
    // Seats 1 and 2 have one file, and each draws from its own copy.
    let turn = "function(_, p) local s = {} for i, deck in p.deck do s[i] = draw(deck).power + p.bonus[i] end return s end";
    lab.write("g.luau", format!("return {{ players = 3, params = {params}, turn = {turn} }}"));
    lab.write("a.csv", "name,power\nimp,1");
    lab.write("b.csv", "name,power\nogre,2");
    lab.ok("run e.toml");
    for cell in 0..2 {
        assert_eq!(
            [1, 2, 3].map(|seat| lab.value(cell, &format!("score_{seat}"))),
            [12.0, 12.0, 31.0]
        );
    }
}

#[test]
fn a_tournament_of_decks_tells_the_seat_from_the_deck_and_finds_the_circle() {
    let decks = "[{ deck = 1 }, { deck = 2 }, { deck = 3 }]";
    let lab = Lab::new(&format!(
        "game = 'g.luau'\nparams.everyone = 'first_legal'\ntournament.players = {decks}"
    ));
    let turn = "function(_, p)
        local edge = { { 0, 0.1, -0.2 }, { -0.1, 0, 0.3 }, { 0.2, -0.3, 0 } }
        return win(if chance(0.6 + edge[p.deck[1]][p.deck[2]]) then 1 else 2)
    end";
    lab.write("g.luau", format!("return {{ players = 2, params = {{ deck = {{ default = 1, per_seat = true }} }}, turn = {turn} }}"));
    let call = lab.ok("run e.toml");
    assert!(
        call.stdout.contains("deck 1 beats deck 2, deck 2 beats deck 3 and deck 3 beats deck 1")
    );
    for (cell, points) in [0.6, 0.3, 0.8].into_iter().enumerate() {
        assert!((lab.value(cell, "match_points") - points).abs() < 0.015);
        assert!((lab.value(cell, "seat_1_points") - 0.6).abs() < 0.015);
    }
    let mix = lab.numbers("ratings", "mix");
    assert!(
        mix.iter()
            .zip([3.0, 2.0, 1.0])
            .all(|(weight, sixths)| (weight - sixths / 6.0).abs() < 0.03)
    );
    assert!(lab.path("outputs/e/figures/matchups.svg").exists());
}

#[test]
fn with_more_seats_an_entrant_meets_no_copy_of_itself() {
    let lab = Lab::new(
        "game = 'g.luau'\ntrials = 120\ntournament.players = [{ side = 1 }, { side = 2 }, { side = 3 }, { side = 4 }]",
    );
    // The first seat wins whatever its side, and after that the higher side.
    let turn = "function(_, p) local a, b, c = unpack(p.side) assert(a ~= b and b ~= c and a ~= c) return { 9, b, c } end";
    lab.write("g.luau", format!("return {{ players = 3, params = {{ side = {{ default = 1, per_seat = true }} }}, turn = {turn} }}"));
    lab.ok("run e.toml");
    for cell in 0..6 {
        assert!((lab.value(cell, "match_points") - 1.0 / 3.0).abs() < 1e-12);
        assert_eq!(lab.value(cell, "seat_1_points"), 1.0);
    }
}
