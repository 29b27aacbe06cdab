//! Results as text: tables and numbers.

use super::{El, el};
use keyprint::table::{Cell, Table};

/// A table that scrolls where it doesn't fit. Its first column names its rows, and `name` says what it holds.
pub fn table(name: &str, table: &Table) -> El {
    let heading = |scope, text: &str| el("th").attr("scope", scope).text(text);
    let is_text = |column: usize| table.rows.iter().any(|row| matches!(row.get(column), Some(Cell::Text(_))));
    let head = table.columns.iter().enumerate().map(|(i, name)| heading("col", name).class("words", is_text(i)));
    let cell = |(column, cell): (usize, &Cell)| {
        let element = if column == 0 { heading("row", "") } else { el("td") };
        element.text(&cell.to_string()).class("words", matches!(cell, Cell::Text(_)))
    };
    let body = table.rows.iter().map(|row| el("tr").children(row.iter().enumerate().map(cell)));
    let table = el("table").child(&el("thead").child(&el("tr").children(head))).child(&el("tbody").children(body));
    el("div.table").attr("role", "group").attr("aria-label", name).attr("tabindex", "0").child(&table)
}

/// A number to four significant digits, or in full if it has more before the point.
pub fn number(value: f64) -> Cell {
    let scale = 10f64.powf((3.0 - value.abs().log10().floor()).clamp(0.0, 12.0));
    // Adding zero turns -0 into 0.
    Cell::from((value * scale).round() / scale + 0.0)
}
