//! Options that are always right, or never. What skilled players take says which to suspect, and a
//! player who must take one, or may not, shows on the same deals what it is worth.

use indexmap::IndexMap;
use itertools::{Itertools, chain};

use super::lab::{Inquiry, Tell, within};
use super::notes::{Notes, Offer};
use super::plan::FOR_OPTIONS;
use super::review;
use crate::digits::Digits;
use crate::game::{Diagnosis, Fault, FaultKind, OptionRecord, Stop};
use crate::stats::{Evidence, Tally};
use crate::tabletop::lineup::{Bias, Player};
use crate::tabletop::{Key, Rulebook};

/// An option is often offered if this share of the games have it.
const OFTEN: f64 = 0.1;
/// A dead option is taken in fewer of the choices that matter than this, by a search and by perfect
/// play, and in fewer than this share of those in which a random player would take it.
const NEXT_TO_NEVER: [f64; 2] = [0.05, 0.02];
const OF_CHANCE: f64 = 0.25;
/// An option is suspect if it is taken this much more often than by chance, or this much less.
const FAVOURED: f64 = 1.25;
const SHUNNED: f64 = 0.85;
const MAX_FAVOURITES: usize = 2;
/// Beside a dominant option, thinking adds no more than this share of what the option does.
const SMALL_BESIDE: f64 = 0.25;
/// The most that are tried, where play is costly and where it is perfect.
const MAX_TRIED: [usize; 2] = [4, 12];
const MAX_RECORDED: usize = 5000;

/// One option in all the games.
pub struct Usage<'a> {
    pub key: Key,
    pub text: &'a str,
    /// Each with its game and its seat, in order of games.
    offers: Vec<(usize, usize, &'a Offer)>,
}

/// The most often offered first.
pub fn tally(games: &[Notes]) -> Vec<Usage<'_>> {
    let mut options = IndexMap::new();
    for (game, notes) in games.iter().enumerate() {
        for (&(seat, key), offer) in &notes.offers {
            let usage = options.entry(key).or_insert_with(|| Usage {
                key,
                text: &offer.text,
                offers: Vec::new(),
            });
            usage.offers.push((game, seat, offer));
        }
    }
    let rank =
        |usage: &Usage<'_>| std::cmp::Reverse(usage.total(|offer| offer.offered.into()) as u64);
    options.into_values().sorted_by_cached_key(rank).collect()
}

/// The number of faults that are looked for.
pub fn tests(options: &[Usage<'_>], games: &[Notes]) -> usize {
    2 * options.iter().filter(|usage| usage.is_often_offered(games)).count()
}

impl<'a> Usage<'a> {
    fn total(&self, of: impl Fn(&Offer) -> f64) -> f64 {
        self.offers.iter().map(|(.., offer)| of(offer)).sum()
    }

    /// A game's choices hang together, so each game counts once.
    fn by_game(&self) -> impl Iterator<Item = &[(usize, usize, &'a Offer)]> {
        self.offers.chunk_by(|a, b| a.0 == b.0)
    }

    fn is_often_offered(&self, games: &[Notes]) -> bool {
        self.by_game().count() as f64 >= OFTEN * games.len() as f64
    }

    /// In each game, how often it was taken in the choices that may have mattered.
    fn preferences(&self) -> Vec<f64> {
        let share = |offers: &[(usize, usize, &Offer)]| {
            let sum = |of: fn(&Offer) -> u32| {
                f64::from(offers.iter().map(|(.., offer)| of(offer)).sum::<u32>())
            };
            sum(|offer| offer.preferred) / sum(|offer| offer.contested)
        };
        self.by_game().map(share).collect()
    }

    /// How often a deep search takes it where the choice matters.
    fn review<R: Rulebook>(
        &self,
        inquiry: &Inquiry<'_, R>,
        effort: f64,
    ) -> Result<Option<Evidence>, Stop> {
        let one_seat =
            |offers: &[(usize, usize, &Offer)]| (offers[0].0, offers[offers[0].0 % offers.len()].1);
        let offers = self.by_game().map(one_seat).collect_vec();
        Ok(inquiry.strictness.share(&review::preferences(inquiry, self.key, &offers, effort)?))
    }

    /// How often a random player would take it.
    pub fn by_chance(&self) -> f64 {
        self.total(|offer| offer.by_chance) / self.total(|offer| offer.contested.into())
    }

    /// The seats that are ever offered it.
    pub fn seats(&self) -> Vec<usize> {
        self.offers.iter().map(|&(_, seat, _)| seat).sorted().dedup().collect()
    }

    /// The game with the most of something.
    fn game_with_most(&self, of: impl Fn(&Offer) -> u32) -> usize {
        self.offers
            .iter()
            .take(100)
            .rev()
            .max_by_key(|(.., offer)| of(offer))
            .map_or(0, |&(game, ..)| game)
    }

    fn record<R>(&self, inquiry: &Inquiry<'_, R>) -> OptionRecord {
        let score_of_takers = |offers: &[(usize, usize, &Offer)]| {
            let takers = offers.iter().filter(|(.., offer)| offer.taken > 0);
            let scores =
                takers.filter_map(|&(game, seat, _)| inquiry.games[game].record.scores.get(seat));
            scores.clone().sum::<f64>() / scores.count() as f64
        };
        let tally = if inquiry.scale.has_shares { Tally::share } else { Tally::real };
        OptionRecord {
            option: self.text.to_owned(),
            offered: self.total(|offer| offer.offered.into()) as u64,
            taken: self.total(|offer| offer.taken.into()) as u64,
            takers: tally(&self.by_game().map(score_of_takers).collect_vec()).estimate(),
            always: None,
            never: None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Suspicion {
    Dominant,
    Dead,
    None,
}

/// An option that is to be tried.
struct Subject<'a> {
    number: usize,
    usage: &'a Usage<'a>,
    preference: Evidence,
    /// The preference below which it is next to never taken.
    seldom: f64,
    suspicion: Suspicion,
}

pub fn examine<R: Rulebook>(
    inquiry: &Inquiry<'_, R>,
    options: &[Usage<'_>],
    diagnosis: &mut Diagnosis,
    tell: &mut Tell<'_>,
) -> Result<(), Stop> {
    diagnosis.options =
        options.iter().take(MAX_RECORDED).map(|usage| usage.record(inquiry)).collect();
    let is_solved = usize::from(inquiry.lab.plan.solution.is_some());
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
        Some(Subject { number, usage, preference, seldom, suspicion })
    });
    let share = |subject: &Subject<'_>| subject.preference.estimate.value;
    let mut subjects = subjects.sorted_by(|a, b| share(b).total_cmp(&share(a))).collect_vec();
    let favourites = subjects.iter_mut().filter(|subject| subject.suspicion == Suspicion::Dominant);
    favourites.skip(MAX_FAVOURITES).for_each(|subject| subject.suspicion = Suspicion::None);
    let rank = |subject: &Subject<'_>| match subject.suspicion {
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
        let needs_review = subject.suspicion == Suspicion::Dead && is_solved == 0;
        let effort = if needs_review { effort / 2.0 } else { effort };
        let preference = if needs_review {
            subject.usage.review(inquiry, effort)?
        } else {
            Some(subject.preference)
        };
        let outcomes = Outcomes::play(inquiry, subject, effort)?;
        let record = &mut diagnosis.options[subject.number];
        let [always, never] = [&outcomes.always, &outcomes.never]
            .map(|scores| outcomes.gain_when_offered(inquiry, scores));
        (record.always, record.never) =
            (always.map(|gain| gain.estimate), never.map(|gain| gain.estimate));
        let ruling = match subject.suspicion {
            Suspicion::Dominant => dominance(inquiry, subject, &outcomes),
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
    let unsure = |subject: &&Subject<'_>| {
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
struct Outcomes {
    is_offered: Vec<bool>,
    skilled: Vec<f64>,
    always: Vec<f64>,
    never: Vec<f64>,
    /// It always takes the option, and otherwise plays at random.
    mindless: Vec<f64>,
}

impl Outcomes {
    fn play<R: Rulebook>(
        inquiry: &Inquiry<'_, R>,
        subject: &Subject<'_>,
        effort: f64,
    ) -> Result<Self, Stop> {
        let (key, seats, skilled) =
            (subject.usage.key, subject.usage.seats(), inquiry.lab.plan.skilled);
        let on_one_deal = |game: usize| {
            let (notes, seat) = (&inquiry.games[game], seats[game % seats.len()]);
            let (offered, taken) =
                notes.offers.get(&(seat, key)).map_or((0, 0), |offer| (offer.offered, offer.taken));
            let (score, mut steps) = (inquiry.scale.score(&notes.record, seat), 0);
            // A game in which the bias would never bite is the skilled game again.
            let mut with = |player: Player, bias: Bias, bites: bool| {
                let subject = Player { bias: Some(bias), ..player };
                let (score, spent) =
                    if bites { inquiry.score(game, seat, subject, skilled)? } else { (score, 0) };
                steps += spent;
                Ok::<_, Stop>(score)
            };
            let always = with(Player::of(skilled), Bias::Always(key), taken < offered)?;
            let never = with(Player::of(skilled), Bias::Never(key), taken > 0)?;
            let mindless =
                with(Player::RANDOM, Bias::Always(key), subject.suspicion == Suspicion::Dominant)?;
            Ok::<_, Stop>(((offered > 0, score, always, never, mindless), steps))
        };
        let (is_offered, skilled, always, never, mindless) =
            within(effort, inquiry.games.len(), on_one_deal)?.into_iter().multiunzip();
        Ok(Self { is_offered, skilled, always, never, mindless })
    }

    /// Up to its first offer a game is the same with any bias, so leaving out those with none is fair.
    fn gain_when_offered<R: Rulebook>(
        &self,
        inquiry: &Inquiry<'_, R>,
        scores: &[f64],
    ) -> Option<Evidence> {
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

fn dominance<R: Rulebook>(
    inquiry: &Inquiry<'_, R>,
    subject: &Subject<'_>,
    outcomes: &Outcomes,
) -> Option<Ruling> {
    let lead = inquiry.gain(&outcomes.mindless, &outcomes.never)?;
    let thought = inquiry.gain(&outcomes.skilled, &outcomes.mindless)?;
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

fn deadness<R>(
    inquiry: &Inquiry<'_, R>,
    subject: &Subject<'_>,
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
