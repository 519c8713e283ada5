//! What lets a constraint take choices as well as numbers.

use std::fmt::Debug;
use std::sync::Arc;

use super::Expr;
use super::choice::{Choice, unknown_option};
use super::chosen::Chosen;
use super::functions::{item_at, listed};
use crate::domain::Integer;
use crate::flat::fault::Fault;

/// An integer expression, or a [`Choice`]. [`all_different`](crate::all_different),
/// [`table`](crate::table), [`predicate`](crate::predicate) and [`element`] take either,
/// and speak of a choice by its options.
///
/// ```
/// use csp_core::{Model, all_different, element, predicate, table};
///
/// let mut model = Model::new();
/// let pet = model.choices("pet", 3, ["cat", "dog", "fish"]);
/// let home = model.int("home", 0..3);
/// model.require(all_different(&pet));
/// model.require(table(&pet[..2], [["cat", "fish"], ["dog", "fish"], ["dog", "cat"]]));
/// model.require(element(&pet, home).is("cat"));
/// model.require(predicate((&pet[0], home), |(pet, home)| pet.starts_with('d') && home > 1));
///
/// let solution = model.solver()?.solve().into_result()?;
/// assert_eq!(solution.values(&pet), ["dog", "fish", "cat"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither an integer expression nor a choice",
    note = "a choice's options must be `Clone`, `Debug` and `PartialEq` here, and may borrow nothing"
)]
pub trait Term: Sized + sealed::Sealed {
    /// What it is in a solution: an `i64`, or an option.
    type Value: 'static;
    /// One of a list of them: an [`Expr`], or a [`Chosen`].
    type Element;

    #[doc(hidden)]
    fn numbered(terms: Vec<Self>) -> (Vec<Expr>, Numbering<Self::Value>);

    #[doc(hidden)]
    fn element(items: Vec<Self>, index: Expr) -> Self::Element;

    /// The integer that a function gives for its value, unless it is a number already.
    #[doc(hidden)]
    fn number(self, of_option: impl Fn(&Self::Value) -> Expr) -> Expr;
}

use sealed::Numbering;

pub(super) mod sealed {
    use super::{Arc, Fault};

    pub trait Sealed {}

    /// Between values, and numbers that are equal just when those are.
    #[expect(missing_debug_implementations, reason = "it is two closures")]
    pub struct Numbering<V> {
        pub(crate) number_of: NumberOf<V>,
        pub(crate) value_of: Arc<dyn Fn(i64) -> V + Send + Sync>,
    }

    pub(crate) type NumberOf<V> = Box<dyn Fn(&V) -> Result<i64, Fault>>;
}

/// `items[index]`, counting from 0. Domain consistent. It is [undefined](Expr#undefined-values) if
/// the index is out of range. The items may be [choices](Term), and the index a choice of integers.
///
/// ```
/// use csp_core::{Model, element};
///
/// let mut model = Model::new();
/// let size = model.int("size", 0..10);
/// model.require(element([250, 330, 500], size).at_least(300));
/// assert_eq!(model.solver()?.count().exact(), Some(2));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn element<A: Term>(
    items: impl IntoIterator<Item = A>,
    index: impl Term<Value: Integer>,
) -> A::Element {
    A::element(items.into_iter().collect(), index.number(|&it| it.into()))
}

impl<E: Into<Expr>> sealed::Sealed for E {}

impl<E: Into<Expr>> Term for E {
    type Value = i64;
    type Element = Expr;

    fn numbered(terms: Vec<Self>) -> (Vec<Expr>, Numbering<i64>) {
        (
            listed(terms),
            Numbering { number_of: Box::new(|&it| Ok(it)), value_of: Arc::new(|it| it) },
        )
    }

    fn element(items: Vec<Self>, index: Expr) -> Expr {
        item_at(listed(items), index)
    }

    fn number(self, _: impl Fn(&i64) -> Expr) -> Expr {
        self.into()
    }
}

macro_rules! choices {
    ($($type:ty),*) => {$(
        impl<T> sealed::Sealed for $type {}

        impl<T: Clone + Debug + PartialEq + Send + Sync + 'static> Term for $type {
            type Value = T;
            type Element = Chosen<T>;

            fn numbered(terms: Vec<Self>) -> (Vec<Expr>, Numbering<T>) {
                let (numbers, options) = in_common(&terms);
                (numbers, numbering(options))
            }

            fn element(items: Vec<Self>, index: Expr) -> Chosen<T> {
                let (numbers, options) = in_common(&items);
                Chosen { number: item_at(numbers, index), options }
            }

            fn number(self, of_option: impl Fn(&T) -> Expr) -> Expr {
                item_at(self.options().iter().map(of_option).collect(), self.index().into())
            }
        }
    )*};
}
choices!(Choice<T>, &Choice<T>);

fn in_common<T: Clone + PartialEq>(
    choices: &[impl std::borrow::Borrow<Choice<T>>],
) -> (Vec<Expr>, Arc<[T]>) {
    let (numbers, options) = Choice::numbered(choices.iter().map(|it| it.borrow()));
    (numbers, options.into_iter().cloned().collect())
}

fn numbering<T: Clone + Debug + PartialEq + Send + Sync + 'static>(
    options: Arc<[T]>,
) -> Numbering<T> {
    let own = Arc::clone(&options);
    let number_of = move |option: &T| {
        let position = own.iter().position(|it| it == option);
        position.map(|it| it as i64).ok_or_else(|| unknown_option(option))
    };
    // A look-up's range may have numbers of no option, and other constraints rule those out.
    let value_of = move |number: i64| options[(number as usize).min(options.len() - 1)].clone();
    Numbering { number_of: Box::new(number_of), value_of: Arc::new(value_of) }
}

/// The [`Term`]s of a [`predicate`](crate::predicate): an array of one type, or a tuple of two to four
/// of any.
pub trait Tuple: tuples::Sealed {
    /// The same shape, with the value of each.
    type Values: 'static;

    #[doc(hidden)]
    fn numbered(self) -> (Vec<Expr>, Decoder<Self::Values>);
}

type Decoder<V> = Box<dyn Fn(&[i64]) -> V + Send + Sync>;

mod tuples {
    pub trait Sealed {}
}

impl<A, const N: usize> tuples::Sealed for [A; N] {}

impl<A: Term, const N: usize> Tuple for [A; N] {
    type Values = [A::Value; N];

    fn numbered(self) -> (Vec<Expr>, Decoder<Self::Values>) {
        let (numbers, Numbering { value_of, .. }) = A::numbered(self.into());
        (numbers, Box::new(move |values| std::array::from_fn(|at| value_of(values[at]))))
    }
}

macro_rules! tuple {
    ($($type:ident $at:tt),*) => {
        impl<$($type),*> tuples::Sealed for ($($type),*) {}

        impl<$($type: Term),*> Tuple for ($($type),*) {
            type Values = ($($type::Value),*);

            fn numbered(self) -> (Vec<Expr>, Decoder<Self::Values>) {
                let each = ($($type::numbered(vec![self.$at])),*);
                let values_of = ($(each.$at.1.value_of),*);
                ([$(each.$at.0),*].concat(), Box::new(move |values| ($(values_of.$at(values[$at])),*)))
            }
        }
    };
}
tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);
