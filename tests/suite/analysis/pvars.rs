//! Named parameters: layouts, and the commands that use them.

use std::path::Path;

use glam::{Affine3A, vec3};
use racview::Game;
use racview::internal::level::{Kind, ObjectId};
use racview::internal::platform::store;
use racview::internal::tools::export::forge::ForgeId;
use racview::internal::tools::pvars::{FixUps, Layouts, links_of};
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
        moby.pvar = bytemuck::bytes_of(&words).to_vec();
        moby.pvar_links = vec![12];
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
    assert_eq!(table.lines().next(), Some("level,mission,object,Speed *,0x08 *,Mood *"));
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
    assert!(!table.contains("Beyond"), "{table}");
    assert!(warning.contains("needs 36 bytes, and the block has 16"), "{warning}");
}

#[test]
fn a_search_by_name_with_no_names_says_so() {
    let (_, error) = said(run(workplace().path(), "find halls.iso --name crate").assert().failure());
    assert!(error.contains("has a name yet"), "{error}");
}

/// Forge's list for the crates, whose third word is 0 or 1 and whose fourth is 5.
fn import_forge_list(folder: &Path, length: usize) {
    let case = |name, data_type, value| {
        let rule = json!({"Field": "Mode", "Op": "==", "Value": value});
        json!({"Name": name, "DataType": data_type, "Offset": 12, "DisplayIf": [rule]})
    };
    let fields = [
        json!({"Name": "Mode", "DataType": "Enum", "Offset": 8}),
        case("Door", "MobyRef", "1"),
        case("Delay", "Integer", "0"),
    ];
    let track = json!({"Name": "Track", "DataType": "SplineRef", "Offset": 4, "DisplayIf": [{"Field": "Mode", "Op": "in", "Values": ["1"]}]});
    let list =
        json!([{"RCVersion": 4, "MobyOClass": 500, "Length": length, "Overlay": ([&fields[..], &[track]].concat())}]);
    std::fs::write(folder.join("forge.json"), list.to_string()).unwrap();
    run(folder, "layouts import forge.json").assert().success();
}

#[test]
fn each_instance_has_the_fields_of_its_own_case() {
    let folder = workplace();
    import_forge_list(folder.path(), 16);
    let pvars = json_of(&mut run(folder.path(), "pvars halls.iso --class 500"));
    let names =
        |index: usize| pvars["instances"][index]["fields"].as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    assert_eq!(names(0), ["0x00", "0x04", "Mode", "Delay"]);
    assert_eq!(names(1), ["0x00", "Track", "Mode", "Door"]);
    assert_eq!(list(&json_of(&mut run(folder.path(), "find halls.iso --class 500 --field Door=5"))).len(), 2);
}

#[test]
fn a_link_for_another_case_is_no_link() {
    let folder = workplace();
    import_forge_list(folder.path(), 16);
    let (layouts, level) = (store::load::<Layouts>(folder.path()).value, with_pvars().load(Game::Rac4).unwrap());
    let paths = |index| {
        let links =
            links_of(&level, level.object(ObjectId::new(Kind::Moby, index)).unwrap(), &layouts, &FixUps::of(&level));
        links.iter().filter(|link| link.to.kind == Kind::Path).count()
    };
    assert_eq!([paths(0), paths(1)], [0, 1]);
}

#[test]
fn forges_length_is_a_minimum() {
    for (length, mode) in [(13, json!(1)), (16, json!(1)), (20, json!(null))] {
        let folder = workplace();
        import_forge_list(folder.path(), length);
        let pvars = json_of(&mut run(folder.path(), "pvars halls.iso --class 500"));
        assert_eq!(pvars["instances"][1]["fields"]["Mode"], mode, "{length}");
    }
}

#[test]
fn an_import_that_does_not_fit_hides_no_typed_field() {
    let folder = workplace();
    run(folder.path(), "layouts set 500 0 Speed --type f32 --game rac4").assert().success();
    import_forge_list(folder.path(), 64);
    let pvars = json_of(&mut run(folder.path(), "pvars halls.iso --class 500"));
    assert_eq!(pvars["instances"][1]["fields"]["Speed"], json!(2.469_135_8));
}

#[test]
fn forge_has_no_occlusion_id_for_a_fragment() {
    let level = &crate::common::levels()[0].0;
    let ids = [Kind::Tfrag, Kind::Tie].map(|kind| ForgeId::of(level, &level.of_kind(kind)[0]).occlusion_id.is_some());
    assert_eq!(ids, [false, true]);
}
