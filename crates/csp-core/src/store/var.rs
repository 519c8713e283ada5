//! Handles to variables, and the views `x + k`, `-x` and constants.

use std::fmt;
use std::ops::{Add, Neg, Sub};
use std::sync::atomic::{AtomicU32, Ordering};

/// An integer variable, a view of one such as `x + 3` or `10 - x`, or a constant.
///
/// It is a small handle, to be copied freely. Views and constants cost the solver nothing: they
/// add no variable and no constraint. `==` compares handles, so the constraint that two are
/// equal is [`equals`](Self::equals).
///
/// ```
/// use csp_core::Model;
///
/// let mut model = Model::new();
/// let x = model.int("x", 1..=3);
/// model.require((x + 1).not_equals(2));
/// model.require((10 - x).not_equals(8));
///
/// let solution = model.solver()?.solve().into_result()?;
/// assert_eq!(solution.values([x, -x]), [3, -3]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct IntVar {
    offset: i64,
    /// The underlying variable's index, doubled, plus one if the view negates it.
    code: u32,
    owner: Owner,
}

/// Tells one model's variables from another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Owner(pub(super) u32);

impl Owner {
    /// Constants belong to every model.
    pub(crate) const EVERY_MODEL: Self = Self(0);
    /// Operators cannot return errors, so a view whose offset overflowed is marked with this.
    const OVERFLOWED: Self = Self(1);
    /// Auxiliary variables belong to no model, so a user's handle is never taken for one.
    pub(crate) const AUXILIARY: Self = Self(2);
    /// How many numbers the owners above take. Models get the others.
    const RESERVED: u32 = 3;

    pub(crate) fn fresh() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        let serial = NEXT.fetch_add(1, Ordering::Relaxed);
        let available = u32::MAX - Self::RESERVED + 1;
        Self(Self::RESERVED + serial % available)
    }
}

/// Why a handle cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Misuse {
    Foreign,
    Overflow,
}

impl Misuse {
    #[cold]
    pub(crate) fn panic(self) -> ! {
        match self {
            Self::Foreign => panic!("a variable of another model was used"),
            Self::Overflow => panic!("a view of a variable overflows 64 bits"),
        }
    }
}

impl IntVar {
    /// Constants are views of this variable, which is 0 in every model.
    pub(crate) const ZERO_INDEX: usize = 0;
    /// Cells are numbered in 32 bits. At four to a variable, this leaves most numbers for other
    /// state.
    pub(crate) const MAX_INDEX: usize = 1 << 28;

    #[inline]
    pub(crate) fn new(index: usize, owner: Owner) -> Self {
        Self { offset: 0, code: 2 * index as u32, owner }
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        (self.code / 2) as usize
    }

    #[inline]
    pub(crate) fn is_negated(self) -> bool {
        self.code % 2 == 1
    }

    #[inline]
    pub(crate) fn offset(self) -> i64 {
        self.offset
    }

    #[inline]
    pub(crate) fn belongs_to(self, owner: Owner) -> bool {
        self.owner == owner
    }

    /// What is wrong with a handle that a model does not recognise.
    pub(crate) fn misuse(self) -> Misuse {
        if self.owner == Owner::OVERFLOWED { Misuse::Overflow } else { Misuse::Foreign }
    }

    /// The view's value when the underlying variable is `raw`, if it fits.
    #[inline]
    pub(crate) fn try_show(self, raw: i64) -> Option<i64> {
        if self.is_negated() { self.offset.checked_sub(raw) } else { self.offset.checked_add(raw) }
    }

    #[inline]
    pub(crate) fn show(self, raw: i64) -> i64 {
        self.try_show(raw).unwrap_or_else(|| Misuse::Overflow.panic())
    }

    /// The underlying variable's value when the view is `shown`. It may lie outside `i64`.
    #[inline]
    pub(crate) fn raw(self, shown: i64) -> i128 {
        let difference = i128::from(shown) - i128::from(self.offset);
        if self.is_negated() { -difference } else { difference }
    }

    /// The [underlying value](Self::raw), if it fits.
    #[inline]
    pub(crate) fn try_raw(self, shown: i64) -> Option<i64> {
        if self.is_negated() {
            self.offset.checked_sub(shown)
        } else {
            shown.checked_sub(self.offset)
        }
    }

    /// The least of the underlying values beneath the view's 64 values from `first` up.
    #[inline]
    pub(super) fn lowest_raw_in_window(self, first: i64) -> i128 {
        self.raw(first) - if self.is_negated() { 63 } else { 0 }
    }

    /// Turns a mask of 64 of the view's values into a mask of the underlying ones, or back.
    #[inline]
    pub(super) fn orient(self, bits: u64) -> u64 {
        if self.is_negated() { bits.reverse_bits() } else { bits }
    }

    /// The variable under the view.
    #[inline]
    pub(crate) fn underlying(self) -> Self {
        Self::new(self.index(), self.owner)
    }

    #[inline]
    pub(crate) fn is_constant(self) -> bool {
        self.owner == Owner::EVERY_MODEL
    }

    /// A constant has no sign, so that equal constants are equal handles.
    #[inline]
    fn with_other_sign(self) -> Self {
        Self { code: self.code ^ u32::from(!self.is_constant()), ..self }
    }

    #[inline]
    fn with_offset(self, offset: Option<i64>) -> Self {
        match offset {
            Some(offset) => Self { offset, ..self },
            None => Self { owner: Owner::OVERFLOWED, ..self },
        }
    }
}

impl From<i64> for IntVar {
    #[inline]
    fn from(constant: i64) -> Self {
        Self::new(Self::ZERO_INDEX, Owner::EVERY_MODEL) + constant
    }
}

impl From<&IntVar> for IntVar {
    #[inline]
    fn from(var: &IntVar) -> Self {
        *var
    }
}

impl Add<i64> for IntVar {
    type Output = IntVar;

    #[inline]
    fn add(self, constant: i64) -> IntVar {
        self.with_offset(self.offset.checked_add(constant))
    }
}

impl Add<IntVar> for i64 {
    type Output = IntVar;

    #[inline]
    fn add(self, var: IntVar) -> IntVar {
        var + self
    }
}

impl Sub<i64> for IntVar {
    type Output = IntVar;

    #[inline]
    fn sub(self, constant: i64) -> IntVar {
        self.with_offset(self.offset.checked_sub(constant))
    }
}

impl Sub<IntVar> for i64 {
    type Output = IntVar;

    #[inline]
    fn sub(self, var: IntVar) -> IntVar {
        var.with_other_sign().with_offset(self.checked_sub(var.offset))
    }
}

impl Neg for IntVar {
    type Output = IntVar;

    #[inline]
    fn neg(self) -> IntVar {
        0 - self
    }
}

impl Neg for &IntVar {
    type Output = IntVar;

    #[inline]
    fn neg(self) -> IntVar {
        -*self
    }
}

/// References give the same views, so that `x + k` has one type however it came out of a list.
macro_rules! by_reference {
    ($name:ident $method:ident) => {
        by_reference!($name $method: &IntVar, i64; IntVar, &i64; &IntVar, &i64);
        by_reference!($name $method: i64, &IntVar; &i64, IntVar; &i64, &IntVar);
    };
    ($name:ident $method:ident: $($left:ty, $right:ty);*) => {$(
        impl $name<$right> for $left {
            type Output = IntVar;

            #[inline]
            fn $method(self, right: $right) -> IntVar {
                self.to_owned().$method(right.to_owned())
            }
        }
    )*};
}
by_reference!(Add add);
by_reference!(Sub sub);

impl fmt::Debug for IntVar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.is_negated() { "-" } else { "" };
        match (self.index(), self.offset) {
            (Self::ZERO_INDEX, constant) => write!(f, "{constant}"),
            (index, 0) => write!(f, "{sign}x{index}"),
            (index, offset) => write!(f, "{sign}x{index}{offset:+}"),
        }
    }
}
