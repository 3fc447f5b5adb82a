//! Reads `[[figures]]`.

use itertools::Itertools;

use super::arrange::Material;
use super::{FIRST_RUNG, Figure, Kind, Look, Roles, christen};
use crate::experiment::document::Node;
use crate::experiment::read::Fields;
use crate::experiment::selector::{Selector, read_metric};
use crate::experiment::{Aim, Cell, Experiment, Factor};
use crate::game::Scale;
use crate::input::{Problem, choose_from};

pub const KEYS: [&str; 19] = [
    "name", "kind", "metric", "at", "of", "x", "y", "series", "facet", "by", "count", "title",
    "x_label", "y_label", "size", "formats", "claims", "log_x", "log_y",
];
/// The least and greatest width or height, in millimetres.
const SIZES: (f64, f64) = (50.0, 500.0);

pub fn read_all(list: &Node, experiment: &Experiment) -> Result<Vec<Figure>, Problem> {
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
    christen(&mut figures);
    Ok(figures)
}

fn read(node: &Node, experiment: &Experiment) -> Result<Figure, Problem> {
    let (fields, cells) = (node.fields(&KEYS)?, &experiment.cells);
    let mut numbers = fields
        .optional("at", |at| Selector::pick(at, cells))?
        .unwrap_or_else(|| (0..cells.len()).collect());
    let picked = numbers.iter().map(|&number| &cells[number]).collect_vec();
    let metric = fields
        .optional("metric", |metric| read_metric(metric, picked.iter().copied()))?
        .unwrap_or_else(|| experiment.shown()[0].name.to_string());
    let kind: Option<Kind> = fields.optional("kind", Node::choice)?;
    let metric = if kind == Some(Kind::Thinking) { FIRST_RUNG.to_owned() } else { metric };
    let of = fields.optional("of", |of| Aim::read(of, cells))?.unwrap_or_default();
    let against = match kind {
        Some(Kind::Tuning) if experiment.tune.is_none() => {
            return Err(node
                .place
                .problem("this figure needs a `tune` table")
                .help("add one, or choose another `kind`"));
        }
        Some(Kind::Ratings) if experiment.tournament.is_none() => {
            return Err(node
                .place
                .problem("ratings need a `tournament`")
                .help("add one, or choose another `kind`"));
        }
        Some(Kind::Scatter) => {
            Some(read_metric(fields.require("x", "\"pairs\"")?, picked.iter().copied())?)
        }
        Some(Kind::Breakdown) => Some(read_by(&fields, &metric, experiment)?),
        _ => None,
    };

    let needs_trials = matches!(kind, Some(Kind::Histogram | Kind::Breakdown | Kind::Games));
    let has_metrics =
        |cell: &Cell| [&metric].into_iter().chain(&against).all(|name| cell.metric(name).is_some());
    let suits = |cell: &Cell| {
        has_metrics(cell)
            && (cell.is_sampled() || !needs_trials)
            && (cell.baseline.is_some() || of == Aim::Estimate)
    };
    numbers.retain(|&number| suits(&cells[number]));
    if numbers.is_empty() {
        let problem = fields
            .get("at")
            .unwrap_or(node)
            .place
            .problem(format!("none of this figure's cells can show `{metric}`"));
        return Err(problem.help("a cell must have the metric; a difference needs a baseline; histograms, breakdowns and games need trials; thinking needs the method diagnose"));
    }

    let role = |key: &str| {
        fields
            .optional(key, |node| node.distinct(|name| factor(name, experiment)))
            .map(Option::unwrap_or_default)
    };
    let x = if kind == Some(Kind::Scatter) { Vec::new() } else { role("x")? };
    let given = Roles { x, y: role("y")?, series: role("series")?, facet: role("facet")? };
    let material = Material::new(cells, &numbers, &experiment.schema.factors);
    let kind = kind.unwrap_or_else(|| material.best_kind(&given));
    check_keys(&fields, kind)?;
    if kind == Kind::Histogram
        && experiment.schema.metric(&metric).is_some_and(|metric| metric.scale != Scale::Whole)
    {
        let problem = fields.get("metric").unwrap_or(node).place.problem(format!(
            "a histogram needs a whole-number `metric`, and `{metric}` is not one"
        ));
        return Err(problem.help(format!(
            "choose another, or define one under [metrics], such as `floor(10 * {metric})`"
        )));
    }
    let roles = material.arrange(kind, given).map_err(|lack| {
        node.place
            .problem(lack)
            .help("narrow the cells with `at = { … }`, or choose another `kind`")
    })?;
    let figure = Figure::new(kind, &metric, numbers, roles);
    Ok(Figure {
        name: fields.optional("name", read_name)?.unwrap_or_default(),
        of,
        against,
        count: fields
            .optional("count", |count| count.whole_in(1..=10))?
            .map_or(figure.count, |count| count as usize),
        look: read_look(&fields)?,
        ..figure
    })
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
        Kind::Ratings | Kind::Tuning => &[],
    };
    let chart: &[&str] =
        if kind == Kind::Games { &[] } else { &["title", "x_label", "y_label", "size"] };
    let heeded = [&["name", "kind", "metric", "at", "formats"], own, chart].concat();
    match KEYS.iter().filter(|key| !heeded.contains(key)).find_map(|key| fields.get(key)) {
        Some(stray) => {
            let problem = stray.key_place.problem(format!(
                "a figure of kind `{}` has no `{}`",
                <&str>::from(kind),
                stray.key
            ));
            Err(problem.help(format!(
                "remove it, or choose another `kind`; this one takes {}",
                crate::input::list(own)
            )))
        }
        None => Ok(()),
    }
}

/// `case`, `method`, or a parameter. One that moves with others stands for their axis.
fn factor(node: &Node, experiment: &Experiment) -> Result<Factor, Problem> {
    let text = node.text()?.trim();
    let paths = text.split(',').map(|path| {
        let declared = experiment
            .cells
            .iter()
            .dedup_by(|a, b| a.game() == b.game())
            .find_map(|cell| cell.listing.parameter(path.trim()));
        declared.map(|parameter| parameter.path().into())
    });
    match (text.to_ascii_lowercase().as_str(), paths.collect::<Option<Vec<_>>>()) {
        ("case" | "label", _) => Ok(Factor::Case),
        ("method", _) => Ok(Factor::Method),
        (_, Some(paths)) => Ok(Factor::Parameters(paths)),
        (name, None) => experiment
            .schema
            .factors
            .iter()
            .find(|factor| factor.name() == name)
            .cloned()
            .ok_or_else(|| {
                let paths = experiment
                    .schema
                    .parameters
                    .iter()
                    .filter(|column| column.varies)
                    .map(|column| &*column.path);
                let problem = node.place.problem(format!(
                    "`{}` must be a parameter, `case` or `method`, not `{text}`",
                    node.key
                ));
                problem.help(choose_from(text, &paths.chain(["case", "method"]).collect_vec()))
            }),
    }
}

fn read_by(fields: &Fields<'_>, metric: &str, experiment: &Experiment) -> Result<String, Problem> {
    let node = fields.require("by", "\"opening_pairs\"")?;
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
    let is_plain = (1..=100).contains(&name.len())
        && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
    if is_plain {
        Ok(name.to_owned())
    } else {
        Err(node.expected("a file name of letters, digits, `-` and `_`"))
    }
}

fn read_look(fields: &Fields<'_>) -> Result<Look, Problem> {
    let length = |node: &Node| {
        let length = Some(node.number()?).filter(|length| (SIZES.0..=SIZES.1).contains(length));
        length.ok_or_else(|| {
            node.expected(&format!("a length in millimetres, from {} to {}", SIZES.0, SIZES.1))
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
