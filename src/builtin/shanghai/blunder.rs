//! Where a game was lost: the move after which the solver can no longer clear the deal.

use super::deal::Deal;
use super::solver::{DEFAULT_BUDGET, Solvability, Solver};
use super::tableau::{Pair, Tableau};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    /// The deal, or the last reshuffle, could never be cleared.
    AtTheDeal,
    /// Counted from 1.
    AtMove(usize),
    /// The solver's budget ran out.
    Undecided,
}

/// Finds the losing move among `moves`, which end with the player stuck. A lost position stays
/// lost, so this is a binary search. The `deal` holds from the move numbered `first` on.
pub fn find(
    solver: &mut Solver<'_>,
    deal: &Deal,
    moves: &[Pair],
    first: usize,
    budget: u64,
) -> Loss {
    let (mut low, mut lost) = (first, moves.len());
    while low < lost {
        let middle = low.midpoint(lost);
        match solver.solve_after(deal, &moves[..middle], budget) {
            Solvability::Solvable => low = middle + 1,
            Solvability::Unsolvable => lost = middle,
            Solvability::Undecided => return Loss::Undecided,
        }
    }
    if lost == first { Loss::AtTheDeal } else { Loss::AtMove(lost) }
}

/// A move that keeps the game alive after `moves`, which have been made on `tableau`.
pub fn saving_move(solver: &mut Solver<'_>, tableau: &Tableau<'_>, moves: &[Pair]) -> Option<Pair> {
    let verdict = solver.solve_after(tableau.deal(), moves, DEFAULT_BUDGET);
    let line = (verdict == Solvability::Solvable).then(|| solver.play_out(&mut tableau.clone()))?;
    line.first().copied()
}
