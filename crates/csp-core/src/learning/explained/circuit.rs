//! The chosen arcs make one cycle, with reasons after Francis and Stuckey (2014).
//!
//! A node either *stays* out of the cycle, or is *visited*. In a full circuit none can stay.
//! Clauses give each visited node one way in and one way out, and this propagator rules out short
//! cycles:
//!
//! 1. The arc from the end of a path back to its start is not chosen, because the path's arcs are,
//!    and a node outside it is visited.
//! 2. The nodes outside a cycle stay, because its arcs are chosen.
//! 3. The nodes that a visited one cannot reach, or cannot be reached from, stay, because all the
//!    arcs between are gone.

use super::{Deduced, Deducer, Explained, Wakers};
use crate::learning::fact::{Fact, Lit};
use crate::propagation::Cost;

/// In place of a node's chosen arc, an index that no list has.
const NO_ARC: usize = usize::MAX;

/// An arc as one of its nodes sees it: the node at the other end, and whether the arc is chosen.
#[derive(Clone, Copy, Debug)]
struct ArcEnd {
    node: usize,
    lit: Lit,
}

#[derive(Clone, Debug)]
pub(crate) struct Circuit {
    /// By node, each list ascending by the other node.
    outgoing: Vec<Vec<ArcEnd>>,
    incoming: Vec<Vec<ArcEnd>>,
    stays: Vec<Lit>,
    /// For each node, the place of the arc out of it that was last seen to be chosen.
    chosen: Vec<usize>,

    // Each run fills these anew.
    /// The nodes that are known not to stay.
    visited: Vec<usize>,
    /// For each node, whether a chosen arc leads into it.
    is_entered: Vec<bool>,
    /// For each node, the start of the path or the search that has seen it.
    seen_from: Vec<Option<usize>>,
    /// The arcs of the current path, as premises.
    path: Vec<Fact>,
    /// The nodes that rule 3's search has found, in that order.
    reached: Vec<usize>,
}

impl Circuit {
    /// For each node, its successors, ascending, each with the literal of the arc. No arc leads
    /// from a node to itself.
    pub(crate) fn new(successors: Vec<Vec<(usize, Lit)>>, stays: Vec<Lit>) -> Self {
        let nodes = successors.len();
        let mut outgoing = vec![Vec::new(); nodes];
        let mut incoming = vec![Vec::new(); nodes];
        for (from, arcs) in successors.into_iter().enumerate() {
            for (to, lit) in arcs {
                outgoing[from].push(ArcEnd { node: to, lit });
                incoming[to].push(ArcEnd { node: from, lit });
            }
        }
        Self {
            outgoing,
            incoming,
            stays,
            chosen: vec![0; nodes],
            visited: Vec::new(),
            is_entered: vec![false; nodes],
            seen_from: vec![None; nodes],
            path: Vec::new(),
            reached: Vec::new(),
        }
    }

    /// Brings `chosen` and `is_entered` up to date.
    fn find_chosen_arcs(&mut self, context: &mut Deducer<'_>) -> Deduced {
        self.is_entered.fill(false);
        for (arcs, chosen) in self.outgoing.iter().zip(&mut self.chosen) {
            let is_still_chosen = arcs.get(*chosen).is_some_and(|arc| context.is_true(arc.lit));
            if !is_still_chosen {
                context.spend(arcs.len())?;
                *chosen = arcs.iter().position(|arc| context.is_true(arc.lit)).unwrap_or(NO_ARC);
            }
            if let Some(arc) = arcs.get(*chosen) {
                self.is_entered[arc.node] = true;
            }
        }
        Ok(())
    }

    /// Rules 1 and 2.
    fn forbid_short_cycles(&mut self, context: &mut Deducer<'_>) -> Deduced {
        let nodes = self.outgoing.len();
        self.find_chosen_arcs(context)?;
        self.seen_from.fill(None);

        // The paths come first, each from its head. Any node that they leave unseen is on a cycle.
        let heads = (0..nodes).filter(|&node| !self.is_entered[node]);
        for start in heads.chain(0..nodes) {
            let mut end = start;
            self.path.clear();
            while self.seen_from[end].is_none() {
                self.seen_from[end] = Some(start);
                let Some(arc) = self.outgoing[end].get(self.chosen[end]) else { break };
                self.path.push(arc.lit.into());
                end = arc.node;
            }
            if self.path.is_empty() {
                continue;
            }

            let is_outside = |&node: &usize| self.seen_from[node] != Some(start);
            let from_end = &self.outgoing[end];
            if end == start {
                // Rule 2.
                let others_stay = (0..nodes).filter(is_outside).map(|node| self.stays[node]);
                context.deduce_all(others_stay, |_, premises| premises.extend(&self.path))?;
            } else if let Ok(back) = from_end.binary_search_by_key(&start, |arc| arc.node)
                && let Some(outsider) = self.visited.iter().copied().find(is_outside)
            {
                // Rule 1.
                self.path.push((!self.stays[outsider]).into());
                let is_not_closed = Fact::True(!from_end[back].lit);
                context.deduce(is_not_closed, |_, premises| premises.extend(&self.path))?;
            }
        }
        context.spend(8 * nodes)
    }

    /// Rule 3, in one direction: a breadth-first search from a visited node.
    fn check_reach(&mut self, context: &mut Deducer<'_>, is_forward: bool) -> Deduced {
        let arcs = if is_forward { &self.outgoing } else { &self.incoming };
        let Some(&root) = self.visited.first() else { return Ok(()) };
        self.seen_from.fill(None);
        self.seen_from[root] = Some(root);
        self.reached.clear();
        self.reached.push(root);

        let mut expanded = 0;
        while self.reached.len() < arcs.len() {
            let Some(&node) = self.reached.get(expanded) else {
                return self.leave_out_unreached(context, arcs, root);
            };
            for arc in &arcs[node] {
                if !context.is_false(arc.lit) && self.seen_from[arc.node].is_none() {
                    self.seen_from[arc.node] = Some(root);
                    self.reached.push(arc.node);
                }
            }
            expanded += 1;
            context.spend(arcs[node].len())?;
        }
        Ok(())
    }

    /// Deduces that the nodes stay which the search from `root` has not reached by these arcs.
    fn leave_out_unreached(
        &self,
        context: &mut Deducer<'_>,
        arcs: &[Vec<ArcEnd>],
        root: usize,
    ) -> Deduced {
        let is_unreached = |&node: &usize| self.seen_from[node].is_none();
        let others_stay = (0..arcs.len()).filter(is_unreached).map(|node| self.stays[node]);
        context.deduce_all(others_stay, |_, premises| {
            for &node in &self.reached {
                let leaving = arcs[node].iter().filter(|arc| is_unreached(&arc.node));
                premises.extend(leaving.map(|arc| Fact::True(!arc.lit)));
            }
            premises.push(Fact::True(!self.stays[root]));
        })
    }
}

impl Explained for Circuit {
    fn subscribe(&self, wakers: &mut Wakers) -> Cost {
        for arcs in &self.outgoing {
            wakers.literals.extend(arcs.iter().map(|arc| arc.lit));
        }
        wakers.literals.extend(self.stays.iter().map(|&stays| !stays));
        Cost::High
    }

    fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced {
        self.visited.clear();
        for (node, &stays) in self.stays.iter().enumerate() {
            if context.is_false(stays) {
                self.visited.push(node);
            }
        }

        let literals_before = context.literals.len();
        self.forbid_short_cycles(context)?;
        // Rule 3 is the slowest, so it waits for a run in which the others find nothing.
        if context.literals.len() == literals_before {
            self.check_reach(context, true)?;
            self.check_reach(context, false)?;
        }
        Ok(())
    }
}
