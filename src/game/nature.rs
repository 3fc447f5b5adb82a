//! What kind of game it is.

/// Which of the conditions of Zermelo's theorem a game meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Nature {
    /// Two players move by turns.
    pub two_players: bool,
    /// Nothing is hidden from them.
    pub open: bool,
    /// Chance plays no part.
    pub no_chance: bool,
    /// There is a limit to the number of turns. If not, there is one to the number of positions.
    pub bounded: bool,
}

impl Nature {
    /// A game that meets them all.
    pub const DUEL: Self = Self { two_players: true, open: true, no_chance: true, bounded: true };

    /// The same, except that play can go on for ever.
    #[must_use]
    pub const fn endless(self) -> Self {
        Self { bounded: false, ..self }
    }
}
