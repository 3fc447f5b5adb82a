//! Whether Zermelo's theorem promises a game one result under perfect play.

use std::fmt::Display;

use itertools::Itertools;

use super::names::setup_of;
use crate::analysis::Results;
use crate::game::Nature;

/// A paragraph for each nature among the cells, which names the games that have it.
pub fn paragraphs(results: &Results<'_>) -> Vec<String> {
    let cells = &results.experiment.cells;
    // The first cell of each game with each nature.
    let examples = (0..cells.len())
        .filter(|&cell| cells[cell].nature.is_some())
        .unique_by(|&cell| (cells[cell].nature, cells[cell].game()))
        .collect_vec();
    let name = |&cell: &usize| {
        let game = cells[cell].game();
        match examples.iter().filter(|&&other| cells[other].game() == game).count() {
            1 => game.to_owned(),
            _ => format!("{game} ({})", setup_of(results, cell)),
        }
    };
    let of_nature = |nature: Nature| {
        let games = examples.iter().filter(|&&cell| cells[cell].nature == Some(nature));
        paragraph(&with_and(&games.map(name).collect_vec()), nature)
    };
    examples.iter().filter_map(|&cell| cells[cell].nature).unique().map(of_nature).collect()
}

fn paragraph(games: &str, nature: Nature) -> String {
    let conditions = [
        (nature.two_players, "it is not for two players who move by turns"),
        (nature.open, "something is hidden"),
        (nature.no_chance, "chance plays a part"),
    ];
    let broken = conditions.iter().filter(|(met, _)| !met).map(|&(_, fault)| fault).collect_vec();
    let promise = "So one player can force a win, or both can force a draw.";
    match (broken.is_empty(), nature.bounded) {
        (true, true) => format!(
            "All four conditions of Zermelo's theorem hold for {games}: two players move by turns, nothing is hidden, chance plays no part, and play must end. {promise}"
        ),
        (true, false) => format!(
            "In {games}, two players move by turns, nothing is hidden and chance plays no part. Play can go on for ever, but there are only so many positions, which is enough for Zermelo's theorem if endless play is a draw. {promise}"
        ),
        (false, _) => format!(
            "Zermelo's theorem does not apply to {games}, because {}. No result is guaranteed, and the most that can be asked for is a rate.",
            with_and(&broken)
        ),
    }
}

/// Such as `a, b and c`.
fn with_and(items: &[impl Display]) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => {
            format!("{} and {last}", others.iter().join(", "))
        }
        _ => items.iter().join(""),
    }
}
