//! No file of the user's is lost, and no damage leaves a folder stuck.

use std::fs;

use crate::lab::Lab;

const TABLES: &str = "game = 'werewolf'\ntrials = 100\ntables = ['csv', 'latex']";

#[test]
fn an_edited_output_is_kept_and_named() {
    let lab = Lab::ran(TABLES);
    for (round, number) in [(1, ""), (2, "-2")] {
        let edit = |(name, kept): (&str, &str)| {
            let text = lab.read(&format!("outputs/{name}")) + &format!("note {round}");
            lab.write(&format!("outputs/{name}"), &text);
            (kept.replace('#', number), text)
        };
        let edits = [
            ("e/summary.md", "e.kept/summary#.md"),
            ("e/tables/results.tex", "e.kept/tables/results#.tex"),
            ("README.md", "README.kept#.md"),
        ]
        .map(edit);
        let stderr = lab.ok("run e.toml").stderr;
        for (name, text) in edits {
            assert!(
                lab.read(&format!("outputs/{name}")) == text && stderr.contains(&name),
                "{stderr}"
            );
        }
        lab.ok("verify e.toml");
    }
    assert!(!lab.ok("run e.toml --trials 50").stderr.contains("warning"));
}

#[test]
fn an_edited_output_that_is_no_longer_written_is_kept_too() {
    let lab = Lab::ran(TABLES);
    lab.write("outputs/e/tables/results.tex", "mine");
    lab.write("e.toml", "game = 'werewolf'");
    lab.ok("run e.toml");
    assert_eq!(
        Vec::from_iter(lab.files("outputs/e.kept")),
        [("tables/results.tex".into(), b"mine".into())]
    );
    assert!(!lab.path("outputs/e/tables").exists());
}

#[test]
fn a_picture_overwrites_nothing() {
    let lab = Lab::new("game = 'tictactoe'");
    lab.write("thesis.pdf", "years of work");
    assert!(lab.ok("replay e.toml --picture thesis.pdf").stderr.contains("thesis.kept.pdf"));
    assert_eq!(lab.read("thesis.kept.pdf"), "years of work");
    assert_eq!(lab.ok("replay e.toml --picture thesis.pdf").stderr, "");
}

#[test]
fn another_file_of_the_same_name_is_warned_of() {
    let lab = Lab::new("");
    ["a/e.toml", "b/e.toml"].iter().for_each(|name| lab.write(name, TABLES));
    lab.ok("run a/e.toml");
    assert!(!lab.ok("run ./b/../a/e.toml").stderr.contains("warning"));
    assert!(
        lab.ok("run b/e.toml").stderr.contains(&format!("a{}e.toml", std::path::MAIN_SEPARATOR))
    );
}

#[test]
fn a_damaged_manifest_is_replaced_with_or_without_the_working_files() {
    for is_fresh_clone in [false, true] {
        let lab = Lab::ran(TABLES);
        lab.write("outputs/e/manifest.json", "<<<<<<< HEAD");
        lab.write("outputs/e/tables/results.tex", "mine");
        if is_fresh_clone {
            fs::remove_dir_all(lab.path("outputs/.playlab")).unwrap();
        }
        lab.ok("run e.toml");
        lab.ok("verify e.toml");
        assert_eq!(lab.read("outputs/e.kept/tables/results.tex"), "mine");
        assert!(!lab.path("outputs/e.kept/summary.md").exists());
    }
}

#[test]
fn an_experiment_cannot_take_the_name_of_the_index() {
    let lab = Lab::new(TABLES);
    for file in ["readme.MD.toml", "index.html.toml"] {
        lab.write(file, TABLES);
        assert_eq!(
            ["check", "run"].map(|command| lab.call(&format!("{command} {file}")).status),
            [2; 2]
        );
    }
    assert!(!lab.path("outputs").exists());
}

#[cfg(unix)]
#[test]
fn folders_and_links_stay_where_and_as_they_are() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    let lab = Lab::ran(TABLES);
    lab.write("outputs/e/private/notes", "mine");
    for (name, mode) in [("private", 0o700), ("summary.md", 0o600)] {
        fs::set_permissions(lab.path("outputs/e").join(name), PermissionsExt::from_mode(mode))
            .unwrap();
    }
    fs::rename(lab.path("outputs/e/figures"), lab.path("paper")).unwrap();
    symlink(lab.path("paper"), lab.path("outputs/e/figures")).unwrap();
    lab.write("paper/photo.svg", "mine");
    let facts = |name: &str| {
        lab.path("outputs")
            .join(name)
            .symlink_metadata()
            .map(|found| (found.ino(), found.mode()))
            .unwrap()
    };
    let before = ["e", "e/private", "e/private/notes", "e/figures", "e/figures/photo.svg"]
        .map(|name| (name, facts(name)));
    lab.ok("run e.toml --trials 50");
    lab.ok("verify e.toml --trials 50");
    assert!(before.iter().all(|&(name, before)| facts(name) == before));
    assert_eq!(facts("e/summary.md").1 & 0o777, 0o600);

    fs::remove_dir_all(lab.path("paper")).unwrap();
    assert!(lab.call("run e.toml").stderr.contains("figures` is a file or a broken link"));
    fs::remove_file(lab.path("outputs/e/figures")).unwrap();
    lab.ok("run e.toml");
}

#[test]
fn verify_names_any_file_that_is_changed_or_missing() {
    let lab = Lab::ran(TABLES);
    for (name, bytes) in lab.files("outputs/e") {
        let (path, name) =
            (lab.path("outputs/e").join(&name), name.file_name().unwrap().to_str().unwrap());
        let is_named = || {
            let call = lab.call("verify e.toml");
            (call.status, call.stderr.contains(name))
        };
        let mut changed = bytes.clone();
        *changed.iter_mut().find(|byte| byte.is_ascii_digit()).unwrap() ^= 1;
        fs::write(&path, changed).unwrap();
        assert_eq!(is_named(), (1, true), "{name}");
        fs::remove_file(&path).unwrap();
        assert_eq!(
            is_named(),
            ((!["trials.parquet", "report.html"].contains(&name)).into(), true),
            "{name}"
        );
        fs::write(&path, bytes).unwrap();
    }
}

#[test]
fn a_stray_file_does_not_stop_an_import_and_a_broken_layout_does() {
    let lab = Lab::new("");
    lab.write("pack/step", "0 0 0\n0 2 0");
    lab.write("pack/info.json", r#"{"version": 1}"#);
    lab.write("pack/notes.txt", "Kyodai boards that I made.");
    assert_eq!(lab.ok("layout import pack").stderr.matches("passed over").count(), 2);
    assert!(lab.read("layouts/step.ron").contains("Tile(x: 2, y: 0, layer: 0"));
    lab.write("pack/cut.lay", "Kyodai 6.0\nCut\n0101");
    assert_eq!(lab.call("layout import pack").status, 2);
}

#[test]
fn csv_beyond_ascii_is_marked_as_utf_8() {
    for (label, mark) in [("plain", ""), ("misère", "\u{feff}")] {
        let lab = Lab::ran(&format!(
            "{TABLES}\ncases = [{{ label = 'a' }}, {{ label = '{label}', wolves = 1 }}]"
        ));
        let summary = lab.read("outputs/e/tables/summary.csv");
        assert!(summary.starts_with(&format!("{mark}cell,")) && summary.contains(label));
        for (name, bytes) in lab.files("outputs/e") {
            if name.extension().is_some_and(|extension| extension == "csv") {
                assert!(bytes.is_ascii() || bytes.starts_with("\u{feff}".as_bytes()), "{name:?}");
            }
        }
    }
}
