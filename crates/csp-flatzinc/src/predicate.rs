//! The constraints that a file may call, and their signatures.

use crate::natives::Native;
use crate::value::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Equal,
    NotEqual,
    AtMost,
    Less,
    AtLeast,
    Greater,
}

/// Booleans count as 0 and 1, so that most predicates serve both types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BuiltinPredicate {
    Compare(Relation),
    Linear(Relation),
    In,
    Plus,
    Times,
    Div,
    Mod,
    Pow,
    Abs,
    Max,
    Min,
    ArrayMax,
    ArrayMin,
    Element,
    Element2d,

    CompareBools(Relation),
    And,
    Or,
    ArrayXor,
    Clause,

    Native(Native),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CallForm {
    Plain,
    /// A last argument is true exactly when the constraint holds.
    Reified,
    /// If a last argument is true, the constraint holds.
    Implied,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Signature {
    pub(crate) predicate: BuiltinPredicate,
    pub(crate) form: CallForm,
    /// The types of the arguments, without the control of a reified form.
    pub(crate) parameters: &'static [Type],
    /// One more argument makes the call reified, with no suffix.
    pub(crate) may_take_result: bool,
}

impl Signature {
    /// Every predicate also has the forms `_reif` and `_imp`.
    pub(crate) fn of(name: &str) -> Option<Self> {
        let (stem, form) = match (name.strip_suffix("_reif"), name.strip_suffix("_imp")) {
            (Some(stem), _) => (stem, CallForm::Reified),
            (_, Some(stem)) => (stem, CallForm::Implied),
            _ => (name, CallForm::Plain),
        };
        let (predicate, parameters) = match builtin(stem) {
            Some(builtin) => builtin,
            None => {
                let (native, parameters) = Native::named(stem)?;
                (BuiltinPredicate::Native(native), parameters)
            }
        };

        let is_connective = matches!(predicate, BuiltinPredicate::And | BuiltinPredicate::Or)
            || matches!(stem, "bool_xor" | "array_bool_xor");
        let may_take_result = is_connective && form == CallForm::Plain;
        Some(Self { predicate, form, parameters, may_take_result })
    }

    pub(crate) fn least_arguments(&self) -> usize {
        self.parameters.len() + usize::from(self.form != CallForm::Plain)
    }

    pub(crate) fn most_arguments(&self) -> usize {
        self.least_arguments() + usize::from(self.may_take_result)
    }
}

/// The predicate of this name, and its parameters.
fn builtin(name: &str) -> Option<(BuiltinPredicate, &'static [Type])> {
    use {BuiltinPredicate::*, Relation::*};
    Some(match name {
        "int_eq" => (Compare(Equal), &[INT, INT]),
        "int_ne" => (Compare(NotEqual), &[INT, INT]),
        "int_le" => (Compare(AtMost), &[INT, INT]),
        "int_lt" => (Compare(Less), &[INT, INT]),
        "int_ge" => (Compare(AtLeast), &[INT, INT]),
        "int_gt" => (Compare(Greater), &[INT, INT]),
        "int_lin_eq" => (Linear(Equal), &[NUMBERS, INTS, NUMBER]),
        "int_lin_ne" => (Linear(NotEqual), &[NUMBERS, INTS, NUMBER]),
        "int_lin_le" => (Linear(AtMost), &[NUMBERS, INTS, NUMBER]),
        "set_in" => (In, &[INT, SET]),
        "int_plus" => (Plus, &[INT, INT, INT]),
        "int_times" => (Times, &[INT, INT, INT]),
        "int_div" => (Div, &[INT, INT, INT]),
        "int_mod" => (Mod, &[INT, INT, INT]),
        "int_pow" => (Pow, &[INT, INT, INT]),
        "int_pow_fixed" => (Pow, &[INT, NUMBER, INT]),
        "int_abs" => (Abs, &[INT, INT]),
        "int_max" => (Max, &[INT, INT, INT]),
        "int_min" => (Min, &[INT, INT, INT]),
        "array_int_maximum" => (ArrayMax, &[INT, INTS]),
        "array_int_minimum" => (ArrayMin, &[INT, INTS]),
        "array_int_element" => (Element, &[INT, NUMBERS, INT]),
        "array_var_int_element" => (Element, &[INT, INTS, INT]),
        "array_bool_element" => (Element, &[INT, TRUTHS, BOOL]),
        "array_var_bool_element" => (Element, &[INT, BOOLS, BOOL]),
        "csp_int_element_2d" => (Element2d, &[INT, INT, NUMBER, INTS, INT]),
        "csp_bool_element_2d" => (Element2d, &[INT, INT, NUMBER, BOOLS, BOOL]),

        "bool2int" => (Compare(Equal), &[BOOL, INT]),
        "bool_eq" => (CompareBools(Equal), &[BOOL, BOOL]),
        "bool_ne" | "bool_not" | "bool_xor" => (CompareBools(NotEqual), &[BOOL, BOOL]),
        "bool_le" => (CompareBools(AtMost), &[BOOL, BOOL]),
        "bool_lt" => (CompareBools(Less), &[BOOL, BOOL]),
        "bool_lin_eq" => (Linear(Equal), &[NUMBERS, BOOLS, INT]),
        "bool_lin_ne" => (Linear(NotEqual), &[NUMBERS, BOOLS, INT]),
        "bool_lin_le" => (Linear(AtMost), &[NUMBERS, BOOLS, INT]),
        "bool_and" => (And, &[BOOL, BOOL]),
        "bool_or" => (Or, &[BOOL, BOOL]),
        "array_bool_and" => (And, &[BOOLS]),
        "array_bool_or" => (Or, &[BOOLS]),
        "array_bool_xor" => (ArrayXor, &[BOOLS]),
        "bool_clause" => (Clause, &[BOOLS, BOOLS]),
        _ => return None,
    })
}

impl BuiltinPredicate {
    /// Whether an annotation such as `domain` has no effect. Comparisons and logic leave no choice
    /// of strength, and MiniZinc itself annotates linear equations, so those do not count.
    pub(crate) fn ignores_strength(self) -> bool {
        use BuiltinPredicate::*;
        match self {
            Native(native) => native != self::Native::AllDifferent,
            Times | Div | Mod | Pow | Abs | Max | Min | ArrayMax | ArrayMin => true,
            Element | Element2d => true,
            Compare(_) | Linear(_) | In | Plus => false,
            CompareBools(_) | And | Or | ArrayXor | Clause => false,
        }
    }

    /// What is wrong with the lengths of arguments whose types are right.
    pub(crate) fn check_shape(self, arguments: &[Value]) -> Result<(), String> {
        match self {
            Self::Native(native) => native.check_shape(arguments),
            Self::Linear(_) => check_same_lengths(&arguments[..2]),
            Self::Element2d => check_rows(&arguments[3], arguments[2].number()),
            Self::ArrayMax | Self::ArrayMin if arguments[1].length() == 0 => {
                Err("has an empty array".into())
            }
            _ => Ok(()),
        }
    }
}
