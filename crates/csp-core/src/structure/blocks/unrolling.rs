//! Builds the diagram of a block's short tests. A node is the sums so far of the tests that have begun and not ended.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::diagram::{Diagram, DiagramEdge, EdgeLabel, Layer, WIDEST};
use super::marks::{Mark, MarkTerm, Place};
use super::outline::{BlockStep, BlockTest};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;

/// In place of a sum, once the rest can no longer matter.
const PASSED: i64 = i64::MAX;
const FAILED: i64 = i64::MIN;
/// The most nodes of a layer before it is reduced. More would admit tighter rules, and take longer to give up on others.
const MOST_STATES: usize = 2048;
/// The work of laying out one term of a test, and of copying one edge.
const WORK_FOR_A_TERM: usize = 64;
const WORK_FOR_AN_EDGE: usize = 8;

/// What one step does to one test.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct StepCheck {
    /// By value.
    weights: Vec<i32>,
    truths: Vec<TruthWeight>,
    /// The sums at which the test is certain to pass, and at which it still may.
    certain: [i64; 2],
    possible: [i64; 2],
    is_first: bool,
    is_last: bool,
    is_required: bool,
}

/// What a check adds if an earlier check of the same step passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct TruthWeight {
    check: usize,
    weight: i32,
}

/// The checks of one step.
#[derive(Clone, Debug, Default)]
struct StepChecks {
    checks: Vec<StepCheck>,
    /// By check: the mark of its test's truth.
    truths: Vec<Option<Mark>>,
}

/// A test's terms at one step, with the least and the most that they come to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct StepTerms<'t> {
    pub(super) terms: &'t [MarkTerm],
    pub(super) least: i64,
    pub(super) most: i64,
}

/// A layer apart from its step's marks, so that like steps can share it.
#[derive(Debug)]
struct LayerShape {
    edges: Vec<DiagramEdge>,
    /// Each is the position of a value, and then the positions of the checks that end and pass.
    labels: Vec<Vec<usize>>,
    states_after: Vec<Vec<i64>>,
}

pub(super) struct Unroller<'a> {
    pub(super) places: &'a [Place],
    pub(super) steps: &'a [BlockStep],
    /// By mark: whether one test alone rules it out.
    pub(super) is_barred: &'a [bool],
}

impl Unroller<'_> {
    fn step_of(&self, term: &MarkTerm) -> usize {
        self.places[term.mark as usize].step as usize
    }

    /// A test's first step and its last.
    pub(super) fn ends(&self, test: &BlockTest) -> [usize; 2] {
        [0, test.terms.len() - 1].map(|end| self.step_of(&test.terms[end]))
    }

    /// The least and the most that a test's terms come to.
    pub(super) fn range(&self, test: &BlockTest) -> [i64; 2] {
        let parts = self.parts(test);
        [parts.iter().map(|part| part.least).sum(), parts.iter().map(|part| part.most).sum()]
    }

    /// One for each step that has terms.
    pub(super) fn parts<'t>(&self, test: &'t BlockTest) -> Vec<StepTerms<'t>> {
        let by_step = test.terms.chunk_by(|one, other| self.step_of(one) == self.step_of(other));
        by_step.map(|terms| self.part(terms)).collect()
    }

    fn part<'t>(&self, terms: &'t [MarkTerm]) -> StepTerms<'t> {
        let marks = &self.steps[self.step_of(&terms[0])].marks;
        let is_open = |mark: Mark| !self.is_barred[mark as usize];
        let (values, truths) =
            terms.split_at(terms.partition_point(|term| marks.contains(&term.mark)));

        // An open value with no term has the weight 0.
        let open = values.iter().filter(|term| is_open(term.mark));
        let has_others = open.clone().count() < marks.clone().filter(|&mark| is_open(mark)).count();
        let weights = open.map(|term| i64::from(term.weight)).chain(has_others.then_some(0));

        let mut least = weights.clone().min().unwrap_or(0);
        let mut most = weights.max().unwrap_or(0);
        for truth in truths {
            least += i64::from(truth.weight.min(0));
            most += i64::from(truth.weight.max(0));
        }
        StepTerms { terms, least, most }
    }

    /// Adds a test's check to each step that it spans.
    fn lay_out(&self, test: &BlockTest, by_step: &mut [StepChecks]) {
        let mut parts = self.parts(test);
        let [first, last] = self.ends(test);
        let mut least_to_come = 0;
        let mut most_to_come = 0;
        for step in (first..=last).rev() {
            let part =
                parts.pop_if(|part| self.step_of(&part.terms[0]) == step).unwrap_or_default();
            let marks = &self.steps[step].marks;
            let StepChecks { checks, truths } = &mut by_step[step];
            let mut check = StepCheck {
                weights: vec![0; marks.len()],
                truths: Vec::new(),
                certain: [test.low - least_to_come, test.high - most_to_come],
                possible: [test.low - most_to_come, test.high - least_to_come],
                is_first: step == first,
                is_last: step == last,
                is_required: test.truth.is_none(),
            };
            for &MarkTerm { mark, weight } in part.terms {
                if marks.contains(&mark) {
                    check.weights[(mark - marks.start) as usize] = weight;
                } else {
                    let earlier = truths.iter().position(|&truth| truth == Some(mark));
                    let earlier = earlier.expect("a truth is defined before it is used");
                    check.truths.push(TruthWeight { check: earlier, weight });
                }
            }
            checks.push(check);
            truths.push(test.truth);
            least_to_come += part.least;
            most_to_come += part.most;
        }
    }

    /// `None` if there is no column, or if the diagram would take more edges than there is room for.
    pub(super) fn diagram(
        &self,
        tests: &[BlockTest],
        mut room: usize,
        budget: &mut Budget,
    ) -> Result<Option<Diagram>, StopReason> {
        let mut by_step = vec![StepChecks::default(); self.steps.len()];
        for test in tests {
            budget.spend(WORK_FOR_A_TERM * test.terms.len())?;
            self.lay_out(test, &mut by_step);
        }

        // Most steps of a long block are like an earlier one, so each shape is made once.
        let mut shapes = FxHashMap::default();
        let mut layers = Vec::new();
        let mut states = vec![Vec::new()];
        for (BlockStep { marks, .. }, StepChecks { checks, truths }) in
            self.steps.iter().zip(by_step)
        {
            let is_open = |&value: &usize| !self.is_barred[marks.start as usize + value];
            let values = Vec::from_iter((0..marks.len()).filter(is_open));
            let shape = match shapes.entry((checks, values, states)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let (checks, values, states) = new.key();
                    budget.spend(checks.len() * values.len() * states.len())?;
                    let Some(shape) = unroll(checks, values, states) else { return Ok(None) };
                    new.insert(shape)
                }
            };
            if shape.edges.len() > room {
                return Ok(None);
            }
            room -= shape.edges.len();
            budget.spend(WORK_FOR_AN_EDGE * shape.edges.len())?;

            let mut labels = Vec::with_capacity(shape.labels.len());
            for positions in &shape.labels {
                let mut label = EdgeLabel::new();
                label.push(marks.start + positions[0] as Mark);
                label.extend(positions[1..].iter().filter_map(|&check| truths[check]));
                labels.push(label);
            }
            layers.push(Layer { edges: shape.edges.clone(), labels });
            states = shape.states_after.clone();
        }
        Ok(Diagram::reduced(layers))
    }
}

/// Numbers items in the order in which they are first met.
#[derive(Default)]
struct Numbering<T> {
    numbers: FxHashMap<T, u16>,
    items: Vec<T>,
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    fn number(&mut self, item: &T) -> u16 {
        if let Some(&number) = self.numbers.get(item) {
            return number;
        }
        let number = self.items.len() as u16;
        self.numbers.insert(item.clone(), number);
        self.items.push(item.clone());
        number
    }
}

/// `None` if the layer is too wide.
fn unroll(checks: &[StepCheck], values: &[usize], states: &[Vec<i64>]) -> Option<LayerShape> {
    let mut edges = Vec::new();
    let mut labels = Numbering::default();
    let mut nodes = Numbering::default();
    let mut sums = Vec::new();
    let mut label = Vec::new();
    let mut state_after = Vec::new();
    for (from, state) in (0..).zip(states) {
        for &value in values {
            if !advance(checks, state, value, &mut sums) {
                continue;
            }
            label.clear();
            label.push(value);
            state_after.clear();
            for (position, (check, &sum)) in checks.iter().zip(&sums).enumerate() {
                if !check.is_last {
                    state_after.push(sum);
                } else if !check.is_required && sum == PASSED {
                    label.push(position);
                }
            }

            let to = nodes.number(&state_after);
            edges.push(DiagramEdge { from, to, label: labels.number(&label) });
            if nodes.items.len() > MOST_STATES || labels.items.len() >= WIDEST {
                return None;
            }
        }
    }
    Some(LayerShape { edges, labels: labels.items, states_after: nodes.items })
}

/// Works out each check's sum after a value. Returns false if a required one fails.
fn advance(checks: &[StepCheck], state: &[i64], value: usize, sums: &mut Vec<i64>) -> bool {
    let mut sums_before = state.iter().copied();
    sums.clear();
    for check in checks {
        let mut sum = if check.is_first {
            0
        } else {
            sums_before.next().expect("a state has a sum for each open test")
        };
        if sum != PASSED && sum != FAILED {
            sum += i64::from(check.weights[value]);
            for truth in &check.truths {
                if sums[truth.check] == PASSED {
                    sum += i64::from(truth.weight);
                }
            }
            let is_within = |[low, high]: [i64; 2]| low <= sum && sum <= high;
            if is_within(check.certain) {
                sum = PASSED;
            } else if !is_within(check.possible) {
                sum = FAILED;
            }
        }
        if sum == FAILED && check.is_required {
            return false;
        }
        sums.push(sum);
    }
    true
}
