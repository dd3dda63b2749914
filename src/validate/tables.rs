//! The table definitions in a script.

use std::io::Read;

use super::stream;
pub use crate::syntax::TableStatement;
use crate::syntax::{Purpose, Syntax, Verdict};
use crate::{ErrorKind, Result};

/// The `CREATE TABLE` and `ALTER TABLE` statements of a script or dump, in order, with each
/// `DROP` of a table, schema or database, `RENAME TABLE`, `CREATE TYPE` and `CREATE DOMAIN` that the
/// stock parser can read, each `SELECT ... INTO`, and whatever renames, moves or chooses a table,
/// a schema or a database. Routines' bodies are left out.
///
/// The trees hold columns, types, nullability and keys. Clauses that the stock parser lacks and that
/// say nothing of those, such as storage options, are read and left out, and so is an `ALTER TABLE`
/// that has nothing else. Names keep their doubled quote marks. Of a valid table statement that
/// the stock parser lacks, only the head is kept. An invalid one is an error, and so is whatever could
/// hide one; faults in other statements are not.
pub fn table_statements(syntax: &dyn Syntax, source: impl Read) -> Result<Vec<TableStatement>> {
    let (report, tables) = stream::read(syntax, Purpose::Tables, source)?;
    match report
        .findings
        .iter()
        .find(|finding| finding.verdict == Verdict::Error)
    {
        None => Ok(tables),
        Some(finding) => Err(finding
            .to_error(ErrorKind::Input)
            .help("check that the dialect is right; then write the statement plainly, as a dump does, or remove it")),
    }
}
