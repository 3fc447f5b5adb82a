//! Games of awkward shapes whose best score is known, which a little practice must nearly reach.

use super::estimate;

/// The mean of a metric, where `everyone` is the inside of a player's table.
fn mean(script: &str, everyone: &str, metric: &str) -> f64 {
    let settings = format!("trials = 200\nparams.everyone = {{ {everyone} }}");
    estimate(script, &settings, b"", metric).unwrap().value
}

#[track_caller]
fn assert_learns(script: &str, practice: f64, least: f64) {
    let score = mean(script, &format!("kind = 'learned', practice = {practice}"), "score_1");
    assert!(score >= least, "{score}");
}

#[test]
fn it_plays_to_win_unless_the_script_says_otherwise() {
    for (aim, wins) in [("nil", 1.0), ("'score'", 0.0)] {
        let script = format!(
            "return {{ players = 2, aim = {aim}, turn = function()
                return if choose(1, {{ 'share', 'grab' }}) == 'share' then {{ 6, 7 }} else {{ 1, 0 }}
            end }}"
        );
        for kind in ["learned", "master"] {
            assert_eq!(mean(&script, &format!("kind = '{kind}', practice = 0.02"), "wins_1"), wins);
        }
    }
}

#[test]
fn it_finds_the_best_of_hundreds_of_tables() {
    let script = "return { players = 1, turn = function()
        local options, wanted = {}, roll(3)
        for suit = 1, 3 do for rank = 1, 100 do table.insert(options, { suit = `s{suit}`, rank = rank }) end end
        local card = choose(1, options, { wanted = `s{wanted}` })
        return { if card.suit == `s{wanted}` then card.rank else 0 }
    end }";
    assert_learns(script, 0.1, 85.0);
}

#[test]
fn each_of_32_players_learns_to_follow_its_own_card() {
    let script = "return { players = 32, turn = function()
        local scores = {}
        for player = 1, 32 do
            local card = draw({ 'red', 'green', 'blue' }, player)
            scores[player] = if choose_secretly(player, { 'red', 'green', 'blue' }) == card then 1 else 0
        end
        return scores
    end, aim = 'score' }";
    assert_learns(script, 0.05, 0.95);
}

#[test]
fn partners_agree_on_a_signal() {
    let script = "return { players = 2, turn = function()
        local secret = roll(2, 1)
        choose(1, { 'nod', 'wink' })
        local score = if choose(2, { 1, 2 }) == secret then 1 else 0
        return { score, score }
    end }";
    assert_learns(script, 0.05, 0.95);
}

#[test]
fn it_counts_the_cards_of_a_deck_that_was_shuffled_by_hand() {
    let script = "return { players = 1, turn = function()
        local deck = { 'a', 'b', 'c', 'd', 'e', 'f', 'g' }
        for last = #deck, 2, -1 do
            local other = roll(last, {})
            deck[last], deck[other] = deck[other], deck[last]
        end
        for place = 1, 6 do announce(deck[place]) end
        return { if choose(1, { 'a', 'b', 'c', 'd', 'e', 'f', 'g' }) == deck[7] then 1 else 0 }
    end }";
    assert_learns(script, 0.05, 0.95);
}

/// Random play scores 500.
#[test]
fn it_learns_from_a_game_of_a_thousand_moves() {
    let script = "return { players = 1, setup = function() return { moves = 0, score = 0 } end, turn = function(s)
        local coin = draw({ 'heads', 'tails' })
        s.score += if choose(1, { 'heads', 'tails' }) == coin then 1 else 0
        s.moves += 1
        return s.moves == 1000 and { s.score }
    end }";
    assert_learns(script, 0.1, 950.0);
}

/// Random play would need about 3^30 turns.
#[test]
fn it_ends_a_game_that_random_play_never_does() {
    let script = "return { players = 1, setup = function() return { height = 0, turns = 0 } end, turn = function(s)
        s.height = if choose(1, { 'climb', 'jump', 'slide' }) == 'climb' then s.height + 1 else 0
        s.turns += 1
        return s.height == 30 and { -s.turns }
    end }";
    assert_learns(script, 0.05, -31.0);
}

/// Nothing but the teacher tells of the lock's twelve digits, and the teacher then takes the lesser prize.
#[test]
fn it_starts_from_a_teacher_and_then_does_better() {
    let script = "local function digit(place) return place * place % 5 + 1 end
    return { players = 1, turn = function()
        for place = 1, 12 do
            if choose(1, { 1, 2, 3, 4, 5 }, { place = place }) ~= digit(place) then return { 0 } end
        end
        return { if choose(1, { 'silver', 'gold' }) == 'gold' then 2 else 1 }
    end, strategies = { locksmith = function(options, seen) return if seen then digit(seen.place) else 'silver' end } }";
    let score =
        |teacher| mean(script, &format!("kind = 'learned', practice = 0.2{teacher}"), "score_1");
    let (taught, alone) = (score(", teacher = 'locksmith'"), score(""));
    assert!(taught > 1.9 && alone < 0.1, "{taught}, {alone}");
}

/// The network has had next to no practice. Whoever takes the last of the sticks wins.
#[test]
fn master_sees_what_its_network_does_not() {
    let script = "return { players = 2, setup = function() return { sticks = 7, player = 1 } end, turn = function(s)
        s.sticks -= choose(s.player, { 1, 2, 3 })
        if s.sticks <= 0 then return win(s.player) end
        s.player = 3 - s.player
    end }";
    assert_eq!(mean(script, "kind = 'master', practice = 0.001", "wins_1"), 1.0);
}
