//! Scripts that have passed the round trip. Nothing else can be written.

use std::io::Write;
use std::path::Path;

use rayon::prelude::*;

use super::inserts;
use crate::lower::{self, Section};
use crate::model::{Plan, ScriptKind};
use crate::plugin::{Dialect, Script, Sql};
use crate::{Error, ErrorKind, Result, output, roundtrip};

/// Text by which a script that holds rows is known, even if its header is gone.
pub const HOLDS_ROWS: &[&str] = &[lower::ROWS_TITLE];

/// Past this, validating one dialect's scripts at once takes too much memory.
const VERY_MANY_COLUMNS: usize = 2000;

/// A dialect's scripts for one plan, validated.
pub struct Scripts<'a> {
    dialect: &'a dyn Dialect,
    scripts: Vec<(Script<'a>, Vec<Section<'a>>)>,
}

impl<'a> Scripts<'a> {
    /// The import, check and locate scripts, or the check alone if some table has no CSV.
    pub fn new(dialect: &'a dyn Dialect, plan: &Plan<'a>) -> Result<Self> {
        let kinds: &[ScriptKind] = match plan.has_files() {
            true => &[ScriptKind::Import, ScriptKind::Check, ScriptKind::Locate],
            false => &[ScriptKind::Check],
        };
        Self::of_kinds(dialect, plan, kinds)
    }

    /// Only these scripts.
    pub fn of_kinds(
        dialect: &'a dyn Dialect,
        plan: &Plan<'a>,
        kinds: &[ScriptKind],
    ) -> Result<Self> {
        lower::admit(dialect, plan)?;
        let script = |&kind: &ScriptKind| {
            let sections = lower::script(dialect, plan, kind)?;
            for statements in sections.iter().filter_map(Section::statements) {
                validate(dialect, statements).map_err(|error| error.in_file(kind.file_name()))?;
            }
            Ok((
                Script {
                    kind,
                    options: plan.options,
                },
                sections,
            ))
        };
        let is_wide = plan.column_count() > VERY_MANY_COLUMNS;
        let kinds = (kinds.par_iter()).with_min_len(if is_wide { kinds.len() } else { 1 });
        let scripts: Vec<Result<_>> = kinds.map(script).collect();
        Ok(Self {
            dialect,
            scripts: scripts.into_iter().collect::<Result<_>>()?,
        })
    }

    /// Each script's kind, and the client command that runs it.
    pub fn commands(&self) -> impl Iterator<Item = (ScriptKind, String)> {
        self.scripts
            .iter()
            .map(|&(script, _)| (script.kind, self.dialect.command(script)))
    }

    /// The SQL that the scripts hold inside strings, for a second parser's opinion.
    pub fn dynamic_statements(&self) -> impl Iterator<Item = &str> {
        let sections = self.scripts.iter().flat_map(|(_, sections)| sections);
        let statements = sections.filter_map(Section::statements);
        statements
            .flat_map(Sql::dynamic_statements)
            .map(String::as_str)
    }

    /// Writes each script to the stream that `open` gives for it. With `--load inserts`, the rows
    /// are read once from the CSVs in `csv_folder`, and validated on their way.
    pub fn write<W: Write>(
        &self,
        csv_folder: &Path,
        mut open: impl FnMut(ScriptKind) -> Result<W>,
    ) -> Result<Vec<(ScriptKind, W)>> {
        let mut outputs = Vec::new();
        for (script, _) in &self.scripts {
            outputs.push((script.kind, open(script.kind)?));
        }
        let put = |(kind, output): &mut (ScriptKind, W), parts: &[&str]| {
            let written = parts
                .iter()
                .try_for_each(|part| output.write_all(part.as_bytes()));
            written.map_err(|error| output::failure(kind.file_name(), &error))
        };
        // Scripts that hold rows hold the same ones, in sections of the same index.
        let longest = self
            .scripts
            .iter()
            .map(|(_, sections)| sections.len())
            .max();
        for index in 0..longest.unwrap_or(0) {
            let (mut rows, mut takers) = (None, Vec::new());
            for ((_, sections), output) in self.scripts.iter().zip(&mut outputs) {
                let gap = if index == 0 { "" } else { "\n" };
                match sections.get(index) {
                    Some(Section::Statements(sql)) => put(output, &[gap, sql.as_str(), "\n"])?,
                    Some(Section::Rows(staging)) => {
                        rows = Some(staging);
                        takers.push(output);
                    }
                    None => {}
                }
            }
            if let Some(staging) = rows {
                inserts::stream(self.dialect, staging, csv_folder, |insert| {
                    takers
                        .iter_mut()
                        .try_for_each(|output| put(output, &[insert.as_str(), "\n"]))
                })?;
            }
        }
        Ok(outputs)
    }

    /// Each script's text, in memory.
    pub fn texts(&self, csv_folder: &Path) -> Result<Vec<(ScriptKind, String)>> {
        let outputs = self.write(csv_folder, |_| Ok(Vec::new()))?.into_iter();
        Ok(outputs
            .map(|(kind, bytes)| (kind, String::from_utf8_lossy(&bytes).into()))
            .collect())
    }
}

/// The round trip of these statements, and of all the SQL that is quoted inside them.
pub(super) fn validate(dialect: &dyn Dialect, sql: &Sql) -> Result<()> {
    if sql.has_splice() {
        let message = "the plugin left text that is only known at run time outside dynamic SQL";
        return Err(Error::new(ErrorKind::InvalidSql, message));
    }
    roundtrip::check(dialect.syntax(), sql.as_str())?;
    sql.dynamic_statements().iter().try_for_each(|statement| {
        roundtrip::check(dialect.syntax(), statement).map_err(|error| error.at("dynamic SQL"))
    })
}
