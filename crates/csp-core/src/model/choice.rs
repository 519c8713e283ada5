//! Variables over values of any type.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::declaration::{Dimensions, VariableKind};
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
/// let dish = model.choice("dish", ["fish", "steak"]);
/// let wine = model.choice("wine", ["red", "white"]);
/// let price = dish.map(|&dish| if dish == "steak" { 30 } else { 20 });
///
/// model.require(dish.is("fish").iff(wine.is("white")));
/// model.require(price.at_most(25));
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

/// `==` compares handles. The constraint is [`equals`](Choice::equals).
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

/// The choice's [`index`](Choice::index), so that a phase or a projection can list choices.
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

    /// The number at the chosen option's position. `numbers` has one for each option.
    fn look_up(&self, numbers: impl IntoIterator<Item = i64>) -> Expr {
        let index = Expr::from(self.index);
        let items = numbers.into_iter().map(Expr::from);
        Expr::apply(Function::Element, [index].into_iter().chain(items))
    }

    /// The constraint that the chosen option passes a test.
    pub fn satisfies(&self, test: impl FnMut(&T) -> bool) -> Constraint {
        NumberedOptions { number: self.index.into(), list: &self.options }.passing(test)
    }

    /// The constraint that this option is chosen. One that the choice does not have is an error in
    /// the model. Where that should just be false, use [`satisfies`](Self::satisfies).
    pub fn is<Q: Debug>(&self, option: Q) -> Constraint
    where
        T: PartialEq<Q>,
    {
        self.is_in([option])
    }

    /// The constraint that one of these options is chosen. As for [`is`](Self::is), the choice must
    /// have them all.
    pub fn is_in<Q: Debug>(&self, options: impl IntoIterator<Item = Q>) -> Constraint
    where
        T: PartialEq<Q>,
    {
        NumberedOptions { number: self.index.into(), list: &self.options }.among(options)
    }

    /// How many of the choices take this option. If there are some and none has it, that is an
    /// error in the model.
    pub fn count<'a, Q: Debug>(choices: impl IntoIterator<Item = &'a Self>, option: Q) -> Expr
    where
        T: PartialEq<Q> + 'a,
    {
        let choices = Vec::from_iter(choices);
        let has_option = |choice: &&Self| choice.options.iter().any(|own| *own == option);
        if !choices.is_empty() && !choices.iter().any(has_option) {
            return Constraint::new(Logic::Faulty(unknown_option(&option))).into();
        }

        if let Some(position) = Self::shared_position(&choices, &option) {
            let indices = choices.iter().map(|choice| choice.index.into());
            return Expr::apply(Function::Count(position), indices);
        }
        choices.into_iter().map(|choice| choice.satisfies(|own| *own == option)).sum()
    }

    /// The option's position, if the choices share one list and just one option of that list matches.
    fn shared_position<Q>(choices: &[&Self], option: &Q) -> Option<i64>
    where
        T: PartialEq<Q>,
    {
        let list = &choices.first()?.options;
        if !choices.iter().all(|choice| Arc::ptr_eq(&choice.options, list)) {
            return None;
        }

        let position = list.iter().position(|own| own == option)?;
        let matches_again = list[position + 1..].iter().any(|own| own == option);
        if matches_again { None } else { Some(position as i64) }
    }
}

/// A list of options, and a number that is the position of one.
pub(super) struct NumberedOptions<'a, T> {
    pub(super) number: Expr,
    pub(super) list: &'a [T],
}

impl<T> NumberedOptions<'_, T> {
    /// The constraint that the option at the position passes a test.
    pub(super) fn passing(self, mut test: impl FnMut(&T) -> bool) -> Constraint {
        let positions = (0..self.list.len()).filter(|&position| test(&self.list[position]));
        Constraint::new(Logic::Member(self.number, Domain::from_iter(positions)))
    }

    /// The constraint that the option at the position is a wanted one. The list must have them all.
    pub(super) fn among<Q: Debug>(self, wanted: impl IntoIterator<Item = Q>) -> Constraint
    where
        T: PartialEq<Q>,
    {
        let wanted = Vec::from_iter(wanted);
        for option in &wanted {
            if !self.list.iter().any(|own| own == option) {
                return Constraint::new(Logic::Faulty(unknown_option(option)));
            }
        }
        self.passing(|own| wanted.iter().any(|option| own == option))
    }
}

pub(super) fn unknown_option(option: &impl Debug) -> Fault {
    Fault::UnknownOption(format!("{option:?}").into())
}

/// Several choices, as numbers that are equal just when the chosen options are.
pub(super) struct NumberedChoices<'a, T> {
    /// For each choice, the position of its chosen option in `options`.
    pub(super) numbers: Vec<Expr>,
    /// The options of all the choices, each once.
    pub(super) options: Vec<&'a T>,
}

impl<T: PartialEq> Choice<T> {
    /// The constraint that both choose equal options. For one option, use [`is`](Self::is).
    pub fn equals(&self, other: &Self) -> Constraint {
        let numbers = Self::numbered([self, other]).numbers;
        numbers[0].equals(&numbers[1])
    }

    /// The constraint that they choose unequal options.
    pub fn not_equals(&self, other: &Self) -> Constraint {
        let numbers = Self::numbered([self, other]).numbers;
        numbers[0].not_equals(&numbers[1])
    }

    /// The constraint that no two choose equal options.
    pub fn all_different<'a>(choices: impl IntoIterator<Item = &'a Self>) -> Constraint
    where
        T: 'a,
    {
        let terms = Self::numbered(choices).numbers;
        Constraint::global(
            "all_different",
            Global::AllDifferent { terms, level: None, exception: None },
        )
    }

    /// Numbers the options of all the choices by one list, which starts with the first choice's.
    pub(super) fn numbered<'a>(
        choices: impl IntoIterator<Item = &'a Self>,
    ) -> NumberedChoices<'a, T> {
        let mut choices = choices.into_iter().peekable();
        let Some(&first) = choices.peek() else {
            return NumberedChoices { numbers: Vec::new(), options: Vec::new() };
        };

        let (choice_count, _) = choices.size_hint();
        let mut numbers = Vec::with_capacity(choice_count);
        let mut options = Vec::from_iter(first.options.iter());
        for choice in choices {
            if Arc::ptr_eq(&first.options, &choice.options) || first.options == choice.options {
                numbers.push(choice.index.into());
                continue;
            }

            let mut positions = Vec::with_capacity(choice.options.len());
            for option in choice.options.iter() {
                let known = options.iter().position(|&known| known == option);
                let position = known.unwrap_or(options.len());
                if known.is_none() {
                    options.push(option);
                }
                positions.push(position as i64);
            }
            numbers.push(choice.look_up(positions));
        }
        NumberedChoices { numbers, options }
    }
}

/// Options that differ from one another, with the text of each, for many choices to share.
pub(super) struct Labelled<T> {
    options: Arc<[T]>,
    labels: Arc<[String]>,
}

impl<T: Debug> Labelled<T> {
    pub(super) fn new(options: Vec<T>) -> Self {
        let labels = options.iter().map(|option| format!("{option:?}")).collect();
        Self { options: options.into(), labels }
    }
}

impl Model {
    /// Adds a variable that takes one of the options. An option given twice counts once.
    pub fn choice<T: Debug + PartialEq>(
        &mut self,
        name: impl Into<String>,
        options: impl IntoIterator<Item = T>,
    ) -> Choice<T> {
        self.declare_choices(name.into(), Dimensions::Single, options).remove(0)
    }

    /// Adds a list of choices with the same options.
    pub fn choices<T: Debug + PartialEq>(
        &mut self,
        name: impl Into<String>,
        count: usize,
        options: impl IntoIterator<Item = T>,
    ) -> Vec<Choice<T>> {
        self.declare_choices(name.into(), Dimensions::List(count), options)
    }

    /// Adds a grid of choices with the same options.
    pub fn choice_grid<T: Debug + PartialEq>(
        &mut self,
        name: impl Into<String>,
        height: usize,
        width: usize,
        options: impl IntoIterator<Item = T>,
    ) -> Grid<Choice<T>> {
        let cells = self.declare_choices(name.into(), Dimensions::Grid { height, width }, options);
        Grid::of_declared(height, width, cells)
    }

    fn declare_choices<T: Debug + PartialEq>(
        &mut self,
        name: String,
        shape: Dimensions,
        given: impl IntoIterator<Item = T>,
    ) -> Vec<Choice<T>> {
        let mut options = Vec::new();
        for option in given {
            if !options.contains(&option) {
                options.push(option);
            }
        }

        let Labelled { options, labels } = Labelled::new(options);
        let positions = Domain::from(0..options.len());
        let indices = self.declare(name, shape, VariableKind::Choice(labels), positions);
        indices.into_iter().map(|index| Choice { index, options: Arc::clone(&options) }).collect()
    }

    /// Adds a choice that takes only the options at some positions.
    pub(super) fn choice_among<T>(
        &mut self,
        name: String,
        list: &Labelled<T>,
        positions: Domain,
    ) -> Choice<T> {
        let index = self.labelled_int(name, &list.labels, positions);
        Choice { index, options: Arc::clone(&list.options) }
    }

    /// Adds a variable whose values print, and are matched with another model's, by their labels.
    pub(super) fn labelled_int(
        &mut self,
        name: String,
        labels: &Arc<[String]>,
        positions: Domain,
    ) -> IntVar {
        self.declare(name, Dimensions::Single, VariableKind::Choice(Arc::clone(labels)), positions)
            [0]
    }
}
