//! The chosen arcs make one cycle, of all the nodes that do not *stay*. In a full circuit none can.
//! Clauses give each other node one way in and one way out. After Francis and Stuckey (2014).
//!
//! 1. The arc from the end of a path back to its start is not chosen, because the path's arcs are, and
//!    a node outside it does not stay.
//! 2. The nodes outside a cycle stay, because of its arcs.
//! 3. The nodes that one which does not stay cannot reach, or be reached from, stay, because all the
//!    arcs between are gone.

use super::{Deduced, Deducer, Explained, Wakers};
use crate::learning::fact::{Fact, Lit};
use crate::propagation::Cost;

/// For each node, its neighbours in one direction, ascending, each with the literal of the arc.
type Arcs = Vec<Vec<(usize, Lit)>>;

#[derive(Clone, Debug)]
pub(crate) struct Circuit {
    outgoing: Arcs,
    incoming: Arcs,
    stays: Vec<Lit>,
    /// For each node, the place of the arc out of it that was last seen to be chosen.
    chosen: Vec<usize>,
    is_entered: Vec<bool>,
    /// For each node, the start of the path or the search that has seen it.
    seen_from: Vec<Option<usize>>,
    path: Vec<Fact>,
    reached: Vec<usize>,
    moving: Vec<usize>,
}

impl Circuit {
    /// No arc leads from a node to itself.
    pub(crate) fn new(outgoing: Arcs, stays: Vec<Lit>) -> Self {
        let nodes = outgoing.len();
        let mut incoming = vec![Vec::new(); nodes];
        for (from, arcs) in outgoing.iter().enumerate() {
            arcs.iter().for_each(|&(to, lit)| incoming[to].push((from, lit)));
        }
        let (chosen, is_entered, seen_from) =
            (vec![0; nodes], vec![false; nodes], vec![None; nodes]);
        let (path, reached, moving) = Default::default();
        Self { outgoing, incoming, stays, chosen, is_entered, seen_from, path, reached, moving }
    }

    /// Rules 1 and 2.
    fn forbid_short_cycles(&mut self, context: &mut Deducer<'_>) -> Deduced {
        let nodes = self.outgoing.len();
        self.is_entered.fill(false);
        self.seen_from.fill(None);
        for (arcs, chosen) in self.outgoing.iter().zip(&mut self.chosen) {
            if !arcs.get(*chosen).is_some_and(|it| context.is_true(it.1)) {
                context.spend(arcs.len())?;
                *chosen = arcs.iter().position(|it| context.is_true(it.1)).unwrap_or(usize::MAX);
            }
            arcs.get(*chosen).iter().for_each(|it| self.is_entered[it.0] = true);
        }
        let heads = (0..nodes).filter(|&it| !self.is_entered[it]);
        // Whatever the paths leave is on a cycle.
        for start in heads.chain(0..nodes) {
            let mut end = start;
            self.path.clear();
            while self.seen_from[end].is_none() {
                self.seen_from[end] = Some(start);
                let Some(&(next, lit)) = self.outgoing[end].get(self.chosen[end]) else { break };
                self.path.push(lit.into());
                end = next;
            }
            let is_outside = |&node: &usize| self.seen_from[node] != Some(start);
            if self.path.is_empty() {
                continue;
            } else if end == start {
                let others = (0..nodes).filter(is_outside).map(|it| self.stays[it]);
                context.deduce_all(others, |_, premises| premises.extend(&self.path))?;
            } else if let Ok(back) = self.outgoing[end].binary_search_by_key(&start, |it| it.0)
                && let Some(witness) = self.moving.iter().copied().find(is_outside)
            {
                self.path.push((!self.stays[witness]).into());
                context
                    .deduce((!self.outgoing[end][back].1).into(), |_, it| it.extend(&self.path))?;
            }
        }
        context.spend(8 * nodes)
    }

    /// Rule 3, in one direction.
    fn check_reach(&mut self, context: &mut Deducer<'_>, is_forward: bool) -> Deduced {
        let arcs = if is_forward { &self.outgoing } else { &self.incoming };
        let Some(&root) = self.moving.first() else { return Ok(()) };
        self.seen_from.fill(None);
        self.seen_from[root] = Some(root);
        self.reached.clear();
        self.reached.push(root);
        let mut visited = 0;
        while self.reached.len() < arcs.len() {
            let Some(&node) = self.reached.get(visited) else {
                let is_unseen = |node: usize| self.seen_from[node].is_none();
                let leaving =
                    self.reached.iter().flat_map(|&it| &arcs[it]).filter(|it| is_unseen(it.0));
                let premises =
                    leaving.map(|it| it.1).chain([self.stays[root]]).map(|it| Fact::True(!it));
                let others = (0..arcs.len()).filter(|&it| is_unseen(it)).map(|it| self.stays[it]);
                return context.deduce_all(others, |_, it| it.extend(premises));
            };
            for &(next, lit) in &arcs[node] {
                if !context.is_false(lit) && self.seen_from[next].replace(root).is_none() {
                    self.reached.push(next);
                }
            }
            visited += 1;
            context.spend(arcs[node].len())?;
        }
        Ok(())
    }
}

impl Explained for Circuit {
    fn subscribe(&self, wakers: &mut Wakers) -> Cost {
        wakers.literals.extend(self.outgoing.iter().flatten().map(|it| it.1));
        wakers.literals.extend(self.stays.iter().map(|&it| !it));
        Cost::High
    }

    fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced {
        let before = context.literals.len();
        self.moving.clear();
        self.moving.extend((0..self.stays.len()).filter(|&it| context.is_false(self.stays[it])));
        self.forbid_short_cycles(context)?;
        if context.literals.len() == before {
            self.check_reach(context, true)?;
            self.check_reach(context, false)?;
        }
        Ok(())
    }
}
