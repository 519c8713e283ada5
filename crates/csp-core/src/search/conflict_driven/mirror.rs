//! Keeps a copy of the user's variables as [`Domains`], which is what orders and observers read.
//! The copy is brought up to date only when one of them is about to look.

use std::collections::{BTreeMap, BTreeSet};

use crate::learning::{Fact, LearningEngine, Lit, Representation, Side};
use crate::propagation::lists::Lists;
use crate::sorting;
use crate::store::{Decision, Domains, IntVar};

/// The work of copying one fact into the domains, which takes a few steps.
const WORK_TO_COPY: usize = 4;

/// A value of the user's variable with this index.
#[derive(Clone, Copy, Debug)]
struct LostValue {
    index: u32,
    value: i64,
}

#[derive(Debug)]
pub(super) struct Mirror {
    /// For each literal, the values that are gone once it is true.
    losses: Lists<LostValue>,
    /// For each integer, the index of the user's variable that it is.
    variables: Vec<Option<u32>>,
    /// The literals of the user's values that are also bounds of auxiliaries, by side and bound.
    /// The engine states such a literal as that bound.
    aliases: BTreeMap<(usize, i64), Lit>,
    /// How many facts the engine had found at the root, when that was last copied.
    root_facts: Option<u64>,
}

impl Mirror {
    pub(super) fn new(representations: &[Representation], engine: &LearningEngine) -> Self {
        let mut losses = Vec::new();
        let mut variables = vec![None; engine.trail.integers()];
        for (&representation, index) in representations.iter().zip(0..) {
            let mut lose = |lit: Lit, value: i64| {
                losses.push((lit.index() as u32, LostValue { index, value }))
            };
            match representation {
                Representation::Boolean { lit, low } => {
                    lose(lit, low);
                    if let Some(high) = low.checked_add(1) {
                        lose(!lit, high);
                    }
                }
                Representation::Integer(side) => {
                    variables[side.integer()] = Some(index);
                    for literal in engine.values.literals_from(side, i64::MIN) {
                        lose(!literal.lit, literal.value);
                    }
                }
            }
        }

        let mut aliases = BTreeMap::new();
        for &(index, _) in &losses {
            let lit = literal_at(index as usize);
            for lit in [lit, !lit] {
                if let Fact::AtLeast(side, bound) = engine.trail.meaning(lit)
                    && variables[side.integer()].is_none()
                {
                    aliases.insert((side.index(), bound), lit);
                }
            }
        }
        Self {
            aliases,
            losses: Lists::grouped(2 * engine.trail.booleans(), &losses),
            variables,
            root_facts: None,
        }
    }

    /// The indices of the user's variables that a fact is about.
    pub(super) fn variables_of(&self, fact: Fact) -> impl Iterator<Item = usize> {
        let (losses, integer) = match fact {
            Fact::True(lit) if self.losses_of(lit).is_empty() => (self.losses_of(!lit), None),
            Fact::True(lit) => (self.losses_of(lit), None),
            Fact::AtLeast(side, _) => (&[][..], self.variable_of(side)),
        };
        losses.iter().map(|lost| lost.index).chain(integer).map(|index| index as usize)
    }

    /// The clause that denies some true facts, on the user's variables alone. A fact about none of
    /// them gives way to its premises.
    pub(super) fn clause_against(
        &self,
        facts: &[Fact],
        engine: &LearningEngine,
        domains: &Domains,
    ) -> Vec<(IntVar, Decision)> {
        let mut waiting = facts.to_vec();
        let mut explained = BTreeSet::new();
        let mut clause = Vec::new();
        while let Some(fact) = waiting.pop() {
            let position = engine.trail.position_of(fact);
            if engine.trail.level_of(position) == 0 {
                continue;
            }
            // The entry may have a stronger bound, and that may be a decision, which has no
            // premises.
            let entered = engine.trail.entries[position as usize].fact;
            let denial = self.denial_of(fact, engine, domains);
            match denial.or_else(|| self.denial_of(entered, engine, domains)) {
                Some(denial) if clause.contains(&denial) => {}
                Some(denial) => clause.push(denial),
                None => {
                    let is_new = explained.insert(position);
                    if is_new {
                        engine.explain(position, entered, &mut waiting);
                    }
                }
            }
        }
        sorting::sort_by_key(&mut clause, |(var, _)| var.index());
        clause
    }

    /// The opposite of a fact, if that is about one of the user's variables.
    pub(super) fn denial_of(
        &self,
        fact: Fact,
        engine: &LearningEngine,
        domains: &Domains,
    ) -> Option<(IntVar, Decision)> {
        let handle = |index: u32| domains.layouts.handle(index as usize);
        if let Fact::True(lit) = fact {
            if let Some(&LostValue { index, value }) = self.losses_of(lit).first() {
                return Some((handle(index), Decision::Equal(value)));
            }
            if let Some(&LostValue { index, value }) = self.losses_of(!lit).first() {
                return Some((handle(index), Decision::NotEqual(value)));
            }
        }
        let Fact::AtLeast(side, bound) = engine.trail.meaning_of(fact) else { return None };
        if let Some(&lit) = self.aliases.get(&(side.index(), bound)) {
            return self.denial_of(lit.into(), engine, domains);
        }
        let denial = if side.is_mirrored() {
            Decision::AtLeast(!bound + 1)
        } else {
            Decision::AtMost(bound - 1)
        };
        Some((handle(self.variable_of(side)?), denial))
    }

    fn variable_of(&self, side: Side) -> Option<u32> {
        *self.variables.get(side.integer())?
    }

    fn losses_of(&self, lit: Lit) -> &[LostValue] {
        if lit.index() < self.losses.len() { self.losses.get(lit.index()) } else { &[] }
    }

    /// Copies what is new in one level of the engine, which is the innermost of the domains. After
    /// a conflict a domain may be empty, and then keeps its last values.
    pub(super) fn copy_level(
        &mut self,
        level: usize,
        engine: &mut LearningEngine,
        domains: &mut Domains,
    ) {
        if level > 0 {
            self.copy_above_root(level, engine, domains);
        } else if self.root_facts != Some(engine.trail.root_facts) {
            self.root_facts = Some(engine.trail.root_facts);
            self.copy_root(engine, domains);
        }
        while let Some(index) = domains.changes.next_fixed() {
            domains.mark_decided(index);
        }
    }

    fn copy_above_root(&self, level: usize, engine: &mut LearningEngine, domains: &mut Domains) {
        let trail = &mut engine.trail;
        let [entries, literals] = trail.read_level(level);
        engine.budget.charge(WORK_TO_COPY * (entries.len() + literals.len()));
        for entry in &trail.entries[entries] {
            if let Fact::AtLeast(side, bound) = entry.fact {
                self.raise(side, bound, domains);
            }
        }
        for &lit in &trail.literals[literals] {
            self.lose(lit, domains);
        }
    }

    /// Reads every bound and every literal at the root.
    fn copy_root(&self, engine: &mut LearningEngine, domains: &mut Domains) {
        let trail = &engine.trail;
        engine.budget.charge(self.losses.len() + WORK_TO_COPY * self.variables.len());
        for integer in 0..self.variables.len() {
            for side in [Side::of(integer), !Side::of(integer)] {
                self.raise(side, trail.root_low(side), domains);
            }
        }
        for lit in (0..self.losses.len()).map(literal_at) {
            if trail.at_root().is_true(lit) {
                self.lose(lit, domains);
            }
        }
    }

    #[inline]
    fn raise(&self, side: Side, bound: i64, domains: &mut Domains) {
        if let Some(index) = self.variable_of(side) {
            let var = domains.layouts.handle(index as usize);
            _ = if side.is_mirrored() {
                domains.set_max(var, !bound)
            } else {
                domains.set_min(var, bound)
            };
        }
    }

    #[inline]
    fn lose(&self, lit: Lit, domains: &mut Domains) {
        for &LostValue { index, value } in self.losses_of(lit) {
            _ = domains.remove(domains.layouts.handle(index as usize), value);
        }
    }
}

/// The inverse of [`Lit::index`].
fn literal_at(index: usize) -> Lit {
    Lit::new(index / 2, index.is_multiple_of(2))
}
