//! Asks a user's propagators whether they accept some values.
//!
//! A propagator runs only inside an engine, so a model with any gets one that holds just them.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use crate::constraints::Reified;
use crate::model::compile::Compiled;
use crate::model::expr::{Atom, Function};
use crate::model::logic::Logic;
use crate::model::{Constraint, Expr, Meaning, Model, ModelError};
use crate::propagation::engine::Engine;
use crate::propagation::limits::{Limits, Watchdog};
use crate::propagation::propagator::BoxedPropagator;
use crate::propagation::strength::Propagation;
use crate::propagation::{Conflict, Context, Event, Propagator, Setup, Status};
use crate::store::IntVar;

#[derive(Clone, Debug, Default)]
pub(super) struct Probes {
    /// Each propagator's number, by the address of its constraint.
    numbers: Arc<HashMap<usize, usize>>,
    scopes: Arc<OnceLock<Vec<Vec<IntVar>>>>,
    /// Shared until the first question.
    bench: Option<Arc<Bench>>,
}

#[derive(Clone, Debug)]
struct Bench {
    engine: Engine,
    asked: IntVar,
    never: Watchdog,
}

impl Probes {
    pub(super) fn of(model: &Model) -> Result<Self, ModelError> {
        let mut found = Found::default();
        model.constraints.iter().for_each(|it| found.in_constraint(it));
        let mut probes = Self { numbers: Arc::new(found.numbers), ..Self::default() };
        if found.propagators.is_empty() {
            return Ok(probes);
        }

        let mut extended = model.clone();
        // One value more than is ever asked for, so that it is not fixed at the start.
        let asked = extended.int("asked", 0..=found.propagators.len());
        let scopes = Arc::clone(&probes.scopes);
        let switch = Switch { propagators: found.propagators, asked, scopes };
        // Compiling the model itself names the constraint at fault.
        let Compiled { mut engine, .. } = (extended
            .compile(Arc::new(vec![switch.into()].into()), Propagation::Full))
        .map_err(|error| model.solver().err().unwrap_or(error))?;
        let mut never = Watchdog::start(Limits::default());
        let started = engine.start(Propagation::Full, &mut never);
        assert!(started.is_ok(), "nothing runs until it is asked");
        probes.bench = Some(Arc::new(Bench { engine, asked, never }));
        Ok(probes)
    }

    pub(super) fn number(&self, propagator: &Logic) -> usize {
        self.numbers[&std::ptr::from_ref(propagator).addr()]
    }

    pub(super) fn scope(&self, number: usize) -> &[IntVar] {
        &self.scopes.get().expect("the engine is built")[number]
    }

    /// `values` are those of its scope.
    pub(super) fn accepts(&mut self, number: usize, values: &[i64]) -> bool {
        let scope = &self.scopes.get().expect("the engine is built")[number];
        let Bench { engine, asked, never } =
            Arc::make_mut(self.bench.as_mut().expect("there is a propagator"));
        engine.domains.open_level();
        let mut given = scope.iter().zip(values.iter().copied()).chain([(&*asked, number as i64)]);
        let accepts = given.all(|(&var, value)| engine.domains.fix(var, value).is_ok())
            && engine.follow_decision(asked.index(), Propagation::Full, never).is_ok();
        engine.undo_level();
        accepts
    }
}

/// Runs just the propagator that is asked for, so that its neighbours cost nothing.
#[derive(Clone)]
struct Switch {
    propagators: Vec<BoxedPropagator>,
    asked: IntVar,
    scopes: Arc<OnceLock<Vec<Vec<IntVar>>>>,
}

impl Propagator for Switch {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let scopes = self.propagators.iter_mut().map(|propagator| {
            let declared = setup.capture(propagator);
            let scope = declared.variables().map(|index| setup.layouts.handle(index));
            without_repeats(scope.collect())
        });
        let scopes: Vec<Vec<IntVar>> = scopes.collect();
        setup.watch_all(without_repeats(scopes.concat()), Event::Fixed);
        setup.watch(self.asked, Event::Fixed);
        self.scopes.get_or_init(|| scopes);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let Some(number) = context.value(self.asked) else { return Ok(Status::AtFixpoint) };
        self.propagators[number as usize].propagate(context).map(|_| Status::AtFixpoint)
    }
}

fn without_repeats(mut vars: Vec<IntVar>) -> Vec<IntVar> {
    vars.sort_unstable_by_key(|var| var.index());
    vars.dedup();
    vars
}

/// The users' propagators in some constraints.
#[derive(Default)]
struct Found {
    propagators: Vec<BoxedPropagator>,
    numbers: HashMap<usize, usize>,
    seen: HashSet<usize>,
}

impl Found {
    fn is_new<T>(&mut self, part: &Arc<T>) -> bool {
        Arc::strong_count(part) == 1 || self.seen.insert(Arc::as_ptr(part).addr())
    }

    fn in_constraint(&mut self, constraint: &Constraint) {
        if !self.is_new(&constraint.logic) {
            return;
        }
        match &*constraint.logic {
            Logic::Literal(_) | Logic::Faulty(_) => {}
            Logic::Compare(left, _, right) => self.in_expressions([left, right]),
            Logic::Member(expr, _) => self.in_expressions([expr]),
            Logic::Not(inner) => self.in_constraint(inner),
            Logic::Join(_, parts) => parts.iter().for_each(|it| self.in_constraint(it)),
            Logic::Implies(parts) | Logic::Iff(parts) => {
                parts.iter().for_each(|it| self.in_constraint(it));
            }
            Logic::Global(global) => {
                self.in_expressions(global.lists.iter().flatten());
                if let Meaning::Propagator(own) = &global.meaning {
                    let address = Arc::as_ptr(&constraint.logic).addr();
                    self.numbers.insert(address, self.propagators.len());
                    // `Reified` does all that an engine would for the propagator inside it.
                    self.propagators.push(Box::new(Reified::new(own.clone(), 1.into())));
                }
            }
        }
    }

    fn in_expressions<'a>(&mut self, expressions: impl IntoIterator<Item = &'a Expr>) {
        for (_, atom) in expressions.into_iter().flat_map(|it| it.terms.iter()) {
            if let Atom::Call(call) = atom
                && self.is_new(call)
            {
                match &call.function {
                    Function::Truth(constraint) => self.in_constraint(constraint),
                    _ => self.in_expressions(&call.operands),
                }
            }
        }
    }
}
