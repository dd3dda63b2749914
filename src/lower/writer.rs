//! Collects a script's statements and variables, and has the dialect frame them.

use std::mem::take;

use crate::plugin::{Capture, Comment, Dialect, Script, ScriptKind, Sql, Staging, Variable, sql};
use crate::script_marks;

/// A stretch of a script that can be validated alone.
#[derive(Clone, Debug)]
pub(crate) enum Section<'a> {
    Statements(Sql),
    /// The place for a CSV's rows, which are too many to hold in memory.
    Rows(Staging<'a>),
}

impl Section<'_> {
    pub fn statements(&self) -> Option<&Sql> {
        match self {
            Self::Statements(statements) => Some(statements),
            Self::Rows(_) => None,
        }
    }
}

/// The variables that a query has filled.
pub(super) struct Captured<'a> {
    dialect: &'a dyn Dialect,
    name: Sql,
    notes_errors: bool,
    /// Whether the script can go on without the query having run.
    pub may_be_blank: bool,
}

impl Captured<'_> {
    /// Whether the query failed, and its message.
    pub fn error(&self) -> Option<(Sql, Sql)> {
        self.notes_errors
            .then(|| (self.is_not("error", ""), self.get("error")))
    }

    pub fn get(&self, field: &'static str) -> Sql {
        self.dialect.variable(&Variable {
            capture: self.name.clone(),
            field,
        })
    }

    pub fn is(&self, field: &'static str, text: &str) -> Sql {
        sql!(
            "{value} = {text}",
            value = self.get(field),
            text = self.dialect.text(text)
        )
    }

    /// For a field that may hold a user's name, which a collation could take for a blank.
    pub fn is_blank(&self, field: &'static str) -> Sql {
        self.dialect.cell_equals(&self.get(field), "")
    }

    pub fn is_not(&self, field: &'static str, text: &str) -> Sql {
        sql!(
            "{value} <> {text}",
            value = self.get(field),
            text = self.dialect.text(text)
        )
    }
}

pub(super) struct Writer<'a> {
    pub dialect: &'a dyn Dialect,
    pub script: Script<'a>,
    sections: Vec<Section<'a>>,
    outside: Vec<Sql>,
    body: Vec<Sql>,
    variables: Vec<Variable>,
}

impl<'a> Writer<'a> {
    pub fn new(dialect: &'a dyn Dialect, script: Script<'a>, header: Sql) -> Self {
        Self {
            dialect,
            script,
            sections: Vec::new(),
            outside: vec![header, dialect.open(script)],
            body: Vec::new(),
            variables: Vec::new(),
        }
    }

    pub fn text(&self, text: &str) -> Sql {
        self.dialect.text(text)
    }

    pub fn concat(&self, texts: impl IntoIterator<Item = Sql>) -> Sql {
        self.dialect.concat(texts.into_iter().collect())
    }

    pub fn push(&mut self, statements: Sql) {
        self.body.push(statements);
    }

    pub fn title(&mut self, title: &str) {
        self.push(Comment::hanging("== ", title).into());
    }

    pub fn step(&mut self, comment: &str, statements: Sql) {
        self.push(Sql::lines([Comment::new(comment).into(), statements]));
    }

    pub fn require(&mut self, holds: &Sql, message: &Sql) {
        self.push(self.dialect.require(holds, message));
    }

    /// Runs `query` into variables. Each value becomes text, and NULL a blank.
    pub fn capture(&mut self, comment: &str, mut capture: Capture) -> Captured<'a> {
        for (_, value) in &mut capture.query.select {
            let text = self.dialect.as_text(value);
            *value = sql!("COALESCE({text}, {blank})", text, blank = self.text(""));
        }
        // An import has no reason to go on after a failure.
        capture.error = capture
            .error
            .filter(|_| self.script.kind != ScriptKind::Import);
        self.variables
            .extend(capture.variables().chain(capture.error.clone()));
        self.step(comment, self.dialect.capture(&capture));
        Captured {
            dialect: self.dialect,
            notes_errors: capture.error.is_some(),
            may_be_blank: capture.error.is_some() || capture.only_if.is_some(),
            name: capture.name,
        }
    }

    /// A query for [`Flow::show`](crate::plugin::Flow::show): these text columns of `rows`, each with
    /// the width that it needs, and then the clauses in `order`.
    pub fn report(&self, columns: &[(&'static str, usize)], rows: Sql, order: Sql) -> Sql {
        let columns = columns.iter().map(|&(name, width)| {
            let (bare, text) = (
                sql!("{name}", name),
                self.dialect.printable(sql!("{name}", name), width),
            );
            if text == bare {
                bare
            } else {
                sql!("{text} AS {name}", text, name)
            }
        });
        sql!(
            "SELECT {columns}\nFROM (\n    {rows}\n) AS results\n{order}",
            columns = Sql::commas(columns),
            rows,
            order,
        )
    }

    /// Makes one step of all that the block holds so far.
    pub fn bind_steps(&mut self) {
        let steps = Sql::join(take(&mut self.body), "\n\n");
        self.push(self.dialect.all_or_nothing(self.script, steps));
    }

    /// Ends the block, and puts `before` and then the rows of `staging` after it.
    pub fn rows(&mut self, before: Sql, staging: Staging<'a>) {
        self.end_block();
        self.outside.push(before);
        self.end_section();
        self.sections.push(Section::Rows(staging));
    }

    pub fn finish(mut self) -> Vec<Section<'a>> {
        self.end_block();
        self.outside.push(self.dialect.close(self.script));
        self.outside.push(Comment::new(script_marks::END).into());
        self.end_section();
        self.sections
    }

    fn end_block(&mut self) {
        if !self.body.is_empty() {
            let body = Sql::join(take(&mut self.body), "\n\n");
            let variables = take(&mut self.variables);
            self.outside
                .push(self.dialect.block(self.script, &variables, body));
        }
    }

    fn end_section(&mut self) {
        self.sections.push(Section::Statements(Sql::join(
            take(&mut self.outside),
            "\n\n",
        )));
    }
}

/// Whether all the conditions hold. None may have an `OR` outside brackets.
pub(super) fn all(conditions: impl IntoIterator<Item = Sql>) -> Sql {
    Sql::join(conditions, "\n    AND ")
}
