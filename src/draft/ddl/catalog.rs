//! The tables and types that a script leaves behind, and which of them a name stands for.

use std::cmp::Reverse;

use sqlparser::ast::{DataType, ObjectName};

use super::definition::{Definition, Field};
use super::naming::{Name, Naming};
use super::types;
use crate::plugin::{Dialect, Drafted};

pub(super) struct Catalog<'a> {
    pub dialect: &'a dyn Dialect,
    pub naming: Naming,
    pub tables: Vec<Definition>,
    /// How many tables have been made, which numbers the next.
    pub made: usize,
    /// Enums, and other names for a type, each with what it stands for.
    pub types: Vec<(Name, DataType)>,
    /// The database that the script has chosen, and the schemas in which it looks for names.
    pub database: Option<String>,
    pub path: Vec<String>,
    /// What `path` is once the transaction ends.
    pub lasting_path: Vec<String>,
}

impl<'a> Catalog<'a> {
    pub fn new(dialect: &'a dyn Dialect) -> Self {
        Self {
            dialect,
            naming: Naming::new(dialect.abilities()),
            tables: Vec::new(),
            made: 0,
            types: Vec::new(),
            database: None,
            path: Vec::new(),
            lasting_path: Vec::new(),
        }
    }

    /// Where some tables name a schema, the others are in the engine's default one.
    pub fn settle_schemas(&mut self) {
        let default = self.dialect.syntax().default_schema();
        if self.tables.iter().any(|table| table.name.schema.is_some()) {
            for Name { schema, .. } in self.tables.iter_mut().map(|table| &mut table.name) {
                *schema = schema.take().or(default.map(Into::into));
            }
        }
    }

    /// What a column of this type is in a schema. `None` unless `record` can read it as that.
    pub fn drafted(&self, declared: &DataType) -> Option<Drafted> {
        types::drafted(self.dialect, self.resolved(declared))
    }

    /// A column keeps its type, whatever takes that type's name later.
    pub fn settle_types(&self, fields: &mut [Field]) {
        for field in fields {
            field.declared = self.resolved(&field.declared).clone();
        }
    }

    pub fn resolved<'b>(&'b self, declared: &'b DataType) -> &'b DataType {
        let DataType::Custom(name, _) = declared else {
            return declared;
        };
        (self.find_type(name)).map_or(declared, |place| &self.types[place].1)
    }

    pub fn find_type(&self, name: &ObjectName) -> Option<usize> {
        let name = self.naming.qualified(name);
        (self.types.iter()).rposition(|(each, _)| self.naming.refers_to(each, &name))
    }

    /// The table whose primary key has this name.
    pub fn find_key(&self, name: &ObjectName) -> Option<usize> {
        let name = self.written(name);
        self.tables.iter().rposition(|table| {
            let key = Name {
                name: name.name.clone(),
                ..table.name.clone()
            };
            table.has_key_named(self.naming, &name.name) && self.naming.refers_to(&key, &name)
        })
    }

    /// The name, in the database and the schema that the script has chosen unless it has its own.
    pub fn placed(&self, name: &ObjectName) -> Name {
        let name = self.naming.qualified(name);
        Name {
            database: name.database.or(self.database.clone()),
            schema: name.schema.or(self.path.first().cloned()),
            ..name
        }
    }

    pub fn is_in_schema(&self, table: &Definition, schema: Option<&str>) -> bool {
        let default = self.dialect.syntax().default_schema().unwrap_or_default();
        let [left, right] =
            [table.name.schema.as_deref(), schema].map(|name| name.unwrap_or(default));
        self.naming.is_same(left, right)
    }

    pub fn is_in_database(&self, table: &Definition, database: Option<&str>) -> bool {
        let [left, right] =
            [table.name.database.as_deref(), database].map(Option::unwrap_or_default);
        self.naming.is_same(left, right)
    }

    fn has_name(&self, table: &Definition, name: &Name) -> bool {
        match self.dialect.syntax().tells_tables_apart_by_case() {
            true => table.name.name == name.name,
            false => self.naming.is_same(&table.name.name, &name.name),
        }
    }

    /// Whether it surely has this name. One that is only like it stays, to be refused if chosen.
    pub fn is_called(&self, table: &Definition, name: &Name) -> bool {
        self.has_name(table, name)
            && self.is_in_schema(table, name.schema.as_deref())
            && self.is_in_database(table, name.database.as_deref())
    }

    /// The name, in the chosen database unless it has its own.
    fn written(&self, name: &ObjectName) -> Name {
        Name {
            schema: self.naming.qualified(name).schema,
            ..self.placed(name)
        }
    }

    /// How many schemas the engine tries for this name before the table's, if it tries that one.
    fn distance(&self, table: &Definition, name: &Name) -> Option<usize> {
        if name.schema.is_some() || self.path.is_empty() {
            return self
                .is_in_schema(table, name.schema.as_deref())
                .then_some(0);
        }
        (self.path.iter()).position(|schema| self.is_in_schema(table, Some(schema)))
    }

    /// The connection may have any default schema, and letter case may count, so the nearest wins.
    pub fn find(&self, name: &ObjectName) -> Option<usize> {
        let name = self.written(name);
        let may_be_meant = |table: &Definition| {
            let is_open = self.path.is_empty() || table.name.schema.is_none();
            self.naming.refers_to(&table.name, &name)
                && (is_open || self.distance(table, &name).is_some())
        };
        let named = (self.tables.iter().enumerate()).filter(|(_, table)| may_be_meant(table));
        let nearest = named.max_by_key(|(_, table)| {
            let distance = self.distance(table, &name);
            (
                table.is_temporary == name.schema.is_none(),
                distance.is_some(),
                self.has_name(table, &name),
                !table.is_dropped,
                distance.map(Reverse),
            )
        });
        nearest.map(|(place, _)| place)
    }

    /// Whether the name leads to this table whatever the connection's defaults and letter case rules.
    pub fn surely_means(&self, name: &ObjectName, table: &Definition) -> bool {
        let name = self.written(name);
        self.has_name(table, &name)
            && self.distance(table, &name).is_some()
            && self.is_in_database(table, name.database.as_deref())
    }
}
