//! A player that is trained once, and then seated by any number of cells.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use super::legs;
use super::recent::Recent;
use crate::game::{Item, Locker, Monitor, Regimen, Settings, Stop, Trainee, Training};
use crate::input::Problem;
use crate::tabletop::game::Tabletop;
use crate::tabletop::learning::{Model, TrainingPlan};

pub struct Pupil {
    plan: TrainingPlan,
    /// The plan's game with all of the author's strategies, to compare the player with.
    with_strategies: Tabletop,
    rules: String,
    regimen: Regimen,
    trained: OnceLock<(Training, Arc<dyn Locker>)>,
    /// The model for as long as it is in memory, and its size as it is stored.
    loaded: Mutex<(Weak<Model>, usize)>,
    recent: Arc<Recent<Model>>,
}

impl Pupil {
    /// The experiment's one pupil with these `rules`, which is a digest of `with_strategies`, and
    /// with the plan's practice and teacher.
    pub fn shared(
        plan: TrainingPlan,
        with_strategies: Tabletop,
        rules: String,
        settings: &Settings<'_>,
    ) -> Result<Arc<Self>, Problem> {
        let teacher = plan.teacher.map(|number| plan.game.rulebook.strategies()[number].to_owned());
        let regimen = Regimen { practice: plan.practice, teacher };
        let recent = settings.once("", || Ok(Recent::default()))?;
        settings.once(&format!("{rules} {regimen:?}"), || {
            let (trained, loaded) = Default::default();
            Ok(Self { plan, with_strategies, rules, regimen, trained, loaded, recent })
        })
    }

    /// This never trains, since it is called from parallel work, which must not wait for rayon.
    pub fn model(&self) -> Result<Arc<Model>, Problem> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let (model, bytes) = match loaded.0.upgrade() {
            Some(model) => (model, loaded.1),
            None => self.load().ok_or_else(|| {
                Problem::new("a trained player has gone from the cache during the run")
                    .help("run again, to train it anew")
            })?,
        };
        *loaded = (Arc::downgrade(&model), bytes);
        self.recent.touch(&model, bytes);
        Ok(model)
    }

    fn load(&self) -> Option<(Arc<Model>, usize)> {
        let (_, locker) = self.trained.get()?;
        let bytes = locker.get(Item::Player)?;
        Some((Arc::new(postcard::from_bytes(&bytes).ok()?), bytes.len()))
    }
}

impl Trainee for Pupil {
    fn rules(&self) -> &str {
        &self.rules
    }

    fn regimen(&self) -> &Regimen {
        &self.regimen
    }

    fn train(&self, locker: &dyn Locker, monitor: Monitor<'_>) -> Result<Training, Stop> {
        legs::train(&self.plan, &self.with_strategies, locker, monitor)
    }

    fn equip(&self, training: Training, locker: Arc<dyn Locker>) {
        self.trained.get_or_init(|| (training, locker));
    }

    fn training(&self) -> Option<&Training> {
        self.trained.get().map(|(training, _)| training)
    }
}
