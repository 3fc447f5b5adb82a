//! Options that are always right, or never. What skilled players take says which to suspect, and a
//! player who must take one, or may not, shows on the same deals what it is worth.
//!
//! An option that names a card is judged with that card, in `cards`.

use itertools::Itertools;

use super::effect::{Effects, Rule};
use super::glossary::Subject;
use super::inquiry::{Inquiry, Tell};
use super::lab::each;
use super::notes::Offer;
use super::plan::Skill;
use super::shares::{FOR_DOUBTS, FOR_TESTS};
use super::usage::{SecondOpinion, Usage};
use crate::digits::Digits;
use crate::game::{Diagnosis, Fault, FaultKind, OptionRecord, Stop};
use crate::stats::Evidence;
use crate::tabletop::CallSite;

/// An option is tested if this share of the games offer it.
const OFTEN: f64 = 0.1;
/// An option is suspect if its rate, over a random player's, is above the first or below the second.
const FAVOURED: f64 = 1.25;
const SHUNNED: f64 = 0.85;
/// Beside a dominant option, thinking adds no more than this share of what the option does.
const SMALL_BESIDE: f64 = 0.25;
/// A decision with more options than this offers moves or combinations, which nobody designed one by one.
const MAX_DESIGNED: usize = 30;
const ALL_BUT_ALWAYS: f64 = 0.99;
const MAX_RECORDED: usize = 5000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Suspicion {
    Dominant,
    Dead,
    None,
}

/// An option that is tested.
pub struct Case<'a> {
    /// Its position among the options.
    number: usize,
    pub usage: &'a Usage<'a>,
    /// How often it is taken where the choice matters. For a neglected one, by whoever looked again.
    preference: Option<Evidence>,
    suspicion: Suspicion,
    effects: Effects,
}

/// The options of the skilled games, the most often offered first.
pub struct Options<'a> {
    all: Vec<&'a Usage<'a>>,
    cases: Vec<Case<'a>>,
}

fn decision(usage: &Usage<'_>) -> Option<CallSite> {
    match usage.subject {
        Subject::Option(option) => option.decision,
        Subject::Use { .. } => None,
    }
}

fn is_option(usage: &&Usage<'_>) -> bool {
    matches!(usage.subject, Subject::Option(_))
}

fn is_tested(usage: &Usage<'_>) -> bool {
    usage.reach() >= OFTEN
}

/// How much of the effort a subject gets. An option that names a card is tested again with that card.
fn weight(usage: &Usage<'_>) -> f64 {
    match (usage.subject, &usage.term.mention) {
        (Subject::Use { .. }, _) => 2.0,
        (_, Some(_)) => 0.2,
        (_, None) => 1.0,
    }
}

/// The number of faults that are looked for.
pub fn tests(usages: &[Usage<'_>]) -> usize {
    2 * usages.iter().filter(|usage| usage.term.mention.is_none() && is_tested(usage)).count()
}

impl<'a> Options<'a> {
    /// Tries every option that is offered often enough. `share` is that of the effort.
    pub fn test(inquiry: &Inquiry<'_>, usages: &'a [Usage<'a>], share: f64) -> Result<Self, Stop> {
        let all = usages.iter().filter(is_option).take(MAX_RECORDED).collect_vec();
        let tested =
            all.iter().copied().enumerate().filter(|(_, usage)| is_tested(usage)).collect_vec();
        let total: f64 = tested.iter().map(|(_, usage)| weight(usage)).sum();
        let cases = each(&tested, |&(number, usage)| {
            let preference = inquiry.yardstick.share(&usage.preferences());
            let suspicion =
                preference.map_or(Suspicion::None, |share| suspect(inquiry, usage, share, &all));
            let mut case =
                Case { number, usage, preference, suspicion, effects: Effects::default() };
            case.effects = case.tried_further(inquiry, "option", share * weight(usage) / total)?;
            Ok(case)
        })?;
        Ok(Self { all, cases })
    }

    /// Those that the skilled players shun, and that may be dead.
    pub fn neglected(&self) -> impl Iterator<Item = &'a Usage<'a>> {
        self.cases.iter().filter(|case| case.suspicion == Suspicion::Dead).map(|case| case.usage)
    }

    /// Gives the options that have a fault.
    pub fn judge(
        mut self,
        inquiry: &Inquiry<'_>,
        second_opinion: &SecondOpinion<'_>,
        diagnosis: &mut Diagnosis,
        tell: &mut Tell<'_>,
    ) -> Result<Vec<&'a Usage<'a>>, Stop> {
        for case in self.cases.iter_mut().filter(|case| case.suspicion == Suspicion::Dead) {
            case.preference = second_opinion(case.usage);
        }
        let is_open = |case: &Case<'_>| {
            case.suspicion != Suspicion::None && matches!(case.rule(inquiry, ""), Ruling::Doubtful)
        };
        let open = self.cases.iter().positions(is_open).collect_vec();
        let share = FOR_DOUBTS / open.len() as f64;
        let further =
            each(&open, |&case| self.cases[case].tried_further(inquiry, "doubtful option", share))?;
        open.into_iter()
            .zip(further)
            .for_each(|(case, effects)| self.cases[case].effects = effects);

        diagnosis.options = self.all.iter().map(|usage| record(inquiry, usage)).collect();
        let (mut guilty, mut doubtful) = (Vec::new(), Vec::new());
        for case in &self.cases {
            let (name, record) =
                (self.name(inquiry, case.usage), &mut diagnosis.options[case.number]);
            let gain = |rule| Some(case.effects.of(inquiry, rule)?.estimate);
            (record.always, record.never) = (gain(Rule::Always), gain(Rule::Never));
            match case.rule(inquiry, &name) {
                Ruling::Guilty(mut fault) => {
                    fault.subject = Some(case.usage.term.text.to_string());
                    let game = case.usage.clearest_game(fault.kind == FaultKind::DominantOption);
                    tell(&mut fault, game, Some(case.usage));
                    diagnosis.faults.push(*fault);
                    guilty.push(case.usage);
                }
                Ruling::Doubtful => doubtful.push(name),
                Ruling::Cleared => diagnosis.sentences.extend(case.if_irresistible(inquiry, &name)),
            }
        }
        match &doubtful[..] {
            [] => {}
            [option] => diagnosis.doubt(format!("that {option} is too strong or too weak")),
            [option, ..] => diagnosis.doubt(format!(
                "that one of {} options, such as {option}, is too strong or too weak",
                doubtful.len()
            )),
        }
        Ok(guilty)
    }

    /// An option in a sentence, with its decision if another has the same text.
    fn name(&self, inquiry: &Inquiry<'_>, usage: &Usage<'_>) -> String {
        let text = &usage.term.text;
        let has_namesake =
            self.all.iter().any(|other| other.term.text == *text && other.subject != usage.subject);
        match decision(usage).filter(|_| has_namesake) {
            Some(site) => format!("'{text}' at {}", inquiry.lab.game.rulebook.name_of(site)),
            None => format!("'{text}'"),
        }
    }
}

/// The share of the effort for testing options, where cards may need the rest.
pub fn share(usages: &[Usage<'_>]) -> f64 {
    let tested = || usages.iter().filter(|usage| is_tested(usage));
    let [options, all] =
        [tested().filter(is_option).map(weight).sum(), tested().map(weight).sum::<f64>()];
    FOR_TESTS * options / all.max(1.0)
}

fn suspect(
    inquiry: &Inquiry<'_>,
    usage: &Usage<'_>,
    preference: Evidence,
    all: &[&Usage<'_>],
) -> Suspicion {
    let (plan, by_chance) = (inquiry.lab.plan, usage.by_chance());
    // A search takes a poor option by mistake more often than it should.
    let is_rough = matches!(plan.skill, Skill::Thinking { reviewer: Some(_) });
    let shunned = if is_rough { SHUNNED * by_chance } else { usage.seldom(plan.is_solved()) };
    match plan.skill {
        Skill::Fixed => Suspicion::None,
        _ if usage.term.mention.is_some() => Suspicion::None,
        _ if preference.low > by_chance && preference.value() > FAVOURED * by_chance => {
            Suspicion::Dominant
        }
        _ if preference.value() < shunned && is_designed(usage, all) => Suspicion::Dead,
        _ => Suspicion::None,
    }
}

/// Whether an option is there to be taken. A decision needs a way to pass when nothing else is on offer,
/// and that need not be any good.
fn is_designed(usage: &Usage<'_>, all: &[&Usage<'_>]) -> bool {
    if decision(usage).is_none() {
        return true;
    }
    let offered = |usage: &Usage<'_>| usage.total(|offer| offer.offered);
    let fellows = all
        .iter()
        .filter(|other| decision(other) == decision(usage) && other.subject != usage.subject);
    let fellows = fellows.filter(|other| other.term.mention.is_none()).collect_vec();
    let is_fallback = usage.total(|offer| offer.beside_plain) == 0
        || fellows.iter().all(|other| offered(other) < offered(usage));
    fellows.len() < MAX_DESIGNED && !is_fallback
}

fn record(inquiry: &Inquiry<'_>, usage: &Usage<'_>) -> OptionRecord {
    let of_takers = |game: usize| {
        let takers = usage.in_game(game).filter(|offer| offer.times() > 0);
        let results = takers.map(|offer| inquiry.result(game, offer.seat));
        results.clone().sum::<f64>() / results.count() as f64
    };
    OptionRecord {
        option: usage.term.text.to_string(),
        decision: decision(usage).map(|site| inquiry.lab.game.rulebook.name_of(site)),
        names_card: usage.term.mention.is_some(),
        offered: usage.total(|offer| offer.offered),
        taken: usage.total(Offer::times),
        takers: inquiry.mean(&(0..inquiry.games.len()).map(of_takers).collect_vec()),
        always: None,
        never: None,
    }
}

enum Ruling {
    Guilty(Box<Fault>),
    Doubtful,
    Cleared,
}

impl Case<'_> {
    fn tried_further(
        &self,
        inquiry: &Inquiry<'_>,
        task: &str,
        share: f64,
    ) -> Result<Effects, Stop> {
        let rules: &[Rule] = match self.suspicion {
            Suspicion::Dominant => &[Rule::Always, Rule::Never, Rule::Mindless],
            _ => &[Rule::Always, Rule::Never],
        };
        let play = |effort| self.effects.clone().extended(inquiry, self.usage, rules, effort);
        inquiry.lab.task((task, self.number), share, play)
    }

    /// `name` is the option's in a sentence.
    fn rule(&self, inquiry: &Inquiry<'_>, name: &str) -> Ruling {
        let ruling = match self.suspicion {
            Suspicion::Dominant => self.dominance(inquiry, name),
            Suspicion::Dead => self.deadness(inquiry, name),
            Suspicion::None => return Ruling::Cleared,
        };
        ruling.unwrap_or(Ruling::Doubtful)
    }

    /// A remark on an option that nobody turns down, though it is no whole plan.
    fn if_irresistible(&self, inquiry: &Inquiry<'_>, name: &str) -> Option<String> {
        self.preference
            .filter(|share| self.suspicion == Suspicion::Dominant && share.low > ALL_BUT_ALWAYS)?;
        let worth = self.effects.lead(inquiry, None, Rule::Never)?;
        (worth.low > 2.0 * inquiry.scale.margin()).then(|| {
            let (noun, worth) = (inquiry.scale.noun(), inquiry.scale.digits().gain(worth.estimate));
            format!("Skilled players take {name} whenever they can, and being allowed to changes their {noun} by {worth}.")
        })
    }

    fn dominance(&self, inquiry: &Inquiry<'_>, name: &str) -> Option<Ruling> {
        let lead = self.effects.lead(inquiry, Some(Rule::Mindless), Rule::Never)?;
        let thought = self.effects.lead(inquiry, None, Rule::Mindless)?;
        let (margin, digits) = (inquiry.scale.margin(), inquiry.scale.digits());
        let allowed = margin.max(SMALL_BESIDE * lead.value());
        Some(if lead.low > margin && thought.high < allowed {
            let clause = format!("always taking {name} is about as good as any plan");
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

    fn deadness(&self, inquiry: &Inquiry<'_>, name: &str) -> Option<Ruling> {
        let (always, never) =
            (self.effects.of(inquiry, Rule::Always)?, self.effects.of(inquiry, Rule::Never)?);
        let (margin, digits) = (inquiry.scale.margin(), inquiry.scale.fine_digits());
        let (preference, seldom) =
            (self.preference?, self.usage.seldom(inquiry.lab.plan.is_solved()));
        // However seldom it is taken, an option whose loss is felt has its use.
        Some(if never.estimate.bounds().1 < 0.0 {
            Ruling::Cleared
        } else if preference.high < seldom && never.low > -margin && always.high < 0.0 {
            let never_word = if preference.value() == 0.0 { "never" } else { "next to never" };
            let clause = format!("{name} is {never_word} worth taking");
            let who = match inquiry.lab.plan.skill {
                Skill::Thinking { reviewer: None } => {
                    "even players who were made to practise with it"
                }
                _ => "skilled players",
            };
            let evidence = format!(
                "Where the choice matters, {who} take it {} of the time. Never taking it changes a player's result by {}, and always taking it by {}.",
                Digits::fixed(true, 1).estimate(preference.estimate),
                digits.gain(never.estimate),
                digits.gain(always.estimate)
            );
            Ruling::Guilty(Box::new(Fault {
                evidence,
                ..Fault::new(FaultKind::DeadOption, preference.estimate, clause)
            }))
        } else if preference.low < seldom && never.high > -margin && always.low < 0.0 {
            Ruling::Doubtful
        } else {
            Ruling::Cleared
        })
    }
}
