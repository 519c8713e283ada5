//! Cuts from probing, which has all the engine's propagation. So they do not depend on how a constraint is spelled, or on
//! whether it has rows.
//!
//! 1. Decide each literal that the solution has some of, and note what follows. One that fails is false.
//! 2. Two literals are *rivals* if one rules out the other. Of a *clique* of rivals at most one is true (Padberg, 1973).
//! 3. If each literal of a clique raises an integer by some step, the integer is at least its least value plus each
//!    step times its literal.

use rustc_hash::FxHashMap;

use super::Separation;
use crate::learning::{Fact, Lit, Side};
use crate::propagation::engine::{Halt, Propagated};
use crate::relaxation::columns::Amount;
use crate::relaxation::columns::INTEGER_TOLERANCE;
use crate::relaxation::probes::{Consequences, Implications};
use crate::relaxation::row::Draft;
use crate::sorting::sort_by;

/// A cut that is violated by less than this part of its largest step is not worth its row.
const LEAST_VIOLATION: f64 = 0.02;
/// All is forgotten once this many consequences are kept, which bounds the memory.
const MOST_CONSEQUENCES: usize = 1 << 22;

/// A literal, its value in the solution, and its weight in a cut.
#[derive(Clone, Copy, Debug)]
struct Member {
    lit: Lit,
    value: f64,
    step: i64,
}

impl Member {
    fn worth(self) -> f64 {
        self.value * self.step as f64
    }
}

impl Separation<'_> {
    /// The engine must be at its root.
    pub(super) fn separate_implications(&mut self, implications: &mut Implications) -> Propagated {
        if implications.count > MOST_CONSEQUENCES {
            *implications = Implications::default();
        }
        let support = self.support();
        let work = self.until - self.engine.budget.work();
        for &lit in &support {
            if !implications.probed.contains_key(&lit) && self.affords(0)? {
                let consequences = self.probe(lit)?;
                implications.count += consequences.rivals.len() + consequences.bounds.len();
                implications.probed.insert(lit, consequences);
            }
        }

        self.begin("cliques", work);
        for &lit in &support {
            if self.affords(0)? {
                self.separate_clique(lit, implications);
            }
        }
        self.begin("implied bounds", work);
        self.separate_implied_bounds(&support, implications)
    }

    /// Both literals of each fraction, and then those that are 1 and not negated.
    fn support(&self) -> Vec<Lit> {
        let fractions =
            self.fractional_columns().into_iter().filter_map(|column| self.columns.literal(column));
        let ones =
            (0..self.values.len()).filter(|&column| self.values[column] >= 1.0 - INTEGER_TOLERANCE);
        let ones = ones.filter_map(|column| self.columns.literal(column));
        fractions.flat_map(|lit| [lit, !lit]).chain(ones).collect()
    }

    fn value_of(&self, amount: Amount) -> f64 {
        self.columns.value(amount, |column| self.values[column], &self.engine.trail).unwrap_or(0.0)
    }

    /// Step 1.
    fn probe(&mut self, lit: Lit) -> Propagated<Consequences> {
        let engine = &mut *self.engine;
        engine.propagate()?;
        let mut consequences = Consequences::default();
        if !engine.trail.is_open(lit) {
            return Ok(consequences);
        }
        let first_literal = engine.trail.literals.len();
        engine.open_level();
        engine.decide(lit.into());
        let is_consistent = Halt::is_consistent(engine.propagate())?;

        let trail = &engine.trail;
        if is_consistent {
            for &implied in &trail.literals[first_literal..] {
                if implied != lit && self.columns.has(Amount::Literal(implied)) {
                    consequences.rivals.push(!implied);
                }
            }
            for entry in &trail.entries[trail.start_of(1)..] {
                if let Fact::AtLeast(side, bound) = entry.fact
                    && bound == trail.low(side)
                    && self.columns.has(Amount::Side(side))
                {
                    consequences.bounds.push((side, bound));
                }
            }
            consequences.rivals.sort_unstable();
        }
        engine.backjump(0, |_| {});
        engine.budget.charge(50 + 10 * consequences.rivals.len());
        if !is_consistent {
            engine.add_fact((!lit).into());
            engine.propagate()?;
        }
        Ok(consequences)
    }

    /// Step 2, from one literal.
    fn separate_clique(&mut self, seed: Lit, implications: &Implications) {
        let Some(consequences) = implications.probed.get(&seed) else { return };
        let member = |lit: Lit| Member { lit, value: self.value_of(Amount::Literal(lit)), step: 1 };
        let first = member(seed);
        let candidates = Vec::from_iter(consequences.rivals.iter().map(|&lit| member(lit)));
        let clique = self.grow_clique(vec![first], candidates, 1.0, implications);
        self.offer_if_violated(&clique, Draft::at_most(1), 1.0);
    }

    /// Step 3.
    fn separate_implied_bounds(
        &mut self,
        support: &[Lit],
        implications: &Implications,
    ) -> Propagated {
        let mut raisers = FxHashMap::<Side, Vec<Member>>::default();
        for &lit in support {
            let Some(consequences) = implications.probed.get(&lit) else { continue };
            self.engine.budget.spend(4 * consequences.bounds.len())?;
            let value = self.value_of(Amount::Literal(lit));
            for &(side, bound) in &consequences.bounds {
                let step = bound - self.engine.trail.low(side);
                if step > 0 {
                    raisers.entry(side).or_default().push(Member { lit, value, step });
                }
            }
        }

        let mut raisers = Vec::from_iter(raisers);
        sort_by(&mut raisers, |(one, _), (other, _)| one.cmp(other));
        for (side, candidates) in raisers {
            let least = self.engine.trail.low(side);
            let rise = self.value_of(Amount::Side(side)) - least as f64;
            let mut cut = Draft::at_most(-i128::from(least));
            if rise >= 0.0
                && cut.add(-1, Amount::Side(side), self.columns, &self.engine.trail)
                && self.affords(0)?
            {
                let clique = self.grow_clique(Vec::new(), candidates, rise, implications);
                self.offer_if_violated(&clique, cut, rise);
            }
        }
        Ok(())
    }

    /// Adds candidates greedily, unless even all of them would be worth no more than `limit`.
    fn grow_clique(
        &mut self,
        mut clique: Vec<Member>,
        mut candidates: Vec<Member>,
        limit: f64,
        implications: &Implications,
    ) -> Vec<Member> {
        self.engine.budget.charge(3 * candidates.len());
        candidates.retain(|member| member.value > INTEGER_TOLERANCE);
        if clique.iter().chain(&candidates).map(|member| member.worth()).sum::<f64>() <= limit {
            return Vec::new();
        }
        sort_by(&mut candidates, |one, other| other.worth().total_cmp(&one.worth()));
        for candidate in candidates {
            self.engine.budget.charge(20 + 5 * clique.len());
            if clique.iter().all(|member| implications.are_rivals(member.lit, candidate.lit)) {
                clique.push(candidate);
            }
        }
        clique
    }

    /// Adds the clique's terms to a cut, and offers that if they are worth more than `limit`.
    fn offer_if_violated(&mut self, clique: &[Member], mut cut: Draft, limit: f64) {
        let Some(largest_step) = clique.iter().map(|member| member.step).max() else { return };
        let worth: f64 = clique.iter().map(|member| member.worth()).sum();
        if worth < limit + LEAST_VIOLATION * largest_step as f64 {
            return;
        }
        for member in clique {
            let has_column = cut.add(
                member.step.into(),
                Amount::Literal(member.lit),
                self.columns,
                &self.engine.trail,
            );
            debug_assert!(has_column);
        }
        self.offer(cut);
    }
}
