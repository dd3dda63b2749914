//! The functions from which the checks are built.

use super::{Quoting, RESERVED, Sql, sql};
use crate::contract::DataType;

/// One cell of the row that is hashed.
#[derive(Clone, Debug)]
pub struct Cell {
    /// Its digest text.
    pub text: Sql,
    /// The column itself, unless it was narrowed.
    pub column: Option<Sql>,
    /// Its declared type.
    pub data_type: DataType,
    /// Whether it is declared to accept NULL.
    pub nullable: bool,
}

/// An engine's functions.
pub trait Expressions: Quoting {
    /// Any value as text of unbounded length.
    fn as_text(&self, value: &Sql) -> Sql;

    /// The SHA-256 of the UTF-8 bytes of a [`Expressions::row_text`], in any form that can be grouped.
    fn sha256(&self, row: &Sql) -> Sql;

    /// The first eight bytes of a [`Expressions::sha256`] as a signed big-endian integer, in a type
    /// whose `SUM` is exact.
    fn hash_prefix(&self, hash: &Sql) -> Sql;

    /// The cells joined by U+001F, with U+0000 for NULL.
    fn row_text(&self, cells: Vec<Cell>) -> Sql {
        let [null, _] = RESERVED.map(|each| self.text(&each.to_string()));
        let marked = |cell: Cell| sql!("COALESCE({text}, {null})", text = cell.text, null);
        self.separated(cells.into_iter().map(marked).collect())
    }

    /// Texts that are not NULL, joined by U+001F.
    fn separated(&self, texts: Vec<Sql>) -> Sql {
        let [_, separator] = RESERVED.map(|each| self.text(&each.to_string()));
        Sql::nested(texts, self.abilities().most_arguments, |texts| {
            sql!(
                "CONCAT_WS({separator},\n    {texts})",
                separator,
                texts = Sql::list(texts)
            )
        })
    }

    /// Texts that are not NULL, joined.
    fn concat(&self, texts: Vec<Sql>) -> Sql {
        Sql::nested(texts, self.abilities().most_arguments, |texts| {
            sql!("CONCAT({texts})", texts = Sql::commas(texts))
        })
    }

    /// Text in a form that `=` and `GROUP BY` compare byte for byte, trailing spaces included.
    fn exact(&self, text: &Sql) -> Sql {
        text.clone()
    }

    /// The same for a `binary` value.
    fn exact_bytes(&self, bytes: &Sql) -> Sql {
        bytes.clone()
    }

    /// A 64-bit hash of cells, by which rows are paired. It never leaves the engine.
    fn pairing_hash(&self, cells: Vec<Cell>) -> Sql {
        self.hash_prefix(&self.sha256(&self.row_text(cells)))
    }

    /// The start of a query that has about as many groups as rows.
    fn select_many_groups(&self) -> &'static str {
        "SELECT"
    }

    /// A subquery whose values are costly, and are used more than once.
    fn worked_out_once(&self, query: Sql) -> Sql {
        query
    }

    /// A costly query as one branch of a `UNION ALL`, beside one that reads a temporary table.
    fn planned_alone(&self, query: Sql) -> Sql {
        query
    }

    /// Whether two texts are equal byte for byte.
    fn same_text(&self, left: &Sql, right: &Sql) -> Sql {
        sql!(
            "{left} = {right}",
            left = self.exact(left),
            right = self.exact(right)
        )
    }

    /// Text in lower case, by the same rules in every database.
    fn lower_case(&self, text: &Sql) -> Sql {
        sql!("LOWER({text})", text)
    }

    /// Whether a staged cell or a variable is exactly `text`.
    fn cell_equals(&self, cell: &Sql, text: &str) -> Sql {
        self.same_text(cell, &self.text(text))
    }

    /// A staged cell, or NULL if it is exactly `text`.
    fn cell_unless(&self, cell: &Sql, text: &str) -> Sql {
        let equals = self.cell_equals(cell, text);
        sql!("CASE WHEN {equals} THEN NULL ELSE {cell} END", equals, cell)
    }

    /// Whether text holds a control character, under any collation.
    fn contains(&self, text: &Sql, character: char) -> Sql {
        let character = self.text(&character.to_string());
        sql!(
            "INSTR({text}, {character}) > 0",
            text = self.exact(text),
            character
        )
    }

    /// A quick test of many columns at once, which spares the search of each. It may hold only if
    /// none has a reserved character.
    fn surely_unreserved(&self, _columns: Vec<Sql>) -> Option<Sql> {
        None
    }

    /// The number of code points in text, trailing spaces included.
    fn length(&self, text: &Sql) -> Sql {
        sql!("CHAR_LENGTH({text})", text)
    }

    /// Text repeated.
    fn repeat(&self, text: &Sql, count: usize) -> Sql {
        sql!("REPEAT({text}, {count})", text, count)
    }

    /// The number of rows, in 64 bits.
    fn count_rows(&self) -> Sql {
        sql!("COUNT(*)")
    }

    /// A query that gives these rows of constants under these column names.
    fn constant_rows(&self, names: Vec<Sql>, rows: Vec<Vec<Sql>>) -> Sql {
        let rows = rows
            .into_iter()
            .map(|row| sql!("({row})", row = Sql::commas(row)));
        sql!(
            "
            SELECT * FROM (VALUES
                {rows}
            ) AS given ({names})",
            rows = Sql::list(rows),
            names = Sql::commas(names),
        )
    }
}
