//! The manual's commands run as they are written, its links lead somewhere, and its promises about all commands hold.

#[cfg(target_os = "linux")]
mod commands;
#[cfg(target_os = "linux")]
mod examples;

use std::path::{Path, PathBuf};

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|ending| ending == "md")).chain([root.join("README.md")]).collect()
}

/// What a link ends with to lead to each heading of a page.
fn anchors(page: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(page).unwrap();
    let headings = text.lines().filter(|line| line.starts_with('#')).map(|line| line.trim_start_matches(['#', ' ']));
    let anchor = |heading: &str| {
        heading.to_lowercase().replace(' ', "-").replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "")
    };
    headings.map(anchor).collect()
}

#[test]
fn its_links_lead_somewhere() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", page.display());
            if !anchor.is_empty() {
                assert!(anchors(&target).iter().any(|own| own == anchor), "{}: {link}", page.display());
            }
        }
    }
}

#[test]
fn the_readme_links_to_every_page() {
    let readme = include_str!("../../../README.md");
    for page in pages().iter().filter(|page| !page.ends_with("README.md")) {
        assert!(readme.contains(&format!("(docs/{})", page.file_name().unwrap().display())), "{}", page.display());
    }
}

#[test]
fn every_table_takes_every_format() {
    let commands = [
        "info",
        "visible",
        "cost",
        "route",
        "audit",
        "repair",
        "bake",
        "diff",
        "collision",
        "find",
        "classes",
        "pvars",
        "names list",
        "layouts list",
        "export",
        "verify",
        #[cfg(feature = "viewer")]
        "bench",
    ];
    for command in commands {
        let output = crate::common::racview().args(command.split(' ')).args(["--format", "none"]).output().unwrap();
        let refusal = String::from_utf8_lossy(&output.stderr);
        assert!(refusal.contains("table, json, csv, markdown, mediawiki, html"), "{command}: {refusal}");
    }
}
