//! The choice of the entering variable: the ratio test that flips bounds (Fourer, 1994), with the tolerance of Harris (1973).
//!
//! As the dual step grows, one reduced cost after another reaches 0, each at its *breakpoint*. A variable whose breakpoint is
//! passed flips to its other bound, which takes up a part of the leaving variable's excess.
//!
//! 1. Collect the first breakpoints, until their flips would take up all the excess.
//! 2. Pass them in *groups* that lie within the tolerance of one another, while some excess is left.
//! 3. Enter the variable of the last group with the largest weight. If that is tiny, use an earlier group.

use crate::basis::DUAL_TOLERANCE;

/// Step 1 raises its limit by this factor at a time.
const GROWTH: f64 = 8.0;
/// A weight is tiny below this part of the largest that was passed, or of 1.
const TINY_PART: f64 = 0.05;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Breakpoint {
    pub(crate) variable: usize,
    /// The dual step at which its reduced cost is 0.
    pub(crate) step: f64,
    /// The size of its weight in the pivot row.
    pub(crate) weight: f64,
    /// The excess that its flip takes up.
    pub(crate) relief: f64,
}

impl Breakpoint {
    fn longest_step(&self) -> f64 {
        self.step + DUAL_TOLERANCE / self.weight
    }
}

/// The places of a group's first breakpoint, and of the one with the largest weight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Group {
    pub(crate) start: usize,
    pub(crate) heaviest: usize,
}

/// Reorders the breakpoints, and returns the group of the entering variable. All before that group flip. `None` if all the
/// flips together leave some excess.
pub(crate) fn choose(breakpoints: &mut [Breakpoint], excess: f64) -> Option<Group> {
    let count = collect_first(breakpoints, excess)?;
    let first = &mut breakpoints[..count];
    first.sort_by(|one, other| one.step.total_cmp(&other.step));

    let mut groups = Vec::new();
    let mut excess_left = excess;
    let mut place = 0;
    while place < count && (excess_left > 0.0 || groups.is_empty()) {
        let mut group = Group { start: place, heaviest: place };
        let mut longest_step = f64::INFINITY;
        while place < count && first[place].step <= longest_step {
            longest_step = longest_step.min(first[place].longest_step());
            excess_left -= first[place].relief;
            if first[place].weight > first[group.heaviest].weight {
                group.heaviest = place;
            }
            place += 1;
        }
        groups.push(group);
    }

    let weight_of = |group: &Group| first[group.heaviest].weight;
    let tiny = TINY_PART * groups.iter().map(weight_of).fold(0.0, f64::max).min(1.0);
    groups.into_iter().rfind(|group| weight_of(group) >= tiny)
}

/// Step 1. Moves them to the front, and returns their number.
fn collect_first(breakpoints: &mut [Breakpoint], excess: f64) -> Option<usize> {
    let mut count = 0;
    let mut relief = 0.0;
    let mut limit = 0.0;
    while count < breakpoints.len() {
        let next =
            breakpoints[count..].iter().map(Breakpoint::longest_step).fold(f64::INFINITY, f64::min);
        limit = next.max(GROWTH * limit);
        let first_left = count;
        for place in first_left..breakpoints.len() {
            if breakpoints[place].step <= limit {
                relief += breakpoints[place].relief;
                breakpoints.swap(count, place);
                count += 1;
            }
        }
        if relief >= excess {
            return Some(count);
        }
        // Only a step that is not a number is never reached.
        if count == first_left {
            break;
        }
    }
    None
}
