//! What people read.

use crate::lab::Lab;

#[test]
fn a_report_with_every_section() {
    let lab = Lab::ran(
        r#"title = "Is a knight worth having?"
        description = "One paragraph.\n\nAnd another."
        game = "werewolf"
        method = ["simulate", "exact"]
        seeds = [1, 2]
        trials = 2000
        baseline = "none"
        tables = ["latex"]
        cases = [{ label = "none" }, { label = "one", knights = 1 }, { label = "three", knights = 3 }]
        breakdowns = [{ metric = "days", by = "village_wins" }]
        claims = [{ source = "A. Author", at = { label = "none", method = "exact" }, metric = "village_wins", value = 0.21, rounded_to = 0.01 }]"#,
    );
    insta::assert_snapshot!(
        ["e/summary.md", "e/tables/results.tex", "README.md"]
            .map(|name| lab.read(&format!("outputs/{name}")))
            .join("\n")
    );
}

#[test]
fn a_label_is_text_in_every_format() {
    let label = r"=1+1|<b>&\input{x}";
    let lab = Lab::ran(&format!(
        "game = 'werewolf'\ntables = ['csv', 'latex']\ncases = [{{ label = '{label}' }}, {{ label = '中央' }}]"
    ));
    assert_eq!(lab.column("cells", "label"), [label, "中央"]);
    assert!(lab.report().contains(r"| =1+1\|&lt;b>&amp;\\input{x} |"));
    assert!(lab.read("outputs/e/tables/summary.csv").contains(&format!(",'{label},")));
    assert!(
        lab.read("outputs/e/tables/results.tex")
            .replace(r"\allowbreak{}", "")
            .contains(r"=1+1\textbar{}\textless{}b\textgreater{}\&\textbackslash{}input\{x\}")
    );
    let svg = lab.read("outputs/e/figures/village_wins-points.svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(
        [label, "中央"]
            .iter()
            .all(|&label| document.descendants().any(|node| node.text() == Some(label)))
    );
}

#[test]
fn a_missing_font_is_named() {
    let call = Lab::new("game = 'werewolf'\ncases = [{ label = 'a' }, { label = '\u{10FFF0}' }]")
        .ok("run e.toml");
    assert!(call.stderr.contains("Noto Sans CJK"));
}

#[test]
fn the_shape_of_the_grid_chooses_the_figure() {
    for (grid, kind) in [
        ("wolves_win = ['parity', 'majority']", "points"),
        ("players = [7, 9, 11], wolves = [1, 2]", "lines"),
        (
            "players = { from = 20, to = 30, step = 1 }, wolves = { from = 1, to = 8, step = 1 }",
            "heatmap",
        ),
        ("players = [7, 9, 11], wolves = [1, 2, 3], knights = [0, 1]", "heatmap"),
        (
            "players = [9, 10, 11], wolves = [1, 2, 3], knights = [0, 1, 2], trusted = [0, 1]",
            "spread",
        ),
    ] {
        let lab = Lab::ran(&format!("game = 'werewolf'\nmethod = 'exact'\ngrid = {{ {grid} }}"));
        assert!(lab.report().contains(&format!("(figures/village_wins-{kind}.svg)")), "{grid}");
    }
}

#[test]
fn points_set_two_methods_on_one_axis() {
    let lab = Lab::ran(
        "game = 'shanghai'\ntrials = 20\ncases = [{ label = 'play' }, { label = 'solver', method = 'solve' }]
        figures = [{ kind = 'points', metric = ['cleared', 'solvable'] }]",
    );
    assert_eq!(lab.read("outputs/e/figures/cleared-points.svg").matches("<circle").count(), 2);
}

#[test]
fn linked_parameters_are_named_in_full() {
    let lab = Lab::ran(
        "game = 'tictactoe'\nmethod = 'count'\nparams.depth = 1\ngrid.'width, height' = [3, [4, 3]]",
    );
    assert!(lab.report().contains("| 3, 3 |"));
}

#[test]
fn a_gauntlet_has_one_column_and_a_row_for_each_player() {
    let report = Lab::ran(
        "game = 'tictactoe'\ntrials = 20\n[tournament]\nformat = 'gauntlet'
        players = ['random', 'first_legal', { kind = 'search', depth = 1, label = 'hasty' }]",
    )
    .report();
    assert!(report.contains("| Elo | points against random |\n"), "{report}");
    assert!(report.contains("| hasty | search | depth = 1 |"), "{report}");
}

#[test]
fn a_winner_at_the_end_of_its_range_is_pointed_out() {
    let lab = Lab::ran(
        "game = 'werewolf'\ntrials = 10
        tune = { metric = 'village_wins', budget = 100_000, ranges = { wolves = [2, 4] } }",
    );
    assert!(lab.report().contains("the end of a range (2 wolves, of 2 to 4)"));
}

#[test]
fn a_lone_number_of_seeds_gets_a_warning() {
    let call = Lab::new("game = 'werewolf'\nseeds = 3").ok("check e.toml");
    assert!(call.stderr.contains("only the one seed 3"));
}

#[test]
fn a_sampled_comparison_says_what_cannot_be_told() {
    let lab = Lab::ran(
        "game = 'werewolf'\nseeds = [1, 2]\ntrials = 2000\nbaseline = { knights = 0 }
        grid.knights = [0, 1, 3]",
    );
    for expected in [
        "Cannot be told yet: 3 knights. The data still allow a difference of up to 2.4 points.",
        "| 1 knight | −1.8 (−3.2 to −0.3) | 0.020 | 0.041 | lower |",
    ] {
        assert!(lab.report().contains(expected), "{expected}");
    }
}
