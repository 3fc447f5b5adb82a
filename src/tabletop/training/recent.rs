//! Keeps the models that played last in memory, so that a large grid need not hold all of its own.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

/// The models that are kept take at most this many bytes, as they are stored.
const MAX_BYTES: usize = 400 << 20;

/// Values with their sizes, from the least recently used on.
pub struct Recent<T>(Mutex<VecDeque<(Arc<T>, usize)>>);

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Recent<T> {
    /// Keeps `value`, and lets go of as many of the others as it takes to make room.
    pub fn touch(&self, value: &Arc<T>, bytes: usize) {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.retain(|(other, _)| !Arc::ptr_eq(other, value));
        let mut total = bytes + kept.iter().map(|(_, bytes)| bytes).sum::<usize>();
        while total > MAX_BYTES
            && let Some((_, freed)) = kept.pop_front()
        {
            total -= freed;
        }
        kept.push_back((Arc::clone(value), bytes));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_makes_room() {
        let (recent, values) = (Recent::default(), [0, 1, 2].map(Arc::new));
        let kept = || values.each_ref().map(|value| Arc::strong_count(value) > 1);
        [0, 1, 0, 2].into_iter().for_each(|index| recent.touch(&values[index], MAX_BYTES / 2));
        assert_eq!(kept(), [true, false, true]);
        recent.touch(&values[1], 2 * MAX_BYTES);
        assert_eq!(kept(), [false, true, false]);
    }
}
