//! Conflict-driven clause learning (Marques-Silva and Sakallah, 1999), under assumptions (Eén and
//! Sörensson, 2003).
//!
//! 1. Propagate, and make the assumptions if the search is at its root.
//! 2. At a conflict, learn a clause and jump back to the level at which that clause deduces
//!    something. A conflict that needs no decision but the assumptions refutes those.
//! 3. Otherwise delete clauses or restart, if either is due.
//! 4. Otherwise decide a fact. If all is fixed, that is a solution.

use super::modes::SearchMode;
use super::{Learner, Steering};
use crate::learning::Fact;
use crate::propagation::engine::{Halt, Propagated};
use crate::propagation::limits::StopReason;
use crate::relaxation::Linearization;
use crate::search::Verdict;

/// The work of choosing and making a decision, beyond its propagation.
const WORK_TO_DECIDE: usize = 24;
/// The level of assumptions stands for many decisions, so a clause that spans it counts as spanning
/// this many more.
const GLUE_OF_ASSUMPTIONS: u32 = 4;
/// The mean of idle decisions is over about this many conflicts. No conflict counts for more than
/// the most, so that a few long jumps do not hide that most are short.
const RECENT_CONFLICTS: u64 = 1000;
const MOST_IDLE_DECISIONS: usize = 10;

impl Learner {
    /// Runs to a verdict. A call with the same assumptions as the last goes on from where that one
    /// was. It cannot go on after a limit.
    pub(crate) fn search(&mut self, mut steering: Steering<'_>) -> Result<Verdict, StopReason> {
        if self.assumed != steering.assumptions {
            self.return_to_root();
            self.assumed.extend(steering.assumptions);
        }
        let last_conflict = self.statistics.conflicts.saturating_add(steering.conflicts);
        loop {
            match self.propagate(&mut steering) {
                Err(Halt::Stopped(reason)) => return Err(reason),
                Err(Halt::Failed) => {
                    if !self.learn() {
                        return Ok(Verdict::Refuted);
                    }
                }
                Ok(false) => return Ok(Verdict::Paused),
                Ok(true) if self.analysis.reduction.is_due() => self.reduce_clauses(),
                Ok(true) if steering.restarts && self.modes.is_run_over() => self.restart(),
                Ok(true) if self.work() >= steering.until => return Ok(Verdict::Paused),
                Ok(true) if self.statistics.conflicts >= last_conflict => {
                    return Ok(Verdict::Paused);
                }
                Ok(true) => {
                    let Some(decision) = self.choose(&mut steering) else {
                        self.note_solution();
                        return Ok(Verdict::Solution);
                    };
                    self.decide(decision)?;
                    continue;
                }
            }
            if let Some(brancher) = &mut steering.brancher {
                brancher.note_backjump();
            }
        }
    }

    /// A search of its own, which starts at the root. It ends there too, unless it finds a
    /// solution.
    pub(super) fn try_briefly(&mut self, steering: Steering<'_>) -> Result<Verdict, StopReason> {
        self.return_to_root();
        let verdict = self.search(steering)?;
        if verdict != Verdict::Solution {
            self.return_to_root();
        }
        Ok(verdict)
    }

    /// After a refutation, assumptions that are enough for it.
    pub(crate) fn core(&self) -> &[Fact] {
        if self.engine.is_refuted { &[] } else { &self.analysis.nogood }
    }

    /// Step 1. Returns false if it has paused short of the fixpoint.
    #[inline]
    fn propagate(&mut self, steering: &mut Steering<'_>) -> Propagated<bool> {
        if self.engine.trail.level() == 0 {
            self.empty_inbox();
        }
        if !self.engine.propagate_until(steering.until)? {
            return Ok(false);
        }
        // Clauses are deleted at the root, so that comes first.
        if self.engine.trail.level() < self.floor() && !self.analysis.reduction.is_due() {
            self.make_assumptions(steering)?;
        }
        if let Some(relaxation) = &mut steering.relaxation {
            relaxation.propagate(&mut self.engine, steering.until)?;
        }
        Ok(true)
    }

    fn make_assumptions(&mut self, steering: &Steering<'_>) -> Propagated {
        self.engine.open_level();
        for &fact in steering.assumptions {
            if self.engine.decide(fact) {
                self.engine.propagate()?;
            } else if !steering.are_assumptions_soft {
                return Err(Halt::Failed);
            }
        }
        Ok(())
    }

    /// Adds an assumption to those of the latest search, which must have had some. Returns false if they rule it out.
    pub(super) fn assume_also(&mut self, fact: Fact) -> bool {
        self.backjump(self.floor());
        self.assumed.push(fact);
        self.engine.decide(fact)
    }

    /// The level that a restart goes back to: that of the assumptions, if there are any.
    fn floor(&self) -> usize {
        usize::from(!self.assumed.is_empty())
    }

    fn mode(&self) -> SearchMode {
        if self.assumed.is_empty() { self.modes.current() } else { SearchMode::Stable }
    }

    /// Step 2. Returns false if the conflict needs no decision but the assumptions.
    fn learn(&mut self) -> bool {
        let level = self.engine.trail.level();
        let floor = self.floor();
        self.statistics.failures += 1;
        self.statistics.conflicts += 1;
        let has_clause = self.analysis.analyze(&mut self.engine, floor);
        #[cfg(test)]
        self.watch_conflict(has_clause);
        let takes_suggestions = self.mode() == SearchMode::Suggested;
        if let Some(guide) = &mut self.guide {
            guide.note_conflict(&mut self.engine, &self.analysis, takes_suggestions);
        }

        if !has_clause {
            self.backjump(0);
            if self.analysis.nogood.is_empty() {
                // This also replaces the conflict, whose reason is gone with its level.
                self.engine.add_fact(Fact::NEVER);
            }
            return false;
        }
        if let Some(guide) = &mut self.guide {
            guide.note_clause(&self.engine, &self.analysis.nogood);
        }
        if let Some(outbox) = &mut self.outbox {
            outbox.consider(&self.analysis, floor, &self.engine);
        }
        let glue = self.analysis.glue;
        self.add_clause_and_jump(level);
        self.note_clause(glue, level);
        true
    }

    /// After the analysis of a conflict at this level. Each literal that took part gains activity.
    fn add_clause_and_jump(&mut self, level: usize) {
        let trail = &self.engine.trail;
        let last_decision = trail.entries[trail.start_of(level)].fact;
        for &fact in &self.analysis.met {
            if let Fact::True(lit) = fact {
                self.activity.reward(lit);
            }
        }
        self.analysis.glue += GLUE_OF_ASSUMPTIONS * self.floor() as u32;
        self.analysis.learn(&mut self.engine, |lit| self.activity.note_open(lit));
        // The bounds have literals only now that the clause is made.
        for (&lit, fact) in self.analysis.clause.iter().zip(&self.analysis.nogood) {
            if matches!(fact, Fact::AtLeast(..)) {
                self.activity.reward(lit);
            }
        }
        self.activity.fade(last_decision);
        self.note_backjump();
    }

    /// Counts a clause that spans `glue` of the `level` levels that its conflict had.
    fn note_clause(&mut self, glue: u32, level: usize) {
        self.modes.note_conflict(glue);
        self.statistics.learnt_clauses += 1;
        if self.engine.trail.level() + 1 < level {
            self.statistics.backjumps += 1;
        }
        if self.assumed.is_empty() {
            let idle = (level - glue as usize).min(MOST_IDLE_DECISIONS) as f64;
            let conflicts = self.statistics.learnt_clauses.min(RECENT_CONFLICTS) as f64;
            self.idle_decisions += (idle - self.idle_decisions) / conflicts;
        }
    }

    /// Step 3. The root must be propagated first, so it takes two passes of the loop.
    fn reduce_clauses(&mut self) {
        if self.engine.trail.level() > 0 {
            self.backjump(0);
        } else {
            self.analysis.reduction.reduce(&mut self.engine);
        }
    }

    pub(super) fn restart(&mut self) {
        self.backjump(if self.inbox.is_empty() { self.floor() } else { 0 });
        self.statistics.restarts += 1;
        self.modes.end_run(self.engine.budget.work(), self.has_improved);
        if let Some(guide) = &mut self.guide {
            guide.note_restart();
        }
        if let Some(compiled) = &mut self.objective {
            compiled.objective.note_run(self.has_improved);
            self.is_probe_due = self.may_probe;
        }
        self.has_improved = false;
    }

    /// Step 4: the first of these that has a decision makes it. `None` if all is fixed.
    fn choose(&mut self, steering: &mut Steering<'_>) -> Option<Fact> {
        if let Some(probe) = self.probe_objective() {
            return Some(probe);
        }
        // The sums alone know too little to be followed.
        if let Some(relaxation) = &mut steering.relaxation
            && relaxation.linearization == Linearization::Everything
            && let Some(decision) = relaxation.choose(&self.activity, &mut self.engine)
        {
            return Some(decision);
        }
        if let Some(brancher) = &mut steering.brancher
            && let Some(decision) = brancher.choose(&self.engine.trail)
        {
            return Some(decision);
        }
        let mode = self.mode();
        if let Some(guide) = &mut self.guide
            && let Some(decision) =
                guide.decide(&mut self.engine, &self.variables, mode == SearchMode::Suggested)
        {
            return Some(decision);
        }

        let trail = &self.engine.trail;
        let follows_best = mode != SearchMode::Focused;
        if let Some(lit) = self.activity.choose_literal(trail, follows_best) {
            return Some(lit.into());
        }
        // The least cost for these Booleans may be a hard problem, which a first solution must not wait for.
        if self.activity.knows_a_solution()
            && let Some(cost) = self.cost_side()
            && trail.low(cost) < trail.high(cost)
        {
            return Some(self.activity.towards_least(cost, trail));
        }
        self.activity.choose_bound(trail)
    }

    /// A bound on the objective, as the first decision of a run that follows a solution.
    fn probe_objective(&mut self) -> Option<Fact> {
        if !self.is_probe_due || !self.assumed.is_empty() {
            return None;
        }
        self.is_probe_due = false;
        let compiled = self.objective?;
        let (var, bound) = compiled.objective.probe(self.costs()?)?;
        Some(compiled.fact_for(var, bound))
    }

    fn decide(&mut self, decision: Fact) -> Result<(), StopReason> {
        debug_assert!(!self.engine.trail.holds(decision) && !self.engine.trail.holds(!decision));
        if let Err(reason) = self.engine.budget.take_decision() {
            // The guide has noted the decision, and must not tell an observer of it.
            self.note_backjump();
            return Err(reason);
        }
        self.statistics.decisions += 1;
        self.engine.open_level();
        self.engine.decide(decision);
        self.engine.budget.charge(WORK_TO_DECIDE);
        self.statistics.peak_depth = self.statistics.peak_depth.max(self.engine.trail.level());
        Ok(())
    }

    fn note_solution(&mut self) {
        self.statistics.solutions += 1;
        self.has_improved = true;
        if self.objective.is_some() {
            self.activity.note_solution(&self.engine.trail);
        }
        if let Some(guide) = &mut self.guide {
            guide.note_solution(&mut self.engine);
        }
    }

    /// Undoes every decision, and drops the assumptions. All that has been learnt stays.
    pub(crate) fn return_to_root(&mut self) {
        self.backjump(0);
        self.assumed.clear();
        if let Some(guide) = &mut self.guide {
            guide.start_over();
        }
    }

    /// If the learner is at its root, it propagates there. Returns false if it has had to pause. Bounds may
    /// creep at the root for minutes, so this comes before any search that cannot pause within that.
    pub(crate) fn propagate_root_until(&mut self, until: u64) -> Result<bool, StopReason> {
        if self.engine.trail.level() > 0 {
            return Ok(true);
        }
        match self.engine.propagate_until(until) {
            Ok(is_over) => Ok(is_over),
            // The engine keeps its conflict for the search to find.
            Err(Halt::Failed) => Ok(true),
            Err(Halt::Stopped(reason)) => Err(reason),
        }
    }

    /// Returns to the root and propagates there. Returns false if no solution is left.
    pub(super) fn settle_root(&mut self) -> Result<bool, StopReason> {
        self.return_to_root();
        Halt::is_consistent(self.engine.propagate())
    }

    /// Decides just one fact at the root, and returns whether propagation lets that stand.
    pub(super) fn probe(&mut self, fact: Fact) -> Result<bool, StopReason> {
        if !self.settle_root()? {
            return Ok(false);
        }
        self.engine.open_level();
        if !self.engine.decide(fact) {
            return Ok(false);
        }
        Halt::is_consistent(self.engine.propagate())
    }

    pub(super) fn backjump(&mut self, level: usize) {
        self.engine.backjump(level, |lit| self.activity.note_open(lit));
        self.note_backjump();
    }

    pub(super) fn note_backjump(&mut self) {
        self.activity.note_backjump();
        if let Some(guide) = &mut self.guide {
            guide.note_backjump(self.engine.trail.level());
        }
    }
}
