//! Two players, sampled.

use std::ops::Range;

use super::picture;
use super::play::{End, Record, Side};
use super::players::{Failure, Lineup, Mind, SEATS};
use super::rules::legal;
use super::{Rules, Value};
use crate::game::{
    Columns, Declaration, IDENTIFIED_TRIALS, Method, Metric, Parameter, Replay, Sampler, Scale,
    Settings,
};
use crate::random::{Purpose, Stream, Trial};

const SAMPLED: &[Method] = &[Method::Simulate];
const COUNT_NODES: Parameter<bool> =
    Parameter::flag("count_nodes", false, "measure how many positions each player looks at")
        .for_methods(SAMPLED);
const AUDIT: Parameter<usize> = Parameter::whole(
    "audit_plies",
    1..=1000,
    None,
    "solve this many positions at the end of each game, to see if first threw a win away",
)
.for_methods(SAMPLED);
/// The solver's budget for the audit of one game.
const AUDIT_BUDGET: usize = 1_000_000;

pub fn parameters() -> Vec<Declaration> {
    vec![COUNT_NODES.declare(), AUDIT.declare()]
}

/// What a cell may measure besides the result, in the order of a game's row.
pub const METRICS: [Metric; 8] = [
    Metric::new(
        "undecided",
        Scale::Rate,
        "a perfect player ran out of budget, and the game has no result",
    )
    .mishap(),
    Metric::new("timeouts", Scale::Rate, "an outside engine forfeited by not answering in time")
        .mishap(),
    Metric::new(
        "crashes",
        Scale::Rate,
        "an outside engine forfeited by stopping, or by refusing a command",
    )
    .mishap(),
    Metric::new("illegal_moves", Scale::Rate, "an outside engine forfeited by an illegal move")
        .mishap(),
    Metric::new("first_nodes", Scale::Whole, "with count_nodes: positions that first looked at"),
    Metric::new("second_nodes", Scale::Whole, "with count_nodes: positions that second looked at"),
    Metric::new(
        "threw_win",
        Scale::Rate,
        "with audit_plies: first gave up a won position; null if it never had one",
    ),
    Metric::identity(
        "game_id",
        "in the first 250 trials: a number that is the same for the same moves",
    ),
];

/// One game's value of each of `play::METRICS` and [`METRICS`].
type Row = [f64; 14];

pub struct Simulation<R: Rules> {
    lineup: Lineup<R>,
    audit_plies: Option<usize>,
    /// The places in a [`Row`] of the cell's metrics.
    kept: Vec<usize>,
}

/// What a batch of trials reuses.
struct Bench<'a, R: Rules> {
    minds: [Box<dyn Mind<R> + 'a>; 2],
    record: Record<R>,
}

impl<R: Rules> Simulation<R> {
    pub fn read(lineup: Lineup<R>, settings: &Settings<'_>) -> Self {
        let (nodes, audit_plies) = (settings.get(&COUNT_NODES), settings.optional(&AUDIT));
        let (solves, is_outside) =
            (lineup.any(|traits| traits.may_be_undecided), lineup.any(|traits| traits.is_outside));
        let wanted = [
            true,
            true,
            true,
            true,
            true,
            lineup.terms.max_plies.is_some(),
            solves,
            is_outside,
            is_outside,
            is_outside,
            nodes,
            nodes,
            audit_plies.is_some(),
            true,
        ];
        Self {
            lineup,
            audit_plies,
            kept: (0..wanted.len()).filter(|&index| wanted[index]).collect(),
        }
    }

    fn bench(&self) -> Bench<'_, R> {
        Bench {
            minds: self.lineup.seats.each_ref().map(|seat| seat.player.mind()),
            record: Record::new(),
        }
    }

    /// Plays a trial's one or two games. `see` is told each one's end, and which seat moved first.
    fn play(
        &self,
        trial: Trial,
        bench: &mut Bench<'_, R>,
        mut see: impl FnMut(&Bench<'_, R>, End, usize),
    ) {
        let (rules, terms) = (&self.lineup.game.rules, &self.lineup.terms);
        let mut streams = [0, 1].map(|seat| trial.stream(Purpose::Seat(seat)));
        for leader in 0..=usize::from(terms.swap) {
            bench.record.open(
                rules,
                terms.opening_plies.min(terms.limit()),
                &mut trial.stream(Purpose::Chance),
            );
            let ([first, second], [one, two]) = (&mut bench.minds, &mut streams);
            let errors = self.lineup.seats.each_ref().map(|seat| seat.error);
            let mut sides = [
                Side { mind: &mut **first, error: errors[0], stream: one },
                Side { mind: &mut **second, error: errors[1], stream: two },
            ];
            sides.rotate_left(leader);
            let end = bench.record.finish(rules, terms.limit(), sides);
            see(bench, end, leader);
        }
    }

    fn measure(&self, trial: Trial, bench: &mut Bench<'_, R>) -> Row {
        let (mut sums, mut counts, mut id) = ([0.0; 14], [0.0; 14], blake3::Hasher::new());
        let rules = &self.lineup.game.rules;
        self.play(trial, bench, |Bench { minds, record }, end, leader| {
            let mut row = result(end, leader, record.moves.len());
            row[10..12].copy_from_slice(&minds.each_ref().map(|mind| mind.nodes() as f64));
            row[12] = self
                .audit_plies
                .and_then(|plies| self.threw_win(record, leader, plies))
                .map_or(f64::NAN, f64::from);
            for (index, value) in
                row.into_iter().enumerate().filter(|&(index, value)| index < 6 || !value.is_nan())
            {
                (sums[index], counts[index]) = (sums[index] + value, counts[index] + 1.0);
            }
            for (position, &turn) in record
                .positions
                .iter()
                .zip(&record.moves)
                .take_while(|_| trial.number < IDENTIFIED_TRIALS)
            {
                id.update(rules.name(position, turn).as_bytes()).update(b"\n");
            }
        });
        let mut row: Row = std::array::from_fn(|index| sums[index] / counts[index]);
        if trial.number < IDENTIFIED_TRIALS {
            row[13] = id.finalize().as_bytes()[..6]
                .iter()
                .fold(0.0, |id, &byte| id * 256.0 + f64::from(byte));
        }
        row
    }

    /// `None` if the player named first never had a position that is known to be won.
    fn threw_win(&self, record: &Record<R>, leader: usize, plies: usize) -> Option<bool> {
        let (rules, mut solver, mut had_win) =
            (&self.lineup.game.rules, self.lineup.game.solver(AUDIT_BUDGET), None);
        let late = record.moves.len().saturating_sub(plies).max(self.lineup.terms.opening_plies)
            ..record.moves.len();
        for ply in late
            .rev()
            .filter(|ply| ply % 2 == leader && legal(rules, &record.positions[*ply]).len() > 1)
        {
            match (solver.value(&record.positions[ply]), solver.value(&record.positions[ply + 1])) {
                (Some(Value::Win), Some(Value::Loss)) => had_win = Some(false),
                (Some(Value::Win), Some(_)) => return Some(true),
                _ => {}
            }
        }
        had_win
    }

    /// Two random players on plain terms need no minds and no record, and play the same games.
    fn sample_random(&self, seed: u64, trials: Range<u64>, rows: &mut Columns) {
        let (rules, limit) = (&self.lineup.game.rules, self.lineup.terms.limit());
        let (start, mut scratch) = (rules.start(), Vec::new());
        let first_row = rows.extend_missing((trials.end - trials.start) as usize);
        for (index, number) in (first_row..).zip(trials) {
            let mut streams: [Stream; 2] =
                [0, 1].map(|seat| Trial { seed, number }.stream(Purpose::Seat(seat)));
            let (last, plies) = rules.playout(
                &start,
                limit,
                &mut scratch,
                #[inline(always)]
                |ply, count| streams[ply % 2].below(count),
            );
            rows.set(
                index,
                result(End::of(rules, &last, plies), 0, plies)
                    .into_iter()
                    .take(self.kept.len() - 1),
            );
        }
    }
}

/// The part of a row that follows from how the game ended.
#[inline]
fn result(end: End, leader: usize, plies: usize) -> Row {
    let mut row = [f64::NAN; 14];
    if let Some(value) = end.value().map(|value| value.after(leader)) {
        let is = |wanted: Value| f64::from(value == wanted);
        row[..6].copy_from_slice(&[
            is(Value::Win),
            is(Value::Draw),
            is(Value::Loss),
            value.points(),
            plies as f64,
            matches!(end, End::Unfinished).into(),
        ]);
    }
    let failures = [Failure::Undecided, Failure::Timeout, Failure::Crash, Failure::IllegalMove];
    row[6..10].copy_from_slice(
        &failures.map(|failure| matches!(end, End::Failed(_, found) if found == failure).into()),
    );
    row
}

impl<R: Rules> Sampler for Simulation<R> {
    fn metrics(&self) -> Vec<Metric> {
        let all = [&super::play::METRICS[..], &METRICS].concat();
        self.kept
            .iter()
            .map(|&index| {
                if all[index].is_identity() {
                    all[index].clone()
                } else {
                    self.lineup.terms.averaged(&all[index])
                }
            })
            .collect()
    }

    fn sample(&self, seed: u64, trials: Range<u64>, rows: &mut Columns) {
        let terms = &self.lineup.terms;
        let is_plain = !self.lineup.any(|traits| !traits.is_random)
            && terms.opening_plies == 0
            && !terms.swap
            && self.kept.len() == terms.metrics().len() + 1;
        let quick_from =
            if is_plain { IDENTIFIED_TRIALS.clamp(trials.start, trials.end) } else { trials.end };
        let mut bench = self.bench();
        for number in trials.start..quick_from {
            let row = self.measure(Trial { seed, number }, &mut bench);
            rows.push(self.kept.iter().map(|&index| row[index]));
        }
        self.sample_random(seed, quick_from..trials.end, rows);
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        let mut games = Vec::new();
        self.play(trial, &mut self.bench(), |bench, end, leader| {
            let seats = [SEATS[leader], SEATS[1 - leader]];
            let end = match end {
                End::Played(_) => None,
                End::Unfinished => Some("a draw, at the ply limit".to_owned()),
                End::Failed(side, failure) => Some(format!("{} {}", seats[side], failure.phrase())),
            };
            games.push(picture::replay(&self.lineup.game.rules, &bench.record.moves, seats, end));
        });
        games.into_iter().reduce(|mut first, second| {
            first.lines.extend(
                ["then with the seats swapped:".to_owned()].into_iter().chain(second.lines),
            );
            first
        })
    }

    fn is_reproducible(&self) -> bool {
        !self.lineup.any(|traits| traits.is_outside)
    }
}
