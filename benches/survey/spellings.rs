//! One model, written in each way that a user might. Building it is part of the time.

use csp_core::heuristics::InputOrder;
use csp_core::*;
use fastrand::Rng;

use crate::table::{Answer, Survey, solver, way};

/// A way to write a rule, with its name.
type Spelling<Rule> = (&'static str, Rule);

const STRENGTHS: [Propagation; 3] =
    [Propagation::Full, Propagation::ForwardChecking, Propagation::Backtracking];

pub(crate) fn survey(survey: &mut Survey) {
    queens(survey);
    frequencies(survey);
    colouring(survey);
    latin_squares(survey);
    sums(survey);
    occurrences(survey);
    look_ups(survey);
    job_shops(survey);
    products(survey);
    runs_of_work(survey);
}

pub(crate) fn counted(solver: &Solver) -> Answer {
    solver.count().exact().map(|count| count as i64)
}

pub(crate) fn solved(solver: &Solver) -> Answer {
    match solver.solve() {
        Outcome::Solved(_) => Some(1),
        Outcome::NoSolution => Some(0),
        Outcome::Stopped(_) => None,
    }
}

pub(crate) fn best(mut search: Improvements, objective: &Expr) -> Answer {
    match search.best() {
        Optimum::Proved(solution) => Some(solution.value(objective)),
        _ => None,
    }
}

fn least(model: &Model, objective: Expr) -> Answer {
    best(solver(model).minimize(&objective).expect("the objective has no mistake"), &objective)
}

/// The pairs of values below `size` that pass a test.
fn pairs_where(size: i64, passes: impl Fn(i64, i64) -> bool) -> Vec<[i64; 2]> {
    let pairs = (0..size).flat_map(|a| (0..size).map(move |b| [a, b]));
    pairs.filter(|&[a, b]| passes(a, b)).collect()
}

/// Random pairs of nodes, with the lesser first.
pub(crate) fn random_edges(nodes: usize, edges: usize) -> Vec<[usize; 2]> {
    let mut rng = Rng::with_seed(nodes as u64);
    let mut edge = || {
        let later = rng.usize(1..nodes);
        [rng.usize(..later), later]
    };
    (0..edges).map(|_| edge()).collect()
}

/// Two queens that are some rows apart do not attack each other.
type QueensRule = fn(IntVar, IntVar, i64) -> Constraint;
pub(crate) const QUEENS: [Spelling<QueensRule>; 3] = [
    ("`!=`", |x, y, rows| x.not_equals(y) & (x + rows).not_equals(y) & (x - rows).not_equals(y)),
    ("`abs`", |x, y, rows| x.not_equals(y) & (x - y).abs().not_equals(rows)),
    ("`predicate`", |x, y, rows| predicate([x, y], move |[a, b]| a != b && (a - b).abs() != rows)),
];

pub(crate) fn queens_model(n: usize, rule: QueensRule) -> (Model, Vec<IntVar>) {
    let mut model = Model::new();
    let q = model.ints("q", n, 0..n);
    for i in 0..n {
        for j in i + 1..n {
            model.require(rule(q[i], q[j], (j - i) as i64));
        }
    }
    (model, q)
}

fn queens(survey: &mut Survey) {
    for (strength, sizes) in STRENGTHS.into_iter().zip([[7, 12], [7, 12], [7, 11]]) {
        for n in sizes {
            let count = |rule| counted(&solver(&queens_model(n, rule).0).propagation(strength));
            let ways = QUEENS.map(|(name, rule)| way(name, move || count(rule)));
            survey.among(&format!("Count {n}-Queens, {strength}"), ways);
        }
    }
    for n in [30, 100, 150] {
        let solve = |rule| solved(&solver(&queens_model(n, rule).0));
        let ways = QUEENS.map(|(name, rule)| way(name, move || solve(rule)));
        survey.among(&format!("Solve {n}-Queens"), ways);
    }
}

/// Neighbouring transmitters are at least some channels apart.
fn frequencies(survey: &mut Survey) {
    type Rule = fn(IntVar, IntVar, i64) -> Constraint;
    let spellings: [Spelling<Rule>; 4] = [
        ("`abs`", |x, y, gap| (x - y).abs().at_least(gap)),
        ("`or`", |x, y, gap| (x + gap).at_most(y) | (y + gap).at_most(x)),
        ("`max - min`", |x, y, gap| (x.max(y) - x.min(y)).at_least(gap)),
        ("`predicate`", |x, y, gap| predicate([x, y], move |[a, b]| (a - b).abs() >= gap)),
    ];
    let model_of = |transmitters, links, channels: i64, rule: Rule| {
        let mut model = Model::new();
        let channel = model.ints("channel", transmitters, 0..channels);
        for ([a, b], number) in random_edges(transmitters, links).into_iter().zip(0..) {
            model.require(rule(channel[a], channel[b], 1 + number % (channels / 4)));
        }
        model
    };

    let count = |rule| counted(&solver(&model_of(9, 28, 9, rule)));
    let ways = spellings.map(|(name, rule)| way(name, move || count(rule)));
    survey.among("Count the ways to give 9 transmitters 9 channels", ways);
    for (transmitters, channels) in [(40, 24), (400, 200)] {
        let solve =
            |rule| solved(&solver(&model_of(transmitters, 4 * transmitters, channels, rule)));
        let ways = spellings.map(|(name, rule)| way(name, move || solve(rule)));
        survey.among(&format!("Give {transmitters} transmitters {channels} channels"), ways);
    }
}

fn colouring(survey: &mut Survey) {
    type Rule = fn(IntVar, IntVar) -> Constraint;
    const COLOURS: i64 = 4;
    let spellings: [Spelling<Rule>; 6] = [
        ("`!=`", |x, y| x.not_equals(y)),
        ("`!(==)`", |x, y| !x.equals(y)),
        ("`< or >`", |x, y| x.less_than(y) | x.greater_than(y)),
        ("`all_different`", |x, y| all_different([x, y])),
        ("`table_forbidding`", |x, y| {
            table_forbidding([x, y], pairs_where(COLOURS, |a, b| a == b))
        }),
        ("`predicate`", |x, y| predicate([x, y], |[a, b]| a != b)),
    ];
    let model_of = |edges: &[[usize; 2]], nodes, rule: Rule| {
        let mut model = Model::new();
        let colour = model.ints("colour", nodes, 0..COLOURS);
        for &[a, b] in edges {
            model.require(rule(colour[a], colour[b]));
        }
        model
    };

    for (nodes, edges) in [(22, 70), (150, 640)] {
        let edges = &random_edges(nodes, edges);
        let count = |rule| counted(&solver(&model_of(edges, nodes, rule)));
        let ways = spellings.map(|(name, rule)| way(name, move || count(rule)));
        survey.among(&format!("Count the colourings of {nodes} nodes"), ways);
    }
    let edges = &random_edges(20_000, 40_000);
    let solve = |rule| solved(&solver(&model_of(edges, 20_000, rule)));
    survey
        .among("Colour 20,000 nodes", spellings.map(|(name, rule)| way(name, move || solve(rule))));
}

fn latin_squares(survey: &mut Survey) {
    type Rule = fn(Vec<IntVar>) -> Constraint;
    let spellings: [Spelling<Rule>; 3] = [
        ("`all_different`", |line| all_different(line)),
        ("`Consistency::Domain`", |line| all_different_with(line, Consistency::Domain)),
        ("`!=`", |line| {
            let with_earlier =
                |i: usize| all(line[..i].iter().map(|cell| cell.not_equals(line[i])));
            all((0..line.len()).map(with_earlier))
        }),
    ];
    let model_of = |n: usize, rule: Rule| {
        let mut model = Model::new();
        let cell = model.int_grid("cell", n, n, 0..n);
        for line in cell.rows().chain(cell.columns()) {
            model.require(rule(line));
        }
        model
    };

    let count = |rule| counted(&solver(&model_of(5, rule)));
    let ways = spellings.map(|(name, rule)| way(name, move || count(rule)));
    survey.among("Count the Latin squares of order 5", ways);
    let solve = |rule| solved(&solver(&model_of(20, rule)));
    let ways = spellings.map(|(name, rule)| way(name, move || solve(rule)));
    survey.among("Fill a Latin square of order 20", ways);
}

/// Coins of random values add up to an amount.
fn sums(survey: &mut Survey) {
    type Rule = fn(&[i64], &[IntVar]) -> Expr;
    let spellings: [Spelling<Rule>; 3] = [
        ("`weighted_sum`", |values, coins| weighted_sum(values.iter().copied(), coins)),
        ("`sum`", |values, coins| {
            sum(values.iter().zip(coins).map(|(&value, &coin)| value * coin))
        }),
        ("`+` in a loop", |values, coins| {
            let mut total = Expr::from(0);
            for (&value, &coin) in values.iter().zip(coins) {
                total += value * coin;
            }
            total
        }),
    ];
    let model_of = |kinds: usize, rule: Rule| {
        let mut rng = Rng::with_seed(1);
        let values = Vec::from_iter((0..kinds).map(|_| rng.i64(1..50)));
        let mut model = Model::new();
        let coins = model.ints("coins", kinds, 0..4);
        model.require(rule(&values, &coins).equals(values.iter().sum::<i64>()));
        model
    };

    let count = |rule| counted(&solver(&model_of(11, rule)));
    let ways = spellings.map(|(name, rule)| way(name, move || count(rule)));
    survey.among("Count the ways to pay with 11 kinds of coin", ways);
    let solve = |rule| solved(&solver(&model_of(20_000, rule)));
    let ways = spellings.map(|(name, rule)| way(name, move || solve(rule)));
    survey.among("Pay with 20,000 kinds of coin", ways);
}

/// Each of some teams gets as many people, and rivals are kept apart.
fn occurrences(survey: &mut Survey) {
    type Rule = fn(&[IntVar], i64, i64) -> Constraint;
    let spellings: [Spelling<Rule>; 3] = [
        ("`global_cardinality`", |people, teams, size| {
            global_cardinality(people, (0..teams).map(|team| (team, size)))
        }),
        ("`count`", |people, teams, size| {
            all((0..teams).map(|team| count(people, team).equals(size)))
        }),
        ("`sum`", |people, teams, size| {
            let members = |team: i64| sum(people.iter().map(|person| person.equals(team)));
            all((0..teams).map(|team| members(team).equals(size)))
        }),
    ];
    let model_of = |teams: i64, size: i64, rule: Rule| {
        let people = (teams * size) as usize;
        let mut model = Model::new();
        let team = model.ints("team", people, 0..teams);
        model.require(rule(&team, teams, size));
        for [a, b] in random_edges(people, people) {
            model.require(team[a].not_equals(team[b]));
        }
        model
    };

    let count = |rule| counted(&solver(&model_of(4, 3, rule)));
    let ways = spellings.map(|(name, rule)| way(name, move || count(rule)));
    survey.among("Count the ways to make 4 teams of 3", ways);
    let solve = |rule| solved(&solver(&model_of(20, 30, rule)));
    let ways = spellings.map(|(name, rule)| way(name, move || solve(rule)));
    survey.among("Make 20 teams of 30", ways);
}

/// The cheapest way to give each worker a job.
fn look_ups(survey: &mut Survey) {
    type Rule = fn(&mut Model, &[i64], IntVar) -> Expr;
    let spellings: [Spelling<Rule>; 3] = [
        ("`element`", |_, prices, job| element(prices.iter().copied(), job)),
        ("`table`", |model, prices, job| {
            let price = model.int("price", 0..100);
            model.require(table([job, price], (0..).zip(prices).map(|(job, &price)| [job, price])));
            price.into()
        }),
        ("`sum`", |_, prices, job| {
            sum((0_i64..).zip(prices).map(|(number, &price)| price * job.equals(number)))
        }),
    ];
    let cheapest = |workers: usize, rule: Rule| {
        let mut rng = Rng::with_seed(2);
        let mut model = Model::new();
        let jobs = model.ints("job", workers, 0..workers);
        model.require(all_different(&jobs));
        let mut total = Expr::from(0);
        for &job in &jobs {
            let prices = Vec::from_iter((0..workers).map(|_| rng.i64(1..100)));
            total += rule(&mut model, &prices, job);
        }
        least(&model, total)
    };
    for workers in [7, 40] {
        let ways = spellings.map(|(name, rule)| way(name, move || cheapest(workers, rule)));
        survey.among(&format!("Assign {workers} jobs at least cost"), ways);
    }
}

pub(crate) type MachineRule = fn(&[Task]) -> Constraint;

/// A random job shop, and its makespan.
pub(crate) fn job_shop(size: usize, one_at_a_time: MachineRule) -> (Model, Expr) {
    let mut rng = Rng::with_seed(3);
    let mut model = Model::new();
    let mut on_machine = vec![Vec::new(); size];
    let mut ends = Vec::new();
    for job in 0..size {
        let mut machines = Vec::from_iter(0..size);
        rng.shuffle(&mut machines);
        let mut ready = Expr::from(0);
        for (start, machine) in
            model.ints(format!("job {job}"), size, 0..2000).into_iter().zip(machines)
        {
            let task = Task::new(start, rng.i64(1..20));
            model.require(start.at_least(ready));
            ready = task.end();
            on_machine[machine].push(task);
        }
        ends.push(ready);
    }
    for tasks in &on_machine {
        model.require(one_at_a_time(tasks));
    }
    (model, max(ends))
}

fn job_shops(survey: &mut Survey) {
    let spellings: [Spelling<MachineRule>; 3] = [
        ("`disjunctive`", |tasks| disjunctive(tasks)),
        ("`cumulative`", |tasks| cumulative(tasks.iter().map(|task| (task, 1)), 1)),
        ("`or`", |tasks| {
            let before = |i: usize, j: usize| tasks[i].end().at_most(tasks[j].start());
            all((0..tasks.len()).map(|i| all((0..i).map(|j| before(i, j) | before(j, i)))))
        }),
    ];
    for size in [4, 10] {
        let shortest = |rule| {
            let (model, makespan) = job_shop(size, rule);
            least(&model, makespan)
        };
        let ways = spellings.map(|(name, rule)| way(name, move || shortest(rule)));
        survey.among(&format!("Schedule {size} jobs on {size} machines"), ways);
    }
}

/// Right triangles with whole sides, and a tiny product beside a tiny sum.
fn products(survey: &mut Survey) {
    type Rule = fn([IntVar; 3]) -> Constraint;
    let spellings: [Spelling<Rule>; 3] = [
        ("squares", |[a, b, c]| (a * a + b * b).equals(c * c)),
        ("a difference of squares", |[a, b, c]| (a * a).equals((c - b) * (c + b))),
        ("`predicate`", |sides| predicate(sides, |[a, b, c]| a * a + b * b == c * c)),
    ];
    for longest in [20, 150] {
        let count = |rule: Rule| {
            let mut model = Model::new();
            let sides = ["a", "b", "c"].map(|name| model.int(name, 1..=longest));
            model
                .require(sides[0].less_than(sides[1]) & sides[1].less_than(sides[2]) & rule(sides));
            counted(&solver(&model))
        };
        let ways = spellings.map(|(name, rule)| way(name, move || count(rule)));
        survey.among(&format!("Count the right triangles up to {longest}"), ways);
    }

    let product = || {
        let mut model = Model::new();
        let [x, y] = ["x", "y"].map(|name| model.int(name, 0..50));
        model.require((x * y).equals(12));
        solved(&solver(&model))
    };
    let send_more_money = || {
        let mut model = Model::new();
        let letters = ["s", "e", "n", "d", "m", "o", "r", "y"].map(|name| model.int(name, 0..10));
        let [s, e, n, d, m, o, r, y] = letters;
        let send = 1000 * s + 100 * e + 10 * n + d;
        let more = 1000 * m + 100 * o + 10 * r + e;
        model.require(all_different(letters) & s.not_equals(0) & m.not_equals(0));
        model.require((send + more).equals(10000 * m + 1000 * o + 100 * n + 10 * e + y));
        solved(&solver(&model))
    };
    let rival = way("SEND + MORE", send_more_money);
    survey.against("Solve a tiny model", [way("`x * y == 12`", product)], rival);
}

/// Nobody works for more than three days on end.
fn runs_of_work(survey: &mut Survey) {
    type Rule = fn(&[BoolVar]) -> Constraint;
    let spellings: [Spelling<Rule>; 4] = [
        ("`any`", |days| all(days.windows(4).map(|four| any(four.iter().map(|&works| !works))))),
        ("`sum`", |days| all(days.windows(4).map(|four| sum(four).at_most(3)))),
        ("`table_forbidding`", |days| {
            all(days.windows(4).map(|four| table_forbidding(four, [[1; 4]])))
        }),
        ("`regular`", |days| {
            let rests = (0..=3).map(|worked| (worked, 0, 0));
            let works = (0..3).map(|worked| (worked, 1, worked + 1));
            regular(days, &Automaton::new(0, rests.chain(works), 0..=3))
        }),
    ];
    let model_of = |people, days, rule: Rule| {
        let mut model = Model::new();
        let works = model.bool_grid("works", people, days);
        for person in works.rows() {
            model.require(rule(&person));
        }
        for day in works.columns() {
            model.require(sum(day).equals(2 * people / 3));
        }
        model
    };

    let count = |rule| counted(&solver(&model_of(3, 14, rule)).variable_order(InputOrder));
    let ways = spellings.map(|(name, rule)| way(name, move || count(rule)));
    survey.among("Count the rosters of 3 people for 14 days", ways);
    let solve = |rule| solved(&solver(&model_of(30, 120, rule)));
    let ways = spellings.map(|(name, rule)| way(name, move || solve(rule)));
    survey.among("Roster 30 people for 120 days", ways);
}
