//! The model of a ward: each person's hard rules, and then the wishes.

use std::collections::BTreeMap;

use csp_core::{Choice, Constraint, Expr, Grid, Model, all, any, sum};

use crate::read::{Cover, Person, Quota, Request, Ward};

/// A shift, or `None` for a day off.
pub(crate) type Duty = Choice<Option<usize>>;

/// The days of a week count from 0, which is Monday.
const SATURDAY: usize = 5;

/// The model, and the duty of each person on each day.
pub(crate) fn of(ward: &Ward) -> (Model, Grid<Duty>) {
    let mut model = Model::new();

    // Each day, each person is off or works one shift.
    let mut options = vec![None];
    options.extend((0..ward.shifts.len()).map(Some));
    let duty = model.choice_grid("duty", ward.staff.len(), ward.days, options);

    for (person, duties) in ward.staff.iter().zip(duty.rows()) {
        require_contract(&mut model, ward, person, &duties);
    }
    for request in &ward.requests {
        prefer_request(&mut model, ward, &duty, request);
    }
    for cover in &ward.cover {
        prefer_cover(&mut model, ward, &duty, cover);
    }
    (model, duty)
}

/// One person's hard rules.
fn require_contract(model: &mut Model, ward: &Ward, person: &Person, duties: &[Duty]) {
    let name = &person.name;
    let rests = Vec::from_iter(duties.iter().map(|duty| duty.is(None)));
    let works = Vec::from_iter(rests.iter().map(|rests| !rests));

    // The time worked is within the limits of the contract.
    let Person { least_minutes, most_minutes, .. } = *person;
    model
        .require(minutes_worked(ward, duties).is_in(least_minutes..=most_minutes))
        .named(format!("{name} works from {least_minutes} to {most_minutes} minutes"));

    // Only so many weekends are worked. Either day is enough to count.
    let weekends = works.chunks(7).filter_map(|week| week.get(SATURDAY..));
    model
        .require(sum(weekends.map(any)).at_most(person.most_weekends))
        .named(format!("{name} works at most {} weekends", person.most_weekends));

    // A run of work is neither too long nor too short, and a rest is not too short.
    let Person { longest_run, shortest_run, shortest_rest, .. } = *person;
    model
        .require(all(rests.windows(longest_run + 1).map(any)))
        .named(format!("{name} works at most {longest_run} days running"));
    model
        .require(come_in_runs(&works, shortest_run))
        .named(format!("{name} works at least {shortest_run} days running"));
    model
        .require(come_in_runs(&rests, shortest_rest))
        .named(format!("{name} rests at least {shortest_rest} days running"));

    // Some shifts may not follow others.
    model
        .require(no_barred_shift_follows(ward, duties))
        .named(format!("{name} has no shift too soon after another"));

    // Nobody works on a day of leave.
    for &day in &person.days_off {
        model.require(&rests[day]).named(format!("{name} is off on day {day}"));
    }

    // Each shift is worked only so many times. A quota of every day rules nothing out.
    for &Quota { shift, most } in &person.quotas {
        if most < ward.days {
            model
                .require(Choice::count(duties, Some(shift)).at_most(most))
                .named(format!("{name} has {} at most {most} times", ward.shifts[shift].name));
        }
    }
}

fn minutes_worked(ward: &Ward, duties: &[Duty]) -> Expr {
    let minutes_of = |option: &Option<usize>| match *option {
        Some(shift) => ward.shifts[shift].minutes,
        None => 0,
    };
    sum(duties.iter().map(|duty| duty.map(minutes_of)))
}

/// The days that hold come in runs of at least `shortest`. A run that touches either end of the
/// roster may be shorter.
fn come_in_runs(days: &[Constraint], shortest: usize) -> Constraint {
    let mut rules = Vec::new();
    for day in 1..days.len() {
        let starts_no_run = &days[day - 1] | !&days[day];
        let rest_of_the_run = days[day..].iter().take(shortest).skip(1);
        rules.push(all(rest_of_the_run.map(|later| &starts_no_run | later)));
    }
    all(rules)
}

/// No shift is followed, on the next day, by one that it bars.
fn no_barred_shift_follows(ward: &Ward, duties: &[Duty]) -> Constraint {
    // Shifts that bar the same ones share a rule.
    let mut shifts_that_bar = BTreeMap::<&[usize], Vec<usize>>::new();
    for (number, shift) in ward.shifts.iter().enumerate() {
        if !shift.barred_after.is_empty() {
            shifts_that_bar.entry(&shift.barred_after).or_default().push(number);
        }
    }

    let mut rules = Vec::new();
    for (today, tomorrow) in duties.iter().zip(&duties[1..]) {
        let mut rules_of_today = Vec::new();
        for (barred, barring) in &shifts_that_bar {
            rules_of_today.push(!is_among(today, barring) | !is_among(tomorrow, barred));
        }
        rules.push(all(rules_of_today));
    }
    all(rules)
}

fn is_among(duty: &Duty, shifts: &[usize]) -> Constraint {
    duty.is_in(shifts.iter().copied().map(Some))
}

/// A person would like to have a shift, or not to have it.
fn prefer_request(model: &mut Model, ward: &Ward, duty: &Grid<Duty>, request: &Request) {
    let &Request { person, day, shift, is_wanted, weight } = request;
    let has_the_shift = duty[(person, day)].is(Some(shift));
    let who = &ward.staff[person].name;
    let what = format!("{} on day {day}", ward.shifts[shift].name);
    if is_wanted {
        model.prefer(has_the_shift, weight).named(format!("{who} asked for {what}"));
    } else {
        model.prefer(!has_the_shift, weight).named(format!("{who} asked not to have {what}"));
    }
}

/// A shift should have just the people that it needs. Each one too few, or too many, has a cost.
fn prefer_cover(model: &mut Model, ward: &Ward, duty: &Grid<Duty>, cover: &Cover) {
    let at_work = at_work(duty, cover);
    let too_few = cover.needed - &at_work;
    let too_many = at_work - cover.needed;
    let needed = describe(ward, cover, cover.needed);
    model.penalize(too_few, cover.weight_of_too_few).named(format!("at least {needed}"));
    model.penalize(too_many, cover.weight_of_too_many).named(format!("at most {needed}"));
}

/// A hard rule, for a solver to assume: at least so many people work the shift.
pub(crate) fn hard_cover(ward: &Ward, duty: &Grid<Duty>, cover: &Cover, least: i64) -> Constraint {
    at_work(duty, cover).at_least(least).named(format!("at least {}", describe(ward, cover, least)))
}

/// How many people work the shift on its day.
pub(crate) fn at_work(duty: &Grid<Duty>, cover: &Cover) -> Expr {
    Choice::count(&duty.column(cover.day), Some(cover.shift))
}

/// As in `2 have E on day 4`.
fn describe(ward: &Ward, cover: &Cover, people: i64) -> String {
    format!("{people} have {} on day {}", ward.shifts[cover.shift].name, cover.day)
}
