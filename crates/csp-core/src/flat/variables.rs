//! The variables of the flat form, and what their declared domains say of expressions.

use super::fault::Fault;
use super::sum::Sum;
use crate::domain::Domain;
use crate::domain::bitmap::WORD_BITS;
use crate::domain::interval::Interval;
use crate::domain::runs::{self, ValueRun};
use crate::store::{Domains, IntVar, Layouts, Owner, Word};

/// Sums may reach a quarter of their type's range, which leaves room for their differences.
const HEADROOM: i128 = 4;

/// The first of the runs that a set has within a variable's bounds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FirstRun {
    pub(crate) run: Interval,
    pub(crate) has_more: bool,
}

/// All that most constraints ask about, in one place.
#[derive(Clone, Copy, Debug)]
struct Variable {
    owner: Owner,
    /// The position of its domain.
    domain: u32,
    bounds: (i64, i64),
}

#[derive(Clone, Debug)]
pub(crate) struct Variables {
    /// The one under all constants, then the user's, then the auxiliary ones.
    list: Vec<Variable>,
    /// None is empty.
    domains: Vec<Domain>,
    first_auxiliary: usize,
}

impl Variables {
    /// The user's variables come in groups that share a domain, each with its size.
    pub(crate) fn new(groups: impl Iterator<Item = (Owner, Domain, usize)>) -> Self {
        let under_constants = (Owner::EVERY_MODEL, [0].into(), 1);
        let mut list = Vec::with_capacity(16);
        let mut domains = Vec::with_capacity(16);
        for (owner, domain, count) in [under_constants].into_iter().chain(groups) {
            let variable =
                Variable { owner, domain: domains.len() as u32, bounds: domain.bounds() };
            list.resize(list.len() + count, variable);
            domains.push(domain);
        }
        Self { first_auxiliary: list.len(), list, domains }
    }

    pub(crate) fn len(&self) -> usize {
        self.list.len()
    }

    /// The index after the user's variables.
    pub(crate) fn first_auxiliary(&self) -> usize {
        self.first_auxiliary
    }

    pub(crate) fn add_auxiliary(&mut self, domain: Domain) -> IntVar {
        self.list.push(Variable {
            owner: Owner::AUXILIARY,
            domain: self.domains.len() as u32,
            bounds: domain.bounds(),
        });
        self.domains.push(domain);
        IntVar::new(self.list.len() - 1, Owner::AUXILIARY)
    }

    /// Keeps a view to some values. Returns false, with nothing changed, if it has none of them.
    pub(crate) fn narrow(&mut self, view: IntVar, values: &Domain) -> bool {
        let allowed = raw_values(view, values);
        let left = self.declared(view.index()).without(&allowed.complement());

        let is_possible = !left.is_empty();
        if is_possible && left != *self.declared(view.index()) {
            let variable = &mut self.list[view.index()];
            variable.domain = self.domains.len() as u32;
            variable.bounds = left.bounds();
            self.domains.push(left);
        }
        is_possible
    }

    /// The variable must have the value.
    pub(crate) fn fix(&mut self, index: usize, value: i64) {
        let variable = &mut self.list[index];
        if variable.bounds != (value, value) {
            variable.domain = self.domains.len() as u32;
            variable.bounds = (value, value);
            self.domains.push((value..=value).into());
        }
    }

    /// The variable itself.
    pub(crate) fn handle(&self, index: usize) -> IntVar {
        IntVar::new(index, self.list[index].owner)
    }

    /// The values that a view may show.
    pub(crate) fn values_of(&self, view: IntVar) -> Domain {
        let shown = |run: &ValueRun| {
            let [one, other] = [run.first, run.last].map(|raw| view.show(raw));
            one.min(other)..=one.max(other)
        };
        self.declared(view.index()).runs().iter().map(shown).collect()
    }

    /// The view's value, if it has no other.
    pub(crate) fn only_value(&self, view: IntVar) -> Option<i64> {
        let (min, max) = self.list[view.index()].bounds;
        (min == max).then(|| view.show(min))
    }

    /// No variable may have been narrowed.
    pub(crate) fn forget_auxiliaries(&mut self) {
        self.domains.truncate(self.domains.len() - (self.list.len() - self.first_auxiliary));
        self.list.truncate(self.first_auxiliary);
    }

    /// The view itself, if it is this model's and its values fit. The other methods need that.
    #[inline]
    pub(crate) fn checked(&self, var: IntVar) -> Result<IntVar, Fault> {
        let own = self.list.get(var.index()).filter(|variable| var.belongs_to(variable.owner));
        let (min, max) = own.ok_or(var.misuse())?.bounds;
        let fits =
            var == var.underlying() || (var.try_show(min).is_some() && var.try_show(max).is_some());
        if fits { Ok(var) } else { Err(Fault::Overflow) }
    }

    #[inline]
    pub(crate) fn declared(&self, index: usize) -> &Domain {
        &self.domains[self.list[index].domain as usize]
    }

    #[inline]
    pub(crate) fn bounds(&self, var: IntVar) -> Interval {
        let (min, max) = self.list[var.index()].bounds;
        let one = var.show(min);
        let other = var.show(max);
        Interval::new(one.min(other), one.max(other))
    }

    /// The variable's greatest value less its least.
    pub(crate) fn width(&self, var: IntVar) -> u64 {
        let (min, max) = self.list[var.index()].bounds;
        max.abs_diff(min)
    }

    /// The declared values as bits from the least up, if they fit a word.
    pub(crate) fn word(&self, index: usize) -> Option<Word> {
        let (base, max) = self.list[index].bounds;
        let runs = self.declared(index).runs().iter().copied();
        (max.abs_diff(base) < WORD_BITS as u64).then(|| Word { base, bits: runs::bits(runs, base) })
    }

    pub(crate) fn contains(&self, var: IntVar, value: i64) -> bool {
        var.try_raw(value).is_some_and(|raw| self.declared(var.index()).contains(raw))
    }

    /// `None` if the set has no value within the variable's bounds.
    pub(crate) fn first_run(&self, var: IntVar, set: &Domain) -> Option<FirstRun> {
        let bounds = self.bounds(var);
        let clipped = set.runs().iter().map(|run| bounds.meet(Interval::new(run.first, run.last)));
        let mut runs = clipped.filter(|run| run.low <= run.high);
        let run = runs.next()?;
        Some(FirstRun { run, has_more: runs.next().is_some() })
    }

    /// The sum as a variable, a view or a constant, if it is one.
    pub(crate) fn view_for(&self, terms: &[(i128, IntVar)], constant: i128) -> Option<IntVar> {
        let constant = i64::try_from(constant).ok()?;
        let view = match *terms {
            [] => constant.into(),
            [(1, var)] => var + constant,
            [(-1, var)] => constant - var,
            _ => return None,
        };
        self.checked(view).ok()
    }

    /// A bound on the size of every weight and partial sum, if that leaves room in 128 bits.
    pub(crate) fn magnitude(&self, sum: &Sum) -> Result<i128, Fault> {
        let mut size = sum.constant.unsigned_abs();
        for &(weight, var) in &sum.terms {
            let (min, max) = self.list[var.index()].bounds;
            let largest = min.unsigned_abs().max(max.unsigned_abs()).max(1);
            size = size.saturating_add(weight.unsigned_abs().saturating_mul(largest.into()));
        }
        if size <= (i128::MAX / HEADROOM) as u128 { Ok(size as i128) } else { Err(Fault::Overflow) }
    }

    pub(crate) fn fits_64_bits(&self, sum: &Sum) -> bool {
        self.magnitude(sum).is_ok_and(|size| size <= i128::from(i64::MAX) / HEADROOM)
    }

    /// The least and the greatest value of a sum that has a [magnitude](Self::magnitude).
    pub(crate) fn range(&self, sum: &Sum) -> Interval {
        let mut range = Interval::new(sum.constant, sum.constant);
        for &(weight, var) in &sum.terms {
            let Interval { low, high } = self.bounds(var).times(weight.signum());
            range.low += weight.abs() * low;
            range.high += weight.abs() * high;
        }
        range
    }

    fn each(&self) -> impl Iterator<Item = (Owner, &Domain)> + Clone {
        self.list.iter().map(|variable| (variable.owner, &self.domains[variable.domain as usize]))
    }

    pub(crate) fn layouts(&self) -> Layouts {
        Layouts::new(self.each())
    }

    pub(crate) fn domains(&self) -> Domains {
        Domains::new(self.each(), self.first_auxiliary)
    }
}

/// The values of the variable beneath a view, for which the view has one of these.
pub(crate) fn raw_values(view: IntVar, values: &Domain) -> Domain {
    let raw = |run: &ValueRun| [view.raw(run.first), view.raw(run.last)];
    let fitting = |[one, other]: [i128; 2]| {
        (one.min(other).max(i64::MIN.into()), one.max(other).min(i64::MAX.into()))
    };
    Domain::from_ranges(values.runs().iter().map(raw).map(fitting), false)
}

/// The domain of an auxiliary for a range. One with no values is never defined, and gets a placeholder.
pub(crate) fn domain_for(range: Interval) -> Result<Domain, Fault> {
    let Interval { low, high } = if range.low <= range.high { range } else { Interval::new(0, 0) };
    let domain = Domain::from_ranges([(low, high)], false);
    if domain.overflowed() { Err(Fault::Overflow) } else { Ok(domain) }
}
