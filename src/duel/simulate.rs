//! The method `simulate` for a two-player game.

use std::ops::Range;

use super::lineup::Lineup;
use super::matches::{End, Match, Record, seat_streams};
use super::players::Failure;
use super::replay;
use super::rules::{Playout, Rules, Value, legal, opened};
use super::terms::{self, SEATS, UNFINISHED};
use crate::decimal;
use crate::game::{
    Columns, Extras, Field, Guest, Method, Metric, Monitor, Parameter, Repeats, Replay, Role,
    Sampler, Scale, Settings, Stop,
};
use crate::random::Trial;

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

pub fn parameters() -> Vec<Field> {
    vec![COUNT_NODES.field(), AUDIT.field()]
}

/// What a cell may measure besides the result, in the order of a game's row.
pub const METRICS: &[Metric] = &[
    Metric::new(
        "undecided",
        Scale::Rate,
        "a perfect player ran out of budget, and the game is undecided",
    )
    .incidental()
    .in_role(Role::Warning),
    Metric::new("timeouts", Scale::Rate, "an outside engine forfeited by not answering in time")
        .in_role(Role::Warning),
    Metric::new(
        "crashes",
        Scale::Rate,
        "an outside engine forfeited by stopping, or by refusing a command",
    )
    .in_role(Role::Warning),
    Metric::new("illegal_moves", Scale::Rate, "an outside engine forfeited by an illegal move")
        .in_role(Role::Warning),
    Metric::new("resignations", Scale::Rate, "an outside engine resigned").incidental(),
    Metric::new("first_nodes", Scale::Whole, "with count_nodes: positions that first looked at")
        .titled("first player's positions searched"),
    Metric::new("second_nodes", Scale::Whole, "with count_nodes: positions that second looked at")
        .titled("second player's positions searched"),
    Metric::new(
        "threw_win",
        Scale::Rate,
        "with audit_plies: first gave up a won position; null if it never had one",
    )
    .titled("won endings given away"),
    Metric::new(
        "game_id",
        Scale::Whole,
        "in the first 250 trials: a number that is the same for the same moves",
    )
    .in_role(Role::Identity),
    Metric::new(
        "undefined_scores",
        Scale::Whole,
        "with a formula: how often a position's score was undefined or infinite",
    )
    .in_role(Role::Warning),
];

/// One game's value of each of [`terms::METRICS`] and [`METRICS`].
type Row = [f64; WIDTH];
const WIDTH: usize = terms::METRICS.len() + METRICS.len();

// The places of `METRICS` in a row.
const UNDECIDED: usize = terms::METRICS.len();
const FORFEITS: Range<usize> = UNDECIDED + 1..UNDECIDED + 5;
const NODES: Range<usize> = FORFEITS.end..FORFEITS.end + 2;
const THREW_WIN: usize = NODES.end;
const GAME_ID: usize = THREW_WIN + 1;
const UNDEFINED_SCORES: usize = GAME_ID + 1;

/// The trials that have a `game_id`.
const IDENTIFIED_TRIALS: u64 = 250;

pub struct Simulation<R: Rules> {
    lineup: Lineup<R>,
    audit_plies: Option<usize>,
    /// The places in a [`Row`] of the cell's metrics.
    kept: Vec<usize>,
}

impl<R: Rules> Simulation<R> {
    pub fn read(lineup: Lineup<R>, settings: &Settings<'_>) -> Self {
        let audit_plies = settings.optional(&AUDIT);
        let mut is_kept = [true; WIDTH];
        is_kept[UNFINISHED] = lineup.terms.max_plies.is_some();
        is_kept[UNDECIDED] = lineup.either(|player| player.may_be_undecided);
        is_kept[FORFEITS].fill(lineup.either(|player| player.is_outside));
        is_kept[NODES].fill(settings.get(&COUNT_NODES));
        is_kept[UNDEFINED_SCORES] = lineup.formulas().next().is_some();
        is_kept[THREW_WIN] = audit_plies.is_some();
        Self { lineup, audit_plies, kept: (0..WIDTH).filter(|&place| is_kept[place]).collect() }
    }

    fn new_match<'a>(&'a self, monitor: Monitor<'a>) -> Match<'a, R> {
        Match::new(&self.lineup.game.rules, &self.lineup.terms, self.lineup.sides(), monitor)
    }

    /// The mean row of a trial's games, which has a result only if every game has one. `see` is shown each game.
    fn measure(
        &self,
        trial: Trial,
        contest: &mut Match<'_, R>,
        mut see: impl FnMut(&Record<R>, End, usize),
    ) -> Result<Row, Stop> {
        let rules = &self.lineup.game.rules;
        let (mut sums, mut counts) = ([0.0; WIDTH], [0.0; WIDTH]);
        let mut identity = (trial.number < IDENTIFIED_TRIALS).then(blake3::Hasher::new);
        contest.play(trial, |Match { sides, record, .. }, end, leader| {
            see(record, end, leader);
            let mut row = result(end, leader, record.moves.len());
            row[NODES].copy_from_slice(&sides.each_ref().map(|side| side.agent.nodes() as f64));
            row[UNDEFINED_SCORES] = sides.iter().map(|side| side.agent.undefined() as f64).sum();
            row[THREW_WIN] = self.threw_win(record, leader).map_or(f64::NAN, f64::from);
            for (place, value) in row.into_iter().enumerate() {
                if place <= UNFINISHED || !value.is_nan() {
                    sums[place] += value;
                    counts[place] += 1.0;
                }
            }
            if let Some(hasher) = &mut identity {
                for (position, &mv) in record.positions.iter().zip(&record.moves) {
                    hasher.update(rules.name(position, mv).as_bytes()).update(b"\n");
                }
            }
        })?;
        let mut row: Row = std::array::from_fn(|place| sums[place] / counts[place]);
        // A count of faults is of both games.
        row[UNDEFINED_SCORES] = sums[UNDEFINED_SCORES];
        if let Some(hasher) = &identity {
            row[GAME_ID] = decimal::of_hash(&hasher.finalize());
        }
        Ok(row)
    }

    /// `None` with no audit, or if the player named first never had a position known to be won.
    fn threw_win(&self, record: &Record<R>, leader: usize) -> Option<bool> {
        let (game, plies) = (&self.lineup.game, record.moves.len());
        let from = plies.saturating_sub(self.audit_plies?).max(self.lineup.terms.opening_plies);
        let had_choice = |&ply: &usize| {
            ply % 2 == leader && legal(&game.rules, &record.positions[ply]).len() > 1
        };
        let mut solver = game.solver(AUDIT_BUDGET);
        let mut verdict = None;
        for ply in (from..plies).rev().filter(had_choice) {
            match (solver.value(&record.positions[ply]), solver.value(&record.positions[ply + 1])) {
                (Some(Value::Win), Some(Value::Loss)) => verdict = Some(false),
                (Some(Value::Win), Some(_)) => return Some(true),
                _ => {}
            }
        }
        verdict
    }

    /// Whether two random players meet from the usual start, and only the result is measured.
    fn is_random_play(&self) -> bool {
        let terms = &self.lineup.terms;
        self.lineup.both(|player| player.is_random)
            && terms.opening_plies == 0
            && !terms.swap
            && terms.endless.is_none()
            && self.lineup.game.rules.book().is_empty()
            && self.kept.iter().all(|&place| place <= UNFINISHED || place == GAME_ID)
    }

    /// Plays the same games as [`Self::measure`] would, about three times as fast, since random play
    /// needs no agents and no record of its positions. The trials must be past those with a `game_id`.
    fn play_out(&self, seed: u64, trials: Range<u64>, rows: &mut Columns) {
        let (rules, limit) = (&self.lineup.game.rules, self.lineup.terms.limit());
        let (start, mut scratch) = (rules.start(), Vec::new());
        let first_row = rows.extend_missing((trials.end - trials.start) as usize);
        for (index, number) in (first_row..).zip(trials) {
            let mut streams = seat_streams(Trial { seed, number });
            let Playout { last, plies } = rules.playout(
                &start,
                limit,
                &mut scratch,
                #[inline(always)]
                |ply, count| streams[ply % 2].below(count),
            );
            let row = result(End::of(rules, &last, plies), 0, plies);
            rows.set(index, row.into_iter().take(self.kept.len() - 1));
        }
    }
}

/// The part of a row that follows from how the game ended.
#[inline]
fn result(end: End, leader: usize, plies: usize) -> Row {
    let mut row = [f64::NAN; WIDTH];
    if let Some(value) = end.value() {
        row[..UNFINISHED].copy_from_slice(&terms::result(value.after(leader), plies));
        row[UNFINISHED] = matches!(end, End::Unfinished).into();
    }
    let failed = |failure| f64::from(matches!(end, End::Failed(_, found) if found == failure));
    row[UNDECIDED] = failed(Failure::Undecided);
    row[FORFEITS].copy_from_slice(&[
        failed(Failure::Timeout),
        failed(Failure::Crash),
        failed(Failure::IllegalMove),
        failed(Failure::Resignation),
    ]);
    row
}

impl<R: Rules> Sampler for Simulation<R> {
    fn metrics(&self) -> Vec<Metric> {
        let all = [terms::METRICS, METRICS].concat();
        let metric = |&place: &usize| {
            let metric = self.lineup.terms.averaged(&all[place]);
            match place {
                // A game that a player could not finish might have had any result.
                ..=UNFINISHED if metric.is_percent() && self.kept.contains(&UNDECIDED) => {
                    metric.undecidable()
                }
                UNDEFINED_SCORES => {
                    let help = format!(
                        "the score `{}` was undefined or infinite in a position, and was taken as 0",
                        self.lineup.formulas().collect::<Vec<_>>().join("` or `")
                    );
                    Metric { help: help.into(), ..all[place].clone() }
                        .with_advice("guard it with `if` or `coalesce`")
                }
                UNDECIDED => metric.with_advice("raise its budget"),
                GAME_ID => metric.with_advice("raise opening_plies, or give a player an error"),
                _ => metric,
            }
        };
        self.kept.iter().map(metric).collect()
    }

    fn sample(
        &self,
        seed: u64,
        trials: Range<u64>,
        rows: &mut Columns,
        monitor: Monitor<'_>,
    ) -> Result<(), Stop> {
        let mut contest = self.new_match(monitor);
        let first_quick = match self.is_random_play() {
            true => IDENTIFIED_TRIALS.clamp(trials.start, trials.end),
            false => trials.end,
        };
        for number in trials.start..first_quick {
            let row = self.measure(Trial { seed, number }, &mut contest, |_, _, _| {})?;
            rows.push(self.kept.iter().map(|&place| row[place]));
        }
        self.play_out(seed, first_quick..trials.end, rows);
        Ok(())
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        let mut games = Vec::new();
        let tell = |record: &Record<R>, end: End, leader: usize| {
            let seats = [SEATS[leader], SEATS[1 - leader]];
            let end = match end {
                End::Played(_) => None,
                End::Unfinished => Some("a draw, at the ply limit".to_owned()),
                End::Failed(side, failure) => Some(format!("{} {}", seats[side], failure.phrase())),
            };
            games.push(replay::of_game(
                opened(&self.lineup.game.rules, trial),
                &record.moves,
                seats,
                end,
            ));
        };
        let row = self.measure(trial, &mut self.new_match(Monitor::NONE), tell).ok()?;
        let both = games.into_iter().reduce(|mut first, second| {
            first.push("then with the seats swapped:", || second.start);
            first.steps.extend(second.steps);
            first
        });
        Some(both?.with_row(self.kept.iter().map(|&place| row[place])))
    }

    fn repeats(&self) -> Repeats {
        if self.lineup.has_luck() {
            return Repeats::Never;
        }
        Repeats::in_turn(self.lineup.game.rules.book().iter().map(R::start))
    }

    /// Only playing shows whether the players have ties to break.
    fn is_settled(&self, trial: Trial, monitor: Monitor<'_>) -> Result<bool, Stop> {
        let mut had_luck = false;
        self.new_match(monitor).play(trial, |game, _, _| had_luck |= game.record.had_luck)?;
        Ok(!had_luck)
    }

    fn extras(&self) -> &dyn Extras {
        self
    }
}

impl<R: Rules> Extras for Simulation<R> {
    fn games_per_trial(&self) -> u64 {
        self.lineup.terms.games() as u64
    }

    fn host(&self, trial: Trial, seat: usize, guest: &mut dyn Guest) -> Result<(), Stop> {
        super::host::host(&self.lineup, trial, seat, guest)
    }

    fn transcripts(&self, trial: Trial) -> Result<Option<Vec<String>>, Stop> {
        let (rules, mut lines) = (opened(&self.lineup.game.rules, trial), Vec::new());
        self.new_match(Monitor::NONE)
            .play(trial, |game, _, _| lines.push(rules.transcript(&game.record.moves)))?;
        Ok(Some(lines))
    }

    fn default_trials(&self) -> Option<u64> {
        Some(self.lineup.game.rules.book().len() as u64).filter(|&lines| lines > 0)
    }

    fn is_reproducible(&self) -> bool {
        !self.lineup.either(|player| player.is_outside)
    }
}
