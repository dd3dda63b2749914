//! Finds the table that a query makes.

use sqlparser::ast::helpers::stmt_create_table::CreateTableBuilder;
use sqlparser::tokenizer::Token;

use super::Change;
use super::matcher::Matcher;
use super::tokens::bare_text;

impl Matcher<'_> {
    /// Reads `SELECT ... INTO`. Where that sets variables, the grammar's patch has taken it out.
    pub fn selected_into(&self, start: usize) -> Option<Change> {
        let first = (start..self.at).find(|&index| *self.token(index) != Token::LParen)?;
        if !self.is_one_of(first, &["SELECT", "WITH"]) {
            return None;
        }
        let mut depth = 0;
        let mut outermost = (first..self.at).filter(|&index| {
            match self.token(index) {
                Token::LParen => depth += 1,
                Token::RParen => depth -= 1,
                _ => {}
            }
            depth == 0 && (index == first || !self.is_one_of(index - 1, &["AS", "."]))
        });
        let verbs = ["SELECT", "INSERT", "UPDATE", "DELETE", "MERGE"];
        (outermost.find(|&index| self.is_one_of(index, &verbs)))
            .filter(|&verb| self.is_one_of(verb, &["SELECT"]))?;
        // After a fault, the next statement may be among the tokens.
        let into = (outermost.find(|&index| self.is_one_of(index, &["INTO", "INSERT"])))
            .filter(|&index| self.is_one_of(index, &["INTO"]))?;
        // Any of these may also be the table's name.
        let is_modifier = |index| {
            self.is_one_of(
                index,
                &["GLOBAL", "LOCAL", "TEMP", "TEMPORARY", "UNLOGGED", "TABLE"],
            ) && matches!(self.token(index + 1), Token::Word(_))
                && !self.is_one_of(index + 1, &["FROM"])
        };
        let name = (into + 1..self.at).find(|&index| !is_modifier(index))?;
        let is_file =
            self.is_one_of(name, &["OUTFILE", "DUMPFILE"]) && !self.is_one_of(name + 1, &["FROM"]);
        if is_file || bare_text(self.token(name)).is_some_and(|word| word.starts_with('@')) {
            return None;
        }
        let is_temporary = (into..name).any(|index| self.is_one_of(index, &["TEMP", "TEMPORARY"]));
        let head = CreateTableBuilder::new(self.name_at(name)?.0).temporary(is_temporary);
        Some(Change::SelectInto(Box::new(head.build())))
    }
}
