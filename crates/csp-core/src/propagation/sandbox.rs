//! Sets up and runs a propagator with no engine around it.

use super::atom::Journal;
use super::budget::Budget;
use super::context::{Failed, Reach};
use super::limits::StopReason;
use super::setup::Declared;
use super::{Context, Propagator, Setup};
use crate::store::{Domains, IntVar};

/// Returns the propagator's scope, ascending. Its declarations must have been checked before.
pub(crate) fn set_up(propagator: &mut impl Propagator, domains: &mut Domains) -> Vec<IntVar> {
    let mut declared = Declared::default();
    propagator.setup(&mut Setup { domains, declared: &mut declared });
    declared.scope(&domains.layouts)
}

/// Returns false if the propagator failed. The journal is left with the reasons that it gave.
pub(crate) fn run(
    propagator: &mut impl Propagator,
    domains: &mut Domains,
    budget: &mut Budget,
    journal: &mut Journal,
) -> Result<bool, StopReason> {
    budget.tick()?;
    journal.inferences.clear();
    let mut failure = Failed::default();
    let mut context = Context::new(domains, Reach::All, &mut failure, budget);
    context.journal = Some(journal);
    let result = propagator.propagate(&mut context);
    let holds = context.outcome(result).is_some();
    match budget.interruption.take() {
        Some(reason) => Err(reason),
        None => Ok(holds),
    }
}
