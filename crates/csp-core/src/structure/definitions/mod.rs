//! Finds the variables that other variables determine. The rest are *decisions*.
//!
//! The flattener says what defines each auxiliary. But a FlatZinc model declares its intermediate variables like any
//! other, and in any order. So a user's variable counts as defined in these cases, of which the first to apply wins:
//!
//! 1. It is a function's result, a count, or the truth of a reified constraint.
//! 2. It is the total of an equation.
//! 3. It is a *slack*, as `under` is in `under >= needed - at_work` or in `at_work + under - over = needed`. It takes
//!    its least possible value.
//! 4. It is the literal of a half-reified constraint, and no other constraint minds its being true. It is true whenever
//!    it can be.
//!
//! The first two keep all solutions, and are [exact](Definitions::exact). The last two are guesses for the reader of
//! [blocks](super::blocks), which refuses any use of a slack but as a penalty.

mod half_reified;
mod sorting;

use crate::flat::{Flat, FlatModel, Function, Global, Reification, Relation, Statement, Sum};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::lists::Lists;
use crate::store::IntVar;
use crate::structure::Obstacle;

const CIRCULAR: Obstacle = Obstacle::Because("too many variables define one another");

/// The work of all passes over the constraints, for each variable that one names.
const WORK_FOR_A_MENTION: usize = 16;

#[derive(Debug)]
pub(super) struct Definitions {
    /// The positions of all constraints, with each definition before the constraints that read its result.
    pub(super) order: Vec<usize>,
    /// For each constraint, the indices of the variables that it names.
    pub(super) mentions: Lists<u32>,
    /// For each variable, the position of the constraint that defines it.
    pub(super) definers: Vec<Option<usize>>,
}

impl Definitions {
    /// By all four cases.
    pub(super) fn for_blocks(model: &FlatModel, budget: &mut Budget) -> Result<Self, Obstacle> {
        let mut finder = DefinitionFinder::new(model, budget)?;
        for flat in model.constraints.iter() {
            if let Statement::Global(
                global @ (Global::Regular { .. }
                | Global::Table { allows: true, .. }
                | Global::AllDifferent { .. }),
            ) = &flat.statement
            {
                finder.pin(global.terms().copied());
            }
        }
        finder.find_results();
        finder.find_counts();
        finder.find_totals_and_slacks();
        finder.find_half_reified();
        finder.sorted(budget)
    }

    /// By the first two cases, so that a constraint defines at most one variable. One that is `pinned` is
    /// defined only as a function of one other.
    pub(super) fn exact(
        model: &FlatModel,
        pinned: &[IntVar],
        budget: &mut Budget,
    ) -> Result<Self, StopReason> {
        let mut finder = DefinitionFinder::new(model, budget)?;
        finder.pin(pinned.iter().copied());
        finder.find_results();
        finder.find_totals();
        match finder.sorted(budget) {
            Ok(definitions) => Ok(definitions),
            Err(Obstacle::Stopped(reason)) => Err(reason),
            Err(_) => Self::of_auxiliaries(model, budget),
        }
    }

    /// The variable that a constraint defines, or one of them.
    pub(super) fn defined_by(&self, position: usize) -> Option<usize> {
        let mut variables = self.mentions.get(position).iter().map(|&index| index as usize);
        variables.rfind(|&index| self.definers[index] == Some(position))
    }

    /// The flattener has put those in order.
    fn of_auxiliaries(model: &FlatModel, budget: &mut Budget) -> Result<Self, StopReason> {
        let DefinitionFinder { mentions, definers, .. } = DefinitionFinder::new(model, budget)?;
        Ok(Self { order: (0..model.constraints.len()).collect(), mentions, definers })
    }
}

/// How the constraints use one variable.
#[derive(Clone, Copy, Debug, Default)]
struct VariableUses {
    mentions: u32,
    /// The mentions in required equations.
    in_equations: u32,
    /// The mentions in required inequalities.
    in_inequalities: u32,
    /// Whether a view needs it to be a decision, or at least a function of just one.
    is_pinned: bool,
}

struct DefinitionFinder<'a> {
    model: &'a FlatModel,
    mentions: Lists<u32>,
    uses: Vec<VariableUses>,
    definers: Vec<Option<usize>>,
    /// By constraint.
    is_definition: Vec<bool>,
}

impl<'a> DefinitionFinder<'a> {
    /// It knows the definitions of the auxiliaries.
    fn new(model: &'a FlatModel, budget: &mut Budget) -> Result<Self, StopReason> {
        let mut finder = Self {
            model,
            mentions: Lists::new(),
            uses: vec![VariableUses::default(); model.variables.len()],
            definers: vec![None; model.variables.len()],
            is_definition: vec![false; model.constraints.len()],
        };
        for (position, flat) in model.constraints.iter().enumerate() {
            budget.spend(WORK_FOR_A_MENTION * flat.size())?;
            finder.note_uses(flat);
            if let Some(auxiliary) = flat.defines {
                finder.define(auxiliary, position);
            }
        }
        Ok(finder)
    }

    fn pin(&mut self, vars: impl Iterator<Item = IntVar>) {
        for var in vars {
            self.uses[var.index()].is_pinned = true;
        }
    }

    fn sorted(self, budget: &mut Budget) -> Result<Definitions, Obstacle> {
        let Self { model, mentions, definers, .. } = self;
        let mut definitions = Definitions { order: Vec::new(), mentions, definers };
        definitions.sort(model.variables.first_auxiliary(), budget)?;
        Ok(definitions)
    }

    fn note_uses(&mut self, flat: &Flat) {
        let is_equation = required_sum(flat, Relation::Equal).is_some();
        let is_inequality = required_sum(flat, Relation::AtMost).is_some();

        let indices = variables_in(flat);
        for &index in &indices {
            let uses = &mut self.uses[index as usize];
            uses.mentions += 1;
            uses.in_equations += u32::from(is_equation);
            uses.in_inequalities += u32::from(is_inequality);
        }
        self.mentions.push(&indices);
    }

    /// Whether a variable is the user's, and has several values and no definition.
    fn is_undefined(&self, var: IntVar) -> bool {
        let variables = &self.model.variables;
        var.index() < variables.first_auxiliary()
            && variables.width(var) > 0
            && self.definers[var.index()].is_none()
    }

    /// Whether a variable may still be given any definition.
    fn is_open(&self, var: IntVar) -> bool {
        self.is_undefined(var) && !self.uses[var.index()].is_pinned
    }

    fn is_objective(&self, var: IntVar) -> bool {
        self.model.objective.is_some_and(|objective| objective.index() == var.index())
    }

    /// Whether a variable is used as a slack is: in one sum, and perhaps in an equation for the cost.
    fn is_loose(&self, var: IntVar) -> bool {
        let VariableUses { mentions, in_equations, in_inequalities, .. } = self.uses[var.index()];
        self.is_open(var)
            && !self.is_objective(var)
            && mentions <= 2
            && in_inequalities <= 1
            && in_equations + in_inequalities == mentions
            && self.model.variables.declared(var.index()).runs().len() == 1
    }

    fn define(&mut self, var: IntVar, position: usize) {
        self.definers[var.index()] = Some(position);
        self.is_definition[position] = true;
    }

    /// Defines a variable if it is open, and the constraint does not also read it.
    fn offer(&mut self, var: IntVar, position: usize) {
        let mentions = self.mentions.get(position);
        let is_read = mentions.iter().filter(|&&index| index as usize == var.index()).count() > 1;
        let may_define =
            if mentions.len() == 2 { self.is_undefined(var) } else { self.is_open(var) };
        if may_define && !is_read {
            self.define(var, position);
        }
    }

    fn find_results(&mut self) {
        for (position, flat) in self.model.constraints.iter().enumerate() {
            match (&flat.statement, flat.reification) {
                _ if flat.defines.is_some() => {}
                (_, Reification::Reified(literal)) => self.offer(literal, position),
                (Statement::Function { result, .. }, _) => self.offer(*result, position),
                _ => {}
            }
        }
    }

    fn find_counts(&mut self) {
        for (position, flat) in self.model.constraints.iter().enumerate() {
            if let Statement::Global(Global::Cardinality { leasts, mosts, .. }) = &flat.statement
                && flat.reification == Reification::Required
            {
                for (&count, most) in leasts.iter().zip(mosts.iter()) {
                    if most.is_none() {
                        self.offer(count, position);
                    }
                }
            }
        }
    }

    /// The required sums of one kind that define nothing yet, each with its position.
    fn unused_sums(&self, relation: Relation) -> Vec<(usize, &'a Sum)> {
        let mut sums = Vec::new();
        for (position, flat) in self.model.constraints.iter().enumerate() {
            if let Some(sum) = required_sum(flat, relation)
                && !self.is_definition[position]
            {
                sums.push((position, sum));
            }
        }
        sums
    }

    fn loose_terms(&self, sum: &Sum) -> Vec<(i128, IntVar)> {
        sum.terms.iter().copied().filter(|&(_, var)| self.is_loose(var)).collect()
    }

    fn find_totals_and_slacks(&mut self) {
        // An equation that may have a pair of slacks waits until the others have defined its remaining terms.
        for (position, sum) in self.unused_sums(Relation::Equal) {
            let loose = self.loose_terms(sum);
            let has_sign = |sign| loose.iter().any(|(weight, _)| weight.signum() == sign);
            if let Some(total) = self.total_of(sum)
                && (self.is_objective(total) || !(has_sign(1) && has_sign(-1)))
            {
                self.define(total, position);
            }
        }
        for (position, sum) in self.unused_sums(Relation::Equal) {
            if let [(1, one), (-1, other)] | [(-1, one), (1, other)] = self.loose_terms(sum)[..] {
                self.define(one, position);
                self.define(other, position);
            }
        }
        self.find_totals();
        for (position, sum) in self.unused_sums(Relation::AtMost) {
            if let [(1 | -1, slack)] = self.loose_terms(sum)[..] {
                self.define(slack, position);
            }
        }
    }

    fn find_totals(&mut self) {
        for (position, sum) in self.unused_sums(Relation::Equal) {
            if let Some(total) = self.total_of(sum)
                && self.model.variables.fits_64_bits(sum)
            {
                self.define(total, position);
            }
        }
    }

    /// The variable that an equation seems to be written for.
    fn total_of(&self, sum: &Sum) -> Option<IntVar> {
        let open = Vec::from_iter(sum.terms.iter().copied().filter(|&(_, var)| self.is_open(var)));
        // Another name for one variable, which nothing else reads, must not define that variable.
        for &(weight, var) in &open {
            let is_unread = self.uses[var.index()].mentions == 1 && !self.is_objective(var);
            if weight.abs() == 1 && is_unread && sum.terms.len() == 2 {
                return Some(var);
            }
        }
        for &(weight, var) in &open {
            if weight.abs() == 1 && self.is_objective(var) {
                return Some(var);
            }
        }

        // One with room for whatever the other terms come to is only a name for those, as `d` is in `d = x - y`.
        let variables = &self.model.variables;
        let needed_width = variables.range(sum).magnitudes().high;
        for &(weight, var) in &open {
            if weight.abs() == 1
                && sum.terms.len() > 2
                && i128::from(variables.width(var)) >= needed_width
            {
                return Some(var);
            }
        }

        let alone_on_its_side = |sign: i128| {
            let mut side = open.iter().filter(|(weight, _)| weight.signum() == sign);
            match (side.next(), side.next()) {
                (Some(&(weight, var)), None) if weight == sign => Some(var),
                _ => None,
            }
        };
        match [1, -1].map(alone_on_its_side) {
            [Some(total), None] | [None, Some(total)] => Some(total),
            [Some(one), Some(other)] => {
                let width = |var| variables.width(var);
                let wider = if width(one) > width(other) { one } else { other };
                (width(one) != width(other)).then_some(wider)
            }
            [None, None] => None,
        }
    }
}

fn required_sum(flat: &Flat, wanted: Relation) -> Option<&Sum> {
    match (&flat.statement, flat.reification) {
        (Statement::Linear(sum, relation), Reification::Required) if *relation == wanted => {
            Some(sum)
        }
        _ => None,
    }
}

/// By index, and without the constants.
fn variables_in(flat: &Flat) -> Vec<u32> {
    let mut views = flat.statement.views();
    if let Reification::Implied(literal) | Reification::Reified(literal) = flat.reification {
        views.push(literal);
    }
    views.iter().filter(|view| !view.is_constant()).map(|view| view.index() as u32).collect()
}

/// Whether a definition's result is other than a weighted sum of what each of its operands gives by itself.
pub(super) fn is_nonlinear(flat: &Flat) -> bool {
    match &flat.statement {
        Statement::Function { function, .. } => !matches!(function, Function::Count(_)),
        _ => flat.reification != Reification::Required,
    }
}

/// FlatZinc spells `abs(x - y)` so. If `x` were computed from `y` and one difference, no move could keep the other equations.
#[test]
fn a_named_difference_is_the_total_of_its_equation() {
    let mut model = crate::Model::new();
    let [x, y, z] = ["x", "y", "z"].map(|name| model.int(name, 0..100));
    let mut differences = Vec::new();
    for (one, other) in [(x, y), (y, z), (x, z)] {
        let difference = model.int("difference", -99..=99);
        model.require(crate::weighted_sum([1, -1, -1], [one, other, difference]).equals(0));
        differences.push(difference.index());
    }
    let mut flattener = crate::flatten::Flattener::new(model.flat_variables().unwrap());
    for (position, constraint) in model.constraints.iter().enumerate() {
        flattener.require(&constraint, position).unwrap();
    }

    let flat_model = flattener.finish(None).model;
    let definers = Definitions::exact(&flat_model, &[], &mut Budget::unlimited()).unwrap().definers;
    assert!((0..definers.len()).filter(|&index| definers[index].is_some()).eq(differences));
}
