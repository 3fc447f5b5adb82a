//! `playlab replay`

use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::digits::Digits;
use crate::experiment::{Cell, Experiment};
use crate::game::{self, Brief, Catalog, Columns, Definition, Metric, Scale, Scene, Work};
use crate::input::Problem;
use crate::random::Trial;
use crate::report::{page_of, scene};
use crate::run::{as_error, play};
use crate::stats::Estimate;
use crate::terminal::inputs::{Changes, Outside, PlayersOut, whole};
use crate::terminal::output::{PictureFile, print, say, write_file};
use crate::terminal::{cast_first, train_first, tune_first};

/// A page of its own gives a game's forecast this many times the effort that a report does.
const FORESIGHT: f64 = 5.0;

/// Show one trial move by move, without running any other
#[derive(clap::Args)]
pub struct Replay {
    /// The experiment file, or a script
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
    /// Also write a web page that steps through the game
    #[arg(long, value_name = "FILE.html")]
    page: Option<PathBuf>,
    /// Show how things stand after each step
    #[arg(long)]
    scenes: bool,
    /// Draw how things stand after this step, counted from 1, and not the whole game
    #[arg(long, value_name = "N", value_parser = whole, requires = "picture")]
    step: Option<u64>,
    /// Show only what this player of a script knew, counted from 1
    #[arg(long = "as", value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    viewer: Option<u8>,
    /// For a script by itself, show a skilled game of its diagnosis, and not a random one
    #[arg(long)]
    diagnosed: bool,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    out: PlayersOut,
}

impl Replay {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        let stand_in: fn(&Definition) -> &str =
            if self.diagnosed { |game| &game.by_itself } else { |_| "" };
        let load = |overrides: &_| Experiment::load_as(&self.file, catalog, overrides, stand_in);
        let mut experiment = self.changes.load_with(Outside::Played, load)?;
        self.page.as_deref().map(check_page).transpose()?;
        let picture = self.picture.as_deref().map(PictureFile::new).transpose()?;
        tune_first(&mut experiment, self.cell, Some(&self.out.folder))?;
        let (cell, trial) = self.choose(&experiment)?;
        train_first(&experiment, cell, &self.out.folder)?;
        cast_first(&experiment, cell, &self.out.folder)?;

        let (heading, replay) = match &cell.work {
            Work::Sample(sampler) => (
                format!("cell {}, seed {}, trial {}", self.cell, trial.seed, trial.number),
                match self.viewer {
                    Some(player) => {
                        Some(sampler.extras().replay_as(trial, usize::from(player) - 1)?)
                    }
                    None => sampler.replay(trial),
                },
            ),
            Work::Compute(_) if self.viewer.is_some() => {
                let problem = Problem::new("a best line has no one player's view");
                return Err(problem.help("leave out `--as`").into());
            }
            Work::Compute(computation) => {
                (format!("cell {}, a best line", self.cell), computation.replay())
            }
        };
        // A failing trial may have no replay. Playing it for its row then reports the failure.
        let told = replay.as_ref().and_then(|replay| replay.row.as_deref());
        let failure = replay.as_ref().and_then(|replay| replay.failure.clone());
        let has_row = cell.is_sampled() && failure.is_none() && self.viewer.is_none();
        let row = has_row.then(|| metrics(cell, trial, told)).transpose()?;
        let replay = replay.ok_or_else(|| {
            let problem = Problem::new(format!(
                "cell {} has no game to show: it is {} by `{}`",
                self.cell,
                cell.game(),
                cell.method.name()
            ));
            problem.help("choose a cell that is simulated; `playlab check` lists them")
        })?;
        if let Some(file) = picture {
            file.write(&match self.step {
                Some(step) => scene::draw(scene_after(&replay, step)?),
                None => scene::picture(&replay),
            })?;
        }
        if let Some(file) = &self.page {
            let seen =
                self.viewer.map_or(String::new(), |player| format!(", as player {player} saw it"));
            let brief = Brief {
                viewer: self.viewer.map(|player| usize::from(player) - 1),
                foresight: FORESIGHT,
            };
            let film =
                cell.sampler().map(|sampler| sampler.extras().film(trial, brief)).transpose()?;
            let film = film.flatten().unwrap_or_else(|| replay.clone().into());
            let measure = |&(metric, value): &(&Metric, f64)| {
                [experiment.presentation.names.metric(metric), in_words(metric, value)]
            };
            let measures =
                row.iter().flatten().filter(|(_, value)| !value.is_nan()).map(measure).collect();
            let fault = failure.as_ref().filter(|_| self.viewer.is_none()).map(Problem::headline);
            let page =
                page_of(&experiment.title(), &format!("{heading}{seen}"), &film, measures, fault);
            write_file(file, page.html().as_bytes())?;
        }
        let mut lines = vec![heading];
        for step in replay.steps() {
            lines.extend(step.lines().map(|line| line.replace(char::is_control, " ")));
            let shown = step.scene.iter().filter(|_| self.scenes).flat_map(scene::spell);
            lines.extend(shown.map(|line| format!("       {line}")));
        }
        lines.extend(row.map(|row| row.into_iter().map(as_key).join(", ")));
        print(&lines.join("\n"))?;
        failure.map_or(Ok(()), |problem| Err(problem.at(&cell.place).into()))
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

fn check_page(path: &Path) -> Result<(), Problem> {
    let is_page = path.extension().is_some_and(|ending| {
        ["html", "htm"].iter().any(|known| ending.eq_ignore_ascii_case(known))
    });
    is_page.then_some(()).ok_or_else(|| {
        Problem::new(format!("`{}` is not the name of a web page", path.display()))
            .help("end it with .html")
    })
}

fn scene_after(replay: &game::Replay, step: u64) -> Result<&Scene, Problem> {
    let steps = replay.steps();
    // A script has a scene only at the end of each turn, which stands until the next.
    let until = steps.get(..step as usize).unwrap_or_default();
    let found = until
        .iter()
        .rev()
        .find_map(|step| step.scene.as_ref())
        .filter(|_| step as usize <= game::MAX_SCENES);
    found.ok_or_else(|| {
        Problem::new(format!("step {step} has no scene to draw")).help(
            match steps.iter().position(|step| step.scene.is_some()) {
                Some(first) => format!(
                    "this game has scenes for steps {} to {}",
                    first + 1,
                    steps.len().min(game::MAX_SCENES)
                ),
                None => "this game has none; leave out `--step`".to_owned(),
            },
        )
    })
}

/// The trial's row of the trial table. `told` is the game's own part of it, if the replay has that.
fn metrics<'a>(
    cell: &'a Cell,
    trial: Trial,
    told: Option<&[f64]>,
) -> anyhow::Result<Vec<(&'a Metric, f64)>> {
    let row = match told.filter(|told| told.len() == cell.native_metrics().len()) {
        Some(told) => {
            cell.with_derived(Columns::of(told.iter().map(|&value| vec![value]).collect()))
        }
        None => play(cell, trial.seed, trial.number..trial.number + 1, &()).map_err(as_error)?,
    };
    Ok(cell
        .metrics()
        .iter()
        .enumerate()
        .map(|(index, metric)| (metric, row.column(index)[0]))
        .collect())
}

fn as_key((metric, value): (&Metric, f64)) -> String {
    match metric.scale {
        _ if value.is_nan() => format!("{} = null", metric.name),
        Scale::Rate => format!("{} = {}", metric.name, value == 1.0),
        _ => format!("{} = {value}", metric.name),
    }
}

fn in_words(metric: &Metric, value: f64) -> String {
    match metric.scale {
        Scale::Rate => if value == 1.0 { "yes" } else { "no" }.to_owned(),
        _ => Digits::new(metric, [Estimate::certain(value)]).number(value),
    }
}
