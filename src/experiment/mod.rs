//! From the text of an experiment to validated cells. Nothing here knows a particular game.
//!
//! Each part imports only from the parts above it:
//!
//! | part | job |
//! | --- | --- |
//! | `document/` | TOML as nodes that know their place, and typed values from them |
//! | `grid/` | parameters, axes and cases, expanded to cells |
//! | `schema/` | the cells taken together: their factors, their metrics, and selectors of cells |
//! | `question/` | baselines, claims, breakdowns, tuning and stopping rules |
//! | `presentation/` | the report's names, texts, tables and figures |
//! | `overrides.rs`, `model.rs`, `alter.rs` | the command line's changes, the [`Experiment`], and a run's changes |
//! | `load/` | reads a whole file |
//! | `json_schema.rs` | describes the same files for editors |

mod alter;
mod document;
mod grid;
mod json_schema;
mod load;
mod model;
mod overrides;
mod presentation;
mod question;
mod schema;
mod training;

pub use self::grid::{Cell, DEFAULT_TRIALS, Filtered, Tournament};
pub use self::json_schema::json_schema;
pub use self::load::STANDARD_INPUT;
pub use self::model::Experiment;
pub use self::overrides::Overrides;
pub use self::presentation::{
    Band, Figure, FigureKind, Format, KeyOrder, MAX_GAMES_SHOWN, Names, Sharing, TableFormat,
    table, wording,
};
pub use self::question::{Aim, Best, Breakdown, Candidate, Claim, Goal, Precision, Tune};
pub use self::schema::{Factor, ParameterColumn, describe};
pub use self::training::{Enrolment, enrolments};
