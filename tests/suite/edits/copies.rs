//! The copies that `repair` and `bake` write.

use std::fs;
use std::path::Path;

use racview::Game;
use racview::internal::disc::Source;
use racview::internal::format::bytes::LumpId;
use racview::internal::format::gameplay::Section;
use racview_pack::{Disc, wad};
use serde_json::Value;

use super::streams::decode_strictly;
use crate::analysis::walls;
use crate::common::{eventually, json_of, racview};

fn edit(command: &str, source: &Path, copy: &Path, flags: &[&str]) -> Value {
    json_of(racview().arg(command).arg(source).arg("-o").arg(copy).args(["--density", "0.05"]).args(flags))
}

#[test]
fn only_the_occlusion_of_the_chosen_level_changes_on_a_disc() {
    for (game, command) in Game::ALL.into_iter().flat_map(|game| [(game, "repair"), (game, "bake")]) {
        let folder = tempfile::tempdir().unwrap();
        let levels = [1, 2].map(|number| racview_pack::Level { number, ..walls::holed().0 }.lumps(game).unwrap());
        let (source, copy) = (folder.path().join("game.iso"), folder.path().join("copy.iso"));
        let image = Disc::new(game, levels.into()).image().unwrap();
        fs::write(&source, &image).unwrap();
        let figures = edit(command, &source, &copy, &["--level", "1"]);
        assert!(figures["before"]["holes"].as_u64().unwrap() > 0, "{figures}");
        assert!(figures["after"]["holes"] == 0, "{figures}");
        assert!(fs::read(&source).unwrap() == image);

        let (old, new, bytes) =
            (Source::open(&source).unwrap(), Source::open(&copy).unwrap(), fs::read(&copy).unwrap());
        for number in [1, 2] {
            let (old, new) = (old.read_lumps(number, None).unwrap(), new.read_lumps(number, None).unwrap());
            for (id, lump) in &new.all {
                let holds_mappings = *id == if game == Game::Rac4 { LumpId::ArtInstances } else { LumpId::Gameplay };
                let may_differ = number == 1 && (holds_mappings || matches!(id, LumpId::CoreData | LumpId::CoreIndex));
                assert!(may_differ || lump.bytes == old.bytes(*id).data(), "{game} {id}");
                if let Some(extent) = lump.stored
                    && lump.compressed
                {
                    assert!(decode_strictly(&bytes[extent.offset as usize..]) == lump.bytes);
                }
            }
            assert_eq!(old.bytes(LumpId::CoreData).len(), new.bytes(LumpId::CoreData).len());
        }
    }
}

/// A level with no occlusion and so much ground that its grid cannot fit the sectors that it has.
fn bare_level() -> racview_pack::Level {
    let mut level = crate::formats::small_level(1);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..120 {
        let corner = glam::vec3(random.f32() * 900.0, random.f32() * 900.0, 20.0);
        level.collision[0].add_mesh(&racview_pack::Mesh::cuboid(corner, corner + 1.0, 0), 0x1F);
    }
    level.occlusion = None;
    level.sections = vec![(Section::OcclusionMappings, Vec::new())];
    level
}

#[test]
fn a_level_that_outgrows_its_sectors_moves_to_the_end() {
    for (game, is_disc) in [(Game::Rac1, true), (Game::Rac3, true), (Game::Rac4, false)] {
        let folder = tempfile::tempdir().unwrap();
        let (source, copy) = (folder.path().join("source"), folder.path().join("copy"));
        let bytes = if is_disc { bare_level().image(game) } else { bare_level().file(game) }.unwrap();
        fs::write(&source, &bytes).unwrap();
        let figures = edit("bake", &source, &copy, &[]);
        let written = fs::read(&copy).unwrap();
        assert!(written.len() > bytes.len());
        assert_eq!(figures["after"]["cells"], Source::open(&copy).unwrap().load(1).unwrap().counts().occlusion_cells);
        let sectors = (written.len() / 0x800) as u32;
        assert!(!is_disc || written[0x8050..0x8058] == [sectors.to_le_bytes(), sectors.to_be_bytes()].concat());
    }
}

#[test]
fn a_maps_other_files_go_with_it_and_nothing_is_replaced_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let lumps = walls::holed().0.lumps(Game::Rac3).unwrap();
    for (name, bytes) in
        [("map.wad", lumps.container()), ("map.world", wad::compress(&lumps.gameplay)), ("map.thumb", vec![7; 9])]
    {
        fs::write(path(name), bytes).unwrap();
    }
    edit("bake", &path("map.wad"), &path("new.wad"), &[]);
    assert_eq!(fs::read(path("new.thumb")).unwrap(), [7; 9]);
    assert_eq!(json_of(racview().arg("audit").arg(path("new.wad")))["hole_count"], 0);

    let kept = fs::read(path("new.wad")).unwrap();
    for (copy, flags) in [("new.wad", &[][..]), ("map.wad", &["--force"])] {
        racview().arg("repair").arg(path("map.wad")).arg("-o").arg(path(copy)).args(flags).assert().code(1);
    }
    assert!(fs::read(path("new.wad")).unwrap() == kept);
    assert!(fs::read(path("map.wad")).unwrap() == lumps.container());
    edit("repair", &path("new.wad"), &path("same.wad"), &[]);
    edit("repair", &path("map.wad"), &path("new.wad"), &["--force"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 9);
}

#[test]
fn a_run_that_changes_nothing_gives_the_source() {
    let folder = tempfile::tempdir().unwrap();
    let (source, copy) = (folder.path().join("game.iso"), folder.path().join("copy.iso"));
    fs::write(&source, walls::sound().image(Game::Rac4).unwrap()).unwrap();
    edit("repair", &source, &copy, &[]);
    let kept = fs::read(&copy).unwrap();
    assert!(kept == fs::read(&source).unwrap());
}

#[test]
fn an_interrupted_run_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("copy.iso");
    fs::write(&copy, "old").unwrap();
    let mut running = std::process::Command::new(env!("CARGO_BIN_EXE_racview"));
    let mut running = running.args(["bake", "demo", "--force", "-o"]).arg(&copy).spawn().unwrap();
    eventually("the temporary file", || (fs::read_dir(folder.path()).unwrap().count() == 2).then_some(()));
    assert!(std::process::Command::new("kill").args(["-INT", &running.id().to_string()]).status().unwrap().success());
    assert_eq!(running.wait().unwrap().code(), Some(130));
    assert!(fs::read(&copy).unwrap() == b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
