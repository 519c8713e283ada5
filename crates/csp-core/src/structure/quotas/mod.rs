//! A model such as a timetable, as *tokens* to place. An *option* is a variable with one of its values.
//!
//! A *quota* says how many of its options are taken, as a course has so many lectures. Each taken one has a token, and
//! a variable with none has its one *idle* value. A *slot*, such as a room in a period, is for at most one option.

mod counts;

use std::ops::Range;

use super::claims::{Claim, Claims};
use super::dataflow::{Dataflow, Form};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::lists::Lists;
use counts::OptionCount;

/// It bounds the memory of the lists of slots.
const MOST_USES_OF_SLOTS: usize = 1 << 24;

#[derive(Debug)]
pub(crate) struct Quotas {
    pub(crate) claim: Claim,
    pub(crate) quotas: Vec<Quota>,
    /// Those of one quota are together.
    pub(crate) choices: Vec<QuotaVariable>,
    /// By option. Those of one variable are together, in the order of their values.
    values: Vec<i64>,
    /// By option, what it adds to the cost by itself.
    pub(crate) prices: Vec<i64>,
    /// By choice, the slots that all its options have. The first is the variable itself, and has the choice's number.
    common_slots: Lists<u32>,
    /// By option, its other slots.
    own_slots: Lists<u32>,
    pub(crate) slot_count: usize,
}

#[derive(Debug)]
pub(crate) struct Quota {
    pub(crate) tokens: usize,
    pub(crate) choices: Range<usize>,
}

#[derive(Debug)]
pub(crate) struct QuotaVariable {
    pub(crate) variable: usize,
    pub(crate) quota: usize,
    /// A variable that no sum has as a quota is one by itself, and has no idle value.
    pub(crate) idle: Option<i64>,
    pub(crate) options: Range<u32>,
    /// The value of the first option, if the others follow it with no gap.
    first_value: Option<i64>,
}

/// An option, with the position of its variable among the choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Spot {
    pub(crate) choice: u32,
    pub(crate) option: u32,
}

impl Quotas {
    /// `None` unless quotas and slots are most of the model.
    pub(crate) fn read(
        dataflow: &Dataflow,
        claims: &Claims,
        budget: &mut Budget,
    ) -> Result<Option<Self>, StopReason> {
        let mut counts = Vec::new();
        let mut uses = 0;
        for (number, flat) in
            dataflow.requirements().filter(|&(number, _)| !claims.is_covered[number])
        {
            budget.spend(flat.work_to_read())?;
            for count in OptionCount::all_in(number, flat, dataflow, claims) {
                uses += count.counted.iter().map(|(_, values)| values.len()).sum::<usize>();
                counts.push(count);
            }
            if uses > MOST_USES_OF_SLOTS {
                return Ok(None);
            }
        }

        let mut quotas = Self {
            claim: Claim::default(),
            quotas: Vec::new(),
            choices: Vec::new(),
            values: Vec::new(),
            prices: Vec::new(),
            common_slots: Lists::new(),
            own_slots: Lists::new(),
            slot_count: 0,
        };
        let cost = dataflow.cost().unwrap_or_default();
        let mut choice_of = vec![None; dataflow.variables.len()];
        let mut slots = Vec::new();
        for count in &counts {
            let is_quota = quotas.add_quota(count, &cost, &mut choice_of, dataflow);
            if !is_quota && count.limit == 1 {
                slots.push(count);
            }
        }
        for &(variable, _) in slots.iter().flat_map(|slot| &slot.counted) {
            if choice_of[variable].is_none() {
                choice_of[variable] = Some(quotas.choices.len());
                quotas.quotas.push(Quota {
                    tokens: 1,
                    choices: quotas.choices.len()..quotas.choices.len() + 1,
                });
                quotas.add_choice(variable, None, &cost, dataflow);
            }
        }
        budget.spend(8 * uses)?;
        let slots_added = quotas.add_slots(&slots, &choice_of);

        let available = claims.is_available.iter().filter(|&&is_available| is_available).count();
        let uncovered = claims.is_covered.iter().filter(|&&is_covered| !is_covered).count();
        // Rules on pairs, as on a roster's neighbouring days, speak neither for a timetable nor against one.
        let pairs = slots.iter().filter(|slot| slot.counted.len() <= 2).count();
        let has_most_rules = 2 * quotas.claim.requirements.len() > uncovered + pairs;
        let has_most_variables = 10 * quotas.choices.len() >= 9 * available;
        Ok((has_most_variables && has_most_rules && slots_added > 0).then_some(quotas))
    }

    /// Returns whether the count can be a quota: it is exact, and each of its variables is new and has one idle value.
    fn add_quota(
        &mut self,
        count: &OptionCount,
        cost: &Form,
        choice_of: &mut [Option<usize>],
        dataflow: &Dataflow,
    ) -> bool {
        let domain = |variable: usize| dataflow.variables.declared(variable);
        let suits = |(variable, values): &(usize, Vec<i64>)| {
            choice_of[*variable].is_none() && values.len() as u64 + 1 == domain(*variable).size()
        };
        let tokens = usize::try_from(count.limit).unwrap_or(0);
        if !count.is_exact
            || !(1..=count.counted.len()).contains(&tokens)
            || !count.counted.iter().all(suits)
        {
            return false;
        }
        let first = self.choices.len();
        self.quotas.push(Quota { tokens, choices: first..first + count.counted.len() });
        for (variable, values) in &count.counted {
            choice_of[*variable] = Some(self.choices.len());
            let idle =
                domain(*variable).values().find(|value| values.binary_search(value).is_err());
            self.add_choice(*variable, idle, cost, dataflow);
        }
        self.claim.requirements.push(count.requirement);
        true
    }

    /// To the last quota.
    fn add_choice(&mut self, variable: usize, idle: Option<i64>, cost: &Form, dataflow: &Dataflow) {
        let first = self.values.len();
        let idle_price = idle.map_or(0, |idle| cost.part_of(variable, idle));
        for value in
            dataflow.variables.declared(variable).values().filter(|&value| Some(value) != idle)
        {
            self.values.push(value);
            self.prices.push(cost.part_of(variable, value) - idle_price);
        }
        let values = &self.values[first..];
        let has_no_gap = values[values.len() - 1].abs_diff(values[0]) + 1 == values.len() as u64;
        self.choices.push(QuotaVariable {
            variable,
            quota: self.quotas.len() - 1,
            idle,
            options: first as u32..self.values.len() as u32,
            first_value: has_no_gap.then_some(values[0]),
        });
        self.claim.variables.push(variable);
    }

    /// A count that has an idle value is no slot. Returns how many are.
    fn add_slots(&mut self, counts: &[&OptionCount], choice_of: &[Option<usize>]) -> usize {
        let mut common =
            Vec::from_iter((0..self.choices.len() as u32).map(|choice| (choice, choice)));
        let mut own = Vec::new();
        self.slot_count = self.choices.len();
        let mut unkept = Vec::new();
        for count in counts {
            let choice_of =
                |variable: usize| choice_of[variable].expect("each variable of a slot has a quota");
            let has_idle = |(variable, values): &(usize, Vec<i64>)| {
                self.choices[choice_of(*variable)].idle.is_some_and(|idle| values.contains(&idle))
            };
            if count.counted.iter().any(has_idle) {
                unkept.push(count.requirement);
                continue;
            }
            let slot = self.slot_count as u32;
            self.slot_count += 1;
            for (variable, values) in &count.counted {
                let choice = choice_of(*variable);
                if values.len() == self.choices[choice].options.len() {
                    common.push((choice as u32, slot));
                } else {
                    let spots = values.iter().filter_map(|&value| self.spot(choice, value));
                    own.extend(spots.map(|spot| (spot.option, slot)));
                }
            }
            if !count.is_exact {
                self.claim.requirements.push(count.requirement);
            }
        }
        // One requirement may be several counts.
        self.claim.requirements.dedup();
        self.claim.requirements.retain(|number| unkept.binary_search(number).is_err());
        self.common_slots = Lists::grouped(self.choices.len(), &common);
        self.own_slots = Lists::grouped(self.values.len(), &own);
        self.slot_count - self.choices.len()
    }

    #[inline]
    pub(crate) fn spot(&self, choice: usize, value: i64) -> Option<Spot> {
        let QuotaVariable { options, first_value, .. } = &self.choices[choice];
        let rank = match first_value {
            Some(first) => u32::try_from(value.checked_sub(*first)?)
                .ok()
                .filter(|&rank| rank < options.len() as u32)?,
            None => self.values[options.start as usize..options.end as usize]
                .binary_search(&value)
                .ok()? as u32,
        };
        Some(Spot { choice: choice as u32, option: options.start + rank })
    }

    #[inline]
    pub(crate) fn value(&self, spot: Spot) -> i64 {
        let choice = &self.choices[spot.choice as usize];
        match choice.first_value {
            Some(first) => first + i64::from(spot.option - choice.options.start),
            None => self.values[spot.option as usize],
        }
    }

    /// The slots that all options of its variable have, and its others.
    #[inline]
    pub(crate) fn slots(&self, spot: Spot) -> [&[u32]; 2] {
        [self.common_slots.get(spot.choice as usize), self.own_slots.get(spot.option as usize)]
    }

    pub(crate) fn spots(&self, choice: usize) -> impl Iterator<Item = Spot> + use<> {
        self.choices[choice]
            .options
            .clone()
            .map(move |option| Spot { choice: choice as u32, option })
    }
}
