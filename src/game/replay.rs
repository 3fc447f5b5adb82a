//! One game, told step by step. A game says what is on the table, and never draws it.

use super::{Moment, Scene};
use crate::input::Problem;

/// Only this many steps have a scene, so that a very long game does not fill the memory.
pub const MAX_SCENES: usize = 2000;

/// One game, step by step, as `playlab replay` shows it.
///
/// ```
/// use playlab::game::{Board, Replay, Scene, Tone};
///
/// let mut replay = Replay::default();
/// for roll in [6, 1] {
///     let scene = || Some(Scene::new([Board::row("the die", [(roll.to_string(), Tone::Light)])]));
///     replay.push(format!("a {roll} is rolled"), scene);
/// }
/// assert_eq!(replay.steps()[1].text, "a 1 is rolled");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Replay {
    /// The table before the first step.
    pub(crate) start: Option<Scene>,
    pub(crate) steps: Vec<Step>,
    /// The step at which the game was decided, if that is known.
    pub(crate) moment: Option<Moment>,
    pub(crate) overview: Option<Scene>,
    pub(crate) row: Option<Vec<f64>>,
    pub(crate) failure: Option<Problem>,
}

/// One move or event of a [`Replay`].
///
/// ```
/// use playlab::game::Replay;
///
/// let replay = Replay::new(vec!["North banks 20".to_owned()]);
/// let step = &replay.steps()[0];
/// assert!(step.text == "North banks 20" && step.scene.is_none());
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// What happened, in a line.
    pub text: String,
    /// The table after the step.
    pub scene: Option<Scene>,
    /// The table as a script's own text, which a picture sets out in a grid.
    pub(crate) shown: Option<String>,
}

impl Step {
    fn new(text: String, scene: Option<Scene>) -> Self {
        Self { text, scene, shown: None }
    }

    /// The step's text, and then the table as text.
    pub(crate) fn lines(&self) -> impl Iterator<Item = String> {
        let shown =
            self.shown.iter().flat_map(|shown| shown.lines()).map(|line| format!("   {line}"));
        std::iter::once(self.text.clone()).chain(shown)
    }
}

impl Replay {
    /// A replay in words alone, a line for each step.
    pub fn new(lines: Vec<String>) -> Self {
        Self {
            steps: lines.into_iter().map(|text| Step::new(text, None)).collect(),
            ..Self::default()
        }
    }

    /// Adds a step. `scene` is called only for the first 2,000 steps.
    pub fn push(&mut self, text: impl Into<String>, scene: impl FnOnce() -> Option<Scene>) {
        let scene = if self.steps.len() < MAX_SCENES { scene() } else { None };
        self.steps.push(Step::new(text.into(), scene));
    }

    /// Adds one scene that shows the whole game, for a figure.
    #[must_use]
    pub(crate) fn with_overview(self, overview: Scene) -> Self {
        Self { overview: Some(overview), ..self }
    }

    /// Adds the metrics of the replayed game, in the order of a trial's row. Without them, `playlab
    /// replay` plays the trial a second time to get them.
    #[must_use]
    pub fn with_row(self, row: impl IntoIterator<Item = f64>) -> Self {
        Self { row: Some(row.into_iter().collect()), ..self }
    }

    /// Says that the game failed after its last step.
    #[must_use]
    pub(crate) fn with_failure(self, problem: Problem) -> Self {
        Self { failure: Some(problem), ..self }
    }

    /// The steps, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }
}
