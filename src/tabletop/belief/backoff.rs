//! Exponential backoff for a belief that is falling behind the game.

#[derive(Default)]
pub struct Backoff {
    /// The observations that the nearest line did not reach in the last update, if none reached all.
    behind: Option<usize>,
    /// The updates in a row that gained no ground.
    setbacks: u32,
    to_skip: u32,
}

impl Backoff {
    /// Whether to skip this update.
    pub fn skips(&mut self) -> bool {
        let skips = self.to_skip > 0;
        self.to_skip -= u32::from(skips);
        skips
    }

    /// The first four setbacks are free, since most beliefs that fall behind soon catch up.
    pub fn note(&mut self, behind: Option<usize>) {
        let is_setback = self.behind.zip(behind).is_some_and(|(before, now)| now >= before);
        self.setbacks = if is_setback { self.setbacks + 1 } else { 0 };
        (self.behind, self.to_skip) = (behind, 2u32.saturating_pow(self.setbacks) / 32);
    }
}
