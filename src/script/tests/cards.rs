//! Card lists, as a script gets them.

use super::{assert_explained, play};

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

fn with_cards(body: &str) -> String {
    format!(
        "return {{ players = 1, metrics = {{ hits = '' }}, params = {{ cards = 'cards.csv' }},\nturn = function(s, p) {body} end }}"
    )
}

#[test]
fn a_header_is_found_however_it_is_spelt() {
    let body = "local card = p.cards[1] return { card.victory_points + card['Victory Points'] + card.Cost + (card.none or 0) }";
    assert_eq!(
        play(&with_cards(body), "trials = 1", b"name,Victory Points,cost\nImp,10,1"),
        Ok(21.0)
    );
}

/// Each script changes its list after some events and turns, and scores 11.5 by any method.
#[test]
fn a_game_changes_only_its_own_copy() {
    for change in [
        "s.card.power += 10",
        "assert(pcall(function() s.card.power += 10 end))",
        // One of these two changes nothing in the trial game that finds which lists to copy.
        "if s.card.power == 1 then s.card = table.clone(s.card) end s.card.power += 10",
        "if s.card.power == 2 then s.card = table.clone(s.card) end s.card.power += 10",
        "draw(p.cards) s.card.power += 9 + #p.cards",
        "table.sort(p.cards, function(a, b) return a ~= b and a == s.card end) p.cards[1].power += 10",
        "s.card.power += setmetatable(s.card, { __index = { bonus = 10 } }).bonus",
        "p.cards = { s.card } p.cards[1].power += 10",
    ] {
        let script = with_cards(&format!(
            "if not s.card then s.card = p.cards[roll(2)] count('hits') return end
            count('hits') if choose(1, {{ true, false }}) or true then {change} end
            return {{ s.card.power }}"
        ));
        let mean = |settings, metric| {
            super::estimate(&script, settings, b"name,power\na,1\nb,2", metric).unwrap().value
        };
        assert_eq!(
            ["score_1", "hits"].map(|metric| mean("method = 'exact'", metric)),
            [11.5, 2.0],
            "{change}"
        );
        for settings in
            ["trials = 400", "trials = 400\nparams.everyone = { kind = 'mcts', playouts = 4 }"]
        {
            assert!(
                (mean(settings, "score_1") - 11.5).abs() < 0.1 && mean(settings, "hits") == 2.0,
                "{change}"
            );
        }
    }
}

/// A copy of the list for each of the search's samples would exceed the memory limit many times
/// over.
#[test]
fn a_long_list_that_is_only_read_is_never_copied() {
    let rows = (0..10_000).map(|row| format!("card {row}{}\n", ",1".repeat(11)));
    let cards = format!("name,a,b,c,d,e,f,g,h,i,j,k\n{}", String::from_iter(rows));
    let body =
        "s.n = (s.n or 0) + 1 s.last = p.cards[roll(#p.cards, {})] for _ = 1, 40 do roll(2) end
        choose(1, { 1, 2 }) return s.n == 4 and { s.last.k }";
    assert_eq!(
        play(&with_cards(body), "trials = 1\nparams.everyone = 'mcts'", cards.as_bytes()),
        Ok(1.0)
    );
}
