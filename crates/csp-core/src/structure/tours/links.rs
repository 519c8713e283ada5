//! The requirements that hold on an arc, spelled as an implication for each arc or as a look-up by the successor.

use super::{ArcChooser, BARRED, Tours};
use crate::flat::{Flat, Function, Reification, Relation, Statement};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;
use crate::structure::claims::Claims;
use crate::structure::dataflow::{Condition, Dataflow, Form};

/// The index of no variable.
const NO_CHOOSER: usize = usize::MAX;
/// For a link that only guides the moves, since the graph checks it too.
const NO_REQUIREMENT: usize = usize::MAX;

/// If the arc is taken, `added - subtracted + constant` is at most 0, or is 0. Either variable may be missing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub(super) requirement: usize,
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) added: Option<usize>,
    pub(super) subtracted: Option<usize>,
    pub(super) constant: i64,
    pub(super) is_exact: bool,
}

impl Link {
    fn blank(requirement: usize) -> Self {
        Self {
            requirement,
            from: 0,
            to: 0,
            added: None,
            subtracted: None,
            constant: 0,
            is_exact: false,
        }
    }
}

/// A link for each successor of one node: `sign * items[index] + rest` is at most 0, or is 0.
struct LookUpLinks<'a> {
    /// It has the rest's own variable and constant, and no `to`.
    shared: Link,
    index: IntVar,
    items: &'a [IntVar],
    sign: i64,
    rest: Form,
}

pub(super) struct TourLinks<'a> {
    dataflow: &'a Dataflow,
    is_available: &'a [bool],
    singles: Vec<Link>,
    look_ups: Vec<LookUpLinks<'a>>,
    /// Comparisons of two variables that name no arc. One may be all that is left of a link whose arc is fixed.
    pub(super) unplaced: Vec<Link>,
    /// The requirements that say nothing but these links.
    pub(super) requirements: Vec<usize>,
}

impl<'a> TourLinks<'a> {
    /// It also bars the arcs that a requirement forbids outright.
    pub(super) fn read(
        tours: &mut Tours,
        choosers: &[Option<ArcChooser>],
        dataflow: &'a Dataflow,
        claims: &'a Claims,
        budget: &mut Budget,
    ) -> Result<Self, StopReason> {
        let mut links = Self {
            dataflow,
            is_available: &claims.is_available,
            singles: Vec::new(),
            look_ups: Vec::new(),
            unplaced: Vec::new(),
            requirements: Vec::new(),
        };
        for (number, flat) in dataflow.requirements() {
            budget.spend(flat.work_to_read())?;
            let is_read = links.read_requirement(number, flat, tours, choosers);
            if is_read {
                links.requirements.push(number);
            }
        }
        for &variable in &dataflow.defined {
            budget.spend(1)?;
            links.read_slack(variable, choosers);
        }
        Ok(links)
    }

    /// An equation with a variable to take up the slack, such as a wait, defines that variable. What is left of the link is
    /// that variable's bound.
    fn read_slack(&mut self, variable: usize, choosers: &[Option<ArcChooser>]) -> Option<()> {
        let dataflow = self.dataflow;
        let Statement::Linear(equation, Relation::Equal) =
            &dataflow.definition(variable)?.statement
        else {
            return None;
        };
        let (own, others): (Vec<_>, Vec<_>) =
            equation.terms.iter().partition(|(_, var)| var.index() == variable);
        let (least, _) = dataflow.variables.declared(variable).bounds();
        let [(sign @ (1 | -1), _)] = own[..] else { return None };
        if least != 0 {
            return None;
        }
        // The variable is the other terms over `-sign`, and is not negative.
        let terms = Vec::from_iter(others.iter().map(|&(weight, var)| (sign * weight, var)));
        let form = dataflow.form_of_sum(&terms, sign * equation.constant)?;
        self.read_look_up(Link::blank(NO_REQUIREMENT), &form, choosers)
    }

    fn read_requirement(
        &mut self,
        number: usize,
        flat: &'a Flat,
        tours: &mut Tours,
        choosers: &[Option<ArcChooser>],
    ) -> bool {
        let blank = Link::blank(number);
        if let Statement::Function { function: Function::Element, operands, result } =
            &flat.statement
        {
            let link = Link { is_exact: true, ..blank };
            let rest = self.dataflow.form_of(*result);
            return rest
                .and_then(|rest| self.add_look_up(link, operands, -1, rest, choosers))
                .is_some();
        }
        let Some(clauses) = self.dataflow.clauses(flat) else { return false };
        let mut is_read = true;
        for clause in &clauses {
            is_read &= self.read_clause(blank, clause, tours, choosers).is_some();
        }
        is_read
    }

    fn read_clause(
        &mut self,
        blank: Link,
        clause: &[Condition],
        tours: &mut Tours,
        choosers: &[Option<ArcChooser>],
    ) -> Option<()> {
        let arcs_against = |condition| tours.arcs_against(condition, choosers, self.dataflow);
        match clause {
            [only @ (Condition::AtMost(form) | Condition::Equal(form))] => {
                let link = Link { is_exact: matches!(only, Condition::Equal(_)), ..blank };
                self.read_look_up(link, form, choosers).or_else(|| {
                    self.add_unplaced(self.with_terms_of(link, form, NO_CHOOSER, choosers)?)
                })
            }
            [only] => {
                for [from, to] in arcs_against(only)? {
                    tours.prices.set(from, to, BARRED);
                }
                Some(())
            }
            [one, other] => {
                let (arcs, consequence) = match arcs_against(one) {
                    Some(arcs) => (arcs, other),
                    None => (arcs_against(other)?, one),
                };
                let (form, is_exact) = self.as_comparison(consequence)?;
                for [from, to] in arcs {
                    let (chooser, value) = tours.arc(from, to)?;
                    let link = Link { from, to, is_exact, ..blank };
                    let mut link = self.with_terms_of(link, &form, chooser.index(), choosers)?;
                    link.constant += form.part_of(chooser.index(), chooser.try_raw(value)?);
                    self.singles.push(link);
                }
                Some(())
            }
            _ => None,
        }
    }

    /// A form that the condition compares with 0, and whether that is an equation.
    fn as_comparison(&self, condition: &Condition) -> Option<(Form, bool)> {
        let (variable, values) = match condition {
            Condition::AtMost(form) => return Some((form.clone(), false)),
            Condition::Equal(form) => return Some((form.clone(), true)),
            Condition::Within { variable, values } => (*variable, values),
        };
        let variables = &self.dataflow.variables;
        let domain = variables.declared(variable);
        let (least, greatest) = values.bounds();
        let (sign, limit, is_exact) = if domain.without(&(i64::MIN..least).into()) == *values {
            (-1, least, false)
        } else if domain.without(&(greatest.checked_add(1)?..=i64::MAX).into()) == *values {
            (1, greatest, false)
        } else if least == greatest {
            (1, least, true)
        } else {
            return None;
        };
        let terms = [(sign, variables.handle(variable))];
        Some((self.dataflow.form_of_sum(&terms, -sign * i128::from(limit))?, is_exact))
    }

    /// Gives a link the constant and the variables of a form, but for the one that chooses the arc.
    fn with_terms_of(
        &self,
        mut link: Link,
        form: &Form,
        chooser: usize,
        choosers: &[Option<ArcChooser>],
    ) -> Option<Link> {
        if form.tables.iter().any(|table| table.variable != chooser) {
            return None;
        }
        link.constant = form.constant;
        for term in form.terms.iter().filter(|term| term.variable != chooser) {
            if choosers[term.variable].is_some() {
                return None;
            }
            link = self.with_term(link, term.weight, term.variable)?;
        }
        Some(link)
    }

    fn with_term(&self, mut link: Link, weight: i64, variable: usize) -> Option<Link> {
        let (own, opposite) = match weight {
            1 => (&mut link.added, &mut link.subtracted),
            -1 => (&mut link.subtracted, &mut link.added),
            _ => return None,
        };
        if *opposite == Some(variable) {
            *opposite = None;
        } else if own.replace(variable).is_some() || !self.is_available[variable] {
            return None;
        }
        Some(link)
    }

    fn read_look_up(
        &mut self,
        link: Link,
        form: &Form,
        choosers: &[Option<ArcChooser>],
    ) -> Option<()> {
        for term in form.terms.iter().filter(|term| term.weight.abs() == 1) {
            if let Some(Flat {
                statement: Statement::Function { function: Function::Element, operands, result },
                reification: Reification::Required,
                ..
            }) = self.dataflow.definition(term.variable)
                && *result == result.underlying()
            {
                let rest = form.without_term(term.variable);
                return self.add_look_up(link, operands, term.weight, rest, choosers);
            }
        }
        None
    }

    fn add_look_up(
        &mut self,
        link: Link,
        operands: &'a [IntVar],
        sign: i64,
        rest: Form,
        choosers: &[Option<ArcChooser>],
    ) -> Option<()> {
        let index = self.dataflow.as_view(&self.dataflow.form_of(operands[0])?)?;
        let ArcChooser::Successor(from) = choosers[index.index()]? else { return None };
        let shared = self.with_terms_of(Link { from, ..link }, &rest, index.index(), choosers)?;
        let items = &operands[1..];
        if items.iter().any(|item| choosers[item.index()].is_some()) {
            return None;
        }
        self.look_ups.push(LookUpLinks { shared, index, items, sign, rest });
        Some(())
    }

    fn add_unplaced(&mut self, link: Link) -> Option<()> {
        link.added.and(link.subtracted)?;
        self.unplaced.push(link);
        Some(())
    }

    /// Makes a link of each comparison whose variables belong to the two ends of a fixed arc. Returns the requirements of the others.
    pub(super) fn place_on_fixed_arcs(
        &mut self,
        tours: &Tours,
        node_of: &dyn Fn(usize) -> Option<usize>,
    ) -> Vec<usize> {
        let mut unread = Vec::new();
        for &link in &self.unplaced {
            let ends = link.added.and_then(node_of).zip(link.subtracted.and_then(node_of));
            let mut arcs = ends.into_iter().flat_map(|(one, other)| [[one, other], [other, one]]);
            let is_fixed = |&[from, to]: &[usize; 2]| {
                tours.arc(from, to).is_some_and(|(view, value)| view == IntVar::from(value))
            };
            match arcs.find(is_fixed) {
                Some([from, to]) => self.singles.push(Link { from, to, ..link }),
                None => unread.push(link.requirement),
            }
        }
        unread
    }

    /// Shows each link whose arc may be taken. Returns the requirements that have a part which is no link.
    pub(super) fn visit(
        &self,
        tours: &Tours,
        budget: &mut Budget,
        visit: &mut dyn FnMut(Link),
    ) -> Result<Vec<usize>, StopReason> {
        budget.spend(8 * self.singles.len())?;
        for &link in &self.singles {
            if tours.prices.at(link.from, link.to) < BARRED {
                visit(link);
            }
        }

        let mut unread = Vec::new();
        for look_up in &self.look_ups {
            budget.spend(8 * tours.nodes())?;
            let from = look_up.shared.from;
            for to in (0..tours.nodes()).filter(|&to| tours.prices.at(from, to) < BARRED) {
                match self.link_to(to, look_up, tours) {
                    Some(link) => visit(link),
                    None if unread.last() == Some(&look_up.shared.requirement) => {}
                    None => unread.push(look_up.shared.requirement),
                }
            }
        }
        Ok(unread)
    }

    fn link_to(&self, to: usize, look_up: &LookUpLinks<'_>, tours: &Tours) -> Option<Link> {
        let LookUpLinks { shared, index, items, sign, rest } = look_up;
        let (successor, value) = tours.arc(shared.from, to)?;
        let raw = successor.try_raw(value)?;
        let item = *items.get(usize::try_from(index.show(raw)).ok()?)?;

        let mut link = Link { to, ..*shared };
        link.constant += rest.part_of(index.index(), raw);
        let constant = self.dataflow.constant_value(item);
        let shift = constant.unwrap_or(item.offset()).checked_mul(*sign)?;
        link.constant = link.constant.checked_add(shift)?;
        match constant {
            Some(_) => Some(link),
            None => {
                self.with_term(link, if item.is_negated() { -sign } else { *sign }, item.index())
            }
        }
    }
}
