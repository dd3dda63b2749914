//! The parts of tables and joins.

use sqlparser::ast::{Expr, JoinConstraint, JoinOperator, TableAlias, TableFactor, TableWithJoins};

use super::{Parts, Role, Wanted};

impl<'t> Parts<'t> {
    pub fn table(&mut self, table: &'t TableWithJoins) {
        use JoinOperator::{FullOuter, Inner, Join, Left, LeftOuter, Right, RightOuter};
        self.factor(&table.relation);
        for join in &table.joins {
            let operator = &join.join_operator;
            self.form_if(matches!(operator, FullOuter(_)), "FULL JOIN");
            self.factor(&join.relation);
            let (constraint, unconditional) = match operator {
                Join(on) | Inner(on) => (on, "an inner join with no condition"),
                Left(on) | LeftOuter(on) | Right(on) | RightOuter(on) | FullOuter(on) => {
                    (on, "an outer join with no condition")
                }
                _ => continue,
            };
            match constraint {
                JoinConstraint::On(condition) => self.expr(condition, Wanted::Condition),
                JoinConstraint::Using(columns) | JoinConstraint::UsingAlias(columns, _) => {
                    self.form("USING in a join");
                    self.objects(columns);
                }
                JoinConstraint::Natural => {}
                JoinConstraint::None => self.form(unconditional),
            }
        }
    }

    pub fn factor(&mut self, factor: &'t TableFactor) {
        let alias = match factor {
            TableFactor::Table {
                name,
                args: None,
                alias,
                with_hints,
                ..
            } => {
                self.object(Role::Table, name);
                self.form_if(name.0.len() > 2, "a table name of three parts");
                if let Some(alias) = alias {
                    self.name(Role::TableAlias, &alias.name);
                    // These may be hints, which are read as values elsewhere.
                    for column in &alias.columns {
                        self.name(Role::Value, &column.name);
                        self.form("columns in a table's alias");
                        self.form_if(column.data_type.is_some(), "a type in a list of names");
                    }
                }
                self.form_if(!with_hints.is_empty(), "WITH table hints");
                for hint in with_hints {
                    if let Expr::Identifier(name) = hint {
                        self.name(Role::Hint, name);
                    }
                }
                return;
            }
            TableFactor::Table {
                name,
                args: Some(list),
                alias,
                ..
            } => {
                self.object(Role::Function, name);
                self.form("a function as a table");
                self.arguments(&list.args, Wanted::Anything);
                alias
            }
            TableFactor::Function { args, alias, .. } => {
                self.arguments(args, Wanted::Anything);
                alias
            }
            TableFactor::UNNEST {
                array_exprs, alias, ..
            } => {
                self.values(array_exprs);
                self.form("a function as a table");
                alias
            }
            TableFactor::TableFunction { alias, .. } => {
                self.form("TABLE round a function");
                alias
            }
            TableFactor::Derived {
                subquery, alias, ..
            } => {
                self.subquery(subquery);
                self.form_if(alias.is_none(), "a subquery with no alias");
                alias
            }
            TableFactor::NestedJoin {
                table_with_joins,
                alias,
            } => {
                self.table(table_with_joins);
                self.form_if(alias.is_some(), "an alias for a join");
                alias
            }
            TableFactor::Pivot { table, alias, .. } | TableFactor::Unpivot { table, alias, .. } => {
                // A chain of these has no brackets to limit its depth.
                stacker::maybe_grow(64 << 10, 1 << 20, || self.factor(table));
                self.form_if(alias.is_none(), "a pivot with no alias");
                alias
            }
            TableFactor::JsonTable { alias, .. } | TableFactor::OpenJsonTable { alias, .. } => {
                alias
            }
            _ => &None,
        };
        if let Some(alias) = alias {
            self.name(Role::TableAlias, &alias.name);
            self.alias_columns(alias, !matches!(factor, TableFactor::Derived { .. }));
        }
    }

    pub(super) fn alias_columns(&mut self, alias: &TableAlias, may_have_types: bool) {
        for column in &alias.columns {
            self.name(Role::First, &column.name);
            self.form_if(
                column.data_type.is_some() && !may_have_types,
                "a type in a list of names",
            );
        }
    }
}
