//! A list that shares its beginning with the lists that it was made from.

use std::iter::successors;
use std::rc::Rc;

/// A persistent list. Cloning is free, and any other operation costs only as much as the items that it
/// adds, drops or reads, counted from the end.
#[derive(Clone)]
pub struct Log<T> {
    last: Option<Rc<Segment<T>>>,
    /// The list may end before its last segment does.
    len: usize,
}

struct Segment<T> {
    earlier: Log<T>,
    items: Vec<T>,
}

impl<T: Copy> Log<T> {
    pub const EMPTY: Self = Self { last: None, len: 0 };

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn with(&self, items: Vec<T>) -> Self {
        if items.is_empty() {
            return self.clone();
        }
        let len = self.len + items.len();
        Self { last: Some(Rc::new(Segment { earlier: self.clone(), items })), len }
    }

    /// The first `len` items.
    pub fn prefix(&self, len: usize) -> Self {
        let shortest = self.ancestors().take_while(|log| log.len >= len).last();
        shortest.map_or_else(|| self.clone(), |log| Self { last: log.last.clone(), len })
    }

    /// The items from `start` on.
    pub fn since(&self, start: usize) -> Vec<T> {
        let segments = self.ancestors().filter_map(|log| {
            let segment = log.last.as_ref()?;
            Some(&segment.items[..log.len - segment.earlier.len])
        });
        let latest_first = segments.flat_map(|items| items.iter().rev());
        let mut items = Vec::with_capacity(self.len - start);
        items.extend(latest_first.take(self.len - start));
        items.reverse();
        items
    }

    fn ancestors(&self) -> impl Iterator<Item = &Self> {
        successors(Some(self), |log| Some(&log.last.as_ref()?.earlier))
    }
}

/// Dropping a long list by recursion would overflow the stack.
impl<T> Drop for Segment<T> {
    fn drop(&mut self) {
        let mut next = self.earlier.last.take();
        while let Some(mut segment) = next.and_then(Rc::into_inner) {
            next = segment.earlier.last.take();
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(100))]

        #[test]
        fn a_log_is_like_a_vector(steps: Vec<(u8, Vec<u8>)>) {
            let (mut log, mut vector) = (Log::EMPTY, Vec::new());
            for (cut, items) in steps {
                vector.truncate(vector.len().saturating_sub(usize::from(cut / 4)));
                log = log.prefix(vector.len()).with(items.clone());
                vector.extend(items);
                let start = vector.len().min(cut.into());
                prop_assert_eq!(log.since(start), &vector[start..]);
            }
        }
    }

    #[test]
    fn a_long_log_can_be_dropped() {
        let log = (0..500_000).fold(Log::EMPTY, |log, item| log.with(vec![item]));
        assert_eq!(log.since(499_998), [499_998, 499_999]);
    }
}
