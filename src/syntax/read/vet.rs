//! Holds what the stock parser has read to what the grammar allows.

use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Span, Token};

use super::failure::Expected;
use super::matcher::Matcher;
use super::tokens::{bare_text, is_literal, keyword};
use crate::error::shown;
use crate::syntax::grammar::{Role, RuleId};
use crate::syntax::tree::{Part, Parts};

/// A token's index, and what is wrong there.
type Fault = (usize, String);

impl Matcher<'_> {
    /// Whether the engine allows all `parts`, which were read from `start` up to the current place.
    pub fn allows(&mut self, start: usize, parts: Parts) -> bool {
        let Some((index, message)) = self.first_fault(start, parts) else {
            return true;
        };
        self.at = index;
        self.expected(Expected::Fault(message))
    }

    fn first_fault(&mut self, start: usize, parts: Parts) -> Option<Fault> {
        let rules = self.context.reader.rules;
        let mut is_name = vec![false; self.at.saturating_sub(start)];
        let mut last = Span::empty();
        for part in parts {
            let fault = match part {
                Part::Leaf(span) => {
                    last = span;
                    continue;
                }
                Part::Name(role, span) => {
                    last = span;
                    self.index_of(start, span).and_then(|index| {
                        is_name[index - start] = true;
                        self.name_fault(role, index)
                    })
                }
                Part::Form(form) if rules.is_foreign(&form) => self.form_fault(start, &form, last),
                Part::Form(_) => continue,
            };
            if fault.is_some() {
                return fault;
            }
        }
        (start..self.at)
            .filter(|index| !is_name[index - start])
            .find_map(|index| self.token_fault(index))
    }

    /// Whether the word at `index` may have that role.
    pub fn may_be(&mut self, role: Role, index: usize) -> bool {
        let rule = self.context.reader.rules.of_role(role);
        self.probe(index, |probe| probe.rule(rule))
    }

    /// The form of the literal at `index`, if the engine lacks it.
    pub fn foreign_literal(&self, index: usize) -> Option<&'static str> {
        let token = self.parser.token_at(index);
        let width = || {
            token
                .span
                .end
                .column
                .saturating_sub(token.span.start.column)
        };
        let form = match &token.token {
            Token::NationalStringLiteral(_) => "N before a string",
            Token::DollarQuotedString(_) => "a string in dollar quotes",
            Token::Number(_, true) => "L after a number",
            // Only its width tells `X'01'` from `0x01`.
            Token::HexStringLiteral(digits) if width() == digits.len() as u64 + 3 => {
                "X before a string"
            }
            _ => return None,
        };
        self.context.reader.rules.is_foreign(form).then_some(form)
    }

    fn token_fault(&mut self, index: usize) -> Option<Fault> {
        let rules = self.context.reader.rules;
        let before = self.token(index.wrapping_sub(1));
        if is_literal(self.token(index)) {
            self.foreign_literal(index).map(|form| (index, lacks(form)))
        } else if *before == Token::Period || keyword(before) == Keyword::REFERENCES {
            None
        } else if has_own_node(self.token(index)) && *self.token(index + 1) == Token::LParen {
            self.objection(rules.call, index)
        } else {
            self.objection(rules.clause, index)
        }
    }

    /// What `rule` has to say against the tokens from `index` on.
    fn objection(&mut self, rule: RuleId, index: usize) -> Option<Fault> {
        self.objection = None;
        self.probe(index, |probe| probe.rule(rule));
        let objection = self.objection?;
        let message = format!("{} {objection}", shown(&self.token(index).to_string()));
        // A client's variable may stand for what is missing, and a fault at one is excused.
        let variable = (index..self.at).find(|&index| self.is_client_variable(self.token(index)));
        Some((variable.unwrap_or(index), message))
    }

    fn name_fault(&mut self, role: Role, index: usize) -> Option<Fault> {
        if !matches!(self.token(index), Token::Word(_)) {
            return None;
        }
        if matches!(role, Role::Function | Role::Predicate | Role::Chooser)
            && let Some(fault) = self.objection(self.context.reader.rules.call, index)
        {
            return Some(fault);
        }
        let is_after_as = matches!(role, Role::ColumnAlias | Role::TableAlias)
            && keyword(self.token(index.wrapping_sub(1))) == Keyword::AS;
        if self.may_be(role, index - usize::from(is_after_as))
            || self.is_client_variable(self.token(index))
        {
            return None;
        }
        let word = shown(&self.token(index).to_string());
        let message = match role {
            Role::Type => format!("expected a type, found {word}"),
            Role::Hint => format!("{word} is not a table hint"),
            Role::Function | Role::Chooser => {
                format!("{word} is not a function, or does not take these arguments")
            }
            Role::Predicate => format!("expected a condition, but {word} gives a value"),
            _ => format!("unexpected keyword {word}; if it is a name, quote it"),
        };
        Some((index, message))
    }

    fn form_fault(&self, start: usize, form: &str, last: Span) -> Option<Fault> {
        let last = self.index_of(start, last).unwrap_or(start);
        let first_word = form
            .split(' ')
            .next()
            .filter(|word| !word.contains(char::is_lowercase));
        let is_first_word = |&index: &usize| {
            let found = bare_text(self.token(index));
            found
                .zip(first_word)
                .is_some_and(|(found, word)| found.eq_ignore_ascii_case(word))
        };
        let index = (last..self.at).find(is_first_word).unwrap_or(last);
        // A client's variable may stand for a whole condition or clause.
        (!self.is_client_variable(self.token(index))).then(|| (index, lacks(form)))
    }

    /// The token at `span`, unless a patch made it up.
    fn index_of(&self, start: usize, span: Span) -> Option<usize> {
        let (mut low, mut high) = (start, self.at);
        while low < high {
            let middle = low.midpoint(high);
            if self.parser.token_at(middle).span.end < span.end {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        (span.start < span.end && low < self.at && self.parser.token_at(low).span == span)
            .then_some(low)
    }
}

fn lacks(form: &str) -> String {
    format!("this dialect does not allow {form} here")
}

/// Whether the stock parser's tree may hold a call of this function without its name.
fn has_own_node(token: &Token) -> bool {
    use Keyword::{
        CAST, CEIL, CONVERT, EXTRACT, FLOOR, OVERLAY, POSITION, SUBSTR, SUBSTRING, TRIM, TRY_CAST,
        TRY_CONVERT,
    };
    matches!(
        keyword(token),
        CAST | CEIL
            | CONVERT
            | EXTRACT
            | FLOOR
            | OVERLAY
            | POSITION
            | SUBSTR
            | SUBSTRING
            | TRIM
            | TRY_CAST
            | TRY_CONVERT
    )
}
