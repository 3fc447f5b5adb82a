//! What playlab writes for other programs, read by those programs.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::lab::Lab;

#[test]
fn the_schema_accepts_every_shipped_experiment_and_refuses_slips() {
    let schema: Value = serde_json::from_str(&Lab::new("").ok("schema").stdout).unwrap();
    assert!(schema.get("allOf").is_none(), "Taplo completes no key beside it");
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("playlab.json", schema).unwrap();
    let index = compiler.compile("playlab.json", &mut schemas).unwrap();
    let faults = |text: &str| {
        let file: Value = toml::from_str(text).unwrap();
        schemas.validate(&file, index).err().map(|error| format!("{error:#}"))
    };
    let files =
        walkdir::WalkDir::new("experiments").into_iter().map(|entry| entry.unwrap().into_path());
    let files: Vec<_> = files.filter(|file| file.extension() == Some("toml".as_ref())).collect();
    assert!(files.len() > 30);
    for file in files {
        assert_eq!(faults(&fs::read_to_string(&file).unwrap()), None, "{file:?}");
    }
    for slip in ["trails = 5", "params.layout = 'turtle'", "params.seer = true"] {
        assert!(faults(&format!("game = 'werewolf'\n{slip}")).is_some(), "{slip}");
    }
}

#[test]
#[ignore = "needs pdflatex, which .ci/run installs"]
fn pdflatex_sets_a_table_with_any_labels() {
    let blocks = [
        '\u{20}'..='\u{24f}',
        '\u{370}'..='\u{45f}',
        '\u{2010}'..='\u{20ac}',
        '中'..='丰',
        '🎲'..='🎲',
    ];
    let characters: Vec<char> = blocks.into_iter().flatten().collect();
    let cases = characters.chunks(30).map(|label| {
        format!("[[cases]]\nlabel = {}\n", toml::Value::from(String::from_iter(label)))
    });
    let lab = Lab::new(&format!(
        "game = 'werewolf'\ntrials = 10\ntables = 'latex'\nfigures = []\n{}",
        String::from_iter(cases)
    ));
    assert!(lab.ok("run e.toml").stderr.contains("XeLaTeX"));
    typeset(&lab, &article(10, r"\input{outputs/e/tables/results.tex}"));
}

fn article(points: u32, body: &str) -> String {
    format!(
        r"\documentclass[{points}pt]{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    )
}

/// Fails on an error, or on a line that runs into the margin.
fn typeset(lab: &Lab, paper: &str) {
    lab.write("paper.tex", paper);
    let output = Command::new("pdflatex")
        .args(["-interaction=nonstopmode", "paper"])
        .current_dir(lab.path(""))
        .output()
        .unwrap();
    let log = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && !log.contains(r"Overfull \hbox"), "{log}");
}

#[test]
#[ignore = "needs pdflatex, which .ci/run installs"]
fn the_manuals_paper_is_typeset() {
    let manual = include_str!("../../docs/paper.md");
    let snippet = |language: &str| {
        manual.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0
    };
    let lab = Lab::new("");
    lab.write("wolves.toml", snippet("toml"));
    lab.ok("run wolves.toml");
    typeset(&lab, snippet("latex"));
}

#[test]
#[ignore = "needs pdflatex, which .ci/run installs"]
fn every_usual_table_fits_the_page() {
    let bonuses = include_str!("../../experiments/shanghai-bonuses.toml");
    for experiment in [
        &bonuses.replace("tables = [\"latex\", \"csv\"]", ""),
        include_str!("../../experiments/memory-repeats.toml"),
        "game = 'werewolf'\ngrid = { players = [40, 41, 42], wolves = { from = 1, to = 3, step = 1 }, knights = [0, 1] }\nbaseline.knights = 0",
        "game = 'werewolf'\nshow = 'days'\ngrid = { players = { from = 30, to = 44, step = 1 }, wolves = { from = 1, to = 14, step = 1 } }",
        "game = 'werewolf'\nmethod = ['exact', 'simulate']\nparams.players = 30",
        "game = 'tictactoe'\nmethod = ['solve', 'diagnose']\nparams.ladder = 2\ngrid.misere = [true, false]",
        "game = 'shanghai'\ngrid.policy = [{ kind = 'formula', score = 'noise+root_blocks+frees_free_mate*frees-kind_blocks*kind_height+centre*overlap*length' }, 'expert']",
    ] {
        let lab = Lab::new(&format!("tables = 'latex'\n{experiment}"));
        lab.ok("run e.toml --trials 200");
        let inputs = lab
            .files("outputs/e/tables")
            .into_keys()
            .map(|name| format!("\\input{{outputs/e/tables/{}}}\n\n", name.display()));
        let body = String::from_iter(inputs);
        [10, 11, 12].into_iter().for_each(|points| typeset(&lab, &article(points, &body)));
    }
}

#[test]
fn a_submission_keeps_slurms_messages_and_passes_its_options() {
    let commands = Lab::new("game = 'werewolf'")
        .ok("submit e.toml --slurm --shards 2 --dry-run --out 5% --account lab --qos low --sbatch --nice=5")
        .stdout;
    for option in ["--account=lab", "--qos=low", "--nice=5", "5%%/.playlab/experiments/e/log-"] {
        assert_eq!(commands.matches(option).count(), 2, "{commands}");
    }
}
