//! Finds the end of a statement that was not parsed.

use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::Token;

use super::failure::Expected;
use super::matcher::Matcher;
use super::tokens::{bare_text, keyword};

impl Matcher<'_> {
    pub fn is_balanced(&mut self, start: usize) -> bool {
        // A first word may be one at which reading resumes.
        let after_first = start + usize::from(bracket_step(self.token(start)) == 0);
        self.probe(after_first, Self::skip_unchecked)
    }

    /// Skips to the statement's end, and holds if the brackets on the way are balanced.
    pub fn skip_unchecked(&mut self) -> bool {
        let resume = self
            .context
            .reader
            .rules
            .node(self.context.reader.rules.resume);
        let (mut open, mut cases) = (Vec::new(), 0);
        while !matches!(self.next_token(), Token::SemiColon | Token::EOF) {
            if open.is_empty() && cases == 0 && self.comes_next(resume) {
                break;
            }
            cases = (cases + case_step(self.token(self.at))).max(0);
            match (self.token(self.at), bracket_step(self.token(self.at))) {
                (Token::LParen, _) => open.push(")"),
                (Token::LBracket, _) => open.push("]"),
                (Token::LBrace, _) => open.push("}"),
                (close, -1) if open.last().copied() == bare_text(close).as_deref() => {
                    _ = open.pop()
                }
                (_, -1) => {
                    return self.expected(
                        open.last()
                            .map_or(Expected::Other, |close| Expected::Text(close)),
                    );
                }
                _ => {}
            }
            self.at += 1;
        }
        open.last()
            .is_none_or(|close| self.expected(Expected::Text(close)))
    }

    /// Moves past the failure to the next `;`, or to what surely starts a statement.
    pub fn skip_failed(&mut self, start: usize) {
        let resume = self
            .context
            .reader
            .rules
            .node(self.context.reader.rules.resume);
        let earliest = self.failure.at.max(start + 1);
        let (mut brackets, mut cases) = (0, 0);
        self.at = start;
        while self.at < self.length {
            let at = self.at;
            let token = self.token(at);
            if *token == Token::SemiColon && at + 1 >= earliest {
                self.at += 1;
                return;
            }
            let (is_outside, is_fence) = (brackets <= 0 && cases == 0, *token == Token::EOF);
            (brackets, cases) = (
                brackets + bracket_step(token),
                (cases + case_step(token)).max(0),
            );
            if at + usize::from(is_fence) >= earliest
                && (is_outside || is_fence)
                && self.comes_next(resume)
            {
                return;
            }
            self.at += 1;
        }
    }
}

pub fn bracket_step(token: &Token) -> isize {
    match token {
        Token::LParen | Token::LBracket | Token::LBrace => 1,
        Token::RParen | Token::RBracket | Token::RBrace => -1,
        _ => 0,
    }
}

pub fn case_step(token: &Token) -> isize {
    match keyword(token) {
        Keyword::CASE => 1,
        Keyword::END => -1,
        _ => 0,
    }
}
