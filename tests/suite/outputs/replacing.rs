//! An output replaces only a file of the kind that it writes.

use racview::Game;
use racview::internal::base::table::TableFormat;
use strum::VariantArray;

use super::Desk;
use crate::analysis::walls;
use crate::common::{disc_bytes, fixture};

/// Each command that writes a table, on a small level.
const TABLES: [&str; 18] = [
    "visible a.wad --at 20,20,6",
    "visible a.wad --at 20,20,6 --why tie:0",
    "audit a.wad --no-rays",
    "audit disc.iso --no-rays",
    "cost a.wad",
    "cost a.wad --at 20,20,6",
    "diff disc.iso other.iso",
    "pvars disc.iso --level 1 --class 4441",
    "export disc.iso --level 1 --only collision",
    "collision a.wad",
    "classes a.wad",
    "find a.wad --class 99999",
    "find disc.iso --level 1 --field 0x0>-1",
    "diff a.wad b.wad",
    "route a.wad --route way.json",
    "names list --game rac1",
    "layouts list",
    "export a.wad --only mobys",
];

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("a.wad", walls::sound().file(Game::Rac3).unwrap());
    desk.write("b.wad", walls::holed().0.file(Game::Rac3).unwrap());
    desk.write("disc.iso", disc_bytes(Game::Rac3));
    desk.write("other.iso", walls::sound().image(Game::Rac3).unwrap());
    desk.write("way.json", r#"{"version":1,"keys":[{"time":0,"eye":[20,20,6],"look_at":[0,0,0]}]}"#);
    desk
}

/// Writes files of the kinds that a user has, and gives their names.
fn add_users_files(desk: &Desk) -> Vec<&'static str> {
    let stored = ["route-1.json", "bookmarks-2.json", "class-names-1.json", "settings-1.json", "screenshot-1.png"];
    for name in stored {
        desk.write(name, std::fs::read(fixture("stored").join(name)).unwrap());
    }
    let typed = [
        ("pvar_overlay.json", r#"[{"Name":"Crate","RCVersion":4,"OClass":500,"Overlay":[]}]"#),
        ("mine.json", r#"{"colour":"red"}"#),
        ("half.json", r#"{"level": 1, "keys": ["#),
        ("names.csv", "class,name\n500,Crate\n"),
        ("notes.txt", "The level has a hole, near the crate, by the door.\n"),
        ("notes.md", "| Level | Hole |\n| --- | --- |\n\nStill to do.\n"),
        ("classes.csv", "kind,class,name\nmoby,500,Crate\n"),
        ("found.csv", "level,class,note\n1,500,by the door\n"),
        ("annotated.csv", "kind,class,name,instances,triangles,levels,checked\nmoby,500,Crate,1,12,1,yes\n"),
        ("to-do.csv", "level,mission,object,done\n1,2,the crate,no\n"),
        ("columns.txt", "Level  Class  Note\n1      500    by the door\n"),
        ("aridia.txt", "Level 2: Aridia\n\nThe bridge blinks.\n"),
        ("table.md", "| Class | Name |\n| --: | --- |\n| 500 | Crate |\n"),
        ("table.wiki", "{| class=\"wikitable\"\n! Level !! Name\n|-\n| 1 || Veldin\n|}\n"),
        ("levels.json", r#"{"game":"rac1","levels":[{"number":1,"name":"Novalis"}]}"#),
        ("project.json", r#"{"level":1,"objects":["crate"]}"#),
        ("list.json", r#"[{"class":500,"note":"Crate"}]"#),
        ("page.wiki", "== Crates ==\n"),
        ("page.html", "<!DOCTYPE html>\n<title>Mine</title>\n"),
    ];
    for (name, text) in typed {
        desk.write(name, text);
    }
    stored.into_iter().chain(typed.map(|(name, _)| name)).chain(["b.wad", "disc.iso"]).collect()
}

#[test]
fn a_table_replaces_none_of_a_users_files() {
    let desk = desk();
    for name in add_users_files(&desk) {
        desk.assert_refused(&format!("classes a.wad --json -o {name}"), "--force");
    }
}

#[test]
fn no_command_replaces_a_file_of_another_kind_without_force() {
    let desk = desk();
    let others = ["route a.wad --route way.json --save", "layouts export", "export a.wad --format glb -o"];
    for command in
        TABLES.map(|command| format!("{command} --format json -o")).into_iter().chain(others.map(String::from))
    {
        desk.write("mine", std::fs::read(fixture("stored/class-names-1.json")).unwrap());
        desk.assert_refused(&format!("{command} mine"), "--force");
        desk.run(&format!("{command} mine --force")).success();
        // What it wrote is of its kind.
        desk.run(&format!("{command} mine")).success();
    }
}

#[test]
fn a_table_in_any_format_is_replaced_by_another() {
    let desk = desk();
    desk.run("names set 500 Crâte --game rac1").success();
    desk.run("layouts set 500 0 speed --game rac1").success();
    for format in TableFormat::VARIANTS {
        let is_users = |command: &str| command.starts_with("names") && *format == TableFormat::Csv;
        // Each replaces what the one before wrote, and the first comes again to replace the last.
        for command in TABLES.into_iter().filter(|command| !is_users(command)).chain([TABLES[0]]) {
            desk.run(&format!("{command} -o out.{}", format.extension())).success();
        }
        desk.run(&format!("classes a.wad --format csv -o out.{}", format.extension())).success();
    }
}

#[test]
fn a_list_of_class_names_counts_as_the_users_whoever_wrote_it() {
    let desk = desk();
    desk.run("names set 500 Crate --game rac1").success();
    desk.run("names list --game rac1 -o names.csv").success();
    desk.assert_refused("names list --game rac1 -o names.csv", "--force");
}

#[test]
fn an_audits_raw_tables_replace_their_own() {
    let desk = desk();
    for _ in 0..2 {
        desk.run("audit a.wad --no-rays --raw raw").success();
    }
}

#[test]
fn a_route_and_a_file_of_layouts_replace_no_other_stored_file() {
    let desk = desk();
    for name in add_users_files(&desk).into_iter().filter(|name| name.ends_with(".json")) {
        desk.assert_refused(&format!("layouts export {name}"), "--force");
        if name != "route-1.json" {
            desk.assert_refused(&format!("route a.wad --route way.json --save {name}"), "--force");
        }
    }
}

#[test]
fn an_empty_file_is_replaced() {
    let desk = desk();
    desk.write("reserved", "");
    desk.run("classes a.wad -o reserved").success();
    assert!(desk.read("reserved").starts_with(b"Kind"));
}

#[test]
fn a_file_in_a_folder_is_kept_if_it_is_of_another_kind() {
    let desk = desk();
    desk.write("textures/terrain-0.png", "not a picture");
    desk.assert_refused("export disc.iso --level 1 --format textures -o textures", "--force");
}

#[test]
fn force_never_replaces_the_source() {
    desk().assert_refused("classes a.wad --json -o a.wad --force", "being read");
}

#[cfg(feature = "viewer")]
#[test]
fn a_picture_or_a_film_replaces_no_other_kind_of_file() {
    let desk = desk();
    desk.assert_refused("shot a.wad --size 16x16 -o disc.iso", "--force");
    for name in ["a.png", "a.jpg"] {
        desk.write(name, "mine");
        desk.assert_refused(&format!("shot a.wad --size 16x16 -o {name}"), "--force");
    }
    for name in ["a.png", "a.gif", "a.mp4", "a.webm"] {
        desk.write(name, "mine");
        desk.assert_refused(&format!("film a.wad --turntable --size 16x16 -o {name}"), "--force");
    }
}

#[cfg(feature = "viewer")]
#[test]
fn a_map_is_not_written_unless_the_files_beside_it_can_be() {
    let desk = desk();
    let shot = "shot a.wad --size 16x16 --map --mark 500 --table markdown -o plan.png";
    desk.write("plan.md", "# My plan\n");
    desk.assert_refused(shot, "plan.md exists");
    desk.run(&format!("{shot} --force")).success();
    desk.run(shot).success();
    assert_eq!(desk.names("plan"), ["plan.map.json", "plan.md", "plan.png"]);
}
