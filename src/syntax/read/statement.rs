//! Counts statements, and skips a bad one so that it does not hide the next.

use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Location, Token};

use super::failure::Expected;
use super::matcher::{Mark, Matcher};
use super::tokens::{bare_text, keyword};
use super::{Context, MAX_FAILURES, MAX_NESTING, Purpose, too_deep};
use crate::syntax::Verdict;
use crate::syntax::grammar::{Node, Primitive, RuleId, TokenClass};
use crate::syntax::split::VARIABLE_FILL;

impl<'a> Matcher<'a> {
    /// Matches all the tokens against `rule`. Unless that counts statements, it counts as one.
    pub fn whole(mut self, rule: RuleId) {
        let (statements, findings) = (self.tally.statements(), self.tally.findings.len());
        let matched = self.rule(rule) && self.matches(&Node::Primitive(Primitive::End));
        if !matched {
            self.report_failure(0, findings);
        } else if self.tally.statements() == statements
            && rule == self.context.reader.rules.directive
        {
            self.count(0, 0);
        }
    }

    pub fn statement(&mut self, node: &'a Node) -> bool {
        self.next_token();
        if self.context.depth > MAX_NESTING {
            return self.give_up(too_deep());
        }
        if self.failures >= MAX_FAILURES {
            return self.give_up(format!(
                "the rest of this batch or body was not read, after {MAX_FAILURES} errors"
            ));
        }
        let (start, marks, findings) = (self.at, self.marks.len(), self.tally.findings.len());
        let tables = self.tally.tables.len();
        self.failure.restart(start);
        self.context.depth += 1;
        let mut matched = self.matches(node);
        self.context.depth -= 1;
        if self.context.reader.purpose == Purpose::Tables && self.defines_routine(start) {
            self.tally.tables.truncate(tables);
            self.tally.findings.truncate(findings);
            // Where the grammar lost its way, the rest of the batch is the routine's body.
            if !matched && !self.failure.is_fatal && self.context.depth == 0 {
                (self.at, matched) = (self.length, true);
            }
        }
        if matched {
            self.count(start, marks);
        } else if self.failure.is_fatal || start >= self.length {
            return false;
        } else {
            self.report_failure(start, findings);
            self.skip_failed(start);
            // The query may be valid all the same, and its table must not go unnoticed.
            if self.context.reader.purpose == Purpose::Tables
                && let Some(change) = self.selected_into(start)
            {
                self.keep(start, change);
            }
        }
        self.marks.truncate(marks);
        self.failure.restart(self.at);
        true
    }

    pub fn header(&mut self, inside: &'a Node, end: &'a Node) -> bool {
        let start = self.at;
        if self.matches(inside) && self.matches(end) {
            return true;
        }
        let failed_at = self.failure.at;
        self.at = failed_at.max(start);
        while !self.comes_next(end) {
            if self.failure.is_fatal || matches!(self.next_token(), Token::SemiColon | Token::EOF) {
                return false;
            }
            self.at += 1;
        }
        self.report_failure(start, self.tally.findings.len());
        self.failure.restart(self.at);
        self.matches(end)
    }

    pub fn body(&mut self, rule: RuleId, patch: RuleId) -> bool {
        let (code, opening) = match self.next_token() {
            Token::DollarQuotedString(quoted) => (
                quoted.value.clone(),
                2 + quoted.tag.as_ref().map_or(0, |tag| tag.chars().count()),
            ),
            Token::SingleQuotedString(inside) => (inside.replace("''", "'"), 1),
            _ => return self.expected(Expected::Primitive(Primitive::Token(TokenClass::String))),
        };
        let quote = self.location(self.at);
        let start = Location::new(quote.line, quote.column + opening as u64);
        Context {
            is_cut: false,
            ..self.context
        }
        .read_code(&code, start, rule, patch, self.tally);
        self.at += 1;
        true
    }

    fn count(&mut self, start: usize, marks: usize) {
        if self.context.reader.purpose == Purpose::Tables {
            self.keep_if_about_tables(start, marks);
        }
        if !self.marks[marks..]
            .iter()
            .any(|mark| matches!(mark, Mark::Unchecked))
        {
            self.tally.ok += 1;
            return;
        }
        let head: Vec<_> = (start..self.at.min(start + 3))
            .map_while(|index| bare_text(self.token(index)))
            .collect();
        let message = format!(
            "the grammar does not cover this form of {}",
            crate::error::shown(&head.join(" "))
        );
        self.tally
            .report(Verdict::Unchecked, self.location(start), message);
    }

    /// `findings` is how many there were when the statement at `start` began.
    fn report_failure(&mut self, start: usize, findings: usize) {
        if self.context.reader.purpose == Purpose::Tables && !self.could_hide_table(start) {
            self.tally.ok += 1;
            return;
        }
        self.failures += 1;
        let (location, message) = self.fault(start);
        let at = self.failure.at;
        // A block that has lost a statement to an error may well have lost its end with it.
        let follows_error = self.tally.findings[findings..]
            .iter()
            .any(|finding| finding.verdict == Verdict::Error);
        let is_at_cut = self.context.is_cut && location >= self.end;
        if !self.failure.is_fatal
            && (is_at_cut || follows_error && (at >= self.length || self.is_after_end(at)))
        {
            return;
        }
        let wants_tables = self.context.reader.purpose == Purpose::Tables;
        match self.excuse(start).filter(|_| self.is_balanced(start)) {
            Some(excuse) if !wants_tables => {
                self.tally.report(Verdict::Unchecked, location, excuse)
            }
            Some(_) if !self.could_hide_table(start + 1) && self.keep_unread(start) => {}
            _ => self.tally.report(Verdict::Error, location, message),
        }
    }

    /// Why the failure of the statement at `start` need not be the script's fault.
    fn excuse(&mut self, start: usize) -> Option<&'static str> {
        let at = self.failure.at;
        if self.failure.is_fatal {
            return None;
        }
        let mut near = start.max(at.saturating_sub(1))..=at;
        if self.context.piece.has_branches
            || near.any(|index| self.is_client_variable(self.token(index)))
        {
            return Some("what stands here depends on the client's variables");
        }
        let clause = self.context.reader.rules.uncovered_clause;
        let is_in_clause = (start..=at).any(|index| {
            self.probe(index, |probe| {
                // What follows a closed bracket is no part of the clause.
                probe.rule(clause)
                    && probe.at
                        >= at
                            + usize::from(*probe.token(probe.at.saturating_sub(1)) == Token::RParen)
            })
        });
        is_in_clause.then_some("the grammar does not cover this clause")
    }

    fn is_after_end(&self, index: usize) -> bool {
        index > 0 && keyword(self.token(index - 1)) == Keyword::END
    }

    pub fn is_client_variable(&self, token: &Token) -> bool {
        let is_filled = |word: &str| {
            word.as_bytes()
                .windows(2)
                .any(|pair| pair == [VARIABLE_FILL; 2])
        };
        self.context.piece.has_variables
            && matches!(token, Token::Word(word) if is_filled(&word.value))
    }
}
