//! A plugin's own grammar: rules written much as the engine's manual writes its synopses.

mod notation;
mod primitive;
mod role;
mod starts;

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use sqlparser::keywords::{ALL_KEYWORDS, ALL_KEYWORDS_INDEX, Keyword};

use crate::{Error, ErrorKind, Result};
pub(super) use primitive::{Fragment, Primitive, TokenClass};
pub(super) use role::Role;
pub(super) use starts::{Initial, Starts};

/// Rules for what the stock parser lacks, over that parser's own methods.
///
#[doc = include_str!("notation.md")]
pub struct Grammar {
    sources: &'static [&'static str],
    rules: OnceLock<Result<Rules, String>>,
}

impl Grammar {
    /// The rules in `sources`, which are compiled on first use. Keep it in a `static`.
    pub const fn new(sources: &'static [&'static str]) -> Self {
        Self {
            sources,
            rules: OnceLock::new(),
        }
    }

    pub(super) fn rules(&self) -> Result<&Rules> {
        let rules = self.rules.get_or_init(|| Rules::compile(self.sources));
        rules.as_ref().map_err(|fault| {
            Error::new(
                ErrorKind::InvalidSql,
                format!("the plugin's grammar is faulty: {fault}"),
            )
        })
    }
}

pub(super) type RuleId = usize;

#[derive(Debug)]
pub(super) enum Node {
    Keyword(&'static str),
    Symbol(&'static str),
    Spelled(&'static str),
    Primitive(Primitive),
    Rule(RuleId),
    Sequence(Vec<Node>),
    Choice(Vec<(Starts, Node)>),
    Optional(Box<Node>),
    Repeated(Box<Node>),
    List(Box<Node>),
    Ahead(Box<Node>),
    NotAhead(Box<Node>),
    Statement(Box<Node>),
    Header { inside: Box<Node>, end: Box<Node> },
    Body { rule: RuleId, patch: RuleId },
    Dropped(Box<Node>),
    Inserted(&'static str),
    Fault(&'static str),
}

impl Node {
    /// The keywords or texts of a rule that is only a list of them.
    fn listed(&self) -> impl Iterator<Item = &'static str> {
        let parts = if let Self::Sequence(parts) = self {
            parts
        } else {
            std::slice::from_ref(self)
        };
        parts.iter().filter_map(|part| {
            if let Self::Keyword(keyword) | Self::Spelled(keyword) = part {
                Some(*keyword)
            } else {
                None
            }
        })
    }

    fn parts_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Sequence(parts) => parts.iter_mut().collect(),
            Self::Choice(choices) => choices.iter_mut().map(|(_, choice)| choice).collect(),
            Self::Optional(part)
            | Self::Repeated(part)
            | Self::List(part)
            | Self::Ahead(part)
            | Self::NotAhead(part)
            | Self::Statement(part)
            | Self::Dropped(part) => vec![part],
            Self::Header { inside, end } => vec![inside, end],
            _ => Vec::new(),
        }
    }
}

pub(super) struct Rules {
    nodes: Vec<Node>,
    /// Sorted.
    reserved: Vec<&'static str>,
    foreign: HashSet<&'static str>,
    roles: [RuleId; Role::RULES.len()],
    /// Sorted.
    ordinary: Vec<Keyword>,
    pub script: RuleId,
    pub directive: RuleId,
    pub patch: RuleId,
    pub resume: RuleId,
    pub uncovered_clause: RuleId,
    pub call: RuleId,
    pub clause: RuleId,
}

impl Rules {
    fn compile(sources: &[&'static str]) -> Result<Self, String> {
        let mut names = HashMap::new();
        let mut defined = HashMap::new();
        for source in [include_str!("common.grammar")].iter().chain(sources) {
            defined.extend(notation::rules(source, &mut names)?);
        }
        if let Some((name, _)) = names.iter().find(|(_, id)| !defined.contains_key(*id)) {
            return Err(format!("no rule is named `{name}`"));
        }
        let mut nodes: Vec<Node> = (0..names.len())
            .filter_map(|id| defined.remove(&id))
            .collect();
        Starts::annotate(&mut nodes);
        let stock_keyword = |word| {
            ALL_KEYWORDS
                .binary_search(&word)
                .ok()
                .map(|index| ALL_KEYWORDS_INDEX[index])
        };
        let mut ordinary: Vec<_> = nodes[names["ordinary"]]
            .listed()
            .filter_map(stock_keyword)
            .collect();
        ordinary.sort();
        let mut reserved: Vec<_> = nodes[names["reserved"]].listed().collect();
        reserved.sort();
        Ok(Self {
            reserved,
            foreign: nodes[names["foreign"]].listed().collect(),
            roles: Role::RULES.map(|rule| names[rule]),
            ordinary,
            nodes,
            script: names["script"],
            directive: names["directive"],
            patch: names["patch"],
            resume: names["resume"],
            uncovered_clause: names["uncovered_clause"],
            call: names["call"],
            clause: names["clause"],
        })
    }

    pub fn node(&self, rule: RuleId) -> &Node {
        &self.nodes[rule]
    }

    pub fn is_ordinary(&self, keyword: Keyword) -> bool {
        self.ordinary.binary_search(&keyword).is_ok()
    }

    pub fn is_reserved(&self, word: &str) -> bool {
        let upper = word.bytes().map(|byte| byte.to_ascii_uppercase());
        self.reserved
            .binary_search_by(|listed| listed.bytes().cmp(upper.clone()))
            .is_ok()
    }

    pub fn is_foreign(&self, form: &str) -> bool {
        self.foreign.contains(form)
    }

    pub fn of_role(&self, role: Role) -> RuleId {
        self.roles[role as usize]
    }
}
