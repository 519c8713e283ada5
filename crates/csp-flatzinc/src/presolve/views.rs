//! Merges variables that are tied by `y = x + k` or `y = k - x`, which covers `bool2int`,
//! `bool_not` and plain equality. Each class becomes one variable, and the constraints go.

use super::sum::{Sense, Sum};
use crate::predicate::Form;
use crate::program::{Call, Program};

/// Larger offsets stay constraints, so that no chain of views can overflow.
const LARGEST_OFFSET: u128 = 1 << 32;

/// A variable as `offset + root`, or as `offset - root`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    pub(crate) root: u32,
    pub(crate) is_negated: bool,
    pub(crate) offset: i64,
}

impl View {
    fn of_itself(root: usize) -> Self {
        Self { root: root as u32, is_negated: false, offset: 0 }
    }

    pub(crate) fn is_identity(self) -> bool {
        !self.is_negated && self.offset == 0
    }

    /// The view's value, given the root's.
    pub(crate) fn show(self, root: i64) -> i128 {
        i128::from(self.offset) + if self.is_negated { -i128::from(root) } else { root.into() }
    }

    /// The same variable, when its root is itself the view `inner`.
    fn through(self, inner: Self) -> Self {
        let is_negated = self.is_negated != inner.is_negated;
        Self { root: inner.root, is_negated, offset: self.show(inner.offset) as i64 }
    }

    /// The root as a view of `variable`, which this view stands for.
    fn inverted(self, variable: usize) -> Self {
        let offset = if self.is_negated { self.offset } else { -self.offset };
        Self { root: variable as u32, offset, ..self }
    }
}

/// A union-find forest. A class's root is its first variable, and holds the domain of them all.
#[derive(Debug)]
struct Forest(Vec<View>);

/// Narrows each root's domain to what its whole class allows. Returns each variable's view of its
/// root, and whether each call is still needed.
pub(crate) fn merge(program: &mut Program) -> (Vec<View>, Vec<bool>) {
    let mut forest = Forest((0..program.variables.len()).map(View::of_itself).collect());
    let is_needed: Vec<bool> =
        program.calls.iter().map(|call| forest.absorb(call, program).is_none()).collect();
    let views: Vec<View> = (0..forest.0.len()).map(|variable| forest.find(variable)).collect();

    for (variable, view) in views.iter().enumerate().filter(|(it, view)| view.root as usize != *it)
    {
        let (member, back) = (program.variables[variable].clone(), view.inverted(variable));
        let root = &mut program.variables[view.root as usize];
        root.domain = root.domain.intersection(&member.domain.image(|it| back.show(it)));
        root.is_bool |= member.is_bool;
        root.is_auxiliary &= member.is_auxiliary;
    }
    (views, is_needed)
}

impl Forest {
    /// `None` if the call must stay.
    fn absorb(&mut self, call: &Call, program: &Program) -> Option<()> {
        let sum = (call.form == Form::Plain).then(|| Sum::of(call, program))?;
        let sum = sum.filter(|sum| sum.sense == Sense::Equal)?;
        let [(a, x), (b, y)] = sum.terms[..] else { return None };
        let offset =
            sum.constant.checked_div(-a).filter(|it| it.unsigned_abs() <= LARGEST_OFFSET)?;
        if a.abs() != b.abs() || sum.constant % a != 0 {
            return None;
        }
        let x_by_y = View { root: y as u32, is_negated: a == b, offset: offset as i64 };
        let (x_by_own, x_by_other) = (self.find(x), x_by_y.through(self.find(y)));
        let (earlier, later) = match x_by_own.root.cmp(&x_by_other.root) {
            std::cmp::Ordering::Less => (x_by_own, x_by_other),
            std::cmp::Ordering::Equal => return None,
            std::cmp::Ordering::Greater => (x_by_other, x_by_own),
        };
        self.0[later.root as usize] = later.inverted(x).through(earlier);
        Some(())
    }

    /// Halves the path on the way, which keeps the trees shallow without recursion.
    fn find(&mut self, variable: usize) -> View {
        let mut found = View::of_itself(variable);
        loop {
            let link = self.0[found.root as usize];
            if link.root == found.root {
                return found;
            }
            let shortcut = link.through(self.0[link.root as usize]);
            self.0[found.root as usize] = shortcut;
            found = found.through(shortcut);
        }
    }
}
