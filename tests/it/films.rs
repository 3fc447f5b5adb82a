//! What a page and the terminal show of a game, and what they keep from a seat.

use itertools::Itertools;
use serde_json::Value;

use crate::lab::Lab;

fn of_script(script: &str) -> Lab {
    let lab = Lab::new("game = 'g.luau'\ntrials = 100");
    lab.write("g.luau", script);
    lab
}

/// The page that `playlab replay` writes with these flags, whether or not the game fails.
fn page(lab: &Lab, flags: &str) -> String {
    lab.call(&format!("replay e.toml --page page.html {flags}"));
    let page = lab.read("page.html");
    std::fs::remove_file(lab.path("page.html")).unwrap();
    page
}

/// Every text and line of markup in a page's first game.
fn parts(page: &str) -> String {
    let json = page.split("application/json\">").nth(1).unwrap().split("</script>").next().unwrap();
    let film: Value = serde_json::from_str(json).unwrap();
    film["parts"].as_array().unwrap().iter().map(|part| part.as_str().unwrap()).join("\n")
}

#[test]
fn a_seats_page_is_the_same_whatever_is_hidden_from_it() {
    let lab = of_script(
        r#"return { players = 2,
            setup = function() return { secret = draw({ "adder", "badger" }, 1) } end,
            show = function(state) return state.secret end,
            turn = function(state)
                roll(1)
                if state.secret == "adder" then choose_secretly(1, { "bite", "hiss" }) end
                roll(1)
                choose(1, { "wait" }, state.secret)
                state.turns = (state.turns or 0) + 1
                if state.turns == 3 then error(state.secret) end
            end }"#,
    );
    let body = |flags: String| page(&lab, &flags).split_once("</summary>").unwrap().1.to_owned();
    let pages =
        |seat: u32| (0..8).map(|trial| body(format!("--trial {trial} --as {seat}"))).collect_vec();
    assert!(pages(2).iter().all_equal() && !pages(1).iter().all_equal());
    let told = lab.call("replay e.toml --as 2");
    for shown in [&pages(2)[0], &told.stdout, &told.stderr] {
        assert!(!shown.contains("adder") && !shown.contains("badger"), "{shown}");
    }
    assert!(pages(2)[0].contains("stops here, on a fault"));
}

#[test]
fn only_a_show_that_takes_a_seat_is_used_in_that_seats_view() {
    let script = |arguments: &str| {
        format!(
            "return {{ players = 2, show = function({arguments}) return `shown to {{seat}}` end,
                turn = function(state) roll(2, 1) if state.on then return tie() end state.on = choose(2, {{ 1, 2 }}) end }}"
        )
    };
    for (arguments, is_used) in [("_, _, seat", true), ("_, _", false)] {
        let lab = of_script(&format!("local seat = nil\n{}", script(arguments)));
        let views = [
            parts(&page(&lab, "--as 2")),
            lab.ok("replay e.toml --as 2").stdout,
            lab.typed("play e.toml --seat 2", "#1\n").stdout,
        ];
        assert_eq!(views.map(|view| view.contains("shown to 2")), [is_used; 3]);
        assert!(parts(&page(&lab, "")).contains("shown to nil"));
    }
}

#[test]
fn the_terminal_shows_the_table_by_its_shape() {
    let lab = of_script(
        r#"return { players = 2,
            setup = function()
                local hands = { { { suit = "cups", rank = 3 } }, {} }
                return { board = { { 0, 1, 0 }, { 0, 0, 0 }, { 2, 0, 0 } }, hands = hands, gold = { 5, 7 }, trick = {} }
            end,
            turn = function(state)
                choose(1, { "go", "stay" })
                state.gold[2] += 1
                table.insert(state.trick, #state.trick + 1)
                return #state.trick == 3 and win(2)
            end }"#,
    );
    let shown = lab.typed("play e.toml", "go\ngo\ngo\n").stdout;
    let third = "the table:\n  board:\n     1 2 3\n   1 . 1 .\n   2 . . .\n   3 2 . .\n  trick: 1, *2\n\
        player 1: gold 5\n  hands: cups 3\n  chose: go\nplayer 2: gold *9 (was 8)\n  hands: none\n";
    assert!(shown.contains(third) && shown.ends_with("player 2 wins\n"), "{shown}");
}

#[test]
fn cards_that_are_dealt_one_each_are_the_seats_and_a_fixed_stock_is_not() {
    let lab = of_script(
        r#"return { players = 2, params = { cards = "cards.csv" },
            setup = function(params)
                local deck = table.clone(params.cards)
                return { stock = { deck[1], deck[2] }, hero = { draw(deck), draw(deck) } }
            end,
            turn = function()
                choose(1, { "go", "stay" })
                return win(1)
            end }"#,
    );
    lab.write("cards.csv", "name,cost\nAxe,1\nBow,2\nCape,3\nDart,4\nElm,5\n");
    let shown = lab.typed("play e.toml", "go\n").stdout;
    assert!(shown.contains("stock: Axe, Bow") && shown.contains("player 2:\n  hero: "), "{shown}");
}

#[test]
fn a_forecast_finds_the_roll_that_decides_a_game() {
    let lab = of_script(
        "return { players = 2, turn = function(state)
            state.turn = (state.turn or 0) + 1
            choose(1, { 'left', 'right' })
            if state.turn == 3 then state.winner = roll(2) end
            return state.turn == 5 and win(state.winner)
        end }",
    );
    let page = page(&lab, "--set everyone=perfect");
    let turns = page.split("A turning point").collect_vec();
    assert!(turns.len() == 2 && turns[0].ends_with("Step 5</button> "), "{}", turns.len());
    let before: f64 =
        turns[1].split("from ").nth(1).unwrap().split('%').next().unwrap().parse().unwrap();
    assert!((42.0..58.0).contains(&before) && turns[1].contains("% to 100%."));
}

#[test]
fn a_reshuffled_deal_shows_the_pairs_that_are_taken() {
    let lab = Lab::new("game = 'shanghai'\ntrials = 10\nparams.reshuffles = 2");
    let told =
        (0..10).map(|trial| lab.ok(&format!("replay e.toml --scenes --trial {trial}")).stdout);
    let told = told.into_iter().find(|told| told.matches("are shuffled").count() == 2).unwrap();
    let mut free = Vec::new();
    for line in told.lines() {
        if let Some((_, named)) = line.split_once(". kind ") {
            let kind = format!("*{}", named.split(':').next().unwrap().trim());
            assert!(free.iter().filter(|&tile| *tile == kind).count() >= 2, "{line}");
        }
        if !line.starts_with("       ") {
            free.clear();
        }
        let tiles =
            line.split(' ').map(|tile| tile.trim_end_matches(|c: char| !c.is_ascii()).to_owned());
        free.extend(tiles);
    }
}

#[test]
fn boards_say_who_is_who() {
    let othello = parts(&page(&Lab::new("game = 'othello'"), ""));
    assert!(othello.contains("First is black, with 2 discs. Second is white, with 2 discs."));
    assert!(
        othello
            .contains("First is black, with 4 discs. Second is white, with 1 disc. The last move")
    );
}

#[test]
fn a_gobbler_that_loses_by_being_lifted_is_shown_to() {
    let lab = Lab::new(
        "game = 'gobblet'\nparams = { uncovering = 'loses', position = 'O1,O1X3,O2/-,-,-/X1,X1,- X' }",
    );
    let told =
        (0..200).map(|trial| lab.ok(&format!("replay e.toml --scenes --trial {trial}")).stdout);
    let told = told.into_iter().find(|told| told.contains("1. first: large b1-")).unwrap();
    let rows = told.lines().map(|line| line.split_whitespace().join(" ")).collect_vec();
    assert!(
        rows.contains(&"1 OS OS OM".to_owned()) && told.contains("The line is outlined"),
        "{told}"
    );
}

#[test]
fn a_report_shows_the_setup_in_which_somebody_lies() {
    let lab = Lab::ran(
        "game = 'werewolf'\ntrials = 400\nbaseline.lies = 'none'\ngrid.lies = ['none', 'wolf']\n\
         params = { players = 9, seer = 'at_once', starts = 'night', village = 'trusting' }",
    );
    assert!(lab.read("outputs/e/report.html").contains("claims to see, and lies"));
}

#[test]
fn a_series_has_one_colour_in_every_figure() {
    let lab = Lab::ran(
        "game = 'shanghai'\ntrials = 50\ngrid = { layout = ['turtle', 'cairn', 'bridge'], policy.centre = [0, 1] }\nfigures = [
            { name = 'all', kind = 'points', series = 'layout', order = ['bridge'] },
            { name = 'some', kind = 'bars', series = 'layout', at = { layout = ['cairn', 'bridge'] } }]",
    );
    let colours = |figure: &str| {
        let svg = lab.read(&format!("outputs/e/figures/{figure}.svg"));
        let places = ["#0072b2", "#d55e00", "#009e73"].map(|colour| svg.find(colour));
        (0..3)
            .filter(|&layout| places[layout].is_some())
            .sorted_by_key(|&layout| places[layout])
            .collect_vec()
    };
    assert_eq!([colours("all"), colours("some")], [vec![2, 0, 1], vec![1, 2]]);
}

#[test]
fn a_figures_data_names_its_setups_and_has_plain_numbers() {
    let lab = Lab::ran(
        "game = 'shanghai'\ntrials = 50\ngrid.policy.centre = [-1.5, 2]\nfigures = [{ name = 'f', kind = 'bars' }]",
    );
    let data = lab.read("outputs/e/figures/f.csv");
    assert!(
        data.starts_with("cell,setup,centre,estimate,ci_low,ci_high\n0,centre -1.5,-1.5,"),
        "{data}"
    );
}

#[test]
fn the_command_to_reproduce_a_run_works_where_the_run_was_made() {
    let lab = Lab::new("");
    std::fs::create_dir(lab.path("my games")).unwrap();
    lab.write("my games/n.toml", "game = 'nim'\ntrials = 10\nparams.stones = 5");
    lab.ok("run 'my games/n.toml'");
    let report = lab.read("outputs/n/summary.md");
    let command = report.lines().find_map(|line| line.strip_prefix("    playlab ")).unwrap();
    assert!(lab.ok(command).stderr.contains("report.html"));
}

#[cfg(unix)]
#[test]
fn open_gives_the_page_to_the_browser() {
    let lab = Lab::new("game = 'nim'\ntrials = 10\nparams.stones = 5");
    // This browser removes the file that it is given.
    let opened = lab.command("run e.toml --open").env("BROWSER", "rm").status().unwrap();
    let is_gone = |_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        !lab.path("outputs/e/report.html").exists()
    };
    assert!(
        opened.success() && (0..1000).any(is_gone) && lab.path("outputs/e/summary.md").exists()
    );
}
