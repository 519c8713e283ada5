//! What lets a constraint take choices as well as numbers.

use std::borrow::Borrow;
use std::fmt::Debug;
use std::sync::Arc;

use super::Expr;
use super::choice::{Choice, NumberedChoices, unknown_option};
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
/// let cat_house = model.int("cat's house", 0..3);
///
/// // Three houses have a different pet each, and these are the pairs that the first two may have.
/// model.require(all_different(&pet));
/// model.require(table(&pet[..2], [["cat", "fish"], ["dog", "fish"], ["dog", "cat"]]));
///
/// // The first pet starts with a D, and the cat lives in the last house.
/// model.require(element(&pet, cat_house).is("cat"));
/// model.require(predicate((&pet[0], cat_house), |(first_pet, cat_house)| {
///     first_pet.starts_with('d') && cat_house == 2
/// }));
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
    /// What the term is in a solution: an `i64`, or an option.
    type Value: 'static;
    /// What [`element`] selects from a list of such terms: an [`Expr`], or a [`Chosen`].
    type Element;

    #[doc(hidden)]
    fn numbered(terms: Vec<Self>) -> NumberedTerms<Self::Value, impl ValueOf<Self::Value>>;

    #[doc(hidden)]
    fn element(items: Vec<Self>, index: Expr) -> Self::Element;

    /// The integer that a function gives for a choice's option. An expression is its own number.
    #[doc(hidden)]
    fn number(self, of_option: impl Fn(&Self::Value) -> Expr) -> Expr;
}

use sealed::{NumberedTerms, NumberedTuple, ValueOf, ValuesOf};

pub(super) mod sealed {
    use super::{Expr, Fault};

    pub trait Sealed {}

    /// Terms with values of type `V`, as numbers that are equal just when the values are.
    #[expect(missing_debug_implementations, reason = "it holds closures")]
    pub struct NumberedTerms<V, F> {
        pub(crate) numbers: Vec<Expr>,
        pub(crate) number_of: NumberOf<V>,
        pub(crate) value_of: F,
    }

    /// The terms of a tuple as numbers, and the way back from those to a tuple of values.
    #[expect(missing_debug_implementations, reason = "it holds a closure")]
    pub struct NumberedTuple<F> {
        pub(crate) numbers: Vec<Expr>,
        pub(crate) values_of: F,
    }

    pub(crate) type NumberOf<V> = Box<dyn Fn(&V) -> Result<i64, Fault>>;

    // A predicate may be called millions of times, so these two are not boxed.
    pub trait ValueOf<V>: Fn(i64) -> V + Send + Sync + 'static {}
    impl<V, F: Fn(i64) -> V + Send + Sync + 'static> ValueOf<V> for F {}

    pub trait ValuesOf<V>: Fn(&[i64]) -> V + Send + Sync + 'static {}
    impl<V, F: Fn(&[i64]) -> V + Send + Sync + 'static> ValuesOf<V> for F {}
}

/// `items[index]`, counting from 0. Domain consistent. It is [undefined](Expr#undefined-values) if
/// the index is out of range. The items may be [choices](Term), and the index a choice of integers.
///
/// ```
/// use csp_core::{Model, element};
///
/// let mut model = Model::new();
/// let size = model.int("size", 0..10);
/// let millilitres = element([250, 330, 500], size);
/// model.require(millilitres.at_least(300));
///
/// assert_eq!(model.solver()?.count().exact(), Some(2));
/// # Ok::<(), csp_core::ModelError>(())
/// ```
pub fn element<A: Term>(
    items: impl IntoIterator<Item = A>,
    index: impl Term<Value: Integer>,
) -> A::Element {
    let items = Vec::from_iter(items);
    let index = index.number(|&option| option.into());
    A::element(items, index)
}

impl<E: Into<Expr>> sealed::Sealed for E {}

impl<E: Into<Expr>> Term for E {
    type Value = i64;
    type Element = Expr;

    fn numbered(terms: Vec<Self>) -> NumberedTerms<i64, impl ValueOf<i64>> {
        NumberedTerms {
            numbers: listed(terms),
            number_of: Box::new(|&value| Ok(value)),
            value_of: std::convert::identity,
        }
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

            fn numbered(terms: Vec<Self>) -> NumberedTerms<T, impl ValueOf<T>> {
                numbered_choices(terms)
            }

            fn element(items: Vec<Self>, index: Expr) -> Chosen<T> {
                chosen(&items, index)
            }

            fn number(self, of_option: impl Fn(&T) -> Expr) -> Expr {
                let numbers = self.options().iter().map(of_option).collect();
                item_at(numbers, self.index().into())
            }
        }
    )*};
}
choices!(Choice<T>, &Choice<T>);

fn chosen<T: Clone + PartialEq>(choices: &[impl Borrow<Choice<T>>], index: Expr) -> Chosen<T> {
    let NumberedChoices { numbers, options } = Choice::numbered(choices.iter().map(Borrow::borrow));
    Chosen { number: item_at(numbers, index), options: options.into_iter().cloned().collect() }
}

fn numbered_choices<T: Clone + Debug + PartialEq + Send + Sync + 'static>(
    choices: Vec<impl Borrow<Choice<T>>>,
) -> NumberedTerms<T, impl ValueOf<T>> {
    let NumberedChoices { numbers, options } = Choice::numbered(choices.iter().map(Borrow::borrow));
    let options: Arc<[T]> = options.into_iter().cloned().collect();

    let known_options = Arc::clone(&options);
    let number_of = move |option: &T| match known_options.iter().position(|known| known == option) {
        Some(position) => Ok(position as i64),
        None => Err(unknown_option(option)),
    };

    let value_of = move |number: i64| {
        // A look-up's range may have numbers of no option, and other constraints rule those out.
        let position = (number as usize).min(options.len() - 1);
        options[position].clone()
    };
    NumberedTerms { numbers, number_of: Box::new(number_of), value_of }
}

/// The [`Term`]s of a [`predicate`](crate::predicate): an array of one type, or a tuple of two to four
/// of any.
pub trait Tuple: tuples::Sealed {
    /// The same shape, with the value of each.
    type Values: 'static;

    #[doc(hidden)]
    fn numbered(self) -> NumberedTuple<impl ValuesOf<Self::Values>>;
}

mod tuples {
    pub trait Sealed {}
}

impl<A, const N: usize> tuples::Sealed for [A; N] {}

impl<A: Term, const N: usize> Tuple for [A; N] {
    type Values = [A::Value; N];

    fn numbered(self) -> NumberedTuple<impl ValuesOf<Self::Values>> {
        let NumberedTerms { numbers, value_of, .. } = A::numbered(self.into());
        let values_of = move |numbers: &[i64]| std::array::from_fn(|i| value_of(numbers[i]));
        NumberedTuple { numbers, values_of }
    }
}

/// Each member of the tuple comes as its type, a name for it, and its position.
macro_rules! tuple {
    ($($type:ident $member:ident $position:literal),*) => {
        impl<$($type),*> tuples::Sealed for ($($type),*) {}

        impl<$($type: Term),*> Tuple for ($($type),*) {
            type Values = ($($type::Value),*);

            fn numbered(self) -> NumberedTuple<impl ValuesOf<Self::Values>> {
                // The members differ in type, so each is numbered by itself.
                let ($($member),*) = self;
                $(let $member = $type::numbered(vec![$member]);)*

                let numbers = [$($member.numbers),*].concat();
                let values_of = move |numbers: &[i64]| ($(($member.value_of)(numbers[$position])),*);
                NumberedTuple { numbers, values_of }
            }
        }
    };
}
tuple!(A first 0, B second 1);
tuple!(A first 0, B second 1, C third 2);
tuple!(A first 0, B second 1, C third 2, D fourth 3);
