//! `COPY`, by the client or the server, and the primary key.

use sql_check::Result;
use sql_check::contract::{DataType, EmptyCells, Table};
use sql_check::plugin::{
    Candidate, Flow, Key, Loading, Options, Quoting, Script, Sql, Staging, TableName, sql,
};

use super::Postgres;
use super::flow::plpgsql;
use super::types::type_name;

const MOST_KEY_COLUMNS: usize = 32;
/// A B-tree entry takes 2,704 bytes, its headers and padding included.
const LONGEST_KEY: u64 = 2400;

/// How the CSV spells NULL in a typed column, if `COPY` can be told so.
fn null_spelling(table: &Table) -> Option<&str> {
    let is_plain =
        |token: &&str| !token.contains(|each: char| each.is_control() || ",\"".contains(each));
    match &table.empty_cells {
        EmptyCells::NullToken(token) => Some(token.as_str()).filter(is_plain),
        EmptyCells::Rules { .. } => Some(""),
    }
}

impl Postgres {
    /// The one line to edit, where the server reads the files.
    pub(super) fn data_dir(&self, script: Script<'_>) -> Sql {
        if !(script.reads_files() && script.options.plain) {
            return Sql::default();
        }
        sql!(
            "SET LOCAL sql_check.data_dir = {folder}; -- EDIT: the folder of the CSVs, on the server",
            folder = self.text(script.options.server_folder()),
        )
    }

    fn copy_options(&self, staging: &Staging<'_>) -> Sql {
        let table = staging.target.table;
        let force = |option: &'static str, is_parsed: bool| {
            let columns = staging.columns.iter().enumerate();
            let columns = columns.filter(|&(each, _)| self.stages_parsed(table, each) == is_parsed);
            let names = Sql::commas(columns.map(|(_, name)| name.clone()));
            (!names.is_empty()).then(|| sql!("{option} ({names})", option, names))
        };
        let null = self.text(null_spelling(table).unwrap_or_default());
        let format = sql!(
            "FORMAT csv, HEADER MATCH, ENCODING 'UTF8', NULL {null}",
            null
        );
        // Quoting carries no meaning in a delivery.
        let forced = [force("FORCE_NULL", true), force("FORCE_NOT_NULL", false)];
        Sql::commas([format].into_iter().chain(forced.into_iter().flatten()))
    }

    fn copy_by_client(&self, staging: &Staging<'_>) -> Sql {
        let path = staging
            .options
            .path_of(staging.target.table.unpacked_file());
        let copy = sql!(
            "\\copy {name} FROM {path} WITH ({options})",
            name = staging.name,
            path = Sql::enclosed('\'', &path, '\''),
            options = self.copy_options(staging),
        );
        if staging.target.expected.rows == 0 {
            return copy;
        }
        sql!(
            "
            -- A failed copy stages no rows, so the next step stops the script and says what to do.
            \\set ON_ERROR_STOP off
            \\set ON_ERROR_ROLLBACK on
            {copy}
            \\set ON_ERROR_STOP on
            \\set ON_ERROR_ROLLBACK off",
            copy,
        )
    }

    fn copy_by_server(&self, staging: &Staging<'_>) -> Sql {
        let file = staging.target.table.unpacked_file();
        let path = sql!(
            "quote_literal(current_setting('sql_check.data_dir') || {file})",
            file = self.text(&format!("/{file}")),
        );
        let copy = sql!(
            "COPY {name} FROM {path} WITH ({options})",
            name = staging.name,
            path = Sql::splice(&self.text(file), &path),
            options = self.copy_options(staging),
        );
        let cure = ". Run sql-check verify --unpack, and set the line marked EDIT. If the server may \
                    not read the file, write the scripts with --load inserts.";
        plpgsql(&sql!(
            "
            BEGIN
                EXECUTE {copy};
            EXCEPTION WHEN insufficient_privilege OR undefined_file OR bad_copy_file_format THEN
                RAISE EXCEPTION USING MESSAGE = {file} || SQLERRM || {cure};
            END",
            copy = copy.into_dollar_quoted(),
            file = self.text(&format!("{file}: ")),
            cure = self.text(cure),
        ))
    }
}

impl Loading for Postgres {
    // A row of 1,000 dates fits in a page, and one of their texts does not.
    fn stages_parsed(&self, table: &Table, position: usize) -> bool {
        !table.columns[position].data_type.has_blank()
            && null_spelling(table).is_some()
            && table.role_column() != Some(position)
    }

    fn create_staging(&self, staging: &Staging<'_>) -> Sql {
        let table = staging.target.table;
        let columns = staging.columns.iter().enumerate().map(|(position, name)| {
            let is_parsed = self.stages_parsed(table, position);
            let data_type = if is_parsed {
                table.columns[position].data_type
            } else {
                DataType::String
            };
            sql!("{name} {kind}", name, kind = type_name(data_type))
        });
        sql!(
            "CREATE TEMPORARY TABLE {name} (\n    {columns}\n) ON COMMIT DROP;",
            name = staging.name,
            columns = Sql::list(columns),
        )
    }

    fn is_read_by_server(&self, options: &Options) -> bool {
        options.plain
    }

    fn preparations(&self, options: &Options) -> &'static [&'static str] {
        match (options.plain, &options.db_schema) {
            (false, None) => &[
                "For another schema, set the environment variable PGOPTIONS to `-c search_path=SCHEMA`.",
            ],
            _ => &[],
        }
    }

    fn stage_file(&self, staging: &Staging<'_>) -> Result<Sql> {
        let copy = match staging.options.plain {
            true => self.copy_by_server(staging),
            false => self.copy_by_client(staging),
        };
        Ok(Sql::lines([self.create_staging(staging), copy]))
    }

    fn stop_if_exists(&self, table: TableName<'_>, message: &Sql) -> Sql {
        self.require(&sql!("{id} IS NULL", id = self.relation(table)), message)
    }

    fn add_key(&self, candidate: &Candidate<'_>) -> Key {
        let target = &candidate.target;
        if target.table.key.len() > MOST_KEY_COLUMNS {
            return Key::Impossible("an index takes 32 columns.");
        }
        if target
            .expected
            .facts
            .as_ref()
            .is_some_and(|facts| facts.longest_key > LONGEST_KEY)
        {
            return Key::Impossible("some key is too long for an index.");
        }
        Key::Enforced(candidate.primary_key())
    }
}
