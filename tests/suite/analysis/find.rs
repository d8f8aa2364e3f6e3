//! Searching a disc.

use glam::{Mat4, Vec3};
use racview::Game;
use racview::internal::base::progress::Progress;
use racview::internal::level::Kind;
use racview::internal::tools::search::placements::find;
use racview_pack::{self, Moby};
use serde_json::{Value, json};

use super::said;
use crate::common::{disc, disc_file, expected, json_of, list, racview};

#[test]
fn every_instance_of_every_level_and_mission_is_found() {
    for game in Game::ALL {
        let mut wanted = Vec::new();
        for level in list(&expected(game)["levels"]) {
            let own =
                [Kind::Tie, Kind::Shrub, Kind::Moby].map(|kind| (kind, &Value::Null, 0, &level[format!("{kind}s")]));
            let missions = level["missions"].as_array().into_iter().flatten();
            let missions = missions
                .map(|mission| (Kind::Moby, &mission["number"], list(&level["mobys"]).len(), &mission["mobys"]));
            for (kind, mission, first, objects) in own.into_iter().chain(missions) {
                wanted.extend((first..).zip(list(objects)).map(|(index, object)| {
                    let matrix: Mat4 = serde_json::from_value(object["matrix"].clone()).unwrap();
                    (json!([level["number"], mission, kind, index, object["class"]]), matrix.w_axis.truncate())
                }));
            }
        }
        let source = disc(game);
        let numbers: Vec<_> = source.levels().iter().map(|level| level.number).collect();
        let found = find(&source, &numbers, |_, _| true, &Progress::default()).unwrap();
        assert_eq!((found.placements.len(), found.problems.len()), (wanted.len(), 0));
        assert_eq!(found.placements.iter().any(|found| found.mission.is_some()), game == Game::Rac4);
        for (found, (names, position)) in found.placements.iter().zip(wanted) {
            assert_eq!(json!([found.level, found.mission, found.id.kind, found.id.index, found.class]), names);
            assert!(found.position.abs_diff_eq(position, 2e-3), "{found:?}");
        }
    }
}

#[test]
fn a_level_with_no_usable_core_is_still_searched() {
    let level = racview_pack::Level {
        mobys: vec![Moby::new(500, Vec3::new(1.0, f32::NAN, f32::NEG_INFINITY))],
        ..Default::default()
    };
    let mut image = level.image(Game::Rac2).unwrap();
    let core =
        level.load(Game::Rac2).unwrap().lumps.all[&racview::internal::format::bytes::LumpId::CoreData].stored.unwrap();
    image[core.offset as usize..][..core.len as usize].fill(0xEE);
    let source = crate::common::open_bytes(image).unwrap();
    assert!(source.load(0).is_err());
    let found = find(&source, &[0, 7], |_, class| class == 500, &Progress::default()).unwrap();
    assert_eq!(found.json(&source, &Default::default())[0]["position"], json!([1.0, "NaN", "-inf"]));
    assert_eq!((found.by_level(), found.levels_read, found.problems.len()), (vec![(0, 1)], 1, 1));
}

#[test]
fn names_given_on_the_command_line_appear_in_every_command() {
    let folder = tempfile::tempdir().unwrap();
    let (expected, _) = (expected(Game::Rac2), disc_file(Game::Rac2, folder.path()));
    let class = expected["levels"][1]["mobys"][6]["class"].as_i64().unwrap();
    let mobys = list(&expected["levels"]).iter().flat_map(|level| list(&level["mobys"]));
    let count = mobys.filter(|moby| moby["class"] == class).count();
    let command = |flags: &str| {
        let mut command = racview();
        command.current_dir(&folder).env("RACVIEW_CONFIG_DIR", "settings").args(flags.split(' '));
        command
    };
    let output = |flags: &str| said(command(flags).assert().success());
    assert!(said(command("find rac2.iso --name crate").assert().code(1)).1.contains("racview names"));
    output(&format!("names set {class} =Crate|<b> --game RAC2"));

    let found = json_of(&mut command(&format!("find rac2.iso --class {class:#x}")));
    assert_eq!(
        (list(&found).len(), &found[0]["name"], &found[0]["class"]),
        (count, &json!("=Crate|<b>"), &json!(class))
    );
    assert_eq!(json_of(&mut command("find rac2.iso --name CRATE")), found);
    assert_eq!(json_of(&mut command(&format!("find rac2.iso --class {class} --kind Tie"))), json!([]));
    assert_eq!(output("find rac2.iso --name crate --format csv").0.matches(",'=Crate|<b>,").count(), count);
    assert_eq!(output("find rac2.iso --name crate --format markdown").0.matches(r"| =Crate\|\<b\> |").count(), count);
    assert!(output("find rac2.iso --name crate").1.starts_with(&format!("{count} placements")));
    assert!(output("audit rac2.iso --level 1 --no-rays").0.contains("=Crate|<b>"));
    assert_eq!(json_of(&mut command("audit rac2.iso --level 1 --no-rays"))["class_names"]["moby:6"], "=Crate|<b>");
    output("export rac2.iso --level 1 --objects moby:6 -o one.glb");
    let scene = gltf::Gltf::from_slice(&std::fs::read(folder.path().join("one.glb")).unwrap()).unwrap();
    assert!(scene.nodes().any(|node| node.name() == Some("moby:6 =Crate|<b>")));
    command("find rac2.iso").assert().code(2);
    command("find rac2.iso --class 1 --level 9").assert().code(1);
}
