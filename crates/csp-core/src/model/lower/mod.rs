//! Turns constraints into propagators, with a helper variable for each function and inner truth.
//!
//! The user's variables determine every helper, so helpers never repeat a solution. For that, a
//! function that can be undefined is given safe operands, and *guards*: literals that are true
//! when it is defined.

mod calls;
mod logic;
mod sums;
mod variables;

use std::collections::HashMap;

pub(crate) use variables::Variables;

use super::error::Fault;
use super::expr::Call;
use super::logic::Logic;
use crate::constraints::interval::Interval;
use crate::domain::Domain;
use crate::propagation::Propagator;
use crate::propagation::propagator::BoxedPropagator;
use crate::store::IntVar;

type Lowered<T> = Result<T, Fault>;

/// Longer sums and clauses become trees of shorter ones, so that a change costs little.
const LONGEST: usize = 1024;
const PIECE: usize = 128;

#[derive(Debug)]
pub(crate) struct Posted {
    pub(crate) propagator: BoxedPropagator,
    pub(super) computes: Option<IntVar>,
    /// The position of the constraint that it comes from.
    pub(super) origin: usize,
}

#[derive(Debug)]
pub(crate) struct Lowering<'a> {
    pub(crate) variables: Variables<'a>,
    pub(crate) posted: Vec<Posted>,
    /// If it is there, what is required of a single variable goes here and is not posted.
    pub(super) restrictions: Option<Vec<(IntVar, Domain)>>,
    pub(super) origin: usize,
    // Shared parts are lowered once. Their addresses are stable while the constraints are borrowed.
    calls: HashMap<(*const Call, bool), (IntVar, Vec<IntVar>)>,
    truths: HashMap<(*const Logic, Option<bool>), IntVar>,
}

/// The guards of the comparison being lowered. `None` if it must be true, and so must be defined.
type Guards = Option<Vec<IntVar>>;

impl<'a> Lowering<'a> {
    pub(super) fn new(variables: Variables<'a>) -> Self {
        let (calls, truths) = (HashMap::new(), HashMap::new());
        Self { variables, posted: Vec::new(), restrictions: None, origin: 0, calls, truths }
    }

    /// `result` is a constant, or a new helper that the propagator computes.
    fn post(&mut self, propagator: impl Propagator, result: IntVar) -> IntVar {
        self.post_boxed(Box::new(propagator), result)
    }

    fn post_boxed(&mut self, propagator: BoxedPropagator, result: IntVar) -> IntVar {
        let computes = Some(result).filter(|it| !it.is_constant());
        self.posted.push(Posted { propagator, computes, origin: self.origin });
        result
    }

    /// The constant that is wanted, or else a new helper.
    fn truth(&mut self, wanted: Option<bool>) -> IntVar {
        wanted.map_or_else(|| self.variables.helper((0..=1).into()), |it| i64::from(it).into())
    }

    /// A helper for a function's values. One with none is never defined, and gets a placeholder.
    fn helper(&mut self, range: Interval) -> Lowered<IntVar> {
        let Interval { low, high } =
            if range.low <= range.high { range } else { Interval::new(0, 0) };
        let domain = Domain::from_ranges([(low, high)], false);
        if domain.overflowed() { Err(Fault::Overflow) } else { Ok(self.variables.helper(domain)) }
    }
}
