//! The functions of integers, and what they compute.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Product,
    Quotient,
    Remainder,
    Absolute,
    Maximum,
    Minimum,
    /// An index, then the items.
    Element,
    /// A row, a column, then the cells.
    Cell {
        width: usize,
    },
    /// How many operands have this value.
    Count(i64),
}

impl Function {
    /// `None` where it is undefined.
    #[inline]
    pub(crate) fn apply(self, operands: &[i64]) -> Option<i128> {
        let wide = |position: usize| i128::from(operands[position]);
        let index = |position: usize| usize::try_from(operands[position]).ok();
        let chosen = match self {
            Self::Product => return Some(wide(0) * wide(1)),
            Self::Quotient => return wide(0).checked_div(wide(1)),
            Self::Remainder => return wide(0).checked_rem(wide(1)),
            Self::Absolute => return Some(wide(0).abs()),
            Self::Count(value) => {
                return Some(operands.iter().filter(|&&it| it == value).count() as i128);
            }
            Self::Maximum => operands.iter().max(),
            Self::Minimum => operands.iter().min(),
            Self::Element => operands[1..].get(index(0)?),
            Self::Cell { width } => {
                operands[2..].chunks(width.max(1)).nth(index(0)?)?.get(index(1)?)
            }
        };
        chosen.map(|&it| it.into())
    }
}
