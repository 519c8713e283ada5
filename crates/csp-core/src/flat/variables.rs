//! The variables that a model compiles to, and their declared domains.

use std::borrow::Cow;

use crate::constraints::interval::Interval;
use crate::domain::Domain;
use crate::model::error::Fault;
use crate::store::{Domains, IntVar, Owner};

#[derive(Debug)]
pub(crate) struct Variables<'a> {
    /// The one under all constants, then the user's, then the helpers. No domain is empty.
    list: Vec<(Owner, Cow<'a, Domain>)>,
    first_helper: usize,
}

impl<'a> Variables<'a> {
    pub(in crate::model) fn new(users: impl Iterator<Item = (Owner, Cow<'a, Domain>)>) -> Self {
        let zero = (Owner::EVERY_MODEL, Cow::Owned([0].into()));
        let list: Vec<_> = [zero].into_iter().chain(users).collect();
        Self { first_helper: list.len(), list }
    }

    #[cfg(feature = "testing")]
    pub(super) fn has_helpers(&self) -> bool {
        self.first_helper < self.list.len()
    }

    pub(super) fn is_helper(&self, var: IntVar) -> bool {
        var.index() >= self.first_helper
    }

    pub(super) fn is_one_word(&self, var: IntVar) -> bool {
        let (min, max) = self.domain(var).bounds();
        max.abs_diff(min) < u64::BITS.into()
    }

    /// Whether it has just two values, which are neighbours.
    pub(super) fn is_two_valued(&self, var: IntVar) -> bool {
        let (min, max) = self.domain(var).bounds();
        max.abs_diff(min) == 1
    }

    pub(super) fn helper(&mut self, domain: Domain) -> IntVar {
        self.list.push((Owner::HELPERS, Cow::Owned(domain)));
        IntVar::new(self.list.len() - 1, Owner::HELPERS)
    }

    /// The view itself, if it is this model's and its values fit. The other methods need that.
    pub(super) fn checked(&self, var: IntVar) -> Result<IntVar, Fault> {
        let entry = self.list.get(var.index()).filter(|(owner, _)| var.belongs_to(*owner));
        let (min, max) = entry.ok_or(var.misuse())?.1.bounds();
        var.try_show(min).and(var.try_show(max)).map(|_| var).ok_or(Fault::Overflow)
    }

    fn domain(&self, var: IntVar) -> &Domain {
        &self.list[var.index()].1
    }

    pub(super) fn bounds(&self, var: IntVar) -> Interval {
        let (min, max) = self.domain(var).bounds();
        let (one, other) = (var.show(min), var.show(max));
        Interval::new(one.min(other), one.max(other))
    }

    pub(super) fn contains(&self, var: IntVar, value: i64) -> bool {
        i64::try_from(var.raw(value)).is_ok_and(|raw| self.domain(var).contains(raw))
    }

    pub(in crate::model) fn size(&self, var: IntVar) -> u64 {
        self.domain(var).size()
    }

    pub(in crate::model) fn values(&self, var: IntVar) -> impl Iterator<Item = i64> {
        self.domain(var).values().map(move |raw| var.show(raw))
    }

    pub(in crate::model) fn domains(&self) -> Domains {
        Domains::new(self.list.iter().map(|(owner, domain)| (*owner, &**domain)), self.first_helper)
    }
}
