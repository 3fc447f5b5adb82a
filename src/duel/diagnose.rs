//! The method `diagnose` for a two-player game. Its trials measure how visible the solution is: each is
//! a random game that the solver reviews, and a match between each two neighbouring depths of search.

use std::ops::Range;
use std::sync::Arc;

use super::examine::Examination;
use super::matches::{Match, Record, Side};
use super::players::{Player, Pruning, Search};
use super::replay;
use super::rules::{Rules, Value, legal};
use super::solve::{SharedGame, Solution, Solver};
use super::terms::{self, SEATS, Terms, UNFINISHED};
use crate::game::{
    Columns, Examiner, Extras, Field, Method, Metric, Monitor, Parameter, Replay, Role, Sampler,
    Scale, Settings, Stop,
};
use crate::random::Trial;

const DIAGNOSE: &[Method] = &[Method::Diagnose];
const LADDER: Parameter<u32> = Parameter::whole(
    "ladder",
    0..=12,
    Some(4),
    "the deepest search that is matched against one ply less",
)
.for_methods(DIAGNOSE);
const JUDGE_BUDGET: Parameter<usize> = Parameter::whole(
    "judge_budget",
    0..=1_000_000_000,
    Some(20_000),
    "the solver's budget for judging the moves of one game",
)
.for_methods(DIAGNOSE);

const DEFAULT_TRIALS: u64 = 200;
/// Random moves before each match of the ladder, so that its games differ.
const LADDER_OPENING: usize = 2;

pub fn parameters() -> Vec<Field> {
    vec![LADDER.field(), JUDGE_BUDGET.field()]
}

/// The number of [`METRICS`] that review the random game. The last stands for one metric per depth.
const REVIEWED: usize = 4;

pub const BRANCHING: Metric =
    Metric::new("branching", Scale::Real, "diagnose: legal moves in a position of a random game")
        .titled("moves to choose from");
pub const JUDGED: Metric = Metric::new(
    "judged",
    Scale::Share,
    "diagnose: the share of a random game's positions whose every move was solved",
)
.titled("positions judged");
pub const SAFE_MOVES: Metric = Metric::new(
    "safe_moves",
    Scale::Share,
    "diagnose: the share of moves that keep the value, in the judged positions of a random game that are not lost",
).titled("moves that do no harm");
pub const LOOKAHEAD: Metric = Metric::new(
    "lookahead",
    Scale::Whole,
    "diagnose: plies that a search must see to play every judged position of a random game perfectly",
).titled("look-ahead needed");

pub const METRICS: &[Metric] = &[
    BRANCHING,
    JUDGED,
    SAFE_MOVES,
    LOOKAHEAD,
    Metric::new(
        "depth_N_points",
        Scale::Share,
        "diagnose: the points of a search of N plies against one of N − 1",
    ),
];

pub struct Diagnose<R: Rules> {
    /// Its terms are those of the ladder's matches. Their ply limit holds for the random game too.
    exam: Examination<R>,
    /// The searches, by depth. At depth 0 every move looks alike.
    ladder: Vec<Search<R>>,
    judge_budget: usize,
}

impl<R: Rules> Diagnose<R> {
    pub fn read(game: Arc<SharedGame<R>>, settings: &Settings<'_>) -> Self {
        let ladder = (0..=settings.get(&LADDER))
            .map(|depth| Search::new(game.clone(), depth, Pruning::AlphaBeta))
            .collect();
        let terms = Terms {
            opening_plies: LADDER_OPENING,
            swap: true,
            ..Terms::read(&game.rules, settings)
        };
        Self {
            exam: Examination { game, terms, depth: settings.get(&LADDER) },
            ladder,
            judge_budget: settings.get(&JUDGE_BUDGET),
        }
    }

    /// The solver's review of a game, from its end back as far as the budget goes.
    fn review(&self, record: &Record<R>) -> [f64; REVIEWED] {
        let rules = &self.exam.game.rules;
        let positions = &record.positions[..record.moves.len()];
        let plies = positions.len() as f64;
        let choices: usize = positions.iter().map(|position| legal(rules, position).len()).sum();

        let mut solver = self.exam.game.solver(self.judge_budget);
        let judged: Vec<Judgement> = positions
            .iter()
            .rev()
            .map_while(|position| judge(rules, &mut solver, position))
            .collect();
        let shares: Vec<f64> = judged.iter().filter_map(|judgement| judgement.safe_share).collect();
        let lookahead = judged.iter().filter_map(|judgement| judgement.lookahead).max();
        [
            choices as f64 / plies,
            judged.len() as f64 / plies,
            shares.iter().sum::<f64>() / shares.len() as f64,
            lookahead.map_or(f64::NAN, f64::from),
        ]
    }

    /// Each search, in the first seat, against the one of a ply less.
    fn matches<'a>(&'a self, monitor: Monitor<'a>) -> Vec<Match<'a, R>> {
        let mut matches = Vec::new();
        for [shallow, deep] in self.ladder.array_windows() {
            let sides = [deep, shallow].map(|search| Side { agent: search.agent(), error: 0.0 });
            matches.push(Match::new(&self.exam.game.rules, &self.exam.terms, sides, monitor));
        }
        matches
    }
}

/// The deeper search's points from one opening, played from both seats.
fn points_of_deeper<R: Rules>(contest: &mut Match<'_, R>, trial: Trial) -> Result<f64, Stop> {
    let mut points = 0.0;
    contest.play(trial, |_, end, leader| {
        points += end.value().map_or(f64::NAN, |value| value.after(leader).points());
    })?;
    Ok(points / 2.0)
}

struct Judgement {
    /// `None` in a lost position, where every move keeps the value.
    safe_share: Option<f64>,
    /// `None` where the solver gives no distances.
    lookahead: Option<u32>,
}

fn judge<R: Rules>(
    rules: &R,
    solver: &mut Solver<'_, R>,
    position: &R::Position,
) -> Option<Judgement> {
    let moves: Vec<Solution> = legal(rules, position)
        .into_iter()
        .map(|mv| Some(solver.solve(&rules.play(position, mv))?.earlier()))
        .collect::<Option<_>>()?;
    let value = moves.iter().map(|solution| solution.value).max()?;
    let (safe, mistakes): (Vec<Solution>, Vec<Solution>) =
        moves.iter().partition(|solution| solution.value == value);
    // A search plays perfectly once it sees the win, or sees every mistake lose.
    let sees_win = safe
        .iter()
        .filter_map(|solution| solution.remoteness)
        .min()
        .filter(|_| value == Value::Win);
    let sees_mistakes =
        mistakes.iter().try_fold(0, |deepest, solution| Some(solution.remoteness?.max(deepest)));
    Some(Judgement {
        safe_share: (value != Value::Loss).then(|| safe.len() as f64 / moves.len() as f64),
        lookahead: sees_win.into_iter().chain(sees_mistakes).min(),
    })
}

impl<R: Rules> Sampler for Diagnose<R> {
    fn metrics(&self) -> Vec<Metric> {
        let depths = (1..self.ladder.len() as u32).map(|depth| {
            let help = format!(
                "the points of a search of depth {depth} against one of depth {}",
                depth - 1
            );
            Metric::named(format!("depth_{depth}_points"), Scale::Share, help)
                .in_role(Role::SearchDepth(depth))
        });
        terms::METRICS[..UNFINISHED]
            .iter()
            .chain(&METRICS[..REVIEWED])
            .cloned()
            .chain(depths)
            .collect()
    }

    fn sample(
        &self,
        seed: u64,
        trials: Range<u64>,
        rows: &mut Columns,
        monitor: Monitor<'_>,
    ) -> Result<(), Stop> {
        let rules = &self.exam.game.rules;
        let (mut record, mut matches) = (Record::new(), self.matches(monitor));
        for trial in trials.map(|number| Trial { seed, number }) {
            record.open(rules, self.exam.terms.limit(), trial);
            let value = record.end(rules).value().unwrap_or(Value::Draw);
            let result = terms::result(value, record.moves.len());
            let points: Vec<f64> = matches
                .iter_mut()
                .map(|contest| points_of_deeper(contest, trial))
                .collect::<Result<_, _>>()?;
            rows.push(result.into_iter().chain(self.review(&record)).chain(points));
        }
        Ok(())
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        let mut record = Record::new();
        record.open(&self.exam.game.rules, self.exam.terms.limit(), trial);
        Some(replay::of_game(&self.exam.game.rules, &record.moves, SEATS, None))
    }

    fn extras(&self) -> &dyn Extras {
        self
    }
}

impl<R: Rules> Extras for Diagnose<R> {
    fn default_trials(&self) -> Option<u64> {
        Some(DEFAULT_TRIALS)
    }

    fn retell(&self, moves: &[String]) -> Option<Replay> {
        replay::of_named_line(&self.exam.game.rules, moves)
    }

    fn examiner(&self) -> Option<&dyn Examiner> {
        Some(&self.exam)
    }
}
