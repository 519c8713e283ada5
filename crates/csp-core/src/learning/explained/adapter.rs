//! Runs any propagator of the other engine, such as a user's, unchanged.
//!
//! Each run starts from the declared domains, narrows them to what is known now, and is undone
//! afterwards. So the propagator's own cells need no trail here.
//!
//! 1. What it [infers](crate::propagation::Context::infer) holds, because of the premises it gives.
//! 2. Whatever else it removes is gone, because of all that was known of its scope before the run.
//!
//! A hole for which there is no literal is not kept, which loses nothing but strength.

use super::{Deduced, Deducer, Explained, Wakers};
use crate::learning::fact::Fact;
use crate::learning::representation::Representation;
use crate::learning::trail::Reason;
use crate::learning::values::{ValueLiteral, Values};
use crate::propagation::atom::Journal;
use crate::propagation::sandbox;
use crate::propagation::{Atom, Cost};
use crate::propagators::Reified;
use crate::store::{Domains, IntVar};

#[derive(Clone, Debug)]
pub(crate) struct Adapter {
    propagator: Reified,
    /// Ascending by index.
    scope: Vec<(IntVar, Representation)>,
    /// The literal of the propagator's truth. Its own reasons hold only if that is true.
    truth: Fact,
    wakers: Wakers,
    /// All that was known of the scope before the current run.
    known: Vec<Fact>,
    journal: Journal,
}

impl Adapter {
    /// The propagator has been set up on the engine's sandbox.
    pub(crate) fn new(
        propagator: Reified,
        scope: Vec<(IntVar, Representation)>,
        truth: Fact,
        values: &Values,
    ) -> Self {
        let mut wakers = Wakers::default();
        for &(_, representation) in &scope {
            match representation {
                Representation::Boolean { lit, .. } => wakers.literals.extend([lit, !lit]),
                Representation::Integer(side) => {
                    wakers.sides.extend([side, !side]);
                    for literal in values.literals_from(side, i64::MIN) {
                        wakers.literals.push(!literal.lit);
                    }
                }
            }
        }
        Self { propagator, scope, truth, wakers, known: Vec::new(), journal: Journal::default() }
    }

    fn run(&mut self, domains: &mut Domains, context: &mut Deducer<'_>) -> Deduced {
        self.narrow(domains, context);
        let is_stated = context.holds(self.truth);

        let outcome =
            sandbox::run(&mut self.propagator, domains, context.budget, &mut self.journal);
        let is_consistent = context.unless_stopped(outcome)?;
        context.spend(64 + 16 * self.known.len())?;

        if is_stated {
            for (conclusion, premises) in &self.journal.inferences {
                self.infer(*conclusion, premises, context)?;
            }
        }
        if is_consistent {
            self.copy_back(domains, context)
        } else {
            self.deduce_from_known(Fact::NEVER, &mut None, context)
        }
    }

    /// Narrows the sandbox's domains to what is known now, and lists that as facts.
    fn narrow(&mut self, domains: &mut Domains, context: &Deducer<'_>) {
        const NOT_EMPTY: &str = "the engine's bounds are declared values, which are not gone";
        self.known.clear();
        for &(var, representation) in &self.scope {
            representation.describe(context, context.values, &mut self.known);

            let (low, high) = representation.bounds(context);
            domains.set_min(var, low).expect(NOT_EMPTY);
            domains.set_max(var, high).expect(NOT_EMPTY);
            for &ValueLiteral { value, lit } in representation.inner_values(context, context.values)
            {
                if context.is_false(lit) {
                    domains.remove(var, value).expect(NOT_EMPTY);
                }
            }
        }
    }

    /// Rule 1, unless that needs a hole with no literal, or a pruning that came with no reason. A
    /// conclusion of `None` is a failure.
    fn infer(
        &self,
        conclusion: Option<Atom>,
        atoms: &[Atom],
        context: &mut Deducer<'_>,
    ) -> Deduced {
        let mut stated = Vec::new();
        for atom in atoms {
            if atom.var.is_constant() {
                continue;
            }
            let Some(facts) = self.facts_of(atom, context.values) else { return Ok(()) };
            stated.extend(facts);
        }
        if !stated.iter().all(|&premise| context.holds(premise)) {
            return Ok(());
        }

        let conclusions = match &conclusion {
            Some(atom) => self.facts_of(atom, context.values),
            None => Some([Fact::NEVER; 2]),
        };
        for fact in conclusions.into_iter().flatten() {
            context.deduce(fact, |_, premises| {
                premises.extend(&stated);
                premises.push(self.truth);
            })?;
        }
        Ok(())
    }

    /// Two facts that together say what an atom does, if there are such.
    fn facts_of(&self, atom: &Atom, values: &Values) -> Option<[Fact; 2]> {
        let place =
            self.scope.binary_search_by_key(&atom.var.index(), |(var, _)| var.index()).ok()?;
        let (_, representation) = self.scope[place];
        representation.facts(atom.decision.beneath(atom.var)?, values)
    }

    /// Rule 2, for all that the run has taken out of the sandbox's domains.
    fn copy_back(&self, domains: &Domains, context: &mut Deducer<'_>) -> Deduced {
        let mut reason = None;
        for &(var, representation) in &self.scope {
            let at_least = representation.at_least(domains.min(var).into());
            self.deduce_from_known(at_least, &mut reason, context)?;
            let at_most = representation.at_most(domains.max(var).into());
            self.deduce_from_known(at_most, &mut reason, context)?;

            for &ValueLiteral { value, lit } in representation.inner_values(context, context.values)
            {
                if !domains.contains(var, value) {
                    self.deduce_from_known(Fact::True(!lit), &mut reason, context)?;
                }
            }
        }
        Ok(())
    }

    /// Rule 2, for one fact. The first new fact of a run stores the reason, and the others share
    /// it.
    #[inline]
    fn deduce_from_known(
        &self,
        fact: Fact,
        shared_reason: &mut Option<Reason>,
        context: &mut Deducer<'_>,
    ) -> Deduced {
        if context.holds(fact) {
            return Ok(());
        }
        let reason = match *shared_reason {
            Some(reason) => reason,
            None => context.store(|_, premises| premises.extend(&self.known)),
        };
        *shared_reason = Some(reason);
        context.trail.deduce(fact, reason)
    }
}

impl Explained for Adapter {
    fn subscribe(&self, wakers: &mut Wakers) -> Cost {
        wakers.literals.extend(&self.wakers.literals);
        wakers.sides.extend(&self.wakers.sides);
        Cost::High
    }

    fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced {
        let mut domains = context.sandbox.take().expect("an engine with adapters has a sandbox");
        domains.open_level();
        let result = self.run(&mut domains, context);
        domains.undo_level();
        *context.sandbox = Some(domains);
        result
    }
}
