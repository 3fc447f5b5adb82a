//! The method `simulate`: plays trials of a lineup.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use itertools::{Itertools, chain};

use super::fixture::Fixture;
use super::lineup::Lineup;
use super::points::{Leg, match_points, seat_metric, seat_points};
use super::watch::OptionWatch;
use super::{guest, rehearsal};
use crate::game::{
    Brief, Columns, Extras, Film, Guest, Metric, Monitor, Repeats, Replay, Sampler, Stop, Trainee,
};
use crate::input::Problem;
use crate::random::Trial;
use crate::tabletop::agent::{Master, Seat};
use crate::tabletop::audit::{Assurance, audit, audit_each};
use crate::tabletop::engine::Halt;
use crate::tabletop::event::Event;
use crate::tabletop::film::{self, Judge};
use crate::tabletop::game::{Seated, Tabletop};
use crate::tabletop::metrics::{
    MATCH_POINTS, OPTION_TAKEN, game_metrics, push_keys, record_row, warning_row, warnings,
};
use crate::tabletop::referee::{Record, Referee, Witness};
use crate::tabletop::training::{Pupil, aim_in_words};
use crate::tabletop::transcript::{self, Told};

/// The effort of a forecast: for a trained player in the steps of its training, and for a perfect one in
/// events.
const FORECAST_STEPS: [f64; 2] = [1e8, 1e6];

pub struct Simulation {
    /// The trials take the rounds in turn. A round is one game, or the two games of a match.
    rounds: Vec<Vec<Fixture>>,
    /// The text of the option whose offers are counted.
    watched: Option<String>,
    /// The trained player that gives a person hints.
    coach: Option<Arc<Pupil>>,
    /// The seats whose own points a match measures.
    rated_seats: usize,
    assurance: OnceLock<Result<Assurance, Stop>>,
}

impl Simulation {
    pub fn new(rounds: Vec<Vec<Fixture>>, watched: Option<String>) -> Self {
        let rulebook = &rounds[0][0].solver.game.rulebook;
        // Where entrants bring their decks, a reader will want the seat's part told from the deck's.
        let rated_seats =
            Some(rulebook.seat_values().len()).filter(|&seats| seats > 1).unwrap_or(0);
        Self { rounds, watched, coach: None, rated_seats, assurance: OnceLock::new() }
    }

    pub fn coached_by(self, coach: Arc<Pupil>) -> Self {
        Self { coach: Some(coach), ..self }
    }

    /// The first game. Any others differ from it only in what each seat brings.
    fn game(&self) -> &Tabletop {
        &self.rounds[0][0].solver.game
    }

    fn lineups(&self) -> impl Iterator<Item = &Lineup> {
        self.rounds.iter().flatten().map(|fixture| &fixture.lineup)
    }

    fn round(&self, trial: Trial) -> &[Fixture] {
        &self.rounds[(trial.number % self.rounds.len() as u64) as usize]
    }

    fn seated(&self, trial: Trial, monitor: Monitor<'_>) -> Result<Vec<Seated<'_>>, Stop> {
        self.round(trial).iter().map(|fixture| fixture.seated(monitor)).collect()
    }

    fn seated_to_replay(&self, trial: Trial) -> Result<Vec<Seated<'_>>, Problem> {
        self.seated(trial, Monitor::NONE).map_err(|stop| match stop {
            Stop::Failed(problem) | Stop::FailedIn(_, problem) => problem,
            Stop::Cancelled => Problem::new(stop.to_string()),
        })
    }

    /// Adds a trial's metrics, but for the watched option's share, from the records of its games.
    fn row<'a>(
        &self,
        row: &mut Vec<f64>,
        trial: Trial,
        records: impl Iterator<Item = &'a Record> + Clone,
    ) {
        if let Ok(record) = records.clone().exactly_one() {
            record_row(row, self.game().players(), record);
        } else {
            let sides = self.round(trial).iter().map(|fixture| &fixture.lineup.sides);
            let legs = records.clone().zip(sides).map(|(record, sides)| Leg { record, sides });
            let legs = legs.collect_vec();
            row.push(match_points(&legs));
            row.extend((0..self.rated_seats).map(|seat| seat_points(&legs, seat)));
        }
        warning_row(row, records);
    }

    /// A replay's row would lack the watched option's share, and so it has none then.
    fn with_row(&self, told: Told, trial: Trial) -> Replay {
        if self.watched.is_some() {
            return told.replay;
        }
        told.with_row(|records| {
            let mut row = Vec::new();
            self.row(&mut row, trial, records.iter());
            row
        })
    }

    /// The perfect or trained player of a trial, if it has one.
    fn judge(
        &self,
        trial: Trial,
        seated: &Seated<'_>,
        foresight: f64,
    ) -> Result<Option<Judge>, Problem> {
        let ([trained, perfect], lineup) =
            (FORECAST_STEPS.map(|steps| foresight * steps), &self.round(trial)[0].lineup);
        if let Some(seat) = lineup.perfect_seat() {
            let seat = Seat { error: 0.0, ..seated.seats[seat].clone() };
            return Ok(Some(Judge::perfect(seat, seated.seats.len(), perfect)));
        }
        let model = lineup.pupils().next().map(|pupil| pupil.model()).transpose()?;
        Ok(model
            .map(|model| Judge::trained(Arc::clone(&model), trained / model.costs.event as f64)))
    }

    fn audit(&self, seed: u64, trials: impl Iterator<Item = Trial> + Clone) -> Result<(), Stop> {
        let games = || self.rounds[0].iter().map(Fixture::with_stand_ins);
        let assurance = self.assurance.get_or_init(|| {
            let mut assurances = games().map(|Seated { game, seats }| audit(game, &seats, seed));
            assurances.fold_ok(Assurance::Repeatable, Assurance::max)
        });
        match assurance.clone()? {
            Assurance::Repeatable => Ok(()),
            Assurance::Doubtful => games()
                .try_for_each(|Seated { game, seats }| audit_each(game, &seats, trials.clone())),
        }
    }

    /// Plays trials that all have one round, and gives `keep` each one's row and first record.
    fn play(
        &self,
        trials: &[Trial],
        monitor: Monitor<'_>,
        mut keep: impl FnMut(Trial, &[f64], &Record),
    ) -> Result<(), Stop> {
        let games = self.seated(trials[0], monitor)?;
        let referees =
            games.iter().map(|Seated { game, seats }| Referee::new(game, seats, monitor));
        let mut referees: Vec<Referee<'_>> = referees.try_collect()?;
        let (mut watch, mut row) = (self.watched.as_deref().map(OptionWatch::new), Vec::new());
        for &trial in trials {
            for referee in &mut referees {
                let played = referee.play(trial, &mut watch);
                played.map_err(|halt| transcript::locate(&games, halt, trial))?;
            }
            row.clear();
            row.extend(watch.as_mut().map(OptionWatch::take_share));
            self.row(&mut row, trial, referees.iter().map(|referee| &referee.record));
            keep(trial, &row, &referees[0].record);
        }
        Ok(())
    }
}

impl Sampler for Simulation {
    fn metrics(&self) -> Vec<Metric> {
        let watched = self.watched.as_ref().map(|_| OPTION_TAKEN);
        let results = match self.games_per_trial() {
            1 => game_metrics(self.game().players(), &self.game().metrics),
            _ => chain([MATCH_POINTS], (0..self.rated_seats).map(seat_metric)).collect(),
        };
        let has_thinker = self.lineups().any(Lineup::has_thinker);
        chain!(watched, results, warnings().into_iter().take(1 + usize::from(has_thinker)))
            .collect()
    }

    fn sample(
        &self,
        seed: u64,
        numbers: Range<u64>,
        rows: &mut Columns,
        monitor: Monitor<'_>,
    ) -> Result<(), Stop> {
        let trials = numbers.clone().map(|number| Trial { seed, number }).collect_vec();
        self.audit(seed, trials.iter().copied())?;
        if self.games_per_trial() == 1 {
            let (first, players) = (usize::from(self.watched.is_some()), self.game().players());
            return self.play(&trials, monitor, |_, row, record| {
                rows.push(row.iter().copied());
                push_keys(rows, first, players, record);
            });
        }
        // Seating a round is slow, so each round plays all of its trials at once.
        let first = rows.extend_missing(trials.len());
        for start in 0..self.rounds.len().min(trials.len()) {
            let alike = trials[start..].iter().copied().step_by(self.rounds.len()).collect_vec();
            self.play(&alike, monitor, |trial, row, _| {
                rows.set(first + (trial.number - numbers.start) as usize, row.iter().copied());
            })?;
        }
        Ok(())
    }

    fn rehearse(&self, seed: u64) -> Result<(), Stop> {
        let mut fixtures = self.rounds[0].iter();
        fixtures.try_for_each(|game| rehearsal::of_lineup(&game.solver.game, &game.lineup, seed))
    }

    /// A tabletop game has no deal apart from its play, so the trials of a round differ only by luck.
    fn repeats(&self) -> Repeats {
        if self.rounds.len() == 1 {
            Repeats::Always
        } else {
            Repeats::in_turn(0..self.rounds.len())
        }
    }

    fn is_settled(&self, trial: Trial, monitor: Monitor<'_>) -> Result<bool, Stop> {
        let games = self.seated(trial, monitor)?;
        for Seated { game, seats } in &games {
            match Referee::new(game, seats, monitor)?.play(trial, &mut StopAtLuck) {
                Ok(_) => {}
                Err(Halt::Enough) => return Ok(false),
                Err(halt) => return Err(transcript::locate(&games, halt, trial)),
            }
        }
        Ok(true)
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        Some(match self.seated_to_replay(trial) {
            Ok(games) => self.with_row(transcript::replay(&games, trial), trial),
            Err(problem) => Replay::default().with_failure(problem),
        })
    }

    fn extras(&self) -> &dyn Extras {
        self
    }
}

impl Extras for Simulation {
    fn games_per_trial(&self) -> u64 {
        self.rounds[0].len() as u64
    }

    fn may_grow_stronger(&self) -> bool {
        self.lineups().any(|lineup| lineup.inexact_kind().is_some())
    }

    fn trainees(&self) -> Vec<Arc<dyn Trainee>> {
        let pupils = self.lineups().flat_map(Lineup::pupils).chain(&self.coach);
        pupils.map(|pupil| Arc::clone(pupil) as _).collect()
    }

    fn note_on_players(&self) -> Option<String> {
        let note = || format!("The player mcts {}.", aim_in_words(self.game().aim()));
        self.lineups().any(Lineup::has_mcts).then(note)
    }

    fn replay_as(&self, trial: Trial, seat: usize) -> Result<Replay, Problem> {
        let told = transcript::replay_as(&self.seated_to_replay(trial)?, trial, seat)?;
        Ok(self.with_row(told, trial))
    }

    fn film(&self, trial: Trial, brief: Brief) -> Result<Option<Film>, Problem> {
        let games = self.seated_to_replay(trial)?;
        film::shoot(&games, trial, brief, self.judge(trial, &games[0], brief.foresight)?).map(Some)
    }

    fn host(&self, trial: Trial, seat: usize, guest: &mut dyn Guest) -> Result<(), Stop> {
        let Seated { game, seats } = self.round(trial)[0].seated(Monitor::NONE)?;
        let model = self.coach.as_deref().map(Pupil::model).transpose()?;
        let coach = model.map(|model| Seat::of(Master { model, playouts: None }));
        guest::host(game, seats, coach, trial, seat, guest)
    }
}

/// Ends a game at its first use of random numbers.
struct StopAtLuck;

impl Witness for StopAtLuck {
    fn luck(&mut self, event: &Event<'_>) -> Result<(), Halt> {
        if event.is_uncertain() { Err(Halt::Enough) } else { Ok(()) }
    }
}
