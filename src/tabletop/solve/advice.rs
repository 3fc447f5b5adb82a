//! What a solution says to do, in a few lines, from watching it play itself.

use std::collections::HashMap;

use indexmap::IndexMap;
use itertools::Itertools;

use super::rule::{self, Example, Rule};
use super::solver::Solution;
use crate::digits::Digits;
use crate::english::{count, nth_player, sentence};
use crate::game::{FindingsTable, Monitor};
use crate::random::Trial;
use crate::tabletop::engine::{Engine, Halt};
use crate::tabletop::event::{Action, Event, Fact};
use crate::tabletop::game::Tabletop;
use crate::tabletop::key::Key;
use crate::tabletop::narration::Narrative;
use crate::tabletop::policy::{Policy, Prospect};
use crate::tabletop::recall::{Memory, Recall};
use crate::tabletop::referee::{Referee, Witness};

const GAMES: u64 = 4000;
const MAX_TURNS: u32 = 100_000;
const MAX_ROWS: usize = 16;
const MAX_ROWS_ALIKE: usize = 2;
const MAX_OPTIONS_NAMED: usize = 8;
/// A rarer option is not worth a player's remembering.
const MIN_SHARE: f64 = 0.02;
/// A rule of thumb is given only if it is right this often.
const MIN_AGREEMENT: f64 = 0.8;

/// Sentences, and a table of the commonest choices.
pub fn advise(
    game: &Tabletop,
    solution: &Solution,
    monitor: Monitor<'_>,
) -> Result<(Vec<String>, Option<FindingsTable>), Halt> {
    let seats = vec![solution.seat(); game.players()];
    let mut referee = Referee::new(game, &seats, monitor)?;
    referee.max_turns = MAX_TURNS / 10;
    let mut log = ChoiceLog::new(&solution.policy, seats.len());
    let (mut games, mut turns) = (0, 0);
    while games < GAMES && turns < MAX_TURNS {
        log.start_game();
        turns += referee.play(Trial { seed: 0, number: games }, &mut log)?.turns;
        games += 1;
    }
    let ChoiceLog { mut met, examples, .. } = log;
    met.sort_by(|_, a, _, b| b.times.cmp(&a.times));
    let choices = met.into_values().collect_vec();
    let sentences = match solution.policy.memory {
        Memory::State => rules_of_thumb(&examples, seats.len()),
        Memory::History => mixed_choices(&choices),
    };
    Ok((sentences, table(&choices, games, solution)))
}

/// A situation that was met.
struct CommonChoice {
    seat: usize,
    situation: String,
    times: u64,
    /// From the likeliest option down, and among those never taken from the best down.
    options: Vec<(String, Prospect)>,
}

impl CommonChoice {
    fn taken(&self) -> impl Iterator<Item = &(String, Prospect)> {
        let least = MIN_SHARE.min(self.options[0].1.probability);
        self.options.iter().take_while(move |(_, prospect)| prospect.probability >= least)
    }

    fn advice(&self, memory: Memory) -> String {
        let share = |prospect: &Prospect| Digits::fixed(true, 0).number(prospect.probability);
        let named = self.taken().take(MAX_OPTIONS_NAMED);
        let more = if self.taken().count() > MAX_OPTIONS_NAMED { ", …" } else { "" };
        match (memory, self.taken().count()) {
            (Memory::State, taken) if taken == self.options.len() => "anything".to_owned(),
            (Memory::State, _) | (_, 1) => named.map(|(option, _)| option).join(" or ") + more,
            _ => {
                named.map(|(option, prospect)| format!("{option} {}", share(prospect))).join(", ")
                    + more
            }
        }
    }
}

fn table(choices: &[CommonChoice], games: u64, solution: &Solution) -> Option<FindingsTable> {
    let (memory, digits) = (solution.policy.memory, solution.stakes.digits());
    let row = |choice: &CommonChoice| {
        let mut row =
            vec![(choice.seat + 1).to_string(), choice.situation.clone(), choice.advice(memory)];
        if memory == Memory::State {
            let (_, best) = &choice.options[0];
            let next = choice.options.iter().find(|(_, prospect)| prospect.probability == 0.0);
            let next =
                next.map(|(option, next)| format!("{option}: {}", digits.number(next.value)));
            row.extend([digits.number(best.value), next.unwrap_or_default()]);
        }
        row
    };
    // Where nothing is hidden, a few situations stand for all those with the same advice.
    let mut times_given = HashMap::new();
    let is_news = |choice: &&CommonChoice| {
        let times = times_given.entry((choice.seat, choice.advice(memory))).or_insert(0);
        *times += 1;
        memory == Memory::History || *times <= MAX_ROWS_ALIKE
    };
    let shown = choices
        .iter()
        .filter(is_news)
        .take(MAX_ROWS)
        .sorted_by_key(|choice| (choice.seat, choice.situation.len(), &choice.situation));
    let rows = shown.map(row).collect_vec();
    let headings = ["player", "situation", "take", "to score", "next best"]
        .into_iter()
        .take(rows.first()?.len());
    let which = if choices.len() > rows.len() { "Common situations" } else { "The situations" };
    Some(FindingsTable {
        name: "best_play".to_owned(),
        headings: headings.map(String::from).collect(),
        rows,
        note: Some(format!("{which} in {} games of best play.", count(games))),
    })
}

/// For each player, the commonest situation in which they must keep the other guessing.
fn mixed_choices(choices: &[CommonChoice]) -> Vec<String> {
    let mixed =
        choices.iter().filter(|choice| choice.taken().count() > 1).unique_by(|choice| choice.seat);
    let say = |choice: &CommonChoice| {
        let (player, advice) = (nth_player(choice.seat), choice.advice(Memory::History));
        sentence(&format!("{player} mixes: {advice}, in the situation “{}”", choice.situation))
    };
    mixed.sorted_by_key(|choice| choice.seat).map(say).collect()
}

/// `examples` are by seat. The names in a script's state mean different things to each seat, so
/// the rule is only for the first seat that has choices.
fn rules_of_thumb(examples: &[Vec<Example>], players: usize) -> Vec<String> {
    let Some((seat, examples)) = examples.iter().find_position(|examples| !examples.is_empty())
    else {
        return Vec::new();
    };
    let who = if players > 1 { format!(" for {}", nth_player(seat)) } else { String::new() };
    let opening =
        rule::first_threshold(examples).map(|threshold| format!("At the start{who}: {threshold}."));
    let rule = Rule::learn(examples).filter(|rule| rule.agreement >= MIN_AGREEMENT).map(|rule| {
        let agreement = Digits::fixed(true, 0).number(rule.agreement);
        format!("A rule of thumb{who}: {rule}. Best play agrees in {agreement} of the choices that matter.")
    });
    opening.into_iter().chain(rule).collect()
}

/// Notes each choice of best play.
struct ChoiceLog<'a> {
    policy: &'a Policy,
    recall: Recall,
    narrative: Narrative,
    /// The state's facts at the start of the turn.
    facts: Vec<(String, Fact)>,
    met: IndexMap<Key, CommonChoice>,
    examples: Vec<Vec<Example>>,
}

impl<'a> ChoiceLog<'a> {
    fn new(policy: &'a Policy, players: usize) -> Self {
        let (recall, narrative) = (policy.recall(), Narrative::new(policy.memory));
        let (facts, met) = Default::default();
        let examples = (0..players).map(|_| Vec::new()).collect();
        Self { policy, recall, narrative, facts, met, examples }
    }

    fn start_game(&mut self) {
        self.recall = self.policy.recall();
        self.narrative.told.clear();
        self.facts.clear();
    }
}

impl Witness for ChoiceLog<'_> {
    fn event(&mut self, event: &Event<'_>, outcome: usize) -> Result<(), Halt> {
        if let Action::Choice { seat, seen, .. } = event.action
            && let situation = self.recall.situation(seat, event)
            && let Some(prospects) = self.policy.at(situation).filter(|_| event.len() > 1)
        {
            let choice = self.met.entry(situation).or_insert_with(|| {
                let named = |&prospect: &Prospect| {
                    Some((event.label(event.position(prospect.option)?), prospect))
                };
                let mut options = prospects.iter().filter_map(named).collect_vec();
                let rank = |prospect: &Prospect| {
                    (
                        prospect.probability,
                        if prospect.probability > 0.0 { 0.0 } else { prospect.value },
                    )
                };
                options.sort_by(|(one, a), (other, b)| {
                    rank(b)
                        .partial_cmp(&rank(a))
                        .unwrap_or(std::cmp::Ordering::Equal)
                        .then(one.cmp(other))
                });
                CommonChoice {
                    seat,
                    situation: self.narrative.situation(seat, event),
                    times: 0,
                    options,
                }
            });
            choice.times += 1;
            self.met.pop_if(|_, choice| choice.options.is_empty());
            if self.policy.memory == Memory::State && self.policy.matters(seat, prospects) {
                let facts = if seen.len() > 0 { seen.facts(0) } else { self.facts.clone() };
                self.examples[seat].push(Example { facts, option: event.label(outcome) });
            }
        }
        self.recall.observe(event, outcome);
        self.narrative.observe(event, outcome);
        Ok(())
    }

    fn after_turn(&mut self, _: u32, engine: &mut dyn Engine) -> Result<(), Halt> {
        if self.policy.memory == Memory::State {
            self.recall.start_turn(engine.key()?);
            self.facts = engine.facts()?;
        }
        self.narrative.start_turn(engine)
    }
}
