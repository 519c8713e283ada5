//! Which workers a job has: the list that each thread runs, and the same as users read it.

use std::fmt;

use super::Job;
use super::presets::Thread;
use super::worker::Recipe;
use crate::structure::Obstacle;

/// The workers that the question and the settings give a thread. The model may still rule one out when it is built.
pub(super) fn lineup<'a>(
    job: &'a Job,
    recipes: &'static [Recipe],
    thread: Thread,
) -> impl Iterator<Item = &'static Recipe> + 'a {
    recipes
        .iter()
        .filter(move |recipe| thread.runs(recipe.name) && (recipe.obstacle)(job).is_none())
}

/// What a search will run, and why the rest is left out. It prints as a table.
///
/// It names each *worker*, and below that the worker's own methods. One that runs may still get no turn, if
/// the search is over first. `docs/architecture.md` describes them.
///
/// ```
/// use csp_core::heuristics::MaxValue;
/// use csp_core::{Model, all_different};
///
/// let mut model = Model::new();
/// let seat = model.ints("seat", 4, 0..4);
/// model.require(all_different(&seat));
///
/// let free = model.solver()?.solutions().workers();
/// assert!(free.running().any(|name| name == "learner"));
///
/// let ordered = model.solver()?.value_order(MaxValue).solutions().workers();
/// assert!(ordered.running().eq(["depth-first"]));
/// println!("{ordered}");
/// # Ok::<(), csp_core::ModelError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Workers {
    listings: Vec<Listing>,
    /// Empty if there is only one.
    threads: Vec<ThreadListing>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Listing {
    name: &'static str,
    /// Whether it is a method of the worker above it.
    is_method: bool,
    obstacle: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct ThreadListing {
    preset: &'static str,
    names: Vec<&'static str>,
}

impl Workers {
    /// The names of the workers and methods that will run.
    pub fn running(&self) -> impl Iterator<Item = &str> {
        self.listings
            .iter()
            .filter(|listing| listing.obstacle.is_none())
            .map(|listing| listing.name)
    }

    /// The names of those that will not, each with the reason. The reasons are for people to read, and may change.
    pub fn left_out(&self) -> impl Iterator<Item = (&str, &str)> {
        self.listings
            .iter()
            .filter_map(|listing| Some((listing.name, listing.obstacle.as_deref()?)))
    }

    pub(super) fn of(job: &Job, recipes: &'static [Recipe]) -> Self {
        let mut workers = Self { listings: Vec::new(), threads: Vec::new() };
        // The list of recipes ends with the worker that starts.
        for recipe in recipes.iter().rev() {
            workers.list(job, recipe);
        }
        if job.threads > 1 {
            for index in 0..job.threads {
                workers.list_thread(Thread::of(job, index));
            }
        }
        workers
    }

    fn list(&mut self, job: &Job, recipe: &Recipe) {
        let survey = match (recipe.obstacle)(job) {
            Some(reason) => Err(Obstacle::Because(reason)),
            None => (recipe.survey)(job),
        };
        let obstacle = survey.as_ref().err().map(|&obstacle| in_words(obstacle, job));
        self.listings.push(Listing { name: recipe.name, is_method: false, obstacle });
        for method in survey.unwrap_or_default() {
            let obstacle = method.obstacle.map(String::from);
            self.listings.push(Listing { name: method.name, is_method: true, obstacle });
        }
    }

    fn list_thread(&mut self, thread: Thread) {
        let mut names = Vec::new();
        let mut worker = "";
        let mut has_worker = false;
        for listing in &self.listings {
            let is_in_preset =
                thread.runs(listing.name) || (listing.is_method && worker != "learner");
            let runs = listing.obstacle.is_none() && is_in_preset;
            if !listing.is_method {
                worker = listing.name;
                has_worker = runs && !thread.keeps_in_reserve(listing.name);
            }
            if has_worker && runs {
                names.push(listing.name);
            }
        }
        self.threads.push(ThreadListing { preset: thread.preset.name, names });
    }
}

fn in_words(obstacle: Obstacle, job: &Job) -> String {
    let problem = &job.problem;
    match obstacle {
        Obstacle::Because(reason) => reason.into(),
        Obstacle::Uncovered(position) => match problem.constraints.at(position as usize) {
            Some(constraint) => {
                format!("it has no way to keep `{}`", problem.model.name_of(&constraint))
            }
            None => "it has no way to compute the objective".into(),
        },
        Obstacle::Stopped(reason) => reason.to_string(),
    }
}

impl fmt::Display for Workers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        for Listing { name, is_method, obstacle } in &self.listings {
            let indent = if *is_method { "  " } else { "" };
            let name = format!("{indent}{name}");
            lines.push(match obstacle {
                None => format!("{name:18} runs"),
                Some(reason) => format!("{name:18} is left out: {reason}"),
            });
        }
        for (number, ThreadListing { preset, names }) in (1..).zip(&self.threads) {
            lines.push(format!("thread {number} ({preset}): {}", names.join(", ")));
        }
        f.write_str(&lines.join("\n"))
    }
}
