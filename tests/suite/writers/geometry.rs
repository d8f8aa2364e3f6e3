//! Terrain, ties, shrubs, mobys, the sky and their textures.

use glam::{Affine3A, Vec2, Vec3};
use racview::Game;
use racview::internal::format::material::{Blend, Material, Paint};
use racview::internal::format::mesh as read;
use racview::internal::format::shrub::Billboard;
use racview::internal::level::{Kind, Level, TextureTable};
use racview_pack::{
    self, Fragment, Joint, Mesh, Moby, MobyClass, Shell, Shrub, ShrubClass, Texture, Tie, TieClass, Vertex,
};

use super::{for_all_games, load, point, sheet, textures};

/// Holds that a mesh came back triangle for triangle, and gives each corner before and after.
fn same_triangles(
    written: &Mesh,
    found: &read::Mesh,
    same_material: impl Fn(Material, Material) -> bool,
) -> Vec<(Vertex, read::Vertex)> {
    assert_eq!(found.triangle_count(), written.triangles.len());
    let found: Vec<_> = found.triangles().collect();
    let mut pairs = Vec::new();
    for triangle in &written.triangles {
        let turned = found
            .iter()
            .flat_map(|&(material, [a, b, c])| [[a, b, c], [b, c, a], [c, a, b]].map(|turn| (material, turn)));
        let is_close = |(a, b): (&Vertex, &&read::Vertex)| a.position.abs_diff_eq(b.position, 2e-3);
        let mut matching = turned.filter(|(_, corners)| triangle.corners.iter().zip(corners).all(is_close));
        let (material, corners) = matching.next().expect("a triangle is missing, or its winding changed");
        assert!(same_material(triangle.material, material), "{:?} became {material:?}", triangle.material);
        pairs.extend(triangle.corners.into_iter().zip(corners.map(|corner| *corner)));
    }
    assert!(pairs.iter().all(|(before, after)| before.uv.abs_diff_eq(after.uv, 1e-3)));
    pairs
}

fn pixels(level: &Level, texture: Option<usize>) -> Vec<u8> {
    level.textures[texture.unwrap()].picture.rgba()
}

fn same_mesh(
    written: &racview_pack::Level,
    mesh: &Mesh,
    level: &Level,
    model: usize,
    found: &read::Mesh,
) -> Vec<(Vertex, read::Vertex)> {
    same_triangles(mesh, found, |before, after| match before.paint {
        Paint::Slot(texture) => {
            (before.clamp, before.blend) == (after.clamp, after.blend)
                && pixels(level, level.texture_of(&level.models[model], after.paint))
                    == written.textures[usize::from(texture)].pixels.as_flattened()
        }
        paint => paint == after.paint,
    })
}

#[test]
fn terrain_keeps_three_details_with_their_colours_and_normals() {
    for_all_games(8, |game, rng| {
        let mut mesh = |side| sheet(rng, side, |rng, vertex| vertex.colour = [0; 3].map(|_| 8 * rng.u8(..32)));
        let (low, middle) = (mesh(2), mesh(3));
        let high = [low.clone(), mesh(6)].into_iter().collect();
        let fragment = Fragment { lods: vec![high, middle, low], ..Fragment::default() };
        let written = racview_pack::Level { textures: textures(rng), terrain: vec![fragment], ..Default::default() };
        let level = load(&written, game);
        for (mesh, found) in written.terrain[0].lods.iter().zip(&level.models[0].lods) {
            for (before, after) in same_mesh(&written, mesh, &level, 0, found) {
                assert_eq!(level.vertex_colour(&level.objects[0], &after), before.colour);
                assert!(before.normal.dot(after.normal) > 0.999);
            }
        }
    });
}

#[test]
fn a_large_mesh_splits_into_fragments_that_fit() {
    for_all_games(1, |game, rng| {
        let terrain = Fragment::split(sheet(rng, 24, |_, _| ()));
        let counts =
            load(&racview_pack::Level { textures: textures(rng), terrain, ..Default::default() }, game).counts();
        assert_eq!(counts.placed_triangles, 2 * 24 * 24);
        assert!((5..=16).contains(&counts.tfrags));
    });
}

#[test]
fn ties_keep_their_details_blend_modes_glow_and_colours() {
    for_all_games(6, |game, rng| {
        let blends = [Blend::Alpha, Blend::Opaque, Blend::Add(0x80), Blend::Add(0x30), Blend::AddByAlpha];
        let first = rng.usize(..5);
        let mut mesh = |side| {
            let dress = |rng: &mut fastrand::Rng, vertex: &mut Vertex| {
                vertex.glows = rng.u8(..8) == 0;
                vertex.morph = if rng.bool() { Vec3::ZERO } else { point(rng, 0.2) };
            };
            sheet(rng, side, dress).with_materials(|material| {
                if let (Paint::Slot(texture), true) = (material.paint, game != Game::Rac1) {
                    material.blend = blends[(first + usize::from(texture)) % 5];
                }
            })
        };
        let class = TieClass {
            number: 7,
            lods: vec![mesh(5), mesh(3), mesh(1)],
            glow: Some([9, 99, 199]),
            ..Default::default()
        };
        let slots = class.light_slots(game);
        let ambient: Vec<_> = slots.iter().map(|_| [0; 3].map(|_| 8 * rng.u8(..30))).collect();
        let ties = vec![Tie { ambient: ambient.clone(), ..Tie::new(7, Affine3A::IDENTITY) }];
        let written =
            racview_pack::Level { textures: textures(rng), tie_classes: vec![class], ties, ..Default::default() };
        let level = load(&written, game);
        for (mesh, found) in written.tie_classes[0].lods.iter().zip(&level.models[0].lods) {
            for (before, after) in same_mesh(&written, mesh, &level, 0, found) {
                let own = || ambient[slots.iter().position(|slot| slot.position == before.position).unwrap()];
                let expected = if before.glows && game != Game::Rac1 { [9, 99, 199] } else { own() };
                assert_eq!(level.vertex_colour(&level.objects[0], &after), expected);
            }
        }
    });
}

#[test]
fn a_tie_with_more_vertices_than_light_slots_blends_them() {
    for_all_games(1, |game, rng| {
        let class = TieClass::new(1, sheet(rng, 30, |_, vertex| vertex.normal = Vec3::Z));
        let ramp = |position: Vec3| 20.0 + 7.0 * position.x;
        let ambient = class.light_slots(game).iter().map(|slot| [ramp(slot.position) as u8; 3]).collect();
        let ties = vec![Tie { ambient, ..Tie::new(1, Affine3A::IDENTITY) }];
        let level = load(
            &racview_pack::Level { textures: textures(rng), tie_classes: vec![class], ties, ..Default::default() },
            game,
        );
        let vertices = &level.models[0].lods[0].vertices;
        for vertex in vertices {
            let error = f32::from(level.vertex_colour(&level.objects[0], vertex)[0]) - ramp(vertex.position);
            assert!(error.abs() < game.pick([30.0, 13.0, 13.0, 13.0]), "{game}: {error}");
        }
        let patterns: std::collections::HashSet<_> =
            vertices.iter().map(|vertex| vertex.light.map(|entry| entry == vertex.light[0])).collect();
        assert!(patterns.len() >= game.pick([1, 4, 4, 4]));
    });
}

#[test]
fn shrubs_keep_their_mesh_and_billboard() {
    for_all_games(6, |game, rng| {
        let (billboard, side) =
            (Billboard { distance: 40.0, width: 3.0, height: 5.0, lower_edge: -0.5 }, rng.usize(1..8));
        let picture = textures(rng).remove(3);
        let class = ShrubClass {
            billboard: Some((billboard, picture.clone())),
            ..ShrubClass::new(3, sheet(rng, side, |_, _| ()))
        };
        let shrubs = vec![Shrub { ambient: [10, 20, 30], ..Shrub::new(3, Affine3A::IDENTITY) }];
        let written =
            racview_pack::Level { textures: textures(rng), shrub_classes: vec![class], shrubs, ..Default::default() };
        let level = load(&written, game);
        for (before, after) in same_mesh(&written, &written.shrub_classes[0].mesh, &level, 0, &level.models[0].lods[0])
        {
            assert!(before.normal.dot(after.normal) > 0.9);
            assert_eq!(level.vertex_colour(&level.objects[0], &after), [10, 20, 30]);
        }
        let (found, texture) = level.models[0].billboard.unwrap();
        assert_eq!((found, pixels(&level, Some(texture))), (billboard, picture.pixels.into_flattened()));
    });
}

#[test]
fn mobys_keep_every_list_with_skins_and_glow() {
    for_all_games(8, |game, rng| {
        let (older_form, stashed, gadget) = (rng.bool(), rng.bool(), rng.bool());
        let mut mesh = |side| {
            sheet(rng, side, |rng, vertex| {
                let weights = [[256, 0, 0], [200, 56, 0], [130, 100, 26]][rng.usize(..3)];
                let joints = rng.choose_multiple(0..40u8, 3);
                vertex.skin = [0, 1, 2].map(|i| (joints[i], weights[i]));
                vertex.glows = vertex.position.y < 1.5;
            })
        };
        let mut paints = [Paint::Chrome, Paint::Glass].into_iter().cycle();
        let metal = mesh(3).with_materials(|material| material.paint = paints.next().unwrap());
        let is_wide = game == Game::Rac1 || (game == Game::Rac2 && older_form);
        let plain = mesh(2).with_materials(|material| material.paint = Paint::Plain);
        let class = MobyClass {
            number: 500,
            lods: [mesh(18), plain, mesh(1)][..game.pick([2, 2, 3, 3])].to_vec(),
            metal: metal.with_vertices(|vertex| (vertex.uv, vertex.glows) = (Vec2::ZERO, false)),
            bangles: if is_wide {
                Vec::new()
            } else {
                vec![[mesh(2), mesh(1)], Default::default(), [mesh(3), Mesh::default()]]
            },
            glow: Some([1, 2, 3]),
            joints: vec![Joint::default(); 40],
            older_form,
            stashed,
            gadget,
            ..Default::default()
        };
        let mobys = vec![Moby::new(500, Vec3::ZERO)];
        let written =
            racview_pack::Level { textures: textures(rng), moby_classes: vec![class], mobys, ..Default::default() };
        let level = load(&written, game);
        let (class, model) = (&written.moby_classes[0], &level.models[0]);
        assert_eq!(
            model.bangles.iter().map(|bangle| bangle.number).collect::<Vec<_>>(),
            if is_wide { vec![] } else { vec![0, 2] }
        );
        let bangles =
            model.bangles.iter().flat_map(|found| class.bangles[found.number].iter().zip([&found.high, &found.low]));
        for (mesh, found) in class.lods.iter().zip(&model.lods).chain([(&class.metal, &model.metal)]).chain(bangles) {
            for corners in same_mesh(&written, mesh, &level, 0, found).chunks(3) {
                // RAC2's wide tables have no way to mark a glow.
                let glows = corners.iter().all(|(before, _)| before.glows) && !(game == Game::Rac2 && older_form);
                for (before, after) in corners {
                    let skin = before.skin.map(|(joint, weight)| (if weight == 0 { 0 } else { joint }, weight));
                    assert_eq!([0, 1, 2].map(|i| (after.joints[i], after.weights[i])), skin);
                    assert_eq!(after.light[0] == 1, glows);
                    assert!(before.normal.dot(after.normal) > 0.999);
                }
            }
        }
    });
}

#[test]
fn the_sky_keeps_its_shells_colours_and_turning() {
    for_all_games(4, |game, rng| {
        let mut mesh =
            || sheet(rng, 7, |rng, vertex| (vertex.colour, vertex.alpha) = ([rng.u8(..), 2, 3], rng.u8(..=128)));
        let dome = mesh()
            .with_materials(|material| material.paint = Paint::Plain)
            .with_vertices(|vertex| vertex.uv = Vec2::ZERO);
        let clouds = Shell { mesh: mesh(), bloom: true, angles: point(rng, 3.0), spin: point(rng, 0.01) };
        let sky = vec![Shell { mesh: dome, ..Default::default() }, clouds];
        let written = racview_pack::Level { number: 2, textures: textures(rng), sky, ..Default::default() };
        let level = load(&written, game);
        for (before, after) in
            same_triangles(&written.sky[0].mesh, &level.sky[0].mesh, |_, after| after.paint == Paint::Plain)
        {
            assert_eq!(after.light, [before.colour[0], 2, 3, before.alpha].map(u16::from));
        }
        let same_material = |before: Material, after: Material| {
            let (Paint::Slot(texture), Paint::Slot(slot)) = (before.paint, after.paint) else { return false };
            (after.blend == Blend::AddByAlpha) == (game >= Game::Rac3)
                && pixels(&level, level.sky_textures[usize::from(slot)])
                    == written.textures[usize::from(texture)].pixels.as_flattened()
        };
        let corners = same_triangles(&written.sky[1].mesh, &level.sky[1].mesh, same_material);
        assert!(corners.iter().all(|(before, after)| after.light[3] == u16::from(before.alpha)));
        let turning = [written.sky[1].angles, written.sky[1].spin]
            .map(|angles| if game >= Game::Rac3 { angles } else { Vec3::ZERO });
        assert!(level.sky[1].angles.abs_diff_eq(turning[0], 1e-4));
        assert!(level.sky[1].spin.abs_diff_eq(turning[1], 1e-4));
    });
}

#[test]
fn environment_maps_and_effects_survive_a_cut_to_256_colours() {
    for game in Game::ALL {
        let ramp = |side| Texture::from_fn(side, side, |x, y| [x as u8, y as u8, side as u8, 255]);
        let written = racview_pack::Level {
            chrome_map: Some(ramp(128)),
            glass_map: Some(ramp(64)),
            effect_textures: vec![ramp(32)],
            ..Default::default()
        };
        let level = load(&written, game);
        for (table, side) in [(TextureTable::Chrome, 128), (TextureTable::Glass, 64), (TextureTable::Effect, 32)] {
            let found = pixels(&level, level.find_texture(table, 0));
            let worst = found.iter().zip(ramp(side).pixels.as_flattened()).map(|(a, b)| a.abs_diff(*b)).max();
            assert!(worst.unwrap() <= 8, "{game} {table}: {worst:?}");
        }
    }
}

#[test]
fn a_texture_that_the_level_lacks_is_an_empty_slot() {
    for game in Game::ALL {
        let moby_classes = vec![
            MobyClass::new(1, Mesh::cuboid(Vec3::ZERO, Vec3::ONE, 9)),
            MobyClass { number: 2, ..Default::default() },
        ];
        let mobys = [1, 2].map(|class| Moby::new(class, Vec3::ONE)).into();
        let level = load(&racview_pack::Level { moby_classes, mobys, ..Default::default() }, game);
        assert_eq!(level.of_kind(Kind::Moby).iter().map(|moby| moby.triangles).collect::<Vec<_>>(), [12, 0]);
        assert_eq!(level.texture_of(&level.models[0], Paint::Slot(0)), None);
    }
}

#[test]
fn what_does_not_fit_is_refused_by_name() {
    let terrain = vec![Fragment::new(Mesh::cuboid(Vec3::ZERO, Vec3::splat(100.0), 0))];
    let error = racview_pack::Level { terrain, ..Default::default() }.image(Game::Rac1).unwrap_err();
    assert_eq!(format!("{error:#}"), "fragment 0: a position is out of the format's range");
}
