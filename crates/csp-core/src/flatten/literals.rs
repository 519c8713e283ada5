//! What is said of literals and of single variables. Each returns its truth, which is the one that
//! was given if there is one.

use smallvec::smallvec;

use super::flattener::{Flattener, Truth, opposite, stated};
use crate::domain::Domain;
use crate::flat::{Literals, Statement};
use crate::store::IntVar;

impl Flattener {
    pub(super) fn conjunction(&mut self, literals: Vec<IntVar>, truth: Truth) -> IntVar {
        1 - self.clause(literals.into_iter().map(|it| 1 - it).collect(), opposite(truth))
    }

    pub(super) fn clause(&mut self, mut literals: Literals, truth: Truth) -> IntVar {
        literals.retain(|it| !it.is_constant() || it.offset() == 1);
        match literals[..] {
            [] => self.known(false, truth),
            [only] => self.literal(only, truth),
            _ if literals.iter().any(|it| it.is_constant()) => self.known(true, truth),
            _ => self.reify(Statement::Clause(literals), truth),
        }
    }

    /// A truth that no variable affects.
    pub(super) fn known(&mut self, holds: bool, truth: Truth) -> IntVar {
        match truth {
            Some(literal) if !literal.is_constant() => _ = self.literal(literal, stated(holds)),
            _ if truth == stated(!holds) => {
                _ = self.reify(Statement::Clause(smallvec![]), stated(true))
            }
            _ => {}
        }
        truth.unwrap_or(i64::from(holds).into())
    }

    pub(super) fn literal(&mut self, literal: IntVar, truth: Truth) -> IntVar {
        match truth {
            None => literal,
            Some(truth) if truth.is_constant() => {
                self.member(literal, [truth.offset()].into(), stated(true));
                truth
            }
            Some(_) => self.reify(Statement::Parity(smallvec![literal]), truth),
        }
    }

    pub(super) fn member(&mut self, var: IntVar, values: Domain, truth: Truth) -> IntVar {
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

    /// Its truth with no auxiliary, if the bounds settle it or the variable has just two values.
    pub(super) fn member_as_literal(&self, var: IntVar, values: &Domain) -> Option<IntVar> {
        let (variables, bounds) = (&self.variables, self.variables.bounds(var));
        match variables.first_run(var, values) {
            None => Some(0.into()),
            Some((run, _)) if run == bounds => Some(1.into()),
            Some((run, _)) if variables.width(var) == 1 => {
                let is_greater = variables.checked(var - bounds.low as i64).ok()?;
                let is_less = variables.checked(1 - is_greater).ok()?;
                Some(if run.low == bounds.low { is_less } else { is_greater })
            }
            Some(_) => None,
        }
    }
}
