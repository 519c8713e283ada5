//! Prints solutions from a template, in which all that never changes is already text.

use std::io::{self, Write};

use csp_core::{IntVar, Solution};

use crate::program::{IndexSet, NamedValue, Program};
use crate::translate::Handles;
use crate::value::Value;

/// A gap in the template for a variable's value.
#[derive(Clone, Copy, Debug)]
struct Blank {
    /// The gap's place in the text.
    offset: usize,
    var: IntVar,
    is_bool: bool,
}

#[derive(Debug, Default)]
pub(super) struct SolutionPrinter {
    text: String,
    blanks: Vec<Blank>,
    /// The text of the latest solution, kept for its allocation.
    filled: Vec<u8>,
}

impl SolutionPrinter {
    pub(super) fn new(program: &Program, handles: &Handles) -> Self {
        let mut printer = Self::default();
        for output in &program.outputs {
            printer.add_output(output, program, handles);
        }
        printer.text += "----------\n";
        printer
    }

    /// Adds a line such as `x = 3;` or `row = array1d(1..2, [3, 4]);`.
    fn add_output(&mut self, output: &NamedValue, program: &Program, handles: &Handles) {
        let is_array = !output.dimensions.is_empty();
        self.text += &format!("{} = ", output.name);
        if is_array {
            self.text += &format!("array{}d(", output.dimensions.len());
            for IndexSet { first, last } in &output.dimensions {
                self.text += &format!("{first}..{last}, ");
            }
            self.text += "[";
        }

        for (position, &item) in program.items_of(&output.value).iter().enumerate() {
            if position > 0 {
                self.text += ", ";
            }
            self.add_value(item, program, handles);
        }
        self.text += if is_array { "]);\n" } else { ";\n" };
    }

    fn add_value(&mut self, value: Value, program: &Program, handles: &Handles) {
        if let Value::Set(_) = value {
            self.text += &program.set_of(value).to_string();
            return;
        }
        let is_bool = matches!(value, Value::Bool(_) | Value::BoolVar(_));
        match handles.constant(value) {
            Some(constant) => self.text += spelled(constant, is_bool, &mut itoa::Buffer::new()),
            None => {
                self.blanks.push(Blank {
                    offset: self.text.len(),
                    var: handles.int(value),
                    is_bool,
                });
            }
        }
    }

    /// Prints with one write, so that no solution is ever half printed.
    pub(super) fn print(&mut self, solution: &Solution, out: &mut dyn Write) -> io::Result<()> {
        let mut digits = itoa::Buffer::new();
        let mut done = 0;
        self.filled.clear();
        for &Blank { offset, var, is_bool } in &self.blanks {
            self.filled.extend(&self.text.as_bytes()[done..offset]);
            self.filled.extend(spelled(solution.value(var), is_bool, &mut digits).as_bytes());
            done = offset;
        }
        self.filled.extend(&self.text.as_bytes()[done..]);
        out.write_all(&self.filled)
    }
}

#[inline]
fn spelled(value: i64, is_bool: bool, digits: &mut itoa::Buffer) -> &str {
    match (is_bool, value) {
        (true, 0) => "false",
        (true, _) => "true",
        _ => digits.format(value),
    }
}
