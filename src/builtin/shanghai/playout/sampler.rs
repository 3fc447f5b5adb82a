//! What is measured of the games.

use std::ops::Range;

use itertools::{Itertools, chain};

use super::game::{Detail, Game, Record};
use super::{Playout, host};
use crate::builtin::shanghai::blunder::{self, Loss};
use crate::builtin::shanghai::deal::Deal;
use crate::builtin::shanghai::lockstep::Outcome;
use crate::builtin::shanghai::replay::replay;
use crate::builtin::shanghai::solver::{self, DEFAULT_BUDGET, Solver};
use crate::game::{
    Better, Brief, Columns, Extras, Film, Guest, Metric, Monitor, Repeats, Replay, Role, Sampler,
    Scale, Stop,
};
use crate::input::Problem;
use crate::random::Trial;

/// Indices into [`METRICS`].
const UNDEFINED_SCORES: usize = 5;
const LOST_AT: usize = 7;
/// The solver's effort for a page, which should not hold up a run that did not ask where games are lost.
const FILM_BUDGET: u64 = DEFAULT_BUDGET / 20;

pub const METRICS: [Metric; 8] = [
    Metric::new("cleared", Scale::Rate, "every tile was taken")
        .titled("games cleared")
        .better(Better::Higher),
    Metric::new("pairs", Scale::Whole, "pairs taken by the end")
        .titled("pairs taken")
        .better(Better::Higher),
    Metric::new("opening_pairs", Scale::Whole, "matching free pairs before the first move"),
    Metric::new("shuffled", Scale::Whole, "with reshuffles: how many were used")
        .titled("reshuffles used")
        .better(Better::Lower),
    Metric::new(
        "pairs_under_top",
        Scale::Whole,
        "with track_top: matching pairs among the tiles that the last slot lies on",
    )
    .titled("pairs under the top tile"),
    Metric::new(
        "undefined_scores",
        Scale::Whole,
        "with a formula: how often a tile's score was undefined or infinite",
    )
    .in_role(Role::Warning),
    Metric::new(
        "centre_N_move",
        Scale::Whole,
        "with track_centre: the move that took centre slot N, counted from 1; null if none did",
    ),
    Metric::new(
        "lost_at",
        Scale::Whole,
        "with track_blunder: the move after which the deal could no longer be cleared; 0 if it never could; null if the game was won",
    )
    .titled("losing move"),
];

impl Playout {
    /// Where the game was lost. `None` if it was won, or if there is no solver.
    #[inline]
    fn loss(&self, solver: &mut Option<Solver<'_>>, record: &Record) -> Option<Loss> {
        let solver = solver.as_mut().filter(|_| 2 * record.outcome.pairs < self.board.tiles())?;
        let budget = if self.tracks_blunder { DEFAULT_BUDGET } else { FILM_BUDGET };
        let first = record.reshuffles.last().copied().unwrap_or(0);
        Some(blunder::find(solver, self.deals(record).last()?, &record.moves, first, budget))
    }

    /// The first deal of a game, and the tiles' kinds after each reshuffle.
    fn deals(&self, Record { trial, moves, reshuffles, .. }: &Record) -> Vec<Deal> {
        let mut game = Game::new(self, *trial);
        let first = game.tableau.deal().clone();
        let shuffled = |&taken: &usize| {
            moves[game.record.moves.len()..taken].iter().for_each(|&pair| game.take(pair));
            game.reshuffle();
            game.tableau.deal().clone()
        };
        chain([first], reshuffles.iter().map(shuffled)).collect()
    }

    /// With a `solver`, a lost game says where it was lost.
    fn told(&self, trial: Trial, mut solver: Option<Solver<'_>>) -> Option<Replay> {
        let mut shown = None;
        self.play(trial.seed, trial.number..trial.number + 1, Detail::Moves, &mut |record| {
            let loss = self.loss(&mut solver, record);
            let told =
                replay(&self.board, &self.deals(record), &record.moves, &record.reshuffles, loss);
            shown = Some(told.with_row(self.row(record, loss)));
        });
        shown
    }

    fn solver(&self) -> Option<Solver<'_>> {
        self.tracks_blunder.then(|| Solver::new(&self.board))
    }

    #[inline]
    fn row(&self, record: &Record, loss: Option<Loss>) -> impl Iterator<Item = f64> {
        let Record {
            trial,
            outcome: Outcome { pairs, opening_pairs, undefined_scores },
            moves,
            ..
        } = record;
        let usual =
            [(2 * pairs == self.board.tiles()).into(), *pairs as f64, (*opening_pairs).into()];
        let shuffled = (self.reshuffles > 0).then_some(record.reshuffles.len() as f64);
        let under_top = self.under_top.as_ref().map(|slots| {
            let kinds = self.dealer.deal(&self.board, *trial).by_slot();
            let kinds = slots.iter().map(|&slot| kinds[usize::from(slot)]);
            kinds.tuple_combinations().filter(|(a, b)| a == b).count() as f64
        });
        let undefined = self.score.as_ref().map(|_| (*undefined_scores).into());
        let taken_at = self.tracked.iter().map(|slot| {
            let index = moves.iter().position(|pair| pair.contains(slot));
            index.map_or(f64::NAN, |index| (index + 1) as f64)
        });
        let lost_at = self.tracks_blunder.then_some(match loss {
            None => [f64::NAN, 0.0],
            Some(Loss::AtTheDeal) => [0.0, 0.0],
            Some(Loss::AtMove(number)) => [number as f64, 0.0],
            Some(Loss::Undecided) => [f64::NAN, 1.0],
        });
        usual
            .into_iter()
            .chain(shuffled)
            .chain(under_top)
            .chain(undefined)
            .chain(taken_at)
            .chain(lost_at.into_iter().flatten())
    }
}

impl Sampler for Playout {
    fn metrics(&self) -> Vec<Metric> {
        let moves = (1..).zip(&self.tracked).map(|(number, &slot): (u32, _)| {
            let help = format!(
                "the move that took the tile at {}; null if none did",
                self.board.position(slot)
            );
            Metric::named(format!("centre_{number}_move"), Scale::Whole, help)
        });
        let undefined = self.score.as_ref().map(|score| {
            let help = format!(
                "the score `{score}` was undefined or infinite for a tile, which then ranked last"
            );
            Metric { help: help.into(), ..METRICS[UNDEFINED_SCORES].clone() }
                .with_advice("guard it with `if` or `coalesce`")
        });
        let [_, undecided] = solver::METRICS;
        let help = "the solver could not tell where a game was lost, and `lost_at` is null".into();
        let blunder = [METRICS[LOST_AT].clone(), Metric { help, ..undecided }];
        let wanted = [true, true, true, self.reshuffles > 0, self.under_top.is_some()];
        METRICS
            .into_iter()
            .zip(wanted)
            .filter_map(|(metric, wanted)| wanted.then_some(metric))
            .chain(undefined)
            .chain(moves)
            .chain(blunder.into_iter().filter(|_| self.tracks_blunder))
            .collect()
    }

    fn sample(
        &self,
        seed: u64,
        trials: Range<u64>,
        rows: &mut Columns,
        _: Monitor<'_>,
    ) -> Result<(), Stop> {
        let first_row = rows.extend_missing((trials.end - trials.start) as usize);
        let needs_moves = self.tracks_blunder || !self.tracked.is_empty();
        let (detail, mut solver) =
            (if needs_moves { Detail::Moves } else { Detail::Outcome }, self.solver());
        self.play(seed, trials.clone(), detail, &mut |record| {
            let row = self.row(record, self.loss(&mut solver, record));
            rows.set(first_row + (record.trial.number - trials.start) as usize, row);
        });
        Ok(())
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        self.told(trial, self.solver())
    }

    fn repeats(&self) -> Repeats {
        if self.policy.has_luck() { Repeats::Never } else { self.dealer.repeats() }
    }

    fn is_settled(&self, trial: Trial, _: Monitor<'_>) -> Result<bool, Stop> {
        let mut is_settled = self.dealer.is_settled(trial);
        if is_settled && self.reshuffles > 0 {
            self.play(trial.seed, trial.number..trial.number + 1, Detail::Outcome, &mut |record| {
                is_settled = record.reshuffles.is_empty();
            });
        }
        Ok(is_settled)
    }

    fn extras(&self) -> &dyn Extras {
        self
    }
}

impl Extras for Playout {
    fn film(&self, trial: Trial, _: Brief) -> Result<Option<Film>, Problem> {
        Ok(self.told(trial, Some(Solver::new(&self.board))).map(Film::from))
    }

    fn host(&self, trial: Trial, seat: usize, guest: &mut dyn Guest) -> Result<(), Stop> {
        host::host(self, trial, seat, guest)
    }

    fn setup(&self, trial: Trial) -> Option<String> {
        Some(self.dealer.line(&self.board, trial))
    }

    fn default_trials(&self) -> Option<u64> {
        self.dealer.default_trials()
    }
}
