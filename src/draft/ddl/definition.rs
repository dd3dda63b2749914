//! One table, as the statements so far have left it.

use std::path::{Path, PathBuf};

use sqlparser::ast::{
    AlterColumnOperation, AlterTableOperation, ColumnDef, ColumnOption, DataType, Expr, Ident,
    MySQLColumnPosition, RenameTableNameKind, TableConstraint,
};

use super::naming::{Name, Naming};
use crate::Error;
use crate::error::shown;

#[derive(Clone)]
pub(super) struct Definition {
    /// Stays the same when its name or its place in the catalog changes.
    pub id: usize,
    /// The ids of the tables that it inherits from, or is a partition of.
    pub parents: Vec<usize>,
    pub name: Name,
    pub file: PathBuf,
    pub line: u64,
    pub fields: Vec<Field>,
    /// The names of the primary key's columns, as `fields` spells them.
    pub key: Vec<String>,
    /// The name of the primary key's constraint, if a statement gave it one.
    pub key_name: Option<String>,
    /// Its rows are also those of another table.
    pub is_partition: bool,
    /// It hides a lasting table of its name, until the connection ends.
    pub is_temporary: bool,
    /// A later statement drops it, so another may take its name. It may be a migration's way back.
    pub is_dropped: bool,
    /// An index was made its primary key, and indexes are not read.
    pub has_unread_key: bool,
    /// Why its columns are not known. This matters only if the table is chosen.
    pub fault: Option<String>,
}

#[derive(Clone)]
pub(super) struct Field {
    pub name: String,
    pub declared: DataType,
    pub is_nullable: bool,
    /// It is not only inherited, so it stays when a parent drops it.
    pub is_own: bool,
}

impl Definition {
    pub fn new(id: usize, name: Name, file: &Path, line: u64) -> Self {
        Self {
            id,
            parents: Vec::new(),
            name,
            file: file.to_owned(),
            line,
            fields: Vec::new(),
            key: Vec::new(),
            key_name: None,
            is_partition: false,
            is_temporary: false,
            is_dropped: false,
            has_unread_key: false,
            fault: None,
        }
    }

    pub fn locate(&self, error: Error) -> Error {
        let place = format!("line {}, table {}", self.line, shown(&self.name.name));
        error.at(place).in_file(&self.file)
    }

    pub fn find(&self, naming: Naming, name: &str) -> Option<usize> {
        let is_named = |field: &Field| naming.is_same(&field.name, name);
        self.fields.iter().position(is_named)
    }

    /// Where a column is, which a statement takes to exist.
    fn position(&mut self, naming: Naming, column: &Ident) -> Option<usize> {
        let name = naming.read(column);
        let position = self.find(naming, &name);
        if position.is_none() {
            let fault = || {
                format!(
                    "a statement names the column {}, which it lacks",
                    shown(&name)
                )
            };
            self.fault.get_or_insert_with(fault);
        }
        position
    }

    /// Adds a column. One that is inherited or declared twice keeps its first place.
    pub fn merge(&mut self, naming: Naming, field: Field) {
        match self.find(naming, &field.name) {
            Some(position) => {
                self.fields[position].is_nullable &= field.is_nullable;
                self.fields[position].is_own |= field.is_own;
            }
            None => self.fields.push(field),
        }
    }

    pub fn add_column(&mut self, naming: Naming, column: &ColumnDef) {
        let key =
            (column.options.iter()).find(|each| matches!(each.option, ColumnOption::PrimaryKey(_)));
        if let Some(key) = key {
            self.key_name = key.name.as_ref().map(|name| naming.read(name));
        }
        let options: Vec<_> = (column.options.iter())
            .map(|each| each.option.clone())
            .collect();
        let field = self.field(naming.read(&column.name), &column.data_type, &options);
        self.merge(naming, field);
    }

    fn field(&mut self, name: String, declared: &DataType, options: &[ColumnOption]) -> Field {
        if (options.iter()).any(|option| matches!(option, ColumnOption::PrimaryKey(_))) {
            self.key = vec![name.clone()];
        }
        Field {
            is_nullable: !is_required(declared, options) && !self.key.contains(&name),
            name,
            declared: declared.clone(),
            is_own: true,
        }
    }

    pub fn add_constraint(&mut self, naming: Naming, constraint: &TableConstraint) {
        self.has_unread_key |= matches!(constraint, TableConstraint::PrimaryKeyUsingIndex(_));
        let TableConstraint::PrimaryKey(key) = constraint else {
            return;
        };
        // A key on a prefix, such as `name(10)`, is read as a call. The whole column is unique too.
        let columns = key.columns.iter().map(|each| match &each.column.expr {
            Expr::Identifier(name) => name.clone(),
            Expr::Function(call) => (call.name.0.last().and_then(|part| part.as_ident()))
                .map_or_else(|| Ident::new(call.to_string()), Ident::clone),
            other => Ident::new(other.to_string()),
        });
        let positions: Vec<_> = columns
            .filter_map(|name| self.position(naming, &name))
            .collect();
        // They stay NOT NULL in a copy that has no key, and once the key is dropped.
        for &position in &positions {
            self.fields[position].is_nullable = false;
        }
        self.key = (positions.iter().map(|&each| self.fields[each].name.clone())).collect();
        self.key_name = key.name.as_ref().map(|name| naming.read(name));
    }

    pub fn alter(&mut self, naming: Naming, operation: &AlterTableOperation) -> Option<()> {
        use AlterTableOperation as Alter;
        match operation {
            Alter::AddConstraint { constraint, .. } => self.add_constraint(naming, constraint),
            // With `IF NOT EXISTS` or under an `IF`, this does nothing.
            Alter::AddColumn { column_def, .. }
                if self.find(naming, &naming.read(&column_def.name)).is_some() => {}
            Alter::AddColumn {
                column_def,
                column_position,
                ..
            } => {
                self.add_column(naming, column_def);
                self.place(naming, &column_def.name, column_position.as_ref()?)?;
            }
            Alter::DropColumn { column_names, .. } => {
                for name in column_names.iter().map(|name| naming.read(name)) {
                    self.fields
                        .retain(|field| !naming.is_same(&field.name, &name));
                    if self.key.iter().any(|part| naming.is_same(part, &name)) {
                        self.key.clear();
                    }
                }
            }
            Alter::DropPrimaryKey { .. } => self.key.clear(),
            Alter::DropConstraint { name, .. }
                if self.has_key_named(naming, &naming.read(name)) =>
            {
                self.key.clear();
            }
            Alter::RenameConstraint { old_name, new_name }
                if self.has_key_named(naming, &naming.read(old_name)) =>
            {
                self.key_name = Some(naming.read(new_name));
            }
            Alter::RenameTable { table_name } => {
                let (RenameTableNameKind::As(name) | RenameTableNameKind::To(name)) = table_name;
                let Name { schema, name, .. } = naming.qualified(name);
                self.name.schema = schema.or(self.name.schema.take());
                self.rename_to(name);
            }
            Alter::RenameColumn {
                old_column_name,
                new_column_name,
            } => {
                self.rename(naming, old_column_name, new_column_name)?;
            }
            Alter::ChangeColumn {
                old_name,
                new_name,
                data_type,
                options,
                column_position,
            } => {
                let position = self.rename(naming, old_name, new_name)?;
                self.fields[position] = self.field(naming.read(new_name), data_type, options);
                self.place(naming, new_name, column_position.as_ref()?)?;
            }
            Alter::ModifyColumn {
                col_name,
                data_type,
                options,
                column_position,
            } => {
                let position = self.position(naming, col_name)?;
                let name = self.fields[position].name.clone();
                self.fields[position] = self.field(name, data_type, options);
                self.place(naming, col_name, column_position.as_ref()?)?;
            }
            Alter::AlterColumn { column_name, op } => {
                let position = self.position(naming, column_name)?;
                let field = &mut self.fields[position];
                match op {
                    AlterColumnOperation::SetNotNull => field.is_nullable = false,
                    AlterColumnOperation::DropNotNull => field.is_nullable = true,
                    AlterColumnOperation::SetDataType { data_type, .. } => {
                        field.declared = data_type.clone();
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        Some(())
    }

    /// Whether its primary key has this name, be it given or the usual one.
    pub fn has_key_named(&self, naming: Naming, name: &str) -> bool {
        // The usual name gets a number if it is taken, as by the key of a table that was renamed.
        let unnumbered = match self.key_name {
            Some(_) => name,
            None => name.trim_end_matches(|each: char| each.is_ascii_digit()),
        };
        !self.key.is_empty() && naming.is_same(&self.name_of_key(), unnumbered)
    }

    fn name_of_key(&self) -> String {
        let usual = || format!("{}_pkey", self.name.name);
        self.key_name.clone().unwrap_or_else(usual)
    }

    /// Its key keeps the name that it has.
    pub fn rename_to(&mut self, name: String) {
        self.key_name = (!self.key.is_empty()).then(|| self.name_of_key());
        self.name.name = name;
    }

    pub fn rename(&mut self, naming: Naming, old: &Ident, new: &Ident) -> Option<usize> {
        // A script that can be run again guards a rename that is already made.
        if let [None, Some(_)] = [old, new].map(|name| self.find(naming, &naming.read(name))) {
            return None;
        }
        let position = self.position(naming, old)?;
        let old = std::mem::replace(&mut self.fields[position].name, naming.read(new));
        for part in self.key.iter_mut().filter(|part| **part == old) {
            *part = naming.read(new);
        }
        Some(position)
    }

    fn place(&mut self, naming: Naming, column: &Ident, place: &MySQLColumnPosition) -> Option<()> {
        let position = self.position(naming, column)?;
        let field = self.fields.remove(position);
        let position = match place {
            MySQLColumnPosition::First => 0,
            MySQLColumnPosition::After(other) => self.position(naming, other)? + 1,
        };
        self.fields.insert(position, field);
        Some(())
    }
}

/// A counter is `NOT NULL` without saying so.
fn is_required(declared: &DataType, options: &[ColumnOption]) -> bool {
    let name = declared.to_string().to_ascii_lowercase();
    let size = name
        .trim_end_matches(['2', '4', '8'])
        .strip_suffix("serial");
    let requires = |option: &ColumnOption| {
        use ColumnOption::{Generated, Identity, NotNull};
        matches!(
            option,
            NotNull
                | Identity(_)
                | Generated {
                    generation_expr: None,
                    ..
                }
        )
    };
    options.iter().any(requires) || matches!(size, Some("" | "small" | "big"))
}
