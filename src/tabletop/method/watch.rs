//! The metric `option_taken`: how often one option is taken when it is offered.

use rustc_hash::FxHashMap;

use crate::tabletop::engine::Halt;
use crate::tabletop::event::Event;
use crate::tabletop::key::Key;
use crate::tabletop::referee::Witness;

/// Counts the choices in which one option is offered, and taken.
pub struct OptionWatch<'a> {
    option: &'a str,
    /// By look, whether an option is the watched one. `None` for twins, which only their labels tell apart.
    known: FxHashMap<Key, Option<bool>>,
    offered: u32,
    taken: u32,
}

impl<'a> OptionWatch<'a> {
    pub fn new(option: &'a str) -> Self {
        Self { option, known: FxHashMap::default(), offered: 0, taken: 0 }
    }

    /// The share since the last call, which is NaN if there was no offer.
    pub fn take_share(&mut self) -> f64 {
        f64::from(std::mem::take(&mut self.taken)) / f64::from(std::mem::take(&mut self.offered))
    }
}

impl Witness for Option<OptionWatch<'_>> {
    #[inline]
    fn event(&mut self, event: &Event<'_>, outcome: usize) -> Result<(), Halt> {
        let Some(watch) = self.as_mut().filter(|_| event.chooser().is_some()) else {
            return Ok(());
        };
        let mut is_it = |option: usize| {
            let by_text = *watch.known.entry(event.look(option)).or_insert_with(|| {
                match watch.option.strip_prefix(&event.text(option)) {
                    Some(number) if number.starts_with(" #") => None,
                    rest => Some(rest == Some("")),
                }
            });
            by_text.unwrap_or_else(|| event.label(option) == watch.option)
        };
        if (1..event.len()).contains(&(0..event.len()).filter(|&option| is_it(option)).count()) {
            watch.taken += u32::from(is_it(outcome));
            watch.offered += 1;
        }
        Ok(())
    }
}
