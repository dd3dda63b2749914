//! PostgreSQL as `psql` reads it.

use sql_check::syntax::sqlparser::dialect::{Dialect, PostgreSqlDialect};
use sql_check::syntax::{Client, Command, Effect, Grammar, Place, Quote, Reach, Syntax, Variable};

pub(crate) struct PostgresSyntax;

static PSQL: Client = Client {
    quotes: &[
        Quote::doubling("'", b'\''),
        Quote::escaping("E'", b'\''),
        Quote::doubling("\"", b'"'),
    ],
    dollar_quotes: true,
    compounds: &[
        &["CREATE", "FUNCTION"],
        &["CREATE", "PROCEDURE"],
        &["CREATE", "RULE"],
        &["CREATE", "OR", "REPLACE", "FUNCTION"],
        &["CREATE", "OR", "REPLACE", "PROCEDURE"],
        &["CREATE", "OR", "REPLACE", "RULE"],
    ],
    inline_rows: true,
    commands: &[
        backslash(
            &[
                r"\g",
                r"\gx",
                r"\gset",
                r"\gexec",
                r"\gdesc",
                r"\watch",
                r"\crosstabview",
                r"\parse",
                r"\sendpipeline",
            ],
            Reach::Backslash,
            Effect::Send,
        ),
        backslash(&[r"\;"], Reach::Name, Effect::Send),
        backslash(&[r"\\"], Reach::Name, Effect::None),
        backslash(&[r"\copy"], Reach::SqlLine, Effect::None),
        backslash(&[r"\!"], Reach::Line, Effect::None),
        backslash(&[r"\if"], Reach::Backslash, Effect::If),
        backslash(&[r"\elif"], Reach::Backslash, Effect::ElseIf),
        backslash(&[r"\else"], Reach::Backslash, Effect::Else),
        backslash(&[r"\endif"], Reach::Backslash, Effect::EndIf),
        backslash(&[r"\"], Reach::Backslash, Effect::None),
    ],
    variables: &[
        Variable::new(":'", "'"),
        Variable::new(":\"", "\""),
        Variable::new(":{?", "}"),
        Variable::new(":", ""),
    ],
    ..Client::STANDARD
};

static GRAMMAR: Grammar = Grammar::new(&[
    include_str!("statements.grammar"),
    include_str!("queries.grammar"),
    include_str!("names.grammar"),
    include_str!("refusals.grammar"),
    include_str!("tables.grammar"),
    include_str!("objects.grammar"),
    include_str!("plpgsql.grammar"),
    include_str!("psql.grammar"),
]);

const fn backslash(starts: &'static [&'static str], reach: Reach, effect: Effect) -> Command {
    Command::new(starts, Place::Anywhere, reach, effect)
}

impl Syntax for PostgresSyntax {
    fn stock(&self) -> &dyn Dialect {
        &PostgreSqlDialect {}
    }

    fn client(&self) -> &Client {
        &PSQL
    }

    fn grammar(&self) -> &Grammar {
        &GRAMMAR
    }

    fn default_schema(&self) -> Option<&'static str> {
        Some("public")
    }
}
