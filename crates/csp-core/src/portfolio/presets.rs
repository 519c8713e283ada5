//! What each thread runs. A *preset* names the workers and strategies that it leaves to other threads, a *favourite* that
//! gets most of its work, and the style of its learner. Where the favourite does not suit the problem, the style still
//! sets the thread apart.

use super::Job;
use crate::search::conflict_driven::{SearchMode, SearchStyle};
use crate::search::plan::LearnerRole;
use crate::tuning::Names;

#[derive(Debug)]
pub(super) struct Preset {
    pub(super) name: &'static str,
    pub(super) scope: Scope,
    pub(super) favourite: Option<&'static str>,
    pub(super) style: SearchStyle,
}

/// Each thread can run the learner's plain search and depth-first search, since those can finish any search.
#[derive(Clone, Copy, Debug)]
pub(super) enum Scope {
    Everything,
    /// Depth-first search starts only once the others have retired, as the learner does at the end of the race for a list.
    AllButTheTree,
    AllButTheLearner,
    /// The learner's plain search, and these. Depth-first search is in reserve.
    Only(&'static [&'static str]),
}

const EVERYTHING: Preset = Preset {
    name: "everything",
    scope: Scope::Everything,
    favourite: None,
    style: SearchStyle::USUAL,
};

const fn style(mode: SearchMode, fading: f64, is_scattered: bool) -> SearchStyle {
    SearchStyle { favourite_mode: Some(mode), fading, is_scattered }
}

/// Where each thread has a learner, n threads take the first n of these. Any more start the list again, with other seeds.
const WITH_LEARNERS: [Preset; 16] = {
    use Scope::Only;
    use SearchMode::{Focused, Stable, Suggested};
    [
        EVERYTHING,
        Preset {
            name: "solutions",
            scope: Only(&["neighbourhoods", "local search"]),
            favourite: None,
            style: style(Focused, 0.92, true),
        },
        Preset {
            name: "relaxation",
            scope: Only(&["relaxation", "sums"]),
            favourite: Some("relaxation"),
            style: style(Stable, 0.95, false),
        },
        Preset {
            name: "cores",
            scope: Only(&["cores", "shaving"]),
            favourite: Some("cores"),
            style: style(Focused, 0.85, false),
        },
        Preset {
            name: "neighbourhoods",
            scope: Only(&["neighbourhoods"]),
            favourite: Some("neighbourhoods"),
            style: style(Stable, 0.98, true),
        },
        Preset {
            name: "local search",
            scope: Only(&["local search", "column generation"]),
            favourite: Some("local search"),
            style: style(Suggested, 0.95, true),
        },
        Preset {
            name: "shaving",
            scope: Only(&["shaving", "probing"]),
            favourite: Some("shaving"),
            style: style(Focused, 0.98, true),
        },
        Preset {
            name: "proof",
            scope: Only(&["neighbourhoods", "relaxation"]),
            favourite: None,
            style: style(Stable, 0.88, true),
        },
        Preset {
            name: "neighbourhoods, focused",
            scope: Only(&["neighbourhoods"]),
            favourite: Some("neighbourhoods"),
            style: style(Focused, 0.95, true),
        },
        Preset {
            name: "sums",
            scope: Only(&["sums", "relaxation"]),
            favourite: Some("sums"),
            style: style(Focused, 0.9, true),
        },
        Preset {
            name: "suggestions",
            scope: Only(&["neighbourhoods"]),
            favourite: None,
            style: style(Suggested, 0.9, false),
        },
        Preset {
            name: "local search, focused",
            scope: Only(&["local search"]),
            favourite: Some("local search"),
            style: style(Focused, 0.8, true),
        },
        Preset {
            name: "relaxation, scattered",
            scope: Only(&["relaxation"]),
            favourite: Some("relaxation"),
            style: style(Focused, 0.99, true),
        },
        Preset {
            name: "cores, scattered",
            scope: Only(&["cores"]),
            favourite: Some("cores"),
            style: style(Stable, 0.92, true),
        },
        Preset {
            name: "neighbourhoods, suggested",
            scope: Only(&["neighbourhoods"]),
            favourite: Some("neighbourhoods"),
            style: style(Suggested, 0.85, true),
        },
        Preset {
            name: "learner, scattered",
            scope: Scope::AllButTheTree,
            favourite: None,
            style: SearchStyle { is_scattered: true, ..SearchStyle::USUAL },
        },
    ]
};

/// Otherwise the threads divide the tree of depth-first search, but for the last, if there is a learner to run.
const TREE: Preset = Preset { name: "tree", scope: Scope::AllButTheLearner, ..EVERYTHING };
const LEARNER: Preset = Preset { name: "learner", scope: Scope::AllButTheTree, ..EVERYTHING };

#[derive(Clone, Copy, Debug)]
pub(super) struct Thread {
    pub(super) preset: &'static Preset,
    /// The user's for the first thread, and another for each of the others.
    pub(super) seed: u64,
    pub(super) style: SearchStyle,
    left_out: Names,
}

impl Thread {
    pub(super) fn of(job: &Job, index: usize) -> Self {
        let preset = if job.threads == 1 {
            &EVERYTHING
        } else if job.has_several_learners() {
            // Only one thread may start the tree.
            let again = index.checked_sub(WITH_LEARNERS.len());
            &WITH_LEARNERS[again.map_or(index, |again| 1 + again % (WITH_LEARNERS.len() - 1))]
        } else if job.learner_role() == LearnerRole::InTurns && index + 1 == job.threads {
            &LEARNER
        } else {
            &TREE
        };
        let is_scattered = preset.style.is_scattered
            || (job.has_several_learners() && index >= WITH_LEARNERS.len());
        Self {
            preset,
            seed: job.plan.seed.wrapping_add(index as u64),
            style: SearchStyle { is_scattered, ..preset.style },
            left_out: job.problem.tuning.left_out,
        }
    }

    pub(super) fn runs(self, name: &str) -> bool {
        let is_in_preset = match self.preset.scope {
            Scope::Everything | Scope::AllButTheTree => true,
            Scope::AllButTheLearner => name != "learner",
            Scope::Only(names) => {
                ["learner", "activity", "depth-first"].contains(&name) || names.contains(&name)
            }
        };
        is_in_preset && !self.left_out.has(name)
    }

    pub(super) fn keeps_in_reserve(self, name: &str) -> bool {
        name == "depth-first" && matches!(self.preset.scope, Scope::AllButTheTree | Scope::Only(_))
    }

    pub(super) fn favours(self, name: &str) -> bool {
        self.preset.favourite == Some(name)
    }
}
