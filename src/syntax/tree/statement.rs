//! The parts of the statements that grammars leave to the stock parser.

use sqlparser::ast::{
    AlterTableOperation, Assignment, AssignmentTarget, ColumnDef, ColumnOption, Delete, FromTable,
    Insert, Merge, MergeAction, MergeInsertKind, MergeUpdateKind, ObjectName, OnConflictAction,
    OnInsert, SelectItem, Statement, TableObject, Update, UpdateTableFromKind,
};

use super::{Parts, Role, Wanted};

impl<'t> Parts<'t> {
    pub fn statement(&mut self, statement: &'t Statement) {
        match statement {
            Statement::Query(query) => self.query(query),
            Statement::Insert(insert) => self.insert(insert),
            Statement::Update(update) => self.update(update),
            Statement::Delete(delete) => self.delete(delete),
            Statement::Merge(merge) => self.merge(merge),
            Statement::CreateView(view) => {
                self.object(Role::First, &view.name);
                view.columns
                    .iter()
                    .for_each(|column| self.name(Role::First, &column.name));
                self.query(&view.query);
            }
            Statement::CreateTable(table) => {
                self.object(Role::Table, &table.name);
                table.columns.iter().for_each(|column| self.column(column));
                table.query.iter().for_each(|query| self.query(query));
            }
            Statement::CreateIndex(index) => {
                self.objects(index.name.iter().chain([&index.table_name]));
                self.values(index.columns.iter().map(|key| &key.column.expr));
            }
            Statement::AlterTable(table) => {
                self.object(Role::Table, &table.name);
                table
                    .operations
                    .iter()
                    .for_each(|change| self.alteration(change));
            }
            _ => {}
        }
    }

    fn insert(&mut self, insert: &'t Insert) {
        self.form_if(insert.or.is_some(), "OR after INSERT");
        self.form_if(insert.replace_into, "REPLACE INTO");
        self.form_if(insert.overwrite, "OVERWRITE");
        self.form_if(!insert.into && !insert.overwrite, "INSERT with no INTO");
        self.form_if(insert.has_table_keyword, "TABLE after INTO");
        if let TableObject::TableName(name) = &insert.table {
            self.object(Role::Table, name);
        }
        if let Some(alias) = &insert.table_alias {
            self.name(Role::TableAlias, &alias.alias);
            self.form_if(!alias.explicit, "an alias with no AS in INSERT");
        }
        self.objects(&insert.columns);
        self.form_if(insert.by_name, "BY NAME");
        self.form_if(insert.partitioned.is_some(), "PARTITION in INSERT");
        self.form_if(
            insert.source.is_none() && insert.assignments.is_empty(),
            "DEFAULT VALUES",
        );
        insert.source.iter().for_each(|query| self.query(query));
        self.assignments(&insert.assignments);
        match &insert.on {
            Some(OnInsert::DuplicateKeyUpdate(assignments)) => {
                self.form("DUPLICATE KEY");
                self.assignments(assignments);
            }
            Some(OnInsert::OnConflict(conflict)) => {
                self.form("ON CONFLICT");
                if let OnConflictAction::DoUpdate(update) = &conflict.action {
                    self.assignments(&update.assignments);
                    self.exprs(&update.selection, Wanted::Condition);
                }
            }
            _ => {}
        }
        self.returning(&insert.returning);
    }

    fn update(&mut self, update: &'t Update) {
        self.form_if(update.or.is_some(), "OR after UPDATE");
        self.form_if(!update.table.joins.is_empty(), "JOIN in the target");
        self.table(&update.table);
        self.form_if(
            matches!(update.from, Some(UpdateTableFromKind::BeforeSet(_))),
            "FROM before SET",
        );
        self.assignments(&update.assignments);
        if let Some(UpdateTableFromKind::AfterSet(tables)) = &update.from {
            self.form("FROM in UPDATE");
            tables.iter().for_each(|table| self.table(table));
        }
        self.exprs(&update.selection, Wanted::Condition);
        self.returning(&update.returning);
        self.form_if(!update.order_by.is_empty(), "ORDER BY in a change");
        self.form_if(update.limit.is_some(), "LIMIT in a change");
    }

    fn delete(&mut self, delete: &'t Delete) {
        let (FromTable::WithFromKeyword(from) | FromTable::WithoutKeyword(from)) = &delete.from;
        self.form_if(
            !delete.tables.is_empty() || from.len() > 1,
            "DELETE with a list of tables",
        );
        for table in from {
            self.form_if(!table.joins.is_empty(), "JOIN in the target");
            self.table(table);
        }
        self.form_if(delete.using.is_some(), "USING in DELETE");
        delete
            .using
            .iter()
            .flatten()
            .for_each(|table| self.table(table));
        self.exprs(&delete.selection, Wanted::Condition);
        self.returning(&delete.returning);
        self.form_if(!delete.order_by.is_empty(), "ORDER BY in a change");
        self.form_if(delete.limit.is_some(), "LIMIT in a change");
    }

    fn merge(&mut self, merge: &'t Merge) {
        self.form_if(!merge.into, "MERGE with no INTO");
        self.factor(&merge.table);
        self.factor(&merge.source);
        self.expr(&merge.on, Wanted::Condition);
        for clause in &merge.clauses {
            self.exprs(&clause.predicate, Wanted::Condition);
            match &clause.action {
                MergeAction::Update(update) => {
                    if let MergeUpdateKind::Set(assignments) = &update.kind {
                        self.assignments(assignments);
                    }
                }
                MergeAction::Insert(insert) => {
                    self.objects(&insert.columns);
                    if let MergeInsertKind::Values(values) = &insert.kind {
                        self.values(values.rows.iter().flat_map(|row| &row.content));
                    }
                }
                _ => {}
            }
        }
    }

    fn alteration(&mut self, alteration: &'t AlterTableOperation) {
        match alteration {
            AlterTableOperation::AddColumn { column_def, .. } => self.column(column_def),
            AlterTableOperation::RenameColumn {
                new_column_name, ..
            } => self.name(Role::First, new_column_name),
            AlterTableOperation::ModifyColumn { .. } => self.form("MODIFY"),
            AlterTableOperation::ChangeColumn { .. } => self.form("CHANGE"),
            _ => {}
        }
    }

    fn column(&mut self, column: &'t ColumnDef) {
        self.name(Role::First, &column.name);
        self.data_type(&column.data_type);
        for option in &column.options {
            match &option.option {
                ColumnOption::Default(value) => self.values([value]),
                ColumnOption::Comment(_) => self.form("COMMENT in a column"),
                _ => {}
            }
        }
    }

    fn assignments(&mut self, assignments: &'t [Assignment]) {
        for assignment in assignments {
            match &assignment.target {
                AssignmentTarget::ColumnName(column) => self.objects([column]),
                AssignmentTarget::Tuple(columns) => self.objects(columns),
            }
            self.values([&assignment.value]);
        }
    }

    fn returning(&mut self, items: &'t Option<Vec<SelectItem>>) {
        items
            .iter()
            .flatten()
            .for_each(|item| self.select_item(item));
    }

    pub(super) fn objects(&mut self, names: impl IntoIterator<Item = &'t ObjectName>) {
        names
            .into_iter()
            .for_each(|name| self.object(Role::First, name));
    }
}
