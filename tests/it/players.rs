//! The players that are trained, as an experiment names them and a report describes them.

use crate::lab::Lab;

const LEARNED: &str = "{ kind = 'learned', practice = 0.001 }";
const STRATEGIES: &str = "game.strategies = {
    cautious = { params = { pick = 1 }, choose = function(options, seen, params) return options[params.pick] end },
    opener = function(options, seen) return if seen.player == 1 then options[1] else error('not this seat') end,
}";
/// Whoever takes the second option wins, unless both do the same.
const DUEL: &str = "local picks = {}
for player = 1, 2 do picks[player] = choose(player, { 'low', '<b>*high*' }, { player = player }) end
return if picks[1] == picks[2] then tie() else win(if picks[1] == 'low' then 2 else 1)";
const SOLITAIRE: &str = "return { choose(1, { 2, 7 }, { player = 1 }) + params.bonus }";

fn lab(players: usize, turn: &str, strategies: &str, settings: &str) -> Lab {
    let lab = Lab::new(&format!("game = 'g.luau'\ntrials = 20\n{settings}"));
    let head = format!("local game = {{ players = {players}, params = {{ bonus = 0 }} }}");
    lab.write(
        "g.luau",
        format!("{head}\n{strategies}\nfunction game.turn(s, params)\n{turn}\nend\nreturn game"),
    );
    lab
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in\n{text}"));
}

#[test]
fn the_report_sets_a_rival_against_random_play_and_each_strategy() {
    let lab = lab(2, DUEL, STRATEGIES, &format!("params.seat_1 = {LEARNED}"));
    assert_has(&lab.ok("run e.toml").stderr, &["e needs 1 training"]);
    assert_has(
        &lab.report(),
        &[
            "## Training",
            "figures/learning.svg",
            "was kept",
            "last quarter",
            "| cautious",
            "fails in some seat",
            "times a game",
            "exploitability",
        ],
    );
    assert!(!lab.read("outputs/e/report.html").contains("<b>*high*"));
    let opponents = lab.column("training", "opponent");
    assert_eq!(opponents[..3], ["random", "cautious", "opener"]);
    assert_eq!((opponents.len(), lab.numbers("training", "kept").iter().sum::<f64>()), (24, 3.0));
    assert!(!lab.ok("run e.toml").stderr.contains("training"));
    assert_eq!(lab.ok("replay e.toml").stderr, "");
    lab.ok("clean");
    assert_has(&lab.ok("verify e.toml").stderr, &["needs 1 training", "verified"]);
    assert_has(&lab.ok("replay e.toml").stderr, &["trained first"]);
}

#[test]
fn a_lone_player_is_set_beside_the_scores_of_the_others() {
    let lab = lab(1, SOLITAIRE, STRATEGIES, &format!("params.everyone = {LEARNED}"));
    lab.ok("run e.toml");
    let report = lab.report();
    let row = report.lines().find(|line| line.starts_with("| cautious")).unwrap();
    assert!(row.split('|').nth(2).unwrap().trim().starts_with('2'), "{row}");
    assert_eq!(lab.column("training", "opponent"), ["null"; 8]);
    assert!(lab.numbers("training", "estimate").iter().all(|score| (2.0..=7.0).contains(score)));
}

#[test]
fn a_grid_over_a_rule_is_counted_first_and_reported_briefly() {
    let settings = format!("params.everyone = {LEARNED}\ngrid.bonus = [0, 10, 20, 30]");
    let lab = lab(1, SOLITAIRE, "", &settings);
    assert_has(&lab.ok("check e.toml").stdout, &["needs 4 trainings"]);
    assert!(!lab.path("outputs").exists());
    assert_has(&lab.ok("run e.toml").stderr, &["needs 4 trainings"]);
    assert_has(&lab.report(), &["needs 4 trainings", "| bonus 30", "still improving"]);
    assert!(!lab.report().contains("times a game"));
    assert!(lab.value(3, "score_1") >= 32.0);
}

#[test]
fn a_game_that_never_ends_is_trained_and_said_to_be() {
    let settings = format!("params.everyone = {LEARNED}\nparams.max_turns = 5");
    let lab = lab(1, "choose(1, { 'a', 'b' })", "", &settings);
    lab.ok("run e.toml");
    assert_has(&lab.report(), &["None of its games ended", "no game ended"]);
}

#[test]
fn they_enter_tournaments_beside_a_search_that_follows_a_strategy() {
    let master = "{ kind = 'master', practice = 0.001, playouts = 4 }";
    let search = "{ kind = 'mcts', playouts = 4, rollout = 'cautious' }";
    let lab =
        lab(2, DUEL, STRATEGIES, &format!("tournament.players = [{LEARNED}, {master}, {search}]"));
    assert_has(&lab.ok("run e.toml").stderr, &["needs 1 training\n"]);
    assert_eq!(lab.column("ratings", "player").len(), 3);
    assert_has(&lab.report(), &["The player mcts plays"]);
}

#[test]
fn slips_are_refused_at_their_line() {
    for (line, expected) in [
        ("params.seat_1 = { kind = 'learned', teacher = 'cautius' }", "did you mean `cautious`"),
        ("params.seat_1 = { kind = 'mcts', rollout = 'cautius' }", "did you mean `cautious`"),
        ("params.seat_1 = { kind = 'master', practice = 0 }", "a number from"),
        ("params.seat_1 = { kind = 'learned', playouts = 5 }", "has no `playouts`"),
        ("params.seat_2 = 'master'\nmethod = 'exact'", "those of `master` are not known"),
        ("figures = [{ kind = 'learning' }]", "needs a trained player"),
    ] {
        let call = lab(2, DUEL, STRATEGIES, line).call("run e.toml");
        assert_has(&call.stderr, &["e.toml:3:", expected]);
        assert_eq!(call.status, 2);
    }
}

#[test]
fn a_scripts_own_names_win() {
    let strategies = "game.strategies = {
        learned = function(options) return 2 end,
        master = {
            params = { practice = 1, teacher = false, rollout = 'never' },
            choose = function(options, seen, params) return options[params.practice] end,
        },
    }";
    let cases =
        "cases = [{ everyone = 'learned' }, { everyone = { kind = 'master', practice = 2 } },
        { everyone = { kind = 'mcts', playouts = 20 } }]";
    let lab = lab(1, SOLITAIRE, strategies, cases);
    assert!(!lab.ok("run e.toml").stderr.contains("training"));
    assert_eq!([0, 1, 2].map(|cell| lab.value(cell, "score_1")), [2.0, 7.0, 7.0]);
}

#[test]
fn a_person_meets_the_best_player_in_the_cache() {
    let lab = lab(2, DUEL, STRATEGIES, "params.seat_2 = 'cautious'");
    let play = |arguments: &str| {
        let call = lab.typed(&format!("play {arguments}"), "hint\n1\n");
        assert_has(&call.stdout, &["Try ", "player 2 chooses"]);
        call.stderr
    };
    assert_has(&play("g.luau"), &["come from `mcts`", "--train"]);
    assert!(!lab.path("outputs").exists());
    assert_has(&play("g.luau --train=0.002"), &["trained first", "`master`, with practice 0.002"]);
    play("g.luau --train=0.001");
    assert_eq!(
        play("g.luau"),
        "note: any opponents and the hints come from `master`, with practice 0.002\n"
    );
    assert_eq!(play("e.toml"), "note: the hints come from `master`, with practice 0.002\n");
    assert_has(&play("g.luau --set bonus=1"), &["come from `mcts`"]);
    assert_eq!(lab.call("play g.luau --train=0").status, 2);
}
