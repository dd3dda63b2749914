//! MySQL and MariaDB as the `mysql` client reads them.

use sql_check::syntax::sqlparser::dialect::{Dialect, MySqlDialect};
use sql_check::syntax::{Client, Command, Effect, Grammar, Place, Quote, Reach, Syntax};

pub(crate) struct MySqlSyntax;

static MYSQL: Client = Client {
    quotes: &[
        Quote::escaping("'", b'\''),
        Quote::escaping("\"", b'"'),
        Quote::doubling("`", b'`'),
    ],
    line_comments: &["-- ", "#"],
    return_ends_comment: false,
    nested_comments: false,
    versioned_comments: true,
    commands: &[
        Command::new(
            &["DELIMITER", r"\d"],
            Place::StatementStart,
            Reach::Line,
            Effect::SetDelimiter,
        ),
        Command::new(&[r"\g"], Place::Anywhere, Reach::Name, Effect::Send),
        Command::new(
            &["SYSTEM", r"\!"],
            Place::StatementStart,
            Reach::Line,
            Effect::None,
        ),
        Command::new(
            &[
                "USE",
                "SOURCE",
                "WARNINGS",
                "NOWARNING",
                "TEE",
                "NOTEE",
                "CHARSET",
                "CONNECT",
                "PAGER",
                "NOPAGER",
                "PROMPT",
                "STATUS",
                "EXIT",
                "QUIT",
                r"\.",
                r"\u",
                r"\w",
                r"\q",
                r"\C",
                r"\T",
            ],
            Place::StatementStart,
            Reach::Delimiter,
            Effect::None,
        ),
    ],
    ..Client::STANDARD
};

static GRAMMAR: Grammar = Grammar::new(&[
    include_str!("statements.grammar"),
    include_str!("queries.grammar"),
    include_str!("names.grammar"),
    include_str!("refusals.grammar"),
    include_str!("tables.grammar"),
    include_str!("programs.grammar"),
]);

impl Syntax for MySqlSyntax {
    fn stock(&self) -> &dyn Dialect {
        &MySqlDialect {}
    }

    fn client(&self) -> &Client {
        &MYSQL
    }

    fn grammar(&self) -> &Grammar {
        &GRAMMAR
    }

    // As the server's file system does.
    fn tells_tables_apart_by_case(&self) -> bool {
        true
    }
}
