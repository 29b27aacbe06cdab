//! Printing results as an aligned table, CSV or JSON.

use anyhow::Result;
use keyprint::table::{Cell, Table, write_csv};
use std::io::{self, BufWriter, Write};

/// How results are printed. Only results go to standard output: notes and progress go to standard error.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// Aligned columns, for reading
    #[default]
    Table,
    /// A header and a line for each row
    Csv,
    /// An array with an object for each row
    Json,
}

impl Format {
    /// Prints `table` to standard output.
    pub fn print_table(self, table: &Table) -> Result<()> {
        self.print_rows(&table.columns, &table.rows)
    }

    /// Streams `rows` to standard output. Only the aligned format buffers them, to compute the column widths.
    pub fn print_rows(
        self,
        columns: &[impl AsRef<str>],
        rows: impl IntoIterator<Item = impl AsRef<[Cell]>>,
    ) -> Result<()> {
        let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        let result = match self {
            Self::Table => {
                let mut table = Table::new(columns.iter().map(AsRef::as_ref));
                rows.into_iter().for_each(|row| table.push(row.as_ref().to_vec()));
                output.write_all(format_aligned(&table).as_bytes())
            }
            Self::Csv => write_csv(&mut output, columns, rows),
            Self::Json => write_json(&mut output, columns, rows),
        };
        match result.and_then(|()| output.flush()) {
            // A consumer such as `head` closed the pipe.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => Ok(result?),
        }
    }
}

/// Formats `table` with numeric columns right-aligned, and the others left-aligned.
pub fn format_aligned(table: &Table) -> String {
    let format_cell = |cell: &Cell| match *cell {
        Cell::Number(value, None) => Cell::fixed(value, 3).to_string(),
        _ => cell.to_string(),
    };
    let mut lines = vec![table.columns.iter().map(|name| format_cell(&name.as_str().into())).collect::<Vec<_>>()];
    lines.extend(table.rows.iter().map(|row| row.iter().map(format_cell).collect()));
    for column in 0..table.columns.len() {
        let width = lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let is_numeric = table.rows.iter().any(|row| matches!(row[column], Cell::Number(..)));
        for cell in lines.iter_mut().map(|line| &mut line[column]) {
            let padding = " ".repeat(width - cell.chars().count());
            cell.insert_str(if is_numeric { 0 } else { cell.len() }, &padding);
        }
    }
    lines.iter().map(|line| line.join("  ").trim_end().to_owned() + "\n").collect()
}

/// Writes a JSON array with one object on each line.
fn write_json(
    output: &mut impl Write,
    columns: &[impl AsRef<str>],
    rows: impl IntoIterator<Item = impl AsRef<[Cell]>>,
) -> io::Result<()> {
    output.write_all(b"[")?;
    for (index, row) in rows.into_iter().enumerate() {
        output.write_all(if index == 0 { b"\n  {" } else { b",\n  {" })?;
        for (column, name) in columns.iter().enumerate() {
            output.write_all(if column == 0 { b"" } else { b", " })?;
            serde_json::to_writer(&mut *output, name.as_ref())?;
            output.write_all(b": ")?;
            match row.as_ref().get(column) {
                None | Some(Cell::Empty) => output.write_all(b"null")?,
                Some(Cell::Text(text)) => serde_json::to_writer(&mut *output, text)?,
                Some(cell) => write!(output, "{cell}")?,
            }
        }
        output.write_all(b"}")?;
    }
    output.write_all(b"\n]\n")
}
