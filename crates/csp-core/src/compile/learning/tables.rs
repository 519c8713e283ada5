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
        rows.dedup();
        if !self.affords(4 * rows.len() * vars.len()) {
            return false;
        }
        let literals = |row: &&[i64]| {
            Vec::from_iter(vars.iter().zip(*row).map(|(&var, &value)| self.equals(var, value)))
        };
        let literals = Vec::from_iter(rows.iter().map(literals));
        if !allows {
            literals.into_iter().for_each(|row| self.clause(on, row.into_iter().map(|it| !it)));
            return true;
        } else if rows.is_empty() {
            self.clause(on, []);
        }

        let mut columns = vec![BTreeMap::<i64, Vec<usize>>::new(); vars.len()];
        for (number, row) in rows.iter().enumerate() {
            columns
                .iter_mut()
                .zip(*row)
                .for_each(|(it, &value)| it.entry(value).or_default().push(number));
        }
        // In a pair, a value of one variable supports the other's with no literal for the row.
        let mut chosen = Vec::new();
        for (row, literals) in rows.iter().zip(&literals).filter(|_| vars.len() != 2) {
            let only_here = (0..vars.len()).find(|&at| columns[at][&row[at]].len() == 1);
            let own = only_here.map_or_else(|| self.add_literal(), |at| literals[at]);
            literals.iter().for_each(|&lit| self.clause(on, [!own, lit]));
            chosen.push(own);
        }
        for (at, (&var, column)) in vars.iter().zip(columns).enumerate() {
            self.member(on, var, &Domain::from_iter(column.keys().copied()));
            for numbers in column.into_values() {
                let support = |&row: &usize| {
                    chosen.get(row).copied().unwrap_or_else(|| literals[row][1 - at])
                };
                self.clause(on, numbers.iter().map(support).chain([!literals[numbers[0]][at]]));
            }
        }
        true
    }
}
