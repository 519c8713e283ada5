//! Turns the moves of a search into calls to its observer. It finds the prunings by comparing each
//! node's domains with its parent's, so the engine does nothing for it.

use super::Solution;
use super::observer::SharedObserver;
use crate::domain::Domain;
use crate::heuristics::{Decision, Failure};
use crate::store::{Domains, IntVar};

#[derive(Clone, Debug)]
pub(super) struct Tracer {
    observer: SharedObserver,
    /// Each of the user's variables as the observer knows it, with its size.
    known: Vec<(u64, Domain)>,
    /// What variables have lost on the path, and where each node on it begins among that.
    log: Vec<(usize, Domain)>,
    path: Vec<usize>,
    /// For each open choice, the length of the path to the node that it was made in.
    choices: Vec<usize>,
}

impl Tracer {
    pub(super) fn new(observer: SharedObserver, domains: &Domains) -> Self {
        let known = (0..domains.first_auxiliary).map(|index| entry(domains, index)).collect();
        Self { observer, known, log: Vec::new(), path: Vec::new(), choices: Vec::new() }
    }

    pub(super) fn open_choice(&mut self) {
        self.choices.push(self.path.len());
    }

    pub(super) fn close_choice(&mut self) {
        let depth = self.choices.pop().unwrap_or(0);
        self.return_to(depth);
    }

    pub(super) fn return_to(&mut self, depth: usize) {
        for start in self.path.drain(depth..).rev() {
            for (index, removed) in self.log.drain(start..) {
                let domain = std::mem::take(&mut self.known[index].1).union(removed);
                self.known[index] = (domain.size(), domain);
            }
            self.observer.lock().on_backtrack();
        }
    }

    /// Returns whether the observer wants more.
    #[cold]
    pub(super) fn enter(&mut self, var: IntVar, decision: Decision) -> bool {
        self.path.push(self.log.len());
        let mut observer = self.observer.lock();
        // The objective is the only auxiliary that is ever decided.
        if var.index() < self.known.len() {
            observer.on_decision(
                var.underlying(),
                decision.beneath(var).expect("its value is within the bounds"),
            );
        } else {
            observer.on_probe(decision);
        }
        !observer.is_done()
    }

    /// After a jump, what the learnt clause prunes belongs to a new branch, since the earlier branches
    /// of this node did not know it. That is named for what happened to `first`, or to another variable.
    pub(super) fn enter_learnt(&mut self, domains: &Domains, first: Option<IntVar>) -> bool {
        let mut indices = first.map(IntVar::index).into_iter().chain(0..self.known.len());
        let Some(index) = indices.find(|&it| self.known[it].0 != domains.size_at(it)) else {
            return true;
        };
        let (var, old) = (domains.layouts.handle(index), &self.known[index].1);
        let lost = old.clone().without(&domains.domain(var));
        let least = lost.values().next().expect("its size has changed");
        let decision = match (domains.min(var), domains.max(var)) {
            (min, _) if lost.size() > 1 && least < min => Decision::AtLeast(min),
            (_, max) if lost.size() > 1 && least > max => Decision::AtMost(max),
            _ => Decision::NotEqual(least),
        };
        self.enter(var, decision)
    }

    pub(super) fn report_prunings(&mut self, domains: &Domains) {
        for (index, known) in self.known.iter_mut().enumerate() {
            // All of `i64` has the same size as all but one value.
            if known.0 == domains.size_at(index) && known.0 < u64::MAX {
                continue;
            }
            let old = std::mem::replace(known, entry(domains, index));
            let removed = old.1.without(&known.1);
            if removed.size() > 0 {
                self.observer.lock().on_pruning(domains.layouts.handle(index), &removed);
                self.log.push((index, removed));
            }
        }
    }

    pub(super) fn fail(&self, failure: &Failure<'_>) {
        self.observer.lock().on_failure(failure);
    }

    pub(super) fn learn(&self, clause: &[(IntVar, Decision)]) {
        self.observer.lock().on_clause(clause);
    }

    pub(super) fn jump(&self) {
        self.observer.lock().on_jump();
    }

    pub(super) fn succeed(&self, solution: &Solution) {
        self.observer.lock().on_solution(solution);
    }

    pub(super) fn restart(&mut self) {
        self.return_to(0);
        self.observer.lock().on_restart();
    }
}

fn entry(domains: &Domains, index: usize) -> (u64, Domain) {
    (domains.size_at(index), domains.domain(domains.layouts.handle(index)))
}
