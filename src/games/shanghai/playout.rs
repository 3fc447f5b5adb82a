//! Trials: deal, let the policy play to the end, and measure.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::board::Board;
use super::dealer::Dealer;
use super::hold::Grip;
use super::layout::MAX_TILES;
use super::policy::{Lookahead, Player, Policy, Random, Studied};
use super::replay::replay;
use super::scan::{self, Job, Scanner};
use super::table::{Pair, Table};
use super::view::View;
use super::{PLAYED, Slot};
use crate::game::{
    Better, Columns, Declaration, Metric, Parameter, Replay, Sampler, Scale, Settings,
};
use crate::input::Problem;
use crate::random::{Purpose, Stream, Trial};

/// Games played by turns on one thread, so that one's wait for memory is another's work.
const LANES: usize = 4;

const RESHUFFLES: Parameter<usize> = Parameter::whole(
    "reshuffles",
    0..=1000,
    Some(0),
    "how often a stuck player may shuffle the remaining tiles",
)
.for_methods(PLAYED);
const TRACK_CENTRE: Parameter<bool> =
    Parameter::flag("track_centre", false, "measure the move at which each centre slot goes")
        .also_spelt("track_center")
        .for_methods(PLAYED);
const TRACK_TOP: Parameter<bool> =
    Parameter::flag("track_top", false, "measure how the tiles under the last slot match")
        .for_methods(PLAYED);

pub fn parameters() -> Vec<Declaration> {
    vec![RESHUFFLES.declare(), TRACK_CENTRE.declare(), TRACK_TOP.declare()]
}

pub const METRICS: [Metric; 6] = [
    Metric::new("cleared", Scale::Rate, "every tile was taken").better(Better::Higher),
    Metric::new("pairs", Scale::Whole, "pairs taken by the end").better(Better::Higher),
    Metric::new("opening_pairs", Scale::Whole, "matching free pairs before the first move"),
    Metric::new("shuffled", Scale::Whole, "with reshuffles: how many were used")
        .better(Better::Lower),
    Metric::new(
        "pairs_under_top",
        Scale::Whole,
        "with track_top: matching pairs among the tiles that the last slot lies on",
    ),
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
        let under = board.sites[board.tiles() - 1]
            .links()
            .iter()
            .filter(|link| link.grip == Grip::ABOVE)
            .map(|link| link.slot);
        let under_top = settings.get(&TRACK_TOP).then(|| under.collect());
        Ok(Self {
            policy: Policy::read(settings, &board)?,
            board,
            dealer,
            reshuffles: settings.get(&RESHUFFLES),
            under_top,
            tracked,
        })
    }

    /// Plays the trials, and shows `finish` each game as it ends, in no particular order.
    pub fn play(&self, seed: u64, trials: Range<u64>, finish: &mut dyn FnMut(&Played<'_>)) {
        let (kinds, playout) = (self.board.tiles().div_ceil(4), self);
        match &self.policy {
            Policy::Random => {
                scan::dispatch(kinds, Batch { playout, player: Random, seed, trials, finish })
            }
            Policy::Weighted(weighted) if weighted.has_only_studied_features() => scan::dispatch(
                kinds,
                Batch { playout, player: Studied(weighted), seed, trials, finish },
            ),
            Policy::Weighted(player) => {
                scan::dispatch(kinds, Batch { playout, player, seed, trials, finish })
            }
            Policy::Formula(scored) => scan::dispatch(
                kinds,
                Batch { playout, player: scored.player(), seed, trials, finish },
            ),
            Policy::Lookahead { expert, worlds } => scan::dispatch(
                kinds,
                Batch {
                    playout,
                    player: Lookahead::new(&self.board, expert, *worlds),
                    seed,
                    trials,
                    finish,
                },
            ),
        }
    }
}

/// One game, under way or over.
pub struct Played<'a> {
    pub number: u64,
    pub table: Table<'a>,
    stream: Stream,
    opening_pairs: u32,
    pairs_under_top: usize,
    /// The number of pairs taken before each reshuffle.
    reshuffles: Vec<usize>,
    moves: [Pair; MAX_TILES / 2],
}

impl Played<'_> {
    pub fn moves(&self) -> &[Pair] {
        &self.moves[..self.table.removed()]
    }

    #[inline(always)]
    fn start(&mut self, playout: &Playout, trial: Trial, scanner: impl Scanner) {
        self.table.lay(
            #[inline(always)]
            |deal| playout.dealer.deal(trial, deal),
        );
        (self.number, self.stream) = (trial.number, trial.stream(Purpose::Seat(0)));
        self.opening_pairs = View::new(&self.table, scanner).pair_count();
        let kinds = playout.under_top.iter().flatten().map(|&slot| self.table.kind(slot));
        self.pairs_under_top = kinds.tuple_combinations().filter(|(a, b)| a == b).count();
        self.reshuffles.clear();
    }

    /// Shuffles a game that is stuck, if it may be.
    fn reshuffle(&mut self, seed: u64, allowed: usize) -> bool {
        let may = self.reshuffles.len() < allowed && !self.table.is_cleared();
        if may {
            let mut streams = Trial { seed, number: self.number }.stream(Purpose::Aside(0));
            self.reshuffles.iter().for_each(|_| _ = streams.word());
            self.table.shuffle(|hold| !hold.is_gone(), &mut streams.fork());
            self.reshuffles.push(self.table.removed());
        }
        may
    }

    /// Notes the next move, if there is one.
    #[inline(always)]
    fn choose(&mut self, player: &mut impl Player, scanner: impl Scanner) -> bool {
        let view = View::new(&self.table, scanner);
        if view.is_stuck() {
            return false;
        }
        self.moves[self.table.removed() % (MAX_TILES / 2)] = player.choose(view, &mut self.stream);
        true
    }

    #[inline(always)]
    fn make_move(&mut self) {
        self.table.take(self.moves[self.table.removed() % (MAX_TILES / 2)]);
    }
}

struct Batch<'a, P> {
    playout: &'a Playout,
    player: P,
    seed: u64,
    trials: Range<u64>,
    finish: &'a mut dyn FnMut(&Played<'_>),
}

impl<P: Player> Job for Batch<'_, P> {
    type Output = ();

    #[inline(always)]
    fn run(mut self, scanner: impl Scanner) {
        let (playout, seed) = (self.playout, self.seed);
        let mut games = Vec::with_capacity(LANES);
        for number in self.trials.by_ref().take(LANES) {
            let trial = Trial { seed, number };
            let mut game = Played {
                number,
                table: Table::new(&playout.board),
                stream: trial.stream(Purpose::Seat(0)),
                opening_pairs: 0,
                pairs_under_top: 0,
                reshuffles: Vec::new(),
                moves: [[0; 2]; _],
            };
            game.start(playout, trial, scanner);
            games.push(game);
        }
        while !games.is_empty() {
            let mut lane = 0;
            while let Some(game) = games.get_mut(lane) {
                if game.choose(&mut self.player, scanner) {
                    lane += 1;
                    continue;
                }
                if game.reshuffle(seed, playout.reshuffles) {
                    continue;
                }
                (self.finish)(game);
                match self.trials.next() {
                    Some(number) => game.start(playout, Trial { seed, number }, scanner),
                    None => drop(games.swap_remove(lane)),
                }
            }
            for game in &mut games {
                game.make_move();
            }
        }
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
        let wanted = [true, true, true, self.reshuffles > 0, self.under_top.is_some()];
        METRICS
            .into_iter()
            .zip(wanted)
            .filter_map(|(metric, wanted)| wanted.then_some(metric))
            .chain(moves)
            .collect()
    }

    fn sample(&self, seed: u64, trials: Range<u64>, rows: &mut Columns) {
        let first_row = rows.extend_missing((trials.end - trials.start) as usize);
        self.play(seed, trials.clone(), &mut |game| {
            let taken_at = |slot: &Slot| {
                game.moves()
                    .iter()
                    .position(|pair| pair.contains(slot))
                    .map_or(f64::NAN, |index| (index + 1) as f64)
            };
            let optional = [
                (self.reshuffles > 0).then_some(game.reshuffles.len() as f64),
                self.under_top.as_ref().map(|_| game.pairs_under_top as f64),
            ];
            let usual = [
                game.table.is_cleared().into(),
                game.table.removed() as f64,
                game.opening_pairs.into(),
            ];
            rows.set(
                first_row + (game.number - trials.start) as usize,
                usual
                    .into_iter()
                    .chain(optional.into_iter().flatten())
                    .chain(self.tracked.iter().map(taken_at)),
            );
        });
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        let mut shown = None;
        self.play(trial.seed, trial.number..trial.number + 1, &mut |game| {
            shown = Some(replay(
                &self.board,
                &game.table.deal().by_slot(),
                game.moves(),
                &game.reshuffles,
            ))
        });
        shown
    }

    fn setup(&self, trial: Trial) -> Option<String> {
        Some(self.dealer.line(&self.board, trial))
    }

    fn default_trials(&self) -> Option<u64> {
        self.dealer.default_trials()
    }
}
