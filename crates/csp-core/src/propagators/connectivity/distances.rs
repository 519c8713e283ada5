//! The nodes that are too far from the root, where only so many may be chosen.

use std::collections::VecDeque;

use crate::flat::topology::{Choices, Limit, Topology};

const UNREACHED: usize = usize::MAX / 4;

/// For each node, the fewest nodes that are not free on a way from the start to it, itself included.
fn tolls(
    topology: &Topology,
    start: usize,
    is_open: impl Fn(usize) -> bool,
    is_free: impl Fn(usize) -> bool,
) -> Vec<usize> {
    let (mut tolls, mut waiting) = (vec![UNREACHED; topology.nodes], VecDeque::from([start]));
    tolls[start] = usize::from(!is_free(start));
    while let Some(node) = waiting.pop_front() {
        for &(edge, next) in topology.around(node) {
            if tolls[next] == UNREACHED && is_open(next) && is_open(edge) {
                tolls[next] = tolls[node] + usize::from(!is_free(next));
                if is_free(next) { waiting.push_front(next) } else { waiting.push_back(next) }
            }
        }
    }
    tolls
}

/// Those that can be reached at all.
pub(super) fn too_far(
    topology: &Topology,
    root: usize,
    most: usize,
    is_chosen: &impl Choices,
) -> impl Iterator<Item = usize> {
    let is_free = |it| is_chosen(it) == Some(true);
    let chosen = (0..topology.nodes).filter(|&it| is_free(it)).count();
    let tolls = tolls(topology, root, |it| is_chosen(it) != Some(false), is_free);
    (0..topology.nodes).filter(move |&it| tolls[it] < UNREACHED && tolls[it] + chosen > most)
}

/// The parts that keep a node from being chosen, which it is said to be.
pub(super) fn why_too_far(topology: &Topology, far: usize, is_chosen: impl Choices) -> Vec<usize> {
    let Limit::MostNodes(most) = topology.limit else {
        unreachable!("no other rule settles a node that has a way")
    };
    let is_open = |it| is_chosen(it) != Some(false);
    let chosen =
        Vec::from_iter((0..topology.nodes).filter(|&it| it != far && is_chosen(it) == Some(true)));
    let from_far = tolls(topology, far, is_open, |_| false);
    // The root of the rule need not be the farthest, and a later choice may have taken its place.
    let by_toll = tolls(topology, far, is_open, |it| is_chosen(it) == Some(true));
    let root = chosen.iter().copied().max_by_key(|&it| (by_toll[it], from_far[it])).unwrap_or(far);
    let from_root = tolls(topology, root, is_open, |_| false);
    let is_off_the_way = |&it: &usize| from_root[it] + from_far[it] > from_root[far] + 1;

    // Any of the chosen nodes may be counted, so it takes the first of these lists that is enough.
    for mut counted in [Vec::new(), chosen.iter().copied().filter(is_off_the_way).collect(), chosen]
    {
        let mut is_counted = vec![false; topology.nodes];
        counted.extend([root, far]);
        counted.retain(|&it| !std::mem::replace(&mut is_counted[it], true));
        let there = tolls(topology, root, is_open, |it| is_counted[it]);
        let Some(spare) = most.checked_sub(counted.len()) else { return counted };
        if there[far] > spare {
            // A short enough way would have a first unchosen part.
            let onward = tolls(topology, far, |_| true, |it| is_counted[it]);
            for (node, so_far) in there.into_iter().enumerate() {
                let steps =
                    topology.around(node).iter().filter(|it| so_far + onward[it.1] <= spare);
                counted.extend(
                    steps.filter_map(|&(edge, next)| {
                        [next, edge].into_iter().find(|&it| !is_open(it))
                    }),
                );
            }
            return counted;
        }
    }
    unreachable!("the rule counted them all")
}
