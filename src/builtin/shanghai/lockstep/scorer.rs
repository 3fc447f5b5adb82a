//! Takes the pair with the best sum of scores, in every game.

use super::LANES;
use super::formula::Formula;
use super::listing::Listing;
use super::sums::Sums;
use super::tables::Tables;
use crate::builtin::shanghai::board::Board;
use crate::builtin::shanghai::policy::Scoring;
use crate::builtin::shanghai::tableau::Pair;
use crate::cpu::Isa;

pub struct Scorer<'a> {
    listing: Listing,
    score: Score<'a>,
}

enum Score<'a> {
    Sums(Sums),
    Formula(Box<Formula<'a>>),
}

impl<'a> Scorer<'a> {
    pub fn new(board: &'a Board, scoring: &'a Scoring) -> Self {
        let score = match scoring {
            Scoring::Weighted(weights) => Score::Sums(Sums::new(board, weights)),
            Scoring::Formula(scored) => Score::Formula(Box::new(Formula::new(board, scored))),
        };
        Self { listing: Listing::new(), score }
    }

    #[inline(always)]
    pub fn choose(&mut self, isa: impl Isa, tables: &mut Tables<'_>, chosen: &mut [Pair; LANES]) {
        let (noises, listing) = (tables.streams.noise(), &mut self.listing);
        apart!(isa, tables.survey(isa));
        let moves = apart!(isa, listing.list(tables));
        *chosen = match &mut self.score {
            Score::Sums(sums) => sums.best(isa, tables, &noises, moves),
            Score::Formula(formula) => formula.best(isa, tables, &noises, moves),
        };
    }
}
