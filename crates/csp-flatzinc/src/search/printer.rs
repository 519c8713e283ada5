//! Prints solutions from a template, in which all that never changes is already text.

use std::io::{self, Write};

use csp_core::{IntVar, Solution};

use crate::program::Program;
use crate::translate::Handles;
use crate::value::Value;

#[derive(Clone, Copy, Debug)]
struct Blank {
    /// Its place in the text.
    offset: usize,
    var: IntVar,
    is_bool: bool,
}

#[derive(Debug, Default)]
pub(super) struct Printer {
    text: String,
    blanks: Vec<Blank>,
    filled: Vec<u8>,
}

impl Printer {
    pub(super) fn new(program: &Program, handles: &Handles) -> Self {
        let mut this = Self::default();
        for output in &program.outputs {
            let is_array = !output.dimensions.is_empty();
            this.text += &format!("{} = ", output.name);
            if is_array {
                this.text += &format!("array{}d(", output.dimensions.len());
                this.text
                    .extend(output.dimensions.iter().map(|(low, high)| format!("{low}..{high}, ")));
                this.text += "[";
            }
            for (position, &item) in program.items_of(&output.value).iter().enumerate() {
                this.text += if position > 0 { ", " } else { "" };
                this.add(item, program, handles);
            }
            this.text += if is_array { "]);\n" } else { ";\n" };
        }
        this.text += "----------\n";
        this
    }

    fn add(&mut self, value: Value, program: &Program, handles: &Handles) {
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

    /// With one write, so that no solution is ever half printed.
    pub(super) fn print(&mut self, solution: &Solution, out: &mut impl Write) -> io::Result<()> {
        let (mut digits, mut done) = (itoa::Buffer::new(), 0);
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
