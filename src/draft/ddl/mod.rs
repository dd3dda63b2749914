//! Drafts a contract from `CREATE TABLE` statements, for tables that live in a database.

mod catalog;
mod create;
mod definition;
mod follow;
mod heirs;
mod naming;
mod rename;
mod types;

use std::fs::File;
use std::path::PathBuf;

use indexmap::IndexSet;

use super::exclusions::is_excluded;
use super::{Draft, Remark};
use crate::contract::{Column, EmptyCells, Table};
use crate::error::{listed, shown};
use crate::paths::portable;
use crate::plugin::Dialect;
use crate::validate::table_statements;
use crate::{Error, Result};
use catalog::Catalog;
use definition::Definition;

/// Which part of a script to draft.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Only the tables of this database schema, and those whose schema the scripts leave open.
    pub db_schema: Option<String>,
    /// Only these tables, if any are given.
    pub tables: Vec<String>,
    /// Columns that never leave the publisher, in every table that has them.
    pub exclude: Vec<String>,
}

impl Draft {
    /// Drafts the tables as the scripts leave them, read in order. Also gives the database schema
    /// that holds them, if the scripts name it.
    pub fn from_sql(
        dialect: &dyn Dialect,
        scripts: &[PathBuf],
        selection: &Selection,
    ) -> Result<(Self, Option<String>)> {
        let mut catalog = Catalog::new(dialect);
        for path in scripts {
            let file = File::open(path).map_err(|error| Error::io(path, &error))?;
            let statements = table_statements(dialect.syntax(), file);
            catalog.run(path, statements.map_err(|error| error.in_file(path))?);
        }
        catalog.settle_schemas();
        if let ([], [first, ..]) = (&catalog.tables[..], scripts) {
            return Err(Error::input("there is no CREATE TABLE of a lasting table")
                .in_file(first)
                .help("give the script that creates the tables; for data files, drop --dialect"));
        }
        let chosen = chosen(&catalog, selection)?;
        let db_schema = only_schema(&chosen)?.or(selection.db_schema.clone());
        refuse_namesakes(&catalog, &chosen)?;
        refuse_unheld(&catalog, &chosen, selection)?;

        let mut remarks = Vec::new();
        let drafted = chosen.iter().map(|definition| {
            table(&catalog, definition, selection, &mut remarks)
                .map_err(|error| definition.locate(error))
        });
        let tables = drafted.collect::<Result<_>>()?;
        Ok((
            Self::of(tables, Vec::new(), remarks, &selection.exclude)?,
            db_schema,
        ))
    }
}

fn chosen<'a>(catalog: &'a Catalog<'_>, selection: &Selection) -> Result<Vec<&'a Definition>> {
    let schema = selection.db_schema.as_deref();
    let mut tables: Vec<_> = catalog.tables.iter().collect();
    tables.retain(|table| {
        catalog
            .naming
            .may_be_same(table.name.schema.as_deref(), schema)
    });
    if tables.is_empty() {
        let schemas = schemas(&catalog.tables.iter().collect::<Vec<_>>());
        return Err(Error::input("no table is in this schema")
            .at("--db-schema")
            .help(format!("choose one of {}", listed(schemas))));
    }
    // Where letter case tells two tables apart, it does so here too.
    let is_named = |table: &Definition, name: &str| match catalog
        .tables
        .iter()
        .any(|each| each.name.name == name)
    {
        true => table.name.name == name,
        false => catalog.naming.is_same(&table.name.name, name),
    };
    let is_unknown = |name: &&String| !tables.iter().any(|table| is_named(table, name));
    if let Some(unknown) = selection.tables.iter().find(is_unknown) {
        let names = listed(tables.iter().map(|table| table.name.name.as_str()));
        return Err(
            Error::input(format!("there is no table {}", shown(unknown)))
                .at("--table")
                .help(format!("choose among {names}")),
        );
    }
    tables.retain(|table| match &selection.tables[..] {
        [] => !table.is_partition,
        names => names.iter().any(|name| is_named(table, name)),
    });
    Ok(tables)
}

fn schemas<'a>(tables: &[&'a Definition]) -> IndexSet<&'a str> {
    let named = tables.iter().map(|table| table.name.schema.as_deref());
    named.flatten().collect()
}

/// A script reads its tables from one database schema.
fn only_schema(tables: &[&Definition]) -> Result<Option<String>> {
    let schemas = schemas(tables);
    if schemas.len() > 1 {
        let message = format!("the tables are in several schemas: {}", listed(schemas));
        return Err(Error::input(message)
            .in_file(&tables[0].file)
            .help("a contract covers one; choose it with --db-schema"));
    }
    Ok(schemas.first().map(|&schema| schema.to_owned()))
}

/// Either of two definitions could be the table that is meant.
fn refuse_namesakes(catalog: &Catalog<'_>, tables: &[&Definition]) -> Result<()> {
    for (position, table) in tables.iter().enumerate() {
        let is_namesake =
            |other: &&&Definition| catalog.naming.is_same(&other.name.name, &table.name.name);
        if let Some(other) = tables[..position].iter().find(is_namesake) {
            let (name, line, file) = (shown(&other.name.name), other.line, other.file.display());
            let error = Error::input(format!(
                "a table {name} is also created on line {line} of {file}"
            ));
            return Err(table.locate(error).help(
                "give a script of one database that creates it once, or choose tables with --table",
            ));
        }
    }
    Ok(())
}

/// Names every column of a type that cannot be held, so that one more run is enough.
fn refuse_unheld(
    catalog: &Catalog<'_>,
    tables: &[&Definition],
    selection: &Selection,
) -> Result<()> {
    let fields = tables
        .iter()
        .flat_map(|table| table.fields.iter().map(move |field| (table, field)));
    let unheld: Vec<_> = fields
        .filter(|(_, field)| !is_excluded(&selection.exclude, &field.name))
        .filter(|(_, field)| catalog.drafted(&field.declared).is_none())
        .collect();
    let [(table, field), others @ ..] = &unheld[..] else {
        return Ok(());
    };
    let kind = |field: &definition::Field| shown(&field.declared.to_string());
    let mut error = Error::input(format!("`record` cannot read the type {}", kind(field)))
        .at(format!("column {}", shown(&field.name)));
    if !others.is_empty() {
        let lines = others.iter().map(|(table, field)| {
            let (table, column) = (shown(&table.name.name), shown(&field.name));
            format!("  nor {} in table {table}, column {column}", kind(field))
        });
        error = error.showing(lines.collect::<Vec<_>>().join("\n"));
    }
    Err(table.locate(error).help(
        "leave each out with --exclude COLUMN, or choose tables with --table. To cover such a \
         column, record a view that casts it, and describe the view here as a table",
    ))
}

fn table(
    catalog: &Catalog<'_>,
    definition: &Definition,
    selection: &Selection,
    remarks: &mut Vec<Remark>,
) -> Result<Table> {
    if let Some(fault) = &definition.fault {
        return Err(Error::input(fault).help(
            "give it one CREATE TABLE that lists its columns, or choose other tables with --table",
        ));
    }
    let id = &definition.name.name;
    let mut remark = |column: Option<&String>, text: &str| {
        remarks.push(Remark {
            table: id.clone(),
            column: column.cloned(),
            text: text.to_owned(),
            needs_attention: true,
        });
    };
    let (mut columns, mut excluded) = (Vec::new(), Vec::new());
    for field in &definition.fields {
        let drafted = catalog.drafted(&field.declared);
        let Some(drafted) = drafted.filter(|_| !is_excluded(&selection.exclude, &field.name))
        else {
            excluded.push(field.name.clone());
            continue;
        };
        if let Some(caution) = drafted.caution {
            remark(Some(&field.name), caution);
        }
        columns.push(Column {
            name: field.name.clone(),
            data_type: drafted.data_type,
            nullable: field.is_nullable,
            max_length: drafted.max_length,
        });
    }
    let position = |name: &String| columns.iter().position(|column| column.name == *name);
    let key: Option<Vec<usize>> = definition.key.iter().map(position).collect();
    if key.is_none() {
        remark(
            None,
            "it has no `key`, since a column of its primary key is excluded",
        );
    }
    if definition.has_unread_key && definition.key.is_empty() {
        remark(
            None,
            "its primary key is made from an index, which is not read: add `key` yourself",
        );
    }
    // With no rows to look at, only a token is sure to keep NULL and a blank apart.
    let is_ambiguous = |column: &Column| column.nullable && column.data_type.has_blank();
    let empty_cells = match columns.iter().any(is_ambiguous) {
        true => EmptyCells::NullToken("\\N".into()),
        false => EmptyCells::default(),
    };
    let table = Table {
        id: id.clone(),
        name: id.clone(),
        file: format!("{}.csv", portable(id)),
        columns,
        key: key.unwrap_or_default(),
        excluded,
        empty_cells,
        source: Default::default(),
    };
    table.check()?;
    Ok(table)
}
