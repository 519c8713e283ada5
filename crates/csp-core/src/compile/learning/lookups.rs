//! Look-ups in lists and grids.

use std::collections::BTreeMap;

use super::encoder::Encoder;
use super::sums::sum_of;
use crate::domain::Domain;
use crate::domain::interval::Interval;
use crate::flat::Function;
use crate::learning::Lit;
use crate::store::IntVar;

const SMALL: i128 = 1 << 32;

impl Encoder {
    pub(super) fn element(
        &mut self,
        on: Lit,
        index: IntVar,
        items: &[IntVar],
        result: IntVar,
        is_tame: bool,
    ) {
        self.member(on, index, &(0..items.len()).into());
        if !is_tame || !self.affords_values(&[index], 8) {
            return self.adapt_function(on, Function::Element, [&[index], items].concat(), result);
        }
        let item = |(at, lit): (i64, Lit)| Some((lit, *items.get(usize::try_from(at).ok()?)?));
        let options = self.encode(index).into_iter().filter_map(item).collect();
        self.select(on, options, result);
    }

    pub(super) fn cell(
        &mut self,
        on: Lit,
        place: [IntVar; 2],
        grid: (&[IntVar], usize),
        result: IntVar,
        is_tame: bool,
    ) {
        let ([row, column], (cells, width)) = (place, grid);
        self.member(on, row, &(0..cells.len() / width).into());
        self.member(on, column, &(0..width).into());
        if !is_tame
            || !self.affords_values(&place, 0)
            || !self.affords(16 * (self.size(row) * self.size(column)) as usize)
        {
            let index = self.add_variable(Interval::new(0, cells.len() as i128 - 1));
            self.is_zero(on, sum_of([(width as i128, row), (1, column), (-1, index)], 0));
            return self.element(on, index, cells, result, is_tame);
        }
        let [rows, columns] = [(row, cells.len() / width), (column, width)].map(|(var, length)| {
            Vec::from_iter(
                self.encode(var).into_iter().filter(|it| (0..length as i64).contains(&it.0)),
            )
        });
        let mut options = Vec::new();
        for &(row, in_row) in &rows {
            for &(column, in_column) in &columns {
                options.push((
                    self.both(in_row, in_column),
                    cells[row as usize * width + column as usize],
                ));
            }
            let own = &options[options.len() - columns.len()..];
            self.clause(on, own.iter().map(|it| it.0).chain([!in_row]));
        }
        for (at, &(_, in_column)) in columns.iter().enumerate() {
            let own = options.iter().skip(at).step_by(columns.len());
            self.clause(on, own.map(|it| it.0).chain([!in_column]));
        }
        self.select(on, options, result);
    }

    /// Just one of the options' literals is true, and the result equals that option.
    pub(super) fn select(&mut self, on: Lit, mut options: Vec<(Lit, IntVar)>, result: IntVar) {
        options.retain(|it| !self.engine.trail.is_false(it.0));
        let constants = options.iter().map(|&(lit, var)| Some((lit, self.value(var)?)));
        if let Some(constants) = constants.collect() {
            return self.select_constant(on, constants, result);
        }
        for &(lit, var) in &options {
            let on_both = self.both(on, lit);
            self.equal(on_both, var, result);
        }
        if self.size(result) > 2 {
            self.envelope(on, options.iter().copied(), result);
            self.envelope(on, options.iter().map(|&(lit, var)| (lit, -var)), -result);
        }
    }

    fn select_constant(&mut self, on: Lit, options: Vec<(Lit, i64)>, result: IntVar) {
        let mut by_value = BTreeMap::<i64, Vec<Lit>>::new();
        options.iter().for_each(|&(lit, value)| by_value.entry(value).or_default().push(lit));
        // The clauses of a value that several options have say little of fractions.
        let is_small = self.are_within(SMALL, [&result])
            && by_value.keys().all(|&it| i128::from(it).abs() <= SMALL);
        if on == Lit::TRUE
            && by_value.len() < options.len()
            && is_small
            && self.affords(2 * options.len())
        {
            for sign in [1, -1] {
                let terms = options.iter().map(|&(lit, value)| (sign * value, lit)).collect();
                let row = self.normalize(&sum_of([((-sign).into(), result)], 0), terms);
                self.linear_model.add_implied(row);
            }
        }
        self.member(on, result, &Domain::from_iter(by_value.keys().copied()));
        for (value, literals) in by_value {
            let offered = (literals.len() == 1 && on == Lit::TRUE).then_some(literals[0]);
            let taken = self.equals_or_is(result, value, offered);
            literals.iter().for_each(|&lit| self.clause(on, [!lit, taken]));
            self.clause(on, literals.into_iter().chain([!taken]));
        }
    }
}
