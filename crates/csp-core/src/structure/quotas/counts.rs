//! Reads requirements as counts of options.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::flat::{Flat, Global, Reification, Relation, Statement};
use crate::store::IntVar;
use crate::structure::claims::Claims;
use crate::structure::dataflow::Dataflow;

/// A variable with more values is taken for a number, and no choice.
const MOST_VALUES: u64 = 1 << 10;

/// A requirement that counts options: at most so many are taken, or just so many.
pub(super) struct OptionCount {
    pub(super) requirement: usize,
    pub(super) is_exact: bool,
    pub(super) limit: i64,
    /// Each variable, with the values that count.
    pub(super) counted: Vec<(usize, Vec<i64>)>,
}

impl OptionCount {
    /// The counts that a requirement comes to. There are none unless they say all that it does.
    pub(super) fn all_in(
        requirement: usize,
        flat: &Flat,
        dataflow: &Dataflow,
        claims: &Claims,
    ) -> Vec<Self> {
        match (&flat.statement, flat.reification) {
            (
                Statement::Global(Global::AllDifferent {
                    terms, exception: Some(exception), ..
                }),
                Reification::Required,
            ) => Self::for_each_value(requirement, terms, *exception, dataflow, claims)
                .unwrap_or_default(),
            _ => Vec::from_iter(Self::of(requirement, flat, dataflow, claims)),
        }
    }

    /// At most one of the terms has each value but the exception.
    fn for_each_value(
        requirement: usize,
        terms: &[IntVar],
        exception: i64,
        dataflow: &Dataflow,
        claims: &Claims,
    ) -> Option<Vec<Self>> {
        let mut takers = BTreeMap::<i64, Vec<(usize, Vec<i64>)>>::new();
        let mut variables = FxHashSet::default();
        for &term in terms.iter().filter(|&&term| dataflow.constant_value(term) != Some(exception))
        {
            let view = dataflow.as_view(&dataflow.form_of(term)?)?;
            let variable = view.index();
            let domain = dataflow.variables.declared(variable);
            let is_new = variables.insert(variable);
            if !is_new || !claims.is_available[variable] || domain.size() > MOST_VALUES {
                return None;
            }
            for raw in domain.values().filter(|&raw| view.show(raw) != exception) {
                takers.entry(view.show(raw)).or_default().push((variable, vec![raw]));
            }
        }
        let slot = |counted| Self { requirement, is_exact: false, limit: 1, counted };
        Some(takers.into_values().map(slot).collect())
    }

    fn of(requirement: usize, flat: &Flat, dataflow: &Dataflow, claims: &Claims) -> Option<Self> {
        let (form, is_exact) = match (&flat.statement, flat.reification) {
            (Statement::Linear(sum, relation), Reification::Required)
                if *relation != Relation::NotEqual =>
            {
                (dataflow.form_of_sum(&sum.terms, sum.constant)?, *relation == Relation::Equal)
            }
            (Statement::Clause(literals), Reification::Required) if literals.len() == 2 => {
                (dataflow.form_of_sum(&[(-1, literals[0]), (-1, literals[1])], 1)?, false)
            }
            _ => return None,
        };
        let mut variables = Vec::from_iter(form.variables());
        variables.sort_unstable();
        variables.dedup();

        let mut count = Self { requirement, is_exact, limit: -form.constant, counted: Vec::new() };
        for variable in variables {
            let domain = dataflow.variables.declared(variable);
            if !claims.is_available[variable] || domain.size() > MOST_VALUES {
                return None;
            }
            let parts =
                Vec::from_iter(domain.values().map(|value| (value, form.part_of(variable, value))));
            let least = parts.iter().map(|&(_, part)| part).min()?;
            if parts.iter().any(|&(_, part)| part > least + 1) {
                return None;
            }
            count.limit -= least;
            let values = Vec::from_iter(
                parts.into_iter().filter(|&(_, part)| part > least).map(|(value, _)| value),
            );
            if !values.is_empty() {
                count.counted.push((variable, values));
            }
        }
        (is_exact || count.limit == 1).then_some(count)
    }
}
