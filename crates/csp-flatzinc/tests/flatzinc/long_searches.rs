//! Small equations whose searches last until the learner deletes clauses.

use csp_core::Learning;

use crate::{options, run_with, solutions, sorted};

/// Six variables from 0 to `most`, whose weighted sum is the total.
struct Equation {
    weights: [i64; 6],
    most: i64,
    total: i64,
}

impl Equation {
    /// The terms come in the order of their `places`, which decides how the search goes.
    fn flatzinc(&self, places: [usize; 6]) -> String {
        let mut text = String::new();
        for index in 0..6 {
            text += &format!("var 0..{}: x{index} :: output_var;\n", self.most);
        }
        let weights = places.map(|place| self.weights[place]);
        let terms = places.map(|place| format!("x{place}")).join(", ");
        text + &format!(
            "constraint int_lin_eq({weights:?}, [{terms}], {}); solve satisfy;",
            self.total
        )
    }

    fn holds(&self, values: &[i64]) -> bool {
        let terms = self.weights.iter().zip(values).map(|(weight, value)| weight * value);
        terms.sum::<i64>() == self.total
    }
}

#[test]
fn threads_find_the_solution_of_a_hard_equation() {
    let equation = Equation {
        weights: [3_248_594, 762_547, 1_666_115, 591_665, 1_586_785, 3_268_103],
        most: 18,
        total: 106_074_073,
    };
    let text = equation.flatzinc([4, 3, 2, 1, 0, 5]);
    for threads in [2, 4] {
        // Threads race, so one run may miss a fault.
        for seed in 0..3 {
            let options = options(|options| {
                options.threads = threads;
                options.seed = seed;
            });
            let printed = run_with(&text, &options);
            let found = solutions(&printed);
            assert!(found.len() == 1 && equation.holds(&found[0]), "{threads} threads: {printed}");
        }
    }
}

#[test]
fn the_learner_lists_every_solution_of_a_hard_equation() {
    let equation =
        Equation { weights: [2605, 1080, 722, 1059, 518, 3524], most: 14, total: 68_215 };
    let options = options(|options| {
        options.all_solutions = true;
        options.learning = Learning::Always;
    });
    let printed = run_with(equation.flatzinc([4, 3, 2, 1, 0, 5]), &options);
    let mut found = sorted(solutions(&printed));
    assert_eq!(found.len(), 201);
    assert!(found.iter().all(|values| equation.holds(values)));
    found.dedup();
    assert!(found.len() == 201 && printed.ends_with("==========\n"));
}
