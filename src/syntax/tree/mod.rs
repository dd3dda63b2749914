//! Lists what the stock parser's tree says of the text: what each name names, and which forms are
//! used that some engine lacks. The parser takes any word for a name and any engine's clauses.

mod call;
mod chain;
mod expr;
mod query;
mod statement;
mod table;

use std::borrow::Cow;

use sqlparser::ast::{DataType, Expr, Ident, ObjectName, SetExpr};
use sqlparser::tokenizer::Span;

use super::grammar::Role;
pub use expr::Wanted;

pub enum Part {
    /// An unquoted word.
    Name(Role, Span),
    /// A literal or quoted name, which only tells how far the text has got.
    Leaf(Span),
    /// As a grammar's `foreign` rule spells it. It stands at the next token that is its first word,
    /// or else at the last name or leaf.
    Form(Cow<'static, str>),
}

enum Step<'t> {
    Part(Part),
    Expr(&'t Expr, Wanted),
    Body(&'t SetExpr),
}

/// The parts of a tree in the order of its text. Chains of operators and unions are too deep for
/// recursion, so expressions and query bodies wait on a stack.
pub struct Parts<'t> {
    stack: Vec<Step<'t>>,
    /// The steps from this index on were added first to last, and are yet to be turned round.
    fresh: usize,
}

impl<'t> Parts<'t> {
    pub fn new() -> Self {
        Self {
            stack: Vec::with_capacity(16),
            fresh: 0,
        }
    }

    fn add(&mut self, part: Part) {
        self.stack.push(Step::Part(part));
    }

    fn form(&mut self, form: &'static str) {
        self.add(Part::Form(form.into()));
    }

    fn form_if(&mut self, is_used: bool, form: &'static str) {
        if is_used {
            self.form(form);
        }
    }

    fn name(&mut self, role: Role, name: &Ident) {
        match name.quote_style {
            None => self.add(Part::Name(role, name.span)),
            Some('\'') if role != Role::ColumnAlias => self.form("a string as a name"),
            Some(quote) => {
                self.add(Part::Leaf(name.span));
                self.form_if(
                    quote == '"' && role != Role::Value,
                    "a name in double quotes",
                );
            }
        }
    }

    /// `role` is that of a name with no dot.
    fn dotted<'n>(&mut self, role: Role, names: impl Iterator<Item = &'n Ident>) {
        let mut names = names.peekable();
        if let Some(first) = names.next() {
            self.name(names.peek().map_or(role, |_| Role::First), first);
        }
        names.for_each(|name| self.name(Role::Later, name));
    }

    pub fn data_type(&mut self, data_type: &DataType) {
        if let DataType::Custom(name, _) = data_type {
            self.object(Role::Type, name);
        }
    }

    fn object(&mut self, role: Role, name: &ObjectName) {
        self.dotted(role, name.0.iter().filter_map(|part| part.as_ident()));
    }
}

impl Iterator for Parts<'_> {
    type Item = Part;

    fn next(&mut self) -> Option<Part> {
        loop {
            self.stack[self.fresh..].reverse();
            let step = self.stack.pop();
            self.fresh = self.stack.len();
            match step? {
                Step::Part(part) => return Some(part),
                Step::Expr(expr, wanted) => self.open_expr(expr, wanted),
                Step::Body(body) => self.open_body(body),
            }
        }
    }
}
