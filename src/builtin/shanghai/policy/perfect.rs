//! The policy that wins as often as any fair player can.

use super::chooser::PairChooser;
use crate::builtin::shanghai::board::Board;
use crate::builtin::shanghai::fair::{Expectimax, Sight};
use crate::builtin::shanghai::tableau::Pair;
use crate::builtin::shanghai::view::View;
use crate::input::Problem;
use crate::random::Stream;

pub fn check(board: &Board) -> Result<(), Problem> {
    let (tiles, (most, most_covered)) = (board.tiles(), Expectimax::LIMITS);
    let covered = board.slots().filter(|&slot| board.blockers[slot].is_covered()).count();
    if tiles <= most && covered <= most_covered {
        return Ok(());
    }
    let fault =
        format!("this layout has {tiles} tiles, {covered} of them covered: too many for `perfect`");
    Err(Problem::new(fault).help(format!(
        "use `master`, or a layout of at most {most} tiles with at most {most_covered} covered"
    )))
}

impl PairChooser for Expectimax {
    fn choose(&mut self, view: View<'_>, _: &mut Stream) -> Pair {
        self.best(&Sight::seen(&view)).expect("a player is asked only when there is a move").0
    }
}
