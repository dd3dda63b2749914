//! The tables that the scripts cover, each with what the manifest expects of it.

use super::Options;
use crate::Result;
use crate::contract::{Contract, Table};
use crate::manifest::{Entry, Manifest};

/// The tables that the scripts cover.
#[derive(Clone, Debug)]
pub struct Plan<'a> {
    pub(crate) targets: Vec<Target<'a>>,
    pub(crate) left_out: Vec<&'a Table>,
    pub(crate) options: &'a Options,
}

/// One table of a [`Plan`].
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// Its place in the script, from 1.
    pub number: usize,
    /// Its declaration.
    pub table: &'a Table,
    /// Its name in the database.
    pub name: TableName<'a>,
    /// What the manifest says of it.
    pub expected: &'a Entry,
}

/// A table's name in the database, before quoting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableName<'a> {
    /// The schema, if not the connection's own.
    pub schema: Option<&'a str>,
    /// The table.
    pub name: &'a str,
}

impl<'a> Plan<'a> {
    /// Plans the tables with these ids, or all of them if there are none.
    pub fn new(
        contract: &'a Contract,
        manifest: &'a Manifest,
        ids: &[String],
        options: &'a Options,
    ) -> Result<Self> {
        contract.check()?;
        manifest.agrees_with(contract)?;
        let chosen = contract.select(ids)?;
        let target = |(index, table): (usize, &&'a Table)| {
            Ok(Target {
                number: index + 1,
                table,
                name: TableName {
                    schema: options.db_schema.as_deref(),
                    name: &table.name,
                },
                expected: manifest.entry_for(table)?,
            })
        };
        let targets = chosen
            .iter()
            .enumerate()
            .map(target)
            .collect::<Result<_>>()?;
        let is_left_out = |table: &&Table| !ids.is_empty() && !ids.contains(&table.id);
        let left_out = contract.tables.iter().filter(is_left_out).collect();
        Ok(Self {
            targets,
            left_out,
            options,
        })
    }

    /// The lengths of the longest table name and of the longest column name, in UTF-16 units.
    pub(crate) fn longest_names(&self) -> (usize, usize) {
        let tables = || self.targets.iter().map(|target| target.table);
        let length = |name: &String| name.encode_utf16().count();
        let columns = tables().flat_map(|table| &table.columns);
        (
            tables().map(|table| length(&table.name)).max().unwrap_or(1),
            columns
                .map(|column| length(&column.name))
                .max()
                .unwrap_or(1),
        )
    }

    /// The columns of all the tables, with which the scripts grow.
    pub(crate) fn column_count(&self) -> usize {
        (self.targets.iter().map(|target| target.table.columns.len())).sum()
    }

    /// Whether every table has a CSV to load.
    pub fn has_files(&self) -> bool {
        self.targets
            .iter()
            .all(|target| target.expected.file.is_some())
    }
}
