//! Is the game broken? The answer in a designer's words, from whatever methods were run.

use itertools::Itertools;

use super::study::{Study, studies};
use super::{first_moves, zermelo};
use crate::analysis::Results;
use crate::report::page::{Page, Table};

/// More rule sets than this get a row in the ranking, and no section.
const MAX_SECTIONS: usize = 12;
const MAX_RANKED: usize = 60;

pub fn add(page: &mut Page, results: &Results<'_>) {
    let paragraphs = zermelo::paragraphs(results);
    if paragraphs.is_empty() {
        return;
    }
    page.heading(2, "Verdict");
    for paragraph in paragraphs {
        page.paragraph(paragraph);
    }
    let studies = studies(results, MAX_RANKED + 1);
    let mut natures = results.experiment.cells.iter().filter_map(|cell| cell.nature);
    if studies.is_empty() && natures.any(|nature| nature.two_players) {
        page.paragraph("To learn which, and whether players would notice, add \"solve\" and \"diagnose\" to method.");
    }
    let all_diagnosed = studies.iter().all(|study| study.diagnosed.is_some());
    if all_diagnosed && (2..=MAX_RANKED).contains(&studies.len()) {
        add_ranking(page, &studies);
    }
    for study in with_sections(&studies) {
        if studies.len() > 1 {
            page.heading(3, &study.name);
        }
        page.list(study.findings());
        if let Some(cell) = study.solved {
            first_moves::add(page, results, cell);
        }
    }
    if !all_diagnosed {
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

fn add_ranking(page: &mut Page, studies: &[Study<'_>]) {
    page.paragraph("From the most broken to the least: first the games that a short rule settles, then by how little look-ahead perfect play takes. Where the solver could not judge every position, the look-ahead is only a lower bound, and the game is ranked after the others.");
    let soundness = |study: &&Study<'_>| {
        let needs_thought = !study.has_rule();
        let is_lower_bound = needs_thought && !study.is_fully_judged();
        let depth = study.diagnosis("lookahead").map_or(0.0, |estimate| estimate.value);
        (needs_thought, is_lower_bound, (1000.0 * depth) as u64)
    };
    let mut table = Table::new([
        "rank",
        "game",
        "perfect play",
        "short rule",
        "look-ahead",
        "safe moves",
        "random draws",
        "thinking pays to depth",
    ]);
    for (index, study) in studies.iter().sorted_by_key(soundness).enumerate() {
        let bound = if study.is_fully_judged() { "" } else { " or more" };
        let rule =
            study.solution("by_rule").map_or("", |_| if study.has_rule() { "yes" } else { "no" });
        let result = study.solved.map_or("", |_| study.result().unwrap_or("unsolved"));
        table.push([
            (index + 1).to_string(),
            study.name.clone(),
            result.to_owned(),
            rule.to_owned(),
            study.shown("lookahead") + bound,
            study.shown("safe_moves"),
            study.shown("draws"),
            study.ladder().pays_to.to_string(),
        ]);
    }
    page.table("ranking", table.without_blank_columns());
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
