//! Spark SQL as `spark-sql` reads it.

use sql_check::syntax::sqlparser::dialect::{Dialect, SparkSqlDialect};
use sql_check::syntax::{Client, Grammar, Quote, Syntax, Variable};

pub(crate) struct SparkSyntax;

static SPARK_SQL: Client = Client {
    quotes: &[
        Quote::escaping("'", b'\''),
        Quote::escaping("\"", b'"'),
        Quote::doubling("r'", b'\''),
        Quote::doubling("r\"", b'"'),
        Quote::doubling("`", b'`'),
    ],
    compounds: &[&["BEGIN"]],
    variables: &[Variable::new("${", "}")],
    ..Client::STANDARD
};

static GRAMMAR: Grammar = Grammar::new(&[
    include_str!("statements.grammar"),
    include_str!("queries.grammar"),
    include_str!("names.grammar"),
    include_str!("refusals.grammar"),
    include_str!("scripting.grammar"),
]);

impl Syntax for SparkSyntax {
    fn stock(&self) -> &dyn Dialect {
        &SparkSqlDialect
    }

    fn client(&self) -> &Client {
        &SPARK_SQL
    }

    fn grammar(&self) -> &Grammar {
        &GRAMMAR
    }

    fn default_schema(&self) -> Option<&'static str> {
        Some("default")
    }
}
