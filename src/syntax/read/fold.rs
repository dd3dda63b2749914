//! Reads a long list of expressions one item at a time. The tree of a statement over a thousand
//! columns would take hundreds of megabytes.

use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::Token;

use super::matcher::{Mark, Matcher};
use super::patch::edited;
use super::skip::{bracket_step, case_step};
use super::tokens::{Tokens, keyword};
use crate::syntax::grammar::Fragment;

/// Code of fewer bytes is read whole.
pub const LONG_CODE: usize = 50_000;

/// Can be nothing but an expression, unlike a lone literal or anything in brackets.
const STAND_IN: &str = "0 + 0";

/// A longer item is taken for a list itself.
const LONGEST_ITEM: usize = 1000;

impl Matcher<'_> {
    /// The tokens, with a stand-in for each item that is a valid expression. If these are valid, so
    /// is the whole. If not, the whole may still be, as where an item only looks like a call.
    pub fn folded(mut self) -> Tokens {
        let mut marks = Vec::new();
        while self.at < self.length && !self.failure.is_fatal {
            let start = self.at;
            match self.item_end(start) {
                Some(end) if self.stock(Fragment::Expr) && self.at == end => {
                    marks.extend([Mark::Insert(start, STAND_IN), Mark::Drop(start..end)]);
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
