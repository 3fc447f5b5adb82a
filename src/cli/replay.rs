//! `playlab replay`

use std::path::PathBuf;

use itertools::Itertools;

use super::inputs::{Changes, Outside, whole};
use super::output::{print, say};
use super::picture::PictureFile;
use super::progress::Bar;
use crate::experiment::{Cell, Experiment};
use crate::game::{Catalog, Scale, Work};
use crate::input::Problem;
use crate::random::Trial;
use crate::report::picture_of;
use crate::run::{play, settle};

/// Show one trial move by move, without running any other
#[derive(clap::Args)]
pub struct Replay {
    /// The experiment file
    file: PathBuf,
    /// The cell, as `playlab check` numbers them
    #[arg(long, value_name = "C", default_value = "0", value_parser = whole)]
    cell: u64,
    /// The trial, counted from 0
    #[arg(long, value_name = "T", default_value = "0", value_parser = whole)]
    trial: u64,
    /// The seed [default: the experiment's first]
    #[arg(long, value_name = "S", value_parser = whole)]
    seed: Option<u64>,
    /// Also draw the game in this .svg, .png or .pdf file
    #[arg(long, value_name = "FILE", visible_alias = "svg")]
    picture: Option<PathBuf>,
    #[command(flatten)]
    changes: Changes,
}

impl Replay {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        let mut experiment = self.changes.load(&self.file, catalog, Outside::Played)?;
        let picture = self.picture.as_deref().map(PictureFile::new).transpose()?;
        tune_first(&mut experiment, self.cell)?;
        let (cell, trial) = self.choose(&experiment)?;
        let row = cell.is_sampled().then(|| metrics(cell, trial)).transpose()?;
        let (heading, replay) = match &cell.work {
            Work::Sample(sampler) => (
                format!("cell {}, seed {}, trial {}", self.cell, trial.seed, trial.number),
                sampler.replay(trial),
            ),
            Work::Compute(computation) => {
                (format!("cell {}, a best line", self.cell), computation.replay())
            }
        };
        let replay = replay.ok_or_else(|| {
            let problem = Problem::new(format!(
                "cell {} has no game to show: it is {} by `{}`",
                self.cell,
                cell.game(),
                cell.method.name()
            ));
            problem.help("choose a cell that is simulated; `playlab check` lists them")
        })?;
        let mut lines = vec![heading];
        lines.extend(replay.lines.iter().cloned());
        lines.extend(row);
        picture.map_or(Ok(()), |file| file.write(&picture_of(replay)))?;
        print(&lines.join("\n"))
    }

    fn choose<'a>(&self, experiment: &'a Experiment) -> Result<(&'a Cell, Trial), Problem> {
        let cell = experiment.cell(self.cell)?;
        if self.trial >= cell.trials.max(1) {
            let problem = Problem::new(format!("there is no trial {}", self.trial));
            return Err(problem.help(format!(
                "the trials of this cell are 0 to {}; `--trials` raises their number",
                cell.trials.max(1) - 1
            )));
        }
        let seed = self.seed.unwrap_or(experiment.seeds[0]);
        if !experiment.seeds.contains(&seed) {
            say(&format!(
                "note: the experiment does not use seed {seed}, so its tables do not have this game"
            ));
        }
        Ok((cell, Trial { seed, number: self.trial }))
    }
}

/// Gives a cell under `[tune]` the values that a run would give it.
pub fn tune_first(experiment: &mut Experiment, cell: u64) -> anyhow::Result<()> {
    if experiment.tune.as_ref().is_some_and(|tune| tune.cell as u64 == cell) {
        say(
            "note: this cell is tuned first; to skip that, paste the report's values into the file",
        );
        let bar = Bar::new(experiment);
        settle(experiment, None, &bar)?;
    }
    Ok(())
}

/// The trial's row of the trial table.
fn metrics(cell: &Cell, trial: Trial) -> anyhow::Result<String> {
    let row = play(cell, trial.seed, trial.number..trial.number + 1, &())?;
    let mut values =
        cell.metrics().iter().enumerate().map(|(index, metric)| match row.column(index)[0] {
            value if value.is_nan() => format!("{} = null", metric.name),
            value if metric.scale == Scale::Rate => format!("{} = {}", metric.name, value == 1.0),
            value => format!("{} = {value}", metric.name),
        });
    Ok(values.join(", "))
}
