//! What each statement does to the catalog.

use std::path::Path;

use sqlparser::ast::{
    AlterTable, AlterTableOperation, DataType, ObjectName, ObjectType, Statement,
    UserDefinedTypeRepresentation,
};

use super::catalog::Catalog;
use super::create::MADE_BY_QUERY;
use super::definition::Definition;
use super::naming::Name;
use crate::syntax::{Change, TableStatement};

impl Catalog<'_> {
    /// Runs one script, as on a connection of its own.
    pub fn run(&mut self, file: &Path, statements: Vec<TableStatement>) {
        for TableStatement { line, change } in statements {
            self.follow(file, line, change);
        }
        self.connect(None);
    }

    fn connect(&mut self, database: Option<String>) {
        (self.database, self.path, self.lasting_path) = (database, Vec::new(), Vec::new());
        self.tables.retain(|table| !table.is_temporary);
    }

    fn follow(&mut self, file: &Path, line: u64, change: Change) {
        let naming = self.naming;
        match change {
            Change::Parsed(statement) => self.apply(file, line, *statement),
            Change::UnreadCreate(head) => {
                let fault = "sql-check cannot take columns from this form of CREATE TABLE";
                self.create(file, line, &head, Some(fault.into()));
            }
            Change::UnreadAlter(name) => {
                let family = self.find(&name).map(|place| self.family(place));
                for place in family.unwrap_or_default() {
                    self.tables[place].fault.get_or_insert(format!(
                        "sql-check cannot follow the ALTER TABLE on line {line} of {}",
                        file.display()
                    ));
                }
            }
            Change::SelectInto(head) => self.create(file, line, &head, Some(MADE_BY_QUERY.into())),
            Change::Move(object, schema) => _ = self.move_to(&object, naming.read(&schema)),
            Change::Rename(objects, name) => self.rename(&objects, &name),
            Change::Database(name) => self.connect(Some(naming.read(&name))),
            Change::SearchPath { schemas, is_local } => {
                self.path = schemas.iter().map(|name| naming.read(name)).collect();
                if !is_local {
                    self.lasting_path = self.path.clone();
                }
            }
            Change::EndTransaction => self.path = self.lasting_path.clone(),
        }
    }

    fn apply(&mut self, file: &Path, line: u64, statement: Statement) {
        match statement {
            Statement::CreateTable(create) => self.create(file, line, &create, None),
            Statement::AlterTable(alter) => self.alter(&alter),
            Statement::RenameTable(renames) => {
                for rename in renames {
                    if let Some(place) = self.find(&rename.old_name) {
                        self.tables[place].name = self.placed(&rename.new_name);
                        self.take_name(place);
                    }
                }
            }
            Statement::Drop {
                object_type,
                names,
                temporary,
                ..
            } => {
                for name in &names {
                    match object_type {
                        ObjectType::Table => self.drop_table(name, temporary),
                        ObjectType::Schema => self.drop_all_in(name, false),
                        ObjectType::Database => self.drop_all_in(name, true),
                        _ => {}
                    }
                }
            }
            Statement::CreateDomain(domain) => {
                let base = self.resolved(&domain.data_type).clone();
                self.types.push((self.naming.qualified(&domain.name), base));
            }
            Statement::CreateType {
                name,
                representation: Some(UserDefinedTypeRepresentation::Enum { .. }),
            } => {
                let kind = DataType::Enum(Vec::new(), None);
                self.types.push((self.naming.qualified(&name), kind));
            }
            _ => {}
        }
    }

    /// Scripts often drop a table that may not exist, so a near name is not enough here.
    fn drop_table(&mut self, name: &ObjectName, only_temporary: bool) {
        let Some(place) = self.find(name) else { return };
        let table = &self.tables[place];
        if table.is_temporary {
            self.tables.remove(place);
        } else if !only_temporary && self.surely_means(name, table) {
            for member in self.family(place) {
                self.tables[member].is_dropped = true;
            }
            // Migrations make such a table to hold rows for a while.
            if self.tables[place].fault.as_deref() == Some(MADE_BY_QUERY) {
                self.tables.remove(place);
            }
        }
    }

    /// Some engines call a schema a database.
    fn drop_all_in(&mut self, name: &ObjectName, is_database: bool) {
        let Name {
            schema: parent,
            name,
            ..
        } = self.naming.qualified(name);
        let parent = parent.or(self.database.clone());
        for place in 0..self.tables.len() {
            let table = &self.tables[place];
            self.tables[place].is_dropped |= is_database && self.is_in_database(table, Some(&name))
                || self.is_in_schema(table, Some(&name))
                    && self.is_in_database(table, parent.as_deref());
        }
    }

    /// Forgets a dropped table whose name this one has taken.
    pub fn take_name(&mut self, place: usize) {
        if self.tables[place].is_temporary {
            return;
        }
        let name = self.tables[place].name.clone();
        let is_replaced = |table: &Definition| table.is_dropped && self.is_called(table, &name);
        if let Some(dropped) = self
            .tables
            .iter()
            .position(is_replaced)
            .filter(|&dropped| dropped != place)
        {
            self.tables.remove(dropped);
        }
    }

    /// A dump also alters its views and sequences as tables, so an unknown name is no fault.
    fn alter(&mut self, alter: &AlterTable) {
        use AlterTableOperation as Alter;
        let Some(place) = self.find(&alter.name) else {
            return;
        };
        let family = self.family(place);
        // Engines drop first, wherever the statement says it.
        let (drops, others): (Vec<_>, Vec<_>) = alter.operations.iter().partition(|operation| {
            matches!(
                operation,
                Alter::DropColumn { .. }
                    | Alter::DropConstraint { .. }
                    | Alter::DropPrimaryKey { .. }
            )
        });
        for operation in drops.into_iter().chain(others) {
            let key = self.tables[place].key.clone();
            self.relate(place, operation);
            self.change(place, operation);
            for &heir in &family[1..] {
                match operation {
                    _ if !alter.only => self.pass_on(heir, operation),
                    Alter::DropColumn { .. } => self.keep_orphans(heir),
                    _ => {}
                }
            }
            if !alter.only && self.tables[place].key != key {
                self.share_key(place, &family[1..]);
            }
        }
        self.take_name(place);
    }

    pub fn change(&mut self, place: usize, operation: &AlterTableOperation) {
        self.tables[place].alter(self.naming, operation);
        let mut fields = std::mem::take(&mut self.tables[place].fields);
        self.settle_types(&mut fields);
        self.tables[place].fields = fields;
    }
}
