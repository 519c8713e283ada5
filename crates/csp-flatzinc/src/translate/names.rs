//! What an observer calls the variables.

use crate::presolve::views::OffsetView;
use crate::program::{IndexSet, NamedValue, Program, is_made_up};
use crate::value::Value;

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
        for (position, item) in program.items_of(&alias.value).iter().enumerate() {
            if let Some(variable) = item.variable() {
                replace_if_made_up(&mut names[variable], item_name(alias, position));
            }
        }
    }

    // Backwards, so that the first output of a variable names it.
    for output in program.outputs.iter().rev().filter(|output| !is_made_up(&output.name)) {
        for (position, item) in program.items_of(&output.value).iter().enumerate() {
            if let Some(variable) = item.variable() {
                names[variable] = item_name(output, position);
            }
        }
    }
    names
}

/// A variable whose own name is made up takes the name of a variable that it equals.
pub(super) fn names(program: &Program, views: &[OffsetView]) -> Vec<String> {
    let mut names = own_names(program);
    for (variable, view) in views.iter().enumerate() {
        if view.is_identity() {
            let name = names[variable].clone();
            replace_if_made_up(&mut names[view.root as usize], name);
        }
    }
    if let Some(objective) = program.goal.objective().and_then(Value::variable)
        && views[objective].is_identity()
    {
        replace_if_made_up(&mut names[views[objective].root as usize], "objective".into());
    }
    names
}

fn replace_if_made_up(name: &mut String, other: String) {
    if is_made_up(name) && !is_made_up(&other) {
        *name = other;
    }
}

/// The name of a single value, or of an array's item at this position, such as `cell[2,3]`.
fn item_name(label: &NamedValue, position: usize) -> String {
    if label.dimensions.is_empty() {
        return label.name.clone();
    }

    // The last index runs fastest.
    let mut indexes = Vec::new();
    let mut rest = position as i64;
    for &IndexSet { first, last } in label.dimensions.iter().rev() {
        let length = last - first + 1;
        indexes.push((first + rest % length).to_string());
        rest /= length;
    }
    indexes.reverse();
    format!("{}[{}]", label.name, indexes.join(","))
}
