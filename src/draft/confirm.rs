//! Runs `export`'s checks on the columns of a draft for which the survey cannot vouch.

use super::guess::Expected;
use super::outline::{Outline, Sketch};
use super::survey::Evidence;
use crate::Result;
use crate::contract::{Column, EmptyCells, Table};
use crate::scan::Scan;
use crate::table::{LONGEST_RECORD, Part, Watcher};

/// No number, time or UUID has a longer canonical text.
const LONGEST_TYPED_CELL: usize = 41;

pub(super) fn confirm(
    table: &Table,
    outline: &Outline,
    evidence: &[Evidence],
    watcher: &dyn Watcher,
) -> Result<()> {
    table.check()?;
    if outline.data.is_empty() {
        return Ok(());
    }
    let widest = |found: &Evidence| found.longest.max(LONGEST_TYPED_CELL) + 1;
    // A type may lengthen a row past the limit, and a column that was dropped must be empty.
    let needs_whole_rows = evidence.iter().map(widest).sum::<usize>() > LONGEST_RECORD
        || table.columns.len() < outline.columns.len();
    let parts = outline.parts()?;
    let is_csv = parts.iter().all(|part| matches!(part, Part::Csv(_)));
    let is_open = |&position: &usize| {
        needs_whole_rows
            || table.key.contains(&position)
            || !is_proved(&table.columns[position], &outline.columns[position], is_csv)
    };
    let open = Vec::from_iter((0..table.columns.len()).filter(is_open));
    if !open.is_empty() {
        Scan::new(&narrowed(table, &open), watcher)
            .without_hashing()
            .digest(parts)?;
    }
    Ok(())
}

/// Whether the survey has read each cell as `export` will. Nullability and the rule for empty cells
/// follow from its counts.
fn is_proved(column: &Column, sketch: &Sketch, is_csv: bool) -> bool {
    let is_guessed_from_csv = sketch.expected == Expected::Anything && is_csv;
    column.max_length.is_none() && (column.data_type == sketch.read_as || is_guessed_from_csv)
}

/// The table with all other columns excluded, so that they are not decoded.
fn narrowed(table: &Table, kept: &[usize]) -> Table {
    let moved = |positions: &[usize]| {
        Vec::from_iter(
            positions
                .iter()
                .filter_map(|old| kept.binary_search(old).ok()),
        )
    };
    let mut narrow = Table {
        columns: Vec::new(),
        key: moved(&table.key),
        ..table.clone()
    };
    for (position, column) in table.columns.iter().enumerate() {
        match kept.binary_search(&position) {
            Ok(_) => narrow.columns.push(column.clone()),
            Err(_) => narrow.excluded.push(column.name.clone()),
        }
    }
    if let EmptyCells::Rules { empty_is_null, .. } = &mut narrow.empty_cells {
        *empty_is_null = moved(empty_is_null);
    }
    narrow
}
