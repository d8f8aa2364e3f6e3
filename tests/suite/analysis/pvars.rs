//! Named parameters: layouts, their import, and the commands that use them.

use std::path::Path;

use glam::{Affine3A, vec3};
use racview::Game;
use racview::internal::level::{Kind, ObjectId};
use racview::internal::platform::store;
use racview::internal::tools::pvars::{FixUps, Layouts, import, links_of};
use racview_pack;
use serde_json::json;

use super::{said, walls};
use crate::common::{fixture, json_of, list, racview};

/// The halls, whose crates have a speed, a path, two bytes, and a link to the door.
pub fn with_pvars() -> racview_pack::Level {
    let mut level = walls::sound();
    level.paths = vec![racview_pack::Path {
        points: vec![vec3(18.0, 20.0, 10.0), vec3(22.0, 20.0, 10.0), vec3(22.0, 52.0, 10.0)],
        closed: false,
    }];
    level.cuboids = vec![Affine3A::from_translation(vec3(20.0, 20.0, 10.0))];
    for (number, moby) in (0_u8..).zip(&mut level.mobys[..5]) {
        let words = [(1.234_567_9 * f32::from(number + 1)).to_bits(), 0, u32::from(number % 2), 5];
        (moby.pvar, moby.pvar_links) = (bytemuck::bytes_of(&words).to_vec(), vec![12]);
    }
    level
}

fn run(folder: &Path, line: &str) -> assert_cmd::Command {
    let mut command = racview();
    command.current_dir(folder).env("RACVIEW_CONFIG_DIR", folder).args(line.split(' '));
    command
}

fn workplace() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("halls.iso"), with_pvars().image(Game::Rac4).unwrap()).unwrap();
    std::fs::copy(fixture("stored/pvar-layouts-1.json"), folder.path().join("sample.json")).unwrap();
    folder
}

#[test]
fn version_1_layouts_open_whole_and_make_links() {
    let path = fixture("stored/pvar-layouts-1.json");
    let layouts = store::read_from::<Layouts>(&path).unwrap().value;
    let written: serde_json::Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    assert_eq!(serde_json::to_value(&layouts).unwrap()["games"], written["games"]);

    for (game, wanted) in [(Game::Rac4, &["path:0", "moby:5"][..]), (Game::Rac3, &["moby:5"])] {
        let level = with_pvars().load(game).unwrap();
        let links =
            links_of(&level, level.object(ObjectId::new(Kind::Moby, 0)).unwrap(), &layouts, &FixUps::of(&level));
        assert_eq!(links.iter().map(|link| link.to.to_string()).collect::<Vec<_>>(), wanted);
    }
}

#[test]
fn words_are_called_by_their_offsets_until_they_have_names() {
    let folder = workplace();
    let bare = json_of(&mut run(folder.path(), "pvars halls.iso --class 500"));
    assert_eq!(
        bare["instances"][1],
        json!({"level": 0, "mission": null, "kind": "moby", "index": 1, "fields": {"0x00": 2.469_135_8, "0x04": 0, "0x08": 1, "0x0C": 5}})
    );
    run(folder.path(), "layouts import sample.json").assert().success();
    run(folder.path(), "layouts set 500 0xC Door --type moby --game rac4").assert().success();
    run(folder.path(), "names set 500 Crate --game rac4").assert().success();
    let named = json_of(&mut run(folder.path(), "pvars halls.iso --class crate"));
    assert_eq!(
        [&named["instances"][1]["fields"]["Mood"], &named["instances"][1]["fields"]["Door"]],
        [&json!([1, 0]), &json!(5)]
    );

    let (table, _) = said(run(folder.path(), "pvars halls.iso --class 500 --varying --format csv").assert().success());
    assert!(table.contains("Speed") && !table.contains("Track"), "{table}");
    for (condition, count) in [("speed>3", 3), ("Mood=angry", 2), ("0x0C=5", 5)] {
        let found = json_of(&mut run(folder.path(), &format!("find halls.iso --class 500 --field {condition}")));
        assert_eq!(list(&found).len(), count, "{condition}");
    }
}

#[test]
fn a_layout_that_does_not_fit_is_reported_and_not_applied() {
    let folder = workplace();
    run(folder.path(), "layouts set 500 0x20 Beyond --game rac4").assert().success();
    let (table, warning) = said(run(folder.path(), "pvars halls.iso --class 500").assert().success());
    assert!(!table.contains("Beyond") && warning.contains("16"), "{warning}");
}

#[test]
fn a_search_by_name_with_no_names_says_so() {
    let (_, error) = said(run(workplace().path(), "find halls.iso --name crate").assert().failure());
    assert!(error.contains("has a name yet"), "{error}");
}

fn imported(name: &str, bytes: &[u8]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    let layouts = import(&folder.path().join(name), Some(Game::Rac4)).unwrap().layouts;
    let fields = layouts.of(Game::Rac4, Kind::Moby, 500).fields;
    fields.iter().map(|field| format!("{} {} {} {}", field.name, field.offset, field.field_type, field.count)).collect()
}

#[test]
fn forges_list_reads_as_people_save_it() {
    let text = r#"[ // Crates
        {"Name": "Crate", "RCVersion": 4, "MobyOClass": 500, "Length": 16, "Overlay": [
            {"Name": "Speed", "DataType": "float", "Offset": 0},
            {"Name": "Track", "DataType": "SplineRef", "Offset": 4},
            {"Name": "Tint", "DataType": "colorrgb", "Offset": 8}, ]}]"#;
    let utf16: Vec<u8> = [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into(), format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(), utf16] {
        assert_eq!(imported("pvar_overlay.json", &bytes), ["Speed 0 f32 1", "Track 4 path 1", "Tint 8 u8 3"]);
    }
}

#[test]
fn a_header_is_laid_out_as_its_compiler_would() {
    let text = "#pragma wrench parser on\nstruct Pair { short a; char b; };\n\
        struct update500 { char flag; float speed[2]; /* c */ Pair pair; mobylink door; };";
    assert_eq!(
        imported("moby500.h", text.as_bytes()),
        ["flag 0 i8 1", "speed 4 f32 2", "pair.a 12 i16 1", "pair.b 14 i8 1", "door 16 moby 1"]
    );
}
