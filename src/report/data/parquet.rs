//! Parquet, through polars.

use std::fs::File;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use polars::prelude::*;
use rayon::prelude::*;

use super::DataTable;
use super::frame::{self, ColumnData, Frame};
use crate::run::rows_at_once;

/// Row groups being encoded at once. Each takes some tens of megabytes.
const MAX_PARALLEL_GROUPS: usize = 4;
/// The most rows that are written as one row group of trials, or read at a time.
pub const MAX_GROUP_ROWS: u64 = 1 << 17;

/// Each part of the table becomes one row group, so the bytes do not depend on the thread count.
pub fn write(table: &DataTable<'_>, file: &mut (dyn Write + Send)) -> anyhow::Result<()> {
    let columns = to_polars(table.schema()?)?;
    let writer = ParquetWriter::new(file)
        .with_compression(ParquetCompression::Zstd(None))
        .set_parallel(false)
        .batched(columns.schema())?;
    let encode = |part: usize| {
        let frame = to_polars(table.part(part)?)?;
        anyhow::Ok(writer.encode_and_compress(&frame).collect::<PolarsResult<Vec<_>>>()?)
    };
    // polars compresses a group only as it writes it, so one wave is written while the next is encoded.
    let wave = (rayon::current_num_threads() + 1).min(MAX_PARALLEL_GROUPS);
    let mut encoded = Vec::new();
    for first in (0..table.parts).step_by(wave) {
        let parts = (first..table.parts.min(first + wave)).into_par_iter();
        let (written, next) = rayon::join(
            || writer.write_row_groups(encoded),
            || parts.map(encode).collect::<anyhow::Result<Vec<_>>>(),
        );
        written?;
        encoded = next?.into_iter().flatten().collect();
    }
    writer.write_row_groups(encoded)?;
    // `finish` would add an Arrow schema that calls text "string views", which R cannot read.
    let mut file = writer.get_writer().lock().expect("no writer panicked");
    file.end(Some(Vec::new()))?;
    Ok(())
}

/// Each column is one chunk, since polars starts a row group at every chunk.
fn to_polars(frame: Frame) -> PolarsResult<DataFrame> {
    let rows = frame.rows();
    let column = |frame::Column { name, values }| match values {
        ColumnData::Flags(values) => {
            BooleanChunked::from_iter_options(name.into(), values.into_iter()).into_column()
        }
        ColumnData::Wholes(values) => numeric::<Int64Type>(name, &values).into_column(),
        ColumnData::Numbers(values) => numeric::<Float64Type>(name, &values).into_column(),
        ColumnData::Texts(values) => {
            StringChunked::from_iter_options(name.into(), values.into_iter()).into_column()
        }
    };
    DataFrame::new(rows, frame.columns.into_iter().map(column).collect())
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

/// A table on disk, to be read a slice at a time.
pub struct ParquetFile {
    path: PathBuf,
    metadata: FileMetadataRef,
}

impl ParquetFile {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let metadata =
            guarded(|| Ok(ParquetReader::new(File::open(path)?).get_metadata()?.clone()))?;
        Ok(Self { path: path.to_owned(), metadata })
    }

    pub fn rows(&self) -> usize {
        self.metadata.num_rows
    }

    /// A frame with the file's columns and no rows.
    pub fn schema(&self) -> anyhow::Result<Frame> {
        self.read(0, 0)
    }

    pub fn rows_per_slice(&self) -> usize {
        rows_at_once(MAX_GROUP_ROWS, self.metadata.schema().columns().len()) as usize
    }

    /// One slice of rows, from row `first` on. The last slice may be short.
    pub fn slice(&self, first: usize) -> anyhow::Result<Frame> {
        self.read(first, self.rows_per_slice())
    }

    fn read(&self, first: usize, count: usize) -> anyhow::Result<Frame> {
        let first = first.min(self.rows());
        guarded(|| {
            let mut reader = ParquetReader::new(File::open(&self.path)?)
                .read_parallel(ParallelStrategy::None)
                .set_rechunk(true);
            reader.set_metadata(self.metadata.clone());
            let slice =
                reader.with_slice(Some((first, count.min(self.rows() - first)))).finish()?;
            let columns = slice.columns().iter().map(from_polars).collect::<PolarsResult<_>>()?;
            Ok(Frame { columns })
        })
    }
}

/// polars panics on some damaged files.
fn guarded<T>(read: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
    catch_unwind(AssertUnwindSafe(read))
        .unwrap_or_else(|_| Err(anyhow::anyhow!("the file is damaged")))
}

fn from_polars(column: &Column) -> PolarsResult<frame::Column> {
    let values = match column.dtype() {
        DataType::Boolean => ColumnData::Flags(
            column.bool()?.downcast_iter().flat_map(|array| array.iter()).collect(),
        ),
        DataType::Int64 => ColumnData::Wholes(column.i64()?.iter().collect()),
        DataType::Float64 => ColumnData::Numbers(column.f64()?.iter().collect()),
        _ => ColumnData::Texts(column.str()?.iter().map(|text| text.map(Into::into)).collect()),
    };
    Ok(frame::Column { name: column.name().to_string(), values })
}
