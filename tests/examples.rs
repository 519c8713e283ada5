//! What every example does as a program. Each tests its own puzzle.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::process::{Command, Output};

#[test]
fn every_example_refuses_stray_arguments_and_ends_quietly_on_a_closed_pipe() {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let build = "build --quiet --profile test --workspace --examples --target-dir";
    assert!(
        Command::new(env!("CARGO")).args(build.split(' ')).arg(target).status().unwrap().success()
    );

    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").read_dir().unwrap();
    let names = sources.map(|it| it.unwrap().path().file_stem().unwrap().display().to_string());
    for name in names.filter(|it| it != "support") {
        let example = || Command::new(target.join(format!("debug/examples/{name}{EXE_SUFFIX}")));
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
