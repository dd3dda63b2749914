//! The parts of expressions.

use sqlparser::ast::{
    AccessExpr, BinaryOperator, CastKind, Expr, InTarget, Subscript, UnaryOperator, Value,
};

use super::chain::chain;
use super::{Part, Parts, Role, Step};

/// What a place asks for, in an engine that keeps conditions apart from values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Value,
    Condition,
    /// A place with a syntax of its own, such as a grouping set or a table function's argument.
    Anything,
}

impl<'t> Parts<'t> {
    pub fn expr(&mut self, expr: &'t Expr, wanted: Wanted) {
        self.stack.push(Step::Expr(expr, wanted));
    }

    pub(super) fn exprs(&mut self, exprs: impl IntoIterator<Item = &'t Expr>, wanted: Wanted) {
        exprs.into_iter().for_each(|expr| self.expr(expr, wanted));
    }

    pub(super) fn values(&mut self, exprs: impl IntoIterator<Item = &'t Expr>) {
        self.exprs(exprs, Wanted::Value);
    }

    pub(super) fn open_expr(&mut self, expr: &'t Expr, wanted: Wanted) {
        match expr {
            Expr::Nested(inner) => self.expr(inner, wanted),
            Expr::Function(function) => self.function(function, wanted),
            Expr::Tuple(items) => {
                self.exprs(items, Wanted::Anything);
                self.form_if(wanted != Wanted::Anything, "a row of values");
            }
            _ if is_condition(expr) => {
                self.condition(expr);
                self.form_if(wanted == Wanted::Value, "a condition as a value");
            }
            _ => {
                self.value(expr);
                self.form_if(wanted == Wanted::Condition, "a value as a condition");
            }
        }
        if let Some(form) = chain(expr) {
            self.form(form);
        }
    }

    fn condition(&mut self, condition: &'t Expr) {
        match condition {
            Expr::BinaryOp {
                left,
                op: BinaryOperator::And | BinaryOperator::Or,
                right,
            } => self.exprs([&**left, right], Wanted::Condition),
            Expr::BinaryOp { left, right, .. } => self.values([&**left, right]),
            Expr::UnaryOp { expr, .. } => self.expr(expr, Wanted::Condition),
            Expr::IsNull(expr) | Expr::IsNotNull(expr) => self.values([&**expr]),
            Expr::IsDistinctFrom(left, right) | Expr::IsNotDistinctFrom(left, right) => {
                self.infix(left, "DISTINCT FROM", right)
            }
            Expr::Between {
                expr, low, high, ..
            } => self.values([&**expr, low, high]),
            Expr::Like {
                expr,
                any: true,
                pattern,
                ..
            } => self.infix(expr, "ANY after LIKE", pattern),
            Expr::Like { expr, pattern, .. } => self.values([&**expr, pattern]),
            Expr::AnyOp { left, right, .. } | Expr::AllOp { left, right, .. } => {
                self.values([&**left, right]);
                self.form(match **right {
                    Expr::Subquery(_) => "a subquery after ANY or ALL",
                    _ => "a value after ANY or ALL",
                });
            }
            Expr::Exists { subquery, .. } => self.subquery(subquery),
            Expr::In { expr, target, .. } => {
                self.values([&**expr]);
                match target {
                    InTarget::List(list) => self.values(list),
                    InTarget::Subquery(query) => self.subquery(query),
                    InTarget::Unnest(_) => self.form("UNNEST after IN"),
                    InTarget::Table { .. } => {}
                }
            }
            _ => {}
        }
    }

    fn value(&mut self, value: &'t Expr) {
        match value {
            Expr::Identifier(name) => self.name(Role::Value, name),
            Expr::CompoundIdentifier(names) => self.dotted(Role::Value, names.iter()),
            Expr::Value(literal) => {
                self.add(Part::Leaf(literal.span));
                if let Value::Placeholder(text) = &literal.value {
                    self.form_if(text.starts_with([':', '?']), "a placeholder");
                }
            }
            Expr::TypedString(typed) => {
                self.add(Part::Leaf(typed.value.span));
                self.form_if(
                    matches!(typed.value.value, Value::Number(..)),
                    "a type before a number",
                );
            }
            Expr::Interval(interval) if interval.leading_field.is_some() => {
                self.values([&*interval.value]);
                match *interval.value {
                    Expr::Value(_) | Expr::UnaryOp { .. } => {}
                    Expr::Nested(_) => self.form("an interval's length in brackets"),
                    _ => self.form("an expression as an interval's length"),
                }
            }
            Expr::BinaryOp { left, op, right } => {
                use BinaryOperator::{Divide, Minus, Multiply, Plus};
                self.values([&**left]);
                if !matches!(op, Plus | Minus | Multiply | Divide) {
                    self.add(Part::Form(op.to_string().into()));
                }
                self.values([&**right]);
            }
            Expr::Cast {
                kind,
                expr,
                data_type,
                format,
            } => {
                self.form_if(*kind == CastKind::TryCast, "TRY_CAST");
                self.form_if(*kind == CastKind::SafeCast, "SAFE_CAST");
                match &**expr {
                    // Some engines have this only in a cast.
                    Expr::AtTimeZone {
                        timestamp,
                        time_zone,
                    } => self.values([&**timestamp, time_zone]),
                    expr => self.values([expr]),
                }
                self.data_type(data_type);
                self.form_if(format.is_some(), "FORMAT in a cast");
            }
            Expr::Case {
                operand,
                conditions,
                else_result,
                ..
            } => {
                self.values(operand.as_deref());
                let wanted = operand
                    .as_ref()
                    .map_or(Wanted::Condition, |_| Wanted::Value);
                for when in conditions {
                    self.expr(&when.condition, wanted);
                    self.values([&when.result]);
                }
                self.values(else_result.as_deref());
            }
            Expr::CompoundFieldAccess { root, access_chain } => {
                self.exprs([&**root], Wanted::Anything);
                for access in access_chain {
                    if let AccessExpr::Subscript(Subscript::Index { index }) = access {
                        self.values([index]);
                    }
                }
            }
            Expr::Substring {
                expr,
                substring_from,
                substring_for,
                special,
                ..
            } => {
                self.values([&**expr]);
                self.form_if(!special && substring_from.is_some(), "FROM in SUBSTRING");
                self.values(
                    substring_from
                        .iter()
                        .chain(substring_for)
                        .map(|part| &**part),
                );
            }
            Expr::Array(array) => {
                self.form("[ for an array");
                self.values(&array.elem);
            }
            Expr::Subquery(query) => self.subquery(query),
            Expr::GroupingSets(sets) | Expr::Cube(sets) | Expr::Rollup(sets) => {
                self.exprs(sets.iter().flatten(), Wanted::Anything)
            }
            Expr::AtTimeZone {
                timestamp,
                time_zone,
            } => self.infix(timestamp, "AT TIME ZONE", time_zone),
            Expr::SimilarTo { expr, pattern, .. } => self.infix(expr, "SIMILAR TO", pattern),
            Expr::MemberOf(member) => self.infix(&member.value, "MEMBER OF", &member.array),
            Expr::JsonAccess { value, .. } => self.postfix(value, ": after a value"),
            Expr::IsJson { expr, .. } => self.postfix(expr, "IS JSON"),
            Expr::OuterJoin(expr) => self.postfix(expr, "(+)"),
            Expr::Named { expr, .. } => self.exprs([&**expr], Wanted::Anything),
            Expr::ILike {
                expr,
                pattern: other,
                ..
            }
            | Expr::RLike {
                expr,
                pattern: other,
                ..
            }
            | Expr::Position { expr, r#in: other } => self.values([&**expr, other]),
            Expr::UnaryOp { expr, .. }
            | Expr::Collate { expr, .. }
            | Expr::Convert { expr, .. }
            | Expr::Extract { expr, .. }
            | Expr::Ceil { expr, .. }
            | Expr::Floor { expr, .. }
            | Expr::Trim { expr, .. }
            | Expr::IsTrue(expr)
            | Expr::IsNotTrue(expr)
            | Expr::IsFalse(expr)
            | Expr::IsNotFalse(expr) => self.values([&**expr]),
            _ => {}
        }
    }

    fn postfix(&mut self, operand: &'t Expr, form: &'static str) {
        self.values([operand]);
        self.form(form);
    }

    fn infix(&mut self, left: &'t Expr, form: &'static str, right: &'t Expr) {
        self.postfix(left, form);
        self.values([right]);
    }
}

/// Whether it is one of the standard's conditions.
pub fn is_condition(mut expr: &Expr) -> bool {
    use BinaryOperator::{And, Eq, Gt, GtEq, Lt, LtEq, NotEq, Or};
    while let Expr::Nested(inner) = expr {
        expr = inner;
    }
    matches!(
        expr,
        Expr::BinaryOp {
            op: And | Or | Eq | NotEq | Lt | LtEq | Gt | GtEq,
            ..
        } | Expr::UnaryOp {
            op: UnaryOperator::Not,
            ..
        } | Expr::IsNull(_)
            | Expr::IsNotNull(_)
            | Expr::IsDistinctFrom(..)
            | Expr::IsNotDistinctFrom(..)
            | Expr::Between { .. }
            | Expr::Like { .. }
            | Expr::AnyOp { .. }
            | Expr::AllOp { .. }
            | Expr::Exists { .. }
            | Expr::In { .. }
    )
}
