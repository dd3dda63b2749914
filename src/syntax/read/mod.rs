//! Reads one piece of a script: tokens, then patches, then statements.

mod change;
mod failure;
mod fold;
mod locate;
mod matcher;
mod namespace;
mod patch;
mod rename;
mod select_into;
mod skip;
mod statement;
mod stock;
mod tables;
mod tokens;
mod vet;

use sqlparser::dialect::Dialect;
use sqlparser::tokenizer::Location;

use super::grammar::{RuleId, Rules};
use super::split::{Kind, Piece};
use super::{Syntax, Tally, Verdict};
use crate::Result;
pub use change::{Change, Object, TableStatement};
use fold::LONG_CODE;
use matcher::Matcher;
use tokens::Tokens;

/// The deepest nesting of brackets, `CASE`, joins or blocks.
const MAX_NESTING: usize = 200;

/// The most tokens in one piece that is validated. Each takes 88 bytes, and its tree more.
const MAX_TOKENS: usize = 2_000_000;

/// The most statements of one piece that may fail before the rest is given up.
const MAX_FAILURES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Validate,
    /// Also print all that the stock parser reads, and compare it with what was written.
    RoundTrip,
    /// Keep the trees of table definitions, and mind no other statement's faults.
    Tables,
}

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    syntax: &'a dyn Syntax,
    rules: &'a Rules,
    purpose: Purpose,
}

/// What the matcher needs to know besides the tokens.
#[derive(Clone, Copy)]
struct Context<'a> {
    reader: Reader<'a>,
    piece: &'a Piece,
    /// Whether the tokens stop short, at a quote that is never closed.
    is_cut: bool,
    /// How many statements the tokens are inside.
    depth: usize,
}

impl<'a> Reader<'a> {
    pub fn new(syntax: &'a dyn Syntax, purpose: Purpose) -> Result<Self> {
        Ok(Self {
            syntax,
            rules: syntax.grammar().rules()?,
            purpose,
        })
    }

    pub fn read(self, piece: &Piece, script: &str, tally: &mut Tally) {
        if self.purpose != Purpose::RoundTrip && piece.tokens > MAX_TOKENS {
            let message = format!(
                "this statement or batch is over the limit of {MAX_TOKENS} tokens; split it"
            );
            return tally.report(Verdict::Error, piece.start, message);
        }
        let mut code = piece.code(script);
        // Bytes that were not UTF-8 are most likely letters of a legacy code page, as names may hold.
        if self.purpose == Purpose::Validate && code.contains(char::REPLACEMENT_CHARACTER) {
            code = code.replace(char::REPLACEMENT_CHARACTER, "ÿ").into();
        }
        let context = Context {
            reader: self,
            piece,
            is_cut: piece.unclosed.is_some(),
            depth: 0,
        };
        match piece.kind {
            Kind::Finding(verdict, message) => tally.report(verdict, piece.start, message),
            Kind::Sql => context.read_code(
                &code,
                piece.start,
                self.rules.script,
                self.rules.patch,
                tally,
            ),
            Kind::Directive { is_sql: true } => {
                context.read_code(
                    &code,
                    piece.start,
                    self.rules.directive,
                    self.rules.patch,
                    tally,
                );
            }
            Kind::Directive { is_sql: false } => {
                Matcher::new(context, Tokens::of_command(&code, piece.start), tally)
                    .whole(self.rules.directive);
            }
        }
        let is_reported = |start: Location| {
            tally.findings.iter().any(|found| {
                found.verdict == Verdict::Error
                    && (found.line, found.column) == (start.line, start.column)
            })
        };
        if let Some((start, what)) = piece.unclosed.filter(|&(start, _)| !is_reported(start)) {
            tally.report(
                Verdict::Error,
                start,
                format!("this {what} is never closed"),
            );
        }
    }

    fn stock(self) -> &'a dyn Dialect {
        self.syntax.stock()
    }
}

impl Context<'_> {
    fn read_code(
        self,
        code: &str,
        start: Location,
        rule: RuleId,
        patch: RuleId,
        tally: &mut Tally,
    ) {
        let read = |folds: bool, tally: &mut Tally| {
            let (mut tokens, fault) = Tokens::of_sql(self.reader.stock(), code, start);
            tokens.demote_keywords(self.reader.rules);
            if let Some(delimiter) = self.piece.delimiter.filter(|_| self.depth == 0) {
                tokens.end = delimiter;
            }
            let mut context = self;
            context.is_cut |= fault.is_some();
            match tokens.stack_needed(self.reader.purpose) {
                Ok(stack) => stacker::maybe_grow(stack, stack + (1 << 20), || {
                    let mut tokens = Matcher::new(context, tokens, tally).patched(patch);
                    if folds {
                        tokens = Matcher::new(context, tokens, tally).folded();
                    }
                    Matcher::new(context, tokens, tally).whole(rule);
                }),
                Err((at, message)) => tally.report(Verdict::Error, at, message),
            }
            if let Some((at, message)) = fault {
                tally.report(Verdict::Error, at, message);
            }
        };
        if self.reader.purpose == Purpose::RoundTrip && code.len() > LONG_CODE {
            let mut trial = Tally::default();
            read(true, &mut trial);
            if trial.findings.is_empty() {
                return;
            }
        }
        read(false, tally);
    }
}

fn too_deep() -> String {
    format!("this is nested deeper than the limit of {MAX_NESTING} levels")
}
