//! Runs the commands of each page in order, in a folder that has the reader's own files.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::examples::Examples;
use super::pages;
use crate::common::eventually;

/// The words of each line of a `sh` block that starts racview.
fn commands(page: &str) -> Vec<Vec<String>> {
    let blocks = page.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap().replace("\\\n", " "));
    let lines = blocks.flat_map(|block| block.lines().map(str::to_owned).collect::<Vec<_>>());
    lines.filter_map(|line| shlex::split(line.strip_prefix("racview ")?)).collect()
}

/// Keeps what a command asks for, but not how much of it.
fn made_small(mut words: Vec<String>) -> Vec<String> {
    let limits: &[[&str; 2]] = match words[0].as_str() {
        "shot" => &[["--size", "64x36"]],
        "film" => &[["--size", "32x18"], ["--seconds", "0.2"]],
        "bench" => &[["--size", "32x18"], ["--frames", "2"]],
        _ => &[],
    };
    for [flag, value] in limits {
        match words.iter().position(|word| word == flag) {
            Some(at) => words[at + 1] = (*value).to_owned(),
            None => words.extend([flag, value].map(|word| (*word).to_owned())),
        }
    }
    words
}

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Runs a command that opens the window, on an X server of its own, until the title names a level.
fn open_window(mut racview: Command, what: &str) {
    let mut server = Command::new("Xvfb");
    server.args("-displayfd 1 -screen 0 800x600x24 -nolisten tcp -noreset".split(' ')).stdout(Stdio::piped());
    let mut server = Running(server.spawn().expect("scripts/test installs Xvfb"));
    let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
    let mut window = Running(racview.env("DISPLAY", &display).spawn().unwrap());
    eventually(what, || {
        assert_eq!(window.0.try_wait().unwrap(), None, "{what}");
        let mut search = Command::new("xdotool");
        let found = search.env("DISPLAY", &display).args(["search", "--name", "level [0-9]"]).output();
        found.expect("scripts/test installs xdotool").status.success().then_some(())
    });
}

/// Runs the commands of a page, adds those that fail to `failures`, and tells how many there are.
fn run_page(page: &Path, failures: &mut Vec<String>) -> usize {
    let commands = commands(&std::fs::read_to_string(page).unwrap());
    let examples = Examples::for_commands(&commands);
    for words in &commands {
        let what = format!("{}: {}", page.display(), words.join(" "));
        let mut racview = Command::new(env!("CARGO_BIN_EXE_racview"));
        racview.current_dir(examples.folder()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        racview.env("RACVIEW_CONFIG_DIR", examples.folder()).env("XDG_RUNTIME_DIR", examples.folder());
        racview.args(made_small(words.clone()));
        if words[0] == "demo" || words[0].starts_with("my-") {
            open_window(racview, &what);
        } else {
            let output = racview.output().unwrap();
            if !output.status.success() {
                failures.push(format!("{what}: {}", String::from_utf8_lossy(&output.stderr)));
            }
        }
    }
    commands.len()
}

#[test]
fn its_commands_run() {
    let mut failures = Vec::new();
    let count: usize = pages().iter().map(|page| run_page(page, &mut failures)).sum();
    assert!(failures.is_empty(), "{}", failures.concat());
    assert!(count > 50, "{count}");
}
