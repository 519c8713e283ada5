//! Tables, as clauses. Allowed rows are domain consistent.

use std::collections::BTreeMap;

use super::encoder::Encoder;
use crate::domain::Domain;
use crate::learning::Lit;
use crate::store::IntVar;

impl Encoder {
    /// Returns whether there was room for it.
    pub(super) fn table<'r>(
        &mut self,
        on: Lit,
        vars: &[IntVar],
        rows: impl Iterator<Item = &'r [i64]>,
        allows: bool,
    ) -> bool {
        let is_possible =
            |row: &&[i64]| vars.iter().zip(*row).all(|(&var, &value)| self.may_be(var, value));
        let mut rows = Vec::from_iter(rows.filter(is_possible));
        // A row that came twice could be chosen twice.
        rows.sort_unstable();
        rows.dedup();
        if !self.affords(4 * rows.len() * vars.len()) {
            return false;
        }

        // For each cell, the literal that its variable takes its value.
        let mut cells = Vec::with_capacity(rows.len());
        for row in &rows {
            let mut literals = Vec::with_capacity(vars.len());
            for (&var, &value) in vars.iter().zip(*row) {
                literals.push(self.equals(var, value));
            }
            cells.push(literals);
        }

        if allows {
            self.allow_rows(on, vars, &rows, &cells);
        } else {
            for literals in cells {
                self.clause(on, literals.into_iter().map(|lit| !lit));
            }
        }
        true
    }

    /// A chosen row implies its values, and each value needs a chosen row that has it.
    fn allow_rows(&mut self, on: Lit, vars: &[IntVar], rows: &[&[i64]], cells: &[Vec<Lit>]) {
        if rows.is_empty() {
            self.clause(on, []);
        }

        // For each column, the rows that have each value there.
        let mut columns = vec![BTreeMap::<i64, Vec<usize>>::new(); vars.len()];
        for (number, row) in rows.iter().enumerate() {
            for (column, &value) in columns.iter_mut().zip(*row) {
                column.entry(value).or_default().push(number);
            }
        }

        // In a pair, a value of one variable supports the other's with no literal for the row.
        let is_pair = vars.len() == 2;
        let mut chosen = Vec::new();
        if !is_pair {
            for (row, literals) in rows.iter().zip(cells) {
                let only_here = (0..vars.len()).find(|&at| columns[at][&row[at]].len() == 1);
                chosen.push(match only_here {
                    Some(at) => literals[at],
                    None => self.add_literal(),
                });
            }
        }

        for (at, (&var, column)) in vars.iter().zip(columns).enumerate() {
            self.member(on, var, &Domain::from_iter(column.keys().copied()));
            for numbers in column.into_values() {
                let taken = cells[numbers[0]][at];
                if is_pair {
                    self.clause(on, numbers.iter().map(|&row| cells[row][1 - at]).chain([!taken]));
                } else {
                    self.union(
                        on,
                        taken,
                        &Vec::from_iter(numbers.iter().map(|&row| chosen[row])),
                        true,
                    );
                }
            }
        }
    }
}
