//! One constraint of the flat form.

use smallvec::SmallVec;

use super::Variables;
use super::{Function, Global, Relation, Sum};
use crate::domain::Domain;
use crate::domain::interval::Interval;
use crate::propagation::propagator::SharedPropagator;
use crate::store::IntVar;

/// Each is a variable, a view or a constant that is 0 or 1. Its negation is `1 - literal`.
pub(crate) type Literals = SmallVec<[IntVar; 4]>;

#[derive(Clone, Debug)]
pub(crate) struct Flat {
    pub(crate) statement: Statement,
    pub(crate) reification: Reification,
    /// The position of the user's constraint that it comes from.
    pub(crate) origin: u32,
    /// The auxiliary variable that it determines from earlier ones: its truth, a function's result,
    /// or the last term of an equation, whose weight is -1.
    pub(crate) defines: Option<IntVar>,
}

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    /// At least one is true.
    Clause(Literals),
    /// An odd number are true.
    Parity(Literals),
    /// A comparison of a sum with 0. There are at least two terms.
    Linear(Sum, Relation),
    Member(IntVar, Domain),
    /// The function of the operands is defined, and equals the result. It is always required.
    Function {
        function: Function,
        operands: Vec<IntVar>,
        result: IntVar,
    },
    Global(Global<IntVar>),
    Propagator(SharedPropagator),
}

/// The reification context: what is asked of a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reification {
    Required,
    /// It holds if the literal is true.
    Implied(IntVar),
    /// It holds exactly when the literal is true. The constant 0 denies it.
    Reified(IntVar),
}

impl Reification {
    pub(crate) fn literal(self) -> Option<IntVar> {
        match self {
            Self::Required => None,
            Self::Implied(literal) | Self::Reified(literal) => Some(literal),
        }
    }
}

impl Statement {
    /// Shows all that it names, with repeats and constants. A user's propagator names none.
    pub(crate) fn visit_views(&self, visit: &mut dyn FnMut(IntVar)) {
        let mut visit_all = |views: &[IntVar]| {
            for &view in views {
                visit(view);
            }
        };
        match self {
            Self::Clause(literals) | Self::Parity(literals) => visit_all(literals),
            Self::Linear(sum, _) => {
                for &(_, var) in &sum.terms {
                    visit_all(&[var]);
                }
            }
            Self::Member(var, _) => visit_all(&[*var]),
            Self::Function { operands, result, .. } => {
                visit_all(operands);
                visit_all(&[*result]);
            }
            Self::Global(global) => {
                for list in global.lists() {
                    visit_all(list);
                }
            }
            Self::Propagator(_) => {}
        }
    }

    /// The same as a list, without the constants.
    pub(crate) fn views(&self) -> Vec<IntVar> {
        let mut views = Vec::new();
        self.visit_views(&mut |view| {
            if !view.is_constant() {
                views.push(view);
            }
        });
        views
    }
}

/// An estimate of the work of reading or compiling a constraint, for each variable that it names.
const WORK_FOR_A_MENTION: usize = 64;

impl Flat {
    /// The literals, if it is an equation that requires just one of them to be true.
    pub(crate) fn as_exactly_one(&self, variables: &Variables) -> Option<Vec<IntVar>> {
        let (Statement::Linear(sum, Relation::Equal), Reification::Required) =
            (&self.statement, self.reification)
        else {
            return None;
        };
        let boolean = Interval::new(0, 1);
        let is_literal = |&(weight, var): &(i128, IntVar)| {
            weight.abs() == 1 && boolean.join(variables.bounds(var)) == boolean
        };
        if !sum.terms.iter().all(is_literal) {
            return None;
        }
        // With this sign, and with each literal false, the sum has this value.
        let least = |sign: i128| {
            let negative = sum.terms.iter().filter(|&&(weight, _)| weight != sign).count();
            sign * sum.constant - negative as i128
        };
        let sign = [1, -1].into_iter().find(|&sign| least(sign) == -1)?;
        let literal = |&(weight, var): &(i128, IntVar)| if weight == sign { var } else { 1 - var };
        Some(sum.terms.iter().map(literal).collect())
    }

    /// The origin of what no constraint of the user's states.
    pub(crate) const NO_ORIGIN: u32 = u32::MAX;

    pub(crate) fn work_to_read(&self) -> usize {
        WORK_FOR_A_MENTION * self.size()
    }

    /// About how many variables it names.
    pub(crate) fn size(&self) -> usize {
        1 + match &self.statement {
            Statement::Clause(literals) | Statement::Parity(literals) => literals.len(),
            Statement::Linear(sum, _) => sum.terms.len(),
            Statement::Function { operands, .. } => operands.len(),
            Statement::Global(global) => global.size(),
            Statement::Member(..) | Statement::Propagator(_) => 1,
        }
    }

    /// Whether it reads any of the variables whose indices are sought. A user's propagator may read any.
    pub(crate) fn may_read(&self, is_sought: impl Fn(usize) -> bool) -> bool {
        let is_sought = |var: &IntVar| is_sought(var.index());
        if let Reification::Implied(literal) | Reification::Reified(literal) = &self.reification
            && is_sought(literal)
        {
            return true;
        }
        match &self.statement {
            Statement::Clause(literals) | Statement::Parity(literals) => {
                literals.iter().any(is_sought)
            }
            Statement::Linear(sum, _) => sum.terms.iter().any(|(_, var)| is_sought(var)),
            Statement::Member(var, _) => is_sought(var),
            Statement::Function { operands, result, .. } => {
                operands.iter().chain([result]).any(is_sought)
            }
            Statement::Global(global) => global.lists().any(|list| list.iter().any(is_sought)),
            Statement::Propagator(_) => true,
        }
    }
}
