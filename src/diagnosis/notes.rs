//! Reads a skilled game again, and notes what each seat was offered, took and drew.

use std::ops::RangeInclusive;

use indexmap::IndexMap;
use itertools::{Itertools, chain};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::cards::{Catalogue, Draws, Exposure};
use super::glossary::{Glossary, Reference, Subject, Term};
use super::lab::Lab;
use super::plan::Cast;
use super::story::{Beat, Story};
use crate::game::Stop;
use crate::tabletop::{Action, Engine, Event, Halt, OptionId, Record, Witness};

/// The most subjects that are noted of one game.
const MAX_OFFERS: usize = 1000;
/// The most events of a game that is played again in part.
const MAX_EVENTS: u32 = 5000;
/// The glossary is brought up to date after so many games, whatever the threads.
const GAMES_AT_ONCE: usize = 256;
/// A card that is preferred to one that costs so much more is a bargain. Any card would lose to one
/// that is dearer still.
const DEARER_BY: RangeInclusive<f64> = 2.0..=3.0;

pub struct Notes<'a> {
    pub story: &'a Story,
    pub record: Record,
    pub events: u32,
    pub offers: Vec<(Subject, Offer)>,
    pub draws: Vec<Exposure>,
    /// `None` for a game that is unfinished, or too long.
    pub stages: Option<Stages>,
}

/// One subject, in one seat's choices among several.
#[derive(Default)]
pub struct Offer {
    pub seat: usize,
    pub offered: u32,
    /// In each third of the seat's choices.
    pub taken: [u32; 3],
    /// The offers in choices that may have mattered.
    pub contested: u32,
    /// How many of those were taken.
    pub preferred: u32,
    /// How many of those a random player would have taken, on average.
    pub by_chance: f32,
    /// The offers beside some other option that names no card.
    pub beside_plain: u32,
    /// The offers in which the dearest card cost [somewhat more](DEARER_BY), and how many of those were taken.
    pub beside_dearer: u32,
    pub over_dearer: u32,
    /// Whether the seat had drawn the card when it was first offered.
    pub was_dealt: bool,
}

impl Offer {
    pub fn times(&self) -> u32 {
        self.taken.iter().sum()
    }
}

/// The number of events before each of a game's turns, or each of its choices if those are more.
pub struct Stages {
    pub starts: Vec<u32>,
    pub unit: &'static str,
}

/// Reads the stories of games by the lab's rules.
pub fn read<'a>(
    lab: Lab<'_>,
    catalogue: &Catalogue,
    stories: &'a [Story],
) -> Result<(Vec<Notes<'a>>, Glossary), Stop> {
    let (mut games, mut glossary) = (Vec::new(), Glossary::default());
    let nobody = Cast::random(lab.game.players());
    for stories in stories.chunks(GAMES_AT_ONCE) {
        let read = |story: &'a Story| {
            let reference = Reference { catalogue, known: &glossary, news: Glossary::default() };
            let mut reader = Reader::new(story.beats(), reference, lab.game.players());
            let played = lab.probe(nobody.seats(story.trial), story.trial, &mut reader)?;
            Ok::<_, Stop>(reader.finish(story, played.record))
        };
        for game in stories.par_iter().map(read).collect::<Vec<_>>() {
            let (notes, news) = game?;
            games.push(notes);
            glossary.absorb(news);
        }
    }
    Ok((games, glossary))
}

struct Reader<'a, I> {
    beats: I,
    reference: Reference<'a>,
    /// Whether the choice under way is known not to matter.
    is_idle: bool,
    offers: IndexMap<(usize, Subject), Offer, FxBuildHasher>,
    /// By seat and by choice, the positions in `offers` of what it took.
    taken: Vec<Vec<Vec<usize>>>,
    draws: Draws,
    events: u32,
    turns: Vec<u32>,
    choices: Vec<u32>,
}

/// One distinct option of a choice.
struct Entry {
    option: OptionId,
    card_use: Option<Subject>,
}

impl<'a, I> Reader<'a, I> {
    fn new(beats: I, reference: Reference<'a>, players: usize) -> Self {
        let (offers, draws, turns, choices) = Default::default();
        let taken = vec![Vec::new(); players];
        Self { beats, reference, is_idle: false, offers, taken, draws, events: 0, turns, choices }
    }

    fn finish(mut self, story: &Story, record: Record) -> (Notes<'_>, Glossary) {
        for choices in &self.taken {
            for (choice, taken) in choices.iter().enumerate() {
                taken
                    .iter()
                    .for_each(|&place| self.offers[place].taken[3 * choice / choices.len()] += 1);
            }
        }
        // No turn follows the last.
        self.turns.pop();
        let stages = match self.choices.len() > self.turns.len() {
            true => Stages { starts: self.choices, unit: "choices" },
            false => Stages { starts: self.turns, unit: "turns" },
        };
        let notes = Notes {
            story,
            events: self.events,
            offers: self.offers.into_iter().map(|((_, subject), offer)| (subject, offer)).collect(),
            draws: self.draws.finish(),
            stages: (self.events < MAX_EVENTS && !record.scores.is_empty()).then_some(stages),
            record,
        };
        (notes, self.reference.news)
    }

    /// The distinct options of a choice, which the glossary then has unless it is full.
    fn entries(&mut self, choice: &Event<'_>) -> Vec<Entry> {
        let Action::Choice { options, .. } = choice.action else { return Vec::new() };
        let (decision, Reference { catalogue, known, news }) =
            (choice.decision(), &mut self.reference);
        let distinct = choice.keys().into_iter().enumerate().unique_by(|&(_, key)| key);
        let entry = |(index, key)| {
            let option = OptionId { decision, key };
            let new = || Term {
                text: choice.label(index).into(),
                mention: catalogue.mention(options, index, decision),
            };
            let term = match known.terms.get(&option) {
                None if !known.is_full() => Some(&*news.terms.entry(option).or_insert_with(new)),
                term => term,
            };
            Entry { option, card_use: term.and_then(Term::card_use) }
        };
        distinct.map(entry).collect()
    }

    fn note_choice(&mut self, seat: usize, choice: &Event<'_>, outcome: usize) {
        let entries = self.entries(choice);
        if entries.len() == 1 {
            return;
        }
        self.choices.push(self.events);
        let chosen = choice.key(outcome);
        let chosen = entries.iter().find(|entry| entry.option.key == chosen);
        let plain = entries.iter().filter(|entry| entry.card_use.is_none()).count();
        let uses = entries.iter().filter_map(|entry| entry.card_use).counts();
        // The order must not depend on the hashes.
        let distinct_uses = entries.iter().filter_map(|entry| entry.card_use).unique();
        let options = entries.iter().map(|entry| Subject::Option(entry.option));
        let mut taken = Vec::new();
        for subject in chain(distinct_uses, options) {
            let members = uses.get(&subject).copied().unwrap_or(1);
            let is_known = self.offers.contains_key(&(seat, subject));
            if members == entries.len() || (self.offers.len() == MAX_OFFERS && !is_known) {
                continue;
            }
            let is_taken = chosen.is_some_and(|entry| {
                subject == Subject::Option(entry.option) || Some(subject) == entry.card_use
            });
            let gaps = uses.keys().filter_map(|&other| self.gap_in_cost(other, subject));
            let has_dearer = gaps.reduce(f64::max).is_some_and(|gap| DEARER_BY.contains(&gap));
            let was_dealt = !is_known && self.has_dealt(seat, subject);
            let slot = self.offers.entry((seat, subject));
            taken.extend(is_taken.then_some(slot.index()));
            let offer = slot.or_insert_with(|| Offer { seat, was_dealt, ..Offer::default() });
            offer.offered += 1;
            offer.beside_plain += u32::from(plain > 1);
            if !self.is_idle {
                offer.contested += 1;
                offer.preferred += u32::from(is_taken);
                offer.by_chance += members as f32 / entries.len() as f32;
                offer.beside_dearer += u32::from(has_dearer);
                offer.over_dearer += u32::from(has_dearer && is_taken);
            }
        }
        self.taken[seat].push(taken);
    }

    fn has_dealt(&self, seat: usize, subject: Subject) -> bool {
        let Subject::Use { card, .. } = subject else { return false };
        let offered =
            (0..self.taken.len()).filter(|&other| self.offers.contains_key(&(other, subject)));
        self.draws.has_dealt(seat, card, offered.count())
    }

    /// How much more one subject's card costs than another's, if they do the same with them.
    fn gap_in_cost(&self, one: Subject, other: Subject) -> Option<f64> {
        let (Subject::Use { card, action }, Subject::Use { card: cheap, action: same }) =
            (one, other)
        else {
            return None;
        };
        let cost =
            |card: usize| self.reference.catalogue.cards[card].cost().filter(|_| action == same);
        Some(cost(card)? - cost(cheap)?)
    }
}

impl<I: Iterator<Item = Beat>> Witness for Reader<'_, I> {
    fn dictate(&mut self, event: &Event<'_>) -> Option<usize> {
        let beat = self.beats.next()?;
        self.is_idle = beat.is_idle;
        Some(beat.outcome.min(event.len() - 1))
    }

    fn event(&mut self, event: &Event<'_>, outcome: usize) -> Result<(), Halt> {
        match event.action {
            Action::Choice { seat, .. } => {
                self.draws.note_chooser(seat);
                self.note_choice(seat, event, outcome);
            }
            Action::Draw { items } => {
                self.draws.note(
                    &mut self.reference,
                    items,
                    outcome,
                    event.audience,
                    self.taken.len(),
                );
            }
            _ => {}
        }
        self.events += 1;
        Ok(())
    }

    fn after_turn(&mut self, _: u32, _: &mut dyn Engine) -> Result<(), Halt> {
        self.turns.push(self.events);
        Ok(())
    }
}
