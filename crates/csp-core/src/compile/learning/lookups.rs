//! Look-ups in lists and grids.

use std::collections::BTreeMap;

use super::encoder::Encoder;
use super::sums::sum_of;
use crate::domain::Domain;
use crate::domain::interval::Interval;
use crate::flat::Function;
use crate::learning::Lit;
use crate::store::IntVar;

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

        let mut options = Vec::new();
        for (at, is_chosen) in self.encode_index(index, items.len()) {
            options.push((is_chosen, items[at]));
        }
        self.select(on, options, result);
    }

    pub(super) fn cell(
        &mut self,
        on: Lit,
        [row, column]: [IntVar; 2],
        cells: &[IntVar],
        width: usize,
        result: IntVar,
        is_tame: bool,
    ) {
        let height = cells.len() / width;
        self.member(on, row, &(0..height).into());
        self.member(on, column, &(0..width).into());
        if !is_tame
            || !self.affords_values(&[row, column], 0)
            || !self.affords(16 * (self.size(row) * self.size(column)) as usize)
        {
            let index = self.add_variable(Interval::new(0, cells.len() as i128 - 1));
            self.is_zero(on, sum_of([(width as i128, row), (1, column), (-1, index)], 0));
            return self.element(on, index, cells, result, is_tame);
        }

        // A cell is chosen when its row and its column are, and each of those needs a chosen cell.
        let rows = self.encode_index(row, height);
        let columns = self.encode_index(column, width);
        let mut options = Vec::new();
        for &(row, in_row) in &rows {
            for &(column, in_column) in &columns {
                options.push((self.both(in_row, in_column), cells[row * width + column]));
            }
            let own = &options[options.len() - columns.len()..];
            self.clause(on, own.iter().map(|&(is_chosen, _)| is_chosen).chain([!in_row]));
        }
        for (at, &(_, in_column)) in columns.iter().enumerate() {
            let own = options.iter().skip(at).step_by(columns.len());
            self.clause(on, own.map(|&(is_chosen, _)| is_chosen).chain([!in_column]));
        }
        self.select(on, options, result);
    }

    /// Just one of the options' literals is true, and the result equals that option.
    pub(super) fn select(&mut self, on: Lit, mut options: Vec<(Lit, IntVar)>, result: IntVar) {
        options.retain(|&(lit, _)| !self.engine.trail.is_false(lit));
        let constants = options.iter().map(|&(lit, var)| Some((lit, self.value(var)?)));
        if let Some(constants) = constants.collect() {
            return self.select_constant(on, constants, result);
        }

        for &(lit, var) in &options {
            let on_both = self.both(on, lit);
            self.equal(on_both, var, result);
        }
        if self.size(result) > 2 {
            self.at_most_maximum(on, options.iter().copied(), result);
            self.at_most_maximum(on, options.iter().map(|&(lit, var)| (lit, -var)), -result);
        }
    }

    fn select_constant(&mut self, on: Lit, options: Vec<(Lit, i64)>, result: IntVar) {
        let mut by_value = BTreeMap::<i64, Vec<Lit>>::new();
        for &(lit, value) in &options {
            by_value.entry(value).or_default().push(lit);
        }

        self.member(on, result, &Domain::from_iter(by_value.keys().copied()));
        for (value, literals) in by_value {
            let offered = (literals.len() == 1 && on == Lit::TRUE).then_some(literals[0]);
            let taken = self.equals_or_is(result, value, offered);
            self.union(on, taken, &literals, true);
        }
    }
}
