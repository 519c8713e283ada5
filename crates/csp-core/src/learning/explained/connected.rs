//! The chosen parts of a graph are connected. [`Connectivity`] has the rules, and their premises.
//!
//! A run looks at the whole graph, and most find nothing. So after such runs the propagator *rests*
//! for more and more turns, but never for the one in which every part is settled.

use std::sync::Arc;

use super::{Deduced, Deducer, Explained, Wakers};
use crate::flat::topology::Limit;
use crate::learning::fact::{Fact, Lit, View};
use crate::learning::trail::{Past, Trail};
use crate::locks::Scratch;
use crate::propagation::Cost;
use crate::propagators::{Connectivity, CutFinder, KnownParts, SettledPart};

/// A rest lasts at most one turn for so many parts, since the larger the graph, the slower a run. A
/// smaller graph never rests.
const PARTS_FOR_A_TURN: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Connected {
    /// One for each part.
    literals: Vec<Lit>,
    limit: Limit<View>,
    rules: Connectivity,
    cut_finder: Scratch<CutFinder>,
    /// For each part that it has settled, two nodes that the opposite would have parted. The last is for a conflict.
    sides: Vec<[u32; 2]>,
    /// The runs in a row that found nothing.
    idle_runs: usize,
    /// The turns that are left of the current rest.
    rest: usize,
    /// The part that was last seen to be open.
    open: usize,
}

impl Connected {
    pub(crate) fn new(literals: Vec<Lit>, limit: Limit<View>, rules: Connectivity) -> Self {
        let cut_finder = Scratch::new(CutFinder::new(Arc::clone(&rules.topology)));
        let sides = vec![[0; 2]; literals.len() + 1];
        Self { literals, limit, rules, cut_finder, sides, idle_runs: 0, rest: 0, open: 0 }
    }

    fn literal(&self, SettledPart { part, is_chosen }: SettledPart) -> Lit {
        if is_chosen { self.literals[part] } else { !self.literals[part] }
    }

    /// Looks first where it last found one.
    fn find_open_part(&self, trail: &Trail) -> Option<usize> {
        let mut parts = (self.open..self.literals.len()).chain(0..self.open);
        parts.find(|&part| trail.is_open(self.literals[part]))
    }
}

impl Explained for Connected {
    fn subscribe(&self, wakers: &mut Wakers) -> Cost {
        for &lit in &self.literals {
            wakers.literals.extend([lit, !lit]);
        }
        wakers.sides.extend(self.limit.terms().iter().map(|most| !most.side));
        Cost::High
    }

    fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced {
        if self.rest > 0
            && let Some(open) = self.find_open_part(context)
        {
            self.open = open;
            self.rest -= 1;
            return Ok(());
        }

        context.spend(3 * self.literals.len())?;
        for most in self.limit.terms() {
            context.deduce(most.at_least(0), |_, _| {})?;
        }
        let limit = self.limit.map(|&most| self.rules.most_nodes(context.max(most)));
        self.rules.run(self.literals.iter().map(|&lit| context.value_of(lit)), limit);
        self.idle_runs = if self.rules.findings.is_empty() { self.idle_runs + 1 } else { 0 };
        self.rest = (2 * self.idle_runs).min(self.literals.len() / PARTS_FOR_A_TURN);

        for finding in &self.rules.findings {
            let settled = finding.settled;
            let sides = [finding.beyond as u32, self.rules.root as u32];
            let lit = self.literal(settled);
            // The note is the finding, packed into one word for `explain`.
            let note = 2 * settled.part as u32 + u32::from(settled.is_chosen);
            if context.is_false(lit) {
                self.sides[self.literals.len()] = sides;
                return context.deduce_lazily(Fact::NEVER, note);
            } else if context.is_open(lit) {
                self.sides[settled.part] = sides;
                context.deduce_lazily(lit.into(), note)?;
            }
        }
        Ok(())
    }

    fn explain(&self, note: u32, _: i64, past: Past<'_>, premises: &mut Vec<Fact>) {
        let known = EarlierParts { literals: &self.literals, past };
        let settled = SettledPart { part: note as usize / 2, is_chosen: note % 2 == 1 };
        let is_conflict = known.is_chosen(settled.part).is_some();
        let sides = self.sides[if is_conflict { self.literals.len() } else { settled.part }];
        let most = self.limit.terms().first().copied();
        let most_nodes = most.map(|most| self.rules.most_nodes(past.max(most)));

        let mut finder = self.cut_finder.get();
        let is_too_far =
            finder.explain(settled, sides.map(|node| node as usize), most_nodes, &known);
        if is_too_far {
            premises.extend(most.map(|most| most.at_most(past.max(most))));
        }
        for &part in &finder.premises {
            let is_chosen = known.is_chosen(part) == Some(true);
            premises.push(self.literal(SettledPart { part, is_chosen }).into());
        }
    }
}

struct EarlierParts<'a> {
    literals: &'a [Lit],
    past: Past<'a>,
}

impl KnownParts for EarlierParts<'_> {
    #[inline]
    fn is_chosen(&self, part: usize) -> Option<bool> {
        self.past.value_of(self.literals[part])
    }

    fn time(&self, part: usize) -> u32 {
        self.past.time_of(self.literals[part])
    }
}
