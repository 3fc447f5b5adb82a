//! CSV that a spreadsheet opens without running anything.

use std::io::{self, Write};

use super::DataTable;
use super::frame::{Frame, Values};

pub fn write(table: &DataTable<'_>, file: &mut (dyn Write + Send)) -> anyhow::Result<()> {
    write_frames((0..table.parts).map(|part| table.part(part)), file)
}

impl Frame {
    pub fn csv(self) -> String {
        let mut bytes = Vec::new();
        write_frames([Ok(self)], &mut bytes).expect("memory takes any text");
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

fn write_frames(
    parts: impl IntoIterator<Item = io::Result<Frame>>,
    file: &mut (dyn Write + Send),
) -> anyhow::Result<()> {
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

fn field(values: &Values, row: usize) -> String {
    let text = values.text(row).unwrap_or_default();
    if matches!(values, Values::Texts(_)) { disarmed(&text) } else { text }
}

fn disarmed(text: &str) -> String {
    let is_formula = text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula && !is_number(text) { format!("'{text}") } else { text.to_owned() }
}

/// Such as `-1`, `-0.5` or `-1/3`, which can run nothing.
fn is_number(text: &str) -> bool {
    let mut parts = text.strip_prefix(['-', '+']).unwrap_or(text).splitn(2, ['/', '.']);
    parts.all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_disarmed_and_numbers_left_alone() {
        let written = |text: &str| field(&Values::Texts(vec![Some(text.into())]), 0);
        for text in ["-1", "-16/77", "+0.5", "a=b"] {
            assert_eq!(written(text), text);
        }
        for text in ["=1", "-1+A1", "-", "-1/2/3", " @x", "--1"] {
            assert_eq!(written(text), format!("'{text}"));
        }
    }
}
