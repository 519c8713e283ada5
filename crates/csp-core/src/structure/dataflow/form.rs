//! A sum of weighted variables and of functions of single variables.

use std::ops::RangeInclusive;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use crate::domain::interval::Interval;
use crate::flat::Variables;
use crate::sorting;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FormTerm {
    pub(crate) variable: usize,
    pub(crate) weight: i64,
}

/// A function of one variable, which is 0 but for the values from `first` on that have a result.
#[derive(Clone, Debug)]
pub(crate) struct ValueTable {
    pub(crate) variable: usize,
    pub(crate) first: i64,
    pub(crate) results: Arc<[i64]>,
}

impl ValueTable {
    #[inline]
    pub(crate) fn at(&self, value: i64) -> i64 {
        let place = usize::try_from(value.wrapping_sub(self.first) as u64).unwrap_or(usize::MAX);
        self.results.get(place).copied().unwrap_or(0)
    }

    /// The values that have a result.
    pub(crate) fn window(&self) -> RangeInclusive<i64> {
        self.first..=self.first + (self.results.len() as i64 - 1)
    }

    /// `None` if all the results are 0.
    pub(super) fn trimmed(variable: usize, first: i64, results: &[i64]) -> Option<Self> {
        let start = results.iter().position(|&result| result != 0)?;
        let end = results.iter().rposition(|&result| result != 0)?;
        Some(Self { variable, first: first + start as i64, results: results[start..=end].into() })
    }

    fn times(&self, factor: i64) -> Option<Self> {
        if factor == 1 {
            return Some(self.clone());
        }
        let mut results = Vec::with_capacity(self.results.len());
        for result in self.results.iter() {
            results.push(result.checked_mul(factor)?);
        }
        Some(Self { results: results.into(), ..*self })
    }

    /// Over the variable's domain.
    fn range(&self, variables: &Variables) -> Interval {
        let domain = variables.declared(self.variable);
        let mut range = Interval::new(i64::MAX, i64::MIN);
        let mut values_inside = 0;
        for value in self.window().filter(|&value| domain.contains(value)) {
            range = range.join(Interval::new(self.at(value), self.at(value)));
            values_inside += 1;
        }
        if values_inside < domain.size() { range.join(Interval::new(0, 0)) } else { range }
    }
}

/// The tables of one variable are added up unless their windows are further apart than this.
const WIDEST_GAP: u64 = 1 << 12;
/// No form is larger, so that a few can be added without overflow.
const LARGEST: i128 = 1 << 60;

/// Terms and tables are in the order of their variables. A method gives `None` if a number would be too large.
#[derive(Clone, Debug, Default)]
pub(crate) struct Form {
    pub(crate) constant: i64,
    pub(crate) terms: SmallVec<[FormTerm; 2]>,
    pub(crate) tables: SmallVec<[ValueTable; 1]>,
}

impl Form {
    pub(crate) fn of_constant(constant: i64) -> Self {
        Self { constant, ..Self::default() }
    }

    pub(crate) fn of_variable(variable: usize) -> Self {
        Self { terms: smallvec![FormTerm { variable, weight: 1 }], ..Self::default() }
    }

    /// How many terms and tables it has.
    pub(crate) fn len(&self) -> usize {
        self.terms.len() + self.tables.len()
    }

    pub(crate) fn as_constant(&self) -> Option<i64> {
        (self.len() == 0).then_some(self.constant)
    }

    /// The variable, if the form is that plus a constant.
    pub(crate) fn as_shifted(&self) -> Option<usize> {
        match self.terms[..] {
            [FormTerm { variable, weight: 1 }] if self.tables.is_empty() => Some(variable),
            _ => None,
        }
    }

    /// A variable may come more than once.
    pub(crate) fn variables(&self) -> impl Iterator<Item = usize> {
        let of_tables = self.tables.iter().map(|table| table.variable);
        self.terms.iter().map(|term| term.variable).chain(of_tables)
    }

    /// The variable that it depends on, if there is just one.
    pub(crate) fn root(&self) -> Option<usize> {
        let first = self.variables().next()?;
        self.variables().all(|variable| variable == first).then_some(first)
    }

    /// Its value, given its variables'.
    pub(crate) fn value(&self, value_of: impl Fn(usize) -> i64) -> i64 {
        let mut total = self.constant;
        for term in &self.terms {
            total += term.weight * value_of(term.variable);
        }
        for table in &self.tables {
            total += table.at(value_of(table.variable));
        }
        total
    }

    /// What one variable adds when it has a value.
    pub(crate) fn part_of(&self, variable: usize, value: i64) -> i64 {
        let first_table = self.tables.partition_point(|table| table.variable < variable);
        let tables = self.tables[first_table..].iter();
        let own_tables = tables.take_while(|table| table.variable == variable);
        self.weight_of(variable) * value + own_tables.map(|table| table.at(value)).sum::<i64>()
    }

    pub(crate) fn weight_of(&self, variable: usize) -> i64 {
        let found = self.terms.binary_search_by_key(&variable, |term| term.variable);
        found.map_or(0, |position| self.terms[position].weight)
    }

    /// The form less its term for a variable.
    pub(crate) fn without_term(&self, variable: usize) -> Self {
        let mut rest = self.clone();
        rest.terms.retain(|term| term.variable != variable);
        rest
    }

    /// The result must be [merged](Self::merged) afterwards.
    pub(super) fn add(&mut self, factor: i64, other: &Self) -> Option<()> {
        self.constant = self.constant.checked_add(other.constant.checked_mul(factor)?)?;
        for &FormTerm { variable, weight } in &other.terms {
            self.terms.push(FormTerm { variable, weight: weight.checked_mul(factor)? });
        }
        for table in &other.tables {
            self.tables.push(table.times(factor)?);
        }
        Some(())
    }

    /// `self + factor * other`.
    pub(crate) fn plus(mut self, factor: i64, other: &Self, variables: &Variables) -> Option<Self> {
        self.add(factor, other)?;
        self.merged(variables)
    }

    /// In order, and with the parts for one variable added up.
    pub(super) fn merged(mut self, variables: &Variables) -> Option<Self> {
        if self.magnitude(variables) > LARGEST {
            return None;
        }
        let mut terms = Vec::from_iter(self.terms.iter().map(|term| (term.weight, term.variable)));
        let kept = sorting::merge_terms(&mut terms, |variable| variable);
        self.terms.clear();
        for &(weight, variable) in &terms[..kept] {
            self.terms.push(FormTerm { variable, weight });
        }

        sorting::sort_by_key(&mut self.tables, |table| (table.variable, table.first));
        let are_near = |one: &ValueTable, next: &ValueTable| {
            one.variable == next.variable && next.first.abs_diff(one.first) <= WIDEST_GAP
        };
        self.tables = self.tables.chunk_by(are_near).filter_map(added_up).collect();
        Some(self)
    }

    /// A bound on the size of every partial sum.
    fn magnitude(&self, variables: &Variables) -> i128 {
        let mut size = i128::from(self.constant).abs();
        for term in &self.terms {
            let (least, greatest) = variables.declared(term.variable).bounds();
            let largest = least.unsigned_abs().max(greatest.unsigned_abs()).max(1);
            size = size.saturating_add(i128::from(term.weight).abs() * i128::from(largest));
        }
        for table in &self.tables {
            let largest = table.results.iter().map(|result| result.unsigned_abs()).max();
            size = size.saturating_add(largest.unwrap_or(0).into());
        }
        size
    }

    /// Its least and greatest value, or a little beyond.
    pub(crate) fn range(&self, variables: &Variables) -> Interval {
        let mut range = Interval::new(self.constant, self.constant);
        let of_terms = self.terms.iter().map(|term| {
            let bounds = variables.bounds(variables.handle(term.variable));
            bounds.product(Interval::new(term.weight, term.weight))
        });
        for part in of_terms.chain(self.tables.iter().map(|table| table.range(variables))) {
            range.low += part.low;
            range.high += part.high;
        }
        range
    }
}

/// The tables are of one variable, in the order of their first values. `None` if they cancel.
fn added_up(tables: &[ValueTable]) -> Option<ValueTable> {
    if let [only] = tables {
        return Some(only.clone());
    }
    let first = tables[0].first;
    let last = tables.iter().map(|table| *table.window().end()).max()?;
    let mut results = vec![0; (last - first) as usize + 1];
    for table in tables {
        let totals = &mut results[(table.first - first) as usize..];
        for (total, result) in totals.iter_mut().zip(table.results.iter()) {
            *total += result;
        }
    }
    ValueTable::trimmed(tables[0].variable, first, &results)
}
