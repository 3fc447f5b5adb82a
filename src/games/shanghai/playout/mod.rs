//! The method `simulate`: deal, let the policy play to the end, and measure.

mod batch;
mod game;
mod host;

use std::ops::Range;
use std::sync::Arc;

use self::batch::Batch;
use self::game::Record;
use super::board::{Board, Slot};
use super::deal::Deal;
use super::dealer::Dealer;
use super::policy::{PLAYED, POLICY, Policy, SCORE};
use super::replay::replay;
use crate::game::{
    Better, Columns, Field, Guest, Metric, Parameter, Replay, Role, Sampler, Scale, Settings, Stop,
};
use crate::input::Problem;
use crate::random::Trial;

const RESHUFFLES: Parameter<usize> = Parameter::whole(
    "reshuffles",
    0..=1000,
    Some(0),
    "how often a stuck player may shuffle the remaining tiles",
)
.counting("reshuffle")
.for_methods(PLAYED);
const TRACK_CENTRE: Parameter<bool> =
    Parameter::flag("track_centre", false, "measure the move at which each centre slot goes")
        .also_spelt("track_center")
        .for_methods(PLAYED);
const TRACK_TOP: Parameter<bool> =
    Parameter::flag("track_top", false, "measure how the tiles under the last slot match")
        .for_methods(PLAYED);

pub fn parameters() -> Vec<Field> {
    vec![RESHUFFLES.field(), TRACK_CENTRE.field(), TRACK_TOP.field()]
}

/// Its place in [`METRICS`].
const UNDEFINED_SCORES: usize = 5;

pub const METRICS: [Metric; 7] = [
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
];

pub struct Playout {
    pub board: Arc<Board>,
    pub dealer: Dealer,
    pub policy: Policy,
    /// The policy's formula, if it has one.
    pub score: Option<Arc<str>>,
    pub reshuffles: usize,
    /// The slots under the last, if their matches are measured.
    pub under_top: Option<Vec<Slot>>,
    /// The centre slots, if their moves are measured.
    pub tracked: Vec<Slot>,
}

impl Playout {
    pub fn read(
        settings: &Settings<'_>,
        board: Arc<Board>,
        dealer: Dealer,
    ) -> Result<Self, Problem> {
        let track = settings.get(&TRACK_CENTRE);
        let tracked = board.slots().filter(|&slot| track && board.site(slot).centre).collect();
        let under = board.sites[board.tiles() - 1].below();
        let under_top = settings.get(&TRACK_TOP).then(|| under.collect());
        Ok(Self {
            policy: Policy::read(&settings.table(POLICY))?,
            score: settings.table(POLICY).optional(&SCORE),
            board,
            dealer,
            reshuffles: settings.get(&RESHUFFLES),
            under_top,
            tracked,
        })
    }

    #[inline]
    fn row(&self, record: &Record) -> impl Iterator<Item = f64> {
        let moves = &record.moves;
        let is_cleared = 2 * moves.len() == self.board.tiles();
        let usual = [is_cleared.into(), moves.len() as f64, record.opening_pairs.into()];
        let shuffled = (self.reshuffles > 0).then_some(record.reshuffles.len() as f64);
        let under_top = self.under_top.as_ref().map(|_| record.pairs_under_top as f64);
        let undefined = self.score.as_ref().map(|_| record.undefined_scores.into());
        let taken_at = self.tracked.iter().map(|slot| {
            let index = moves.iter().position(|pair| pair.contains(slot));
            index.map_or(f64::NAN, |index| (index + 1) as f64)
        });
        usual.into_iter().chain(shuffled).chain(under_top).chain(undefined).chain(taken_at)
    }

    /// Plays the trials, and shows `finish` each game as it ends, in no particular order.
    pub fn play(&self, seed: u64, trials: Range<u64>, mut finish: impl FnMut(&Record, &Deal)) {
        Batch { playout: self, seed, trials, finish: &mut finish }.play();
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
        let wanted = [true, true, true, self.reshuffles > 0, self.under_top.is_some()];
        METRICS
            .into_iter()
            .zip(wanted)
            .filter_map(|(metric, wanted)| wanted.then_some(metric))
            .chain(undefined)
            .chain(moves)
            .collect()
    }

    fn sample(&self, seed: u64, trials: Range<u64>, rows: &mut Columns) {
        let first_row = rows.extend_missing((trials.end - trials.start) as usize);
        self.play(seed, trials.clone(), |record, _| {
            rows.set(first_row + (record.trial.number - trials.start) as usize, self.row(record));
        });
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        let mut shown = None;
        self.play(trial.seed, trial.number..trial.number + 1, |record, deal| {
            shown = Some(
                replay(&self.board, deal, &record.moves, &record.reshuffles)
                    .with_row(self.row(record)),
            );
        });
        shown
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
