//! States a program as a model of csp-core.

mod builtins;
mod names;
mod power;
mod tabulation;
mod variables;
mod wide_product;

use std::sync::Arc;

use csp_core::{Constraint, IntVar, Model, ModelError};
pub(crate) use variables::Handles;
pub(crate) use wide_product::{bounds_in, confine};

use crate::diagnostic::{Diagnostic, Location};
use crate::int_set::IntSet;
use crate::natives::Operands;
use crate::predicate::CallForm;
use crate::presolve::views;
use crate::program::{PredicateCall, Program};
use crate::value::Value;

/// So few constraints are made once and stored. Making them again would be most of each solution's check.
const MOST_TO_STORE: usize = 2048;

/// Makes a constraint of any call. A large model keeps just the translator, which is far smaller than the
/// constraints are.
#[derive(Debug)]
pub(crate) struct Translator {
    pub(crate) program: Program,
    pub(crate) handles: Handles,
}

impl Translator {
    /// Every domain must be closed. Names cost time and memory, so they are given only on request.
    pub(crate) fn start(mut program: Program, with_names: bool) -> (Arc<Self>, Model) {
        let views = views::merge(&mut program);
        program.is_contradictory |=
            program.variables.iter().any(|variable| variable.domain.size() == 0);
        if program.is_contradictory {
            program.calls.clear();
        }
        if !with_names {
            program.call_names.clear();
        }

        let mut model = Model::new();
        let handles = Handles::declare(&mut model, &program, &views, with_names);
        let translator = Arc::new(Self { program, handles });

        let calls = &translator.program.calls;
        if calls.len() <= MOST_TO_STORE {
            for call in calls {
                model.require(translator.named_constraint(call));
            }
        } else {
            let shared = Arc::clone(&translator);
            model.require_lazily(calls.len(), move |position| {
                shared.named_constraint(&shared.program.calls[position])
            });
        }
        if translator.program.is_contradictory {
            model.require(Constraint::constant(false));
        }
        (translator, model)
    }

    /// Says where in the file the model's mistake is.
    pub(crate) fn locate(&self, error: &ModelError) -> Diagnostic {
        let ModelError::Overflow { position, .. } = error else {
            return Location::START.says(error.to_string());
        };
        let call = position.and_then(|position| self.program.calls.get(position));
        call.map_or(Location::START, |call| call.at).says(
            "this constraint's arithmetic can overflow 64 bits; give its variables smaller domains",
        )
    }

    fn named_constraint(&self, call: &PredicateCall) -> Constraint {
        let names = &self.program.call_names;
        match names.binary_search_by_key(&call.at, |name| name.at) {
            Ok(found) => self.constraint(call).named(&names[found].name),
            Err(_) => self.constraint(call),
        }
    }

    /// The call's statement, under its control if it has one.
    fn constraint(&self, call: &PredicateCall) -> Constraint {
        let statement = || self.statement(call);
        let Some(control) = self.program.control_of(call) else { return statement() };
        match (self.handles.constant(control), call.form) {
            (Some(0), CallForm::Implied) => Constraint::constant(true),
            (Some(0), _) => !statement(),
            (Some(_), _) => statement(),
            (None, CallForm::Implied) => self.literal(control).implies(statement()),
            (None, _) => self.literal(control).iff(statement()),
        }
    }

    fn literal(&self, value: Value) -> Constraint {
        self.has_truth(value, true)
    }

    fn has_truth(&self, value: Value, truth: bool) -> Constraint {
        match self.handles.bool(value) {
            Some(var) if truth => var.into(),
            Some(var) => (!var).into(),
            None => Constraint::constant(self.handles.constant(value) == Some(truth.into())),
        }
    }

    /// An array's Booleans, each as the constraint that it has this truth.
    fn literals<'v>(
        &'v self,
        array: &'v Value,
        truth: bool,
    ) -> impl Iterator<Item = Constraint> + 'v {
        self.program.items_of(array).iter().map(move |&item| self.has_truth(item, truth))
    }
}

impl Operands for Translator {
    fn int(&self, value: &Value) -> IntVar {
        self.handles.int(*value)
    }

    fn items<'v>(&'v self, array: &'v Value) -> &'v [Value] {
        self.program.items_of(array)
    }

    fn set(&self, set: &Value) -> &IntSet {
        self.program.set_of(*set)
    }
}
