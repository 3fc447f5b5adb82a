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
    lab.write("paper.tex", r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{outputs/e/tables/results.tex}\end{document}");
    let output = Command::new("pdflatex")
        .args(["-interaction=nonstopmode", "paper"])
        .current_dir(lab.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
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
