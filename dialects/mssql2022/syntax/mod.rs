//! T-SQL as `sqlcmd` and SSMS read it.

use sql_check::syntax::sqlparser::dialect::{Dialect, MsSqlDialect};
use sql_check::syntax::{Client, Command, Effect, Grammar, Place, Quote, Reach, Syntax, Variable};

pub(crate) struct MssqlSyntax;

static SQLCMD: Client = Client {
    delimiter: None,
    quotes: &[
        Quote::doubling("'", b'\''),
        Quote::doubling("\"", b'"'),
        Quote::doubling("[", b']'),
    ],
    commands: &[
        Command::new(&["GO"], Place::LineStart, Reach::Line, Effect::Send),
        Command::new(
            &[
                ":setvar",
                ":r",
                ":on",
                ":connect",
                ":out",
                ":error",
                ":perftrace",
                ":xml",
                ":list",
                ":listvar",
                ":reset",
                ":exit",
                ":quit",
                ":!!",
                "!!",
            ],
            Place::LineStart,
            Reach::Line,
            Effect::None,
        ),
    ],
    variables: &[Variable::new("$(", ")")],
    ..Client::STANDARD
};

static GRAMMAR: Grammar = Grammar::new(&[
    include_str!("statements.grammar"),
    include_str!("data.grammar"),
    include_str!("queries.grammar"),
    include_str!("names.grammar"),
    include_str!("refusals.grammar"),
    include_str!("tables.grammar"),
    include_str!("objects.grammar"),
]);

impl Syntax for MssqlSyntax {
    fn stock(&self) -> &dyn Dialect {
        &MsSqlDialect {}
    }

    fn client(&self) -> &Client {
        &SQLCMD
    }

    fn grammar(&self) -> &Grammar {
        &GRAMMAR
    }

    fn default_schema(&self) -> Option<&'static str> {
        Some("dbo")
    }

    fn uses_databases(&self) -> bool {
        true
    }
}
