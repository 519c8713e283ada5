//! The state that all the workers of one search share, on one thread or on several.
//!
//! | Part | Is |
//! |---|---|
//! | `solution_pool.rs`, `solutions.rs` | The solutions on their way to the caller, the incumbent, the elite, and the check of each |
//! | `scoreboard.rs` | The best cost and the bound, with the log |
//! | `clause_pool.rs` | Nogoods and root facts, from learner to learner |
//! | `pieces.rs` | Subtrees and parts of a list, from thread to thread |

mod clause_pool;
mod pieces;
mod race;
mod scoreboard;
mod solution_pool;
mod solutions;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

pub(super) use clause_pool::Bookmark;
use clause_pool::ClausePool;
pub(super) use pieces::Piece;
use pieces::Pieces;
use scoreboard::Scoreboard;
use solution_pool::SolutionPool;
pub(super) use solution_pool::{Checking, Find, Incumbent};

use super::{Improvement, Job};
use crate::compile::learning::{Encoded, Request};
use crate::locks::locked;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::relaxation::Leanings;
use crate::search::conflict_driven::{Nogood, SearchPart};
use crate::search::depth_first::DepthFirst;
use crate::store::Domains;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    /// No solution is left to find.
    Complete,
    Stopped(StopReason),
}

/// Who is to finish a draft.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reader {
    LocalSearch,
    Learner,
}

#[derive(Debug)]
pub(super) struct Shared {
    job: Arc<Job>,
    /// One lock has them all, so that solutions, bounds and the end come in one order for everyone.
    results: Mutex<Results>,
    /// Whether the results have an ending. On several threads, it stops every budget.
    has_ended: Arc<AtomicBool>,
    clause_pool: Mutex<ClausePool>,
    /// By reader.
    drafts: Mutex<[Option<Vec<Option<i64>>>; 2]>,
    /// What depth-first search has left of the domains, for the learner to start from.
    root: Mutex<Option<Domains>>,
    /// The engine of which each thread's learner is a clone.
    encoded: Mutex<Option<Encoded>>,
    leanings: Mutex<Option<Arc<Leanings>>>,
    pub(super) subtrees: Pieces<Box<DepthFirst>>,
    pub(super) parts: Pieces<SearchPart>,
}

#[derive(Debug)]
struct Results {
    pool: SolutionPool,
    /// There in an optimisation.
    scoreboard: Option<Scoreboard>,
    ending: Option<Ending>,
}

impl Shared {
    pub(super) fn new(job: &Arc<Job>) -> Self {
        let results = Results {
            pool: SolutionPool::default(),
            scoreboard: Scoreboard::of(job),
            ending: None,
        };
        let shared = Self {
            job: Arc::clone(job),
            results: Mutex::new(results),
            has_ended: Arc::default(),
            clause_pool: Mutex::default(),
            drafts: Mutex::default(),
            root: Mutex::default(),
            encoded: Mutex::default(),
            leanings: Mutex::default(),
            subtrees: Pieces::new(),
            parts: Pieces::new(),
        };
        if job.limits.solutions == Some(0) {
            shared.end(Ending::Stopped(StopReason::SolutionLimit));
        }
        shared
    }

    /// A budget for a new worker. It stops at the user's limits, and when another thread ends the search.
    pub(super) fn budget(&self) -> Budget {
        let mut budget = self.job.budget.clone();
        if self.job.threads > 1 {
            budget.abort_on(Arc::clone(&self.has_ended));
        }
        budget
    }

    /// The first ending stands, and no solution or bound is taken after it.
    pub(super) fn end(&self, ending: Ending) {
        self.record_ending(&mut locked(&self.results), ending);
    }

    fn record_ending(&self, results: &mut Results, ending: Ending) {
        if results.ending.is_some() {
            return;
        }
        results.ending = Some(ending);
        self.has_ended.store(true, Ordering::Release);
        self.subtrees.close();
        self.parts.close();
        if let (Ending::Complete, Some(scoreboard)) = (ending, &mut results.scoreboard) {
            scoreboard.note_proof();
        }
    }

    pub(super) fn has_ended(&self) -> bool {
        self.has_ended.load(Ordering::Acquire)
    }

    pub(super) fn ending(&self) -> Option<Ending> {
        locked(&self.results).ending
    }

    /// No solution costs less than this, unless one that has been offered does.
    pub(super) fn note_bound(&self, least: i64, finder: &'static str) {
        let results = &mut *locked(&self.results);
        if let (None, Some(scoreboard)) = (results.ending, &mut results.scoreboard) {
            scoreboard.note_bound(least, finder);
            self.end_if_good_enough(results);
        }
    }

    /// As [`note_bound`](Self::note_bound), from a worker that has no search to finish. The search ends as soon as a
    /// solution costs no more.
    pub(super) fn settle_for(&self, least: i64, finder: &'static str) {
        if let Some(scoreboard) = &mut locked(&self.results).scoreboard {
            scoreboard.enough = scoreboard.enough.max(Some(least));
        }
        self.note_bound(least, finder);
    }

    fn end_if_good_enough(&self, results: &mut Results) {
        if results.scoreboard.as_ref().is_some_and(Scoreboard::has_enough) {
            self.record_ending(results, Ending::Complete);
        } else if results.scoreboard.as_ref().is_some_and(Scoreboard::is_within_gap_limit) {
            self.record_ending(results, Ending::Stopped(StopReason::GapLimit));
        }
    }

    pub(super) fn note_earlier_solution(&self, cost: i64, finder: &'static str) {
        if let Some(scoreboard) = &mut locked(&self.results).scoreboard {
            scoreboard.note_solution(cost, finder);
        }
    }

    pub(super) fn standing(&self) -> Option<Improvement> {
        locked(&self.results).scoreboard.as_ref().map(Scoreboard::standing)
    }

    /// Takes a learner's new nogoods, and returns those of the others that it has not seen.
    pub(super) fn exchange_nogoods(
        &self,
        own: Vec<Nogood>,
        bookmark: &mut Bookmark,
    ) -> Vec<Nogood> {
        locked(&self.clause_pool).exchange(own, bookmark)
    }

    /// Leaves a *draft* for another worker to finish: values for some of the user's variables, which may break some
    /// constraints. It takes the place of any that has not been read.
    pub(super) fn leave_draft(&self, reader: Reader, draft: Vec<Option<i64>>) {
        locked(&self.drafts)[reader as usize] = Some(draft);
    }

    pub(super) fn take_draft(&self, reader: Reader) -> Option<Vec<Option<i64>>> {
        locked(&self.drafts)[reader as usize].take()
    }

    /// These domains hold every solution that is still wanted.
    pub(super) fn note_root(&self, root: Domains) {
        *locked(&self.root) = Some(root);
    }

    /// The latest solution of a linear relaxation.
    pub(super) fn note_leanings(&self, leanings: Leanings) {
        *locked(&self.leanings) = Some(Arc::new(leanings));
    }

    pub(super) fn leanings(&self) -> Option<Arc<Leanings>> {
        locked(&self.leanings).clone()
    }

    /// An engine for a learner. The first to ask compiles it, and the others wait for a clone. On one thread it is kept only
    /// if it `is_wanted_again`.
    pub(super) fn encode(&self, is_wanted_again: bool) -> Result<Encoded, StopReason> {
        let Job { problem, plan, .. } = &*self.job;
        let mut kept = locked(&self.encoded);
        // The search may have ended during the wait.
        self.budget().check_if_due()?;
        let encoded = match kept.take() {
            Some(encoded) => encoded,
            None => {
                let root = locked(&self.root).take();
                let request = Request {
                    may_lose_solutions: self.job.may_lose_solutions(),
                    ..plan.request(root.as_ref())
                };
                problem.encode(&request, self.budget())?
            }
        };
        if is_wanted_again || self.job.has_several_learners() {
            *kept = Some(encoded.clone());
        }
        Ok(encoded)
    }
}
