//! Trains leg by leg. After each leg it measures the player, and stores all that it takes to go on.

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::account::{History, Measured, account};
use super::arena::{Arena, Effort, Payoffs, draw, worst};
use super::selection::{Gain, Selection};
use crate::game::{Item, Locker, Monitor, Stop, Training, unless_failed};
use crate::input::Problem;
use crate::tabletop::agent::{Learned, Random, Seat};
use crate::tabletop::game::Tabletop;
use crate::tabletop::learning::{Learner, Model, TrainingPlan};

const LEGS: usize = 8;
/// The last legs, whose gains tell whether the player was still improving.
const LATE_LEGS: usize = LEGS / 4;

/// The seeds of the checkpoints' deals, and of the final comparison's. An experiment's own seeds are
/// below 2⁶³.
const CHECKPOINT_SEED: u64 = 0xC4EC_4901_4750_0001;
const FINAL_SEED: u64 = 0xF14A_1DEA_1500_0002;

/// The share of the matches' effort for a rival's challenge to the kept checkpoint. A late leg gets
/// twice as much.
const FOR_CHALLENGE: f64 = 0.05;
/// The share for a rival's point on the curve.
const FOR_CURVE: f64 = 0.025;
/// The share for the one match of a lone player or a team, which serves for both.
const FOR_TEAM: f64 = 0.07;
/// The share for the final account.
const FOR_ACCOUNT: f64 = 0.35;

/// A training between two legs.
#[derive(Serialize, Deserialize)]
struct State {
    learner: Learner,
    /// The kept checkpoint, unless that is the learner as it stands.
    earlier: Option<Arc<Model>>,
    selection: Selection,
    /// Settled after the first leg.
    has_rivals: bool,
    curve: Vec<Measured>,
}

/// Trains from the locker's checkpoint, or from the start, and leaves the kept model in the locker.
/// `with_strategies` is the plan's game with the strategies that the player is compared with.
pub fn train(
    plan: &TrainingPlan,
    with_strategies: &Tabletop,
    locker: &dyn Locker,
    monitor: Monitor<'_>,
) -> Result<Training, Stop> {
    // Only the learner says how much is done.
    let is_cancelled = |_| monitor.check().is_err();
    let quiet = Monitor::new(&is_cancelled);
    let arena = Arena::new(&plan.game, CHECKPOINT_SEED, quiet);
    let showground = Arena::new(with_strategies, CHECKPOINT_SEED, quiet);

    let stored = locker.get(Item::Checkpoint).and_then(|bytes| postcard::from_bytes(&bytes).ok());
    let mut state = stored.map_or_else(|| State::new(plan, quiet), Ok)?;
    while state.curve.len() < LEGS {
        state.run_leg(plan, &arena, &showground, monitor)?;
        store(locker, Item::Checkpoint, &state)?;
    }
    let effort = Effort::of_training(state.learner.games() as f64, plan.practice);
    let model = state.kept();
    store(locker, Item::Player, &model)?;

    let State { selection, has_rivals, curve, .. } = state;
    let others = if has_rivals { Vec::new() } else { showground.opponents() };
    let level =
        |(_, other): &(_, Seat)| unless_failed(showground.alone(other, effort.share(FOR_TEAM)));
    let levels = others.iter().map(level).try_collect()?;
    let (kept, late_gain) = (selection.kept, selection.gain_of_last(LATE_LEGS));
    let history = History { has_rivals, curve, levels, kept, late_gain };
    account(&Arena { seed: FINAL_SEED, ..showground }, model, history, effort.share(FOR_ACCOUNT))
}

fn store(locker: &dyn Locker, item: Item, value: &impl Serialize) -> Result<(), Problem> {
    let bytes = postcard::to_allocvec(value)
        .map_err(|error| Problem::new(format!("a trained player cannot be stored: {error}")))?;
    locker.put(item, &bytes)
}

impl State {
    fn new(plan: &TrainingPlan, monitor: Monitor<'_>) -> Result<Self, Stop> {
        let (learner, selection) = (Learner::new(plan, monitor)?, Selection::default());
        Ok(Self { learner, earlier: None, selection, has_rivals: false, curve: Vec::new() })
    }

    fn kept(&mut self) -> Arc<Model> {
        self.earlier.take().unwrap_or_else(|| self.learner.model())
    }

    /// The author's strategies play only in the `showground`, whose matches decide nothing.
    fn run_leg(
        &mut self,
        plan: &TrainingPlan,
        arena: &Arena<'_>,
        showground: &Arena<'_>,
        monitor: Monitor<'_>,
    ) -> Result<(), Stop> {
        let leg = self.curve.len() + 1;
        let (holder, done) = ((leg > 1).then(|| self.kept()), leg as f64 / LEGS as f64);
        self.learner.practise(plan, done, monitor)?;
        let (games, model) = (self.learner.games(), self.learner.model());
        let player = Seat::of(Learned(Arc::clone(&model)));
        let effort = Effort::of_training(games as f64 / done, plan.practice);
        if leg == 1 {
            // Random play alone may always draw, or never end.
            let mixed = arena.among(&player, &Seat::of(Random), effort.share(FOR_CURVE))?;
            self.has_rivals = mixed.has_rivals;
        }

        let (matches, gain) = if self.has_rivals {
            let for_challenge = FOR_CHALLENGE * if leg + LATE_LEGS > LEGS { 2.0 } else { 1.0 };
            let (challenger, holder) =
                (Learned::slipping(model), holder.clone().map(Learned::slipping));
            let gain =
                holder.map(|holder| duel(arena, &challenger, &holder, effort.share(for_challenge)));
            (against_all(showground, &player, effort.share(FOR_CURVE))?, gain.transpose()?)
        } else {
            let ours = arena.alone(&player, effort.share(FOR_TEAM))?;
            let theirs =
                self.curve.get(self.selection.kept).and_then(|kept| kept.matches[0].as_ref());
            let gain = theirs
                .map(|theirs| Gain::paired(&ours, theirs, worst([&ours, theirs]).unwrap_or(0.0)));
            (vec![Some(ours)], gain)
        };
        self.curve.push(Measured { games, matches });
        if gain.is_some_and(|gain| !self.selection.challenge(gain)) {
            self.earlier = holder;
        }
        Ok(())
    }
}

/// What a seat at a table of the `holder`'s copies gains if the `challenger` takes it over.
fn duel(arena: &Arena<'_>, challenger: &Seat, holder: &Seat, effort: Effort) -> Result<Gain, Stop> {
    let for_holder = 1.0 / (1 + arena.seats_a_deal()) as f64;
    let ours = arena.among(challenger, holder, effort.share(1.0 - for_holder))?;
    let theirs = arena.alone(holder, effort.share(for_holder))?;
    Ok(Gain::paired(&ours, &theirs, draw(&theirs)))
}

fn against_all(
    arena: &Arena<'_>,
    player: &Seat,
    effort: Effort,
) -> Result<Vec<Option<Payoffs>>, Stop> {
    let opponents = arena.opponents();
    let each = effort.share(1.0 / opponents.len() as f64);
    opponents.iter().map(|(_, other)| unless_failed(arena.among(player, other, each))).try_collect()
}
