//! The method `solve`: a verdict on each deal.

use std::ops::Range;
use std::sync::Arc;

use super::{DEFAULT_BUDGET, Solvability, Solver};
use crate::builtin::shanghai::board::Board;
use crate::builtin::shanghai::deal::Deal;
use crate::builtin::shanghai::dealer::Dealer;
use crate::builtin::shanghai::replay::replay;
use crate::builtin::shanghai::tableau::{Pair, Tableau};
use crate::game::{
    Better, Columns, Extras, Field, Method, Metric, Monitor, Parameter, Repeats, Replay, Role,
    Sampler, Scale, Settings, Stop,
};
use crate::random::Trial;

const BUDGET: Parameter<u64> = Parameter::whole(
    "budget",
    0..=10_000_000,
    Some(DEFAULT_BUDGET as i64),
    "the dead ends that the solver may meet in one deal",
)
.for_methods(&[Method::Solve]);

pub fn parameters() -> Vec<Field> {
    vec![BUDGET.field()]
}

pub const METRICS: [Metric; 2] = [
    Metric::new(
        "solvable",
        Scale::Rate,
        "solve: the deal can be cleared with every tile visible; null if undecided",
    )
    .titled("solvable deals")
    .better(Better::Higher)
    .undecidable(),
    Metric::new("undecided", Scale::Rate, "solve: the budget ran out, and the deal is undecided")
        .incidental()
        .titled("undecided deals")
        .in_role(Role::Warning),
];

pub struct Solving {
    board: Arc<Board>,
    dealer: Dealer,
    budget: u64,
}

impl Solving {
    pub fn read(settings: &Settings<'_>, board: Arc<Board>, dealer: Dealer) -> Self {
        Self { board, dealer, budget: settings.get(&BUDGET) }
    }

    /// The verdict, and the moves of a solution. They are played on the tableau before they are believed.
    fn judge(&self, deal: &Deal, solver: &mut Solver<'_>) -> (Solvability, Vec<Pair>) {
        let verdict = solver.solve(deal, self.budget);
        if verdict != Solvability::Solvable {
            return (verdict, Vec::new());
        }
        let mut tableau = Tableau::new(&self.board, deal.clone());
        let moves = solver.play_out(&mut tableau);
        assert!(tableau.is_cleared(), "the solution of {deal:?} does not clear the board");
        (verdict, moves)
    }
}

fn row(verdict: Solvability) -> [f64; 2] {
    match verdict {
        Solvability::Solvable => [1.0, 0.0],
        Solvability::Unsolvable => [0.0, 0.0],
        Solvability::Undecided => [f64::NAN, 1.0],
    }
}

impl Sampler for Solving {
    fn metrics(&self) -> Vec<Metric> {
        let [solvable, undecided] = METRICS;
        vec![solvable, undecided.with_advice("raise budget")]
    }

    fn sample(
        &self,
        seed: u64,
        trials: Range<u64>,
        rows: &mut Columns,
        _: Monitor<'_>,
    ) -> Result<(), Stop> {
        let mut solver = Solver::new(&self.board);
        for number in trials {
            let deal = self.dealer.deal(&self.board, Trial { seed, number });
            rows.push(row(self.judge(&deal, &mut solver).0));
        }
        Ok(())
    }

    fn replay(&self, trial: Trial) -> Option<Replay> {
        let deal = self.dealer.deal(&self.board, trial);
        let (verdict, moves) = self.judge(&deal, &mut Solver::new(&self.board));
        let mut shown = replay(&self.board, &[deal], &moves, &[], None);
        // With no moves, the one step shows the deal.
        match verdict {
            Solvability::Solvable => {}
            Solvability::Unsolvable => {
                shown.steps[0].text = "no order of moves clears this deal".to_owned()
            }
            Solvability::Undecided => {
                shown.steps[0].text = "undecided within the budget".to_owned()
            }
        }
        Some(shown.with_row(row(verdict)))
    }

    fn repeats(&self) -> Repeats {
        self.dealer.repeats()
    }

    fn is_settled(&self, trial: Trial, _: Monitor<'_>) -> Result<bool, Stop> {
        Ok(self.dealer.is_settled(trial))
    }

    fn extras(&self) -> &dyn Extras {
        self
    }
}

impl Extras for Solving {
    fn setup(&self, trial: Trial) -> Option<String> {
        Some(self.dealer.line(&self.board, trial))
    }

    fn default_trials(&self) -> Option<u64> {
        self.dealer.default_trials()
    }
}
