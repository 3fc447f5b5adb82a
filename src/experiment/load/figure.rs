//! Reads `[[figures]]`.

use itertools::{Itertools, iproduct};

use crate::experiment::document::{Fields, Node, as_fraction};
use crate::experiment::grid::Cell;
use crate::experiment::model::Experiment;
use crate::experiment::presentation::{
    Figure, FigureKind, Look, MAX_GAMES_SHOWN, Roles, Selection, name_figures, shallowest_search,
};
use crate::experiment::question::Aim;
use crate::experiment::schema::{Factor, Selector, example_metric, read_metric};
use crate::game::{Metric, Scale};
use crate::input::{Problem, choose_from, list};

pub const FIGURE_KEYS: [&str; 32] = [
    "name",
    "kind",
    "metric",
    "at",
    "of",
    "x",
    "y",
    "series",
    "facet",
    "row",
    "column",
    "order",
    "sort",
    "by",
    "count",
    "title",
    "x_label",
    "y_label",
    "legend_title",
    "size",
    "font",
    "font_size",
    "formats",
    "claims",
    "log_x",
    "log_y",
    "x_range",
    "y_range",
    "colour_scale",
    "axes",
    "values",
    "reference",
];
const MAX_FIGURES: usize = 1000;

pub fn read_figures(list: &Node, experiment: &Experiment) -> Result<Vec<Figure>, Problem> {
    list.check_count(list.items().len(), MAX_FIGURES)?;
    let mut figures: Vec<Figure> = Vec::new();
    for node in list.items() {
        let figure = read(node, experiment)?;
        if !figure.name.is_empty()
            && figures.iter().any(|other| other.name.eq_ignore_ascii_case(&figure.name))
        {
            return Err(node
                .place
                .problem(format!("two figures have the `name` `{}`", figure.name))
                .help("rename one"));
        }
        figures.push(figure);
    }
    name_figures(&mut figures);
    Ok(figures)
}

fn read(node: &Node, experiment: &Experiment) -> Result<Figure, Problem> {
    let fields = node.fields(&FIGURE_KEYS)?;
    let FigureSubject { kind, metric, stand_ins, of, against, cells } =
        FigureSubject::read(node, &fields, experiment)?;

    let given = read_roles(&fields, kind, experiment)?;
    let selection = Selection::new(&experiment.cells, &cells, &experiment.schema.factors);
    let kind = kind.unwrap_or_else(|| selection.best_kind(&given));
    check_keys(&fields, kind)?;
    if kind == FigureKind::Histogram {
        check_whole(fields.get("metric").unwrap_or(node), &metric, experiment)?;
    }
    let roles = selection.arrange(kind, given).map_err(|lack| {
        let cure = "narrow the cells with `at = { … }`, or choose another `kind`";
        node.place.problem(lack).help(cure)
    })?;

    let name = fields.optional("name", Node::file_stem)?.unwrap_or_default();
    let count = fields.optional("count", |count| count.whole_in(1..=MAX_GAMES_SHOWN as u64))?;
    let usual = Figure::new(kind, &metric, cells, roles);
    let count = count.map_or(usual.count, |count| count as usize);
    let mut figure =
        Figure { name, stand_ins, of, against, count, look: Look::read(&fields)?, ..usual };
    if !matches!(
        kind,
        FigureKind::Ratings | FigureKind::Sprt | FigureKind::Learning | FigureKind::Keys
    ) && experiment.schema.metric(&metric).is_some_and(Metric::is_percent)
    {
        check_rates(&fields, kind)?;
    }
    fields.optional("order", |list| order(list, &mut figure, experiment))?;
    Ok(figure)
}

/// What a figure shows, before it is laid out.
struct FigureSubject {
    kind: Option<FigureKind>,
    metric: String,
    stand_ins: Vec<String>,
    of: Aim,
    against: Option<String>,
    cells: Vec<usize>,
}

impl FigureSubject {
    fn read(node: &Node, fields: &Fields<'_>, experiment: &Experiment) -> Result<Self, Problem> {
        let all = &experiment.cells;
        let picked = Selector::pick_at(fields, all)?;
        let picked_metric = |node: &Node| read_metric(node, picked.iter().map(|&cell| &all[cell]));
        let kind: Option<FigureKind> = fields.optional("kind", Node::choice)?;
        let written = fields.optional("metric", |node| {
            let names = node.distinct(picked_metric)?;
            check_shared_axis(node, &names, kind, experiment).map(|()| names)
        })?;
        let mut written = written.into_iter().flatten();
        let metric = match kind {
            Some(FigureKind::Thinking) => shallowest_search(&experiment.schema)
                .ok_or_else(|| {
                    node.place
                        .problem("no cell matches searches of different depths")
                        .help("add \"diagnose\" to `method`, or choose another `kind`")
                })?
                .to_owned(),
            _ => written.next().unwrap_or_else(|| experiment.shown()[0].name.to_string()),
        };
        let of = fields.optional("of", |of| Aim::read(of, all))?.unwrap_or_default();
        let lacks = |need: &str| node.place.problem(need).help("add one, or choose another `kind`");
        let against = match kind {
            Some(FigureKind::Tuning) if experiment.tune.is_none() => {
                return Err(lacks("this figure needs a `tune` table"));
            }
            Some(FigureKind::Learning) if !picked.iter().any(|&cell| all[cell].trains()) => {
                return Err(lacks("this figure needs a trained player"));
            }
            Some(FigureKind::Sprt) if experiment.sprt.is_none() => {
                return Err(lacks("this figure needs an `sprt`"));
            }
            Some(FigureKind::Ratings | FigureKind::Matchups) if experiment.tournament.is_none() => {
                return Err(lacks("ratings and matchups need a `tournament`"));
            }
            Some(FigureKind::Keys)
                if experiment.schema.metric(&metric).is_none_or(|metric| !metric.may_have_keys) =>
            {
                return Err(lacks("this figure needs a `metric` that a script counts by key"));
            }
            Some(FigureKind::Scatter) => {
                Some(picked_metric(fields.require("x", &example_metric(all))?)?)
            }
            Some(FigureKind::Breakdown) => Some(read_by(fields, &metric, experiment)?),
            _ => None,
        };

        let stand_ins = written.collect();
        let mut subject = Self { kind, metric, stand_ins, of, against, cells: Vec::new() };
        subject.cells = picked.into_iter().filter(|&cell| subject.suits(&all[cell])).collect();
        if subject.cells.is_empty() {
            let message = format!("none of this figure's cells can show `{}`", subject.metric);
            return Err(fields.get("at").unwrap_or(node).place.problem(message).help(
                "a cell must have the metric; a difference needs a baseline; \
                 histograms, breakdowns and games need trials; thinking, seats, skill, chances, cards and costs need the method diagnose",
            ));
        }
        Ok(subject)
    }

    fn suits(&self, cell: &Cell) -> bool {
        let needs_trials = matches!(
            self.kind,
            Some(FigureKind::Histogram | FigureKind::Breakdown | FigureKind::Games)
        );
        let has = |name: &String| cell.metric(name).is_some();
        (has(&self.metric) || self.stand_ins.iter().any(has))
            && self.against.iter().all(has)
            && (cell.is_sampled() || !needs_trials)
            && (cell.is_diagnosed()
                || !self.kind.is_some_and(|kind| FigureKind::OF_DIAGNOSES.contains(&kind)))
            && (cell.baseline.is_some() || self.of == Aim::Estimate)
    }
}

fn read_roles(
    fields: &Fields<'_>,
    kind: Option<FigureKind>,
    experiment: &Experiment,
) -> Result<Roles, Problem> {
    let role = |key: &str| match fields.get(key) {
        Some(node) => node.distinct(|name| experiment.schema.read_factor(name)),
        None => Ok(Vec::new()),
    };
    // A scatter plot's `x` is a metric.
    let x = if kind == Some(FigureKind::Scatter) { Vec::new() } else { role("x")? };
    if let Some((facet, column)) = fields.get("facet").zip(fields.get("column")) {
        return Err(column.repeats("facet", facet));
    }
    let facet = [role("facet")?, role("column")?].concat();
    Ok(Roles { x, y: role("y")?, series: role("series")?, facet, row: role("row")? })
}

/// Several metrics can share only the axis of points, and only if they have one unit.
fn check_shared_axis(
    node: &Node,
    names: &[String],
    kind: Option<FigureKind>,
    experiment: &Experiment,
) -> Result<(), Problem> {
    let metrics = names.iter().filter_map(|name| experiment.schema.metric(name));
    if names.len() > 1 && !matches!(kind, Some(FigureKind::Points | FigureKind::Bars)) {
        let problem =
            node.place.problem("only a figure of points or bars takes a list for `metric`");
        Err(problem.help("add `kind = \"points\"`, or give each metric a figure"))
    } else if !metrics.map(Metric::is_percent).all_equal() {
        let problem = node.place.problem("`metric` mixes percentages with other numbers");
        Err(problem.help("give each metric a figure"))
    } else {
        Ok(())
    }
}

fn check_whole(node: &Node, metric: &str, experiment: &Experiment) -> Result<(), Problem> {
    if experiment.schema.metric(metric).is_some_and(|metric| metric.scale != Scale::Whole) {
        let message =
            format!("a histogram needs a whole-number `metric`, and `{metric}` is not one");
        return Err(node.place.problem(message).help(format!(
            "choose another, or define one under [metrics], such as `floor(10 * {metric})`"
        )));
    }
    Ok(())
}

/// Refuses a key that this kind of figure would ignore.
fn check_keys(fields: &Fields<'_>, kind: FigureKind) -> Result<(), Problem> {
    let own: &[&str] = match kind {
        FigureKind::Points => {
            &["x", "series", "of", "claims", "log_x", "x_range", "values", "reference"]
        }
        FigureKind::Bars => &["x", "series", "of", "claims", "y_range", "values", "reference"],
        FigureKind::Lines => &[
            "x",
            "series",
            "of",
            "claims",
            "log_x",
            "log_y",
            "x_range",
            "y_range",
            "values",
            "reference",
        ],
        FigureKind::Heatmap => &["x", "y", "of", "values", "colour_scale"],
        FigureKind::Histogram | FigureKind::Sprt => &["series", "x_range", "y_range"],
        FigureKind::Thinking => &["series", "y_range", "values"],
        FigureKind::Spread => &["series", "of", "claims", "x_range", "y_range", "reference"],
        FigureKind::Scatter => {
            &["x", "series", "log_x", "log_y", "x_range", "y_range", "values", "reference"]
        }
        FigureKind::Breakdown => &["by", "series", "y_range", "values", "reference"],
        FigureKind::Games => &["count"],
        FigureKind::Keys => &["series", "sort", "x_range", "values", "reference"],
        FigureKind::Matchups => &["values"],
        FigureKind::Cards => &["x_range"],
        FigureKind::Costs => &["x_range", "y_range"],
        FigureKind::Ratings | FigureKind::Seats | FigureKind::Skill => &["x_range", "values"],
        FigureKind::Tuning | FigureKind::Learning | FigureKind::Chances => &["y_range"],
    };
    let has_panels = own.contains(&"series") || kind == FigureKind::Heatmap;
    let of_panels: &[&str] =
        if has_panels { &["facet", "row", "column", "order", "legend_title"] } else { &[] };
    let has_numbers = own.contains(&"x_range") || own.contains(&"y_range");
    let own = &[own, of_panels, if has_numbers { &["axes"] } else { &[] }].concat();
    let chart: &[&str] = if kind == FigureKind::Games {
        &[]
    } else {
        &["title", "x_label", "y_label", "size", "font", "font_size"]
    };
    let heeded = [&["name", "kind", "metric", "at", "formats"], &own[..], chart].concat();
    let mut others = FIGURE_KEYS.iter().filter(|key| !heeded.contains(key));
    let Some(stray) = others.find_map(|key| fields.get(key)) else { return Ok(()) };
    let message = format!("a figure of kind `{}` has no `{}`", <&str>::from(kind), stray.key);
    let cure = format!("remove it, or choose another `kind`; this one takes {}", list(own));
    Err(stray.key_place.problem(message).help(cure))
}

fn read_by(fields: &Fields<'_>, metric: &str, experiment: &Experiment) -> Result<String, Problem> {
    let node = fields.require("by", &example_metric(&experiment.cells))?;
    let by = read_metric(node, &experiment.cells)?;
    if !experiment
        .breakdowns
        .iter()
        .any(|breakdown| breakdown.metric == metric && breakdown.by == by)
    {
        return Err(node
            .place
            .problem(format!("there is no breakdown of `{metric}` by `{by}`"))
            .help("add one under [[breakdowns]]"));
    }
    Ok(by)
}

/// Puts the cells in the order of the levels that `list` names, as written or as shown.
fn order(list: &Node, figure: &mut Figure, experiment: &Experiment) -> Result<(), Problem> {
    let text = |item: &Node| item.string().unwrap_or_else(|_| item.place.text().to_owned());
    let wanted = list.distinct(|item| Ok(text(item)))?;
    let spellings = |factor: &Factor, cell: usize| {
        let cell = &experiment.cells[cell];
        [factor.level(cell), experiment.presentation.names.level(factor, cell)]
            .into_iter()
            .flatten()
    };
    let known = iproduct!(figure.roles.all().collect_vec(), &figure.cells)
        .flat_map(|(factor, &cell)| spellings(factor, cell));
    let known = known.unique().collect_vec();
    if let Some(stray) = list.items().iter().find(|item| !known.contains(&text(item))) {
        let problem = stray
            .place
            .problem(format!("this figure has no series, row or panel `{}`", text(stray)));
        return Err(problem.help(choose_from(&text(stray), &known)));
    }
    let rank = |factor: &Factor, cell: usize| {
        spellings(factor, cell)
            .find_map(|level| wanted.iter().position(|name| *name == level))
            .unwrap_or(wanted.len())
    };
    figure.cells.sort_by_cached_key(|&cell| {
        figure.roles.all().map(|factor| rank(factor, cell)).collect_vec()
    });
    figure.is_ordered = true;
    Ok(())
}

/// A rate's axis runs from 0 to 1, and a number far past that was meant as a percentage.
fn check_rates(fields: &Fields<'_>, kind: FigureKind) -> Result<(), Problem> {
    let range = match kind {
        FigureKind::Points | FigureKind::Spread => "x_range",
        _ => "y_range",
    };
    let nodes = [range, "reference"].into_iter().flat_map(|key| fields.list(key));
    let nodes = nodes.flat_map(|node| node.entries().unwrap_or(std::slice::from_ref(node)));
    let mut numbers = nodes.filter_map(|node| Some((node, node.number().ok()?)));
    numbers.find(|(_, number)| number.abs() >= 2.0).map_or(Ok(()), |(node, number)| {
        Err(node
            .place
            .problem(format!(
                "this figure's metric runs from 0 to 1, and never comes near {number}"
            ))
            .help(as_fraction(number)))
    })
}
