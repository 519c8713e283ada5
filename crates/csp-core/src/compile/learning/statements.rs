//! Where each flat constraint is sent, and in which order.

use super::distinct::CountedValue;
use super::encoder::Encoder;
use crate::flat::{Flat, Function, Global, Reification, Relation, Statement, Sum};
use crate::learning::Lit;
use crate::learning::explained::{Connected, Regions};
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

        // Truths are tied first, so that the other constraints find their literals.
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
        let Reification::Reified(truth) = flat.reification else { return false };
        match &flat.statement {
            Statement::Member(var, values) => {
                let Some(lit) = self.member_literal(*var, values) else { return false };
                self.tie(truth, lit);
            }
            Statement::Parity(only) if only.len() == 1 => {
                let [tied, other] =
                    if self.is_untied(truth) { [truth, only[0]] } else { [only[0], truth] };
                let lit = self.literal(other);
                self.tie(tied, lit);
            }
            _ => return false,
        }
        true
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
        if self.engine.trail.is_false(on) || self.engine.is_refuted {
            return Ok(());
        }

        match statement {
            Statement::Clause(vars) => {
                let literals = self.literals(&vars);
                let truth = self.literal(truth);
                if truth != Lit::TRUE {
                    for &lit in &literals {
                        self.clause(on, [!lit, truth]);
                    }
                }
                self.clause(on, literals.into_iter().chain([!truth]));
            }
            Statement::Parity(vars) => {
                let mut literals = self.literals(&vars);
                let truth = self.literal(truth);
                if truth != Lit::TRUE {
                    literals.push(!truth);
                }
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
            Statement::Global(global) => self.reified_global(on, global, truth)?,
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
        [self.both(on, truth), self.both(on, !truth)]
    }

    fn linear(&mut self, on: Lit, sum: Sum, relation: Relation, truth: IntVar) {
        if relation == Relation::AtMost && on == Lit::TRUE && self.value(truth).is_none() {
            let offered = (!self.is_untied(truth)).then(|| self.literal(truth));
            let lit = self.comparison(sum, offered);
            return self.tie(truth, lit);
        }

        let is_exact = on == Lit::TRUE;
        let [holds, fails] = self.branches(on, truth);
        let opposite = sum.clone().opposite(relation);
        for (on, (sum, relation)) in [(fails, opposite), (holds, (sum, relation))] {
            if self.engine.trail.is_false(on) {
                continue;
            }
            match relation {
                Relation::AtMost => self.at_most_zero(on, &sum),
                Relation::Equal => self.is_zero(on, sum),
                Relation::NotEqual => self.is_not_zero(on, sum, is_exact),
            }
        }
    }

    fn function(&mut self, on: Lit, function: Function, operands: Vec<IntVar>, result: IntVar) {
        let is_tame = self.are_within(TAME, operands.iter().chain([&result]));
        match (function, &operands[..]) {
            (Function::Count(value), _) => {
                self.occurrences(on, &operands, CountedValue { value, least: result, most: result })
            }
            (Function::Element, [index, items @ ..]) => {
                self.element(on, *index, items, result, is_tame)
            }
            (Function::Cell { width }, [row, column, cells @ ..]) => {
                self.cell(on, [*row, *column], cells, width, result, is_tame)
            }
            (Function::Maximum, _) if is_tame => self.maximum(on, &operands, result),
            (Function::Minimum, _) if is_tame => {
                self.maximum(on, &Vec::from_iter(operands.iter().map(|var| -var)), -result)
            }
            (Function::Absolute, &[x]) if is_tame => self.absolute(on, x, result),
            (Function::Product, &[x, y]) if is_tame => self.product(on, x, y, result),
            (Function::Quotient | Function::Remainder, &[x, y]) if is_tame => {
                self.division(on, function, [x, y], result)
            }
            _ => self.adapt_function(on, function, operands, result),
        }
    }

    /// If either the constraint or its denial has no form of its own, an adapter takes the whole.
    fn reified_global(
        &mut self,
        on: Lit,
        global: Global<IntVar>,
        truth: IntVar,
    ) -> Result<(), StopReason> {
        let [holds, fails] = self.branches(on, truth);
        for (branch, is_true) in [(holds, true), (fails, false)] {
            if self.engine.trail.is_false(branch) {
                continue;
            }
            let is_posted = self.global(branch, &global, is_true)?;
            if !is_posted {
                self.adapt(on, propagators::of_global(global, false), truth);
                break;
            }
        }
        Ok(())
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
            Global::Table { terms, rows, allows } => self.table(
                on,
                terms,
                (0..rows.len()).map(|number| rows.row(number)),
                *allows == holds,
            ),
            Global::Predicate { terms, test } => {
                let table = tabulate(test, terms, &self.variables, &mut self.engine.budget)?;
                let Some(TabulatedRows { rows, allows }) = table else { return Ok(false) };
                self.table(on, terms, rows.iter().map(|row| &row[..]), allows == holds)
            }
            Global::Lexicographic { first, second, is_strict } => {
                let [first, second] = if holds { [first, second] } else { [second, first] };
                self.lexicographic(on, first, second, *is_strict == holds);
                true
            }
            _ if !holds => false,
            Global::Regular { word, automaton } => self.regular(on, word, automaton),
            Global::Inverse { forward, backward } => self.inverse(on, forward, backward),
            Global::Circuit { next } => self.circuit(on, next, false),
            Global::Subcircuit { next } => self.circuit(on, next, true),
            Global::Routes { next, is_first, fleet } => self.routes(on, next, is_first, fleet),
            Global::Connected { nodes, edges, limit, topology } if are_within(TAME) => {
                let literals = self.literals(&[&nodes[..], edges].concat());
                let limit = limit.map(|&most| self.view(most));
                let rules = Connectivity::new(topology.clone());
                self.engine.add_propagator(on, Connected::new(literals, limit, rules));
                true
            }
            Global::Regions { edges, sizes, topology } if are_within(TAME) => {
                let joins = self.literals(edges);
                let sizes = sizes.iter().map(|&size| self.view(size)).collect();
                self.engine.add_propagator(on, Regions::new(joins, sizes, topology.clone()));
                true
            }
            Global::Cardinality { terms, values, leasts, mosts } => {
                let mut quotas = Vec::new();
                for ((&value, &least), most) in values.iter().zip(leasts).zip(mosts.iter()) {
                    quotas.push(CountedValue {
                        value,
                        least,
                        most: most.map_or(least, IntVar::from),
                    });
                }
                self.cardinality(on, terms, &quotas)
            }
            Global::AllDifferent { terms, level, exception } if are_within(TAME) => {
                self.all_different(on, terms, *level, *exception)
            }
            Global::Disjunctive { starts, durations } if are_within(TAME_FOR_TASKS) => {
                self.cumulative(on, starts, durations, &[], 1.into());
                true
            }
            Global::Cumulative { starts, durations, demands, capacity }
                if are_within(TAME_FOR_TASKS) =>
            {
                self.cumulative(on, starts, durations, demands, *capacity);
                true
            }
            _ => false,
        })
    }
}
