//! Makes one variable of the model for each class of views that has more than one value.

use csp_core::{BoolVar, Constraint, IntVar, Model};

use crate::int_set::IntSet;
use crate::presolve::views::View;
use crate::program::Program;
use crate::value::Value;

#[derive(Clone, Copy, Debug)]
enum Handle {
    Constant(i64),
    Bool(BoolVar),
    Int(IntVar),
}

/// What stands for each of the program's variables in the model.
#[derive(Debug)]
pub(crate) struct Handles {
    list: Vec<Handle>,
    views: Vec<View>,
}

impl Handles {
    pub(super) fn declare(
        model: &mut Model,
        program: &Program,
        views: &[View],
        with_names: bool,
    ) -> Self {
        let mut names = if with_names { names(program) } else { Vec::new() }.into_iter();
        let mut list = Vec::with_capacity(views.len());
        // For each root with a Boolean in its class: the Boolean that is true at its greater value.
        let mut greater = vec![None; views.len()];
        for (index, (variable, view)) in program.variables.iter().zip(views).enumerate() {
            let (root, name) = (view.root as usize, names.next().unwrap_or_default());
            let domain = &program.variables[root].domain;
            let (low, high) = domain.bounds().unwrap_or_default();
            let least = view.show(low).min(view.show(high)) as i64;
            list.push(if low == high || program.is_contradictory {
                Handle::Constant(least)
            } else if program.variables[root].is_bool {
                let root = *greater[root].get_or_insert_with(|| model.bool(name));
                let own = if view.is_negated { !root } else { root };
                if least == 0 { Handle::Bool(own) } else { Handle::Int(IntVar::from(own) + least) }
            } else if root == index {
                Handle::Int(model.int(name, &variable.domain))
            } else {
                let root = IntVar::from(list[root]);
                Handle::Int(if view.is_negated { view.offset - root } else { root + view.offset })
            });
        }
        Self { list, views: views.to_vec() }
    }

    fn handle(&self, value: Value) -> Handle {
        value.variable().map_or_else(|| Handle::Constant(value.number()), |index| self.list[index])
    }

    pub(crate) fn int(&self, value: Value) -> IntVar {
        self.handle(value).into()
    }

    /// The value of a literal, or of a variable that has just one.
    pub(crate) fn constant(&self, value: Value) -> Option<i64> {
        if let Handle::Constant(constant) = self.handle(value) { Some(constant) } else { None }
    }

    /// Whether both are views of one variable.
    pub(crate) fn are_tied(&self, one: Value, other: Value) -> bool {
        let root = |value: Value| value.variable().map(|index| self.views[index].root);
        root(one).is_some() && root(one) == root(other)
    }

    /// The constraint that a Boolean has this truth.
    pub(super) fn literal(&self, value: Value, truth: bool) -> Constraint {
        match self.handle(value) {
            Handle::Constant(constant) => (constant == i64::from(truth)).into(),
            Handle::Bool(var) => if truth { var } else { !var }.into(),
            Handle::Int(_) => unreachable!("the parser checks types"),
        }
    }

    /// The values that its class leaves to it.
    pub(super) fn domain(&self, value: Value, program: &Program) -> IntSet {
        match value.variable().map(|index| self.views[index]) {
            Some(view) => program.variables[view.root as usize].domain.image(|it| view.show(it)),
            None => IntSet::Range(value.number(), value.number()),
        }
    }
}

impl From<Handle> for IntVar {
    fn from(handle: Handle) -> Self {
        match handle {
            Handle::Constant(constant) => constant.into(),
            Handle::Bool(var) => var.into(),
            Handle::Int(var) => var,
        }
    }
}

/// A variable is called as it is printed, such as `cell[2,3]`, or else as it is declared.
fn names(program: &Program) -> Vec<String> {
    let mut names: Vec<String> =
        program.variables.iter().map(|it| program.name_of(it).to_owned()).collect();
    for output in program.outputs.iter().rev() {
        for (position, item) in program.items_of(&output.value).iter().enumerate() {
            let Some(variable) = item.variable() else { continue };
            let (mut indexes, mut rest) = (Vec::new(), position as i64);
            for &(low, high) in output.dimensions.iter().rev() {
                indexes.push((low + rest % (high - low + 1)).to_string());
                rest /= high - low + 1;
            }
            indexes.reverse();
            names[variable] = match indexes[..] {
                [] => output.name.clone(),
                _ => format!("{}[{}]", output.name, indexes.join(",")),
            };
        }
    }
    names
}
