//! Is the game broken? What solving and diagnosing one set of rules found, in a designer's words.

use std::cmp::Reverse;

use itertools::{Itertools, chain};

use super::diagnose::{BRANCHING, JUDGED, LOOKAHEAD, SAFE_MOVES};
use super::examine::{example, solved_fault};
use super::replay;
use super::rules::Value;
use super::solve::{BY_RULE, REMOTENESS, SCORE_NAME, VALUE};
use super::terms::{DRAWS, FIRST_WINS, PLIES, POINTS, SEATS, SECOND_WINS};
use crate::digits::Digits;
use crate::english::{count, counted};
use crate::game::{
    Diagnosis, Fault, FaultKind, Findings, FindingsTable, Method, Metric, MoveValue, Observation,
    Role, Study,
};
use crate::stats::Estimate;

/// A row names at most this many first moves, and their table has at most this many rows.
const MAX_NAMED: usize = 16;
const MAX_LINE_PLIES: usize = 32;

/// A win in at most this many plies is there for anyone to see.
const PLAIN_PLIES: f64 = 7.0;

const RANKED_BY: &str = "From the most broken to the least: forced wins, and then forced draws. Within each, \
    the games that a short rule or a few moves settle come first. Then a shorter win is the worse, and so is \
    a draw that random play often reaches.";
const ASK_FOR_DIAGNOSIS: &str =
    "To learn whether players would notice, add \"diagnose\" to method.";

pub fn judge(study: &Study<'_>) -> Option<Findings> {
    let evidence =
        Evidence { solved: study.by(Method::Solve), diagnosed: study.by(Method::Diagnose) };
    let result = evidence.solved.map(|_| evidence.result().unwrap_or("unsolved").to_owned());
    Some(Findings {
        sentences: evidence.sentences(),
        conclusion: evidence
            .examined()
            .map(Diagnosis::without_faults)
            .or_else(|| evidence.perfect_play()),
        faults: evidence.faults(),
        could_hide_fault: evidence.examined().is_some_and(|diagnosis| diagnosis.could_hide_fault),
        team_result: None,
        tables: Vec::from_iter(evidence.first_moves()),
        soundness: Some(evidence.soundness()),
        ranked_by: RANKED_BY.to_owned(),
        facts: evidence.facts(),
        advice: evidence.diagnosed.is_none().then(|| ASK_FOR_DIAGNOSIS.to_owned()),
        result,
    })
}

struct Evidence<'a> {
    solved: Option<Observation<'a>>,
    diagnosed: Option<Observation<'a>>,
}

/// How searches of each depth fared against the depth before. 0 stands for none.
#[derive(Default)]
struct Ladder {
    /// The last depth that is shown to be the stronger.
    pays_to: u32,
    tried_to: u32,
}

impl Evidence<'_> {
    fn solution(&self, metric: &Metric) -> Option<f64> {
        Some(self.solved?.estimate(metric)?.value)
    }

    fn score(&self) -> Option<f64> {
        self.solution(self.solved?.metrics().iter().find(|metric| metric.name == SCORE_NAME)?)
    }

    fn diagnosis(&self, metric: &Metric) -> Option<Estimate> {
        self.diagnosed?.estimate(metric)
    }

    /// A metric of the diagnosis, as text.
    fn shown(&self, metric: &Metric) -> String {
        self.diagnosis(metric)
            .map_or("–".to_owned(), |estimate| Digits::rough(metric).value(estimate))
    }

    fn with_interval(&self, metric: &Metric) -> String {
        self.diagnosis(metric)
            .map_or("–".to_owned(), |estimate| Digits::rough(metric).estimate(estimate))
    }

    fn examined(&self) -> Option<&Diagnosis> {
        self.diagnosed?.diagnosis()
    }

    /// A solution outweighs what searches have played.
    fn faults(&self) -> Vec<Fault> {
        let found = self.examined().map_or(Vec::new(), |diagnosis| diagnosis.faults.clone());
        // A game that is won by a margin is solved only near its end, which says nothing of its rules.
        let Some(value) = self.solution(&VALUE) else { return found };
        let value = match value {
            0.0 => Value::Draw,
            0.0.. => Value::Win,
            _ => Value::Loss,
        };
        let line = self
            .solved
            .and_then(Observation::answer)
            .map(|answer| &answer.line)
            .filter(|line| !line.is_empty());
        let example = line
            .map(|line| example(replay::in_words(line, SEATS, replay::ending(Some(value), SEATS))));
        let fault = solved_fault(value, self.solution(&REMOTENESS).map(|plies| plies as u32));
        let how = if self.has_rule() { ", by a short rule" } else { "" };
        vec![Fault { example, clause: format!("{}{how}", fault.clause), ..fault }]
    }

    fn has_rule(&self) -> bool {
        self.solution(&BY_RULE) == Some(1.0)
    }

    fn is_fully_judged(&self) -> bool {
        self.diagnosis(&JUDGED).is_some_and(|judged| judged.value == 1.0)
    }

    fn result(&self) -> Option<&'static str> {
        Some(match self.solution(&VALUE).or_else(|| self.score())? {
            0.0 => "a draw",
            0.0.. => "the first player wins",
            _ => "the second player wins",
        })
    }

    fn soundness(&self) -> Vec<u64> {
        let length = self.solution(&REMOTENESS);
        let takes_thought = !self.has_rule() && length.is_none_or(|plies| plies > PLAIN_PLIES);
        let draws = self.diagnosis(&DRAWS).map_or(0.0, |draws| draws.value);
        match self.faults().first().map(|fault| fault.kind) {
            Some(FaultKind::SeatAdvantage) => {
                vec![0, takes_thought.into(), length.map_or(u64::MAX, |plies| plies as u64)]
            }
            Some(_) => vec![1, takes_thought.into(), (1e6 * (1.0 - draws)) as u64],
            None => vec![2],
        }
    }

    fn facts(&self) -> Vec<(String, String)> {
        let bound = if self.is_fully_judged() { "" } else { " or more" };
        let if_diagnosed = |text: String| self.diagnosed.map_or(String::new(), |_| text);
        let rule =
            self.solution(&BY_RULE).map_or("", |_| if self.has_rule() { "yes" } else { "no" });
        let paying_depth = match self.ladder() {
            Ladder { tried_to: 0, .. } => String::new(),
            Ladder { pays_to: 0, .. } => "not shown".to_owned(),
            Ladder { pays_to, tried_to } if pays_to == tried_to => format!("{pays_to} or more"),
            Ladder { pays_to, .. } => pays_to.to_string(),
        };
        let facts = [
            ("short rule", rule.to_owned()),
            ("look-ahead", if_diagnosed(self.shown(&LOOKAHEAD) + bound)),
            ("moves that do no harm", if_diagnosed(self.shown(&SAFE_MOVES))),
            ("random draws", self.draws().unwrap_or_default()),
            ("thinking pays to depth", paying_depth),
        ];
        facts.map(|(heading, text)| (heading.to_owned(), text)).into()
    }

    /// In random play, if there were any.
    fn draws(&self) -> Option<String> {
        self.diagnosis(&DRAWS).filter(|draws| draws.value > 0.0).map(|_| self.with_interval(&DRAWS))
    }

    fn ladder(&self) -> Ladder {
        let mut ladder = Ladder::default();
        for metric in self.diagnosed.into_iter().flat_map(Observation::metrics) {
            if let (Role::SearchDepth(depth), Some(points)) = (metric.role, self.diagnosis(metric))
            {
                ladder.tried_to = depth;
                if points.bounds().0 > 0.5 {
                    ladder.pays_to = depth;
                }
            }
        }
        ladder
    }

    fn sentences(&self) -> Vec<String> {
        let notes = self
            .solved
            .and_then(Observation::answer)
            .into_iter()
            .flat_map(|answer| answer.notes.clone());
        let sampled = self
            .examined()
            .filter(|_| self.result().is_none())
            .into_iter()
            .flat_map(|found| found.sentences.clone());
        let mut sentences = chain!(self.perfect_play(), notes, sampled).collect_vec();
        if let Some(points) = self.diagnosis(&POINTS) {
            sentences.extend(self.random_play(points));
            sentences.extend(chain!(self.safe_moves(), self.lookahead(), self.thinking()));
        }
        sentences
    }

    fn perfect_play(&self) -> Option<String> {
        let Some(result) = self.result() else {
            return self.solved.map(|_| "The result of perfect play is not known.".to_owned());
        };
        let length = self
            .solution(&REMOTENESS)
            .map(|number| format!(" in {}, counting both sides'", counted(number as u64, "move")));
        let margin =
            self.score().filter(|&score| score != 0.0).map(|score| format!(" by {}", score.abs()));
        let rule = if self.has_rule() {
            " A short rule achieves it, so the game is over for anyone who learns the rule."
        } else {
            ""
        };
        Some(format!("With perfect play: {result}{}.{rule}", length.or(margin).unwrap_or_default()))
    }

    fn random_play(&self, points: Estimate) -> [String; 2] {
        let edge = match points.bounds() {
            (low, _) if low > 0.5 => "So moving first is an advantage even without thought.",
            (_, high) if high < 0.5 => "So moving second is an advantage even without thought.",
            _ => "These are too few games to tell whether either seat has an advantage.",
        };
        let [first, second] = [FIRST_WINS, SECOND_WINS].map(|metric| self.with_interval(&metric));
        let rest = self.draws().map_or(format!("and the second {second}"), |draws| {
            format!("the second {second}, and {draws} are drawn")
        });
        let [length, branching] = [PLIES, BRANCHING].map(|metric| self.shown(&metric));
        [
            format!("In random play the first player wins {first} of the games, {rest}. {edge}"),
            format!("Such a game lasts {length} moves, with {branching} to choose from."),
        ]
    }

    fn safe_moves(&self) -> Option<String> {
        let safe = self.diagnosis(&SAFE_MOVES).map(|_| self.shown(&SAFE_MOVES))?;
        let scope = if self.is_fully_judged() {
            "Where the position is".to_owned()
        } else {
            let judged = self.shown(&JUDGED);
            format!(
                "The solver could judge only the last {judged} of each game. Where a position in that part is"
            )
        };
        Some(format!("{scope} not already lost, {safe} of the moves do no harm."))
    }

    fn lookahead(&self) -> Option<String> {
        let depths = self.diagnosed?.distribution(&LOOKAHEAD)?;
        let deepest = depths.percentile(100)?;
        let part = if self.is_fully_judged() { "such a game" } else { "the judged part" };
        let need = match depths.counts().len() {
            1 => {
                format!("{} of look-ahead, in every game sampled", counted(deepest as u64, "move"))
            }
            _ => format!(
                "{} moves of look-ahead on average, and at most {} in this sample",
                self.shown(&LOOKAHEAD),
                count(deepest)
            ),
        };
        Some(format!("Finding a perfect move throughout {part} takes {need}."))
    }

    fn thinking(&self) -> Option<String> {
        let Ladder { pays_to, tried_to } = self.ladder();
        Some(match pays_to {
            _ if tried_to == 0 => return None,
            0 => format!("More thinking is not shown to win more, at any depth up to {tried_to}."),
            _ if pays_to == tried_to => {
                format!("More thinking still wins more at depth {tried_to}, the deepest tried.")
            }
            _ => format!(
                "More thinking wins more up to depth {pays_to}; from there to {tried_to}, no gain is shown."
            ),
        })
    }

    /// The first moves from the best down, and a best line.
    fn first_moves(&self) -> Option<FindingsTable> {
        let answer = self.solved?.answer().filter(|answer| !answer.moves.is_empty())?;
        let ranked = answer.moves.iter().sorted_by_key(|first| Reverse(merit(first))).collect_vec();
        let row = |alike: &[&MoveValue]| {
            let mut names = alike.iter().take(MAX_NAMED).map(|first| &first.name).join(", ");
            if alike.len() > MAX_NAMED {
                names += &format!(" and {} more", alike.len() - MAX_NAMED);
            }
            vec![result_of(alike[0], self.score().is_some()), names]
        };
        let line = answer.line.iter().take(MAX_LINE_PLIES).join(", ");
        Some(FindingsTable {
            name: "first_moves".to_owned(),
            headings: ["result, and moves by both sides", "first moves"].map(String::from).into(),
            rows: ranked.chunk_by(|a, b| merit(a) == merit(b)).take(MAX_NAMED).map(row).collect(),
            note: (!line.is_empty()).then(|| format!("A best line begins: {line}.")),
        })
    }
}

/// The value comes first. Then the winner hurries, and the loser delays.
fn merit(first: &MoveValue) -> impl Ord + use<> {
    let sign = i64::from(first.value.unwrap_or(0).signum());
    (first.value, -sign * i64::from(first.remoteness.unwrap_or(0)))
}

fn result_of(first: &MoveValue, is_score: bool) -> String {
    match first.value {
        None => "not solved".to_owned(),
        Some(0) => "draws".to_owned(),
        Some(value) => {
            let verb = if value > 0 { "wins" } else { "loses" };
            let plies =
                first.remoteness.map_or(String::new(), |plies| format!(" in {}", count(plies)));
            let margin = if is_score { format!(" by {}", value.abs()) } else { String::new() };
            format!("{verb}{plies}{margin}")
        }
    }
}
