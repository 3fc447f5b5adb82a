//! The figures of a file that asks for none.

use itertools::Itertools;

use crate::experiment::grid::Cell;
use crate::experiment::model::Experiment;
use crate::experiment::presentation::{
    Figure, FigureKind, Roles, Selection, name_figures, shallowest_search,
};
use crate::experiment::question::Aim;
use crate::game::Scale;

/// More distributions than this hide one another.
const MAX_OVERLAID: usize = 5;

pub fn automatic_figures(experiment: &Experiment) -> Vec<Figure> {
    let cells = &experiment.cells;
    let having = |metric: &str, wanted: fn(&Cell) -> bool| {
        cells.iter().positions(|cell| cell.metric(metric).is_some() && wanted(cell)).collect_vec()
    };
    let draw = |kind: Option<FigureKind>, metric: &str, numbers: Vec<usize>| {
        let selection = Selection::new(cells, &numbers, &experiment.schema.factors);
        let kind = kind.unwrap_or_else(|| selection.best_kind(&Roles::default()));
        let roles =
            selection.arrange(kind, Roles::default()).ok().filter(|_| !numbers.is_empty())?;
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
        figures.extend(draw(Some(FigureKind::Tuning), &tune.metric, vec![tune.cell]));
    }
    if experiment.sprt.is_some() {
        figures.extend(draw(Some(FigureKind::Sprt), headline, having(headline, Cell::is_match)));
    }
    let kind = experiment.tournament.as_ref().map(|_| FigureKind::Ratings);
    let diagnosed = cells.iter().positions(Cell::is_diagnosed).collect_vec();
    let before = figures.len();
    figures.extend(
        FigureKind::OF_DIAGNOSES
            .into_iter()
            .filter_map(|kind| draw(Some(kind), headline, diagnosed.clone())),
    );
    if all.len() > 1 && (figures.len() == before || diagnosed.len() < all.len()) {
        figures.extend(draw(kind, headline, all));
    }
    if experiment.tournament.as_ref().is_some_and(|known| known.has_decks && known.pairs.len() > 1)
    {
        figures.extend(draw(Some(FigureKind::Matchups), headline, having(headline, |_| true)));
    }
    if let Some(metric) = shallowest_search(&experiment.schema) {
        figures.extend(draw(Some(FigureKind::Thinking), metric, having(metric, Cell::is_sampled)));
    }
    let compared = draw(None, headline, having(headline, |cell| cell.baseline.is_some()));
    figures.extend(compared.map(|figure| Figure { of: Aim::Difference, ..figure }));
    let whole = shown.iter().find(|metric| {
        metric.scale == Scale::Whole && experiment.schema.sampled.contains(&*metric.name)
    });
    figures
        .extend(whole.and_then(|metric| {
            draw(Some(FigureKind::Histogram), &metric.name, few(&metric.name)?)
        }));
    for breakdown in experiment
        .breakdowns
        .iter()
        .filter(|breakdown| breakdown.metric == experiment.breakdowns[0].metric)
    {
        let figure = few(&breakdown.metric)
            .and_then(|numbers| draw(Some(FigureKind::Breakdown), &breakdown.metric, numbers));
        figures
            .extend(figure.map(|figure| Figure { against: Some(breakdown.by.clone()), ..figure }));
    }
    if figures.is_empty() {
        figures.extend(draw(
            Some(FigureKind::Points),
            headline,
            having(headline, Cell::is_sampled),
        ));
    }
    // Only play shows which of these have keys, and the others are not drawn.
    for metric in shown.iter().filter(|metric| metric.may_have_keys) {
        figures.extend(draw(Some(FigureKind::Keys), &metric.name, having(&metric.name, |_| true)));
    }
    name_figures(&mut figures);
    figures
}

/// Adds the learning curves of any trained players, unless the file draws them or wants no figures.
pub fn add_learning_curves(experiment: &mut Experiment) {
    let cells = experiment.cells.iter().positions(Cell::trains).collect_vec();
    let metric = experiment.shown()[0].name.to_string();
    let figures = &mut experiment.figures;
    let is_drawn = figures.iter().any(|figure| figure.kind == FigureKind::Learning);
    if !cells.is_empty() && !figures.is_empty() && !is_drawn {
        figures.push(Figure::new(FigureKind::Learning, &metric, cells, Roles::default()));
        name_figures(figures);
    }
}
