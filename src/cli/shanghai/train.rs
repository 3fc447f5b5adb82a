//! `playlab train`

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Context;
use itertools::Itertools;
use tempfile::NamedTempFile;

use crate::builtin::shanghai::{BATCH, Board, Checkpoint, Network, Training, TrainingPlan, layout};
use crate::english::count;
use crate::input::{Problem, Source, read_binary};
use crate::terminal::inputs::{Threads, whole};
use crate::terminal::output::{say, write_file};
use crate::terminal::progress::time_left;

/// The games between checkpoints, each of which has a line of progress.
const STRETCH: u64 = 2000;

/// What `--from` calls the weights that playlab comes with.
const BUILT_IN: &str = "built-in";

/// Train weights for Shanghai's `learned` and `master` policies, by self-play
#[derive(clap::Args)]
pub struct Train {
    /// Write the weights here. The same command goes on from FILE.checkpoint after a stop
    #[arg(long, value_name = "FILE", default_value = "learned.weights")]
    out: PathBuf,
    /// A layout to train on, and after a colon its share of the games, as in turtle:9
    #[arg(long, value_name = "NAME[:SHARE]", default_value = "turtle")]
    layout: Vec<String>,
    /// Play this many games
    #[arg(long, value_name = "N", default_value = "50000", value_parser = whole)]
    games: u64,
    /// The same seed gives the same weights
    #[arg(long, value_name = "N", default_value = "1", value_parser = whole)]
    seed: u64,
    /// The learning rate, which falls evenly to nothing
    #[arg(long, value_name = "R", default_value = "0.003", value_parser = rate)]
    rate: f32,
    /// Start from a file of weights, or from `built-in` [default: random weights]
    #[arg(long, value_name = "FILE")]
    from: Option<String>,
    /// Also keep the weights after these numbers of games, as in 2000,10000
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = whole)]
    keep: Vec<u64>,
    #[command(flatten)]
    threads: Threads,
}

fn rate(text: &str) -> Result<f32, String> {
    let rate = text.parse().ok().filter(|&rate| 0.0 < rate && rate <= 0.03);
    rate.ok_or_else(|| "write a number above 0 and at most 0.03, such as 0.003".to_owned())
}

impl Train {
    pub fn run(&self) -> anyhow::Result<()> {
        self.threads.start()?;
        let (plan, checkpoint) = (self.plan()?, self.out.with_added_extension("checkpoint"));
        let mut training = Training::new(&plan, resume(&checkpoint, &plan)?);
        let (began, mut results) = ((Instant::now(), training.state.games), Vec::new());
        // A folder that cannot be written in is better found now.
        save(&checkpoint, &training.state.to_bytes(&plan))?;
        while !training.is_done() {
            results.extend(training.step());
            let Checkpoint { games, network, .. } = &training.state;
            for &kept in self.keep.iter().filter(|kept| kept.next_multiple_of(BATCH) == *games) {
                write_file(&self.kept(kept), &network.to_bytes())?;
            }
            if games % STRETCH == 0 || training.is_done() {
                save(&checkpoint, &training.state.to_bytes(&plan))?;
                say(&progress(&plan, *games, began, results.drain(..)));
            }
        }
        write_file(&self.out, &training.state.network.to_bytes())?;
        fs::remove_file(checkpoint)?;
        say(&format!("wrote {}; name it as a policy's `weights_file`", self.out.display()));
        Ok(())
    }

    fn plan(&self) -> Result<TrainingPlan, Problem> {
        if self.out.is_dir() || self.out.file_name().is_none() {
            let problem = Problem::new(format!("`{}` is a folder", self.out.display()));
            return Err(problem.help("give `--out` a file, such as mine.weights"));
        }
        if let Some(kept) = self.keep.iter().find(|&kept| !(1..=self.games).contains(kept)) {
            let problem = Problem::new(format!("training never stands at {kept} games"));
            return Err(problem.help(format!("give `--keep` numbers from 1 to {}", self.games)));
        }
        let start = match self.from.as_deref() {
            None => TrainingPlan::first_weights(self.seed),
            Some(BUILT_IN) => Network::clone(&Network::preset()),
            Some(name) => Network::from_bytes(name, &read_binary(Path::new(name))?)?,
        };
        let boards = self.layout.iter().map(|text| board_and_share(text)).try_collect()?;
        Ok(TrainingPlan { boards, games: self.games, seed: self.seed, rate: self.rate, start })
    }

    /// `mine.weights` keeps `mine-2000.weights`.
    fn kept(&self, games: u64) -> PathBuf {
        let stem = self.out.file_stem().unwrap_or_default().display();
        let path = self.out.with_file_name(format!("{stem}-{games}"));
        path.with_added_extension(self.out.extension().unwrap_or_default())
    }
}

fn board_and_share(text: &str) -> Result<(Board, u32), Problem> {
    let shared = text.rsplit_once(':').filter(|(_, share)| share.parse::<f64>().is_ok());
    let (name, share) = shared.unwrap_or((text, "1"));
    let share = share.parse().ok().filter(|&share| share > 0).ok_or_else(|| {
        Problem::new(format!("`{text}` has a share that is no whole number from 1 up"))
            .help("write shares such as turtle:9 and bridge:1")
    })?;
    let layouts = layout::open(name, |file| Source::read_lossy(Path::new(file)))?;
    Ok((Board::new(layout::only(name, layouts)?), share))
}

fn resume(path: &Path, plan: &TrainingPlan) -> Result<Checkpoint, Problem> {
    if !path.exists() {
        return Ok(Checkpoint::new(plan));
    }
    let state = Checkpoint::from_bytes(&path.display().to_string(), &read_binary(path)?, plan)?;
    say(&format!("going on from {} games", count(state.games)));
    Ok(state)
}

/// A stop at any moment leaves either the old file or the new.
fn save(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let write = || {
        let mut draft = NamedTempFile::new_in(path.with_file_name("."))?;
        draft.write_all(bytes)?;
        anyhow::Ok(draft.persist(path).map(drop)?)
    };
    write().with_context(|| format!("cannot write `{}`", path.display()))
}

/// `results` has each recent game's board, and its chance of being won.
fn progress(
    plan: &TrainingPlan,
    games: u64,
    (began, games_then): (Instant, u64),
    results: impl Iterator<Item = (usize, f32)>,
) -> String {
    let by_board = results.into_group_map().into_iter().sorted_by_key(|&(board, _)| board);
    let mut rates = by_board.map(|(board, chances)| {
        let percent = 100.0 * chances.iter().sum::<f32>() / chances.len() as f32;
        format!("{} {percent:.0}%", plan.boards[board].0.layout.name.replace(char::is_control, " "))
    });
    let (done, seconds) = (count(games.min(plan.games)), began.elapsed().as_secs());
    let left =
        time_left(began, (games - games_then) as f64, plan.games.saturating_sub(games) as f64);
    format!(
        "{done} of {} games in {seconds} s{left}; lately cleared: {}",
        count(plan.games),
        rates.join(", ")
    )
}
