//! Reads the clauses that are about the times and the modes of one or two operations.
//!
//! | A clause that compares | Is |
//! |---|---|
//! | One time with a constant | A release, a deadline or a calendar |
//! | Two times | A lag |
//! | Two times, either way round | Set-up times on their machine, or else a resource for the two |

use smallvec::{SmallVec, smallvec};

use super::{LONGEST, Lag, NO_LENGTH, Resource, Role, ScheduleReader, Usage};
use crate::domain::Domain;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::lists::Lists;
use crate::structure::dataflow::{Condition, Form};

/// A machine with more members gets no matrix of set-ups, which would take over 128 MB.
const MOST_WITH_SETUPS: usize = 1 << 12;

/// A form that is at most 0: one variable less another, and a rest. Either variable may be missing.
struct TimeDifference<'a> {
    added: Option<usize>,
    subtracted: Option<usize>,
    form: &'a Form,
    /// -1 if it is the form's negation that is at most 0.
    sign: i64,
}

/// A clause, sorted by what its conditions are about.
#[derive(Default)]
struct TimedClause<'a> {
    differences: SmallVec<[TimeDifference<'a>; 2]>,
    /// A variable that is no selector, and some values for it.
    membership: Option<(usize, &'a Domain)>,
    /// The same for selectors.
    excuses: SmallVec<[(usize, &'a Domain); 2]>,
}

/// The value of each selector of some operations, in one combination of their modes.
type Selections = SmallVec<[(usize, i64); 2]>;

impl ScheduleReader<'_> {
    pub(super) fn read_lags(&mut self, budget: &mut Budget) -> Result<(), StopReason> {
        let dataflow = self.dataflow;
        let mut read = Vec::new();
        for (number, flat) in
            dataflow.requirements().filter(|&(number, _)| !self.claims.is_covered[number])
        {
            budget.spend(flat.work_to_read())?;
            read.extend(dataflow.clauses(flat).map(|clauses| (number, clauses)));
        }
        self.add_linked_times(&read);

        for (number, clauses) in &read {
            let mut is_covered = true;
            for clause in clauses {
                budget.tick()?;
                is_covered &= self.read_clause(clause).is_some();
            }
            if is_covered {
                self.schedule.claim.requirements.push(*number);
            }
        }
        Ok(())
    }

    /// A variable that a chain of lags joins to a task is a time too, as a milestone is.
    fn add_linked_times(&mut self, requirements: &[(usize, Vec<Vec<Condition>>)]) {
        let mut pairs = Vec::new();
        for clause in requirements.iter().flat_map(|(_, clauses)| clauses) {
            if let [Condition::AtMost(form) | Condition::Equal(form)] = &clause[..]
                && let Some(TimeDifference { added: Some(one), subtracted: Some(other), .. }) =
                    self.difference(form, 1)
            {
                pairs.extend([(one as u32, other), (other as u32, one)]);
            }
        }
        let linked = Lists::grouped(self.roles.len(), &pairs);
        let mut next = 0;
        while let Some(operation) = self.schedule.operations.get(next) {
            for &variable in linked.get(operation.variable) {
                self.operation_timed_by(variable);
            }
            next += 1;
        }
    }

    fn is_selector(&self, variable: usize) -> bool {
        matches!(self.roles[variable], Some(Role::Selector(_)))
    }

    /// `None` unless all but two of the form's variables are selectors.
    fn difference<'f>(&self, form: &'f Form, sign: i64) -> Option<TimeDifference<'f>> {
        let mut difference = TimeDifference { added: None, subtracted: None, form, sign };
        for term in form.terms.iter().filter(|term| !self.is_selector(term.variable)) {
            let side = match sign * term.weight {
                1 => &mut difference.added,
                -1 => &mut difference.subtracted,
                _ => return None,
            };
            if side.replace(term.variable).is_some() {
                return None;
            }
        }
        form.tables.iter().all(|table| self.is_selector(table.variable)).then_some(difference)
    }

    fn read_clause(&mut self, clause: &[Condition]) -> Option<()> {
        // An equation is read once in each direction.
        let has_equation = clause.iter().any(|condition| matches!(condition, Condition::Equal(_)));
        for &sign in if has_equation { &[1, -1][..] } else { &[1] } {
            let mut timed = TimedClause::default();
            for condition in clause {
                match condition {
                    Condition::AtMost(form) | Condition::Equal(form) => {
                        timed.differences.push(self.difference(form, sign)?);
                    }
                    Condition::Within { variable, values } if self.is_selector(*variable) => {
                        timed.excuses.push((*variable, values));
                    }
                    Condition::Within { variable, values } if timed.membership.is_none() => {
                        timed.membership = Some((*variable, values));
                    }
                    Condition::Within { .. } => return None,
                }
            }
            match (&timed.differences[..], timed.membership) {
                ([], Some((variable, values))) => {
                    self.restrict(variable, &timed, |_| values.clone())?
                }
                ([only], None) => self.read_difference(only, &timed)?,
                ([one, other], None) if !has_equation => {
                    self.read_either_order([one, other], &timed)?
                }
                _ => return None,
            }
        }
        Some(())
    }

    fn operation_of(&self, variable: usize) -> Option<usize> {
        match self.roles[variable]? {
            Role::Time(operation) => Some(operation),
            Role::Selector(_) => None,
        }
    }

    /// Whether each selector that the clause names is one of these operations'.
    fn has_only_selectors_of(&self, operations: &[usize], clause: &TimedClause<'_>) -> bool {
        let of_forms = clause.differences.iter().flat_map(|difference| difference.form.variables());
        let named = of_forms.chain(clause.excuses.iter().map(|&(variable, _)| variable));
        let own = operations.iter().filter_map(|&operation| self.selection(operation, 0));
        named
            .filter(|&variable| self.is_selector(variable))
            .all(|variable| own.clone().any(|(own, _)| own == variable))
    }

    /// `None` if the clause holds in these modes whatever the times, or the modes cannot be had together.
    fn selections_unless_excused(
        &self,
        modes: &[(usize, usize)],
        clause: &TimedClause<'_>,
    ) -> Option<Selections> {
        let mut selections = Selections::new();
        for (variable, value) in
            modes.iter().filter_map(|&(operation, mode)| self.selection(operation, mode))
        {
            let is_excuse = |&(excusing, values): &(usize, &Domain)| {
                excusing == variable && values.contains(value)
            };
            match selections.first() {
                _ if clause.excuses.iter().any(is_excuse) => return None,
                Some(&(known, known_value)) if known == variable && known_value != value => {
                    return None;
                }
                Some(&(known, _)) if known == variable => {}
                _ => selections.push((variable, value)),
            }
        }
        Some(selections)
    }

    /// Keeps one operation to some times in each mode that is not excused.
    fn restrict(
        &mut self,
        variable: usize,
        clause: &TimedClause<'_>,
        allowed: impl Fn(&Selections) -> Domain,
    ) -> Option<()> {
        let operation = self
            .operation_of(variable)
            .filter(|&own| self.has_only_selectors_of(&[own], clause))?;
        for mode in 0..self.schedule.operations[operation].modes.len() {
            if let Some(selections) = self.selections_unless_excused(&[(operation, mode)], clause) {
                let times = &mut self.schedule.operations[operation].modes[mode].times;
                *times = times.without(&allowed(&selections).complement());
            }
        }
        Some(())
    }

    fn read_difference(
        &mut self,
        difference: &TimeDifference<'_>,
        clause: &TimedClause<'_>,
    ) -> Option<()> {
        let (from, to) = match (difference.added, difference.subtracted) {
            (Some(time), None) => {
                return self.restrict(time, clause, |selections| {
                    (i64::MIN..=-difference.rest(selections)).into()
                });
            }
            (None, Some(time)) => {
                return self.restrict(time, clause, |selections| {
                    (difference.rest(selections)..=i64::MAX).into()
                });
            }
            (from, to) => (self.operation_of(from?)?, self.operation_of(to?)?),
        };
        if !self.has_only_selectors_of(&[from, to], clause) {
            return None;
        }
        let modes_of_second = self.schedule.operations[to].modes.len();
        let mut lengths = SmallVec::new();
        for from_mode in 0..self.schedule.operations[from].modes.len() {
            for to_mode in 0..modes_of_second {
                let selections =
                    self.selections_unless_excused(&[(from, from_mode), (to, to_mode)], clause);
                lengths
                    .push(selections.map_or(NO_LENGTH, |selections| difference.rest(&selections)));
            }
        }
        self.schedule.lags.push(Lag { from, to, lengths, modes_of_second });
        Some(())
    }

    fn read_either_order(
        &mut self,
        [forth, back]: [&TimeDifference<'_>; 2],
        clause: &TimedClause<'_>,
    ) -> Option<()> {
        let one =
            self.operation_of(forth.added.filter(|&added| back.subtracted == Some(added))?)?;
        let other =
            self.operation_of(back.added.filter(|&added| forth.subtracted == Some(added))?)?;
        if !self.has_only_selectors_of(&[one, other], clause) {
            return None;
        }
        let counts = [one, other].map(|operation| self.schedule.operations[operation].modes.len());
        for one_mode in 0..counts[0] {
            for other_mode in 0..counts[1] {
                let modes = [(one, one_mode), (other, other_mode)];
                let Some(selections) = self.selections_unless_excused(&modes, clause) else {
                    continue;
                };
                let gaps = [forth.rest(&selections), back.rest(&selections)];
                if self.add_setups(modes, gaps).is_none() {
                    if counts != [1, 1] {
                        return None;
                    }
                    self.add_resource_for([one, other], gaps);
                }
            }
        }
        Some(())
    }

    /// Each gap is from the time of one operation to that of the other. `None` unless they are on one machine.
    fn add_setups(&mut self, modes: [(usize, usize); 2], gaps: [i64; 2]) -> Option<()> {
        let usage = |(operation, mode): (usize, usize)| {
            self.schedule.operations[operation].modes[mode].usages.first().copied()
        };
        let usages = [usage(modes[0])?, usage(modes[1])?];
        let machine = &mut self.schedule.resources[usages[0].resource];
        let members = machine.members.len();
        if !machine.is_machine
            || usages[0].resource != usages[1].resource
            || members > MOST_WITH_SETUPS
        {
            return None;
        }
        for (earlier, later, gap) in
            [(usages[0], usages[1], gaps[0]), (usages[1], usages[0], gaps[1])]
        {
            let setup = gap + later.offset - earlier.offset - earlier.duration;
            if setup > machine.setup(earlier.member, later.member) {
                machine.setups.resize(members * members, 0);
                machine.setups[earlier.member * members + later.member] = setup;
                machine.longest_setup = machine.longest_setup.max(setup);
            }
        }
        Some(())
    }

    /// The second's time less the first's must not lie strictly between `-gaps[1]` and `gaps[0]`. Two tasks say that
    /// if their durations come to the width of that range, and the second starts where the range requires.
    fn add_resource_for(&mut self, operations: [usize; 2], gaps: [i64; 2]) {
        let width = gaps[0] + gaps[1];
        if width < 2 {
            return;
        }
        let first_duration = gaps[0].clamp(1, width - 1);
        let resource = self.schedule.resources.len();
        let members = operations.to_vec();
        self.schedule.resources.push(Resource { capacity: 1, members, ..Resource::default() });
        let tasks: SmallVec<[_; 2]> =
            smallvec![(0, first_duration), (first_duration - gaps[0], width - first_duration)];
        for (member, (operation, (offset, duration))) in
            operations.into_iter().zip(tasks).enumerate()
        {
            let usage = Usage { resource, member, offset, duration, demand: 1 };
            self.schedule.operations[operation].modes[0].usages.push(usage);
        }
    }
}

impl TimeDifference<'_> {
    /// All but its two variables. One beyond any two times says the same as a huge one.
    fn rest(&self, selections: &Selections) -> i64 {
        let of_selectors =
            selections.iter().map(|&(variable, value)| self.form.part_of(variable, value));
        let rest = self.form.constant + of_selectors.sum::<i64>();
        (self.sign * rest).clamp(-4 * LONGEST, 4 * LONGEST)
    }
}
