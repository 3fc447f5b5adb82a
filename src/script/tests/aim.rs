//! What `mcts` plays for.

use super::{assert_explained, play};

/// Six points and second place, or one point and the game.
const DILEMMA: &str = "if choose(1, { 'share', 'grab' }) == 'share' then { 6, 7 } else { 1, 0 }";

fn score(fields: &str, ending: &str) -> Result<f64, String> {
    let script =
        format!("return {{ players = 2,\n{fields}\nturn = function() return {ending} end }}");
    play(&script, "trials = 20\nparams.seat_1 = 'mcts'", b"")
}

#[test]
fn rivals_play_to_win_unless_the_script_says_otherwise() {
    assert_eq!(score("", DILEMMA), Ok(1.0));
    assert_eq!(score("aim = 'win',", DILEMMA), Ok(1.0));
    assert_eq!(score("aim = 'score',", DILEMMA), Ok(6.0));
}

/// The gamble mostly loses, but is worth 23.5 points to the other option's sure 1.
#[test]
fn scores_with_a_constant_sum_are_played_for() {
    let stakes = "if choose(1, { 'safe', 'gamble' }) == 'safe' then { 1, -1 }
        elseif chance(0.25) then { 100, -100 } else { -2, 2 }";
    assert_ne!(score("", stakes), Ok(1.0));
    assert_eq!(score("aim = 'win',", stakes), Ok(1.0));
}

#[test]
fn the_score_decides_where_the_winner_is_certain() {
    for (rival, scale) in [(0.0, 1.0), (9.0, 1.0), (0.0, 1e-9), (9.0, 1e9)] {
        let ending = format!("{{ choose(1, {{ 1, 4, 2, 3 }}) * {scale:e}, {rival} * {scale:e} }}");
        assert!((score("aim = 'win',", &ending).unwrap() / scale - 4.0).abs() < 1e-9, "{ending}");
    }
}

#[test]
fn only_text_is_taken_for_the_aim() {
    for own in ["aim = function() end,", "aim = 3,", "arm = 'long', aims = {},"] {
        assert_eq!(score(own, DILEMMA), Ok(1.0), "{own}");
    }
    assert_explained(score("aim = 'points',", DILEMMA), "g.luau:2", "\"win\" or \"score\"");
}
