//! What is said of literals and of single variables. Each returns its truth, which is the one that
//! was given if there is one.

use smallvec::smallvec;

use super::flattener::{Flattener, GivenTruth, opposite, stated};
use crate::domain::Domain;
use crate::flat::{FirstRun, Literals, Statement};
use crate::store::IntVar;

impl Flattener {
    pub(super) fn conjunction(&mut self, literals: Vec<IntVar>, truth: GivenTruth) -> IntVar {
        let negations = literals.into_iter().map(|literal| 1 - literal).collect();
        1 - self.clause(negations, opposite(truth))
    }

    pub(super) fn clause(&mut self, mut literals: Literals, truth: GivenTruth) -> IntVar {
        literals.retain(|literal| !literal.is_constant() || literal.offset() == 1);
        match literals[..] {
            [] => self.known(false, truth),
            [only] => self.literal(only, truth),
            _ if literals.iter().any(|literal| literal.is_constant()) => self.known(true, truth),
            _ => self.reify(Statement::Clause(literals), truth),
        }
    }

    /// A truth that no variable affects.
    pub(super) fn known(&mut self, holds: bool, truth: GivenTruth) -> IntVar {
        let Some(literal) = truth else { return i64::from(holds).into() };
        if !literal.is_constant() {
            self.literal(literal, stated(holds));
        } else if truth == stated(!holds) {
            let contradiction = Statement::Clause(smallvec![]);
            self.reify(contradiction, stated(true));
        }
        literal
    }

    pub(super) fn literal(&mut self, literal: IntVar, truth: GivenTruth) -> IntVar {
        match truth {
            None => literal,
            Some(truth) if truth.is_constant() => {
                self.member(literal, [truth.offset()].into(), stated(true));
                truth
            }
            Some(_) => self.reify(Statement::Parity(smallvec![literal]), truth),
        }
    }

    pub(super) fn member(&mut self, var: IntVar, values: Domain, truth: GivenTruth) -> IntVar {
        if var.is_constant() {
            return self.known(values.contains(var.offset()), truth);
        }
        if truth == stated(false) {
            return 1 - self.member(var, values.complement(), stated(true));
        }
        match self.member_as_literal(var, &values).filter(|_| truth != stated(true)) {
            Some(literal) if literal.is_constant() => self.known(literal.offset() == 1, truth),
            Some(literal) => self.literal(literal, truth),
            None => self.reify(Statement::Member(var, values), truth),
        }
    }

    /// A membership's truth with no auxiliary, if the bounds settle it or the variable has just two values.
    pub(super) fn member_as_literal(&self, var: IntVar, values: &Domain) -> Option<IntVar> {
        let variables = &self.variables;
        let bounds = variables.bounds(var);
        let Some(FirstRun { run, .. }) = variables.first_run(var, values) else {
            return Some(0.into());
        };
        if run == bounds {
            return Some(1.into());
        }
        if variables.width(var) != 1 {
            return None;
        }

        let is_greater = variables.checked(var - bounds.low as i64).ok()?;
        let is_less = variables.checked(1 - is_greater).ok()?;
        Some(if run.low == bounds.low { is_less } else { is_greater })
    }
}
