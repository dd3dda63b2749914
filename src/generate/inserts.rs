//! A CSV's rows as `INSERT` statements, a few batches at a time.

use std::path::Path;

use rayon::prelude::*;

use super::scripts::validate;
use crate::contract::NullRule;
use crate::paths::path_inside;
use crate::plugin::{Dialect, Sql, Staging};
use crate::table::{DeliveredCsv, Unwatched};
use crate::{Error, Result};

/// A statement ends with the row that reaches either of these. Larger ones compile slowly, and
/// come near the engines' limits on constants and packets.
const MOST_CELLS: usize = 20_000;
const MOST_BYTES: usize = 256 << 10;
/// How many statements are built side by side.
const BATCHES_AT_ONCE: usize = 32;

const CURE: &str = "run `sql-check verify` on the delivery";

/// The cells of some rows, end to end.
#[derive(Default)]
struct Batch {
    text: String,
    ends: Vec<usize>,
}

/// Hands each validated statement to `take`, in the CSV's order.
pub(super) fn stream(
    dialect: &dyn Dialect,
    staging: &Staging<'_>,
    csv_folder: &Path,
    mut take: impl FnMut(&Sql) -> Result<()>,
) -> Result<()> {
    let table = staging.target.table;
    let path = path_inside(csv_folder, &table.file)?;
    let mut csv = DeliveredCsv::open(&path, table, &Unwatched).map_err(|error| error.help(CURE))?;
    let refusal = |message| Error::input(message).in_file(&path).help(CURE);

    // A column that is staged in its own type takes NULL as NULL, and not as the CSV spells it.
    let null_spelling = |(position, rule)| match rule {
        NullRule::Spelled(text) if dialect.stages_parsed(table, position) => Some(text),
        _ => None,
    };
    let nulls: Vec<_> = table
        .null_rules()
        .into_iter()
        .enumerate()
        .map(null_spelling)
        .collect();
    let most_rows = dialect
        .abilities()
        .most_insert_rows
        .min(MOST_CELLS.div_ceil(nulls.len()));
    let (mut found, expected) = (0, staging.target.expected.rows);
    loop {
        let batches = read_batches(&mut csv, most_rows * nulls.len())?;
        if batches.is_empty() {
            break;
        }
        let cells: usize = batches.iter().map(|batch| batch.ends.len()).sum();
        found += (cells / nulls.len()) as u64;
        // A small gzip stream can hold enough rows to fill a disk.
        if found > expected {
            return Err(refusal(format!(
                "it has more rows than the manifest's {expected}"
            )));
        }
        let statement = |batch: &Batch| {
            let statement = dialect.insert_rows(staging, &rows(dialect, batch, &nulls));
            validate(dialect, &statement).map(|()| statement)
        };
        let statements: Vec<Result<Sql>> = batches.par_iter().map(statement).collect();
        statements
            .into_iter()
            .try_for_each(|statement| take(&statement?))?;
    }
    if found < expected {
        return Err(refusal(format!(
            "it has {found} rows, and the manifest has {expected}"
        )));
    }
    Ok(())
}

fn read_batches(csv: &mut DeliveredCsv, most_cells: usize) -> Result<Vec<Batch>> {
    let (mut batches, mut batch, mut bytes) = (Vec::new(), Batch::default(), 0);
    while let Some(record) = csv.next_record()? {
        for cell in record {
            batch.text.push_str(cell);
            batch.ends.push(batch.text.len());
        }
        if batch.ends.len() >= most_cells || batch.text.len() >= MOST_BYTES {
            bytes += batch.text.len().max(MOST_BYTES);
            batches.push(std::mem::take(&mut batch));
            if bytes >= BATCHES_AT_ONCE * MOST_BYTES {
                return Ok(batches);
            }
        }
    }
    batches.extend((!batch.ends.is_empty()).then_some(batch));
    Ok(batches)
}

fn rows(dialect: &dyn Dialect, batch: &Batch, nulls: &[Option<&str>]) -> Sql {
    let mut start = 0;
    Sql::list(batch.ends.chunks(nulls.len()).map(|ends| {
        let cells = ends.iter().zip(nulls).map(|(&end, &null)| {
            let cell = &batch.text[std::mem::replace(&mut start, end)..end];
            (null != Some(cell)).then_some(cell)
        });
        dialect.row(&cells.collect::<Vec<_>>())
    }))
}
