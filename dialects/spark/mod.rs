//! Spark SQL, through `spark-sql`.

mod catalog;
mod csv;
mod expressions;
mod floats;
mod flow;
mod loading;
mod naming;
mod quoting;
mod settings;
mod syntax;
mod types;

use sql_check::error::shown;
use sql_check::plugin::{Dialect, Options, Plugin, Target, inventory};
use sql_check::syntax::Syntax;
use sql_check::{Error, Result};

struct Spark;

inventory::submit! { Plugin::new("spark", &Spark) }

/// The metastore's limit on the name of a schema or table.
const LONGEST_NAME: usize = 128;

impl Dialect for Spark {
    fn engine(&self) -> &'static str {
        "Spark 4.3 and later"
    }

    fn has_run_on(&self) -> &'static [&'static str] {
        &["Spark 4.3.0"]
    }

    fn syntax(&self) -> &dyn Syntax {
        &syntax::SparkSyntax
    }

    fn admit(&self, target: &Target<'_>, _options: &Options) -> Result<()> {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        let mut names = target.name.schema.into_iter().chain([target.name.name]);
        match names.find(|name| name.len() > LONGEST_NAME || !name.bytes().all(is_plain)) {
            Some(name) => Err(Error::unsupported(format!(
                "Spark's catalog cannot hold the name {}",
                shown(name)
            ))
            .help(format!(
                "use at most {LONGEST_NAME} ASCII letters, digits and underscores"
            ))),
            None => Ok(()),
        }
    }
}
