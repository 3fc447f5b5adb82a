//! An author's words stand only for the setups that they were written for.

use crate::lab::Lab;

const WORDED: &str = "title = 'Luck'\nheadline = 'Seldom: {score_1}.'\ndescription = 'Hardly ever.'
game = 'g.luau'\ntrials = 20\nmacros = { Told = 'barely {score_1}', Bare = '{score_1}' }
tables = [{ name = 't', caption = 'A rarity.' }]\nfigures = [{ name = 'f', title = 'Few wins' }]\n";
const WORDS: [&str; 5] = ["Seldom", "Hardly ever", "barely", "A rarity", "Few wins"];
const GAME: &str = "return { players = 1, params = { sides = 6, cards = 'c.csv' },
    turn = function(_, p) return { roll(p.sides) + p.cards[1].bonus } end }";

fn worded() -> Lab {
    let lab = Lab::new(WORDED);
    lab.write("g.luau", GAME);
    lab.write("c.csv", "name,bonus\nimp,1\n");
    lab
}

/// Runs the file, and gives those of its words that reach the outputs, and the messages.
fn run(lab: &Lab, flags: &str) -> (Vec<&'static str>, String) {
    let messages = lab.ok(&format!("run e.toml {flags}")).stderr;
    let files = lab.files("outputs/e").into_values();
    let all: String = files.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect();
    (WORDS.into_iter().filter(|words| all.contains(words)).collect(), messages)
}

/// The line that a message proposes.
fn tie(messages: &str) -> String {
    messages.split('`').find(|part| part.starts_with("written_for = ")).unwrap().to_owned()
}

#[test]
fn a_setting_withdraws_the_wording_if_it_changes_the_setups() {
    let lab = worded();
    assert_eq!(run(&lab, "--trials 30 --seed 4 --set sides=6").0, WORDS);
    let (words, messages) = run(&lab, "--set sides=8");
    assert!(words.is_empty() && messages.contains("e.toml:2:"), "{words:?} {messages}");
    assert!(lab.report().starts_with("# A variation on “Luck”\n\nScore: "));
    assert!(lab.read("outputs/e/macros.tex").contains("Bare"));

    lab.write("e.toml", format!("{}\n{WORDED}", tie(&messages)));
    assert_eq!(run(&lab, "--set sides=8").0, WORDS);
}

#[test]
fn tied_wording_outlives_no_edit_of_the_file_the_script_or_the_cards() {
    let tied = format!("{}\n{WORDED}", tie(&run(&worded(), "").1));
    let edited = format!("{tied}params.sides = 8");
    for (file, text) in [
        ("e.toml", &*edited),
        ("g.luau", &GAME.replace('+', "-")),
        ("c.csv", "name,bonus\nimp,2\n"),
    ] {
        let lab = worded();
        lab.write("e.toml", &tied);
        assert_eq!(run(&lab, "--trials 30 --seed 4").0, WORDS);
        lab.write(file, text);
        let (words, messages) = run(&lab, "");
        assert!(words.is_empty() && messages.contains("other setups"), "{file}: {words:?}");
    }

    // A text that is rewritten is for the setups as they are now.
    let lab = worded();
    lab.write("e.toml", edited.replace("Seldom:", "Seldom, even so:"));
    assert_eq!(run(&lab, "").0, ["Seldom"]);
}

#[test]
fn a_tie_holds_when_files_move_and_defaults_are_written_out() {
    let lab = worded();
    let line = tie(&run(&lab, "").1);
    lab.write("moved/h.luau", GAME.replace('\n', "\r\n"));
    lab.write("moved/c.csv", lab.read("c.csv"));
    let moved = WORDED.replace("g.luau", "moved/h.luau");
    lab.write("e.toml", format!("{moved}{line}\n[params]\nsides = 6"));
    assert_eq!(run(&lab, "").0, WORDS);
}

#[test]
fn a_shipped_headline_gives_way_even_if_its_placeholders_now_pick_nothing() {
    let shipped = include_str!("../../experiments/werewolf-odd-even.toml");
    assert!(Lab::new(shipped).ok("run e.toml").stdout.starts_with("Yes"));
    let edited = Lab::new(&shipped.replace("from = 7", "from = 9"));
    assert!(edited.ok("run e.toml").stdout.starts_with("For games that the village wins"));
}
