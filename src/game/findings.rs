//! What a game concludes from its results, as data for a report to set out.

use itertools::{Itertools, chain};

use super::{Answer, Diagnosis, Fault, FindingsTable, Method, Metric};
use crate::english::sentence;
use crate::stats::{Estimate, Histogram};

/// A verdict names at most this many faults.
const MAX_NAMED: usize = 4;

/// The cells that study one set of rules by different methods.
///
/// ```
#[doc = include_str!("run.doctest")]
/// # const SCORE: Metric = Metric::new("score", Scale::Whole, "the points banked");
/// # let pig = Definition::new("pig", "Roll until you bank or bust.", [Method::Solve], [SCORE]);
/// static METHODS: std::sync::OnceLock<[bool; 2]> = std::sync::OnceLock::new();
/// let pig = pig.judged_by(|study| {
///     METHODS.get_or_init(|| [Method::Solve, Method::Diagnose].map(|by| study.by(by).is_some()));
///     None
/// });
///
/// run(&pig, "method = 'solve'", |_| 8.0).unwrap();
/// assert_eq!(METHODS.get(), Some(&[true, false]));
/// ```
pub struct Study<'a> {
    pub(crate) cells: Vec<Observation<'a>>,
}

impl<'a> Study<'a> {
    /// The first cell with this method.
    pub fn by(&self, method: Method) -> Option<Observation<'a>> {
        self.cells.iter().copied().find(|cell| cell.method == method)
    }
}

/// What one cell found.
///
/// ```
#[doc = include_str!("run.doctest")]
/// # const SCORE: Metric = Metric::new("score", Scale::Whole, "the points banked");
/// # let pig = Definition::new("pig", "Roll until you bank or bust.", [Method::Solve], [SCORE]);
/// static SEEN: std::sync::OnceLock<f64> = std::sync::OnceLock::new();
/// let pig = pig.judged_by(|study| {
///     let solved: Observation<'_> = study.by(Method::Solve)?;
///     SEEN.set(solved.estimate(&SCORE)?.value).ok()?;
///     Some(Findings::default())
/// });
///
/// run(&pig, "method = 'solve'", |_| 8.0).unwrap();
/// assert_eq!(SEEN.get(), Some(&8.0));
/// ```
#[derive(Clone, Copy)]
pub struct Observation<'a> {
    pub(crate) cell: usize,
    pub(crate) method: Method,
    pub(crate) results: &'a dyn Observed,
}

/// A run's results, by cell.
pub trait Observed {
    fn metrics(&self, cell: usize) -> &[Metric];
    fn estimate(&self, cell: usize, metric: &str) -> Option<Estimate>;
    fn distribution(&self, cell: usize, metric: &str) -> Option<Histogram>;
    fn answer(&self, cell: usize) -> Option<&Answer>;
    fn diagnosis(&self, cell: usize) -> Option<&Diagnosis>;
}

impl<'a> Observation<'a> {
    /// The cell's metrics.
    pub fn metrics(self) -> &'a [Metric] {
        self.results.metrics(self.cell)
    }

    /// The value of one, if it has a value.
    pub fn estimate(self, metric: &Metric) -> Option<Estimate> {
        self.results.estimate(self.cell, &metric.name)
    }

    pub(crate) fn distribution(self, metric: &Metric) -> Option<Histogram> {
        self.results.distribution(self.cell, &metric.name)
    }

    pub(crate) fn answer(self) -> Option<&'a Answer> {
        self.results.answer(self.cell)
    }

    pub(crate) fn diagnosis(self) -> Option<&'a Diagnosis> {
        self.results.diagnosis(self.cell)
    }
}

/// A game's verdict on one [`Study`]. Start from the default, and fill in what there is to say.
///
/// ```
/// use playlab::game::Findings;
///
/// fn findings(best_score: f64) -> Findings {
///     let mut findings = Findings::default();
///     findings.conclusion = Some(format!("Best play scores {best_score}."));
///     findings.advice = Some("Run `diagnose` to see how real players fare.".to_owned());
///     findings
/// }
/// assert_eq!(findings(8.0).conclusion.unwrap(), "Best play scores 8.");
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Findings {
    /// The result of perfect play in a few words, such as `a draw`, or `unsolved`.
    pub result: Option<String>,
    /// What was found, a sentence or two at a time.
    pub sentences: Vec<String>,
    /// What follows the sentences.
    pub tables: Vec<FindingsTable>,
    /// Its place among several sets of rules, if it has one: the lower, the more broken.
    pub soundness: Option<Vec<u64>>,
    /// How that is decided.
    pub ranked_by: String,
    /// Its row in that ranking: each column's heading and text.
    pub facts: Vec<(String, String)>,
    /// What else to run. A report says it once.
    pub advice: Option<String>,
    /// The answer in a sentence, where no fault is found.
    pub conclusion: Option<String>,
    /// The gravest first.
    pub(crate) faults: Vec<Fault>,
    /// Whether there is too little evidence to rule out other faults.
    pub(crate) could_hide_fault: bool,
    /// Why the verdict is provisional, and what would firm it up.
    pub(crate) reservation: Option<String>,
    /// How the teams fare, as a clause.
    pub(crate) team_result: Option<String>,
}

impl Findings {
    /// The faults, or else the conclusion, between any reservation and any team's result.
    pub(crate) fn verdict(&self) -> Option<String> {
        let verdict = broken_by(&self.faults).or_else(|| self.conclusion.clone())?;
        let reservation = self.reservation.as_ref().map(|why| format!("Provisional: {why}"));
        Some(chain!(reservation, [verdict], self.team_result.as_deref().map(sentence)).join(" "))
    }
}

/// Such as `Broken: one fault. Another.`, or `None` if there is none. One card breaks no game.
fn broken_by(faults: &[Fault]) -> Option<String> {
    let (first, others) = faults.split_first()?;
    let named =
        others.iter().take(MAX_NAMED - 1).map(|fault| format!(" {}", sentence(&fault.clause)));
    let more = match faults.len().saturating_sub(MAX_NAMED) {
        0 => String::new(),
        1 => " There is one more fault.".to_owned(),
        more => format!(" There are {more} more faults."),
    };
    let first = match first.kind.breaks_game() {
        true => format!("Broken: {}.", first.clause),
        false => sentence(&first.clause),
    };
    Some(format!("{first}{}{more}", named.format("")))
}

/// Which of the conditions of Zermelo's theorem a game meets.
///
/// ```
/// use playlab::game::Nature;
///
/// let with_dice = Nature { no_chance: false, ..Nature::DUEL };
/// assert!(with_dice.bounded && !with_dice.endless().bounded);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Nature {
    /// Two players move by turns.
    pub two_players: bool,
    /// Nothing is hidden from them.
    pub open: bool,
    /// Chance plays no part.
    pub no_chance: bool,
    /// There is a limit to the number of turns. If not, there is one to the number of positions.
    pub bounded: bool,
}

impl Nature {
    /// A game that meets them all.
    pub const DUEL: Self = Self { two_players: true, open: true, no_chance: true, bounded: true };

    /// The same, except that play can go on for ever.
    #[must_use]
    pub const fn endless(self) -> Self {
        Self { bounded: false, ..self }
    }

    /// What the theorem promises, if it applies.
    pub(crate) fn promise(self) -> Option<&'static str> {
        (self.two_players && self.open && self.no_chance).then_some(
            "Every game of two players with no chance and no secrets is a forced win or a forced draw (Zermelo's theorem), so what matters is how easily players see it.",
        )
    }
}
