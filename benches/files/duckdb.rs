//! The same jobs as SQL for DuckDB.

use std::path::Path;
use std::process::Command;

use sql_check::contract::{Column, DataType, NullRule, Table};

use crate::common::timing::{self, Run};

pub fn run(folder: &Path, sql: &str) -> Run {
    let options = ["-no-init", "-noheader", "-list", "-bail", "-c", sql];
    timing::run(Command::new("duckdb").args(options).current_dir(folder))
}

pub fn digest_of_parquet(table: &Table) -> String {
    let text = |column: &Column| match (column.data_type, column.nullable) {
        (DataType::Float64, _) => or_null(&float_bits(&name(column))),
        (_, true) => or_null(&format!("{}::VARCHAR", csv_text(column))),
        (_, false) => csv_text(column),
    };
    digest(
        table.columns.iter().map(text),
        &format!("'{}.parquet'", table.name),
    )
}

/// Reads every cell as text and parses only the floats, which is DuckDB's fastest way.
pub fn digest_of_csv(table: &Table, file: &str) -> String {
    let text = |(column, rule): (&Column, NullRule)| match rule {
        _ if column.data_type.is_float() => or_null(&float_bits(&name(column))),
        _ if !column.nullable => name(column),
        NullRule::EmptyInRoles { role_column, roles } => {
            let (cell, role, roles) = (
                name(column),
                name(&table.columns[role_column]),
                roles.join("', '"),
            );
            format!("coalesce({cell}, CASE WHEN {role} IN ('{roles}') THEN chr(0) ELSE '' END)")
        }
        _ => or_null(&name(column)),
    };
    let types = listed(table.columns.iter().map(|column| {
        format!(
            "'{}': '{}'",
            column.name,
            if column.data_type.is_float() {
                "DOUBLE"
            } else {
                "VARCHAR"
            }
        )
    }));
    let not_null = listed(
        table
            .columns
            .iter()
            .filter(|column| !column.nullable)
            .map(|column| format!("'{}'", column.name)),
    );
    let reader = format!(
        "read_csv('{file}', header = true, auto_detect = false, delim = ',', quote = '\"', escape = '\"', \
         columns = {{{types}}}, force_not_null = [{not_null}], parallel = {parallel})",
        parallel = is_read_in_parallel(file),
    );
    digest(
        table.columns.iter().zip(table.null_rules()).map(text),
        &reader,
    )
}

/// The parallel reader fails on the line breaks in this table's cells.
fn is_read_in_parallel(file: &str) -> bool {
    !file.contains("letters")
}

/// Less than `init` does: each column's type from every row, its NULLs and its rough distinct count.
pub fn survey(file: &str) -> String {
    let source = match file.ends_with(".csv") {
        true => format!(
            "read_csv('{file}', sample_size = -1, parallel = {})",
            is_read_in_parallel(file)
        ),
        false => format!("'{file}'"),
    };
    format!("SELECT count(COLUMNS(*)), approx_count_distinct(COLUMNS(*)) FROM {source};")
}

pub fn copy(table: &Table) -> String {
    let cell = |column: &Column| match column.data_type {
        DataType::String => format!("nullif({0}, '') AS {0}", name(column)),
        _ => format!("{} AS {}", csv_text(column), name(column)),
    };
    let cells = listed(table.columns.iter().map(cell));
    format!(
        "COPY (SELECT {cells} FROM '{}.parquet') TO 'copy_{}' (HEADER);",
        table.name, table.file
    )
}

fn digest(texts: impl Iterator<Item = String>, source: &str) -> String {
    format!(
        "SELECT sum(CASE WHEN h >= 9223372036854775808 THEN h::HUGEINT - 18446744073709551616 ELSE h END) \
         FROM (SELECT ('0x' || sha256(concat_ws(chr(31), {}))[:16])::UBIGINT AS h FROM {source});",
        listed(texts)
    )
}

fn csv_text(column: &Column) -> String {
    let name = name(column);
    match column.data_type {
        DataType::Bool => format!("{name}::TINYINT"),
        DataType::TimestampTz => {
            format!("strftime(make_timestamp(epoch_us({name})), '%Y-%m-%d %H:%M:%S.%fZ')")
        }
        _ => name,
    }
}

fn float_bits(value: &str) -> String {
    format!("lower(hex(({value} + 0.0)::BIT::BLOB))")
}

fn or_null(text: &str) -> String {
    format!("coalesce({text}, chr(0))")
}

fn name(column: &Column) -> String {
    format!("\"{}\"", column.name)
}

fn listed(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
