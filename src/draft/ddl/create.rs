//! A new table, from its own columns and those that it takes from others.

use std::path::Path;

use sqlparser::ast::{
    ColumnDef, ColumnOption, CreateTable, CreateTableLikeKind, DataType, HiveDistributionStyle,
    Ident, ObjectName,
};

use super::catalog::Catalog;
use super::definition::{Definition, Field};
use crate::error::shown;

pub(super) const MADE_BY_QUERY: &str = "a query makes it, so its types are not written down";

impl Catalog<'_> {
    pub fn create(&mut self, file: &Path, line: u64, create: &CreateTable, fault: Option<String>) {
        self.made += 1;
        let mut table = Definition::new(self.made, self.placed(&create.name), file, line);
        table.fault = fault;
        table.is_temporary = create.temporary || self.dialect.is_temporary(&table.name.name);
        if table.is_temporary {
            table.name.schema = None;
        }
        table.is_partition = create.partition_of.is_some();
        self.fill(&mut table, create);
        if create.query.is_some() {
            table.fault = Some(MADE_BY_QUERY.into());
        }
        self.settle_types(&mut table.fields);
        let is_namesake = |earlier: &Definition| {
            earlier.is_temporary == table.is_temporary && self.is_called(earlier, &table.name)
        };
        match self.tables.iter().rposition(is_namesake) {
            Some(place) if create.or_replace || self.tables[place].is_dropped => {
                self.tables[place] = table
            }
            Some(_) if create.if_not_exists => {}
            _ => self.tables.push(table),
        }
    }

    fn fill(&self, table: &mut Definition, create: &CreateTable) {
        for parent in (create.partition_of.iter()).chain(create.inherits.iter().flatten()) {
            self.copy(parent, table, table.is_partition);
            table
                .parents
                .extend(self.find(parent).map(|place| self.tables[place].id));
        }
        let inherited = table.fields.iter_mut();
        inherited.for_each(|field| field.is_own = false);
        if let Some(like) = &create.like {
            let (CreateTableLikeKind::Plain(model) | CreateTableLikeKind::Parenthesized(model)) =
                like;
            self.copy(
                &model.name,
                table,
                matches!(like, CreateTableLikeKind::Plain(_)),
            );
        }
        let partitions = match &create.hive_distribution {
            HiveDistributionStyle::PARTITIONED { columns } => &columns[..],
            _ => &[],
        };
        for column in create.columns.iter().chain(partitions) {
            match self.model(column) {
                Some(model) => {
                    let mut options = column.options.iter().map(|each| &each.option);
                    let with_key = options.any(|each| matches!(each, ColumnOption::PrimaryKey(_)));
                    self.copy(&model, table, with_key);
                }
                None => table.add_column(self.naming, column),
            }
        }
        for constraint in &create.constraints {
            table.add_constraint(self.naming, constraint);
        }
    }

    /// Among columns, the stock parser reads `LIKE t` as a column `LIKE` of the type `t`.
    fn model(&self, column: &ColumnDef) -> Option<ObjectName> {
        let stock = self.dialect.syntax().stock();
        let is_like = stock.supports_create_table_like_parenthesized()
            && column.name.quote_style.is_none()
            && column.name.value.eq_ignore_ascii_case("like");
        is_like.then(|| match &column.data_type {
            DataType::Custom(name, _) => name.clone(),
            word => Ident::new(word.to_string()).into(),
        })
    }

    fn copy(&self, model: &ObjectName, table: &mut Definition, with_key: bool) {
        let Some(model) = self.find(model).map(|place| &self.tables[place]) else {
            let model = shown(&model.to_string());
            table.fault = Some(format!(
                "it takes columns from {model}, which is not defined above"
            ));
            return;
        };
        table.fault = table.fault.take().or(model.fault.clone());
        for field in &model.fields {
            table.merge(
                self.naming,
                Field {
                    is_own: true,
                    ..field.clone()
                },
            );
        }
        if with_key && !model.key.is_empty() {
            table.key = model.key.clone();
        }
        table.has_unread_key |= with_key && model.has_unread_key;
    }
}
