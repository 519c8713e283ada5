//! The earliest that a changing set of tasks can all be done, in logarithmic time for each change.
//! These are the Θ-tree and the Θ-Λ-tree of Vilím (2004):
//!
//! 1. The tasks are the leaves of a balanced tree, in the order of their earliest starts.
//! 2. A node has the work of the tasks below it. They are done when its later half is, or when its
//!    earlier half is and the later half's work has followed, whichever is later.
//! 3. A change to a leaf mends the nodes above it.

use crate::propagators::linear::Number;

/// Tasks that are neighbours by earliest start: their work, and the earliest that it can be done.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Load<N> {
    pub(super) work: N,
    pub(super) done: N,
}

impl<N: Number> Load<N> {
    #[inline]
    fn then(self, later: Self) -> Self {
        let done = self.done.capped_sum(later.work).max(later.done);
        Self { work: self.work.capped_sum(later.work), done }
    }
}

/// Leaves are by earliest start. Node `i` joins `2i` and `2i + 1`.
#[derive(Clone, Debug, Default)]
pub(super) struct ThetaTree<N> {
    nodes: Vec<Load<N>>,
}

impl<N: Number> ThetaTree<N> {
    /// Empties the tree. No task starts before `origin`.
    pub(super) fn reset(&mut self, leaves: usize, origin: N) {
        self.nodes.clear();
        self.nodes
            .resize(2 * leaves.next_power_of_two(), Load { work: N::default(), done: origin });
    }

    #[inline]
    pub(super) fn insert(&mut self, leaf: usize, load: Load<N>) {
        let mut node = self.nodes.len() / 2 + leaf;
        self.nodes[node] = load;
        while node > 1 {
            node /= 2;
            self.nodes[node] = self.nodes[2 * node].then(self.nodes[2 * node + 1]);
        }
    }

    pub(super) fn done(&self) -> N {
        self.nodes[1].done
    }
}

/// A load, and the most that each of its figures comes to with one *candidate* task more.
#[derive(Clone, Copy, Debug, Default)]
struct ThetaLambdaNode<N> {
    chosen: Load<N>,
    with_one: Load<N>,
}

impl<N: Number> ThetaLambdaNode<N> {
    #[inline]
    fn then(self, later: Self) -> Self {
        // The candidate is in the earlier half or in the later one.
        let if_earlier = self.with_one.then(later.chosen);
        let if_later = self.chosen.then(later.with_one);
        let with_one = Load {
            work: if_earlier.work.max(if_later.work),
            done: if_earlier.done.max(if_later.done),
        };
        Self { chosen: self.chosen.then(later.chosen), with_one }
    }
}

/// The same tree, in which each task is chosen, a candidate, or gone.
#[derive(Clone, Debug, Default)]
pub(super) struct ThetaLambdaTree<N> {
    nodes: Vec<ThetaLambdaNode<N>>,
    /// The load of no task.
    nothing: Load<N>,
}

impl<N: Number> ThetaLambdaTree<N> {
    /// Chooses all of some tasks, which come by earliest start from `origin`.
    pub(super) fn reset(&mut self, loads: impl ExactSizeIterator<Item = Load<N>>, origin: N) {
        self.nothing = Load { work: N::default(), done: origin };
        let leaves = loads.len().next_power_of_two();
        let chosen_leaf = |load| ThetaLambdaNode { chosen: load, with_one: load };
        self.nodes.resize(leaves, chosen_leaf(self.nothing));
        self.nodes.extend(loads.map(chosen_leaf));
        self.nodes.resize(2 * leaves, chosen_leaf(self.nothing));
        for node in (1..leaves).rev() {
            self.nodes[node] = self.nodes[2 * node].then(self.nodes[2 * node + 1]);
        }
    }

    /// The earliest that the chosen tasks can be done.
    pub(super) fn done(&self) -> N {
        self.nodes[1].chosen.done
    }

    /// The earliest that the chosen tasks and the worst candidate can be done.
    pub(super) fn done_with_one(&self) -> N {
        self.nodes[1].with_one.done
    }

    pub(super) fn make_candidate(&mut self, leaf: usize) {
        let node = self.nodes.len() / 2 + leaf;
        self.nodes[node].chosen = self.nothing;
        self.mend_above(node);
    }

    /// Removes the worst candidate, which must make a difference, and returns its leaf.
    pub(super) fn take_worst(&mut self) -> usize {
        let leaves = self.nodes.len() / 2;
        let mut node = 1;
        // Whether the candidate counts for its work, and not for when the tasks below are done.
        let mut is_by_work = false;
        while node < leaves {
            let whole = self.nodes[node].with_one;
            let earlier = self.nodes[2 * node];
            let later = self.nodes[2 * node + 1];
            let if_earlier = earlier.with_one.then(later.chosen);
            let is_earlier = if is_by_work {
                if_earlier.work == whole.work
            } else {
                if_earlier.done == whole.done
            };
            is_by_work |= !is_earlier && later.with_one.done != whole.done;
            node = 2 * node + usize::from(!is_earlier);
        }

        self.nodes[node].with_one = self.nothing;
        self.mend_above(node);
        node - leaves
    }

    #[inline]
    fn mend_above(&mut self, mut node: usize) {
        while node > 1 {
            node /= 2;
            self.nodes[node] = self.nodes[2 * node].then(self.nodes[2 * node + 1]);
        }
    }
}
