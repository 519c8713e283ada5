//! The propagators of functions.

use super::compiler::TunedCompiler;
use crate::flat::{Function, Relation, Sum};
use crate::propagators::arithmetic::NaturalProduct;
use crate::propagators::{self, Lookup, PreparedTable, SortedItems};
use crate::store::IntVar;

/// A count of up to this many variables looks at each of them after any change.
const MOST_TO_RECOUNT: usize = 8;

impl TunedCompiler<'_> {
    pub(super) fn function(&mut self, function: Function, operands: Vec<IntVar>, result: IntVar) {
        match (function, &operands[..]) {
            (Function::Product, &[x, y])
                if NaturalProduct::suits(
                    self.variables().bounds(x),
                    self.variables().bounds(y),
                ) =>
            {
                self.post(NaturalProduct([x, y, result]))
            }
            (Function::Element, [index, items @ ..]) => self.element(items, *index, result),
            (Function::Cell { width }, [row, column, cells @ ..]) => {
                self.cell(cells, width, [*row, *column], result)
            }
            (Function::Count(value), _)
                if self.takers(&operands, value).count() > MOST_TO_RECOUNT =>
            {
                self.count(&operands, value, result)
            }
            _ => self.post_boxed(propagators::of_function(function, operands, result)),
        }
    }

    /// The views that can take a value, and another.
    fn takers(&self, views: &[IntVar], value: i64) -> impl Iterator<Item = IntVar> {
        let variables = self.variables();
        let is_open =
            move |&view: &IntVar| variables.contains(view, value) && variables.width(view) > 0;
        views.iter().copied().filter(is_open)
    }

    /// A long count is a sum of truths, to which a change costs constant time.
    fn count(&mut self, operands: &[IntVar], value: i64, result: IntVar) {
        let is_sure = |&&view: &&IntVar| self.variables().only_value(view) == Some(value);
        let mut sum = Sum::constant(operands.iter().filter(is_sure).count() as i128);
        for view in Vec::from_iter(self.takers(operands, value)) {
            let truth = self.add_literal();
            self.defining(truth, |this| this.member(view, (value..=value).into(), truth));
            sum.terms.push((1, truth));
        }
        sum.add(-1, result).expect("a view's offset fits 64 bits");
        self.linear(sum, Relation::Equal, 1.into());
    }

    fn element(&mut self, items: &[IntVar], index: IntVar, result: IntVar) {
        let Some(constants) = constants(items) else {
            let operands = [&[index], items].concat();
            return self.post_boxed(propagators::of_function(Function::Element, operands, result));
        };
        let sorted = self
            .lookups
            .entry(constants)
            .or_insert_with_key(|items| SortedItems::new(items))
            .clone();
        self.post(Lookup::new(sorted, index, result));
    }

    /// A grid is read through a table, because `row * width + column` would pass on only the bounds of a large grid.
    fn cell(&mut self, cells: &[IntVar], width: usize, [row, column]: [IntVar; 2], result: IntVar) {
        if let Some(values) = constants(cells) {
            return self.grid_table(values, width, [row, column, result]);
        }
        let position = self.flattener.variables.add_auxiliary((0..cells.len()).into());
        let positions = (0..cells.len() as i64).collect();
        self.defining(position, |this| this.grid_table(positions, width, [row, column, position]));
        self.element(cells, position, result);
    }

    /// The variables are a row, a column, and the entry there.
    fn grid_table(&mut self, entries: Vec<i64>, width: usize, vars: [IntVar; 3]) {
        let table = self.grids.entry((width, entries)).or_insert_with_key(|(_, entries)| {
            let row = |(at, &entry)| vec![(at / width) as i64, (at % width) as i64, entry];
            PreparedTable::new(3, entries.iter().enumerate().map(row).collect(), true)
        });
        let propagator = table.on(vars.to_vec());
        self.post_boxed(propagator);
    }
}

fn constants(items: &[IntVar]) -> Option<Vec<i64>> {
    items.iter().map(|item| item.is_constant().then(|| item.offset())).collect()
}
