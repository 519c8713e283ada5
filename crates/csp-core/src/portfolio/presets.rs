//! What each thread runs. A preset names the workers, and the learner's strategies, that it leaves to other threads.

use super::Job;
use crate::search::plan::LearnerRole;

#[derive(Debug)]
pub(super) struct Preset {
    pub(super) name: &'static str,
    pub(super) left_out: &'static [&'static str],
    /// These workers start only once the others have retired, as the learner does after the first solution of a list.
    pub(super) in_reserve: &'static [&'static str],
    pub(super) takes_suggestions: bool,
    /// Whether its learner starts from random values, to search elsewhere than others do.
    pub(super) is_scattered: bool,
}

const EVERYTHING: Preset = Preset {
    name: "everything",
    left_out: &[],
    in_reserve: &[],
    takes_suggestions: true,
    is_scattered: false,
};

const BOUNDS: Preset = Preset {
    name: "bounds",
    left_out: &["neighbourhoods", "local search", "column generation"],
    ..EVERYTHING
};

const SOLUTIONS: Preset = Preset {
    name: "solutions",
    left_out: &["cores", "sums", "relaxation"],
    in_reserve: &["depth-first"],
    takes_suggestions: false,
    is_scattered: false,
};

/// Where each thread has a learner, n threads take the first n of these. Any more take the last two in turn.
const WITH_LEARNERS: [Preset; 4] = [
    BOUNDS,
    SOLUTIONS,
    Preset {
        name: "bounds, scattered",
        in_reserve: &["depth-first"],
        is_scattered: true,
        ..BOUNDS
    },
    Preset {
        name: "solutions, scattered",
        left_out: &["cores", "sums", "relaxation", "local search", "column generation"],
        is_scattered: true,
        ..SOLUTIONS
    },
];

/// Otherwise the threads divide the tree of depth-first search, but for the last, if there is a learner to run.
const TREE: Preset = Preset { name: "tree", left_out: &["learner"], ..EVERYTHING };
const LEARNER: Preset = Preset { name: "learner", in_reserve: &["depth-first"], ..EVERYTHING };

#[derive(Clone, Copy, Debug)]
pub(super) struct Thread {
    pub(super) preset: &'static Preset,
    /// The user's for the first thread, and another for each of the others.
    pub(super) seed: u64,
}

impl Thread {
    pub(super) fn of(job: &Job, index: usize) -> Self {
        let preset = if job.threads == 1 {
            &EVERYTHING
        } else if job.has_several_learners() {
            let last_two = WITH_LEARNERS.len() - 2;
            &WITH_LEARNERS[index.min(last_two + index % 2)]
        } else if job.learner_role() == LearnerRole::InTurns && index + 1 == job.threads {
            &LEARNER
        } else {
            &TREE
        };
        Self { preset, seed: job.plan.seed.wrapping_add(index as u64) }
    }

    pub(super) fn runs(self, name: &str) -> bool {
        !self.preset.left_out.contains(&name)
    }

    pub(super) fn keeps_in_reserve(self, name: &str) -> bool {
        self.preset.in_reserve.contains(&name)
    }
}
