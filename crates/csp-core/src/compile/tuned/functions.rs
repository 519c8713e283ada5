//! Functions.

use super::compiler::Compiler;
use crate::domain::interval::Interval;
use crate::flat::Function;
use crate::propagators::arithmetic::{
    Absolute, Arithmetic, NaturalProduct, Product, Quotient, Remainder,
};
use crate::propagators::{
    Cardinality, Element, Lookup, Maximum, PreparedTable, Quota, SortedItems,
};
use crate::store::IntVar;

/// Products with a wider range than this have too few values in it to be worth listing.
const WIDEST_BY_PAIRS: i128 = 256;

impl Compiler<'_> {
    pub(super) fn function(&mut self, function: Function, operands: Vec<IntVar>, result: IntVar) {
        match function {
            Function::Product => self.product(operands[0], operands[1], result),
            Function::Quotient => {
                self.post(Arithmetic::<Quotient>::new(operands[0], operands[1], result))
            }
            Function::Remainder => {
                self.post(Arithmetic::<Remainder>::new(operands[0], operands[1], result))
            }
            Function::Absolute => self.post(Absolute::new(operands[0], result)),
            Function::Maximum => self.post(Maximum { vars: operands, result }),
            Function::Minimum => {
                // Unlike negation, this reverses the order of all of `i64`.
                let mirror = |var: IntVar| -1 - var;
                self.post(Maximum {
                    vars: operands.into_iter().map(mirror).collect(),
                    result: mirror(result),
                });
            }
            Function::Element => self.element(&operands[1..], operands[0], result),
            Function::Cell { width } => {
                self.cell(&operands[2..], width, [operands[0], operands[1]], result)
            }
            Function::Count(value) => {
                self.post(Cardinality::new(
                    operands,
                    vec![Quota { value, least: result, most: result }],
                ));
            }
        }
    }

    fn product(&mut self, x: IntVar, y: IntVar, result: IntVar) {
        let [xs, ys] = [x, y].map(|it| self.variables().bounds(it));
        let Interval { low, high } = xs.product(ys);
        if xs.low >= 0 && ys.low >= 0 && high - low >= WIDEST_BY_PAIRS {
            return self.post(NaturalProduct([x, y, result]));
        }
        self.post(Arithmetic::<Product>::new(x, y, result));
    }

    fn element(&mut self, items: &[IntVar], index: IntVar, result: IntVar) {
        let Some(constants) = constants(items) else {
            return self.post(Element::new(items.to_vec(), index, result));
        };
        let sorted =
            self.lookups.entry(constants).or_insert_with_key(|it| SortedItems::new(it)).clone();
        self.post(Lookup::new(sorted, index, result));
    }

    /// By a table, because `row * width + column` would pass on only the bounds of a large grid.
    fn cell(&mut self, cells: &[IntVar], width: usize, [row, column]: [IntVar; 2], result: IntVar) {
        let table = |this: &mut Self, entries: Vec<i64>, third: IntVar| {
            let table = this.grids.entry((width, entries)).or_insert_with_key(|(_, entries)| {
                let row = |(at, &entry)| vec![(at / width) as i64, (at % width) as i64, entry];
                PreparedTable::new(3, entries.iter().enumerate().map(row).collect(), true)
            });
            let propagator = table.on(vec![row, column, third]);
            this.post_boxed(propagator);
        };
        if let Some(values) = constants(cells) {
            return table(self, values, result);
        }
        let position = self.flattener.variables.add_auxiliary((0..cells.len()).into());
        self.defining(position, |this| table(this, (0..cells.len() as i64).collect(), position));
        self.element(cells, position, result);
    }
}

fn constants(items: &[IntVar]) -> Option<Vec<i64>> {
    items.iter().map(|item| item.is_constant().then(|| item.offset())).collect()
}
