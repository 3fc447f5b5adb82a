//! Columns as bytes.

use std::ops::Range;

use crate::game::{ByKey, Columns};
use crate::run::dictionary::dictionary;

/// A column starts with the number of its distinct values, or with this if they are too many.
const PLAIN: u8 = 0;

pub fn encode(columns: &Columns) -> Vec<u8> {
    let mut bytes = Vec::new();
    for column in &columns.values {
        let (values, codes) = dictionary(column).unwrap_or_default();
        bytes.push(values.len() as u8);
        let numbers = if values.is_empty() { column } else { &values };
        bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        bytes.extend(codes);
    }
    postcard::to_extend(&columns.by_key, bytes).expect("a vector has room for any value")
}

/// Appends the `wanted` rows of a record that has this many `rows`.
pub fn decode(mut bytes: &[u8], rows: usize, wanted: Range<usize>, columns: &mut Columns) {
    let first = columns.values.first().map_or(0, Vec::len);
    for column in &mut columns.values {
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
    let by_key: ByKey<Vec<(u32, f64)>> = postcard::from_bytes(bytes).unwrap_or_default();
    for (key, amounts) in by_key {
        let amounts = amounts.into_iter().filter(|&(row, _)| wanted.contains(&(row as usize)));
        let moved = |(row, amount)| (row - wanted.start as u32 + first as u32, amount);
        let amounts = Vec::from_iter(amounts.map(moved));
        if !amounts.is_empty() {
            columns.by_key.entry(key).or_default().extend(amounts);
        }
    }
}
