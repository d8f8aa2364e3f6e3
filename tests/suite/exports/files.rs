//! The `export` command, and the files other than scenes.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use glam::{Affine3A, Mat4};
use racview::Game;
use racview::internal::format::gameplay::placement;
use racview::internal::format::gameplay::records::moby;
use racview::internal::level::{Kind, Level, ObjectId};
use racview::internal::tools::export::{Choice, instances};
use racview::internal::view::Layer;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::reader::{File, png_hash};
use super::validator::assert_valid;
use super::{glb, options};
use crate::common::{disc, disc_file, expected, levels, list, racview};

/// A folder that holds the RAC3 disc.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        disc_file(Game::Rac3, desk.0.path());
        desk
    }

    fn export(&self, flags: &str) -> assert_cmd::assert::Assert {
        racview().current_dir(&self.0).args(["export", "rac3.iso", "--level", "2"]).args(flags.split(' ')).assert()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }
}

#[test]
fn each_flag_chooses_its_part() {
    let (desk, expected) = (Desk::new(), &expected(Game::Rac3)["levels"][1]);
    let ids = |flags: &str| {
        desk.export(&format!("{flags} -o part.GLB")).success().stdout("");
        File::new(&desk.read("part.GLB")).ids().iter().map(ObjectId::to_string).collect::<Vec<_>>()
    };
    assert_eq!(ids("--objects moby:2,tie:3,cuboid:0"), ["tie:3", "moby:2", "cuboid:0"]);
    assert_eq!(ids("--only collision"), ["collision:0", "collision:1", "collision:2"]);
    assert_eq!(ids("--only collision --chunk 1"), ["collision:1"]);
    assert_eq!(ids("--hide tfrags,shrubs,mobys").len(), expected["counts"]["ties"]);
    assert_eq!(ids(&format!("--class {} --kind tie", expected["tie_classes"][0]["class"])), ["tie:0"]);
    let probe = list(&expected["probes"]).iter().find(|probe| !probe["cell"].is_null()).unwrap();
    assert_eq!(ids(&format!("--only ties --visible-from {}", probe["camera"])).len(), list(&probe["ties"]).len());
}

#[test]
fn a_refusal_leaves_nothing_behind() {
    let desk = Desk::new();
    fs::write(desk.path("old.glb"), "glTF").unwrap();
    for (flags, status, words) in [
        ("-o old.glb --objects tie:9999", 1, "has no tie:9999"),
        ("-o old.glb --class 99999", 1, "no such class"),
        ("-o old.glb --chunk 7", 1, "no chunk 7"),
        ("-o old.glb --only sounds", 1, "nothing to export"),
        ("-o missing/new.glb", 1, "cannot write missing/new.glb"),
        ("-o rac3.iso --format glb", 1, "is the file being read"),
        ("-o old.glb --format textures", 1, "is a file"),
        ("-o new --format lumps --mission 3", 1, "no missions"),
        ("-o new.obj", 2, ".obj names no format"),
        ("-o new.glb --class 1 --objects tie:1", 2, "cannot be used with"),
    ] {
        let message = String::from_utf8(desk.export(flags).code(status).get_output().stderr.clone()).unwrap();
        assert!(message.contains(words), "{flags}: {message}");
    }
    assert_eq!((fs::read_dir(&desk.0).unwrap().count(), desk.read("old.glb")), (2, b"glTF".to_vec()));
}

#[test]
fn water_needs_no_lamp_in_a_lit_export() {
    let level = racview::internal::disc::Source::demo().unwrap().load(1).unwrap();
    let unlit = |switched: &[Layer]| -> Vec<bool> {
        let only_water = [&Layer::SCENERY[..], switched].concat();
        let file = File::new(&glb(&level, &options(Default::default(), &only_water)));
        file.gltf.materials().map(|material| material.unlit()).collect()
    };
    let liquids = level.effects.liquids.len();
    assert_ne!(liquids, 0);
    assert_eq!(unlit(&[Layer::Lighting]), vec![true; liquids]);
    assert_eq!(unlit(&[]), vec![false; liquids]);
}

#[test]
fn textures_have_their_expected_hashes() {
    let (desk, expected) = (Desk::new(), &expected(Game::Rac3)["levels"][1]);
    desk.export("--format textures -o pictures").success();
    for (table, key) in [("terrain", "tfrag_textures"), ("sky", "sky_textures")] {
        assert!(!list(&expected[key]).is_empty());
        for (index, texture) in list(&expected[key]).iter().enumerate() {
            assert_eq!(png_hash(&desk.read(&format!("pictures/{table}-{index}.png"))), texture["sha256"]);
        }
    }
    assert_eq!(fs::read_dir(desk.path("pictures")).unwrap().count(), disc(Game::Rac3).load(2).unwrap().textures.len());
}

#[test]
fn an_instance_is_at_its_offset_in_the_saved_lump() {
    let (desk, expected) = (Desk::new(), &expected(Game::Rac3)["levels"][1]);
    desk.export("--format lumps -o lumps").success();
    desk.export("--only mobys -o mobys.json").success();
    let (lump, json) =
        (desk.read("lumps/gameplay.bin"), serde_json::from_slice::<Value>(&desk.read("mobys.json")).unwrap());
    assert_eq!(list(&json["objects"]).len(), list(&expected["mobys"]).len());
    for (moby, expected) in list(&json["objects"]).iter().zip(list(&expected["mobys"])) {
        let class = &lump[moby["offset"].as_u64().unwrap() as usize + 0x28..][..4];
        assert_eq!(i32::from_le_bytes(class.try_into().unwrap()), expected["class"]);
        assert_eq!(
            [&moby["lump"], &moby["fields"]["uid"], &moby["pvar"]],
            [&json!("gameplay"), &expected["uid"], &expected["pvar"]]
        );
    }
}

#[test]
fn the_table_of_instances_gives_their_matrices_back() {
    for (level, expected) in levels() {
        let csv = instances::table(level, &Choice::default().objects(level), &Default::default()).csv().unwrap();
        let rows: Vec<BTreeMap<String, String>> =
            csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect();
        assert_eq!(rows.len(), level.scenery().len());
        for row in rows.iter().filter(|row| row["kind"] != "tfrag") {
            let triple = |prefix| ["x", "y", "z"].map(|axis| row[&format!("{prefix}{axis}")].parse::<f32>().unwrap());
            let matrix = &expected[format!("{}s", row["kind"])][row["index"].parse::<usize>().unwrap()]["matrix"];
            let matrix: Mat4 = serde_json::from_value(matrix.clone()).unwrap();
            if row["scale_x"].is_empty() {
                let [x, y, z] = [0, 1, 2].map(|axis| matrix.col(axis).normalize());
                assert!(
                    [x.dot(y), y.dot(z), z.dot(x)].iter().any(|skew| skew.abs() > 0.01),
                    "only shear has no rotation and scale"
                );
                continue;
            }
            let rebuilt = placement(triple(""), triple("rotation_"), 1.0).unwrap()
                * Affine3A::from_scale(triple("scale_").into());
            assert!(Mat4::from(rebuilt).abs_diff_eq(matrix, 2e-3), "{row:?}");
        }
    }
}

#[test]
fn an_unusable_number_costs_only_its_object() {
    let (game, sound) = (Game::Rac1, &levels()[0].0);
    let mut lumps = sound.lumps.clone();
    for (index, field, value) in [
        (0, moby::POSITION.offset(game), f32::NAN),
        (1, moby::ROOTED_DISTANCE.offset(game), f32::INFINITY),
        (2, moby::SCALE.offset(game), 0.0),
    ] {
        let span = sound.of_kind(Kind::Moby)[index].origin.span;
        lumps.all.get_mut(&span.lump).unwrap().bytes[span.offset + field.unwrap()..][..4]
            .copy_from_slice(&value.to_le_bytes());
    }
    let level = Level::from_lumps(lumps).unwrap();
    let mobys: Vec<_> = level.of_kind(Kind::Moby).iter().collect();
    let json = &instances::json(&level, &mobys, &[], &Default::default())["objects"];
    assert_eq!([&json[0]["position"], &json[0]["fields"]["position"][0]], [&Value::Null, &json!("NaN")]);
    assert_eq!(json[1]["fields"]["rooted_distance"], "inf");
    assert!(!instances::table(&level, &mobys, &Default::default()).csv().unwrap().contains("NaN"));

    let scene = glb(&level, &options(Default::default(), &[]));
    assert_eq!(File::new(&scene).ids().len(), level.scenery().len() - 1);
    assert_valid(&[("damaged".to_owned(), scene)]);
}

#[test]
fn a_class_file_exports() {
    let (level, expected) = &levels()[1];
    let desk = Desk::new();
    for kind in [Kind::Tie, Kind::Shrub, Kind::Moby] {
        let classes = list(&expected[format!("{kind}_classes")]);
        let class = classes
            .iter()
            .filter(|class| !class["mesh"].is_null())
            .max_by_key(|class| class["joints"].as_u64())
            .unwrap();
        let model = &level.models[level.find_class(kind, class["class"].as_i64().unwrap() as i32).unwrap()];
        let span = model.header.unwrap().span;
        fs::write(desk.path("class.bin"), &level.lumps.bytes(span.lump).data()[span.offset..]).unwrap();
        let flags = ["export", "class.bin", "--game", "rac1", "--kind", &kind.to_string(), "-o", "class.glb"];
        racview().current_dir(&desk.0).args(flags).assert().success();
        let file = File::new(&desk.read("class.glb"));
        assert_eq!(file.triangles(&file.objects()[0].1).len(), class["mesh"]["triangles"]);
        assert_eq!(file.gltf.skins().len(), usize::from(kind == Kind::Moby));
    }
}
