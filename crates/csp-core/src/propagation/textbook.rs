//! Backtracking and forward checking. Only a decision wakes constraints, and each gets one turn.

use super::Status;
use super::context::Reach;
use super::engine::{ConflictSource, Engine, Halt, Propagated};
use super::strength::Propagation;
use crate::store::{Domains, IntVar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Textbook {
    Backtracking,
    ForwardChecking,
}

impl Textbook {
    /// `None` for full propagation.
    pub(crate) fn of(strength: Propagation) -> Option<Self> {
        match strength {
            Propagation::Backtracking => Some(Self::Backtracking),
            Propagation::ForwardChecking => Some(Self::ForwardChecking),
            Propagation::Full => None,
        }
    }

    /// Checks the constraints on constants alone, which no decision will ever wake, and applies
    /// those on one variable. That is the textbook's node consistency, and is the same at both
    /// strengths.
    pub(crate) fn start(engine: &mut Engine, domains: &mut Domains) -> Propagated {
        // The objective is never branched on, but backtracking too must be able to fix it.
        for auxiliary in domains.first_auxiliary..domains.layouts.len() {
            domains.mark_decided(auxiliary);
        }
        announce_decision(IntVar::ZERO_INDEX, Reach::All, engine, domains)?;
        for propagator in 0..engine.propagators.len() {
            let scope = engine.network.scope(propagator).iter();
            let is_unary = scope.filter(|&&index| !domains.is_decided(index as usize)).count() == 1;
            let strength = if is_unary { Self::ForwardChecking } else { Self::Backtracking };
            strength.give_turn(propagator, engine, domains)?;
        }
        domains.changes.discard();
        Ok(())
    }

    /// The decision has been applied to the variable's domain.
    #[inline(never)]
    pub(crate) fn follow_decision(
        self,
        variable: usize,
        engine: &mut Engine,
        domains: &mut Domains,
    ) -> Propagated {
        let reach = match self {
            Self::Backtracking => Reach::Decided,
            Self::ForwardChecking => Reach::All,
        };
        announce_decision(variable, reach, engine, domains)?;
        for position in 0..engine.network.involving(variable).len() {
            let propagator = engine.network.involving(variable)[position] as usize;
            self.give_turn(propagator, engine, domains)?;
        }
        domains.changes.discard();
        Ok(())
    }

    fn give_turn(
        self,
        propagator: usize,
        engine: &mut Engine,
        domains: &mut Domains,
    ) -> Propagated {
        let looks_ahead = self == Self::ForwardChecking
            && !engine.network.profiles[propagator].reacts_to_decisions;
        // Later variables tend to be decided last, so this direction ends soonest.
        let mut scope = engine.network.scope(propagator).iter().rev();
        let is_due = looks_ahead || scope.all(|&index| domains.is_decided(index as usize));
        if !is_due || engine.queue.is_retired(propagator, &domains.trail) {
            return Ok(());
        }
        let status = engine.run(propagator, domains)?;
        if status == Status::Entailed {
            engine.queue.retire(propagator, &mut domains.trail);
        }
        Ok(())
    }
}

/// Runs the disequalities and the advisors of a variable.
#[inline(always)]
fn announce_decision(
    variable: usize,
    reach: Reach,
    engine: &mut Engine,
    domains: &mut Domains,
) -> Propagated {
    domains.mark_decided(variable);
    if engine.network.arcs.run_within(variable, reach, domains).is_err() {
        engine.conflict_source = ConflictSource::Arcs(variable as u32, reach);
        return Err(Halt::Failed);
    }
    engine.call_advisors(variable, reach, domains)
}
