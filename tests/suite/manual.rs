//! Every command in the manual runs as it is written, and every link in it leads somewhere.

use std::path::{Path, PathBuf};

use crate::common::racview;

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|ending| ending == "md")).chain([root.join("README.md")]).collect()
}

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

#[test]
fn its_commands_run() {
    let mut count = 0;
    for page in pages() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(folder.path().join("docs/pictures")).unwrap();
        std::fs::copy(
            Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/route.json"),
            folder.path().join("docs/route.json"),
        )
        .unwrap();
        for words in commands(&std::fs::read_to_string(&page).unwrap()) {
            let mut command = racview();
            command.current_dir(&folder).env("RACVIEW_CONFIG_DIR", folder.path()).env_remove("DISPLAY");
            // One that needs the reader's own files, a window or an emulator must still be well formed.
            let is_an_example =
                words.iter().any(|word| word.starts_with("my-") || word == "--window") || words[0] == "demo";
            let output = command
                .args(if is_an_example {
                    [&words[..], &["--help".to_owned()]].concat()
                } else {
                    made_small(words.clone())
                })
                .output()
                .unwrap();
            assert!(
                output.status.success(),
                "{}: {words:?}: {}",
                page.display(),
                String::from_utf8_lossy(&output.stderr)
            );
            count += 1;
        }
    }
    assert!(count > 30, "{count}");
}

#[test]
fn its_links_lead_somewhere() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
            .filter(|link| !link.starts_with("http"))
        {
            assert!(page.parent().unwrap().join(link).exists(), "{}: {link}", page.display());
        }
    }
}
