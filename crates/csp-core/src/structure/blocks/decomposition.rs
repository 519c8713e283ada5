//! Each block's own rules as a diagram, and the *linking constraints*: the sums that span blocks, or that a diagram has
//! no room for. A *link* is the number of one.

use super::diagram::Diagram;
use super::form::DerivedVariable;
use super::marks::{Mark, Place, negated};
use super::outline::{BlockStep, BlockTest, MarkInequality, Outline, Rules};
use super::unrolling::Unroller;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::lists::Lists;
use crate::sorting;

/// A test within so many steps is short. That covers a week, and few such tests are open at once.
pub(super) const SHORT: u32 = 8;
/// The most edges for the short tests of all blocks. It bounds their memory.
const ROOM: usize = 1 << 26;
/// Longer tests go into a diagram while it is within both its own room and its share of all blocks'. More room gives
/// stronger bounds, and slower pricing.
const ROOM_FOR_ONE: usize = 1 << 18;
const ROOM_FOR_ALL: usize = 1 << 23;
/// A diagram that leaves out more tests knows too little of its block to pay for building the others.
const MOST_LEFT_OUT_FOR_A_STEP: usize = 2;
/// The work of building one edge of a diagram.
const WORK_FOR_AN_EDGE: usize = 16;
/// A required constraint counts as one whose penalty is this many times the heaviest weight in the cost. To keep one
/// across blocks may take a long chain of changes.
const STRICTNESS_WITHIN: i64 = 16;
const STRICTNESS_ACROSS: i64 = 256;
/// No block's marks may come to a greater price, so that prices in fine units still fit 64 bits.
pub(crate) const GREATEST_PRICE: i64 = 1 << 36;
/// Likewise for the whole cost.
const GREATEST_TOTAL: i64 = GREATEST_PRICE << 12;

#[derive(Debug)]
pub(crate) struct Block {
    pub(crate) steps: Vec<BlockStep>,
    pub(crate) diagram: Diagram,
    /// The linking constraints that are within the block.
    pub(crate) own_links: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LinkingConstraint {
    pub(crate) limit: i64,
    /// For each unit above the limit.
    pub(crate) penalty: i64,
    pub(crate) is_required: bool,
    pub(crate) is_within_block: bool,
    pub(crate) largest_weight: i64,
}

/// A mark's weight in one linking constraint.
#[derive(Clone, Copy, Debug)]
struct LinkWeight {
    link: u32,
    weight: i32,
}

#[derive(Debug)]
pub(crate) struct Decomposition {
    pub(crate) blocks: Vec<Block>,
    pub(crate) links: Vec<LinkingConstraint>,
    /// By mark.
    places: Vec<Place>,
    pub(crate) values: Vec<i64>,
    pub(crate) costs: Vec<i64>,
    weights: Lists<LinkWeight>,
    pub(crate) constant: i64,
    /// The heaviest weight in the cost.
    pub(crate) scale: i64,
    /// Some penalty may be more than the model's, so the cost gives no bound.
    pub(crate) may_overcharge: bool,
    derived: Vec<DerivedVariable>,
    /// Whether a rule of the model, or a term of its cost, has been left out.
    pub(crate) is_relaxed: bool,
}

impl Decomposition {
    /// `None` if it would be too large, or if some block has no column.
    pub(super) fn of(
        mut outline: Outline,
        budget: &mut Budget,
    ) -> Result<Option<Self>, StopReason> {
        let spanning = outline.links.len();
        let Some(blocks) = build_blocks(&mut outline, budget)? else { return Ok(None) };

        let mut costs = vec![0; outline.places.len()];
        let mut scale = 1;
        for term in &outline.costs {
            costs[term.mark as usize] = term.weight.into();
            scale = scale.max(i64::from(term.weight).abs());
        }
        for inequality in &outline.links {
            scale = scale.max(inequality.penalty.unwrap_or(0));
        }

        let mut links = Vec::new();
        let mut weights = Vec::new();
        for (link, MarkInequality { terms, limit, penalty }) in (0..).zip(outline.links) {
            let is_within_block = link as usize >= spanning;
            let strictness = if is_within_block { STRICTNESS_WITHIN } else { STRICTNESS_ACROSS };
            let mut largest_weight = 1;
            for term in terms {
                largest_weight = largest_weight.max(i64::from(term.weight).abs());
                weights.push((term.mark, LinkWeight { link, weight: term.weight }));
            }
            links.push(LinkingConstraint {
                limit,
                penalty: penalty.unwrap_or(scale * strictness),
                is_required: penalty.is_none(),
                is_within_block,
                largest_weight,
            });
        }

        let decomposition = Self {
            blocks,
            links,
            weights: Lists::grouped(outline.places.len(), &weights),
            places: outline.places,
            values: outline.values,
            costs,
            constant: outline.constant,
            scale,
            may_overcharge: outline.may_overcharge,
            derived: outline.derived,
            is_relaxed: outline.is_relaxed,
        };
        Ok(decomposition.do_prices_fit().then_some(decomposition))
    }

    fn do_prices_fit(&self) -> bool {
        let mut prices = vec![0.0; self.blocks.len()];
        for (mark, place) in (0..).zip(&self.places) {
            let price = &mut prices[place.block as usize];
            *price += self.costs[mark as usize].abs() as f64;
            for (link, weight) in self.weights_of(mark) {
                *price += self.links[link].penalty as f64 * weight.abs() as f64;
            }
        }

        let mut total = prices.iter().sum::<f64>() + self.constant.abs() as f64;
        for constraint in &self.links {
            total += constraint.penalty as f64 * (1 + constraint.limit.abs()) as f64;
        }
        prices.iter().all(|&price| price <= GREATEST_PRICE as f64) && total <= GREATEST_TOTAL as f64
    }

    /// The user's variables, by index, each with its value given a column for each block. A variable that no constraint
    /// names may be left out.
    pub(crate) fn values_of(&self, columns: &[Vec<Mark>]) -> Option<Vec<(usize, i64)>> {
        let mut is_present = vec![false; self.places.len()];
        for &mark in columns.iter().flatten() {
            is_present[mark as usize] = true;
        }

        let mut values = Vec::new();
        for step in self.blocks.iter().flat_map(|block| &block.steps) {
            let mark = step.marks.clone().find(|&mark| is_present[mark as usize])?;
            values.push((step.variable, self.values[mark as usize]));
        }
        for DerivedVariable { index, form } in &self.derived {
            values.push((*index, form.value(&is_present)?));
        }
        Some(values)
    }

    /// `None` for the truth of a test.
    pub(crate) fn step_decided_by(&self, mark: Mark) -> Option<usize> {
        let Place { block, step } = self.places[mark as usize];
        let marks = &self.blocks[block as usize].steps[step as usize].marks;
        marks.contains(&mark).then_some(step as usize)
    }

    /// The links that a mark is in, each with its weight there.
    pub(crate) fn weights_of(&self, mark: Mark) -> impl Iterator<Item = (usize, i64)> {
        let weights = self.weights.get(mark as usize).iter();
        weights.map(|&LinkWeight { link, weight }| (link as usize, weight.into()))
    }
}

/// Takes the outline's steps and rules, and adds the tests that no diagram has room for to its links.
fn build_blocks(
    outline: &mut Outline,
    budget: &mut Budget,
) -> Result<Option<Vec<Block>>, StopReason> {
    let Outline { places, steps, rules, links, .. } = outline;
    let block_count = steps.len();
    let mut is_barred = vec![false; places.len()];
    let mut blocks = Vec::new();
    for (steps, rules) in steps.drain(..).zip(rules.drain(..)) {
        bar_values(&rules.tests, places, &steps, &mut is_barred);
        let unroller = Unroller { places, steps: &steps, is_barred: &is_barred };

        let Rules { tests, words } = rules;
        let (short, long) = split_by_length(tests, &unroller);
        let mut diagram = unroller.diagram(&short, ROOM / block_count, budget)?;
        for word in &words {
            diagram = diagram.and_then(|diagram| diagram.spelling(word, ROOM / block_count));
            budget.spend(diagram.as_ref().map_or(0, |diagram| WORK_FOR_AN_EDGE * diagram.size))?;
        }
        let Some(mut diagram) = diagram else { return Ok(None) };

        let room = ROOM_FOR_ONE.min(ROOM_FOR_ALL / block_count);
        let first_link = links.len();
        let left_out = add_while_there_is_room(&mut diagram, long, room, budget)?;
        if left_out.len() > MOST_LEFT_OUT_FOR_A_STEP * steps.len() {
            return Ok(None);
        }
        for test in left_out {
            let [least, most] = unroller.range(&test);
            if test.high < most {
                let terms = test.terms.clone();
                links.push(MarkInequality { terms, limit: test.high, penalty: None });
            }
            if test.low > least {
                let terms = negated(&test.terms);
                links.push(MarkInequality { terms, limit: -test.low, penalty: None });
            }
        }
        blocks.push(Block { steps, diagram, own_links: (first_link..links.len()).collect() });
    }
    Ok(Some(blocks))
}

/// Notes the values that one required test rules out.
fn bar_values(tests: &[BlockTest], places: &[Place], steps: &[BlockStep], is_barred: &mut [bool]) {
    for test in tests.iter().filter(|test| test.truth.is_none()) {
        let parts = Unroller { places, steps, is_barred }.parts(test);
        let least: i64 = parts.iter().map(|part| part.least).sum();
        let most: i64 = parts.iter().map(|part| part.most).sum();
        for part in parts {
            // What this step must add, whatever the others do.
            let needed = test.low - (most - part.most)..=test.high - (least - part.least);
            let marks = &steps[places[part.terms[0].mark as usize].step as usize].marks;
            let is_safe = needed.contains(&part.least) && needed.contains(&part.most);
            if is_safe || !part.terms.iter().all(|term| marks.contains(&term.mark)) {
                continue;
            }
            for mark in marks.clone() {
                let term = part.terms.iter().find(|term| term.mark == mark);
                let weight = term.map_or(0, |term| term.weight.into());
                is_barred[mark as usize] |= !needed.contains(&weight);
            }
        }
    }
}

/// The tests that every diagram must have, and the long ones in the order in which to try them. A required test that
/// cannot fail is in neither.
fn split_by_length(
    tests: Vec<BlockTest>,
    unroller: &Unroller<'_>,
) -> (Vec<BlockTest>, Vec<BlockTest>) {
    let mut short = Vec::new();
    let mut long = Vec::new();
    for mut test in tests {
        let [least, most] = unroller.range(&test);
        test.low = test.low.max(least);
        test.high = test.high.min(most);
        if test.truth.is_none() && test.low == least && test.high == most {
            continue;
        }

        let [first, last] = unroller.ends(&test);
        // However long a clause is, it has only two states.
        let is_clause = test.high == most && test.low == least + 1;
        if last - first < SHORT as usize || test.truth.is_some() || is_clause {
            short.push(test);
        } else {
            // Tests with two sides come first, since a penalty steers worst between those. Then those with few states.
            let is_one_sided = test.low == least || test.high == most;
            let states = (test.high - least).min(most - test.low);
            long.push((is_one_sided, states, test));
        }
    }
    sorting::sort_by_key(&mut long, |&(is_one_sided, states, _)| (is_one_sided, states));
    (short, long.into_iter().map(|(_, _, test)| test).collect())
}

/// Returns the tests that the diagram has no room for.
fn add_while_there_is_room(
    diagram: &mut Diagram,
    tests: Vec<BlockTest>,
    room: usize,
    budget: &mut Budget,
) -> Result<Vec<BlockTest>, StopReason> {
    let mut left_out = Vec::new();
    // A try that fails has still built a roomful of edges, so only a few may.
    let mut edges_to_build = 4 * room;
    for test in tests {
        if 2 * diagram.size > room.min(edges_to_build) {
            left_out.push(test);
            continue;
        }
        let refined = diagram.passing(&test, room);
        let built = refined.as_ref().map_or(room, |refined| refined.size);
        edges_to_build = edges_to_build.saturating_sub(built);
        budget.spend(WORK_FOR_AN_EDGE * built)?;
        match refined {
            Some(refined) => *diagram = refined,
            None => left_out.push(test),
        }
    }
    Ok(left_out)
}
