//! What a statement does to the tables, as `init` needs it.

use sqlparser::ast::{CreateTable, Ident, ObjectName, Statement};

/// A statement that makes, changes or drops a table, defines a type, or says where names are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableStatement {
    /// The line on which it starts.
    pub line: u64,
    /// What it does.
    pub change: Change,
}

/// What a [`TableStatement`] does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// What this tree says.
    Parsed(Box<Statement>),
    /// Makes a table in a form that the stock parser lacks. The tree holds only the statement's head.
    UnreadCreate(Box<CreateTable>),
    /// Changes this table's columns or keys in a form that the stock parser lacks.
    UnreadAlter(ObjectName),
    /// Makes a table from a query, with `SELECT ... INTO`. The tree holds only its name and kind.
    SelectInto(Box<CreateTable>),
    /// Moves a table or a type to the schema.
    Move(Object, Ident),
    /// Gives this name to the first of the objects that exists.
    Rename(Vec<Object>, Ident),
    /// Chooses a database that holds schemas.
    Database(Ident),
    /// Chooses where names are looked up.
    SearchPath {
        /// In order. None stands for the connection's default.
        schemas: Vec<Ident>,
        /// Whether the choice ends with the transaction.
        is_local: bool,
    },
    /// Commits or rolls back.
    EndTransaction,
}

/// What a statement moves or renames.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Object {
    /// A table.
    Table(ObjectName),
    /// A column of a table.
    Column(ObjectName, Ident),
    /// An index of a table.
    Index(ObjectName, Ident),
    /// A constraint or an index, by its schema and not by its table.
    Constraint(ObjectName),
    /// A type.
    Type(ObjectName),
    /// A schema.
    Schema(Ident),
    /// A database that holds schemas.
    Database(Ident),
}
