//! Reads a model as a *shop*: operations that wait for one another and for machines, and of which the last is to be early.
//!
//! Deadlines and the holes in a start's domain are left out, so a schedule for it must be checked on the model.

use smallvec::{SmallVec, smallvec};

use super::Obstacle;
use crate::flat::{
    Flat, FlatModel, Function, Global, Reification, Relation, Statement, Sum, Variables,
};

use crate::propagation::budget::Budget;

use crate::store::IntVar;

const MOST_WAYS: u64 = 256;
/// No sum of times overflows.
const LONGEST: u64 = 1 << 32;

/// One way to do an operation. It has a machine if it takes any time there.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Way {
    pub(crate) machine: Option<usize>,
    pub(crate) duration: i64,
    /// That of the selector.
    pub(crate) value: i64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Operation {
    /// The variables of its start and of its way, by index.
    pub(crate) start: usize,
    pub(crate) selector: Option<usize>,
    pub(crate) release: i64,
    pub(crate) ways: Vec<Way>,
    /// Those that it follows and those that follow it, each with the pause from the end of one to the start of the other.
    pub(crate) before: SmallVec<[(usize, i64); 1]>,
    pub(crate) after: SmallVec<[(usize, i64); 1]>,
}

#[derive(Debug, Default)]
pub(crate) struct Shop {
    pub(crate) operations: Vec<Operation>,
    pub(crate) machines: usize,
    /// Its start is the objective. Every other has one that follows it.
    pub(crate) last: usize,
}

/// Some starts with their signs, and a number for each value of a selector, or just one.
#[derive(Clone, Debug)]
struct Moment {
    starts: SmallVec<[(i64, usize); 2]>,
    selector: Option<usize>,
    numbers: Vec<i64>,
}

impl Moment {
    fn constant(number: i128) -> Option<Self> {
        let numbers = vec![i64::try_from(number).ok().filter(|it| it.unsigned_abs() <= LONGEST)?];
        Some(Self { starts: smallvec![], selector: None, numbers })
    }

    fn at(&self, way: usize) -> i64 {
        self.numbers[way.min(self.numbers.len() - 1)]
    }

    /// Applies a function for each value of the operands' one selector. It has none of their starts.
    fn combine(operands: &[Self], apply: impl Fn(&[i64]) -> Option<i128>) -> Option<Self> {
        let selector = operands.iter().find_map(|it| it.selector);
        operands.iter().all(|it| it.selector.is_none() || it.selector == selector).then_some(())?;
        let ways = operands.iter().map(|it| it.numbers.len()).max()?;
        let number = |way| {
            Some(
                Self::constant(apply(&Vec::from_iter(operands.iter().map(|it| it.at(way))))?)?
                    .at(0),
            )
        };
        Some(Self {
            starts: smallvec![],
            selector,
            numbers: (0..ways).map(number).collect::<Option<_>>()?,
        })
    }

    fn plus(self, factor: i128, other: Self) -> Option<Self> {
        let mut starts = self.starts.clone();
        for &(sign, start) in &other.starts {
            starts.push((
                sign * i64::try_from(factor).ok().filter(|it| matches!(it, 1 | -1))?,
                start,
            ));
        }
        let sum = Self::combine(&[self, other], |it| {
            factor.checked_mul(it[1].into())?.checked_add(it[0].into())
        })?;
        (starts.len() <= 2).then_some(Self { starts, ..sum })
    }
}

pub(crate) fn read(model: &FlatModel, budget: &mut Budget) -> Result<Shop, Obstacle> {
    let is_machine =
        |flat: &Flat| matches!(flat.statement, Statement::Global(Global::Disjunctive { .. }));
    if !model.constraints.iter().any(is_machine) {
        return Err(Obstacle::Because("the model has no `disjunctive`"));
    }
    let Some(objective) = model.objective.filter(|_| !model.is_maximized) else {
        return Err(Obstacle::Because("the objective is not to end early"));
    };
    let variables = &model.variables;
    let mut reader = Reader {
        variables,
        users: variables.first_auxiliary(),
        moments: vec![None; variables.len()],
        numbers: vec![None; variables.len()],
        shop: Shop::default(),
        lags: Vec::new(),
    };
    for flat in model.constraints.iter() {
        budget.spend(flat.work_to_read())?;
        if !may_belong(flat) || reader.read(flat).is_none() {
            return Err(Obstacle::Uncovered(flat.origin));
        }
    }
    reader
        .finish(objective)
        .ok_or(Obstacle::Because("the tasks do not all lead to one end, which is the objective"))
}

/// Whether it is of a kind that the reader knows.
fn may_belong(flat: &Flat) -> bool {
    let is_required = flat.reification == Reification::Required;
    match &flat.statement {
        Statement::Member(..) => is_required || flat.defines.is_some(),
        Statement::Linear(sum, Relation::AtMost) => is_required && sum.terms.len() <= 3,
        Statement::Linear(..) | Statement::Function { function: Function::Element, .. } => {
            is_required && flat.defines.is_some()
        }
        Statement::Function { function: Function::Maximum, .. }
        | Statement::Global(Global::Disjunctive { .. }) => is_required,
        _ => false,
    }
}

/// Each method gives `None` for what does not belong in a shop.
struct Reader<'a> {
    variables: &'a Variables,
    users: usize,
    /// By variable: what an auxiliary equals, and the operation that it starts.
    moments: Vec<Option<Moment>>,
    numbers: Vec<Option<usize>>,
    shop: Shop,
    /// From the start of one operation to that of another.
    lags: Vec<(usize, Moment, usize)>,
}

impl Reader<'_> {
    /// One of the user's variables is taken for a start if a time is asked for, and otherwise for a selector.
    fn moment(&self, view: IntVar, is_time: bool) -> Option<Moment> {
        let (index, zero) = (view.index(), Moment::constant(0)?);
        let declared = self.variables.declared(index);
        let own = match &self.moments[index] {
            Some(known) => Some(known.clone()).filter(|it| is_time || it.starts.is_empty())?,
            None if declared.size() == 1 && (index == IntVar::ZERO_INDEX || !is_time) => {
                Moment::constant(declared.bounds().0.into())?
            }
            None if is_time => Moment { starts: smallvec![(1, index)], ..zero },
            None if declared.size() > MOST_WAYS || index >= self.users => return None,
            None => Moment { selector: Some(index), numbers: declared.values().collect(), ..zero },
        };
        Moment::constant(view.offset().into())?.plus(if view.is_negated() { -1 } else { 1 }, own)
    }

    fn sum(&self, terms: &[(i128, IntVar)], constant: i128) -> Option<Moment> {
        terms.iter().try_fold(Moment::constant(constant)?, |sum, &(factor, view)| {
            sum.plus(factor, self.moment(view, true)?)
        })
    }

    /// The number of the one that a variable starts.
    fn operation(&mut self, start: usize) -> usize {
        *self.numbers[start].get_or_insert_with(|| {
            let release = self.variables.declared(start).bounds().0;
            self.shop.operations.push(Operation {
                start,
                release,
                ways: vec![Way::default()],
                ..Operation::default()
            });
            self.shop.operations.len() - 1
        })
    }

    fn read(&mut self, flat: &Flat) -> Option<()> {
        let defined = match (&flat.statement, flat.defines) {
            (Statement::Linear(sum, _), None) => {
                return self.at_most_zero(self.sum(&sum.terms, sum.constant)?);
            }
            (Statement::Linear(Sum { terms, constant }, _), Some(_)) => {
                self.sum(terms.split_last()?.1, *constant)?
            }
            (Statement::Member(view, _), None) => return (view.index() < self.users).then_some(()),
            (Statement::Member(view, values), _) => {
                Moment::combine(&[self.moment(*view, false)?], |it| {
                    Some(values.contains(it[0]).into())
                })?
            }
            (Statement::Function { function: Function::Maximum, operands, result }, _) => {
                return operands.iter().try_for_each(|&it| {
                    self.at_most_zero(self.sum(&[(1, it), (-1, *result)], 0)?)
                });
            }
            (Statement::Function { function, operands, .. }, _) => {
                let operands: Vec<_> =
                    operands.iter().map(|&it| self.moment(it, false)).collect::<Option<_>>()?;
                Moment::combine(&operands, |it| function.apply(it))?
            }
            (Statement::Global(Global::Disjunctive { starts, durations }), _) => {
                self.shop.machines += 1;
                return starts
                    .iter()
                    .zip(durations)
                    .try_for_each(|(&start, &duration)| self.task(start, duration));
            }
            _ => return None,
        };
        self.moments[flat.defines?.index()] = Some(defined);
        Some(())
    }

    fn at_most_zero(&mut self, moment: Moment) -> Option<()> {
        match moment.starts[..] {
            [(1, from), (-1, to)] | [(-1, to), (1, from)] => {
                let [from, to] = [from, to].map(|it| self.operation(it));
                self.lags.push((from, moment, to));
            }
            [(-1, start)] if moment.selector.is_none() => {
                let number = self.operation(start);
                let release = &mut self.shop.operations[number].release;
                *release = (*release).max(moment.at(0));
            }
            [(1, _)] => {}
            _ => return None,
        }
        Some(())
    }

    /// It is on the latest machine.
    fn task(&mut self, start: IntVar, duration: IntVar) -> Option<()> {
        (start == start.underlying() && !start.is_constant() && start.index() < self.users)
            .then_some(())?;
        let (duration, number) = (self.moment(duration, false)?, self.operation(start.index()));
        let operation = &mut self.shop.operations[number];
        if let Some(selector) = duration.selector.filter(|_| operation.selector.is_none()) {
            let ways = self
                .variables
                .declared(selector)
                .values()
                .map(|value| Way { value, ..operation.ways[0] });
            (operation.ways, operation.selector) = (ways.collect(), Some(selector));
        }
        (duration.selector.is_none() || duration.selector == operation.selector).then_some(())?;
        for (at, way) in operation.ways.iter_mut().enumerate().filter(|it| duration.at(it.0) != 0) {
            (way.machine.is_none() && duration.at(at) > 0).then_some(())?;
            (way.machine, way.duration) = (Some(self.shop.machines - 1), duration.at(at));
        }
        Some(())
    }

    fn finish(mut self, objective: IntVar) -> Option<Shop> {
        let Moment { starts, selector: None, .. } = self.moment(objective, true)? else {
            return None;
        };
        let [(1, last)] = starts[..] else { return None };
        self.shop.last = self.operation(last);
        let Shop { operations, machines, last } = &mut self.shop;
        for (from, lag, to) in self.lags {
            let mut pauses =
                operations[from].ways.iter().enumerate().map(|(at, way)| lag.at(at) - way.duration);
            let pause =
                pauses.next().filter(|&first| first >= 0 && pauses.all(|it| it == first))?;
            (lag.selector.is_none() || lag.selector == operations[from].selector).then_some(())?;
            operations[from].after.push((to, pause));
            operations[to].before.push((from, pause));
        }
        // No variable may have two parts to play.
        for selector in operations.iter().filter_map(|it| it.selector) {
            self.numbers[selector].replace(0).is_none().then_some(())?;
        }
        let is_sound = |(number, it): (usize, &Operation)| {
            it.after.is_empty() == (number == *last) && it.release.unsigned_abs() <= LONGEST
        };
        (*machines > 0 && operations.iter().enumerate().all(is_sound)).then_some(self.shop)
    }
}
