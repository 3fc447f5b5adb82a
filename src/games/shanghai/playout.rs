//! Trials: deal, let the policy play to the end, and measure.

use std::ops::Range;
use std::sync::Arc;

use super::Slot;
use super::board::Board;
use super::dealer::Dealer;
use super::layout::MAX_TILES;
use super::policy::{Player, Policy, Random};
use super::replay::replay;
use super::scan::{self, Job, Scanner};
use super::table::{Pair, Table};
use crate::game::{
    Better, Columns, Declaration, Metric, Parameter, Replay, Sampler, Scale, Settings,
};
use crate::input::Problem;
use crate::random::{Purpose, Stream, Trial};

/// Games played by turns on one thread, so that one's wait for memory is another's work.
const LANES: usize = 4;

const TRACK_CENTRE: Parameter<bool> =
    Parameter::flag("track_centre", false, "measure the move at which each centre slot goes")
        .also_spelt("track_center");

pub fn parameters() -> Vec<Declaration> {
    vec![TRACK_CENTRE.declare()]
}

pub const METRICS: [Metric; 4] = [
    Metric::new("cleared", Scale::Rate, "every tile was taken").better(Better::Higher),
    Metric::new("pairs", Scale::Whole, "pairs taken by the end").better(Better::Higher),
    Metric::new("opening_pairs", Scale::Whole, "matching free pairs before the first move"),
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
        Ok(Self { policy: Policy::read(settings, &board), board, dealer, tracked })
    }

    /// Plays the trials, and shows `finish` each game as it ends, in no particular order.
    pub fn play(&self, seed: u64, trials: Range<u64>, finish: &mut dyn FnMut(&Played<'_>)) {
        let kinds = self.board.tiles().div_ceil(4);
        let playout = self;
        match &self.policy {
            Policy::Random => {
                scan::dispatch(kinds, Batch { playout, player: Random, seed, trials, finish })
            }
            Policy::Weighted(player) => {
                scan::dispatch(kinds, Batch { playout, player, seed, trials, finish })
            }
        }
    }
}

/// One game, under way or over.
pub struct Played<'a> {
    pub number: u64,
    pub table: Table<'a>,
    stream: Stream,
    opening_pairs: u32,
    moves: [Pair; MAX_TILES / 2],
}

impl Played<'_> {
    pub fn moves(&self) -> &[Pair] {
        &self.moves[..self.table.removed()]
    }

    #[inline(always)]
    fn start(&mut self, dealer: &Dealer, trial: Trial, scanner: impl Scanner) {
        self.table.lay(
            #[inline(always)]
            |deal| dealer.deal(trial, deal),
        );
        (self.number, self.stream) = (trial.number, trial.stream(Purpose::Seat(0)));
        self.opening_pairs = self.table.view(scanner).pair_count();
    }

    /// Notes the next move, if there is one.
    #[inline(always)]
    fn choose(&mut self, player: &mut impl Player, scanner: impl Scanner) -> bool {
        let view = self.table.view(scanner);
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
        let (Playout { board, dealer, .. }, seed) = (self.playout, self.seed);
        let mut games = Vec::with_capacity(LANES);
        for number in self.trials.by_ref().take(LANES) {
            let trial = Trial { seed, number };
            let mut game = Played {
                number,
                table: Table::new(board),
                stream: trial.stream(Purpose::Seat(0)),
                opening_pairs: 0,
                moves: [[0; 2]; _],
            };
            game.start(dealer, trial, scanner);
            games.push(game);
        }
        while !games.is_empty() {
            let mut lane = 0;
            while let Some(game) = games.get_mut(lane) {
                if game.choose(&mut self.player, scanner) {
                    lane += 1;
                    continue;
                }
                (self.finish)(game);
                match self.trials.next() {
                    Some(number) => game.start(dealer, Trial { seed, number }, scanner),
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
        METRICS[..3].iter().cloned().chain(moves).collect()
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
            let usual = [
                game.table.is_cleared().into(),
                game.table.removed() as f64,
                game.opening_pairs.into(),
            ];
            rows.set(
                first_row + (game.number - trials.start) as usize,
                usual.into_iter().chain(self.tracked.iter().map(taken_at)),
            );
        });
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        let mut shown = None;
        self.play(trial.seed, trial.number..trial.number + 1, &mut |game| {
            shown = Some(replay(&self.board, &game.table.deal().by_slot(), game.moves()))
        });
        shown
    }

    fn default_trials(&self) -> Option<u64> {
        self.dealer.default_trials()
    }
}
