//! A game as the part of a web page that steps through it.

use indexmap::IndexSet;
use itertools::Itertools;
use serde::Serialize;

use crate::canvas::{Lettering, escape};
use crate::game::{Replay, Step};
use crate::report::scene;

/// What `web/games.js` reads.
#[derive(Default, Serialize)]
struct FilmData<'a> {
    parts: IndexSet<String>,
    scenes: Vec<Vec<(usize, usize)>>,
    steps: Vec<Moment<'a>>,
}

#[derive(Serialize)]
struct Moment<'a> {
    scene: Option<usize>,
    known: &'a [Option<String>],
}

/// The HTML for a replay's first steps, as many as take about `room` bytes.
pub fn film_html(replay: &Replay, room: usize) -> String {
    let (mut film, mut items, mut last, mut bytes) =
        (FilmData::default(), String::new(), String::new(), 0);
    for step in replay.steps() {
        if bytes > room {
            items += "<li>… (the rest is too long for this page)</li>";
            film.steps.push(Moment { scene: None, known: &[] });
            break;
        }
        let scene = markup(step).map(|markup| {
            bytes += film.add_scene(&markup);
            last = markup;
            film.scenes.len() - 1
        });
        bytes += 40 + step.text.len() + step.known.iter().flatten().map(String::len).sum::<usize>();
        items += &format!("<li>{}</li>", escape(&super::one_line(&step.text)));
        film.steps.push(Moment { scene, known: &step.known });
    }
    // Only a `<` could end the script, and JSON has one only inside a string.
    let data =
        serde_json::to_string(&film).expect("it is all text and numbers").replace('<', r"\u003c");
    format!(
        r#"<div class="board"><div class="scene">{last}</div><ol class="steps">{items}</ol></div><script type="application/json">{data}</script>"#
    )
}

fn markup(step: &Step) -> Option<String> {
    let text = step.shown.as_ref().map(|text| {
        format!("<pre>{}</pre>", text.lines().map(|line| escape(&super::one_line(line))).join("\n"))
    });
    text.or_else(|| Some(scene::draw(step.scene.as_ref()?).svg(Lettering::Page)))
}

impl FilmData<'_> {
    /// Scenes share most of their lines, so each distinct line is kept once, and a scene is a list of
    /// runs of lines. Returns the bytes added.
    fn add_scene(&mut self, markup: &str) -> usize {
        let (mut runs, mut bytes): (Vec<(usize, usize)>, _) = (Vec::new(), 0);
        for line in markup.lines() {
            let part = self.parts.get_index_of(line).unwrap_or_else(|| {
                bytes += line.len();
                self.parts.insert_full(line.to_owned()).0
            });
            match runs.last_mut() {
                Some((first, count)) if *first + *count == part => *count += 1,
                _ => runs.push((part, 1)),
            }
        }
        bytes += 10 * runs.len();
        self.scenes.push(runs);
        bytes
    }
}
