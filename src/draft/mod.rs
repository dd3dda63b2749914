//! Drafts a contract and its schemas from data, or from a description of it.
//!
//! Each file becomes an outline, a survey of every row settles its types, and a last pass checks
//! what the survey could not, such as the key. A caller with finished tables needs only
//! [`Draft::write`].

mod arguments;
mod choice;
mod confirm;
mod csv_header;
mod ddl;
mod exclusions;
mod frictionless;
mod guess;
mod key;
mod number_shape;
mod outline;
mod settle;
mod survey;
mod text;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::contract::{Contract, Source, Table};
use crate::document::EXTENSIONS;
use crate::output::Batch;
use crate::table::Watcher;
use crate::{Error, Result};
pub use arguments::data_files;
pub use ddl::Selection;

/// A contract that is yet to be written, with remarks for its publisher.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    /// The tables.
    pub contract: Contract,
    /// What becomes comments in the schemas.
    pub remarks: Vec<Remark>,
}

/// A comment on one table or column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// The table's id.
    pub table: String,
    /// The column's name, unless it is about the whole table.
    pub column: Option<String>,
    /// What to say.
    pub text: String,
    /// Whether the publisher should read it before exporting.
    pub needs_attention: bool,
}

/// What the files do not say themselves.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// How to read the CSVs. It becomes part of each one's `source`.
    pub source: Source,
    /// Columns that never leave the publisher, in every table that has them.
    pub exclude: Vec<String>,
}

impl Draft {
    /// Drafts a table for each Parquet file or folder, CSV, Table Schema and resource of a data
    /// package. `ID=FILE` gives a table its id, and may repeat for a table in several parts.
    pub fn from_files(
        arguments: &[PathBuf],
        options: &Options,
        watcher: &dyn Watcher,
    ) -> Result<Self> {
        options.source.check()?;
        let (origins, attribution) = arguments::origins(arguments, watcher)?;
        let (mut tables, mut remarks) = (Vec::new(), Vec::new());
        for origin in origins {
            let outline = outline::Outline::of(origin, options)?;
            tables.push(settle::table(outline, &mut remarks, watcher)?);
        }
        Self::of(tables, attribution, remarks, &options.exclude)
    }

    fn of(
        mut tables: Vec<Table>,
        attribution: Vec<String>,
        mut remarks: Vec<Remark>,
        exclude: &[String],
    ) -> Result<Self> {
        remarks.extend(exclusions::account_for(exclude, &tables)?);
        separate_files(&mut tables);
        let contract = Contract {
            tables,
            attribution,
        };
        contract.check()?;
        Ok(Self { contract, remarks })
    }

    /// Refuses a folder that has a contract already.
    pub fn check_folder(out: &Path) -> Result<()> {
        let contract = out.join(crate::contract::FILE_NAME);
        (EXTENSIONS.iter())
            .try_for_each(|extension| refuse_existing(&contract.with_extension(extension)))
    }

    /// Writes the contract and the schemas into `out`, and returns their paths. It overwrites nothing.
    pub fn write(&self, out: &Path) -> Result<Vec<PathBuf>> {
        self.contract.check_for_writing()?;
        Self::check_folder(out)?;
        let (mut batch, mut paths) = (Batch::new(out), Vec::new());
        for (name, text) in text::files(self) {
            refuse_existing(&out.join(&name))?;
            batch.write(&name, text)?;
            paths.push(out.join(name));
        }
        batch.commit()?;
        Ok(paths)
    }
}

/// Numbers the files that would be one on Windows and macOS, such as those of `T` and `t`.
fn separate_files(tables: &mut [Table]) {
    // A number never takes another table's own name.
    let own: HashSet<_> = tables
        .iter()
        .map(|table| table.base_name().to_lowercase())
        .collect();
    let mut taken = HashSet::new();
    for table in tables {
        let stem = table.base_name().to_owned();
        let extension = table.file.split_off(stem.len());
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let mut free = numbered.filter(|name| !own.contains(&name.to_lowercase()));
        while !taken.insert(table.file.to_lowercase()) {
            table.file = free.next().unwrap_or_default();
        }
        table.file += &extension;
    }
}

fn refuse_existing(path: &Path) -> Result<()> {
    match path.symlink_metadata() {
        Ok(_) => Err(Error::input("exists already, and init overwrites nothing")
            .in_file(path)
            .help("remove it, or name another folder with --out")),
        Err(_) => Ok(()),
    }
}
