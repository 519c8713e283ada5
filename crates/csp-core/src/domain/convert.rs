//! Ranges and lists of any integer type, as domains.

use std::ops::{Range, RangeInclusive};

use super::Domain;

/// A primitive integer type of at most 64 bits, in which a [`Domain`] can be written.
pub trait Integer: Copy + PartialOrd + sealed::Widen {}

mod sealed {
    pub trait Widen {
        fn widen(self) -> i128;
    }
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Integer for $type {}
        impl sealed::Widen for $type {
            fn widen(self) -> i128 {
                self as i128
            }
        }
    )*};
}
integers!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

impl<T: Integer> From<Range<T>> for Domain {
    fn from(range: Range<T>) -> Self {
        Self::from_ranges([(range.start.widen(), range.end.widen() - 1)], false)
    }
}

impl<T: Integer> From<RangeInclusive<T>> for Domain {
    fn from(range: RangeInclusive<T>) -> Self {
        let ends = (range.start().widen(), range.end().widen());
        Self::from_ranges((!range.is_empty()).then_some(ends), false)
    }
}

impl<T: Integer> FromIterator<T> for Domain {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let ranges = values.into_iter().map(|value| (value.widen(), value.widen()));
        Self::from_ranges(ranges, false)
    }
}

impl<T: Integer, const N: usize> From<[T; N]> for Domain {
    fn from(values: [T; N]) -> Self {
        Self::from_iter(values)
    }
}

impl<T: Integer> From<Vec<T>> for Domain {
    fn from(values: Vec<T>) -> Self {
        Self::from_iter(values)
    }
}

impl<T: Integer> From<&[T]> for Domain {
    fn from(values: &[T]) -> Self {
        values.iter().copied().collect()
    }
}
