//! The text of the delivered CSV.

use memchr::{memchr, memchr_iter, memchr3};

use super::grid::Joined;
use super::{Grid, write};
use crate::contract::{DataType, EmptyCells, Table};
use crate::table::Span;

/// The first line of a table's delivered CSV.
pub(crate) fn csv_header(table: &Table) -> Vec<u8> {
    let mut line = Vec::new();
    for column in &table.columns {
        write_cell(&mut line, column.name.as_bytes(), table.columns.len() == 1);
        line.push(b',');
    }
    line.pop();
    line.push(b'\n');
    line
}

impl Grid<'_> {
    /// The rows as lines of the delivered CSV. The grid holds no digest text afterwards.
    pub fn take_csv(&mut self, digest_texts: Joined) -> Joined {
        let alone = self.width() == 1;
        let may_need_quotes = alone || has_mark(&digest_texts.text);
        drop(digest_texts);
        let token = match &self.table.empty_cells {
            EmptyCells::NullToken(token) => token,
            EmptyCells::Rules { .. } => "",
        };
        let start = self.text.len();
        write_cell(&mut self.text, token.as_bytes(), alone);
        let null_text = Span::new(start, self.text.len() - start);

        let mut quoted = Vec::new();
        for (position, column) in self.table.columns.iter().enumerate() {
            let is_float = column.data_type.is_float();
            let is_searched = may_need_quotes && (alone || column.data_type == DataType::String);
            if !is_float && !is_searched && self.nulls[position] == 0 {
                continue;
            }
            for index in (position..self.cells.len()).step_by(self.width()) {
                let (cell, start) = (self.cells[index], self.text.len());
                if cell == self.null {
                    self.cells[index] = null_text;
                    continue;
                } else if is_float {
                    let value = self.float(cell);
                    write::float_for_csv(&mut self.text, value);
                } else if is_searched && needs_quotes(&self.text[cell.range()], alone) {
                    quoted.clear();
                    write_quoted(&mut quoted, &self.text[cell.range()]);
                    self.text.extend_from_slice(&quoted);
                } else {
                    continue;
                }
                self.cells[index] = Span::new(start, self.text.len() - start);
            }
        }
        drop(quoted);
        self.join(b',', b'\n')
    }
}

fn write_cell(out: &mut Vec<u8>, text: &[u8], alone: bool) {
    if needs_quotes(text, alone) {
        write_quoted(out, text);
    } else {
        out.extend_from_slice(text);
    }
}

/// Alone on a line, readers would skip an empty cell, and PostgreSQL would end the file at `\.`.
#[inline]
fn needs_quotes(text: &[u8], alone: bool) -> bool {
    has_mark(text) || (alone && matches!(text, b"" | b"\\."))
}

#[inline]
fn has_mark(text: &[u8]) -> bool {
    memchr3(b',', b'"', b'\n', text).is_some() || memchr(b'\r', text).is_some()
}

fn write_quoted(out: &mut Vec<u8>, text: &[u8]) {
    out.push(b'"');
    let mut start = 0;
    // Each quote ends one piece and starts the next, and so is written twice.
    for quote in memchr_iter(b'"', text) {
        out.extend_from_slice(&text[start..=quote]);
        start = quote;
    }
    out.extend_from_slice(&text[start..]);
    out.push(b'"');
}
