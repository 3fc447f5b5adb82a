//! Bad input: what is wrong, where, and how to mend it.

use std::fmt;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource, Report,
    Severity,
};

use super::Place;

/// Longer lines are named but not quoted.
const MAX_QUOTED_BYTES: usize = 1000;

/// Something wrong with a user's input. It displays with its line quoted.
#[derive(Clone, Debug)]
pub struct Problem(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    message: String,
    place: Option<Place>,
    help: Vec<String>,
    severity: Severity,
}

impl Problem {
    /// A problem with no place yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            message: message.into(),
            place: None,
            help: Vec::new(),
            severity: Severity::Error,
        }))
    }

    /// Points the problem at `place`, unless it already has one.
    #[must_use]
    pub fn at(mut self, place: &Place) -> Self {
        self.0.place.get_or_insert_with(|| place.clone());
        self
    }

    /// Adds a line that helps to mend it.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help.push(help.into());
        self
    }

    /// Where the problem is.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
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

    fn headline(&self) -> String {
        let message = printable(&self.0.message);
        match &self.0.place {
            Some(place) => format!("{}: {message}", printable(&place.to_string())),
            None => message,
        }
    }

    fn report(&self) -> Report {
        let mut diagnostic = MietteDiagnostic::new(self.headline()).with_severity(self.0.severity);
        if !self.0.help.is_empty() {
            diagnostic = diagnostic.with_help(printable(&self.0.help.join("\n")));
        }
        match self.place().filter(|place| place.lines().len() <= MAX_QUOTED_BYTES) {
            Some(place) => {
                let source = NamedSource::new(
                    printable(place.source.name()),
                    printable(place.source.text()),
                );
                let label = LabeledSpan::underline(place.bytes.clone());
                Report::new(diagnostic.with_label(label)).with_source_code(source)
            }
            None => Report::new(diagnostic),
        }
    }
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
