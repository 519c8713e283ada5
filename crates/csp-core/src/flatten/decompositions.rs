//! The global constraints that no engine has whole, in terms of simpler ones.
//!
//! They are decomposed on their expressions, just before those are flattened. Flattening the terms
//! first would give each an auxiliary, where a decomposition writes it into its sums and comparisons.
//!
//! A decomposition grows with pairs. So local search, and the search for mistakes, keep such a constraint whole.

use super::flattener::Flattener;
use super::size::expansion;
use crate::flat::Global;
use crate::model::globals::{Task, cumulative, lex_at_most};
use crate::model::syntax::{Leaf, Logic};
use crate::model::{Constraint, Expr, all, any, max, min, sum};

/// With no larger number in it, a decomposition can have no mistake.
const LARGEST_IF_WHOLE: u64 = 1 << 32;

impl Flattener {
    /// What is flattened in the place of a constraint that is required.
    pub(super) fn whole_or_decomposed<'l>(&mut self, logic: &'l Logic) -> &'l Logic {
        if let Logic::Global(call) = logic
            && call.mistake.is_none()
            && self.can_stay_whole(&call.global)
        {
            self.could_keep_whole = true;
            if expansion(&call.global) >= self.least_to_keep_whole {
                self.has_kept_whole = true;
                return logic;
            }
        }
        logic.decomposed()
    }

    /// Whether the constraint has a decomposition, and its terms are variables or constants with small values.
    fn can_stay_whole(&self, global: &Global<Expr>) -> bool {
        let is_small = |number: i64| number.unsigned_abs() <= LARGEST_IF_WHOLE;
        let is_plain = |term: &Expr| {
            let has_small_variable = match term.terms.only() {
                Some((1 | -1, &Leaf::Var(var))) => self.variables.checked(var).is_ok_and(|var| {
                    let (least, greatest) = self.variables.declared(var.index()).bounds();
                    is_small(least) && is_small(greatest)
                }),
                _ => false,
            };
            is_small(term.constant) && (term.terms.is_empty() || has_small_variable)
        };
        let has_small_constants = match global {
            Global::BinPacking { sizes, .. } => sizes.iter().copied().all(is_small),
            Global::NoOverlap { .. } | Global::ValuePrecedence { .. } => true,
            _ => return false,
        };
        has_small_constants && global.terms().all(is_plain)
    }
}

impl Logic {
    /// What is flattened in its place: its decomposition if it has one, and otherwise itself.
    #[inline]
    pub(crate) fn decomposed(&self) -> &Self {
        let Self::Global(call) = self else { return self };
        if call.mistake.is_some() {
            return self;
        }
        match call.decomposition.get_or_init(|| decompose(&call.global)) {
            Some(decomposition) => &decomposition.logic,
            None => self,
        }
    }
}

/// `GlobalCall::operand_depth` says how much deeper than its terms each of these nests.
fn decompose(global: &Global<Expr>) -> Option<Constraint> {
    match global {
        Global::BinPacking { bins, sizes, loads } => Some(bin_packing(bins, sizes, loads)),
        Global::NoOverlap { xs, ys, widths, heights } => {
            Some(no_overlap(Axis::new(xs, widths), Axis::new(ys, heights)))
        }
        Global::ValuePrecedence { terms, values } => Some(value_precedence(terms, values)),
        _ => None,
    }
}

/// Each item is in some bin, and each load is a sum. The sum of the loads is implied, but it prunes.
fn bin_packing(bins: &[Expr], sizes: &[i64], loads: &[Expr]) -> Constraint {
    let mut parts = Vec::new();
    for bin in bins {
        parts.push(bin.is_in(0..loads.len()));
    }
    for (this_bin, load) in (0_i64..).zip(loads) {
        let size_inside = |(bin, &size): (&Expr, &i64)| size * Expr::from(bin.equals(this_bin));
        parts.push(sum(bins.iter().zip(sizes).map(size_inside)).equals(load));
    }
    parts.push(sum(loads).equals(sum(sizes.iter().copied())));
    all(parts)
}

/// What each rectangle covers in one direction.
#[derive(Clone, Copy)]
struct Axis<'a> {
    starts: &'a [Expr],
    lengths: &'a [Expr],
}

impl<'a> Axis<'a> {
    fn new(starts: &'a [Expr], lengths: &'a [Expr]) -> Self {
        Self { starts, lengths }
    }

    fn end(self, rectangle: usize) -> Expr {
        &self.starts[rectangle] + &self.lengths[rectangle]
    }
}

/// The rectangles that cross any line fit along it, and each pair is apart in some direction.
fn no_overlap(x: Axis<'_>, y: Axis<'_>) -> Constraint {
    let rectangles = x.starts.len();
    let mut parts = Vec::new();
    if rectangles > 0 {
        parts.push(fit_across(x, y));
        parts.push(fit_across(y, x));
    }
    for later in 0..rectangles {
        for earlier in 0..later {
            parts.push(are_apart([x, y], earlier, later));
        }
    }
    all(parts)
}

/// The rectangles are tasks along one axis, whose resource is the room across it.
fn fit_across(along: Axis<'_>, across: Axis<'_>) -> Constraint {
    let highest = max((0..across.starts.len()).map(|rectangle| across.end(rectangle)));
    let lowest = min(across.starts);
    let tasks =
        along.starts.iter().zip(along.lengths).map(|(start, length)| Task::new(start, length));
    cumulative(tasks.zip(across.lengths), highest - lowest)
}

/// One rectangle ends before the other starts, or one has no area.
fn are_apart(axes: [Axis<'_>; 2], one: usize, other: usize) -> Constraint {
    let mut ways = Vec::with_capacity(8);
    for axis in axes {
        ways.push(axis.end(one).at_most(&axis.starts[other]));
        ways.push(axis.end(other).at_most(&axis.starts[one]));
    }
    for rectangle in [one, other] {
        for axis in axes {
            ways.push(axis.lengths[rectangle].at_most(0));
        }
    }
    any(ways)
}

/// Each value has a list of whether each term takes it. The first place at which two such lists
/// differ is the first with either value, so the lists must descend.
fn value_precedence(terms: &[Expr], values: &[i64]) -> Constraint {
    let mut places = Vec::new();
    for &value in values {
        places.push(Vec::from_iter(terms.iter().map(|term| term.equals(value))));
    }
    all(places.windows(2).map(|pair| lex_at_most(&pair[1], &pair[0])))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Model;
    use crate::model::evaluate::Evaluator;
    use crate::model::globals::{self, Rectangle};
    use crate::propagation::budget::Budget;
    use crate::store::IntVar;

    /// Checks the constraint and its decomposition on every assignment of these values.
    fn compare(arity: usize, values: &[i64], state: impl Fn(&[IntVar]) -> Constraint) {
        let mut model = Model::new();
        let vars = model.ints("x", arity, -9..=9);
        let whole = state(&vars);
        let Logic::Global(call) = &*whole.logic else { panic!("the model keeps it whole") };
        let decomposition = decompose(&call.global).unwrap();

        let layouts = model.flat_variables().unwrap().layouts();
        let mut assigned = vec![0; model.next_index()];
        let mut budget = Budget::unlimited();
        for mut digits in 0..values.len().pow(arity as u32) {
            for var in &vars {
                assigned[var.index()] = values[digits % values.len()];
                digits /= values.len();
            }
            let mut evaluator = Evaluator::new(&layouts, &assigned, &mut budget);
            let expected = evaluator.holds(&decomposition).unwrap();
            assert_eq!(evaluator.holds(&whole).unwrap(), expected, "for {assigned:?}");
        }
    }

    #[test]
    fn bin_packing_agrees_with_its_decomposition() {
        for sizes in [&[][..], &[2], &[1, 1], &[0, -1, 2]] {
            for bins in 0..=3 {
                compare(sizes.len() + bins, &[-1, 0, 1, 2], |vars| {
                    let (items, loads) = vars.split_at(sizes.len());
                    globals::bin_packing(items.iter().zip(sizes.iter().copied()), loads)
                });
            }
        }
    }

    #[test]
    fn no_overlap_agrees_with_its_decomposition() {
        for rectangles in 0..=2 {
            compare(4 * rectangles, &[-1, 0, 1, 2], |vars| {
                globals::no_overlap(vars.chunks(4).map(|v| Rectangle::new(v[0], v[1], v[2], v[3])))
            });
        }
        compare(6, &[0, 1, 2, 3], |vars| {
            let sized = vars.chunks(2).zip([[1, 3], [2, 2], [2, 1]]);
            globals::no_overlap(
                sized.map(|(v, [width, height])| Rectangle::new(v[0], v[1], width, height)),
            )
        });
    }

    #[test]
    fn value_precedence_agrees_with_its_decomposition() {
        for values in [&[][..], &[1], &[1, 0], &[2, 0, 3], &[0, 1, 2, 3]] {
            for terms in 0..=5 {
                compare(terms, &[0, 1, 2, 3], |vars| {
                    globals::value_precedence(vars, values.to_vec())
                });
            }
        }
    }

    #[test]
    fn they_agree_on_terms_that_are_undefined() {
        let values = [0, 1, 2];
        compare(3, &values, |v| {
            globals::value_precedence([2 / v[0], 2 / v[1], v[2].into()], [1, 2])
        });
        compare(3, &values, |v| globals::bin_packing([(1 / v[0], 1)], [1 / v[1], v[2].into()]));
        compare(3, &values, |v| globals::no_overlap([Rectangle::new(1 / v[0], v[1], 1 / v[2], 1)]));
    }

    #[test]
    fn they_agree_on_terms_beyond_64_bits() {
        let values = [0, 1, 2];
        let huge = i64::MAX;
        compare(2, &values, |v| globals::value_precedence([huge * v[0], v[1].into()], [0, 1]));
        compare(2, &values, |v| globals::bin_packing([(v[0], huge)], [huge * v[1]]));
        compare(3, &values, |v| {
            let items = [(v[0], huge), (v[1], -huge), (v[0], huge)];
            globals::bin_packing(items, [huge * v[2], -huge * v[1]])
        });
    }

    #[test]
    fn they_print_under_their_own_names() {
        let mut model = Model::new();
        let x = model.int("x", 0..2);
        let y = model.int("y", 0..2);
        let text = |constraint| model.name_of(&constraint);
        assert_eq!(text(globals::bin_packing([(x, 3)], [y])), "bin_packing([x], [3], [y])");
        assert_eq!(
            text(globals::value_precedence([x, y], 0..2)),
            "value_precedence([x, y], [0, 1])"
        );
        let rectangle = Rectangle::new(x, y, 2, 3);
        assert_eq!(text(globals::no_overlap([rectangle])), "no_overlap([x], [y], [2], [3])");
    }
}
