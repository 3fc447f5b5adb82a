use itertools::Itertools;
use proptest::prelude::*;
use strum::VariantArray;

use super::plain::pair_term;
use super::*;
use crate::builtin::shanghai::board::{Board, Slot};
use crate::builtin::shanghai::reference::Plain;
use crate::builtin::shanghai::seen::Seen;
use crate::builtin::shanghai::tests::{dealt, layouts, plain, stream};
use crate::builtin::shanghai::view::View;
use crate::random::{Multiplier, Purpose};

/// A game as the manual describes it.
struct Position<'a> {
    plain: &'a Plain,
    board: &'a Board,
    kinds: Vec<u8>,
    left: Vec<usize>,
}

impl Position<'_> {
    fn is_free(&self, slot: usize) -> bool {
        self.plain.is_free(slot, &self.left)
    }

    fn is_visible(&self, slot: usize) -> bool {
        !self.plain.is_covered(slot, &self.left)
    }

    fn totals(&self, slot: usize) -> impl Iterator<Item = usize> {
        self.left.iter().copied().filter(move |&other| self.kinds[other] == self.kinds[slot])
    }

    fn count(&self, feature: Feature, slot: usize) -> usize {
        let (x, y, layer) = self.plain.spots[slot];
        let rest = self.left.iter().copied().filter(|&other| other != slot).collect_vec();
        let others = || rest.iter().copied();
        let mut beside = others().filter(|&other| {
            let spot = self.plain.spots[other];
            spot.2 == layer && (spot.0 - x).abs() == 2 && (spot.1 - y).abs() < 2
        });
        let freed =
            others().filter(|&other| self.plain.is_free(other, &rest) && !self.is_free(other));
        let seen_freed = freed.clone().filter(|&other| self.is_visible(other));
        let free_kin = |slot| self.totals(slot).filter(|&other| self.is_free(other)).count();
        let visible_kin = |slot| self.totals(slot).filter(|&other| self.is_visible(other));
        let over_kin = |feature| visible_kin(slot).map(|other| self.count(feature, other)).sum();
        let in_row =
            |&other: &usize| (self.plain.spots[other].1, self.plain.spots[other].2) == (y, layer);
        let is_revealed =
            |&other: &usize| !self.plain.is_covered(other, &rest) && !self.is_visible(other);
        match feature {
            Feature::Centre => self.plain.centre.contains(&(x, y, layer)).into(),
            Feature::Overlap => beside.any(|other| self.is_visible(other)).into(),
            Feature::Length => 1 + others().filter(in_row).count(),
            Feature::Height => layer as usize,
            Feature::Blocks => self.board.sites[slot].blocks.into(),
            Feature::RootBlocks => self.board.sites[slot].root_blocks.into(),
            Feature::Beside => beside.next().is_some().into(),
            Feature::Frees => freed.count(),
            Feature::Reveals => others().filter(is_revealed).count(),
            Feature::FreesFreeMate => seen_freed.filter(|&other| free_kin(other) > 0).count(),
            Feature::FreesVisibleMate => {
                seen_freed.filter(|&other| visible_kin(other).count() > 1).count()
            }
            Feature::FreesSafe => seen_freed
                .filter(|&other| free_kin(other) + 1 == self.totals(other).count())
                .count(),
            Feature::Free => free_kin(slot),
            Feature::Visible => visible_kin(slot).count(),
            Feature::Gone => 4 - self.totals(slot).count(),
            Feature::Safe => (free_kin(slot) == self.totals(slot).count()).into(),
            Feature::KindBlocks => over_kin(Feature::RootBlocks),
            Feature::KindHeight => over_kin(Feature::Height),
            Feature::KindLength => over_kin(Feature::Length),
        }
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let free = self.left.iter().copied().filter(|&slot| self.is_free(slot)).collect_vec();
        free.into_iter()
            .tuple_combinations()
            .filter(|&(a, b): &(usize, usize)| self.kinds[a] == self.kinds[b])
    }
}

fn assert_plays_by_the_manual(board: &Board, weights: &Weights) {
    let mut tableau = dealt(board, 0);
    let (plain, left) = (&plain(&board.layout), (0..board.tiles()).collect());
    let mut position = Position { plain, board, kinds: tableau.deal().by_slot(), left };
    let (mut player, mut seat) = (Weighted::new(board, weights), stream(0, Purpose::Seat(0)));
    loop {
        let (view, noise) = (View::of(&tableau), seat.clone().noise());
        let score = |slot: usize| {
            let term = |&feature: &Feature| {
                let count = position.count(feature, slot);
                assert_eq!(
                    usize::from(feature.count(&view, position.kinds[slot], slot as Slot)),
                    count,
                    "{feature:?}"
                );
                weights.of(feature) * count as f64 / feature.scale(board)
            };
            let terms: f64 = Feature::VARIANTS.iter().map(term).sum();
            terms + f64::from(noise.of(Multiplier::of(slot as u64))) / 4_294_967_296.0
        };
        let scored = position.pairs().map(|(a, b)| (score(a) + score(b), [a, b]));
        let Some((_, best)) = scored.max_by(|a, b| a.0.total_cmp(&b.0)) else {
            return assert_eq!(view.pair_count(), 0);
        };
        let pair = player.choose(view, &mut seat);
        assert_eq!(pair.map(usize::from), best);
        assert_eq!(2 * view.pairs_taken() + position.left.len(), board.tiles());

        let visible =
            position.left.iter().copied().filter(|&slot| position.is_visible(slot)).collect_vec();
        position.left.retain(|slot| !best.contains(slot));
        let after = position.pairs().filter(|(a, b)| visible.contains(a) && visible.contains(b));
        let index = view.pairs().position(|(_, one)| one == pair).unwrap();
        assert_eq!(pair_term(PairTerm::PairsAfter, view)[index], after.count() as f64);
        tableau.take(pair);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]

    #[test]
    fn every_feature_and_the_best_pair_are_as_the_manual_says(layout in layouts(12, 160), weights in prop::collection::vec(-1.0..1.0, Feature::VARIANTS.len())) {
        assert_plays_by_the_manual(&Board::new(layout), &Weights::new(|feature| weights[feature as usize]));
    }
}
