//! All that a model requires of single variables, such as a puzzle's clues. The first run is the last.
//!
//! 1. Each variable keeps to its set.

use std::sync::Arc;

use crate::domain::Domain;
use crate::propagation::provenance::ConstraintId;
use crate::propagation::{Conflict, Context, Cost, Propagator, Setup, Status};
use crate::store::IntVar;

#[derive(Clone, Debug)]
pub(super) struct Restriction {
    pub(super) view: IntVar,
    pub(super) values: Domain,
    pub(super) id: ConstraintId,
}

#[derive(Clone, Debug)]
pub(super) struct Restrictions(pub(super) Arc<Vec<Restriction>>);

impl Propagator for Restrictions {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        for restriction in self.0.iter() {
            setup.read(restriction.view.index());
        }
        setup.skip_last_check();
        setup.cost(Cost::Constant);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        for Restriction { view, values, id } in self.0.iter() {
            let kept = context.keep_ranges(*view, values.ranges());
            kept.map_err(|conflict| context.blame(*id, conflict))?;
        }
        Ok(Status::Entailed)
    }
}
