//! A restart policy, built in or the user's own, and the cutoffs that one search takes from it.

use std::fmt;

use dyn_clone::DynClone;

use super::restarts::{BuiltInCutoffs, Restarts};

/// A user's iterator over the failures of each run, in a form that can be boxed.
pub(crate) trait OwnSchedule: Iterator<Item = u64> + DynClone + Send + Sync {}

impl<I: Iterator<Item = u64> + Clone + Send + Sync> OwnSchedule for I {}

dyn_clone::clone_trait_object!(OwnSchedule);

impl fmt::Debug for dyn OwnSchedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("OwnSchedule")
    }
}

/// The user's schedule is no kind of [`Restarts`], because that type is `Copy`.
#[derive(Clone, Debug)]
pub(crate) enum RestartPolicy {
    BuiltIn(Restarts),
    Own(Box<dyn OwnSchedule>),
}

impl RestartPolicy {
    pub(crate) fn is_never(&self) -> bool {
        matches!(self, Self::BuiltIn(restarts) if *restarts == Restarts::NEVER)
    }

    pub(super) fn cutoffs(self) -> Cutoffs {
        match self {
            Self::BuiltIn(restarts) => Cutoffs::BuiltIn(restarts.cutoffs()),
            Self::Own(mut rest) => Cutoffs::Own { failures: rest.next(), rest, stretch: 1 },
        }
    }
}

/// The failures that each run may take. `u64::MAX` lets a run go on to the end.
#[derive(Clone, Debug)]
pub(super) enum Cutoffs {
    BuiltIn(BuiltInCutoffs),
    Own {
        /// What the schedule gave for this run. `None` once it has ended.
        failures: Option<u64>,
        rest: Box<dyn OwnSchedule>,
        /// The factor by which doubling has made every run longer.
        stretch: u64,
    },
}

impl Cutoffs {
    pub(super) fn current(&self) -> u64 {
        match self {
            Self::BuiltIn(cutoffs) => cutoffs.current(),
            // A run that ended before its first failure would rule nothing out.
            Self::Own { failures: Some(failures), stretch, .. } => {
                stretch.saturating_mul((*failures).max(1))
            }
            Self::Own { failures: None, .. } => u64::MAX,
        }
    }

    pub(super) fn double(&mut self) {
        match self {
            Self::BuiltIn(cutoffs) => cutoffs.double(),
            Self::Own { stretch, .. } => *stretch = stretch.saturating_mul(2),
        }
    }

    pub(super) fn advance(&mut self) {
        match self {
            Self::BuiltIn(cutoffs) => cutoffs.advance(),
            Self::Own { failures: None, .. } => {}
            Self::Own { failures, rest, .. } => *failures = rest.next(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubling_stretches_a_users_schedule_and_its_end_is_final() {
        let mut answers = [Some(5), Some(0), Some(u64::MAX / 2), None, Some(3)].into_iter();
        let schedule = std::iter::from_fn(move || answers.next().flatten());
        let mut cutoffs = RestartPolicy::Own(Box::new(schedule)).cutoffs();
        for expected in [5, 2, u64::MAX, u64::MAX, u64::MAX] {
            assert_eq!(cutoffs.current(), expected);
            cutoffs.advance();
            cutoffs.double();
        }
    }
}
