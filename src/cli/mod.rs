//! The command line: arguments, progress and exit status.

mod catalog;
mod check;
mod coach;
mod infer;
mod new;
mod outputs;
mod play;
mod rehearsal;
mod replay;
mod run;
mod shanghai;
mod slurm;
mod submit;
mod transcripts;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::experiment::json_schema;
use crate::game::Catalog;
use crate::input::Problem;
use crate::terminal::output::{PipeClosed, complain, errors_as_json, print};

const BAD_INPUT: u8 = 2;

/// A declarative experiment runner for games
#[derive(Parser)]
#[command(
    name = "playlab",
    version,
    after_help = "Start with: playlab new shanghai > mine.toml && playlab run mine.toml"
)]
enum Command {
    Run(run::Run),
    Check(check::Check),
    Verify(outputs::Verify),
    Replay(replay::Replay),
    Play(play::Play),
    Transcripts(transcripts::Transcripts),
    Games(catalog::Games),
    New(new::New),
    Layout(shanghai::LayoutCommand),
    Deals(shanghai::Deals),
    Train(shanghai::Train),
    Infer(infer::Infer),
    Merge(run::Merge),
    Submit(submit::Submit),
    Clean(outputs::Clean),
    /// Print a JSON Schema of experiment files, for editors
    Schema,
    /// Print completions for a shell
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Does what the program's arguments say, with the games of `catalog`.
///
/// The status is 0 when done, 2 for bad input, and 1 for any other failure.
pub fn main(catalog: &Catalog) -> ExitCode {
    let command = Command::parse();
    let wants_json = matches!(
        &command,
        Command::Run(run::Run { json: true, .. })
            | Command::Check(check::Check { json: true, .. })
            | Command::Games(catalog::Games { json: true, .. })
    );
    let done = match command {
        Command::Run(command) => command.run(catalog),
        Command::Check(command) => command.run(catalog),
        Command::Verify(command) => command.run(catalog),
        Command::Replay(command) => command.run(catalog),
        Command::Play(command) => command.run(catalog),
        Command::Transcripts(command) => command.run(catalog),
        Command::Games(command) => command.run(catalog),
        Command::New(command) => command.run(catalog),
        Command::Layout(command) => command.run(),
        Command::Deals(command) => command.run(catalog),
        Command::Train(command) => command.run(),
        Command::Infer(command) => command.run(),
        Command::Merge(command) => command.run(catalog),
        Command::Submit(command) => command.run(catalog),
        Command::Clean(command) => command.run(),
        Command::Schema => schema(catalog),
        Command::Completions { shell } => print(&completions(shell)),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<PipeClosed>() => ExitCode::SUCCESS,
        Err(error) => {
            complain(&error);
            if wants_json {
                let _ = print(&format!("{:#}", errors_as_json(&error)));
            }
            if error.is::<Problem>() { BAD_INPUT.into() } else { ExitCode::FAILURE }
        }
    }
}

fn schema(catalog: &Catalog) -> anyhow::Result<()> {
    print(&format!("{:#}", json_schema(catalog.listings()?)))
}

fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "playlab", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}
