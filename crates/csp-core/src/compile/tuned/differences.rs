//! What is required of the difference of two variables also holds of a third that equals it. Propagation
//! alone misses that: with `x < y` and `z == y - x`, `z` keeps its negative values while the bounds of `x`
//! and `y` overlap. A sum of two is treated alike.

use rustc_hash::FxHashMap;

use crate::flat::{Relation, Sum};
use crate::propagation::provenance::Origin;
use crate::store::IntVar;

/// Two or three variables, each plain or negated, and a constant. A missing variable is 0.
#[derive(Clone, Copy)]
struct UnitSum {
    terms: [IntVar; 3],
    constant: i64,
}

impl UnitSum {
    fn of(sum: &Sum) -> Option<Self> {
        let signed = |(weight, var): (i128, IntVar)| match weight {
            1 => Some(var),
            -1 => Some(-var),
            _ => None,
        };
        let terms = match sum.terms[..] {
            [x, y] => [signed(x)?, signed(y)?, 0.into()],
            [x, y, z] => [signed(x)?, signed(y)?, signed(z)?],
            _ => return None,
        };
        Some(Self { terms, constant: sum.constant.try_into().ok()? })
    }

    /// Each two terms, in the order of their variables, with the third.
    fn splits(self) -> [([IntVar; 2], IntVar); 3] {
        let [x, y, z] = self.terms;
        [[x, y, z], [x, z, y], [y, z, x]].map(|[one, other, third]| {
            let pair = if one.index() < other.index() { [one, other] } else { [other, one] };
            (pair, third)
        })
    }
}

/// An inequality, stated again with one variable in place of two of its terms.
pub(super) struct Restatement {
    /// It is at most 0.
    pub(super) sum: Sum,
    /// The terms and the origin of the inequality itself.
    pub(super) terms: [IntVar; 3],
    pub(super) origin: Origin,
}

/// The short comparisons with 0 that a model requires.
#[derive(Default)]
pub(super) struct Differences {
    equations: Vec<UnitSum>,
    inequalities: Vec<(UnitSum, Origin)>,
}

impl Differences {
    pub(super) fn note(&mut self, sum: &Sum, relation: Relation, origin: Origin) {
        match (UnitSum::of(sum), relation) {
            (Some(unit), Relation::Equal) if sum.terms.len() == 3 => self.equations.push(unit),
            (Some(unit), Relation::AtMost) => self.inequalities.push((unit, origin)),
            _ => {}
        }
    }

    pub(super) fn into_restatements(self) -> Vec<Restatement> {
        let Self { equations, inequalities } = self;
        if equations.is_empty() || inequalities.is_empty() {
            return Vec::new();
        }

        // For a pair of terms, a term and a constant that have the same sum. One such is enough.
        let mut equal_to = FxHashMap::default();
        for equation in equations {
            let constant = i128::from(equation.constant);
            for (pair, third) in equation.splits() {
                equal_to.entry(pair).or_insert((-third, -constant));
                equal_to.entry(pair.map(|term| -term)).or_insert((third, constant));
            }
        }

        let mut restatements = Vec::new();
        for (inequality, origin) in inequalities {
            for (pair, third) in inequality.splits() {
                let Some(&(difference, offset)) = equal_to.get(&pair) else { continue };
                let mut sum = Sum::constant(i128::from(inequality.constant) + offset);
                for term in [difference, third] {
                    sum.add(1, term).expect("it has no offset");
                }
                sum.merge();
                restatements.push(Restatement { sum, terms: inequality.terms, origin });
            }
        }
        restatements
    }
}
