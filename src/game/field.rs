//! One parameter as the runner sees it: its name, the values that it may take, and its default.

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;

use super::{Domain, Items, Method, Stat, Value};

/// A parameter's entry in a [`Definition`](super::Definition). A game usually gets one from each
/// [`Parameter`](super::Parameter), and builds its own where the names are known only at run time.
///
/// ```
#[doc = include_str!("run.doctest")]
/// # const SCORE: Metric = Metric::new("score", Scale::Whole, "the points banked");
/// # let pig = Definition::new("pig", "Roll until you bank or bust.", [Method::Simulate], [SCORE]);
/// let sides = |colour| Field::whole(&format!("{colour}_sides"), 2..=20, Some(6), "faces of a die");
/// let pig = pig.fields(["red", "blue"].map(sides));
///
/// let red = |settings: &Settings<'_>| settings.whole("red_sides").unwrap() as f64;
/// assert_eq!(run(&pig, "params.red_sides = 8", red), Ok(8.0));
/// ```
#[derive(Clone, Debug)]
pub struct Field {
    pub(crate) name: Arc<str>,
    pub(crate) domain: Domain,
    pub(crate) default: Option<Value>,
    pub(crate) help: Arc<str>,
    /// What reports call the parameter, if not by its name.
    pub(crate) title: Option<Arc<str>>,
    /// The singular noun for what the parameter counts, such as `wolf`.
    pub(crate) unit: Option<Arc<str>>,
    pub(crate) alias: Option<Arc<str>>,
    /// The methods that the parameter affects; empty for all.
    pub(crate) methods: Vec<Method>,
    /// A method that makes its own choice where the experiment makes none, and so takes no default.
    pub(crate) left_to: Option<Method>,
    /// Whether the values are nominal: numbers that are only labels, with no order.
    pub(crate) nominal: bool,
    /// The path of another parameter. While that one has a value, this one has none.
    pub(crate) unless: Option<Arc<str>>,
    /// Whether each seat has its own value. In a player's table, such a field is still one of the rules.
    pub(crate) per_seat: bool,
    /// Whether the value names a card list. A default is a path from the game's own file.
    pub(crate) is_card_list: bool,
    /// The cell of a card list that the parameter changes, if it is one.
    pub(crate) stat: Option<Arc<Stat>>,
}

impl Field {
    pub(super) fn new(name: &str, domain: Domain, default: Option<Value>, help: &str) -> Self {
        let (name, help) = (name.into(), help.into());
        Self {
            name,
            domain,
            default,
            help,
            title: None,
            unit: None,
            alias: None,
            methods: Vec::new(),
            left_to: None,
            nominal: false,
            unless: None,
            per_seat: false,
            is_card_list: false,
            stat: None,
        }
    }

    /// True or false.
    pub fn flag(name: &str, default: bool, help: &str) -> Self {
        Self::new(name, Domain::Flag, Some(Value::Flag(default)), help)
    }

    /// A whole number.
    pub fn whole(name: &str, range: RangeInclusive<i64>, default: Option<i64>, help: &str) -> Self {
        let (min, max) = range.into_inner();
        Self::new(name, Domain::Whole { min, max }, default.map(Value::Whole), help)
    }

    /// Any number in a range.
    pub fn number(
        name: &str,
        range: RangeInclusive<f64>,
        default: Option<f64>,
        help: &str,
    ) -> Self {
        let (min, max) = range.into_inner();
        Self::new(
            name,
            Domain::Number { min, max },
            default.map(|default| Value::Number(default + 0.0)),
            help,
        )
    }

    /// One of `names`. The first is the default.
    pub fn one_of(
        name: &str,
        names: impl IntoIterator<Item = impl Into<Arc<str>>>,
        help: &str,
    ) -> Self {
        let names: Arc<[Arc<str>]> = names.into_iter().map_into().collect();
        let default = names.first().cloned().map(Value::Text);
        Self::new(name, Domain::Choice { names }, default, help)
    }

    /// Any text, such as the name of a file.
    pub fn text(name: &str, default: Option<&str>, help: &str) -> Self {
        let domain = Domain::Text { example: default.unwrap_or_default().into() };
        Self::new(name, domain, default.map(|text| Value::Text(text.into())), help)
    }

    pub(crate) fn list(name: &str, items: Items, default: Vec<Value>, help: &str) -> Self {
        Self::new(name, Domain::List(items), Some(Value::List(default.into())), help)
    }

    /// Says what the parameter counts. `unit` is a singular noun.
    pub(crate) fn counting(self, unit: &str) -> Self {
        Self { unit: Some(unit.into()), ..self }
    }

    /// Replaces the default.
    pub(crate) fn with_default(self, default: Value) -> Self {
        Self { default: Some(default), ..self }
    }

    /// The parameter's key.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn affects(&self, method: Method) -> bool {
        self.methods.is_empty() || self.methods.contains(&method)
    }

    /// A value to show in help: the default, if there is one.
    pub(crate) fn example(&self) -> Value {
        self.default.clone().unwrap_or_else(|| match &self.domain {
            &Domain::Whole { min, .. } => Value::Whole(min),
            &Domain::Number { min, max } => Value::Number(0f64.clamp(min, max)),
            Domain::Text { example } => Value::Text(example.clone()),
            Domain::Choice { names } => Value::Text(names.first().cloned().unwrap_or_default()),
            Domain::Flag => Value::Flag(false),
            Domain::List(_) => Value::List([].into()),
            _ => Value::Text("".into()),
        })
    }
}
