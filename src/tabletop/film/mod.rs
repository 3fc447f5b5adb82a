//! A game for a person to follow: its steps in words, and the table after each, drawn with no help from
//! the author.

mod camera;
mod faces;
mod forecast;
mod layout;
mod outlook;
mod passage;
mod shapes;

use itertools::{Itertools, chain};

use self::camera::Camera;
pub use self::forecast::{Judge, MIN_PLAYOUTS};
pub(super) use self::layout::Layout;
pub(super) use self::outlook::Outlook;
pub(super) use self::passage::Passage;
use super::game::Seated;
use super::referee::Referee;
use super::thing::Thing;
use super::transcript::ending;
use crate::game::{Brief, Film, Monitor};
use crate::input::Problem;
use crate::random::Trial;

/// With more seats, a film has only the view of everything, unless one seat's is asked for.
const MAX_VIEWS: usize = 8;

/// A trial with these `games`, up to any fault in it. The `judge` makes the forecast.
pub fn shoot(
    games: &[Seated<'_>],
    trial: Trial,
    brief: Brief,
    judge: Option<Judge>,
) -> Result<Film, Problem> {
    let players = games[0].seats.len();
    let viewers = match brief.viewer {
        Some(seat) => vec![Some(seat)],
        None => {
            chain([None], (0..players).filter(|_| players <= MAX_VIEWS).map(Some)).collect_vec()
        }
    };
    let mut film = Film { viewers, ..Film::default() };
    for (number, Seated { game, seats }) in games.iter().enumerate() {
        let layout = Layout::of(game);
        let mut camera = Camera::new(&layout, &film.viewers, film.frames);
        let values = (1..).zip(game.rulebook.seat_values());
        let values = values.map(|(player, values)| format!("player {player} has {values}"));
        let preface =
            chain((number > 0).then(|| "the entrants change places".to_owned()), values).join("; ");
        if !preface.is_empty() {
            camera.say(&preface);
        }
        let mut referee = Referee::new(game, seats, Monitor::NONE)?;
        let end = referee.play(trial, &mut camera).map(ending).ok();
        camera.cut(Thing::default, None);
        camera.say(end.as_deref().unwrap_or("the game stops here, on a fault in its rules"));
        let judge =
            judge.as_ref().filter(|_| games.len() == 1 && brief.viewer.is_none() && end.is_some());
        film.forecast =
            judge.and_then(|judge| judge.forecast(game, &camera.outcomes, &camera.frames));
        film.frames = camera.frames;
        if end.is_none() {
            break;
        }
    }
    Ok(film)
}
