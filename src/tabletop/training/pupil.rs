//! A player that is trained once, and then seated by any number of cells.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use super::legs;
use super::recent::Recent;
use crate::game::{Item, Locker, Monitor, Regimen, Settings, Stop, Trainee, Training};
use crate::input::Problem;
use crate::tabletop::game::Tabletop;
use crate::tabletop::learning::{Model, TrainingPlan};

/// The share of its practice that a player needs if it starts from one for similar rules.
const FOR_ADAPTING: f64 = 0.1;

pub struct Pupil {
    plan: TrainingPlan,
    /// The plan's game with all of the author's strategies, to compare the player with.
    with_strategies: Tabletop,
    rules: String,
    regimen: Regimen,
    /// The player of other rules from which this one starts.
    origin: Option<Arc<dyn Trainee>>,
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
        mut rules: String,
        settings: &Settings<'_>,
    ) -> Result<Arc<Self>, Problem> {
        let teacher = plan.teacher.map(|number| plan.game.rulebook.strategies()[number].to_owned());
        let regimen = Regimen { practice: plan.practice, teacher, seed: plan.seed };
        let mut origin =
            settings.origins.iter().find(|origin| *origin.regimen() == regimen).cloned();
        origin.take_if(|origin| origin.rules() == rules);
        rules.extend(origin.as_ref().map(|origin| origin.rules()));
        let recent = settings.once("", || Ok(Recent::default()))?;
        settings.once(&format!("{rules} {regimen:?}"), || {
            let (trained, loaded) = Default::default();
            Ok(Self { plan, with_strategies, rules, regimen, origin, trained, loaded, recent })
        })
    }

    /// This never trains, since it is called from parallel work, which must not wait for rayon.
    pub fn model(&self) -> Result<Arc<Model>, Problem> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let (model, bytes) = match loaded.0.upgrade() {
            Some(model) => (model, loaded.1),
            None => load(self)?,
        };
        *loaded = (Arc::downgrade(&model), bytes);
        self.recent.touch(&model, bytes);
        Ok(model)
    }
}

/// A trained player's model, and its size as it is stored.
fn load(trainee: &dyn Trainee) -> Result<(Arc<Model>, usize), Problem> {
    let read = |bytes: Vec<u8>| Some((Arc::new(postcard::from_bytes(&bytes).ok()?), bytes.len()));
    trainee.player().and_then(read).ok_or_else(|| {
        Problem::new("a trained player has gone from the cache during the run")
            .help("run again, to train it anew")
    })
}

impl Trainee for Pupil {
    fn rules(&self) -> &str {
        &self.rules
    }

    fn regimen(&self) -> &Regimen {
        &self.regimen
    }

    fn train(&self, locker: &dyn Locker, monitor: Monitor<'_>) -> Result<Training, Stop> {
        let mut plan = self.plan.clone();
        if let Some(origin) = &self.origin {
            plan.origin = Some(load(&**origin)?.0);
            plan.practice *= FOR_ADAPTING;
        }
        legs::train(&plan, &self.with_strategies, locker, monitor)
    }

    fn equip(&self, training: Training, locker: Arc<dyn Locker>) {
        self.trained.get_or_init(|| (training, locker));
    }

    fn player(&self) -> Option<Vec<u8>> {
        self.trained.get()?.1.get(Item::Player)
    }

    fn training(&self) -> Option<&Training> {
        self.trained.get().map(|(training, _)| training)
    }
}
