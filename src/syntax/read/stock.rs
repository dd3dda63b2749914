//! Hands a part of a statement to the stock parser.

use std::fmt::Display;

use sqlparser::ast::{Expr, TableConstraint};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Location, Token};

use super::failure::Expected;
use super::matcher::Matcher;
use super::tokens::{Tokens, is_literal, keyword, lower_first};
use super::{Purpose, too_deep};
use crate::error::shown;
use crate::syntax::grammar::{Fragment, Role};
use crate::syntax::tree::{Parts, Wanted};

impl<'a> Matcher<'a> {
    pub fn stock(&mut self, fragment: Fragment) -> bool {
        let (first, second) = (self.token(self.at), self.token(self.at + 1));
        match fragment {
            // A literal alone has no structure to read or to lose, and dumps hold little else.
            Fragment::Expr
                if is_literal(first)
                    && matches!(second, Token::Comma | Token::RParen)
                    && self.foreign_literal(self.at).is_none() =>
            {
                self.at += 1;
                true
            }
            Fragment::Expr => self.expr(Parser::parse_expr, Wanted::Value),
            Fragment::Condition => self.expr(Parser::parse_expr, Wanted::Condition),
            Fragment::Operand => self.expr(|parser| parser.parse_subexpr(u8::MAX), Wanted::Value),
            Fragment::Statement => {
                self.parse(Parser::parse_statement, |parts, tree| parts.statement(tree))
            }
            Fragment::Query => self.parse(Parser::parse_query, |parts, tree| parts.query(tree)),
            Fragment::Type => {
                self.parse(Parser::parse_data_type, |parts, tree| parts.data_type(tree))
            }
            Fragment::Table => {
                self.may_start(Role::Table)
                    && self.parse(Parser::parse_table_and_joins, |parts, tree| {
                        parts.table(tree)
                    })
            }
            Fragment::Factor => {
                self.may_start(Role::Table)
                    && self.parse(Parser::parse_table_factor, |parts, tree| parts.factor(tree))
            }
            Fragment::SelectItem => self.parse(Parser::parse_select_item, |parts, tree| {
                parts.select_item(tree)
            }),
            Fragment::Constraint => self.parse(constraint, |_, _| {}),
        }
    }

    fn expr(
        &mut self,
        method: fn(&mut Parser<'a>) -> Result<Expr, ParserError>,
        wanted: Wanted,
    ) -> bool {
        self.may_start(Role::Value) && self.parse(method, |parts, tree| parts.expr(tree, wanted))
    }

    /// The stock parser would take any keyword for a name, and fail somewhere further on.
    fn may_start(&mut self, role: Role) -> bool {
        let (first, second) = (self.token(self.at), self.token(self.at + 1));
        !self.is_reserved(first) || starts_value(first, second) || self.may_be(role, self.at)
    }

    pub fn seek(&mut self, index: usize) {
        while self.parser.index() < index {
            self.parser.advance_token();
        }
        while self.parser.index() > index {
            self.parser.prev_token();
        }
    }

    fn parse<T: Display>(
        &mut self,
        method: impl FnOnce(&mut Parser<'a>) -> Result<T, ParserError>,
        list: impl for<'t> FnOnce(&mut Parts<'t>, &'t T),
    ) -> bool {
        self.seek(self.at);
        match method(&mut self.parser) {
            Ok(tree) => {
                let start = std::mem::replace(&mut self.at, self.parser.index().min(self.length));
                let purpose = self.context.reader.purpose;
                if !self.is_probing && purpose != Purpose::Tables {
                    let mut parts = Parts::new();
                    list(&mut parts, &tree);
                    if !self.allows(start, parts) {
                        return false;
                    }
                }
                purpose != Purpose::RoundTrip || self.prints_alike(start, &tree.to_string())
            }
            Err(error) => self.stock_failed(error),
        }
    }

    fn prints_alike(&mut self, start: usize, printed: &str) -> bool {
        let (printed, _) =
            Tokens::of_sql(self.context.reader.stock(), printed, Location::new(1, 1));
        let printed = |index: usize| {
            printed
                .list
                .get(index - start)
                .map_or(&Token::EOF, |token| &token.token)
        };
        let written = |index: usize| {
            if index < self.at {
                self.token(index)
            } else {
                &Token::EOF
            }
        };
        let Some(index) = (start..=self.at).find(|&index| !is_same(written(index), printed(index)))
        else {
            return true;
        };
        let [written, printed] = [written(index), printed(index)].map(|token| match token {
            Token::EOF => "nothing".to_owned(),
            token => shown(&token.to_string()),
        });
        self.at = index;
        self.expected(Expected::Fault(format!(
            "sqlparser prints {printed} where {written} was written"
        )))
    }

    /// Notes the stock parser's error, whose place is only to be had from its text.
    pub fn stock_failed(&mut self, error: ParserError) -> bool {
        let (ParserError::ParserError(message) | ParserError::TokenizerError(message)) = error
        else {
            return self.give_up(too_deep());
        };
        if self.is_probing {
            return false;
        }
        let (message, index) = match split_location(&message) {
            Some((message, location)) => (message, self.index_at(location)),
            None if message.ends_with("found: EOF") => (&*message, self.length),
            None => (&*message, self.parser.index().clamp(self.at, self.length)),
        };
        let wanted = message
            .strip_prefix("Expected: ")
            .and_then(|rest| rest.split_once(", found: "));
        let expected = match wanted {
            Some((wanted, _)) => Expected::Stock(wanted.to_owned()),
            None => Expected::Fault(lower_first(message)),
        };
        self.expected_at(index, expected);
        false
    }

    fn index_at(&self, location: Location) -> usize {
        (self.at..self.length)
            .find(|&index| self.location(index) >= location)
            .unwrap_or(self.length)
    }
}

fn constraint(parser: &mut Parser) -> Result<TableConstraint, ParserError> {
    match parser.parse_optional_table_constraint()? {
        Some(constraint) => Ok(constraint),
        None => parser.expected_ref("a constraint", parser.peek_token_ref()),
    }
}

fn split_location(message: &str) -> Option<(&str, Location)> {
    let (message, place) = message.rsplit_once(" at Line: ")?;
    let (line, column) = place.split_once(", Column: ")?;
    Some((
        message,
        Location::new(line.parse().ok()?, column.parse().ok()?),
    ))
}

/// Whether a reserved word may stand first in a value all the same, as `LEFT` does in `LEFT(a, 1)`.
fn starts_value(word: &Token, next: &Token) -> bool {
    use Keyword::{ARRAY, BINARY, CASE, FALSE, INTERVAL, LATERAL, NOT, NULL, TRUE};
    *next == Token::LParen
        || matches!(
            keyword(word),
            ARRAY | BINARY | CASE | FALSE | INTERVAL | LATERAL | NOT | NULL | TRUE
        )
}

fn is_same(written: &Token, printed: &Token) -> bool {
    match (written, printed) {
        (Token::Word(written), Token::Word(printed))
            if written.quote_style.or(printed.quote_style).is_none() =>
        {
            written.value.eq_ignore_ascii_case(&printed.value)
        }
        _ => written == printed,
    }
}
