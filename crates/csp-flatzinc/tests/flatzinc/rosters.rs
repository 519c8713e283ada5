//! A roster gets column generation, though FlatZinc has no grids and declares its intermediate variables like any other.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use csp_flatzinc::Program;
use fastrand::Rng;

use crate::options;

pub(crate) const PEOPLE: usize = 12;
pub(crate) const DAYS: usize = 21;

/// Searches until column generation has found a better solution. Every solution is checked on the whole model.
pub(crate) fn does_column_generation_improve(flatzinc: &str) -> bool {
    let has_found = Arc::new(AtomicBool::new(false));
    let options = options(|options| {
        options.cancel = Some(Arc::clone(&has_found));
        options.time_limit = Some(Duration::from_secs(120));
    });
    let mut search = Program::parse(flatzinc).unwrap().compile(&options).unwrap();

    let flag = Arc::clone(&has_found);
    search.on_improvement(move |improvement| {
        if improvement.is_solution && improvement.finder == "column generation" {
            flag.store(true, Ordering::Relaxed);
        }
    });
    search.run(std::io::sink()).unwrap();
    has_found.load(Ordering::Relaxed)
}

#[derive(Default)]
struct RosterText {
    declarations: Vec<String>,
    constraints: Vec<String>,
    costs: Vec<(i64, String)>,
}

impl RosterText {
    fn var(&mut self, domain: &str) -> String {
        let name = format!("v{}", self.declarations.len());
        self.declarations.push(format!("var {domain}: {name};\n"));
        name
    }

    fn require(&mut self, call: String) {
        self.constraints.push(format!("constraint {call};\n"));
    }

    /// The control of a call that lacks its last argument.
    fn control(&mut self, predicate: &str, arguments: &str) -> String {
        let control = self.var("bool");
        self.require(format!("{predicate}({arguments}, {control})"));
        control
    }

    fn as_int(&mut self, boolean: &str) -> String {
        let number = self.var("0..1");
        self.require(format!("bool2int({boolean}, {number})"));
        number
    }

    fn total(&mut self, terms: &[(i64, String)], domain: &str) -> String {
        let total = self.var(domain);
        let (weights, names): (Vec<i64>, Vec<String>) = terms.iter().cloned().unzip();
        let weights = [&[-1], &weights[..]].concat();
        self.require(format!("int_lin_eq({weights:?}, [{total}, {}], 0)", names.join(", ")));
        total
    }

    fn contract(&mut self, duties: &[String], wish: usize) {
        let mut minutes = Vec::new();
        for duty in duties {
            let worked = self.var("0..600");
            self.require(format!("array_int_element({duty}, [0, 480, 600], {worked})"));
            minutes.push((1, worked));
        }
        self.total(&minutes, "5000..6500");

        for days in duties.windows(5) {
            let rests = days.iter().map(|duty| self.control("int_eq_imp", &format!("{duty}, 1")));
            let rests = Vec::from_iter(rests).join(", ");
            self.require(format!("bool_clause([{rests}], [])"));
        }
        for days in duties.windows(2) {
            let is_late = self.control("int_eq_reif", &format!("{}, 3", days[0]));
            let is_early = self.control("int_eq_reif", &format!("{}, 2", days[1]));
            self.require(format!("bool_clause([], [{is_late}, {is_early}])"));
        }

        let is_granted = self.control("int_eq_imp", &format!("{}, 3", duties[wish]));
        let granted = self.as_int(&is_granted);
        self.costs.push((-3, granted));
    }

    fn cover(&mut self, duties: &[String], shift: usize, needed: usize) {
        let mut workers = Vec::new();
        for duty in duties {
            let works = self.control("int_eq_reif", &format!("{duty}, {shift}"));
            workers.push((1, self.as_int(&works)));
        }
        let at_work = self.total(&workers, &format!("0..{PEOPLE}"));
        let shortage = self.var("-20..20");
        self.require(format!("int_plus({at_work}, {shortage}, {needed})"));
        let under = self.var("0..20");
        self.require(format!("int_max(0, {shortage}, {under})"));
        let over = self.var("0..20");
        self.require(format!("int_lin_le([1, -1], [{at_work}, {over}], {needed})"));
        self.costs.extend([(100, under), (1, over)]);
    }
}

/// A duty is 1 for a day off, 2 for the early shift and 3 for the late one. The lines are shuffled.
pub(crate) fn roster(seed: u64) -> String {
    let mut text = RosterText::default();
    let duties = Vec::from_iter((0..PEOPLE * DAYS).map(|_| text.var("1..3")));
    for (person, row) in duties.chunks(DAYS).enumerate() {
        text.contract(row, 8 * person % DAYS);
    }
    for day in 0..DAYS {
        let column = Vec::from_iter(duties[day..].iter().step_by(DAYS).cloned());
        for shift in [2, 3] {
            text.cover(&column, shift, 3 + (day + shift) % 3);
        }
    }
    let cost = text.total(&text.costs.clone(), "-100..100000");

    let mut rng = Rng::with_seed(seed);
    rng.shuffle(&mut text.declarations);
    rng.shuffle(&mut text.constraints);
    format!("{}{}solve minimize {cost};\n", text.declarations.concat(), text.constraints.concat())
}

#[test]
fn column_generation_finds_solutions_whatever_the_order_of_the_lines() {
    for seed in 0..3 {
        assert!(does_column_generation_improve(&roster(seed)), "seed {seed}");
    }
}
