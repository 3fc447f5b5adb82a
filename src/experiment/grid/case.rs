//! Cases: named settings laid over the top of the file.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use super::MAX_TRIALS;
use super::assignment::{Assignment, assign_all};
use super::axis::{Axis, read_grid};
use crate::experiment::document::{Fields, Node};
use crate::game::{Listing, Method};
use crate::input::{Place, Problem, list, nearest};

/// The keys of a case that are not parameters.
const CASE_KEYS: [&str; 6] = ["label", "game", "method", "trials", "grid", "params"];

/// A case with all that it inherits. A file without cases has one, with no label.
#[derive(Clone)]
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

/// Gives the game that a value of `game` names.
type FindGame<'a> = &'a dyn Fn(&Node) -> Result<Arc<Listing>, Problem>;

pub struct CaseReader<'a> {
    top: &'a Fields<'a>,
    find_game: FindGame<'a>,
    grid: Vec<Rc<Axis>>,
}

impl<'a> CaseReader<'a> {
    pub fn new(top: &'a Fields<'a>, find_game: FindGame<'a>) -> Result<Self, Problem> {
        let grid = top.optional("grid", read_grid)?.into_iter().flatten().map(Rc::new).collect();
        Ok(Self { top, find_game, grid })
    }

    /// The case that the top of the file makes by itself.
    pub fn base(&self) -> Result<Case, Problem> {
        self.case(None, 0)
    }

    /// The file's `[[cases]]`, or else its one case.
    pub fn written(&self) -> Result<Vec<Case>, Problem> {
        let (top, written) = (self.top, self.top.list("cases"));
        let mut labels = HashMap::new();
        let mut cases = Vec::new();
        for (number, node) in written.iter().enumerate() {
            let case = self.case(Some(node), number)?;
            if let Some(earlier) = labels.insert(case.label.clone(), case.place.clone()) {
                let problem = case.place.problem("two cases have this `label`");
                return Err(problem.help(format!("the other is at {earlier}; rename one")));
            }
            cases.push(case);
        }
        if cases.is_empty() {
            return Ok(vec![self.base()?]);
        }
        if let Some(params) = top.get("params") {
            // Check `[params]` even if no case inherits it, so that a slip there is still reported.
            let listing = (self.find_game)(require_game(top)?)?;
            assign_all(&listing, params.entries()?)?;
        }
        Ok(cases)
    }

    fn case(&self, node: Option<&Node>, number: usize) -> Result<Case, Problem> {
        let entries = node.map(Node::entries).transpose()?.unwrap_or_default();
        let (keys, parameters): (Vec<&Node>, Vec<&Node>) =
            entries.iter().partition(|entry| entry.is_one_of(&CASE_KEYS));
        let own = |key: &str| keys.iter().copied().find(|entry| entry.is_named(key));
        for entry in &keys {
            if let Some(first) = own(&entry.key).filter(|first| first.key != entry.key) {
                return Err(entry.repeats(&entry.key, first));
            }
        }
        let either = |key: &str| own(key).or_else(|| self.top.get(key));

        let game = own("game").map_or_else(|| require_game(self.top), Ok)?;
        let listing = (self.find_game)(game)?;
        let params = self.params_for(&listing)?;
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
            inherited: assign_all(&listing, params)?,
            own: assign_all(&listing, parameters.into_iter().chain(nested))
                .map_err(|problem| hint_at_case_keys(problem, entries))?,
            axes,
            listing,
        })
    }

    /// The entries of the file's `[params]`, which only the file's own game inherits.
    fn params_for(&self, listing: &Arc<Listing>) -> Result<&[Node], Problem> {
        let game = self.top.optional("game", self.find_game)?;
        match self.top.get("params") {
            Some(params) if game.is_some_and(|game| Arc::ptr_eq(&game, listing)) => {
                params.entries()
            }
            _ => Ok(&[]),
        }
    }
}

fn require_game<'a>(top: &Fields<'a>) -> Result<&'a Node, Problem> {
    top.require("game", "\"NAME\"")
        .map_err(|problem| problem.help("`playlab games` lists the names"))
}

/// A slip in `label` or `trials` would otherwise be reported only as an unknown parameter.
fn hint_at_case_keys(problem: Problem, entries: &[Node]) -> Problem {
    let culprit = entries.iter().find(|entry| {
        problem.place().is_some_and(|place| place.start() == entry.key_place.start())
    });
    match culprit.and_then(|entry| nearest(&entry.key, &CASE_KEYS)) {
        Some(key) => problem.help(format!("or did you mean the case's `{key}`?")),
        None => problem,
    }
}

fn methods(node: Option<&Node>, game: &Node, listing: &Listing) -> Result<Vec<Method>, Problem> {
    let methods = node.map_or(Ok(vec![Method::Simulate]), |node| node.distinct(Node::choice))?;
    let offered = &listing.definition.methods;
    if let Some(lacking) = methods.iter().find(|method| !offered.contains(method)) {
        let message = format!("{} has no `method` `{}`", listing.name(), lacking.name());
        let problem = node.unwrap_or(game).place.problem(message);
        return Err(problem.help(format!("it has {}", list(&Method::names(offered)))));
    }
    Ok(methods)
}
