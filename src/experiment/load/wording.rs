//! Reads a text with placeholders, and finds the cells that each placeholder picks.

use std::mem;

use itertools::Itertools;

use crate::experiment::document::{Node, Toml};
use crate::experiment::model::Experiment;
use crate::experiment::presentation::wording::{MAX_DECIMALS, Part, Placeholder, Subject, Wording};
use crate::experiment::question::Goal;
use crate::experiment::schema::{Selector, distinctions, read_metric};
use crate::input::{Place, Problem, choose_from, list};

const MAX_BYTES: usize = 10_000;
/// What a placeholder may name besides a metric or a parameter.
const WORDS: [&str; 7] = ["setup", "trials", "count", "in_band", "elo", "answer", "games"];

impl Wording {
    pub(super) fn read(node: &Node, experiment: &Experiment) -> Result<Self, Problem> {
        let (mut parts, mut text, mut rest) = (Vec::new(), String::new(), node.text()?.trim());
        if rest.len() > MAX_BYTES {
            return Err(node
                .place
                .problem(format!("`{}` is longer than {MAX_BYTES} bytes", node.key))
                .help("shorten it"));
        }
        while let Some(start) = rest.find(['{', '}']) {
            text.push_str(&rest[..start]);
            rest = &rest[start..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                text.push_str(&rest[..1]);
                rest = &rest[2..];
                continue;
            }
            let end = unquoted(rest)
                .find(|&(_, c, depth)| c == '}' && depth == 0)
                .filter(|_| rest.starts_with('{'));
            let Some((end, ..)) = end else {
                let problem =
                    node.place.problem(format!("a brace in `{}` has no partner", node.key));
                return Err(problem.help("close the placeholder and any quotes in it; write `{{` or `}}` for a brace itself"));
            };
            let written = &rest[..=end];
            let place = node.place.within(written, 0..written.len());
            parts.push(Part::Text(mem::take(&mut text)));
            parts.push(Part::Value(Placeholder::read(&rest[1..end], &place, experiment)?));
            rest = &rest[end + 1..];
        }
        parts.push(Part::Text(text + rest));
        Ok(Self(parts))
    }
}

/// Whether a text has letters or digits outside its placeholders.
pub fn has_words(text: &str) -> bool {
    let mut depth = 0;
    text.replace("{{", "").chars().any(|c| {
        depth = (depth + i32::from(c == '{') - i32::from(c == '}')).max(0);
        depth == 0 && c.is_alphanumeric()
    })
}

/// The characters outside quotes, each with its place and the braces that are open after it.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, char, i32)> {
    let (mut quote, mut depth) = (None, 0);
    text.char_indices().filter_map(move |(index, c)| {
        match (quote, c) {
            (Some(open), _) => quote = Some(open).filter(|&open| open != c),
            (None, '"' | '\'') => quote = Some(c),
            (None, _) => {
                depth += i32::from(c == '{') - i32::from(c == '}');
                return Some((index, c, depth));
            }
        }
        None
    })
}

impl Placeholder {
    fn read(text: &str, place: &Place, experiment: &Experiment) -> Result<Self, Problem> {
        let bar = unquoted(text).find(|&(_, c, _)| c == '|');
        let (text, style) = bar.map_or((text, ""), |(bar, ..)| (&text[..bar], &text[bar + 1..]));
        let text = text.replace('\n', " ");
        let (name, at) = text.split_once(" at ").unwrap_or((&text, ""));
        let mut at = At::read(at.trim(), place, experiment)?;
        let mut subject = Subject::read(name.trim(), place, &mut at, experiment)?;
        let mut choice = None;
        for (key, goal) in [("highest", Goal::Max), ("lowest", Goal::Min)] {
            if let Some(node) = at.take(key) {
                choice = Some((read_metric(&node, &experiment.cells)?, goal));
            }
        }
        if let Subject::Estimate(metric) = &subject {
            let mut breakdowns = experiment
                .breakdowns
                .iter()
                .enumerate()
                .filter(|(_, breakdown)| breakdown.metric == *metric);
            if let Some((number, value)) =
                breakdowns.find_map(|(number, breakdown)| Some((number, at.take(&breakdown.by)?)))
            {
                subject =
                    Subject::Group(number, value.flag().map(i64::from).or_else(|_| value.whole())?);
            }
        }
        let mut cells = Selector::pick_any(&at.node, &experiment.cells)?;
        cells.retain(|&cell| {
            subject.suits(cell, experiment)
                && choice
                    .as_ref()
                    .is_none_or(|(metric, _)| experiment.cells[cell].metric(metric).is_some())
        });
        if cells.is_empty() {
            let problem =
                place.problem(format!("no cell that this placeholder picks has `{}`", name.trim()));
            return Err(problem.help("a difference needs a baseline, and trials need a sampled cell; `playlab check` lists the cells"));
        }
        if choice.is_none()
            && !subject.is_of_several(&cells, experiment)
            && !experiment.is_one_setup(&cells)
        {
            let keys = list(&distinctions(&experiment.cells, &cells));
            let problem = place.problem(format!("this placeholder picks {} cells", cells.len()));
            return Err(problem.help(format!("pick one, as in `{{{} at KEY = VALUE}}` or with `highest = 'METRIC'`; they differ in {keys}", name.trim())));
        }
        let mut placeholder = Self { subject, cells, choice, decimals: None, is_bare: false };
        for word in style.split([' ', ',']).filter(|word| !word.is_empty()) {
            match (word, word.parse()) {
                ("bare", _) => placeholder.is_bare = true,
                (_, Ok(decimals @ ..=MAX_DECIMALS)) => placeholder.decimals = Some(decimals),
                _ => {
                    let cure = format!(
                        "after `|`, write the decimals (0 to {MAX_DECIMALS}), or `bare` for no interval"
                    );
                    return Err(place
                        .problem(format!("`{word}` is no style of a placeholder"))
                        .help(cure));
                }
            }
        }
        Ok(placeholder)
    }
}

/// What follows `at`: a label in quotes, or the inside of a table.
struct At<'a> {
    node: Node,
    experiment: &'a Experiment,
}

impl<'a> At<'a> {
    fn read(text: &str, place: &Place, experiment: &'a Experiment) -> Result<Self, Problem> {
        let parse = |text: &str| Node::parse_within(text, "at", place);
        let node = parse(&format!("{{{text}}}")).or_else(|| parse(text)).ok_or_else(|| {
            let cure = "write a case's label in quotes, or settings such as `players = 7, seer = 'at_once'`";
            place.problem(format!("`at {text}` cannot be read")).help(cure)
        })?;
        Ok(Self { node, experiment })
    }

    /// Removes and returns an entry that is no part of the selector, such as `highest`. A parameter
    /// with the same name takes precedence.
    fn take(&mut self, key: &str) -> Option<Node> {
        let Toml::Table(entries) = &mut self.node.toml else { return None };
        let place = entries.iter().position(|entry| entry.is_named(key))?;
        self.experiment.schema.factor(key).is_none().then(|| entries.remove(place))
    }
}

impl Subject {
    fn read(
        name: &str,
        place: &Place,
        at: &mut At<'_>,
        experiment: &Experiment,
    ) -> Result<Self, Problem> {
        let metric = |name: &str| {
            let node = Node {
                key: "placeholder".into(),
                place: place.clone(),
                ..at.node.with_toml(Toml::Text(name.to_owned()))
            };
            read_metric(&node, &experiment.cells)
        };
        let lacks = |need: &str| {
            place
                .problem(format!("`{name}` needs {need}"))
                .help("add that, or remove the placeholder")
        };
        if let Ok(metric) = metric(name) {
            return Ok(Self::Estimate(metric));
        }
        if let Some(factor) = experiment.schema.factor(name) {
            return Ok(Self::Level(factor));
        }
        Ok(match name.split_whitespace().collect_vec()[..] {
            ["difference", name] => Self::Difference(metric(name)?),
            ["median", name] => Self::Median(metric(name)?),
            ["setup"] => Self::Setup,
            ["trials"] => Self::Trials,
            ["games"] => Self::Games,
            ["count"] => Self::Count,
            ["answer"] => Self::Answer,
            ["in_band"] => experiment
                .presentation
                .band
                .as_ref()
                .map(|_| Self::InBand)
                .ok_or_else(|| lacks("a `band`"))?,
            ["elo"] => {
                let tournament =
                    experiment.tournament.as_ref().ok_or_else(|| lacks("a `tournament`"))?;
                let player = at.take("player").ok_or_else(|| lacks("`at player = 'NAME'`"))?;
                Self::Elo(player.position_in(&tournament.players)?)
            }
            _ => {
                let known = experiment.schema.suggestions().chain(WORDS).collect_vec();
                return Err(place
                    .problem(format!("a placeholder cannot be `{name}`"))
                    .help(choose_from(name, &known)));
            }
        })
    }

    fn suits(&self, number: usize, experiment: &Experiment) -> bool {
        let cell = &experiment.cells[number];
        match self {
            Self::Estimate(metric) | Self::Median(metric) => cell.metric(metric).is_some(),
            Self::Difference(metric) => cell.metric(metric).and(cell.baseline).is_some(),
            Self::Group(breakdown, _) => experiment.breakdowns[*breakdown].columns(cell).is_some(),
            Self::Level(factor) => factor.level(cell).is_some(),
            Self::Trials | Self::Games => cell.is_sampled(),
            // One match stands for its tournament.
            Self::Elo(_) => cell.case == 0,
            Self::Setup | Self::Count | Self::InBand | Self::Answer => true,
        }
    }

    /// Whether the subject has a single value over all these cells.
    fn is_of_several(&self, cells: &[usize], experiment: &Experiment) -> bool {
        let cells = cells.iter().map(|&cell| &experiment.cells[cell]);
        match self {
            Self::Median(_) | Self::Count | Self::InBand | Self::Answer => true,
            Self::Level(factor) => !factor.varies(cells),
            Self::Trials | Self::Games => {
                !experiment.stops_early() && cells.map(|cell| cell.trials).all_equal()
            }
            _ => false,
        }
    }
}
