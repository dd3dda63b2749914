//! Follows what is renamed, or moved to another schema.

use sqlparser::ast::{Ident, ObjectName};

use super::catalog::Catalog;
use super::definition::Definition;
use super::naming::Name;
use crate::syntax::Object;

impl Catalog<'_> {
    /// Views and the like are moved and renamed in the same words, so an unknown name is no fault.
    pub fn move_to(&mut self, object: &Object, schema: String) -> Option<()> {
        match object {
            Object::Table(name) => {
                let place = self.find(name)?;
                self.tables[place].name.schema = Some(schema);
                self.take_name(place);
            }
            Object::Type(name) => self.type_name(name)?.schema = Some(schema),
            _ => {}
        }
        Some(())
    }

    pub fn rename(&mut self, objects: &[Object], new: &Ident) {
        let is_certain = objects.len() == 1;
        (objects.iter()).find_map(|object| self.rename_one(object, new, is_certain));
    }

    /// `None` if there is no such object.
    fn rename_one(&mut self, object: &Object, new: &Ident, is_certain: bool) -> Option<()> {
        let naming = self.naming;
        match object {
            Object::Table(name) => {
                let place = self.find(name)?;
                self.tables[place].rename_to(naming.read(new));
                self.take_name(place);
            }
            Object::Column(table, column) => {
                let place = self.find(table)?;
                let table = &mut self.tables[place];
                // A table whose columns are not known may have any.
                if !is_certain && table.fault.is_none() {
                    table.find(naming, &naming.read(column))?;
                }
                table.rename(naming, column, new);
            }
            Object::Index(table, index) => {
                let is_key =
                    |&place: &usize| self.tables[place].has_key_named(naming, &naming.read(index));
                let place = self.find(table).filter(is_key)?;
                self.tables[place].key_name = Some(naming.read(new));
            }
            Object::Constraint(name) => {
                let place = self.find_key(name)?;
                self.tables[place].key_name = Some(naming.read(new));
            }
            Object::Type(name) => self.type_name(name)?.name = naming.read(new),
            Object::Schema(old) => self.rename_schema(&naming.read(old), &naming.read(new)),
            Object::Database(old) => {
                let tables = self.tables.iter_mut().map(|table| &mut table.name.database);
                for database in tables.chain([&mut self.database]) {
                    self.naming
                        .replace(database, &naming.read(old), &naming.read(new));
                }
            }
        }
        Some(())
    }

    fn rename_schema(&mut self, old: &str, new: &str) {
        if self.naming.is_same(old, new) {
            return;
        }
        for (name, _) in &mut self.types {
            self.naming.replace(&mut name.schema, old, new);
        }
        let is_inside = |catalog: &Self, table: &Definition| {
            !table.is_temporary
                && catalog.is_in_schema(table, Some(old))
                && catalog.is_in_database(table, catalog.database.as_deref())
        };
        // Taking a name may shift the places of the others.
        while let Some(place) = self.tables.iter().position(|table| is_inside(self, table)) {
            self.tables[place].name.schema = Some(new.to_owned());
            self.take_name(place);
        }
    }

    /// The name of a type, which is made the latest so that it hides any that had its new name.
    fn type_name(&mut self, name: &ObjectName) -> Option<&mut Name> {
        let place = self.find_type(name)?;
        self.types[place..].rotate_left(1);
        self.types.last_mut().map(|(name, _)| name)
    }
}
