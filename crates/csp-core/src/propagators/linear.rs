//! A weighted sum of different variables is at most, or equal to, a constant.
//!
//! 1. Its truth is settled once the bounds of the sum settle it.
//! 2. No term may exceed its least value by more than the others' least values leave room for. In
//!    an equation, the same holds from above.
//! 3. In a disequality, the last open variable loses the value that would make the sum equal.
//!
//! `<=` is bounds consistent and `!=` domain consistent. `==` is bounds consistent over the reals.

use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use smallvec::SmallVec;

use crate::flat::Relation;
use crate::propagation::{Conflict, Context, Cost, Event, Propagator, Setup, Status, Trailed};
use crate::store::IntVar;

/// What the sums are computed in. Flattening proves that twice the largest of them fits.
pub(crate) trait Number:
    Copy
    + Ord
    + Default
    + Send
    + Sync
    + 'static
    + From<i64>
    + Into<i128>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
    + Neg<Output = Self>
{
    /// For results that may pass the greatest `i128`. Those in `i64` are known not to.
    fn capped_sum(self, other: Self) -> Self {
        self + other
    }

    fn capped_product(self, other: Self) -> Self {
        self * other
    }
}

impl Number for i64 {}

impl Number for i128 {
    fn capped_sum(self, other: Self) -> Self {
        self.saturating_add(other)
    }

    fn capped_product(self, other: Self) -> Self {
        self.saturating_mul(other)
    }
}

/// From this many terms up, it pays to set aside those that are fixed.
const FEWEST_TO_SET_ASIDE: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Linear<N> {
    /// Weights, none of them 0, with variables by index. The open ones come first.
    terms: SmallVec<[(N, u32); 4]>,
    relation: Relation,
    constant: N,
    truth: IntVar,
    /// If it sets terms aside: how many are open, then the sum of the others.
    aside: Option<Trailed>,
}

impl<N: Number> Linear<N> {
    /// No variable is a view. A disequality is an equation whose truth is negated.
    pub(crate) fn new(
        terms: impl Iterator<Item = (N, IntVar)>,
        relation: Relation,
        constant: N,
        truth: IntVar,
    ) -> Self {
        let terms = terms.map(|(weight, var)| (weight, var.index() as u32)).collect();
        Self { terms, relation, constant, truth, aside: None }
    }

    /// Moves the newly fixed terms behind the open ones. Backtracking need not move them back.
    /// Returns how many are open, and what those must be compared with.
    #[inline]
    fn set_aside(&mut self, context: &mut Context<'_>) -> (usize, N) {
        let Some(cells) = self.aside else { return (self.terms.len(), self.constant) };
        let (before, mut fixed) =
            (context.word(cells) as usize, N::from(context.word(cells.nth(1)) as i64));
        let (terms, mut open) = (&mut self.terms[..before], before);
        for position in (0..before).rev() {
            let (weight, index) = terms[position];
            if context.is_fixed_at(index as usize) {
                fixed = fixed + weight * N::from(context.min_at(index as usize));
                open -= 1;
                terms.swap(position, open);
            }
        }
        if open < before {
            context.set_word(cells, open as u64);
            context.set_word(cells.nth(1), fixed.into() as u64);
        }
        (open, self.constant - fixed)
    }
}

impl<N: Number> Propagator for Linear<N> {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let stated = self.truth.is_constant().then(|| self.truth.offset() == 1);
        for &(weight, index) in &self.terms {
            let event = match (self.relation, stated) {
                (Relation::AtMost, Some(holds)) if holds == (weight > N::default()) => Event::Min,
                (Relation::AtMost, Some(_)) => Event::Max,
                (_, Some(false)) => Event::Fixed,
                _ => Event::Bounds,
            };
            setup.watch(setup.layouts.handle(index as usize), event);
        }
        setup.watch(self.truth, Event::Fixed);
        setup.cost(if self.terms.len() <= 3 { Cost::Constant } else { Cost::Linear });
        // A cell holds only a sum of 64 bits.
        if self.terms.len() >= FEWEST_TO_SET_ASIDE && size_of::<N>() == size_of::<i64>() {
            self.aside = Some(setup.trailed_list([self.terms.len() as u64, 0]));
        }
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        let (zero, one) = (N::default(), N::from(1));
        let (open, constant) = self.set_aside(context);
        let terms = &self.terms[..open];
        let (mut least, mut greatest, mut widest) = (-constant, -constant, zero);
        for &(weight, index) in terms {
            let ends = [context.min_at(index as usize), context.max_at(index as usize)];
            let [one_end, other_end] = ends.map(|end| weight * N::from(end));
            let (low, high) = (one_end.min(other_end), one_end.max(other_end));
            least = least + low;
            greatest = greatest + high;
            widest = widest.max(high - low);
        }

        let (must_hold, cannot_hold) = match self.relation {
            Relation::AtMost => (greatest <= zero, least > zero),
            _ => (least == zero && greatest == zero, least > zero || greatest < zero),
        };
        if must_hold || cannot_hold {
            context.fix(self.truth, must_hold.into())?;
            return Ok(Status::Entailed);
        }
        let (rise, fall) = match (context.value(self.truth), self.relation) {
            (None, _) => return Ok(Status::AtFixpoint),
            (Some(0), Relation::AtMost) => (widest, greatest - one),
            (Some(_), Relation::AtMost) => (-least, widest),
            (Some(0), _) => return avoid(context, terms, constant),
            (Some(_), _) => (-least, greatest),
        };
        if widest <= rise.min(fall) {
            return Ok(Status::AtFixpoint);
        }
        narrow(context, terms, rise, fall)?;
        // An equation may converge slowly, and only the engine watches the clock.
        Ok(if self.relation == Relation::Equal { Status::Active } else { Status::AtFixpoint })
    }
}

/// No term may exceed its least value by more than `rise`, nor miss its greatest by more than `fall`.
fn narrow<N: Number>(
    context: &mut Context<'_>,
    terms: &[(N, u32)],
    rise: N,
    fall: N,
) -> Result<(), Conflict> {
    for &(weight, index) in terms {
        let index = index as usize;
        let (min, max) = (N::from(context.min_at(index)), N::from(context.max_at(index)));
        let (size, up, down) =
            if weight > N::default() { (weight, rise, fall) } else { (-weight, fall, rise) };
        let width = size * (max - min);
        let steps = |room: N| if size == N::from(1) { room } else { room / size };
        if width > up {
            context.lower_max(index, (min + steps(up)).into() as i64)?;
        }
        if width > down {
            context.raise_min(index, (max - steps(down)).into() as i64)?;
        }
    }
    Ok(())
}

/// The sum is not `rest`, which is within its bounds.
fn avoid<N: Number>(
    context: &mut Context<'_>,
    terms: &[(N, u32)],
    mut rest: N,
) -> Result<Status, Conflict> {
    let mut open = None;
    for &(weight, index) in terms {
        if context.is_fixed_at(index as usize) {
            rest = rest - weight * N::from(context.min_at(index as usize));
        } else if open.replace((weight, index as usize)).is_some() {
            return Ok(Status::AtFixpoint);
        }
    }
    if let Some((weight, index)) = open.filter(|&(weight, _)| rest % weight == N::default()) {
        context.remove(context.layouts.handle(index), (rest / weight).into() as i64)?;
    }
    Ok(Status::Entailed)
}
