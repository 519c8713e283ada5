//! How the learner divides its work into runs, and how it branches in each.

use crate::search::Restarts;
use crate::search::restarts::Cutoffs;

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
    conflicts: u64,
    began_at: u64,
    /// The mean glue of the latest clauses, and of many more.
    recent_glue: f64,
    usual_glue: f64,
    clauses: f64,
}

impl Runs {
    pub(super) fn new(has_suggestions: bool, fixed: Option<Restarts>) -> Self {
        let share = |style, weight, restarts: Restarts| Share {
            style,
            weight,
            used: 0.0,
            cutoffs: restarts.cutoffs(),
        };
        let mut shares = vec![
            share(Style::Suggested, tune!("WG", 1), Restarts::luby(tune!("LG", 100) as u64)),
            share(Style::Focused, tune!("WF", 1), Restarts::NEVER),
            share(Style::Stable, tune!("WS", 1), Restarts::luby(tune!("LS", 100) as u64)),
        ];
        shares.retain(|it| it.weight > 0.0 && (has_suggestions || it.style != Style::Suggested));
        let fixed = fixed.map(Restarts::cutoffs);
        Self {
            shares,
            current: 0,
            fixed,
            conflicts: 0,
            began_at: 0,
            recent_glue: 0.0,
            usual_glue: 0.0,
            clauses: 0.0,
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
                self.conflicts >= 1000
                    || (self.conflicts >= tune!("MINR", 20) as u64
                        && self.recent_glue > tune!("MARGIN", 1.1) * self.usual_glue)
            }
            (Some(cutoffs), _) | (None, Share { cutoffs, .. }) => {
                self.conflicts >= cutoffs.current()
            }
        }
    }

    /// Ends a run when the engine has done so much work, and chooses the style of the next.
    pub(super) fn advance(&mut self, work: u64) {
        if self.is_over() {
            self.fixed.as_mut().unwrap_or(&mut self.shares[self.current].cutoffs).advance();
        }
        let share = &mut self.shares[self.current];
        share.used += (work - std::mem::replace(&mut self.began_at, work)) as f64 / share.weight;
        self.conflicts = 0;
        let used = share.used;
        let (neediest, least) = (self.shares.iter().map(|it| it.used).enumerate())
            .fold((self.current, used), |a, b| if b.1 < a.1 { b } else { a });
        if used > tune!("SPELL", 1.2) * least {
            self.current = neediest;
        }
    }
}
