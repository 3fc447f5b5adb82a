//! Games of self-play, and what they teach.
//!
//! The method is an advantage actor-critic (Mnih et al., 2016) with generalised advantage estimation
//! (Schulman et al., 2016), and a bonus for entropy that keeps the player curious.

use itertools::izip;

use super::gradient::{Gradient, Lesson, Reversed, Whiteners};
use super::model::{Mind, Model, Thinker};
use super::network::{Inlet, sample, softmax};
use super::perception::Sign;
use super::running_score::Course;
use crate::game::Stop;
use crate::random::{Purpose, Stream, Trial};
use crate::tabletop::engine::{Engine, Halt, Host};
use crate::tabletop::event::Event;
use crate::tabletop::game::Tabletop;
use crate::tabletop::key::Key;
use crate::tabletop::options::OptionSet;

/// No experiment draws from this stream, so none meets a deal that was trained on.
const PRACTICE: Purpose = Purpose::Aside(200);
/// A game of practice is cut off here, which bounds its memory.
pub const MAX_GAME_STEPS: u64 = 15_000_000;
/// An advantage counts for at most this many standard deviations.
const MAX_ADVANTAGE: f32 = 4.0;
/// Smaller slopes of logits are rounded at random, to 0 or to this. That saves most of the backward pass.
const LEAST_SLOPE: f32 = 0.02;
/// The λ of the returns that judge a move, and of those that the critic learns.
const ACTORS_LAMBDA: f32 = 0.7;
const CRITICS_LAMBDA: f32 = 0.75;
/// Entropy hardly pulls at an option that is all but ruled out. So a pull towards even odds, of this
/// size beside it, keeps every option in play.
const EVENNESS: f32 = 0.15;
/// The size of an eccentric's whims, in logits.
const ECCENTRICITY: f32 = 2.5;
/// A repetitive game begins with random moves, for up to this share of its usual length. Self-play would
/// otherwise learn a single line of play.
const LONGEST_OPENING: f64 = 0.9;
/// With more choices than this for each seat, a game is searched for a running score.
const LONG_GAME: f64 = 100.0;
/// The share of seats that have a drill in a game, if there are any.
const DRILLED_SEATS: f64 = 0.5;
/// A drilled option's logit is at most this far below the greatest. The gap differs from game to game,
/// since a card may be good only once, or only in numbers.
const MAX_DRILL_GAP: f32 = 2.5;
/// What a teacher's advice costs.
const ADVICE_STEPS: u64 = 500;
/// The share of its moves that a pupil makes by itself, so that it also sees the teacher put mistakes right.
const PUPILS_MOVES: f64 = 0.1;

/// How one batch of games is played and judged.
pub struct Regimen<'a> {
    pub game: &'a Tabletop,
    pub model: &'a Model,
    pub reversed: Reversed<'a>,
    pub whiteners: &'a Whiteners,
    /// The strategy to imitate, if the batch is for that.
    pub teacher: Option<usize>,
    /// The options that some seats are made to try.
    pub drills: &'a [OptionSet],
    /// `None` while no game has been seen to end.
    pub max_turns: Option<u32>,
    /// The size of the table's whims: a liking for some options, which lasts for one game.
    pub whim: f32,
    /// The share of seats that have whims of their own instead.
    pub eccentrics: f64,
    pub entropy: f32,
    /// The standard deviation of recent advantages.
    pub spread: f32,
}

pub struct Ending {
    pub scores: Vec<f64>,
    pub turns: u32,
}

/// What some games of a batch have taught.
#[derive(Default)]
pub struct Harvest {
    pub gradient: Gradient,
    pub strangers: Vec<(Sign, Inlet)>,
    /// A sample of the amounts that were read.
    pub amounts: Vec<Sign>,
    /// Of the games that ended.
    pub endings: Vec<Ending>,
    /// Of each seat in those games, if they are long.
    pub courses: Vec<Course>,
    pub advantages: Vec<f64>,
    pub games: u64,
    pub steps: u64,
    /// Kept to reuse their allocations.
    lessons: Vec<Lesson>,
}

impl Harvest {
    /// Plays whole games until they have had this many choices.
    pub fn gather(
        &mut self,
        regimen: &Regimen<'_>,
        trial: Trial,
        choices: usize,
    ) -> Result<(), Stop> {
        let Regimen { game, model, teacher, .. } = *regimen;
        let mut engine = game.rulebook.engine()?;
        engine.seat(&vec![teacher; game.players()])?;
        self.gradient.clear();
        self.strangers.clear();
        self.amounts.clear();
        self.endings.clear();
        self.courses.clear();
        self.advantages.clear();
        self.games = 0;
        let mut thinker = Thinker::new(model);
        thinker.strangers = Some(std::mem::take(&mut self.strangers));
        let mut table = SelfPlay {
            regimen,
            thinker,
            harvest: self,
            stream: trial.stream(PRACTICE),
            minds: Vec::new(),
            moves: Vec::new(),
            courses: Vec::new(),
            odds: Vec::new(),
            whim: Key::NOTHING,
            opening: 0,
            events: 0,
            limit: 0,
        };
        while table.harvest.advantages.len().max(table.harvest.games as usize) < choices {
            let ending = table.play(&mut *engine).map_err(|halt| in_practice(game, halt))?;
            table.learn(ending.as_ref().map(|ending| &ending.scores[..]));
            table.harvest.endings.extend(ending);
            table.harvest.games += 1;
        }
        let (steps, strangers) = (table.steps(), table.thinker.strangers.unwrap_or_default());
        self.gradient.whiten(regimen.whiteners);
        (self.steps, self.strangers) = (steps, strangers);
        Ok(())
    }
}

pub fn in_practice(game: &Tabletop, halt: Halt) -> Stop {
    let Halt::Failed(problem) = halt else { return Stop::Cancelled };
    game.rulebook.blame(problem.help("this was in a game that a player practised with")).into()
}

/// What was done at a choice. Both are among the distinct options.
struct Move {
    taken: usize,
    advised: Option<usize>,
    /// The move of an eccentric teaches only the critic.
    is_eccentric: bool,
}

/// The network in every seat.
struct SelfPlay<'a> {
    regimen: &'a Regimen<'a>,
    thinker: Thinker<'a>,
    harvest: &'a mut Harvest,
    stream: Stream,
    minds: Vec<Mind>,
    moves: Vec<Move>,
    /// By seat. Empty unless games are long.
    courses: Vec<Course>,
    odds: Vec<f32>,
    whim: Key,
    /// The choices that are still to be made at random.
    opening: u32,
    events: u64,
    /// The steps at which the game is cut off.
    limit: u64,
}

impl SelfPlay<'_> {
    /// The backward pass and the update cost about half as much as the thought itself.
    fn steps(&self) -> u64 {
        let Regimen { model, teacher, .. } = self.regimen;
        let advice =
            if teacher.is_some() { ADVICE_STEPS * self.harvest.advantages.len() as u64 } else { 0 };
        self.thinker.steps() * 3 / 2 + self.events * model.costs.event + advice
    }

    fn play(&mut self, engine: &mut dyn Engine) -> Result<Option<Ending>, Halt> {
        let Regimen { game, model, max_turns, .. } = *self.regimen;
        self.minds = (0..game.players()).map(Mind::new).collect();
        self.moves.clear();
        let is_long = model.choices > LONG_GAME;
        self.courses = vec![Course::default(); if is_long { game.players() } else { 0 }];
        self.whim = Key::number(self.stream.unit());
        if model.is_repetitive {
            let share = LONGEST_OPENING * self.stream.unit() * self.stream.unit();
            self.opening = (share * model.choices * game.players() as f64) as u32;
        }
        self.limit = self.steps() + MAX_GAME_STEPS;
        // Each doubling of the length gets the same effort.
        let max_turns =
            max_turns.unwrap_or_else(|| 64 << self.stream.word().trailing_zeros().min(16));
        engine.forget()?;
        let mut play = || {
            engine.set_up(self)?;
            for turn in 1..=max_turns.min(game.max_turns) {
                let (events, scores) = (self.events, engine.turn(self)?);
                // A turn with no event costs something too.
                self.events = self.events.max(events + 1);
                if let Some(scores) = scores {
                    return Ok(Some(Ending { scores: scores.to_vec(), turns: turn }));
                }
                if self.steps() > self.limit {
                    break;
                }
            }
            Ok(None)
        };
        match play() {
            Err(Halt::Enough) => Ok(None),
            ending => ending,
        }
    }

    fn choose(&mut self, choice: &Event<'_>, seat: usize) -> Result<usize, Halt> {
        if self.steps() > self.limit {
            return Err(Halt::Enough);
        }
        if self.opening > 0 {
            self.opening -= 1;
            return Ok(choice.at_random(&mut self.stream));
        }
        let Harvest { lessons, amounts, .. } = &mut *self.harvest;
        if lessons.len() == self.moves.len() {
            lessons.push(Lesson::default());
        }
        let lesson = &mut lessons[self.moves.len()];
        lesson.seat = seat;
        self.thinker.think(&mut self.minds[seat], choice, &mut lesson.pass);
        self.thinker.judge(&self.minds[seat], choice, &mut lesson.pass);
        let percept = self.thinker.percept();
        if let Some(course) = self.courses.get_mut(seat) {
            course.note(&percept.secrets);
        }
        if self.stream.below(16) == 0 {
            amounts.extend(
                percept.position.iter().chain(&percept.secrets).filter(|sign| sign.is_amount),
            );
        }
        let own_whim = self.whim.then(Key::number(seat as f64));
        let is_eccentric = own_whim.unit() < self.regimen.eccentrics;
        let (whim, size) =
            if is_eccentric { (own_whim, ECCENTRICITY) } else { (self.whim, self.regimen.whim) };
        if size > 0.0 {
            for (logit, &(key, _)) in lesson.pass.logits.iter_mut().zip(&percept.options) {
                *logit += size * (2.0 * whim.then(choice.category()).with(key).unit() as f32 - 1.0);
            }
        }
        let drill = own_whim.then(own_whim);
        let number = drill.unit() / DRILLED_SEATS * self.regimen.drills.len() as f64;
        if let Some(options) = self.regimen.drills.get(number as usize) {
            let gap = MAX_DRILL_GAP * drill.then(drill).unit() as f32;
            encourage(&mut lesson.pass.logits, &percept.options, &options.offered_in(choice), gap);
        }
        softmax(&mut lesson.pass.logits, &mut self.odds);
        let advised = choice.advice().map(|advised| percept.distinct(advised));
        let followed = advised.filter(|_| self.stream.unit() >= PUPILS_MOVES);
        let taken = followed.unwrap_or_else(|| sample(&self.odds, &mut self.stream));
        lesson.logit_slopes.clone_from(&self.odds);
        self.moves.push(Move { taken, advised, is_eccentric });
        let (key, first) = percept.options[taken];
        Ok(choice.pick(key, &percept.keys, &mut self.stream).unwrap_or(first))
    }

    /// Goes back through the game just played, with each seat's λ-return (Sutton, 1988).
    fn learn(&mut self, scores: Option<&[f64]>) {
        let Regimen { model, reversed, entropy, spread, .. } = self.regimen;
        let Harvest { lessons, gradient, advantages, courses, .. } = &mut *self.harvest;
        let (players, lessons) = (self.minds.len(), &mut lessons[..self.moves.len()]);
        let mut returns =
            Vec::from_iter((0..players).map(|seat| model.reward.standardised(scores, seat)));
        let mut critics = returns.clone();
        for (mut course, &payoff) in
            self.courses.drain(..).zip(&returns).filter(|_| scores.is_some())
        {
            course.payoff = payoff;
            courses.push(course);
        }
        let scaled = |error: f32| (error / spread).clamp(-MAX_ADVANTAGE, MAX_ADVANTAGE);
        for (lesson, &Move { taken, advised, is_eccentric }) in
            lessons.iter_mut().zip(&self.moves).rev()
        {
            let Lesson { seat, pass, logit_slopes, value_slopes } = lesson;
            let (seat, value) = (*seat, pass.values[0]);
            let advantage = returns[seat] - value;
            advantages.push(advantage.into());
            value_slopes.clear();
            value_slopes.extend(pass.values.iter().enumerate().map(|(offset, value)| {
                let weight = if offset == 0 { 1.0 } else { 0.5 / (players - 1) as f32 };
                weight * scaled(value - critics[(seat + offset) % players])
            }));
            returns[seat] = value + ACTORS_LAMBDA * advantage;
            critics[seat] = value + CRITICS_LAMBDA * (critics[seat] - value);
            match advised {
                _ if is_eccentric => logit_slopes.fill(0.0),
                Some(advised) => imitate(logit_slopes, advised),
                None => reinforce(logit_slopes, &pass.logits, taken, scaled(advantage), *entropy),
            }
            round_small(logit_slopes, &mut self.stream);
        }
        gradient.add(reversed, lessons);
    }
}

/// Brings the logits of the `drilled` options to within `gap` of the greatest.
fn encourage(logits: &mut [f32], options: &[(Key, usize)], drilled: &[Key], gap: f32) {
    let least = logits.iter().copied().fold(f32::MIN, f32::max) - gap;
    for (logit, _) in logits.iter_mut().zip(options).filter(|(_, (key, _))| drilled.contains(key)) {
        *logit = logit.max(least);
    }
}

/// Turns the `odds` of a choice into the slopes of their cross-entropy with a teacher's advice.
fn imitate(odds: &mut [f32], advised: usize) {
    odds[advised] -= 1.0;
    odds.iter_mut().for_each(|slope| *slope *= 2.0);
}

/// Turns the `odds` of a choice, whose logarithms are `logs`, into the slopes of the policy's loss.
fn reinforce(odds: &mut [f32], logs: &[f32], taken: usize, advantage: f32, curiosity: f32) {
    let entropy = -izip!(&*odds, logs).map(|(odds, log)| odds * log).sum::<f32>();
    let even = 1.0 / logs.len() as f32;
    for (option, (odds, log)) in odds.iter_mut().zip(logs).enumerate() {
        let bonus = *odds * (log + entropy) + EVENNESS * (*odds - even);
        *odds = advantage * (*odds - f32::from(option == taken)) + curiosity * bonus;
    }
}

/// Rounds the slopes below [`LEAST_SLOPE`] so that each keeps its mean.
fn round_small(slopes: &mut [f32], stream: &mut Stream) {
    let mut carry = stream.unit() as f32;
    for slope in slopes.iter_mut().filter(|slope| slope.abs() < LEAST_SLOPE) {
        carry += slope.abs() / LEAST_SLOPE;
        *slope = (carry.floor() * LEAST_SLOPE).copysign(*slope);
        carry -= carry.floor();
    }
}

impl Host for SelfPlay<'_> {
    fn settle(&mut self, event: &Event<'_>) -> Result<usize, Halt> {
        self.events += 1;
        let outcome = match event.chooser() {
            Some(seat) if event.len() > 1 => self.choose(event, seat)?,
            _ => event.at_random(&mut self.stream),
        };
        if event.aside.is_none() {
            self.thinker.observe(&mut self.minds, event, outcome);
        }
        Ok(outcome)
    }
}
