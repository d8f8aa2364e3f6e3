//! Comparing two levels gives what was changed, and only that.

use glam::Vec3;
use proptest::prelude::*;
use racview::Game;
use racview::internal::format::gameplay::records::{moby, tie};
use racview::internal::level::Kind;
use racview::internal::tools::diff::{LevelDiff, Listed};
use racview_pack::{Fields, Moby, Texture};
use serde_json::json;

use super::{seeded, walls};
use crate::common::{disc_file, fixture, json_of, racview};

#[test]
fn a_level_is_the_same_in_every_container() {
    let [zipped, gzipped] = ["map.zip", "map.wad.gz"].map(|name| fixture("containers").join(name));
    racview().args(["diff", "--strict"]).args([zipped, gzipped]).assert().success();
    let folder = tempfile::tempdir().unwrap();
    for game in Game::ALL {
        racview()
            .args(["diff", "--strict"])
            .arg(disc_file(game, folder.path()))
            .arg(fixture(&format!("discs/{game}.iso.gz")))
            .assert()
            .success();
    }
}

proptest! {
    #![proptest_config(seeded(24))]
    #[test]
    fn planted_changes_are_exactly_what_is_found(game in 0..4_usize, removed in 0..11_usize, moved in 0..10_usize, inserted in 0..7_usize) {
        let (game, old, mut new) = (Game::ALL[game], with_lasting_ids(), with_lasting_ids());
        new.ties.remove(removed);
        new.ties[moved].matrix.translation.z += 1.0;
        new.mobys.insert(inserted, Moby { fields: Fields::new().with(moby::UID, 77), ..Moby::new(500, Vec3::splat(60.0)) });
        let diff = LevelDiff::new(&old.load(game).unwrap(), &new.load(game).unwrap());

        prop_assert_eq!(&diff.added, &[Listed { kind: Kind::Moby, index: inserted }]);
        prop_assert_eq!(&diff.removed, &[Listed { kind: Kind::Tie, index: removed }]);
        let changed: Vec<_> = diff.changed.iter().map(|own| (own.kind, own.index, own.old_index)).collect();
        prop_assert_eq!(changed, [(Kind::Tie, moved, moved + usize::from(moved >= removed))]);
    }
}

/// The writer numbers instances by their position, which a map's editor does not.
fn with_lasting_ids() -> racview_pack::Level {
    let mut level = walls::sound();
    for (id, own) in (0..).zip(&mut level.mobys) {
        own.fields = Fields::new().with(moby::UID, id);
    }
    for (id, own) in (0..).zip(&mut level.ties) {
        own.fields = Fields::new().with(tie::OCCLUSION_ID, id).with(tie::UID, 3 * id);
    }
    level
}

#[test]
fn renumbered_bits_are_no_change_and_a_hole_is_one() {
    let mut renumbered = walls::sound();
    let bits = renumbered
        .terrain
        .iter_mut()
        .map(|own| &mut own.bit)
        .chain(renumbered.ties.iter_mut().map(|own| &mut own.bit))
        .chain(renumbered.mobys.iter_mut().map(|own| &mut own.bit));
    for bit in bits.flatten() {
        *bit += 8;
    }
    for (_, mask) in renumbered.occlusion.iter_mut().flat_map(|occlusion| &mut occlusion.cells) {
        mask.0.rotate_right(1);
    }
    let sound = walls::sound().load(Game::Rac3).unwrap();
    assert!(LevelDiff::new(&sound, &renumbered.load(Game::Rac3).unwrap()).is_empty());

    let (holed, holes) = walls::holed();
    let cells: std::collections::HashSet<_> = holes.iter().map(|(cell, _)| *cell).collect();
    assert_eq!(LevelDiff::new(&sound, &holed.load(Game::Rac3).unwrap()).occlusion.cells_changed, cells.len());
}

#[test]
fn the_command_has_its_promised_keys_and_sees_assets_and_settings() {
    let (folder, mut new) = (tempfile::tempdir().unwrap(), walls::sound());
    new.mobys[1].position.x += 1.0;
    new.textures[2] = Texture::solid([1, 2, 3, 255]);
    new.settings.background = [9, 9, 9];
    for (name, level) in [("old.iso", walls::sound()), ("new.iso", new)] {
        std::fs::write(folder.path().join(name), level.image(Game::Rac4).unwrap()).unwrap();
    }
    let diff = json_of(racview().current_dir(&folder).args(["diff", "old.iso", "new.iso", "--level", "0"]));
    let changed = &diff["changed"][0];
    assert_eq!(
        [&changed["kind"], &changed["index"], &changed["old_index"], &changed["fields"]],
        [&json!("moby"), &json!(1), &json!(1), &json!(["position"])]
    );
    assert_eq!(
        [&diff["added"], &diff["removed"], &diff["occlusion"]["cells_changed"]],
        [&json!([]), &json!([]), &json!(0)]
    );
    assert!(diff["assets"].to_string().contains("texture"), "{diff}");
    assert!(diff["settings"].to_string().contains("background"), "{diff}");
    racview().current_dir(&folder).args(["diff", "old.iso", "new.iso", "--strict"]).assert().code(1);
}
