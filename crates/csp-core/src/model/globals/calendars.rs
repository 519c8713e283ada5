//! The working periods in which a task may run.

use std::ops::Range;

use super::scheduling::Task;
use crate::domain::Domain;
use crate::flat::Function;
use crate::model::syntax::Call;
use crate::model::{Constraint, Expr, all, any};

/// Look-ups nested deeper than this are not searched for their values, since shared ones would be
/// searched again and again. It is enough for a flexible task that is optional several times over.
const MOST_NESTED_LOOKUPS: u32 = 4;

impl Task {
    /// The constraint that the task starts and ends within one period of a *calendar*, such as a shift.
    /// It is never interrupted, so it cannot span two periods, even if they touch. A task that is
    /// absent or has a duration of 0 may be anywhere.
    ///
    /// ```
    /// use csp_core::{Model, Task};
    ///
    /// let mut model = Model::new();
    /// let start = model.int("start", 0..24);
    /// let repair = Task::new(start, 3);
    /// model.require(repair.lies_within([8..12, 13..16]));
    ///
    /// let starts = Vec::from_iter(model.solver()?.solutions().map(|day| day.value(start)));
    /// assert_eq!(starts, [8, 9, 13]);
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn lies_within(&self, periods: impl IntoIterator<Item = Range<i64>>) -> Constraint {
        let periods = Vec::from_iter(periods);
        if let Some(duration @ 1..) = self.duration.as_constant() {
            return self.start.is_in(starts_that_fit(duration, &periods));
        }
        let Some(durations) = listed_values(&self.duration, MOST_NESTED_LOOKUPS) else {
            return self.lies_within_for_any_duration(&periods);
        };

        let mut rules = vec![self.duration.at_least(0)];
        for duration in durations.values().filter(|&duration| duration > 0) {
            let fits = self.start.is_in(starts_that_fit(duration, &periods));
            rules.push(self.duration.equals(duration).implies(fits));
        }
        all(rules)
    }

    fn lies_within_for_any_duration(&self, periods: &[Range<i64>]) -> Constraint {
        let mut ways = vec![self.duration.at_most(0)];
        for period in periods {
            ways.push(self.start.at_least(period.start) & self.end().at_most(period.end));
        }
        self.duration.at_least(0) & any(ways)
    }
}

fn starts_that_fit(duration: i64, periods: &[Range<i64>]) -> Domain {
    let mut starts = Vec::new();
    for period in periods {
        if let Some(latest) = period.end.checked_sub(duration) {
            starts.push(period.start..=latest);
        }
    }
    Domain::from_iter(starts)
}

/// The values of a constant, or of a look-up among constants and such look-ups.
fn listed_values(expr: &Expr, lookups_left: u32) -> Option<Domain> {
    if let Some(constant) = expr.as_constant() {
        return Some([constant].into());
    }
    let Some(Call::Function(Function::Element, operands)) = expr.as_call() else { return None };
    let lookups_left = lookups_left.checked_sub(1)?;

    let mut values = Vec::new();
    for item in &operands[1..] {
        values.extend(listed_values(item, lookups_left)?.values());
    }
    Some(values.into())
}
