//! `queens completions`.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;

use crate::args::Arguments;
use crate::exit::Ended;

pub(crate) fn run(shell: Shell) -> Ended {
    // The generator panics if it cannot write, so it gets memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "queens", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
