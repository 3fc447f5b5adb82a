//! CSV that a spreadsheet opens without running anything.

use std::io::{self, Write};

use itertools::Itertools;

use super::DataTable;
use super::frame::{ColumnData, Frame};

/// Without this mark, Excel takes UTF-8 for the system's legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub fn write(table: &DataTable<'_>, file: &mut (dyn Write + Send)) -> anyhow::Result<()> {
    let parts = || (0..table.parts).map(|part| table.part(part));
    let is_ascii = parts().process_results(|mut frames| frames.all(|frame| frame.is_ascii()))?;
    write_frames(parts(), is_ascii, file)
}

impl Frame {
    pub fn csv(self) -> String {
        let (mut bytes, is_ascii) = (Vec::new(), self.is_ascii());
        write_frames([Ok(self)], is_ascii, &mut bytes).expect("memory takes any text");
        String::from_utf8_lossy(&bytes).into_owned()
    }

    fn is_ascii(&self) -> bool {
        self.names().all(str::is_ascii)
            && self.columns.iter().all(|column| match &column.values {
                ColumnData::Texts(texts) => texts.iter().flatten().all(|text| text.is_ascii()),
                _ => true,
            })
    }
}

/// Plain ASCII gets no byte-order mark, which some programs take for part of the first heading.
fn write_frames(
    parts: impl IntoIterator<Item = io::Result<Frame>>,
    is_ascii: bool,
    file: &mut (dyn Write + Send),
) -> anyhow::Result<()> {
    if !is_ascii {
        file.write_all(BYTE_ORDER_MARK.as_bytes())?;
    }
    let mut writer = csv::Writer::from_writer(file);
    for (part, frame) in parts.into_iter().enumerate() {
        let frame = frame?;
        if part == 0 {
            writer.write_record(frame.names().map(disarmed))?;
        }
        for row in 0..frame.rows() {
            writer.write_record(frame.columns.iter().map(|column| field(&column.values, row)))?;
        }
    }
    Ok(writer.flush()?)
}

fn field(values: &ColumnData, row: usize) -> String {
    let text = values.text(row).unwrap_or_default();
    if matches!(values, ColumnData::Texts(_)) { disarmed(&text) } else { text }
}

/// Puts an apostrophe before text that a spreadsheet would take for a formula.
fn disarmed(text: &str) -> String {
    let is_formula = text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula && !is_number(text) { format!("'{text}") } else { text.to_owned() }
}

/// Whether text is a plain number, such as `-1`, `-0.5` or `-1/3`.
fn is_number(text: &str) -> bool {
    let mut parts = text.strip_prefix(['-', '+']).unwrap_or(text).splitn(2, ['/', '.']);
    parts.all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_disarmed_and_numbers_left_alone() {
        let written = |text: &str| field(&ColumnData::Texts(vec![Some(text.into())]), 0);
        for text in ["-1", "-16/77", "+0.5", "a=b"] {
            assert_eq!(written(text), text);
        }
        for text in ["=1", "-1+A1", "-", "-1/2/3", " @x", "--1"] {
            assert_eq!(written(text), format!("'{text}"));
        }
    }
}
