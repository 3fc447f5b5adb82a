//! Finds the players that the effort can afford, and holds a short match between them.

use std::sync::Arc;

use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use super::{Company, Prospect};
use crate::diagnosis::cards::Catalogue;
use crate::diagnosis::competence::stand_in;
use crate::diagnosis::inquiry::Inquiry;
use crate::diagnosis::lab::{Lab, PILOT_SEED, SEARCHING, in_an_experiment, mean_steps, within};
use crate::diagnosis::notes;
use crate::diagnosis::plan::Plan;
use crate::diagnosis::shares::{FOR_AUDITION, FOR_GAMES, FOR_TESTS};
use crate::game::{Monitor, Stop, Workshop};
use crate::random::Trial;
use crate::tabletop::solve::Solution;

/// Each measure of a player's cost, and the trained players' own games, have these shares of the effort.
const FOR_EACH_COST: f64 = 0.001;
const FOR_PILOT_GAMES: f64 = 0.006;
const MAX_PILOT_GAMES: usize = 2000;

pub const MAX_GAMES: u64 = 10_000;
const MIN_GAMES: u64 = 20;
/// Effort goes to more games until there are this many, and then to deeper thought.
const ENOUGH_GAMES: f64 = 1000.0;
const MIN_PLAYOUTS: u32 = 16;
const MAX_PLAYOUTS: u32 = 2048;
/// In a solved game, a search is only a rung of the ladder below perfect play.
const MAX_PLAYOUTS_WHEN_SOLVED: u32 = 64;
/// A search that leaves fewer games than this is not fielded. It still judges whether skill counts, in
/// one seat at a time, if it would leave the second number.
const LEAST_GAMES: [f64; 2] = [330.0, 60.0];

/// A kind of player that playlab can field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    /// Those of the experiment.
    Named,
    Perfect,
    Learned,
    /// `learned`, with half the practice.
    Junior,
    /// With so many playouts.
    Master(u32),
    Mcts(u32),
    Strategy(usize),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Selection {
    pub skilled: Kind,
    /// The playouts of the deepest `mcts` that can be afforded, if any can.
    pub search: Option<u32>,
    /// False if that search is too slow to correct the skilled players, or plays clearly worse.
    pub trusts_search: bool,
    /// The number of skilled games that the effort pays for.
    pub games: u64,
}

/// The deepest search of one kind that can be afforded.
#[derive(Clone, Copy)]
struct Search {
    playouts: u32,
    /// The number of its games that the effort pays for.
    games: f64,
}

/// The means to choose.
pub struct Audition<'a> {
    pub company: &'a Company,
    pub prospect: &'a Prospect,
    pub solution: Option<&'a Arc<Solution>>,
    pub monitor: Monitor<'a>,
}

impl Selection {
    /// Trains the players that are needed, and chooses. `solve` gives the solution of a solved game.
    pub fn make(
        company: &Company,
        prospect: &Prospect,
        solve: impl FnOnce() -> Result<Option<Arc<Solution>>, Stop>,
        workshop: Workshop<'_>,
    ) -> Result<Self, Stop> {
        let first = match (company.is_all_named(), &prospect.unsolved) {
            (true, _) => Kind::Named,
            (_, None) => Kind::Perfect,
            (_, Some(_)) => Kind::Learned,
        };
        if first == Kind::Learned {
            company.school.train(company.effort, workshop)?;
        }
        workshop.once("audition", FOR_AUDITION, || {
            let (solution, monitor) = (solve()?, workshop.monitor);
            Audition { company, prospect, solution: solution.as_ref(), monitor }.hold(first)
        })
    }
}

impl Audition<'_> {
    /// `first` plays, unless it is `learned` and another is clearly better.
    fn hold(&self, first: Kind) -> Result<Selection, Stop> {
        let mut chosen = Selection { skilled: first, search: None, trusts_search: true, games: 0 };
        let plan = self.plan(&chosen)?;
        // A random playout is half a game, and there is one for each playout of each choice.
        let events = self.prospect.events;
        let most = if first == Kind::Perfect { MAX_PLAYOUTS_WHEN_SOLVED } else { MAX_PLAYOUTS };
        let mcts =
            self.deepest(Kind::Mcts, SEARCHING * events * events / 4.0, most, plan.effort)?;
        let playing = |search: Option<Search>| {
            search.filter(|it| it.games >= LEAST_GAMES[0]).map(|it| it.playouts)
        };
        (chosen.search, chosen.trusts_search) =
            (mcts.map(|it| it.playouts), playing(mcts).is_some());
        if let (Kind::Learned, Some(model)) = (first, plan.models.first()) {
            let choices = model.choices * model.schema.players as f64;
            let a_playout =
                SEARCHING * choices * (4 * model.costs.choice / model.costs.event) as f64;
            // The tests of the cards share their effort, and each needs games enough.
            let spread = (self.company.effort.cards as f64 * FOR_GAMES / FOR_TESTS).max(1.0);
            let master =
                self.deepest(Kind::Master, a_playout, MAX_PLAYOUTS, plan.effort / spread)?;
            let searches = chain(playing(master).map(Kind::Master), playing(mcts).map(Kind::Mcts));
            let others =
                chain(searches, (0..self.company.strategies).map(Kind::Strategy)).collect_vec();
            let gains = others.iter().zip(self.gains(&plan, &others)?);
            let gains = gains.filter_map(|(&kind, gain)| Some((kind, gain?))).collect_vec();
            let is_affordable = |kind: Kind| {
                !matches!(kind, Kind::Mcts(_))
                    || mcts.is_some_and(|it| it.games >= LEAST_GAMES[0] * spread)
            };
            let best = gains
                .iter()
                .filter(|&&(kind, gain)| gain.0 > 0.0 && is_affordable(kind))
                .max_by(|a, b| a.1.0.total_cmp(&b.1.0));
            let (kind, (bar, _)) = best.copied().unwrap_or((first, (0.0, 0.0)));
            let is_worse = |&(kind, (_, most)): &(Kind, (f64, f64))| {
                matches!(kind, Kind::Mcts(_)) && most < bar
            };
            chosen.skilled = kind;
            chosen.trusts_search &= !gains.iter().any(is_worse);
        }
        let cost = self.cost(chosen.skilled, plan.effort)?;
        let games = ((FOR_GAMES * plan.effort / cost) as u64).clamp(MIN_GAMES, MAX_GAMES);
        // Two significant digits read better, and keep the count steady under small changes.
        Ok(Selection { games: games - games % 10u64.pow(games.ilog10() - 1), ..chosen })
    }

    /// The steps of a game with this player in every seat.
    fn cost(&self, kind: Kind, effort: f64) -> Result<f64, Stop> {
        mean_steps(self.company.game(), &self.cast(kind)?, FOR_EACH_COST * effort, self.monitor)
    }

    /// The most playouts of a search that leave enough games. `a_playout` guesses what each adds to the
    /// steps of a game.
    fn deepest(
        &self,
        search: fn(u32) -> Kind,
        a_playout: f64,
        most: u32,
        effort: f64,
    ) -> Result<Option<Search>, Stop> {
        let [affordable, limit] =
            [ENOUGH_GAMES, LEAST_GAMES[1]].map(|games| FOR_GAMES * effort / games);
        if a_playout * f64::from(MIN_PLAYOUTS) > limit {
            return Ok(None);
        }
        let (mut playouts, mut cost) = (MIN_PLAYOUTS, self.cost(search(MIN_PLAYOUTS), effort)?);
        // Sampling what is hidden costs much the same at any depth, so each new depth is measured.
        while playouts < most && 2.0 * cost <= affordable {
            playouts = most.min(playouts << ((affordable / cost) as u64).ilog2().min(3));
            cost = self.cost(search(playouts), effort)?;
        }
        Ok((cost <= limit).then_some(Search { playouts, games: FOR_GAMES * effort / cost }))
    }

    /// The ends of the 95% interval of what each of the `others` gains over the plan's skilled players.
    fn gains(&self, plan: &Plan, others: &[Kind]) -> Result<Vec<Option<(f64, f64)>>, Stop> {
        if others.is_empty() {
            return Ok(Vec::new());
        }
        let game = self.company.game();
        let lab = Lab { game, plan, workshop: Workshop { monitor: self.monitor, clerk: &() } };
        let stories = within(FOR_PILOT_GAMES * plan.effort, 0..MAX_PILOT_GAMES, |number| {
            let played = lab.skilled_game(Trial { seed: PILOT_SEED, number: number as u64 });
            played
                .map(|(story, played)| (story, played.steps))
                .map_err(|halt| in_an_experiment(game, halt))
        })?;
        let (games, _) = notes::read(lab, &Catalogue::default(), &stories)?;
        let contenders: Vec<_> = others.iter().map(|&kind| self.contender(kind)).try_collect()?;
        let found = stand_in(
            &Inquiry::open(lab, &games, 0)?,
            &contenders,
            FOR_AUDITION - 2.0 * FOR_PILOT_GAMES,
        )?;
        Ok(found.into_iter().map(|found| Some(found?.0.estimate.bounds())).collect())
    }
}
