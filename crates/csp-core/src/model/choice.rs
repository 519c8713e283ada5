//! Variables over values of any type.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::declaration::{Kind, Shape};
use super::syntax::Logic;
use super::{Constraint, Expr, Grid, Model};
use crate::domain::Domain;
use crate::flat::fault::Fault;
use crate::flat::{Function, Global};
use crate::store::{Domains, IntVar};

/// A variable that takes one of a list of options of any type, such as an enum or strings.
///
/// Choices are compared by their options' values, so their lists need not be the same. A choice
/// over `0..list.len()` is an index that comes back from a solution as a `usize`.
///
/// ```
/// use csp_core::Model;
///
/// let mut model = Model::new();
/// let main = model.choice("main", ["fish", "steak"]);
/// let wine = model.choice("wine", ["red", "white"]);
/// model.require(main.is("fish").iff(wine.is("white")));
/// model.require(main.map(|dish| dish.len() as i64).at_most(4));
///
/// let solution = model.solver()?.solve().into_result()?;
/// assert_eq!(solution.value(&wine), "white");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Choice<T> {
    index: IntVar,
    options: Arc<[T]>,
}

impl<T> Clone for Choice<T> {
    fn clone(&self) -> Self {
        Self { index: self.index, options: Arc::clone(&self.options) }
    }
}

/// It compares handles. The constraint is [`equals`](Choice::equals).
impl<T> PartialEq for Choice<T> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<T> Eq for Choice<T> {}

impl<T> Hash for Choice<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.index.hash(state);
    }
}

/// Its [`index`](Choice::index), so that a phase or a projection can list choices.
impl<T> From<&Choice<T>> for IntVar {
    fn from(choice: &Choice<T>) -> Self {
        choice.index
    }
}

impl<T> Choice<T> {
    /// The options, in the order given, each once.
    pub fn options(&self) -> &[T] {
        &self.options
    }

    /// The position of the chosen one among the [`options`](Self::options), for whatever takes
    /// integers.
    pub fn index(&self) -> IntVar {
        self.index
    }

    /// The options that are left in `domains`.
    pub fn options_in(&self, domains: &Domains) -> Vec<&T> {
        domains.values(self.index).map(|position| &self.options[position as usize]).collect()
    }

    /// The number that a function gives for the chosen option, such as its price.
    pub fn map(&self, number: impl FnMut(&T) -> i64) -> Expr {
        self.look_up(self.options.iter().map(number))
    }

    /// There is a number for each option.
    fn look_up(&self, numbers: impl Iterator<Item = i64>) -> Expr {
        Expr::apply(
            Function::Element,
            [self.index.into()].into_iter().chain(numbers.map(Expr::from)),
        )
    }

    /// The constraint that the chosen option passes a test.
    pub fn satisfies(&self, test: impl FnMut(&T) -> bool) -> Constraint {
        Options { number: self.index.into(), list: &self.options }.passing(test)
    }

    /// The constraint that this option is chosen. One that the choice does not have is an error in
    /// the model. Where that should just be false, use [`satisfies`](Self::satisfies).
    pub fn is<Q: Debug>(&self, option: Q) -> Constraint
    where
        T: PartialEq<Q>,
    {
        self.is_in([option])
    }

    /// The constraint that one of these options is chosen. As for [`is`](Self::is), the choice must have
    /// them all.
    pub fn is_in<Q: Debug>(&self, options: impl IntoIterator<Item = Q>) -> Constraint
    where
        T: PartialEq<Q>,
    {
        Options { number: self.index.into(), list: &self.options }.among(options)
    }

    /// How many of the choices take this option. If there are some and none has it, that is an
    /// error in the model.
    pub fn count<'a, Q: Debug>(choices: impl IntoIterator<Item = &'a Self>, option: Q) -> Expr
    where
        T: PartialEq<Q> + 'a,
    {
        let choices = Vec::from_iter(choices);
        let positions = |choice: &'a Self| {
            (0..).zip(&*choice.options).filter(|it| *it.1 == option).map(|it| it.0)
        };
        if !choices.is_empty() && choices.iter().all(|it| positions(it).next().is_none()) {
            return Constraint::new(Logic::Faulty(unknown_option(&option))).into();
        } else if choices.is_sorted_by(|one, next| Arc::ptr_eq(&one.options, &next.options))
            && let [position] =
                Vec::from_iter(choices.iter().take(1).flat_map(|it| positions(it)))[..]
        {
            return Expr::apply(
                Function::Count(position),
                choices.iter().map(|it| it.index.into()),
            );
        }
        choices.into_iter().map(|choice| choice.satisfies(|it| *it == option)).sum()
    }
}

/// A list of options, and a number that is the position of one.
pub(super) struct Options<'a, T> {
    pub(super) number: Expr,
    pub(super) list: &'a [T],
}

impl<T> Options<'_, T> {
    pub(super) fn passing(self, mut test: impl FnMut(&T) -> bool) -> Constraint {
        let positions = (0..self.list.len()).filter(|&position| test(&self.list[position]));
        Constraint::new(Logic::Member(self.number, Domain::from_iter(positions)))
    }

    pub(super) fn among<Q: Debug>(self, wanted: impl IntoIterator<Item = Q>) -> Constraint
    where
        T: PartialEq<Q>,
    {
        let wanted = Vec::from_iter(wanted);
        match wanted.iter().find(|&option| !self.list.iter().any(|it| it == option)) {
            Some(unknown) => Constraint::new(Logic::Faulty(unknown_option(unknown))),
            None => self.passing(|it| wanted.iter().any(|option| it == option)),
        }
    }
}

pub(super) fn unknown_option(option: &impl Debug) -> Fault {
    Fault::UnknownOption(format!("{option:?}").into())
}

impl<T: PartialEq> Choice<T> {
    /// The constraint that both choose equal options. For one option, use [`is`](Self::is).
    pub fn equals(&self, other: &Self) -> Constraint {
        let (numbers, _) = Self::numbered([self, other]);
        numbers[0].equals(&numbers[1])
    }

    /// The constraint that they choose unequal options.
    pub fn not_equals(&self, other: &Self) -> Constraint {
        let (numbers, _) = Self::numbered([self, other]);
        numbers[0].not_equals(&numbers[1])
    }

    /// The constraint that no two choose equal options.
    pub fn all_different<'a>(choices: impl IntoIterator<Item = &'a Self>) -> Constraint
    where
        T: 'a,
    {
        let global = Global::AllDifferent { level: None, exception: None };
        Constraint::global("all_different", global, [Self::numbered(choices).0])
    }

    /// The chosen options as positions in one list, and that list.
    pub(super) fn numbered<'a>(
        choices: impl IntoIterator<Item = &'a Self>,
    ) -> (Vec<Expr>, Vec<&'a T>)
    where
        T: 'a,
    {
        let mut first: Option<&Arc<[T]>> = None;
        let mut known: Vec<&T> = Vec::new();
        let number = |choice: &'a Self| {
            let first = *first.get_or_insert_with(|| {
                known.extend(choice.options.iter());
                &choice.options
            });
            if Arc::ptr_eq(first, &choice.options) || *first == choice.options {
                return choice.index.into();
            }
            let position = |option| {
                known.iter().position(|&it| it == option).unwrap_or_else(|| {
                    known.push(option);
                    known.len() - 1
                }) as i64
            };
            choice.look_up(choice.options.iter().map(position))
        };
        (choices.into_iter().map(number).collect(), known)
    }
}

impl Model {
    /// Adds a variable that takes one of the options. An option given twice counts once.
    pub fn choice<T: Debug + PartialEq>(
        &mut self,
        name: impl Into<String>,
        options: impl IntoIterator<Item = T>,
    ) -> Choice<T> {
        self.declare_choices(name.into(), Shape::Single, options).remove(0)
    }

    /// Adds a list of choices with the same options.
    pub fn choices<T: Debug + PartialEq>(
        &mut self,
        name: impl Into<String>,
        count: usize,
        options: impl IntoIterator<Item = T>,
    ) -> Vec<Choice<T>> {
        self.declare_choices(name.into(), Shape::List(count), options)
    }

    /// Adds a grid of choices with the same options.
    pub fn choice_grid<T: Debug + PartialEq>(
        &mut self,
        name: impl Into<String>,
        height: usize,
        width: usize,
        options: impl IntoIterator<Item = T>,
    ) -> Grid<Choice<T>> {
        let cells = self.declare_choices(name.into(), Shape::Grid(height, width), options);
        Grid::of_declared(height, width, cells)
    }

    fn declare_choices<T: Debug + PartialEq>(
        &mut self,
        name: String,
        shape: Shape,
        given: impl IntoIterator<Item = T>,
    ) -> Vec<Choice<T>> {
        let mut options = Vec::new();
        for option in given {
            if !options.contains(&option) {
                options.push(option);
            }
        }
        let labels = options.iter().map(|option| format!("{option:?}")).collect();
        let indices = self.declare(name, shape, Kind::Choice(labels), (0..options.len()).into());
        let options: Arc<[T]> = options.into();
        indices.into_iter().map(|index| Choice { index, options: Arc::clone(&options) }).collect()
    }
}
