//! `--checkpoint`: resuming, and every way in which a file can be wrong.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::Duration;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::{Run, await_that, finish, start_in};

/// A folder of its own, in which the command runs.
pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn start(&self, arguments: &str) -> Child {
        start_in(self.0.path(), arguments)
    }

    pub(crate) fn run(&self, arguments: &str) -> Run {
        finish(self.start(arguments))
    }

    pub(crate) fn json(&self, name: &str) -> Option<Value> {
        Some(serde_json::from_slice(&fs::read(self.path(name)).ok()?).unwrap())
    }

    pub(crate) fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    /// The units that the file has finished, or `None` without a file.
    pub(crate) fn finished(&self, name: &str) -> Option<u64> {
        let ranges: Vec<[u64; 2]> =
            serde_json::from_value(self.json(name)?["finished"].take()).ok()?;
        Some(ranges.iter().map(|[start, end]| end - start).sum())
    }
}

fn sample(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/checkpoints");
    fs::read_to_string(folder.join(name)).unwrap()
}

/// The file with one field changed, and the checksum that the manual gives it then.
fn resigned(text: &str, pointer: &str, value: Value) -> String {
    let mut json: Value = serde_json::from_str(text).unwrap();
    *json.pointer_mut(pointer).unwrap() = value;
    json.as_object_mut().unwrap().remove("checksum");
    json.sort_all_objects();
    json["checksum"] = json!(format!("sha256:{:x}", Sha256::digest(json.to_string())));
    json.to_string()
}

#[test]
fn a_count_that_is_killed_at_any_moment_resumes_to_the_exact_total() {
    let rng = &mut fastrand::Rng::with_seed(9);
    for (problem, ways, total) in [
        ("17", ["--simd portable", "--simd auto"], "95815104\n"),
        ("13 --engine csp", ["--value max", "--var input"], "73712\n"),
    ] {
        let folder = Folder::new();
        let count = format!("count {problem} --checkpoint c.json");
        let mut seen = Vec::new();
        for _ in 0..12 {
            let way = rng.choice(ways).unwrap();
            let threads = rng.u8(1..4);
            let before = folder.finished("c.json").unwrap_or(0);
            let mut child =
                folder.start(&format!("{count} {way} --threads {threads} --save-every 1ms"));
            // Some kills fall in the start-up, and the others among the saves.
            if rng.u8(..4) > 0 {
                let has_ended = |child: &mut Child| child.try_wait().unwrap().is_some();
                await_that(|| folder.finished("c.json") > Some(before) || has_ended(&mut child));
            }
            std::thread::sleep(Duration::from_micros(rng.u64(..8000)));
            child.kill().unwrap();
            child.wait().unwrap();
            seen.push(folder.finished("c.json"));
        }
        assert_eq!(folder.run(&count).answer(), total);
        assert_eq!(folder.run("merge c.json").answer(), total);
        assert!(seen.is_sorted(), "{seen:?}");
        seen.retain(|&finished| finished > Some(0) && finished < folder.finished("c.json"));
        seen.dedup();
        assert!(seen.len() >= 2, "the kills missed the count: {seen:?}");
    }
}

#[test]
fn a_finished_file_is_answered_without_counting_or_writing() {
    let folder = Folder::new();
    assert_eq!(folder.run("count 12 --unique --checkpoint c").answer(), "1787\n");
    let written = || fs::metadata(folder.path("c")).unwrap().modified().unwrap();
    let before = written();
    assert_eq!(folder.run("count 12 --unique --checkpoint c --time-limit 0").answer(), "1787\n");
    assert_eq!((written(), folder.names()), (before, vec!["c".to_string()]));
}

#[test]
fn a_file_stays_small_among_millions_of_units() {
    let folder = Folder::new();
    let run = folder.run("count 23 --checkpoint c --threads 4 --time-limit 400ms");
    assert!(run.status == 3 && run.out.starts_with("at least "), "{run:?}");
    let json = folder.json("c").unwrap();
    assert_eq!(json["division"]["units"], 3_704_030);
    assert!(json["finished"].as_array().unwrap().len() <= 4);
}

/// The files in `tests/checkpoints` were written by a release. Never write them again.
#[test]
fn the_files_of_format_1_are_resumed_and_merged() {
    let folder = Folder::new();
    for name in ["bits-17-1", "bits-17-2", "bits-filled", "csp-filled"] {
        fs::write(folder.path(name), sample(&format!("{name}.json"))).unwrap();
    }
    folder.run("merge bits-17-1 bits-17-2").assert_refused("unfinished: 2");
    folder.run("count 17 --shard 2/2 --checkpoint bits-17-2").answer();
    assert_eq!(folder.run("merge bits-17-1 bits-17-2").answer(), "95815104\n");

    let board = "15 --place 1,4 --block 0,0 --block 2,9 --block 14,7";
    let total = folder.run(&format!("count {board}")).answer();
    // Without a flag, the file chooses the engine.
    for name in ["bits-filled", "csp-filled"] {
        assert!(
            folder.finished(name) > Some(0) && folder.run(&format!("merge {name}")).status == 2
        );
        assert_eq!(folder.run(&format!("count {board} --checkpoint {name}")).answer(), total);
    }
}

#[test]
fn shards_of_large_boards_hold_what_they_held_in_format_1() {
    let folder = Folder::new();
    for (name, flags) in [
        ("bits-20.json", "20 --shard 4321/10000"),
        ("bits-21.json", "21 --shard 54321/100000"),
        ("csp-18.json", "18 --engine csp --shard 4321/100000"),
    ] {
        folder.run(&format!("count {flags} --checkpoint {name}")).answer();
        assert_eq!(folder.json(name), serde_json::from_str(&sample(name)).ok());
    }
}

#[test]
fn a_file_reads_however_it_was_copied() {
    let folder = Folder::new();
    let text = sample("bits-17-1.json");
    let part = serde_json::from_str::<Value>(&text).unwrap()["solutions"].take();
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let sorted_on_a_line = resigned(&text, "/shard", json!(1));
    let texts = [text.replace('\n', "\r\n"), format!("\u{feff}{text}"), sorted_on_a_line];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        fs::write(folder.path("c"), bytes).unwrap();
        let answer = folder.run("count 17 --shard 1/2 --checkpoint c").answer();
        assert_eq!(answer, format!("shard 1/2, a part of the count: {}\n", part.as_str().unwrap()));
    }
}

#[test]
fn a_file_that_cannot_be_trusted_is_refused_and_left_alone() {
    let folder = Folder::new();
    let good = sample("bits-17-2.json");
    let changed = |pointer, value| resigned(&good, pointer, value);
    for (text, cause) in [
        (String::new(), "it is empty"),
        ("my thesis\n".into(), "not a checkpoint"),
        ("[1,3,0,2]".into(), "not a checkpoint"),
        (good[..good.len() / 2].into(), "damaged or cut off"),
        (good.repeat(2), "damaged or cut off"),
        (good.replace("\"solutions\": \"", "\"solutions\": \"1"), "checksum does not match"),
        (good.replacen("\"version\": 1", "\"version\": 2", 1), "newer release"),
        (changed("/division/version", json!(2)), "newer release"),
        (changed("/division/method", json!("rings")), "division 'rings', version 1"),
        (changed("/finished", json!([[0, 5], [4, 6]])), "finished twice"),
        (changed("/finished", json!([[0, u64::MAX]])), "outside the shard"),
        (changed("/finished", json!([])), "solutions of no unit"),
        (changed("/solutions", json!("-1")), "damaged"),
        (changed("/shard", json!(3)), "from 1 to K"),
        (changed("/problem/n", json!(18)), "not N by N"),
    ] {
        fs::write(folder.path("c"), &text).unwrap();
        folder.run("count 17 --shard 2/2 --checkpoint c").assert_refused(cause);
        folder.run("merge c").assert_refused(cause);
        assert_eq!(
            (fs::read_to_string(folder.path("c")).unwrap(), folder.names().len()),
            (text, 1)
        );
    }
}

#[test]
fn no_damaged_byte_changes_the_total() {
    let folder = Folder::new();
    let rng = &mut fastrand::Rng::with_seed(10);
    folder.run("count 6 --checkpoint c").answer();
    let good = fs::read(folder.path("c")).unwrap();
    for _ in 0..100 {
        let mut bytes = good.clone();
        bytes[rng.usize(..good.len())] ^= 1 << rng.u8(..8);
        fs::write(folder.path("c"), bytes).unwrap();
        let run = folder.run("merge c");
        assert!(matches!((run.status, run.out.as_str()), (2, "") | (0, "4\n")), "{run:?}");
    }
}

#[test]
fn a_file_of_another_count_is_refused_and_left_alone() {
    let folder = Folder::new();
    let text = sample("bits-17-2.json");
    fs::write(folder.path("c"), &text).unwrap();
    for (flags, cause) in [
        ("16 --shard 2/2", "another problem (N=17, not N=16)"),
        ("17 --shard 2/2 --block 3,3", "blocked squares in row 3"),
        ("17 --shard 2/2 --unique", "counted without --unique"),
        ("17 --shard 2/2 --engine csp", "for the bits engine, not csp"),
        ("17 --shard 2/3", "K=2, not K=3"),
        ("17", "K=2, not K=1"),
        ("17 --shard 1/2", "shard 2/2, not 1/2"),
    ] {
        folder.run(&format!("count {flags} --checkpoint c")).assert_refused(cause);
    }
    assert_eq!((fs::read_to_string(folder.path("c")).unwrap(), folder.names().len()), (text, 1));
}

#[test]
fn a_path_that_cannot_be_written_fails_before_the_count() {
    let folder = Folder::new();
    fs::create_dir(folder.path("folder")).unwrap();
    folder.run("count 24 --checkpoint read-only --time-limit 0");
    let mut permissions = fs::metadata(folder.path("read-only")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("read-only"), permissions).unwrap();
    for (path, cause) in [
        ("no/such/folder", "cannot save the checkpoint no/such/folder"),
        ("read-only", "it is read-only"),
        ("folder", "not a regular file"),
        ("new/", "needs the name of a file"),
        ("-", "needs the name of a file"),
    ] {
        folder.run(&format!("count 24 --checkpoint {path}")).assert_refused(cause);
    }
}

#[test]
fn a_second_process_is_refused_until_the_first_is_gone() {
    let folder = Folder::new();
    let mut first = folder.start("count 24 --checkpoint c --threads 1 --time-limit 2m");
    await_that(|| folder.path("c").exists());
    let second = folder.run("count 24 --checkpoint ./c --time-limit 0");
    first.kill().unwrap();
    first.wait().unwrap();
    second.assert_refused("another process");
    assert_eq!(folder.run("count 24 --checkpoint c --time-limit 0").status, 3);
}

#[cfg(target_os = "linux")]
mod on_linux {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    use super::*;
    use crate::stopping::on_linux::signal;

    #[test]
    fn a_signal_saves_all_that_was_counted() {
        for (flags, name) in [("21", "INT"), ("17 --engine csp --shard 1/2", "TERM")] {
            let folder = Folder::new();
            let child = folder.start(&format!("count {flags} --checkpoint c --save-every 1h"));
            await_that(|| folder.path("c").exists());
            std::thread::sleep(Duration::from_millis(200));
            signal(&child, name);
            let run = finish(child);
            let saved = folder.json("c").unwrap();
            let at_least = format!("at least {}\n", saved["solutions"].as_str().unwrap());
            assert!(run.status == 3 && run.out.ends_with(&at_least), "{run:?} {saved}");
        }
    }

    #[test]
    fn a_link_is_followed_and_kept() {
        let folder = Folder::new();
        folder.run("count 10 --checkpoint c --time-limit 0");
        std::os::unix::fs::symlink("c", folder.path("link")).unwrap();
        folder.run("count 10 --checkpoint link").answer();
        assert!(folder.path("link").is_symlink());
        assert_eq!(folder.run("merge c").answer(), "724\n");
    }

    #[test]
    fn a_write_that_runs_out_of_room_keeps_the_last_checkpoint() {
        let folder = Folder::new();
        let text = sample("bits-17-2.json");
        fs::write(folder.path("c"), &text).unwrap();
        // A limit on the size of files cuts a write short, as a full disk does.
        let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" count 17 --shard 2/2 --checkpoint c"#;
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_queens")]).current_dir(folder.path("."));
        let child = shell.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        finish(child).assert_refused("cannot save the checkpoint c");
        assert_eq!(fs::read_to_string(folder.path("c")).unwrap(), text);
        assert!(!folder.path(".c.queens-draft").exists());
    }

    #[test]
    fn a_count_outlives_saves_that_fail() {
        for is_mended in [true, false] {
            let folder = Folder::new();
            let mut child = folder.start("count 21 --checkpoint c --threads 1 --save-every 5ms");
            await_that(|| folder.path("c").exists());
            let obstacle = folder.path(".c.queens-draft");
            await_that(|| fs::create_dir(&obstacle).is_ok());
            let mut warning = String::new();
            BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut warning).unwrap();
            let kept = folder.finished("c");
            if is_mended {
                fs::remove_dir(&obstacle).unwrap();
                await_that(|| folder.finished("c") > kept);
            }
            signal(&child, "TERM");
            let run = finish(child);
            assert!(warning.starts_with("warning: cannot save"), "{warning}");
            assert!(run.out.starts_with("at least ") && run.status == 2 + i32::from(is_mended));
            assert_eq!(folder.finished("c") > kept, is_mended);
        }
    }
}
