//! Makes one variable of the model for each class of views that has more than one value.

use csp_core::{BoolVar, IntVar, Model};

use super::names::names;
use crate::int_set::{IntRun, IntSet};
use crate::presolve::views::OffsetView;
use crate::program::Program;
use crate::value::Value;

#[derive(Clone, Copy, Debug)]
enum Handle {
    Constant(i64),
    Bool(BoolVar),
    Int(IntVar),
}

impl Handle {
    /// A view's handle, given its root's, which is `None` if the root has just one value. A Boolean
    /// root is true at the greater of its two values.
    fn of_view(view: OffsetView, root: Option<Self>, root_domain: &IntSet) -> Self {
        let IntRun { low, high } = root_domain.bounds().unwrap_or_default();
        let least = view.value_at(low).min(view.value_at(high)) as i64;
        match root {
            Some(Self::Bool(root)) => {
                let own = if view.is_negated { !root } else { root };
                if least == 0 { Self::Bool(own) } else { Self::Int(IntVar::from(own) + least) }
            }
            Some(Self::Int(root)) if view.is_negated => Self::Int(view.offset - root),
            Some(Self::Int(root)) => Self::Int(root + view.offset),
            _ => Self::Constant(least),
        }
    }
}

/// What stands for each of the program's variables in the model.
#[derive(Debug)]
pub(crate) struct Handles {
    list: Vec<Handle>,
    views: Vec<OffsetView>,
}

impl Handles {
    pub(super) fn declare(
        model: &mut Model,
        program: &Program,
        views: &[OffsetView],
        with_names: bool,
    ) -> Self {
        let roots = declare_roots(model, program, views, with_names);
        let mut list = Vec::with_capacity(views.len());
        for &view in views {
            let root = view.root as usize;
            list.push(Handle::of_view(view, roots[root], &program.variables[root].domain));
        }
        Self { list, views: views.to_vec() }
    }

    fn handle(&self, value: Value) -> Handle {
        match value.variable() {
            Some(index) => self.list[index],
            None => Handle::Constant(value.number()),
        }
    }

    pub(crate) fn int(&self, value: Value) -> IntVar {
        self.handle(value).into()
    }

    pub(crate) fn ints(&self, values: &[Value]) -> Vec<IntVar> {
        values.iter().map(|&value| self.int(value)).collect()
    }

    /// The value of a literal, or of a variable that has just one.
    pub(crate) fn constant(&self, value: Value) -> Option<i64> {
        if let Handle::Constant(constant) = self.handle(value) { Some(constant) } else { None }
    }

    /// Whether both are views of one variable.
    pub(crate) fn are_tied(&self, one: Value, other: Value) -> bool {
        self.root(one).is_some() && self.root(one) == self.root(other)
    }

    /// The position of the variable that the value is a view of. `None` for a literal.
    pub(crate) fn root(&self, value: Value) -> Option<u32> {
        value.variable().map(|index| self.views[index].root)
    }

    /// `None` if the Boolean is fixed.
    pub(super) fn bool(&self, value: Value) -> Option<BoolVar> {
        if let Handle::Bool(var) = self.handle(value) { Some(var) } else { None }
    }

    /// The values that a variable's class leaves to it, or a literal's one value.
    pub(super) fn domain(&self, value: Value, program: &Program) -> IntSet {
        let Some(index) = value.variable() else {
            return IntSet::Range(value.number(), value.number());
        };
        let view = self.views[index];
        program.variables[view.root as usize].domain.image(|root| view.value_at(root))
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

fn has_own_variable(program: &Program, views: &[OffsetView], index: usize) -> bool {
    let is_root = views[index].root as usize == index;
    is_root && program.variables[index].domain.size() > 1 && !program.is_contradictory
}

/// For each of the program's variables, its own variable in the model, if it needs one.
fn declare_roots(
    model: &mut Model,
    program: &Program,
    views: &[OffsetView],
    with_names: bool,
) -> Vec<Option<Handle>> {
    let roots: Vec<usize> =
        (0..views.len()).filter(|&index| has_own_variable(program, views, index)).collect();
    let mut handles = vec![None; views.len()];

    if with_names {
        let mut names = names(program, views);
        for root in roots {
            let name = std::mem::take(&mut names[root]);
            let variable = &program.variables[root];
            handles[root] = Some(if variable.is_bool {
                Handle::Bool(model.bool(name))
            } else {
                Handle::Int(model.int(name, &variable.domain))
            });
        }
        return handles;
    }

    // Neighbours with one domain are declared together, which saves memory.
    let kind = |root: usize| (program.variables[root].is_bool, &program.variables[root].domain);
    for alike in roots.chunk_by(|&one, &next| kind(one) == kind(next)) {
        let (is_bool, domain) = kind(alike[0]);
        if is_bool {
            for (&root, var) in alike.iter().zip(model.bools("", alike.len())) {
                handles[root] = Some(Handle::Bool(var));
            }
        } else {
            for (&root, var) in alike.iter().zip(model.ints("", alike.len(), domain)) {
                handles[root] = Some(Handle::Int(var));
            }
        }
    }
    handles
}
