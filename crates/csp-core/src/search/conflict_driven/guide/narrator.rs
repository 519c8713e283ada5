//! Tells an observer of the learner's search, as a tree.
//!
//! A level of the engine is a decision's node, with a chain of *asserted* nodes below it: one for
//! each time that the search came back to the level, and a new clause made a literal true there.
//! That literal needs a node of its own, since the earlier branches did not know it.

use std::sync::Arc;

use crate::domain::Domain;
use crate::heuristics::failure::Blame;
use crate::heuristics::{Cause, Decision, Failure};
use crate::propagation::strength::Propagation;
use crate::search::observer::SharedObserver;
use crate::search::plan::Plan;
use crate::search::tracer::{SolutionValues, Tracer};
use crate::search::{Solution, Traversal};
use crate::store::{Domains, IntVar};

type Literal = (IntVar, Decision);

#[derive(Debug)]
pub(super) struct Narrator {
    tracer: Tracer,
    /// Whether each solution is ruled out by a clause, and not by a bound on the objective.
    excludes_solutions: bool,
    projection: Option<Arc<[bool]>>,
    state: State,
}

/// What has happened since the latest node was entered.
#[derive(Debug, Default)]
enum State {
    #[default]
    Descending,
    /// The search is about to go back to where its new clause asserts a literal. That is `None` if
    /// it is about an auxiliary.
    Learnt {
        asserted: Option<Literal>,
        is_jump: bool,
    },
    AtSolution(SolutionValues),
    /// The search has gone back from this solution. The clause against it may have asserted a
    /// literal.
    LeftSolution(SolutionValues),
    /// The search has gone back to its root with no dead end, as it does to delete clauses.
    LeftBranch,
}

impl Narrator {
    pub(super) fn new(observer: SharedObserver, plan: &Plan, domains: &Domains) -> Self {
        let is_backjumping = plan.traversal == Traversal::Backjumping;
        let traversal = if is_backjumping { Traversal::Backjumping } else { Traversal::DepthFirst };
        observer.lock().on_method(Propagation::Full, traversal, true);
        Self {
            tracer: Tracer::new(observer, domains),
            excludes_solutions: plan.objective.is_none(),
            projection: plan.projection.clone(),
            state: State::Descending,
        }
    }

    pub(super) fn is_done(&self) -> bool {
        self.tracer.is_done()
    }

    pub(super) fn open_level(&mut self) {
        self.tracer.open_choice();
    }

    pub(super) fn decide(&mut self, var: IntVar, decision: Decision) {
        self.tracer.enter(var, decision);
        if let Some(decision) = decision.beneath(var) {
            self.impose((var.underlying(), decision));
        }
    }

    fn assert(&mut self, literal: Option<Literal>) {
        self.tracer.enter_asserted(literal);
        if let Some(literal) = literal {
            self.impose(literal);
        }
    }

    /// Makes a node's domains agree with its branch. The engine may fail before its bounds show
    /// that.
    fn impose(&mut self, (var, decision): Literal) {
        let allowed = match decision {
            Decision::Equal(value) => Domain::from([value]),
            Decision::NotEqual(value) => Domain::from([value]).complement(),
            Decision::AtMost(bound) => Domain::from(i64::MIN..=bound),
            Decision::AtLeast(bound) => Domain::from(bound..=i64::MAX),
        };
        self.tracer.keep(var, &allowed);
    }

    /// Propagation has come to these domains, and has not failed.
    pub(super) fn report(&mut self, domains: &Domains) {
        self.resume(domains, false);
        self.tracer.report_prunings(domains);
    }

    pub(super) fn fail(&mut self, domains: &Domains, failure: &Failure<'_>) {
        self.resume(domains, true);
        if self.tracer.has_solutions() {
            // No constraint rules out a solution. Whichever one failed, the cause is the clause
            // against it.
            self.tracer.keep_only_solutions();
            self.tracer.fail(&Failure { decided: failure.decided, blame: &AlreadyFound });
        } else {
            self.tracer.report_prunings(domains);
            self.tracer.fail(failure);
        }
    }

    /// Enters the node in which the search goes on, after it has left a solution or a branch.
    fn resume(&mut self, domains: &Domains, has_failed: bool) {
        match std::mem::take(&mut self.state) {
            State::LeftBranch => self.tracer.restart(),
            State::LeftSolution(solution) => {
                let open = self.open_literals_against(&solution, domains);
                let asserted = open.iter().find(|&&(var, decision)| decision.holds(var, domains));
                match (asserted, &open[..]) {
                    (Some(&literal), _) => self.assert(Some(literal)),
                    (None, &[only]) if has_failed => self.assert(Some(only)),
                    (None, _) if has_failed => self.assert(None),
                    (None, _) => {}
                }
            }
            _ => {}
        }
    }

    /// The literals of the clause against a solution that were not false at the current node.
    fn open_literals_against(&self, solution: &[i64], domains: &Domains) -> Vec<Literal> {
        let mut literals = Vec::new();
        for (index, &value) in solution.iter().enumerate() {
            let var = domains.layouts.handle(index);
            let is_shown = self.projection.as_ref().is_none_or(|shown| shown[index]);
            if is_shown && self.tracer.values_of(var).size() > 1 {
                literals.push((var, Decision::NotEqual(value)));
            }
        }
        literals
    }

    pub(super) fn learn(&mut self, clause: &[Literal], asserted: Option<Literal>, is_jump: bool) {
        self.tracer.learn(clause);
        if is_jump {
            self.tracer.jump();
        }
        self.state = State::Learnt { asserted, is_jump };
    }

    pub(super) fn succeed(&mut self, solution: &Solution) {
        self.tracer.succeed(solution);
        if self.excludes_solutions {
            self.tracer.remember(solution.values.clone());
            self.state = State::AtSolution(solution.values.clone());
        }
    }

    /// The search has undone one level or more.
    pub(super) fn go_back(&mut self, levels: usize) {
        for _ in 0..levels {
            self.tracer.close_choice();
        }
        match std::mem::take(&mut self.state) {
            State::Learnt { asserted, is_jump } => {
                if is_jump {
                    self.tracer.land();
                }
                self.assert(asserted);
            }
            // What follows is told only if the search goes on, since this solution may be the last
            // one wanted.
            State::AtSolution(solution) => self.state = State::LeftSolution(solution),
            _ => self.state = State::LeftBranch,
        }
    }

    pub(super) fn restart(&mut self) {
        self.state = State::Descending;
        self.tracer.restart();
    }

    pub(super) fn end(&mut self) {
        self.tracer.return_to(0);
    }
}

/// The blame for a dead end whose solutions have all been found before.
#[derive(Debug)]
struct AlreadyFound;

impl Blame for AlreadyFound {
    fn cause(&self) -> Cause {
        Cause::AlreadyFound
    }

    fn constraint(&self) -> Option<String> {
        None
    }

    fn emptied(&self) -> Option<IntVar> {
        None
    }

    fn variables(&self) -> Vec<IntVar> {
        Vec::new()
    }
}
