//! What every example does as a program. Each tests its own puzzle.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

/// The folder of the libraries and the examples.
static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let build = "build --quiet --profile test --workspace --lib --examples --target-dir";
    assert!(
        Command::new(env!("CARGO")).args(build.split(' ')).arg(target).status().unwrap().success()
    );
    target.join("debug")
});

#[test]
fn the_compiler_names_the_fix_for_a_newcomers_mistake() {
    let folder = tempfile::tempdir().unwrap();
    for (mistake, fix) in [
        ("x == y", "x.equals(y)"),
        ("x == 3", "x.equals(y)"),
        ("x + y != 3", "not_equals"),
        ("x < y", "less_than"),
        ("x >= 3", "at_least"),
        ("(x + list.len()).equals(y)", "as i64"),
        ("(x * y * list.len()).equals(y)", "as i64"),
    ] {
        let source = format!(
            "pub fn f(model: &mut csp_core::Model, list: &[u8]) {{
                let (x, y) = (model.int(\"x\", 0..9), model.int(\"y\", list));
                model.require({mistake});
            }}"
        );
        std::fs::write(folder.path().join("mistake.rs"), source).unwrap();
        let mut rustc = Command::new(Path::new(env!("CARGO")).with_file_name("rustc"));
        rustc
            .args("mistake.rs --edition 2024 --crate-type lib --emit metadata --extern".split(' '));
        rustc.arg(format!("csp_core={}", BUILT.join("libcsp_core.rlib").display()));
        let output = rustc.arg("-L").arg(BUILT.join("deps")).current_dir(&folder).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && message.contains(fix), "{message}");
    }
}

#[test]
fn every_example_refuses_stray_arguments_and_ends_quietly_on_a_closed_pipe() {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").read_dir().unwrap();
    let names = sources.map(|it| it.unwrap().path().file_stem().unwrap().display().to_string());
    for name in names.filter(|it| it != "support") {
        let example = || Command::new(BUILT.join(format!("examples/{name}{EXE_SUFFIX}")));
        for arguments in [&["no/such/file.txt"][..], &["4", "4"], &["-", "-"]] {
            let Output { status, stdout, stderr } = example().args(arguments).output().unwrap();
            let is_refused = status.code() == Some(2) && stderr.starts_with(b"error: ");
            assert!(is_refused && stdout.is_empty(), "{name} {arguments:?}");
        }

        let (_, closed_pipe) = std::io::pipe().unwrap();
        let output = example().stdout(closed_pipe).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{name}: {output:?}");
    }
}
