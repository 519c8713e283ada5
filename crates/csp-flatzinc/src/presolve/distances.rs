//! MiniZinc states `abs(x - y) != k` as a variable for the difference, and one for its absolute value whose
//! domain lacks `k`. Where nothing else reads those two, they give way to comparisons of the sum itself.

use super::sum::SumConstraint;
use crate::int_set::IntSet;
use crate::interval::Interval;
use crate::predicate::{BuiltinPredicate, CallForm, Relation};
use crate::program::{PredicateCall, Program};
use crate::value::{Array, Base, Value};

/// A difference that lacks more values within its bounds keeps its variable, since each takes a constraint.
const MOST_HOLES: u64 = 4;

/// A sum, and the values that it may take.
struct Distance {
    weights: Vec<i64>,
    terms: Vec<Value>,
    /// What the bounds of its terms allow.
    range: IntSet,
    allowed: IntSet,
}

/// Every domain must be closed.
pub(crate) fn state_directly(program: &mut Program) {
    if program.is_contradictory
        || !program.calls.iter().any(|call| as_absolute(call, program).is_some())
    {
        return;
    }
    let readers = Readers::of(program);
    let mut replacements: Vec<Option<Vec<PredicateCall>>> = vec![None; program.calls.len()];
    for position in 0..program.calls.len() {
        let Some([difference, magnitude]) = as_absolute(&program.calls[position], program) else {
            continue;
        };
        let (Some([]), Some(&[equation])) = (
            readers.others(magnitude, position).as_deref(),
            readers.others(difference, position).as_deref(),
        ) else {
            continue;
        };
        if replacements[equation].is_none()
            && let Some(distance) =
                Distance::of(&program.calls[equation], difference, magnitude, program)
        {
            replacements[position] =
                Some(distance.comparisons(&program.calls[position].clone(), program));
            replacements[equation] = Some(Vec::new());
            for variable in [difference, magnitude] {
                program.variables[variable].domain = IntSet::Range(0, 0);
            }
        }
    }

    for (call, replacement) in std::mem::take(&mut program.calls).into_iter().zip(replacements) {
        match replacement {
            Some(calls) => program.calls.extend(calls),
            None => program.calls.push(call),
        }
    }
}

/// The operand and the result of an `int_abs` on two different variables.
fn as_absolute(call: &PredicateCall, program: &Program) -> Option<[usize; 2]> {
    match (call.predicate, call.form, program.arguments_of(call)) {
        (
            BuiltinPredicate::Abs,
            CallForm::Plain,
            &[Value::IntVar(operand), Value::IntVar(result)],
        ) if operand != result => Some([operand as usize, result as usize]),
        _ => None,
    }
}

/// The calls that name each variable, with repeats. `None` for one with over two, or that the user can see
/// or steer by.
struct Readers(Vec<Option<Vec<usize>>>);

impl Readers {
    fn of(program: &Program) -> Self {
        let is_hidden = program.variables.iter().map(|variable| variable.is_auxiliary);
        let mut readers = Vec::from_iter(is_hidden.map(|is_hidden| is_hidden.then(Vec::new)));
        let hinted = program.strategy.hints.iter().map(|hint| hint.variable);
        let objectives = program.goals().filter_map(|goal| goal.objective());
        let shown = program.distinguishing().into_iter().chain(hinted).chain(objectives);
        for variable in shown.filter_map(Value::variable) {
            readers[variable] = None;
        }

        for (position, call) in program.calls.iter().enumerate() {
            for variable in program.variables_of(call) {
                match &mut readers[variable] {
                    Some(calls) if calls.len() < 2 => calls.push(position),
                    too_many => *too_many = None,
                }
            }
        }
        Self(readers)
    }

    /// Those of a variable, but for one call.
    fn others(&self, variable: usize, call: usize) -> Option<Vec<usize>> {
        let calls = self.0[variable].as_ref()?;
        Some(calls.iter().copied().filter(|&other| other != call).collect())
    }
}

impl Distance {
    /// `None` unless the call is an equation that gives the difference as a sum of small numbers, and few
    /// of that sum's values are forbidden.
    fn of(
        call: &PredicateCall,
        difference: usize,
        magnitude: usize,
        program: &Program,
    ) -> Option<Self> {
        let is_equation = call.predicate == BuiltinPredicate::Linear(Relation::Equal)
            && call.form == CallForm::Plain
            && call.level.is_none();
        let mut equation = SumConstraint::of(call, program).filter(|_| is_equation)?;
        let own = equation.terms.iter().position(|term| term.variable == difference)?;
        let sign = -equation.terms.remove(own).weight;
        let is_small = |number: i128| i32::try_from(number).is_ok();
        if sign.abs() != 1 || equation.terms.is_empty() || !is_small(equation.constant) {
            return None;
        }

        let mut weights = Vec::new();
        let mut terms = Vec::new();
        let [mut least, mut greatest] = [0; 2];
        for term in &equation.terms {
            let variable = &program.variables[term.variable];
            let weight = sign * term.weight;
            let product = Interval::around(&variable.domain).times(Interval::new(weight, weight));
            if variable.is_bool || ![weight, product.low, product.high].into_iter().all(is_small) {
                return None;
            }
            weights.push(weight as i64);
            terms.push(Value::IntVar(term.variable as u32));
            least += product.low;
            greatest += product.high;
        }

        let magnitudes =
            program.variables[magnitude].domain.intersection(&IntSet::Range(0, i64::MAX));
        let negated = magnitudes.image(|value| -i128::from(value));
        let either_sign = IntSet::union(&Vec::from_iter(magnitudes.runs().chain(negated.runs())));
        let differences = either_sign.intersection(&program.variables[difference].domain);
        let range = IntSet::between(least, greatest);
        let allowed = differences
            .image(|value| i128::from(value) - sign * equation.constant)
            .intersection(&range);

        let bounds = allowed.bounds()?;
        let holes = bounds.high.abs_diff(bounds.low) + 1 - allowed.size();
        (holes <= MOST_HOLES).then_some(Self { weights, terms, range, allowed })
    }

    /// Calls that say the same, at the place of the given one.
    fn comparisons(&self, place: &PredicateCall, program: &mut Program) -> Vec<PredicateCall> {
        let as_items = |sign: i64| self.weights.iter().map(move |weight| Value::Int(sign * weight));
        let terms = add_array(self.terms.iter().copied(), true, program);
        let mut calls = Vec::new();
        let mut compare = |sign: i64, relation: Relation, constant: i64| {
            let weights = add_array(as_items(sign), false, program);
            let start = program.arguments.len() as u32;
            program.arguments.extend([weights, terms, Value::Int(sign * constant)]);
            let predicate = BuiltinPredicate::Linear(relation);
            calls.push(PredicateCall {
                predicate,
                level: None,
                arguments: start..start + 3,
                ..place.clone()
            });
        };

        let runs = Vec::from_iter(self.allowed.runs());
        for pair in runs.windows(2) {
            for hole in pair[0].high + 1..pair[1].low {
                compare(1, Relation::NotEqual, hole);
            }
        }
        let least = runs[0].low;
        let greatest = runs[runs.len() - 1].high;
        if self.range.contains(least - 1) {
            compare(-1, Relation::AtMost, least);
        }
        if self.range.contains(greatest + 1) {
            compare(1, Relation::AtMost, greatest);
        }
        calls
    }
}

fn add_array(
    items: impl Iterator<Item = Value>,
    has_variables: bool,
    program: &mut Program,
) -> Value {
    let start = program.items.len() as u32;
    program.items.extend(items);
    let length = program.items.len() as u32 - start;
    Value::Array(Array { start, length, base: Base::Int, has_variables })
}
