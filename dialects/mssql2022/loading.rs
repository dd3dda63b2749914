//! Temporary tables, and the table that is kept.

use sql_check::Result;
use sql_check::contract::{EmptyCells, Table};
use sql_check::plugin::{
    Candidate, Flow, Key, Load, Loading, Options, Quoting, Scratch, ScratchType, Sql, Staging,
    TableName, sql,
};

use super::flow::end_of_batch;
use super::quoting::execute;
use super::sizes::{self, LONGEST_CLUSTERED_KEY, LONGEST_KEY, MOST_KEY_COLUMNS};
use super::types::type_name;
use super::{BINARY, BINARY_UTF8, SqlServer};

/// A row holds about so many values of text. Wider tables stage what they can in its own type.
const MOST_TEXT_COLUMNS: usize = 300;
/// Text of up to this many bytes is not cut when it meets an `nvarchar` that is not `max`.
const SHORT_TEXT: u64 = 4000;

impl SqlServer {
    /// Made outside dynamic SQL, whose temporary tables end with it.
    fn create_temporary(&self, name: &Sql, columns: impl Iterator<Item = Sql>) -> Sql {
        let (drop, columns) = (self.drop_scratch(name), Sql::list(columns));
        sql!(
            "{drop}\nCREATE TABLE {name} (\n    {columns}\n);",
            drop,
            name,
            columns
        )
    }
}

impl Loading for SqlServer {
    fn is_temporary(&self, name: &str) -> bool {
        name.starts_with('#')
    }

    fn is_read_by_server(&self, _options: &Options) -> bool {
        true
    }

    fn preparations(&self, options: &Options) -> &'static [&'static str] {
        match options.load {
            Load::File => &[
                "On Linux the server reads NAME.utf16.csv. To make it without sql-check:",
                r"(printf '\377\376'; iconv -f UTF-8 -t UTF-16LE NAME.csv) > NAME.utf16.csv",
            ],
            Load::Inserts => &[],
        }
    }

    fn temporary(&self, name: Sql) -> Sql {
        sql!("#{name}", name)
    }

    // Users' names stay out of static SQL, and out of tempdb's collation.
    fn staged_name(&self, _table: &Table, position: usize) -> Sql {
        sql!("c{number}", number = position + 1)
    }

    fn stages_parsed(&self, table: &Table, position: usize) -> bool {
        table.columns.len() > MOST_TEXT_COLUMNS
            && matches!(table.empty_cells, EmptyCells::Rules { .. })
            && table.role_column() != Some(position)
            && !table.columns[position].data_type.has_blank()
    }

    fn create_staging(&self, staging: &Staging<'_>) -> Sql {
        let (table, facts) = (staging.target.table, &staging.target.expected.facts);
        let rows_are_short = facts
            .as_ref()
            .is_some_and(|facts| facts.longest_row <= SHORT_TEXT);
        let columns = table.columns.iter().enumerate().map(|(position, column)| {
            let name = &staging.columns[position];
            if self.stages_parsed(table, position) {
                return sql!(
                    "{name} {kind} NULL",
                    name,
                    kind = type_name(column.data_type)
                );
            }
            let is_short = rows_are_short
                || !column.data_type.has_blank()
                || column
                    .max_length
                    .is_some_and(|length| 4 * u64::from(length) <= SHORT_TEXT);
            let length = if is_short {
                sql!("{SHORT_TEXT}", SHORT_TEXT)
            } else {
                sql!("max")
            };
            sql!(
                "{name} varchar({length}) COLLATE {BINARY_UTF8} NULL",
                name,
                length,
                BINARY_UTF8
            )
        });
        Sql::lines([
            self.create_temporary(&staging.name, columns),
            end_of_batch(staging.options),
        ])
    }

    fn stage_file(&self, staging: &Staging<'_>) -> Result<Sql> {
        Ok(Sql::lines([
            self.create_staging(staging),
            self.bulk_insert(staging),
        ]))
    }

    fn end_of_insert(&self, staging: &Staging<'_>) -> Sql {
        end_of_batch(staging.options)
    }

    fn create_scratch(&self, scratch: Scratch) -> Sql {
        let columns = scratch.columns.iter().map(|(name, kind)| match kind {
            ScratchType::Integer => sql!("{name} bigint NULL", name),
            ScratchType::Hash => sql!("{name} varbinary(32) NULL", name),
            ScratchType::Text => sql!("{name} nvarchar(max) COLLATE {BINARY} NULL", name, BINARY),
        });
        let fill = sql!(
            "INSERT INTO {name}\n{query}",
            name = scratch.name,
            query = scratch.query
        );
        Sql::lines([
            self.create_temporary(&scratch.name, columns),
            self.run(fill),
        ])
    }

    fn drop_scratch(&self, name: &Sql) -> Sql {
        sql!("DROP TABLE IF EXISTS {name};", name)
    }

    fn stop_if_exists(&self, table: TableName<'_>, message: &Sql) -> Sql {
        self.require(&sql!("{id} IS NULL", id = self.object_id(table)), message)
    }

    fn build(&self, candidate: &Candidate<'_>) -> Sql {
        let fill = sql!(
            "INSERT INTO {name} WITH (TABLOCK)\n{rows}",
            name = candidate.name,
            rows = candidate.rows,
        );
        Sql::lines([self.run(candidate.create_table()), self.run(fill)])
    }

    fn add_key(&self, candidate: &Candidate<'_>) -> Key {
        let table = candidate.target.table;
        let columns = || table.key.iter().map(|&position| &table.columns[position]);
        let Some(bytes) = columns().map(sizes::most_bytes).sum::<Option<u32>>() else {
            return Key::Impossible("an index cannot hold text or bytes with no max_length.");
        };
        if bytes > LONGEST_KEY || table.key.len() > MOST_KEY_COLUMNS {
            return Key::Impossible("an index takes 32 columns and 1,700 bytes.");
        }
        // A clustered index sorts whole rows, where each max value takes 24 bytes however short.
        let is_clustered = bytes <= LONGEST_CLUSTERED_KEY && sizes::fits_a_sort(table);
        let add = sql!(
            "ALTER TABLE {name} ADD PRIMARY KEY {kind} ({key});",
            name = candidate.name,
            kind = if is_clustered {
                "CLUSTERED"
            } else {
                "NONCLUSTERED"
            },
            key = candidate.key_columns(),
        );
        if !columns().any(|column| column.data_type.has_blank()) {
            return Key::Enforced(execute(&add));
        }
        let note = format!(
            "{} gets no primary key, since an index would take some of its keys for equal.",
            table.name,
        );
        Key::Attempted(execute(&sql!(
            "
            -- An index ignores trailing spaces, by which two keys may rightly differ.
            IF EXISTS (SELECT 1 FROM {name} GROUP BY {key} HAVING COUNT_BIG(*) > 1)
                PRINT {note};
            ELSE
                {add}",
            name = candidate.name,
            key = candidate.key_columns(),
            note = self.text(&note),
            add,
        )))
    }
}
