//! The meshes and pictures that RAC2 and RAC3 keep outside their levels.

use glam::Vec3;
use racview::Game;
use racview::internal::format::material::Paint;
use racview::internal::level::{Kind, Level};
use racview_pack::{self, Mesh};

use super::{cube, floor, set, small_level, turning_class};
use crate::common::open_bytes;

const TOC: usize = 1001 * 0x800;

fn picture(red: u8) -> Vec<u8> {
    let mut file = vec![0; 0x420 + 64];
    set(&mut file, 0, *b"2FIP");
    set(&mut file, 8, [8, 8, 0x13]);
    set(&mut file, 0x20, [red, 0, 0, 0x80]);
    file
}

fn picture_list(red: u8) -> Vec<u8> {
    [super::bytes_of(&[1, 16, 0, 0]), picture(red)].concat()
}

/// A class with a pack's short header in place of its own. Offsets count from the start in both.
fn mesh_pack(mesh: Mesh, game: Game) -> Vec<u8> {
    let mut bytes = racview_pack::MobyClass::new(0, mesh).bytes(game).unwrap();
    bytes[..8].rotate_left(4);
    bytes
}

/// `shift` moves the global headers, as a Japanese disc does. The places are those of the North American discs.
fn load(game: Game, shift: usize) -> Level {
    let mut level = small_level(1);
    let unpainted = || Mesh::cuboid(-Vec3::ONE, Vec3::ONE, 99);
    let without_mesh = |number| racview_pack::MobyClass { lods: Vec::new(), ..turning_class(number) };
    level.moby_classes.extend([without_mesh(0), without_mesh(71), racview_pack::MobyClass::new(3412, floor(0.0))]);
    level.moby_classes.extend([4308, 87].map(|number| racview_pack::MobyClass::new(number, unpainted())));
    let mut lumps = level.lumps(game).unwrap();
    let table = bytemuck::pod_read_unaligned::<u32>(&lumps.core_index[0x1C..0x20]) as usize;
    if game == Game::Rac3 {
        for (entry, wears) in [(3, 1), (4, 1), (5, 2)] {
            set(&mut lumps.core_index, table + 0x20 * entry + 8, wears);
        }
    }
    let mut iso = racview_pack::Disc::new(game, vec![lumps]).image().unwrap();

    let [armour, ship, wrench, hull, paint] =
        if game == Game::Rac2 { [0x4F04, 0x3E24, 9, 0x48D8, 0x48F0] } else { [0x1EB4, 0x1284, 31, 0x1D60, 0x1D78] };
    let base = iso.len() / 0x800;
    let mut parts = vec![
        (armour + 4, mesh_pack(cube(), game)),
        (armour + 12, picture_list(10)),
        (armour + 4 + 16 * wrench, mesh_pack(floor(0.0), game)),
        (armour + 12 + 16 * wrench, picture_list(20)),
        (hull, racview_pack::MobyClass::new(3412, cube()).bytes(game).unwrap()),
        (paint, picture(30)),
    ];
    parts.extend((game == Game::Rac3).then(|| (0x2238, picture(40))));
    for (range, bytes) in parts {
        let sectors = [iso.len() / 0x800 - base, bytes.len().div_ceil(0x800)];
        set(&mut iso, TOC + range, sectors.map(|sectors| sectors as u32));
        iso.extend(bytes);
        iso.resize(iso.len().next_multiple_of(0x800), 0);
    }
    for at in [armour, ship] {
        set(&mut iso, TOC + at, base as u32);
    }
    if shift > 0 {
        iso.copy_within(TOC + 0x1280..TOC + 0x7500, TOC + 0x1280 + shift);
        set(&mut iso, TOC + 0x690, 0xBF0 + shift as u32);
    }
    open_bytes(iso).unwrap().load(1).unwrap()
}

/// A class's triangles, and the red of the picture that they wear.
fn look(level: &Level, class: i32) -> (usize, Option<u8>) {
    let model = &level.models[level.find_class(Kind::Moby, class).unwrap()];
    let texture = level.texture_of(model, Paint::Slot(0));
    (model.triangle_count(), texture.map(|texture| level.textures[texture].picture.rgba()[0]))
}

#[test]
fn ratchet_the_wrench_the_ship_and_clank_are_completed_from_the_disc() {
    for (game, shift) in [(Game::Rac2, 0), (Game::Rac3, 0), (Game::Rac3, 0x10)] {
        let level = load(game, shift);
        assert_eq!(racview::internal::base::problem::warnings(&level.check_everything()), [""; 0]);
        assert_eq!(
            [0, 71, 4308, 500].map(|class| look(&level, class)),
            [(12, Some(10)), (2, Some(20)), (12, Some(30)), (12, Some(200))]
        );
        // RAC2 paints every empty slot, and RAC3 whatever a class's entry says.
        let [hull, clank] = if game == Game::Rac2 { [200, 30] } else { [30, 40] };
        assert_eq!([3412, 87].map(|class| look(&level, class)), [(12, Some(hull)), (12, Some(clank))]);

        let ratchet = &level.models[level.find_class(Kind::Moby, 0).unwrap()];
        assert_eq!(ratchet.rig.as_ref().unwrap().sequences.len(), 2, "the level has his skeleton and sequences");
    }
}
