//! States a program as a model of csp-core.

mod builtins;
mod globals;
mod power;
mod variables;

use std::cell::RefCell;

use csp_core::{BoolVar, Constraint, IntVar, Model, ModelError, Solver};
use foldhash::HashMap;
pub(crate) use variables::Handles;

use crate::diagnostic::{Diagnostic, Position, Result};
use crate::predicate::Form;
use crate::presolve::views;
use crate::program::{Call, Program};
use crate::value::Value;

/// A model, and the way back from its constraints to the file.
#[derive(Debug)]
pub(crate) struct Translation {
    model: Model,
    pub(crate) handles: Handles,
    /// For each of the model's constraints.
    positions: Vec<Position>,
    names: Vec<(String, Position)>,
}

impl Translation {
    /// Every domain must be closed. Names cost time and memory, so they are given only on request.
    pub(crate) fn of(program: &mut Program, with_names: bool) -> Self {
        let (views, is_needed) = views::merge(program);
        program.is_contradictory |= program.variables.iter().any(|it| it.domain.size() == 0);
        let mut model = Model::new();
        let handles = Handles::declare(&mut model, program, &views, with_names);
        let (mut positions, mut names) = (Vec::new(), Vec::new());
        if program.is_contradictory {
            model.require(false);
            return Self { model, handles, positions, names };
        }

        let translator = Translator { program, handles: &handles, literals: RefCell::default() };
        let mut given = program.call_names.iter().filter(|_| with_names).peekable();
        for (index, call) in program.calls.iter().enumerate() {
            let name = given.next_if(|(named, _)| *named == index);
            if let Some(constraint) = is_needed[index].then(|| translator.call(call)).flatten() {
                positions.push(call.at);
                let required = model.require(constraint);
                if let Some((_, name)) = name {
                    required.named(name);
                    names.push((name.clone(), call.at));
                }
            }
        }
        Self { model, handles, positions, names }
    }

    pub(crate) fn solver(&self) -> Result<Solver> {
        self.model.solver().map_err(|error| self.locate(&error))
    }

    fn locate(&self, error: &ModelError) -> Diagnostic {
        let ModelError::Overflow { constraint, .. } = error else {
            return Position::START.says(error.to_string());
        };
        // csp-core calls a constraint by its name, or else by its number as in `#12: x < y`.
        let by_name = self.names.iter().find(|(name, _)| name == constraint).map(|(_, at)| at);
        let number = constraint.split(['#', ':']).nth(1).and_then(|it| it.parse::<usize>().ok());
        let at = by_name.or_else(|| self.positions.get(number?.checked_sub(1)?));
        at.unwrap_or(&Position::START).says(
            "this constraint's arithmetic can overflow 64 bits; give its variables smaller domains",
        )
    }
}

#[derive(Debug)]
struct Translator<'a> {
    program: &'a Program,
    handles: &'a Handles,
    /// Shared, because a clone of a constraint takes far less memory than a new one.
    literals: RefCell<HashMap<BoolVar, Constraint>>,
}

impl Translator<'_> {
    /// `None` if it requires nothing.
    fn call(&self, call: &Call) -> Option<Constraint> {
        let statement = || self.builtin(call).unwrap_or_else(|| self.global(call));
        let Some(control) = self.program.control_of(call) else { return Some(statement()) };
        match (self.handles.constant(control), call.form) {
            (Some(0), Form::Implied) => None,
            (Some(0), _) => Some(!statement()),
            (Some(_), _) => Some(statement()),
            (None, Form::Implied) => Some(self.literal(control).implies(statement())),
            (None, _) => Some(self.literal(control).iff(statement())),
        }
    }

    fn int(&self, value: &Value) -> IntVar {
        self.handles.int(*value)
    }

    fn literal(&self, value: Value) -> Constraint {
        self.has_truth(value, true)
    }

    fn has_truth(&self, value: Value, truth: bool) -> Constraint {
        let Some(var) = self.handles.bool(value).map(|it| if truth { it } else { !it }) else {
            return (self.handles.constant(value) == Some(truth.into())).into();
        };
        self.literals.borrow_mut().entry(var).or_insert_with(|| var.into()).clone()
    }

    fn ints<'v>(&'v self, array: &'v Value) -> impl ExactSizeIterator<Item = IntVar> + Clone + 'v {
        self.program.items_of(array).iter().map(|it| self.int(it))
    }

    fn numbers<'v>(&'v self, array: &'v Value) -> impl ExactSizeIterator<Item = i64> + Clone + 'v {
        self.program.items_of(array).iter().map(|it| it.number())
    }

    /// An array's Booleans, each as the constraint that it has this truth.
    fn literals<'v>(&'v self, of: &'v Value, truth: bool) -> impl Iterator<Item = Constraint> + 'v {
        self.program.items_of(of).iter().map(move |&it| self.has_truth(it, truth))
    }
}
