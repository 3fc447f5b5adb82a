//! Pictures of a cell's best and worst games.

use super::picture::Picture;
use crate::analysis::Results;
use crate::canvas::{Anchor, Canvas, Label, text};
use crate::experiment::{Figure, MAX_GAMES_SHOWN};
use crate::game::{Better, Replay};

/// Of a game with no picture, at most this many lines are shown.
const MAX_LINES: usize = 60;
const FONT: f64 = 7.0;
/// From one line of text to the next.
const LINE: f64 = 1.3 * FONT;
const TEXT_WIDTH: f64 = 280.0;
const MARGIN: f64 = 5.0;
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
                "The {}{word} game ({} = {value}): cell {number}, seed {}, trial {}.",
                ORDINALS[rank - 1],
                figure.metric,
                trial.seed,
                trial.number
            );
            let canvas = sampler
                .replay(trial)
                .map_or_else(|| transcript(&["This game has no replay.".to_owned()]), picture_of);
            pictures.push(Picture {
                name: format!("{}.{word}-{rank}", figure.name),
                caption,
                canvas,
                warnings: Vec::new(),
                figure,
            });
        }
    }
    pictures
}

/// A game's picture, or else its lines set as text.
pub fn picture_of(replay: Replay) -> Canvas {
    replay.picture.unwrap_or_else(|| transcript(&replay.lines))
}

fn transcript(lines: &[String]) -> Canvas {
    let more = (lines.len() > MAX_LINES).then(|| "…".to_owned());
    let lines: Vec<String> = lines
        .iter()
        .take(MAX_LINES)
        .flat_map(|line| text::wrap(line, FONT, TEXT_WIDTH, 4))
        .chain(more)
        .collect();
    let mut canvas = Canvas::new(TEXT_WIDTH + 2.0 * MARGIN, LINE * (lines.len() + 1) as f64);
    for (row, line) in (1..).zip(lines) {
        canvas.label(Label::new(line, (MARGIN, LINE * f64::from(row)), FONT, Anchor::Start));
    }
    canvas
}
