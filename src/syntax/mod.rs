//! How a dialect's scripts are read. The round trip and `validate` share all of it.
//!
//! A script is cut into pieces by the rules of its [`Client`]. Each piece is then matched against
//! the plugin's [`Grammar`], which hands queries, expressions and whatever else it can to the stock
//! `sqlparser` dialect.

mod client;
mod finding;
mod grammar;
mod read;
mod split;
mod tree;

pub use client::{Client, Command, Effect, Place, Quote, Reach, Variable};
pub use finding::{Finding, Verdict};
pub use grammar::Grammar;
pub use read::{Change, Object, TableStatement};
pub use sqlparser;

pub(crate) use finding::Tally;
pub(crate) use read::{Purpose, Reader};
pub(crate) use split::Splitter;

/// The syntax of one dialect. Only the stock parser is required:
///
/// ```
/// use sql_check::syntax::Syntax;
/// use sql_check::syntax::sqlparser::dialect::{Dialect, SQLiteDialect};
///
/// struct Sqlite;
///
/// impl Syntax for Sqlite {
///     fn stock(&self) -> &dyn Dialect {
///         &SQLiteDialect {}
///     }
/// }
///
/// assert!(sql_check::roundtrip::check(&Sqlite, "SELECT 1; SELECT 2;").is_ok());
/// assert!(sql_check::roundtrip::check(&Sqlite, "SELECT 1; SELEC 2;").is_err());
/// ```
pub trait Syntax: Sync {
    /// The stock `sqlparser` dialect, unwrapped: the parser asks for its concrete type.
    fn stock(&self) -> &dyn sqlparser::dialect::Dialect;

    /// How the engine's client cuts a script into statements and directives.
    fn client(&self) -> &Client {
        &Client::STANDARD
    }

    /// The statements and clauses that the stock parser lacks.
    fn grammar(&self) -> &Grammar {
        static STOCK_ONLY: Grammar = Grammar::new(&[]);
        &STOCK_ONLY
    }

    /// The schema of a name that has none, unless the script or the connection chooses another.
    fn default_schema(&self) -> Option<&'static str> {
        None
    }

    /// Whether `T` and `t` may be two tables, even if the engine's other names ignore letter case.
    fn tells_tables_apart_by_case(&self) -> bool {
        false
    }

    /// Whether `USE` chooses a database that holds schemas, and not a schema.
    fn uses_databases(&self) -> bool {
        false
    }
}
