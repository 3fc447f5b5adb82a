//! Skilled players who have had a little more practice: with other rules, or with what they neglect.

use std::sync::Arc;

use itertools::Itertools;

use super::cards::Catalogue;
use super::inquiry::Inquiry;
use super::lab::{Lab, in_an_experiment, within};
use super::notes;
use super::plan::Cast;
use super::shares::FOR_SECOND_OPINIONS;
use super::story::Recorder;
use super::usage::{self, Usage};
use crate::game::Stop;
use crate::stats::Evidence;
use crate::tabletop::learning::{Learner, Model, TrainingPlan, USUAL_STEPS};
use crate::tabletop::{OptionSet, Tabletop};

/// The share of a second opinion's effort that goes to practice.
const FOR_DRILLS: f64 = 0.75;

/// A player that starts from `origin`, and practises `game` for `effort` steps.
pub fn adapted(
    lab: Lab<'_>,
    game: &Tabletop,
    origin: &Arc<Model>,
    drills: Vec<OptionSet>,
    effort: f64,
) -> Result<Arc<Model>, Stop> {
    let practice = effort * origin.costs.event as f64 / (USUAL_STEPS * origin.size());
    let origin = Some(Arc::clone(origin));
    let plan = TrainingPlan { origin, drills, ..TrainingPlan::new(game.clone(), practice) };
    let mut learner = Learner::new(&plan, lab.workshop.monitor)?;
    learner.practise(&plan, 1.0, lab.workshop.monitor)?;
    Ok(learner.model())
}

/// Has another `cast` play the inquiry's deals by the rules of `game`, and gives `look` those games.
pub fn rerun<T>(
    inquiry: &Inquiry<'_>,
    (game, catalogue): (&Tabletop, &Catalogue),
    cast: Cast,
    effort: f64,
    look: impl FnOnce(&Inquiry<'_>, &[Usage<'_>]) -> Result<T, Stop>,
) -> Result<T, Stop> {
    let (lab, cast) = (Lab { game, ..inquiry.lab }, &cast.with_opening(inquiry.skilled.opening()));
    let stories = within(effort, 0..inquiry.games.len(), |index| {
        let played =
            Recorder::play(game, cast, inquiry.games[index].story.trial, lab.workshop.monitor);
        let (story, played) = played.map_err(|halt| in_an_experiment(game, halt))?;
        // Reading a game takes about half as long as playing it.
        Ok::<_, Stop>((story, played.steps * 3 / 2))
    })?;
    let (games, glossary) = notes::read(lab, catalogue, &stories)?;
    let mut again = Inquiry { lab, skilled: cast, games: &games, ..inquiry.clone() };
    again.yardstick.camps = stories.iter().map(|story| cast.camp(story.trial)).collect();
    look(&again, &usage::tally(&games, &glossary))
}

/// For each of the `neglected`, the most that it is taken: by the skilled players, or by any camp that
/// was made to practise with it. A drill can only acquit, since it also teaches a dislike of what is
/// good only now and then. `None` if the skilled players have no network.
pub fn second_thoughts(
    inquiry: &Inquiry<'_>,
    catalogue: &Catalogue,
    neglected: &[&Usage<'_>],
) -> Result<Vec<Option<Evidence>>, Stop> {
    let (lab, models) = (inquiry.lab, &inquiry.lab.plan.models);
    let own = |usage: &&Usage<'_>| {
        inquiry.yardstick.share(&usage.preferences()).filter(|_| !models.is_empty())
    };
    let mut highest = neglected.iter().map(own).collect_vec();
    let drills = neglected.iter().map(|usage| usage.options()).collect_vec();
    let preferences = |again: &Inquiry<'_>, usages: &[Usage<'_>]| {
        let preference = |old: &&Usage<'_>| {
            let new = usages.iter().find(|new| new.subject == old.subject)?;
            again.yardstick.share(&new.preferences())
        };
        Ok(neglected.iter().map(preference).collect_vec())
    };
    for (camp, model) in models.iter().enumerate().filter(|_| !neglected.is_empty()) {
        let found =
            lab.task(("drills", camp), FOR_SECOND_OPINIONS / models.len() as f64, |effort| {
                let drilled = adapted(lab, lab.game, model, drills.clone(), FOR_DRILLS * effort)?;
                let (cast, effort) = (Cast::learned(&[drilled]), (1.0 - FOR_DRILLS) * effort);
                rerun(inquiry, (lab.game, catalogue), cast, effort, preferences)
            })?;
        for (highest, found) in highest.iter_mut().zip(found) {
            *highest = itertools::chain(*highest, found).max_by(|a, b| a.high.total_cmp(&b.high));
        }
    }
    Ok(highest)
}
