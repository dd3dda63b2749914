//! The statements that move or rename something, and that the stock parser lacks.

use sqlparser::ast::{Ident, ObjectName};
use sqlparser::tokenizer::Token;

use super::matcher::Matcher;
use super::tokens::{bare_text, string};
use super::{Change, Object};
use crate::syntax::Verdict;

/// The parameters of `sp_rename`, in order.
const PARAMETERS: [&str; 3] = ["@objname", "@newname", "@objtype"];

impl Matcher<'_> {
    /// Reads an `ALTER` that says `RENAME TO`, `MODIFY NAME`, `SET SCHEMA` or `TRANSFER`.
    pub fn moved_or_renamed(&self, start: usize) -> Option<Change> {
        if !self.is_one_of(start, &["ALTER"]) {
            return None;
        }
        let first = start + 2 + 2 * usize::from(self.is_one_of(start + 2, &["IF"]));
        let (name, next) = self.subject(start).or_else(|| self.name_at(first))?;
        let object = match &*bare_text(self.token(start + 1))?.to_ascii_uppercase() {
            "SCHEMA" if self.is_one_of(next, &["TRANSFER"]) => {
                return Some(Change::Move(self.transferred(next + 1)?, last(&name)?));
            }
            "SCHEMA" => Object::Schema(last(&name)?),
            "DATABASE" => Object::Database(last(&name)?),
            "TYPE" | "DOMAIN" => Object::Type(name),
            "INDEX" => Object::Constraint(name),
            "TABLE" => Object::Table(name),
            _ => return None,
        };
        let says = |verb, word| self.is_one_of(next, &[verb]) && self.is_one_of(next + 1, &[word]);
        let new = |index| last(&self.name_at(index)?.0);
        match object {
            _ if says("SET", "SCHEMA") => Some(Change::Move(object, new(next + 2)?)),
            // The stock parser reads a table's other changes.
            Object::Table(_) => None,
            _ if says("RENAME", "TO") => Some(Change::Rename(vec![object], new(next + 2)?)),
            _ if says("MODIFY", "NAME") => Some(Change::Rename(vec![object], new(next + 3)?)),
            _ => None,
        }
    }

    fn transferred(&self, first: usize) -> Option<Object> {
        let (name, next) = self.name_at(first)?;
        if *self.token(next) != Token::DoubleColon {
            return (!self.is_one_of(first, &["XML"]) || !self.is_one_of(next, &["SCHEMA"]))
                .then_some(Object::Table(name));
        }
        let (name, _) = self.name_at(next + 1)?;
        Some(match self.is_one_of(first, &["TYPE"]) {
            true => Object::Type(name),
            false => Object::Table(name),
        })
    }

    /// If a call of `sp_rename` starts here: the database that it names, and its first argument.
    pub fn rename_call(&self, start: usize) -> Option<(Option<Ident>, usize)> {
        let mut first = start;
        if self.is_one_of(start, &["EXEC", "EXECUTE"]) {
            // A variable may take the status.
            first += 1 + 2 * usize::from(*self.token(start + 2) == Token::Eq);
        } else if start > 0 {
            return None;
        }
        let (name, next) = self.name_at(first)?;
        let database = name.0.iter().rev().nth(2).and_then(|part| part.as_ident());
        (last(&name)?.value.eq_ignore_ascii_case("sp_rename")).then(|| (database.cloned(), next))
    }

    pub fn keep_if_rename_call(&mut self, start: usize) {
        let Some((database, first)) = self.rename_call(start) else {
            return;
        };
        match self.renamed(database, first) {
            Some(change) => self.keep(start, change),
            None => {
                let message = "sql-check cannot follow a rename whose names are not written out";
                self.tally
                    .report(Verdict::Error, self.location(start), message);
            }
        }
    }

    fn renamed(&self, database: Option<Ident>, first: usize) -> Option<Change> {
        let [old, new, kind] = self.arguments(first)?;
        let (parts, kind) = (parts(&old?), kind.map(|kind| kind.to_ascii_uppercase()));
        let placed = |parts: &[Ident]| match (&database, parts) {
            (Some(database), [name]) => vec![database.clone(), Ident::new(""), name.clone()].into(),
            (Some(database), [_, _]) => [std::slice::from_ref(database), parts].concat().into(),
            _ => ObjectName::from(parts.to_vec()),
        };
        let (own, table) = parts.split_last()?;
        // With no kind given, the server takes a name that only one of these has.
        let objects = [
            ("COLUMN", Object::Column(placed(table), own.clone())),
            ("INDEX", Object::Index(placed(table), own.clone())),
            ("OBJECT", Object::Table(placed(&parts))),
            ("OBJECT", Object::Constraint(placed(&parts))),
            ("USERDATATYPE", Object::Type(placed(&parts))),
            ("DATABASE", Object::Database(own.clone())),
        ];
        let objects = objects.into_iter().filter(|(each, _)| match &kind {
            Some(kind) => kind == each,
            None => *each != "DATABASE",
        });
        // The new name is taken as it stands, with any dots and brackets.
        let objects = objects.map(|(_, object)| object).collect();
        Some(Change::Rename(objects, Ident::new(new?)))
    }

    /// The text that is given for each parameter. `None` if a variable holds one.
    fn arguments(&self, mut index: usize) -> Option<[Option<String>; 3]> {
        let mut arguments = [None, None, None];
        for position in 0..PARAMETERS.len() {
            let named = PARAMETERS
                .iter()
                .position(|name| self.is_one_of(index, &[name]));
            let named = named.filter(|_| *self.token(index + 1) == Token::Eq);
            index += 2 * usize::from(named.is_some());
            arguments[named.unwrap_or(position)] = match self.token(index) {
                _ if self.is_one_of(index, &["NULL", "DEFAULT"]) => None,
                token if self.is_client_variable(token) => return None,
                Token::Word(word) if word.value.starts_with('@') => return None,
                Token::Word(word) => Some(word.value.clone()),
                token => Some(string(token)?.replace("''", "'")),
            };
            if *self.token(index + 1) != Token::Comma {
                break;
            }
            index += 2;
        }
        // The client fills in its variables inside strings too.
        let forms = self.context.reader.syntax.client().variables;
        let has_variable = |text: &String| forms.iter().any(|form| text.contains(form.open));
        (!arguments.iter().flatten().any(has_variable)).then_some(arguments)
    }
}

fn last(name: &ObjectName) -> Option<Ident> {
    name.0.last()?.as_ident().cloned()
}

/// The parts of a name in a string, where one needs quotes only if it holds a dot.
fn parts(text: &str) -> Vec<Ident> {
    let (mut parts, mut part) = (Vec::new(), Ident::new(""));
    let (mut characters, mut close) = (text.chars().peekable(), None);
    while let Some(character) = characters.next() {
        match (character, close) {
            ('.', None) => parts.push(std::mem::replace(&mut part, Ident::new(""))),
            ('[', None) => close = Some(']'),
            ('"', None) => close = Some('"'),
            (_, Some(mark)) if character == mark && characters.next_if_eq(&mark).is_none() => {
                close = None;
            }
            _ => part.value.push(character),
        }
    }
    parts.push(part);
    parts
}
