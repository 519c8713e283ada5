//! What every example does as a program. Each tests its own puzzle.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

/// The folder of the libraries and the examples.
static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let build = "build --quiet --profile test --workspace --lib --examples --target-dir";
    let status = Command::new(env!("CARGO")).args(build.split(' ')).arg(target).status().unwrap();
    assert!(status.success());
    target.join("debug")
});

fn example(name: &str) -> Command {
    Command::new(BUILT.join(format!("examples/{name}{EXE_SUFFIX}")))
}

fn names_of_the_examples() -> Vec<String> {
    let mut names = Vec::new();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").read_dir().unwrap() {
        let name = entry.unwrap().path().file_stem().unwrap().display().to_string();
        if name != "support" {
            names.push(name);
        }
    }
    names
}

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
                let x = model.int(\"x\", 0..9);
                let y = model.int(\"y\", list);
                model.require({mistake});
            }}"
        );
        std::fs::write(folder.path().join("mistake.rs"), source).unwrap();

        let output = Command::new(Path::new(env!("CARGO")).with_file_name("rustc"))
            .args("mistake.rs --edition 2024 --crate-type lib --emit metadata".split(' '))
            .arg("--extern")
            .arg(format!("csp_core={}", BUILT.join("libcsp_core.rlib").display()))
            .arg("-L")
            .arg(BUILT.join("deps"))
            .current_dir(&folder)
            .output()
            .unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && message.contains(fix), "{message}");
    }
}

#[test]
fn every_example_refuses_stray_arguments_and_ends_quietly_on_a_closed_pipe() {
    for name in names_of_the_examples() {
        for arguments in [&["no/such/file.txt"][..], &["4", "4"], &["-", "-"]] {
            let Output { status, stdout, stderr } =
                example(&name).args(arguments).output().unwrap();
            let is_refused = status.code() == Some(2) && stderr.starts_with(b"error: ");
            assert!(is_refused && stdout.is_empty(), "{name} {arguments:?}");
        }

        let (_, closed_pipe) = std::io::pipe().unwrap();
        let output = example(&name).stdout(closed_pipe).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{name}: {output:?}");
    }
}

#[test]
fn an_address_may_stand_for_a_file_or_be_in_one() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("address.txt");
    for (name, query, answer) in [
        ("slitherlink", "slither/3/1/331", "1 3\nx x -"),
        ("nurikabe", "nurikabe/3/1/2", "1 3\n- - x"),
        ("hashiwokakero", "hashi/2/1/22", "2═══2"),
        ("numberlink", "numlin/3/1/7g7", "7 ─ 7 ─ 7"),
        ("nonogram", "nonogram/2/1/1g1", "# ."),
        ("fillomino", "fillomino/3/1/1g2", "1 3\n1 2 2"),
        ("masyu", "masyu/3/3/i02", "3 3\nse ew sw\nns - ns\nne ew nw"),
        ("sudoku", "sudoku/9/9/11", "no solution"),
    ] {
        let address = format!("https://puzz.link/p?{query}");
        std::fs::write(&file, &address).unwrap();
        for argument in [Path::new(&address), &file] {
            let output = example(name).arg(argument).output().unwrap();
            assert_eq!(String::from_utf8(output.stdout).unwrap().trim_end(), answer);
        }
    }
}

#[test]
fn the_planning_examples_obey_their_flags_and_draw_what_they_print() {
    let folder = tempfile::tempdir().unwrap();
    let trucks = "NAME : A-n5-k2\nDIMENSION : 5\nEDGE_WEIGHT_TYPE : EUC_2D\nCAPACITY : 10\n\
                  NODE_COORD_SECTION\n1 0 0  2 100 0  3 100 0  4 -100 0  5 -100 0\n\
                  DEMAND_SECTION\n1 0  2 6  3 6  4 4  5 4\n";
    let two_shops = "instance one\n1 1\n0 3\ninstance two\n1 1\n0 4\n";
    for (name, text, flags, headline) in [
        ("routing", trucks, "", "800 optimal"),
        ("routing", trucks, "--vehicles 3 --decimals 2", "600.00 optimal"),
        ("job_shop", two_shops, "--instance two", "4 optimal"),
        ("flexible_job_shop", "2 3 1,5\n1 2 1 3 2 4\n1 1 3 5\n", "", "5 optimal"),
    ] {
        std::fs::write(folder.path().join("problem.txt"), text).unwrap();
        let output = example(name)
            .args(["problem.txt", "--svg", "plan.svg"])
            .args(flags.split_whitespace())
            .current_dir(&folder)
            .output()
            .unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap().lines().next(), Some(headline));
        let picture = std::fs::read_to_string(folder.path().join("plan.svg")).unwrap();
        assert!(picture.contains(&format!(" {headline}</text>")), "{name}");
    }
}
