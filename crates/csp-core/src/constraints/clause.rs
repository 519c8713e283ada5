//! At least one of some literals is true, domain consistent.

use smallvec::SmallVec;

use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(crate) struct Clause {
    pub(crate) literals: SmallVec<[IntVar; 3]>,
    pub(crate) truth: IntVar,
}

impl Propagator for Clause {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(&self.literals, Event::Fixed);
        setup.watch(self.truth, Event::Fixed);
        setup.cost(Cost::Constant);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let truth = context.value(self.truth);
        if truth == Some(0) {
            self.literals.iter().try_for_each(|&literal| context.fix(literal, 0))?;
            return Ok(Status::Entailed);
        }
        let mut open = None;
        for &literal in &self.literals {
            match context.value(literal) {
                Some(0) => {}
                Some(_) => return context.fix(self.truth, 1).map(|()| Status::Entailed),
                None if open.is_some() && truth.is_some() => return Ok(Status::AtFixpoint),
                None => open = Some(literal),
            }
        }
        match (open, truth) {
            (None, _) => context.fix(self.truth, 0)?,
            (Some(last), Some(_)) => context.fix(last, 1)?,
            (Some(_), None) => return Ok(Status::AtFixpoint),
        }
        Ok(Status::Entailed)
    }
}
