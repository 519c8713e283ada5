//! The variables of the flat form, and what their declared domains say of expressions.

use super::fault::Fault;
use super::sum::Sum;
use crate::domain::Domain;
use crate::domain::interval::Interval;
use crate::domain::runs::ValueRun;
use crate::store::{Domains, IntVar, Layouts, Owner};

/// Sums may reach a quarter of their type's range, which leaves room for their differences.
const HEADROOM: i128 = 4;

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
    /// The user's come in groups that share a domain, each with its number.
    pub(crate) fn new(groups: impl Iterator<Item = (Owner, Domain, usize)>) -> Self {
        let (mut list, mut domains) = (Vec::with_capacity(16), Vec::with_capacity(16));
        for (owner, domain, count) in
            [(Owner::EVERY_MODEL, [0].into(), 1)].into_iter().chain(groups)
        {
            list.resize(
                list.len() + count,
                Variable { owner, domain: domains.len() as u32, bounds: domain.bounds() },
            );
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
        let raw = |run: &ValueRun| [view.raw(run.first), view.raw(run.last)];
        let fitting = |[one, other]: [i128; 2]| {
            (one.min(other).max(i64::MIN.into()), one.max(other).min(i64::MAX.into()))
        };
        let allowed = Domain::from_ranges(values.runs().iter().map(raw).map(fitting), false);
        let left = self.declared(view.index()).without(&allowed.complement());
        let is_possible = !left.is_empty();
        if is_possible && left != *self.declared(view.index()) {
            let variable = &mut self.list[view.index()];
            (variable.domain, variable.bounds) = (self.domains.len() as u32, left.bounds());
            self.domains.push(left);
        }
        is_possible
    }

    /// No variable may have been narrowed.
    pub(crate) fn forget_auxiliaries(&mut self) {
        self.domains.truncate(self.domains.len() - (self.list.len() - self.first_auxiliary));
        self.list.truncate(self.first_auxiliary);
    }

    /// The view itself, if it is this model's and its values fit. The other methods need that.
    #[inline]
    pub(crate) fn checked(&self, var: IntVar) -> Result<IntVar, Fault> {
        self.list.get(var.index()).filter(|it| var.belongs_to(it.owner)).ok_or(var.misuse())?;
        if var == var.underlying() {
            return Ok(var);
        }
        let (min, max) = self.list[var.index()].bounds;
        var.try_show(min).and(var.try_show(max)).map(|_| var).ok_or(Fault::Overflow)
    }

    #[inline]
    pub(crate) fn declared(&self, index: usize) -> &Domain {
        &self.domains[self.list[index].domain as usize]
    }

    #[inline]
    pub(crate) fn bounds(&self, var: IntVar) -> Interval {
        let (min, max) = self.list[var.index()].bounds;
        let (one, other) = (var.show(min), var.show(max));
        Interval::new(one.min(other), one.max(other))
    }

    /// Its greatest value less its least.
    pub(crate) fn width(&self, var: IntVar) -> u64 {
        let (min, max) = self.list[var.index()].bounds;
        max.abs_diff(min)
    }

    pub(crate) fn contains(&self, var: IntVar, value: i64) -> bool {
        var.try_raw(value).is_some_and(|raw| self.declared(var.index()).contains(raw))
    }

    /// The first of the runs that a set has within a variable's bounds, and whether it has more.
    pub(crate) fn first_run(&self, var: IntVar, set: &Domain) -> Option<(Interval, bool)> {
        let bounds = self.bounds(var);
        let clipped = set.runs().iter().map(|run| bounds.meet(Interval::new(run.first, run.last)));
        let mut runs = clipped.filter(|run| run.low <= run.high);
        Some((runs.next()?, runs.next().is_some()))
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
        let size =
            sum.terms.iter().try_fold(sum.constant.unsigned_abs(), |size, &(weight, var)| {
                let (min, max) = self.list[var.index()].bounds;
                let largest = min.unsigned_abs().max(max.unsigned_abs()).max(1);
                size.checked_add(weight.unsigned_abs().checked_mul(largest.into())?)
            });
        let size = size.and_then(|it| i128::try_from(it).ok());
        size.filter(|&it| it <= i128::MAX / HEADROOM).ok_or(Fault::Overflow)
    }

    pub(crate) fn fits_64_bits(&self, sum: &Sum) -> bool {
        self.magnitude(sum).is_ok_and(|size| size <= i128::from(i64::MAX) / HEADROOM)
    }

    /// The sum must have a magnitude.
    pub(crate) fn range(&self, sum: &Sum) -> Interval {
        sum.terms.iter().fold(Interval::new(sum.constant, sum.constant), |range, &(weight, var)| {
            let Interval { low, high } = self.bounds(var).times(weight.signum());
            Interval::new(range.low + weight.abs() * low, range.high + weight.abs() * high)
        })
    }

    fn each(&self) -> impl Iterator<Item = (Owner, &Domain)> + Clone {
        self.list.iter().map(|it| (it.owner, &self.domains[it.domain as usize]))
    }

    pub(crate) fn layouts(&self) -> Layouts {
        Layouts::new(self.each())
    }

    pub(crate) fn domains(&self) -> Domains {
        Domains::new(self.each(), self.first_auxiliary)
    }
}

/// The domain of an auxiliary for a range. One with no values is never defined, and gets a placeholder.
pub(crate) fn domain_for(range: Interval) -> Result<Domain, Fault> {
    let Interval { low, high } = if range.low <= range.high { range } else { Interval::new(0, 0) };
    Some(Domain::from_ranges([(low, high)], false))
        .filter(|it| !it.overflowed())
        .ok_or(Fault::Overflow)
}
