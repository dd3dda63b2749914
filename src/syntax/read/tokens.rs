//! A piece's tokens, without white space and with their places in the script.

use std::borrow::Cow;

use sqlparser::dialect::Dialect;
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Location, Token, TokenWithSpan, Tokenizer};

use super::{MAX_NESTING, Purpose, too_deep};
use crate::syntax::grammar::{Initial, Rules};
use crate::syntax::split::{after, scan};

/// The most operators between two semicolons. Each may add a level to the stock parser's tree.
const MAX_OPERATORS: usize = 200_000;

/// The most queries that are joined by `UNION` and the like. The tree of each takes kilobytes.
const MAX_UNIONS: usize = 20_000;

pub type Fault = (Location, String);

pub struct Tokens {
    pub list: Vec<TokenWithSpan>,
    /// The place after the last of them.
    pub end: Location,
}

impl Tokens {
    /// The tokens up to the first that cannot be read, and what is wrong with that one.
    pub fn of_sql(dialect: &dyn Dialect, code: &str, start: Location) -> (Self, Option<Fault>) {
        let moved = |at: Location| match at.line {
            0 | 1 => Location::new(start.line, start.column + at.column.saturating_sub(1)),
            line => Location::new(start.line + line - 1, at.column),
        };
        let mut list = Vec::new();
        let outcome = Tokenizer::new(dialect, code)
            .with_unescape(false)
            .tokenize_with_location_into_buf(&mut list);
        let fault = outcome.err().map(|error| {
            let at = list.last().map_or(start, |last| moved(last.span.end));
            (at, lower_first(&error.message))
        });
        list.retain_mut(|token| {
            token.span = moved(token.span.start).span_to(moved(token.span.end));
            !matches!(token.token, Token::Whitespace(_))
        });
        if dialect.supports_unicode_string_literal() && code.contains("&\"") {
            list = join_unicode_names(list);
        }
        (Self::new(list, start), fault)
    }

    /// A command's leading mark, name and arguments. One with an unclosed quote is a bare character.
    pub fn of_command(line: &str, mut at: Location) -> Self {
        let mark = usize::from(!line.starts_with(char::is_alphanumeric));
        let (mut list, mut rest) = (Vec::new(), line.trim_ascii_end());
        while !rest.is_empty() {
            let length = match list.len() {
                0 if mark > 0 => rest.ceil_char_boundary(mark),
                index if index == mark && scan::word(rest.as_bytes()) > 0 => {
                    scan::word(rest.as_bytes())
                }
                _ => scan::arguments(rest.as_bytes(), |byte| byte.is_ascii_whitespace()),
            };
            let (text, next) = (&rest[..length], rest[length..].trim_ascii_start());
            if !text.is_empty() {
                list.push(TokenWithSpan::at(argument(text), at, after(at, text)));
            }
            at = after(at, &rest[..rest.len() - next.len()]);
            rest = next;
        }
        Self::new(list, at)
    }

    fn new(list: Vec<TokenWithSpan>, start: Location) -> Self {
        Self {
            end: list.last().map_or(start, |last| last.span.end),
            list,
        }
    }

    /// Has the stock parser take for names those of its keywords that the engine lacks.
    pub fn demote_keywords(&mut self, rules: &Rules) {
        let mut is_called = false;
        for token in self.list.iter_mut().rev() {
            // The stock parser would insist on a call of TRIM.
            if let Token::Word(word) = &mut token.token
                && (rules.is_ordinary(word.keyword) || word.keyword == Keyword::TRIM && !is_called)
            {
                word.keyword = Keyword::NoKeyword;
            }
            is_called = token.token == Token::LParen;
        }
    }

    /// The stack that parsing, printing and dropping their trees may take, if they are within limits.
    /// What we built ourselves may be as long as its table is wide.
    pub fn stack_needed(&self, purpose: Purpose) -> Result<usize, Fault> {
        let (mut open, mut deepest) = (Vec::new(), 0);
        let (mut operators, mut most_operators, mut unions) = (0, 0, 0);
        let (mut previous, mut negations) = (Keyword::NoKeyword, 0);
        for token in &self.list {
            let keyword = keyword(&token.token);
            match (&token.token, keyword) {
                (Token::LParen | Token::LBracket | Token::LBrace, _) => {
                    open.push(Keyword::NoKeyword)
                }
                (Token::RParen | Token::RBracket | Token::RBrace, _) => {
                    while open.pop().is_some_and(|last| last != Keyword::NoKeyword) {}
                }
                (_, Keyword::CASE) if previous != Keyword::END => open.push(keyword),
                (_, Keyword::END) => drop(open.pop_if(|last| *last == Keyword::CASE)),
                // The stock parser nests a join in the one before it until that has its condition.
                (_, Keyword::JOIN) if previous != Keyword::CROSS => open.push(keyword),
                (_, Keyword::ON | Keyword::USING)
                    if !matches!(previous, Keyword::AS | Keyword::JOIN) =>
                {
                    _ = open.pop_if(|last| *last == Keyword::JOIN);
                }
                (Token::SemiColon, _) => (open, operators, unions) = (Vec::new(), 0, 0),
                (_, Keyword::UNION | Keyword::EXCEPT | Keyword::INTERSECT) => {
                    (operators, unions) = (operators + 1, unions + 1)
                }
                (Token::Comma | Token::Number(..), _)
                | (Token::Word(_), Keyword::NoKeyword | Keyword::NULL) => {}
                (other, _) => operators += usize::from(string(other).is_none()),
            }
            // `a[1][1]...` is a chain too.
            operators += usize::from(token.token == Token::LBracket);
            // After a dot, as after AS, a keyword is only a name.
            previous = if token.token == Token::Period {
                Keyword::AS
            } else {
                keyword
            };
            // The stock parser hides its own limit here, by taking the last NOT for a name.
            negations = if keyword == Keyword::NOT {
                negations + 1
            } else {
                0
            };
            (deepest, most_operators) = (
                deepest.max(open.len() + negations),
                most_operators.max(operators),
            );
            if deepest > MAX_NESTING {
                return Err((token.span.start, too_deep()));
            }
            if purpose != Purpose::RoundTrip && (operators > MAX_OPERATORS || unions > MAX_UNIONS) {
                let message = format!(
                    "this statement is over the limit of {MAX_OPERATORS} operators and keywords, or of {MAX_UNIONS} unions; split it"
                );
                return Err((token.span.start, message));
            }
        }
        Ok((1 << 20) + deepest * (64 << 10) + most_operators * 512)
    }
}

/// The stock tokenizer takes the standard's `U&"name"` for three tokens.
fn join_unicode_names(tokens: Vec<TokenWithSpan>) -> Vec<TokenWithSpan> {
    let mut joined: Vec<TokenWithSpan> = Vec::with_capacity(tokens.len());
    for mut name in tokens {
        if let [.., prefix, ampersand] = &joined[..]
            && matches!(&name.token, Token::Word(word) if word.quote_style == Some('"'))
            && matches!(&prefix.token, Token::Word(word) if word.to_string().eq_ignore_ascii_case("U"))
            && ampersand.token == Token::Ampersand
            && (prefix.span.end, ampersand.span.end) == (ampersand.span.start, name.span.start)
        {
            name.span.start = prefix.span.start;
            joined.truncate(joined.len() - 2);
        }
        joined.push(name);
    }
    joined
}

fn argument(text: &str) -> Token {
    let bytes = text.as_bytes();
    if has_unclosed_quote(bytes) {
        Token::Char('\'')
    } else if bytes.iter().all(u8::is_ascii_digit) {
        Token::Number(text.to_owned(), false)
    } else {
        Token::make_word(text, None)
    }
}

fn has_unclosed_quote(mut text: &[u8]) -> bool {
    while let Some(quote) = text.iter().position(|byte| b"'\"`".contains(byte)) {
        match scan::quoted_argument(&text[quote..]) {
            Some(length) => text = &text[quote + length..],
            None => return true,
        }
    }
    false
}

pub fn keyword(token: &Token) -> Keyword {
    match token {
        Token::Word(word) => word.keyword,
        _ => Keyword::NoKeyword,
    }
}

/// The inside of a string, as it was written.
pub fn string(token: &Token) -> Option<&str> {
    match token {
        Token::SingleQuotedString(inside)
        | Token::DoubleQuotedString(inside)
        | Token::NationalStringLiteral(inside)
        | Token::EscapedStringLiteral(inside)
        | Token::UnicodeStringLiteral(inside)
        | Token::HexStringLiteral(inside) => Some(inside),
        Token::DollarQuotedString(quoted) => Some(&quoted.value),
        _ => None,
    }
}

pub fn initial(token: &Token) -> Initial {
    match (bare_text(token), token) {
        (Some(text), _) => Initial::of_text(&text),
        (None, Token::Number(..)) => Initial::NUMBER,
        (None, Token::Word(_) | Token::EOF) => Initial::OTHER,
        (None, _) => Initial::STRING,
    }
}

pub fn is_literal(token: &Token) -> bool {
    matches!(token, Token::Number(..)) || string(token).is_some() || keyword(token) == Keyword::NULL
}

/// The text of an unquoted word or a symbol.
pub fn bare_text(token: &Token) -> Option<Cow<'_, str>> {
    Some(Cow::Borrowed(match token {
        Token::Word(word) if word.quote_style.is_none() => &word.value,
        Token::Comma => ",",
        Token::LParen => "(",
        Token::RParen => ")",
        Token::Period => ".",
        Token::SemiColon => ";",
        Token::Eq => "=",
        Token::Word(_) | Token::Number(..) | Token::EOF => return None,
        _ if string(token).is_some() => return None,
        _ => return Some(Cow::Owned(token.to_string())),
    }))
}

/// One of `sqlparser`'s messages in the style of ours.
pub fn lower_first(message: &str) -> String {
    let mut message = message.replace(char::is_control, " ");
    let is_keyword = message
        .as_bytes()
        .get(1)
        .is_some_and(u8::is_ascii_uppercase);
    if let Some(first) = message.get_mut(..1).filter(|_| !is_keyword) {
        first.make_ascii_lowercase();
    }
    message
}
