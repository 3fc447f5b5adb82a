//! `where`: the formula that drops cells.

use super::case::Case;
use super::document::Node;
use super::layers::Layers;
use super::operand::{check_choices, input, type_of};
use crate::formula::{Evaluated, Formula, Type};
use crate::game::Listing;
use crate::input::{Place, Problem, choose_from};

pub struct Filter {
    pub formula: Formula,
    pub place: Place,
}

/// What `where` did.
pub struct Filtered {
    pub text: String,
    pub dropped: u64,
    /// The cells that it kept only because it had no value there.
    pub undefined: u64,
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

    /// Only a cell for which it is 0 is dropped. One that lacks a parameter in the formula is not
    /// one that it speaks of.
    pub fn evaluate(&self, listing: &Listing, layers: &Layers<'_>) -> Evaluated {
        let value = |name: &str| layers.value(listing.position(name)?);
        let inputs: Vec<f64> =
            self.formula.names().iter().map(|name| input(value(&name.text).as_ref())).collect();
        self.formula.as_typed(&inputs)
    }

    pub fn finish(self, dropped: u64, undefined: u64, warnings: &mut Vec<Problem>) -> Filtered {
        if undefined > 0 {
            let message =
                format!("`where` is undefined for {undefined} of the cells, and keeps them");
            warnings.push(
                self.place.problem(message).help("guard the division, as in `b > 0 and a / b < 1`"),
            );
        }
        Filtered { text: self.formula.text().to_owned(), dropped, undefined }
    }
}
