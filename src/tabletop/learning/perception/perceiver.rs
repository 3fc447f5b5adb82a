//! Gathers the features of one choice.

use std::rc::Rc;

use super::describe::{Describer, Detail};
use super::feature::{Feature, Sign, Tag, bracket};
use super::memory::{Memory, Sighting};
use super::options::Context;
use super::ranks::Ranks;
use super::schema::Schema;
use super::sites::Sites;
use crate::tabletop::event::{Action, Event};
use crate::tabletop::key::Key;
use crate::tabletop::sketch::{MAX_ENTRIES, Sketch};

/// The critic sees only the length of a longer list, since reading every deck would be slow.
const MAX_SECRET_ENTRIES: usize = 12;
/// With more options than this, which ones are offered is not part of the position.
const MAX_OFFERED: usize = 64;

/// The features of one choice.
#[derive(Default)]
pub struct Percept {
    /// By option as the rules list them, its key.
    pub keys: Vec<Key>,
    /// The distinct options, each with its first index in the rules' list. They are sorted by key, since
    /// the rules' order could give a secret away.
    pub options: Vec<(Key, usize)>,
    pub position: Vec<Sign>,
    /// For the critic, which never chooses: the whole state.
    pub secrets: Vec<Sign>,
    /// Those of all the distinct options, and where each option's end.
    pub of_options: Vec<Sign>,
    pub option_ends: Vec<usize>,
}

impl Percept {
    /// The place among the distinct options of one in the rules' list.
    pub fn distinct(&self, option: usize) -> usize {
        self.options.partition_point(|&(key, _)| key < self.keys[option])
    }

    /// How often the rules list an option.
    pub fn copies(&self, option: usize) -> usize {
        self.keys.iter().filter(|&&key| key == self.keys[option]).count()
    }
}

/// The workspace of perception.
#[derive(Default)]
pub struct Perceiver {
    pub percept: Percept,
    sketch: Sketch,
    sites: Sites,
    option: Sites,
    describer: Describer,
    ranks: Ranks,
}

impl Perceiver {
    /// The parts of the rules' values that have been read.
    pub fn work(&self) -> u64 {
        self.sketch.work
    }

    pub fn sight(&mut self, event: &Event<'_>, outcome: usize) -> Rc<Sighting> {
        Rc::new(Sighting::of(event, outcome, &mut self.sketch))
    }

    /// Fills in all of the percept but its secrets.
    pub fn perceive(&mut self, choice: &Event<'_>, memory: &Memory, schema: &Schema) {
        self.describe_position(choice, memory, schema);
        self.describe_options(choice, memory.seat, schema);
    }

    fn describe_position(&mut self, choice: &Event<'_>, memory: &Memory, schema: &Schema) {
        let Self { percept: Percept { position, secrets, .. }, sketch, sites, describer, .. } =
            self;
        let (seat, mut roots) = (memory.seat, Vec::new());
        sites.all.clear();
        for (age, sighting) in memory.recent.iter().enumerate() {
            let heading = sighting.heading(schema, seat).and(Tag::Recent).and(age);
            for (value, kind) in sighting.values() {
                roots.push((
                    sites.add(value, &sighting.parts, (heading.and(kind), kind), schema, seat),
                    0.5,
                ));
            }
        }
        let shown = sites.all.len();
        sketch.start(MAX_ENTRIES);
        let mut add = |tag, value, sketch: &Sketch| {
            let root = Feature::of(tag);
            roots.push((sites.add(value, &sketch.parts, (root, root), schema, seat), 1.0));
        };
        if let Action::Choice { seen, .. } = choice.action
            && seen.len() > 0
        {
            add(Tag::Seen, seen.sketch(0, sketch), sketch);
        }
        if let Some(state) = choice.shown_to(seat).state {
            sketch.skip_repeats();
            add(Tag::State, state.sketch(sketch, &schema.constants), sketch);
        }
        sites.index();
        position.clear();
        describer.clear();
        let choices = Feature::of(Tag::Choices);
        position.extend([
            Feature::of(Tag::Seat).and(seat).at(1.0),
            choices.amount(memory.choices as f32),
            choices.and(bracket(memory.choices as f32)).at(0.5),
        ]);
        secrets.clear();
        for (range, strength) in roots {
            let first = position.len();
            describer.describe(sites, range.clone(), (Detail::Full, strength), position);
            if range.start >= shown && choice.informed.has(seat) {
                let amounts = position[first..].iter().filter(|sign| sign.is_amount);
                secrets.extend(
                    amounts.map(|sign| Sign { feature: sign.feature.and(Tag::Secret), ..*sign }),
                );
            }
        }
    }

    fn describe_options(&mut self, choice: &Event<'_>, seat: usize, schema: &Schema) {
        let Self { percept, sketch, sites, option, ranks, .. } = self;
        let Action::Choice { options: values, .. } = choice.action else { return };
        let Percept { keys, options, position, of_options, option_ends, .. } = percept;
        keys.clear();
        keys.extend(values.keys());
        options.clear();
        options.extend(keys.iter().copied().zip(0..));
        options.sort_unstable();
        options.dedup_by_key(|&mut (key, _)| key);
        of_options.clear();
        option_ends.clear();
        let (context, root) = (Context::new(sites), Feature::of(Tag::Option));
        let strength = if options.len() > 12 { 0.3 } else { 1.0 };
        for &(key, index) in options.iter() {
            sketch.start(MAX_ENTRIES);
            let value = values.sketch(index, sketch);
            option.all.clear();
            option.add(value, &sketch.parts, (root, root.and(0)), schema, seat);
            let name = if option.all[0].shape.is_player { option.all[0].value } else { key.into() };
            if options.len() <= MAX_OFFERED {
                position.push(name.and(Tag::Offered).at(strength));
            }
            // A word or a small number is already named by its only term.
            let is_rounded =
                option.all[0].number().is_some_and(|number| bracket(number) as f32 != number);
            if option.all[0].is_table() || key != value.look || is_rounded {
                of_options.push(name.and(Tag::Option).at(1.0));
            }
            context.describe(option, of_options);
            ranks.note(option, of_options);
            option_ends.push(of_options.len());
        }
        ranks.fill(of_options);
    }

    /// Completes the percept's secrets. This ends the use of the position's sites.
    pub fn peek(&mut self, choice: &Event<'_>, seat: usize, schema: &Schema) {
        self.describe_state(choice, seat, schema);
        // What an amount is worth can depend on the seat, as one side's points do.
        let secrets = &mut self.percept.secrets;
        for at in (0..secrets.len()).filter(|_| schema.players > 1) {
            let sign = secrets[at];
            secrets
                .extend(sign.is_amount.then(|| Sign { feature: sign.feature.and(seat), ..sign }));
        }
    }

    /// Adds the whole state to the secrets, unless the chooser was shown it.
    fn describe_state(&mut self, choice: &Event<'_>, seat: usize, schema: &Schema) {
        let Self { percept, sketch, sites, describer, .. } = self;
        let Some(state) = choice.state.filter(|_| !choice.informed.has(seat)) else { return };
        sketch.start(MAX_SECRET_ENTRIES);
        let state = state.sketch(sketch, &schema.constants);
        sites.all.clear();
        let names = (Feature::of(Tag::Secret), Feature::of(Tag::State));
        let range = sites.add(state, &sketch.parts, names, schema, seat);
        sites.index();
        describer.describe(sites, range, (Detail::Rough, 0.5), &mut percept.secrets);
    }
}
