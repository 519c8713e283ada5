//! Orders the constraints, so that each definition comes before those that read its result.

use super::{CIRCULAR, Definitions};
use crate::propagation::budget::Budget;
use crate::structure::Obstacle;

/// Breaking a cycle repeats part of the sort. A cap on the visits to each mention keeps it linear.
const MOST_VISITS_PER_MENTION: usize = 4;

impl Definitions {
    /// A topological sort, by depth-first search. It breaks a cycle by making one of its variables a decision.
    pub(super) fn sort(
        &mut self,
        first_auxiliary: usize,
        budget: &mut Budget,
    ) -> Result<(), Obstacle> {
        let constraints = self.mentions.len();
        let mut visits_left = MOST_VISITS_PER_MENTION * self.mentions.joined(0..constraints).len();
        let mut states = vec![SortState::Unseen; constraints];
        let mut path = Vec::new();

        for root in 0..constraints {
            if states[root] == SortState::Unseen {
                states[root] = SortState::OnPath;
                path.push(SortFrame { constraint: root, next_mention: 0, needed_for: None });
            }
            while let Some(frame) = path.last_mut() {
                let constraint = frame.constraint;
                let Some(&index) = self.mentions.get(constraint).get(frame.next_mention) else {
                    states[constraint] = SortState::Sorted;
                    self.order.push(constraint);
                    path.pop();
                    continue;
                };
                frame.next_mention += 1;
                visits_left = visits_left.checked_sub(1).ok_or(CIRCULAR)?;
                budget.spend(1)?;

                let index = index as usize;
                let Some(definer) = self.definers[index].filter(|&other| other != constraint)
                else {
                    continue;
                };
                match states[definer] {
                    SortState::Sorted => {}
                    SortState::Unseen => {
                        states[definer] = SortState::OnPath;
                        let needed_for = Some(index);
                        path.push(SortFrame { constraint: definer, next_mention: 0, needed_for });
                    }
                    SortState::OnPath if index < first_auxiliary => self.definers[index] = None,
                    // An auxiliary must stay defined, so go back to the last of the user's variables.
                    SortState::OnPath => {
                        while let Some(frame) = path.pop() {
                            states[frame.constraint] = SortState::Unseen;
                            let result = frame.needed_for.ok_or(CIRCULAR)?;
                            if result < first_auxiliary {
                                self.definers[result] = None;
                                break;
                            }
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum SortState {
    Unseen,
    OnPath,
    Sorted,
}

struct SortFrame {
    constraint: usize,
    next_mention: usize,
    /// The variable that the frame below reads and this constraint defines.
    needed_for: Option<usize>,
}
