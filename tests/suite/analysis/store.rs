//! What is kept between runs is never silently lost.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use racview::Game;
use racview::internal::level::Kind;
use racview::internal::platform::store::{self, ClassKey, Kept, Stored};
use racview::internal::tools::names::ClassNames;
use racview::internal::view::saved::SavedView;
use racview::internal::view::{MAX_VIEWS, Views};

use crate::common::fixture;

fn sample() -> ClassNames {
    let mut names = ClassNames::default();
    names.set(Game::Rac1, Kind::Moby, 500, "Crate");
    names.set_imported(ClassKey { game: Game::Rac1, kind: Kind::Tie, class: 500 }, "Tower");
    names
}

fn save(folder: &Path) -> anyhow::Result<()> {
    let replace = |names: &mut ClassNames| {
        *names = sample();
        Ok(())
    };
    store::update(folder, replace).map(drop)
}

fn named(name: &str) -> SavedView {
    SavedView { name: name.to_owned(), ..SavedView::default() }
}

#[test]
fn a_sample_of_every_version_reads_and_the_newest_is_what_is_written() {
    let path = |version| fixture(&format!("stored/class-names-{version}.json"));
    let all =
        |names: &ClassNames| names.all(Game::Rac1).map(|(kind, _, name)| format!("{kind} {name}")).collect::<Vec<_>>();
    for version in 1..=ClassNames::VERSION {
        assert_eq!(all(&store::read_from::<ClassNames>(&path(version)).unwrap().value), ["tie Tower", "moby Crate"]);
    }
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("not/made/yet");
    assert!(store::load::<ClassNames>(&folder).warnings.is_empty());
    save(&folder).unwrap();
    assert_eq!(fs::read(folder.join(ClassNames::FILE)).unwrap(), fs::read(path(ClassNames::VERSION)).unwrap());
    assert_eq!(store::load::<ClassNames>(&folder).value, sample());
}

#[test]
fn each_damaged_file_is_set_aside_with_a_message() {
    let folder = tempfile::tempdir().unwrap();
    for (number, damaged) in (1..).zip(["", "{\"version\": 1, \"ga", "{\"games\": {}}"]) {
        fs::write(folder.path().join(ClassNames::FILE), damaged).unwrap();
        let (read, aside) = (store::load::<ClassNames>(folder.path()), format!("class-names.damaged-{number}.json"));
        assert_eq!(read.value, ClassNames::default());
        assert!(read.warnings.concat().contains(&aside), "{:?}", read.warnings);
        assert_eq!(fs::read_to_string(folder.path().join(aside)).unwrap(), damaged);
        save(folder.path()).unwrap();
    }
}

#[test]
fn a_newer_version_is_left_as_it_is() {
    let (folder, newer) = (tempfile::tempdir().unwrap(), "{\"version\": 999}");
    fs::write(folder.path().join(ClassNames::FILE), newer).unwrap();
    assert!(store::load::<ClassNames>(folder.path()).warnings.concat().contains("a newer racview"));
    assert!(save(folder.path()).is_err());
    assert_eq!(fs::read_to_string(folder.path().join(ClassNames::FILE)).unwrap(), newer);
}

#[test]
fn what_is_not_understood_is_kept_and_written_back() {
    let folder = tempfile::tempdir().unwrap();
    let odd = r#"{"version": 1, "owner": "me", "views": [
        {"name": "a", "view": {"layers": ["ties", "rainbows"]}, "stars": 5}, {"name": "b", "view": {"time": "noon"}}]}"#;
    fs::write(folder.path().join(Views::FILE), odd).unwrap();
    let read = store::update(folder.path(), |views: &mut Views| views.push(named("c"))).unwrap();
    assert_eq!(read.value.iter().map(|saved| saved.name.as_str()).collect::<Vec<_>>(), ["a", "c"]);
    let written = fs::read_to_string(folder.path().join(Views::FILE)).unwrap();
    assert!(["owner", "rainbows", "stars", "noon"].iter().all(|word| written.contains(word)), "{written}");
}

#[test]
fn a_bad_value_costs_only_its_view() {
    let deep = format!("{}{}", "[".repeat(200), "]".repeat(200));
    let bad_views = [
        r#"{"view": {"time": "noon"}}"#,
        "7",
        r#"{"view": {}, "x": 1e999}"#,
        &format!(r#"{{"view": {{}}, "x": {deep}}}"#),
    ];
    for bad in bad_views {
        let text = format!(
            r#"{{"version": 2, "views": [{{"name": "a", "view": {{}}}}, {bad}, {{"name": "c", "view": {{}}}}]}}"#
        );
        let read = Views::decode(&text).unwrap();
        let names: Vec<String> = read.value.all_usable().unwrap().into_iter().map(|saved| saved.name).collect();
        assert_eq!(names, ["a", "c"]);
        assert!(read.warnings[0].starts_with("view 2 is left out"), "{:?}", read.warnings);
    }
}

#[test]
fn more_views_than_can_be_read_are_refused_and_never_written() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("many.json");
    fs::write(&path, format!("{{\"version\": 1, \"views\": [{}{{}}]}}", "{},".repeat(MAX_VIEWS))).unwrap();
    assert!(format!("{:#}", store::read_from::<Views>(&path).err().unwrap()).contains("views"));

    store::update(folder.path(), |views: &mut Views| views.push(named("mine"))).unwrap();
    let too_much = |views: &mut Views| {
        (0..70).try_for_each(|number| views.push(SavedView { note: "x".repeat(1 << 20), ..named(&number.to_string()) }))
    };
    assert!(store::update(folder.path(), too_much).is_err());
    assert_eq!(store::load::<Views>(folder.path()).value.iter().count(), 1);
}

#[test]
fn with_a_folder_that_cannot_be_written_every_bookmark_stays_until_it_can() {
    let parent = tempfile::tempdir().unwrap();
    let blocked = parent.path().join("settings");
    fs::write(&blocked, "a file in the way").unwrap();
    let mut kept = Kept::<Views>::load(Some(blocked.clone()), &mut Vec::new());
    for name in ["a", "b"] {
        assert!(kept.change(move |views| views.push(named(name))).is_err());
    }
    assert_eq!(kept.iter().count(), 2);
    fs::remove_file(&blocked).unwrap();
    kept.change(|views| views.push(named("c"))).unwrap();
    assert_eq!(store::load::<Views>(&blocked).value.iter().count(), 3);
}

fn start_naming(folder: &Path, class: usize) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_racview"));
    command.env("RACVIEW_CONFIG_DIR", folder).args(["names", "set", &class.to_string(), "Thing", "--game", "rac1"]);
    command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

#[test]
fn commands_that_run_at_once_lose_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let running: Vec<Child> = (0..20).map(|class| start_naming(folder.path(), class)).collect();
    for mut child in running {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(store::load::<ClassNames>(folder.path()).value.all(Game::Rac1).count(), 20);
}

#[test]
fn kills_at_random_moments_leave_the_file_whole() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
    let started = std::time::Instant::now();
    assert!(start_naming(folder.path(), 0).wait().unwrap().success());
    let (whole_run, mut known) = (started.elapsed().min(std::time::Duration::from_millis(50)), 1);
    for class in 1..=200 {
        let mut child = start_naming(folder.path(), class);
        std::thread::sleep(whole_run.mul_f32(1.2 * random.f32()));
        child.kill().and_then(|()| child.wait()).unwrap();
        let read = store::load::<ClassNames>(folder.path());
        let count = read.value.all(Game::Rac1).count();
        assert_eq!(read.warnings, [""; 0]);
        assert!(count >= known);
        known = count;
    }
}

#[cfg(unix)]
#[test]
fn saving_goes_through_a_link_and_keeps_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("real.json"), folder.path().join(ClassNames::FILE));
    fs::write(&real, "{\"version\": 1, \"games\": {}}").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    save(folder.path()).unwrap();
    assert!(link.is_symlink());
    assert!(fs::read_to_string(&real).unwrap().contains("Tower"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
