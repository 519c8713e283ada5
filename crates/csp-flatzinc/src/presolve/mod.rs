//! What is worked out before the model is built: which variables are views of others, and bounds
//! for those that have none.

pub(crate) mod bounds;
pub(crate) mod views;

use crate::predicate::{Form, Predicate, Relation};
use crate::program::{Call, Program};
use crate::value::Value;

/// A weighted sum that is at most 0, or equal to it.
#[derive(Debug)]
struct Sum {
    /// Each with a variable's position. No weight is 0.
    terms: Vec<(i128, usize)>,
    constant: i128,
    is_equation: bool,
}

impl Sum {
    /// `None` if the call is not such a sum, or its constants add up to too much.
    fn of(call: &Call, program: &Program) -> Option<Self> {
        let arguments = program.arguments_of(call);
        let mut sum = Self { terms: Vec::new(), constant: 0, is_equation: true };
        match (call.form, call.predicate, arguments) {
            (Form::Plain, Predicate::CompareBools(Relation::NotEqual), &[a, b]) => {
                sum.add([(1, a), (1, b), (-1, Value::Int(1))])?;
            }
            (Form::Plain, Predicate::Compare(it) | Predicate::CompareBools(it), &[a, b]) => {
                let (sign, gap) = match it {
                    Relation::Equal | Relation::AtMost => (1, 0),
                    Relation::Less => (1, 1),
                    Relation::AtLeast => (-1, 0),
                    Relation::Greater => (-1, 1),
                    Relation::NotEqual => return None,
                };
                sum.is_equation = it == Relation::Equal;
                sum.add([(sign, a), (-sign, b), (1, Value::Int(gap))])?;
            }
            (Form::Plain, Predicate::Plus, &[a, b, c]) => sum.add([(1, a), (1, b), (-1, c)])?,
            (
                Form::Plain,
                Predicate::Linear(it @ (Relation::Equal | Relation::AtMost)),
                [weights, terms, total],
            ) => {
                sum.is_equation = it == Relation::Equal;
                let weights = program.items_of(weights).iter().map(|it| it.number());
                sum.add(weights.zip(program.items_of(terms).iter().copied()))?;
                sum.add([(-1, *total)])?;
            }
            _ => return None,
        }
        Some(sum)
    }

    fn add(&mut self, terms: impl IntoIterator<Item = (i64, Value)>) -> Option<()> {
        for (weight, value) in terms.into_iter().filter(|&(weight, _)| weight != 0) {
            match value.variable() {
                Some(variable) => self.terms.push((weight.into(), variable)),
                None => {
                    let product = i128::from(weight) * i128::from(value.number());
                    self.constant = self.constant.checked_add(product)?;
                }
            }
        }
        Some(())
    }
}
