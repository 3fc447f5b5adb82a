//! Bad input: what is wrong, where, and how to mend it.

use std::fmt;
use std::ops::Range;

use itertools::Itertools;
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, MietteError,
    MietteSpanContents, Report, Severity, SourceCode, SourceSpan, SpanContents,
};

use super::Place;

/// A line longer than this is cut to `CONTEXT_BYTES` on each side of the fault.
const MAX_QUOTED_BYTES: usize = 240;
const CONTEXT_BYTES: usize = 50;
const MAX_MESSAGE_BYTES: usize = 1000;

/// Something wrong with a user's input. It displays with its line quoted.
///
/// ```
/// let problem = playlab::Problem::new("there are more wolves than players").help("lower `wolves`");
/// assert!(problem.to_string().contains("help: lower `wolves`"));
/// ```
#[derive(Clone, Debug)]
pub struct Problem(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    message: String,
    place: Option<Place>,
    help: Vec<String>,
    severity: Severity,
    /// Problems in other files, which were found before this one.
    earlier: Vec<Problem>,
}

impl Problem {
    /// A problem with no place yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            message: message.into(),
            place: None,
            help: Vec::new(),
            severity: Severity::Error,
            earlier: Vec::new(),
        }))
    }

    /// Points the problem at `place`, unless it already has one.
    #[must_use]
    pub(crate) fn at(mut self, place: &Place) -> Self {
        self.0.place.get_or_insert_with(|| place.clone());
        self
    }

    /// Adds a line that says how to mend the problem.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help.push(help.into());
        self
    }

    /// Where the problem is.
    pub(crate) fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    pub(crate) fn after(mut self, earlier: Vec<Self>) -> Self {
        self.0.earlier = earlier;
        self
    }

    /// The earlier problems, and then this one.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Self> {
        self.0.earlier.iter().chain([self])
    }

    /// The problem as JSON, for other programs.
    pub(crate) fn json(&self) -> serde_json::Value {
        serde_json::json!({
            "message": abridged(&self.0.message),
            "file": self.place().map(|place| place.source.name()),
            "line": self.place().map(Place::line),
            "column": self.place().map(Place::column),
            "help": self.0.help,
            "text": self.render(false),
        })
    }

    pub(crate) fn into_warning(mut self) -> Self {
        self.0.severity = Severity::Warning;
        self
    }

    pub(crate) fn render(&self, colour: bool) -> String {
        let theme =
            if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        // Unwrapped lines keep paths whole, for editors and for grep.
        let handler =
            GraphicalReportHandler::new_themed(theme).with_context_lines(0).with_wrap_lines(false);
        let mut text = String::new();
        match handler.render_report(&mut text, self.report().as_ref()) {
            Ok(()) => text.trim_end().to_owned(),
            Err(fmt::Error) => self.headline(),
        }
    }

    /// The place and the message, on one line.
    pub(crate) fn headline(&self) -> String {
        let message = abridged(&self.0.message);
        match &self.0.place {
            Some(place) => format!("{}: {message}", printable(&place.to_string())),
            None => message,
        }
    }

    fn report(&self) -> Report {
        let mut diagnostic = MietteDiagnostic::new(self.headline()).with_severity(self.0.severity);
        if !self.0.help.is_empty() {
            diagnostic = diagnostic.with_help(abridged(&self.0.help.join("\n")));
        }
        match self.place().and_then(Excerpt::of) {
            Some(excerpt) => {
                let label = LabeledSpan::underline(excerpt.marked.clone());
                Report::new(diagnostic.with_label(label)).with_source_code(excerpt)
            }
            None => Report::new(diagnostic),
        }
    }
}

impl Place {
    /// A problem that points here.
    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem::new(message).at(self)
    }
}

/// The line on which a place starts, cut down to the place's surroundings if it is long.
struct Excerpt {
    name: String,
    /// The line and the column both count from 0.
    line: usize,
    column: usize,
    text: String,
    marked: Range<usize>,
}

impl Excerpt {
    /// For a place on a blank line, the end of the last line with text is quoted.
    fn of(place: &Place) -> Option<Self> {
        if place.whole_line().trim().is_empty() {
            let end = place.source.text()[..place.bytes.start].trim_end().len();
            return (end > 0).then(|| Self::of(&place.source.place(end - 1..end)))?;
        }
        let (line, start) = (place.whole_line(), place.bytes.start - place.line_start());
        let (from, to) = match line.len() {
            ..=MAX_QUOTED_BYTES => (0, line.len()),
            _ => (
                line.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES)),
                line.floor_char_boundary(start + CONTEXT_BYTES),
            ),
        };
        let cut = |is_cut: bool| if is_cut { "…" } else { "" };
        let first = cut(from > 0).len() + start - from;
        Some(Self {
            name: printable(place.source.name()),
            line: place.line() - 1,
            column: place.column() - 1,
            text: [cut(from > 0), &printable(&line[from..to]), cut(to < line.len())].concat(),
            marked: first..first + place.bytes.len().min(to - start),
        })
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let Self { name, line, column, text, .. } = self;
        let span = (0..text.len()).into();
        Ok(Box::new(MietteSpanContents::new_named(
            name.clone(),
            text.as_bytes(),
            span,
            *line,
            *column,
            1,
        )))
    }
}

/// A message without the middle of any line that quotes a huge value.
fn abridged(message: &str) -> String {
    let line = |line: &str| match line.len() {
        ..=MAX_MESSAGE_BYTES => printable(line),
        length => {
            let head = &line[..line.floor_char_boundary(MAX_QUOTED_BYTES)];
            let tail = &line[line.ceil_char_boundary(length - MAX_QUOTED_BYTES)..];
            printable(&format!("{head} … {tail}"))
        }
    };
    message.lines().map(line).join("\n")
}

/// Keeps a file's control characters from commanding the terminal; byte offsets stay as they are.
fn printable(text: &str) -> String {
    text.chars()
        .map(|c| match c {
            '\n' | '\t' => c,
            _ if c.is_ascii_control() => '?',
            _ if c.is_control() => '¿',
            _ => c,
        })
        .collect()
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Problem {}

#[cfg(test)]
mod tests {
    use crate::input::Source;

    fn shown(text: &str, bytes: std::ops::Range<usize>) -> String {
        Source::new("f", text).place(bytes).problem("wrong").to_string()
    }

    #[test]
    fn the_whole_line_is_quoted_under_its_number() {
        let message = shown("a\nkey = [1, 二, 3]\nb", 12..15);
        assert!(
            message.contains("[f:2:11]") && message.contains(" 2 │ key = [1, 二, 3]\n"),
            "{message}"
        );
        assert!(shown("game\n", 0..0).contains(" 1 │ game"));
        assert!(shown("a = [\n\n", 7..7).contains(" 1 │ a = ["));
        assert_eq!(shown("", 0..0).lines().count(), 1);
    }

    #[test]
    fn a_huge_line_is_cut_around_the_fault() {
        let text = format!("{0}here{0}", "é".repeat(100_000));
        let message = Source::new("f", &*text).place(200_000..200_004).problem(&*text).to_string();
        assert!(
            message.contains("éhereé") && message.contains("│ …é") && message.len() < 1500,
            "{message}"
        );
    }
}
