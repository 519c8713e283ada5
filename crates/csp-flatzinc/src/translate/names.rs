//! What an observer calls the variables.

use crate::presolve::views::View;
use crate::program::{Label, Program, is_made_up};

impl Program {
    /// What the model calls its objective. `None` if it has none, or only a name that MiniZinc made up.
    ///
    /// The solver may know the objective only as a view of another variable, so a recorded search
    /// needs to be told this.
    ///
    /// ```
    /// use csp_flatzinc::Program;
    ///
    /// let program = Program::parse("var 1..9: cost; solve minimize cost;")?;
    /// assert_eq!(program.objective_name().as_deref(), Some("cost"));
    /// # Ok::<(), csp_flatzinc::Diagnostic>(())
    /// ```
    pub fn objective_name(&self) -> Option<String> {
        let objective = self.goal.objective()?.variable()?;
        let name = own_names(self).swap_remove(objective);
        (!is_made_up(&name)).then_some(name)
    }
}

/// A variable is called as it is printed, such as `cell[2,3]`. Failing that, any name from the model
/// is better than one that MiniZinc made up.
fn own_names(program: &Program) -> Vec<String> {
    let mut names: Vec<String> =
        program.variables.iter().map(|variable| program.name_of(variable).to_owned()).collect();
    for alias in &program.aliases {
        for (variable, name) in items(alias, program) {
            offer(&mut names[variable], name);
        }
    }
    for output in program.outputs.iter().rev().filter(|output| !is_made_up(&output.name)) {
        for (variable, name) in items(output, program) {
            names[variable] = name;
        }
    }
    names
}

/// A variable whose own name is made up takes that of one which it equals.
pub(super) fn names(program: &Program, views: &[View]) -> Vec<String> {
    let mut names = own_names(program);
    for (variable, view) in views.iter().enumerate().filter(|it| it.1.is_identity()) {
        let name = names[variable].clone();
        offer(&mut names[view.root as usize], name);
    }
    if let Some(objective) = program.goal.objective().and_then(|it| it.variable())
        && views[objective].is_identity()
    {
        offer(&mut names[views[objective].root as usize], "objective".into());
    }
    names
}

fn offer(name: &mut String, other: String) {
    if is_made_up(name) && !is_made_up(&other) {
        *name = other;
    }
}

/// The variables that a label covers, each with its name under it.
fn items<'a>(label: &'a Label, program: &'a Program) -> impl Iterator<Item = (usize, String)> {
    program.items_of(&label.value).iter().zip(0..).filter_map(|(item, position): (_, i64)| {
        let (mut indexes, mut rest) = (Vec::new(), position);
        for &(low, high) in label.dimensions.iter().rev() {
            indexes.insert(0, (low + rest % (high - low + 1)).to_string());
            rest /= high - low + 1;
        }
        let name = match indexes[..] {
            [] => label.name.clone(),
            _ => format!("{}[{}]", label.name, indexes.join(",")),
        };
        Some((item.variable()?, name))
    })
}
