//! Splits a block into records and cells.
//!
//! The `csv` crate reads on past a quote that is never closed or is followed by text, and drops
//! empty lines. Each of those can change a table in silence, so here they are seen.

use std::ops::Range;

use super::marks::Marks;
use super::{Block, Syntax};
use crate::table::{LONGEST_RECORD, Span, record_too_long};
use crate::{Error, Result};

/// Far above any engine's limit on columns. It bounds the memory that one record can take.
const MOST_CELLS: usize = 1 << 20;

/// The records of a block, with their quoting removed.
#[derive(Default)]
pub(crate) struct Records {
    /// Holds the cells, each of which is UTF-8.
    pub text: Vec<u8>,
    pub cells: Vec<Span>,
    pub records: Vec<Record>,
}

pub(crate) struct Record {
    /// Its positions in [`Records::cells`]. An empty line has one empty cell.
    pub cells: Range<usize>,
    /// The line of the file on which it starts.
    pub line: u64,
    /// Whether any of its cells is in quotes.
    pub has_quotes: bool,
}

impl Records {
    pub fn split(block: Block, syntax: Syntax) -> Result<Self> {
        let Block { text, first_line } = block;
        let valid = encoding_rs::Encoding::utf8_valid_up_to(&text);
        if valid < text.len() {
            let lines = memchr::memchr_iter(syntax.line_end, &text[..valid]).count();
            let error = Error::input(format!("the byte 0x{:02X} is not UTF-8", text[valid]))
                .at(format_args!("line {}", first_line + lines as u64));
            return Err(if syntax.strict {
                error
            } else {
                error.help(super::ENCODING_CURE)
            });
        }
        let mut records = Self::default();
        records.cells.reserve(text.len().min(1 << 20) / 4);
        let with_doubled_quotes = records.find_cells(&text, syntax, first_line)?;
        records.text = text;
        for index in with_doubled_quotes {
            let cell = &mut records.cells[index];
            let length = undouble_quotes(&mut records.text[cell.range()]);
            *cell = Span::new(cell.range().start, length);
        }
        Ok(records)
    }

    /// The cells of one record.
    pub fn texts(&self, record: &Record) -> impl ExactSizeIterator<Item = &str> {
        self.cells[record.cells.clone()].iter().map(|cell| {
            str::from_utf8(&self.text[cell.range()]).expect("UTF-8 was cut only at ASCII marks")
        })
    }

    /// Returns the positions of the cells that still hold doubled quotes.
    fn find_cells(&mut self, text: &[u8], syntax: Syntax, mut line: u64) -> Result<Vec<usize>> {
        let mut marks = Marks::new(text, syntax.delimiter);
        let mut with_doubled_quotes = Vec::new();
        let (mut start, mut record_start, mut first_cell) = (0, 0, 0);
        let (mut has_quotes, mut inner_lines) = (false, 0);
        while let Some(mut end) = marks.next() {
            let fault = move |fault: Error| fault.at(format_args!("line {line}"));
            let mut cell = start..end;
            if text[end] == b'"' {
                if !syntax.opens_cell(&text[..end]) {
                    if syntax.strict {
                        return Err(fault(Error::input("a quote stands in an unquoted cell")));
                    }
                    continue;
                }
                let quoted = Quoted::close(text, &mut marks, syntax).map_err(fault)?;
                if quoted.has_doubled_quotes {
                    with_doubled_quotes.push(self.cells.len());
                }
                cell = end + 1..quoted.closing_quote;
                end = quoted.next_mark;
                inner_lines += quoted.lines;
                has_quotes = true;
            }
            self.cells
                .push(Span::new(cell.start, cell.end - cell.start));
            start = end + 1;
            if text[end] == syntax.delimiter {
                if self.cells.len() - first_cell >= MOST_CELLS {
                    let message = format!("a record has more than the limit of {MOST_CELLS} cells");
                    return Err(fault(Error::input(message)));
                }
                continue;
            }
            if text[end] != syntax.line_end {
                if syntax.strict || !text[end..].starts_with(b"\r\n") {
                    return Err(fault(stray_line_end(syntax)));
                }
                marks.next();
                start += 1;
            }
            if end - record_start > LONGEST_RECORD {
                return Err(fault(record_too_long()));
            }
            self.records.push(Record {
                cells: first_cell..self.cells.len(),
                line,
                has_quotes,
            });
            line += 1 + inner_lines;
            (record_start, first_cell) = (start, self.cells.len());
            (has_quotes, inner_lines) = (false, 0);
        }
        Ok(with_doubled_quotes)
    }
}

/// Where a quoted cell ends.
#[derive(Default)]
struct Quoted {
    closing_quote: usize,
    /// The delimiter or line end that follows.
    next_mark: usize,
    has_doubled_quotes: bool,
    lines: u64,
}

impl Quoted {
    #[inline(always)]
    fn close(text: &[u8], marks: &mut Marks, syntax: Syntax) -> Result<Self> {
        let unclosed = || Error::input("a quote is never closed").help(QUOTE_CURE);
        let mut quoted = Self::default();
        loop {
            let mark = marks.next().ok_or_else(unclosed)?;
            if text[mark] != b'"' {
                quoted.lines += u64::from(text[mark] == syntax.line_end);
                continue;
            }
            let next = marks.next().ok_or_else(unclosed)?;
            let between = &text[mark + 1..next];
            if text[next] == b'"' && between.is_empty() {
                quoted.has_doubled_quotes = true;
            } else if text[next] != b'"' && between.iter().all(|&byte| syntax.is_padding(byte)) {
                (quoted.closing_quote, quoted.next_mark) = (mark, next);
                return Ok(quoted);
            } else {
                return Err(Error::input("text follows a closing quote").help(QUOTE_CURE));
            }
        }
    }
}

const QUOTE_CURE: &str = "put the whole cell in quotes, and write each quote inside it twice";

fn stray_line_end(syntax: Syntax) -> Error {
    if syntax.strict {
        Error::input("a CR stands outside quotes, but a delivered CSV ends its lines with LF alone")
            .help("get the file again, in a way that does not convert line ends")
    } else {
        Error::input("a lone CR or LF stands outside quotes, and is not the file's line end")
            .help("put the cell in quotes, or save the file with one kind of line end")
    }
}

/// Drops the second quote of each pair, and returns the new length.
fn undouble_quotes(cell: &mut [u8]) -> usize {
    let (mut read, mut written) = (0, 0);
    while read < cell.len() {
        let end = memchr::memchr(b'"', &cell[read..]).map_or(cell.len(), |at| read + at + 1);
        cell.copy_within(read..end, written);
        written += end - read;
        read = end + 1;
    }
    written
}
