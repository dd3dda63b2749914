//! DuckDB as its command line reads it.

use sql_check::syntax::sqlparser::dialect::{Dialect, DuckDbDialect};
use sql_check::syntax::{Client, Command, Effect, Grammar, Place, Quote, Reach, Syntax};

pub(crate) struct DuckDbSyntax;

static SHELL: Client = Client {
    quotes: &[
        Quote::doubling("'", b'\''),
        Quote::escaping("E'", b'\''),
        Quote::doubling("\"", b'"'),
    ],
    dollar_quotes: true,
    commands: &[Command::new(
        &[".", "#"],
        Place::StatementStart,
        Reach::Line,
        Effect::None,
    )],
    ..Client::STANDARD
};

static GRAMMAR: Grammar = Grammar::new(&[
    include_str!("statements.grammar"),
    include_str!("queries.grammar"),
    include_str!("names.grammar"),
    include_str!("refusals.grammar"),
]);

impl Syntax for DuckDbSyntax {
    fn stock(&self) -> &dyn Dialect {
        &DuckDbDialect
    }

    fn client(&self) -> &Client {
        &SHELL
    }

    fn grammar(&self) -> &Grammar {
        &GRAMMAR
    }

    fn default_schema(&self) -> Option<&'static str> {
        Some("main")
    }
}
