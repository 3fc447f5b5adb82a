//! The list of all the experiments in an output folder.

use itertools::{Itertools, chain};

use super::manifest::Manifest;
use super::page::{Page, Style, TableEntry, TextTable};
use super::sections::claims;
use crate::english::{capitalised, counted};

/// `experiments` are folder names with their manifests. `report` gives, for a folder's name, the
/// file to link to.
pub fn index(experiments: &[(String, Manifest)], report: impl Fn(&str) -> &'static str) -> Page {
    let link = |name: &str| TableEntry {
        text: name.to_owned(),
        style: Style::Link(format!("{name}/{}", report(name))),
    };
    let mut page = Page::default();
    page.heading(1, "Results");
    let studies =
        experiments.iter().into_group_map_by(|(_, manifest)| capitalised(&manifest.study));
    for (study, reports) in studies.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)) {
        page.heading(2, study);
        let mut table = TextTable::new(["question", "answer"]);
        for (name, manifest) in reports {
            table.push([
                TableEntry { text: manifest.title.clone(), ..link(name) },
                TableEntry::from(&manifest.headline),
            ]);
        }
        page.table("experiments", table);
    }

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
        let mut table = TextTable::new(chain!(["experiment"], claims::HEADINGS));
        for (name, row) in rows {
            table.push(chain!([link(name)], row.entries()));
        }
        page.table("replication", table);
    }
    page
}
