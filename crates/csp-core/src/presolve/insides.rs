//! Gives a loop on a grid a Boolean for each [face](Faces): whether that is inside the loop.
//!
//! A loop crosses the rim of any area an even number of times. To learn that from the nodes' degrees can take
//! clauses without end, but it is plain once each edge is chosen just when it parts the inside from the outside.

use rustc_hash::FxHashSet;

use super::premises::Premises;
use crate::flat::topology::Topology;
use crate::flat::{FlatModel, Global, Literals, Reification, Relation, Statement};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;
use crate::structure::faces::{Faces, OUTSIDE};

/// An estimate of the work of finding an edge's faces, and of stating its parity.
const WORK_FOR_AN_EDGE: usize = 256;

/// That some variables and a constant add up to an even number.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
struct EvenSum {
    /// Ascending.
    indices: Vec<usize>,
    is_constant_odd: bool,
}

impl EvenSum {
    fn of(views: impl Iterator<Item = IntVar>, constant: i128) -> Self {
        let mut sum = Self { indices: Vec::new(), is_constant_odd: constant % 2 != 0 };
        for view in views {
            sum.is_constant_odd ^= view.offset() % 2 != 0;
            if !view.is_constant() {
                sum.indices.push(view.index());
            }
        }
        sum.indices.sort_unstable();
        sum
    }
}

pub(super) fn add(
    model: &mut FlatModel,
    premises: &Premises<'_>,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    if !premises.wants_implied {
        return Ok(());
    }
    let mut graphs = Vec::new();
    for flat in model.constraints.iter() {
        if let Statement::Global(Global::Connected { edges, topology, .. }) = &flat.statement
            && !edges.iter().all(|edge| edge.is_constant())
        {
            graphs.push((edges.clone(), topology.clone(), flat.origin));
        }
    }
    if graphs.is_empty() {
        return Ok(());
    }

    budget.spend(16 * model.constraints.len())?;
    let even_sums = even_sums(model);
    let is_in_a_parity = variables_in_parities(model);
    for (edges, topology, origin) in graphs {
        budget.spend(WORK_FOR_AN_EDGE * edges.len())?;
        // Edges that are stated by parities most likely have their faces already.
        let stated_edges = edges.iter().filter(|edge| is_in_a_parity[edge.index()]).count();
        if 2 * stated_edges < edges.len()
            && has_even_degrees(&edges, &topology, &even_sums)
            && let Some(faces) = Faces::of(&topology)
        {
            add_faces(model, &edges, &faces, origin);
        }
    }
    Ok(())
}

/// What the required equations say of parity.
fn even_sums(model: &FlatModel) -> FxHashSet<EvenSum> {
    let mut sums = FxHashSet::from_iter([EvenSum::default()]);
    for flat in model.constraints.iter() {
        if let (Statement::Linear(sum, Relation::Equal), Reification::Required) =
            (&flat.statement, flat.reification)
        {
            let odd_terms = sum.terms.iter().filter(|&&(weight, _)| weight % 2 != 0);
            sums.insert(EvenSum::of(odd_terms.map(|&(_, var)| var), sum.constant));
        }
    }
    sums
}

fn variables_in_parities(model: &FlatModel) -> Vec<bool> {
    let mut is_in_a_parity = vec![false; model.variables.len()];
    for flat in model.constraints.iter() {
        if let Statement::Parity(literals) = &flat.statement
            && literals.len() > 1
        {
            for literal in literals.iter().copied().chain(flat.reification.literal()) {
                is_in_a_parity[literal.index()] = true;
            }
        }
    }
    is_in_a_parity
}

fn has_even_degrees(edges: &[IntVar], topology: &Topology, even_sums: &FxHashSet<EvenSum>) -> bool {
    (0..topology.nodes).all(|node| {
        let own_edges = topology.edges_at(node).map(|(edge, _)| edges[edge]);
        even_sums.contains(&EvenSum::of(own_edges, 0))
    })
}

/// Goes inwards from the outside. The first edge that leads to a face defines its Boolean.
fn add_faces(model: &mut FlatModel, edges: &[IntVar], faces: &Faces, origin: u32) {
    let mut is_inside = vec![None; faces.outlines.len()];
    is_inside[OUTSIDE] = Some(IntVar::from(0));
    let mut is_stated = vec![false; edges.len()];
    let mut waiting = std::collections::VecDeque::from([(OUTSIDE, IntVar::from(0))]);

    while let Some((face, is_face_inside)) = waiting.pop_front() {
        for &edge in &faces.outlines[face] {
            if is_stated[edge] {
                continue;
            }
            is_stated[edge] = true;
            let [one, other] = faces.sides[edge];
            let next = if one == face { other } else { one };

            let mut literals = Literals::from_slice(&[is_face_inside, edges[edge]]);
            if let Some(is_next_inside) = is_inside[next] {
                literals.push(1 - is_next_inside);
                model.add(Statement::Parity(literals), Reification::Required, origin);
            } else {
                let is_next_inside = match face {
                    OUTSIDE => edges[edge],
                    _ => model.add_truth(Statement::Parity(literals), origin),
                };
                is_inside[next] = Some(is_next_inside);
                waiting.push_back((next, is_next_inside));
            }
        }
    }
}
