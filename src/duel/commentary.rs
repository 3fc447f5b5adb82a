//! How visible a two-player game's solution is to its players, in a designer's words. Every such game
//! is a forced win or a forced draw, so that is what tells a bad one from a good one.

use itertools::chain;

use super::diagnose::{BRANCHING, JUDGED, LOOKAHEAD, SAFE_MOVES};
use super::rules::Value;
use super::solve::{BY_RULE, REMOTENESS, SCORE_NAME, VALUE, account};
use super::terms::{DRAWS, FIRST_WINS, PLIES, POINTS, SECOND_WINS};
use crate::digits::Digits;
use crate::english::{count, counted};
use crate::game::{Fault, FaultKind, Findings, Method, Metric, Observation, Role, Study};
use crate::stats::Estimate;

/// A win in at most this many plies is there for anyone to see.
const PLAIN_PLIES: f64 = 7.0;

const RANKED_BY: &str = "From the most broken to the least: forced wins, and then forced draws. Within each, \
    the games that a short rule or a few moves settle come first. Then a shorter win is the worse, and so is \
    a draw that random play often reaches.";
const ASK_FOR_DIAGNOSIS: &str =
    "To learn whether players would notice, add \"diagnose\" to method.";

/// Adds to the judge's findings what the metrics of random play and of the searches show.
pub fn add_to(mut findings: Findings, study: &Study<'_>) -> Findings {
    let cells = Cells { solved: study.by(Method::Solve), diagnosed: study.by(Method::Diagnose) };
    if let Some(points) = cells.diagnosis(&POINTS) {
        findings.sentences.extend(cells.random_play(points));
        findings.sentences.extend(chain!(cells.safe_moves(), cells.lookahead(), cells.thinking()));
    }
    Findings {
        result: cells.solved.map(|_| cells.result().unwrap_or("unsolved").to_owned()),
        soundness: Some(cells.soundness(findings.faults.first())),
        ranked_by: RANKED_BY.to_owned(),
        facts: cells.facts(),
        advice: cells.diagnosed.is_none().then(|| ASK_FOR_DIAGNOSIS.to_owned()),
        ..findings
    }
}

/// The cells that solved and diagnosed one set of rules.
struct Cells<'a> {
    solved: Option<Observation<'a>>,
    diagnosed: Option<Observation<'a>>,
}

/// How searches of each depth fared against the depth before. A depth of 0 stands for none.
#[derive(Default)]
struct Ladder {
    /// The last depth that is shown to be the stronger.
    pays_to: u32,
    tried_to: u32,
}

impl Cells<'_> {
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

    fn has_rule(&self) -> bool {
        self.solution(&BY_RULE) == Some(1.0)
    }

    fn is_fully_judged(&self) -> bool {
        self.diagnosis(&JUDGED).is_some_and(|judged| judged.value == 1.0)
    }

    fn result(&self) -> Option<&'static str> {
        let worth = self.solution(&VALUE).or_else(|| self.score())?;
        Some(account::result(Value::of_sign(worth as i32)))
    }

    fn soundness(&self, gravest: Option<&Fault>) -> Vec<u64> {
        let length = self.solution(&REMOTENESS);
        let takes_thought = !self.has_rule() && length.is_none_or(|plies| plies > PLAIN_PLIES);
        let draws = self.diagnosis(&DRAWS).map_or(0.0, |draws| draws.value);
        match gravest.map(|fault| fault.kind) {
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

    /// The share of draws in random play, if there were any.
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
}
