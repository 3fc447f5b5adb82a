//! `where`: the formula that drops cells.

use super::case::Case;
use super::document::Node;
use super::layers::Layers;
use super::operand::{check_choices, input, type_of};
use crate::formula::{Formula, Type};
use crate::game::Listing;
use crate::input::{Place, Problem, choose_from};

pub struct Filter {
    pub formula: Formula,
    pub place: Place,
}

impl Filter {
    pub fn read(node: &Node, cases: &[Case]) -> Result<Self, Problem> {
        let formula = Formula::parse(node.text()?, &node.place)?;
        let domain = |name: &str| {
            cases
                .iter()
                .find_map(|case| case.listing.parameter(name))
                .map(|parameter| parameter.domain)
        };
        let mut domains = Vec::new();
        for name in formula.names() {
            let Some(domain) = domain(&name.text) else {
                let message = format!("`where` names `{}`, which is not a parameter", name.text);
                let hint = choose_from(&name.text, &cases[0].listing.paths);
                return Err(name.place.problem(message).help(hint));
            };
            domains.push(domain);
        }
        check_choices(&formula, |name| Some(domains[name]))?;
        let types: Vec<Type> = domains.iter().map(|&domain| type_of(domain)).collect();
        if formula.check(&types)? != Type::Truth {
            return Err(node
                .place
                .problem("`where` must be true or false for each cell")
                .help("write a comparison, such as `2 * wolves < players`"));
        }
        Ok(Self { formula, place: node.place.clone() })
    }

    /// A cell that lacks a parameter in the formula is not one that it speaks of, and stays.
    pub fn keeps(&self, listing: &Listing, layers: &Layers<'_>) -> bool {
        let value = |name: &str| layers.value(listing.position(name)?);
        let inputs: Vec<f64> =
            self.formula.names().iter().map(|name| input(value(&name.text).as_ref())).collect();
        self.formula.as_typed(&inputs) != 0.0
    }
}
