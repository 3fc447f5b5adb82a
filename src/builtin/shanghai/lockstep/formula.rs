//! A formula, worked out for a list of moves a block at a time.
//!
//! The steps that depend only on a tile's slot are looked up. They are the same steps, so every score
//! is the same to the last bit.

use super::LANES;
use super::column::{BLOCK, Block, Column, ROWS};
use super::leaders::Leaders;
use super::listing::Move;
use super::tables::Tables;
use crate::builtin::shanghai::board::Board;
use crate::builtin::shanghai::lookup::BySlot;
use crate::builtin::shanghai::policy::{Scored, ranked};
use crate::builtin::shanghai::tableau::Pair;
use crate::cpu::Isa;
use crate::formula::Machine;
use crate::random::Noise;

pub struct Formula<'a> {
    /// Each register that is filled before the machine runs.
    columns: Vec<(usize, Column<'a>)>,
    machine: Machine<ROWS>,
    is_of_pairs: bool,
}

impl<'a> Formula<'a> {
    pub fn new(board: &'a Board, scored: &'a Scored) -> Self {
        let names = scored.meanings.iter().enumerate();
        let mut columns = Vec::from_iter(
            names.filter_map(|(name, &meaning)| Some((name, Column::of(meaning, board, scored)?))),
        );
        let (program, early) = scored.program.split(columns.iter().map(|&(name, _)| name));
        let mut by_slot = vec![Box::new(BySlot::filled(0.0)); early.len()];
        for slot in board.slots() {
            let load = |registers: &mut [f64]| {
                for (register, meaning) in registers.iter_mut().zip(&scored.meanings) {
                    *register = meaning.in_slot(board, slot).unwrap_or(0.0);
                }
            };
            scored.program.run_reading(load, |registers| {
                by_slot.iter_mut().zip(&early).for_each(|(all, &at)| all[slot] = registers[at]);
            });
        }
        columns.extend(early.into_iter().zip(by_slot.into_iter().map(Column::BySlot)));
        Self { columns, machine: program.machine(), is_of_pairs: scored.is_of_pairs() }
    }

    /// Each lane's best move.
    #[inline(always)]
    pub fn best(
        &mut self,
        isa: impl Isa,
        tables: &mut Tables<'_>,
        noises: &[Noise; LANES],
        moves: &[Move],
    ) -> [Pair; LANES] {
        for (_, column) in &mut self.columns {
            column.prepare(isa, tables, moves);
        }
        let mut leaders = Leaders::new(f64::NEG_INFINITY);
        for moves in moves.chunks(BLOCK) {
            for (register, column) in &mut self.columns {
                column.fill(isa, Block { tables, moves, noises }, self.machine.input(*register));
            }
            apart!(isa, self.offer(tables, moves, &mut leaders));
        }
        leaders.pairs()
    }

    /// Rows beyond the `moves` may hold anything.
    #[inline(always)]
    fn offer(&mut self, tables: &mut Tables<'_>, moves: &[Move], leaders: &mut Leaders<f64>) {
        let scores = self.machine.run().as_chunks::<2>().0;
        let (mut sums, mut is_any_undefined) = ([0.0; BLOCK], false);
        for (sum, &[a, b]) in sums.iter_mut().zip(scores) {
            *sum = ranked(a) + ranked(b);
            is_any_undefined |= a.is_nan() | b.is_nan();
        }
        moves.iter().zip(&sums).for_each(|(one, &sum)| leaders.offer(one, sum));
        if !is_any_undefined {
            return;
        }
        for (one, [a, b]) in moves.iter().zip(scores) {
            // Unless its score depends on its pair, a tile counts once, and only if there is a choice.
            let has_choice = tables.free.pair_counts[one.lane()] > 1;
            let counted = if self.is_of_pairs { 2 } else { one.new_tiles * u16::from(has_choice) };
            tables.undefined[one.lane()] +=
                u32::from(a.is_nan() & (counted > 0)) + u32::from(b.is_nan() & (counted > 1));
        }
    }
}
