//! Adding variables and constraints to the engine, which must be at its root.
//!
//! Each constraint is kept with the engine's current *origin*: the position of the user's
//! constraint that it comes from.

use smallvec::SmallVec;

use super::at_most_one::AtMostOne;
use super::clauses::ClauseKind;
use super::engine::LearningEngine;
use super::explained::Explained;
use super::fact::{Fact, Lit, Side, View};
use super::subscribers::Subscriber;
use super::sums::Inequality;
use super::trail::Reason;
use crate::domain::Domain;
use crate::store::Domains;

impl LearningEngine {
    pub(crate) fn add_integer(&mut self, domain: &Domain) -> Side {
        let (min, max) = domain.bounds();
        self.values.add_integer(domain);
        self.trail.add_integer(min, max)
    }

    pub(crate) fn add_fact(&mut self, fact: Fact) {
        #[cfg(test)]
        self.watch_nogood(crate::watch::Sight::RootFact, &[!fact]);
        self.is_refuted |= self.trail.deduce(fact, Reason::Decision).is_err();
    }

    pub(crate) fn add_clause(&mut self, literals: impl IntoIterator<Item = Lit>) {
        let not_false = literals.into_iter().filter(|&lit| !self.trail.is_false(lit));
        self.add_collected_clause(SmallVec::from_iter(not_false));
    }

    /// None of the literals is false. It is not generic, so it is compiled once.
    fn add_collected_clause(&mut self, mut clause: SmallVec<[Lit; 8]>) {
        clause.sort_unstable();
        clause.dedup();
        #[cfg(test)]
        self.watch_clause(&clause);

        match clause[..] {
            [] => self.add_fact(Fact::NEVER),
            [only] => self.add_fact(only.into()),
            _ => {
                let is_satisfied = clause.iter().any(|&lit| self.trail.is_true(lit));
                // Sorting has put a literal next to its negation.
                let is_tautology = clause.windows(2).any(|pair| pair[0] == !pair[1]);
                if !is_satisfied && !is_tautology {
                    self.clauses.add(&clause, ClauseKind::Permanent { origin: self.origin });
                }
            }
        }
    }

    /// The literal of `side == value`. If it has none, an open literal that is `offered` becomes it
    /// where that can be, and otherwise one is made.
    pub(crate) fn value_literal(&mut self, side: Side, value: i64, offered: Option<Lit>) -> Lit {
        self.values.add_literal(side, value, offered, &mut self.trail, &mut self.subscribers)
    }

    /// The literals are open, and of different Booleans.
    pub(crate) fn add_at_most_one(&mut self, literals: Vec<Lit>) {
        let subscriber = Subscriber::AtMostOne(self.groups.len() as u32);
        for &lit in &literals {
            self.subscribers.add_to_literal(lit, subscriber);
        }
        self.groups.push(AtMostOne { literals: literals.into(), origin: self.origin });
    }

    /// If the condition is true, `earlier <= later`. They are views of different integers.
    pub(crate) fn add_difference(&mut self, condition: Lit, earlier: View, later: View) {
        let Self { differences, trail, subscribers, origin, .. } = self;
        let added = differences.add(condition, [earlier, later], *origin, trail, subscribers);
        self.is_refuted |= added.is_err();
    }

    /// If the condition is true, the inequality holds.
    pub(crate) fn add_sum(&mut self, condition: Lit, inequality: Inequality) {
        #[cfg(test)]
        self.watch_sum(condition, &inequality);
        self.sums.add(condition, inequality, self.origin, &self.trail, &mut self.subscribers);
    }

    /// The propagator's constraint holds if the guard is true.
    pub(crate) fn add_propagator(&mut self, guard: Lit, propagator: impl Explained + 'static) {
        self.propagators.add(guard, Box::new(propagator), self.origin, &mut self.subscribers);
    }

    /// Gives the engine the domains that the adapters' propagators were set up on.
    pub(crate) fn set_sandbox(&mut self, domains: Domains) {
        self.propagators.sandbox = Some(domains);
    }
}
