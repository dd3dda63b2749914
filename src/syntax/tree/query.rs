//! The parts of queries.

use sqlparser::ast::{
    BinaryOperator, Distinct, Expr, GroupByExpr, LimitClause, NamedWindowExpr, OffsetRows,
    OrderByExpr, OrderByKind, Query, Select, SelectItem, SelectItemQualifiedWildcardKind, SetExpr,
    SetQuantifier, TopQuantity,
};

use super::{Part, Parts, Role, Step, Wanted};

impl<'t> Parts<'t> {
    pub fn query(&mut self, query: &'t Query) {
        if let Some(with) = &query.with {
            self.form("WITH");
            for table in &with.cte_tables {
                self.name(Role::First, &table.alias.name);
                self.alias_columns(&table.alias, false);
                self.query(&table.query);
            }
            self.form_if(
                matches!(*query.body, SetExpr::Insert(_)),
                "INSERT after WITH",
            );
        }
        self.stack.push(Step::Body(&query.body));
        if let Some(OrderByKind::Expressions(keys)) = query.order_by.as_ref().map(|by| &by.kind) {
            self.keys(keys);
        }
        self.row_limits(query);
        self.form_if(!query.locks.is_empty(), "FOR UPDATE or SHARE");
        self.form_if(query.for_clause.is_some(), "FOR XML, JSON or BROWSE");
    }

    pub(super) fn subquery(&mut self, query: &'t Query) {
        self.query(query);
        let is_whole = matches!(&*query.body, SetExpr::Select(select) if select.top.is_none());
        if is_whole && query.order_by.is_some() && query.limit_clause.is_none() {
            self.form("an ordered subquery with no TOP or OFFSET");
        }
    }

    fn row_limits(&mut self, query: &'t Query) {
        if let Some(LimitClause::LimitOffset { limit, offset, .. }) = &query.limit_clause {
            self.form_if(limit.is_some() && query.fetch.is_some(), "FETCH with LIMIT");
            if let Some(offset) = offset {
                self.form_if(query.order_by.is_none(), "OFFSET with no ORDER BY");
                self.form_if(offset.rows != OffsetRows::None, "OFFSET with ROWS");
                self.form_if(
                    offset.rows == OffsetRows::None && limit.is_none(),
                    "OFFSET with a bare count",
                );
            }
            self.values(
                limit
                    .iter()
                    .chain(offset.iter().map(|offset| &offset.value)),
            );
        }
        if let Some(fetch) = &query.fetch {
            self.form("FETCH");
            self.form_if(fetch.percent, "PERCENT in FETCH");
            self.form_if(fetch.with_ties, "TIES in FETCH");
        }
    }

    pub(super) fn keys(&mut self, keys: &'t [OrderByExpr]) {
        self.values(keys.iter().map(|key| &key.expr));
    }

    pub(super) fn open_body(&mut self, body: &'t SetExpr) {
        match body {
            SetExpr::Select(select) => self.select(select),
            SetExpr::Query(query) => self.query(query),
            SetExpr::SetOperation {
                left,
                set_quantifier,
                right,
                ..
            } => {
                use SetQuantifier::{AllByName, ByName, DistinctByName};
                self.stack.push(Step::Body(left));
                self.form_if(
                    matches!(set_quantifier, ByName | AllByName | DistinctByName),
                    "BY NAME",
                );
                self.stack.push(Step::Body(right));
            }
            SetExpr::Values(values) => self.values(values.rows.iter().flat_map(|row| &row.content)),
            SetExpr::Insert(statement)
            | SetExpr::Update(statement)
            | SetExpr::Delete(statement)
            | SetExpr::Merge(statement) => self.statement(statement),
            SetExpr::Table(_) => self.form("TABLE as a query"),
        }
    }

    fn select(&mut self, select: &'t Select) {
        self.add(Part::Leaf(select.select_token.0.span));
        if let Some(Distinct::On(keys)) = &select.distinct {
            self.form("ON after DISTINCT");
            self.values(keys);
        }
        if let Some(TopQuantity::Expr(count)) =
            select.top.as_ref().and_then(|top| top.quantity.as_ref())
        {
            self.values([count]);
        }
        for (index, item) in select.projection.iter().enumerate() {
            self.form_if(
                index > 0 && matches!(item, SelectItem::Wildcard(_)),
                "* after a column",
            );
            self.select_item(item);
        }
        if let Some(into) = &select.into {
            self.form("INTO");
            self.form_if(
                into.temporary || into.unlogged || into.table,
                "INTO with a kind of table",
            );
            self.form_if(into.targets.len() > 1, "INTO several targets");
            self.values(&into.targets);
        }
        select.from.iter().for_each(|table| self.table(table));
        self.form_if(!select.lateral_views.is_empty(), "LATERAL VIEW");
        self.exprs(&select.selection, Wanted::Condition);
        match &select.group_by {
            GroupByExpr::All(_) => self.form("GROUP BY ALL"),
            GroupByExpr::Expressions(keys, _) => self.exprs(keys, Wanted::Anything),
        }
        self.exprs(&select.having, Wanted::Condition);
        for window in &select.named_window {
            self.name(Role::First, &window.0);
            if let NamedWindowExpr::WindowSpec(window) = &window.1 {
                self.window(window);
            }
        }
        self.exprs(&select.qualify, Wanted::Condition);
    }

    pub fn select_item(&mut self, item: &'t SelectItem) {
        match item {
            // Where `alias = value` is known, the stock parser misses an alias that is a string.
            SelectItem::UnnamedExpr(Expr::BinaryOp {
                left,
                op: BinaryOperator::Eq,
                right,
            }) if matches!(**left, Expr::Value(_)) => self.values([&**left, right]),
            SelectItem::UnnamedExpr(expr) | SelectItem::ExprWithAliases { expr, .. } => {
                self.values([expr])
            }
            SelectItem::ExprWithAlias { expr, alias } => {
                self.values([expr]);
                self.name(Role::ColumnAlias, alias);
            }
            SelectItem::QualifiedWildcard(kind, _) => {
                if let SelectItemQualifiedWildcardKind::ObjectName(table) = kind {
                    self.object(Role::First, table);
                }
            }
            SelectItem::Wildcard(options) => {
                self.form_if(options.opt_alias.is_some(), "AS after *")
            }
        }
    }
}
