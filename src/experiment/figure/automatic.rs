//! The figures of a file that asks for none.

use itertools::Itertools;

use super::arrange::Material;
use super::{FIRST_RUNG, Figure, Kind, Roles, christen};
use crate::experiment::{Aim, Cell, Experiment};
use crate::game::Scale;

/// More distributions than this hide one another.
const MAX_OVERLAID: usize = 4;

pub fn automatic(experiment: &Experiment) -> Vec<Figure> {
    let cells = &experiment.cells;
    let having = |metric: &str, wanted: fn(&Cell) -> bool| {
        cells.iter().positions(|cell| cell.metric(metric).is_some() && wanted(cell)).collect_vec()
    };
    let draw = |kind: Option<Kind>, metric: &str, numbers: Vec<usize>| {
        let material = Material::new(cells, &numbers, &experiment.schema.factors);
        let kind = kind.unwrap_or_else(|| material.best_kind(&Roles::default()));
        let roles =
            material.arrange(kind, Roles::default()).ok().filter(|_| !numbers.is_empty())?;
        let mut figure = Figure::new(kind, metric, numbers, roles);
        figure.look.claims = true;
        Some(figure)
    };
    let few = |metric: &str| {
        Some(having(metric, Cell::is_sampled)).filter(|numbers| numbers.len() <= MAX_OVERLAID)
    };

    let shown = experiment.shown();
    let headline = &*shown[0].name;
    let mut figures = Vec::new();
    let all = having(headline, |_| true);
    if let Some(tune) = &experiment.tune {
        figures.extend(draw(Some(Kind::Tuning), &tune.metric, vec![tune.cell]));
    }
    let kind = experiment.tournament.as_ref().map(|_| Kind::Ratings);
    if all.len() > 1 {
        figures.extend(draw(kind, headline, all));
    }
    figures.extend(draw(Some(Kind::Thinking), FIRST_RUNG, having(FIRST_RUNG, Cell::is_sampled)));
    let compared = draw(None, headline, having(headline, |cell| cell.baseline.is_some()));
    figures.extend(compared.map(|figure| Figure { of: Aim::Difference, ..figure }));
    let whole = shown.iter().find(|metric| {
        metric.scale == Scale::Whole && experiment.schema.sampled.contains(&*metric.name)
    });
    figures.extend(
        whole.and_then(|metric| draw(Some(Kind::Histogram), &metric.name, few(&metric.name)?)),
    );
    for breakdown in experiment
        .breakdowns
        .iter()
        .filter(|breakdown| breakdown.metric == experiment.breakdowns[0].metric)
    {
        let figure = few(&breakdown.metric)
            .and_then(|numbers| draw(Some(Kind::Breakdown), &breakdown.metric, numbers));
        figures
            .extend(figure.map(|figure| Figure { against: Some(breakdown.by.clone()), ..figure }));
    }
    if figures.is_empty() {
        figures.extend(draw(Some(Kind::Points), headline, having(headline, Cell::is_sampled)));
    }
    christen(&mut figures);
    figures
}
