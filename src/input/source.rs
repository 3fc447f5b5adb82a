//! A named text, and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// The text of a file, with the name by which errors call it. A game gets one from
/// [`Settings::read`](crate::game::Settings::read).
///
/// ```
/// let source = playlab::Source::new("deck.txt", "A K Q");
/// assert_eq!(source.text().split(' ').count(), 3);
/// ```
#[derive(Debug)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    /// A source that is already in memory.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into() })
    }

    /// The name shown in errors.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The place of a range of bytes, widened to whole characters.
    pub fn place(self: &Arc<Self>, bytes: Range<usize>) -> Place {
        let start = self.text.floor_char_boundary(bytes.start);
        let end = self.text.ceil_char_boundary(bytes.end.max(start));
        Place { source: Arc::clone(self), bytes: start..end }
    }

    /// The place of `part`, a slice of [`Self::text`].
    pub(crate) fn place_of(self: &Arc<Self>, part: &str) -> Place {
        let start = part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        self.place(start..start + part.len())
    }
}

/// A stretch of a [`Source`]. It displays as `file:line:column`.
///
/// ```
/// let place = playlab::Source::new("deck.txt", "A K\nQ Z").place(6..7);
/// assert_eq!(place.to_string(), "deck.txt:2:3");
/// assert!(place.problem("there is no such card").to_string().contains("Q Z"));
/// ```
#[derive(Clone, Debug)]
pub struct Place {
    pub(super) source: Arc<Source>,
    pub(super) bytes: Range<usize>,
}

impl Place {
    /// The line on which the place starts, from 1.
    pub(crate) fn line(&self) -> usize {
        1 + self.before().matches('\n').count()
    }

    pub(crate) fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub(crate) fn start(&self) -> usize {
        self.bytes.start
    }

    pub(crate) fn text(&self) -> &str {
        &self.source.text[self.bytes.clone()]
    }

    /// The place of `bytes` within `content`, a string quoted here. Where escapes hide the
    /// content, the whole place stands in.
    pub(crate) fn within(&self, content: &str, bytes: Range<usize>) -> Self {
        match self.text().find(content) {
            Some(quote) => {
                let start = self.bytes.start + quote;
                self.source.place(start + bytes.start..start + bytes.end)
            }
            None => self.clone(),
        }
    }

    /// The line on which the place starts.
    pub(crate) fn whole_line(&self) -> &str {
        self.source.text[self.line_start()..].split('\n').next().unwrap_or_default()
    }

    /// The column at which the place starts, from 1.
    pub(super) fn column(&self) -> usize {
        1 + self.before()[self.line_start()..].chars().count()
    }

    fn before(&self) -> &str {
        &self.source.text[..self.bytes.start]
    }

    pub(super) fn line_start(&self) -> usize {
        self.before().rfind('\n').map_or(0, |newline| newline + 1)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.source.name, self.line(), self.column())
    }
}
