//! Runs the prelude's functions, and turns their errors into problems at the script's lines.

use super::call::Call;
use super::fault::{self, at_line};
use super::raw::{self, Value};
use super::text;
use crate::input::Problem;
use crate::tabletop::Halt;

/// The prelude's functions that Rust calls.
#[derive(Clone, Copy, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Task {
    Load,
    Configure,
    SetUp,
    Turn,
    Save,
    Restore,
    Rewind,
    Show,
    Describe,
    State,
    Changeable,
}

impl Call<'_> {
    /// Runs a task and reads its result. A problem from `read` is placed at the last line noted.
    #[inline]
    pub fn run<R>(
        &self,
        task: Task,
        argument: Value<'_>,
        read: impl FnOnce(Value<'_>) -> Result<R, Problem>,
    ) -> Result<R, Halt> {
        let program = &self.setting.program;
        raw::enter(self, &self.setting.entries[task as usize], argument, |result| {
            match (result, self.halt.take()) {
                (_, Some(halt)) => Err(halt),
                (Ok(value), None) => {
                    read(value).map_err(|problem| at_line(problem, program, self.line.get()).into())
                }
                (Err(error), None) => {
                    let message = text::text(error);
                    self.met_frozen_table.set(fault::is_about_frozen_table(&message));
                    Err(fault::runtime(&message, program, self.line.get()).into())
                }
            }
        })
    }

    /// A value as text, using `__tostring` where a table has one. An error there halts this call.
    pub fn text(&self, value: Value<'_>) -> String {
        text::described(value, &self.setting.constants, &|table| {
            let inner = || {
                Call::new(self.setting, None)
                    .run(Task::Describe, Value::Table(table), |words| Ok(text::text(words)))
            };
            let has_halted = self.halt.borrow().is_some();
            (!has_halted).then(inner)?.map_err(|halt| self.halt.replace(Some(halt))).ok()
        })
    }

    /// Reads the game's current state, which is nil until `setup` has returned.
    pub fn with_state<R: Default>(&self, read: impl FnOnce(Value<'_>) -> R) -> R {
        let inner = Call::new(self.setting, None);
        inner.run(Task::State, Value::Nil, |state| Ok(read(state))).unwrap_or_default()
    }
}
