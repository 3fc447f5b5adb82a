//! Columns as bytes. Most metrics take few values, and such a column takes a byte a trial.

use std::ops::Range;

use crate::game::Columns;

/// A column starts with the number of its distinct values, or with this if they are too many.
const PLAIN: u8 = 0;
/// Slots of the table that finds a value's code.
const SLOTS: usize = 1024;

pub fn encode(columns: &Columns) -> Vec<u8> {
    let mut bytes = Vec::new();
    for column in &columns.0 {
        let (values, codes) = dictionary(column).unwrap_or_default();
        bytes.push(values.len() as u8);
        bytes.extend(
            if values.is_empty() { column } else { &values }
                .iter()
                .flat_map(|value| value.to_le_bytes()),
        );
        bytes.extend(codes);
    }
    bytes
}

/// The distinct values and each row's place among them, if a byte can say it.
fn dictionary(column: &[f64]) -> Option<(Vec<f64>, Vec<u8>)> {
    let (mut values, mut codes, mut table) =
        (Vec::<f64>::new(), Vec::with_capacity(column.len()), [u8::MAX; SLOTS]);
    for &value in column {
        let mut slot = ((value.to_bits() ^ value.to_bits() >> 32)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15)
            >> 54) as usize;
        while values
            .get(usize::from(table[slot]))
            .is_some_and(|known| known.to_bits() != value.to_bits())
        {
            slot = (slot + 1) % SLOTS;
        }
        if table[slot] == u8::MAX {
            table[slot] = u8::try_from(values.len()).ok().filter(|&code| code < u8::MAX)?;
            values.push(value);
        }
        codes.push(table[slot]);
    }
    Some((values, codes))
}

/// Appends the `wanted` ones of a record's `rows`.
pub fn decode(mut bytes: &[u8], rows: usize, wanted: Range<usize>, columns: &mut Columns) {
    for column in &mut columns.0 {
        let Some((&distinct, rest)) = bytes.split_first() else { return };
        let (values, rest) =
            rest.split_at(8 * if distinct == PLAIN { rows } else { distinct.into() });
        let (codes, values) =
            (rest.split_at(if distinct == PLAIN { 0 } else { rows }), values.as_chunks().0);
        match distinct {
            PLAIN => {
                column.extend(values[wanted.clone()].iter().map(|&value| f64::from_le_bytes(value)))
            }
            _ => column.extend(
                codes.0[wanted.clone()]
                    .iter()
                    .map(|&code| f64::from_le_bytes(values[usize::from(code)])),
            ),
        }
        bytes = codes.1;
    }
}
