//! The methods for games with lies or deduction: sampling, replays, and enumeration for few
//! players.

use std::iter::repeat_n;
use std::ops::Range;

use strum::VariantArray;

use super::Scenario;
use super::belief::Belief;
use super::playthrough::{Deal, Event, Playthrough};
use super::public::{Claim, News, Public, SeatSet, each};
use crate::builtin::werewolf::exact::{PathDice, Paths};
use crate::builtin::werewolf::metrics::{METRICS, row};
use crate::builtin::werewolf::scene::{claim_to_see, ending, seated, with_claims};
use crate::builtin::werewolf::village::Card;
use crate::game::{
    Answer, Board, Columns, Computation, Metric, Monitor, Quantity, Replay, Sampler, Stop,
};
use crate::random::{Purpose, Stream, Trial};

/// The most ways that a game may go in the exact method. Above `MAX_EXACT_PLAYERS` there are always
/// more.
const MAX_PATHS: u64 = 20_000_000;
const MAX_EXACT_PLAYERS: usize = 9;
const TOO_LARGE: &str =
    "With lies or deduction this table can go too many ways to compute; simulate it instead.";

impl Scenario {
    pub(super) fn pack(&self) -> Vec<Card> {
        Card::VARIANTS
            .iter()
            .flat_map(|&card| repeat_n(card, self.cards[card as usize].into()))
            .collect()
    }

    /// Shuffles a fresh `pack`, and gives the stream for the rest of the game.
    pub(super) fn deal(&self, trial: Trial, pack: &mut [Card]) -> (Deal, Stream) {
        let mut dice = trial.stream(Purpose::Chance);
        dice.shuffle(pack);
        (Deal::new(pack.iter().copied()), dice)
    }
}

impl Sampler for Scenario {
    fn metrics(&self) -> Vec<Metric> {
        METRICS.into()
    }

    fn sample(
        &self,
        seed: u64,
        trials: Range<u64>,
        rows: &mut Columns,
        _: Monitor<'_>,
    ) -> Result<(), Stop> {
        let (mut belief, fresh, mut pack) = (Belief::new(self), self.pack(), Vec::new());
        for number in trials {
            pack.clone_from(&fresh);
            let (deal, mut dice) = self.deal(Trial { seed, number }, &mut pack);
            rows.push(row(Playthrough::new(self, deal, &mut belief, &mut dice).play(&mut |_| {})));
        }
        Ok(())
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        let mut pack = self.pack();
        let (deal, mut dice) = self.deal(trial, &mut pack);
        let scene = |public: &Public, is_night: bool| {
            let players =
                pack.iter().enumerate().map(|(seat, &card)| (card, public.living >> seat & 1 == 1));
            let claims = public.claims.iter().filter(|claim| claim.seat != 0);
            let claims = claims.map(|claim| claim_board(claim, &deal));
            Some(with_claims(seated(players.collect(), is_night, true), claims))
        };
        let (mut replay, mut day) = (Replay::default(), 0);
        let mut last = Public { living: SeatSet::MAX, ..Public::default() };
        replay.push("the village gathers", || scene(&last, false));
        let end =
            Playthrough::new(self, deal, &mut Belief::new(self), &mut dice).play(&mut |event| {
                match event {
                    Event::Lynched(seat, public, chances) => {
                        (day, last) =
                            (day + 1, Public { living: public.living & !seat, ..*public });
                        let chance = chances.map_or(String::new(), |chances| {
                            format!(
                                ", with a {:.0}% chance of being a wolf",
                                100.0 * chances[seat.ilog2() as usize]
                            )
                        });
                        replay.push(
                            format!("day {day}: {} is lynched{chance}", who(seat, &deal)),
                            || scene(&last, false),
                        );
                    }
                    Event::Morning(news) => {
                        let victim = if news.killed == 0 {
                            "nobody".to_owned()
                        } else {
                            who(news.killed, &deal)
                        };
                        let night = Public { living: news.now.living, ..news.at_nightfall };
                        replay.push(format!("night: {victim} is killed"), || scene(&night, true));
                        last = news.now;
                        morning(news, &deal)
                            .into_iter()
                            .for_each(|line| replay.push(line, || scene(&last, false)));
                    }
                }
            });
        replay.push(ending(end.0), || scene(&last, false));
        Some(replay.with_row(row(end)))
    }
}

fn who(seat: SeatSet, deal: &Deal) -> String {
    format!("player {} ({})", seat.ilog2() + 1, deal.card(seat).name())
}

fn claim_board(claim: &Claim, deal: &Deal) -> Board {
    let report = |seat: usize| {
        let is_accused = claim.accused >> seat & 1 == 1;
        (seat, is_accused, is_accused == (deal.card(1 << seat) == Card::Wolf))
    };
    let reports = each(claim.accused | claim.cleared).map(report);
    claim_to_see(claim.seat.ilog2() as usize, deal.card(claim.seat) == Card::Seer, reports)
}

fn morning(news: &News, deal: &Deal) -> Vec<String> {
    let (night, now) = (&news.at_nightfall, &news.now);
    let verdict = |is_wolf: bool| if is_wolf { "a wolf" } else { "human" };
    let mut lines = Vec::from_iter(
        each(now.innocent & !night.innocent)
            .map(|seat| format!("morning: {} comes forward", who(1 << seat, deal))),
    );
    lines.extend(news.was_wolf.map(|was_wolf| {
        format!("morning: a medium says that the lynched player was {}", verdict(was_wolf))
    }));
    for claim in news.fresh().claims {
        let report = |seat: usize| {
            format!(
                "morning: {}, as the seer, calls player {} {}",
                who(claim.seat, deal),
                seat + 1,
                verdict(claim.accused >> seat & 1 == 1)
            )
        };
        lines.extend(each(claim.accused | claim.cleared).map(report));
    }
    lines
}

impl Computation for Scenario {
    fn metrics(&self) -> Vec<Metric> {
        METRICS.into()
    }

    /// No rule favours a seat, so one deal stands for all.
    fn compute(&self, monitor: Monitor<'_>) -> Result<Answer, Stop> {
        let (pack, mut belief, mut paths, mut means) =
            (self.pack(), Belief::new(self), Paths::default(), [0.0; 2]);
        let (deal, mut done) = (Deal::new(pack.iter().copied()), 0.0);
        for path in 1..if pack.len() <= MAX_EXACT_PLAYERS { MAX_PATHS } else { 0 } {
            let mut dice = PathDice::<f64>::new(&mut paths);
            let row = row(Playthrough::new(self, deal, &mut belief, &mut dice).play(&mut |_| {}));
            let chance = dice.chance.numerator / dice.chance.denominator;
            means.iter_mut().zip(row).for_each(|(mean, value)| *mean += chance * value);
            done += chance;
            if !paths.advance() {
                return Ok(Answer::new(means.map(|mean| Quantity::Float(mean / done))));
            }
            if path.is_multiple_of(1 << 18) {
                monitor.report(done)?;
                // At this pace the budget would run out many times over.
                if path as f64 > 4.0 * done * MAX_PATHS as f64 {
                    break;
                }
            }
        }
        Ok(Answer::unsolved(TOO_LARGE))
    }
}
