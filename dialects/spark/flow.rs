//! Session variables, and a small block wherever a step may be skipped or may fail. A block prints
//! only its last result, so each result has a block of its own.

use sql_check::plugin::{Capture, Flow, Quoting, Script, ScriptKind, Sql, Variable, sql};

use super::settings::{headings, settings};
use super::{Spark, floats, naming};

/// A block that ends at the first error for which it has a handler.
pub fn handled(handlers: impl IntoIterator<Item = (&'static str, Sql)>, steps: Sql) -> Sql {
    let handlers = handlers
        .into_iter()
        .map(|(error, action)| sql!("DECLARE EXIT HANDLER FOR {error} {action}", error, action));
    sql!(
        "BEGIN\n    {steps}\nEND;",
        steps = Sql::lines(handlers.chain([steps]))
    )
}

/// The handler that takes a missing table for no error.
pub fn unless_missing() -> (&'static str, Sql) {
    ("TABLE_OR_VIEW_NOT_FOUND", sql!("BEGIN END;"))
}

pub fn raise(message: &Sql) -> Sql {
    sql!("SELECT raise_error({message});", message)
}

pub fn when(condition: &Sql, steps: Sql) -> Sql {
    sql!(
        "IF {condition} THEN\n    {steps}\nEND IF;",
        condition,
        steps
    )
}

impl Flow for Spark {
    fn command(&self, script: Script<'_>) -> String {
        let command = format!("spark-sql -f {}", script.kind.file_name());
        match script.kind {
            ScriptKind::Record => command + " > manifest.json",
            _ => command,
        }
    }

    fn rights(&self, script: Script<'_>) -> &'static str {
        match (script.kind, script.reads_files()) {
            (ScriptKind::Import, true) => {
                "Create, rename and drop tables in the schema, and for several tables also views. Every executor must see the CSVs."
            }
            (ScriptKind::Import, false) => {
                "Create, rename and drop tables in the schema, and for several tables also views."
            }
            (_, true) => "Read the tables. Every executor must see the CSVs.",
            (_, false) => "Read the tables.",
        }
    }

    fn open(&self, script: Script<'_>) -> Sql {
        let run = (script.kind == ScriptKind::Import).then(naming::declarations);
        Sql::join([settings(script)].into_iter().chain(run), "\n\n")
    }

    fn block(&self, _script: Script<'_>, variables: &[Variable], body: Sql) -> Sql {
        let captures = Variable::by_capture(variables);
        let names =
            captures.map(|fields| Sql::commas(fields.iter().map(|each| self.variable(each))));
        let declare = (!variables.is_empty()).then(|| {
            sql!(
                "DECLARE OR REPLACE VARIABLE\n    {names}\n    STRING DEFAULT '';",
                names = Sql::list(names)
            )
        });
        let function = floats::function_for(&body);
        Sql::join(declare.into_iter().chain(function).chain([body]), "\n\n")
    }

    fn variable(&self, variable: &Variable) -> Sql {
        sql!("{name}", name = variable.clone())
    }

    fn capture(&self, capture: &Capture) -> Sql {
        let assignment = sql!(
            "({names}) = (\n    {query}\n)",
            names = Sql::commas(capture.variables().map(|each| self.variable(&each))),
            query = capture.query.to_sql(),
        );
        if capture.only_if.is_none() && capture.error.is_none() {
            return sql!("SET VAR {assignment};", assignment);
        }
        // Inside a block the word VAR is an error.
        let set = sql!("SET {assignment};", assignment);
        let steps = match &capture.only_if {
            Some(holds) => when(holds, set),
            None => set,
        };
        // The only way to ask the catalog about a table is to name it in a query.
        let missing = (!capture.reads_tables).then(unless_missing);
        // A handler has no way to read the error's message.
        let failed = capture.error.clone().map(|name| {
            let message = self.text("Spark could not read the table");
            let note = sql!("SET {name} = {message};", name, message);
            ("SQLEXCEPTION", note)
        });
        handled(missing.into_iter().chain(failed), steps)
    }

    fn require(&self, holds: &Sql, message: &Sql) -> Sql {
        sql!(
            "SELECT raise_error({message})\nWHERE ({holds}) IS NOT TRUE;",
            message,
            holds
        )
    }

    fn show(&self, query: Sql) -> Sql {
        // Any other statement that ended while headings are on would print one too.
        let print = Sql::lines([headings(true), sql!("{query};", query)]);
        Sql::lines([handled([], print), handled([], headings(false))])
    }

    fn print(&self, lines: Vec<Sql>) -> Sql {
        sql!(
            "SELECT explode(array(\n    {lines}\n));",
            lines = Sql::list(lines)
        )
    }
}
