//! Builds the diagram of a line's short tests. A node is the sums so far of the tests that have begun and not ended.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::diagram::{Diagram, Edge, Label, Layer, WIDEST};
use super::outline::{Mark, Place, Step, Test};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;

/// In place of a sum, once the rest can no longer matter.
const PASSED: i64 = i64::MAX;
const FAILED: i64 = i64::MIN;
const MOST_STATES: usize = 2048;

/// What one step does to one test.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Check {
    /// By value.
    weights: Vec<i32>,
    /// For some earlier checks of the step, by place: what it adds if they pass.
    truths: Vec<(usize, i32)>,
    /// The sums at which it is certain to pass, and at which it still may.
    certain: [i64; 2],
    possible: [i64; 2],
    is_first: bool,
    is_last: bool,
    is_required: bool,
}

/// The terms of one step, with the least and the most that they come to.
type Part<'t> = (&'t [(Mark, i32)], [i64; 2]);

/// A label apart from its step: the value's place, and those of the checks that end and pass.
type Outcome = Vec<usize>;

/// The edges of a layer, its labels, and the states that it leads to.
type Unrolled = (Vec<Edge>, Vec<Outcome>, Vec<Vec<i64>>);

pub(super) struct Unroller<'a> {
    pub(super) places: &'a [Place],
    pub(super) steps: &'a [Step],
    /// By mark: whether one test alone rules it out.
    pub(super) is_barred: &'a [bool],
}

impl Unroller<'_> {
    fn step_of(&self, mark: Mark) -> usize {
        self.places[mark as usize].step as usize
    }

    /// One for each step that has terms.
    pub(super) fn parts<'t>(&self, test: &'t Test) -> Vec<Part<'t>> {
        let part = |terms: &'t [(Mark, i32)]| {
            let marks = &self.steps[self.step_of(terms[0].0)].marks;
            let is_open = |mark: Mark| !self.is_barred[mark as usize];
            let (values, truths) =
                terms.split_at(terms.partition_point(|it| marks.contains(&it.0)));
            let weights = values.iter().filter(|it| is_open(it.0)).map(|it| i64::from(it.1));
            let has_others =
                weights.clone().count() < marks.clone().filter(|&it| is_open(it)).count();
            let weights = weights.chain(has_others.then_some(0));
            let [below, above] = [i64::min, i64::max].map(|end| {
                weights.clone().reduce(end).unwrap_or(0)
                    + truths.iter().map(|it| end(it.1.into(), 0)).sum::<i64>()
            });
            (terms, [below, above])
        };
        test.terms
            .chunk_by(|one, other| self.step_of(one.0) == self.step_of(other.0))
            .map(part)
            .collect()
    }

    /// Adds a test's check to each step that it spans. Each comes with the mark of its truth.
    fn lay_out(&self, test: &Test, checks: &mut [Vec<(Check, Option<Mark>)>]) {
        let mut parts = self.parts(test);
        let [first, last] = [0, test.terms.len() - 1].map(|it| self.step_of(test.terms[it].0));
        let [mut least, mut most] = [0, 0];
        for step in (first..=last).rev() {
            let (terms, range) =
                parts.pop_if(|it| self.step_of(it.0[0].0) == step).unwrap_or_default();
            let marks = &self.steps[step].marks;
            let mut check = Check {
                weights: vec![0; marks.len()],
                truths: Vec::new(),
                certain: [test.low - least, test.high - most],
                possible: [test.low - most, test.high - least],
                is_first: step == first,
                is_last: step == last,
                is_required: test.truth.is_none(),
            };
            for &(mark, weight) in terms {
                if marks.contains(&mark) {
                    check.weights[(mark - marks.start) as usize] = weight;
                } else {
                    let place = checks[step].iter().position(|it| it.1 == Some(mark));
                    check
                        .truths
                        .push((place.expect("a truth is defined before it is used"), weight));
                }
            }
            checks[step].push((check, test.truth));
            [least, most] = [least + range[0], most + range[1]];
        }
    }

    /// `None` if there is no pattern, or if it would take more edges than there is room for.
    pub(super) fn diagram(
        &self,
        tests: &[Test],
        mut room: usize,
        budget: &mut Budget,
    ) -> Result<Option<Diagram>, StopReason> {
        let mut checks = vec![Vec::new(); self.steps.len()];
        for test in tests {
            budget.spend(64 * test.terms.len())?;
            self.lay_out(test, &mut checks);
        }
        // Most steps of a long line are like an earlier one, so it keeps what it has made of each.
        let (mut known, mut layers, mut states) =
            (FxHashMap::default(), Vec::new(), vec![Vec::new()]);
        for (Step { marks, .. }, checks) in self.steps.iter().zip(checks) {
            let (checks, truths): (Vec<_>, Vec<_>) = checks.into_iter().unzip();
            let values = Vec::from_iter(
                (0..marks.len()).filter(|it| !self.is_barred[marks.start as usize + it]),
            );
            let unrolled = match known.entry((checks, values, states)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let (checks, values, states) = new.key();
                    budget.spend(checks.len() * values.len() * states.len())?;
                    let unrolled = unroll(checks, values, states);
                    new.insert(unrolled)
                }
            };
            let Some((edges, outcomes, after)) = unrolled.as_ref().filter(|it| it.0.len() <= room)
            else {
                return Ok(None);
            };
            budget.spend(8 * edges.len())?;
            let label = |it: &Outcome| {
                let passed = it[1..].iter().filter_map(|&place| truths[place]);
                Label::from_iter([marks.start + it[0] as Mark].into_iter().chain(passed))
            };
            layers
                .push(Layer { edges: edges.clone(), labels: outcomes.iter().map(label).collect() });
            (room, states) = (room - edges.len(), after.clone());
        }
        Ok(Diagram::reduced(layers))
    }
}

/// The number of an item among those met so far.
fn number<T: Clone + Eq + std::hash::Hash>(
    item: &T,
    numbers: &mut FxHashMap<T, u16>,
    list: &mut Vec<T>,
) -> u16 {
    numbers.get(item).copied().unwrap_or_else(|| {
        list.push(item.clone());
        *numbers.entry(item.clone()).or_insert(list.len() as u16 - 1)
    })
}

/// `None` if it is too wide.
fn unroll(checks: &[Check], values: &[usize], states: &[Vec<i64>]) -> Option<Unrolled> {
    let (mut edges, mut outcomes, mut after): Unrolled = Default::default();
    let (mut labels, mut nodes, mut sums, mut outcome) =
        (Default::default(), Default::default(), Vec::new(), Vec::new());
    for (from, state) in (0..).zip(states) {
        for &value in values {
            if !advance(checks, state, value, &mut sums) {
                continue;
            }
            let is_shown =
                |&it: &usize| checks[it].is_last && !checks[it].is_required && sums[it] == PASSED;
            outcome.clear();
            outcome.extend([value].into_iter().chain((0..checks.len()).filter(is_shown)));
            let mut each = checks.iter();
            sums.retain(|_| each.next().is_some_and(|it| !it.is_last));
            let (to, label) = (
                number(&sums, &mut nodes, &mut after),
                number(&outcome, &mut labels, &mut outcomes),
            );
            (after.len() <= MOST_STATES && outcomes.len() < WIDEST)
                .then(|| edges.push(Edge { from, to, label }))?;
        }
    }
    Some((edges, outcomes, after))
}

/// Works out each check's sum after a value. Returns false if one that is required fails.
fn advance(checks: &[Check], state: &[i64], value: usize, sums: &mut Vec<i64>) -> bool {
    let mut before = state.iter().copied();
    sums.clear();
    checks.iter().all(|check| {
        let mut sum = if check.is_first {
            0
        } else {
            before.next().expect("it has a sum for each open test")
        };
        if sum != PASSED && sum != FAILED {
            let truths =
                check.truths.iter().filter(|it| sums[it.0] == PASSED).map(|it| i64::from(it.1));
            sum += i64::from(check.weights[value]) + truths.sum::<i64>();
            let is_within = |[low, high]: [i64; 2]| low <= sum && sum <= high;
            sum = if is_within(check.certain) {
                PASSED
            } else if is_within(check.possible) {
                sum
            } else {
                FAILED
            };
        }
        sums.push(sum);
        sum != FAILED || !check.is_required
    })
}
