//! The list of all the experiments in an output folder.

use itertools::chain;

use super::manifest::Manifest;
use super::page::{Entry, Page, Style, Table};
use super::sections::claims;
use crate::game::digits::counted;

/// `experiments` are folder names with their manifests.
pub fn index(experiments: &[(String, Manifest)]) -> Page {
    let link = |name: &str| Entry {
        text: name.to_owned(),
        style: Style::Link(format!("{name}/summary.md")),
    };
    let mut page = Page::default();
    page.heading(1, "Results");
    let mut table = Table::new(["experiment", "question", "headline"]);
    for (name, manifest) in experiments {
        table.push([link(name), Entry::from(&manifest.title), Entry::from(&manifest.headline)]);
    }
    page.table("experiments", table);

    let rows: Vec<_> = experiments
        .iter()
        .flat_map(|(name, manifest)| manifest.replication.iter().map(move |row| (name, row)))
        .collect();
    if !rows.is_empty() {
        let with = |verdict: &str| rows.iter().filter(|(_, row)| row.verdict == verdict).count();
        page.heading(2, "Replication");
        page.paragraph(format!(
            "{} with published figures. Agreeing: {}. Differing: {}. Inconclusive: {}. A figure that is tested in two ways counts twice.",
            counted(rows.len() as u64, "comparison"),
            with("agrees"),
            with("differs"), rows.len() - with("agrees") - with("differs")
        ));
        page.paragraph(claims::METHOD);
        let mut table = Table::new(chain!(["experiment"], claims::HEADINGS));
        for (name, row) in rows {
            table.push(chain!([link(name)], row.entries()));
        }
        page.table("replication", table);
    }
    page
}
