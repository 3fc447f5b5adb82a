//! Reads `[[figures]]`.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::arrange::Selection;
use super::{Figure, Kind, Look, MAX_GAMES_SHOWN, Roles, name_figures, shallowest_search};
use crate::experiment::document::Node;
use crate::experiment::read::Fields;
use crate::experiment::schema::{example_metric, read_metric};
use crate::experiment::selector::Selector;
use crate::experiment::{Aim, Cell, Experiment, Factor};
use crate::game::{Metric, Scale};
use crate::input::{Problem, choose_from, list};

pub const KEYS: [&str; 19] = [
    "name", "kind", "metric", "at", "of", "x", "y", "series", "facet", "by", "count", "title",
    "x_label", "y_label", "size", "formats", "claims", "log_x", "log_y",
];
/// The least and greatest width or height, in millimetres.
const SIZES: RangeInclusive<f64> = 50.0..=500.0;
const MAX_FIGURES: usize = 1000;
const MAX_NAME_BYTES: usize = 100;

pub fn read_all(list: &Node, experiment: &Experiment) -> Result<Vec<Figure>, Problem> {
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
    let fields = node.fields(&KEYS)?;
    let Subject { kind, metric, stand_ins, of, against, cells } =
        Subject::read(node, &fields, experiment)?;

    let given = read_roles(&fields, kind, experiment)?;
    let selection = Selection::new(&experiment.cells, &cells, &experiment.schema.factors);
    let kind = kind.unwrap_or_else(|| selection.best_kind(&given));
    check_keys(&fields, kind)?;
    if kind == Kind::Histogram {
        check_whole(fields.get("metric").unwrap_or(node), &metric, experiment)?;
    }
    let roles = selection.arrange(kind, given).map_err(|lack| {
        let cure = "narrow the cells with `at = { … }`, or choose another `kind`";
        node.place.problem(lack).help(cure)
    })?;

    let name = fields.optional("name", read_name)?.unwrap_or_default();
    let count = fields.optional("count", |count| count.whole_in(1..=MAX_GAMES_SHOWN as u64))?;
    let usual = Figure::new(kind, &metric, cells, roles);
    let count = count.map_or(usual.count, |count| count as usize);
    Ok(Figure { name, stand_ins, of, against, count, look: read_look(&fields)?, ..usual })
}

/// What a figure shows, before it is laid out.
struct Subject {
    kind: Option<Kind>,
    metric: String,
    stand_ins: Vec<String>,
    of: Aim,
    against: Option<String>,
    cells: Vec<usize>,
}

impl Subject {
    fn read(node: &Node, fields: &Fields<'_>, experiment: &Experiment) -> Result<Self, Problem> {
        let all = &experiment.cells;
        let picked = fields
            .optional("at", |at| Selector::pick(at, all))?
            .unwrap_or_else(|| (0..all.len()).collect());
        let picked_metric = |node: &Node| read_metric(node, picked.iter().map(|&cell| &all[cell]));
        let kind: Option<Kind> = fields.optional("kind", Node::choice)?;
        let written = fields.optional("metric", |node| {
            let names = node.distinct(picked_metric)?;
            check_shared_axis(node, &names, kind, experiment).map(|()| names)
        })?;
        let mut written = written.into_iter().flatten();
        let metric = match kind {
            Some(Kind::Thinking) => shallowest_search(experiment)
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
            Some(Kind::Tuning) if experiment.tune.is_none() => {
                return Err(lacks("this figure needs a `tune` table"));
            }
            Some(Kind::Ratings) if experiment.tournament.is_none() => {
                return Err(lacks("ratings need a `tournament`"));
            }
            Some(Kind::Scatter) => Some(picked_metric(fields.require("x", &example_metric(all))?)?),
            Some(Kind::Breakdown) => Some(read_by(fields, &metric, experiment)?),
            _ => None,
        };

        let stand_ins = written.collect();
        let mut subject = Self { kind, metric, stand_ins, of, against, cells: Vec::new() };
        subject.cells = picked.into_iter().filter(|&cell| subject.suits(&all[cell])).collect();
        if subject.cells.is_empty() {
            let message = format!("none of this figure's cells can show `{}`", subject.metric);
            return Err(fields.get("at").unwrap_or(node).place.problem(message).help(
                "a cell must have the metric; a difference needs a baseline; \
                 histograms, breakdowns and games need trials; thinking, seats, skill and chances need the method diagnose",
            ));
        }
        Ok(subject)
    }

    fn suits(&self, cell: &Cell) -> bool {
        let needs_trials =
            matches!(self.kind, Some(Kind::Histogram | Kind::Breakdown | Kind::Games));
        let has = |name: &String| cell.metric(name).is_some();
        (has(&self.metric) || self.stand_ins.iter().any(has))
            && self.against.iter().all(has)
            && (cell.is_sampled() || !needs_trials)
            && (cell.is_thoroughly_examined()
                || !self.kind.is_some_and(|kind| Kind::OF_DIAGNOSES.contains(&kind)))
            && (cell.baseline.is_some() || self.of == Aim::Estimate)
    }
}

fn read_roles(
    fields: &Fields<'_>,
    kind: Option<Kind>,
    experiment: &Experiment,
) -> Result<Roles, Problem> {
    let role = |key: &str| match fields.get(key) {
        Some(node) => node.distinct(|name| read_factor(name, experiment)),
        None => Ok(Vec::new()),
    };
    // A scatter plot's `x` is a metric.
    let x = if kind == Some(Kind::Scatter) { Vec::new() } else { role("x")? };
    Ok(Roles { x, y: role("y")?, series: role("series")?, facet: role("facet")? })
}

/// Several metrics can share only the axis of points, and only if they have one unit.
fn check_shared_axis(
    node: &Node,
    names: &[String],
    kind: Option<Kind>,
    experiment: &Experiment,
) -> Result<(), Problem> {
    let metrics = names.iter().filter_map(|name| experiment.schema.metric(name));
    if names.len() > 1 && kind != Some(Kind::Points) {
        let problem = node.place.problem("only a figure of points takes a list for `metric`");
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

/// A key that the kind would ignore is a mistake.
fn check_keys(fields: &Fields<'_>, kind: Kind) -> Result<(), Problem> {
    let own: &[&str] = match kind {
        Kind::Points => &["x", "series", "facet", "of", "claims", "log_x"],
        Kind::Lines => &["x", "series", "facet", "of", "claims", "log_x", "log_y"],
        Kind::Heatmap => &["x", "y", "facet", "of"],
        Kind::Histogram | Kind::Thinking => &["series", "facet"],
        Kind::Spread => &["series", "facet", "of", "claims"],
        Kind::Scatter => &["x", "series", "facet", "log_x", "log_y"],
        Kind::Breakdown => &["by", "series", "facet"],
        Kind::Games => &["count"],
        Kind::Ratings | Kind::Tuning | Kind::Seats | Kind::Skill | Kind::Chances => &[],
    };
    let chart: &[&str] =
        if kind == Kind::Games { &[] } else { &["title", "x_label", "y_label", "size"] };
    let heeded = [&["name", "kind", "metric", "at", "formats"], own, chart].concat();
    let mut others = KEYS.iter().filter(|key| !heeded.contains(key));
    let Some(stray) = others.find_map(|key| fields.get(key)) else { return Ok(()) };
    let message = format!("a figure of kind `{}` has no `{}`", <&str>::from(kind), stray.key);
    let cure = format!("remove it, or choose another `kind`; this one takes {}", list(own));
    Err(stray.key_place.problem(message).help(cure))
}

/// `case`, `method`, or a parameter. One that moves with others stands for their axis.
fn read_factor(node: &Node, experiment: &Experiment) -> Result<Factor, Problem> {
    let text = node.text()?.trim();
    let name = text.to_ascii_lowercase();
    match name.as_str() {
        "case" | "label" => return Ok(Factor::Case),
        "method" => return Ok(Factor::Method),
        _ => {}
    }
    let canonical = |path: &str| {
        let mut games = experiment.cells.iter().dedup_by(|a, b| a.game() == b.game());
        Some(games.find_map(|cell| cell.listing.parameter(path.trim()))?.path.clone())
    };
    if let Some(paths) = text.split(',').map(canonical).collect() {
        return Ok(Factor::Parameters(paths));
    }
    let schema = &experiment.schema;
    if let Some(factor) = schema.factors.iter().find(|factor| factor.name() == name) {
        return Ok(factor.clone());
    }
    let varied = schema.parameters.iter().filter(|column| column.varies);
    let known = varied.map(|column| &*column.path).chain(["case", "method"]).collect_vec();
    let message = format!("`{}` must be a parameter, `case` or `method`, not `{text}`", node.key);
    Err(node.place.problem(message).help(choose_from(text, &known)))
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

fn read_name(node: &Node) -> Result<String, Problem> {
    let name = node.text()?;
    let is_plain = (1..=MAX_NAME_BYTES).contains(&name.len())
        && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
    if is_plain {
        Ok(name.to_owned())
    } else {
        Err(node.expected("a file name of letters, digits, `-` and `_`"))
    }
}

fn read_look(fields: &Fields<'_>) -> Result<Look, Problem> {
    let length = |node: &Node| {
        let length = Some(node.number()?).filter(|length| SIZES.contains(length));
        length.ok_or_else(|| {
            node.expected(&format!(
                "a length in millimetres, from {} to {}",
                SIZES.start(),
                SIZES.end()
            ))
        })
    };
    let size = fields.optional("size", |size| match size.items() {
        [width] => Ok((length(width)?, None)),
        [width, height] => Ok((length(width)?, Some(length(height)?))),
        _ => Err(size.expected("[width, height] in millimetres")),
    })?;
    let usual = Look::default();
    let (width, height) = size.unwrap_or((usual.width, usual.height));
    Ok(Look {
        title: fields.optional("title", Node::string)?,
        x_label: fields.optional("x_label", Node::string)?,
        y_label: fields.optional("y_label", Node::string)?,
        width,
        height,
        formats: fields
            .optional("formats", |formats| formats.distinct(Node::choice))?
            .unwrap_or(usual.formats),
        claims: fields.optional("claims", Node::flag)?.unwrap_or(usual.claims),
        log_x: fields.optional("log_x", Node::flag)?,
        log_y: fields.optional("log_y", Node::flag)?.unwrap_or(usual.log_y),
    })
}
