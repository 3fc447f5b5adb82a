//! Is the game broken? The answer in a designer's words, from whatever methods were run.

use indexmap::IndexMap;
use itertools::Itertools;

use super::digits::Digits;
use super::{Page, Table, first_moves, setup_of};
use crate::analysis::Results;
use crate::experiment::{Cell, Factor, describe};
use crate::game::{Method, Metric, Nature, Role};
use crate::stats::Estimate;

/// More rule sets than this get a row in the ranking, and no section.
const MAX_SECTIONS: usize = 12;
const MAX_RANKED: usize = 60;

/// The cells that study one set of rules.
struct Study<'a> {
    results: &'a Results<'a>,
    name: String,
    solved: Option<usize>,
    diagnosed: Option<usize>,
}

pub fn add(page: &mut Page, results: &Results<'_>) {
    let cells = &results.experiment.cells;
    let natures =
        cells.iter().filter_map(|cell| Some((cell.nature?, cell.game()))).unique().into_group_map();
    if natures.is_empty() {
        return;
    }
    page.heading(2, "Verdict");
    let ordered = cells.iter().filter_map(|cell| cell.nature).unique();
    let name = |game: &str, nature: Nature| match cells
        .iter()
        .position(|cell| cell.game() == game && cell.nature == Some(nature))
    {
        Some(cell) if natures.values().flatten().filter(|&&other| other == game).count() > 1 => {
            format!("{game}, as in {}", setup_of(results, cell))
        }
        _ => game.to_owned(),
    };
    ordered.for_each(|nature| {
        page.paragraph(zermelo(
            &natures[&nature].iter().map(|game| name(game, nature)).join("; "),
            nature,
        ))
    });
    let studies = studies(results);
    if studies.is_empty() && natures.keys().any(|nature| nature.two_players) {
        page.paragraph("To learn which, and whether players would notice, add \"solve\" and \"diagnose\" to method.");
    }
    if (2..=MAX_RANKED).contains(&studies.len())
        && studies.iter().all(|study| study.diagnosed.is_some())
    {
        add_ranking(page, &studies);
    }
    for study in studies.iter().filter(|_| studies.len() <= MAX_SECTIONS) {
        if studies.len() > 1 {
            page.heading(3, &study.name);
        }
        let notes = study
            .solved
            .and_then(|cell| results.outcomes[cell].answer())
            .into_iter()
            .flat_map(|answer| answer.notes.clone());
        page.list(
            study.perfect_play().into_iter().chain(notes).chain(study.visibility()).collect(),
        );
        study.solved.into_iter().for_each(|cell| first_moves::add(page, results, cell));
    }
    if studies.iter().any(|study| study.diagnosed.is_none()) {
        page.paragraph("To learn whether players would notice, add \"diagnose\" to method.");
    }
}

/// The cells whose notes the verdict gives.
pub fn noted_cells(results: &Results<'_>) -> Vec<usize> {
    Some(studies(results))
        .filter(|studies| studies.len() <= MAX_SECTIONS)
        .into_iter()
        .flatten()
        .filter_map(|study| study.solved)
        .collect()
}

fn zermelo(games: &str, nature: Nature) -> String {
    let conditions = [
        (nature.two_players, "it is not for two players who move by turns"),
        (nature.open, "something is hidden"),
        (nature.no_chance, "chance plays a part"),
    ];
    let broken = conditions.iter().filter(|(met, _)| !met).map(|(_, fault)| fault).join("; ");
    let promise = "So one player can force a win, or both can force a draw.";
    match (broken.is_empty(), nature.bounded) {
        (true, true) => format!(
            "{games}: all four conditions of Zermelo's theorem hold. Two players move by turns, nothing is hidden, chance plays no part, and play must end. {promise}"
        ),
        (true, false) => format!(
            "{games}: two players move by turns, nothing is hidden and chance plays no part. Play can go on for ever, but there are only so many positions, which is enough for Zermelo's theorem if endless play is a draw. {promise}"
        ),
        (false, _) => format!(
            "{games}: Zermelo's theorem does not apply, because {broken}. No result is guaranteed, and the most that can be asked for is a rate."
        ),
    }
}

/// Cells belong together if they agree on every parameter that all methods heed.
fn studies<'a>(results: &'a Results<'a>) -> Vec<Study<'a>> {
    let experiment = results.experiment;
    let rules = |cell: &'a Cell| {
        cell.listing
            .outline
            .parameters
            .iter()
            .zip(&cell.values)
            .filter(|(parameter, _)| parameter.methods.is_empty())
            .map(|(_, value)| value)
    };
    let mut studies: IndexMap<_, Study<'a>> = IndexMap::new();
    let judging = |(_, cell): &(usize, &Cell)| {
        cell.nature.is_some_and(|nature| nature.two_players)
            && matches!(cell.method, Method::Solve | Method::Diagnose)
    };
    for (number, cell) in
        experiment.cells.iter().enumerate().filter(judging).take(2 * MAX_RANKED + 2)
    {
        let name = describe(
            cell,
            experiment.schema.factors.iter().filter(|&factor| *factor != Factor::Method),
        );
        let study = studies.entry((cell.game(), rules(cell).collect_vec())).or_insert(Study {
            results,
            name,
            solved: None,
            diagnosed: None,
        });
        if cell.method == Method::Solve { &mut study.solved } else { &mut study.diagnosed }
            .get_or_insert(number);
    }
    studies.into_values().collect()
}

fn add_ranking(page: &mut Page, studies: &[Study<'_>]) {
    page.paragraph("From the most broken to the least: first the games that a short rule settles, then by how little look-ahead perfect play takes. Where the solver could not judge every position, the look-ahead is only a lower bound, and the game is ranked after the others.");
    let depth =
        |study: &Study<'_>| study.diagnosis("lookahead").map_or(0.0, |estimate| estimate.value);
    let key = |study: &&Study<'_>| {
        (
            !study.has_rule(),
            !study.has_rule() && !study.is_fully_judged(),
            (1000.0 * depth(study)) as u64,
        )
    };
    let mut table = Table::new([
        "rank",
        "game",
        "perfect play",
        "short rule",
        "look-ahead",
        "safe moves",
        "random draws",
        "thinking pays to depth",
    ]);
    for (rank, study) in (1..).zip(studies.iter().sorted_by_key(key)) {
        let bound = if study.is_fully_judged() { "" } else { " or more" };
        let rule =
            study.solution("by_rule").map_or("", |_| if study.has_rule() { "yes" } else { "no" });
        let result = study.solved.map_or("", |_| study.result().unwrap_or("unsolved"));
        let figures = [
            study.shown("lookahead") + bound,
            study.shown("safe_moves"),
            study.shown("draws"),
            study.paying_depth().0.to_string(),
        ];
        table.push(
            [u32::to_string(&rank), study.name.clone(), result.to_owned(), rule.to_owned()]
                .into_iter()
                .chain(figures),
        );
    }
    page.table("ranking", table.without_blank_columns());
}

impl Study<'_> {
    fn solution(&self, metric: &str) -> Option<f64> {
        Some(self.results.estimate(self.solved?, metric)?.value)
    }

    fn diagnosis(&self, metric: &str) -> Option<Estimate> {
        self.results.estimate(self.diagnosed?, metric)
    }

    fn shown(&self, metric: &str) -> String {
        let found = self.results.experiment.schema.metric(metric).zip(self.diagnosis(metric));
        found.map_or("–".to_owned(), |(metric, estimate)| {
            Digits::new(metric, [estimate]).value(estimate)
        })
    }

    fn has_rule(&self) -> bool {
        self.solution("by_rule") == Some(1.0)
    }

    fn is_fully_judged(&self) -> bool {
        self.diagnosis("judged").is_some_and(|judged| judged.value == 1.0)
    }

    fn result(&self) -> Option<&'static str> {
        let sign = self.solution("value").or_else(|| self.solution("score"))?;
        Some(
            ["the second player wins", "a draw", "the first player wins"]
                [usize::from(sign >= 0.0) + usize::from(sign > 0.0)],
        )
    }

    fn perfect_play(&self) -> Option<String> {
        let Some(result) = self.result() else {
            return self.solved.map(|_| "The result of perfect play is not known.".to_owned());
        };
        let plies = self
            .solution("remoteness")
            .map(|plies| format!(" in {plies} {}", if plies == 1.0 { "ply" } else { "plies" }));
        let margin = self
            .solution("score")
            .filter(|&score| score != 0.0)
            .map(|score| format!(" by {}", score.abs()));
        let rule = if self.has_rule() {
            " A short rule achieves it, so the game is over for anyone who learns the rule."
        } else {
            ""
        };
        Some(format!("With perfect play: {result}{}.{rule}", plies.or(margin).unwrap_or_default()))
    }

    /// The last depth that is shown to beat the one before it, and the last that was tried.
    fn paying_depth(&self) -> (u32, u32) {
        let metrics =
            self.diagnosed.map_or(&[][..], |cell| self.results.experiment.cells[cell].metrics());
        let rungs = metrics.iter().filter_map(|metric: &Metric| {
            if let Role::Rung(depth) = metric.role {
                Some((depth, self.diagnosis(&metric.name)?))
            } else {
                None
            }
        });
        rungs.fold((0, 0), |(paying, _), (depth, points)| {
            (if points.bounds().0 > 0.5 { depth } else { paying }, depth)
        })
    }

    fn visibility(&self) -> Vec<String> {
        let Some((cell, points)) = self.diagnosed.zip(self.diagnosis("points")) else {
            return Vec::new();
        };
        let edge = match points.bounds() {
            (low, _) if low > 0.5 => "so moving first is an advantage even without thought",
            (_, high) if high < 0.5 => "so moving second is an advantage even without thought",
            _ => "which shows no advantage to either seat",
        };
        let [first, draws, second, plies, branching] =
            ["first_wins", "draws", "second_wins", "plies", "branching"]
                .map(|metric| self.shown(metric));
        let scope = if self.is_fully_judged() {
            String::new()
        } else {
            format!(
                " This and the next are of the last {} of each game, which the solver could judge.",
                self.shown("judged")
            )
        };
        let tally = self.results.outcomes[cell]
            .sample()
            .zip(self.results.experiment.cells[cell].metric("lookahead"))
            .map(|(sample, metric)| sample.pooled(metric));
        let deepest = tally.and_then(|tally| tally.distribution()?.percentile(100));
        let thinking = match self.paying_depth() {
            (_, 0) => None,
            (0, tried) => {
                Some(format!("More thinking is not shown to win more, at any depth up to {tried}."))
            }
            (paying, tried) if paying == tried => {
                Some(format!("More thinking still wins more at depth {tried}, the deepest tried."))
            }
            (paying, tried) => Some(format!(
                "More thinking wins more up to depth {paying}; from there to {tried}, no gain is shown."
            )),
        };
        let sentences = [
            Some(format!("In random play the first player wins {first}, the second {second}, and {draws} are drawn, {edge}.")),
            Some(format!("Such a game lasts {plies} plies, with {branching} moves to choose from.")),
            self.diagnosis("safe_moves").map(|_| format!("Where the position is not already lost, {} of the moves keep its value.{scope}", self.shown("safe_moves"))),
            deepest.map(|deepest| format!("Playing such a game's positions perfectly takes {} plies of look-ahead on average, and at most {deepest} in this sample.", self.shown("lookahead"))),
            thinking,
        ];
        sentences.into_iter().flatten().collect()
    }
}
