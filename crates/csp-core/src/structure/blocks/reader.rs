//! Puts flat constraints in terms of marks. Each method gives `None` for what cannot be put so.

use std::ops::Range;

use super::decomposition::SHORT;
use super::form::{FAR, Form, Kink, Outsiders, weight};
use super::layout::Layout;
use super::outline::{Excess, Mark, Outline, negated};
use crate::flat::{Flat, Function, Reification, Relation, Statement, Variables};
use crate::store::IntVar;

const MOST_VALUES: u64 = 256;
const MOST_MARKS: usize = 1 << 23;

/// That a form lies between two numbers.
type Between = (Form, [i64; 2]);

pub(super) struct Reader {
    pub(super) outline: Outline,
    /// By variable, once it is known.
    forms: Vec<Option<Form>>,
    /// For each of the user's variables. They are empty if it is in no line.
    marks: Vec<Range<Mark>>,
}

impl Reader {
    pub(super) fn new(lines: &Layout, variables: &Variables) -> Option<Self> {
        let fixed = |index| {
            Some(variables.declared(index))
                .filter(|it| it.size() == 1)
                .and_then(|it| Form::constant(it.bounds().0.into()))
        };
        let mut this = Self {
            outline: Outline::default(),
            forms: (0..variables.first_auxiliary()).map(fixed).collect(),
            marks: vec![0..0; variables.first_auxiliary()],
        };
        for line in lines {
            let size = |&index: &usize| variables.declared(index).size();
            (line.iter().map(size).max()? <= MOST_VALUES && this.outline.places.len() < MOST_MARKS)
                .then_some(())?;
            this.outline.add_line(
                line.iter().map(|&index| (index, variables.declared(index).values().collect())),
            );
        }
        for step in this.outline.steps.iter().flatten() {
            let terms = step
                .marks
                .clone()
                .map(|mark| Some((mark, weight(this.outline.values[mark as usize])?)));
            this.forms[step.variable] =
                Some(Form::of(terms.collect::<Option<_>>()?).merged(&this.outline.places)?);
            this.marks[step.variable] = step.marks.clone();
        }
        Some(this)
    }

    pub(super) fn read(&mut self, flat: &Flat, variables: &Variables) -> Option<()> {
        self.forms.resize(variables.len(), None);
        self.outline.effort += flat.size();
        match (&flat.statement, flat.reification) {
            (Statement::Function { function, operands, result }, _) => {
                let form = self.function(*function, operands)?;
                self.equate(*result, form, variables)
            }
            (Statement::Global(global), Reification::Required) => self.global(global, variables),
            (statement, Reification::Required) => self.state(statement, variables),
            (statement, Reification::Reified(literal)) => {
                let truth = self.truth_of(statement, variables)?;
                self.equate(literal, truth, variables)
            }
            (statement, Reification::Implied(literal)) => {
                let mut slack = self.truth_of(statement, variables)?;
                self.add(&mut slack, -1, literal)?;
                self.require((slack.merged(&self.outline.places)?, [0, FAR]))
            }
        }
    }

    /// Takes the objective as the cost, in which each kink becomes a tie with a fine.
    pub(super) fn finish(
        mut self,
        objective: IntVar,
        is_maximized: bool,
    ) -> Option<(Outline, Outsiders)> {
        let cost =
            self.sum([(if is_maximized { -1 } else { 1 }, objective)], -i128::from(is_maximized))?;
        let outside = self.marks.iter().enumerate().filter(|it| it.1.is_empty());
        let outsiders = outside
            .map(|(index, _)| Some((index, self.forms[index].take()?)))
            .collect::<Option<_>>()?;
        let mut outline = self.outline;
        (outline.costs, outline.constant) = (cost.terms, cost.constant);
        for Kink { mut terms, mut limit, is_step, weight } in cost.kinks {
            if weight < 0 {
                // A reward for exceeding is a fine for not exceeding.
                (terms, limit) = is_step.then(|| (negated(&terms), -limit - 1))?;
                outline.constant += i64::from(weight);
            }
            outline.may_overcharge |= is_step && outline.most(&terms) > limit + 1;
            outline.ties.push(Excess { terms, limit, fine: Some(weight.abs().into()) });
        }
        Some((outline, outsiders))
    }

    fn add(&self, form: &mut Form, factor: i128, view: IntVar) -> Option<()> {
        form.add(
            weight(if view.is_negated() { -factor } else { factor })?,
            self.forms[view.index()].as_ref()?,
        )?;
        form.shift(factor * i128::from(view.offset()))
    }

    pub(super) fn sum(
        &self,
        terms: impl IntoIterator<Item = (i128, IntVar)>,
        constant: i128,
    ) -> Option<Form> {
        let mut form = Form::constant(constant)?;
        terms.into_iter().try_for_each(|(factor, view)| self.add(&mut form, factor, view))?;
        form.merged(&self.outline.places)
    }

    /// Those of a view of a variable in a line, each with the view's value.
    pub(super) fn marks_of(&self, view: IntVar) -> Option<impl Iterator<Item = (Mark, i64)>> {
        let marks = self.marks.get(view.index()).filter(|it| !it.is_empty())?;
        Some(marks.clone().map(move |mark| (mark, view.show(self.outline.values[mark as usize]))))
    }

    /// It defines a variable that has no form yet.
    pub(super) fn equate(
        &mut self,
        view: IntVar,
        mut form: Form,
        variables: &Variables,
    ) -> Option<()> {
        if self.forms[view.index()].is_some() {
            self.add(&mut form, -1, view)?;
            return self.require((form.merged(&self.outline.places)?, [0, 0]));
        }
        form.shift(-i128::from(view.offset()))?;
        if view.is_negated() {
            let shown = std::mem::take(&mut form);
            form.add(-1, &shown)?;
        }
        if view.index() < self.marks.len() && form.kinks.is_empty() {
            let (low, high) = variables.declared(view.index()).bounds();
            self.require((form.clone(), [low, high].map(|it| it.clamp(-FAR, FAR))))?;
        }
        self.forms[view.index()] = Some(form);
        Some(())
    }

    pub(super) fn require(&mut self, (form, range): Between) -> Option<()> {
        let range = form.kinks.is_empty().then(|| range.map(|it| it - form.constant))?;
        self.outline.require(form.terms, range)
    }

    fn state(&mut self, statement: &Statement, variables: &Variables) -> Option<()> {
        if let Statement::Linear(sum, relation) = statement {
            let unknown = sum.terms.iter().position(|it| self.forms[it.1.index()].is_none());
            if let (Some(at), Relation::Equal) = (unknown, relation) {
                let others = sum.terms.iter().enumerate().filter(|it| it.0 != at).map(|it| *it.1);
                let view = variables.view_for(&[(-sum.terms[at].0, sum.terms[at].1)], 0)?;
                return self.equate(view, self.sum(others, sum.constant)?, variables);
            } else if let (&[one, (factor, other)], Relation::NotEqual) = (&sum.terms[..], relation)
                && let (Some(one), Some(other)) = (
                    variables.view_for(&[one], sum.constant),
                    variables.view_for(&[(-factor, other)], 0),
                )
                && self.all_different(&[one, other], None).is_some()
            {
                return Some(());
            }
        }
        let between = self
            .between(statement, variables)
            .or_else(|| Some((self.truth_of(statement, variables)?, [1, 1])))?;
        self.require(between)
    }

    fn between(&self, statement: &Statement, variables: &Variables) -> Option<Between> {
        let count = |literals: &[IntVar]| self.sum(literals.iter().map(|&it| (1, it)), 0);
        Some(match statement {
            Statement::Clause(literals) => (count(literals)?, [1, FAR]),
            Statement::Parity(literals) if literals.len() <= 2 => (count(literals)?, [1, 1]),
            Statement::Linear(sum, Relation::AtMost) => {
                (self.sum(sum.terms.clone(), sum.constant)?, [-FAR, 0])
            }
            Statement::Linear(sum, Relation::Equal) => {
                (self.sum(sum.terms.clone(), sum.constant)?, [0, 0])
            }
            Statement::Member(view, values) => {
                let run = variables.first_run(*view, values).filter(|first| !first.has_more)?.run;
                (count(&[*view])?, [run.low, run.high].map(|it| (it as i64).clamp(-FAR, FAR)))
            }
            _ => return None,
        })
    }

    fn truth_of(&mut self, statement: &Statement, variables: &Variables) -> Option<Form> {
        if let Statement::Member(view, values) = statement
            && let Some(marks) = self.marks_of(*view)
        {
            return Some(Form::of(
                marks.filter(|it| values.contains(it.1)).map(|it| (it.0, 1)).collect(),
            ));
        } else if let Some(between) = self.between(statement, variables) {
            return self.truth(between);
        }
        let opposite = match statement {
            Statement::Linear(sum, Relation::NotEqual) => {
                Statement::Linear(sum.clone(), Relation::Equal)
            }
            Statement::Member(view, values) => Statement::Member(*view, values.complement()),
            _ => return None,
        };
        let mut truth = Form::constant(1)?;
        truth.add(-1, &self.truth(self.between(&opposite, variables)?)?).map(|()| truth)
    }

    fn truth(&mut self, (form, [low, high]): Between) -> Option<Form> {
        let holds = |values: &[i64]| Some((low <= values[0] && values[0] <= high).into());
        if let Some(truth) = self.pointwise(std::slice::from_ref(&form), holds) {
            return Some(truth);
        }
        let [low, high] =
            form.kinks.is_empty().then(|| [low, high].map(|it| it - form.constant))?;
        if self.outline.span(&form.terms).is_some_and(|it| it < SHORT) {
            return Some(Form::of(vec![(self.outline.ask(form.terms, [low, high]), 1)]));
        }
        let sides = [(negated(&form.terms), -low), (form.terms, high)].into_iter();
        let breach = |(terms, limit)| Kink { terms, limit, is_step: true, weight: -1 };
        let kinks = sides.filter(|it| self.outline.most(&it.0) > it.1).map(breach).collect();
        Some(Form { kinks, ..Form::constant(1)? })
    }

    /// A function of forms that depend on just one variable.
    fn pointwise(&self, operands: &[Form], apply: impl Fn(&[i64]) -> Option<i128>) -> Option<Form> {
        operands.iter().all(|it| it.kinks.is_empty()).then_some(())?;
        let (mut all, mut values) = (
            operands.iter().flat_map(|it| &it.terms),
            Vec::from_iter(operands.iter().map(|it| it.constant)),
        );
        let Some(first) = all.clone().next() else { return Form::constant(apply(&values)?) };
        let marks = self.outline.step_of(first.0).marks.clone();
        all.all(|it| marks.contains(&it.0)).then_some(())?;
        let open = Vec::from_iter(operands.iter().enumerate().filter(|it| !it.1.terms.is_empty()));
        let term = |mark| {
            for &(position, Form { constant, terms, .. }) in &open {
                values[position] = constant
                    + terms
                        .binary_search_by_key(&mark, |it| it.0)
                        .map_or(0, |at| terms[at].1.into());
            }
            Some((mark, weight(apply(&values)?)?))
        };
        Form::of(marks.map(term).collect::<Option<_>>()?).merged(&self.outline.places)
    }

    pub(super) fn count(&mut self, views: &[IntVar], value: i64) -> Option<Form> {
        let mut count = Form::default();
        for &view in views {
            match self.marks_of(view).map(|mut marks| marks.find(|it| it.1 == value)) {
                Some(found) => count.terms.extend(found.map(|it| (it.0, 1))),
                None => count
                    .add(1, &self.truth((self.sum([(1, view)], -i128::from(value))?, [0, 0]))?)?,
            }
        }
        count.merged(&self.outline.places)
    }

    fn function(&mut self, function: Function, operands: &[IntVar]) -> Option<Form> {
        if let Function::Count(value) = function {
            return self.count(operands, value);
        }
        let forms: Vec<_> =
            operands.iter().map(|&it| self.sum([(1, it)], 0)).collect::<Option<_>>()?;
        if let Some(result) = self.pointwise(&forms, |values| function.apply(values)) {
            return Some(result);
        }
        // Each is one operand, with a weight for how far it exceeds the other.
        let (mut result, [one, other], weight) = match (function, operands) {
            (Function::Maximum, &[one, other]) => (forms[1].clone(), [one, other], 1),
            (Function::Minimum, &[one, other]) => (forms[0].clone(), [one, other], -1),
            (Function::Absolute, &[one]) => (self.sum([(-1, one)], 0)?, [one, 0.into()], 2),
            _ => return None,
        };
        let Form { terms, constant, .. } =
            self.sum([(1, one), (-1, other)], 0).filter(|it| it.kinks.is_empty())?;
        result.kinks.push(Kink { terms, limit: -constant, is_step: false, weight });
        Some(result)
    }
}
