//! Text functions and the row hash.

use sql_check::plugin::{Cell, Expressions, Quoting, RESERVED, Sql, sql};

use super::MySql;
use super::quoting::bytes;
use super::types::is_held_as_text;

impl Expressions for MySql {
    fn as_text(&self, value: &Sql) -> Sql {
        sql!("CAST({value} AS CHAR)", value)
    }

    fn sha256(&self, row: &Sql) -> Sql {
        sql!("SHA2({row}, 256)", row)
    }

    fn hash_prefix(&self, hash: &Sql) -> Sql {
        sql!(
            "CAST(CAST(CONV(LEFT({hash}, 16), 16, 10) AS UNSIGNED) AS SIGNED)",
            hash
        )
    }

    /// Text past `max_allowed_packet` becomes NULL. That must make the whole row NULL, so there is
    /// no `CONCAT_WS`, which would skip it, and the marker is for a column that is itself NULL.
    fn row_text(&self, cells: Vec<Cell>) -> Sql {
        let [null, separator] = RESERVED.map(|character| bytes(&character.to_string()));
        let marked = cells.into_iter().map(
            |Cell {
                 text,
                 column,
                 data_type,
                 ..
             }| match column {
                Some(column) if text == self.as_text(&column) => {
                    sql!("IFNULL({column}, {null})", column, null)
                }
                Some(column) if data_type.has_blank() || is_held_as_text(data_type) => {
                    sql!("IF({column} IS NULL, {null}, {text})", column, null, text)
                }
                _ => sql!("IFNULL({text}, {null})", text, null),
            },
        );
        let mut marked: Vec<Sql> = marked.collect();
        for cell in marked.iter_mut().rev().skip(1) {
            *cell = sql!("{cell}, {separator}", cell = &*cell, separator);
        }
        sql!("CONCAT(\n    {cells})", cells = Sql::list(marked))
    }

    // GROUP BY may look at only the first max_sort_length bytes of a value.
    fn exact(&self, text: &Sql) -> Sql {
        sql!("UNHEX({hash})", hash = self.sha256(text))
    }

    fn exact_bytes(&self, bytes: &Sql) -> Sql {
        self.exact(bytes)
    }

    // Sorts the rows. A temporary table of groups goes to disk, and then takes twenty times as long.
    fn select_many_groups(&self) -> &'static str {
        "SELECT SQL_BIG_RESULT"
    }

    // With no limit, each row would be fetched and hashed again after the sort.
    fn worked_out_once(&self, query: Sql) -> Sql {
        sql!("{query}\nLIMIT 18446744073709551615", query)
    }

    fn same_text(&self, left: &Sql, right: &Sql) -> Sql {
        sql!(
            "CAST({left} AS BINARY) = CAST({right} AS BINARY)",
            left,
            right
        )
    }

    // A staged cell is bytes. A variable has a binary collation, and no name ends with a space.
    fn cell_equals(&self, cell: &Sql, text: &str) -> Sql {
        sql!("{cell} = {text}", cell, text = self.text(text))
    }

    fn cell_unless(&self, cell: &Sql, text: &str) -> Sql {
        sql!("NULLIF({cell}, {text})", cell, text = self.text(text))
    }

    // Most collations ignore control characters.
    fn contains(&self, text: &Sql, character: char) -> Sql {
        let character = bytes(&character.to_string());
        sql!(
            "INSTR(CONVERT({text} USING binary), {character}) > 0",
            text,
            character
        )
    }

    // In every character set, these characters have a byte of their own value, so the columns
    // need no converting. A row that is too long gives NULL.
    fn surely_unreserved(&self, columns: Vec<Sql>) -> Option<Sql> {
        let [null, separator] = RESERVED.map(|character| bytes(&character.to_string()));
        let as_bytes = |column| sql!("CAST({column} AS BINARY)", column);
        Some(sql!(
            "
            INSTR(REPLACE(CONCAT_WS(X'',
                {columns}), {null}, {separator}), {separator}) = 0",
            columns = Sql::list(columns.into_iter().map(as_bytes)),
            null,
            separator,
        ))
    }

    // The two servers spell a VALUES table differently.
    fn constant_rows(&self, names: Vec<Sql>, rows: Vec<Vec<Sql>>) -> Sql {
        let select = |(index, row): (usize, Vec<Sql>)| {
            let values = row
                .into_iter()
                .zip(&names)
                .map(|(value, name)| match index {
                    0 => sql!("{value} AS {name}", value, name),
                    _ => value,
                });
            sql!("SELECT {values}", values = Sql::commas(values))
        };
        Sql::join(rows.into_iter().enumerate().map(select), "\nUNION ALL ")
    }
}
