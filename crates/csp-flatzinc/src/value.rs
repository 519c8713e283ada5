//! What an expression of FlatZinc stands for, and the types that arguments must have.

use std::fmt;
use std::ops::Range;

/// A literal or a variable. Whatever is larger lies in the [`Program`](crate::Program)'s tables.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Value {
    Bool(bool),
    Int(i64),
    Float(f64),
    BoolVar(u32),
    IntVar(u32),
    Set(u32),
    Array(Array),
}

/// A stretch of the program's items, all of one base type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Array {
    pub(crate) start: u32,
    pub(crate) length: u32,
    pub(crate) base: Base,
    pub(crate) has_variables: bool,
}

impl Array {
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.length as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Base {
    Bool,
    Int,
    Float,
    Set,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Type {
    pub(crate) base: Base,
    pub(crate) is_variable: bool,
    pub(crate) is_array: bool,
}

impl Type {
    pub(crate) const fn fixed(base: Base) -> Self {
        Self { base, is_variable: false, is_array: false }
    }

    pub(crate) const fn variable(base: Base) -> Self {
        Self { base, is_variable: true, is_array: false }
    }

    pub(crate) const fn array(self) -> Self {
        Self { is_array: true, ..self }
    }

    /// A literal may stand for a variable, an integer for a float, and `[]` for any array.
    pub(crate) fn accepts(self, value: Value) -> bool {
        let found = value.type_of();
        let has_base = found.base == self.base
            || (found.base, self.base) == (Base::Int, Base::Float)
            || matches!(value, Value::Array(Array { length: 0, .. }));
        has_base && found.is_array == self.is_array && (self.is_variable || !found.is_variable)
    }
}

/// As FlatZinc writes it.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let array = if self.is_array { "array of " } else { "" };
        let var = if self.is_variable { "var " } else { "" };
        let base = match self.base {
            Base::Bool => "bool",
            Base::Int => "int",
            Base::Float => "float",
            Base::Set => "set of int",
        };
        write!(f, "`{array}{var}{base}`")
    }
}

impl Value {
    pub(crate) fn type_of(self) -> Type {
        match self {
            Self::Bool(_) => Type::fixed(Base::Bool),
            Self::Int(_) => Type::fixed(Base::Int),
            Self::Float(_) => Type::fixed(Base::Float),
            Self::Set(_) => Type::fixed(Base::Set),
            Self::BoolVar(_) => Type::variable(Base::Bool),
            Self::IntVar(_) => Type::variable(Base::Int),
            Self::Array(Array { base, has_variables, .. }) => {
                Type { base, is_variable: has_variables, is_array: true }
            }
        }
    }

    /// The number that an integer or Boolean literal stands for.
    pub(crate) fn constant(self) -> Option<i64> {
        match self {
            Self::Bool(truth) => Some(truth.into()),
            Self::Int(number) => Some(number),
            _ => None,
        }
    }

    /// The number of a value that the parser has checked to be such a literal.
    pub(crate) fn number(self) -> i64 {
        self.constant().expect("the parser checks types")
    }

    /// The position among the program's variables.
    pub(crate) fn variable(self) -> Option<usize> {
        match self {
            Self::BoolVar(index) | Self::IntVar(index) => Some(index as usize),
            _ => None,
        }
    }

    /// An array's number of items.
    pub(crate) fn length(self) -> usize {
        if let Self::Array(array) = self { array.length as usize } else { 0 }
    }
}

// The types of parameters.
pub(crate) const NUMBER: Type = Type::fixed(Base::Int);
pub(crate) const NUMBERS: Type = NUMBER.array();
pub(crate) const INT: Type = Type::variable(Base::Int);
pub(crate) const INTS: Type = INT.array();
pub(crate) const TRUTHS: Type = Type::fixed(Base::Bool).array();
pub(crate) const BOOL: Type = Type::variable(Base::Bool);
pub(crate) const BOOLS: Type = BOOL.array();
pub(crate) const SET: Type = Type::fixed(Base::Set);

/// The error completes a sentence that begins with a predicate's name.
pub(crate) fn check_same_lengths(arrays: &[Value]) -> Result<(), String> {
    for pair in arrays.windows(2) {
        let one = pair[0].length();
        let other = pair[1].length();
        if one != other {
            return Err(format!("has arrays of unequal lengths, {one} and {other}"));
        }
    }
    Ok(())
}

/// Checks that the cells fill whole rows of this width.
pub(crate) fn check_rows(cells: &Value, width: i64) -> Result<(), String> {
    match usize::try_from(width) {
        Ok(width) if cells.length().checked_rem(width) == Some(0) => Ok(()),
        _ => Err(format!("has {} values, which do not make rows of {width}", cells.length())),
    }
}
