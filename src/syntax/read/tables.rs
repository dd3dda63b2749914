//! Keeps the stock parser's trees of table definitions.

use sqlparser::ast::helpers::stmt_create_table::CreateTableBuilder;
use sqlparser::ast::{Ident, ObjectName};
use sqlparser::tokenizer::Token;

use super::matcher::{Mark, Matcher};
use super::patch::edited;
use super::tokens::bare_text;
use super::{Change, TableStatement};
use crate::syntax::Verdict;

/// What may stand between `CREATE` or `ALTER` and `TABLE`.
const MODIFIERS: [&str; 11] = [
    "OR",
    "REPLACE",
    "GLOBAL",
    "LOCAL",
    "TEMP",
    "TEMPORARY",
    "UNLOGGED",
    "EXTERNAL",
    "FOREIGN",
    "ONLINE",
    "IGNORE",
];

/// What is defined with a body of statements, which do not run until it is called.
const ROUTINES: [&str; 5] = ["PROCEDURE", "PROC", "FUNCTION", "TRIGGER", "EVENT"];

impl Matcher<'_> {
    /// Keeps the statement just matched, if it bears on the tables.
    pub fn keep_if_about_tables(&mut self, start: usize, marks: usize) {
        let is_drop = self.is_one_of(start, &["DROP", "RENAME"])
            && self.is_one_of(start + 1, &["TABLE", "TEMPORARY", "SCHEMA", "DATABASE"]);
        let change = (self.chosen_namespace(start))
            .or_else(|| self.moved_or_renamed(start))
            .or_else(|| self.selected_into(start));
        if let Some(change) = change {
            self.keep(start, change);
        } else if is_drop || self.is_table_statement(start) || self.is_type_statement(start) {
            self.keep_table(start, marks);
        } else {
            self.keep_if_rename_call(start);
        }
    }

    pub fn keep(&mut self, start: usize, change: Change) {
        let line = self.location(start).line;
        self.tally.tables.push(TableStatement { line, change });
    }

    pub fn defines_routine(&self, start: usize) -> bool {
        let ends_head = |index| {
            self.is_one_of(
                index,
                &[
                    "TABLE", "VIEW", "INDEX", "TYPE", "DOMAIN", "SCHEMA", "DATABASE",
                ],
            ) || *self.token(index) == Token::SemiColon
        };
        // Room for `OR REPLACE DEFINER = user@host AGGREGATE`.
        let mut head =
            (start + 1..self.length.min(start + 10)).take_while(|&index| !ends_head(index));
        self.is_one_of(start, &["CREATE", "ALTER"])
            && head.any(|index| self.is_one_of(index, &ROUTINES))
    }

    fn is_table_statement(&self, start: usize) -> bool {
        self.word_table(start).is_some()
    }

    /// Where `TABLE` stands, if a `CREATE TABLE` or an `ALTER TABLE` starts here.
    fn word_table(&self, start: usize) -> Option<usize> {
        let mut head = (start + 1..self.length).filter(|&index| *self.token(index) != Token::EOF);
        head.find(|&index| !self.is_one_of(index, &MODIFIERS))
            .filter(|&index| self.is_one_of(index, &["TABLE"]))
            .filter(|_| self.is_one_of(start, &["CREATE", "ALTER"]))
    }

    /// The table that a table statement is about, and the place after its name.
    pub fn subject(&self, start: usize) -> Option<(ObjectName, usize)> {
        let is_before_name = |index| self.is_one_of(index, &["IF", "NOT", "EXISTS", "ONLY"]);
        self.name_at((self.word_table(start)? + 1..self.length).find(|&at| !is_before_name(at))?)
    }

    pub fn name_at(&self, mut index: usize) -> Option<(ObjectName, usize)> {
        let mut parts = Vec::new();
        while let Token::Word(word) = self.token(index) {
            parts.push(word.to_ident(self.parser.token_at(index).span));
            if *self.token(index + 1) != Token::Period {
                return Some((parts.into(), index + 1));
            }
            index += 2;
            // `database..table` leaves out the schema.
            if *self.token(index) == Token::Period {
                parts.push(Ident::new(""));
                index += 1;
            }
        }
        None
    }

    /// Keeps the head of a table statement that has no tree, so that it spoils no other table.
    pub fn keep_unread(&mut self, start: usize) -> bool {
        let Some((name, next)) = self.subject(start) else {
            return false;
        };
        let says = |words| (start..next - 1).any(|index| self.is_one_of(index, words));
        let change = if self.is_one_of(start, &["ALTER"]) {
            Change::UnreadAlter(name)
        } else {
            let is_partition =
                self.is_one_of(next, &["PARTITION"]) && self.is_one_of(next + 1, &["OF"]);
            let parent = self.name_at(next + 2).filter(|_| is_partition);
            let head = CreateTableBuilder::new(name)
                .temporary(says(&["TEMP", "TEMPORARY"]))
                .or_replace(says(&["REPLACE"]))
                .if_not_exists(says(&["EXISTS"]))
                .partition_of(parent.map(|(name, _)| name));
            Change::UnreadCreate(Box::new(head.build()))
        };
        self.keep(start, change);
        true
    }

    /// Whether the statement names a type, which a table's columns may then have.
    fn is_type_statement(&self, start: usize) -> bool {
        self.is_one_of(start, &["CREATE"]) && self.is_one_of(start + 1, &["TYPE", "DOMAIN"])
    }

    /// Whether a table definition starts at `start`, or is lost when the statement there is skipped.
    pub fn could_hide_table(&self, start: usize) -> bool {
        let is_in_statement = |index: &usize| {
            *index <= self.failure.at
                || !matches!(self.token(*index), Token::SemiColon | Token::EOF)
        };
        self.failure.is_fatal
            || (start..self.length)
                .take_while(is_in_statement)
                .any(|index| self.is_table_statement(index) || self.rename_call(index).is_some())
    }

    /// Has the stock parser read the statement just matched, less what the grammar hides from it.
    fn keep_table(&mut self, start: usize, marks: usize) {
        let marks = &self.marks[marks..];
        let tokens = (start..self.at)
            .map(|index| self.parser.token_at(index).clone())
            .collect();
        let mut tokens = edited(tokens, start, marks, self.context.reader.stock());
        tokens.retain(|token| !matches!(token.token, Token::EOF | Token::SemiColon));
        let mut parser = Self::parser(self.context, tokens);
        let parsed = parser
            .parse_statement()
            .and_then(|statement| parser.expect_token(&Token::EOF).map(|_| statement));
        let matters = self.is_one_of(start, &["CREATE"])
            || marks.iter().any(|mark| matches!(mark, Mark::Essential));
        if let Ok(statement) = parsed {
            self.keep(start, Change::Parsed(Box::new(statement)));
        } else if matters && self.is_table_statement(start) && !self.keep_unread(start) {
            let message = "sql-check cannot take columns from this form of table definition";
            self.tally
                .report(Verdict::Error, self.location(start), message);
        }
    }

    pub fn is_one_of(&self, index: usize, words: &[&str]) -> bool {
        bare_text(self.token(index))
            .is_some_and(|found| words.iter().any(|word| word.eq_ignore_ascii_case(&found)))
    }
}
