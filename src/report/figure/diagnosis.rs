//! Charts of a diagnosis. Each has a panel for each cell, and is `None` if no cell has anything to show.

use indexmap::IndexSet;
use itertools::{Itertools, chain};

use super::estimates::{level_point, plain_line};
use super::plot::Plot;
use crate::english::{counted, listed};
use crate::game::Diagnosis;
use crate::report::chart::{Axis, Chart, Ink, LegendEntry, Mark, Numbers, Panel};
use crate::stats::Estimate;

pub fn diagnoses<'a>(plot: &'a Plot<'_>) -> impl Iterator<Item = &'a Diagnosis> + Clone {
    plot.figure.cells.iter().filter_map(|&cell| plot.results.diagnosis(cell))
}

pub fn panels(plot: &Plot<'_>, draw: impl Fn(&Diagnosis) -> Vec<Mark>) -> Option<Vec<Panel>> {
    let mut panels =
        plot.panels(|cells| plot.results.diagnosis(cells[0]).map_or(Vec::new(), &draw));
    panels.retain(|panel| !panel.marks.is_empty());
    (!panels.is_empty()).then_some(panels)
}

fn point(row: usize, estimate: Estimate) -> [Mark; 3] {
    level_point(estimate, row as f64, Ink::Series(0))
}

fn percent_axis(title: &str) -> Axis {
    Axis::of_numbers(title, Numbers { percent: true, from_zero: true, ..Numbers::default() })
}

/// The names of the sides, which are players or teams. Where the cells' sides differ, they are numbered.
fn sides(plot: &Plot<'_>, count: usize) -> impl Iterator<Item = String> {
    let mut all = diagnoses(plot).map(|diagnosis| &diagnosis.sides);
    let has_teams = all.clone().flatten().any(|side| side.len() > 1);
    let common = all.all_equal_value().ok().cloned();
    (0..count).map(move |side| match (has_teams, &common) {
        (false, _) => format!("player {}", side + 1),
        (true, None) => format!("side {}", side + 1),
        (true, Some(sides)) => {
            let players = sides[side].iter().map(|seat| seat + 1).collect_vec();
            format!(
                "{} {}",
                if players.len() > 1 { "players" } else { "player" },
                listed(&players, "and")
            )
        }
    })
}

pub fn seats(plot: &Plot<'_>) -> Option<(Chart, String)> {
    let panels = panels(plot, |Diagnosis { seats, .. }| {
        let fair = (!seats.is_empty()).then(|| Mark::Post(1.0 / seats.len() as f64, Ink::Guide));
        chain(fair, seats.iter().enumerate().flat_map(|(seat, &share)| point(seat, share)))
            .collect()
    })?;
    let most = diagnoses(plot).map(|diagnosis| diagnosis.seats.len()).max()?;
    let chart = plot.chart(
        percent_axis("share of the wins"),
        Axis::of_names("", sides(plot, most)),
        panels,
    );
    Some((
        chart,
        "Wins by seat in skilled play. The grey line is a fair share, and bars are 95% intervals."
            .to_owned(),
    ))
}

pub fn skill(plot: &Plot<'_>) -> Option<(Chart, String)> {
    let rungs =
        diagnoses(plot).flat_map(|diagnosis| &diagnosis.ladder).sorted_by_key(|rung| rung.strength);
    let names: IndexSet<String> = rungs.rev().map(|rung| rung.player.clone()).collect();
    let panels = panels(plot, |Diagnosis { ladder, .. }| {
        let luck = ladder.first().map(|random| Mark::Post(random.score.value, Ink::Guide));
        let rows = ladder
            .iter()
            .filter_map(|rung| Some(point(names.get_index_of(&rung.player)?, rung.score)));
        chain(luck, rows.flatten()).collect()
    })?;
    let x = match diagnoses(plot).all(|diagnosis| diagnosis.has_shares) {
        true => percent_axis("wins"),
        false => Axis::of_numbers("score", Numbers::default()),
    };
    let who = match diagnoses(plot).all(|diagnosis| diagnosis.team_result.is_some()) {
        true => "teams fare, with any rivals playing at random",
        false => "players fare, in each seat by turns, with any rivals playing at random",
    };
    let caption = format!(
        "Luck against skill: how ever stronger {who}. The grey line is luck alone, and bars are 95% intervals."
    );
    Some((plot.chart(x, Axis::of_names("", names), panels), caption))
}

pub fn chances(plot: &Plot<'_>) -> Option<(Chart, String)> {
    let panels = panels(plot, |diagnosis| {
        let Some(course) = &diagnosis.course else { return Vec::new() };
        let line = |seat: usize| {
            let points =
                course.points.iter().map(|(stage, chances)| (*stage as f64, chances[seat]));
            plain_line(points, Ink::Series(seat))
        };
        let changes = course.lead_changes.iter().map(|&stage| Mark::Post(stage as f64, Ink::Guide));
        chain(changes, (0..course.points[0].1.len()).flat_map(line)).collect()
    })?;
    let courses = diagnoses(plot).filter_map(|diagnosis| diagnosis.course.as_ref()).collect_vec();
    let x = Axis::of_numbers(
        courses.iter().map(|course| &course.unit).unique().join(" or "),
        Numbers::WHOLE,
    );
    let mut chart = plot.chart(x, percent_axis("chance of winning"), panels);
    let most = courses.iter().map(|course| course.points[0].1.len()).max()?;
    let key = |(seat, text)| LegendEntry { text, ink: Ink::Series(seat), line: true, dot: false };
    chart.legend = sides(plot, most).enumerate().map(key).collect();
    let changes = match courses[..] {
        [course] => {
            let trial = course.trial.map(|trial| format!(", trial {},", trial.number));
            let changes = match course.lead_changes.len() {
                0 => "never changes".to_owned(),
                changes => {
                    format!("changes {}, at the grey lines", counted(changes as u64, "time"))
                }
            };
            format!("In this one{} the lead {changes}.", trial.unwrap_or_default())
        }
        _ => "The lead changes at the grey lines.".to_owned(),
    };
    let how = match courses.iter().map(|course| course.is_skilled).all_equal_value() {
        Ok(true) => "with the trained players",
        Ok(false) => "at random",
        Err(_) => "with the trained players or else at random",
    };
    Some((
        chart,
        format!(
            "Each player's chance of winning through a skilled game of middling length, judged by playing on {how}. {changes}"
        ),
    ))
}
