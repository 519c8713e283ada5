//! The model of a ward.

use std::collections::BTreeMap;

use csp_core::{Choice, Constraint, Expr, Grid, Model, all, any, sum};

use crate::read::{Cover, Person, Request, Ward};

/// A shift, or `None` for a day off.
pub(crate) type Duty = Choice<Option<usize>>;

/// With the duty of each person on each day.
pub(crate) fn of(ward: &Ward) -> (Model, Grid<Duty>) {
    let mut model = Model::new();
    let options = [None].into_iter().chain((0..ward.shifts.len()).map(Some));
    let duty = model.choice_grid("duty", ward.staff.len(), ward.days, options);
    for (person, duties) in ward.staff.iter().zip(duty.rows()) {
        for (rule, text) in contract(ward, person, &duties) {
            model.require(rule).named(format!("{} {text}", person.name));
        }
    }
    for &Request { person, day, shift, is_wanted, weight } in &ward.requests {
        let (has_it, name) = (duty[(person, day)].is(Some(shift)), &ward.staff[person].name);
        let (wish, text) =
            if is_wanted { (has_it, "asked for") } else { (!has_it, "asked not to have") };
        model
            .prefer(wish, weight)
            .named(format!("{name} {text} {} on day {day}", ward.shifts[shift].name));
    }
    for cover in &ward.cover {
        let (at_work, place) = at_work(ward, &duty, cover);
        model
            .penalize(cover.needed - &at_work, cover.weights[0])
            .named(format!("at least {} {place}", cover.needed));
        model
            .penalize(at_work - cover.needed, cover.weights[1])
            .named(format!("at most {} {place}", cover.needed));
    }
    (model, duty)
}

/// How many have a shift, and the words for that.
pub(crate) fn at_work(
    ward: &Ward,
    duty: &Grid<Duty>,
    &Cover { day, shift, .. }: &Cover,
) -> (Expr, String) {
    (
        Choice::count(&duty.column(day), Some(shift)),
        format!("have {} on day {day}", ward.shifts[shift].name),
    )
}

/// One person's hard rules, each with the words for it.
fn contract(ward: &Ward, person: &Person, duties: &[Duty]) -> Vec<(Constraint, String)> {
    let rests = Vec::from_iter(duties.iter().map(|it| it.is(None)));
    let works = Vec::from_iter(rests.iter().map(|it| !it));
    let minutes =
        sum(duties.iter().map(|it| it.map(|shift| shift.map_or(0, |it| ward.shifts[it].minutes))));
    let weekends = sum(works.chunks(7).filter_map(|week| week.get(5..)).map(any));
    let Person { minutes: [least, most], longest_run, shortest_run, shortest_rest, .. } = *person;
    let mut rules = vec![
        (minutes.is_in(least..=most), format!("works from {least} to {most} minutes")),
        (weekends.at_most(person.weekends), format!("works at most {} weekends", person.weekends)),
        (
            all(rests.windows(longest_run + 1).map(any)),
            format!("works at most {longest_run} days running"),
        ),
        (come_in_runs(&works, shortest_run), format!("works at least {shortest_run} days running")),
        (
            come_in_runs(&rests, shortest_rest),
            format!("rests at least {shortest_rest} days running"),
        ),
        (follow_in_order(ward, duties), "has no shift too soon after another".into()),
    ];
    rules.extend(
        person.days_off.iter().map(|&day| (rests[day].clone(), format!("is off on day {day}"))),
    );
    for &(shift, most) in person.quotas.iter().filter(|it| it.1 < ward.days) {
        let text = format!("has {} at most {most} times", ward.shifts[shift].name);
        rules.push((Choice::count(duties, Some(shift)).at_most(most), text));
    }
    rules
}

/// A run that touches either end of the roster may be shorter.
fn come_in_runs(days: &[Constraint], shortest: usize) -> Constraint {
    let lasts = |day: usize| {
        let later = days[day + 1..].iter().take(shortest.saturating_sub(1));
        all(later.map(|it| &days[day - 1] | !&days[day] | it))
    };
    all((1..days.len()).map(lasts))
}

fn follow_in_order(ward: &Ward, duties: &[Duty]) -> Constraint {
    let mut alike = BTreeMap::<&[usize], Vec<usize>>::new();
    for (number, shift) in ward.shifts.iter().enumerate().filter(|it| !it.1.barred_after.is_empty())
    {
        alike.entry(&shift.barred_after).or_default().push(number);
    }
    let is_among = |duty: &Duty, shifts: &[usize]| duty.is_in(shifts.iter().map(|&it| Some(it)));
    let each = |days: &[Duty]| {
        all(alike
            .iter()
            .map(|(barred, own)| !is_among(&days[0], own) | !is_among(&days[1], barred)))
    };
    all(duties.windows(2).map(each))
}
