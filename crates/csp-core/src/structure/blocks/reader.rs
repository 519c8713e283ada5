//! Puts flat constraints in terms of marks. Each method gives `None` for what cannot be put so.
//!
//! Constraints must come in the order of [`definitions`](super::definitions). A variable that has no form yet is then
//! one that the constraint defines.

use std::ops::Range;

use super::decomposition::SHORT;
use super::form::{DerivedVariable, FAR, Form, Kink, weight};
use super::marks::{Mark, MarkTerm, negated};
use super::outline::{MarkInequality, Outline};
use crate::flat::{
    Flat, FlatModel, Function, Global, Reification, Relation, Statement, Sum, Variables,
};
use crate::store::IntVar;

/// It bounds the memory of the tables that are by mark.
const MOST_MARKS: usize = 1 << 23;

/// A quick test, which rules out most models before any blocks are sought.
pub(super) fn knows_the_kind_of(flat: &Flat) -> bool {
    match &flat.statement {
        Statement::Propagator(_) => false,
        Statement::Global(
            Global::AllDifferent { .. }
            | Global::Cardinality { .. }
            | Global::Regular { .. }
            | Global::Table { .. },
        ) => flat.reification == Reification::Required,
        Statement::Global(_) => false,
        _ => true,
    }
}

/// That a form lies in a range.
struct FormInRange {
    form: Form,
    range: [i64; 2],
}

pub(super) struct BlockReader<'a> {
    model: &'a FlatModel,
    variables: &'a Variables,
    pub(super) outline: Outline,
    /// By variable, once it is known.
    forms: Vec<Option<Form>>,
    /// For each of the user's variables. They are empty if it is in no block.
    marks: Vec<Range<Mark>>,
}

impl<'a> BlockReader<'a> {
    pub(super) fn new(blocks: &[Vec<usize>], model: &'a FlatModel) -> Option<Self> {
        let variables = &model.variables;
        let mut reader = Self {
            model,
            variables,
            outline: Outline::default(),
            forms: vec![None; variables.len()],
            marks: vec![0..0; variables.first_auxiliary()],
        };
        for index in 0..variables.first_auxiliary() {
            let (least, greatest) = variables.declared(index).bounds();
            if least == greatest {
                reader.forms[index] = Some(Form::constant(least.into())?);
            }
        }
        for block in blocks {
            reader.outline.start_block();
            for &index in block {
                reader.add_step(index)?;
            }
        }
        Some(reader)
    }

    fn add_step(&mut self, index: usize) -> Option<()> {
        if self.outline.places.len() >= MOST_MARKS {
            return None;
        }
        let marks = self.outline.add_step(index, self.variables.declared(index).values());
        let mut terms = Vec::with_capacity(marks.len());
        for mark in marks.clone() {
            terms.push(MarkTerm { mark, weight: weight(self.outline.values[mark as usize])? });
        }
        self.forms[index] = Some(self.merged(Form::of(terms))?);
        self.marks[index] = marks;
        Some(())
    }

    pub(super) fn read(&mut self, flat: &Flat) -> Option<()> {
        self.outline.model_size += flat.size();
        match (&flat.statement, flat.reification) {
            (Statement::Function { function, operands, result }, _) => {
                let form = self.function(*function, operands)?;
                if !form.is_linear() && result.index() < self.variables.first_auxiliary() {
                    self.bound_operands(*function, operands, *result)?;
                }
                self.equate(*result, form)
            }
            (Statement::Global(global), Reification::Required) => self.global(global),
            (statement, Reification::Required) => self.state(statement),
            (statement, Reification::Implied(literal)) if self.is_known(literal) => {
                let mut slack = self.truth_of(statement)?;
                self.add(&mut slack, -1, literal)?;
                self.require(self.merged(slack)?, [0, FAR])
            }
            (statement, Reification::Reified(literal) | Reification::Implied(literal)) => {
                let truth = self.truth_of(statement)?;
                self.equate(literal, truth)
            }
        }
    }

    /// Takes the objective as the cost, in which each kink becomes a link with a penalty.
    pub(super) fn finish(self, objective: IntVar) -> Option<Outline> {
        let cost = if self.model.is_maximized {
            self.sum(&[(-1, objective)], -1)?
        } else {
            self.sum(&[(1, objective)], 0)?
        };

        let mut outline = self.outline;
        for (index, (marks, form)) in self.marks.iter().zip(self.forms).enumerate() {
            if let Some(form) = form
                && marks.is_empty()
            {
                outline.derived.push(DerivedVariable { index, form });
            }
        }

        outline.costs = cost.terms;
        outline.constant = cost.constant;
        for Kink { mut terms, mut limit, is_step, weight } in cost.kinks {
            if weight < 0 {
                if !is_step {
                    return None;
                }
                // A reward for exceeding is a penalty for not exceeding.
                terms = negated(&terms);
                limit = -limit - 1;
                outline.constant += i64::from(weight);
            }
            outline.may_overcharge |= is_step && outline.most(&terms) > limit + 1;
            outline.links.push(MarkInequality { terms, limit, penalty: Some(weight.abs().into()) });
        }
        Some(outline)
    }

    fn is_known(&self, view: IntVar) -> bool {
        self.forms[view.index()].is_some()
    }

    pub(super) fn merged(&self, form: Form) -> Option<Form> {
        form.merged(&self.outline.places)
    }

    pub(super) fn add(&self, form: &mut Form, factor: i128, view: IntVar) -> Option<()> {
        let signed = if view.is_negated() { -factor } else { factor };
        form.add(weight(signed)?, self.forms[view.index()].as_ref()?)?;
        form.shift(factor * i128::from(view.offset()))
    }

    fn sum(&self, terms: &[(i128, IntVar)], constant: i128) -> Option<Form> {
        let mut form = Form::constant(constant)?;
        for &(factor, view) in terms {
            self.add(&mut form, factor, view)?;
        }
        self.merged(form)
    }

    fn form_of(&self, view: IntVar) -> Option<Form> {
        self.sum(&[(1, view)], 0)
    }

    /// The marks of a view of a variable in a block, each with the view's value.
    pub(super) fn marks_of(&self, view: IntVar) -> Option<impl Iterator<Item = (Mark, i64)>> {
        let marks = self.marks.get(view.index()).filter(|marks| !marks.is_empty())?;
        Some(marks.clone().map(move |mark| (mark, view.show(self.outline.values[mark as usize]))))
    }

    /// As [`marks_of`](Self::marks_of), also for a view that depends on just one variable in a block.
    pub(super) fn values_by_mark(&self, view: IntVar) -> Option<Vec<(Mark, i64)>> {
        if let Some(marks) = self.marks_of(view) {
            return Some(marks.collect());
        }
        let form = self.form_of(view).filter(Form::is_linear)?;
        let marks = self.outline.step_of(form.terms.first()?.mark).marks.clone();
        if !form.terms.iter().all(|term| marks.contains(&term.mark)) {
            return None;
        }
        Some(marks.map(|mark| (mark, form.constant + form.weight_of(mark))).collect())
    }

    /// The value of a view that no mark affects.
    pub(super) fn constant_of(&self, view: IntVar) -> Option<i64> {
        let form = self.form_of(view)?;
        (form.terms.is_empty() && form.is_linear()).then_some(form.constant)
    }

    /// Requires a view to equal a form, or defines it so if its variable has no form yet.
    pub(super) fn equate(&mut self, view: IntVar, mut form: Form) -> Option<()> {
        if self.is_known(view) {
            self.add(&mut form, -1, view)?;
            return self.require(self.merged(form)?, [0, 0]);
        }

        form.shift(-i128::from(view.offset()))?;
        if view.is_negated() {
            form = form.taken_from(0)?;
        }
        if view.index() < self.variables.first_auxiliary() && form.is_linear() {
            self.require_domain(view.index(), &form)?;
        }
        self.forms[view.index()] = Some(form);
        Some(())
    }

    /// MiniZinc states many a rule as just the domain of a defined variable.
    fn require_domain(&mut self, index: usize, form: &Form) -> Option<()> {
        let domain = self.variables.declared(index);
        let (mut low, mut high) = domain.bounds();

        // A half-reified literal is true whenever it can be, even if that makes the cost less than its domain allows.
        // So the bound holds only if that side is left to the check of each proposal.
        if let Some(cost) = self.model.cost().filter(|cost| cost.index() == index) {
            if cost.is_negated() {
                high = FAR;
            } else {
                low = -FAR;
            }
            return self.require_unless_implied(form, [low, high]);
        }

        let is_outside = |values: &[i64]| Some((!domain.contains(values[0])).into());
        match self.pointwise(std::slice::from_ref(form), &is_outside) {
            Some(outside) => self.require(outside, [0, 0]),
            None => self.require_unless_implied(form, [low, high]),
        }
    }

    /// Leaves out a side that the form cannot pass, which would count as a rule though it is none.
    fn require_unless_implied(&mut self, form: &Form, [low, high]: [i64; 2]) -> Option<()> {
        let least = form.constant - self.outline.most(&negated(&form.terms));
        let most = form.constant + self.outline.most(&form.terms);
        if low <= least && most <= high {
            return Some(());
        }
        self.require(form.clone(), [low, high].map(|end| end.clamp(-FAR, FAR)))
    }

    pub(super) fn require(&mut self, form: Form, range: [i64; 2]) -> Option<()> {
        if !form.is_linear() {
            return None;
        }
        self.outline.require(form.terms, range.map(|end| end - form.constant))
    }

    fn state(&mut self, statement: &Statement) -> Option<()> {
        match statement {
            Statement::Linear(sum, relation)
                if sum.terms.iter().any(|&(_, var)| !self.is_known(var)) =>
            {
                return self.define_by_sum(sum, *relation);
            }
            Statement::Linear(sum, Relation::NotEqual) => {
                if let Some(pair) = self.compared_steps(sum) {
                    return self.all_different(&pair, None);
                }
            }
            Statement::Clause(literals) => {
                // A half-reified literal is true unless the clause needs it to be false.
                if let [one, other] = literals[..] {
                    for (unknown, known) in [(one, other), (other, one)] {
                        if !self.is_known(unknown) {
                            return self.equate(unknown, self.form_of(known)?.taken_from(1)?);
                        }
                    }
                }
            }
            _ => {}
        }

        if let Some(FormInRange { form, range }) = self.as_range(statement) {
            return self.require(form, range);
        }
        let truth = self.truth_of(statement)?;
        self.require(truth, [1, 1])
    }

    /// The sum as the difference between two views of variables in blocks.
    fn compared_steps(&self, sum: &Sum) -> Option<[IntVar; 2]> {
        let [first, (factor, second)] = sum.terms[..] else { return None };
        let one = self.variables.view_for(&[first], sum.constant)?;
        let other = self.variables.view_for(&[(-factor, second)], 0)?;
        (self.marks_of(one).is_some() && self.marks_of(other).is_some()).then_some([one, other])
    }

    /// Defines a sum's total, or its slacks.
    fn define_by_sum(&mut self, sum: &Sum, relation: Relation) -> Option<()> {
        let (known, unknown): (Vec<_>, Vec<_>) =
            sum.terms.iter().copied().partition(|&(_, var)| self.is_known(var));
        let rest = self.sum(&known, sum.constant)?;
        let variables = self.variables;
        let view = |factor: i128, var: IntVar| variables.view_for(&[(factor, var)], 0);

        match (relation, &unknown[..]) {
            (Relation::Equal, &[(factor, total)]) => self.equate(view(-factor, total)?, rest),
            (Relation::AtMost, &[(factor, slack)]) => {
                self.define_slack(view(-factor, slack)?, rest)
            }
            (Relation::Equal, &[(1, under), (-1, over)] | &[(-1, over), (1, under)]) => {
                // `over` is `rest + under`, and at best one of the two has its least value.
                let mut excess = rest.clone();
                excess.shift(variables.bounds(under).low)?;
                self.define_slack(over, excess)?;
                self.define_slack(under, rest.taken_from(variables.bounds(over).low)?)
            }
            _ => None,
        }
    }

    /// Gives a view its least value that is at least a form. The kink stays even if it is idle, so that only a cost that
    /// grows with the slack can be read.
    fn define_slack(&mut self, slack: IntVar, at_least: Form) -> Option<()> {
        if !at_least.is_linear() {
            return None;
        }
        let bounds = self.variables.bounds(slack);
        self.require_unless_implied(&at_least, [-FAR, bounds.high.min(FAR.into()) as i64])?;

        let mut form = Form::constant(bounds.low)?;
        let limit = form.constant - at_least.constant;
        form.kinks.push(Kink { terms: at_least.terms, limit, is_step: false, weight: 1 });
        self.equate(slack, form)
    }

    fn as_range(&self, statement: &Statement) -> Option<FormInRange> {
        let count = |literals: &[IntVar]| {
            self.sum(&Vec::from_iter(literals.iter().map(|&literal| (1, literal))), 0)
        };
        let (form, range) = match statement {
            Statement::Clause(literals) => (count(literals)?, [1, FAR]),
            Statement::Parity(literals) if literals.len() <= 2 => (count(literals)?, [1, 1]),
            Statement::Linear(sum, Relation::AtMost) => {
                (self.sum(&sum.terms, sum.constant)?, [-FAR, 0])
            }
            Statement::Linear(sum, Relation::Equal) => {
                (self.sum(&sum.terms, sum.constant)?, [0, 0])
            }
            Statement::Member(view, values) => {
                let run =
                    self.variables.first_run(*view, values).filter(|first| !first.has_more)?.run;
                let range = [run.low, run.high].map(|end| (end as i64).clamp(-FAR, FAR));
                (self.form_of(*view)?, range)
            }
            _ => return None,
        };
        Some(FormInRange { form, range })
    }

    /// A form that is 1 if a statement holds, and 0 if not.
    fn truth_of(&mut self, statement: &Statement) -> Option<Form> {
        if let Statement::Member(view, values) = statement {
            if let Some(marks) = self.marks_of(*view) {
                let inside = marks.filter(|&(_, value)| values.contains(value));
                return Some(Form::of(inside.map(|(mark, _)| MarkTerm::unit(mark)).collect()));
            }
            let is_inside = |operands: &[i64]| Some(values.contains(operands[0]).into());
            if let Some(truth) = self.pointwise(&[self.form_of(*view)?], &is_inside) {
                return Some(truth);
            }
        }
        if let Some(in_range) = self.as_range(statement) {
            return self.truth(in_range);
        }

        let opposite = match statement {
            Statement::Linear(sum, Relation::NotEqual) => {
                Statement::Linear(sum.clone(), Relation::Equal)
            }
            Statement::Member(view, values) => Statement::Member(*view, values.complement()),
            _ => return None,
        };
        self.truth(self.as_range(&opposite)?)?.taken_from(1)
    }

    fn truth(&mut self, FormInRange { form, range: [low, high] }: FormInRange) -> Option<Form> {
        let holds = |values: &[i64]| Some((low <= values[0] && values[0] <= high).into());
        if let Some(truth) = self.pointwise(std::slice::from_ref(&form), &holds) {
            return Some(truth);
        }
        if !form.is_linear() {
            return None;
        }

        let low = low - form.constant;
        let high = high - form.constant;
        if self.outline.span(&form.terms).is_some_and(|span| span < SHORT) {
            let mark = self.outline.ask(form.terms, [low, high]);
            return Some(Form::of(vec![MarkTerm::unit(mark)]));
        }

        // Over a longer span it is 1, less 1 for passing either end.
        let mut truth = Form::constant(1)?;
        for (terms, limit) in [(negated(&form.terms), -low), (form.terms, high)] {
            if self.outline.most(&terms) > limit {
                truth.kinks.push(Kink { terms, limit, is_step: true, weight: -1 });
            }
        }
        Some(truth)
    }

    /// A function of forms that depend on just one variable between them.
    fn pointwise(&self, operands: &[Form], apply: &dyn Fn(&[i64]) -> Option<i128>) -> Option<Form> {
        if !operands.iter().all(Form::is_linear) {
            return None;
        }
        let mut values = Vec::from_iter(operands.iter().map(|operand| operand.constant));
        let mut all_terms = operands.iter().flat_map(|operand| &operand.terms);
        let Some(first) = all_terms.clone().next() else { return Form::constant(apply(&values)?) };
        let marks = self.outline.step_of(first.mark).marks.clone();
        if !all_terms.all(|term| marks.contains(&term.mark)) {
            return None;
        }

        let varying =
            Vec::from_iter((0..operands.len()).filter(|&at| !operands[at].terms.is_empty()));
        let mut terms = Vec::new();
        for mark in marks {
            for &at in &varying {
                values[at] = operands[at].constant + operands[at].weight_of(mark);
            }
            let weight = weight(apply(&values)?)?;
            if weight != 0 {
                terms.push(MarkTerm { mark, weight });
            }
        }
        Some(Form::of(terms))
    }

    pub(super) fn count(&mut self, views: &[IntVar], wanted: i64) -> Option<Form> {
        let mut count = Form::default();
        for &view in views {
            if let Some(mut marks) = self.marks_of(view) {
                let found = marks.find(|&(_, value)| value == wanted);
                count.terms.extend(found.map(|(mark, _)| MarkTerm::unit(mark)));
                continue;
            }
            let difference = self.sum(&[(1, view)], -i128::from(wanted))?;
            count.add(1, &self.truth(FormInRange { form: difference, range: [0, 0] })?)?;
        }
        self.merged(count)
    }

    fn function(&mut self, function: Function, operands: &[IntVar]) -> Option<Form> {
        if let Function::Count(value) = function {
            return self.count(operands, value);
        }
        let mut forms = Vec::new();
        for &operand in operands {
            forms.push(self.form_of(operand)?);
        }
        if let Some(result) = self.pointwise(&forms, &|values| function.apply(values)) {
            return Some(result);
        }

        // Each is one operand, with a weight for how far one exceeds the other.
        let (mut result, [one, other], weight) = match (function, operands) {
            (Function::Maximum, &[one, other]) => (forms[1].clone(), [one, other], 1),
            (Function::Minimum, &[one, other]) => (forms[0].clone(), [one, other], -1),
            (Function::Absolute, &[one]) => (forms[0].taken_from(0)?, [one, 0.into()], 2),
            _ => return None,
        };
        let Form { terms, constant, .. } =
            self.sum(&[(1, one), (-1, other)], 0).filter(Form::is_linear)?;
        result.kinks.push(Kink { terms, limit: -constant, is_step: false, weight });
        Some(result)
    }

    /// No range can be required of a kink, but a cap on a maximum is one on each operand.
    fn bound_operands(
        &mut self,
        function: Function,
        operands: &[IntVar],
        result: IntVar,
    ) -> Option<()> {
        let bounds = self.variables.bounds(result);
        let [low, high] = [bounds.low, bounds.high].map(|end| (end as i64).clamp(-FAR, FAR));
        let range = match function {
            Function::Maximum => [-FAR, high],
            Function::Minimum => [low, FAR],
            Function::Absolute => [-high, high],
            _ => return Some(()),
        };
        for &operand in operands {
            self.require_unless_implied(&self.form_of(operand)?, range)?;
        }
        Some(())
    }
}
