//! The scripts that travel inside a delivery, in `sql/D/` for each dialect.

use std::io::{BufWriter, Write};

use rayon::prelude::*;

use super::{Load, Options, Plan, ScriptKind, Scripts, unfilled};
use crate::contract::Contract;
use crate::delivery::Instructions;
use crate::manifest::Manifest;
use crate::output::WorkFolder;
use crate::plugin::{self, Plugin};
use crate::{Error, ErrorKind, Result, lower};

/// Past this, validating all the dialects' scripts at once takes too much memory.
const MANY_COLUMNS: usize = 200;

const COPY_TO_SERVER: &str =
    "Copy the CSVs to the server, and say where they are in what is marked EDIT.";

/// The dialects for which [`export_with`](crate::delivery::export_with) is to write scripts.
pub struct Bundle<'a> {
    plugins: Vec<&'static Plugin>,
    /// The user named the dialects, so one that cannot hold the tables is an error.
    are_required: bool,
    options: &'a Options,
}

/// The dialects that cannot hold the tables, and why.
type Refusals = Vec<(&'static str, Error)>;

impl<'a> Bundle<'a> {
    /// The dialects with these names, or with no names each that can hold the tables. What the
    /// contract alone rules out is refused now, before any rows are read.
    pub fn new(names: &[String], contract: &Contract, options: &'a Options) -> Result<Self> {
        let manifest = unfilled(contract)?;
        let plan = Plan::new(contract, &manifest, &[], options)?;
        for name in names {
            let plugin = plugin::find(name)?;
            lower::admit(plugin.dialect, &plan).map_err(|error| error.at(plugin.name))?;
        }
        let mut plugins = plugin::all()?;
        let is_named = |plugin: &Plugin| {
            names
                .iter()
                .any(|name| name.eq_ignore_ascii_case(plugin.name))
        };
        plugins.retain(|plugin| names.is_empty() || is_named(plugin));
        Ok(Self {
            plugins,
            are_required: !names.is_empty(),
            options,
        })
    }

    /// Writes the scripts into a folder that holds the CSVs.
    pub fn write(
        &self,
        contract: &Contract,
        manifest: &Manifest,
        work: &mut WorkFolder,
    ) -> Result<(Vec<Instructions>, Refusals)> {
        let plan = Plan::new(contract, manifest, &[], self.options)?;
        let is_wide = plan.column_count() > MANY_COLUMNS;
        let generated = self
            .plugins
            .par_iter()
            .with_min_len(if is_wide { self.plugins.len() } else { 1 })
            .map(|plugin| Scripts::new(plugin.dialect, &plan));
        let (mut written, mut refusals) = (Vec::new(), Vec::new());
        let csv_folder = work.path().to_owned();
        for (plugin, scripts) in self.plugins.iter().zip(generated.collect::<Vec<_>>()) {
            let mut instructions = Instructions {
                dialect: plugin.name.to_owned(),
                ..Instructions::default()
            };
            let path = |kind: ScriptKind| format!("sql/{}/{}", plugin.name, kind.file_name());
            match scripts {
                Ok(scripts) => {
                    let create = |kind| work.create(&path(kind)).map(BufWriter::new);
                    for (kind, mut file) in scripts.write(&csv_folder, create)? {
                        file.flush()
                            .map_err(|error| work.failure(&path(kind), &error))?;
                    }
                    for (kind, command) in scripts.commands() {
                        let command = command.replace(kind.file_name(), &path(kind));
                        instructions
                            .commands
                            .extend((kind != ScriptKind::Locate).then_some(command));
                    }
                    let (dialect, options) = (plugin.dialect, self.options);
                    let copy = (options.load == Load::File && dialect.is_read_by_server(options))
                        .then_some(&COPY_TO_SERVER);
                    let notes = copy.into_iter().chain(dialect.preparations(options));
                    instructions.notes = notes.map(|&line| line.to_owned()).collect();
                }
                Err(error) if error.kind() == ErrorKind::Unsupported && !self.are_required => {
                    let reason = error.to_string();
                    instructions.notes.push(format!(
                        "No scripts: {}",
                        reason.lines().next().unwrap_or_default()
                    ));
                    refusals.push((plugin.name, error));
                }
                Err(error) => return Err(error.at(plugin.name)),
            }
            written.push(instructions);
        }
        Ok((written, refusals))
    }
}
