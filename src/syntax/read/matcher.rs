//! Matches tokens against a grammar's rules.

use std::ops::Range;

use sqlparser::parser::{Parser, ParserOptions};
use sqlparser::tokenizer::{Location, Token, TokenWithSpan};

use super::failure::{Expected, Failure};
use super::tokens::{Tokens, bare_text, initial, string};
use super::{Context, MAX_NESTING, too_deep};
use crate::syntax::Tally;
use crate::syntax::grammar::{Node, Primitive, RuleId, Starts, TokenClass};

/// The most rules, or stock methods, that one level of nesting takes.
const CALLS_PER_LEVEL: usize = 8;

/// What a match has noted. It is forgotten if the match is given up.
pub enum Mark {
    Drop(Range<usize>),
    Insert(usize, &'static str),
    Fence(usize),
    Misplaced(usize),
    Unchecked,
    Essential,
}

pub struct Matcher<'a> {
    pub context: Context<'a>,
    /// Owns the tokens. It is moved to `at` only when it is to read something.
    pub parser: Parser<'a>,
    pub length: usize,
    pub end: Location,
    pub at: usize,
    pub marks: Vec<Mark>,
    pub failure: Failure<'a>,
    /// Whether a mismatch is only an answer, as in a look ahead, and so no cause for a message.
    pub is_probing: bool,
    /// The first message that a probe has reached.
    pub objection: Option<&'static str>,
    calls: usize,
    /// How many statements have failed.
    pub failures: usize,
    pub tally: &'a mut Tally,
}

impl<'a> Matcher<'a> {
    pub fn new(context: Context<'a>, tokens: Tokens, tally: &'a mut Tally) -> Self {
        Self {
            context,
            length: tokens.list.len(),
            end: tokens.end,
            parser: Self::parser(context, tokens.list),
            at: 0,
            marks: Vec::new(),
            failure: Failure::default(),
            is_probing: false,
            objection: None,
            calls: 0,
            failures: 0,
            tally,
        }
    }

    pub fn parser(context: Context<'a>, tokens: Vec<TokenWithSpan>) -> Parser<'a> {
        let stock = context.reader.stock();
        Parser::new(stock)
            .with_options(
                ParserOptions::new()
                    .with_unescape(false)
                    .with_trailing_commas(stock.supports_trailing_commas()),
            )
            .with_recursion_limit(MAX_NESTING * CALLS_PER_LEVEL / 2)
            .with_tokens_with_locations(tokens)
    }

    pub fn token(&self, index: usize) -> &Token {
        &self.parser.token_at(index).token
    }

    pub fn location(&self, index: usize) -> Location {
        if index < self.length {
            self.parser.token_at(index).span.start
        } else {
            self.end
        }
    }

    /// Whether no space stands before the token at `index`.
    pub fn touches(&self, index: usize) -> bool {
        (1..self.length).contains(&index)
            && self.parser.token_at(index - 1).span.end == self.location(index)
    }

    pub fn starts_line(&self, index: usize) -> bool {
        index == 0 || self.parser.token_at(index - 1).span.end.line < self.location(index).line
    }

    /// Steps over fences, which only the stock parser is to see.
    pub fn next_token(&mut self) -> &Token {
        while self.at < self.length && matches!(self.token(self.at), Token::EOF) {
            self.at += 1;
        }
        self.token(self.at)
    }

    /// On a mismatch the place is left wherever it was reached.
    pub fn matches(&mut self, node: &'a Node) -> bool {
        match node {
            Node::Keyword(keyword) => self.text(keyword, str::eq_ignore_ascii_case),
            Node::Symbol(symbol) => self.text(symbol, |found, symbol| found == symbol),
            Node::Spelled(text) => {
                let found = match self.next_token() {
                    Token::Word(word) => Some(&*word.value),
                    other => string(other),
                };
                let fits = found.is_some_and(|found| found.eq_ignore_ascii_case(text));
                self.take_if(fits) || self.expected(Expected::Text(text))
            }
            Node::Primitive(primitive) => {
                self.primitive(*primitive) || self.expected(Expected::Primitive(*primitive))
            }
            Node::Rule(rule) => self.rule(*rule),
            Node::Sequence(nodes) => nodes.iter().all(|node| self.matches(node)),
            Node::Choice(choices) => self.choice(node, choices),
            Node::Optional(node) => self.attempt(node).is_some(),
            Node::Repeated(node) => loop {
                let before = self.at;
                match self.attempt(node) {
                    Some(true) if self.at > before => {}
                    tried => break tried.is_some(),
                }
            },
            Node::List(node) => loop {
                if !self.matches(node) {
                    break false;
                }
                if !self.text(",", |found, comma| found == comma) {
                    break true;
                }
            },
            Node::Ahead(node) => self.comes_next(node) || self.expected(Expected::Start(node)),
            Node::NotAhead(node) => !self.comes_next(node) || self.expected(Expected::Other),
            Node::Statement(node) => self.statement(node),
            Node::Header { inside, end } => self.header(inside, end),
            Node::Body { rule, patch } => self.body(*rule, *patch),
            Node::Dropped(node) => {
                let start = self.at;
                self.matches(node) && self.mark(Mark::Drop(start..self.at))
            }
            Node::Fault(message) => {
                self.objection.get_or_insert(message);
                self.expected(Expected::Fault((*message).to_owned()))
            }
            Node::Inserted(text) => self.mark(Mark::Insert(self.at, text)),
        }
    }

    fn choice(&mut self, whole: &'a Node, choices: &'a [(Starts, Node)]) -> bool {
        let initial = initial(self.next_token());
        self.expected(Expected::Start(whole));
        let admitted = choices.iter().filter(|(starts, _)| starts.admits(initial));
        admitted
            .map(|(_, choice)| self.attempt(choice))
            .find(|tried| *tried != Some(false))
            == Some(Some(true))
    }

    /// Matches `node` or goes back. There is no going back past a statement that has been counted,
    /// which keeps the time linear; then the answer is `None`.
    pub fn attempt(&mut self, node: &'a Node) -> Option<bool> {
        let (at, marks, statements) = (self.at, self.marks.len(), self.tally.statements());
        if self.matches(node) {
            return Some(true);
        }
        (self.tally.statements() == statements && !self.failure.is_fatal).then(|| {
            self.at = at;
            self.marks.truncate(marks);
            false
        })
    }

    pub fn comes_next(&mut self, node: &'a Node) -> bool {
        self.probe(self.at, |probe| probe.matches(node))
    }

    /// Asks a question of the tokens from `index` on, and leaves no trace.
    pub fn probe(&mut self, index: usize, question: impl FnOnce(&mut Self) -> bool) -> bool {
        let (at, marks) = (std::mem::replace(&mut self.at, index), self.marks.len());
        let was_probing = std::mem::replace(&mut self.is_probing, true);
        let answer = question(self);
        (self.at, self.is_probing) = (at, was_probing);
        self.marks.truncate(marks);
        answer
    }

    pub fn rule(&mut self, rule: RuleId) -> bool {
        let rules = self.context.reader.rules;
        if self.calls > MAX_NESTING * CALLS_PER_LEVEL {
            return self.give_up(too_deep());
        }
        self.calls += 1;
        let matched = stacker::maybe_grow(512 << 10, 4 << 20, || self.matches(rules.node(rule)));
        self.calls -= 1;
        matched
    }

    fn text(&mut self, wanted: &'static str, same: fn(&str, &str) -> bool) -> bool {
        let fits =
            bare_text(self.next_token()).is_some_and(|found| match wanted.strip_suffix('*') {
                Some(start) if !start.is_empty() => found
                    .get(..start.len())
                    .is_some_and(|found| same(found, start)),
                _ => same(&found, wanted),
            });
        self.take_if(fits) || self.expected(Expected::Text(wanted))
    }

    fn primitive(&mut self, primitive: Primitive) -> bool {
        self.next_token();
        match primitive {
            Primitive::Stock(fragment) => self.stock(fragment),
            Primitive::Token(class) => self.take_if(self.is_of_class(self.token(self.at), class)),
            Primitive::Start => (0..self.at)
                .rev()
                .all(|index| matches!(self.token(index), Token::EOF | Token::SemiColon)),
            Primitive::End => self.at >= self.length,
            Primitive::NewLine => self.starts_line(self.at),
            Primitive::Touching => self.touches(self.at),
            Primitive::Unchecked => self.skip_unchecked() && self.mark(Mark::Unchecked),
            Primitive::Essential => self.mark(Mark::Essential),
            Primitive::Fence => self.mark(Mark::Fence(self.at)),
            Primitive::Misplaced => self.mark(Mark::Misplaced(self.at)),
            Primitive::Nothing => false,
        }
    }

    fn is_of_class(&self, token: &Token, class: TokenClass) -> bool {
        match (class, token) {
            (TokenClass::Name, Token::Word(_)) => !self.is_reserved(token),
            (TokenClass::Variable, Token::Word(word)) => {
                word.quote_style.is_none() && word.value.starts_with('@')
            }
            (TokenClass::Word | TokenClass::Argument, Token::Word(_)) => true,
            (TokenClass::Number | TokenClass::Argument, Token::Number(..)) => true,
            (TokenClass::String | TokenClass::Number, Token::Word(_)) => {
                self.is_client_variable(token)
            }
            (TokenClass::String, _) => string(token).is_some(),
            (TokenClass::Any, _) => *token != Token::EOF,
            _ => false,
        }
    }

    pub fn is_reserved(&self, token: &Token) -> bool {
        matches!(token, Token::Word(word) if word.quote_style.is_none() && self.context.reader.rules.is_reserved(&word.value))
    }

    fn take_if(&mut self, fits: bool) -> bool {
        self.at += usize::from(fits);
        fits
    }

    fn mark(&mut self, mark: Mark) -> bool {
        self.marks.push(mark);
        true
    }
}
