//! A weighted sum of different variables is at most, or equal to, a constant.
//!
//! 1. The truth is settled once the bounds of the sum settle it.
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
    /// A sum that stops at the greatest `i128`. Sums in `i64` are known not to overflow.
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

/// From this many terms up, fixed ones are set aside. That shortens each run, but costs a pass and
/// two trailed cells.
const FEWEST_TO_SET_ASIDE: usize = 8;

/// A variable, by index, times a weight that is not 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct IndexedTerm<N> {
    pub(super) weight: N,
    pub(super) index: u32,
}

/// What is left of a sum once its fixed terms are set aside.
struct OpenPart<N> {
    terms: usize,
    /// What the open terms are compared with.
    constant: N,
}

/// The bounds of a sum less its constant.
struct SumBounds<N> {
    least: N,
    greatest: N,
    /// The greatest distance between the bounds of one term.
    widest: N,
}

impl<N: Number> SumBounds<N> {
    #[inline]
    fn of(context: &Context<'_>, terms: &[IndexedTerm<N>], constant: N) -> Self {
        let mut sum = Self { least: -constant, greatest: -constant, widest: N::default() };
        for &IndexedTerm { weight, index } in terms {
            let at_min = weight * N::from(context.min_at(index as usize));
            let at_max = weight * N::from(context.max_at(index as usize));
            let low = at_min.min(at_max);
            let high = at_min.max(at_max);
            sum.least = sum.least + low;
            sum.greatest = sum.greatest + high;
            sum.widest = sum.widest.max(high - low);
        }
        sum
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Linear<N> {
    /// The open ones come first.
    terms: SmallVec<[IndexedTerm<N>; 4]>,
    relation: Relation,
    constant: N,
    truth: IntVar,
    /// If terms are set aside: a cell for how many are open, then one for the sum of the others.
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
        let terms =
            terms.map(|(weight, var)| IndexedTerm { weight, index: var.index() as u32 }).collect();
        Self { terms, relation, constant, truth, aside: None }
    }

    /// Moves the newly fixed terms behind the open ones. Backtracking need not move them back.
    #[inline]
    fn set_aside(&mut self, context: &mut Context<'_>) -> OpenPart<N> {
        let Some(cells) = self.aside else {
            return OpenPart { terms: self.terms.len(), constant: self.constant };
        };
        let before = context.word(cells) as usize;
        let mut fixed = N::from(context.word(cells.nth(1)) as i64);

        let terms = &mut self.terms[..before];
        let mut open = before;
        for position in (0..before).rev() {
            let IndexedTerm { weight, index } = terms[position];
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
        OpenPart { terms: open, constant: self.constant - fixed }
    }
}

impl<N: Number> Propagator for Linear<N> {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        let stated = self.truth.is_constant().then(|| self.truth.offset() == 1);
        for &IndexedTerm { weight, index } in &self.terms {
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
        let zero = N::default();
        let open = self.set_aside(context);
        let terms = &self.terms[..open.terms];
        let SumBounds { least, greatest, widest } = SumBounds::of(context, terms, open.constant);

        // Rule 1.
        let (must_hold, cannot_hold) = match self.relation {
            Relation::AtMost => (greatest <= zero, least > zero),
            _ => (least == zero && greatest == zero, least > zero || greatest < zero),
        };
        if must_hold || cannot_hold {
            context.fix(self.truth, must_hold.into())?;
            return Ok(Status::Entailed);
        }

        // How far a term may be above its least value, and below its greatest. `widest` is no
        // limit.
        let (rise, fall) = match (context.value(self.truth), self.relation) {
            (None, _) => return Ok(Status::AtFixpoint),
            (Some(0), Relation::AtMost) => (widest, greatest - N::from(1)),
            (Some(_), Relation::AtMost) => (-least, widest),
            (Some(0), _) => return avoid(context, terms, open.constant),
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

/// Rule 2. No term may exceed its least value by more than `rise`, nor miss its greatest by more
/// than `fall`.
fn narrow<N: Number>(
    context: &mut Context<'_>,
    terms: &[IndexedTerm<N>],
    rise: N,
    fall: N,
) -> Result<(), Conflict> {
    for &IndexedTerm { weight, index } in terms {
        let index = index as usize;
        let min = N::from(context.min_at(index));
        let max = N::from(context.max_at(index));
        let (size, up, down) =
            if weight > N::default() { (weight, rise, fall) } else { (-weight, fall, rise) };
        let width = size * (max - min);
        // Most weights are 1, and a division is slow.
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

/// Rule 3. The sum is not `rest`, which is within its bounds.
fn avoid<N: Number>(
    context: &mut Context<'_>,
    terms: &[IndexedTerm<N>],
    mut rest: N,
) -> Result<Status, Conflict> {
    let mut open = None;
    for &term in terms {
        let index = term.index as usize;
        if context.is_fixed_at(index) {
            rest = rest - term.weight * N::from(context.min_at(index));
        } else if open.is_some() {
            return Ok(Status::AtFixpoint);
        } else {
            open = Some(term);
        }
    }
    if let Some(IndexedTerm { weight, index }) = open
        && rest % weight == N::default()
    {
        context.remove(context.layouts.handle(index as usize), (rest / weight).into() as i64)?;
    }
    Ok(Status::Entailed)
}
