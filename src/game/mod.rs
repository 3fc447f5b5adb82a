//! What a game declares, implements and returns.
//!
//! A [`Game`] gives its [`Definition`], and turns one cell's [`Settings`] into [`Work`]: trials to
//! sample, or an answer to compute. A cell is one combination of parameter values and a method.
//! The runner takes care of grids, statistics and reports.

mod answer;
mod by_key;
mod card_findings;
mod cards;
mod catalog;
mod columns;
mod definition;
mod diagnosis;
mod examiner;
mod field;
mod film;
mod findings;
mod findings_table;
mod guest;
mod interface;
mod listed;
mod listing;
mod method;
mod metric;
mod moment;
mod monitor;
mod parameter;
mod parameter_table;
mod repeats;
mod replay;
mod sampler;
mod scene;
mod seats;
mod settings;
mod spread;
mod trainee;
mod training;
mod value;
mod variant;
mod work;

pub use answer::{Answer, Quantity};
pub(crate) use answer::{BestLine, MoveValue, StrategyRow};
pub(crate) use by_key::{ByKey, MAX_KEYS, MetricKey, check_keys};
pub(crate) use card_findings::{CardFindings, CardRecord, PairRecord, PriceRecord, Standing};
pub(crate) use cards::{Cards, Mention, Stat, column_key, loosely};
pub(crate) use catalog::GameFile;
pub use catalog::{Catalog, Loader};
pub use columns::Columns;
pub use definition::Definition;
pub(crate) use diagnosis::{
    Course, Diagnosis, Example, Fault, FaultKind, OptionRecord, Remedy, Rung, StandIn,
};
pub(crate) use examiner::{Clerk, Examiner, Schedule, Workshop};
pub use field::Field;
pub(crate) use film::{Brief, Film, Forecast, Frame, Picture, Shot};
pub(crate) use findings::Observed;
pub use findings::{Findings, Nature, Observation, Study};
pub use findings_table::FindingsTable;
pub(crate) use guest::{Guest, Question, check_seat};
pub use interface::Game;
pub(crate) use listed::Listed;
pub(crate) use listing::{FIXED_COLUMNS, Listing};
pub use method::Method;
pub use metric::{Better, Metric, Role, Scale};
pub(crate) use moment::Moment;
pub(crate) use monitor::unless_failed;
pub use monitor::{Monitor, Stop};
pub(crate) use parameter::Choice;
pub use parameter::Parameter;
pub(crate) use parameter_table::Written;
pub use parameter_table::{ParameterTable, TableKind};
pub use repeats::Repeats;
pub(crate) use replay::MAX_SCENES;
pub use replay::{Replay, Step};
pub(crate) use sampler::Extras;
pub use sampler::Sampler;
pub use scene::{Board, Piece, Scene, Shape, Tone};
pub use seats::Seats;
pub(crate) use seats::{FIELD, field_table};
pub(crate) use settings::Setting;
pub use settings::Settings;
pub(crate) use spread::{Change, Face, Form, Holding, Spread, Zone};
pub(crate) use trainee::{Item, Locker, Regimen, Trainee};
pub(crate) use training::{Benchmark, Checkpoint, Habit, Measure, Training};
pub(crate) use value::{Domain, Items, Value};
pub(crate) use variant::Variant;
pub use work::{Computation, Work};
