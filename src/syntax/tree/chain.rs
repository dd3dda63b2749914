//! Tests that follow one another with no brackets. The stock parser takes any such chain.

use sqlparser::ast::{BinaryOperator, Expr};

use super::expr::is_condition;

enum Test {
    Comparison,
    /// LIKE or BETWEEN, which end in an operand.
    Match,
    In,
    Is,
    Distinct,
}

/// The form of `expr`, if it and its left operand are both tests.
pub fn chain(expr: &Expr) -> Option<&'static str> {
    let (second, left) = test(expr)?;
    match (test(left)?.0, second) {
        (Test::Comparison, Test::Comparison) => Some("a chain of comparisons"),
        (Test::Match, Test::Match | Test::In) | (Test::Distinct, Test::Distinct) => {
            Some("a chain of LIKE, BETWEEN or DISTINCT FROM")
        }
        (Test::In | Test::Is, _) => Some("a test straight after IS or IN"),
        _ => None,
    }
}

/// The kind of test, and its left operand.
fn test(expr: &Expr) -> Option<(Test, &Expr)> {
    use BinaryOperator::{Eq, Gt, GtEq, Lt, LtEq, NotEq};
    Some(match expr {
        Expr::BinaryOp {
            left,
            op: Eq | NotEq | Lt | LtEq | Gt | GtEq,
            ..
        } => (Test::Comparison, left),
        // Some stock dialects read `a LIKE b = c LIKE d` with `b = c` as the first pattern.
        Expr::Like {
            expr,
            pattern,
            any: false,
            ..
        }
        | Expr::ILike {
            expr,
            pattern,
            any: false,
            ..
        } if !is_condition(pattern) => (Test::Match, expr),
        Expr::Between { expr, .. } => (Test::Match, expr),
        Expr::In { expr, .. } => (Test::In, expr),
        Expr::IsNull(expr) | Expr::IsNotNull(expr) | Expr::IsTrue(expr) | Expr::IsFalse(expr) => {
            (Test::Is, expr)
        }
        Expr::IsDistinctFrom(left, _) | Expr::IsNotDistinctFrom(left, _) => (Test::Distinct, left),
        _ => return None,
    })
}
