//! MySQL and MariaDB, through the `mysql` client. One script serves both.

mod expressions;
mod flow;
mod loading;
mod quoting;
mod storage;
mod syntax;
mod types;

use sql_check::Result;
use sql_check::plugin::{Dialect, Options, Plugin, Target, inventory};
use sql_check::syntax::Syntax;

struct MySql;

inventory::submit! { Plugin::new("mysql", &MySql) }

impl Dialect for MySql {
    fn engine(&self) -> &'static str {
        "MySQL 8.0.17 and later, MariaDB 10.6 and later"
    }

    fn has_run_on(&self) -> &'static [&'static str] {
        &["MariaDB 10.11", "MySQL 8.0", "MySQL 9.6"]
    }

    fn syntax(&self) -> &dyn Syntax {
        &syntax::MySqlSyntax
    }

    fn admit(&self, target: &Target<'_>, _options: &Options) -> Result<()> {
        quoting::admit_names(target)?;
        storage::admit(target.table)
    }
}
