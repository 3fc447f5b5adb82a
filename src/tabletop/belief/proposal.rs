//! How the hidden events of an imagined game are made to fall.

use crate::random::Stream;
use crate::tabletop::event::{Action, Event};

/// A bold sample gives each side of a `chance` at least this probability.
const BOLD_CHANCE: f64 = 0.25;

/// A proposal, in the sense of importance sampling: it picks outcomes, and says what weight makes up
/// for its not picking them as the rules do.
pub enum Proposal<'a> {
    /// As the rules do.
    Prior,
    /// As the rules do in half of the samples. The other half are bold: they make rare causes common. The
    /// mixture keeps every weight below 2 (Hesterberg 1995).
    Defensive {
        is_bold: bool,
        /// The probability of the outcomes so far in a bold sample, over their true probability.
        ratio: f64,
    },
    /// Each way in turn, over many games.
    Exhaustive(&'a mut Odometer),
}

impl Proposal<'_> {
    pub fn defensive(stream: &mut Stream) -> Self {
        Self::Defensive { is_bold: stream.below(2) == 0, ratio: 1.0 }
    }

    pub fn outcome(&mut self, event: &Event<'_>, stream: &mut Stream) -> usize {
        match (self, event.action) {
            (_, Action::Chance { probability: 0.0 | 1.0 }) => event.at_random(stream),
            (Self::Exhaustive(odometer), _) => {
                odometer.turn(event.len(), |outcome| event.chance_of(outcome))
            }
            (Self::Defensive { is_bold, ratio }, Action::Chance { probability }) => {
                let bold = probability.clamp(BOLD_CHANCE, 1.0 - BOLD_CHANCE);
                let happens = stream.unit() < if *is_bold { bold } else { probability };
                *ratio *=
                    if happens { bold / probability } else { (1.0 - bold) / (1.0 - probability) };
                happens.into()
            }
            _ => event.at_random(stream),
        }
    }

    /// One of `count` twins, each as likely.
    pub fn twin(&mut self, count: usize, stream: &mut Stream) -> usize {
        match self {
            Self::Exhaustive(odometer) => odometer.turn(count, |_| 1.0 / count as f64),
            _ => stream.below(count),
        }
    }

    pub fn log_weight(&self) -> f64 {
        match self {
            Self::Prior => 0.0,
            Self::Defensive { ratio, .. } => -libm::log(ratio.midpoint(1.0)),
            Self::Exhaustive(odometer) => libm::log(odometer.chance),
        }
    }
}

/// Counts through every way in which some events can fall, where each may decide which come next.
pub struct Odometer {
    /// For each event, its outcome and how many it has.
    wheels: Vec<(usize, usize)>,
    read: usize,
    /// The probability of the outcomes read so far.
    chance: f64,
}

impl Odometer {
    pub fn new() -> Self {
        Self { wheels: Vec::new(), read: 0, chance: 1.0 }
    }

    fn turn(&mut self, outcomes: usize, chance_of: impl FnOnce(usize) -> f64) -> usize {
        if self.read == self.wheels.len() {
            self.wheels.push((0, outcomes));
        }
        let outcome = self.wheels[self.read].0.min(outcomes - 1);
        (self.read, self.chance) = (self.read + 1, self.chance * chance_of(outcome));
        outcome
    }

    /// The number of ways, if all are like this one (Knuth 1975).
    pub fn estimate(&self) -> usize {
        self.wheels.iter().fold(1, |ways, &(_, outcomes)| ways.saturating_mul(outcomes))
    }

    /// Moves on to the next way. Returns false after the last.
    pub fn advance(&mut self) -> bool {
        (self.read, self.chance) = (0, 1.0);
        while self.wheels.pop_if(|(outcome, outcomes)| *outcome + 1 == *outcomes).is_some() {}
        self.wheels.last_mut().map(|(outcome, _)| *outcome += 1).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tabletop::event::Audience;
    use crate::tabletop::testing;

    fn event(action: Action<'_>) -> Event<'_> {
        testing::event(action, Audience::NOBODY)
    }

    #[test]
    fn an_odometer_gives_each_way_once_with_its_chance() {
        let (mut odometer, mut ways) = (Odometer::new(), Vec::new());
        loop {
            let mut proposal = Proposal::Exhaustive(&mut odometer);
            let first = proposal
                .outcome(&event(Action::Chance { probability: 0.25 }), &mut testing::stream(0));
            let second = proposal
                .outcome(&event(Action::Roll { sides: 1 + first }), &mut testing::stream(0));
            ways.push((first, second, (8.0 * libm::exp(proposal.log_weight())).round()));
            if !odometer.advance() {
                break;
            }
        }
        assert_eq!(ways, [(0, 0, 6.0), (1, 0, 1.0), (1, 1, 1.0)]);
    }

    #[test]
    fn a_rare_cause_is_met_often_and_keeps_its_chance() {
        let (mut stream, mut met, mut weight) = (testing::stream(0), 0, 0.0);
        for _ in 0..10_000 {
            let mut proposal = Proposal::defensive(&mut stream);
            if proposal.outcome(&event(Action::Chance { probability: 1e-6 }), &mut stream) == 1 {
                (met, weight) = (met + 1, weight + libm::exp(proposal.log_weight()));
            }
        }
        assert!(met > 1000 && (weight / 10_000.0 / 1e-6 - 1.0).abs() < 0.1, "{met}, {weight}");
    }
}
