//! A game in words: all of it, or what one seat knew.

use itertools::Itertools;

use super::engine::{Engine, Halt, Scrutiny};
use super::event::{Event, Values};
use super::game::Seated;
use super::narration::{Reader, describe, seen_by};
use super::referee::{Record, Referee, Witness};
use crate::english::listed;
use crate::game::{Board, Metric, Monitor, Piece, Replay, Scene, Shape, Stop, Tone};
use crate::input::Problem;
use crate::random::Trial;

/// A longer game is played to its end, and told only this far.
const MAX_STEPS: usize = 100_000;
/// The most columns and rows of the author's text that a picture has.
const MAX_SCENE_SIDE: usize = 40;

/// A trial in words, and the record of each of its games. A fault leaves no records.
pub struct Told {
    pub replay: Replay,
    pub records: Vec<Record>,
}

impl Told {
    /// The replay, with the row that `row` makes of the records.
    pub fn with_row(self, row: impl FnOnce(&[Record]) -> Vec<f64>) -> Replay {
        if self.records.is_empty() { self.replay } else { self.replay.with_row(row(&self.records)) }
    }

    fn failed(replay: Replay, problem: Problem) -> Self {
        Self { replay: replay.with_failure(problem), records: Vec::new() }
    }
}

/// The author's view of a trial with these `games`, up to any fault in it.
pub fn replay(games: &[Seated<'_>], trial: Trial) -> Told {
    let tell = |scrutiny| {
        tell(games, trial, None, scrutiny)
            .unwrap_or_else(|problem| Told::failed(Replay::default(), problem))
    };
    let told = tell(Scrutiny::None);
    let is_unplaced = told.replay.failure.as_ref().is_some_and(|problem| problem.place().is_none());
    if is_unplaced { tell(Scrutiny::Lines) } else { told }
}

/// A trial as the player in `seat` saw it.
pub fn replay_as(games: &[Seated<'_>], trial: Trial, seat: usize) -> Result<Told, Problem> {
    let players = games[0].seats.len();
    if seat >= players {
        let problem = Problem::new(format!("this cell has no player {}", seat + 1));
        return Err(problem.help(format!("give `--as` a number from 1 to {players}")));
    }
    let mut told = tell(games, trial, Some(seat), Scrutiny::None)?;
    // The script's own message could hold another seat's card.
    if let Some(failure) = &mut told.replay.failure {
        *failure = Problem::new("the game stops here, on a fault in its rules")
            .help("leave out `--as` to see the fault, which could give a secret away");
    }
    Ok(told)
}

/// What to tell the runner of a trial that halted. A fault that shows only once one of the rules'
/// functions has returned has no line, so the trial is played again with every line traced.
pub fn locate(games: &[Seated<'_>], halt: Halt, trial: Trial) -> Stop {
    let traced = match &halt {
        Halt::Failed(problem) if problem.place().is_none() => {
            tell(games, trial, None, Scrutiny::Lines).ok().and_then(|told| told.replay.failure)
        }
        _ => None,
    };
    games[0].game.stop(traced.map_or(halt, Halt::Failed), trial)
}

fn tell(
    games: &[Seated<'_>],
    trial: Trial,
    viewer: Option<usize>,
    scrutiny: Scrutiny,
) -> Result<Told, Problem> {
    let (players, metrics) = (games[0].seats.len(), &games[0].game.metrics);
    let mut transcript = Transcript { replay: Replay::default(), viewer, players, metrics };
    let mut records = Vec::new();
    for Seated { game, seats } in games {
        if !records.is_empty() {
            transcript.say(|| "the entrants change places".to_owned());
        }
        for (player, values) in (1..).zip(game.rulebook.seat_values()) {
            transcript.say(|| format!("player {player} has {values}"));
        }
        let mut referee = Referee::new(game, seats, Monitor::NONE)?;
        referee.scrutinise(scrutiny);
        if let Err(Halt::Failed(problem)) = referee.play(trial, &mut transcript) {
            return Ok(Told::failed(transcript.replay, problem));
        }
        transcript.say(|| ending(&referee.record));
        records.push(referee.record);
    }
    Ok(Told { replay: transcript.replay, records })
}

struct Transcript<'a> {
    replay: Replay,
    /// The seat whose view this is. `None` for the author's, which has everything.
    viewer: Option<usize>,
    players: usize,
    metrics: &'a [Metric],
}

impl Transcript<'_> {
    fn say(&mut self, text: impl FnOnce() -> String) {
        match self.replay.steps().len() {
            ..MAX_STEPS => self.replay.push(text(), || None),
            MAX_STEPS => self.replay.push("the rest is too long to tell", || None),
            _ => {}
        }
    }

    /// Says what no player is told.
    fn remark(&mut self, text: impl FnOnce() -> String) {
        if self.viewer.is_none() {
            self.say(text);
        }
    }
}

pub fn ending(record: &Record) -> String {
    match &record.scores[..] {
        [] => format!("the game is unfinished after {} turns", record.turns),
        [score] => format!("the game ends with a score of {score}"),
        scores => {
            let best = (1u32..).zip(scores).max_set_by(|a, b| a.1.total_cmp(b.1));
            let winners = match &best.iter().map(|&(player, _)| player).collect_vec()[..] {
                all if all.len() == scores.len() => String::new(),
                [player] => format!("; player {player} wins"),
                players => format!("; players {} win", listed(players, "and")),
            };
            format!("the game ends with the scores {}{winners}", scores.iter().join(", "))
        }
    }
}

/// Text as it stands in a terminal, a character to a square.
fn scene_of(text: &str) -> Scene {
    let rows = text.lines().take(MAX_SCENE_SIDE).zip(0u8..);
    let pieces = rows.flat_map(|(line, y)| {
        let marks = line.chars().take(MAX_SCENE_SIDE).zip(0u8..);
        marks.filter(|(mark, _)| !mark.is_whitespace()).map(move |(mark, x)| {
            Piece::new(x.into(), y.into(), Shape::Disc(0.0), Tone::Light).labelled(mark)
        })
    });
    Scene::new([Board::new("", pieces)])
}

impl Witness for Transcript<'_> {
    fn event(&mut self, event: &Event<'_>, outcome: usize) -> Result<(), Halt> {
        if self.viewer.is_none_or(|viewer| event.audience.has(viewer)) {
            let reader = self.viewer.map_or(Reader::Author, |seat| Reader::in_seat(seat, event));
            let seers = self.viewer.is_none().then(|| seen_by(event.audience, self.players));
            self.say(|| describe(event, outcome, reader) + &seers.unwrap_or_default());
        }
        Ok(())
    }

    fn count(&mut self, metric: usize, amount: f64, key: Option<&str>) {
        let name = &self.metrics[metric].name;
        self.remark(|| match key {
            Some(key) => format!("{name} ({key}) {amount:+}"),
            None => format!("{name} {amount:+}"),
        });
    }

    fn earn(&mut self, seat: usize, amount: f64) {
        self.remark(|| format!("player {} earns {amount}", seat + 1));
    }

    fn print(&mut self, values: &dyn Values) {
        self.remark(|| format!("print: {}", values.joined(" ")));
    }

    fn after_turn(&mut self, turn: u32, engine: &mut dyn Engine) -> Result<(), Halt> {
        if self.replay.steps().len() >= MAX_STEPS {
            return Ok(());
        }
        let heading = if turn == 0 { "setup".to_owned() } else { format!("turn {turn}") };
        let shown = engine.show(self.viewer)?;
        self.replay.push(format!("── end of {heading}"), || shown.as_deref().map(scene_of));
        if let Some(step) = self.replay.steps.last_mut() {
            step.shown = shown;
        }
        Ok(())
    }
}
