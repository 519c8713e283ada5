//! Turns the moves of a search into calls to its observer. It finds the prunings by comparing each
//! node's domains with its parent's, so the engine does nothing for it.

use super::observer::SharedObserver;
use super::{Observer, Solution};
use crate::domain::Domain;
use crate::heuristics::{Decision, Failure};
use crate::store::{Domains, IntVar};

/// Each of the user's variables' values, at its index.
pub(super) type SolutionValues = Box<[i64]>;

#[derive(Clone, Debug)]
pub(super) struct Tracer {
    observer: SharedObserver,
    /// Whether the observer wants to hear of no more nodes.
    is_done: bool,
    /// Each of the user's variables as the observer knows it, at its index.
    known: Vec<Known>,
    /// The remembered solutions that lie within the known domains.
    solutions: Vec<SolutionValues>,
    /// What variables have lost on the path from the root to the current node.
    log: Vec<Loss>,
    /// For each node on the path, where its losses begin in the log.
    path: Vec<usize>,
    /// For each open choice, the length of the path to the node that it was made in.
    choices: Vec<usize>,
}

/// What the observer has been told of a variable.
#[derive(Clone, Debug)]
struct Known {
    var: IntVar,
    values: Domain,
    /// The number of values. Comparing sizes is the quick way to see that nothing has changed.
    size: u64,
}

/// Values that the variable with this index has lost at one node.
#[derive(Clone, Debug)]
struct Loss {
    index: usize,
    values: Domain,
    /// The remembered solutions that had one of these values.
    solutions: Vec<SolutionValues>,
}

impl Tracer {
    pub(super) fn new(observer: SharedObserver, domains: &Domains) -> Self {
        let known_at = |index| {
            let var = domains.layouts.handle(index);
            Known { var, values: domains.domain(var), size: domains.size_at(index) }
        };
        Self {
            observer,
            is_done: false,
            known: (0..domains.first_auxiliary).map(known_at).collect(),
            solutions: Vec::new(),
            log: Vec::new(),
            path: Vec::new(),
            choices: Vec::new(),
        }
    }

    fn tell(&self, call: impl FnOnce(&mut dyn Observer)) {
        if !self.is_done {
            call(&mut *self.observer.lock());
        }
    }

    pub(super) fn is_done(&self) -> bool {
        self.is_done
    }

    /// The values that the observer knows a variable to have left.
    pub(super) fn values_of(&self, var: IntVar) -> &Domain {
        &self.known[var.index()].values
    }

    /// Marks the current node as the one that [`close_choice`](Self::close_choice) returns to.
    pub(super) fn open_choice(&mut self) {
        self.choices.push(self.path.len());
    }

    pub(super) fn close_choice(&mut self) {
        let depth = self.choices.pop().unwrap_or(0);
        self.return_to(depth);
    }

    /// Backtracks node by node, and gives the variables back what they lost there.
    pub(super) fn return_to(&mut self, depth: usize) {
        for start in self.path.split_off(depth).into_iter().rev() {
            for loss in self.log.drain(start..) {
                let known = &mut self.known[loss.index];
                known.values = std::mem::take(&mut known.values).union(loss.values);
                known.size = known.values.size();
                self.solutions.extend(loss.solutions);
            }
            self.tell(|observer| observer.on_backtrack());
        }
    }

    /// Enters a child of the current node by a decision.
    #[cold]
    pub(super) fn enter(&mut self, var: IntVar, decision: Decision) {
        // The objective is the only auxiliary that is ever decided.
        if var.index() < self.known.len() {
            let decision = decision.beneath(var).expect("its value is within the bounds");
            self.enter_by(|observer| observer.on_decision(var.underlying(), decision));
        } else {
            self.enter_by(|observer| observer.on_probe(decision));
        }
    }

    pub(super) fn enter_asserted(&mut self, literal: Option<(IntVar, Decision)>) {
        self.enter_by(|observer| observer.on_assertion(literal));
    }

    fn enter_by(&mut self, call: impl FnOnce(&mut dyn Observer)) {
        self.path.push(self.log.len());
        self.tell(call);
        self.is_done |= self.observer.lock().is_done();
    }

    /// Tells of every value that the observer knows of, and that the domains no longer have.
    pub(super) fn report_prunings(&mut self, domains: &Domains) {
        for index in 0..self.known.len() {
            let Known { var, size, .. } = self.known[index];
            // All of `i64` has the same size as all but one value.
            if size != domains.size_at(index) || size == u64::MAX {
                self.keep(var, &domains.domain(var));
            }
        }
    }

    /// Tells of the loss of a variable's other values, unless that would leave it none.
    pub(super) fn keep(&mut self, var: IntVar, values: &Domain) {
        let index = var.index();
        let known = &mut self.known[index];
        let removed = known.values.without(values);
        if removed.is_empty() || removed == known.values {
            return;
        }
        known.values = known.values.without(&removed);
        known.size = known.values.size();
        self.tell(|observer| observer.on_pruning(var, &removed));

        let is_lost = |solution: &mut SolutionValues| removed.contains(solution[index]);
        let solutions = self.solutions.extract_if(.., is_lost).collect();
        self.log.push(Loss { index, values: removed, solutions });
    }

    /// Keeps the solution at the current node, so that it is recognised if the search comes back.
    pub(super) fn remember(&mut self, solution: SolutionValues) {
        self.solutions.push(solution);
    }

    /// Whether the current node's domains hold a remembered solution.
    pub(super) fn has_solutions(&self) -> bool {
        !self.solutions.is_empty()
    }

    /// Narrows the domains to the values of the remembered solutions within them.
    pub(super) fn keep_only_solutions(&mut self) {
        for index in 0..self.known.len() {
            let values = Vec::from_iter(self.solutions.iter().map(|solution| solution[index]));
            self.keep(self.known[index].var, &values.into());
        }
    }

    pub(super) fn fail(&self, failure: &Failure<'_>) {
        self.tell(|observer| observer.on_failure(failure));
    }

    pub(super) fn learn(&self, clause: &[(IntVar, Decision)]) {
        self.tell(|observer| observer.on_clause(clause));
    }

    pub(super) fn jump(&self) {
        self.tell(|observer| observer.on_jump());
    }

    pub(super) fn land(&self) {
        self.tell(|observer| observer.on_landing());
    }

    pub(super) fn succeed(&self, solution: &Solution) {
        self.tell(|observer| observer.on_solution(solution));
    }

    pub(super) fn restart(&mut self) {
        self.return_to(0);
        self.tell(|observer| observer.on_restart());
    }
}
