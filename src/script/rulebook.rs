//! A script as the rulebook of a tabletop game.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::argument::{Argument, Arguments};
use super::fault;
use super::lease::Lease;
use super::setup::Setup;
use crate::game::{Stat, Value};
use crate::input::Problem;
use crate::tabletop::{Aim, CallSite, CardList, Engine, NumericParameter, Rulebook, infer_aim};

#[derive(Clone)]
pub struct ScriptRulebook {
    pub setup: Setup,
    pub numeric_parameters: Vec<NumericParameter>,
    /// All of the script's strategies with their defaults, if the cell's method tries them.
    pub all_strategies: Arc<[(String, Arguments)]>,
    pub declared_aim: Option<Aim>,
    pub inferred_aim: Arc<OnceLock<Aim>>,
}

impl ScriptRulebook {
    /// The same for two cells only if their rules are.
    pub fn identity(&self) -> String {
        let Setup { program, players, params, .. } = &self.setup;
        // A file is read once, so its address stands for it.
        let values = params
            .iter()
            .map(|(_, argument)| argument.spelt(|cards| format!("{:p}", Arc::as_ptr(cards))));
        format!("{:p} {players} {:?}", Arc::as_ptr(program), Vec::from_iter(values))
    }
}

impl Rulebook for ScriptRulebook {
    fn players(&self) -> usize {
        self.setup.players
    }

    fn engine(&self) -> Result<Box<dyn Engine>, Problem> {
        Ok(Box::new(Lease::new(&self.setup)?))
    }

    fn aim(&self) -> Aim {
        self.declared_aim.unwrap_or_else(|| *self.inferred_aim.get_or_init(|| infer_aim(self)))
    }

    fn blame(&self, problem: Problem) -> Problem {
        problem.at(&fault::place_of(&self.setup.program, &["turn"]))
    }

    fn strategies(&self) -> Vec<&str> {
        self.setup.strategies.iter().map(|(name, _)| &**name).collect()
    }

    fn with_all_strategies(&self) -> Option<Arc<dyn Rulebook>> {
        self.all_strategies.first()?;
        let mut rulebook = self.clone();
        rulebook.setup.strategies = self.all_strategies.to_vec();
        Some(Arc::new(rulebook))
    }

    fn seat_values(&self) -> Vec<String> {
        let of_seat = |seat: usize| {
            let own = self.setup.params.iter().filter_map(|(name, argument)| match argument {
                Argument::PerSeat(seats) => Some(format!("{name} {}", seats[seat].value()?)),
                _ => None,
            });
            Some(own.format(", ").to_string()).filter(|values| !values.is_empty())
        };
        (0..self.players()).filter_map(of_seat).collect()
    }

    fn numeric_parameters(&self) -> Vec<NumericParameter> {
        self.numeric_parameters.clone()
    }

    fn with_parameter(&self, name: &str, value: f64) -> Option<Arc<dyn Rulebook>> {
        let mut rulebook = self.clone();
        let (_, argument) = rulebook.setup.params.iter_mut().find(|(param, _)| param == name)?;
        *argument = Argument::Plain(Value::Number(value));
        rulebook.inferred_aim = Arc::default();
        Some(Arc::new(rulebook))
    }

    fn card_lists(&self) -> Vec<CardList<'_>> {
        let params = self.setup.params.iter();
        let lists = params.flat_map(|(name, argument)| {
            argument.lists(name).into_iter().map(move |(_, cards)| (&**name, cards))
        });
        lists.collect()
    }

    fn with_stat(&self, stat: &Stat, value: f64) -> Option<Arc<dyn Rulebook>> {
        let mut rulebook = self.clone();
        let (_, list) = rulebook.setup.params.iter_mut().find(|(name, _)| **name == *stat.list)?;
        list.set(stat, &Value::Number(value));
        Some(Arc::new(rulebook))
    }

    fn name_of(&self, CallSite { file, line }: CallSite) -> String {
        let path = Path::new(self.setup.program.files[file as usize].source.name());
        format!("{}:{line}", path.file_name().unwrap_or_default().display())
    }
}
