//! Core-guided search, for an objective that is a sum: after Andres and others (2012), and Gange,
//! Berg, Demirović and Stuckey (2020).
//!
//! It assumes that every term is at its least. If that is refuted, some *core* of them cannot all be,
//! so their total is at least one more. A new integer for that total takes over part of their
//! weights. The sum of what is then left is again the objective, and its least value has risen.

use super::{ConflictDriven, Verdict};
use crate::learning::{Engine, Fact, Inequality, Lit, Side, Trail};
use crate::propagation::limits::StopReason;

/// After so many conflicts, it assumes more terms, which makes a core easier to find.
const CONFLICTS_FOR_A_CORE: u64 = 200;
/// A core of up to so many terms is tried without each, for so many conflicts.
const MOST_TO_SHRINK: usize = 40;
const CONFLICTS_TO_SHRINK: u64 = 30;
/// The most terms that are tried against each other at the start, and the most work for that.
const MOST_RIVALS: usize = 1000;
const WORK_FOR_RIVALS: u64 = 20_000_000;

#[derive(Clone, Copy, Debug)]
enum Amount {
    Literal(Lit),
    Side(Side),
}

impl Amount {
    /// The engine must be at the root.
    fn bounds(self, trail: &Trail) -> (i64, i64) {
        match self {
            Self::Literal(lit) => (trail.is_true(lit).into(), (!trail.is_false(lit)).into()),
            Self::Side(side) => (trail.low(side), trail.high(side)),
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Term {
    weight: i64,
    amount: Amount,
    /// A new total waits until the other terms give no more cores, which keeps cores small.
    is_waiting: bool,
}

#[derive(Debug)]
pub(crate) struct Cores {
    /// With the opposite side of the cost, they add up to at most the limit.
    terms: Vec<Term>,
    cost: Side,
    limit: i64,
    /// Only terms of at least this weight are assumed. It falls when they can all be least.
    stratum: i64,
    has_begun: bool,
    has_unstated_cores: bool,
}

impl Cores {
    /// `None` if the objective has too few terms.
    pub(super) fn new(
        Inequality { sides, literals, limit }: Inequality,
        cost: Side,
    ) -> Option<Self> {
        sides.contains(&(1, !cost)).then_some(())?;
        let sides = sides
            .into_iter()
            .filter(|it| it.1 != !cost)
            .map(|(weight, it)| (weight, Amount::Side(it)));
        let amounts =
            sides.chain(literals.into_iter().map(|(weight, it)| (weight, Amount::Literal(it))));
        let terms = Vec::from_iter(amounts.map(|(weight, amount)| Term {
            weight,
            amount,
            is_waiting: false,
        }));
        let stratum = terms.iter().map(|it| it.weight).max()? / 2 + 1;
        (terms.len() >= 3).then_some(Self {
            terms,
            cost,
            limit,
            stratum,
            has_begun: false,
            has_unstated_cores: false,
        })
    }

    /// As the learner's own [`advance`](ConflictDriven::advance), and it leaves no assumption.
    pub(crate) fn advance(
        &mut self,
        learner: &mut ConflictDriven,
        until: u64,
    ) -> Result<Verdict, StopReason> {
        if !std::mem::replace(&mut self.has_begun, true) {
            learner.backjump(0);
            self.relax_rivals(learner)?;
        }
        loop {
            learner.backjump(0);
            let assumed = self.assumptions(&learner.engine.trail);
            learner.engine.work += 8 * self.terms.len() as u64;
            match learner
                .try_briefly(assumed.iter().map(|it| it.0).collect(), CONFLICTS_FOR_A_CORE)?
            {
                Verdict::Refuted if !learner.engine.is_refuted => {}
                // Few assumptions may be as hard to refute as the best solution is to prove.
                verdict => {
                    self.widen();
                    if verdict == Verdict::OutOfWork && learner.engine.work < until {
                        continue;
                    }
                    return Ok(verdict);
                }
            }
            let core = Self::shrink(learner)?;
            learner.backjump(0);
            // An assumption that failed outright is there only as strongly as it had to be.
            let is_in_core = |it: &&(Fact, usize)| {
                let assumed = learner.engine.trail.meaning_of(it.0);
                core.iter().any(|&fact| assumed.implies(fact))
            };
            let core = Vec::from_iter(assumed.iter().filter(is_in_core).copied());
            self.relax(&core, 1, &mut learner.engine);
            if learner.engine.work >= until {
                return Ok(Verdict::OutOfWork);
            }
        }
    }

    /// That each term of the stratum is least, with its position. The heaviest come first.
    fn assumptions(&mut self, trail: &Trail) -> Vec<(Fact, usize)> {
        self.terms.sort_by_key(|it| std::cmp::Reverse(it.weight));
        self.terms.truncate(self.terms.partition_point(|it| it.weight > 0));
        loop {
            let heavy = self
                .terms
                .iter()
                .zip(0..)
                .filter(|it| it.0.weight >= self.stratum && !it.0.is_waiting);
            let assumed = Vec::from_iter(heavy.filter_map(|(term, at)| {
                match (term.amount, term.amount.bounds(trail)) {
                    (_, (low, high)) if low == high => None,
                    (Amount::Literal(lit), _) => Some(((!lit).into(), at)),
                    (Amount::Side(side), (low, _)) => Some((side.at_most(low), at)),
                }
            }));
            if !assumed.is_empty() || !self.widen() {
                return assumed;
            }
        }
    }

    /// Assumes more terms from now on. Returns whether there were any more.
    fn widen(&mut self) -> bool {
        let had_waiting = self
            .terms
            .iter_mut()
            .map(|it| std::mem::take(&mut it.is_waiting))
            .fold(false, |a, b| a | b);
        let next =
            self.terms.iter().map(|it| it.weight).filter(|&it| 0 < it && it < self.stratum).max();
        if let Some(next) = next.filter(|_| !had_waiting) {
            self.stratum = next / 2 + 1;
        }
        had_waiting || next.is_some()
    }

    /// The core of the last refutation, less the assumptions that it is quickly seen not to need.
    fn shrink(learner: &mut ConflictDriven) -> Result<Vec<Fact>, StopReason> {
        let meanings = |learner: &ConflictDriven| {
            Vec::from_iter(learner.core().iter().map(|&it| learner.engine.trail.meaning_of(it)))
        };
        let mut core = meanings(learner);
        let suspects = if core.len() <= MOST_TO_SHRINK { core.clone() } else { Vec::new() };
        for suspect in suspects.into_iter().rev() {
            let others = Vec::from_iter(core.iter().copied().filter(|&it| it != suspect));
            if !others.is_empty()
                && others.len() < core.len()
                && learner.try_briefly(others, CONFLICTS_TO_SHRINK)? == Verdict::Refuted
            {
                core = meanings(learner);
            }
        }
        Ok(core)
    }

    /// Relaxes the groups of terms of which propagation alone lets just one be least. As cores, they
    /// would come a pair at a time (Ignatiev, Morgado and Marques-Silva, 2019).
    fn relax_rivals(&mut self, learner: &mut ConflictDriven) -> Result<(), StopReason> {
        let stratum = std::mem::replace(&mut self.stratum, 1);
        let mut assumed = self.assumptions(&learner.engine.trail);
        self.stratum = stratum;
        assumed.truncate(MOST_RIVALS);
        let mut are_rivals = vec![vec![false; assumed.len()]; assumed.len()];
        let until = learner.engine.work + WORK_FOR_RIVALS;
        for (one, &(fact, _)) in assumed.iter().enumerate() {
            learner.engine.work += assumed.len() as u64;
            if learner.engine.work < until && learner.probe(fact)? {
                for other in
                    (0..assumed.len()).filter(|&it| learner.engine.trail.holds(!assumed[it].0))
                {
                    (are_rivals[one][other], are_rivals[other][one]) = (true, true);
                }
            }
        }
        learner.backjump(0);
        let mut order = Vec::from_iter(0..assumed.len());
        order.sort_by_cached_key(|&it| are_rivals[it].iter().filter(|&&is| is).count());
        for &first in &order {
            let mut group = vec![first];
            for &next in order.iter().filter(|&&it| self.terms[assumed[it].1].weight > 0) {
                if group.iter().all(|&it| are_rivals[it][next]) {
                    group.push(next);
                }
            }
            if group.len() > 2 && self.terms[assumed[first].1].weight > 0 {
                let group = Vec::from_iter(group.into_iter().map(|it| assumed[it]));
                self.relax(&group, group.len() - 1, &mut learner.engine);
            }
        }
        self.terms.iter_mut().for_each(|it| it.is_waiting = false);
        Ok(())
    }

    /// At least so many of these assumptions, each on the term at a position, are false.
    fn relax(&mut self, core: &[(Fact, usize)], broken: usize, engine: &mut Engine) {
        self.has_unstated_cores = true;
        // The root may have changed while the core was found.
        let open = Vec::from_iter(core.iter().filter(|it| !engine.trail.holds(it.0)));
        match open[..] {
            _ if open.iter().any(|it| engine.trail.holds(!it.0)) => return,
            _ if open.len() < broken => return engine.add_fact(Fact::NEVER),
            _ if open.len() == broken => return open.iter().for_each(|it| engine.add_fact(!it.0)),
            _ => {}
        }
        let amounts = Vec::from_iter(open.iter().map(|it| (1, self.terms[it.1].amount)));
        let bounds = amounts.iter().map(|it| it.1.bounds(&engine.trail));
        let (low, high) = bounds.fold((0, 0), |total, it| (total.0 + it.0, total.1 + it.1));
        let total = engine.add_integer(&(low + broken as i64..=high).into());
        #[cfg(test)]
        watch_total(&amounts, engine);
        state(amounts.into_iter(), total, -1, engine);
        let weight = open.iter().map(|it| self.terms[it.1].weight).min().unwrap_or(0);
        open.iter().for_each(|it| self.terms[it.1].weight -= weight);
        self.terms.push(Term { weight, amount: Amount::Side(total), is_waiting: true });
    }

    /// Tells the engine what the objective has come to, which bounds it and prunes from the best.
    pub(crate) fn state_objective(&mut self, learner: &mut ConflictDriven) {
        if std::mem::take(&mut self.has_unstated_cores) {
            learner.backjump(0);
            let terms =
                self.terms.iter().filter(|it| it.weight > 0).map(|it| (it.weight, it.amount));
            let least = terms
                .clone()
                .map(|(weight, it)| weight * it.bounds(&learner.engine.trail).0)
                .sum::<i64>();
            state(terms, self.cost, self.limit, &mut learner.engine);
            learner.engine.add_fact(self.cost.at_least(least - 1 - self.limit));
        }
    }
}

/// Adds `terms + !total <= limit`.
fn state(terms: impl Iterator<Item = (i64, Amount)>, total: Side, limit: i64, engine: &mut Engine) {
    let mut inequality = Inequality { sides: vec![(1, !total)], literals: Vec::new(), limit };
    for (weight, amount) in terms {
        match (amount, amount.bounds(&engine.trail)) {
            (_, (low, high)) if low == high => inequality.limit -= weight * low,
            (Amount::Literal(lit), _) => inequality.literals.push((weight, lit)),
            (Amount::Side(side), _) => inequality.sides.push((weight, side)),
        }
    }
    engine.add_sum(Lit::TRUE, inequality);
}

/// Gives the newest integer the value that the watched solution has for the total of these amounts.
#[cfg(test)]
fn watch_total(amounts: &[(i64, Amount)], engine: &mut Engine) {
    let Some(witness) = &mut engine.witness else { return };
    let values = amounts.iter().map(|&(_, amount)| match amount {
        Amount::Literal(lit) => witness.satisfies(lit.into(), &engine.trail).into(),
        Amount::Side(side) => witness.value_of_side(side),
    });
    let total = values.sum();
    witness.add_integer(total, &engine.trail);
}
