//! A machine that needs time between its tasks.

use super::scheduling::{Task, disjunctive};
use crate::model::{Constraint, all, any};

/// As [`disjunctive`], on a machine that needs a *set-up* or changeover between tasks. Each task comes
/// with its family, and `setup(from, to)` is the least time from the end of a task of one family to
/// the start of a later task of the other.
///
/// That holds for every later task, and not just the next. It comes to the same unless a task in
/// between, with its set-ups, takes less time than the direct set-up. A task that is absent or has
/// a duration of 0 needs no set-up. A negative set-up is an error in the model.
///
/// ```
/// use csp_core::{Model, Task, disjunctive_with_setups, max};
///
/// // To go from black paint to white takes 5 hours, and the other way takes 1.
/// const WHITE: usize = 0;
/// const BLACK: usize = 1;
/// let cleaning = [[0, 1], [5, 0]];
///
/// let mut model = Model::new();
/// let start = model.ints("start", 3, 0..=20);
/// let coats = Vec::from_iter(start.iter().map(|start| Task::new(start, 2)));
/// let painted = coats.iter().zip([WHITE, BLACK, WHITE]);
/// model.require(disjunctive_with_setups(painted, |from, to| cleaning[from][to]));
///
/// let best = model.solver()?.minimize(max(coats.iter().map(Task::end)))?.last().unwrap();
/// assert_eq!(best.value(start[1]), 5);
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn disjunctive_with_setups<F: Copy>(
    tasks: impl IntoIterator<Item = (impl Into<Task>, F)>,
    mut setup: impl FnMut(F, F) -> i64,
) -> Constraint {
    let (tasks, families): (Vec<Task>, Vec<F>) =
        tasks.into_iter().map(|(task, family)| (task.into(), family)).unzip();

    let mut rules = vec![disjunctive(&tasks)];
    for other in 0..tasks.len() {
        for one in 0..other {
            let forth = setup(families[one], families[other]);
            let back = setup(families[other], families[one]);
            if forth < 0 || back < 0 {
                return Constraint::faulty("has a negative set-up time");
            }
            // With no set-up either way, the `disjunctive` says it all.
            if forth > 0 || back > 0 {
                rules.push(leave_room(&tasks[one], forth, &tasks[other], back));
            }
        }
    }
    all(rules)
}

/// One task ends at least its set-up before the other starts, or one takes no time.
fn leave_room(one: &Task, forth: i64, other: &Task, back: i64) -> Constraint {
    let mut ways =
        vec![(one.end() + forth).at_most(&other.start), (other.end() + back).at_most(&one.start)];
    for task in [one, other] {
        let surely_takes_time = task.duration.as_constant().is_some_and(|duration| duration > 0);
        if !surely_takes_time {
            ways.push(task.duration.at_most(0));
        }
    }
    any(ways)
}
