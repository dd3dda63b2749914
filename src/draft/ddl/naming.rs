//! Names as the engine reads and compares them.

use sqlparser::ast::{Ident, ObjectName};

use crate::plugin::Abilities;

#[derive(Clone, Debug, Default)]
pub(super) struct Name {
    pub database: Option<String>,
    pub schema: Option<String>,
    pub name: String,
}

/// How the engine reads names.
#[derive(Clone, Copy)]
pub(super) struct Naming {
    ignores_case: bool,
    folds: bool,
}

impl Naming {
    pub fn new(abilities: Abilities) -> Self {
        Self {
            ignores_case: abilities.names_ignore_case,
            folds: abilities.folds_bare_names,
        }
    }

    /// The name as the catalog holds it.
    pub fn read(self, name: &Ident) -> String {
        let close = match name.quote_style {
            None if self.folds => return name.value.to_ascii_lowercase(),
            None => return name.value.clone(),
            Some('[') => ']',
            Some(quote) => quote,
        };
        let doubled = String::from_iter([close; 2]);
        name.value.replace(&doubled, &close.to_string())
    }

    pub fn qualified(self, name: &ObjectName) -> Name {
        let parts = name.0.iter().rev().filter_map(|part| part.as_ident());
        let mut parts = parts.map(|part| self.read(part));
        Name {
            name: parts.next().unwrap_or_default(),
            schema: parts.next().filter(|schema| !schema.is_empty()),
            database: parts.next(),
        }
    }

    pub fn is_same(self, left: &str, right: &str) -> bool {
        left == right || self.ignores_case && left.to_lowercase() == right.to_lowercase()
    }

    pub fn replace(self, name: &mut Option<String>, old: &str, new: &str) {
        if let Some(name) = name.as_mut().filter(|name| self.is_same(name, old)) {
            new.clone_into(name);
        }
    }

    /// A name with no schema or database may be in any.
    pub fn may_be_same(self, left: Option<&str>, right: Option<&str>) -> bool {
        (left.zip(right)).is_none_or(|(left, right)| self.is_same(left, right))
    }

    pub fn refers_to(self, left: &Name, right: &Name) -> bool {
        self.is_same(&left.name, &right.name)
            && self.may_be_same(left.schema.as_deref(), right.schema.as_deref())
            && self.may_be_same(left.database.as_deref(), right.database.as_deref())
    }
}
