//! Turns constraints into propagators, with a helper variable for each function and inner truth.
//!
//! The user's variables determine every helper, so helpers never repeat a solution. For that, a
//! function that can be undefined is given safe operands, and *guards*: literals that are true
//! when it is defined.

mod calls;
mod clauses;
mod logic;
mod stems;
mod sums;
mod tuned;
mod unary;
mod variables;

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use stems::SharedStems;
pub(crate) use variables::Variables;

use super::error::Fault;
use super::expr::Call;
use super::logic::Logic;
use crate::constraints::interval::Interval;
use crate::constraints::{Merger, SortedItems, Table};
use crate::domain::Domain;
use crate::propagation::Propagator;
use crate::propagation::pieces::Source;
use crate::propagation::propagator::BoxedPropagator;
use crate::store::IntVar;

type Lowered<T> = Result<T, Fault>;

/// Longer sums and clauses become trees of shorter ones, so that a change costs little.
const LONGEST: usize = 1024;
const PIECE: usize = 128;

#[derive(Debug)]
pub(crate) struct Posted {
    pub(crate) propagator: BoxedPropagator,
    pub(super) source: Source,
}

pub(crate) struct Lowering<'a> {
    pub(crate) variables: Variables<'a>,
    pub(crate) posted: Vec<Posted>,
    /// If it is there, what is required of a single variable goes here and is not posted.
    pub(super) restrictions: Option<Vec<(IntVar, Domain)>>,
    /// It is there when the engine is to be tuned for full propagation.
    pub(super) merger: Option<Merger>,
    /// The position of the constraint that is being lowered.
    pub(super) origin: usize,
    // Shared parts are lowered once, and are known by their addresses.
    calls: HashMap<(*const Call, bool), (IntVar, Vec<IntVar>)>,
    truths: HashMap<(*const Logic, Wanted), IntVar>,
    /// Those parts, kept so that no later one takes the address of one that was dropped.
    shared: Vec<Arc<dyn Any>>,
    stems: SharedStems,
    // What is prepared from equal lists of constants is prepared once.
    lookups: HashMap<Vec<i64>, SortedItems>,
    grids: HashMap<(usize, Vec<i64>), Table>,
}

/// The literal that a constraint's truth must equal: a constant, or one of the user's Booleans.
/// With `None`, it gets a literal of its own.
type Wanted = Option<IntVar>;

fn stated(truth: bool) -> Wanted {
    Some(i64::from(truth).into())
}

fn opposite(wanted: Wanted) -> Wanted {
    wanted.map(|literal| 1 - literal)
}

/// The guards of the comparison being lowered. `None` if it must be true, and so must be defined.
type Guards = Option<Vec<IntVar>>;

impl<'a> Lowering<'a> {
    pub(super) fn new(variables: Variables<'a>) -> Self {
        let (calls, truths) = (HashMap::new(), HashMap::new());
        Self {
            variables,
            posted: Vec::new(),
            restrictions: None,
            merger: None,
            origin: 0,
            calls,
            truths,
            shared: Vec::new(),
            stems: SharedStems::default(),
            lookups: HashMap::new(),
            grids: HashMap::new(),
        }
    }

    #[cfg(feature = "testing")]
    pub(crate) fn is_one_propagator(&self) -> bool {
        self.posted.len() == 1
            && !self.variables.has_helpers()
            && self.merger.as_ref().is_none_or(Merger::is_empty)
    }

    /// If `result` is a helper, it is a new one, and the propagator computes it.
    fn post(&mut self, propagator: impl Propagator, result: IntVar) -> IntVar {
        self.post_boxed(Box::new(propagator), result)
    }

    fn post_boxed(&mut self, propagator: BoxedPropagator, result: IntVar) -> IntVar {
        self.posted.push(Posted { propagator, source: self.source(result) });
        result
    }

    fn source(&self, result: IntVar) -> Source {
        let computes = Some(result).filter(|&it| self.variables.is_helper(it));
        Source { origin: Some(self.origin as u32), computes }
    }

    /// The literal that is wanted, or else a new helper.
    fn truth(&mut self, wanted: Wanted) -> IntVar {
        wanted.unwrap_or_else(|| self.variables.helper((0..=1).into()))
    }

    /// The variable that a function must equal, or else a new helper for its values. One with none
    /// is never defined, and gets a placeholder.
    fn result(&mut self, range: Interval, target: Option<IntVar>) -> Lowered<IntVar> {
        let Interval { low, high } =
            if range.low <= range.high { range } else { Interval::new(0, 0) };
        let domain = Domain::from_ranges([(low, high)], false);
        if domain.overflowed() {
            return Err(Fault::Overflow);
        }
        Ok(target.unwrap_or_else(|| self.variables.helper(domain)))
    }
}
