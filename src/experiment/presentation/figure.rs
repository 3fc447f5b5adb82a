//! `[[figures]]`: what to draw, settled before anything runs.

use std::collections::HashSet;
use std::iter;

use super::look::Look;
use crate::experiment::question::Aim;
use crate::experiment::schema::{Factor, Schema};
use crate::game::Role;

/// The most games that a figure may show at each end, best and worst.
pub const MAX_GAMES_SHOWN: usize = 10;

/// The metric of the shallowest search, which every cell that compares search depths has.
pub fn shallowest_search(schema: &Schema) -> Option<&str> {
    let mut metrics = schema.metrics.iter();
    metrics.find(|metric| matches!(metric.role, Role::SearchDepth(_))).map(|metric| &*metric.name)
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    strum::VariantArray,
    strum::VariantNames,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum FigureKind {
    /// A row for each cell, with an error bar.
    Points,
    /// An upright bar for each cell.
    Bars,
    /// The metric against a numeric parameter, with bands.
    Lines,
    Heatmap,
    /// A whole-number metric's trials.
    Histogram,
    /// A histogram of the cells' estimates.
    Spread,
    /// One metric against another, a point for each cell.
    Scatter,
    Breakdown,
    /// The scores of `[tune]`, generation by generation.
    Tuning,
    /// The curves of the trained players.
    Learning,
    /// The log-likelihood ratio of `sprt`, between its bounds.
    Sprt,
    /// A tournament's Elo ratings.
    Ratings,
    /// A tournament's matches, as a heat map.
    Matchups,
    /// A bar for each key of a metric.
    Keys,
    /// What each further ply of search wins, from a diagnosis.
    Thinking,
    /// From a script's diagnosis: wins by seat, a ladder of players, and the course of one game.
    Seats,
    Skill,
    Chances,
    /// From the diagnosis of a game with a card list: each card's effect, and that against its cost.
    Cards,
    Costs,
    /// One cell's best and worst games.
    Games,
}

impl FigureKind {
    pub const OF_DIAGNOSES: [Self; 5] =
        [Self::Cards, Self::Costs, Self::Seats, Self::Skill, Self::Chances];
}

#[derive(Clone, Debug)]
pub struct Figure {
    /// The stem of the figure's file names.
    pub name: String,
    pub kind: FigureKind,
    pub metric: String,
    /// A cell that lacks `metric` shows the first of these that it has.
    pub stand_ins: Vec<String>,
    pub of: Aim,
    /// The cells that the figure shows. Series, names and panels come in the order of their first
    /// cells.
    pub cells: Vec<usize>,
    /// Whether the file gave the order of `cells`.
    pub is_ordered: bool,
    pub roles: Roles,
    /// The other metric of a scatter plot or a breakdown.
    pub against: Option<String>,
    /// How many of the best games to show, and of the worst.
    pub count: usize,
    pub look: Look,
}

/// Where each factor that varies among a figure's cells goes.
#[derive(Clone, Debug, Default)]
pub struct Roles {
    /// The rows of points, or the horizontal axis.
    pub x: Vec<Factor>,
    /// The rows of a heat map.
    pub y: Vec<Factor>,
    pub series: Vec<Factor>,
    pub facet: Vec<Factor>,
    /// The rows of a grid of panels, whose columns are the facets.
    pub row: Vec<Factor>,
}

impl Roles {
    pub fn all(&self) -> impl Iterator<Item = &Factor> {
        [&self.x, &self.y, &self.series, &self.facet, &self.row].into_iter().flatten()
    }
}

impl Figure {
    pub fn new(kind: FigureKind, metric: &str, cells: Vec<usize>, roles: Roles) -> Self {
        Self {
            name: String::new(),
            kind,
            metric: metric.to_owned(),
            stand_ins: Vec::new(),
            of: Aim::Estimate,
            cells,
            is_ordered: false,
            roles,
            against: None,
            count: 2,
            look: Look::default(),
        }
    }

    fn stem(&self) -> String {
        let kind: &str = self.kind.into();
        match self.kind {
            FigureKind::Thinking
            | FigureKind::Ratings
            | FigureKind::Matchups
            | FigureKind::Tuning
            | FigureKind::Learning
            | FigureKind::Sprt => kind.to_owned(),
            _ if FigureKind::OF_DIAGNOSES.contains(&self.kind) => kind.to_owned(),
            _ if self.of == Aim::Difference => format!("{}-difference", self.metric),
            _ => format!("{}-{kind}", self.metric),
        }
    }
}

/// Names the figures that have no name after what they show, such as `METRIC-lines`.
pub fn name_figures(figures: &mut [Figure]) {
    let mut taken: HashSet<String> =
        figures.iter().map(|figure| figure.name.to_ascii_lowercase()).collect();
    for figure in figures.iter_mut().filter(|figure| figure.name.is_empty()) {
        let stem = figure.stem();
        let mut names =
            iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
        figure.name =
            names.find(|name| taken.insert(name.to_ascii_lowercase())).unwrap_or_default();
    }
}
