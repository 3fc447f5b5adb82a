//! Makes the players of a selection, and the plan in which they take their parts.

use std::iter::successors;
use std::sync::Arc;

use itertools::{Itertools, chain};

use super::audition::{Audition, Kind, Selection};
use crate::diagnosis::plan::{Cast, Caution, Contender, Plan, Role, Skill, Tuning};
use crate::diagnosis::shares::FOR_COURSE;
use crate::english::{count, counted, listed};
use crate::game::{Regimen, Stop, Trainee};
use crate::tabletop::agent::{Master, Mcts, Seat, Strategy};
use crate::tabletop::learning::Model;
use crate::tabletop::parameters::{EVERYONE, MAX_TURNS, TOTAL_PLAYOUTS};
use crate::tabletop::solve::Memory;

/// Perfect play is so cheap that a solved game needs only this share of the effort.
const WHEN_SOLVED: f64 = 0.1;
/// A game that has little to learn gets less effort, but at least this share.
const WHEN_SMALL: f64 = 1.0 / 3.0;

/// Each search on the ladder has this many times fewer playouts than the one above.
const RUNG_FACTOR: u32 = 4;
const MAX_SEARCH_RUNGS: usize = 3;
const MIN_RUNG_PLAYOUTS: u32 = 4;
/// Where a figure puts each other kind of player among the searches, which go by their playouts.
const STRATEGY_RUNG: u32 = 1;
const TRAINED_RUNG: u32 = 1 << 20;

/// The reviewer has this many times the deepest search's playouts, within these limits.
const REVIEW_FACTOR: u32 = 16;
const MIN_REVIEW_PLAYOUTS: u32 = 512;
const MAX_REVIEW_PLAYOUTS: u32 = 4096;

/// The trials of the tuning that is proposed, for perfect players and for any others.
const TUNING_BUDGETS: [u64; 2] = [400_000, 20_000];
const MAX_TUNING_PLAYOUTS: u32 = 64;
/// A provisional verdict asks for so many times the effort.
const FIRMER: u64 = 4;

fn mcts(playouts: u32) -> Seat {
    Seat::of(Mcts { playouts, rollout: None })
}

impl Audition<'_> {
    pub fn plan(&self, chosen: &Selection) -> Result<Plan, Stop> {
        let &Selection { skilled: kind, search, .. } = chosen;
        let (models, skilled) = (self.models(kind)?, self.cast(kind)?);
        let effort = self.prospect.effort
            * match kind {
                Kind::Perfect => WHEN_SOLVED,
                Kind::Named => 1.0,
                _ => self.company.school.class()[0].model()?.size().max(WHEN_SMALL),
            };

        let playouts =
            successors(search, |playouts| Some(playouts / RUNG_FACTOR)).take(MAX_SEARCH_RUNGS);
        let searches = playouts.filter(|&playouts| playouts >= MIN_RUNG_PLAYOUTS).map(Kind::Mcts);
        let trained = matches!(kind, Kind::Master(_) | Kind::Mcts(_) | Kind::Strategy(_))
            .then_some(Kind::Learned);
        let junior = match kind {
            Kind::Learned => Some(Kind::Junior),
            Kind::Master(playouts) => Some(Kind::Master(playouts / 2)),
            Kind::Mcts(playouts) => Some(Kind::Mcts(playouts / 2)),
            _ => None,
        };
        let ladder =
            chain!([kind], trained, junior.filter(|&junior| junior == Kind::Junior), searches);
        let others = chain(trained, (0..self.company.strategies).map(Kind::Strategy));
        let stand_ins = chain!(
            junior.map(|junior| Ok(Contender { role: Role::Junior, ..self.contender(junior)? })),
            others.filter(|&other| other != kind).map(|other| self.contender(other)),
            [Ok(Contender::random(self.company.game().players()))],
        );
        Ok(Plan {
            skill: self.skill(chosen, &skilled),
            skilled: skilled.with_opening(if kind == Kind::Perfect {
                0
            } else {
                self.prospect.opening
            }),
            ladder: ladder.unique().map(|kind| self.contender(kind)).try_collect()?,
            stand_ins: stand_ins.collect::<Result<_, Stop>>()?,
            models,
            effort,
            course_effort: FOR_COURSE * effort,
            method: self.method(kind),
            caution: self.caution(kind),
            tuning: self.tuning(kind),
            turn_limit: MAX_TURNS.name(),
            plays_trials: true,
        })
    }

    /// By camp, the network of a kind of player.
    fn models(&self, kind: Kind) -> Result<Vec<Arc<Model>>, Stop> {
        let [first, second, junior] = self.company.school.class();
        let named = self.company.fixture.lineup.pupils().collect_vec();
        let is_one = named.len() == self.company.named.len()
            && named.iter().all(|pupil| Arc::ptr_eq(pupil, named[0]));
        let pupils = match kind {
            Kind::Learned | Kind::Master(_) => vec![first, second],
            Kind::Junior => vec![junior],
            Kind::Named if is_one => vec![named[0]],
            _ => Vec::new(),
        };
        Ok(pupils.into_iter().map(|pupil| pupil.model()).try_collect()?)
    }

    /// A kind of player in each seat that the experiment leaves open.
    pub fn cast(&self, kind: Kind) -> Result<Cast, Stop> {
        let mut cast = self.contender(kind)?.cast;
        let named = self.company.fixture.seated(self.monitor)?.seats;
        for seats in &mut cast.0 {
            for seat in self.company.named.iter().positions(Option::is_some) {
                seats[seat] = named[seat].clone();
            }
        }
        Ok(cast)
    }

    pub fn contender(&self, kind: Kind) -> Result<Contender, Stop> {
        let (game, models) = (self.company.game(), self.models(kind)?);
        let all = |seat: Seat| Cast::of(seat, game.players());
        let (strength, role, cast) = match (kind, self.solution) {
            (Kind::Perfect, Some(solution)) => {
                return Ok(Contender::perfect(solution.seat(), game.players()));
            }
            (Kind::Named | Kind::Perfect, _) => (
                TRAINED_RUNG,
                Role::Other,
                Cast(vec![self.company.fixture.seated(self.monitor)?.seats]),
            ),
            (Kind::Junior, _) => (TRAINED_RUNG - 1, Role::Junior, Cast::learned(&models)),
            (Kind::Learned, _) => (TRAINED_RUNG, Role::Other, Cast::learned(&models)),
            (Kind::Master(playouts), _) => {
                let master = |model| Seat::of(Master { model, playouts: Some(playouts) });
                (TRAINED_RUNG + playouts, Role::Other, Cast::trained(&models, master))
            }
            (Kind::Mcts(playouts), _) => (playouts, Role::Search, all(mcts(playouts))),
            (Kind::Strategy(number), _) => {
                (STRATEGY_RUNG, Role::Strategy, all(Seat::of(Strategy(number))))
            }
        };
        Ok(Contender { name: self.name(kind), strength, role, cast })
    }

    fn name(&self, kind: Kind) -> String {
        let with = |player: &str, playouts: u32| {
            format!("{player} with {}", counted(playouts.into(), "playout"))
        };
        match kind {
            Kind::Named => {
                listed(&self.company.named.iter().flatten().unique().collect_vec(), "and")
            }
            Kind::Perfect => "perfect play".to_owned(),
            Kind::Learned => "the trained player".to_owned(),
            Kind::Junior => "a player with half the practice".to_owned(),
            Kind::Master(playouts) => with("master", playouts),
            Kind::Mcts(playouts) => with("mcts", playouts),
            Kind::Strategy(number) => {
                format!("the strategy {}", self.company.game().rulebook.strategies()[number])
            }
        }
    }

    fn skill(&self, chosen: &Selection, skilled: &Cast) -> Skill {
        let review = |playouts: u32| {
            mcts((REVIEW_FACTOR * playouts).clamp(MIN_REVIEW_PLAYOUTS, MAX_REVIEW_PLAYOUTS))
        };
        let is_named = self.company.named.iter().any(Option::is_some);
        match chosen.skilled {
            _ if skilled.0[0].iter().any(|seat| !seat.player.needs().observations) => Skill::Fixed,
            Kind::Perfect if !is_named && self.is_mixed() => Skill::Equilibrium,
            Kind::Perfect if !is_named => Skill::Perfect,
            _ => Skill::Thinking {
                reviewer: chosen.search.filter(|_| chosen.trusts_search).map(review),
            },
        }
    }

    fn method(&self, kind: Kind) -> String {
        let Regimen { practice, teacher, .. } = self.company.school.class()[0].regimen();
        let teacher = teacher
            .as_ref()
            .map_or(String::new(), |name| format!(", starting from the strategy {name}"));
        let trained = format!(
            "Two were trained apart{teacher}, with a practice of {practice} each, and they take the games in turn."
        );
        let why = self.prospect.unsolved.as_deref().unwrap_or_default();
        let sampled = |players: String| {
            format!(
                "The game is not solved, because {why}. The best player that the effort affords is {players}"
            )
        };
        let who = match kind {
            Kind::Named => format!("The experiment names the skilled players: {}.", self.name(kind)),
            Kind::Perfect if self.is_mixed() => {
                "The game is solved, so skilled play is an equilibrium, which mixes its choices where it must.".to_owned()
            }
            Kind::Perfect => "The game is solved, so skilled play is perfect play.".to_owned(),
            Kind::Learned => sampled(format!("a trained one. {trained}")),
            Kind::Master(_) => sampled(format!("{}, a trained one that also searches. {trained}", self.name(kind))),
            _ => sampled(format!("{}.", self.name(kind))),
        };
        let is_partly_named = kind != Kind::Named && self.company.named.iter().any(Option::is_some);
        let named = is_partly_named.then(|| {
            format!(
                "The seats that the experiment names keep their players: {}.",
                self.name(Kind::Named)
            )
        });
        let opening =
            Some(self.prospect.opening).filter(|&moves| moves > 0 && kind != Kind::Perfect);
        let opening = opening.map(|moves| {
            format!(
                "Each player opens with {}, so that the games differ.",
                counted(moves.into(), "random move")
            )
        });
        chain!([who], named, opening).join(" ")
    }

    /// Whether the solution is an equilibrium of a game with secrets.
    fn is_mixed(&self) -> bool {
        self.solution
            .is_some_and(|found| found.policy.memory == Memory::History && found.iterations > 0)
    }

    fn caution(&self, kind: Kind) -> Option<Caution> {
        let (effort, more) = (TOTAL_PLAYOUTS.name(), count(FIRMER * self.company.effort.playouts));
        let cure = match kind {
            Kind::Perfect => return None,
            Kind::Named => "For a firmer verdict, name better players, or none.".to_owned(),
            _ => format!("For a firmer verdict, raise {effort} to {more}."),
        };
        let misgiving = matches!(kind, Kind::Strategy(_)).then(|| {
            format!("the trained players lose to {}, which plays in their place", self.name(kind))
        });
        Some(Caution { misgiving, cure, is_named: kind == Kind::Named })
    }

    fn tuning(&self, kind: Kind) -> Tuning {
        let of_kind = |kind: &str| format!("{EVERYONE}.kind = {}\n", toml::Value::from(kind));
        let players = match kind {
            Kind::Named => String::new(),
            Kind::Perfect => of_kind("perfect"),
            Kind::Mcts(playouts) => {
                of_kind("mcts")
                    + &format!("{EVERYONE}.playouts = {}\n", playouts.min(MAX_TUNING_PLAYOUTS))
            }
            Kind::Strategy(number) => of_kind(self.company.game().rulebook.strategies()[number]),
            Kind::Learned | Kind::Junior | Kind::Master(_) => {
                let [.., junior] = self.company.school.class();
                let Regimen { practice, teacher, .. } = junior.regimen();
                let teacher = teacher
                    .as_deref()
                    .map(|name| format!("{EVERYONE}.teacher = {}\n", toml::Value::from(name)));
                format!(
                    "{}{EVERYONE}.practice = {practice}\n{}",
                    of_kind("learned"),
                    teacher.unwrap_or_default()
                )
            }
        };
        Tuning { players, budget: TUNING_BUDGETS[usize::from(kind != Kind::Perfect)] }
    }
}
