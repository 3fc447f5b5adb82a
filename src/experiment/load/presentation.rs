//! Reads the keys of the presentation that refer to the rest of the experiment.

use crate::experiment::document::{Fields, Node};
use crate::experiment::model::Experiment;
use crate::experiment::presentation::table::OwnTable;
use crate::experiment::presentation::wording::Wording;
use crate::experiment::presentation::{Authorship, Names};
use crate::experiment::question::Best;
use crate::input::Problem;

/// Adds the keys that refer to the rest of the experiment, and leaves out the stale texts.
pub fn complete_presentation(
    top: &Fields<'_>,
    experiment: &mut Experiment,
    authorship: Authorship,
) -> Result<(), Problem> {
    let presentation = &mut experiment.presentation;
    presentation.description.take_if(|description| !authorship.stands(description));
    if let Some(title) = presentation.title.as_mut().filter(|title| !authorship.stands(title)) {
        *title = format!("A variation on “{}”", title.trim());
    }
    let headline = top.get("headline").filter(|node| authorship.allows(node));
    let macros = top.optional("macros", Node::entries)?.unwrap_or_default();
    let macros = Vec::from_iter(macros.iter().filter(|node| authorship.allows(node)));
    presentation.authorship = authorship;

    let (cells, schema) = (&experiment.cells, &experiment.schema);
    let is_set = !experiment.overrides.set.is_empty();
    presentation.names = Names::read(top.get("labels"), cells, schema, is_set)?;
    presentation.best = top.optional("best", |node| Best::read(node, cells, schema))?;
    experiment.presentation.headline =
        match headline.map(|node| Wording::read(node, experiment)).transpose() {
            // The command line has changed the question, and the automatic headline answers that.
            Err(_) if is_set => None,
            headline => headline?,
        };
    let tables = top.optional("tables", |list| OwnTable::read_all(list, experiment))?;
    experiment.presentation.own_tables = tables.unwrap_or_default();
    experiment.presentation.macros =
        macros.iter().map(|node| read_macro(node, experiment)).collect::<Result<_, _>>()?;
    Ok(())
}

fn read_macro(node: &Node, experiment: &Experiment) -> Result<(String, Wording), Problem> {
    if node.key.is_empty()
        || !node.key.chars().all(|c| c.is_ascii_alphabetic())
        || node.key.starts_with("end")
    {
        let problem =
            node.key_place.problem(format!("`{}` cannot be the name of a LaTeX command", node.key));
        return Err(problem.help(
            "use only the letters A to Z, as in `SevenPlayers`, and do not begin with `end`",
        ));
    }
    Ok((node.key.to_string(), Wording::read(node, experiment)?))
}
