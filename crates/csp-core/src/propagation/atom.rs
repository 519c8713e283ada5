//! What a propagator states of one variable, when it gives its reasons.

use crate::store::{Decision, Domains, IntVar};

/// The simplest statement about a variable or a view: a conclusion or a premise of
/// [`Context::infer`](super::Context::infer).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atom {
    pub(crate) var: IntVar,
    pub(crate) decision: Decision,
}

impl Atom {
    /// `var >= bound`.
    pub fn at_least(var: IntVar, bound: i64) -> Self {
        Self { var, decision: Decision::AtLeast(bound) }
    }

    /// `var <= bound`.
    pub fn at_most(var: IntVar, bound: i64) -> Self {
        Self { var, decision: Decision::AtMost(bound) }
    }

    /// `var == value`.
    pub fn equal(var: IntVar, value: i64) -> Self {
        Self { var, decision: Decision::Equal(value) }
    }

    /// `var != value`.
    pub fn not_equal(var: IntVar, value: i64) -> Self {
        Self { var, decision: Decision::NotEqual(value) }
    }

    #[inline]
    pub(crate) fn holds(self, domains: &Domains) -> bool {
        self.decision.holds(self.var, domains)
    }

    #[inline]
    pub(crate) fn negated(self) -> Self {
        Self { var: self.var, decision: self.decision.negated() }
    }
}

/// The reasons that a propagator has given in one run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Journal {
    /// Each conclusion, which is `None` for a conflict, with its premises.
    pub(crate) inferences: Vec<(Option<Atom>, Vec<Atom>)>,
}
