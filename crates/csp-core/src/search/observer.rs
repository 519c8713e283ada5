//! Watching a search, node by node.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard};

use super::{Solution, Traversal};
use crate::domain::Domain;
use crate::heuristics::{Decision, Failure};
use crate::locks::locked;
use crate::propagation::limits::StopReason;
use crate::propagation::strength::Propagation;
use crate::store::IntVar;

/// Is told of each step of a search that is [observed](crate::Solver::observed_by).
///
/// The *current node* is the root at first. At full strength `x = v` and `x ≠ v` are siblings, and
/// at the textbook strengths all the values of one variable are. A search that ends by itself, or
/// at a limit, backtracks to its root first. Auxiliary variables never appear. The search is just
/// the one that a single thread makes unobserved.
///
/// ```
/// use std::sync::{Arc, Mutex};
/// use csp_core::heuristics::Failure;
/// use csp_core::{Model, Observer, all_different};
///
/// #[derive(Default)]
/// struct Culprits {
///     names: Vec<String>,
/// }
///
/// impl Observer for Culprits {
///     fn on_failure(&mut self, failure: &Failure<'_>) {
///         self.names.extend(failure.constraint());
///     }
/// }
///
/// let mut model = Model::new();
/// let hole = model.ints("hole", 3, 0..2);
/// model.require(all_different(&hole)).named("one pigeon a hole");
///
/// let culprits = Arc::new(Mutex::new(Culprits::default()));
/// assert_eq!(model.solver()?.observed_by(culprits.clone()).count().exact(), Some(0));
/// assert_eq!(culprits.lock().unwrap().names, ["one pigeon a hole"; 2]);
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub trait Observer {
    /// A search begins. It has a goal if it optimises.
    fn on_start(&mut self, goal: Option<&Goal>) {
        let _ = goal;
    }

    /// The search that has begun runs at this strength, goes this way from a dead end, and
    /// [learns](crate::Learning) clauses or does not.
    fn on_method(&mut self, strength: Propagation, traversal: Traversal, learns: bool) {
        let _ = (strength, traversal, learns);
    }

    /// The search enters a new child of the current node. A decision on a view, such as `3 - x`, is
    /// told in terms of its variable.
    fn on_decision(&mut self, var: IntVar, decision: Decision) {
        let _ = (var, decision);
    }

    /// The search enters a new child by a decision on an objective that is no variable of the
    /// model: it *probes* for a large gain, or tries the opposite.
    ///
    /// By default this is passed to [`on_decision`](Self::on_decision), with a constant in the
    /// objective's place, so that each backtrack still has its decision.
    fn on_probe(&mut self, decision: Decision) {
        let (Decision::Equal(value)
        | Decision::NotEqual(value)
        | Decision::AtMost(value)
        | Decision::AtLeast(value)) = decision;
        self.on_decision(value.into(), decision);
    }

    /// The search enters a new child with no decision: a clause that it has just learnt, or one
    /// against the solution just found, *asserts* this literal here. It may be about another
    /// variable than the child's siblings are, and is `None` if it is about an auxiliary.
    ///
    /// By default this is passed to [`on_decision`](Self::on_decision), with `0 = 0` in the place
    /// of `None`, so that each backtrack still has its decision.
    fn on_assertion(&mut self, literal: Option<(IntVar, Decision)>) {
        let (var, decision) = literal.unwrap_or((0.into(), Decision::Equal(0)));
        self.on_decision(var, decision);
    }

    /// At the current node a variable has lost these values, by the decision or by propagation. In
    /// a node that fails, they are those lost until then: the removal that fails is not made.
    fn on_pruning(&mut self, var: IntVar, removed: &Domain) {
        let _ = (var, removed);
    }

    /// The current node has failed.
    fn on_failure(&mut self, failure: &Failure<'_>) {
        let _ = failure;
    }

    /// From the failure just told, the search has [learnt](crate::Learning) that one of these must
    /// hold. Where its own clause speaks of auxiliary variables, this has what those followed from.
    fn on_clause(&mut self, clause: &[(IntVar, Decision)]) {
        let _ = clause;
    }

    /// The backtracks that come next pass over decisions that had no part in the dead end, and
    /// whose alternatives are not tried.
    fn on_jump(&mut self) {}

    /// The jump has ended at the current node, the latest that had a part in the dead end. The
    /// learner goes on below it. Backjumping goes on to its variable's next value, and may jump
    /// again if there is none.
    fn on_landing(&mut self) {}

    /// The current node is a solution.
    fn on_solution(&mut self, solution: &Solution) {
        let _ = solution;
    }

    /// The objective has this value in the solution just found. From now on it must be better.
    fn on_improvement(&mut self, value: i64) {
        let _ = value;
    }

    /// The search returns to the current node's parent.
    fn on_backtrack(&mut self) {}

    /// The search has backtracked to its root, and starts again. The root may now lose more values.
    /// The learner also does this to delete clauses, which its statistics count as no restart.
    fn on_restart(&mut self) {}

    /// The search is over: complete, or else stopped for this reason. It is not called for a search
    /// that is left paused at a solution, as [`solve`](crate::Solver::solve) leaves it.
    fn on_end(&mut self, stopped: Option<StopReason>) {
        let _ = stopped;
    }

    /// Asked after each decision. Once it is true, the search goes on at full speed, and tells only
    /// of its [improvements](Self::on_improvement) and its [end](Self::on_end).
    fn is_done(&self) -> bool {
        false
    }
}

/// What an observed search optimises.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Goal {
    pub(super) name: String,
    pub(super) variable: Option<IntVar>,
    pub(super) is_maximized: bool,
}

impl Goal {
    /// The name of the objective if it is a variable or a view, and otherwise `the objective`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The variable that the objective is, or is a view of.
    pub fn variable(&self) -> Option<IntVar> {
        self.variable
    }

    /// Whether greater is better.
    pub fn is_maximized(&self) -> bool {
        self.is_maximized
    }
}

#[derive(Clone)]
pub(crate) struct SharedObserver(pub(crate) Arc<Mutex<dyn Observer + Send>>);

impl SharedObserver {
    pub(crate) fn lock(&self) -> MutexGuard<'_, dyn Observer + Send + 'static> {
        locked(&self.0)
    }
}

impl fmt::Debug for SharedObserver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Observer")
    }
}
