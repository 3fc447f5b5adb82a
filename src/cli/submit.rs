//! `playlab submit`

use std::collections::BTreeSet;
use std::iter;
use std::path::{Path, PathBuf, absolute};

use anyhow::Context;
use itertools::Itertools;

use super::slurm::{self, Queued};
use crate::experiment::Experiment;
use crate::game::Catalog;
use crate::input::Watch;
use crate::run::{Key, MAX_SHARDS, Shard};
use crate::store::{LOG, ShardState, Shards};
use crate::terminal::inputs::{MAX_THREADS, Out, Outside, RunChanges};
use crate::terminal::output::{print, say};

/// Send an experiment's shards to a cluster, and then its merge. Repeat it to send what is missing
#[derive(clap::Args)]
pub struct Submit {
    /// The experiment file. It, this program and the output folder must be on a shared file system
    file: PathBuf,
    /// Use Slurm
    #[arg(long, required = true)]
    slurm: bool,
    /// The number of parts
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_SHARDS))]
    shards: u64,
    /// The partition
    #[arg(long)]
    partition: Option<String>,
    /// The account to charge
    #[arg(long)]
    account: Option<String>,
    /// The quality of service
    #[arg(long)]
    qos: Option<String>,
    /// Any other option for sbatch, as in --sbatch=--constraint=avx2
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// Each job's time limit, as sbatch takes it
    #[arg(long)]
    time: Option<String>,
    /// Each job's memory, as sbatch takes it
    #[arg(long, visible_alias = "memory")]
    mem: Option<String>,
    /// Each job's CPUs
    #[arg(long, value_name = "N", default_value = "1", visible_alias = "cpus-per-task", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    cpus: u16,
    /// Print the commands, and submit nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    changes: RunChanges,
    #[command(flatten)]
    out: Out,
}

impl Submit {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        let experiment =
            self.changes.load(&self.file, catalog, Outside::Skipped, &Watch::default())?;
        let out = absolute(&self.out.folder)?;
        let shards = Shards::of(&experiment, &out)?;
        // Jobs are found again by name, so nothing need be remembered between submissions.
        let name =
            format!("playlab-{}", Key::describing((shards.key, &shards.folder, self.shards)));
        let merge_name = format!("{name}-merge");
        let queued = self.queued(&name)?;
        let merges = self.queued(&merge_name)?;
        let states = Shard::all(self.shards).map(|shard| shards.state(shard)).collect_vec();
        let is_queued = |index: &usize| queued.iter().any(|job| job.task == index.to_string());
        let unfinished = states.iter().positions(|state| !state.is_finished());
        let missing = unfinished.filter(|index| !is_queued(index)).join(",");
        let is_merged = states.iter().all(|&state| state == ShardState::Merged)
            && out.join(experiment.name()).exists();
        if missing.is_empty() && (is_merged || !merges.is_empty()) {
            say("nothing to submit: every part is finished or in the queue");
            return Ok(());
        }

        let arguments = self.arguments(&experiment, &out)?;
        // Slurm opens a job's log before the job runs, and makes no folder for it.
        if self.dry_run {
            print(&format!("mkdir -p {}\n", shlex::try_quote(text(&shards.folder)?)?))?;
        } else {
            shards.create_folder()?;
        }
        let log = |task: &str| output_option(&shards.folder, task);
        let mut awaited: BTreeSet<String> = queued.into_iter().map(|queued| queued.job).collect();
        if !missing.is_empty() {
            let command =
                format!("run {arguments} --shard \"$SLURM_ARRAY_TASK_ID/{}\"", self.shards);
            let options = [log("%a")?, format!("--array={missing}")];
            awaited.insert(self.submit(&name, options, &script(&command)?)?);
        }
        let script = script(&format!("merge {arguments}"))?;
        if !self.dry_run {
            merges.iter().try_for_each(|merge| slurm::cancel(&merge.job))?;
        }
        // `afterany`, not `afterok`: after a failed shard, the merge then names what is missing,
        // and does not wait for ever.
        let dependency = (!awaited.is_empty())
            .then(|| format!("--dependency=afterany:{}", awaited.iter().join(":")));
        let merge =
            self.submit(&merge_name, iter::once(log("merge")?).chain(dependency), &script)?;
        if !self.dry_run {
            let parts = if missing.is_empty() { "no shard" } else { &format!("shards {missing}") };
            say(&format!(
                "submitted {parts} and the merge, job {merge}; the logs will be in {}",
                shards.folder.display()
            ));
        }
        Ok(())
    }

    /// What both `run` and `merge` are given, quoted for a shell.
    fn arguments(&self, experiment: &Experiment, out: &Path) -> anyhow::Result<String> {
        let file = absolute(&self.file)?;
        let threads = self.cpus.to_string();
        let usual = [text(&file)?, "--out", text(out)?, "--threads", &threads];
        let mut changes = experiment.overrides.arguments();
        changes.extend(experiment.overrides.name.iter().map(|name| format!("--name={name}")));
        Ok(shlex::try_join(usual.into_iter().chain(changes.iter().map(String::as_str)))?)
    }

    /// The queued jobs of this name. A dry run works without Slurm, and then finds none.
    fn queued(&self, name: &str) -> anyhow::Result<Vec<Queued>> {
        slurm::queued(name).or_else(|error| if self.dry_run { Ok(Vec::new()) } else { Err(error) })
    }

    /// Submits a job, and gives its number. Options are passed as arguments, so that no text can
    /// become an `#SBATCH` directive.
    fn submit(
        &self,
        name: &str,
        own: impl IntoIterator<Item = String>,
        script: &str,
    ) -> anyhow::Result<String> {
        let asked = [
            ("partition", &self.partition),
            ("account", &self.account),
            ("qos", &self.qos),
            ("time", &self.time),
            ("mem", &self.mem),
        ]
        .into_iter()
        .filter_map(|(option, value)| Some(format!("--{option}={}", value.as_ref()?)));
        let usual = [
            "--parsable".to_owned(),
            format!("--job-name={name}"),
            "--open-mode=append".to_owned(),
            format!("--cpus-per-task={}", self.cpus),
        ];
        let options = usual
            .into_iter()
            .chain(asked)
            .chain(self.sbatch.iter().cloned())
            .chain(own)
            .collect_vec();
        let options = options.iter().map(String::as_str).collect_vec();
        if !self.dry_run {
            return slurm::submit(&options, script);
        }
        let script = shlex::try_quote(script)?;
        print(&format!("printf %s {script} |\n  sbatch {}\n", shlex::try_join(options)?))?;
        Ok("ARRAY_JOB".to_owned())
    }
}

/// A job that gives this program a `command`.
fn script(command: &str) -> anyhow::Result<String> {
    let program = std::env::current_exe()?;
    Ok(format!("#!/bin/sh\nexec {} {command}\n", shlex::try_quote(text(&program)?)?))
}

/// Has Slurm write the log, so that its own messages, such as that of a time limit, are in it.
fn output_option(folder: &Path, task: &str) -> anyhow::Result<String> {
    let folder = text(folder)?;
    // In a file name, sbatch reads `%%` as `%`, and a backslash as the end of all substitution.
    anyhow::ensure!(
        !folder.contains('\\'),
        "Slurm cannot write logs in `{folder}`; choose an `--out` with no backslash"
    );
    Ok(format!("--output={}/{LOG}{task}", folder.replace('%', "%%")))
}

fn text(path: &Path) -> anyhow::Result<&str> {
    path.to_str().with_context(|| {
        format!("`{}` cannot go in a job script, because it is not Unicode", path.display())
    })
}
