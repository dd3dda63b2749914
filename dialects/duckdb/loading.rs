//! `read_csv` with nothing left to guess, and the primary key.

use sql_check::Result;
use sql_check::plugin::{
    Candidate, Expressions, Flow, Key, Loading, Quoting, RESERVED, Sql, Staging, sql,
};

use super::DuckDb;

/// The longest record of a delivery, and room for its line end.
const LONGEST_RECORD: usize = (64 << 20) + 2;

/// The CSV's path as a pattern that matches nothing else.
fn pattern(staging: &Staging<'_>) -> String {
    let path = staging.options.path_of(&staging.target.table.file);
    let mut pattern = String::new();
    for character in path.chars() {
        match character {
            '*' | '?' | '[' => pattern.extend(['[', character, ']']),
            _ => pattern.push(character),
        }
    }
    pattern
}

impl DuckDb {
    fn require_file(&self, staging: &Staging<'_>, path: &Sql) -> Sql {
        let shown = staging.options.path_of(&staging.target.table.file);
        let forbidden = "This connection may not read files, as enable_external_access is off. \
                         Write the scripts with --load inserts.";
        let missing = format!(
            "There is no file {shown}. Run this script in the delivery's folder, or write the \
             scripts with --data-dir or --load inserts."
        );
        // With external access off, the temporary folder is always among those that are allowed.
        let may_read = sql!(
            "
            current_setting('enable_external_access')
                OR len(current_setting('allowed_directories')) > 1
                OR contains(current_setting('allowed_paths')::VARCHAR, {file})",
            file = self.text(&staging.target.table.file),
        );
        Sql::lines([
            self.require(&may_read, &self.text(forbidden)),
            self.require(
                &sql!("EXISTS (SELECT * FROM glob({path}))", path),
                &self.text(&missing),
            ),
        ])
    }

    /// Stops unless the file's first record is the declared names. `header = true` would skip it unread.
    fn require_header(&self, staging: &Staging<'_>, path: &Sql) -> Sql {
        let [_, separator] = RESERVED.map(|each| self.text(&each.to_string()));
        let matches = self.same_text(
            &sql!("concat_ws({separator}, *COLUMNS(*))", separator),
            &sql!(
                "array_to_string(getvariable('header'), {separator})",
                separator
            ),
        );
        let is_declared = sql!(
            "(\n    SELECT {matches}\n    FROM {records}\n    LIMIT 1\n)",
            matches,
            records = read_csv(staging, path, "false"),
        );
        self.require(&is_declared, &self.text(&staging.wrong_header()))
    }
}

/// Every record as text, under the names in the variable `header`. The parallel reader has to guess
/// where records start, and gives up on some files whose cells hold line breaks.
fn read_csv(staging: &Staging<'_>, path: &Sql, skips_header: &'static str) -> Sql {
    let table = staging.target.table;
    let is_zipped = table.is_gzipped();
    sql!(
        r#"
        read_csv({path}, compression = '{compression}', header = {skips_header},
            columns = getvariable('text_columns'), auto_detect = false, hive_partitioning = false,
            delim = ',', quote = '"', escape = '"', new_line = '\n', strict_mode = true,
            parallel = false, max_line_size = {LONGEST_RECORD}, buffer_size = {LONGEST_RECORD})"#,
        path,
        compression = if is_zipped { "gzip" } else { "none" },
        skips_header,
        LONGEST_RECORD,
    )
}

impl Loading for DuckDb {
    fn create_staging(&self, staging: &Staging<'_>) -> Sql {
        sql!(
            "CREATE OR REPLACE TEMPORARY TABLE {name} (cells VARCHAR);",
            name = staging.name,
        )
    }

    // Each literal takes microseconds to bind, so a row is one: a JSON array of its cells.
    fn row(&self, cells: &[Option<&str>]) -> Sql {
        let cells = serde_json::Value::from(cells).to_string();
        sql!("({cells})", cells = self.text(&cells))
    }

    fn gather_inserts(&self, staging: &Staging<'_>) -> Sql {
        let columns = staging.columns.iter().zip(1_usize..);
        let columns =
            columns.map(|(name, place)| sql!("split.cells[{place}] AS {name}", place, name));
        sql!(
            r#"
            CREATE OR REPLACE TEMPORARY TABLE {name} AS
            SELECT
                {columns}
            FROM (SELECT from_json(cells, '["VARCHAR"]') AS cells FROM {name}) AS split;"#,
            name = staging.name,
            columns = Sql::list(columns),
        )
    }

    fn stage_file(&self, staging: &Staging<'_>) -> Result<Sql> {
        let path = self.text(&pattern(staging));
        let columns = staging.columns.iter();
        let declare = sql!(
            "
            SET VARIABLE text_columns = struct_pack(
                {columns}
            );
            SET VARIABLE header = json_keys(to_json(getvariable('text_columns')));",
            columns = Sql::list(columns.map(|name| sql!("{name} := 'VARCHAR'", name))),
        );
        let stage = sql!(
            "CREATE OR REPLACE TEMPORARY TABLE {name} AS\nSELECT * FROM {records};",
            name = staging.name,
            records = read_csv(staging, &path, "true"),
        );
        Ok(Sql::lines([
            self.require_file(staging, &path),
            declare,
            self.require_header(staging, &path),
            stage,
        ]))
    }

    // A key that is added to new rows is not tested until COMMIT, after the import has reported.
    fn add_key(&self, candidate: &Candidate<'_>) -> Key {
        Key::Attempted(candidate.primary_key())
    }
}
