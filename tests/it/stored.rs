//! Outputs that earlier releases wrote still open and verify.
//!
//! `tests/stored/VERSION/` has some of that release's experiments, with their outputs exactly as
//! the release wrote them. Never regenerate those files; add a folder for each new release.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::lab::Lab;

const RELEASES: [&str; 2] = ["0.1.0", "0.2.0"];

/// A scratch copy of a release's files.
fn released(version: &str) -> Lab {
    let (lab, root) = (Lab::new("game = 'werewolf'"), Path::new("tests/stored").join(version));
    for entry in WalkDir::new(&root).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(&root).unwrap();
            lab.write(name.to_str().unwrap(), fs::read(entry.path()).unwrap());
        }
    }
    lab
}

fn replace(lab: &Lab, file: &str, old: &str, new: &str) {
    let text = lab.read(file);
    assert!(text.contains(old), "{file} lacks {old}");
    lab.write(file, text.replace(old, new));
}

#[track_caller]
fn assert_fails(lab: &Lab, arguments: &str, expected: &str) {
    let call = lab.call(arguments);
    assert!(call.status == 1 && call.stderr.contains(expected), "{}", call.stderr);
}

#[test]
fn each_releases_outputs_verify_with_notes_of_what_has_changed() {
    let [first, _] = RELEASES.map(|version| released(version).ok("verify experiments").stderr);
    for note in [
        "nim: skipped, being new since playlab 0.1.0: ",
        "differing, having been corrected since playlab 0.1.0: claims.tolerance",
    ] {
        assert!(first.contains(note), "{first}");
    }
}

#[test]
fn a_result_that_differs_from_a_releases_is_caught() {
    for lab in RELEASES.map(released) {
        replace(&lab, "experiments/nim.toml", "stones = 2018", "stones = 2020");
        let expected = "summary.parquet: cell 0, metric value: ";
        assert_fails(&lab, "verify experiments/nim.toml", expected);

        let expected = "summary.parquet: cell 8, metric village_wins: n is stored as 200000";
        assert_fails(&lab, "verify experiments/werewolf-trusted.toml --trials 100", expected);
    }
}

#[test]
fn a_releases_file_that_was_edited_is_caught() {
    for lab in RELEASES.map(released) {
        replace(&lab, "outputs/nim/summary.md", "first", "second");
        assert_fails(&lab, "verify experiments/nim.toml", "summary.md has been changed");
    }
}

#[test]
fn only_the_first_release_may_lack_a_checksum() {
    let lab = released("0.1.0");
    replace(&lab, "outputs/nim/manifest.json", r#""0.1.0","#, r#""0.2.0", "study": "Nim","#);
    assert_fails(&lab, "verify experiments/nim.toml", "manifest.json has been changed");
}

#[test]
fn a_new_run_lists_a_releases_outputs_and_can_replace_them() {
    for (version, study) in RELEASES.into_iter().zip(["Earlier reports", "Solved games"]) {
        let lab = released(version);
        assert!(!lab.ok("run e.toml").stderr.contains("warning"));
        let index = lab.read("outputs/README.md");
        let section = index.split("\n## ").find(|section| section.starts_with(study)).unwrap();
        assert!(section.contains("[Who wins at Nim?](nim/summary.md)"), "{index}");
        assert!(index.contains("(e/summary.md)"), "{index}");

        assert!(!lab.ok("run experiments/nim.toml").stderr.contains("warning"));
        assert!(!lab.ok("verify experiments/nim.toml").stderr.contains("since playlab"));
    }
}
