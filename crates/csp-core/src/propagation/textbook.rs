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

    /// No decision will ever wake a constraint on constants alone, so this checks those.
    pub(crate) fn start(engine: &mut Engine, domains: &mut Domains) -> Propagated {
        // The objective is never branched on, but backtracking too must be able to fix it.
        (domains.first_auxiliary..domains.layouts.len()).for_each(|it| domains.mark_decided(it));
        Self::Backtracking.follow_decision(IntVar::ZERO_INDEX, engine, domains)?;
        (0..engine.propagators.len())
            .try_for_each(|propagator| Self::Backtracking.give_turn(propagator, engine, domains))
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
        domains.mark_decided(variable);
        if engine.network.arcs.run_one_by_one(variable, reach, domains).is_err() {
            engine.conflict_source = ConflictSource::Arcs(variable as u32, reach);
            return Err(Halt::Failed);
        }
        engine.call_advisors(variable, reach, domains)?;
        for position in 0..engine.network.involving(variable).len() {
            self.give_turn(engine.network.involving(variable)[position] as usize, engine, domains)?;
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
        if (looks_ahead || scope.all(|&it| domains.is_decided(it as usize)))
            && !engine.queue.is_retired(propagator, &domains.trail)
            && engine.run(propagator, domains)? == Status::Entailed
        {
            engine.queue.retire(propagator, &mut domains.trail);
        }
        Ok(())
    }
}
