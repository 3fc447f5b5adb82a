//! The two traits that every kind of player implements.

use std::sync::Arc;

use crate::random::Stream;
use crate::tabletop::engine::{Halt, Simulator};
use crate::tabletop::event::Event;
use crate::tabletop::key::{Key, StateKey};
use crate::tabletop::options::OptionSet;
use crate::tabletop::recall::Recall;

/// A way to play, shared by all the threads that play a cell.
pub trait Player: Send + Sync {
    /// An agent for one game in `seat`, counted from 0, at a table of so many `players`.
    fn agent(&self, seat: usize, players: usize) -> Box<dyn Agent + '_>;

    fn needs(&self) -> Needs {
        Needs::default()
    }

    /// For exact methods: the options that the player may take, each with its probability. `None`
    /// stands for all options alike. `recall` has followed the game so far.
    fn odds(&self, _choice: &Event<'_>, _recall: &Recall) -> Option<Vec<(usize, f64)>> {
        None
    }
}

/// What the referee must supply to a player's agents. Each costs time, so none is supplied unasked.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    /// Calls of [`Agent::observe`].
    pub observations: bool,
    /// Calls of [`Agent::start_turn`]. Only for a game in which nothing is hidden.
    pub states: bool,
    /// [`Choice::simulator`].
    pub simulator: bool,
    /// The advice of this one of the rulebook's strategies, with each choice.
    pub strategy: Option<usize>,
}

/// One seat's memory and judgement, for one game.
pub trait Agent {
    /// The option to take. `None` if the agent can form no opinion, which counts as a blind move.
    fn choose(&mut self, choice: Choice<'_, '_>) -> Result<Option<Decision>, Halt>;

    /// By option, the chance that [`Self::choose`] would take it now. `None` if the agent cannot say.
    fn odds(&mut self, _choice: &Event<'_>) -> Option<Vec<f64>> {
        None
    }

    /// Follows every event whose audience includes the seat, the seat's own choices too.
    fn observe(&mut self, _event: &Event<'_>, _outcome: usize) {}

    fn start_turn(&mut self, _state: StateKey) {}

    /// The steps of thought taken so far, other than those in the simulator.
    fn work(&self) -> u64 {
        0
    }
}

/// What an agent is given to make one choice.
pub struct Choice<'a, 'm> {
    pub event: &'a Event<'a>,
    /// The options that are not to be taken. Some other is on offer.
    pub denied: &'a [Key],
    /// The seat's own random numbers.
    pub stream: &'a mut Stream,
    pub simulator: Option<&'a mut Simulator<'m>>,
}

#[derive(Clone, Copy)]
pub struct Decision {
    pub option: usize,
    pub relevance: Relevance,
    /// Whether other random numbers could have given another option.
    pub is_random: bool,
}

impl Decision {
    pub fn fixed(option: usize) -> Self {
        Self { option, relevance: Relevance::Unknown, is_random: false }
    }

    pub fn at_random(event: &Event<'_>, stream: &mut Stream) -> Self {
        Self { is_random: true, ..Self::fixed(event.at_random(stream)) }
    }
}

/// What a decision says of how good its option is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relevance {
    /// Some other option is clearly worse.
    Matters,
    Unknown,
    /// Nothing, as when no option would have been a mistake.
    Idle,
}

/// A player as it is seated, with any handicap.
#[derive(Clone)]
pub struct Seat {
    pub player: Arc<dyn Player>,
    /// The chance of a random move in place of the player's own.
    pub error: f64,
    /// The choices that it makes at random at the start of each game.
    pub opening: u32,
    pub bias: Option<Bias>,
}

impl Seat {
    pub fn of(player: impl Player + 'static) -> Self {
        Self { player: Arc::new(player), error: 0.0, opening: 0, bias: None }
    }

    pub fn biased(&self, bias: Bias) -> Self {
        Self { bias: Some(bias), ..self.clone() }
    }
}

/// What a diagnosis makes a player do about some options, wherever there are others too.
#[derive(Clone)]
pub enum Bias {
    Always(OptionSet),
    Never(OptionSet),
}

impl Bias {
    /// The options of a choice that the player may not take. They are never all that it has.
    pub fn denied_in(&self, choice: &Event<'_>) -> Vec<Key> {
        let (Self::Always(options) | Self::Never(options)) = self;
        let (members, mut others) = (options.offered_in(choice), choice.keys());
        others.retain(|key| !members.contains(key));
        match self {
            _ if members.is_empty() || others.is_empty() => Vec::new(),
            Self::Always(_) => others,
            Self::Never(_) => members,
        }
    }
}
