//! How rows reach the database, and how tables are made.

use super::{Flow, Options, Quoting, Sql, TableName, Target, Types, sql};
use crate::Result;
use crate::contract::Table;

/// The temporary table that takes one CSV.
#[derive(Clone, Debug)]
pub struct Staging<'a> {
    /// The table that it is for.
    pub target: Target<'a>,
    /// Its name, from [`Loading::temporary`].
    pub name: Sql,
    /// Its columns, from [`Loading::staged_name`].
    pub columns: Vec<Sql>,
    /// The user's choices.
    pub options: &'a Options,
}

impl Staging<'_> {
    /// What a script says when the CSV's first record is not the declared names.
    pub fn wrong_header(&self) -> String {
        format!(
            "{}: the header is not the declared names. Run sql-check verify --unpack on the delivery.",
            self.target.table.file
        )
    }
}

/// A table that the import builds, and keeps only if its proof holds.
#[derive(Clone, Debug)]
pub struct Candidate<'a> {
    /// The table that it is to become.
    pub target: Target<'a>,
    /// Its name until then, from [`Loading::candidate_name`].
    pub name: Sql,
    /// Its columns' quoted names.
    pub columns: Vec<Sql>,
    /// Its columns' definitions, one to a line.
    pub definitions: Sql,
    /// The query that fills it.
    pub rows: Sql,
}

impl Candidate<'_> {
    /// The quoted names of the key's columns, with commas.
    pub fn key_columns(&self) -> Sql {
        Sql::commas(
            self.target
                .table
                .key
                .iter()
                .map(|&position| self.columns[position].clone()),
        )
    }

    /// The standard statement that creates it, with no terminator, so that options may follow.
    pub fn create_table(&self) -> Sql {
        sql!(
            "CREATE TABLE {name} (\n    {columns}\n)",
            name = self.name,
            columns = self.definitions
        )
    }

    /// The standard statement that adds the key.
    pub fn primary_key(&self) -> Sql {
        sql!(
            "ALTER TABLE {name} ADD PRIMARY KEY ({key});",
            name = self.name,
            key = self.key_columns()
        )
    }
}

/// How an engine takes a natural key.
#[derive(Clone, Debug)]
pub enum Key {
    /// These statements add it, and fail if it does not hold byte for byte.
    Enforced(Sql),
    /// These statements add it if they can. The import checks it on the values.
    Attempted(Sql),
    /// It cannot be declared, for this reason. The import checks it on the values.
    Impossible(&'static str),
}

/// A temporary table that holds a query's rows.
#[derive(Clone, Debug)]
pub struct Scratch {
    /// Its name, from [`Loading::temporary`].
    pub name: Sql,
    /// The query's columns.
    pub columns: Vec<(Sql, ScratchType)>,
    /// The query, which may hold a [`Sql::splice`]. It names no temporary table twice.
    pub query: Sql,
    /// How it is used.
    pub usage: ScratchUsage,
}

/// How a [`Scratch`] table is used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ScratchUsage {
    /// It is read from end to end.
    Scanned,
    /// Its rows are looked up by this column.
    JoinedOn(Sql),
    /// It holds a few short rows for the report, and outlives the tables that it was made from.
    Reported,
}

/// What a column of a [`Scratch`] table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScratchType {
    /// An integer of 64 bits.
    Integer,
    /// A result of [`Expressions::sha256`](super::Expressions::sha256).
    Hash,
    /// Text of any length.
    Text,
}

/// An engine's ways to load and create. Each method that gives statements gives them whole.
pub trait Loading: Quoting + Types + Flow {
    /// Creates the staging table, empty, in place of any that this connection has left.
    fn create_staging(&self, staging: &Staging<'_>) -> Sql;

    /// Creates the staging table and fills it from the CSV. It must stop the script, or stage no
    /// rows, unless the header equals the declared names. An empty cell may be staged as NULL.
    fn stage_file(&self, staging: &Staging<'_>) -> Result<Sql>;

    /// Adds the table's natural key, once it is filled.
    fn add_key(&self, candidate: &Candidate<'_>) -> Key;

    /// Whether the server reads the CSVs, where a line marked `EDIT` says, and not the client.
    fn is_read_by_server(&self, _options: &Options) -> bool {
        false
    }

    /// What a receiver must know to run the scripts, beyond unzipping the CSVs and copying them to
    /// a server that reads them.
    fn preparations(&self, _options: &Options) -> &'static [&'static str] {
        &[]
    }

    /// How statements refer to the temporary table with this plain name.
    fn temporary(&self, name: Sql) -> Sql {
        name
    }

    /// Whether a table is temporary by its name alone.
    fn is_temporary(&self, _name: &str) -> bool {
        false
    }

    /// The name of a staged column.
    fn staged_name(&self, table: &Table, position: usize) -> Sql {
        self.name(&table.columns[position].name)
    }

    /// Whether a column is staged in its own type, with its NULLs restored, rather than as text.
    /// Never for `string` and `binary`.
    fn stages_parsed(&self, _table: &Table, _position: usize) -> bool {
        false
    }

    /// One row for [`Loading::insert_rows`]. Only a column that is staged parsed has `None`.
    fn row(&self, cells: &[Option<&str>]) -> Sql {
        let literal =
            |cell: &Option<&str>| cell.map_or_else(|| sql!("NULL"), |text| self.text(text));
        sql!(
            "({cells})",
            cells = Sql::join(cells.iter().map(literal), ",")
        )
    }

    /// Adds rows of literals to the staging table. This stands outside any [`Flow::block`].
    fn insert_rows(&self, staging: &Staging<'_>, rows: &Sql) -> Sql {
        let insert = sql!(
            "INSERT INTO {name} VALUES\n{rows};",
            name = staging.name,
            rows
        );
        Sql::lines([insert, self.end_of_insert(staging)])
    }

    /// What follows each such statement, such as the end of a batch.
    fn end_of_insert(&self, _staging: &Staging<'_>) -> Sql {
        Sql::default()
    }

    /// What follows the last of them, where their rows are not yet in the staging table's columns.
    fn gather_inserts(&self, _staging: &Staging<'_>) -> Sql {
        Sql::default()
    }

    /// The query that parses a table's staged cells, where its values are to be rendered, and not
    /// stored.
    fn to_be_rendered(&self, _table: &Table, rows: Sql) -> Sql {
        rows
    }

    /// Frees a staging table.
    fn drop_staging(&self, staging: &Staging<'_>) -> Sql {
        self.drop_scratch(&staging.name)
    }

    /// Creates a scratch table, in place of any that this connection has left.
    fn create_scratch(&self, scratch: Scratch) -> Sql {
        let Scratch { name, query, .. } = scratch;
        self.run(sql!(
            "CREATE TEMPORARY TABLE {name} AS\n{query}",
            name,
            query
        ))
    }

    /// Frees a scratch table.
    fn drop_scratch(&self, name: &Sql) -> Sql {
        sql!("DROP TABLE {name};", name)
    }

    /// Stops the script with `message` if the table exists.
    fn stop_if_exists(&self, table: TableName<'_>, message: &Sql) -> Sql {
        let columns = self.catalog(table);
        self.require(&sql!("NOT EXISTS (\n    {columns}\n)", columns), message)
    }

    /// A table's name until its proof holds: its own, where a transaction hides it until then.
    fn candidate_name(&self, target: &Target<'_>) -> Sql {
        self.table(target.name)
    }

    /// Creates and fills a candidate.
    fn build(&self, candidate: &Candidate<'_>) -> Sql {
        let fill = sql!(
            "INSERT INTO {name}\n{rows}",
            name = candidate.name,
            rows = candidate.rows
        );
        Sql::lines([self.run(candidate.create_table()), self.run(fill)])
    }

    /// Gives all the candidates their names if `proven` holds. If not, leaves none of them and stops
    /// with `message`. By default [`Flow::close`] commits them.
    fn publish(&self, _candidates: &[Candidate<'_>], proven: &Sql, message: &Sql) -> Sql {
        self.require(proven, message)
    }
}
