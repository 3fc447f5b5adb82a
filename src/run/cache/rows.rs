//! Columns as bytes. Most metrics take few values, and such a column takes a byte a trial.

use std::ops::Range;

use crate::game::Columns;

/// A column starts with the number of its distinct values, or with this if they are too many.
const PLAIN: u8 = 0;
/// Slots of the table that finds a value's code.
const SLOTS: usize = 1024;
/// A slot that holds no code.
const EMPTY: u8 = u8::MAX;

pub fn encode(columns: &Columns) -> Vec<u8> {
    let mut bytes = Vec::new();
    for column in &columns.0 {
        let (values, codes) = dictionary(column).unwrap_or_default();
        bytes.push(values.len() as u8);
        let numbers = if values.is_empty() { column } else { &values };
        bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        bytes.extend(codes);
    }
    bytes
}

/// The distinct values and each row's place among them, if a byte can say it.
fn dictionary(column: &[f64]) -> Option<(Vec<f64>, Vec<u8>)> {
    let mut values = Vec::<f64>::new();
    let mut codes = vec![0; column.len()];
    let mut table = [EMPTY; SLOTS];
    for (code, &value) in codes.iter_mut().zip(column) {
        let mut slot = first_slot(value);
        while values
            .get(usize::from(table[slot]))
            .is_some_and(|known| known.to_bits() != value.to_bits())
        {
            slot = (slot + 1) % SLOTS;
        }
        if table[slot] == EMPTY {
            table[slot] = u8::try_from(values.len()).ok().filter(|&code| code < EMPTY)?;
            values.push(value);
        }
        *code = table[slot];
    }
    Some((values, codes))
}

/// Fibonacci hashing, after folding down the high bits, where small whole numbers differ.
fn first_slot(value: f64) -> usize {
    let folded = value.to_bits() ^ value.to_bits() >> 32;
    (folded.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - SLOTS.ilog2())) as usize
}

/// Appends the `wanted` ones of a record's `rows`.
pub fn decode(mut bytes: &[u8], rows: usize, wanted: Range<usize>, columns: &mut Columns) {
    for column in &mut columns.0 {
        let Some((&distinct, rest)) = bytes.split_first() else { return };
        let (value_count, code_count) =
            if distinct == PLAIN { (rows, 0) } else { (distinct.into(), rows) };
        let (values, rest) = rest.split_at(size_of::<f64>() * value_count);
        let (codes, rest) = rest.split_at(code_count);
        let (values, _) = values.as_chunks();
        if distinct == PLAIN {
            column.extend(values[wanted.clone()].iter().map(|&value| f64::from_le_bytes(value)));
        } else {
            let mut by_code = [0.0; 256];
            by_code.iter_mut().zip(values).for_each(|(to, &from)| *to = f64::from_le_bytes(from));
            column.extend(codes[wanted.clone()].iter().map(|&code| by_code[usize::from(code)]));
        }
        bytes = rest;
    }
}
