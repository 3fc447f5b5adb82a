//! An experiment's trained players, with the names by which a report tells them apart.

use std::ffi::OsStr;
use std::path::Path;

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
    let games = first_cells().map(|cell| cell.game()).unique().collect_vec();
    let of_game = |game| first_cells().filter(move |cell| cell.game() == game);
    let rules =
        rules.filter(|factor| games.iter().any(|&game| factor.varies(of_game(game)))).collect_vec();
    let stem = |game| Path::new(game).file_stem().and_then(OsStr::to_str).unwrap_or(game);
    let stems_differ = games.iter().copied().map(stem).all_unique();
    let game_name = |game| if stems_differ { stem(game) } else { game };
    let practices_differ = !regimens().map(|regimen| regimen.practice).all_equal();
    let teachers_differ = !regimens().map(|regimen| &regimen.teacher).all_equal();
    let describe = |Enrolment { trainee, cells }: &Enrolment| {
        let (cell, regimen) = (&experiment.cells[cells[0]], trainee.regimen().clone());
        let teacher = regimen.teacher.as_ref().map(|name| format!("taught by {name}"));
        let parts = chain!(
            (games.len() > 1).then(|| game_name(cell.game()).to_owned()),
            [results.names().describe(cell, &rules)],
            practices_differ.then(|| format!("practice {}", regimen.practice)),
            teachers_differ.then(|| teacher.unwrap_or("no teacher".to_owned())),
        );
        let name = parts.filter(|part| !part.is_empty()).join(", ");
        Some(Trained { name, cells: cells.clone(), regimen, training: trainee.training()?.clone() })
    };
    all.iter().filter_map(describe).collect()
}
