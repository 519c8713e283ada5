//! Sets aside the constraints on two small variables whose flat form would prune less than fully, as that of
//! `y == x * x` does. Depth-first search gets a table for each, and never sees its auxiliaries. Whoever else
//! needs them [expands](super::Flattening::expanded) them.

use smallvec::SmallVec;

use super::flattener::{BinaryConstraint, Flattener};
use super::size::expansion;
use crate::flat::fault::Fault;
use crate::flat::global::tuple_count;
use crate::flat::{Argument, Function, Global, Variables};
use crate::model::syntax::{Call, Comparator, Connective, Leaf, Logic};
use crate::model::{Constraint, Expr, all};
use crate::store::IntVar;

/// The most pairs of values of one constraint. Each is evaluated to make its table.
const MOST_PAIRS: u64 = 1 << 12;
/// A longer constraint is not looked into, which bounds the time to survey it and to evaluate it for each pair.
const MOST_SYMBOLS: usize = 200;

impl Flattener {
    /// As [`require`](Self::require), but what is set aside is not flattened, so its mistakes are not found.
    pub(crate) fn require_or_set_aside(
        &mut self,
        constraint: &Constraint,
        position: usize,
    ) -> Result<(), Fault> {
        let rest = self.set_aside(constraint, position as u32);
        self.require(rest.as_ref().unwrap_or(constraint), position)
    }

    /// Returns what is left, or `None` if that is all of it. The parts of `&` are separate constraints.
    fn set_aside(&mut self, constraint: &Constraint, origin: u32) -> Option<Constraint> {
        if self.room_to_tabulate == 0 {
            return None;
        }
        match self.whole_or_decomposed(&constraint.logic) {
            Logic::Join(Connective::And, parts) => return self.set_aside_parts(parts, origin),
            Logic::Global(call) if expansion(&call.global) >= self.least_to_keep_whole => {
                return None;
            }
            Logic::Compare(left, _, right) if is_on_one_view([left, right]) => return None,
            _ => {}
        }
        let vars = Survey::pair_to_tabulate(constraint, &self.variables)?;
        let pairs = tuple_count(&vars, &self.variables);
        self.room_to_tabulate = self.room_to_tabulate.saturating_sub(pairs);
        self.binary_constraints.push(BinaryConstraint {
            constraint: constraint.clone(),
            vars,
            origin,
        });
        Some(Constraint::constant(true))
    }

    fn set_aside_parts(&mut self, parts: &[Constraint], origin: u32) -> Option<Constraint> {
        self.room_to_tabulate = self.room_to_tabulate.saturating_sub(parts.len() as u64);
        let mut left: Option<Vec<Constraint>> = None;
        for (place, part) in parts.iter().enumerate() {
            if let Some(rest) = self.set_aside(part, origin) {
                left.get_or_insert_with(|| parts.to_vec())[place] = rest;
            }
        }
        left.map(all)
    }
}

/// Whether a comparison is of a variable with a constant, as a clue is. That saves a survey.
fn is_on_one_view([left, right]: [&Expr; 2]) -> bool {
    matches!(left.terms.only(), Some((_, Leaf::Var(_)))) && right.terms.is_empty()
}

/// What a constraint is made of. Each method gives `None` once it has too many variables or symbols.
struct Survey<'a> {
    variables: &'a Variables,
    scope: SmallVec<[IntVar; 2]>,
    symbols: usize,
    /// Whether its propagators may leave a value that has no partner.
    is_weak: bool,
}

impl<'a> Survey<'a> {
    fn pair_to_tabulate(constraint: &Constraint, variables: &'a Variables) -> Option<[IntVar; 2]> {
        let mut survey = Self { variables, scope: SmallVec::new(), symbols: 0, is_weak: false };
        survey.constraint(constraint)?;
        let pair = survey.scope.into_inner().ok()?;
        (survey.is_weak && tuple_count(&pair, variables) <= MOST_PAIRS).then_some(pair)
    }

    fn variable(&mut self, var: IntVar) -> Option<()> {
        self.variables.checked(var).ok()?;
        if self.scope.contains(&var.underlying()) {
            self.is_weak = true;
        } else if !var.is_constant() {
            if self.scope.len() == 2 {
                return None;
            }
            self.scope.push(var.underlying());
        }
        Some(())
    }

    fn count_symbols(&mut self, symbols: usize) -> Option<()> {
        self.symbols += symbols;
        if self.symbols <= MOST_SYMBOLS { Some(()) } else { None }
    }

    fn constraint(&mut self, constraint: &Constraint) -> Option<()> {
        self.count_symbols(1)?;
        match constraint.logic.decomposed() {
            Logic::Literal(var) => self.variable(*var),
            Logic::Compare(left, comparison, right) => {
                // An equation with weights prunes only bounds.
                let is_weighted =
                    |side: &Expr| side.terms.iter().any(|(weight, _)| weight.unsigned_abs() != 1);
                self.expression(left)?;
                self.expression(right)?;
                self.is_weak |= matches!(comparison, Comparator::Equal | Comparator::NotEqual)
                    && [left, right].into_iter().any(is_weighted);
                Some(())
            }
            Logic::Member(expr, _) => self.operand(expr),
            Logic::Global(call) => self.global(&call.global),
            Logic::Not(inner) => self.constraint(inner),
            Logic::Join(_, parts) => self.constraints(parts),
            Logic::Implies(parts) | Logic::Iff(parts) => self.constraints(parts),
            Logic::Propagator(..) | Logic::Faulty(_) => None,
        }
    }

    fn constraints(&mut self, parts: &[Constraint]) -> Option<()> {
        for part in parts {
            self.constraint(part)?;
        }
        Some(())
    }

    fn global(&mut self, global: &Global<Expr>) -> Option<()> {
        if matches!(global, Global::Predicate { .. }) {
            return None;
        }
        // A global constraint inside another may be false, and is then only checked.
        let is_inner = self.symbols > 1;
        let is_strong = matches!(global, Global::Table { .. } | Global::AllDifferent { .. });
        self.is_weak |= is_inner || !is_strong;

        for argument in global.arguments() {
            match argument {
                Argument::Terms(terms) => terms.iter().try_for_each(|term| self.operand(term))?,
                Argument::Constants(constants) => self.count_symbols(constants.len())?,
            }
        }
        Some(())
    }

    /// Any operand but a view gets an auxiliary, to which a sum passes only its bounds.
    fn operand(&mut self, expr: &Expr) -> Option<()> {
        let is_view = expr.terms.is_empty() || matches!(expr.terms.only(), Some((1 | -1, _)));
        self.is_weak |= !is_view;
        self.expression(expr)
    }

    fn expression(&mut self, expr: &Expr) -> Option<()> {
        if let Some((_, &Leaf::Var(var))) = expr.terms.only() {
            self.count_symbols(2)?;
            return self.variable(var);
        }
        self.count_symbols(1 + expr.terms.len())?;
        for (_, leaf) in expr.terms.iter() {
            match leaf {
                Leaf::Var(var) => self.variable(*var)?,
                Leaf::Call(call) => self.call(call)?,
            }
        }
        Some(())
    }

    fn call(&mut self, call: &Call) -> Option<()> {
        match call {
            Call::Function(function, operands) => {
                self.is_weak |= !matches!(function, Function::Absolute | Function::Element);
                for operand in operands {
                    self.operand(operand)?;
                }
                Some(())
            }
            Call::Truth(constraint) => self.constraint(constraint),
            Call::Faulty(_) => None,
        }
    }
}
