//! Makes one variable of the model for each class of views that has more than one value.

use csp_core::{BoolVar, IntVar, Model};

use super::names::names;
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
        let mut roots = declare_roots(model, program, views, with_names).into_iter();
        let mut list: Vec<Handle> = Vec::with_capacity(views.len());
        // For each root: the model's variable, which if Boolean is true at the root's greater value.
        let mut declared = Vec::with_capacity(views.len());
        for (index, view) in views.iter().enumerate() {
            declared.push(has_own_variable(program, views, index).then(|| roots.next()).flatten());
            let root = view.root as usize;
            let (low, high) = program.variables[root].domain.bounds().unwrap_or_default();
            let least = view.show(low).min(view.show(high)) as i64;
            list.push(match declared[root] {
                Some(Handle::Bool(root)) => {
                    let own = if view.is_negated { !root } else { root };
                    if least == 0 {
                        Handle::Bool(own)
                    } else {
                        Handle::Int(IntVar::from(own) + least)
                    }
                }
                Some(Handle::Int(root)) if view.is_negated => Handle::Int(view.offset - root),
                Some(Handle::Int(root)) => Handle::Int(root + view.offset),
                _ => Handle::Constant(least),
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
        self.root(one).is_some() && self.root(one) == self.root(other)
    }

    /// The position of the variable that it is a view of. `None` for a literal.
    pub(crate) fn root(&self, value: Value) -> Option<u32> {
        value.variable().map(|index| self.views[index].root)
    }

    /// `None` if it is fixed.
    pub(super) fn bool(&self, value: Value) -> Option<BoolVar> {
        if let Handle::Bool(var) = self.handle(value) { Some(var) } else { None }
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

fn has_own_variable(program: &Program, views: &[View], index: usize) -> bool {
    let is_root = views[index].root as usize == index;
    is_root && program.variables[index].domain.size() > 1 && !program.is_contradictory
}

/// Without names, neighbours with one domain are declared together, which saves memory.
fn declare_roots(
    model: &mut Model,
    program: &Program,
    views: &[View],
    with_names: bool,
) -> Vec<Handle> {
    let mut names = if with_names { names(program, views) } else { Vec::new() };
    let roots: Vec<usize> =
        (0..views.len()).filter(|&it| has_own_variable(program, views, it)).collect();
    let kind = |&root: &usize| (program.variables[root].is_bool, &program.variables[root].domain);
    let mut handles = Vec::with_capacity(roots.len());
    for alike in roots.chunk_by(|one, next| !with_names && kind(one) == kind(next)) {
        match (names.get_mut(alike[0]).map(std::mem::take), kind(&alike[0])) {
            (Some(name), (true, _)) => handles.push(Handle::Bool(model.bool(name))),
            (Some(name), (_, domain)) => handles.push(Handle::Int(model.int(name, domain))),
            (None, (true, _)) => {
                handles.extend(model.bools("", alike.len()).into_iter().map(Handle::Bool));
            }
            (None, (_, domain)) => {
                handles.extend(model.ints("", alike.len(), domain).into_iter().map(Handle::Int));
            }
        }
    }
    handles
}
