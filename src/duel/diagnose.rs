//! How visible a game's solution is to those who play it.

use std::ops::Range;
use std::sync::Arc;

use super::picture;
use super::play::{self, End, Record, Side, Terms};
use super::players::{Mind, Pruning, SEATS, Search, SearchMind};
use super::rules::legal;
use super::solve::{Knowledge, Solution, Solver};
use super::{Rules, Value};
use crate::game::{
    Columns, Declaration, Method, Metric, Parameter, Replay, Role, Sampler, Scale, Settings,
};
use crate::random::{Purpose, Trial};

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

pub fn parameters() -> Vec<Declaration> {
    vec![LADDER.declare(), JUDGE_BUDGET.declare()]
}

pub const METRICS: [Metric; 5] = [
    Metric::new("branching", Scale::Real, "diagnose: legal moves in a position of a random game"),
    Metric::new(
        "judged",
        Scale::Share,
        "diagnose: the share of that game's positions whose every move was solved",
    ),
    Metric::new(
        "safe_moves",
        Scale::Share,
        "diagnose: in those that are not lost, the share of moves that keep the value",
    ),
    Metric::new(
        "lookahead",
        Scale::Whole,
        "diagnose: plies that a search must see to play all of them perfectly",
    ),
    Metric::new(
        "depth_N_points",
        Scale::Share,
        "diagnose: the points of a search of N plies against one of N − 1",
    ),
];

pub struct Diagnosis<R: Rules> {
    game: Arc<Knowledge<R>>,
    limit: usize,
    judge_budget: usize,
    /// By depth. At 0 plies every move looks alike.
    ladder: Vec<Search<R>>,
}

impl<R: Rules> Diagnosis<R> {
    pub fn read(game: Arc<Knowledge<R>>, settings: &Settings<'_>) -> Self {
        let ladder = (0..=settings.get(&LADDER))
            .map(|depth| Search::new(game.clone(), depth, Pruning::AlphaBeta))
            .collect();
        Self {
            limit: Terms::read(&game.rules, settings).limit(),
            judge_budget: settings.get(&JUDGE_BUDGET),
            ladder,
            game,
        }
    }

    /// A game at random, and the solver's view of it from the end back, as far as the budget goes.
    fn random_game(&self, trial: Trial, record: &mut Record<R>) -> [f64; 9] {
        let rules = &self.game.rules;
        record.open(rules, self.limit, &mut trial.stream(Purpose::Chance));
        let (positions, mut solver) =
            (&record.positions[..record.moves.len()], self.game.solver(self.judge_budget));
        let judged: Vec<_> = positions
            .iter()
            .rev()
            .map_while(|position| judge(rules, &mut solver, position))
            .collect();
        let shares: Vec<f64> = judged.iter().filter_map(|judgement| judgement.safe_share).collect();
        let value = End::of(rules, record.last(), positions.len()).value().unwrap_or(Value::Draw);
        let (is, plies) = (|wanted: Value| f64::from(value == wanted), positions.len() as f64);
        let branching = positions.iter().map(|position| legal(rules, position).len()).sum::<usize>()
            as f64
            / plies;
        let lookahead = judged
            .iter()
            .filter_map(|judgement| judgement.lookahead)
            .max()
            .map_or(f64::NAN, f64::from);
        let safe_moves = shares.iter().sum::<f64>() / shares.len() as f64;
        [
            is(Value::Win),
            is(Value::Draw),
            is(Value::Loss),
            value.points(),
            plies,
            branching,
            judged.len() as f64 / plies,
            safe_moves,
            lookahead,
        ]
    }

    /// The deeper search's points from one opening, played from both seats.
    fn rung(
        &self,
        trial: Trial,
        minds: &mut [SearchMind<'_, R>; 2],
        record: &mut Record<R>,
    ) -> f64 {
        let mut streams = [0, 1].map(|seat| trial.stream(Purpose::Seat(seat)));
        let game = |leader: usize| {
            record.open(&self.game.rules, LADDER_OPENING, &mut trial.stream(Purpose::Chance));
            let ([shallow, deep], [one, two]) = (&mut *minds, &mut streams);
            let mut sides = [
                Side { mind: deep as &mut dyn Mind<R>, error: 0.0, stream: one },
                Side { mind: shallow, error: 0.0, stream: two },
            ];
            sides.rotate_left(leader);
            record
                .finish(&self.game.rules, self.limit, sides)
                .value()
                .map_or(f64::NAN, |value| value.after(leader).points())
        };
        [0, 1].map(game).iter().sum::<f64>() / 2.0
    }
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
        .map(|turn| Some(solver.solve(&rules.play(position, turn))?.earlier()))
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

impl<R: Rules> Sampler for Diagnosis<R> {
    fn metrics(&self) -> Vec<Metric> {
        let rungs = (1..self.ladder.len() as u32).map(|depth| {
            let help = format!(
                "the points of a search of depth {depth} against one of depth {}",
                depth - 1
            );
            Metric::named(format!("depth_{depth}_points"), Scale::Share, help)
                .in_role(Role::Rung(depth))
        });
        play::METRICS[..5].iter().chain(&METRICS[..4]).cloned().chain(rungs).collect()
    }

    fn sample(&self, seed: u64, trials: Range<u64>, rows: &mut Columns) {
        let mut record = Record::new();
        let mut rungs: Vec<_> = self
            .ladder
            .array_windows()
            .map(|pair: &[Search<R>; 2]| pair.each_ref().map(Search::searcher))
            .collect();
        for trial in trials.map(|number| Trial { seed, number }) {
            let game = self.random_game(trial, &mut record);
            rows.push(
                game.into_iter()
                    .chain(rungs.iter_mut().map(|minds| self.rung(trial, minds, &mut record))),
            );
        }
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        let mut record = Record::new();
        record.open(&self.game.rules, self.limit, &mut trial.stream(Purpose::Chance));
        Some(picture::replay(&self.game.rules, &record.moves, SEATS, None))
    }

    fn default_trials(&self) -> Option<u64> {
        Some(DEFAULT_TRIALS)
    }
}
