//! The one pass over a table that every command makes: render, check, and digest.

mod facts;
mod keys;
mod rules;

use std::path::{Path, PathBuf};

use crate::canonical::{Grid, Joined, Renderer, RowFault};
use crate::contract::Table;
use crate::digest::Digest;
use crate::error::{Cause, listed, shown};
use crate::manifest::{Entry, fingerprint};
use crate::table::{Chunk, Part, Watcher, in_order};
use crate::{Error, Result};
use facts::Findings;
use keys::{KeyHash, Keys, key_hashes};
pub(crate) use rules::check_lengths;

/// A pass over one table.
pub(crate) struct Scan<'a> {
    table: &'a Table,
    watcher: &'a dyn Watcher,
    enforces_schema: bool,
    hashes: bool,
    most_rows: u64,
}

/// What one chunk adds to the table's entry.
struct Tally {
    digest: Digest,
    findings: Findings,
    keys: Vec<KeyHash>,
}

impl<'a> Scan<'a> {
    pub fn new(table: &'a Table, watcher: &'a dyn Watcher) -> Self {
        Self {
            table,
            watcher,
            enforces_schema: true,
            hashes: true,
            most_rows: u64::MAX,
        }
    }

    /// Checks only what the digest needs: types and reserved characters.
    pub fn without_rules(mut self) -> Self {
        self.enforces_schema = false;
        self
    }

    /// Leaves the total at zero and the facts empty, for a pass that only looks at the rows.
    pub fn without_hashing(mut self) -> Self {
        self.hashes = false;
        self
    }

    /// Stops with an error once there are more rows than this.
    pub fn up_to(mut self, most_rows: u64) -> Self {
        self.most_rows = most_rows;
        self
    }

    pub fn digest(&self, parts: Vec<Part>) -> Result<Entry> {
        self.run(parts, |_, _| Ok(()), |()| Ok(()))
    }

    /// Also gives each chunk and its digest texts to `work` on any core, and the results to
    /// `finish` in order.
    pub fn run<T: Send>(
        &self,
        parts: Vec<Part>,
        work: impl Fn(&mut Grid, Joined) -> Result<T, RowFault> + Sync,
        mut finish: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<Entry> {
        let table = self.table;
        self.watcher
            .start(&table.id, parts.iter().map(Part::bytes).sum());
        let renderer = Renderer::new(table)?;
        let on_chunk = |chunk: Chunk| {
            let mut grid = renderer.render(chunk)?;
            let texts = grid.digest_texts();
            Ok((self.tally(&grid, &texts)?, work(&mut grid, texts)?))
        };
        let (mut digest, mut findings, mut keys) =
            (Digest::default(), Findings::default(), Keys::default());
        let mut starts = Vec::new();
        for part in parts {
            let (path, first_row) = (part.path().map(Path::to_owned), digest.rows);
            let add = |done: Result<(Tally, T), RowFault>| {
                let (tally, made) = done.map_err(|fault| fault.after(digest.rows - first_row))?;
                digest += tally.digest;
                findings.add(tally.findings);
                keys.add(tally.keys);
                if digest.rows > self.most_rows {
                    return Err(Error::input(format!(
                        "has more than {} rows",
                        self.most_rows
                    )));
                }
                finish(made)
            };
            (part.chunks(table, self.watcher))
                .and_then(|chunks| in_order(chunks, self.watcher, on_chunk, add))
                .map_err(|error| self.in_part(error, path.as_deref()))?;
            starts.push((path, first_row));
        }
        if let Some((first, second)) = keys.first_repeat() {
            return Err(self.repeated_key(first, second, &starts));
        }
        Ok(Entry {
            file: Some(table.file.clone()),
            sha256: None,
            bytes: None,
            rows: digest.rows,
            columns: table.columns.len(),
            excluded: table.excluded.clone(),
            total: digest.total,
            fingerprint: Some(fingerprint(table)),
            facts: Some(findings.into_facts(table)),
        })
    }

    fn tally(&self, grid: &Grid, texts: &Joined) -> Result<Tally, RowFault> {
        rules::check_texts(grid, texts)?;
        let mut keys = Vec::new();
        if self.enforces_schema {
            rules::check_cells(grid)?;
            keys = key_hashes(grid);
        }
        let (digest, findings) = if self.hashes {
            (Digest::of_rows(texts.rows()), Findings::of(grid, texts))
        } else {
            let rows = grid.rows() as u64;
            (Digest { rows, total: 0 }, Findings::default())
        };
        Ok(Tally {
            digest,
            findings,
            keys,
        })
    }

    fn in_part(&self, error: Error, path: Option<&Path>) -> Error {
        match path {
            Some(path) => error.in_file(path),
            None => error.at(format_args!("table {}", shown(&self.table.id))),
        }
    }

    /// `starts` has each part's file, and the number of rows before it.
    fn repeated_key(&self, first: u64, second: u64, starts: &[(Option<PathBuf>, u64)]) -> Error {
        let locate = |row: u64| {
            let (path, start) = &starts[starts.partition_point(|(_, start)| *start <= row) - 1];
            (path.as_deref(), row - start + 1)
        };
        let ((first_path, first_row), (path, row)) = (locate(first), locate(second));
        let elsewhere = first_path.filter(|_| first_path != path);
        let elsewhere = elsewhere.map_or(String::new(), |path| format!(" of {}", path.display()));
        let names =
            (self.table.key.iter()).map(|&position| self.table.columns[position].name.as_str());
        let message = format!(
            "the key {} is the same as in row {first_row}{elsewhere}",
            listed(names)
        );
        let error = Error::input(message).at(format_args!("row {row}")).help(
            "remove one of the rows, or change `key` in the schema to columns that are unique",
        );
        self.in_part(error.caused_by(Cause::RepeatedKey), path)
    }
}
