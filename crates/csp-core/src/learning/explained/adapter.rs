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
use crate::learning::values::Values;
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
                    wakers
                        .literals
                        .extend(values.literals_from(side, i64::MIN).iter().map(|it| !it.1));
                }
            }
        }
        Self { propagator, scope, truth, wakers, known: Vec::new(), journal: Journal::default() }
    }

    fn run(&mut self, domains: &mut Domains, context: &mut Deducer<'_>) -> Deduced {
        self.known.clear();
        for &(var, representation) in &self.scope {
            representation.describe(context, context.values, &mut self.known);
            let (low, high) = representation.bounds(context);
            let mut gone = representation
                .inner_values(context, context.values)
                .iter()
                .filter(|it| context.is_false(it.1));
            (domains.set_min(var, low).and_then(|()| domains.set_max(var, high)))
                .and_then(|()| gone.try_for_each(|it| domains.remove(var, it.0)))
                .expect("the engine's bounds are declared values, which are not gone");
        }
        let is_stated = context.holds(self.truth);
        let holds = sandbox::run(&mut self.propagator, domains, context.budget, &mut self.journal);
        let holds = context.unless_stopped(holds)?;
        context.spend(64 + 16 * self.known.len())?;

        if is_stated {
            self.journal
                .inferences
                .iter()
                .try_for_each(|(atom, premises)| self.infer(*atom, premises, context))?;
        }
        let mut reason = None;
        let mut deduce = |fact: Fact, context: &mut Deducer<'_>| {
            if context.holds(fact) {
                return Ok(());
            }
            let reason =
                *reason.get_or_insert_with(|| context.store(|_, it| it.extend(&self.known)));
            context.trail.deduce(fact, reason)
        };
        if !holds {
            return deduce(Fact::NEVER, context);
        }
        for &(var, representation) in &self.scope {
            deduce(representation.at_least(domains.min(var).into()), context)?;
            deduce(representation.at_most(domains.max(var).into()), context)?;
            for &(value, lit) in representation.inner_values(context, context.values) {
                if !domains.contains(var, value) {
                    deduce((!lit).into(), context)?;
                }
            }
        }
        Ok(())
    }

    /// Rule 1, unless that needs a hole with no literal, or a pruning that came with no reason.
    fn infer(
        &self,
        conclusion: Option<Atom>,
        premises: &[Atom],
        context: &mut Deducer<'_>,
    ) -> Deduced {
        let facts = |atom: &Atom| {
            let at = self.scope.binary_search_by_key(&atom.var.index(), |it| it.0.index()).ok()?;
            self.scope[at].1.facts(atom.decision.beneath(atom.var)?, context.values)
        };
        let stated = premises.iter().filter(|it| !it.var.is_constant()).map(facts);
        let premises = stated.collect::<Option<Vec<_>>>().map(Vec::into_flattened);
        let premises = premises.filter(|all| all.iter().all(|&it| context.holds(it)));
        let conclusion = conclusion.as_ref().map_or(Some([Fact::NEVER; 2]), facts);
        let Some((conclusion, premises)) = conclusion.zip(premises) else { return Ok(()) };
        conclusion.into_iter().try_for_each(|fact| {
            context.deduce(fact, |_, it| it.extend(premises.iter().chain([&self.truth])))
        })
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
