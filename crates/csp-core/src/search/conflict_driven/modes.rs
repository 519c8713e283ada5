//! The learner's restart policy. Its work is cut into *runs*, and the runs take turns between
//! *modes*, after the focused and stable modes of Biere's CaDiCaL.

use crate::scheduler::Scheduler;
use crate::search::cutoffs::Cutoffs;
use crate::search::restarts::BuiltInCutoffs;
use crate::search::{RestartPolicy, Restarts};
use crate::tuning::Tuning;

/// The two means of glue are over about this many of the latest clauses.
const RECENT_CLAUSES: f64 = 32.0;
const USUAL_CLAUSES: f64 = 8192.0;

/// The weight of a mode that is not the favourite, where there is one.
const WEIGHT_BESIDE_A_FAVOURITE: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SearchMode {
    /// The user's suggested phases come first.
    Suggested,
    /// By activity, with a restart whenever clauses get worse than usual (Audemard and Simon,
    /// 2012).
    Focused,
    /// By activity and the best solution, with rare restarts.
    Stable,
}

/// In the order of the scheduler's arms.
const MODES: [SearchMode; 3] = [SearchMode::Suggested, SearchMode::Focused, SearchMode::Stable];

#[derive(Debug)]
pub(super) struct Modes {
    tuning: Tuning,
    scheduler: Scheduler,
    current: SearchMode,
    /// Whether the weights stay as they are.
    has_favourite: bool,
    suggested_cutoffs: BuiltInCutoffs,
    stable_cutoffs: BuiltInCutoffs,
    /// The schedule of every run, if the user has shaped the search.
    users_cutoffs: Option<Cutoffs>,
    /// The conflicts of the current run, and the learner's work when it began.
    conflicts: u64,
    began_at: u64,
    /// The *glue* of a clause is the number of levels that it spans. Less is better.
    recent_glue: f64,
    usual_glue: f64,
    clauses: f64,
}

impl Modes {
    pub(super) fn new(
        has_suggestions: bool,
        users_restarts: Option<RestartPolicy>,
        tuning: &Tuning,
    ) -> Self {
        let luby = Restarts::luby(tuning.shortest_run);
        let suggested_weight = if has_suggestions { 1.0 } else { 0.0 };
        Self {
            tuning: *tuning,
            scheduler: Scheduler::new([suggested_weight, 1.0, tuning.stable_weight]),
            current: if has_suggestions { SearchMode::Suggested } else { SearchMode::Focused },
            has_favourite: false,
            suggested_cutoffs: luby.cutoffs(),
            stable_cutoffs: luby.cutoffs(),
            users_cutoffs: users_restarts.map(RestartPolicy::cutoffs),
            conflicts: 0,
            began_at: 0,
            recent_glue: 0.0,
            usual_glue: 0.0,
            clauses: 0.0,
        }
    }

    /// Nothing changes if the mode is for suggestions, and there are none.
    pub(super) fn favour(&mut self, favourite: SearchMode) {
        if self.scheduler.weight(favourite as usize) == 0.0 {
            return;
        }
        for mode in MODES {
            let weight = self.scheduler.weight(mode as usize);
            let factor = if mode == favourite { 1.0 } else { WEIGHT_BESIDE_A_FAVOURITE };
            self.scheduler.set_weight(mode as usize, factor * weight);
        }
        self.current = favourite;
        self.has_favourite = true;
    }

    pub(super) fn current(&self) -> SearchMode {
        self.current
    }

    pub(super) fn note_conflict(&mut self, glue: u32) {
        let glue = f64::from(glue);
        self.conflicts += 1;
        self.clauses += 1.0;
        self.recent_glue += (glue - self.recent_glue) / self.clauses.min(RECENT_CLAUSES);
        self.usual_glue += (glue - self.usual_glue) / self.clauses.min(USUAL_CLAUSES);
    }

    pub(super) fn is_run_over(&self) -> bool {
        let is_worse = self.recent_glue > self.tuning.worse_glue * self.usual_glue;
        let cutoff = match (&self.users_cutoffs, self.current) {
            (Some(cutoffs), _) => cutoffs.current(),
            (None, SearchMode::Suggested) => self.suggested_cutoffs.current(),
            (None, SearchMode::Stable) => self.stable_cutoffs.current(),
            (None, SearchMode::Focused) if is_worse => self.tuning.shortest_focused_run,
            (None, SearchMode::Focused) => self.tuning.longest_focused_run,
        };
        self.conflicts >= cutoff
    }

    /// Ends a run when the learner has done so much work, and chooses the mode of the next.
    pub(super) fn end_run(&mut self, work: u64, has_improved: bool) {
        // A run that a solution has cut short leaves its schedule where it was.
        if self.is_run_over() {
            match (&mut self.users_cutoffs, self.current) {
                (Some(cutoffs), _) => cutoffs.advance(),
                (None, SearchMode::Suggested) => self.suggested_cutoffs.advance(),
                (None, SearchMode::Stable) => self.stable_cutoffs.advance(),
                (None, SearchMode::Focused) => {}
            }
        }
        let arm = self.current as usize;
        self.scheduler.charge(arm, work - self.began_at);
        if self.current == SearchMode::Suggested && !self.has_favourite {
            let faded = self.scheduler.weight(arm) * self.tuning.suggestions_fading;
            let weight =
                if has_improved { 1.0 } else { faded.max(self.tuning.least_suggestions_weight) };
            self.scheduler.set_weight(arm, weight);
        }
        self.current = MODES[self.scheduler.next_after_spell(arm, self.tuning.spell)];
        self.began_at = work;
        self.conflicts = 0;
    }
}
