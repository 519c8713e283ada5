//! Merges variables that are tied by `y = x + k` or `y = k - x`, which covers `bool2int`,
//! `bool_not` and plain equality. Each class becomes one variable, and the constraints go.

use std::cmp::Ordering;

use super::sum::{Sense, SumConstraint};
use crate::predicate::CallForm;
use crate::program::{PredicateCall, Program};

/// Larger offsets stay constraints, so that no chain of views can overflow.
const LARGEST_OFFSET: u128 = 1 << 32;

/// A variable as `offset + root`, or as `offset - root`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OffsetView {
    pub(crate) root: u32,
    pub(crate) is_negated: bool,
    pub(crate) offset: i64,
}

impl OffsetView {
    fn of_itself(root: usize) -> Self {
        Self { root: root as u32, is_negated: false, offset: 0 }
    }

    pub(crate) fn is_identity(self) -> bool {
        !self.is_negated && self.offset == 0
    }

    /// The view's value, given the root's.
    pub(crate) fn value_at(self, root: i64) -> i128 {
        let root = i128::from(root);
        i128::from(self.offset) + if self.is_negated { -root } else { root }
    }

    /// The same variable, when its root is itself the view `inner`.
    fn through(self, inner: Self) -> Self {
        let is_negated = self.is_negated != inner.is_negated;
        Self { root: inner.root, is_negated, offset: self.value_at(inner.offset) as i64 }
    }

    /// The root as a view of `variable`, which this view stands for.
    fn inverted(self, variable: usize) -> Self {
        let offset = if self.is_negated { self.offset } else { -self.offset };
        Self { root: variable as u32, offset, ..self }
    }
}

/// A union-find forest. A class's root is its first variable, and holds the domain of them all.
#[derive(Debug)]
struct Forest {
    /// Each variable as a view of its parent. A root is its own parent.
    links: Vec<OffsetView>,
}

/// A call that makes one variable a view of another.
#[derive(Clone, Copy, Debug)]
struct Equivalence {
    variable: usize,
    view: OffsetView,
}

/// Removes the calls that tie variables together, and narrows each root's domain to what its whole
/// class allows. Returns each variable's view of its root.
pub(crate) fn merge(program: &mut Program) -> Vec<OffsetView> {
    let count = program.variables.len();
    let mut forest = Forest { links: (0..count).map(OffsetView::of_itself).collect() };

    let mut kept_calls = 0;
    for position in 0..program.calls.len() {
        let is_absorbed = match Equivalence::of(&program.calls[position], program) {
            Some(equivalence) => forest.unite(equivalence),
            None => false,
        };
        if !is_absorbed {
            program.calls.swap(kept_calls, position);
            kept_calls += 1;
        }
    }
    program.calls.truncate(kept_calls);

    let mut views = Vec::with_capacity(count);
    for variable in 0..count {
        let view = forest.find(variable);
        if view.root as usize != variable {
            pass_to_root(program, variable, view);
        }
        views.push(view);
    }
    views
}

/// Gives a root what is declared of one variable of its class.
fn pass_to_root(program: &mut Program, variable: usize, view: OffsetView) {
    let member = program.variables[variable].clone();
    let inverse = view.inverted(variable);
    let allowed = member.domain.image(|value| inverse.value_at(value));

    let root = &mut program.variables[view.root as usize];
    root.domain = root.domain.intersection(&allowed);
    root.is_bool |= member.is_bool;
    root.is_auxiliary &= member.is_auxiliary;
}

impl Equivalence {
    /// `None` unless the call comes down to `x = y + k` or `x = k - y`.
    fn of(call: &PredicateCall, program: &Program) -> Option<Self> {
        if call.form != CallForm::Plain {
            return None;
        }
        let sum = SumConstraint::of(call, program)?;
        let [x, y] = sum.terms[..] else { return None };
        if sum.sense != Sense::Equal || x.weight.abs() != y.weight.abs() {
            return None;
        }

        let offset = sum.constant.checked_div(-x.weight)?;
        if offset.unsigned_abs() > LARGEST_OFFSET || sum.constant % x.weight != 0 {
            return None;
        }
        let is_negated = x.weight == y.weight;
        let view = OffsetView { root: y.variable as u32, is_negated, offset: offset as i64 };
        Some(Self { variable: x.variable, view })
    }
}

impl Forest {
    /// Joins two classes. Returns `false` if they are one already, so that the call must stay.
    fn unite(&mut self, Equivalence { variable, view }: Equivalence) -> bool {
        let by_own_root = self.find(variable);
        let by_other_root = view.through(self.find(view.root as usize));
        let (earlier, later) = match by_own_root.root.cmp(&by_other_root.root) {
            Ordering::Less => (by_own_root, by_other_root),
            Ordering::Equal => return false,
            Ordering::Greater => (by_other_root, by_own_root),
        };
        self.links[later.root as usize] = later.inverted(variable).through(earlier);
        true
    }

    /// The variable as a view of its root.
    ///
    /// Halves the path on the way, which keeps the trees shallow without recursion.
    fn find(&mut self, variable: usize) -> OffsetView {
        let mut found = OffsetView::of_itself(variable);
        loop {
            let link = self.links[found.root as usize];
            if link.root == found.root {
                return found;
            }
            let shortcut = link.through(self.links[link.root as usize]);
            self.links[found.root as usize] = shortcut;
            found = found.through(shortcut);
        }
    }
}
