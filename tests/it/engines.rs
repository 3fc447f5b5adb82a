//! Outside programs that play Othello over GTP.
#![cfg(unix)]

use crate::lab::Lab;

const AGAINST_ENGINE: &str = "game = 'othello'\ntrials = 2\n[[cases]]\nlabel = 'own'
    [[cases]]\nsecond = { kind = 'gtp', engine = 'e', timeout = 2 }";

#[test]
fn an_engine_that_misbehaves_forfeits_and_is_gone() {
    for (on_move, metric) in [
        ("sleep 600 & echo $! >> pids; wait", "timeouts"),
        ("exit 1", "crashes"),
        ("echo '= a1'", "illegal_moves"),
    ] {
        let lab = Lab::new(AGAINST_ENGINE);
        let answer = format!("if [ $c = genmove ]; then {on_move}; else echo =; fi; echo");
        lab.write("engine.sh", format!("echo $$ >> pids\nwhile read c rest; do {answer}; done"));
        let call = lab.ok("run e.toml --engine 'e=sh engine.sh'");
        assert_eq!(lab.numbers("trials", "first_wins")[2..], [1.0; 2]);
        assert_eq!(lab.numbers("trials", metric)[2..], [1.0; 2]);
        assert!(lab.warns(&call, "an outside engine forfeited"));
        let is_running = |pid: &str| {
            std::fs::read_to_string(format!("/proc/{pid}/stat"))
                .is_ok_and(|stat| stat.contains(") S "))
        };
        assert!(!lab.read("pids").lines().any(is_running));
        assert!(lab.ok("verify e.toml").stderr.contains("skipped"));
    }
}

#[test]
#[ignore = "needs gtp-rhino, which .ci/run installs"]
fn gtp_rhino_plays_whole_games_and_beats_random_play() {
    let lab = Lab::new(
        &AGAINST_ENGINE
            .replace("trials = 2", "trials = 10\nparams = { swap = true, opening_plies = 2 }")
            .replace("timeout = 2", "timeout = 60"),
    );
    lab.ok("run e.toml --engine 'e=gtp-rhino --level=1'");
    let total = |metric: &str| lab.numbers("trials", metric)[10..].iter().sum::<f64>();
    assert_eq!(["timeouts", "crashes", "illegal_moves"].map(total), [0.0; 3]);
    assert!(total("second_wins") > 8.0);
}

#[test]
fn an_engine_that_cannot_start_stops_the_run_and_is_quoted() {
    for (script, expected) in [
        ("echo no weights >&2; exit 1", "no weights"),
        ("echo loading >&2; sleep 600", "raise `startup`"),
        ("read c; echo '? unacceptable size'; read c", "unacceptable size"),
    ] {
        let lab = Lab::new(&AGAINST_ENGINE.replace("timeout = 2", "timeout = 1, startup = 1"));
        lab.write("engine.sh", script);
        let call = lab.call("run e.toml --engine 'e=sh engine.sh'");
        assert!(call.status == 2 && call.stderr.contains("e.toml:6:"), "{}", call.stderr);
        assert!(
            call.stderr.contains(expected) && !lab.path("outputs/e").exists(),
            "{}",
            call.stderr
        );
    }
}

#[test]
fn a_slow_engine_with_a_banner_starts_once_for_all_cells_and_may_resign() {
    let lab = Lab::new(
        "game = 'othello'\ntrials = 20\ngrid.opening_plies = [0, 2, 4]
        params.first = { kind = 'gtp', engine = 'e', timeout = 1 }",
    );
    lab.write(
        "engine.sh",
        "echo started >> log; echo =====; echo '= Engine 1.0'; echo '== hi =='; sleep 1.5
        while read c rest; do echo $c >> log; [ $c = genmove ] && echo '= RESIGN' || echo =; echo; done",
    );
    lab.ok("run e.toml --engine 'e=sh engine.sh' --threads 1");
    assert_eq!(
        ["started", "clear_board"].map(|word| lab.read("log").matches(word).count()),
        [1, 60]
    );
    for (metric, expected) in [("second_wins", 1.0), ("resignations", 1.0), ("illegal_moves", 0.0)]
    {
        assert_eq!(lab.numbers("trials", metric), [expected; 60]);
    }
}

#[test]
fn a_command_keeps_its_windows_paths_and_its_escapes() {
    let lab = Lab::new(AGAINST_ENGINE);
    lab.write(r"C:\My engines\e.sh", "printf '%s\n' \"$@\" > arguments");
    let command = r#"e=sh "C:\My engines\e.sh" D:\books\_1.dat \\server\share a\ \(b\) 'c\ d'"#;
    lab.command("run e.toml --threads 1 --engine").arg(command).output().unwrap();
    assert_eq!(
        Vec::from_iter(lab.read("arguments").lines()),
        [r"D:\books\_1.dat", r"\\server\share", "a (b)", r"c\ d"]
    );
}

#[test]
fn check_looks_for_an_engine_and_starts_none() {
    let lab = Lab::new(AGAINST_ENGINE);
    assert!(lab.ok("check e.toml").stderr.contains("--engine"));
    assert_eq!(lab.ok("check e.toml --engine 'e=touch started'").stderr, "");
    assert!(!lab.path("started").exists());
    for engine in ["e=./missing", "other=sh"] {
        assert_eq!(lab.call(&format!("check e.toml --engine {engine}")).status, 2);
    }
}
