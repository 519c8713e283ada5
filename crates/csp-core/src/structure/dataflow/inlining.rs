//! Finds the defined variables that are better written out than computed: functions of one variable, which
//! become tables, and sums that are short or are read only once.

use smallvec::smallvec;

use super::{Dataflow, Form, FormTerm, ValueTable};
use crate::domain::Domain;
use crate::domain::interval::Interval;
use crate::flat::evaluate::FlatAssignment;
use crate::flat::{Flat, Function, Global, Reification, Statement, raw_values};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;
use crate::structure::definitions::Definitions;

/// A table has at most so many more values than its function has operands, so it is never far larger than the model.
const MOST_VALUES: u64 = 256;
/// A sum this short is written out however many constraints read it.
const SHORT_SUM: usize = 4;
/// Sums that are written out inside one another are stored again at each depth.
const DEEPEST: u8 = 4;

impl Dataflow {
    pub(crate) fn is_inlined(&self, variable: usize) -> bool {
        self.inlined[variable].is_some()
    }

    pub(crate) fn inlined_form(&self, variable: usize) -> Option<&Form> {
        self.inlined[variable].as_deref()
    }

    /// Whether a defined variable is sure to have a value of its domain, if all that it reads has.
    pub(crate) fn keeps_to_its_domain(&self, variable: usize) -> bool {
        let flat = self.definition(variable).expect("it is defined");
        let domain = self.variables.declared(variable);
        let includes = |view: IntVar, values: &Domain| {
            let declared = self.variables.declared(view.index());
            raw_values(view, values).without(declared).is_empty()
        };
        let form = self.inlined[variable]
            .as_deref()
            .cloned()
            .or_else(|| self.form_of_definition(variable));
        let has_range_within = |form: Form| {
            let range = form.range(&self.variables);
            Domain::from_ranges([(range.low, range.high)], false).without(domain).is_empty()
        };
        match (&flat.statement, flat.reification, form) {
            (Statement::Linear(..), Reification::Required, Some(form))
            | (Statement::Function { function: Function::Count(_), .. }, _, Some(form)) => {
                has_range_within(form)
            }
            (statement, _, Some(form)) if self.fixed_item(statement).is_some() => {
                has_range_within(form)
            }
            (_, Reification::Reified(_), _) => domain.size() == 2,
            (_, _, Some(_)) => true,
            (Statement::Function { function, operands, result }, ..) => {
                let results = function.results(operands, &self.variables);
                self.is_always_defined(*function, operands)
                    && results.is_ok_and(|results| includes(*result, &results))
            }
            _ => false,
        }
    }

    fn is_always_defined(&self, function: Function, operands: &[IntVar]) -> bool {
        let corner = |pick: fn(Interval) -> i128| {
            function.chosen(operands, |&index| pick(self.variables.bounds(index)) as i64)
        };
        match function {
            Function::Quotient | Function::Remainder => !self.variables.contains(operands[1], 0),
            Function::Element | Function::Cell { .. } => {
                corner(|bounds| bounds.low).and(corner(|bounds| bounds.high)).is_some()
            }
            _ => true,
        }
    }

    /// No variable in a form is fixed or inlined. `None` if its numbers are huge.
    pub(crate) fn form_of(&self, view: IntVar) -> Option<Form> {
        self.form_of_sum(&[(1, view)], 0)
    }

    /// As [`form_of`](Self::form_of).
    pub(crate) fn form_of_sum(&self, terms: &[(i128, IntVar)], constant: i128) -> Option<Form> {
        let mut form = Form::of_constant(constant.try_into().ok()?);
        for &(weight, view) in terms {
            let weight = i64::try_from(weight).ok()?;
            if let Some(value) = self.constant_value(view) {
                form.add(weight, &Form::of_constant(value))?;
                continue;
            }
            form.add(weight, &Form::of_constant(view.offset()))?;
            let factor = if view.is_negated() { weight.checked_neg()? } else { weight };
            match &self.inlined[view.index()] {
                Some(inlined) => form.add(factor, inlined)?,
                None => form.terms.push(FormTerm { variable: view.index(), weight: factor }),
            }
        }
        form.merged(&self.variables)
    }

    /// The view's value, if it has no other and no definition.
    pub(crate) fn constant_value(&self, view: IntVar) -> Option<i64> {
        self.variables.only_value(view).filter(|_| self.definers[view.index()].is_none())
    }

    /// The item of a look-up whose indices are fixed.
    fn fixed_item(&self, statement: &Statement) -> Option<IntVar> {
        /// A look-up chooses nothing with this.
        const NO_INDEX: i64 = -1;
        let Statement::Function { function, operands, .. } = statement else { return None };
        let item =
            function.chosen(operands, |&index| self.constant_value(index).unwrap_or(NO_INDEX));
        item.copied().filter(|_| function.is_look_up())
    }

    /// What a variable equals, if an equation, a count or a look-up with fixed indices defines it.
    pub(crate) fn form_of_definition(&self, variable: usize) -> Option<Form> {
        let flat = self.definition(variable)?;
        match (&flat.statement, flat.reification) {
            (Statement::Linear(sum, _), Reification::Required) => {
                let &(own, _) = sum.terms.iter().find(|(_, var)| var.index() == variable)?;
                let others = sum.terms.iter().filter(|(_, var)| var.index() != variable);
                let terms = Vec::from_iter(others.map(|&(weight, var)| (-own * weight, var)));
                self.form_of_sum(&terms, -own * sum.constant)
            }
            (Statement::Function { function: Function::Count(value), operands, result }, _) => {
                let mut form = Form::default();
                let sign = if result.is_negated() { -1 } else { 1 };
                form.add(-sign, &Form::of_constant(result.offset()))?;
                for &operand in operands {
                    form.add(sign, &self.indicator(operand, &[*value].into())?)?;
                }
                form.merged(&self.variables)
            }
            (statement @ Statement::Function { result, .. }, _) => {
                let sign = if result.is_negated() { -1 } else { 1 };
                self.form_of_sum(
                    &[(sign, self.fixed_item(statement)?)],
                    -sign * i128::from(result.offset()),
                )
            }
            _ => None,
        }
    }

    pub(super) fn inline(
        &mut self,
        definitions: &Definitions,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        let mut mentions = vec![0_u32; self.variables.len()];
        for &variable in definitions.mentions.joined(0..definitions.mentions.len()) {
            mentions[variable as usize] += 1;
        }

        let constraints = self.constraints.clone();
        let mut depths = vec![0_u8; self.variables.len()];
        let mut scratch = FlatAssignment::default();
        scratch.values = vec![0; self.variables.len()];
        for variable in self.defined.clone() {
            let position = self.definers[variable].expect("it is defined");
            let flat = &constraints[position];
            budget.spend(flat.work_to_read())?;
            let Some(form) = self.form_of_definition(variable) else {
                self.inlined[variable] =
                    self.tabulate(variable, flat, &mut scratch, budget)?.map(Box::new);
                continue;
            };

            let operands = definitions.mentions.get(position).iter();
            let depth = operands.map(|&operand| depths[operand as usize]).max().unwrap_or(0);
            // One mention is the definition itself.
            let is_read_once = mentions[variable] <= 2;
            if form.len() <= SHORT_SUM {
                self.inlined[variable] = Some(Box::new(form));
            } else if is_read_once && depth < DEEPEST {
                depths[variable] = depth + 1;
                self.inlined[variable] = Some(Box::new(form));
            }
        }
        Ok(())
    }

    /// Whether a view has one of some values, as a table. `None` if that would be long.
    fn indicator(&self, view: IntVar, values: &Domain) -> Option<Form> {
        let form = self.form_of(view)?;
        if let Some(value) = form.as_constant() {
            return Some(Form::of_constant(values.contains(value).into()));
        }
        let root = form.root()?;
        let domain = self.variables.declared(root);
        let Some(shifted) = self.as_view(&form) else {
            let (least, greatest) = domain.bounds();
            if greatest.abs_diff(least) >= MOST_VALUES {
                return None;
            }
            let truth = |value| i64::from(values.contains(form.value(|_| value)));
            return self.tabulated(root, least, &Vec::from_iter((least..=greatest).map(truth)));
        };

        // The table lists the values inside or those outside, whichever are closer together.
        let outside = domain.without(&raw_values(shifted, values));
        let inside = domain.without(&outside);
        if inside.is_empty() || outside.is_empty() {
            return Some(Form::of_constant(outside.is_empty().into()));
        }
        let span = |values: &Domain| {
            let (least, greatest) = values.bounds();
            greatest.abs_diff(least)
        };
        let lists_outside = span(&outside) < span(&inside);
        let listed = if lists_outside { outside } else { inside };
        if span(&listed) >= MOST_VALUES {
            return None;
        }
        let (first, last) = listed.bounds();
        let results = Vec::from_iter((first..=last).map(|value| i64::from(listed.contains(value))));
        let is_listed = self.tabulated(root, first, &results)?;
        let sign = if lists_outside { -1 } else { 1 };
        Form::of_constant(lists_outside.into()).plus(sign, &is_listed, &self.variables)
    }

    /// The form as a view of one variable, if it is one.
    pub(crate) fn as_view(&self, form: &Form) -> Option<IntVar> {
        let variable = self.variables.handle(form.root().filter(|_| form.tables.is_empty())?);
        let terms = [(form.weight_of(variable.index()).into(), variable)];
        self.variables.view_for(&terms, form.constant.into())
    }

    /// A table, or a term if the variable has only two values.
    fn tabulated(&self, variable: usize, first: i64, results: &[i64]) -> Option<Form> {
        let Some(table) = ValueTable::trimmed(variable, first, results) else {
            return Some(Form::default());
        };
        let (least, greatest) = self.variables.declared(variable).bounds();
        let form = if least.checked_add(1) == Some(greatest) {
            let weight = table.at(greatest).checked_sub(table.at(least))?;
            let constant = table.at(least).checked_sub(weight.checked_mul(least)?)?;
            Form { constant, terms: smallvec![FormTerm { variable, weight }], ..Form::default() }
        } else {
            Form { tables: smallvec![table], ..Form::default() }
        };
        form.merged(&self.variables)
    }

    /// A definition as a table, if it depends on one variable with few values. Values for which it is undefined,
    /// or leaves its domain, are taken from that variable.
    fn tabulate(
        &mut self,
        variable: usize,
        flat: &Flat,
        scratch: &mut FlatAssignment,
        budget: &mut Budget,
    ) -> Result<Option<Form>, StopReason> {
        if let (Statement::Member(view, values), Reification::Reified(truth)) =
            (&flat.statement, flat.reification)
        {
            let indicator = self.indicator(*view, values);
            return Ok(indicator.and_then(|indicator| self.beneath(truth, &indicator)));
        }
        let Some(inputs) = self.inputs_with_one_root(variable, flat) else { return Ok(None) };
        let Some(root) = inputs.iter().find_map(|(_, form)| form.root()) else { return Ok(None) };
        let domain = self.variables.declared(root);
        let (least, greatest) = domain.bounds();
        if greatest.abs_diff(least) >= MOST_VALUES + flat.size() as u64 {
            return Ok(None);
        }

        let mut results = vec![0; (greatest - least) as usize + 1];
        let mut possible = Vec::new();
        for value in domain.values() {
            budget.spend(1 + inputs.len())?;
            let mut is_possible = true;
            for (input, form) in &inputs {
                scratch.values[*input] = form.value(|_| value);
                is_possible &= self.variables.declared(*input).contains(scratch.values[*input]);
            }
            let is_defined = is_possible && scratch.define(variable, flat, budget)?;
            if is_defined && self.variables.declared(variable).contains(scratch.values[variable]) {
                results[(value - least) as usize] = scratch.values[variable];
                possible.push(value);
            }
        }
        let has_values = self.variables.narrow(self.variables.handle(root), &possible.into());
        Ok(self.tabulated(root, least, &results).filter(|_| has_values))
    }

    /// What the variable beneath a view equals, given what the view does.
    fn beneath(&self, view: IntVar, shown: &Form) -> Option<Form> {
        let sign = if view.is_negated() { -1 } else { 1 };
        Form::of_constant(view.offset().checked_mul(-sign)?).plus(sign, shown, &self.variables)
    }

    /// The variables that a definition reads, each with its form, if they all depend on at most one and the same.
    fn inputs_with_one_root(&self, variable: usize, flat: &Flat) -> Option<Vec<(usize, Form)>> {
        let is_users_code = matches!(
            flat.statement,
            Statement::Propagator(_) | Statement::Global(Global::Predicate { .. })
        );
        if is_users_code {
            return None;
        }
        let mut root = None;
        let mut inputs = Vec::new();
        for view in flat.statement.views() {
            if view.is_constant() || view.index() == variable {
                continue;
            }
            let form = self.form_of(view.underlying())?;
            for source in form.variables() {
                if *root.get_or_insert(source) != source {
                    return None;
                }
            }
            inputs.push((view.index(), form));
        }
        Some(inputs)
    }
}
