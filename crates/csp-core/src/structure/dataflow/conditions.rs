//! A requirement as clauses of simple conditions, whether it was spelled with `|`, `implies`, `&` or `max`.

use super::{Dataflow, Form};
use crate::domain::Domain;
use crate::flat::{Flat, Function, Reification, Statement, raw_values};
use crate::store::IntVar;

/// Logic that nests deeper is not read.
const DEEPEST: usize = 4;
/// A disjunction of conjunctions is multiplied out to at most this many clauses.
const MOST_CLAUSES: usize = 8;
/// No structure has a longer clause.
const LONGEST_CLAUSE: usize = 8;

#[derive(Clone, Debug)]
pub(crate) enum Condition {
    /// The variable has one of these values, which are all in its domain.
    Within { variable: usize, values: Domain },
    /// The form is at most 0.
    AtMost(Form),
    /// The form is 0.
    Equal(Form),
}

/// Each clause has a condition that holds.
type ConditionClauses = Vec<Vec<Condition>>;

impl Dataflow {
    /// `None` if the requirement has a part that is no such condition.
    pub(crate) fn clauses(&self, flat: &Flat) -> Option<ConditionClauses> {
        match flat.reification {
            Reification::Required => self.clauses_of_statement(&flat.statement, true, DEEPEST),
            Reification::Implied(literal) => either(
                self.clauses_of_literal(1 - literal, DEEPEST)?,
                &self.clauses_of_statement(&flat.statement, true, DEEPEST)?,
            ),
            Reification::Reified(truth) => {
                let truth = self.constant_value(truth)? == 1;
                self.clauses_of_statement(&flat.statement, truth, DEEPEST)
            }
        }
    }

    fn clauses_of_literal(&self, literal: IntVar, depth: usize) -> Option<ConditionClauses> {
        if let Some(Flat { statement, reification: Reification::Reified(truth), .. }) =
            self.definition(literal.index())
        {
            let is_positive = literal.is_negated() == truth.is_negated();
            return self.clauses_of_statement(statement, is_positive, depth.checked_sub(1)?);
        }
        self.clauses_of_membership(&self.form_of(literal)?, &[1].into(), depth)
    }

    fn clauses_of_statement(
        &self,
        statement: &Statement,
        truth: bool,
        depth: usize,
    ) -> Option<ConditionClauses> {
        match statement {
            Statement::Clause(literals) if literals.len() > LONGEST_CLAUSE => None,
            Statement::Clause(literals) if truth => {
                let mut clauses = vec![Vec::new()];
                for &literal in literals {
                    clauses = either(clauses, &self.clauses_of_literal(literal, depth)?)?;
                }
                Some(clauses)
            }
            Statement::Clause(literals) => {
                let mut clauses = Vec::new();
                for &literal in literals {
                    clauses.extend(self.clauses_of_literal(1 - literal, depth)?);
                }
                Some(clauses)
            }
            Statement::Linear(sum, relation) => {
                let values = relation.solutions(1, 0);
                let values = if truth { values } else { values.complement() };
                let form = self.form_of_sum(&sum.terms, sum.constant)?;
                self.clauses_of_membership(&form, &values, depth)
            }
            Statement::Member(view, values) => {
                let values = if truth { values.clone() } else { values.complement() };
                self.clauses_of_membership(&self.form_of(*view)?, &values, depth)
            }
            _ => None,
        }
    }

    /// The form has one of the values.
    fn clauses_of_membership(
        &self,
        form: &Form,
        values: &Domain,
        depth: usize,
    ) -> Option<ConditionClauses> {
        if let Some(value) = form.as_constant() {
            return Some(if values.contains(value) { Vec::new() } else { vec![Vec::new()] });
        }
        if let Some(variable) = form.root().filter(|&root| self.definition(root).is_none()) {
            let domain = self.variables.declared(variable);
            let values = self.values_giving(form, values)?;
            return Some(match values.size() {
                0 => vec![Vec::new()],
                size if size == domain.size() => Vec::new(),
                _ => vec![vec![Condition::Within { variable, values }]],
            });
        }

        let &[run] = values.runs() else { return None };
        let less = |limit: i64| form.clone().plus(-1, &Form::of_constant(limit), &self.variables);
        if run.first == run.last {
            return Some(vec![vec![Condition::Equal(less(run.first)?)]]);
        }
        let range = form.range(&self.variables);
        let mut clauses = Vec::new();
        if range.high > run.last.into() {
            clauses.extend(self.clauses_at_most_zero(less(run.last)?, depth)?);
        }
        if range.low < run.first.into() {
            let shortfall = Form::of_constant(run.first).plus(-1, form, &self.variables)?;
            clauses.extend(self.clauses_at_most_zero(shortfall, depth)?);
        }
        Some(clauses)
    }

    /// A bound on a maximum is one on each of its operands.
    fn clauses_at_most_zero(&self, form: Form, depth: usize) -> Option<ConditionClauses> {
        let maximum = form
            .terms
            .iter()
            .filter(|term| term.weight == 1)
            .find_map(|term| Some((term.variable, self.operands_of_maximum(term.variable)?)));
        let Some((variable, operands)) = maximum.filter(|_| depth > 0) else {
            return Some(vec![vec![Condition::AtMost(form)]]);
        };
        let rest = form.without_term(variable);
        let mut clauses = Vec::new();
        for operand in operands {
            let part = operand.plus(1, &rest, &self.variables)?;
            clauses.extend(self.clauses_of_membership(&part, &(i64::MIN..=0).into(), depth - 1)?);
        }
        Some(clauses)
    }

    /// The forms of which a variable is the greatest, if it is defined so.
    pub(crate) fn operands_of_maximum(&self, variable: usize) -> Option<Vec<Form>> {
        match &self.definition(variable)?.statement {
            Statement::Function { function: Function::Maximum, operands, result }
                if !result.is_negated() =>
            {
                let shift = -i128::from(result.offset());
                operands.iter().map(|&operand| self.form_of_sum(&[(1, operand)], shift)).collect()
            }
            _ => None,
        }
    }

    /// The values of a form's only variable for which the form has one of the `wanted`. `None` if there are
    /// too many to try.
    fn values_giving(&self, form: &Form, wanted: &Domain) -> Option<Domain> {
        /// As many as the longest list that a successor is likely to look up.
        const MOST_TO_TRY: u64 = 1 << 16;

        let domain = self.variables.declared(form.root()?);
        if let Some(view) = self.as_view(form) {
            return Some(domain.without(&raw_values(view, wanted).complement()));
        }
        let is_wanted = |&value: &i64| wanted.contains(form.value(|_| value));
        (domain.size() <= MOST_TO_TRY).then(|| domain.values().filter(is_wanted).collect())
    }
}

/// The clauses of a disjunction, given those of its two parts.
fn either(one: ConditionClauses, other: &ConditionClauses) -> Option<ConditionClauses> {
    if one.len().min(other.len()) > 1 && one.len() * other.len() > MOST_CLAUSES {
        return None;
    }
    let mut clauses = Vec::new();
    for first in one {
        for second in other {
            let mut clause = first.clone();
            for condition in second {
                add_alternative(&mut clause, condition);
            }
            clauses.push(clause);
        }
    }
    Some(clauses)
}

/// Conditions on one variable become one.
fn add_alternative(clause: &mut Vec<Condition>, condition: &Condition) {
    for known in clause.iter_mut() {
        if let Condition::Within { variable: own, values: own_values } = known
            && let Condition::Within { variable, values } = condition
            && own == variable
        {
            *own_values = own_values.clone().union(values.clone());
            return;
        }
    }
    clause.push(condition.clone());
}
