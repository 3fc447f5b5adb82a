//! A trial that had to give the same result as another is no further evidence.

use crate::lab::Lab;

/// Five deals of the Turtle, or lines of a book.
fn lab(experiment: &str) -> Lab {
    let lab = Lab::new(&format!("figures = []\n{experiment}"));
    let deal = |step: usize| {
        let kinds = (0..144).map(|slot| (1 + slot * step % 149 % 144).to_string());
        let order = itertools::sorted(kinds.zip(0..)).map(|(_, slot): (_, usize)| 1 + slot / 4);
        itertools::join(order, " ") + "\n"
    };
    let deals = [7, 11, 23, 31, 47].map(deal).concat();
    lab.write("twice.txt", deals.repeat(2));
    lab.write("deals.txt", deals);
    lab.write("book.txt", "f5d6c3d3\nf5f6e6f4\nf5d6c5f4");
    lab.ok("run e.toml");
    lab
}

fn widths(lab: &Lab, table: &str) -> Vec<f64> {
    let (lows, highs) = (lab.numbers(table, "ci_low"), lab.numbers(table, "ci_high"));
    highs.iter().zip(lows).map(|(high, low)| high - low).collect()
}

#[track_caller]
fn assert_as_wide(once: &Lab, often: &Lab, table: &str) {
    let (once, often) = (widths(once, table), widths(often, table));
    let is_same = |(a, b): (&f64, &f64)| (a - b).abs() < 1e-6 || (a.is_nan() && b.is_nan());
    assert!(once.iter().zip(&often).all(is_same), "{once:?} {often:?}");
}

#[test]
fn more_seeds_trials_or_lines_of_the_same_deals_add_nothing() {
    let policies =
        "grid.policy = [{ kind = 'formula', score = 'height' }, { kind = 'formula', score = 'x' }]
        baseline.policy.score = 'x'";
    for (cells, tables) in
        [("method = 'solve'", &["summary"][..]), (policies, &["summary", "comparisons"])]
    {
        let run = |deals: &str, more: &str| {
            lab(&format!("game = 'shanghai'\nparams.deals = '{deals}.txt'\n{cells}\n{more}"))
        };
        let once = run("deals", "");
        for often in [run("deals", "seeds = [1, 2, 3]\ntrials = 20"), run("twice", "")] {
            tables.iter().for_each(|table| assert_as_wide(&once, &often, table));
            assert!(often.report().contains("(worth 5 distinct)"));
        }
    }
}

#[test]
fn one_deal_is_one_trial_for_each_seed() {
    let solve = "game = 'shanghai'\nmethod = 'solve'\nparams.deal = 3\nseeds = [1, 2, 3]";
    let [once, often] = [1, 20].map(|trials| lab(&format!("{solve}\ntrials = {trials}")));
    assert_as_wide(&once, &often, "summary");
    assert_as_wide(&once, &often, "by_seed");
}

#[test]
fn fresh_choices_on_a_fixed_deal_count() {
    for cells in [
        "game = 'shanghai'\nparams.deals = 'deals.txt'",
        "game = 'shanghai'\nparams = { deal = 3, policy = { kind = 'formula', score = 'noise*x' } }",
        "game = 'othello'\nparams = { openings = 'book.txt', first = 'first_legal' }",
        "game = 'tictactoe'\nparams = { first = 'perfect', second = 'perfect' }",
    ] {
        let lab = lab(&format!("{cells}\ntrials = 100"));
        assert!(widths(&lab, "summary")[0] < 0.2 && !lab.report().contains("distinct)"), "{cells}");
    }
}

const FORCED: &str = "game = 'othello'
    params = { openings = 'book.txt', first = 'first_legal', second = 'first_legal' }";

#[test]
fn a_match_with_no_luck_decides_no_test_and_refutes_no_claim() {
    let forced = "game = 'tictactoe'\nparams = { first = 'first_legal', second = 'first_legal' }";
    let lab = lab(&format!(
        "{forced}\ntrials = 500\nsprt = {{ elo0 = 0, elo1 = 50 }}
        claims = [{{ source = 's', metric = 'first_wins', value = 0.6 }}]"
    ));
    assert_eq!(lab.column("sprt", "verdict"), ["undecided"]);
    assert_eq!(lab.column("claims", "inconclusive"), ["true"]);
}

#[test]
fn a_book_played_again_rates_no_closer() {
    let [once, often] = [3, 60].map(|trials| lab(&format!("{FORCED}\ntrials = {trials}")));
    assert_as_wide(&once, &often, "summary");

    let players = "players = ['first_legal', { kind = 'first_legal', label = 'twin' }]";
    let [once, often] = [3, 60].map(|trials| {
        lab(&format!(
            "game = 'othello'\ntrials = {trials}\n[tournament]\nopenings = 'book.txt'\n{players}"
        ))
    });
    assert_as_wide(&once, &often, "ratings");
}

#[test]
fn a_script_with_no_luck_is_one_trial() {
    let script = "return { players = 2, strategies = {
            last = function(options) return options[#options] end,
            dice = function(options) return options[roll(#options)] end },
        turn = function()
            local sum = choose(1, { 1, 2 }) + choose(2, { 0, 4 }) + roll(1)
            return win(if chance(1) and sum == 3 then 2 else 1)
        end }";
    for (players, is_forced) in [
        ("params.everyone = 'first_legal'", true),
        ("params = { seat_1 = 'perfect', seat_2 = 'last' }", true),
        ("tournament.players = ['first_legal', 'last']", true),
        ("params.everyone = 'perfect'", false),
        ("params = { seat_1 = 'last', seat_2 = 'random' }", false),
        ("params = { seat_1 = 'last', seat_2 = 'dice' }", false),
        ("params = { seat_1 = 'last', seat_2 = 'mcts' }", false),
        ("params.everyone = { kind = 'last', error = 0.001 }", false),
    ] {
        let lab = Lab::new(&format!("game = 'g.luau'\nfigures = []\ntrials = 40\n{players}"));
        lab.write("g.luau", script);
        lab.ok("run e.toml");
        assert_eq!(lab.report().contains("distinct"), is_forced, "{players}");
    }
}
