//! The parts of function calls.

use sqlparser::ast::{
    Expr, Function, FunctionArg, FunctionArgExpr, FunctionArgumentClause, FunctionArguments,
    WindowSpec, WindowType,
};

use super::expr::is_condition;
use super::{Parts, Role, Wanted};

impl<'t> Parts<'t> {
    pub(super) fn function(&mut self, function: &'t Function, wanted: Wanted) {
        let choice = leading_condition(function);
        let role = match (&function.args, wanted) {
            (FunctionArguments::None, _) => Role::Value,
            (_, Wanted::Condition) => Role::Predicate,
            _ if choice.is_some() => Role::Chooser,
            _ => Role::Function,
        };
        if function.uses_odbc_syntax {
            return self.form("{ for an ODBC call");
        }
        self.object(role, &function.name);
        match &function.args {
            FunctionArguments::None => {}
            FunctionArguments::Subquery(query) => {
                self.form("SELECT as an argument");
                self.subquery(query);
            }
            FunctionArguments::List(list) => {
                self.exprs(choice, Wanted::Condition);
                let inside = if wanted == Wanted::Value {
                    wanted
                } else {
                    Wanted::Anything
                };
                self.arguments(&list.args[usize::from(choice.is_some())..], inside);
                for clause in &list.clauses {
                    match clause {
                        FunctionArgumentClause::OrderBy(keys) => {
                            self.form("ORDER BY in a call");
                            self.keys(keys);
                        }
                        FunctionArgumentClause::Limit(_) => self.form("LIMIT in a call"),
                        _ => {}
                    }
                }
            }
        }
        self.keys(&function.within_group);
        self.exprs(function.filter.as_deref(), Wanted::Condition);
        match &function.over {
            Some(WindowType::WindowSpec(window)) => self.window(window),
            Some(WindowType::NamedWindow(name)) => self.name(Role::First, name),
            None => {}
        }
        let is_plain = role == Role::Value || function.name.0.len() > 1;
        self.form_if(
            is_plain && wanted == Wanted::Condition,
            "a value as a condition",
        );
    }

    pub(super) fn arguments(&mut self, arguments: &'t [FunctionArg], wanted: Wanted) {
        for argument in arguments {
            let (FunctionArg::Named { arg, .. }
            | FunctionArg::ExprNamed { arg, .. }
            | FunctionArg::Unnamed(arg)) = argument;
            match arg {
                FunctionArgExpr::Expr(expr) => self.expr(expr, wanted),
                FunctionArgExpr::QualifiedWildcard(_) if wanted == Wanted::Value => {
                    self.form("* of a table as an argument")
                }
                _ => {}
            }
        }
    }

    pub(super) fn window(&mut self, window: &'t WindowSpec) {
        if let Some(name) = &window.window_name {
            self.name(Role::First, name);
        }
        self.values(&window.partition_by);
        self.keys(&window.order_by);
    }
}

fn leading_condition(function: &Function) -> Option<&Expr> {
    let FunctionArguments::List(list) = &function.args else {
        return None;
    };
    match list.args.first()? {
        FunctionArg::Unnamed(FunctionArgExpr::Expr(first)) if is_condition(first) => Some(first),
        _ => None,
    }
}
