//! The trial table's columns as Parquet pages.
//!
//! Through a DataFrame, every value would be copied, guessed about and searched for its extremes,
//! which takes longer than a quick game does to play.

use indexmap::IndexSet;
use itertools::Itertools;
use polars_parquet::parquet::CowBuffer;
use polars_parquet::parquet::encoding::hybrid_rle::{self, Encoder};
use polars_parquet::parquet::encoding::{Encoding, bitpacked, uleb128, zigzag_leb128};
use polars_parquet::parquet::page::{DataPage, DataPageHeader, DataPageHeaderV1, DictPage, Page};
use polars_parquet::parquet::statistics::ParquetStatistics;
use polars_parquet::write::Descriptor;
use rustc_hash::FxBuildHasher;

use super::trials::TrialRows;
use crate::game::Scale;
use crate::run;

/// By column, the pages of one row group.
pub fn of<'a>(
    rows: &TrialRows<'_>,
    descriptors: impl Iterator<Item = &'a Descriptor>,
) -> Vec<Vec<Page>> {
    let keys = (0..super::trials::KEY_COLUMNS).map(|column| key(&rows.key(column)));
    let metrics = rows.metrics().map(|(metric, values)| match metric.scale {
        Scale::Rate => flags(values),
        Scale::Whole => numbers(values, |value| (value as i64).to_le_bytes()),
        Scale::Share | Scale::Real => numbers(values, f64::to_le_bytes),
    });
    let columns = keys.chain(metrics).zip(descriptors);
    columns.map(|(column, descriptor)| column.pages(descriptor, rows.len())).collect()
}

struct Column {
    dictionary: Option<DictPage>,
    encoding: Encoding,
    /// Which rows have a value, and then those values.
    bytes: Vec<u8>,
    nulls: usize,
    extremes: Option<[Vec<u8>; 2]>,
}

impl Column {
    /// One whose values have yet to be written.
    fn new(encoding: Encoding, rows: usize, missing: Option<&[f64]>) -> Self {
        let mut levels = Vec::new();
        let written = match missing {
            Some(values) => hybrid_rle::encode(&mut levels, values.iter().map(|v| !v.is_nan()), 1),
            None => bool::run_length_encode(&mut levels, rows, true, 1),
        };
        written.expect("memory takes any write");
        let bytes = [&(levels.len() as u32).to_le_bytes(), &levels[..]].concat();
        let nulls = missing.map_or(0, count_missing);
        Self { dictionary: None, encoding, bytes, nulls, extremes: None }
    }

    fn pages(self, descriptor: &Descriptor, rows: usize) -> Vec<Page> {
        let (min_value, max_value) = self.extremes.map(|[least, most]| (least, most)).unzip();
        let statistics = ParquetStatistics {
            null_count: Some(self.nulls as i64),
            min_value,
            max_value,
            distinct_count: None,
            min: None,
            max: None,
            is_min_value_exact: None,
            is_max_value_exact: None,
        };
        let header = DataPageHeader::V1(DataPageHeaderV1 {
            num_values: rows as i32,
            encoding: self.encoding.into(),
            definition_level_encoding: Encoding::Rle.into(),
            repetition_level_encoding: Encoding::Rle.into(),
            statistics: Some(statistics),
        });
        let data = DataPage::new(header, CowBuffer::Owned(self.bytes), descriptor.clone(), rows);
        self.dictionary.map(Page::Dict).into_iter().chain([Page::Data(data)]).collect()
    }
}

fn count_missing(values: &[f64]) -> usize {
    values.iter().filter(|value| value.is_nan()).count()
}

/// Calls `write` with the values that are there.
fn nullable(encoding: Encoding, values: &[f64], write: impl FnOnce(&mut Column, &[f64])) -> Column {
    let missing = (count_missing(values) > 0).then_some(values);
    let present = missing.map(|all| all.iter().copied().filter(|v| !v.is_nan()).collect_vec());
    let mut column = Column::new(encoding, values.len(), missing);
    write(&mut column, present.as_deref().unwrap_or(values));
    column
}

/// Keys go in runs, so their differences take almost no room.
fn key(values: &[i64]) -> Column {
    let mut column = Column::new(Encoding::DeltaBinaryPacked, values.len(), None);
    write_differences(values, &mut column.bytes);
    Column { extremes: Some(span(values).map(|value| value.to_le_bytes().into())), ..column }
}

/// Parquet's `DELTA_BINARY_PACKED`, which polars has only in private. The values are from 0 up.
fn write_differences(values: &[i64], bytes: &mut Vec<u8>) {
    const BLOCK: usize = 256;
    let signed = |bytes: &mut Vec<u8>, number: i64| {
        let (encoded, length) = zigzag_leb128::encode(number);
        bytes.extend(&encoded[..length]);
    };
    for count in [BLOCK, 1, values.len()] {
        let mut encoded = [0; 10];
        let length = uleb128::encode(count as u64, &mut encoded);
        bytes.extend(&encoded[..length]);
    }
    signed(bytes, values[0]);
    for (earlier, later) in values.chunks(BLOCK).zip(values[1..].chunks(BLOCK)) {
        let mut steps = [later[0] - earlier[0]; BLOCK];
        for (step, (from, to)) in steps.iter_mut().zip(earlier.iter().zip(later)) {
            *step = to - from;
        }
        let is_even = steps.iter().fold(0, |odd, step| odd | step ^ steps[0]) == 0;
        let [least, most] = if is_even { [steps[0]; 2] } else { span(&steps) };
        let bits = (u64::BITS - most.abs_diff(least).leading_zeros()) as usize;
        signed(bytes, least);
        bytes.push(bits as u8);
        if bits > 0 {
            let mut packed = vec![0; BLOCK / 8 * bits];
            bitpacked::encode(&steps.map(|step| step.abs_diff(least)), bits, &mut packed);
            bytes.extend(packed);
        }
    }
}

fn span(values: &[i64]) -> [i64; 2] {
    values.iter().fold([i64::MAX, i64::MIN], |[least, most], &v| [least.min(v), most.max(v)])
}

fn flags(values: &[f64]) -> Column {
    nullable(Encoding::Plain, values, |column, present| {
        let byte = |eight: &[f64]| eight.iter().rfold(0, |byte, &v| byte << 1 | u8::from(v != 0.0));
        let (whole, rest) = present.as_chunks::<8>();
        column.bytes.extend(whole.iter().map(|eight| byte(eight)));
        column.bytes.extend((!rest.is_empty()).then(|| byte(rest)));
    })
}

/// With a dictionary, unless most of the values differ.
fn numbers(values: &[f64], stored: impl Fn(f64) -> [u8; 8] + Copy) -> Column {
    nullable(Encoding::Plain, values, |column, present| {
        let Some((distinct, codes)) = dictionary(present) else {
            column.bytes.extend(present.iter().copied().flat_map(stored));
            column.extremes = extremes(present, stored);
            return;
        };
        let bits = distinct.len().next_power_of_two().ilog2().max(1);
        column.bytes.push(bits as u8);
        <u32 as Encoder<u32>>::bitpacked_encode(
            &mut column.bytes,
            codes.into_iter(),
            bits as usize,
        )
        .expect("memory takes any write");
        let entries = distinct.iter().copied().flat_map(stored).collect();
        column.dictionary = Some(DictPage::new(CowBuffer::Owned(entries), distinct.len(), false));
        column.encoding = Encoding::RleDictionary;
        column.extremes = extremes(&distinct, stored);
    })
}

/// The distinct values, and each value's place among them.
fn dictionary(values: &[f64]) -> Option<(Vec<f64>, Vec<u32>)> {
    let (distinct, codes) = match run::dictionary(values) {
        Some((distinct, codes)) => (distinct, codes.into_iter().map(u32::from).collect()),
        None => large_dictionary(values)?,
    };
    (1..=values.len() / 2).contains(&distinct.len()).then_some((distinct, codes))
}

fn large_dictionary(values: &[f64]) -> Option<(Vec<f64>, Vec<u32>)> {
    let mut distinct = IndexSet::with_hasher(FxBuildHasher);
    let mut codes = Vec::with_capacity(values.len());
    for some in values.chunks(1024) {
        // Small whole numbers differ only in their high bits, which this hash makes least use of.
        codes.extend(some.iter().map(|v| distinct.insert_full(v.to_bits().swap_bytes()).0 as u32));
        if 2 * distinct.len() > values.len() {
            return None;
        }
    }
    let distinct = distinct.into_iter().map(|bits| f64::from_bits(bits.swap_bytes()));
    Some((distinct.collect(), codes))
}

/// The format wants a least zero to be −0, and a greatest +0.
fn extremes(values: &[f64], stored: impl Fn(f64) -> [u8; 8]) -> Option<[Vec<u8>; 2]> {
    let (least, most) = values.iter().copied().minmax().into_option()?;
    Some([-(0.0 - least), most + 0.0].map(|value| stored(value).into()))
}
