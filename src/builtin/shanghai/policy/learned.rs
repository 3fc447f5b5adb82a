//! The policies that ask a network: `learned`, and `master`, which also searches.

use std::sync::Arc;

use super::chooser::PairChooser;
use super::weighted::Weighted;
use super::weights::Weights;
use crate::builtin::shanghai::board::Board;
use crate::builtin::shanghai::fair::{Choice, HolderMap, Moves, Relaxed, Sight};
use crate::builtin::shanghai::learned::{Critic, Network, Search, argmax};
use crate::builtin::shanghai::tableau::Pair;
use crate::builtin::shanghai::view::View;
use crate::game::{Parameter, Settings};
use crate::input::Problem;
use crate::random::Stream;

pub const WEIGHTS_FILE: Parameter<Arc<str>> = Parameter::file(
    "weights_file",
    &[],
    "weights from `playlab train`, in place of the built-in ones",
);

pub const WORLDS: Parameter<usize> = Parameter::whole(
    "worlds",
    1..=10_000,
    Some(32),
    "the guesses at the hidden tiles that the best moves are judged in",
)
.titled("guesses")
.counting("guess");

pub fn network(settings: &Settings<'_>) -> Result<Arc<Network>, Problem> {
    let Some(name) = settings.optional(&WEIGHTS_FILE) else { return Ok(Network::preset()) };
    let read = || Network::from_bytes(&name, &settings.files.read_binary(&name)?);
    settings.once(&name, read).map_err(|problem| settings.blame(&WEIGHTS_FILE, problem))
}

pub struct Learned<'a> {
    critic: Critic<'a>,
    relaxed: Relaxed<'a>,
    moves: Moves,
    /// The worlds that the search samples; 0 for no search.
    worlds: usize,
    /// The fallback for positions in which every move is lost, on which the network was not
    /// trained.
    expert: Box<Weighted>,
}

impl<'a> Learned<'a> {
    pub fn new(board: &'a Board, network: &'a Network, worlds: usize) -> Self {
        Self {
            critic: Critic::new(network, board),
            relaxed: Relaxed::new(HolderMap::new(board)),
            moves: Moves::default(),
            worlds,
            expert: Weighted::new(board, &Weights::expert()),
        }
    }

    /// `None` if every move is lost.
    fn best(&mut self, sight: &Sight<'_>, stream: &mut Stream) -> Option<Pair> {
        let Self { critic, relaxed, moves, worlds, .. } = self;
        if let Some(&harmless) = moves.list(sight).first() {
            return Some(harmless);
        }
        relaxed.drop_lost(sight, moves);
        let choice = Choice { sight, moves };
        let index = match (moves.all().len(), *worlds) {
            (0 | 1, _) => 0,
            (_, 0) => argmax(critic.judge(choice).chances()),
            (_, worlds) => Search { critic, relaxed, choice, worlds }.run(stream),
        };
        moves.all().get(index).map(|best| best.pair)
    }
}

impl PairChooser for Learned<'_> {
    fn choose(&mut self, view: View<'_>, stream: &mut Stream) -> Pair {
        self.best(&Sight::seen(&view), stream).unwrap_or_else(|| self.expert.choose(view, stream))
    }
}
