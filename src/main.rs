//! The `playlab` program.

fn main() -> std::process::ExitCode {
    playlab::cli::main(&playlab::catalog())
}
