//! The answer that opens a report, and the tables and figures of an author's own design.

use crate::lab::{Lab, assert_refused};

const WOLVES: &str = "game = 'werewolf'\nmethod = 'exact'\nshow = 'village_wins'\nparams = { knights = 0, wolves = 1 }\n";

fn answer(experiment: &str) -> String {
    let lab = Lab::new(experiment);
    let said = lab.ok("run e.toml").stdout.trim().to_owned();
    assert!(
        lab.report().replace('\\', "").starts_with(&format!("# e\n\n{said}\n")),
        "{}",
        lab.report()
    );
    said
}

#[test]
fn the_headline_fits_the_shape_of_the_experiment() {
    let shanghai = "game = 'shanghai'\ntrials = 20_000\nkeep_trials = false\n";
    let answers = [
        shanghai.to_owned(),
        format!("{shanghai}grid.policy.centre = [-3, 0, 0.3]\nbaseline.policy.centre = 0"),
        format!("{shanghai}grid.policy.centre = [0, 0.001]\nbaseline.policy.centre = 0"),
        format!("{shanghai}grid.policy.centre = [0, 0.001, 0.002]"),
        format!("{shanghai}grid.policy = ['random', 'expert']\ngrid.layout = ['turtle', 'cairn']"),
        format!("{shanghai}breakdowns = [{{ metric = 'cleared', by = 'many' }}]\nmetrics.many = 'opening_pairs > 12'"),
        format!("{WOLVES}grid.players = {{ from = 5, to = 12, step = 1 }}"),
        format!("{WOLVES}grid.players = [5, 6, 7]\nband = {{ metric = 'village_wins', from = 0.45, to = 0.55 }}"),
        format!("{WOLVES}claims = [{{ source = 'A', metric = 'village_wins', value = 0.9, rounded_to = 0.01 }}]"),
        format!("{WOLVES}tune = {{ metric = 'village_wins', goal = 0.6, ranges.players = [4, 12] }}"),
        "game = 'tictactoe'\nparams = { first = 'search', second = { kind = 'search', pruning = 'minimax' }, swap = true, opening_plies = 3 }\ntrials = 300".to_owned(),
        "game = 'tictactoe'\nparams.second = 'perfect'\ntrials = 300".to_owned(),
        "game = 'nim'\ntrials = 300".to_owned(),
        "game = 'tictactoe'\ntrials = 200\ntournament = { players = ['random', 'search', 'perfect'], opening_plies = 2 }".to_owned(),
        "game = 'tictactoe'\nmethod = 'solve'\nparams = { width = 4, height = 4 }".to_owned(),
        "game = 'tictactoe'\nmethod = 'solve'\ngrid = { width = [3, 4], misere = [false, true] }".to_owned(),
        "game = 'tictactoe'\nmethod = ['solve', 'diagnose']\ntrials = 5\nparams.ladder = 1\ngrid.width = [3, 4]".to_owned(),
    ];
    insta::assert_snapshot!(answers.map(|experiment| answer(&experiment)).join("\n"));
}

/// With one wolf and no knight the village must find it in time: 1 − (4/5)(2/3) among five.
#[test]
fn placeholders_are_filled_from_the_results() {
    let said = answer(&format!(
        "{WOLVES}grid.players = [3, 5]\nbaseline.players = 3\nlabels.'players = 3' = 'a trio'
        headline = '''{{{{{{village_wins at players = 5 | 3}}}}}} {{difference village_wins | 1}};
        {{setup at lowest = 'village_wins'}}, {{players at highest = 'village_wins'}}, {{count}}, {{median village_wins | 0}}'''"
    ));
    assert_eq!(said, "{46.667%} +13.3 points; a trio, 5, 2, 40%");
}

#[test]
fn a_placeholder_that_picks_nothing_is_refused_at_its_line() {
    let grid = "\ngrid.players = [7, 9]";
    for (line, expected) in [
        ("headline = '{village_wins at players = 8}'", "matches no cell"),
        ("headline = '{village_wins}'", "picks 2 cells"),
        ("headline = '{vilage_wins}'", "village_wins"),
        ("headline = '{village_wins at players}'", "cannot be read"),
        ("headline = '{difference days at players = 7}'", "needs a baseline"),
        ("headline = '{days at players = 7 | wide}'", "no style"),
        ("headline = 'a } b'", "no partner"),
        ("macros.gain2 = 'x'", "only the letters"),
        ("labels.vilage_wins = 'x'", "village_wins"),
        ("labels.'players = 8' = 'x'", "is never"),
        ("best = { metric = 'village_wins', goal = 50 }", "0.5"),
        ("tables = [{ columns = ['player'] }]", "players"),
        ("tables = [{ label = '}\\input' }]", "letters"),
        ("figures = [{ at.players = [7, 8] }]", "matches no cell"),
        ("figures = [{ order = [9, 8] }]", "no series"),
        ("figures = [{ kind = 'bars', y_range = [0, 100] }]", "write 1"),
    ] {
        assert_refused("werewolf", &format!("{line}{grid}"), expected);
    }
}

#[test]
fn a_setting_may_take_away_what_a_headline_needs() {
    let lab =
        Lab::new(&format!("{WOLVES}grid.players = [7, 9]\nheadline = '{{days at players = 7}}'"));
    assert!(lab.ok("run e.toml --set players=3 --set trusted=0").stdout.contains("33.33%"));
    assert_eq!(lab.column("summary", "trusted")[0], "0");
}

#[test]
fn the_best_is_found_in_each_group_and_its_equals_are_named() {
    let lab = Lab::ran(
        "game = 'werewolf'\nmethod = 'exact'\ngrid = { players = [9, 15], wolves = [1, 2, 3] }\nbest = { metric = 'village_wins', goal = 0.3, per = 'players' }",
    );
    let fairest = |first: usize| {
        (first..first + 3)
            .min_by_key(|&cell| (1e9 * (lab.value(cell, "village_wins") - 0.3).abs()) as u64)
            .unwrap()
    };
    assert_eq!(lab.numbers("best", "cell"), [0, 0, 3, 3].map(|first| fairest(first) as f64));

    let said = answer("game = 'shanghai'\ngrid.policy.centre = [-3, 0.6, 0.61]\nbest = 'cleared'");
    assert!(said.contains("cannot be told from centre 0.6") && !said.contains("−3"), "{said}");
}

#[test]
fn one_definition_gives_three_tables() {
    let lab = Lab::ran(
        "game = 'werewolf'\nmethod = 'exact'\nparams.knights = 0\ngrid = { wolves = [1, 2], players = [5, 7] }\nmacros.Five = '{village_wins at wolves = 1, players = 5 | 0}'
        [[tables]]\nname = 'own'\ncaption = 'Of {count} tables.'\nlabel = 'tab:own'\nacross = 'wolves'\nmark = 0.2\ndigits = 1
        columns = [{ name = 'players', heading = 'n' }, 'village_wins']",
    );
    let files = ["tables/own.md", "tables/own.csv", "tables/own.tex", "macros.tex"];
    insta::assert_snapshot!(files.map(|name| lab.read(&format!("outputs/e/{name}"))).join("\n"));
}

#[test]
fn a_figure_keeps_its_order_and_saves_its_data() {
    let lab = Lab::ran(&format!(
        "{WOLVES}grid = {{ players = [3, 5, 7], wolves_win = ['parity', 'majority'] }}
        figures = [{{ name = 'f', kind = 'bars', x = 'players', at.players = [3, 5], order = [5, 3, 'majority'], values = true }}]"
    ));
    let data = lab.read("outputs/e/figures/f.csv");
    let (head, rows) = data.split_once('\n').unwrap();
    assert_eq!(head, "cell,setup,series,players,estimate,ci_low,ci_high");
    assert_eq!(Vec::from_iter(rows.lines().map(|row| &row[..1])), ["3", "1", "2", "0"]);
    assert!(data.contains(&lab.value(2, "village_wins").to_string()));
    assert!(lab.read("outputs/e/figures/f.svg").contains("<title>46.7%</title>"));
}

#[test]
fn tables_need_no_join() {
    let lab = Lab::ran(
        "game = 'werewolf'\nmethod = 'exact'\nshow = 'days'\nbaseline = 'a'\ncases = [{ label = 'a', players = 9 }, { label = 'b', players = 11 }]
        tune = { at = 'b', metric = 'days', generations = 2, population = 4, ranges.knights = [0, 2] }",
    );
    let first = |name: &str| lab.column("comparisons", name).swap_remove(0);
    assert_eq!(
        ["label", "players", "baseline_label", "baseline_players"].map(first),
        ["b", "11", "a", "9"]
    );
    assert_eq!(lab.numbers("tuning", "generation"), [1.0; 3]);
    assert_eq!(
        lab.numbers("tuning", "estimate").into_iter().fold(0.0, f64::max),
        lab.value(1, "days")
    );
}

/// The report on a game for two whose one turn is this.
fn on_script(turn: &str, experiment: &str) -> (Lab, String) {
    let lab = Lab::new(&format!("game = 'g.luau'\ntrials = 2000\n{experiment}"));
    lab.write("g.luau", format!("return {{ players = 2, turn = function(s) {turn} end }}"));
    let call = lab.ok("run e.toml");
    (lab, call.stdout + &call.stderr)
}

#[test]
fn games_that_never_end_are_warned_of_when_computed() {
    let turn = "s.stuck = s.stuck or chance(0.3) if not s.stuck then return win(roll(2)) end";
    let (lab, _) = on_script(turn, "method = 'exact'");
    assert!(lab.warns(&lab.ok("run e.toml"), "did not end (30.00% of the games)"));
}

#[test]
fn a_team_has_a_result_and_no_draws() {
    let wins = |odds| format!("return if chance({odds}) then win(1, 2) else {{ 0, 0 }}");
    for (turn, method, expected) in [
        (wins(0.125), "exact", "The team's wins: 12.50%"),
        (wins(0.5), "exact", "The team's wins: 50.00%"),
        (wins(0.0), "simulate", "The team's score: 0.0"),
        ("local n = roll(6) return { n, n }".to_owned(), "exact", "The team's score: 3.5"),
    ] {
        let (lab, said) = on_script(&turn, &format!("method = '{method}'"));
        assert!(said.starts_with(expected) && !lab.report().contains("draws"), "{said}");
        assert!((lab.value(0, "draws") - 1.0).abs() < 1e-9);
    }
}

#[test]
fn rivals_who_always_draw_are_no_team() {
    let rivals = "if choose(1, { 'hold', 'slip' }) == 'slip' then return { -1, 1 } end";
    for turn in [format!("{rivals} return {{ 0, 0 }}"), "return tie()".to_owned()] {
        let (lab, _) =
            on_script(&turn, "method = ['exact', 'simulate']\nparams.everyone = 'first_legal'");
        assert!(lab.report().contains("| draws") && !lab.report().contains("team"));
    }
}
