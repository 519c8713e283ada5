//! A directed graph and its strongly connected components, in memory that is reused.

const NONE: usize = usize::MAX;

#[derive(Clone, Debug, Default)]
pub(super) struct Graph {
    /// Where each node's edges end.
    ends: Vec<usize>,
    targets: Vec<usize>,
    component: Vec<usize>,
    /// When each node was first visited, and the earliest open node that it is known to reach.
    times: Vec<(usize, usize)>,
    open: Vec<usize>,
    /// The nodes being visited, each with its next edge.
    path: Vec<(usize, usize)>,
}

impl Graph {
    pub(super) fn clear(&mut self) {
        self.ends.clear();
        self.targets.clear();
    }

    /// Adds the next node, with the nodes that it points to.
    pub(super) fn push(&mut self, targets: impl IntoIterator<Item = usize>) {
        self.targets.extend(targets);
        self.ends.push(self.targets.len());
    }

    fn first_edge(&self, node: usize) -> usize {
        node.checked_sub(1).map_or(0, |before| self.ends[before])
    }

    pub(super) fn targets(&self, node: usize) -> &[usize] {
        &self.targets[self.first_edge(node)..self.ends[node]]
    }

    /// A number for each node, which two share exactly when each reaches the other. This is
    /// Tarjan's method, without recursion.
    pub(super) fn components(&mut self) -> &[usize] {
        let nodes = self.ends.len();
        self.component.clear();
        self.component.resize(nodes, NONE);
        self.times.clear();
        self.times.resize(nodes, (NONE, NONE));
        let mut clock = 0;
        for root in 0..nodes {
            if self.times[root].0 == NONE {
                self.enter(root, &mut clock);
            }
            while let Some(&mut (node, ref mut edge)) = self.path.last_mut() {
                if *edge == self.ends[node] {
                    self.leave(node);
                    continue;
                }
                let target = self.targets[*edge];
                if self.times[target].0 == NONE {
                    // The edge is looked at again when the target has been left.
                    self.enter(target, &mut clock);
                    continue;
                }
                *edge += 1;
                if self.component[target] == NONE {
                    self.times[node].1 = self.times[node].1.min(self.times[target].1);
                }
            }
        }
        &self.component
    }

    fn enter(&mut self, node: usize, clock: &mut usize) {
        self.times[node] = (*clock, *clock);
        *clock += 1;
        self.open.push(node);
        self.path.push((node, self.first_edge(node)));
    }

    fn leave(&mut self, node: usize) {
        self.path.pop();
        let (visited, earliest) = self.times[node];
        while let Some(member) =
            self.open.pop_if(|&mut it| earliest == visited && self.times[it].0 >= visited)
        {
            self.component[member] = node;
        }
    }
}
