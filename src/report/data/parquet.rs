//! Parquet, through polars.

use std::io::Write;

use polars::prelude::*;
use rayon::prelude::*;

use super::DataTable;
use super::frame::{Frame, Values};

/// Row groups being encoded at once. Each takes some tens of megabytes.
const MAX_PARALLEL_GROUPS: usize = 4;

pub fn write(table: &DataTable<'_>, file: &mut (dyn Write + Send)) -> anyhow::Result<()> {
    let empty = to_polars((table.part)(table.parts)?)?;
    let writer = ParquetWriter::new(file)
        .with_compression(ParquetCompression::Zstd(None))
        .set_parallel(false)
        .batched(empty.schema())?;
    let encode = |part: usize| {
        let frame = to_polars((table.part)(part)?)?;
        anyhow::Ok(writer.encode_and_compress(&frame).collect::<PolarsResult<Vec<_>>>()?)
    };
    let wave = rayon::current_num_threads().min(MAX_PARALLEL_GROUPS);
    for first in (0..table.parts).step_by(wave) {
        for groups in
            (first..table.parts.min(first + wave)).into_par_iter().map(encode).collect::<Vec<_>>()
        {
            writer.write_row_groups(groups?)?;
        }
    }
    writer.finish()?;
    Ok(())
}

fn to_polars(frame: Frame) -> PolarsResult<DataFrame> {
    let rows = frame.rows();
    let column = |(name, values): (String, Values)| match values {
        Values::Flags(values) => {
            BooleanChunked::from_iter_options(name.into(), values.into_iter()).into_column()
        }
        Values::Wholes(values) => numeric::<Int64Type>(name, &values).into_column(),
        Values::Numbers(values) => numeric::<Float64Type>(name, &values).into_column(),
        Values::Texts(values) => {
            StringChunked::from_iter_options(name.into(), values.into_iter()).into_column()
        }
    };
    DataFrame::new(rows, frame.0.into_iter().map(column).collect())
}

/// Hands over whole buffers, so that little of the work is left to polars' unoptimised parts.
fn numeric<T: PolarsNumericType>(name: String, values: &[Option<T::Native>]) -> ChunkedArray<T> {
    let validity =
        values.iter().any(Option::is_none).then(|| values.iter().map(Option::is_some).collect());
    ChunkedArray::from_vec_validity(
        name.into(),
        values.iter().map(|value| value.unwrap_or_default()).collect(),
        validity,
    )
}
