//! What the user typed or stored outlasts imports and saves.

use racview::internal::platform::store::{self, Stored};
use racview::internal::tools::pvars::Layouts;
use serde_json::{Value, json};

use crate::analysis::said;
use crate::common::{fixture, json_of, list, racview};

/// A folder that holds the settings, and the files to import.
struct Settings(tempfile::TempDir);

impl Settings {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn command(&self, line: &str) -> assert_cmd::Command {
        let mut command = racview();
        command.current_dir(&self.0).env("RACVIEW_CONFIG_DIR", self.0.path()).args(line.split(' '));
        command
    }

    /// Gives what the command writes to standard error.
    fn run(&self, line: &str) -> String {
        said(self.command(line).assert().success()).1
    }

    fn write(&self, name: &str, text: impl ToString) {
        std::fs::write(self.0.path().join(name), text.to_string()).unwrap();
    }

    fn read(&self, name: &str) -> Value {
        serde_json::from_slice(&std::fs::read(self.0.path().join(name)).unwrap()).unwrap()
    }

    /// `what` is `names` or `layouts`.
    fn import(&self, what: &str, text: &str) -> String {
        self.write("list.h", text);
        self.run(&format!("{what} import list.h --game rac4"))
    }

    fn listed(&self, what: &str) -> Vec<String> {
        let rows = json_of(&mut self.command(&format!("{what} list --game rac4")));
        list(&rows).iter().map(|row| row["name"].as_str().unwrap().to_owned()).collect()
    }
}

#[test]
fn a_typed_name_wins_and_the_import_says_so() {
    let settings = Settings::new();
    settings.run("names set 500 Mine --game rac4");
    let told = settings.import("names", "500,Theirs\n501,Barrel\n");
    assert_eq!(settings.listed("names"), ["Mine", "Barrel"]);
    assert!(told.contains("class 500 keeps your name \"Mine\", and is not called \"Theirs\""), "{told}");
}

#[test]
fn a_typed_field_wins_and_the_import_says_so() {
    let settings = Settings::new();
    settings.run("layouts set 500 0x10 MySpeed --game rac4");
    let told = settings.import("layouts", "struct update500 { int first; char pad[0x1c]; int last; };");
    assert_eq!(settings.listed("layouts"), ["first", "MySpeed", "last"]);
    assert!(told.contains("keeps your field \"MySpeed\" at 0x10, in place of \"pad\""), "{told}");
}

#[test]
fn a_newer_import_replaces_an_older_one() {
    let settings = Settings::new();
    settings.import("names", "500,Old");
    settings.import("names", "500,New");
    settings.import("layouts", "struct update500 { int old; int other; int moved; };");
    settings.import("layouts", "struct update500 { int moved; };");
    assert_eq!(settings.listed("names"), ["New"]);
    assert_eq!(settings.listed("layouts"), ["moved", "other"]);
}

#[test]
fn what_an_import_repeats_stays_typed() {
    let settings = Settings::new();
    settings.run("names set 500 Crate --game rac4");
    settings.run("layouts set 500 0 speed --game rac4");
    for [name, field] in [["Crate", "speed"], ["Box", "unknown"]] {
        settings.import("names", &format!("500,{name}"));
        settings.import("layouts", &format!("struct update500 {{ int {field}; }};"));
    }
    assert_eq!([settings.listed("names"), settings.listed("layouts")], [["Crate"], ["speed"]]);
}

#[test]
fn typed_fields_still_win_after_a_move_to_another_machine() {
    let (old, new) = (Settings::new(), Settings::new());
    old.run("layouts set 500 0 Mine --game rac4");
    old.run("layouts export mine.json");
    new.import("layouts", &old.read("mine.json").to_string());
    new.import("layouts", "struct update500 { int theirs; };");
    assert_eq!(new.listed("layouts"), ["Mine"]);
}

#[test]
fn all_that_version_1_stored_counts_as_typed() {
    let settings = Settings::new();
    std::fs::copy(fixture("stored/pvar-layouts-1.json"), settings.0.path().join(Layouts::FILE)).unwrap();
    settings.write("class-names.json", json!({"version": 1, "games": {"rac4": {"moby": {"500": "Crate"}}}}));
    settings.import("layouts", "struct update500 { char pad[12]; int last; };");
    settings.import("names", "500,Box");
    assert_eq!(settings.listed("layouts"), ["Speed", "Track", "Mood", "last"]);
    assert_eq!(settings.listed("names"), ["Crate"]);
}

#[test]
fn a_sample_of_every_version_of_layouts_opens_whole() {
    for version in 1..=Layouts::VERSION {
        let path = fixture(&format!("stored/pvar-layouts-{version}.json"));
        let written: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let read = store::read_from::<Layouts>(&path).unwrap();
        assert_eq!(read.warnings, [""; 0]);
        assert_eq!(json!(read.value)["games"], written["games"]);
    }
}

#[test]
fn a_field_that_cannot_be_used_costs_only_itself_and_is_written_back() {
    let good = json!({"name": "Keep", "offset": 0, "type": "f32", "count": 1, "note": "mine"});
    let mut bad: Vec<Value> =
        (1..40).map(|word| json!({"name": "Odd", "offset": 4 * word, "type": "spline"})).collect();
    bad.extend([json!({"name": "Odd", "offset": -1, "type": "i32"}), json!({"name": "Odd"}), json!(7)]);
    let settings = Settings::new();
    let fields = [std::slice::from_ref(&good), &bad].concat();
    settings.write(Layouts::FILE, json!({"version": 1, "games": {"rac4": {"moby": {"500": {"fields": fields}}}}}));

    let told = settings.run("layouts set 500 0x400 New --game rac4");
    assert!(told.contains("\"spline\" is not a type"), "{told}");
    assert_eq!(settings.listed("layouts"), ["Keep", "New"]);
    let saved = settings.read(Layouts::FILE);
    let saved = list(&saved["games"]["rac4"]["moby"]["500"]["fields"]);
    assert_eq!((&saved[0], &saved[2..]), (&good, &bad[..]));
}

#[test]
fn a_key_that_cannot_be_used_costs_only_itself_and_is_written_back() {
    let settings = Settings::new();
    let odd = json!({"rac5": {"moby": {"1": "A"}}, "rac4": {"ghost": {"1": "B"}, "moby": {"0x1": "C", "2": 7}}});
    settings.write("class-names.json", json!({"version": 1, "games": odd}));
    let told = settings.run("names set 3 Crate --game rac4");
    assert_eq!(told.matches("is not used").count(), 4, "{told}");
    let mut wanted = odd;
    wanted["rac4"]["moby"]["3"] = json!("Crate");
    assert_eq!(settings.read("class-names.json")["games"], wanted);
}
