//! An experiment's trained players, with the names by which a report tells them apart.

use itertools::{Itertools, chain};

use crate::analysis::Results;
use crate::experiment::{Enrolment, Factor, enrolments};
use crate::game::{Measure, Regimen, Training};

pub struct Trained {
    /// Empty if there is only one.
    pub name: String,
    pub cells: Vec<usize>,
    pub regimen: Regimen,
    pub training: Training,
}

impl Trained {
    pub fn is_percent(&self) -> bool {
        self.training.measure == Measure::Wins
    }

    pub fn measure(&self) -> &'static str {
        if self.is_percent() { "wins" } else { "score" }
    }
}

pub fn trained(results: &Results<'_>) -> Vec<Trained> {
    let experiment = results.experiment;
    let all = enrolments(&experiment.cells);
    let first_cells = || all.iter().map(|enrolment| &experiment.cells[enrolment.cells[0]]);
    let regimens = || all.iter().map(|enrolment| enrolment.trainee.regimen());
    // A table of parameters describes a seat, and not the rules.
    let rules = experiment.schema.parameters.iter().filter(|column| !column.path.contains('.'));
    let rules = rules.map(|column| Factor::Parameters(vec![column.path.clone()]));
    let rules = rules.filter(|factor| factor.varies(first_cells())).collect_vec();
    let games_differ = !first_cells().map(|cell| cell.game()).all_equal();
    let practices_differ = !regimens().map(|regimen| regimen.practice).all_equal();
    let teachers_differ = !regimens().map(|regimen| &regimen.teacher).all_equal();
    let describe = |Enrolment { trainee, cells }: &Enrolment| {
        let (cell, regimen) = (&experiment.cells[cells[0]], trainee.regimen().clone());
        let teacher = regimen.teacher.as_ref().map(|name| format!("taught by {name}"));
        let parts = chain!(
            games_differ.then(|| cell.game().to_owned()),
            [results.names().describe(cell, &rules)],
            practices_differ.then(|| format!("practice {}", regimen.practice)),
            teachers_differ.then(|| teacher.unwrap_or("no teacher".to_owned())),
        );
        let name = parts.filter(|part| !part.is_empty()).join(", ");
        Some(Trained { name, cells: cells.clone(), regimen, training: trainee.training()?.clone() })
    };
    all.iter().filter_map(describe).collect()
}
