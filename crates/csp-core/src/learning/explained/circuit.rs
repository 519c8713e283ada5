//! The chosen arcs make no cycle that misses a node. Clauses give each node one way in and one way
//! out. After Francis and Stuckey (2014).
//!
//! 1. The arc from the end of a path back to its start is not chosen, because the path's arcs are.
//! 2. It fails if the chosen arcs make a short cycle, because of those.
//! 3. It fails if some nodes cannot be left or entered, because all such arcs are gone.

use super::{Deduced, Deducer, Explained, Wakers};
use crate::learning::fact::{Fact, Lit};
use crate::propagation::Cost;

/// For each node, its neighbours in one direction, ascending, each with the literal of the arc.
type Arcs = Vec<Vec<(usize, Lit)>>;

#[derive(Debug)]
pub(crate) struct Circuit {
    outgoing: Arcs,
    incoming: Arcs,
    /// For each node, the place of the arc out of it that was last seen to be chosen.
    chosen: Vec<usize>,
    is_entered: Vec<bool>,
    is_seen: Vec<bool>,
    path: Vec<Fact>,
    reached: Vec<usize>,
}

impl Circuit {
    /// Each node has some arc out of it.
    pub(crate) fn new(outgoing: Arcs) -> Self {
        let nodes = outgoing.len();
        let mut incoming = vec![Vec::new(); nodes];
        for (from, arcs) in outgoing.iter().enumerate() {
            arcs.iter().for_each(|&(to, lit)| incoming[to].push((from, lit)));
        }
        let (is_entered, is_seen) = (vec![false; nodes], vec![false; nodes]);
        let (chosen, path, reached) = (vec![0; nodes], Vec::new(), Vec::new());
        Self { outgoing, incoming, chosen, is_entered, is_seen, path, reached }
    }

    /// Rules 1 and 2.
    fn forbid_short_cycles(&mut self, context: &mut Deducer<'_>) -> Deduced {
        let nodes = self.outgoing.len();
        self.is_entered.fill(false);
        self.is_seen.fill(false);
        for (arcs, chosen) in self.outgoing.iter().zip(&mut self.chosen) {
            if !context.is_true(arcs[*chosen].1) {
                context.spend(arcs.len())?;
                *chosen = arcs.iter().position(|it| context.is_true(it.1)).unwrap_or(0);
            }
            self.is_entered[arcs[*chosen].0] |= context.is_true(arcs[*chosen].1);
        }
        let heads = (0..nodes).filter(|&it| !self.is_entered[it]);
        // Whatever the paths leave is on a cycle.
        for start in heads.chain(0..nodes) {
            let mut end = start;
            self.path.clear();
            while !std::mem::replace(&mut self.is_seen[end], true)
                && let (next, lit) = self.outgoing[end][self.chosen[end]]
                && context.is_true(lit)
            {
                self.path.push(lit.into());
                end = next;
            }
            let back = self.outgoing[end].binary_search_by_key(&start, |it| it.0);
            let fact = match (self.path.len(), back) {
                (0, _) => continue,
                (length, _) if end == start && length < nodes => Fact::NEVER,
                (length, Ok(at)) if length + 1 < nodes => (!self.outgoing[end][at].1).into(),
                _ => continue,
            };
            context.deduce(fact, |_, premises| premises.extend(&self.path))?;
        }
        context.spend(8 * nodes)
    }

    /// Rule 3, in one direction.
    fn check_reach(&mut self, context: &mut Deducer<'_>, is_forward: bool) -> Deduced {
        let arcs = if is_forward { &self.outgoing } else { &self.incoming };
        self.is_seen.fill(false);
        self.is_seen[0] = true;
        self.reached.clear();
        self.reached.push(0);
        let mut visited = 0;
        while self.reached.len() < arcs.len() {
            let Some(&node) = self.reached.get(visited) else {
                let leaving =
                    self.reached.iter().flat_map(|&it| &arcs[it]).filter(|it| !self.is_seen[it.0]);
                return context
                    .deduce(Fact::NEVER, |_, it| it.extend(leaving.map(|arc| Fact::True(!arc.1))));
            };
            for &(next, lit) in &arcs[node] {
                if !context.is_false(lit) && !std::mem::replace(&mut self.is_seen[next], true) {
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
        Cost::High
    }

    fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced {
        let before = context.literals.len();
        self.forbid_short_cycles(context)?;
        if context.literals.len() == before {
            self.check_reach(context, true)?;
            self.check_reach(context, false)?;
        }
        Ok(())
    }
}
