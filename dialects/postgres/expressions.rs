//! Text functions and the row hash.

use sql_check::contract::DataType;
use sql_check::plugin::{Cell, Expressions, Quoting, Sql, sql};

use super::Postgres;

/// Each `||` copies all that came before it, so a long chain loses to one pass of `decode`.
const MOST_RUNS_IN_A_CHAIN: usize = 24;

const BYTEWISE: &str = " COLLATE \"C\"";

impl Expressions for Postgres {
    fn as_text(&self, value: &Sql) -> Sql {
        sql!("CAST({value} AS text)", value)
    }

    fn sha256(&self, row: &Sql) -> Sql {
        sql!("sha256({row})", row)
    }

    fn hash_prefix(&self, hash: &Sql) -> Sql {
        sql!(
            "('x' || encode(substr({hash}, 1, 8), 'hex'))::bit(64)::bigint",
            hash
        )
    }

    /// Text cannot hold U+0000, so the row is built as `bytea`. A run of `NOT NULL` columns is joined
    /// as text first, which is much faster. Should such a column hold NULL after all, the row lacks
    /// a separator and cannot match.
    fn row_text(&self, cells: Vec<Cell>) -> Sql {
        let runs = cells.chunk_by(|left, right| !left.nullable && !right.nullable);
        let runs = runs.flat_map(|run| run.chunks(self.abilities().most_arguments));
        let runs: Vec<Run> = runs.map(Run::of).collect();
        match runs.len() {
            ..=MOST_RUNS_IN_A_CHAIN => chained(&runs),
            _ => unescaped(&runs),
        }
    }

    fn exact(&self, text: &Sql) -> Sql {
        text.clone().ending_in(BYTEWISE)
    }

    // Each call of sha256 has a fixed cost, several times that of hashing a key so.
    fn pairing_hash(&self, cells: Vec<Cell>) -> Sql {
        let texts = Sql::commas(cells.iter().map(|cell| self.exact(&cell.text)));
        sql!("hash_array_extended(ARRAY[{texts}], 0)", texts)
    }

    // No worker can read a temporary table, and a union that is planned as one gets none at all.
    fn planned_alone(&self, query: Sql) -> Sql {
        sql!("({query}\nOFFSET 0)", query)
    }

    // In a Turkish database the lower case of I has no dot.
    fn lower_case(&self, text: &Sql) -> Sql {
        sql!("lower(translate({text}, 'I', 'i'))", text)
    }

    // A staged cell has the database's collation, whose equality is that of the bytes.
    fn cell_equals(&self, cell: &Sql, text: &str) -> Sql {
        sql!("{cell} = {text}", cell, text = self.text(text))
    }

    fn cell_unless(&self, cell: &Sql, text: &str) -> Sql {
        sql!("NULLIF({cell}, {text})", cell, text = self.text(text))
    }

    fn contains(&self, text: &Sql, character: char) -> Sql {
        let pattern = self.text(&format!("%{character}%"));
        sql!("{text} LIKE {pattern}", text = self.exact(text), pattern)
    }
}

/// Neighbouring cells as one text.
struct Run {
    text: Sql,
    may_be_null: bool,
    may_hold_backslash: bool,
}

impl Run {
    fn of(cells: &[Cell]) -> Self {
        Self {
            text: match cells {
                [cell] => cell.text.clone(),
                _ => Postgres.separated(cells.iter().map(argument).collect()),
            },
            may_be_null: cells.len() == 1,
            may_hold_backslash: cells.iter().any(|cell| cell.data_type == DataType::String),
        }
    }
}

fn chained(runs: &[Run]) -> Sql {
    let bytes = runs.iter().map(|run| {
        let bytes = sql!("convert_to({text}, 'UTF8')", text = run.text);
        match run.may_be_null {
            true => sql!(r"COALESCE({bytes}, '\x00'::bytea)", bytes),
            false => bytes,
        }
    });
    Sql::join(bytes, "\n|| '\\x1f'::bytea || ").indented()
}

/// Builds the row in `bytea`'s escape format, where NULL is `\000` and a backslash is doubled.
fn unescaped(runs: &[Run]) -> Sql {
    let texts = runs.iter().map(|run| {
        let mut text = run.text.clone();
        if run.may_hold_backslash {
            text = sql!(
                r"replace({text}, E'\\', E'\\\\')",
                text = Postgres.exact(&text)
            );
        }
        if run.may_be_null {
            text = sql!(r"COALESCE({text}, E'\\000')", text);
        }
        text
    });
    // decode reads bytes of the database's encoding, so it is handed those of UTF-8 as they are.
    sql!(
        "decode(convert_from(convert_to({row}, 'UTF8'), 'SQL_ASCII'), 'escape')",
        row = Postgres.separated(texts.collect()),
    )
}

/// A cell for `concat_ws`, which casts to text faster than `CAST` does.
fn argument(cell: &Cell) -> Sql {
    let is_only_cast =
        |column: &&Sql| Postgres.exact(&cell.text) == Postgres.exact(&Postgres.as_text(column));
    cell.column
        .as_ref()
        .filter(is_only_cast)
        .unwrap_or(&cell.text)
        .clone()
}
