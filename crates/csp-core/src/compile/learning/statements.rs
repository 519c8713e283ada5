//! Where each flat constraint is sent, and in which order.

use super::encoder::Encoder;

use crate::flat::{Flat, Function, Global, Reification, Relation, Statement, Sum};
use crate::learning::Lit;
use crate::learning::explained::Connected;
use crate::propagation::limits::StopReason;
use crate::propagators::{self, Connectivity, TabulatedRows, tabulate};
use crate::store::IntVar;

/// The explained propagators compute in 64 bits, so they take no values beyond this. Tasks are added
/// up, so theirs are smaller.
const TAME: i128 = 1 << 58;
const TAME_FOR_TASKS: i128 = 1 << 36;

/// The work of the two passes over a flat constraint, beyond that of its clauses.
const WORK_TO_TIE: usize = 128;
const WORK_TO_POST: usize = 256;

/// Whether presolve has put all that it says into a domain.
fn is_presolved(flat: &Flat) -> bool {
    matches!((&flat.statement, flat.reification), (Statement::Member(..), Reification::Required))
}

impl Encoder {
    /// If there are selectors, each flat constraint is posted on that of its origin.
    pub(super) fn post_all(&mut self, flats: &[Flat], selectors: &[Lit]) -> Result<(), StopReason> {
        let selector = |flat: &Flat| match (flat.defines, flat.reification) {
            (Some(_), Reification::Reified(_)) => Lit::TRUE,
            _ => selectors.get(flat.origin as usize).copied().unwrap_or(Lit::TRUE),
        };
        let mut left = Vec::new();
        for flat in flats {
            self.spend(WORK_TO_TIE)?;
            self.engine.origin = flat.origin;
            let is_settled =
                selector(flat) == Lit::TRUE && (is_presolved(flat) || self.tie_by(flat));
            if !is_settled {
                left.push(flat);
            }
        }
        for flat in left {
            self.spend(WORK_TO_POST)?;
            self.engine.origin = flat.origin;
            self.post(selector(flat), flat.clone())?;
        }
        self.finish_pairs()?;
        self.finish_adapters()?;
        self.spend(0)
    }

    /// Lets a truth be the very literal that it stands for. Returns whether it could.
    fn tie_by(&mut self, flat: &Flat) -> bool {
        let (truth, lit) = match (&flat.statement, flat.reification) {
            (Statement::Member(var, values), Reification::Reified(truth)) => {
                (truth, self.member_literal(*var, values))
            }
            (Statement::Parity(only), Reification::Reified(truth)) if only.len() == 1 => {
                let (truth, other) =
                    if self.is_untied(truth) { (truth, only[0]) } else { (only[0], truth) };
                (truth, Some(self.literal(other)))
            }
            _ => return false,
        };
        lit.map(|lit| self.tie(truth, lit)).is_some()
    }

    fn post(
        &mut self,
        selector: Lit,
        Flat { statement, reification, .. }: Flat,
    ) -> Result<(), StopReason> {
        let (on, truth) = match reification {
            Reification::Required => (selector, 1.into()),
            Reification::Reified(truth) => (selector, truth),
            Reification::Implied(condition) => {
                let condition = self.literal(condition);
                (self.both(selector, condition), 1.into())
            }
        };
        match statement {
            _ if self.engine.trail.is_false(on) || self.engine.is_refuted => {}
            Statement::Clause(vars) => {
                let (literals, truth) = (self.literals(&vars), self.literal(truth));
                literals
                    .iter()
                    .filter(|_| truth != Lit::TRUE)
                    .for_each(|&lit| self.clause(on, [!lit, truth]));
                self.clause(on, literals.into_iter().chain([!truth]));
            }
            Statement::Parity(vars) => {
                let mut literals = self.literals(&vars);
                literals.extend(Some(!self.literal(truth)).filter(|&it| it != Lit::FALSE));
                self.parity(on, literals);
            }
            Statement::Linear(sum, relation) => self.linear(on, sum, relation, truth),
            Statement::Member(var, values) => {
                let [holds, fails] = self.branches(on, truth);
                for (on, values) in [(fails, values.complement()), (holds, values)] {
                    if !self.engine.trail.is_false(on) {
                        self.member(on, var, &values);
                    }
                }
            }
            Statement::Function { function, operands, result } => {
                self.function(on, function, operands, result)
            }
            Statement::Global(global) => {
                let [holds, fails] = self.branches(on, truth);
                let is_whole = (self.engine.trail.is_false(holds)
                    || self.global(holds, &global, true)?)
                    && (self.engine.trail.is_false(fails) || self.global(fails, &global, false)?);
                if !is_whole {
                    self.adapt(on, propagators::of_global(global, false), truth);
                }
            }
            Statement::Propagator(own) => self.adapt(on, vec![dyn_clone::clone_box(&*own)], truth),
        }
        Ok(())
    }

    fn literals(&mut self, vars: &[IntVar]) -> Vec<Lit> {
        vars.iter().map(|&var| self.literal(var)).collect()
    }

    /// The literals on which a reified statement holds, and on which its opposite does.
    fn branches(&mut self, on: Lit, truth: IntVar) -> [Lit; 2] {
        let truth = self.literal(truth);
        [truth, !truth].map(|it| self.both(on, it))
    }

    fn linear(&mut self, on: Lit, sum: Sum, relation: Relation, truth: IntVar) {
        if relation == Relation::AtMost && on == Lit::TRUE && self.value(truth).is_none() {
            let offered = (!self.is_untied(truth)).then(|| self.literal(truth));
            let lit = self.comparison(sum, offered);
            return self.tie(truth, lit);
        }
        let ([holds, fails], is_exact) = (self.branches(on, truth), on == Lit::TRUE);
        for (on, (sum, relation)) in
            [(fails, sum.clone().opposite(relation)), (holds, (sum, relation))]
        {
            match relation {
                _ if self.engine.trail.is_false(on) => {}
                Relation::AtMost => self.at_most_zero(on, &sum),
                Relation::Equal => self.is_zero(on, sum),
                Relation::NotEqual => self.is_not_zero(on, sum, is_exact),
            }
        }
    }

    fn function(&mut self, on: Lit, function: Function, operands: Vec<IntVar>, result: IntVar) {
        let is_tame = self.are_within(TAME, operands.iter().chain([&result]));
        match (function, &operands[..]) {
            (Function::Count(value), _) => self.occurrences(on, &operands, value, [result; 2]),
            (Function::Element, [index, items @ ..]) => {
                self.element(on, *index, items, result, is_tame)
            }
            (Function::Cell { width }, [row, column, cells @ ..]) => {
                self.cell(on, [*row, *column], (cells, width), result, is_tame)
            }
            (Function::Maximum, _) if is_tame => self.maximum(on, &operands, result),
            (Function::Minimum, _) if is_tame => {
                self.maximum(on, &Vec::from_iter(operands.iter().map(|it| -it)), -result)
            }
            (Function::Absolute, &[x]) if is_tame => self.absolute(on, x, result),
            (Function::Product, &[x, y]) if is_tame => self.product(on, x, y, result),
            (Function::Quotient | Function::Remainder, &[x, y]) if is_tame => {
                self.division(on, function, [x, y], result)
            }
            _ => self.adapt_function(on, function, operands, result),
        }
    }

    /// States a global constraint or denies it. Returns false if that is left to an adapter, as any
    /// that is not named here is.
    fn global(
        &mut self,
        on: Lit,
        global: &Global<IntVar>,
        holds: bool,
    ) -> Result<bool, StopReason> {
        let are_within = |limit| self.are_within(limit, global.terms());
        Ok(match global {
            Global::Table { terms, rows, allows } => {
                self.table(on, terms, (0..rows.len()).map(|it| rows.row(it)), *allows == holds)
            }
            Global::Predicate { terms, test } => {
                let table = tabulate(test, terms, &self.variables, &mut self.engine.budget)?;
                table.is_some_and(|TabulatedRows { rows, allows }| {
                    self.table(on, terms, rows.iter().map(|it| &it[..]), allows == holds)
                })
            }
            Global::Lexicographic { first, second, is_strict } => {
                let (first, second) = if holds { (first, second) } else { (second, first) };
                self.lexicographic(on, first, second, *is_strict == holds);
                true
            }
            _ if !holds => false,
            Global::Regular { word, automaton } => self.regular(on, word, automaton),
            Global::Inverse { forward, backward } => self.inverse(on, forward, backward),
            Global::Circuit { next } => self.circuit(on, next, false),
            Global::Subcircuit { next } => self.circuit(on, next, true),
            Global::Routes { next, is_first, fleet } => self.routes(on, next, is_first, fleet),
            Global::Connected { nodes, edges, topology } => {
                let literals = self.literals(&[&nodes[..], edges].concat());
                let rules = Connectivity::new(topology.clone());
                self.engine.add_propagator(on, Connected::new(literals, rules));
                true
            }
            Global::Cardinality { terms, values, leasts, mosts } => {
                let mut quotas = Vec::new();
                for ((&value, &least), most) in values.iter().zip(leasts).zip(mosts.iter()) {
                    quotas.push((value, least, most.map_or(least, IntVar::from)));
                }
                self.cardinality(on, terms, &quotas)
            }
            Global::AllDifferent { terms, level, exception } if are_within(TAME) => {
                self.all_different(on, terms, *level, *exception)
            }
            Global::Disjunctive { starts, durations } if are_within(TAME_FOR_TASKS) => {
                self.cumulative(on, [starts, durations, &[]], 1.into());
                true
            }
            Global::Cumulative { starts, durations, demands, capacity }
                if are_within(TAME_FOR_TASKS) =>
            {
                self.cumulative(on, [starts, durations, demands], *capacity);
                true
            }
            _ => false,
        })
    }
}
