//! Each question, beside the loop that a user would otherwise write, or the same question put otherwise.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use csp_core::heuristics::FirstFail;
use csp_core::shards::{Division, Shard};
use csp_core::*;

use crate::spellings::{best, counted, job_shop, random_edges, solved};
use crate::table::{Answer, Survey, solver, way};

const VALID: &str = "the question has no mistake";

pub(crate) fn survey(survey: &mut Survey) {
    for nodes in [12, 17] {
        counting(survey, nodes);
    }
    for nodes in [20, 2000] {
        solving(survey, nodes);
    }
    for nodes in [20, 300] {
        deducing(survey, nodes);
        explaining(survey, nodes);
        compromising(survey, nodes);
    }
    for size in [4, 9] {
        optimising(survey, size);
    }
}

/// The colours of a random graph's nodes, and a constraint for each edge.
struct Colouring {
    model: Model,
    colours: Vec<IntVar>,
    edges: Vec<Constraint>,
}

impl Colouring {
    /// None of the edges is required yet.
    fn unconstrained(nodes: usize, edges: usize) -> Self {
        let mut model = Model::new();
        let colours = model.ints("colour", nodes, 0..4);
        let differ = |[a, b]: [usize; 2]| colours[a].not_equals(colours[b]);
        let edges = random_edges(nodes, edges).into_iter().map(differ).collect();
        Self { model, colours, edges }
    }

    fn new(nodes: usize, edges: usize) -> Self {
        let mut colouring = Self::unconstrained(nodes, edges);
        for edge in &colouring.edges {
            colouring.model.require(edge.clone());
        }
        colouring
    }

    /// With five nodes that are all neighbours, so that there is no solution.
    fn impossible(nodes: usize) -> Self {
        let mut colouring = Self::unconstrained(nodes, 2 * nodes);
        let five = Vec::from_iter(colouring.colours.iter().copied().step_by(nodes / 5));
        for (position, node) in five.iter().enumerate() {
            colouring.edges.extend(five[..position].iter().map(|other| node.not_equals(other)));
        }
        colouring
    }

    fn with(&self, edges: &[Constraint]) -> Model {
        let mut model = self.model.clone();
        for edge in edges {
            model.require(edge.clone());
        }
        model
    }
}

fn counting(survey: &mut Survey, nodes: usize) {
    let Colouring { model, colours, .. } = &Colouring::new(nodes, 3 * nodes);
    let division = &Division::with_at_least(model, 64).expect(VALID);
    let whole = Shard::new(1, 1).expect(VALID);
    let ours = [
        way("`solutions`", || Some(solver(model).solutions().count() as i64)),
        way("`projected_on` all", || counted(&solver(model).projected_on(colours))),
        way("64 units of a shard", || {
            Some(division.count(&solver(model), whole).solutions() as i64)
        }),
        way("`on_progress`", || counted(&solver(model).on_progress(|_| ()))),
        way("`cancel_on`", || counted(&solver(model).cancel_on(Arc::new(AtomicBool::new(false))))),
        way("`decision_limit`", || counted(&solver(model).decision_limit(u64::MAX))),
        way("`first-fail`", || counted(&solver(model).variable_order(FirstFail))),
    ];
    let task = format!("Count the colourings of {nodes} nodes, by other means");
    survey.against(&task, ours, way("`count`", || counted(&solver(model))));
}

fn solving(survey: &mut Survey, nodes: usize) {
    let Colouring { model, colours, .. } = &Colouring::new(nodes, 2 * nodes);
    let earlier = &solver(model).solve().into_result().expect(VALID);
    let is_several = |uniqueness| Some(matches!(uniqueness, Uniqueness::Several(_)).into());
    let ours = [
        way("`uniqueness`", || is_several(solver(model).uniqueness())),
        way("`assuming`", || solved(&solver(model).assuming([colours[0].equals(1)]).expect(VALID))),
        way("`hint_from`", || solved(&solver(model).hint_from(earlier))),
        way("`explain`", || Some(matches!(solver(model).explain(), Explanation::Solved(_)).into())),
        way("`Learning::Always`", || solved(&solver(model).learning(Learning::Always))),
        way("forward checking", || {
            solved(&solver(model).propagation(Propagation::ForwardChecking))
        }),
        way("`local_search`", || {
            let attempt = model.local_search().expect(VALID).solve();
            Some(attempt.result.is_ok().into())
        }),
    ];
    let task = format!("Colour {nodes} nodes, by other means");
    survey.against(&task, ours, way("`solve`", || solved(&solver(model))));
}

fn deducing(survey: &mut Survey, nodes: usize) {
    let Colouring { mut model, colours, .. } = Colouring::new(nodes, 3 * nodes);
    let earlier = solver(&model).solve().into_result().expect(VALID);
    for colour in colours.iter().step_by(3) {
        model.require(colour.equals(earlier.value(colour)));
    }
    // A model remembers its last answer, so each run has a model of its own.
    let fresh = || {
        let mut fresh = model.clone();
        fresh.bool("unused");
        solver(&fresh)
    };

    let possible = || match fresh().possible_values(&colours) {
        Deduction::Remaining(left) => Some(colours.iter().map(|&var| left.size(var) as i64).sum()),
        _ => None,
    };
    let one_by_one = || {
        let solver = fresh();
        let atoms = colours.iter().flat_map(|colour| (0..4).map(|value| colour.equals(value)));
        atoms.map(|atom| solved(&solver.assuming([atom]).expect(VALID))).sum()
    };
    let task = format!("Find the possible colours of {nodes} nodes");
    survey.against(
        &task,
        [way("`possible_values`", possible)],
        way("A solve for each", one_by_one),
    );
}

/// Drops each item in turn, unless the rest then fail a test. Returns how many are left.
fn pare_down(mut items: Vec<Constraint>, passes: impl Fn(&[Constraint]) -> bool) -> usize {
    for position in (0..items.len()).rev() {
        let dropped = items.remove(position);
        if !passes(&items) {
            items.insert(position, dropped);
        }
    }
    items.len()
}

fn explaining(survey: &mut Survey, nodes: usize) {
    let colouring = Colouring::impossible(nodes);
    let model = colouring.with(&colouring.edges);
    let explain = || match solver(&model).explain() {
        Explanation::NoSolution(conflict) => Some((conflict.names().len() >= 10).into()),
        _ => None,
    };
    let has_none = |edges: &[Constraint]| solved(&solver(&colouring.with(edges))) == Some(0);
    let one_by_one = || Some((pare_down(colouring.edges.clone(), has_none) >= 10).into());
    let task = format!("Explain why {nodes} nodes have no colouring");
    survey.against(&task, [way("`explain`", explain)], way("Dropping each edge", one_by_one));

    let Colouring { model, colours, .. } = &Colouring::new(nodes, 3 * nodes);
    let earlier = solver(model).solve().into_result().expect(VALID);
    let clues = Vec::from_iter(colours.iter().map(|colour| colour.equals(earlier.value(colour))));
    let minimal = || solver(model).minimal_clues(clues.clone()).ok().map(|_| 0);
    let unclued = solver(model);
    let is_unique = |clues: &[Constraint]| {
        let clued = unclued.assuming(clues.iter().cloned()).expect(VALID);
        matches!(clued.uniqueness(), Uniqueness::Unique(_))
    };
    let one_by_one = || (pare_down(clues.clone(), is_unique) > 0).then_some(0);
    let task = format!("Find few clues for {nodes} nodes");
    survey.against(&task, [way("`minimal_clues`", minimal)], way("Dropping each clue", one_by_one));
}

fn proved_value(mut search: Improvements) -> Answer {
    matches!(search.best(), Optimum::Proved(_)).then(|| search.bound())?
}

fn compromising(survey: &mut Survey, nodes: usize) {
    let colouring = Colouring::impossible(nodes);
    let model = colouring.with(&colouring.edges);
    let give_up = || proved_value(solver(&model).cheapest_to_give_up(|_| Some(1)).expect(VALID));
    let broken = sum(colouring.edges.iter().map(|edge| !edge));
    let by_hand = || best(solver(&colouring.model).minimize(&broken).expect(VALID), &broken);
    let task = format!("Give up the fewest edges of {nodes} nodes");
    survey.against(&task, [way("`cheapest_to_give_up`", give_up)], way("`minimize`", by_hand));

    let Colouring { mut model, colours, .. } = Colouring::new(nodes, 2 * nodes);
    let earlier = solver(&model).solve().into_result().expect(VALID);
    let is_changed = |colour: &IntVar| colour.not_equals(earlier.value(colour));
    model.require(all(colours[..3].iter().map(is_changed)));
    let nearest = || proved_value(solver(&model).nearest_to(&earlier, &colours).expect(VALID));
    let changes = sum(colours.iter().map(is_changed));
    let by_hand = || best(solver(&model).minimize(&changes).expect(VALID), &changes);
    let task = format!("Recolour the fewest of {nodes} nodes");
    survey.against(&task, [way("`nearest_to`", nearest)], way("`minimize`", by_hand));
}

fn optimising(survey: &mut Survey, size: usize) {
    let (model, makespan) = &job_shop(size, |tasks| disjunctive(tasks));
    let ours = [
        way("`minimize`", || best(solver(model).minimize(makespan).expect(VALID), makespan)),
        way("`maximize`", || best(solver(model).maximize(-makespan).expect(VALID), makespan)),
        way("`minimize_in_order`", || {
            best(solver(model).minimize_in_order([makespan]).expect(VALID), makespan)
        }),
    ];
    let by_halving = || {
        let mut possible = 0..2000;
        while !possible.is_empty() {
            let middle = (possible.start + possible.end) / 2;
            match solved(&solver(model).assuming([makespan.at_most(middle)]).expect(VALID))? {
                0 => possible.start = middle + 1,
                _ => possible.end = middle,
            }
        }
        Some(possible.start)
    };
    let task = format!("Find the shortest schedule of {size} jobs");
    survey.against(&task, ours, way("Halving with `solve`", by_halving));
}
