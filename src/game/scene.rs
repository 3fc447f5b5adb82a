//! What is on the table at one moment. A game describes a scene, and the report draws it.

/// The table at one moment: boards, side by side.
///
/// ```
/// use playlab::game::{Board, Replay, Scene, Tone};
///
/// let hand = |owner, card: &str| Board::row(owner, [(card.to_owned(), Tone::Light)]);
/// let dealt = Scene::new([hand("North", "K"), hand("South", "7")]);
///
/// let mut replay = Replay::default();
/// replay.push("the deal", || Some(dealt.clone()));
/// assert_eq!(replay.steps()[0].scene, Some(dealt));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub(crate) boards: Vec<Board>,
    pub(crate) caption: String,
}

impl Scene {
    /// A scene with no caption.
    pub fn new(boards: impl IntoIterator<Item = Board>) -> Self {
        Self { boards: boards.into_iter().collect(), caption: String::new() }
    }

    /// Adds a caption that says how to read the scene.
    #[must_use]
    pub(crate) fn captioned(self, caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), ..self }
    }
}

/// A surface with pieces on it: a board, a layer of tiles, a hand of cards.
///
/// ```
/// use playlab::game::{Board, Piece, Tone};
///
/// let card = |x, rank| Piece::tile(x, 0.0, Tone::Light).labelled(rank);
/// let row = Board::row("hand", ["A", "K"].map(|rank| (rank.to_owned(), Tone::Light)));
/// assert_eq!(row, Board::new("hand", [card(0.0, "A"), card(1.0, "K")]));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    pub(crate) title: String,
    /// The columns and rows of squares that are marked out and named, if any are.
    pub(crate) grid: Option<(usize, usize)>,
    pub(crate) pieces: Vec<Piece>,
    /// The corners of the area that the board takes up, however few pieces are left.
    pub(crate) corners: Vec<(f64, f64)>,
    /// The squares that a picture outlines, such as those of the last move, each with its height.
    pub(crate) outlines: Vec<(f64, f64, u8)>,
}

impl Board {
    /// A bare surface, just large enough for its pieces.
    pub fn new(title: impl Into<String>, pieces: impl IntoIterator<Item = Piece>) -> Self {
        Self {
            title: title.into(),
            grid: None,
            pieces: pieces.into_iter().collect(),
            corners: Vec::new(),
            outlines: Vec::new(),
        }
    }

    /// Tiles side by side, each with its label and tone.
    pub fn row(title: impl Into<String>, tiles: impl IntoIterator<Item = (String, Tone)>) -> Self {
        let tile = |(x, (label, tone)): (u32, _)| Piece::tile(x.into(), 0.0, tone).labelled(label);
        Self::new(title, (0..).zip(tiles).map(tile))
    }

    /// Marks out squares, with columns named `a`, `b`, … and rows numbered from the top.
    #[must_use]
    pub fn with_grid(self, columns: usize, rows: usize) -> Self {
        Self { grid: Some((columns, rows)), ..self }
    }

    /// Keeps room for pieces at these places, so that the board stays still from step to step.
    #[must_use]
    pub(crate) fn with_room(self, places: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let corners =
            places.into_iter().map(|place| [place; 2]).reduce(|[least, most], [(x, y), _]| {
                [(least.0.min(x), least.1.min(y)), (most.0.max(x), most.1.max(y))]
            });
        Self { corners: corners.into_iter().flatten().collect(), ..self }
    }

    /// `a` to `z`, then `aa` and on.
    pub(crate) fn column_name(column: usize) -> String {
        let letter = char::from(b'a' + (column % 26) as u8);
        (column / 26).checked_sub(1).map_or(String::new(), Self::column_name) + &letter.to_string()
    }
}

/// Something that takes up one square. Its `x` and `y` count squares from the top left, and may be halves.
///
/// ```
/// use playlab::game::{Piece, Shape, Tone};
///
/// // A tile in the third column of the top row.
/// let king = Piece::tile(2.0, 0.0, Tone::Dark).labelled("K");
/// assert_eq!(king, Piece::new(2.0, 0.0, Shape::Tile, Tone::Dark).labelled("K"));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) shape: Shape,
    pub(crate) tone: Tone,
    pub(crate) label: String,
    pub(crate) detail: String,
    /// The number of pieces under this one.
    pub(crate) height: u8,
}

/// What a piece looks like.
///
/// ```
/// use playlab::game::{Piece, Shape, Tone};
///
/// let stone = Piece::new(0.0, 0.0, Shape::Disc(0.8), Tone::Dark);
/// assert_ne!(stone, Piece::tile(0.0, 0.0, Tone::Dark));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A tile that fills its square.
    Tile,
    /// A disc whose width is this share of its square's. A disc of width 0 shows only its label.
    Disc(f64),
}

/// What a piece's colour means. The terminal and the pictures each choose their own colours.
///
/// ```
/// use playlab::game::{Board, Piece, Tone};
///
/// let tone = |is_trump| if is_trump { Tone::Marked(1.0) } else { Tone::Light };
/// let trump = Piece::tile(0.0, 0.0, Tone::Marked(1.0)).labelled("J");
/// assert_eq!(Board::row("", [("J".to_owned(), tone(true))]), Board::new("", [trump]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Tone {
    /// A white piece, or one that belongs to nobody.
    Light,
    /// A black piece.
    Dark,
    /// A highlighted piece. The strength of the highlight is from 0 to 1.
    Marked(f64),
    /// A piece that shows a mistake or a fault.
    Alert,
}

impl Piece {
    /// A piece with no text.
    pub fn new(x: f64, y: f64, shape: Shape, tone: Tone) -> Self {
        Self { x, y, shape, tone, label: String::new(), detail: String::new(), height: 0 }
    }

    /// A tile or a card.
    pub fn tile(x: f64, y: f64, tone: Tone) -> Self {
        Self::new(x, y, Shape::Tile, tone)
    }

    /// Writes a few characters on the piece.
    #[must_use]
    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    /// Lays the piece on top of `height` others, which must come before it in the board's list.
    #[must_use]
    pub(crate) fn raised(self, height: u8) -> Self {
        Self { height, ..self }
    }

    /// Writes a few more characters, smaller than the label.
    #[must_use]
    pub(crate) fn detailed(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }
}
