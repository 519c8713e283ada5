//! States a program as a model of csp-core.

mod builtins;
mod names;
mod power;
mod variables;
mod wide_product;

use std::sync::Arc;

use csp_core::{Constraint, IntVar, Model, ModelError};
pub(crate) use variables::Handles;
pub(crate) use wide_product::{bounds_in, confine};

use crate::diagnostic::{Diagnostic, Position};
use crate::int_set::IntSet;
use crate::natives::Operands;
use crate::predicate::Form;
use crate::presolve::views;
use crate::program::{Call, Program};
use crate::value::Value;

/// Makes a constraint of any call. The model keeps this, which is far smaller than they are.
#[derive(Debug)]
pub(crate) struct Translator {
    pub(crate) program: Program,
    pub(crate) handles: Handles,
}

impl Translator {
    /// Every domain must be closed. Names cost time and memory, so they are given only on request.
    pub(crate) fn start(mut program: Program, with_names: bool) -> (Arc<Self>, Model) {
        let (views, is_needed) = views::merge(&mut program);
        program.is_contradictory |= program.variables.iter().any(|it| it.domain.size() == 0);
        let mut model = Model::new();
        let handles = Handles::declare(&mut model, &program, &views, with_names);
        let mut is_needed = is_needed.into_iter();
        program.calls.retain(|_| is_needed.next() == Some(true) && !program.is_contradictory);
        program.call_names.retain(|_| with_names);

        let (count, is_contradictory) = (program.calls.len(), program.is_contradictory);
        let this = Arc::new(Self { program, handles });
        let shared = Arc::clone(&this);
        model.require_lazily(count, move |index| shared.named_call(&shared.program.calls[index]));
        if is_contradictory {
            model.require(Constraint::constant(false));
        }
        (this, model)
    }

    /// Says where in the file the model's mistake is.
    pub(crate) fn locate(&self, error: &ModelError) -> Diagnostic {
        let ModelError::Overflow { position, .. } = error else {
            return Position::START.says(error.to_string());
        };
        position.and_then(|it| self.program.calls.get(it)).map_or(Position::START, |it| it.at).says(
            "this constraint's arithmetic can overflow 64 bits; give its variables smaller domains",
        )
    }

    fn named_call(&self, call: &Call) -> Constraint {
        let names = &self.program.call_names;
        match names.binary_search_by_key(&call.at, |&(at, _)| at) {
            Ok(found) => self.call(call).named(&names[found].1),
            Err(_) => self.call(call),
        }
    }

    fn call(&self, call: &Call) -> Constraint {
        let statement = || self.statement(call);
        let Some(control) = self.program.control_of(call) else { return statement() };
        match (self.handles.constant(control), call.form) {
            (Some(0), Form::Implied) => Constraint::constant(true),
            (Some(0), _) => !statement(),
            (Some(_), _) => statement(),
            (None, Form::Implied) => self.literal(control).implies(statement()),
            (None, _) => self.literal(control).iff(statement()),
        }
    }

    fn literal(&self, value: Value) -> Constraint {
        self.has_truth(value, true)
    }

    fn has_truth(&self, value: Value, truth: bool) -> Constraint {
        match self.handles.bool(value) {
            Some(var) => if truth { var } else { !var }.into(),
            None => Constraint::constant(self.handles.constant(value) == Some(truth.into())),
        }
    }

    /// An array's Booleans, each as the constraint that it has this truth.
    fn literals<'v>(&'v self, of: &'v Value, truth: bool) -> impl Iterator<Item = Constraint> + 'v {
        self.program.items_of(of).iter().map(move |&it| self.has_truth(it, truth))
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
