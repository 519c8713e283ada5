//! Breaks the symmetries of variables by leaders and their orbits (Liberti and Ostrowski, 2014; Salvagnin, 2018).
//!
//! 1. Choose a *leader*, and find its *orbit*: the variables that symmetries take it to.
//! 2. One of those symmetries brings the orbit's extreme value to the leader. So require that it has that: the most for a
//!    Boolean, and the least for an integer.
//! 3. Go on with the symmetries that keep the leader where it is.

use std::cmp::Reverse;

use super::Allowance;
use super::automorphisms::{Moves, SymmetrySearch};
use super::graph::{GraphBuilder, work_to_add};
use super::weights::heaviest_weights;
use crate::disjoint_sets::DisjointSets;
use crate::flat::{FlatModel, Relation, Statement, Sum};
use crate::propagation::limits::StopReason;

/// Refinement has failed to tell a cell's variables apart once so many searches for a symmetry have.
const MOST_FAILURES: usize = 3;
/// More constraints would slow the engine more than they prune.
const MOST_CONSTRAINTS: usize = 10_000;
/// No variable is larger, so that no difference overflows.
const LARGEST: i128 = 1 << 60;

pub(super) fn leaders_first(
    model: &mut FlatModel,
    allowance: &mut Allowance<'_>,
) -> Result<Vec<Statement>, StopReason> {
    let mut builder = GraphBuilder::new(model);
    for flat in model.constraints.iter() {
        if !allowance.affords(work_to_add(flat))? {
            return Ok(Vec::new());
        }
        builder.add_constraint(flat);
    }
    let graph = builder.finish();
    let mut search = SymmetrySearch::new(&graph);

    let variables = &model.variables;
    let weights = heaviest_weights(model);
    let mut candidates = Vec::from_iter(0..variables.len());
    candidates.retain(|&index| {
        let var = variables.handle(index);
        variables.width(var) > 0 && variables.bounds(var).magnitudes().high <= LARGEST
    });

    let mut is_follower = vec![false; variables.len()];
    let mut symmetries = Vec::new();
    let mut statements = Vec::new();
    while statements.len() < MOST_CONSTRAINTS && search.affords_more(allowance)? {
        allowance.budget.spend(4 * candidates.len())?;
        candidates.retain(|&index| search.peers_of(index).len() > 1);
        // A follower of one leader is often decided by that, so it comes last.
        let merit = |&index: &usize| {
            (!is_follower[index], weights[index], search.peers_of(index).len(), Reverse(index))
        };
        let Some(leader) = candidates.iter().copied().max_by_key(merit) else { break };

        let followers =
            followers_of(leader, &mut symmetries, &mut search, variables.len(), allowance)?;
        if followers.is_empty() {
            let cell = search.partition.cell_of(leader);
            candidates.retain(|&index| search.partition.cell_of(index) != cell);
            continue;
        }
        for follower in followers {
            is_follower[follower] = true;
            statements.push(in_order(leader, follower, model));
        }
        search.pin(leader);
        symmetries.retain(|moves| moves.iter().all(|&(node, _)| node != leader));
    }
    Ok(statements)
}

/// Step 1. It looks for symmetries between neighbours in the leader's cell, since most of those will keep the leader, and serve again.
fn followers_of(
    leader: usize,
    symmetries: &mut Vec<Moves>,
    search: &mut SymmetrySearch<'_>,
    variable_count: usize,
    allowance: &mut Allowance<'_>,
) -> Result<Vec<usize>, StopReason> {
    let mut orbits = DisjointSets::new(variable_count);
    allowance
        .budget
        .spend(variable_count + symmetries.iter().map(|moves| 4 * moves.len()).sum::<usize>())?;
    for &(node, image) in symmetries.iter().flatten() {
        orbits.join(node, image);
    }

    let mut peers = Vec::from_iter(
        search.peers_of(leader).iter().map(|&peer| peer as usize).filter(|&peer| peer != leader),
    );
    peers.sort_unstable();
    let mut previous = leader;
    let mut failures = 0;
    for &peer in &peers {
        if orbits.leader(peer) != orbits.leader(leader) && failures < MOST_FAILURES {
            let Some(mut moves) = search.find(previous, peer, allowance)? else {
                failures += 1;
                continue;
            };
            moves.retain(|&(node, _)| node < variable_count);
            for &(node, image) in &moves {
                orbits.join(node, image);
            }
            symmetries.push(moves);
        }
        if orbits.leader(peer) == orbits.leader(leader) {
            previous = peer;
        }
    }
    let own = orbits.leader(leader);
    Ok(peers.into_iter().filter(|&peer| orbits.leader(peer) == own).collect())
}

/// Step 2.
fn in_order(leader: usize, follower: usize, model: &FlatModel) -> Statement {
    let [leader, follower] = [leader, follower].map(|index| model.variables.handle(index));
    let sign = if model.variables.width(leader) == 1 { -1 } else { 1 };
    let mut difference = Sum::default();
    difference.terms.extend([(sign, leader), (-sign, follower)]);
    difference.merge();
    Statement::Linear(difference, Relation::AtMost)
}
