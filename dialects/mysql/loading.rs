//! `LOAD DATA`, and tables that are built under other names, since DDL commits at once.

use sql_check::Result;
use sql_check::contract::{Column, DataType, EmptyCells, Table};
use sql_check::plugin::{
    Candidate, Comment, Expressions, Flow, Key, Loading, Options, Quoting, Scratch, ScratchType,
    ScratchUsage, Sql, Staging, TableName, Target, sql,
};

use super::MySql;
use super::flow::{either, note_unless, raise};
use super::quoting::string;
use super::storage::{self, Storage};

/// The collation that tells all texts apart, trailing spaces included, has a name for each server.
const EXACT_TEXT: &str = "DEFAULT CHARSET = utf8mb4 /*!80017 COLLATE = utf8mb4_0900_bin */ /*M! COLLATE = utf8mb4_nopad_bin */";
/// Keeps the first warning of the statement before it, if there is one.
const KEEP_WARNING: &str = "GET DIAGNOSTICS CONDITION 1 @sql_check_warning = MESSAGE_TEXT;";
const CURE: &str = "Run sql-check verify on the delivery.";

impl MySql {
    /// InnoDB takes fewer than 200 columns of text. Where MyISAM is off, the default engine steps in.
    fn create_temporary(&self, name: &Sql, elements: impl Iterator<Item = Sql>) -> Sql {
        sql!(
            "
            {drop}
            CREATE TEMPORARY TABLE {name} (
                {elements}
            ) ENGINE = MyISAM DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;",
            drop = self.drop_scratch(name),
            name,
            elements = Sql::list(elements),
        )
    }

    /// No script can catch a failure to open the file, so the cure is printed beforehand.
    fn before_reading(&self, staging: &Staging<'_>) -> Sql {
        let notice = format!(
            "Reading {}. If it cannot be read, run sql-check verify --unpack, or write the scripts \
             with --load inserts.",
            staging.target.table.unpacked_file(),
        );
        let is_allowed = (!staging.options.plain).then(|| {
            let message = "This server has local_infile off. Turn it on, or write the scripts with \
                           --load inserts.";
            self.require(&sql!("@@local_infile"), &self.text(message))
        });
        let notice = self.show(sql!("SELECT {notice} AS step", notice = self.text(&notice)));
        Sql::lines(is_allowed.into_iter().chain([notice]))
    }

    /// Loads the header too, as the first row. `LOAD DATA` cannot be prepared, so its path is fixed.
    fn load_data(&self, staging: &Staging<'_>) -> Sql {
        let (table, options) = (staging.target.table, staging.options);
        let mut path = options.path_of(table.unpacked_file());
        if options.plain && options.data_dir.is_none() {
            path = format!("{}/{path}", options.server_folder());
        }
        let path = string('\'', &path);
        let source = match options.plain {
            true => sql!("INFILE {path} -- EDIT: the CSV, on the server", path),
            false => sql!("LOCAL INFILE {path}", path),
        };
        let load = sql!(
            "
            LOAD DATA {source}
            INTO TABLE {name} CHARACTER SET binary
            FIELDS TERMINATED BY ',' ENCLOSED BY '\"' ESCAPED BY '' LINES TERMINATED BY '\\n'",
            source,
            name = staging.name,
        );
        let is_token =
            matches!(&table.empty_cells, EmptyCells::NullToken(token) if token == "NULL");
        let columns = table.columns.iter().zip(&staging.columns);
        let words = columns
            .filter(|(each, _)| {
                is_token || each.data_type == DataType::String || each.name == "NULL"
            })
            .map(|(_, name)| sql!("{name} = IFNULL({name}, 'NULL')", name));
        match Sql::list(words) {
            words if words.is_empty() => self.run(load),
            words => sql!(
                "
                {load}
                -- The reader takes the bare word NULL for NULL. In a delivery it is text.
                SET
                    {words};",
                load,
                words,
            ),
        }
    }

    fn check_header(&self, staging: &Staging<'_>) -> Sql {
        let table = staging.target.table;
        let names = table.columns.iter().zip(&staging.columns);
        let names = names.map(|(column, cell)| self.cell_equals(cell, &column.name));
        let message = staging.wrong_header();
        sql!(
            "
            SET @sql_check_is_header = (
                SELECT {names}
                FROM {name} LIMIT 1
            );
            {require}
            DELETE FROM {name} WHERE {first} LIMIT 1;",
            first = self.cell_equals(&staging.columns[0], &table.columns[0].name),
            names = Sql::join(names, "\n    AND "),
            name = staging.name,
            require = self.require(&sql!("@sql_check_is_header"), &self.text(&message)),
        )
    }

    fn is_absent(&self, table: TableName<'_>) -> Sql {
        sql!(
            "
            NOT EXISTS (
                SELECT 1 FROM information_schema.TABLES
                WHERE TABLE_SCHEMA = {schema} AND TABLE_NAME = {name}
            )",
            schema = self.schema(table.schema),
            name = self.text(table.name),
        )
    }

    /// Nothing stops the script between this lock and its release, since a GUI's connection outlives
    /// a failure and would keep it. The table may have appeared during the wait.
    fn take_turn(&self, target: &Target<'_>) -> Sql {
        let schema = self.schema(target.name.schema);
        let lock = (target.number == 1).then(|| {
            sql!(
                "
                -- Imports into one database take turns, since their candidates have the same names.
                SET @sql_check_lock = CONCAT('sql_check_', LEFT(SHA2(LOWER(IFNULL({schema}, '')), 256), 32));
                {wait}",
                schema,
                wait = self.require(
                    &sql!("GET_LOCK(@sql_check_lock, 86400)"),
                    &self.text("Another import into this database is still running."),
                ),
            )
        });
        let message = format!(
            "The table {} exists already: it was created while this import ran.",
            target.name.name
        );
        let note = note_unless(&self.is_absent(target.name), &self.text(&message));
        Sql::lines(lock.into_iter().chain([note]))
    }

    /// Notes the server's warning as an error: it means that a cell was cut, guessed or dropped.
    fn note_warning(&self, target: &Target<'_>) -> Sql {
        let message = self.concat(vec![
            self.text(&format!("{}: ", target.table.unpacked_file())),
            self.as_text(&sql!("@sql_check_warning")),
            self.text(&format!(". {CURE}")),
        ]);
        let note = note_unless(&sql!("@sql_check_warning IS NULL"), &message);
        sql!("{KEEP_WARNING}\n{note}", KEEP_WARNING, note)
    }
}

impl Loading for MySql {
    // Bytes are compared with no collation, and nothing is converted on its way in.
    fn create_staging(&self, staging: &Staging<'_>) -> Sql {
        let columns = staging
            .columns
            .iter()
            .map(|name| sql!("{name} longblob", name));
        self.create_temporary(&staging.name, columns)
    }

    fn is_read_by_server(&self, options: &Options) -> bool {
        options.plain
    }

    fn stage_file(&self, staging: &Staging<'_>) -> Result<Sql> {
        Ok(Sql::lines([
            self.create_staging(staging),
            self.before_reading(staging),
            self.load_data(staging),
            self.note_warning(&staging.target),
            self.check_header(staging),
        ]))
    }

    // A float's digest text uses its value six times, and would parse the cell as often.
    fn to_be_rendered(&self, table: &Table, rows: Sql) -> Sql {
        let is_float = |column: &&Column| column.data_type.is_float();
        let floats = table.columns.iter().filter(is_float).count();
        let others = table.columns.len() - floats;
        match floats * 2 > others && storage::subquery_fits_page(floats, others) {
            true => self.worked_out_once(rows),
            false => rows,
        }
    }

    fn create_scratch(&self, scratch: Scratch) -> Sql {
        let Scratch {
            name,
            columns,
            query,
            usage,
        } = scratch;
        // MariaDB joins without an index in quadratic time.
        let indexes = match usage {
            ScratchUsage::JoinedOn(column) => Some(sql!("INDEX ({column})", column)),
            _ => None,
        };
        let definitions = columns.iter().map(|(name, kind)| match kind {
            ScratchType::Integer => sql!("{name} bigint", name),
            // Rows of one length are read several times as fast.
            ScratchType::Hash => sql!("{name} binary(64)", name),
            ScratchType::Text => sql!("{name} longtext", name),
        });
        Sql::lines([
            self.create_temporary(&name, definitions.chain(indexes)),
            self.run(sql!("INSERT INTO {name}\n{query}", name, query)),
        ])
    }

    fn drop_scratch(&self, name: &Sql) -> Sql {
        sql!("DROP TEMPORARY TABLE IF EXISTS {name};", name)
    }

    fn stop_if_exists(&self, table: TableName<'_>, message: &Sql) -> Sql {
        self.require(&self.is_absent(table), message)
    }

    fn candidate_name(&self, target: &Target<'_>) -> Sql {
        self.table(TableName {
            name: &format!("sql_check_candidate_{}", target.number),
            ..target.name
        })
    }

    fn build(&self, candidate: &Candidate<'_>) -> Sql {
        let table = candidate.target.table;
        let storage = Storage::of(table);
        let key = (!table.key.is_empty() && storage.key_obstacle().is_none())
            .then(|| sql!("PRIMARY KEY ({key})", key = candidate.key_columns()));
        let (engine, reason) = match storage.fits_innodb() {
            true => ("InnoDB ROW_FORMAT = DYNAMIC", None),
            false => (
                "MyISAM",
                Some(Comment::new("A row may be too large for an InnoDB page.")),
            ),
        };
        let drop = sql!(
            "
            -- Only an import that was killed leaves a table of this name.
            DROP TABLE IF EXISTS {name};",
            name = candidate.name,
        );
        let create = sql!(
            "
            CREATE TABLE {name} (
                {elements}
            ) ENGINE = {engine}
            {EXACT_TEXT};
            -- An error here would leave the table behind. With IGNORE it is a warning, and fails the proof.
            INSERT IGNORE INTO {name}
            {rows};
            {note}",
            name = candidate.name,
            elements = Sql::list([candidate.definitions.clone()].into_iter().chain(key)),
            engine,
            EXACT_TEXT,
            rows = candidate.rows,
            note = self.note_warning(&candidate.target),
        );
        Sql::lines([
            self.take_turn(&candidate.target),
            drop,
            reason.map(Sql::from).unwrap_or_default(),
            create,
        ])
    }

    // The key is part of the table from the start: adding it would copy the table, and could fail.
    fn add_key(&self, candidate: &Candidate<'_>) -> Key {
        match Storage::of(candidate.target.table).key_obstacle() {
            Some(reason) => Key::Impossible(reason),
            None => Key::Enforced(Sql::default()),
        }
    }

    fn publish(&self, candidates: &[Candidate<'_>], proven: &Sql, message: &Sql) -> Sql {
        let renames = candidates.iter().map(|each| {
            let target = self.table(each.target.name);
            sql!("{name} TO {target}", name = each.name, target)
        });
        let names = candidates.iter().map(|each| each.name.clone());
        let is_proven = sql!("@sql_check_is_proven");
        Sql::lines([
            sql!(
                "SET {is_proven} = @sql_check_error IS NULL AND {proven};",
                is_proven,
                proven
            ),
            note_unless(&is_proven, message),
            either(
                &is_proven,
                sql!("RENAME TABLE\n    {renames}", renames = Sql::list(renames)),
                sql!("DROP TABLE IF EXISTS {names}", names = Sql::commas(names)),
            ),
            sql!("DO RELEASE_LOCK(@sql_check_lock);"),
            raise(),
        ])
    }
}
