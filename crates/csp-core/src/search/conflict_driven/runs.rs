//! How the learner divides its work into runs, and how it branches in each.

use crate::compile::Problem;
use crate::search::Restarts;
use crate::search::restarts::Cutoffs;

/// The conflicts of a focused run.
const SHORTEST_FOCUS: u64 = 20;
const LONGEST_FOCUS: u64 = 1000;
/// The unit of the Luby sequence, for the conflicts of any other run.
const SHORTEST_RUN: u64 = 100;
/// The weight of suggestions fades to this, while they find nothing better.
const LEAST_WEIGHT: f64 = 0.2;
/// A style goes on until it has had this many times its due, so spells grow.
const SPELL: f64 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// The suggested phases come first.
    Suggested,
    /// By activity, with a restart whenever clauses get worse than usual (Audemard and Simon, 2012).
    Focused,
    /// By activity, with rare restarts.
    Stable,
}

#[derive(Clone, Debug)]
struct Share {
    style: Style,
    /// It gets work in proportion to this.
    weight: f64,
    /// The work that it has had, over its weight.
    used: f64,
    cutoffs: Cutoffs,
}

#[derive(Debug)]
pub(super) struct Runs {
    shares: Vec<Share>,
    current: usize,
    /// The schedule of every run, if the user has shaped the search.
    fixed: Option<Cutoffs>,
    shortest_focus: u64,
    longest_focus: u64,
    conflicts: u64,
    began_at: u64,
    /// The mean glue of the latest clauses, and of many more.
    recent_glue: f64,
    usual_glue: f64,
    clauses: f64,
}

impl Runs {
    pub(super) fn new(has_suggestions: bool, fixed: Option<Restarts>, problem: &Problem) -> Self {
        let luby = Restarts::luby(problem.paced(SHORTEST_RUN));
        let share = |style, weight, restarts: Restarts| Share {
            style,
            weight,
            used: 0.0,
            cutoffs: restarts.cutoffs(),
        };
        let mut shares = vec![
            share(Style::Suggested, 1.0, luby),
            share(Style::Focused, 1.0, Restarts::NEVER),
            share(Style::Stable, 0.6, luby),
        ];
        shares.retain(|it| has_suggestions || it.style != Style::Suggested);
        let fixed = fixed.map(Restarts::cutoffs);
        Self {
            shares,
            current: 0,
            fixed,
            shortest_focus: problem.paced(SHORTEST_FOCUS),
            longest_focus: problem.paced(LONGEST_FOCUS),
            conflicts: 0,
            began_at: 0,
            recent_glue: 0.0,
            usual_glue: 0.0,
            clauses: 0.0,
        }
    }

    /// Of searches on several threads, every other one leaves the suggestions to the rest.
    pub(super) fn take_seat(&mut self, number: usize) {
        if number % 2 == 1 {
            self.shares.retain(|it| it.style != Style::Suggested);
            self.current = self.shares.len() - 1;
        }
    }

    pub(super) fn style(&self) -> Style {
        self.shares[self.current].style
    }

    pub(super) fn note_conflict(&mut self, glue: u32) {
        self.conflicts += 1;
        self.clauses += 1.0;
        self.recent_glue += (f64::from(glue) - self.recent_glue) / self.clauses.min(32.0);
        self.usual_glue += (f64::from(glue) - self.usual_glue) / self.clauses.min(8192.0);
    }

    pub(super) fn is_over(&self) -> bool {
        match (&self.fixed, &self.shares[self.current]) {
            (None, Share { style: Style::Focused, .. }) => {
                let is_worse = self.recent_glue > 1.1 * self.usual_glue;
                self.conflicts >= if is_worse { self.shortest_focus } else { self.longest_focus }
            }
            (Some(cutoffs), _) | (None, Share { cutoffs, .. }) => {
                self.conflicts >= cutoffs.current()
            }
        }
    }

    /// Ends a run when the engine has done so much work, and chooses the style of the next.
    pub(super) fn advance(&mut self, work: u64, has_improved: bool) {
        if self.is_over() {
            self.fixed.as_mut().unwrap_or(&mut self.shares[self.current].cutoffs).advance();
        }
        let share = &mut self.shares[self.current];
        share.used += (work - std::mem::replace(&mut self.began_at, work)) as f64 / share.weight;
        if share.style == Style::Suggested {
            share.weight = if has_improved { 1.0 } else { (share.weight * 0.9).max(LEAST_WEIGHT) };
        }
        self.conflicts = 0;
        let used = share.used;
        let (neediest, least) = (self.shares.iter().map(|it| it.used).enumerate())
            .fold((self.current, used), |a, b| if b.1 < a.1 { b } else { a });
        if used > SPELL * least {
            self.current = neediest;
        }
    }
}
