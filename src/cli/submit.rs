//! `playlab submit`

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf, absolute};
use std::process::{Command, Stdio};

use anyhow::{Context, bail};
use itertools::Itertools;

use super::inputs::{Changes, Out, Outside};
use crate::game::Catalog;
use crate::run::{Key, MAX_SHARDS, Shard};
use crate::store::{Shards, State};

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
    /// Each job's time limit, as sbatch takes it
    #[arg(long)]
    time: Option<String>,
    /// Each job's memory, as sbatch takes it
    #[arg(long, visible_alias = "memory")]
    mem: Option<String>,
    /// Each job's CPUs
    #[arg(long, value_name = "N", default_value = "1", visible_alias = "cpus-per-task", value_parser = clap::value_parser!(u16).range(1..=4096))]
    cpus: u16,
    /// Print the commands, and submit nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    out: Out,
}

impl Submit {
    pub fn run(&self, catalog: &Catalog) -> anyhow::Result<()> {
        let experiment = self.changes.load(&self.file, catalog, Outside::Skipped)?;
        let out = absolute(&self.out.out)?;
        let shards = Shards::of(&experiment, &out)?;
        // Jobs are found again by name, so nothing need be remembered between submissions.
        let name =
            format!("playlab-{}", Key::describing((shards.key, &shards.folder, self.shards)));
        let (queued, merges) = (self.queued(&name)?, self.queued(&format!("{name}-merge"))?);
        let states = (0..self.shards)
            .map(|index| shards.state(Shard { index, count: self.shards }))
            .collect_vec();
        let is_missing = |&index: &u64| {
            !matches!(states[index as usize], State::Done | State::Merged)
                && !queued.iter().any(|(_, task)| *task == index.to_string())
        };
        let missing = (0..self.shards).filter(is_missing).join(",");
        let is_finished = states.iter().all(|&state| state == State::Merged)
            && out.join(experiment.name()).exists();
        if missing.is_empty() && (is_finished || !merges.is_empty()) {
            super::say("nothing to submit: every part is finished or in the queue");
            return Ok(());
        }

        let common = [
            text(&absolute(&self.file)?)?,
            "--out".to_owned(),
            text(&out)?,
            "--threads".to_owned(),
            self.cpus.to_string(),
        ];
        let arguments = shlex::try_join(
            common.iter().chain(&experiment.overrides.arguments()).map(String::as_str),
        )?;
        let (program, folder) = (quoted(&std::env::current_exe()?)?, quoted(&shards.folder)?);
        let script = |command: String, log: &str| {
            format!(
                "#!/bin/sh\nmkdir -p {folder}\nexec {program} {command} >{folder}/log-{log} 2>&1\n"
            )
        };
        let mut awaited: BTreeSet<String> = queued.into_iter().map(|(job, _)| job).collect();
        if !missing.is_empty() {
            let script = script(
                format!("run {arguments} --shard \"$SLURM_ARRAY_TASK_ID/{}\"", self.shards),
                "\"$SLURM_ARRAY_TASK_ID\"",
            );
            awaited.insert(self.submit(&name, Some(format!("--array={missing}")), &script)?);
        }
        for (job, _) in merges.iter().filter(|_| !self.dry_run) {
            slurm("scancel", std::slice::from_ref(job), "")?;
        }
        // After any ending, not only a good one: the merge then names what is missing, and does not wait for ever.
        let dependency = (!awaited.is_empty())
            .then(|| format!("--dependency=afterany:{}", awaited.iter().join(":")));
        let merge = self.submit(
            &format!("{name}-merge"),
            dependency,
            &script(format!("merge {arguments}"), "merge"),
        )?;
        if !self.dry_run {
            let parts = if missing.is_empty() {
                "no shard".to_owned()
            } else {
                format!("shards {missing}")
            };
            super::say(&format!(
                "submitted {parts} and the merge, job {merge}; the logs will be in {}",
                shards.folder.display()
            ));
        }
        Ok(())
    }

    /// The job and the task of everything of this name that is waiting or running.
    fn queued(&self, name: &str) -> anyhow::Result<Vec<(String, String)>> {
        let arguments = [
            "--noheader",
            "--array",
            "--states=PENDING,RUNNING,SUSPENDED,CONFIGURING",
            "--format=%F %K",
            &format!("--name={name}"),
        ];
        let listing = slurm("squeue", &arguments.map(String::from), "")
            .or_else(|error| if self.dry_run { Ok(String::new()) } else { Err(error) })?;
        Ok(listing
            .lines()
            .filter_map(|line| line.split_whitespace().map(String::from).collect_tuple())
            .collect())
    }

    /// Gives the job's number. Options go as arguments, where no text can become a directive.
    fn submit(&self, name: &str, own: Option<String>, script: &str) -> anyhow::Result<String> {
        let asked = [("partition", &self.partition), ("time", &self.time), ("mem", &self.mem)]
            .into_iter()
            .filter_map(|(option, value)| Some(format!("--{option}={}", value.as_ref()?)));
        let usual = [
            "--parsable".to_owned(),
            format!("--job-name={name}"),
            "--output=/dev/null".to_owned(),
            format!("--cpus-per-task={}", self.cpus),
        ];
        let arguments = usual.into_iter().chain(asked).chain(own).collect_vec();
        if self.dry_run {
            super::print(&format!(
                "printf %s {} |\n  sbatch {}\n",
                shlex::try_quote(script)?,
                shlex::try_join(arguments.iter().map(String::as_str))?
            ))?;
            return Ok("ARRAY_JOB".to_owned());
        }
        Ok(slurm("sbatch", &arguments, script)?
            .split([';', '\n'])
            .next()
            .unwrap_or_default()
            .to_owned())
    }
}

fn text(path: &Path) -> anyhow::Result<String> {
    path.to_str().map(String::from).with_context(|| {
        format!("`{}` cannot go in a job script, because it is not Unicode", path.display())
    })
}

fn quoted(path: &Path) -> anyhow::Result<String> {
    Ok(shlex::try_quote(&text(path)?)?.into_owned())
}

fn slurm(program: &str, arguments: &[String], input: &str) -> anyhow::Result<String> {
    let started = Command::new(program)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
    let mut process = started.with_context(|| {
        format!("cannot run {program}; submit from a machine that has Slurm, or use --dry-run")
    })?;
    // If it has stopped reading, its own complaint says more.
    let _ = process.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
    let output = process.wait_with_output()?;
    if !output.status.success() {
        bail!("{program} failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
