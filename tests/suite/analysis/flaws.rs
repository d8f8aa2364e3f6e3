//! The search of the collision finds what was planted, and nothing else.

use glam::{Vec3, vec3};
use racview::Game;
use racview::internal::level::LevelCache;
use racview::internal::level::flaws::FlawKind;
use racview_pack::{Collision, Fragment, Level, Mesh, Texture};

use crate::common::{json_of, list, racview};

const CRACK: Vec3 = vec3(44.0, 26.0, 10.0);
const FLIPPED: Vec3 = vec3(26.0, 42.0, 10.0);
const MISSING: Vec3 = vec3(42.0, 42.0, 10.0);

fn tile(centre: Vec3, east: f32) -> Mesh {
    Mesh::quad([(-2.0, -2.0), (east, -2.0), (east, 2.0), (-2.0, 2.0)].map(|(x, y)| centre + vec3(x, y, 0.0)), 0)
}

/// A floor of 8 by 8 tiles, drawn whole.
pub fn yard(has_flaws: bool) -> Level {
    let mut level = Level { textures: vec![Texture::solid([90, 140, 90, 255])], ..Level::default() };
    let mut collision = Collision::default();
    for centre in (0..64_u8).map(|i| vec3(22.0 + 4.0 * f32::from(i % 8), 22.0 + 4.0 * f32::from(i / 8), 10.0)) {
        level.terrain.push(Fragment::new(tile(centre, 2.0)));
        let mut solid = tile(centre, if has_flaws && centre + 2.0 * Vec3::X == CRACK { 1.75 } else { 2.0 });
        if has_flaws && centre == FLIPPED {
            for triangle in &mut solid.triangles {
                triangle.corners.reverse();
            }
        }
        if !(has_flaws && centre == MISSING) {
            collision.add_mesh(&solid, if centre.x < 30.0 { 0x08 } else { 0x1F });
        }
    }
    Level { collision: vec![collision], ..level }
}

#[test]
fn a_sound_floor_has_only_its_rim_and_a_flawed_one_exactly_its_flaws() {
    for game in Game::ALL {
        let sound = LevelCache::new(yard(false).load(game).unwrap());
        assert_eq!(
            sound.flaws().iter().map(|flaw| (flaw.kind, flaw.size)).collect::<Vec<_>>(),
            [(FlawKind::OpenEdge, 128.0)]
        );

        let flawed = LevelCache::new(yard(true).load(game).unwrap());
        let found = flawed.flaws();
        let kinds =
            [FlawKind::Crack, FlawKind::FlippedFace, FlawKind::FloorNotSolid, FlawKind::OpenEdge, FlawKind::OpenEdge];
        assert_eq!(found.iter().map(|flaw| flaw.kind).collect::<Vec<_>>(), kinds);
        for (flaw, planted) in [(0, CRACK), (1, FLIPPED), (2, MISSING), (4, MISSING)] {
            assert!(found[flaw].position.distance(planted) < 2.9, "{:?}", found[flaw]);
        }
        assert_eq!((found[0].gap, found[1].size, found[4].size), (Some(0.25), 16.0, 16.0));
    }
}

#[test]
fn the_command_lists_them_and_can_fail_on_them() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("yard.iso"), yard(true).image(Game::Rac2).unwrap()).unwrap();
    let found = json_of(racview().current_dir(&folder).args(["collision", "yard.iso", "--only", "crack,flipped-face"]));
    assert_eq!(list(&found["flaws"]).iter().map(|flaw| &flaw["kind"]).collect::<Vec<_>>(), ["crack", "flipped-face"]);
    racview().current_dir(&folder).args(["collision", "yard.iso", "--strict"]).assert().code(1);
}

#[test]
fn a_collision_export_has_its_faces_in_every_form() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("yard.iso"), yard(false).image(Game::Rac2).unwrap()).unwrap();
    for name in ["c.json", "c.csv", "c.md"] {
        racview()
            .current_dir(&folder)
            .args(["export", "yard.iso", "--only", "collision", "-o", name])
            .assert()
            .success();
        assert!(
            std::fs::read_to_string(folder.path().join(name)).unwrap().matches("collision").count() >= 64,
            "{name}"
        );
    }
}
