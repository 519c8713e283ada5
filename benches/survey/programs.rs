//! Runs the workspace's programs as whole processes.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::table::{Way, way};

/// Cargo's folder for what benches write. That of the programs is beside it.
const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

#[derive(Clone, Debug)]
pub(crate) struct Program(PathBuf);

impl Program {
    pub(crate) fn queens() -> Self {
        Self::built(["--package", "queens"], "queens")
    }

    pub(crate) fn example(name: &str) -> Self {
        Self::built(["--example", name], &format!("examples/{name}"))
    }

    fn built(selection: [&str; 2], file: &str) -> Self {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
        let status = cargo.args(["build", "--quiet", "--release"]).args(selection).status();
        assert!(status.is_ok_and(|status| status.success()), "{file} does not build");
        Self(Path::new(SCRATCH).join("../release").join(file))
    }

    /// The arguments have spaces between, and name files as [`write`] was given them.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.0);
        command.current_dir(SCRATCH).args(arguments.split_whitespace());
        command
    }

    pub(crate) fn output(&self, arguments: &str) -> Output {
        self.command(arguments).output().expect("the program starts")
    }

    /// What it prints is thrown away, so it must only succeed.
    pub(crate) fn way(&self, name: &str, arguments: &str) -> Way<'static> {
        let mut command = self.command(arguments);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        way(name, move || {
            assert!(command.status().is_ok_and(|status| status.success()), "{command:?} fails");
            Some(0)
        })
    }
}

/// Writes a file for programs to read.
pub(crate) fn write(name: &str, contents: impl AsRef<[u8]>) {
    std::fs::write(Path::new(SCRATCH).join(name), contents).expect("the folder can be written to");
}
