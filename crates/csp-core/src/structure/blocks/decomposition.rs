//! Each line's own rules as a diagram, and the *ties*: the sums that span lines, or that a diagram has no room for.

use super::diagram::Diagram;
use super::form::Outsiders;
use super::outline::{Excess, Mark, Outline, Place, Rules, Step, Test};
use super::unrolling::Unroller;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::lists::Lists;

/// A test within so many steps is short.
pub(super) const SHORT: u32 = 8;
/// The most edges for the short tests of all lines.
const ROOM: usize = 1 << 26;
/// Longer tests go into a diagram while it has room of these: its own, and its share of all lines'.
const ROOM_FOR_ONE: usize = 1 << 18;
const ROOM_FOR_ALL: usize = 1 << 23;
/// A required tie counts as one whose fine is this many times the heaviest weight in the cost. To keep one across lines
/// may take a long chain of changes.
const STRICTNESS_WITHIN: i64 = 16;
const STRICTNESS_ACROSS: i64 = 256;
/// No line's marks may come to a greater price.
pub(crate) const DEAREST: i64 = 1 << 36;

#[derive(Debug)]
pub(crate) struct Line {
    pub(crate) steps: Vec<Step>,
    pub(crate) diagram: Diagram,
    /// The ties that are within it.
    pub(crate) own_ties: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tie {
    pub(crate) limit: i64,
    /// For each unit above that.
    pub(crate) fine: i64,
    pub(crate) is_required: bool,
    pub(crate) is_within_line: bool,
    pub(crate) largest_weight: i64,
}

#[derive(Debug)]
pub(crate) struct Decomposition {
    pub(crate) lines: Vec<Line>,
    pub(crate) ties: Vec<Tie>,
    /// By mark.
    pub(crate) places: Vec<Place>,
    pub(crate) values: Vec<i64>,
    pub(crate) costs: Vec<i64>,
    /// Some ties, each with the mark's weight in it.
    pub(crate) weights: Lists<(u32, i32)>,
    pub(crate) constant: i64,
    /// The heaviest weight in the cost.
    pub(crate) scale: i64,
    pub(crate) may_overcharge: bool,
    outsiders: Outsiders,
    pub(crate) effort: usize,
}

impl Decomposition {
    /// `None` if it would be too large, or if some line has no pattern.
    pub(super) fn of(
        outline: Outline,
        outsiders: Outsiders,
        budget: &mut Budget,
    ) -> Result<Option<Self>, StopReason> {
        let Outline {
            places,
            values,
            steps,
            rules,
            ties: mut given,
            costs: terms,
            constant,
            may_overcharge,
            effort,
        } = outline;
        let (count, spanning) = (steps.len(), given.len());
        let (mut lines, mut is_barred) = (Vec::new(), vec![false; places.len()]);
        for (steps, rules) in steps.into_iter().zip(rules) {
            bar_values(&rules.tests, &places, &steps, &mut is_barred);
            let unroller = Unroller { places: &places, steps: &steps, is_barred: &is_barred };
            let Some((diagram, left)) = diagram_of(rules, &unroller, count, budget)? else {
                return Ok(None);
            };
            let first = given.len();
            given.extend(left.iter().flat_map(|it| excesses(it, range(it, &unroller))));
            lines.push(Line { steps, diagram, own_ties: (first..given.len()).collect() });
        }

        let mut costs = vec![0; places.len()];
        terms.iter().for_each(|&(mark, weight)| costs[mark as usize] = weight.into());
        let scale = costs
            .iter()
            .copied()
            .map(i64::abs)
            .chain(given.iter().filter_map(|it| it.fine))
            .fold(1, i64::max);
        let tie = |(number, it): (usize, &Excess)| Tie {
            limit: it.limit,
            fine: it.fine.unwrap_or(
                scale * if number < spanning { STRICTNESS_ACROSS } else { STRICTNESS_WITHIN },
            ),
            is_required: it.fine.is_none(),
            is_within_line: number >= spanning,
            largest_weight: it.terms.iter().map(|it| i64::from(it.1).abs()).fold(1, i64::max),
        };
        let ties = Vec::from_iter(given.iter().enumerate().map(tie));
        let keyed = (0..)
            .zip(given)
            .flat_map(|(tie, it)| it.terms.into_iter().map(move |it| (it.0, (tie, it.1))));
        let weights = Lists::grouped(places.len(), &Vec::from_iter(keyed));
        let this = Self {
            lines,
            ties,
            places,
            values,
            costs,
            weights,
            constant,
            scale,
            may_overcharge,
            outsiders,
            effort,
        };
        Ok(this.is_tame().then_some(this))
    }

    fn is_tame(&self) -> bool {
        let mut prices = vec![0.0; self.lines.len()];
        for (mark, place) in self.places.iter().enumerate() {
            let fines = self
                .weights
                .get(mark)
                .iter()
                .map(|it| self.ties[it.0 as usize].fine as f64 * f64::from(it.1).abs());
            prices[place.line as usize] += self.costs[mark].abs() as f64 + fines.sum::<f64>();
        }
        let fines =
            self.ties.iter().map(|it| it.fine as f64 * (1 + it.limit.abs()) as f64).sum::<f64>();
        prices.iter().all(|&it| it <= DEAREST as f64)
            && prices.iter().sum::<f64>() + fines + self.constant.abs() as f64
                <= (DEAREST << 12) as f64
    }

    /// Each of the user's variables, by index, with its value in a pattern for each line.
    pub(crate) fn values_of(&self, patterns: &[Vec<Mark>]) -> Option<Vec<(usize, i64)>> {
        let mut has = vec![false; self.places.len()];
        patterns.iter().flatten().for_each(|&mark| has[mark as usize] = true);
        let has = |mark: Mark| has[mark as usize];
        let value = |step: &Step| {
            Some((step.variable, self.values[step.marks.clone().find(|&it| has(it))? as usize]))
        };
        let outside = self.outsiders.iter().map(|(index, form)| Some((*index, form.value(has)?)));
        self.lines.iter().flat_map(|it| &it.steps).map(value).chain(outside).collect()
    }

    /// `None` for the truth of a test.
    pub(crate) fn step_decided_by(&self, mark: Mark) -> Option<usize> {
        let Place { line, step } = self.places[mark as usize];
        self.lines[line as usize].steps[step as usize]
            .marks
            .contains(&mark)
            .then_some(step as usize)
    }

    pub(crate) fn weights_of(&self, mark: Mark) -> impl Iterator<Item = (usize, i64)> {
        self.weights.get(mark as usize).iter().map(|it| (it.0 as usize, it.1.into()))
    }
}

fn range(test: &Test, unroller: &Unroller<'_>) -> [i64; 2] {
    unroller.parts(test).iter().fold([0, 0], |sum, (_, it)| [sum[0] + it[0], sum[1] + it[1]])
}

/// Notes the values that one required test rules out.
fn bar_values(tests: &[Test], places: &[Place], steps: &[Step], is_barred: &mut [bool]) {
    for test in tests.iter().filter(|it| it.truth.is_none()) {
        let parts = Unroller { places, steps, is_barred }.parts(test);
        let [least, most] = [0, 1].map(|end| parts.iter().map(|it| it.1[end]).sum::<i64>());
        for (terms, [own_least, own_most]) in parts {
            let (low, high) = (test.low - (most - own_most), test.high - (least - own_least));
            let marks = &steps[places[terms[0].0 as usize].step as usize].marks;
            if (own_least < low || own_most > high) && terms.iter().all(|it| marks.contains(&it.0))
            {
                for mark in marks.clone() {
                    let weight = terms.iter().find(|it| it.0 == mark).map_or(0, |it| it.1.into());
                    is_barred[mark as usize] |= weight < low || weight > high;
                }
            }
        }
    }
}

/// With the tests that it had no room for.
fn diagram_of(
    Rules { mut tests, words }: Rules,
    unroller: &Unroller<'_>,
    lines: usize,
    budget: &mut Budget,
) -> Result<Option<(Diagram, Vec<Test>)>, StopReason> {
    // Those of two sides come first, since a fine steers worst between those. Then those with few states.
    let mut long = Vec::new();
    tests.retain_mut(|test| {
        let [least, most] = range(test, unroller);
        (test.low, test.high) = (test.low.max(least), test.high.min(most));
        let [first, last] =
            [0, test.terms.len() - 1].map(|it| unroller.places[test.terms[it].0 as usize].step);
        let (is_idle, states) =
            ([test.low, test.high] == [least, most], (test.high - least).min(most - test.low));
        let is_short = last - first < SHORT
            || test.truth.is_some()
            || (test.high == most && test.low == least + 1);
        long.extend(
            (!is_short && !is_idle)
                .then(|| ((test.low == least || test.high == most, states), test.clone())),
        );
        is_short && (!is_idle || test.truth.is_some())
    });
    long.sort_by_key(|it| it.0);

    let mut diagram = unroller.diagram(&tests, ROOM / lines, budget)?;
    for word in &words {
        diagram = diagram.and_then(|it| it.spelling(word, ROOM / lines));
        budget.spend(diagram.as_ref().map_or(0, |it| 16 * it.size))?;
    }
    let Some(mut diagram) = diagram else { return Ok(None) };
    let (room, mut left) = (ROOM_FOR_ONE.min(ROOM_FOR_ALL / lines), Vec::new());
    let mut effort_left = 4 * room;
    for (_, test) in long {
        let may_fit = 2 * diagram.size <= room.min(effort_left);
        let refined = may_fit.then(|| diagram.passing(&test, room));
        let work = refined.as_ref().map_or(0, |it| it.as_ref().map_or(room, |it| it.size));
        effort_left = effort_left.saturating_sub(work);
        budget.spend(16 * work)?;
        match refined.flatten() {
            Some(refined) => diagram = refined,
            None => left.push(test),
        }
    }
    Ok(Some((diagram, left)))
}

/// A required test as ties, given the least and the most that its terms come to.
fn excesses(test: &Test, [least, most]: [i64; 2]) -> impl Iterator<Item = Excess> + use<> {
    let side = |sign: i32, limit: i64| Excess {
        terms: test.terms.iter().map(|&(mark, weight)| (mark, sign * weight)).collect(),
        limit,
        fine: None,
    };
    let sides = [
        (test.high < most).then(|| side(1, test.high)),
        (test.low > least).then(|| side(-1, -test.low)),
    ];
    sides.into_iter().flatten()
}
