//! Reads every row of a table, and gathers the evidence on each column.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use xxhash_rust::xxh3::xxh3_64;

use super::guess::{Expected, Guess, guesses};
use super::key::{SAMPLED_COLUMNS, SAMPLED_ROWS, could_identify};
use super::number_shape::NumberShape;
use super::outline::Outline;
use crate::Result;
use crate::canonical::Grid;
use crate::scan::Scan;
use crate::table::Watcher;

/// Candidates for `null_token`, the preferred first. Each starts with `\` or `<`.
pub(super) const NULL_TOKENS: [&str; 4] = ["\\N", "<NULL>", "\\NULL", "<sql-check NULL>"];

/// Text that often means NULL. It is kept as text, with a remark.
const MISSING_MARKS: [&str; 7] = ["NA", "N/A", "n/a", "#N/A", "NULL", "null", "\\N"];

/// What some rows of one column hold.
#[derive(Clone, Default)]
pub(super) struct Evidence {
    pub nulls: u64,
    pub blanks: u64,
    pub values: u64,
    pub longest: usize,
    /// Bit n is set if a value is the nth of [`NULL_TOKENS`].
    pub tokens: u8,
    /// How many values are among [`MISSING_MARKS`], and the first of them. They are counted only
    /// while some guess stands.
    pub missing_marks: u64,
    pub missing_mark: Option<&'static str>,
    /// Whether some bytes are not plain text.
    pub is_binary: bool,
    /// Whether some cell is `""`, and whether some value has no quotes. Where both hold, the
    /// quotes were put there to say something.
    pub has_quoted_blank: bool,
    pub has_bare_value: bool,
    /// Whether some cell is empty with no quotes.
    pub has_bare_blank: bool,
    /// For each guess.
    shapes: Vec<NumberShape>,
    /// A hash of each of the first cells, if the column may be part of a key.
    pub sample: Vec<u64>,
}

/// One column's guesses and evidence.
pub(super) struct Surveyed {
    guesses: Vec<Guess>,
    /// Bit n is set once a cell has refuted the nth guess, which no core then tries again.
    refuted: AtomicU32,
    pub evidence: Evidence,
}

impl Surveyed {
    /// The guesses that every cell bears out, the preferred first.
    pub fn survivors(&self) -> impl Iterator<Item = (&Guess, NumberShape)> {
        let shape = |index| self.evidence.shapes.get(index).copied().unwrap_or_default();
        self.unrefuted()
            .map(move |(index, guess)| (guess, shape(index)))
    }

    fn unrefuted(&self) -> impl Iterator<Item = (usize, &Guess)> {
        let guesses = self.guesses.iter().enumerate();
        guesses.filter(|(index, _)| self.refuted.load(Relaxed) & 1 << index == 0)
    }

    fn examine(&self, grid: &Grid, position: usize, expected: Expected) -> Evidence {
        let mut evidence = Evidence::default();
        if expected == Expected::AsRead && !grid.table.columns[position].data_type.has_blank() {
            evidence.nulls = grid.nulls[position] as u64;
            evidence.values = grid.rows() as u64 - evidence.nulls;
            return evidence;
        }
        if expected == Expected::UnmarkedText {
            for cell in grid.column(position) {
                let bytes = cell.map(|hex| hex::decode(hex).unwrap_or_default());
                evidence.is_binary |= !is_plain_text(bytes.as_deref().unwrap_or_default());
                evidence.add(bytes.as_deref());
            }
            return evidence;
        }
        grid.column(position).for_each(|cell| evidence.add(cell));
        evidence.shapes = vec![NumberShape::default(); self.guesses.len()];
        if self.unrefuted().next().is_none() {
            return evidence;
        }
        let mut to_try = Vec::with_capacity(grid.rows());
        for text in grid.column(position).flatten() {
            let mark = match text {
                [] => continue,
                [b'0'..=b'9', ..] => None,
                _ => MISSING_MARKS.iter().find(|mark| mark.as_bytes() == text),
            };
            match mark {
                Some(mark) => {
                    evidence.missing_marks += 1;
                    evidence.missing_mark.get_or_insert(mark);
                }
                None => to_try.push(text),
            }
        }
        for (index, guess) in self.unrefuted() {
            match guess.test(&to_try) {
                Some(shape) => evidence.shapes[index] = shape,
                None => drop(self.refuted.fetch_or(1 << index, Relaxed)),
            }
        }
        evidence
    }
}

fn is_plain_text(bytes: &[u8]) -> bool {
    let is_plain = |character: char| !character.is_control() || character.is_ascii_whitespace();
    str::from_utf8(bytes).is_ok_and(|text| text.chars().all(is_plain))
}

impl Evidence {
    #[inline(always)]
    fn add(&mut self, cell: Option<&[u8]>) {
        let Some(text) = cell else {
            self.nulls += 1;
            return;
        };
        self.blanks += u64::from(text.is_empty());
        self.values += u64::from(!text.is_empty());
        self.longest = self.longest.max(text.len());
        if let [b'\\' | b'<', ..] = text
            && let Some(index) = NULL_TOKENS
                .iter()
                .position(|token| token.as_bytes() == text)
        {
            self.tokens |= 1 << index;
        }
    }

    fn merge(&mut self, later: Self) {
        self.nulls += later.nulls;
        self.blanks += later.blanks;
        self.values += later.values;
        self.longest = self.longest.max(later.longest);
        self.tokens |= later.tokens;
        self.missing_mark = self.missing_mark.or(later.missing_mark);
        self.missing_marks += later.missing_marks;
        self.is_binary |= later.is_binary;
        self.has_quoted_blank |= later.has_quoted_blank;
        self.has_bare_value |= later.has_bare_value;
        self.has_bare_blank |= later.has_bare_blank;
        self.shapes
            .resize(later.shapes.len(), NumberShape::default());
        for (shape, later) in self.shapes.iter_mut().zip(later.shapes) {
            shape.merge(later);
        }
        let room = SAMPLED_ROWS - self.sample.len();
        if !self.sample.is_empty() && !later.sample.is_empty() {
            // Growing by doubles would copy the samples often, and touch twice the memory.
            self.sample.reserve_exact(room);
        }
        self.sample.extend(later.sample.into_iter().take(room));
    }
}

pub(super) fn survey(outline: &Outline, watcher: &dyn Watcher) -> Result<Vec<Surveyed>> {
    let table = outline.to_survey();
    table.check()?;
    let mut columns = Vec::new();
    for sketch in &outline.columns {
        columns.push(Surveyed {
            guesses: guesses(
                sketch.expected,
                &table.source.spelling_of(&sketch.name),
                outline.delimiter,
            )?,
            refuted: AtomicU32::new(0),
            evidence: Evidence::default(),
        });
    }
    if outline.data.is_empty() {
        return Ok(columns);
    }
    let mut totals = vec![Evidence::default(); columns.len()];
    let is_sample_full = AtomicBool::new(false);
    let examine = |grid: &Grid, position: usize| {
        let mut evidence =
            columns[position].examine(grid, position, outline.columns[position].expected);
        if outline.quotes_sparingly {
            let cells = || grid.with_quoting(position);
            evidence.has_quoted_blank = evidence.blanks > 0
                && cells().any(|(text, is_quoted)| text.is_empty() && is_quoted);
            evidence.has_bare_blank = evidence.blanks > 0
                && cells().any(|(text, is_quoted)| text.is_empty() && !is_quoted);
            evidence.has_bare_value =
                cells().any(|(text, is_quoted)| !text.is_empty() && !is_quoted);
        }
        if position < SAMPLED_COLUMNS
            && !is_sample_full.load(Relaxed)
            && could_identify(&table.columns[position], &evidence)
        {
            evidence.sample = grid
                .column(position)
                .map(|cell| xxh3_64(cell.unwrap_or_default()))
                .collect();
        }
        evidence
    };
    Scan::new(&table, watcher)
        .without_rules()
        .without_hashing()
        .run(
            outline.parts()?,
            |grid, _| {
                Ok(Vec::from_iter(
                    (0..grid.width()).map(|position| examine(grid, position)),
                ))
            },
            |found| {
                totals
                    .iter_mut()
                    .zip(found)
                    .for_each(|(total, later)| total.merge(later));
                let rows = totals[0].nulls + totals[0].blanks + totals[0].values;
                is_sample_full.store(rows >= SAMPLED_ROWS as u64, Relaxed);
                Ok(())
            },
        )?;
    for (column, evidence) in columns.iter_mut().zip(totals) {
        column.evidence = evidence;
    }
    Ok(columns)
}
