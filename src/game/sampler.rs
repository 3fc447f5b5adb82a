//! Work that plays trials.

use std::ops::Range;
use std::sync::Arc;

use super::{
    Brief, Columns, Examiner, Film, Guest, Metric, Monitor, Repeats, Replay, Stop, Trainee,
};
use crate::input::Problem;
use crate::random::Trial;

/// Plays the trials of one cell.
///
/// ```
/// use std::ops::Range;
///
/// use playlab::game::{Columns, Metric, Monitor, Sampler, Scale, Stop};
/// use playlab::random::{Purpose, Trial};
///
/// struct Rolls;
///
/// impl Sampler for Rolls {
///     fn metrics(&self) -> Vec<Metric> {
///         vec![Metric::new("roll", Scale::Whole, "the number rolled")]
///     }
///
///     fn sample(
///         &self,
///         seed: u64,
///         trials: Range<u64>,
///         rows: &mut Columns,
///         _: Monitor<'_>,
///     ) -> Result<(), Stop> {
///         for number in trials {
///             let mut chance = Trial { seed, number }.stream(Purpose::Chance);
///             rows.push([1.0 + chance.below(6) as f64]);
///         }
///         Ok(())
///     }
/// }
///
/// // A trial's row is the same in whichever range it is played.
/// let (mut all, mut last) = (Columns::new(1, 10), Columns::new(1, 4));
/// Rolls.sample(1, 0..10, &mut all, Monitor::NONE)?;
/// Rolls.sample(1, 6..10, &mut last, Monitor::NONE)?;
/// assert_eq!(&all.column(0)[6..], last.column(0));
/// # Ok::<(), Stop>(())
/// ```
pub trait Sampler: Send + Sync {
    /// The metrics of a trial, in the order of its row.
    fn metrics(&self) -> Vec<Metric>;

    /// Adds a row for each trial. A row must depend only on the seed and the trial's number,
    /// because the runner may split the trials into any ranges.
    fn sample(
        &self,
        seed: u64,
        trials: Range<u64>,
        rows: &mut Columns,
        monitor: Monitor<'_>,
    ) -> Result<(), Stop>;

    /// One trial, move by move.
    fn replay(&self, _trial: Trial) -> Option<Replay> {
        None
    }

    /// Plays a few quick games for `playlab check`, if the rules can have faults that only play shows.
    fn rehearse(&self, _seed: u64) -> Result<(), Stop> {
        Ok(())
    }

    /// Which trials share a deal, as happens when deals are read from a file. This should be quick.
    fn repeats(&self) -> Repeats {
        Repeats::Never
    }

    /// Whether a trial's result follows from its deal alone, with no further luck. The runner asks
    /// once for each deal that [is repeated](Self::repeats), and the answer may come from playing
    /// the trial.
    fn is_settled(&self, _trial: Trial, _monitor: Monitor<'_>) -> Result<bool, Stop> {
        Ok(true)
    }

    /// Other crates cannot name [`Extras`], so only playlab's own games override this.
    #[doc(hidden)]
    fn extras(&self) -> &dyn Extras {
        &()
    }
}

/// What playlab's own samplers offer beyond the public [`Sampler`].
pub trait Extras: Sync {
    /// How many trials to play if the experiment does not say, such as one per deal in a file.
    fn default_trials(&self) -> Option<u64> {
        None
    }

    /// The games in a trial: 2 where the players change seats.
    fn games_per_trial(&self) -> u64 {
        1
    }

    /// False if a trial can come out differently the next time, as with an outside program.
    fn is_reproducible(&self) -> bool {
        true
    }

    /// True if the players may be stronger in a later version, whose trials would then differ.
    fn may_grow_stronger(&self) -> bool {
        false
    }

    /// The players that must be trained before any trial is played.
    fn trainees(&self) -> Vec<Arc<dyn Trainee>> {
        Vec::new()
    }

    /// What a reader must know of how the players choose, as a sentence.
    fn note_on_players(&self) -> Option<String> {
        None
    }

    /// A trial's deal, as one line of a file of deals.
    fn setup(&self, _trial: Trial) -> Option<String> {
        None
    }

    /// A replay of only what the player in `seat`, counted from 0, saw.
    fn replay_as(&self, _trial: Trial, _seat: usize) -> Result<Replay, Problem> {
        Err(Problem::new("this game cannot show one player's view").help("leave out `--as`"))
    }

    /// A trial for a web page, if that can show more than the trial's replay does.
    fn film(&self, _trial: Trial, _brief: Brief) -> Result<Option<Film>, Problem> {
        Ok(None)
    }

    /// The game that has these moves, by their names.
    fn retell(&self, _moves: &[String]) -> Option<Replay> {
        None
    }

    /// Each of a trial's games in one line, as other programs read them, if the game has such a form.
    fn transcripts(&self, _trial: Trial) -> Result<Option<Vec<String>>, Stop> {
        Ok(None)
    }

    /// Plays a trial's game with a person in `seat`, counted from 0.
    fn host(&self, _trial: Trial, _seat: usize, _guest: &mut dyn Guest) -> Result<(), Stop> {
        let cure = "a person can play a script, a game for two, or a solitaire; `playlab replay` shows the others";
        Err(Problem::new("this game has no seat for a person").help(cure).into())
    }

    /// The part that diagnoses the rules once the trials are played, if the method has one.
    fn examiner(&self) -> Option<&dyn Examiner> {
        None
    }
}

impl Extras for () {}
