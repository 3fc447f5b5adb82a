//! Reads `[[tables]]`.

use itertools::Itertools;

use crate::experiment::document::{Fields, Node, Toml};
use crate::experiment::model::Experiment;
use crate::experiment::presentation::table::{Column, Content, MarkIn, OwnTable, Values};
use crate::experiment::presentation::wording::{MAX_DECIMALS, Wording};
use crate::experiment::question::{Aim, Goal};
use crate::experiment::schema::{Factor, Selector, read_metric};
use crate::input::{Problem, choose_from};

pub const TABLE_KEYS: [&str; 11] = [
    "name", "caption", "label", "at", "columns", "across", "digits", "interval", "mark", "mark_in",
    "width",
];
pub const COLUMN_KEYS: [&str; 6] = ["name", "heading", "of", "digits", "interval", "mark"];

const MAX_TABLES: usize = 100;
const MAX_ROWS: usize = 2000;
const MAX_COLUMNS: usize = 60;

impl OwnTable {
    /// Reads the items of `tables` that define a table. The other items name formats.
    pub(super) fn read_all(list: &Node, experiment: &Experiment) -> Result<Vec<Self>, Problem> {
        list.check_count(list.items().len(), MAX_TABLES)?;
        let mut tables: Vec<Self> = Vec::new();
        for node in list.items().iter().filter(|node| node.entries().is_ok()) {
            let table = Self::read(node, tables.len() + 1, experiment)?;
            if tables.iter().any(|other| other.name.eq_ignore_ascii_case(&table.name)) {
                return Err(node
                    .place
                    .problem(format!("two tables have the `name` `{}`", table.name))
                    .help("rename one"));
            }
            tables.push(table);
        }
        Ok(tables)
    }

    fn read(node: &Node, number: usize, experiment: &Experiment) -> Result<Self, Problem> {
        let fields = node.fields(&TABLE_KEYS)?;
        let mut cells = Selector::pick_at(&fields, &experiment.cells)?;
        let shown = experiment
            .shown()
            .into_iter()
            .map(|metric| node.with_toml(Toml::Text(metric.name.to_string())));
        let written = fields
            .get("columns")
            .map_or_else(|| shown.collect(), |columns| columns.items().to_vec());
        let columns: Vec<Column> =
            written.iter().map(|column| Column::read(column, &fields, experiment)).try_collect()?;
        let metrics =
            Vec::from_iter(columns.iter().filter_map(|column| Some(&column.values()?.metric)));
        cells.retain(|&cell| {
            metrics.iter().any(|metric| experiment.cells[cell].metric(metric).is_some())
        });
        if cells.is_empty() {
            let problem = fields
                .get("columns")
                .unwrap_or(node)
                .place
                .problem("this table shows no metric that its cells have");
            return Err(problem.help("add one to `columns`"));
        }
        let across = fields.optional("across", |across| experiment.schema.read_factor(across))?;
        let picked = || cells.iter().map(|&cell| &experiment.cells[cell]);
        let is_shown = |factor: &Factor| {
            columns
                .iter()
                .filter_map(Column::factor)
                .chain(&across)
                .any(|shown| shown.covers(factor))
        };
        let unnamed = experiment
            .setup_factors()
            .filter(|factor| factor.varies(picked()) && !is_shown(factor));
        let mut all = unnamed
            .map(|factor| Column { content: Content::Factor(factor.clone()), heading: None })
            .collect_vec();
        let spread = across.as_ref().map_or(1, |across| across.levels(picked()).len().max(1));
        for (count, most, noun) in [
            (cells.len() / spread, MAX_ROWS, "rows"),
            (spread * metrics.len(), MAX_COLUMNS, "columns of values"),
        ] {
            if count > most {
                let problem = node.place.problem(format!(
                    "this table would have {count} {noun}, and the limit is {most}"
                ));
                return Err(problem.help("narrow the cells with `at = { … }`"));
            }
        }
        all.extend(
            columns
                .into_iter()
                .filter(|column| column.factor().is_none() || column.factor() != across.as_ref()),
        );
        Ok(Self {
            name: fields
                .optional("name", Node::file_stem)?
                .unwrap_or_else(|| format!("table-{number}")),
            caption: fields
                .get("caption")
                .filter(|caption| experiment.presentation.authorship.allows(caption))
                .map(|caption| Wording::read(caption, experiment))
                .transpose()?,
            label: fields.optional("label", read_label)?,
            cells,
            columns: all,
            mark_in: fields.optional("mark_in", Node::choice)?.unwrap_or(if across.is_some() {
                MarkIn::Row
            } else {
                MarkIn::Column
            }),
            across,
            width: fields.optional("width", Node::millimetres)?,
        })
    }
}

impl Column {
    /// Reads a column: a name, or a TOML table with a `name`. A style that the column does not give
    /// comes from its `table`.
    fn read(node: &Node, table: &Fields<'_>, experiment: &Experiment) -> Result<Self, Problem> {
        let own = node.entries().ok().map(|_| node.fields(&COLUMN_KEYS)).transpose()?;
        let name = own.as_ref().map_or(Ok(node), |own| own.require("name", "\"METRIC\""))?;
        let of_own = |key: &str| own.as_ref()?.get(key);
        let heading = of_own("heading").map(Node::string).transpose()?;
        let Ok(metric) = read_metric(name, &experiment.cells) else {
            if let Some(stray) = COLUMN_KEYS[2..].iter().find_map(|key| of_own(key)) {
                return Err(stray
                    .key_place
                    .problem(format!("only a metric's column has `{}`", stray.key))
                    .help("remove it"));
            }
            return Ok(Self { content: Content::other(name, experiment)?, heading });
        };
        let setting = |key: &str| of_own(key).or(table.get(key));
        let values = Values {
            of: of_own("of")
                .map(|of| Aim::read(of, &experiment.cells))
                .transpose()?
                .unwrap_or_default(),
            decimals: setting("digits")
                .map(|digits| digits.whole_in(0..=MAX_DECIMALS as u64))
                .transpose()?
                .map(|digits| digits as usize),
            interval: setting("interval").map(Node::choice).transpose()?.unwrap_or_default(),
            mark: setting("mark")
                .map(|mark| Goal::read(mark, experiment.schema.metric(&metric)))
                .transpose()?,
            metric,
        };
        Ok(Self { content: Content::Values(values), heading })
    }
}

impl Content {
    fn other(name: &Node, experiment: &Experiment) -> Result<Self, Problem> {
        let text = name.text()?;
        let trials = text.eq_ignore_ascii_case("trials").then_some(Self::Trials);
        experiment.schema.factor(text).map(Self::Factor).or(trials).ok_or_else(|| {
            let known = experiment.schema.suggestions().chain(["case", "method", "trials"]);
            name.place
                .problem(format!("a column cannot be `{text}`"))
                .help(choose_from(text, &known.collect_vec()))
        })
    }
}

fn read_label(node: &Node) -> Result<String, Problem> {
    let is_plain =
        |label: &String| label.chars().all(|c| c.is_ascii_alphanumeric() || ":-_.".contains(c));
    Some(node.string()?)
        .filter(is_plain)
        .ok_or_else(|| node.expected("letters, digits and `:-_.`, such as \"tab:wolves\""))
}
