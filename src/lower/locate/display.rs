//! Values as they are shown, so that NULL, a blank and trailing spaces can be told apart.

use crate::contract::DataType;
use crate::lower::relation::Relation;
use crate::plugin::{Dialect, Sql, sql};

/// How much is shown of each end of a long value.
const END: usize = 80;
/// The most characters in a [`shortened`] value.
pub(super) const WIDEST: usize = 2 * END + 40;

/// A cell as text that is never NULL, and differs whenever the value does.
pub(super) fn cell(side: &Relation<'_>, position: usize) -> Sql {
    let (dialect, column, cell) = (side.dialect, side.column(position), side.cell(position));
    let shown = match cell.data_type {
        DataType::String | DataType::Binary => {
            vec![dialect.text("'"), cell.text, dialect.text("'")]
        }
        DataType::Float32 | DataType::Float64 => {
            vec![
                dialect.show_float(&column),
                dialect.text(" ("),
                cell.text,
                dialect.text(")"),
            ]
        }
        _ => vec![cell.text],
    };
    sql!(
        "CASE WHEN {column} IS NULL THEN {null} ELSE {shown} END",
        column,
        null = dialect.text("NULL"),
        shown = dialect.concat(shown),
    )
}

/// So many cells, with their commas, are sure to fill one [`END`].
const CELLS_AT_AN_END: usize = END / 3 + 2;

/// The key's cells, with commas, less those that [`shortened`] would leave out.
pub(super) fn row_key(side: &Relation<'_>, key: &[usize]) -> Sql {
    let comma = side.dialect.text(", ");
    let (first, rest) = key.split_at(key.len().min(CELLS_AT_AN_END));
    let last = &rest[rest.len().saturating_sub(CELLS_AT_AN_END)..];
    let parts =
        (first.iter().chain(last)).flat_map(|&position| [comma.clone(), cell(side, position)]);
    side.dialect.concat(parts.skip(1).collect())
}

/// Text on one line, with the middle of a long value left out.
pub(super) fn shortened(dialect: &dyn Dialect, text: &Sql) -> Sql {
    let length = dialect.length(text);
    let ends = vec![
        sql!("LEFT({text}, {END})", text, END),
        dialect.text(" ... "),
        sql!("RIGHT({text}, {END})", text, END),
    ];
    let short = sql!(
        "CASE WHEN {length} > {most} THEN {ends} ELSE {text} END",
        length,
        most = 2 * END + 5,
        ends = dialect.concat(ends),
        text,
    );
    let unseen = ['\t', '\n', '\r', '\u{a0}']
        .iter()
        .chain(dialect.abilities().reserved_characters());
    let unseen = unseen.filter(|each| each.is_ascii() || dialect.abilities().holds_any_text);
    unseen.fold(short, |text, &character| {
        let name = dialect.text(&format!("<U+{:04X}>", u32::from(character)));
        let character = dialect.text(&character.to_string());
        sql!(
            "REPLACE({text}, {character}, {name})",
            text,
            character,
            name
        )
    })
}
