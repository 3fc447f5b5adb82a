//! Options that are always right, or never. What skilled players take says which to suspect, and a
//! player who must take one, or may not, shows on the same deals what it is worth.

use itertools::{Itertools, chain};

use super::inquiry::{Inquiry, Tell};
use super::lab::within;
use super::notes::Notes;
use super::plan::{FOR_OPTIONS, Skill};
use super::usage::Usage;
use crate::digits::Digits;
use crate::game::{Diagnosis, Fault, FaultKind, Stop};
use crate::stats::Evidence;
use crate::tabletop::agent::{Bias, Random, Seat};

/// A dead option is taken in less than this share of the choices that matter: the first for a search,
/// the second for perfect play.
const NEXT_TO_NEVER: [f64; 2] = [0.05, 0.02];
/// A dead option is also taken less than this many times as often as a random player would take it.
const OF_CHANCE: f64 = 0.25;
/// An option is suspect if its rate, over a random player's, is above the first or below the second.
const FAVOURED: f64 = 1.25;
const SHUNNED: f64 = 0.85;
const MAX_FAVOURITES: usize = 2;
/// Beside a dominant option, thinking adds no more than this share of what the option does.
const SMALL_BESIDE: f64 = 0.25;
/// The most options that are tried: the first for a search, the second for perfect play.
const MAX_TRIED: [usize; 2] = [4, 12];
const MAX_RECORDED: usize = 5000;

/// The number of faults that are looked for.
pub fn tests(options: &[Usage<'_>], games: &[Notes]) -> usize {
    2 * options.iter().filter(|usage| usage.is_often_offered(games)).count()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Suspicion {
    Dominant,
    Dead,
    None,
}

/// An option that is to be tried.
struct Candidate<'a> {
    number: usize,
    usage: &'a Usage<'a>,
    preference: Evidence,
    /// The preference below which the option counts as next to never taken.
    seldom: f64,
    suspicion: Suspicion,
}

pub fn examine(
    inquiry: &Inquiry<'_>,
    options: &[Usage<'_>],
    diagnosis: &mut Diagnosis,
    tell: &mut Tell<'_>,
) -> Result<(), Stop> {
    diagnosis.options =
        options.iter().take(MAX_RECORDED).map(|usage| usage.record(inquiry)).collect();
    let is_solved = usize::from(inquiry.lab.plan.is_solved());
    let often = options
        .iter()
        .enumerate()
        .take(MAX_RECORDED)
        .filter(|(_, usage)| usage.is_often_offered(inquiry.games));
    let subjects = often.filter_map(|(number, usage)| {
        let preference = inquiry.strictness.share(&usage.preferences())?;
        let seldom = NEXT_TO_NEVER[is_solved].min(OF_CHANCE * usage.by_chance());
        let (share, by_chance) = (preference.estimate.value, usage.by_chance());
        let suspicion = if preference.low > by_chance && share > FAVOURED * by_chance {
            Suspicion::Dominant
        } else if share < if is_solved == 1 { seldom } else { SHUNNED * by_chance } {
            Suspicion::Dead
        } else {
            Suspicion::None
        };
        Some(Candidate { number, usage, preference, seldom, suspicion })
    });
    let share = |subject: &Candidate<'_>| subject.preference.estimate.value;
    let mut subjects = subjects.sorted_by(|a, b| share(b).total_cmp(&share(a))).collect_vec();
    let favourites = subjects.iter_mut().filter(|subject| subject.suspicion == Suspicion::Dominant);
    favourites.skip(MAX_FAVOURITES).for_each(|subject| subject.suspicion = Suspicion::None);
    let rank = |subject: &Candidate<'_>| match subject.suspicion {
        Suspicion::Dominant => -share(subject),
        Suspicion::Dead => share(subject) / subject.usage.by_chance(),
        Suspicion::None => subject.number as f64,
    };
    subjects.sort_by(|a, b| a.suspicion.cmp(&b.suspicion).then(rank(a).total_cmp(&rank(b))));
    let suspects = subjects.iter().filter(|subject| subject.suspicion != Suspicion::None).count();
    // With no suspect to need the effort, the commonest options are tried.
    let wanted = if is_solved == 1 || suspects == 0 { subjects.len() } else { suspects };
    let tried = &subjects[..wanted.min(MAX_TRIED[is_solved])];

    let effort = FOR_OPTIONS * inquiry.lab.plan.effort / tried.len() as f64;
    let mut doubtful = Vec::from_iter(
        subjects[tried.len().min(suspects)..suspects].iter().map(|subject| subject.usage.text),
    );
    for subject in tried {
        let (preference, effort) = match (&inquiry.lab.plan.skill, subject.suspicion) {
            (Skill::Fallible { reviewer, .. }, Suspicion::Dead) => {
                (subject.usage.review(inquiry, &*reviewer.player, effort / 2.0)?, effort / 2.0)
            }
            _ => (Some(subject.preference), effort),
        };
        let experiments = Experiments::play(inquiry, subject, effort)?;
        let record = &mut diagnosis.options[subject.number];
        let [always, never] = [&experiments.always, &experiments.never]
            .map(|scores| experiments.gain_when_offered(inquiry, scores));
        (record.always, record.never) =
            (always.map(|gain| gain.estimate), never.map(|gain| gain.estimate));
        let ruling = match subject.suspicion {
            Suspicion::Dominant => dominance(inquiry, subject, &experiments),
            Suspicion::Dead => [preference, always, never]
                .into_iter()
                .flatten()
                .collect_array()
                .map(|evidence| deadness(inquiry, subject, evidence)),
            Suspicion::None => continue,
        };
        match ruling.unwrap_or(Ruling::Doubtful) {
            Ruling::Guilty(mut fault) => {
                fault.subject = Some(subject.usage.text.to_owned());
                tell(&mut fault, subject.usage.game_with_most(|offer| offer.contested));
                diagnosis.faults.push(*fault);
            }
            Ruling::Doubtful => doubtful.push(subject.usage.text),
            Ruling::Cleared => {}
        }
    }
    let unsure = |subject: &&Candidate<'_>| {
        subject.suspicion == Suspicion::None && subject.preference.low < subject.seldom
    };
    let doubtful =
        chain(doubtful, subjects.iter().filter(unsure).map(|subject| subject.usage.text))
            .collect_vec();
    match doubtful[..] {
        [] => {}
        [option] => diagnosis.doubt(format!("that '{option}' is too strong or too weak")),
        [option, ..] => diagnosis.doubt(format!(
            "that one of {} options, such as '{option}', is too strong or too weak",
            doubtful.len()
        )),
    }
    Ok(())
}

/// By game, one seat's score: as it was, and with each way of treating an option.
#[derive(Default)]
struct Experiments {
    is_offered: Vec<bool>,
    skilled: Vec<f64>,
    always: Vec<f64>,
    never: Vec<f64>,
    /// For a player who always takes the option, and otherwise plays at random.
    mindless: Vec<f64>,
}

impl Experiments {
    fn play(inquiry: &Inquiry<'_>, subject: &Candidate<'_>, effort: f64) -> Result<Self, Stop> {
        let (key, seats, skilled) =
            (subject.usage.key, subject.usage.seats(), &inquiry.lab.plan.skilled);
        let on_one_deal = |game: usize| {
            let (notes, seat) = (&inquiry.games[game], seats[game % seats.len()]);
            let (offered, taken) =
                notes.offers.get(&(seat, key)).map_or((0, 0), |offer| (offer.offered, offer.taken));
            let (score, mut steps) = (inquiry.scale.score(&notes.record, seat), 0);
            // Where the bias would change no choice, the game is the skilled game again.
            let mut with = |player: &Seat, bias: Bias, bites: bool| {
                let subject = &player.biased(bias);
                let (score, spent) =
                    if bites { inquiry.score(game, seat, subject, skilled)? } else { (score, 0) };
                steps += spent;
                Ok::<_, Stop>(score)
            };
            let always = with(skilled, Bias::Always(key), taken < offered)?;
            let never = with(skilled, Bias::Never(key), taken > 0)?;
            let mindless = with(
                &Seat::of(Random),
                Bias::Always(key),
                subject.suspicion == Suspicion::Dominant,
            )?;
            Ok::<_, Stop>(((offered > 0, score, always, never, mindless), steps))
        };
        let (is_offered, skilled, always, never, mindless) =
            within(effort, inquiry.games.len(), on_one_deal)?.into_iter().multiunzip();
        Ok(Self { is_offered, skilled, always, never, mindless })
    }

    /// Up to its first offer a game is the same with any bias, so leaving out those with none is fair.
    fn gain_when_offered(&self, inquiry: &Inquiry<'_>, scores: &[f64]) -> Option<Evidence> {
        let offered = |scores: &[f64]| {
            scores
                .iter()
                .zip(&self.is_offered)
                .filter(|pair| *pair.1)
                .map(|pair| *pair.0)
                .collect_vec()
        };
        inquiry.gain(&offered(scores), &offered(&self.skilled))
    }
}

enum Ruling {
    Guilty(Box<Fault>),
    Doubtful,
    Cleared,
}

fn dominance(
    inquiry: &Inquiry<'_>,
    subject: &Candidate<'_>,
    experiments: &Experiments,
) -> Option<Ruling> {
    let lead = inquiry.gain(&experiments.mindless, &experiments.never)?;
    let thought = inquiry.gain(&experiments.skilled, &experiments.mindless)?;
    let (margin, digits) = (inquiry.scale.margin(), inquiry.scale.digits());
    let allowed = margin.max(SMALL_BESIDE * lead.estimate.value);
    Some(if lead.low > margin && thought.high < allowed {
        let clause = format!("always taking '{}' is about as good as any plan", subject.usage.text);
        let evidence = format!(
            "A player who always takes it, and thinks of nothing else, gains {} on a skilled one who is denied it. Thinking adds {}.",
            digits.gain(lead.estimate),
            digits.gain(thought.estimate)
        );
        Ruling::Guilty(Box::new(Fault {
            evidence,
            ..Fault::new(FaultKind::DominantOption, lead.estimate, clause)
        }))
    } else if lead.high > margin && thought.low < allowed {
        Ruling::Doubtful
    } else {
        Ruling::Cleared
    })
}

fn deadness(
    inquiry: &Inquiry<'_>,
    subject: &Candidate<'_>,
    [preference, always, never]: [Evidence; 3],
) -> Ruling {
    let (margin, digits) = (inquiry.scale.margin(), inquiry.scale.digits());
    if preference.high < subject.seldom && never.low > -margin && always.high < 0.0 {
        let never_word = if preference.estimate.value == 0.0 { "never" } else { "next to never" };
        let clause = format!("'{}' is {never_word} worth taking", subject.usage.text);
        let evidence = format!(
            "Where the choice matters, skilled players take it {} of the time. Never taking it changes a player's result by {}, and always taking it by {}.",
            Digits::fixed(true, 1).estimate(preference.estimate),
            digits.gain(never.estimate),
            digits.gain(always.estimate)
        );
        Ruling::Guilty(Box::new(Fault {
            evidence,
            ..Fault::new(FaultKind::DeadOption, preference.estimate, clause)
        }))
    } else if preference.low < subject.seldom && never.high > -margin && always.low < 0.0 {
        Ruling::Doubtful
    } else {
        Ruling::Cleared
    }
}
