//! Comparisons that put one variable before another.

use rustc_hash::FxHashMap;

use crate::flat::{Flat, FlatModel, Reification, Relation, Statement, Sum, Variables};
use crate::store::IntVar;

/// No variable or gap is larger, so that no sum of them overflows.
const LARGEST: u64 = 1 << 36;

/// `earlier + gap <= later`, of two variables.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Precedence {
    pub(crate) earlier: IntVar,
    pub(crate) later: IntVar,
    pub(crate) gap: i64,
}

impl Precedence {
    /// `None` unless the sum is at most 0 just when one variable is before another, by a gap of at least 1.
    pub(crate) fn of(sum: &Sum, model: &FlatModel) -> Option<Self> {
        let ([(1, earlier), (-1, later)] | [(-1, later), (1, earlier)]) = sum.terms[..] else {
            return None;
        };
        let is_tame = |var: IntVar| {
            let (least, greatest) = model.variables.declared(var.index()).bounds();
            least.unsigned_abs().max(greatest.unsigned_abs()) <= LARGEST
        };
        let has_gap = (1..=LARGEST.into()).contains(&sum.constant);
        (has_gap && is_tame(earlier) && is_tame(later)).then_some(Self {
            earlier,
            later,
            gap: sum.constant as i64,
        })
    }
}

/// A difference with a *big M* term, such as `end <= start + 1000 * (1 - is_before)`, holds on a condition. This is that
/// literal, and the difference that is then at most 0.
pub(crate) fn as_big_m(flat: &Flat, variables: &Variables) -> Option<(IntVar, Sum)> {
    let (Statement::Linear(sum, Relation::AtMost), Reification::Required) =
        (&flat.statement, flat.reification)
    else {
        return None;
    };
    if sum.terms.len() != 3 || !variables.fits_64_bits(sum) {
        return None;
    }
    let mut difference = sum.clone();
    let place = sum
        .terms
        .iter()
        .position(|&(_, var)| variables.declared(var.index()).bounds() == (0, 1))?;
    let (weight, boolean) = difference.terms.remove(place);
    let ([(1, one), (-1, other)] | [(-1, one), (1, other)]) = difference.terms[..] else {
        return None;
    };

    let is_condition = variables.range(sum).high <= weight.abs();
    difference.constant += weight.max(0);
    let literal = if weight > 0 { boolean } else { 1 - boolean };
    (is_condition && variables.width(one) > 1 && variables.width(other) > 1)
        .then_some((literal, difference))
}

/// By literal, the first precedence that it implies, directly or through a clause of two.
pub(crate) fn implied_by_literals(model: &FlatModel) -> FxHashMap<IntVar, Precedence> {
    let mut implied = FxHashMap::default();
    for flat in model.constraints.iter() {
        let (literal, precedence) = match (&flat.statement, flat.reification.literal()) {
            (Statement::Linear(sum, Relation::AtMost), Some(literal)) => {
                (literal, Precedence::of(sum, model))
            }
            _ => match as_big_m(flat, &model.variables) {
                Some((literal, difference)) => (literal, Precedence::of(&difference, model)),
                None => continue,
            },
        };
        if let Some(precedence) = precedence {
            implied.entry(literal).or_insert(precedence);
        }
    }
    if implied.is_empty() {
        return implied;
    }

    for flat in model.constraints.iter().filter(|flat| flat.reification == Reification::Required) {
        if let Statement::Clause(literals) = &flat.statement
            && let [one, other] = literals[..]
        {
            for (premise, consequence) in [(1 - one, other), (1 - other, one)] {
                if let Some(&precedence) = implied.get(&consequence) {
                    implied.entry(premise).or_insert(precedence);
                }
            }
        }
    }
    implied
}
