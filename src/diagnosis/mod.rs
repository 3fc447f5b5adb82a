//! Is the game broken?

mod scoreboard;

pub use self::scoreboard::{Scoreboard, is_drawn, share_of_win};
