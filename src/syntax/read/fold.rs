//! Reads a long list of expressions one item at a time. The tree of a statement over a thousand
//! columns would take hundreds of megabytes.

use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::Token;

use super::matcher::{Mark, Matcher};
use super::patch::edited;
use super::skip::{bracket_step, case_step};
use super::tokens::{Tokens, keyword};
use crate::syntax::grammar::Fragment;

/// Fewer tokens than this are read whole.
pub const MANY_TOKENS: usize = 10_000;

/// A longer item is taken for a list itself.
const LONGEST_ITEM: usize = 1000;

impl Matcher<'_> {
    /// The tokens, with `NULL` for each item that has been read and found valid. Only an expression
    /// can stand where `NULL` does, so the rest is valid only if the whole is.
    pub fn folded(mut self) -> Tokens {
        let mut marks = Vec::new();
        while self.at < self.length && !self.failure.is_fatal {
            let start = self.at;
            match self.item_end(start) {
                Some(end) if self.stock(Fragment::Expr) && self.at == end => {
                    marks.extend([Mark::Insert(start, "NULL"), Mark::Drop(start..end)]);
                }
                _ => self.at = start + 1,
            }
        }
        let stock = self.context.reader.stock();
        Tokens {
            list: edited(self.parser.into_tokens(), 0, &marks, stock),
            end: self.end,
        }
    }

    /// Where a `CASE` or a call of calls ends, if it is a whole item after a comma.
    fn item_end(&self, start: usize) -> Option<usize> {
        let is_case = keyword(self.token(start)) == Keyword::CASE;
        let is_call =
            matches!(self.token(start), Token::Word(_)) && *self.token(start + 1) == Token::LParen;
        if *self.token(start.checked_sub(1)?) != Token::Comma || !(is_case || is_call) {
            return None;
        }
        let (mut depth, mut is_nested) = (0, is_case);
        let last = (start + usize::from(!is_case)..start + LONGEST_ITEM).find(|&index| {
            depth += bracket_step(self.token(index)) + case_step(self.token(index));
            is_nested |= depth > 1;
            depth == 0
        })?;
        let next = self.token(last + 1);
        let is_whole = matches!(next, Token::Comma | Token::RParen) || keyword(next) == Keyword::AS;
        (is_nested && is_whole).then_some(last + 1)
    }
}
