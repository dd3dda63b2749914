//! Typed rows in the database, and the expressions that hash them.

use crate::contract::{Column, DataType};
use crate::plugin::{Cell, Dialect, Sql, sql};

/// A table or subquery whose columns have the declared names.
#[derive(Clone)]
pub(super) struct Relation<'a> {
    pub dialect: &'a dyn Dialect,
    pub from: Sql,
    pub columns: &'a [Column],
    /// Its types may be wider than the declared ones.
    pub is_wider: bool,
}

impl Relation<'_> {
    pub fn column(&self, position: usize) -> Sql {
        self.dialect.name(&self.columns[position].name)
    }

    pub fn positions(&self) -> std::ops::Range<usize> {
        0..self.columns.len()
    }

    pub fn cell(&self, position: usize) -> Cell {
        let &Column {
            data_type,
            nullable,
            ..
        } = &self.columns[position];
        let (dialect, column) = (self.dialect, self.column(position));
        // A value that stays as it is renders whole, and so cannot pass for one that fits.
        let narrowed = dialect.narrow(&column, data_type);
        let Some(narrowed) = narrowed.filter(|each| self.is_wider && each.value != column) else {
            let text = dialect.render(&column, data_type);
            return Cell {
                text,
                column: Some(column),
                data_type,
                nullable,
            };
        };
        let mut text = dialect.render(&narrowed.value, data_type);
        if let Some(is_lossless) = narrowed.is_lossless {
            // No digest text starts with a tilde, so a value that does not fit cannot pass.
            let misfit = dialect.concat(vec![dialect.text("~"), dialect.as_text(&column)]);
            text = sql!(
                "CASE WHEN {is_lossless} THEN {text} WHEN {column} IS NOT NULL THEN {misfit} END",
                is_lossless,
                text,
                column,
                misfit,
            );
        }
        Cell {
            text,
            column: None,
            data_type,
            nullable,
        }
    }

    /// The SHA-256 of the row's digest text.
    pub fn hash(&self) -> Sql {
        let cells = self.positions().map(|position| self.cell(position));
        self.dialect.sha256(&self.dialect.row_text(cells.collect()))
    }

    /// A text column, whatever type it has been given.
    pub fn text(&self, position: usize) -> Sql {
        self.cell(position).text
    }

    /// The name of the first column that holds a reserved character, else NULL.
    pub fn first_reserved(&self) -> Option<Sql> {
        let characters = self.dialect.abilities().reserved_characters();
        let is_text = |&position: &usize| self.columns[position].data_type == DataType::String;
        let texts: Vec<usize> = self.positions().filter(is_text).collect();
        if texts.is_empty() {
            return None;
        }
        let columns = texts.iter().map(|&position| self.column(position));
        let shortcut = self.dialect.surely_unreserved(columns.collect());
        let searches = texts.iter().map(|&position| {
            let text = self.text(position);
            let holds = characters
                .iter()
                .map(|&each| self.dialect.contains(&text, each));
            (
                Sql::join(holds, " OR "),
                self.dialect.text(&self.columns[position].name),
            )
        });
        let shortcut = shortcut.map(|is_clear| (is_clear, sql!("NULL")));
        Some(Sql::case(shortcut.into_iter().chain(searches), None))
    }
}

/// The digest's total, from each row's [`hash_prefix`](crate::plugin::Expressions::hash_prefix).
/// `SUM` would skip a NULL, so that counts as a number which no true total can reach.
pub(super) fn total(dialect: &dyn Dialect, prefix: Sql) -> Sql {
    let prefix = match dialect.abilities().hash_may_be_null {
        true => sql!(
            "COALESCE({prefix}, {unhashed})",
            prefix,
            unhashed = 10i128.pow(UNHASHED_DIGITS)
        ),
        false => prefix,
    };
    sql!("COALESCE(SUM({prefix}), 0)", prefix)
}

const UNHASHED_DIGITS: u32 = 35;

/// Whether a captured [`total`] shows that some row could not be hashed.
pub(super) fn is_unhashed(dialect: &dyn Dialect, total: &Sql) -> Option<Sql> {
    let too_long = sql!(
        "{length} >= {most}",
        length = dialect.length(total),
        most = UNHASHED_DIGITS
    );
    dialect.abilities().hash_may_be_null.then_some(too_long)
}
