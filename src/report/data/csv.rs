//! CSV that a spreadsheet opens without running anything.

use std::io::Write;

use super::frame::Values;
use super::table::DataTable;

pub fn write(table: &DataTable<'_>, file: &mut (dyn Write + Send)) -> anyhow::Result<()> {
    let mut writer = csv::Writer::from_writer(file);
    for part in 0..table.parts {
        let frame = table.part(part)?;
        if part == 0 {
            writer.write_record(frame.names())?;
        }
        for row in 0..frame.rows() {
            writer.write_record(frame.columns.iter().map(|column| field(&column.values, row)))?;
        }
    }
    Ok(writer.flush()?)
}

fn field(values: &Values, row: usize) -> String {
    let text = values.text(row).unwrap_or_default();
    let is_formula = text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if matches!(values, Values::Texts(_)) && is_formula { format!("'{text}") } else { text }
}
