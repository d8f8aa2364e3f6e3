//! The baker, on a yard that one wall cuts in two.

use glam::{Affine3A, Vec3, ivec3, vec3};
use racview::internal::tools::audit::RayOptions;
use racview::{Game, OutsideRule};
use racview_pack::{self, Fragment, Mesh, Texture, Tie, TieClass};

use super::load;

#[test]
fn a_wall_hides_the_far_side_even_when_bits_are_shared() {
    for (game, per_side) in [(Game::Rac1, 20), (Game::Rac4, 700)] {
        let place = |i: usize| {
            vec3(if i < per_side { 4.0 } else { 44.0 } + (i % 4) as f32, 10.0 + (i % per_side) as f32 / 30.0, 1.0)
        };
        let mut level = racview_pack::Level {
            textures: vec![Texture::solid([255; 4])],
            terrain: vec![Fragment::new(Mesh::cuboid(vec3(26.0, -10.0, -20.0), vec3(27.0, 50.0, 40.0), 0))],
            tie_classes: vec![TieClass::new(1, Mesh::cuboid(Vec3::ZERO, Vec3::splat(0.02), 0))],
            ties: (0..2 * per_side).map(|i| Tie::new(1, Affine3A::from_translation(place(i)))).collect(),
            ..Default::default()
        };
        let cells: Vec<_> = (2..9).flat_map(|y| [ivec3(1, y, 0), ivec3(3, y, 0), ivec3(11, y, 0)]).collect();
        level.bake(game, &cells, RayOptions { seed: 0, density: Some(1.0) }).unwrap();
        let level = load(&level, game);
        let visible = |x: f32| level.visible_from([x, 18.0, 2.0], OutsideRule::All);
        let (near, far) = (visible(14.0), visible(46.0));
        assert_eq!((near.tfrags, far.tfrags), (vec![0], vec![0]));
        assert!(near.ties.len() > per_side * 9 / 10, "{game}");
        assert!(near.ties.iter().all(|&tie| tie < per_side), "{game}");
        assert!(far.ties.len() > per_side * 9 / 10, "{game}");
        assert!(far.ties.iter().all(|&tie| tie >= per_side), "{game}");
        assert!(
            level
                .scenery()
                .iter()
                .all(|object| usize::from(object.bit()) < racview::internal::tools::repair::bake::BITS)
        );
    }
}
