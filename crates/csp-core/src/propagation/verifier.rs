//! Asks users' propagators whether they accept some values, with no engine around them.

use rustc_hash::FxHashMap;
use std::sync::Arc;

use super::budget::Budget;
use super::context::{Failed, Reach};
use super::propagator::{BoxedPropagator, SharedPropagator};
use super::setup::Declared;
use super::{Context, Setup};
use crate::store::{Domains, IntVar, Misuse};

#[derive(Clone, Debug, Default)]
pub(crate) struct Verifier {
    /// Made for the first propagator, since most models have none.
    domains: Option<Domains>,
    prepared: Vec<Prepared>,
    /// Positions in `prepared`, by the address of the original.
    numbers: FxHashMap<usize, usize>,
}

#[derive(Clone, Debug)]
struct Prepared {
    /// Kept so that no other propagator takes its address.
    _original: SharedPropagator,
    propagator: BoxedPropagator,
    declared: Declared,
    scope: Vec<IntVar>,
}

impl Verifier {
    /// Sets a propagator up unless that has been done, and returns its number.
    pub(crate) fn prepare(
        &mut self,
        original: &SharedPropagator,
        declared_domains: impl FnOnce() -> Domains,
    ) -> Result<usize, Misuse> {
        if let Some(number) = self.number_of(original) {
            return Ok(number);
        }
        let domains = self.domains.get_or_insert_with(declared_domains);
        let mut propagator = dyn_clone::clone_box(&**original);
        let mut declared = Declared::default();
        propagator.setup(&mut Setup { domains, declared: &mut declared });
        if let Some(misuse) = declared.misuse {
            return Err(misuse);
        }
        let scope = declared.scope(&domains.layouts);
        self.numbers.insert(Arc::as_ptr(original).addr(), self.prepared.len());
        self.prepared.push(Prepared { _original: original.clone(), propagator, declared, scope });
        Ok(self.prepared.len() - 1)
    }

    pub(crate) fn number_of(&self, original: &SharedPropagator) -> Option<usize> {
        self.numbers.get(&Arc::as_ptr(original).addr()).copied()
    }

    pub(crate) fn scope(&self, number: usize) -> &[IntVar] {
        &self.prepared[number].scope
    }

    /// `value_of` takes a position in the scope, and the variable there.
    pub(crate) fn accepts(
        &mut self,
        number: usize,
        value_of: impl Fn(usize, IntVar) -> i64,
    ) -> bool {
        let prepared = &mut self.prepared[number];
        let domains = self.domains.as_mut().expect("preparing has made them");
        domains.open_level();
        let accepts = prepared.accepts(domains, value_of);
        domains.undo_level();
        accepts
    }
}

impl Prepared {
    /// Fixes the scope, and leaves the caller to undo that.
    fn accepts(&mut self, domains: &mut Domains, value_of: impl Fn(usize, IntVar) -> i64) -> bool {
        for (position, &var) in self.scope.iter().enumerate() {
            if domains.fix(var, value_of(position, var)).is_err() {
                return false;
            }
        }
        if self.declared.differs().any(|[x, y]| domains.min(x) == domains.min(y)) {
            return false;
        }
        self.declared.is_just_differs() || self.passes(domains)
    }

    /// Makes the calls that an engine would, on a scope that is fixed.
    fn passes(&mut self, domains: &mut Domains) -> bool {
        let mut failure = Failed::default();
        let mut unlimited = Budget::unlimited();
        let mut context = Context::new(domains, Reach::All, &mut failure, &mut unlimited);
        for &(_, tag) in &self.declared.listens {
            if self.propagator.on_decided(tag, &mut context).is_err() {
                return false;
            }
        }
        let result = self.propagator.propagate(&mut context);
        context.outcome(result).is_some()
    }
}
