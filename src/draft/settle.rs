//! Turns an outline into a table that `export` takes.

use super::choice::choose;
use super::confirm::confirm;
use super::outline::Outline;
use super::survey::{Evidence, NULL_TOKENS, Surveyed, survey};
use super::{Remark, key};
use crate::contract::{Column, DataType, EmptyCells, EmptyRows, Spelling, Table};
use crate::error::{Cause, shown};
use crate::table::Watcher;
use crate::{Error, Result};

pub(super) fn table(
    mut outline: Outline,
    remarks: &mut Vec<Remark>,
    watcher: &dyn Watcher,
) -> Result<Table> {
    let id = outline.table.id.clone();
    let mut remark = |column: Option<&String>, text: String, needs_attention| {
        remarks.push(Remark {
            table: id.clone(),
            column: column.cloned(),
            text,
            needs_attention,
        });
    };
    let asked = outline.table.source.empty_rows;
    let surveyed = survey_with_empty_rows(&mut outline, watcher)?;
    if outline.table.source.empty_rows != asked {
        remark(
            None,
            "its empty rows are left out, as `source.empty_rows` says".into(),
            true,
        );
    }
    if let Some(lines @ 1..) = outline.table.source.skip_lines {
        remark(
            None,
            format!(
                "its header is on line {}, as `source.skip_lines` says",
                lines + 1
            ),
            true,
        );
    }

    let (mut table, mut evidence) = (outline.table.clone(), Vec::new());
    // Semicolons are how spreadsheets write a CSV where the decimal separator is a comma.
    let is_point_sure =
        outline.delimiter != Some(b';') || table.source.spelling.decimal_separator.is_some();
    for (sketch, surveyed) in outline.columns.iter().zip(surveyed) {
        if sketch.is_nameless && surveyed.evidence.values == 0 {
            continue;
        }
        let name = &sketch.name;
        if let Some(description) = &sketch.description {
            remark(Some(name), description.clone(), false);
        }
        if let Some(caution) = sketch.caution {
            remark(Some(name), caution.into(), true);
        }
        if name.starts_with("__index_level_") {
            let text = "pandas wrote its unnamed index here; if that is not data, exclude it";
            remark(Some(name), text.into(), true);
        }
        let (data_type, extra) = choose(sketch, &surveyed, is_point_sure).unwrap_or_else(|why| {
            remark(Some(name), format!("kept as `string`: {why}"), true);
            (DataType::String, Spelling::default())
        });
        if extra != Spelling::default() {
            let own = table.source.columns.entry(name.clone()).or_default();
            *own = extra.or(own.clone());
        }
        let found = surveyed.evidence;
        if data_type.has_blank() && found.has_quoted_blank && found.has_bare_blank {
            let text = "its empty cells load as blanks, with quotes or without; if those without mean \
                        NULL, write the file with a mark for NULL, and pass that to --missing";
            remark(Some(name), text.into(), true);
        }
        let has_null = found.nulls > 0 || (found.blanks > 0 && !data_type.has_blank());
        table.columns.push(Column {
            name: name.clone(),
            data_type,
            nullable: has_null || sketch.may_be_null,
            max_length: sketch.max_length.filter(|_| data_type == DataType::String),
        });
        evidence.push(found);
    }

    if outline.key.is_empty() {
        for key in key::suggestions(&table.columns, &evidence) {
            let keyed = completed(&table, key, &evidence)?;
            match confirm(&keyed, &outline, &evidence, watcher) {
                Err(error) if error.is_caused_by(Cause::RepeatedKey) => continue,
                confirmed => confirmed?,
            }
            let text =
                "`key` is a suggestion: it is unique in these rows, but may not be meant to be";
            remark(None, text.into(), false);
            return Ok(keyed);
        }
    }
    let position = |name: &String| {
        (table.columns.iter().position(|column| column.name == *name)).ok_or_else(|| {
            Error::input(format!(
                "the `primaryKey` of {} names {}, which is not exported",
                shown(&id),
                shown(name)
            ))
            .help("correct the description, or do not exclude the column")
        })
    };
    let table = completed(
        &table,
        outline.key.iter().map(position).collect::<Result<_>>()?,
        &evidence,
    )?;
    confirm(&table, &outline, &evidence, watcher)?;
    Ok(table)
}

/// Empty rows are layout if the other rows always fill some column.
fn survey_with_empty_rows(outline: &mut Outline, watcher: &dyn Watcher) -> Result<Vec<Surveyed>> {
    survey(outline, watcher).or_else(|error| {
        if !error.is_caused_by(Cause::EmptyRow) || outline.columns.len() < 2 {
            return Err(error);
        }
        outline.table.source.empty_rows = Some(EmptyRows::Skip);
        let surveyed = survey(outline, watcher)?;
        let is_always_filled =
            |column: &Surveyed| column.evidence.nulls + column.evidence.blanks == 0;
        if surveyed.iter().any(is_always_filled) {
            Ok(surveyed)
        } else {
            Err(error)
        }
    })
}

/// The table with this key, and the simplest rule that restores its empty cells.
fn completed(table: &Table, key: Vec<usize>, evidence: &[Evidence]) -> Result<Table> {
    let mut table = table.clone();
    for &position in &key {
        table.columns[position].nullable = false;
    }
    table.key = key;
    let is_ambiguous = |&position: &usize| {
        let column = &table.columns[position];
        column.nullable && column.data_type.has_blank()
    };
    let ambiguous = (0..evidence.len()).filter(is_ambiguous);
    let (with_blanks, empty_is_null): (Vec<_>, Vec<_>) =
        ambiguous.partition(|&position| evidence[position].blanks > 0);
    table.empty_cells = if with_blanks
        .iter()
        .any(|&position| evidence[position].nulls > 0)
    {
        let taken = evidence.iter().fold(0, |taken, found| taken | found.tokens);
        let token = NULL_TOKENS
            .get(taken.trailing_ones() as usize)
            .ok_or_else(|| {
                Error::input(format!(
                    "{} holds every usual `null_token` as text",
                    shown(&table.id)
                ))
                .help("write its contract by hand, with a token that no value is")
            })?;
        EmptyCells::NullToken((*token).into())
    } else {
        EmptyCells::Rules {
            empty_is_null,
            role_column: None,
            structural_nulls: Vec::new(),
        }
    };
    Ok(table)
}
