//! Grows a tree from what a search reports.

use std::sync::{Arc, Mutex, PoisonError};

use csp_core::heuristics::{Cause, Decision, Failure};
use csp_core::{
    Domain, Goal, IntVar, Observer, Propagation, Solution, Solver, StopReason, Traversal,
};
use rustc_hash::FxHashSet;

use crate::entry::{DeadEndEntry, Jump, NodeEntry, Removal};
use crate::method::SearchMethod;
use crate::optimization::{Optimization, RecordedImprovement};
use crate::tree::Cut;
use crate::{NodeOutcome, Step, Tree};

/// A number of nodes that the page shows with ease.
pub const DEFAULT_NODE_LIMIT: usize = 100_000;

/// One node can narrow every variable, so the nodes alone do not bound the memory.
const REMOVALS_PER_NODE: usize = 50;

impl Tree {
    /// Searches for all solutions, and records up to `node_limit` nodes below the root.
    ///
    /// The search ends where the tree is cut, so `node_limit` takes the place of any decision limit
    /// that the solver has. Its other limits hold: a solution limit of 1 gives the tree up to the
    /// first solution.
    pub fn record(solver: &Solver, node_limit: usize) -> Self {
        // One more shows whether anything was left out.
        let solver = solver.clone().decision_limit((node_limit as u64).saturating_add(1));
        let (solver, recorder) = Recorder::attach(solver, node_limit);
        let mut solutions = solver.solutions();
        while solutions.next().is_some() {}

        let mut tree = recorder.finish(solutions.stopped());
        tree.stopped = tree.stopped.filter(|&reason| reason != StopReason::DecisionLimit);
        tree
    }
}

/// Records one search that you run yourself. A cut ends the recording of nodes, and the search
/// goes on: the tree still tells how it ended, and the best value that it found.
///
/// ```
/// use csp_core::Model;
/// use csp_tree::{NodeOutcome, Recorder};
///
/// let mut model = Model::new();
/// let x = model.int("x", 1..=3);
///
/// let (solver, recorder) = Recorder::attach(model.solver()?, 1000);
/// let mut improvements = solver.maximize(x)?;
/// let found = improvements.by_ref().count();
/// let tree = recorder.finish(improvements.stopped());
/// assert_eq!(tree.nodes().filter(|node| node.outcome() == NodeOutcome::Solution).count(), found);
/// assert_eq!((tree.best(), tree.is_proved_optimal()), (Some(3), true));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Debug)]
pub struct Recorder(Arc<Mutex<Recording>>);

impl Recorder {
    /// The solver, now observed, and the recorder of its next search.
    ///
    /// The tree is cut after `node_limit` nodes below the root. It is cut sooner if their removed
    /// values make up more than 5 million runs, and more than 50 for each node of the limit.
    pub fn attach(solver: Solver, node_limit: usize) -> (Solver, Self) {
        let recording = Arc::new(Mutex::new(Recording {
            tree: Tree::of_root(solver.model()),
            current: Some(0),
            node_limit,
            room_for_removals: node_limit.max(DEFAULT_NODE_LIMIT).saturating_mul(REMOVALS_PER_NODE),
            constraints: FxHashSet::default(),
            assigned: FxHashSet::default(),
            latest_restart: None,
            probe: None,
            has_started: false,
            retreat: None,
        }));
        (solver.observed_by(Arc::clone(&recording)), Self(recording))
    }

    /// The tree. `stopped` is why the search ended early. The recorder hears that from the search
    /// too, so it is needed only if you broke the search off yourself.
    pub fn finish(self, stopped: Option<StopReason>) -> Tree {
        let mut recording = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        recording.current = None;
        recording.tree.stopped = stopped.or(recording.tree.stopped);

        if !recording.tree.is_cut() {
            if recording.tree.is_complete() {
                // Later attempts have covered what a restart left.
                recording.tree.entries[0].is_unfinished = false;
            } else {
                recording.tree.abandon_latest();
            }
        }

        // The solver still shares the recording, so the nodes are moved out and the rest is copied.
        let entries = std::mem::take(&mut recording.tree.entries);
        let mut tree = recording.tree.clone();
        tree.entries = entries;

        tree.mark_passed_over();
        for entry in &mut tree.entries {
            join_runs(&mut entry.removals);
        }
        tree
    }
}

/// Sorts the runs and joins those that touch, since a node may hear of one variable several times.
fn join_runs(removals: &mut Vec<Removal>) {
    removals.sort_unstable_by_key(|run| (run.variable, run.first));
    removals.dedup_by(|run, earlier| {
        let touches = run.variable == earlier.variable && run.first - 1 == earlier.last;
        if touches {
            earlier.last = run.last;
        }
        touches
    });
}

#[derive(Debug)]
struct Recording {
    tree: Tree,
    /// Where the search is, until the recording ends.
    current: Option<usize>,
    node_limit: usize,
    /// How many more runs of values, and literals of clauses, may be kept.
    room_for_removals: usize,
    /// A constraint's text can be long, so all its failures share one copy.
    constraints: FxHashSet<Arc<str>>,
    /// The variables that decisions on the current path have set.
    assigned: FxHashSet<IntVar>,
    latest_restart: Option<usize>,
    /// A probe is the first decision of its attempt, so it lasts until the next probe or restart.
    probe: Option<Decision>,
    has_started: bool,
    /// Set from a failure until the next node.
    retreat: Option<Retreat>,
}

/// The search's way back from a failure.
#[derive(Clone, Copy, Debug)]
struct Retreat {
    failure: usize,
    /// The latest node to be given up. While the search is jumping, this stays the one that it jumps from.
    given_up: usize,
    is_jumping: bool,
}

impl Recording {
    /// Adds a child to the current node and goes there, or cuts the tree if it is full.
    fn enter(&mut self, step: Step) {
        let Some(parent) = self.current else { return };
        let entries = &mut self.tree.entries;
        if entries.len() > self.node_limit {
            self.cut_at(parent, Cut::Nodes);
        } else if self.room_for_removals == 0 {
            self.cut_at(parent, Cut::Removals);
        } else {
            self.current = Some(entries.len());
            self.retreat = None;
            entries[parent].children += 1;
            entries.push(NodeEntry::new(Some(parent), entries[parent].depth + 1, step));
        }
    }

    fn cut_at(&mut self, index: usize, cut: Cut) {
        self.tree.abandon(index);
        self.tree.cut = Some(cut);
        self.current = None;
    }

    /// The one copy of a constraint's text.
    fn intern(&mut self, text: String) -> Arc<str> {
        if let Some(known) = self.constraints.get(text.as_str()) {
            return Arc::clone(known);
        }
        let text = Arc::from(text);
        self.constraints.insert(Arc::clone(&text));
        text
    }
}

impl Observer for Recording {
    fn is_done(&self) -> bool {
        self.current.is_none()
    }

    fn on_start(&mut self, goal: Option<&Goal>) {
        if self.has_started {
            self.tree.has_later_search = true;
            self.current = None;
        } else {
            self.has_started = true;
            self.tree.optimization = goal.cloned().map(Optimization::new);
        }
    }

    fn on_method(&mut self, strength: Propagation, traversal: Traversal, learns: bool) {
        if !self.tree.has_later_search {
            self.tree.method = Some(SearchMethod { strength, traversal, learns });
        }
    }

    fn on_decision(&mut self, var: IntVar, decision: Decision) {
        self.enter(Step::Decide(var, decision));
        if self.current.is_some() && matches!(decision, Decision::Equal(_)) {
            self.assigned.insert(var);
        }
    }

    fn on_probe(&mut self, decision: Decision) {
        self.enter(Step::Probe(decision));
        self.probe = Some(decision);
    }

    fn on_assertion(&mut self, literal: Option<(IntVar, Decision)>) {
        match literal {
            Some((var, decision)) => self.on_decision(var, decision),
            None => self.enter(Step::Learn),
        }
        if let Some(current) = self.current {
            self.tree.entries[current].is_asserted = true;
        }
    }

    fn on_pruning(&mut self, var: IntVar, removed: &Domain) {
        let Some(current) = self.current else { return };
        let variable = self.tree.numbers[&var];
        for run in removed.ranges() {
            let (first, last) = run.into_inner();
            self.tree.entries[current].removals.push(Removal { variable, first, last });
            self.room_for_removals = self.room_for_removals.saturating_sub(1);
        }
    }

    fn on_failure(&mut self, failure: &Failure) {
        let Some(current) = self.current else { return };
        // The learner's last solution may be at its root, which then fails for having no other.
        if self.tree.entries[current].outcome == NodeOutcome::Solution {
            return;
        }

        let cause = failure.cause();
        let emptied = match cause {
            Cause::Bound => self.tree.goal().and_then(Goal::variable),
            Cause::Assumption(var) => self.tree.numbers.contains_key(&var).then_some(var),
            _ => failure.emptied(),
        };
        // A clash with an earlier decision is a conflict: no one thinks of it as a wipeout.
        let emptied = emptied.filter(|var| !self.assigned.contains(var));
        let constraint = failure.constraint().map(|text| self.intern(text));

        self.retreat = Some(Retreat { failure: current, given_up: current, is_jumping: false });
        let entry = &mut self.tree.entries[current];
        entry.outcome = NodeOutcome::Failure;
        entry.dead_end = Some(Box::new(DeadEndEntry {
            cause,
            constraint,
            emptied,
            probe: self.probe,
            learnt: None,
            jumps: Vec::new(),
        }));
    }

    fn on_clause(&mut self, clause: &[(IntVar, Decision)]) {
        let Some(current) = self.current else { return };
        self.room_for_removals = self.room_for_removals.saturating_sub(clause.len());
        if let Some(dead_end) = &mut self.tree.entries[current].dead_end {
            dead_end.learnt = Some(clause.into());
        }
    }

    fn on_jump(&mut self) {
        if let Some(retreat) = &mut self.retreat {
            retreat.is_jumping = true;
        }
    }

    fn on_landing(&mut self) {
        let (Some(retreat), Some(current)) = (&mut self.retreat, self.current) else { return };
        retreat.is_jumping = false;
        if let Some(dead_end) = &mut self.tree.entries[retreat.failure].dead_end {
            dead_end.jumps.push(Jump { from: retreat.given_up, to: current });
        }
    }

    fn on_solution(&mut self, _: &Solution) {
        if let Some(current) = self.current {
            self.tree.entries[current].outcome = NodeOutcome::Solution;
        }
    }

    fn on_improvement(&mut self, value: i64) {
        if !self.tree.has_later_search
            && let Some(optimization) = &mut self.tree.optimization
        {
            optimization.best = Some(value);
            if let Some(node) = self.current {
                optimization.improvements.push(RecordedImprovement { node, value });
            }
        }
    }

    fn on_end(&mut self, stopped: Option<StopReason>) {
        if !self.tree.has_later_search {
            self.tree.has_ended = true;
            self.tree.stopped = stopped;
        }
    }

    fn on_backtrack(&mut self) {
        let Some(current) = self.current else { return };
        if let Some(retreat) = &mut self.retreat
            && !retreat.is_jumping
        {
            retreat.given_up = current;
        }

        let entry = &self.tree.entries[current];
        if let Step::Decide(var, Decision::Equal(_)) = entry.step {
            self.assigned.remove(&var);
        }
        self.current = entry.parent.or(self.current);
    }

    fn on_restart(&mut self) {
        // The learner restarts after each solution of an optimisation, even one at its root.
        if self.current.is_none() || self.tree.entries[0].outcome == NodeOutcome::Solution {
            return;
        }

        self.tree.abandon_latest();
        self.current = Some(0);
        self.probe = None;
        self.enter(Step::Restart);

        // The search keeps what earlier restarts removed, but they are not on this node's path.
        let earlier = std::mem::replace(&mut self.latest_restart, self.current);
        if let (Some(earlier), Some(current)) = (earlier, self.current) {
            let removals = self.tree.entries[earlier].removals.clone();
            self.room_for_removals = self.room_for_removals.saturating_sub(removals.len());
            self.tree.entries[current].removals = removals;
        }
    }
}
