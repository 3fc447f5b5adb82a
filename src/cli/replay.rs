//! `playlab replay`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use itertools::Itertools;
use strum::VariantArray;

use super::inputs::{Changes, Outside, whole};
use crate::canvas::Canvas;
use crate::experiment::{Cell, Experiment, Format};
use crate::game::{self, Catalog, Columns, Work};
use crate::input::Problem;
use crate::random::Trial;
use crate::report;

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
        if experiment.tune.as_ref().is_some_and(|tune| tune.cell as u64 == self.cell) {
            super::say(
                "note: this cell is tuned first; to skip that, paste the report's values into the file",
            );
            crate::run::settle(&mut experiment, None, &())?;
        }
        let (cell, trial) = self.choose(&experiment)?;
        let (heading, replay) = match &cell.work {
            Work::Sample(sampler) => (
                format!("cell {}, seed {}, trial {}", self.cell, trial.seed, trial.number),
                sampler.replay(trial),
            ),
            Work::Compute(computation) => {
                (format!("cell {}, a best line", self.cell), computation.replay())
            }
        };
        let replay: game::Replay = replay.ok_or_else(|| {
            let problem = Problem::new(format!(
                "cell {} has no game to show: it is {} by `{}`",
                self.cell,
                cell.game(),
                cell.method.name()
            ));
            problem.help("choose a cell that is simulated; `playlab check` lists them")
        })?;
        super::print(
            &[heading]
                .into_iter()
                .chain(replay.lines.iter().cloned())
                .chain(metrics(cell, trial))
                .join("\n"),
        )?;
        picture.map_or(Ok(()), |file| file.write(&replay.into_picture_or_lines()))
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
            super::say(&format!(
                "note: the experiment does not use seed {seed}, so its tables do not have this game"
            ));
        }
        Ok((cell, Trial { seed, number: self.trial }))
    }
}

/// The trial's row of the trial table.
fn metrics(cell: &Cell, trial: Trial) -> Option<String> {
    let mut row = Columns::new(cell.measures.native(), 1);
    cell.sampler()?.sample(trial.seed, trial.number..trial.number + 1, &mut row);
    cell.measures.derive(&cell.values, &mut row, 1);
    let values = cell.metrics().iter().zip(&row.0).map(|(metric, column)| match column[0] {
        value if value.is_nan() => format!("{} = null", metric.name),
        value if metric.scale == game::Scale::Rate => format!("{} = {}", metric.name, value == 1.0),
        value => format!("{} = {value}", metric.name),
    });
    Some(values.format(", ").to_string())
}

/// A file to draw in, whose extension names its format.
pub struct PictureFile<'a>(&'a Path, Format);

impl<'a> PictureFile<'a> {
    pub fn new(path: &'a Path) -> Result<Self, Problem> {
        let named = |&&format: &&Format| {
            path.extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case(<&str>::from(format)))
        };
        let format = Format::VARIANTS.iter().find(named).ok_or_else(|| {
            Problem::new(format!("`{}` has no picture format", path.display()))
                .help("end its name with .svg, .png or .pdf")
        })?;
        Ok(Self(path, *format))
    }

    pub fn write(&self, canvas: &Canvas) -> anyhow::Result<()> {
        fs::write(self.0, report::export(canvas, self.1)?)
            .with_context(|| format!("cannot write `{}`", self.0.display()))
    }
}
