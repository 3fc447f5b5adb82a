//! Is the game broken? The answer in a designer's words, from whatever methods were run.

use super::ranking::{self, MAX_RANKED};
use super::study::{Study, studies};
use super::{first_moves, zermelo};
use crate::analysis::Results;
use crate::report::page::Page;

/// More rule sets than this get a row in the ranking, and no section.
const MAX_SECTIONS: usize = 12;

pub fn add(page: &mut Page, results: &Results<'_>) {
    let paragraphs = zermelo::paragraphs(results);
    if paragraphs.is_empty() {
        return;
    }
    let studies = studies(results, MAX_RANKED + 1);
    page.heading(2, if studies.is_empty() { "Kind of game" } else { "Verdict" });
    for paragraph in paragraphs {
        page.paragraph(paragraph);
    }
    ranking::add(page, &studies);
    for study in with_sections(&studies) {
        if studies.len() > 1 {
            page.heading(3, &study.name);
        }
        page.list(study.findings());
        if let Some(cell) = study.solved {
            first_moves::add(page, results, cell);
        }
    }
    if studies.iter().any(|study| study.diagnosed.is_none()) {
        page.paragraph("To learn whether players would notice, add \"diagnose\" to method.");
    }
}

/// The cells whose notes the verdict gives.
pub fn noted_cells(results: &Results<'_>) -> Vec<usize> {
    let studies = studies(results, MAX_RANKED + 1);
    with_sections(&studies).iter().filter_map(|study| study.solved).collect()
}

fn with_sections<'s, 'a>(studies: &'s [Study<'a>]) -> &'s [Study<'a>] {
    if studies.len() <= MAX_SECTIONS { studies } else { &[] }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::experiment::{Experiment, Overrides};

    fn verdict_on_nim(methods: &str, rule_sets: usize) -> String {
        let text = format!(
            "game = 'nim'\nmethod = {methods}\ntrials = 2\nparams = {{ take = [1, 2] }}\n\
             grid = {{ stones = {{ from = 1, to = {rule_sets}, step = 1 }} }}"
        );
        let mut experiment =
            Experiment::parse(&text, "nim.toml".as_ref(), &crate::catalog(), &Overrides::default())
                .unwrap();
        let mut page = Page::default();
        add(&mut page, &Results::compute(&mut experiment).unwrap());
        page.markdown()
    }

    #[test]
    fn a_diagnosis_is_asked_for_only_where_there_is_none() {
        for rule_sets in [2, MAX_RANKED + 2, 3 * MAX_RANKED] {
            let asks = |methods| verdict_on_nim(methods, rule_sets).contains("add \"diagnose\"");
            assert!(asks("['solve']"), "{rule_sets}");
            assert!(!asks("['solve', 'diagnose']"), "{rule_sets}");
        }
    }
}
