//! The equations modulo 2 that a model states: as parities, as all their clauses, as equations with even
//! weights, or as the remainder of a sum of Booleans.

use std::collections::{BTreeMap, BTreeSet};

use crate::flat::{FlatModel, Function, Reification, Relation, Statement, Sum, Variables};
use crate::sorting;
use crate::store::IntVar;

/// A parity of up to so many variables is also found where it is written as clauses. Its 32
/// assignments are then the bits of one word.
const MOST_BY_CLAUSES: usize = 5;

/// Some variables of two values, by index, and whether an odd number of them have their greater value.
#[derive(Clone, Debug, Default)]
pub(crate) struct ParityRow {
    pub(crate) variables: BTreeSet<usize>,
    pub(crate) is_odd: bool,
}

impl ParityRow {
    /// Adds another equation to this one.
    pub(crate) fn add_row(&mut self, other: &Self) {
        for &index in &other.variables {
            self.toggle(index);
        }
        self.is_odd ^= other.is_odd;
    }

    /// Adds a view, modulo 2. Returns false, with nothing changed, if it has more than two values.
    fn add_term(&mut self, view: IntVar, variables: &Variables) -> bool {
        let (low, high) = variables.declared(view.index()).bounds();
        if high.abs_diff(low) > 1 {
            return false;
        }
        self.is_odd ^= view.show(low) % 2 != 0;
        if low < high {
            self.toggle(view.index());
        }
        true
    }

    fn toggle(&mut self, index: usize) {
        if !self.variables.remove(&index) {
            self.variables.insert(index);
        }
    }
}

pub(crate) fn of(model: &FlatModel) -> Vec<ParityRow> {
    let mut finder = ParityFinder {
        variables: &model.variables,
        rows: Vec::new(),
        ruled_out: BTreeMap::new(),
        totals: BTreeMap::new(),
    };
    let mut remainders = Vec::new();
    for flat in model.constraints.iter() {
        match (&flat.statement, flat.reification) {
            (Statement::Parity(literals), Reification::Required) => finder.read_parity(literals),
            (Statement::Parity(literals), Reification::Reified(truth)) => {
                finder.read_parity(&[literals.as_slice(), &[1 - truth]].concat());
            }
            (Statement::Member(var, values), Reification::Required) => {
                finder.read_membership(*var, |value| values.contains(value));
            }
            (Statement::Clause(literals), Reification::Required) => finder.read_clause(literals),
            (Statement::Linear(sum, Relation::Equal), Reification::Required) => {
                finder.read_equation(sum);
            }
            (Statement::Function { function: Function::Remainder, operands, result }, _)
                if operands[1] == IntVar::from(2) =>
            {
                remainders.push((operands[0], *result));
            }
            _ => {}
        }
    }
    for (total, remainder) in remainders {
        finder.read_remainder(total, remainder);
    }
    finder.finish()
}

struct ParityFinder<'a> {
    variables: &'a Variables,
    rows: Vec<ParityRow>,
    /// For some variables by index, the assignments that their clauses rule out, a bit for each.
    ruled_out: BTreeMap<Vec<usize>, u32>,
    /// For a wide variable that an equation makes a total of Booleans, what its parity equals.
    totals: BTreeMap<usize, ParityRow>,
}

impl ParityFinder<'_> {
    /// An odd number of the literals are true.
    fn read_parity(&mut self, literals: &[IntVar]) {
        let mut row = ParityRow { is_odd: true, ..ParityRow::default() };
        for &literal in literals {
            if !row.add_term(literal, self.variables) {
                return;
            }
        }
        self.rows.push(row);
    }

    /// A membership is a parity of one variable if it allows just one of two values.
    fn read_membership(&mut self, view: IntVar, allows: impl Fn(i64) -> bool) {
        if self.variables.width(view) != 1 {
            return;
        }
        let (low, high) = self.variables.declared(view.index()).bounds();
        let allows_high = allows(view.show(high));
        if allows(view.show(low)) != allows_high {
            self.rows.push(ParityRow { variables: [view.index()].into(), is_odd: allows_high });
        }
    }

    fn read_clause(&mut self, literals: &[IntVar]) {
        if !(3..=MOST_BY_CLAUSES).contains(&literals.len()) {
            return;
        }
        let mut literals = literals.to_vec();
        sorting::sort_by_key(&mut literals, |literal| literal.index());
        let are_open = literals.iter().all(|&literal| self.variables.width(literal) == 1);
        let are_distinct = literals.is_sorted_by(|one, next| one.index() < next.index());
        if !are_open || !are_distinct {
            return;
        }
        // The one assignment that the clause rules out has the greater value of each negated variable.
        let mut assignment = 0;
        for (place, literal) in literals.iter().enumerate() {
            assignment |= u32::from(literal.is_negated()) << place;
        }
        let indices = literals.iter().map(|literal| literal.index()).collect();
        *self.ruled_out.entry(indices).or_default() |= 1 << assignment;
    }

    fn read_equation(&mut self, sum: &Sum) {
        let mut row = ParityRow { is_odd: sum.constant % 2 != 0, ..ParityRow::default() };
        let mut has_even_weight = false;
        let mut wide = Vec::new();
        for &(weight, var) in &sum.terms {
            if weight % 2 == 0 {
                has_even_weight = true;
            } else if !row.add_term(var, self.variables) {
                wide.push(var);
            }
        }
        match wide[..] {
            [] if has_even_weight => self.rows.push(row),
            [total] => {
                self.totals.insert(total.index(), row);
            }
            _ => {}
        }
    }

    /// `total % 2 == remainder`.
    fn read_remainder(&mut self, total: IntVar, remainder: IntVar) {
        let Some(mut row) = self.totals.get(&total.index()).cloned() else { return };
        row.is_odd ^= total.offset() % 2 != 0;
        if row.add_term(remainder, self.variables) {
            self.rows.push(row);
        }
    }

    /// Clauses that rule out every even assignment say that the parity is odd, and the other way round.
    fn finish(mut self) -> Vec<ParityRow> {
        for (indices, ruled_out) in self.ruled_out {
            for is_odd in [true, false] {
                let assignments = 0..1_u32 << indices.len();
                let mut breaking =
                    assignments.filter(|bits| (bits.count_ones() % 2 == 1) != is_odd);
                if breaking.all(|assignment| ruled_out >> assignment & 1 == 1) {
                    self.rows
                        .push(ParityRow { variables: indices.iter().copied().collect(), is_odd });
                }
            }
        }
        self.rows
    }
}
