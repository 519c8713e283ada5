//! Counting on several threads. One search walks the top of the tree, and hands each small subtree
//! to a free thread as a clone of itself, so together they visit the nodes that it would alone.

use rayon::prelude::*;

use super::depth_first::{DepthFirst, Found};
use super::progress::{Share, WHOLE};
use super::{Count, Statistics};

/// Enough that the last subtree to finish keeps the other threads waiting only briefly.
const SUBTREES_PER_THREAD: usize = 128;

pub(super) fn count(mut top: DepthFirst, threads: usize) -> Count {
    let Ok(pool) = rayon::ThreadPoolBuilder::new().num_threads(threads).build() else {
        return Count::of(top);
    };
    let handover = (WHOLE as usize / SUBTREES_PER_THREAD / pool.current_num_threads()) as Share;
    let subtrees = std::iter::from_fn(|| {
        while top.advance(handover)? == Found::Solution {}
        Some(top.subtree())
    });
    let below = pool.install(|| subtrees.par_bridge().panic_fuse().map(Count::of).reduce_with(add));
    below.into_iter().fold(Count::of(top), add)
}

fn add(one: Count, other: Count) -> Count {
    let (a, b) = (one.statistics, other.statistics);
    let statistics = Statistics {
        decisions: a.decisions + b.decisions,
        failures: a.failures + b.failures,
        solutions: a.solutions + b.solutions,
        peak_depth: a.peak_depth.max(b.peak_depth),
        // Every part's clock started with the whole search.
        elapsed: a.elapsed.max(b.elapsed),
    };
    Count { statistics, stopped: one.stopped.or(other.stopped) }
}
