//! A game as the part of a web page that steps through it.

use indexmap::IndexSet;
use itertools::{Itertools, chain};
use serde::Serialize;

use super::forecast::forecast_html;
use super::html::escape;
use crate::english::{counted, one_line};
use crate::game::{Film, Moment, Shot};
use crate::report::scene;

/// What a step takes in the page, besides its text and its picture.
const BYTES_A_STEP: usize = 24;
const BYTES_AN_EDIT: usize = 7;

/// What `web/games.js` reads.
#[derive(Default, Serialize)]
struct FilmData {
    /// Texts and lines of markup, each kept once however many steps have it.
    parts: IndexSet<String>,
    views: Vec<View>,
    /// The frame at which the page opens.
    opening: usize,
}

#[derive(Serialize)]
struct View {
    name: String,
    /// Each has its frame, its turn, the part that is its text, and its picture.
    steps: Vec<(usize, u32, usize, Vec<Edit>)>,
    /// The lines of the latest picture.
    #[serde(skip)]
    lines: Vec<usize>,
}

/// One step's picture differs little from the last, so it is written as pieces of that.
#[derive(Serialize)]
#[serde(untagged)]
enum Edit {
    Part(usize),
    /// So many lines of the last picture, from this one on.
    Copy(usize, usize),
}

/// The HTML for a film, in about `room` bytes. `opens_at_moment` is for a game that shows a finding.
pub fn film_html(film: &Film, room: usize, opens_at_moment: bool) -> String {
    let moment = film.moment.as_ref().map(|moment| (film.frame_of(moment.event), moment));
    let (mut data, costs) = FilmData::of(film, &vec![true; film.frames.len()]);
    if costs.iter().sum::<usize>() > room {
        (data, _) = FilmData::of(film, &excerpts(&costs, room, moment.map(|(frame, _)| frame)));
    }
    data.opening = moment.filter(|_| opens_at_moment).map_or(0, |(frame, _)| frame);

    let View { steps, lines, .. } = &data.views[0];
    let last = lines.iter().map(|&line| &data.parts[line]).join("\n");
    let turns = chain([0], steps.iter().map(|step| step.1));
    let item = |(&(_, turn, text, _), before): (&(usize, u32, usize, _), u32)| match turn != before
        && turn > 0
    {
        true => format!(r#"<li data-turn="{turn}">{}</li>"#, escape(&data.parts[text])),
        false => format!("<li>{}</li>", escape(&data.parts[text])),
    };
    let items = steps.iter().zip(turns).map(item).join("");
    let note = moment.map(|(frame, moment)| note(frame, moment)).unwrap_or_default();
    let forecast =
        film.forecast.as_ref().map(|forecast| forecast_html(forecast, film.frames.len()));
    // Only a `<` could end the script, and JSON has one only inside a string.
    let json =
        serde_json::to_string(&data).expect("it is all text and numbers").replace('<', r"\u003c");
    format!(
        r#"{note}{}<div class="board"><div class="scene">{last}</div><ol class="steps">{items}</ol></div><script type="application/json">{json}</script>"#,
        forecast.unwrap_or_default()
    )
}

fn note(frame: usize, Moment { sentence, odds, .. }: &Moment) -> String {
    let odds =
        odds.iter().map(|(option, odds)| format!("<li>{}: {}</li>", escape(option), escape(odds)));
    format!(
        r#"<div class="moment secret"><p><button data-frame="{frame}">Step {}</button> {}</p><ul>{}</ul></div>"#,
        frame + 1,
        escape(sentence),
        odds.format("")
    )
}

/// By frame, whether it is kept: the start and the end of a long game, and what leads to its `moment`.
fn excerpts(costs: &[usize], room: usize, moment: Option<usize>) -> Vec<bool> {
    let mut kept = vec![false; costs.len()];
    let mut keep = |frames: &mut dyn Iterator<Item = usize>, mut room: usize| {
        for frame in frames {
            kept[frame] = true;
            let Some(left) = room.checked_sub(costs[frame]) else { break };
            room = left;
        }
    };
    keep(&mut (0..costs.len()), room / 2);
    keep(&mut (0..costs.len()).rev(), room / 4);
    if let Some(moment) = moment {
        keep(&mut (0..=moment).rev(), room / 8);
        keep(&mut (moment..costs.len()), room / 8);
    }
    kept
}

impl FilmData {
    /// The data for the frames that are `kept`, and the bytes that each of those takes.
    fn of(film: &Film, kept: &[bool]) -> (Self, Vec<usize>) {
        let view = |viewer: &Option<usize>| View {
            name: viewer
                .map_or("Everything".to_owned(), |seat| format!("What player {} knows", seat + 1)),
            steps: Vec::new(),
            lines: Vec::new(),
        };
        let mut data = Self { views: film.viewers.iter().map(view).collect(), ..Self::default() };
        let mut costs = Vec::new();
        for (is_kept, run) in &film.frames.iter().enumerate().chunk_by(|&(number, _)| kept[number])
        {
            let run = run.collect_vec();
            if !is_kept {
                let text = format!(
                    "… (the page has no room for the next {})",
                    counted(run.len() as u64, "step")
                );
                let shot = Shot { text, picture: None };
                (0..film.viewers.len()).for_each(|view| _ = data.add(view, run[0].0, 0, &shot));
                continue;
            }
            for (number, frame) in run {
                let shots = frame.shots.iter().enumerate();
                let shots = shots.filter_map(|(view, shot)| {
                    Some(data.add(view, number, frame.turn, shot.as_ref()?))
                });
                costs.push(shots.sum());
            }
        }
        (data, costs)
    }

    /// Gives the bytes added.
    fn add(&mut self, view: usize, frame: usize, turn: u32, shot: &Shot) -> usize {
        let mut bytes = BYTES_A_STEP + if view == 0 { shot.text.len() } else { 0 };
        let mut part = |text: &str| {
            self.parts.get_index_of(text).unwrap_or_else(|| {
                bytes += text.len();
                self.parts.insert_full(text.to_owned()).0
            })
        };
        let markup = shot.picture.as_deref().map(scene::markup).unwrap_or_default();
        let (text, lines) = (part(&one_line(&shot.text)), markup.lines().map(part).collect_vec());
        let (view, mut edits) = (&mut self.views[view], Vec::new());
        for line in &lines {
            match edits.last_mut() {
                Some(Edit::Copy(first, count)) if view.lines.get(*first + *count) == Some(line) => {
                    *count += 1
                }
                _ => edits.push(
                    view.lines
                        .iter()
                        .position(|old| old == line)
                        .map_or(Edit::Part(*line), |at| Edit::Copy(at, 1)),
                ),
            }
        }
        bytes += BYTES_AN_EDIT * edits.len();
        view.steps.push((frame, turn, text, edits));
        view.lines = lines;
        bytes
    }
}
