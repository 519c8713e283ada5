//! Propagators as a user would write them, for the other tests.

use csp_core::IntVar;
use csp_core::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status, Trailed};

/// `x <= y`, on bounds.
#[derive(Clone)]
pub(crate) struct AtMost(pub IntVar, pub IntVar);

impl Propagator for AtMost {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let Self(x, y) = *self;
        setup.watch(x, Event::Bounds);
        setup.watch(y, Event::Bounds);
        setup.cost(Cost::Constant);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let Self(x, y) = *self;
        context.set_max(x, context.max(y))?;
        context.set_min(y, context.min(x))?;
        let entailed = context.max(x) <= context.min(y);
        Ok(if entailed { Status::Entailed } else { Status::Active })
    }
}

/// `x == y`, value by value.
#[derive(Clone)]
pub(crate) struct Same(pub IntVar, pub IntVar);

impl Same {
    /// A variable, and a value of it that the other variable lacks.
    fn unmatched(&self, context: &Context<'_>) -> Option<(IntVar, i64)> {
        let Self(x, y) = *self;
        for (var, other) in [(x, y), (y, x)] {
            if let Some(value) = context.values(var).find(|&value| !context.contains(other, value))
            {
                return Some((var, value));
            }
        }
        None
    }
}

impl Propagator for Same {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let Self(x, y) = *self;
        setup.watch(x, Event::Any);
        setup.watch(y, Event::Any);
        setup.cost(Cost::High);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        while let Some((var, value)) = self.unmatched(context) {
            context.remove(var, value)?;
        }
        Ok(Status::AtFixpoint)
    }
}

/// Some variable is 1. Remembers how many leading ones cannot be.
#[derive(Clone)]
pub(crate) struct SomeIsOne {
    vars: Vec<IntVar>,
    ruled_out: Trailed,
}

impl SomeIsOne {
    pub(crate) fn new(vars: &[IntVar]) -> Self {
        Self { vars: vars.to_vec(), ruled_out: Trailed::default() }
    }
}

impl Propagator for SomeIsOne {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        for &var in &self.vars {
            setup.watch(var, Event::Any);
        }
        self.ruled_out = setup.trailed(0);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let rest = context.get(self.ruled_out) as usize..self.vars.len();
        let able: Vec<usize> = rest.filter(|&at| context.contains(self.vars[at], 1)).collect();
        match able[..] {
            [] => Err(context.conflict()),
            [only] => context.fix(self.vars[only], 1).map(|()| Status::Entailed),
            [first, ..] => {
                context.set(self.ruled_out, first as i64);
                Ok(Status::AtFixpoint)
            }
        }
    }
}

/// A propagator on two variables, from a function.
#[derive(Clone)]
pub(crate) struct Rule {
    pub vars: [IntVar; 2],
    pub event: Event,
    pub run: fn(&mut Context<'_>, IntVar, IntVar) -> Result<Status, Conflict>,
}

impl Propagator for Rule {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        for var in self.vars {
            setup.watch(var, self.event);
        }
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        (self.run)(context, self.vars[0], self.vars[1])
    }
}
