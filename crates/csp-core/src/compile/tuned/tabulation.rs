//! Makes a constraint on two small variables arc consistent, however it is written. Where its own
//! propagators would prune less, as for `y == x * x`, it becomes a table.

use smallvec::SmallVec;

use crate::flat::{Function, Global, Variables};
use crate::flatten::CHECKED;

use crate::model::evaluate::{Evaluator, NoValue};
use crate::model::syntax::{Call, Comparator, Connective, Leaf, Logic};
use crate::model::{Constraint, Expr, all, globals};
use crate::propagation::limits::{Clock, StopReason};
use crate::store::{IntVar, Layouts};

/// The most pairs of values of one constraint, and the most pairs and parts of `&` in a whole model.
const MOST_PAIRS: u64 = 1 << 12;
const MOST_IN_ALL: u64 = 1 << 18;
/// A longer constraint is not looked into.
const MOST_SYMBOLS: usize = 200;

pub(crate) struct Tabulator {
    room: u64,
    /// What the evaluator reads, once one is needed.
    scratch: Option<(Layouts, Vec<i64>)>,
}

impl Tabulator {
    pub(crate) fn new() -> Self {
        Self { room: MOST_IN_ALL, scratch: None }
    }

    /// Whether it might [`rewrite`](Self::rewrite) a constraint. It takes of the room for looking.
    pub(crate) fn may_rewrite(&mut self, constraint: &Constraint, variables: &Variables) -> bool {
        self.room = self.room.saturating_sub(1);
        match &*constraint.logic {
            _ if self.room == 0 => false,
            Logic::Join(Connective::And, parts) => {
                parts.iter().any(|it| self.may_rewrite(it, variables))
            }
            _ => Survey::pair_to_tabulate(constraint, variables).is_some(),
        }
    }

    /// `None` if it stays as it is. The parts of `&` are separate constraints.
    pub(super) fn rewrite(
        &mut self,
        constraint: &Constraint,
        variables: &Variables,
        clock: &mut Clock,
    ) -> Result<Option<Constraint>, StopReason> {
        if self.room == 0 {
            return Ok(None);
        } else if let Logic::Join(Connective::And, parts) = &*constraint.logic {
            self.room = self.room.saturating_sub(parts.len() as u64);
            let tables = parts.iter().map(|it| self.rewrite(it, variables, clock));
            let tables: Vec<_> = tables.collect::<Result<_, _>>()?;
            let each = tables.iter().zip(parts).map(|(table, part)| table.as_ref().unwrap_or(part));
            return Ok(tables.iter().any(Option::is_some).then(|| all(each)));
        }
        let Some([x, y]) = Survey::pair_to_tabulate(constraint, variables) else { return Ok(None) };
        let [xs, ys] = [x, y].map(|it| variables.declared(it.index()));
        self.room = self.room.saturating_sub(xs.size() * ys.size());
        let (layouts, values) =
            self.scratch.get_or_insert_with(|| (variables.layouts(), vec![0; variables.len()]));
        let mut rows = Vec::new();
        for pair in xs.values().flat_map(|a| ys.values().map(move |b| [a, b])) {
            [values[x.index()], values[y.index()]] = pair;
            match Evaluator::new(layouts, values, clock).holds(constraint) {
                Err(NoValue::Stopped(reason)) => return Err(reason),
                holds => rows.extend(holds.expect(CHECKED).then_some(pair)),
            }
        }
        Ok(Some(globals::table([x, y], rows)))
    }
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
        survey.scope.into_inner().ok().filter(|_| survey.is_weak)
    }

    fn variable(&mut self, var: IntVar) -> Option<()> {
        if self.scope.contains(&var.underlying()) {
            self.is_weak = true;
        } else if !var.is_constant() {
            (self.scope.len() < 2).then(|| self.scope.push(var.underlying()))?;
        }
        let sizes = self.scope.iter().map(|it| self.variables.declared(it.index()).size());
        (sizes.fold(1, u64::saturating_mul) <= MOST_PAIRS).then_some(())
    }

    fn count_symbols(&mut self, symbols: usize) -> Option<()> {
        self.symbols += symbols;
        (self.symbols <= MOST_SYMBOLS).then_some(())
    }

    fn constraint(&mut self, constraint: &Constraint) -> Option<()> {
        self.count_symbols(1)?;
        match &*constraint.logic {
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
            Logic::Global(call) => {
                let is_strong =
                    matches!(call.global, Global::Table { .. } | Global::AllDifferent { .. });
                // One that may be false is only checked.
                self.is_weak |= !is_strong || self.symbols > 1;
                let is_built_in = !matches!(call.global, Global::Predicate(_));
                is_built_in
                    .then(|| call.lists.iter().flatten().try_for_each(|it| self.operand(it)))?
            }
            Logic::Not(inner) => self.constraint(inner),
            Logic::Join(_, parts) => parts.iter().try_for_each(|it| self.constraint(it)),
            Logic::Implies(parts) | Logic::Iff(parts) => {
                parts.iter().try_for_each(|it| self.constraint(it))
            }
            Logic::Propagator(..) | Logic::Faulty(_) => None,
        }
    }

    /// Any but a view gets an auxiliary, to which a sum passes only its bounds.
    fn operand(&mut self, expr: &Expr) -> Option<()> {
        self.is_weak |=
            !expr.terms.is_empty() && expr.terms.only().is_none_or(|it| it.0.unsigned_abs() != 1);
        self.expression(expr)
    }

    fn expression(&mut self, expr: &Expr) -> Option<()> {
        self.count_symbols(1 + expr.terms.len())?;
        expr.terms.iter().try_for_each(|(_, leaf)| match leaf {
            Leaf::Var(var) => self.variable(*var),
            Leaf::Call(call) => match &**call {
                Call::Function(function, operands) => {
                    self.is_weak |= !matches!(function, Function::Absolute | Function::Element);
                    operands.iter().try_for_each(|it| self.operand(it))
                }
                Call::Truth(constraint) => self.constraint(constraint),
                Call::Faulty(_) => None,
            },
        })
    }
}
