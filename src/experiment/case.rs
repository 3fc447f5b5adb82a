//! Cases: named settings laid over the top of the file.

use std::rc::Rc;
use std::sync::Arc;

use super::MAX_TRIALS;
use super::assignment::{Assignment, assign_all};
use super::axis::{Axis, read_grid};
use super::document::Node;
use super::read::Fields;
use crate::game::{Catalog, Listing, Method};
use crate::input::{Place, Problem, list};

/// The keys of a case that are not parameters.
const KEYS: [&str; 6] = ["label", "game", "method", "trials", "grid", "params"];

/// A case with all that it inherits. A file without cases has one, with no label.
pub struct Case {
    pub label: Option<Arc<str>>,
    pub place: Place,
    pub listing: Arc<Listing>,
    pub methods: Vec<Method>,
    pub trials: Option<u64>,
    /// The file's `[params]`.
    pub inherited: Vec<Assignment>,
    pub own: Vec<Assignment>,
    pub axes: Vec<Rc<Axis>>,
}

pub fn read_cases(
    top: &Fields<'_>,
    written: &[Node],
    catalog: &Catalog,
) -> Result<Vec<Case>, Problem> {
    let grid: Vec<Rc<Axis>> =
        top.optional("grid", read_grid)?.into_iter().flatten().map(Rc::new).collect();
    let reader = Reader { top, catalog, grid };
    let mut labels = std::collections::HashMap::new();
    let cases = written.iter().map(|node| {
        let case = reader.case(Some(node), labels.len())?;
        match labels.insert(case.label.clone(), case.place.clone()) {
            Some(earlier) => Err(case
                .place
                .problem("two cases have this `label`")
                .help(format!("the other is at {earlier}; rename one"))),
            None => Ok(case),
        }
    });
    let cases: Vec<Case> = cases.collect::<Result<_, _>>()?;
    if cases.is_empty() {
        return Ok(vec![reader.case(None, 0)?]);
    }
    if let Some(params) = top.get("params") {
        // Even if no case inherits them, they must not be passed over in silence.
        let listing = reader.game(top.require("game", "\"shanghai\"")?)?;
        assign_all(&listing, params.entries()?)?;
    }
    Ok(cases)
}

struct Reader<'a> {
    top: &'a Fields<'a>,
    catalog: &'a Catalog,
    grid: Vec<Rc<Axis>>,
}

impl Reader<'_> {
    fn case(&self, node: Option<&Node>, number: usize) -> Result<Case, Problem> {
        let entries = node.map(Node::entries).transpose()?.unwrap_or_default();
        let (keys, parameters): (Vec<&Node>, Vec<&Node>) =
            entries.iter().partition(|entry| KEYS.iter().any(|key| entry.is_named(key)));
        let own = |key: &str| keys.iter().copied().find(|entry| entry.is_named(key));
        if let Some((first, second)) = keys.iter().find_map(|&entry| {
            own(&entry.key).filter(|first| first.key != entry.key).zip(Some(entry))
        }) {
            return Err(second.repeats(&second.key, first));
        }
        let either = |key: &str| own(key).or_else(|| self.top.get(key));

        let game = own("game").map_or_else(|| self.top.require("game", "\"shanghai\""), Ok)?;
        let listing = self.game(game)?;
        if let Some(tournament) =
            self.top.get("tournament").filter(|_| !listing.has_table("second"))
        {
            return Err(tournament
                .key_place
                .problem(format!(
                    "a `tournament` needs two players, and {} has no seats",
                    listing.outline.name
                ))
                .help("compare policies with [[cases]] and a `baseline`"));
        }
        let inherits = self
            .top
            .optional("game", |game| self.game(game))?
            .is_some_and(|top| Arc::ptr_eq(&top, &listing));
        let params = self.top.get("params").filter(|_| inherits).map(Node::entries).transpose()?;
        let nested = own("params").map(Node::entries).transpose()?.unwrap_or_default();
        let grid = own("grid").map(read_grid).transpose()?.into_iter().flatten().map(Rc::new);
        let mut axes: Vec<Rc<Axis>> = self.grid.iter().cloned().chain(grid).collect();
        axes.sort_by_key(|axis| axis.node.key_place.start());
        let label = own("label")
            .map(Node::string)
            .transpose()?
            .or_else(|| node.map(|_| format!("case {number}")));
        Ok(Case {
            label: label.map(Arc::from),
            place: own("label").or(node).unwrap_or(game).place.clone(),
            methods: methods(either("method"), game, &listing)?,
            trials: either("trials").map(|trials| trials.whole_in(1..=MAX_TRIALS)).transpose()?,
            inherited: assign_all(&listing, params.unwrap_or_default())?,
            own: assign_all(&listing, parameters.into_iter().chain(nested))
                .map_err(|problem| hint_at_case_keys(problem, entries))?,
            axes,
            listing,
        })
    }

    fn game(&self, node: &Node) -> Result<Arc<Listing>, Problem> {
        self.catalog.find(node.text()?.trim()).cloned().map_err(|problem| problem.at(&node.place))
    }
}

/// A slip in `label` or `trials` would otherwise be reported only as an unknown parameter.
fn hint_at_case_keys(problem: Problem, entries: &[Node]) -> Problem {
    let culprit = entries.iter().find(|entry| {
        problem.place().is_some_and(|place| place.start() == entry.key_place.start())
    });
    match culprit.and_then(|entry| crate::input::nearest(&entry.key, &KEYS)) {
        Some(key) => problem.help(format!("or did you mean the case's `{key}`?")),
        None => problem,
    }
}

fn methods(node: Option<&Node>, game: &Node, listing: &Listing) -> Result<Vec<Method>, Problem> {
    let methods = node.map_or(Ok(vec![Method::Simulate]), |node| node.distinct(Node::choice))?;
    let offered = &listing.outline.methods;
    match methods.iter().find(|method| !offered.contains(method)) {
        Some(lacking) => {
            let names: Vec<&str> = offered.iter().map(|method| method.name()).collect();
            let message = format!("{} has no `method` `{}`", listing.outline.name, lacking.name());
            Err(node
                .unwrap_or(game)
                .place
                .problem(message)
                .help(format!("it has {}", list(&names))))
        }
        None => Ok(methods),
    }
}
