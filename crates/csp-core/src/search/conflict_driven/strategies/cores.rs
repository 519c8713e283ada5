//! Core-guided search, for an objective that is a sum: after Andres and others (2012), and Gange,
//! Berg, Demirović and Stuckey (2020).
//!
//! 1. Assume that every heavy term is at its least.
//! 2. If that is refuted, some *core* of them cannot all be, so their total is at least one more.
//!    Shrink the core.
//! 3. Make a new integer for that total, which takes over part of their weights. The terms then add
//!    up to the objective again, and the sum of their least values has risen.
//! 4. If it is not refuted, count lighter terms as heavy too.

use std::cmp::Reverse;

use super::strategy::{Candidate, Strategy, Turn};
use crate::learning::{Fact, Inequality, LearningEngine, Lit, Representation, Side, Trail};
use crate::propagation::limits::StopReason;
use crate::search::Verdict;
use crate::search::conflict_driven::objective_branching::FEWEST_TERMS;
use crate::search::conflict_driven::{Learner, Steering};
use crate::sorting;

pub(super) const CANDIDATE: Candidate = Candidate {
    name: "cores",
    weights: |tuning| tuning.cores,
    obstacle: |_, plan, structure| {
        // The sum has the cost itself too.
        let is_a_sum = structure.terms.as_ref().is_some_and(|sum| sum.terms.len() > FEWEST_TERMS);
        plan.obstacle_to_optimizing()
            .or((!is_a_sum).then_some("the objective is not a sum of several terms"))
    },
    build: |learner, _| {
        Some(Box::new(Cores::new(learner.cost_terms.as_ref()?, learner.cost_side()?)?))
    },
};

/// After so many conflicts, the search assumes more terms, which makes a core easier to find.
const CONFLICTS_FOR_A_CORE: u64 = 200;
/// A core of up to so many terms is tried without each, for so many conflicts.
const MOST_TO_SHRINK: usize = 40;
const CONFLICTS_TO_SHRINK: u64 = 30;
/// The most terms that are tried against each other at the start, and the most work for that. It
/// takes a table of their pairs.
const MOST_RIVALS: usize = 1000;
const WORK_FOR_RIVALS: u64 = 20_000_000;
/// The work of sorting the terms and listing the assumptions, for each term.
const WORK_FOR_A_TERM: usize = 8;

#[derive(Clone, Copy, Debug)]
struct CostTerm {
    weight: i64,
    /// A literal counts as 0 or 1.
    variable: Representation,
    /// A new total waits until the other terms give no more cores, which keeps cores small.
    is_waiting: bool,
}

/// The assumption that a term is at its least.
#[derive(Clone, Copy, Debug)]
struct AtItsLeast {
    fact: Fact,
    /// The term's place in the list.
    place: usize,
}

#[derive(Debug)]
struct Cores {
    /// With the opposite side of the cost, the terms add up to at most the limit.
    terms: Vec<CostTerm>,
    cost: Side,
    limit: i64,
    /// A term of at least this weight is heavy.
    stratum: i64,
    has_begun: bool,
    /// For the core that it is looking for, which may take several turns.
    conflicts_left: u64,
    /// Whether the terms have changed since the engine was told what they add up to.
    has_unstated_cores: bool,
    /// Whether the last verdict was a solution, which has been beaten since.
    has_new_solution: bool,
}

impl Strategy for Cores {
    fn advance(&mut self, learner: &mut Learner, turn: &Turn<'_>) -> Result<Verdict, StopReason> {
        if !self.has_begun {
            self.has_begun = true;
            self.relax_rivals(learner)?;
        }
        if std::mem::take(&mut self.has_new_solution) {
            self.state_objective(learner);
        }
        loop {
            let verdict = self.find_core(learner, turn.ends_at)?;
            self.has_new_solution = verdict == Verdict::Solution;
            if verdict != Verdict::Paused || learner.work() >= turn.pause_at {
                return Ok(verdict);
            }
        }
    }

    fn end_turn(&mut self, learner: &mut Learner) {
        self.state_objective(learner);
    }
}

impl Cores {
    /// `None` if the objective has too few terms.
    fn new(cost_terms: &Inequality, cost: Side) -> Option<Self> {
        if !cost_terms.sides.contains(&(1, !cost)) {
            return None;
        }
        let mut terms = Vec::new();
        for &(weight, side) in &cost_terms.sides {
            if side != !cost {
                terms.push(CostTerm {
                    weight,
                    variable: Representation::Integer(side),
                    is_waiting: false,
                });
            }
        }
        for &(weight, lit) in &cost_terms.literals {
            terms.push(CostTerm {
                weight,
                variable: Representation::Boolean { lit, low: 0 },
                is_waiting: false,
            });
        }
        if terms.len() < FEWEST_TERMS {
            return None;
        }
        let heaviest = terms.iter().map(|term| term.weight).max()?;
        Some(Self {
            terms,
            cost,
            limit: cost_terms.limit,
            stratum: stratum_of(heaviest),
            has_begun: false,
            conflicts_left: CONFLICTS_FOR_A_CORE,
            has_unstated_cores: false,
            has_new_solution: false,
        })
    }

    /// Steps 1 to 4, once. The verdict is a pause unless it finds a solution, or that none is left.
    fn find_core(&mut self, learner: &mut Learner, until: u64) -> Result<Verdict, StopReason> {
        learner.return_to_root();
        let mut assumed = self.assumptions(&learner.engine.trail);
        learner.engine.budget.charge(WORK_FOR_A_TERM * self.terms.len());
        let facts = Vec::from_iter(assumed.iter().map(|assumption| assumption.fact));
        let conflicts_before = learner.statistics.conflicts;
        let verdict = learner.try_briefly(
            Steering::assuming(&facts).for_conflicts(self.conflicts_left).until(until),
        )?;
        self.conflicts_left =
            self.conflicts_left.saturating_sub(learner.statistics.conflicts - conflicts_before);
        if verdict == Verdict::Paused && self.conflicts_left > 0 {
            return Ok(verdict);
        }
        self.conflicts_left = CONFLICTS_FOR_A_CORE;
        if verdict != Verdict::Refuted || learner.engine.is_refuted {
            // Also if the conflicts ran out: few assumptions may be as hard to refute as the best
            // solution is to prove.
            self.assume_more();
            return Ok(verdict);
        }

        let core = shrunk_core(learner, until)?;
        learner.return_to_root();
        // An assumption that failed outright is in the core only as strongly as it had to be.
        assumed.retain(|assumption| {
            let meaning = learner.engine.trail.meaning_of(assumption.fact);
            core.iter().any(|&fact| meaning.implies(fact))
        });
        self.relax(&assumed, 1, &mut learner.engine);
        Ok(Verdict::Paused)
    }

    /// Assumes each heavy term that is open at its least, the heaviest first. The engine must be at
    /// the root.
    fn assumptions(&mut self, trail: &Trail) -> Vec<AtItsLeast> {
        self.terms.retain(|term| term.weight > 0);
        sorting::sort_by_key(&mut self.terms, |term| Reverse(term.weight));
        loop {
            let mut assumed = Vec::new();
            for (place, term) in self.terms.iter().enumerate() {
                let (low, high) = term.variable.bounds(trail);
                if term.weight >= self.stratum && !term.is_waiting && low < high {
                    assumed.push(AtItsLeast { fact: term.variable.at_most(low.into()), place });
                }
            }
            if !assumed.is_empty() || !self.assume_more() {
                return assumed;
            }
        }
    }

    /// Step 4: the totals that wait come first, and then lighter terms. Returns whether there were
    /// any of either.
    fn assume_more(&mut self) -> bool {
        if self.terms.iter().any(|term| term.is_waiting) {
            self.stop_waiting();
            return true;
        }
        let weights = self.terms.iter().map(|term| term.weight);
        let Some(next) = weights.filter(|weight| (1..self.stratum).contains(weight)).max() else {
            return false;
        };
        self.stratum = stratum_of(next);
        true
    }

    fn stop_waiting(&mut self) {
        for term in &mut self.terms {
            term.is_waiting = false;
        }
    }

    /// Relaxes the groups of *rivals*: terms of which propagation alone lets just one be least. As
    /// cores, they would come a pair at a time (Ignatiev, Morgado and Marques-Silva, 2019).
    fn relax_rivals(&mut self, learner: &mut Learner) -> Result<(), StopReason> {
        learner.return_to_root();
        let stratum = std::mem::replace(&mut self.stratum, 1);
        let mut assumed = self.assumptions(&learner.engine.trail);
        self.stratum = stratum;
        assumed.truncate(MOST_RIVALS);
        let are_rivals = find_rivals(&assumed, learner)?;

        // Groups are grown greedily, from the terms with the fewest rivals.
        let counts = Vec::from_iter(
            are_rivals.iter().map(|row| row.iter().filter(|&&is_rival| is_rival).count()),
        );
        let mut order = Vec::from_iter(0..assumed.len());
        sorting::sort_by_key(&mut order, |&number| counts[number]);
        for &first in &order {
            let has_weight = |number: usize| self.terms[assumed[number].place].weight > 0;
            let mut group = vec![first];
            for &next in &order {
                if has_weight(next) && group.iter().all(|&member| are_rivals[member][next]) {
                    group.push(next);
                }
            }
            if group.len() > 2 && has_weight(first) {
                let group = Vec::from_iter(group.into_iter().map(|number| assumed[number]));
                self.relax(&group, group.len() - 1, &mut learner.engine);
            }
        }
        self.stop_waiting();
        Ok(())
    }

    /// Step 3, given that at least `broken` of the core's assumptions are false.
    fn relax(&mut self, core: &[AtItsLeast], broken: usize, engine: &mut LearningEngine) {
        self.has_unstated_cores = true;
        // The root may have changed while the core was found.
        let open =
            Vec::from_iter(core.iter().filter(|assumption| !engine.trail.holds(assumption.fact)));
        if open.iter().any(|assumption| engine.trail.holds(!assumption.fact)) {
            return;
        }
        if open.len() < broken {
            return engine.add_fact(Fact::NEVER);
        }
        if open.len() == broken {
            for assumption in open {
                engine.add_fact(!assumption.fact);
            }
            return;
        }

        let members = Vec::from_iter(
            open.iter().map(|assumption| (1, self.terms[assumption.place].variable)),
        );
        let mut least = broken as i64;
        let mut most = 0;
        for (_, variable) in &members {
            let (low, high) = variable.bounds(&engine.trail);
            least += low;
            most += high;
        }
        let total = engine.add_integer(&(least..=most).into());
        #[cfg(test)]
        watch_total(&members, engine);
        add_upper_bound(&members, total, -1, engine);

        let weight =
            open.iter().map(|assumption| self.terms[assumption.place].weight).min().unwrap_or(0);
        for assumption in open {
            self.terms[assumption.place].weight -= weight;
        }
        self.terms.push(CostTerm {
            weight,
            variable: Representation::Integer(total),
            is_waiting: true,
        });
    }

    /// Tells the engine what the objective has come to, which bounds it, and prunes from the best
    /// cost.
    fn state_objective(&mut self, learner: &mut Learner) {
        if !std::mem::take(&mut self.has_unstated_cores) {
            return;
        }
        learner.return_to_root();
        let engine = &mut learner.engine;
        let mut terms = Vec::new();
        let mut least = 0;
        for term in self.terms.iter().filter(|term| term.weight > 0) {
            let (low, _) = term.variable.bounds(&engine.trail);
            least += term.weight * low;
            terms.push((term.weight, term.variable));
        }
        add_upper_bound(&terms, self.cost, self.limit, engine);
        engine.add_fact(self.cost.at_least(least - 1 - self.limit));
    }
}

/// The terms with over half of a weight are assumed together.
fn stratum_of(weight: i64) -> i64 {
    weight / 2 + 1
}

/// The core of the last refutation, less the assumptions that it is quickly seen not to need. That may take one more turn.
fn shrunk_core(learner: &mut Learner, until: u64) -> Result<Vec<Fact>, StopReason> {
    let mut core = meanings_of_core(learner);
    let until = until + learner.problem.tuning.strategy_turn(learner.work());
    if core.len() > MOST_TO_SHRINK {
        return Ok(core);
    }
    for suspect in core.clone().into_iter().rev() {
        let others = Vec::from_iter(core.iter().copied().filter(|&fact| fact != suspect));
        if others.is_empty() || others.len() == core.len() || learner.work() >= until {
            continue;
        }
        let verdict = learner.try_briefly(
            Steering::assuming(&others).for_conflicts(CONFLICTS_TO_SHRINK).until(until),
        )?;
        if verdict == Verdict::Refuted {
            core = meanings_of_core(learner);
        }
    }
    Ok(core)
}

/// The literal of a bound may be reused, so the core is kept as the bounds themselves.
fn meanings_of_core(learner: &Learner) -> Vec<Fact> {
    learner.core().iter().map(|&fact| learner.engine.trail.meaning_of(fact)).collect()
}

/// For each two of the assumptions, whether propagation shows that they cannot both hold.
fn find_rivals(
    assumed: &[AtItsLeast],
    learner: &mut Learner,
) -> Result<Vec<Vec<bool>>, StopReason> {
    let mut are_rivals = vec![vec![false; assumed.len()]; assumed.len()];
    let until = learner.work() + WORK_FOR_RIVALS;
    for (one, probed) in assumed.iter().enumerate() {
        learner.engine.budget.charge(assumed.len());
        if learner.work() >= until || !learner.probe(probed.fact)? {
            continue;
        }
        for (other, assumption) in assumed.iter().enumerate() {
            if learner.engine.trail.holds(!assumption.fact) {
                are_rivals[one][other] = true;
                are_rivals[other][one] = true;
            }
        }
    }
    learner.return_to_root();
    Ok(are_rivals)
}

/// Adds `terms + !total <= limit`. The other side of `total` is `-1 - total`.
fn add_upper_bound(
    terms: &[(i64, Representation)],
    total: Side,
    limit: i64,
    engine: &mut LearningEngine,
) {
    let mut inequality = Inequality { sides: vec![(1, !total)], literals: Vec::new(), limit };
    for &(weight, variable) in terms {
        let (low, high) = variable.bounds(&engine.trail);
        match variable {
            _ if low == high => inequality.limit -= weight * low,
            Representation::Boolean { lit, .. } => inequality.literals.push((weight, lit)),
            Representation::Integer(side) => inequality.sides.push((weight, side)),
        }
    }
    engine.add_sum(Lit::TRUE, inequality);
}

/// Gives the newest integer the value that the watched solution has for the total of these members.
#[cfg(test)]
fn watch_total(members: &[(i64, Representation)], engine: &mut LearningEngine) {
    let Some(witness) = &mut engine.witness else { return };
    let total = members.iter().map(|&(_, variable)| witness.value(variable, &engine.trail)).sum();
    witness.add_integer(total, &engine.trail);
}
