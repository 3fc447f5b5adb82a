//! `playlab run --watch`

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use crate::experiment::{Experiment, STANDARD_INPUT};
use crate::game::{Catalog, Stop};
use crate::input::{Problem, Watch};
use crate::pipeline::publish;
use crate::report;
use crate::store::Reuse;
use crate::terminal::inputs::{Inputs, Outside};
use crate::terminal::output::{catch_panic, complain, open_page, print, say, say_where};
use crate::terminal::progress::Bar;

/// The pause between polls of the files. Polling works on any file system, and however an editor
/// saves.
const PAUSE: Duration = Duration::from_millis(150);

/// Runs the experiments again after each change, until it is interrupted or standard output closes.
/// If it `opens` reports, it does so after each one's first run.
pub fn watch(inputs: &Inputs, catalog: &Catalog, out: &Path, opens: bool) -> anyhow::Result<()> {
    if inputs.files()?.contains(&PathBuf::from(STANDARD_INPUT)) {
        return Err(Problem::new("`--watch` cannot watch standard input")
            .help("give it a file")
            .into());
    }
    let mut answers = HashMap::new();
    loop {
        let (watch, files) = (Watch::default(), inputs.files().ok());
        let experiments = inputs
            .load(catalog, Outside::Played, &watch)
            .inspect_err(|problem| complain(&problem.clone().into()));
        let (is_stale, is_over) = (AtomicBool::new(false), AtomicBool::new(false));
        thread::scope(|scope| {
            // A save during a run cancels it. What was finished stays in the cache.
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed)
                    && watch.changed().is_none()
                    && inputs.files().ok() == files
                {
                    thread::sleep(PAUSE);
                }
                is_stale.store(true, Ordering::Relaxed);
            });
            let run = |mut experiment: Experiment| {
                let known = answers.len();
                run(&mut experiment, out, &is_stale, &mut answers)?;
                if opens && answers.len() > known {
                    open_page(&out.join(experiment.name()).join(report::PAGE_FILE));
                }
                anyhow::Ok(())
            };
            let printed = experiments.into_iter().flatten().try_for_each(run);
            is_over.store(printed.is_err(), Ordering::Relaxed);
            if !is_stale.load(Ordering::Relaxed) {
                say("watching for changes; Ctrl-C stops");
            }
            printed
        })?;
        // An editor may still be writing.
        thread::sleep(PAUSE);
        say(&watch.changed().map_or("\nthe files have changed".to_owned(), |path| {
            format!("\n{} has changed", path.display())
        }));
    }
}

/// Runs one experiment, and prints its answer beside its last one in `answers`. A failed run is
/// reported, and only a failure to print is returned as an error.
fn run(
    experiment: &mut Experiment,
    out: &Path,
    is_stale: &AtomicBool,
    answers: &mut HashMap<String, String>,
) -> anyhow::Result<()> {
    let name = experiment.name();
    let answered = catch_panic(&name, || {
        let bar = Bar::new(experiment).until(is_stale);
        let results = publish(experiment, out, Reuse::Cached, &bar)?;
        drop(bar);
        say_where(&results, out);
        Ok(report::answer(&results).replace(char::is_control, " "))
    });
    match answered {
        Ok(now) => print(&match answers.insert(name, now.clone()) {
            Some(before) if before == now => format!("as before: {now}"),
            Some(before) => format!("before: {before}\nnow:    {now}"),
            None => now,
        }),
        Err(error) => {
            if !error.is::<Stop>() {
                complain(&error);
            }
            Ok(())
        }
    }
}
