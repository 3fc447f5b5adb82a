//! The list of all the experiments in an output folder.

use itertools::{Itertools, chain};

use super::PAGE_FILE;
use super::manifest::Manifest;
use super::page::{Page, Style, TableEntry, TextTable};
use super::sections::claims;
use crate::english::{capitalised, counted};

/// How many of the newest pages head the web page's index.
const MAX_LATEST: usize = 5;

/// The index that leads to each `summary.md`. `experiments` are folder names with their manifests.
pub fn index(experiments: &[(String, Manifest)]) -> Page {
    let mut page = Page::default();
    page.heading(1, "Results");
    add_all(&mut page, experiments, |name, text| {
        TableEntry::from(text).styled(Style::Link(format!("{name}/summary.md")))
    });
    page
}

/// The index that leads to web pages. `with_pages` are the folders that have one, the newest first.
pub fn web_index(experiments: &[(String, Manifest)], with_pages: &[&str]) -> Page {
    let link = |name: &str, text: &str| match with_pages.contains(&name) {
        true => TableEntry::from(text).styled(Style::Link(format!("{name}/{PAGE_FILE}"))),
        false => format!("{text} (no page yet)").into(),
    };
    let mut page = Page::default();
    page.heading(1, "Results");
    if experiments.len() > 1 && !with_pages.is_empty() {
        let latest = with_pages.iter().take(MAX_LATEST);
        page.heading(2, "The latest");
        add_answers(
            &mut page,
            latest.filter_map(|name| experiments.iter().find(|found| found.0 == *name)),
            link,
        );
    }
    if with_pages.len() < experiments.len() {
        page.paragraph("An experiment gets its page when it is run here. Until then, its report is summary.md in its folder.");
    }
    add_all(&mut page, experiments, link);
    page
}

/// `link` is given a folder's name, and the text to show.
fn add_answers<'a>(
    page: &mut Page,
    experiments: impl IntoIterator<Item = &'a (String, Manifest)>,
    link: impl Fn(&str, &str) -> TableEntry,
) {
    let mut table = TextTable::new(["question", "answer"]);
    for (name, manifest) in experiments {
        table.push([link(name, &manifest.title), TableEntry::from(&manifest.headline)]);
    }
    page.table("experiments", table);
}

fn add_all(
    page: &mut Page,
    experiments: &[(String, Manifest)],
    link: impl Fn(&str, &str) -> TableEntry,
) {
    let studies =
        experiments.iter().into_group_map_by(|(_, manifest)| capitalised(&manifest.study));
    for (study, reports) in studies.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)) {
        page.heading(2, study);
        add_answers(page, reports, &link);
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
            table.push(chain!([link(name, name)], row.entries()));
        }
        page.table("replication", table);
    }
}
