//! Pictures of a cell's best and worst games.

use super::export::Picture;
use crate::analysis::Results;
use crate::experiment::{Figure, MAX_GAMES_SHOWN};
use crate::game::{Better, Replay};
use crate::report::scene;

const ORDINALS: [&str; MAX_GAMES_SHOWN] = [
    "", "second ", "third ", "fourth ", "fifth ", "sixth ", "seventh ", "eighth ", "ninth ",
    "tenth ",
];

pub fn best_and_worst<'a>(results: &Results<'_>, figure: &'a Figure) -> Vec<Picture<'a>> {
    let number = figure.cells[0];
    let cell = &results.experiment.cells[number];
    let (Some(sampler), Some(sample), Some(index)) =
        (cell.sampler(), results.outcomes[number].sample(), cell.metric(&figure.metric))
    else {
        return Vec::new();
    };
    let (highest, lowest) = sample
        .extremes(index)
        .map_or((&[][..], &[][..]), |extremes| (&extremes.highest, &extremes.lowest));
    let ends = match cell.metrics()[index].better {
        Some(Better::Higher) => [("best", highest), ("worst", lowest)],
        Some(Better::Lower) => [("best", lowest), ("worst", highest)],
        None => [("highest", highest), ("lowest", lowest)],
    };
    let mut pictures = Vec::new();
    for (word, games) in ends {
        for (rank, &(value, trial)) in (1..).zip(games.iter().take(figure.count)) {
            let caption = format!(
                "The {}{word} game ({}: {value}). It is trial {} of setup {number}, with seed {}.",
                ORDINALS[rank - 1],
                results.names().metric(&cell.metrics()[index]),
                trial.number,
                trial.seed
            );
            let replay = sampler
                .replay(trial)
                .unwrap_or_else(|| Replay::new(vec!["This game has no replay.".to_owned()]));
            let canvas = scene::picture(&replay);
            pictures.push(Picture {
                name: format!("{}.{word}-{rank}", figure.name),
                caption,
                canvas,
                narrow: None,
                data: None,
                warnings: Vec::new(),
                figure,
            });
        }
    }
    pictures
}
