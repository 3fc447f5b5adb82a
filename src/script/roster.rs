//! The players of one cell that depend on its script: its strategies, and those trained on its rules.

use std::sync::Arc;

use itertools::Itertools;

use super::argument::{ArgumentReader, Arguments};
use super::declaration::Strategy;
use super::rulebook::ScriptRulebook;
use crate::game::{Method, Metric, Regimen, Settings};
use crate::input::Problem;
use crate::tabletop::Tabletop;
use crate::tabletop::learning::TrainingPlan;
use crate::tabletop::method::Roster;
use crate::tabletop::parameters::MAX_TURNS;
use crate::tabletop::solve::Solver;
use crate::tabletop::training::Pupil;

pub struct ScriptRoster<'a> {
    declared: &'a [Strategy],
    settings: &'a Settings<'a>,
    /// The cell's rules, with no strategy.
    rulebook: ScriptRulebook,
    metrics: Arc<[Metric]>,
    max_turns: u32,
    /// The strategies that have been given a number.
    chosen: Vec<(String, Arguments)>,
}

impl<'a> ScriptRoster<'a> {
    pub fn new(
        declared: &'a [Strategy],
        settings: &'a Settings<'a>,
        rulebook: ScriptRulebook,
        metrics: &[Metric],
    ) -> Self {
        let max_turns = settings.optional(&MAX_TURNS).unwrap_or(u32::MAX);
        Self {
            declared,
            settings,
            rulebook,
            metrics: metrics.into(),
            max_turns,
            chosen: Vec::new(),
        }
    }

    /// The game in which the strategies have the numbers that they were given, with its limits.
    pub fn solver(&self, method: Method) -> Result<Solver, Problem> {
        let game = self.game_with(self.chosen.clone());
        Solver::read(game, &self.rulebook.identity(), method, self.settings)
    }

    fn game_with(&self, strategies: Vec<(String, Arguments)>) -> Tabletop {
        let mut rulebook = self.rulebook.clone();
        rulebook.setup.strategies = strategies;
        let (metrics, max_turns) = (Arc::clone(&self.metrics), self.max_turns);
        Tabletop { rulebook: Arc::new(rulebook), metrics, max_turns }
    }

    /// A strategy with the parameters in `table`, or else with its defaults.
    fn read(
        &self,
        name: &str,
        table: Option<&Settings<'_>>,
    ) -> Result<(String, Arguments), Problem> {
        let own = self.declared.iter().find(|own| own.name == name);
        let params = own.map_or(&[][..], |own| &own.params);
        let reader =
            ArgumentReader { program: &self.rulebook.setup.program, settings: self.settings };
        Ok((name.to_owned(), reader.of_strategy(params, table)?))
    }

    /// A hash of the rules and these strategies. Files count by their contents, and not their names.
    fn digest(&self, strategies: &[(String, Arguments)]) -> String {
        let spell = |arguments: &Arguments| {
            let values = arguments.iter().map(|(name, argument)| {
                (
                    name.clone(),
                    argument.spelt(|cards| format!("{:?} {:?}", cards.header, cards.rows)),
                )
            });
            values.collect_vec()
        };
        let setup = &self.rulebook.setup;
        let strategies = strategies.iter().map(|(name, own)| (name, spell(own))).collect_vec();
        let script = setup.program.sources().map(|source| source.text()).collect_vec();
        let all = (script, setup.players, spell(&setup.params), self.max_turns, strategies);
        blake3::hash(format!("{all:?}").as_bytes()).to_string()
    }
}

impl Roster for ScriptRoster<'_> {
    fn has_strategy(&self, name: &str) -> bool {
        self.declared.iter().any(|own| own.name == name)
    }

    fn strategy(&mut self, name: &str, table: Option<&Settings<'_>>) -> Result<usize, Problem> {
        self.chosen.push(self.read(name, table)?);
        Ok(self.chosen.len() - 1)
    }

    fn pupil(&mut self, regimen: &Regimen) -> Result<Arc<Pupil>, Problem> {
        let teacher = regimen.teacher.as_deref().map(|name| self.read(name, None)).transpose()?;
        let plan = TrainingPlan {
            teacher: teacher.is_some().then_some(0),
            seed: regimen.seed,
            ..TrainingPlan::new(self.game_with(teacher.into_iter().collect()), regimen.practice)
        };
        // The other strategies are only for comparison, so one whose card list is missing is left out.
        let all = self.declared.iter().flat_map(|own| self.read(&own.name, None)).collect_vec();
        let rules = self.digest(&all);
        Pupil::shared(plan, self.game_with(all), rules, self.settings)
    }
}
