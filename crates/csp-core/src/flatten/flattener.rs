//! The state of flattening, and how it puts out flat constraints.

use std::fmt;
use std::sync::Arc;

use super::memo::Memo;
use crate::domain::bitmap::WORD_BITS;
use crate::flat::fault::Fault;
use crate::flat::{Flat, Function, Global, Reification, Statement, Variables};
use crate::model::Constraint;
use crate::propagation::budget::Budget;
use crate::store::IntVar;

/// The most words that propagators may keep in all: 8 GiB, of which each search has a copy.
const MOST_STATE: usize = 1 << 30;

/// The most pairs of values and parts of `&` in a whole model, which keeps all its tables to some milliseconds.
const ROOM_TO_TABULATE: u64 = 1 << 18;

pub(super) type Flattened<T> = Result<T, Fault>;

/// The literal that a constraint's truth must equal: a constant, or one of the user's Booleans.
/// With `None`, it gets an auxiliary.
pub(super) type GivenTruth = Option<IntVar>;

pub(super) fn stated(truth: bool) -> GivenTruth {
    Some(i64::from(truth).into())
}

pub(super) fn opposite(truth: GivenTruth) -> GivenTruth {
    truth.map(|literal| 1 - literal)
}

/// The guards of the comparison being flattened. `None` if it must be true, and so must be defined.
pub(super) type Guards = Option<Vec<IntVar>>;

/// Adds some guards to the comparison's, if it has a use for them.
pub(super) fn add_guards(guards: &mut Guards, more: &[IntVar]) {
    if let Some(guards) = guards {
        guards.extend(more);
    }
}

/// A constraint on two small variables, which has been [set aside](Flattener::require_or_set_aside).
#[derive(Clone, Debug)]
pub(crate) struct BinaryConstraint {
    pub(crate) constraint: Constraint,
    pub(crate) vars: [IntVar; 2],
    /// The position of the user's constraint that it is, or is a part of.
    pub(crate) origin: u32,
}

/// Whoever reads its output empties the two lists, so a large model is never all in them.
pub(crate) struct Flattener {
    pub(crate) variables: Variables,
    pub(crate) flats: Vec<Flat>,
    /// The user's variables that the latest constraint names, by index and with repeats. Some may
    /// have dropped out of its flat form, as in `x - x`.
    pub(crate) mentions: Vec<u32>,
    pub(super) origin: u32,
    pub(super) memo: Memo,
    /// The search's budget, while it is [lent](Self::in_time).
    pub(super) budget: Budget,
    /// What a search must keep for the constraints so far. It may not pass [`MOST_STATE`].
    pub(super) state_words: usize,
    /// The constraints that have been [set aside](Self::require_or_set_aside).
    pub(crate) binary_constraints: Vec<BinaryConstraint>,
    /// How many more pairs of values may be set aside.
    pub(super) room_to_tabulate: u64,
    /// A required global constraint stays whole if its decomposition would be at least this large.
    pub(crate) least_to_keep_whole: u64,
    /// Whether one has stayed whole, and whether one would have but for its size.
    pub(super) has_kept_whole: bool,
    pub(super) could_keep_whole: bool,
}

impl Flattener {
    pub(crate) fn new(variables: Variables) -> Self {
        Self {
            variables,
            flats: Vec::new(),
            mentions: Vec::with_capacity(16),
            origin: 0,
            memo: Memo::default(),
            budget: Budget::unlimited(),
            state_words: 0,
            binary_constraints: Vec::new(),
            room_to_tabulate: ROOM_TO_TABULATE,
            least_to_keep_whole: u64::MAX,
            has_kept_whole: false,
            could_keep_whole: false,
        }
    }

    /// As [`stop_sharing`](Self::stop_sharing), and forgets the auxiliaries themselves too.
    pub(crate) fn start_afresh(&mut self) {
        self.variables.forget_auxiliaries();
        self.stop_sharing();
    }

    /// What is flattened next shares no auxiliary with what came before.
    pub(crate) fn stop_sharing(&mut self) {
        self.memo = Memo::default();
        self.state_words = 0;
    }

    pub(super) fn mention(&mut self, var: IntVar) -> Flattened<IntVar> {
        self.mentions.push(var.index() as u32);
        self.variables.checked(var)
    }

    /// Runs `flatten` inside a part, and tells it whether that may be met again.
    pub(super) fn inside<P, T>(
        &mut self,
        part: &Arc<P>,
        flatten: impl FnOnce(&mut Self, bool) -> T,
    ) -> T {
        let was_shared = self.memo.is_in_shared_part;
        self.memo.is_in_shared_part |= Arc::strong_count(part) > 1;
        let result = flatten(self, self.memo.is_in_shared_part);
        self.memo.is_in_shared_part = was_shared;
        result
    }

    pub(super) fn emit(
        &mut self,
        statement: Statement,
        reification: Reification,
        defines: Option<IntVar>,
    ) {
        self.state_words = self.state_words.saturating_add(state_words(&statement));
        self.flats.push(Flat { statement, reification, origin: self.origin, defines });
    }

    pub(super) fn check_size(&self) -> Flattened<()> {
        if self.state_words > MOST_STATE { Err(Fault::TooLarge) } else { Ok(()) }
    }

    /// Ties a statement to its truth, and returns that.
    pub(super) fn reify(&mut self, statement: Statement, truth: GivenTruth) -> IntVar {
        let literal = truth.unwrap_or_else(|| self.variables.add_auxiliary((0..=1).into()));
        let reification = if truth == stated(true) {
            Reification::Required
        } else {
            Reification::Reified(literal)
        };
        self.emit(statement, reification, truth.is_none().then_some(literal));
        literal
    }
}

/// What a search must keep for a statement, where that can far exceed its own size.
fn state_words(statement: &Statement) -> usize {
    match statement {
        Statement::Global(Global::Regular { word, automaton }) => {
            let bits = automaton.accepting.len() + automaton.steps.len();
            word.len().saturating_mul(bits.div_ceil(WORD_BITS))
        }
        Statement::Global(Global::Table { rows, .. }) => rows.len() / WORD_BITS,
        Statement::Function { function: Function::Cell { .. }, operands, .. } => {
            operands.len() / WORD_BITS
        }
        _ => 0,
    }
}

impl fmt::Debug for Flattener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.flats).finish()
    }
}
