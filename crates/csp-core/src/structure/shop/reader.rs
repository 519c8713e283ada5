//! Reads a flat model as a shop.
//!
//! Each `disjunctive` is a machine. Each inequality between two starts is a *lag*, which becomes a
//! precedence once all the durations are known. An equation that names a time, such as a task's
//! end, is a lag too. Equations are read last, so that the order of the constraints does not matter.

use super::time::SignedStart::{Minus, Plus};
use super::time::{LONGEST, TimeExpression};
use super::{Operation, OperationMode, Precedence, Shop};
use crate::flat::{
    Flat, FlatModel, Function, Global, Reification, Relation, Statement, Sum, Variables,
};
use crate::propagation::budget::Budget;
use crate::store::IntVar;
use crate::structure::Obstacle;

/// The most values of a selector. A step of the search tries every mode of each operation on a path.
const MOST_MODES: u64 = 256;

pub(crate) fn read(model: &FlatModel, budget: &mut Budget) -> Result<Shop, Obstacle> {
    if !model.constraints.iter().any(|flat| tasks_of(flat).is_some()) {
        return Err(Obstacle::Because("the model has no `disjunctive`"));
    }
    let Some(objective) = model.objective.filter(|_| !model.is_maximized) else {
        return Err(Obstacle::Because("the objective is not to end early"));
    };

    let mut reader = ShopReader::new(model);
    let mut equations = Vec::new();
    for flat in model.constraints.iter() {
        budget.spend(flat.work_to_read())?;
        match equation_of(flat) {
            Some(sum) => equations.push((sum, flat.origin)),
            None => reader.read(flat).ok_or(Obstacle::Uncovered(flat.origin))?,
        }
    }
    for (sum, origin) in equations {
        reader.read_equation(sum).ok_or(Obstacle::Uncovered(origin))?;
    }
    reader
        .finish(objective)
        .ok_or(Obstacle::Because("the tasks do not all lead to one end, which is the objective"))
}

/// The starts and the durations of a `disjunctive`.
fn tasks_of(flat: &Flat) -> Option<(&[IntVar], &[IntVar])> {
    match &flat.statement {
        Statement::Global(Global::Disjunctive { starts, durations }) => Some((starts, durations)),
        _ => None,
    }
}

/// The sum of a required equation that defines no auxiliary.
fn equation_of(flat: &Flat) -> Option<&Sum> {
    match (&flat.statement, flat.reification, flat.defines) {
        (Statement::Linear(sum, Relation::Equal), Reification::Required, None) => Some(sum),
        _ => None,
    }
}

/// What decides the time of an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum TimedBy {
    /// Only its release, so far.
    Nothing,
    /// It is a task.
    Machine,
    /// It is no task, and comes after some other operations.
    Inequalities,
    /// It is no task, and keeps a fixed distance from another operation.
    Equation,
}

/// The least time from the variable of one operation to that of another.
struct Lag {
    from: usize,
    to: usize,
    /// Only its numbers count.
    length: TimeExpression,
}

/// Each method gives `None` for what does not belong in a shop.
struct ShopReader<'a> {
    variables: &'a Variables,
    /// By variable: what an auxiliary equals.
    definitions: Vec<Option<TimeExpression>>,
    /// By variable: the operation that it starts.
    operation_of: Vec<Option<usize>>,
    /// By operation.
    timed_by: Vec<TimedBy>,
    shop: Shop,
    lags: Vec<Lag>,
}

/// Constraints.
impl<'a> ShopReader<'a> {
    fn new(model: &'a FlatModel) -> Self {
        let variables = &model.variables;
        Self {
            variables,
            definitions: vec![None; variables.len()],
            operation_of: vec![None; variables.len()],
            timed_by: Vec::new(),
            shop: Shop::default(),
            lags: Vec::new(),
        }
    }

    fn read(&mut self, flat: &Flat) -> Option<()> {
        if let Statement::Function { function: Function::Maximum, operands, result } =
            &flat.statement
        {
            return self.read_maximum(operands, *result);
        }
        if let Some(auxiliary) = flat.defines {
            self.definitions[auxiliary.index()] = Some(self.defined_by(flat)?);
            return Some(());
        }

        match &flat.statement {
            _ if flat.reification != Reification::Required => None,
            // Presolve has narrowed the domain of this start, selector or maximum.
            Statement::Member(view, _) if self.definitions[view.index()].is_none() => Some(()),
            Statement::Linear(sum, Relation::AtMost) if sum.terms.len() <= 3 => {
                self.read_at_most_zero(self.sum(&sum.terms, sum.constant)?)
            }
            _ => {
                let (starts, durations) = tasks_of(flat)?;
                self.read_machine(starts, durations)
            }
        }
    }

    /// In a schedule that is as early as it can be, what follows all the operands is their maximum.
    fn read_maximum(&mut self, operands: &[IntVar], result: IntVar) -> Option<()> {
        for &operand in operands {
            self.read_at_most_zero(self.sum(&[(1, operand), (-1, result)], 0)?)?;
        }
        Some(())
    }

    fn read_at_most_zero(&mut self, expression: TimeExpression) -> Option<()> {
        match expression.starts[..] {
            [Plus(earlier), Minus(later)] | [Minus(later), Plus(earlier)] => {
                let from = self.operation_started_by(earlier);
                let to = self.operation_started_by(later);
                self.lags.push(Lag { from, to, length: expression });
                if self.timed_by[to] == TimedBy::Nothing {
                    self.timed_by[to] = TimedBy::Inequalities;
                }
            }
            [Minus(start)] if expression.selector.is_none() => {
                let number = self.operation_started_by(start);
                let operation = &mut self.shop.operations[number];
                operation.release = operation.release.max(expression.number_in(0));
            }
            // A deadline.
            [Plus(_)] => {}
            _ => return None,
        }
        Some(())
    }

    /// One side must be a time that nothing else holds up. As early as it can be, it then keeps the equation.
    fn read_equation(&mut self, sum: &Sum) -> Option<()> {
        let difference = self.sum(&sum.terms, sum.constant)?;
        let ([Plus(added), Minus(subtracted)] | [Minus(subtracted), Plus(added)]) =
            difference.starts[..]
        else {
            return None;
        };
        let added = self.operation_started_by(added);
        let subtracted = self.operation_started_by(subtracted);

        let lag = match (self.timed_by[added], self.timed_by[subtracted]) {
            (TimedBy::Machine | TimedBy::Inequalities, TimedBy::Nothing) => {
                Lag { from: added, to: subtracted, length: difference }
            }
            (TimedBy::Nothing, TimedBy::Machine | TimedBy::Inequalities) => {
                let length = TimeExpression::constant(0)?.plus(-1, difference)?;
                Lag { from: subtracted, to: added, length }
            }
            _ => return None,
        };
        self.timed_by[lag.to] = TimedBy::Equation;
        self.lags.push(lag);
        Some(())
    }

    fn read_machine(&mut self, starts: &[IntVar], durations: &[IntVar]) -> Option<()> {
        let machine = self.shop.machines;
        self.shop.machines += 1;
        for (&start, &duration) in starts.iter().zip(durations) {
            self.read_task(machine, start, duration)?;
        }
        Some(())
    }

    /// Gives the machine to each mode in which the task takes any time.
    fn read_task(&mut self, machine: usize, start: IntVar, duration: IntVar) -> Option<()> {
        let number = self.task_started_by(start)?;
        let duration = self.number(duration)?;
        if let Some(selector) = duration.selector {
            self.set_selector(number, selector)?;
        }

        for (position, mode) in self.shop.operations[number].modes.iter_mut().enumerate() {
            match duration.number_in(position) {
                0 => {}
                length @ 1.. if mode.machine.is_none() => {
                    mode.machine = Some(machine);
                    mode.duration = length;
                }
                _ => return None,
            }
        }
        Some(())
    }

    /// The start must be one of the user's variables, with the same offset on every machine.
    fn task_started_by(&mut self, start: IntVar) -> Option<usize> {
        let is_users_variable = !start.is_constant() && self.is_users(start.index());
        if !is_users_variable || start.is_negated() || start.offset().unsigned_abs() > LONGEST {
            return None;
        }

        let number = self.operation_started_by(start.index());
        let operation = &mut self.shop.operations[number];
        if self.timed_by[number] == TimedBy::Machine && operation.offset != start.offset() {
            return None;
        }
        operation.offset = start.offset();
        self.timed_by[number] = TimedBy::Machine;
        Some(number)
    }

    /// Splits an operation's one mode into one for each value of the selector, unless that is done.
    fn set_selector(&mut self, number: usize, selector: usize) -> Option<()> {
        let operation = &mut self.shop.operations[number];
        if let Some(known) = operation.selector {
            return if known == selector { Some(()) } else { None };
        }

        operation.selector = Some(selector);
        let only_mode = operation.modes.remove(0);
        for selector_value in self.variables.declared(selector).values() {
            operation.modes.push(OperationMode { selector_value, ..only_mode });
        }
        Some(())
    }

    /// Adds the operation if it is new.
    fn operation_started_by(&mut self, start: usize) -> usize {
        if let Some(number) = self.operation_of[start] {
            return number;
        }
        let number = self.shop.operations.len();
        let (release, _) = self.variables.declared(start).bounds();
        let modes = vec![OperationMode::default()];
        self.shop.operations.push(Operation { start, release, modes, ..Operation::default() });
        self.timed_by.push(TimedBy::Nothing);
        self.operation_of[start] = Some(number);
        number
    }
}

/// Expressions.
impl ShopReader<'_> {
    /// What the auxiliary that a constraint defines is equal to.
    fn defined_by(&self, flat: &Flat) -> Option<TimeExpression> {
        match &flat.statement {
            Statement::Linear(sum, _) if flat.reification == Reification::Required => {
                let (_auxiliary, terms) = sum.terms.split_last()?;
                self.sum(terms, sum.constant)
            }
            Statement::Member(view, values) => {
                let truth = |numbers: &[i64]| Some(values.contains(numbers[0]).into());
                TimeExpression::combine(&[self.number(*view)?], truth)
            }
            Statement::Function { function: Function::Element, operands, .. } => {
                let mut arguments = Vec::with_capacity(operands.len());
                for &operand in operands {
                    arguments.push(self.number(operand)?);
                }
                TimeExpression::combine(&arguments, |numbers| Function::Element.apply(numbers))
            }
            _ => None,
        }
    }

    fn sum(&self, terms: &[(i128, IntVar)], constant: i128) -> Option<TimeExpression> {
        let mut sum = TimeExpression::constant(constant)?;
        for &(weight, view) in terms {
            sum = sum.plus(weight, self.time(view)?)?;
        }
        Some(sum)
    }

    /// A view that may be a point in time. A variable with no definition is taken for a start.
    fn time(&self, view: IntVar) -> Option<TimeExpression> {
        let index = view.index();
        match &self.definitions[index] {
            Some(definition) => seen_through(view, definition.clone()),
            None if view.is_constant() => self.number(view),
            None => seen_through(view, TimeExpression::of_start(index)),
        }
    }

    /// A view that depends on no start. One of the user's variables is taken for a selector.
    fn number(&self, view: IntVar) -> Option<TimeExpression> {
        let index = view.index();
        let domain = self.variables.declared(index);
        let underlying = match &self.definitions[index] {
            Some(definition) if definition.starts.is_empty() => definition.clone(),
            None if domain.size() == 1 => {
                let (value, _) = domain.bounds();
                TimeExpression::constant(value.into())?
            }
            None if domain.size() <= MOST_MODES && self.is_users(index) => {
                TimeExpression::of_selector(index, domain.values().collect())
            }
            _ => return None,
        };
        seen_through(view, underlying)
    }

    fn is_users(&self, index: usize) -> bool {
        index < self.variables.first_auxiliary()
    }
}

/// What a view equals, given what its variable does.
fn seen_through(view: IntVar, underlying: TimeExpression) -> Option<TimeExpression> {
    let sign = if view.is_negated() { -1 } else { 1 };
    TimeExpression::constant(view.offset().into())?.plus(sign, underlying)
}

/// The end of the reading.
impl ShopReader<'_> {
    fn finish(mut self, objective: IntVar) -> Option<Shop> {
        let objective = self.time(objective)?;
        let ([Plus(last)], None) = (&objective.starts[..], objective.selector) else { return None };
        self.shop.last = self.operation_started_by(*last);

        for lag in std::mem::take(&mut self.lags) {
            self.add_precedence(&lag)?;
        }

        // So far each release has been that of a variable.
        for operation in &mut self.shop.operations {
            if operation.release.unsigned_abs() > LONGEST {
                return None;
            }
            operation.release += operation.offset;
        }
        (self.are_selectors_private() && self.leads_to_one_end()).then_some(self.shop)
    }

    /// The lag must be the earlier operation's duration, plus a pause that is the same in every mode.
    fn add_precedence(&mut self, &Lag { from, to, ref length }: &Lag) -> Option<()> {
        let operations = &mut self.shop.operations;
        let earlier = &operations[from];
        if length.selector.is_some() && length.selector != earlier.selector {
            return None;
        }

        let shift = operations[to].offset - earlier.offset;
        let pause_in = |mode: usize| length.number_in(mode) + shift - earlier.modes[mode].duration;
        let pause = pause_in(0);
        if pause < 0 || (1..earlier.modes.len()).any(|mode| pause_in(mode) != pause) {
            return None;
        }
        operations[from].successors.push(Precedence { other: to, pause });
        operations[to].predecessors.push(Precedence { other: from, pause });
        Some(())
    }

    /// Whether each selector serves one operation, and is no start.
    fn are_selectors_private(&self) -> bool {
        let mut is_taken = Vec::from_iter(self.operation_of.iter().map(Option::is_some));
        for selector in self.shop.operations.iter().filter_map(|operation| operation.selector) {
            if is_taken[selector] {
                return false;
            }
            is_taken[selector] = true;
        }
        true
    }

    /// Whether every task leads to the last operation. A time that is only named need not, if it
    /// follows with no pause, since then it lengthens no path.
    fn leads_to_one_end(&self) -> bool {
        let operations = &self.shop.operations;
        let mut leads_to_last = vec![false; operations.len()];
        leads_to_last[self.shop.last] = true;
        let mut unvisited = vec![self.shop.last];
        while let Some(number) = unvisited.pop() {
            for earlier in &operations[number].predecessors {
                if !leads_to_last[earlier.other] {
                    leads_to_last[earlier.other] = true;
                    unvisited.push(earlier.other);
                }
            }
        }

        let lengthens_no_path = |number: usize| {
            self.timed_by[number] != TimedBy::Machine
                && operations[number].predecessors.iter().all(|earlier| earlier.pause == 0)
        };
        (0..operations.len()).all(|number| leads_to_last[number] || lengthens_no_path(number))
    }
}
