//! The nodes that are too far from the root, where only so many may be chosen.

use std::collections::VecDeque;

use crate::flat::topology::Topology;

/// Far above any distance, and low enough for sums of a few not to overflow.
const UNREACHED: usize = usize::MAX / 4;

/// For each node, the fewest nodes that are not free on a way from the start to it, itself
/// included. It is a breadth-first search in which free nodes go to the front of the queue.
fn distances_from(
    topology: &Topology,
    start: usize,
    is_open: impl Fn(usize) -> bool,
    is_free: impl Fn(usize) -> bool,
) -> Vec<usize> {
    let mut distances = vec![UNREACHED; topology.nodes];
    let mut waiting = VecDeque::from([start]);
    distances[start] = usize::from(!is_free(start));
    while let Some(node) = waiting.pop_front() {
        for &(edge, next) in topology.around(node) {
            if distances[next] == UNREACHED && is_open(next) && is_open(edge) {
                distances[next] = distances[node] + usize::from(!is_free(next));
                if is_free(next) {
                    waiting.push_front(next);
                } else {
                    waiting.push_back(next);
                }
            }
        }
    }
    distances
}

/// The nodes that the root can reach, but only by choosing more than `most` nodes in all.
pub(super) fn too_far(
    topology: &Topology,
    root: usize,
    most: usize,
    is_chosen: &[Option<bool>],
) -> impl Iterator<Item = usize> {
    let is_open = |part: usize| is_chosen[part] != Some(false);
    let is_free = |node: usize| is_chosen[node] == Some(true);
    let chosen = (0..topology.nodes).filter(|&node| is_free(node)).count();
    let distances = distances_from(topology, root, is_open, is_free);
    (0..topology.nodes)
        .filter(move |&node| distances[node] < UNREACHED && distances[node] + chosen > most)
}

/// The parts that keep the node `far` from being chosen. `is_chosen` supposes that it is.
pub(super) fn why_too_far(
    topology: &Topology,
    far: usize,
    most: usize,
    is_chosen: &[Option<bool>],
) -> Vec<usize> {
    let is_open = |part: usize| is_chosen[part] != Some(false);
    let is_surely_chosen = |node: usize| is_chosen[node] == Some(true);
    let chosen: Vec<usize> =
        (0..topology.nodes).filter(|&node| node != far && is_surely_chosen(node)).collect();

    // The root of the rule need not be the farthest, and a later choice may have taken its place.
    let from_far = distances_from(topology, far, is_open, |_| false);
    let unchosen_from_far = distances_from(topology, far, is_open, is_surely_chosen);
    let farthest =
        chosen.iter().copied().max_by_key(|&node| (unchosen_from_far[node], from_far[node]));
    let root = farthest.unwrap_or(far);

    let from_root = distances_from(topology, root, is_open, |_| false);
    let is_off_the_way = |&node: &usize| from_root[node] + from_far[node] > from_root[far] + 1;
    let off_the_way = chosen.iter().copied().filter(is_off_the_way).collect();

    // Any of the chosen nodes may be counted, so the first of these lists that is enough will do.
    for mut counted in [Vec::new(), off_the_way, chosen] {
        let mut is_counted = vec![false; topology.nodes];
        for &node in &counted {
            is_counted[node] = true;
        }
        for end in [root, far] {
            if !is_counted[end] {
                is_counted[end] = true;
                counted.push(end);
            }
        }

        let Some(spare) = most.checked_sub(counted.len()) else { return counted };
        let there = distances_from(topology, root, is_open, |node| is_counted[node]);
        if there[far] > spare {
            let onward = distances_from(topology, far, |_| true, |node| is_counted[node]);
            counted.extend(blocked_short_cuts(topology, &there, &onward, spare, is_open));
            return counted;
        }
    }
    unreachable!("the rule counted them all")
}

/// The first closed part of each way that would need at most `spare` more nodes. `there` has the
/// distances from the start by open parts, and `onward` those to the goal by any.
fn blocked_short_cuts(
    topology: &Topology,
    there: &[usize],
    onward: &[usize],
    spare: usize,
    is_open: impl Fn(usize) -> bool,
) -> Vec<usize> {
    let mut closed = Vec::new();
    for (node, &so_far) in there.iter().enumerate() {
        for &(edge, next) in topology.around(node) {
            if so_far + onward[next] <= spare {
                closed.extend([next, edge].into_iter().find(|&part| !is_open(part)));
            }
        }
    }
    closed
}
