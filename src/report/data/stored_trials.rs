//! A trial table on disk, read back in order.

use std::path::Path;

use super::frame::{Frame, Values};
use super::parquet::Stored;
use super::trials::{KEY_COLUMNS, ROWS_PER_PART};
use crate::game::Columns;
use crate::run::rows_at_once;

pub struct StoredTrials {
    stored: Stored,
    /// The rows read so far, and the last part of them, of which `used` have been given out.
    read: usize,
    part: Frame,
    used: usize,
}

impl StoredTrials {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        Ok(Self { stored: Stored::open(path)?, read: 0, part: Frame::default(), used: 0 })
    }

    /// These metrics' columns, for the next `rows` rows.
    pub fn next(&mut self, mut rows: usize, metrics: &[String]) -> anyhow::Result<Columns> {
        let mut columns = Columns::new(metrics.len(), rows);
        while rows > 0 {
            if self.used == self.part.rows() {
                self.read_part()?;
            }
            let (start, end) = (self.used, self.part.rows().min(self.used + rows));
            for (column, metric) in columns.0.iter_mut().zip(metrics) {
                match self.part.get(metric) {
                    Some(Values::Flags(flags)) => extend(column, &flags[start..end], f64::from),
                    Some(Values::Wholes(wholes)) => {
                        extend(column, &wholes[start..end], |whole| whole as f64)
                    }
                    Some(Values::Numbers(numbers)) => {
                        extend(column, &numbers[start..end], |number| number)
                    }
                    _ => anyhow::bail!("the trial table lacks `{metric}`"),
                }
            }
            self.used = end;
            rows -= end - start;
        }
        Ok(columns)
    }

    fn read_part(&mut self) -> anyhow::Result<()> {
        let rows = rows_at_once(ROWS_PER_PART, self.stored.columns().saturating_sub(KEY_COLUMNS));
        self.part = self.stored.read(self.read, rows as usize)?;
        self.read += self.part.rows();
        self.used = 0;
        anyhow::ensure!(self.part.rows() > 0, "the trial table lacks rows");
        Ok(())
    }
}

fn extend<T: Copy>(column: &mut Vec<f64>, values: &[Option<T>], number: impl Fn(T) -> f64) {
    column.extend(values.iter().map(|value| value.map_or(f64::NAN, &number)));
}
