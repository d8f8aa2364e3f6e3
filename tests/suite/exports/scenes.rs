//! Exported scenes against the values that an independent unpacker got from the discs, and against the level.

use std::collections::BTreeMap;

use glam::{Affine3A, Mat3, Mat4, Quat, Vec3};
use gltf::material::AlphaMode;
use gltf::texture::WrappingMode;
use proptest::prelude::*;
use racview::internal::base::progress::Progress;
use racview::internal::disc::Source;
use racview::internal::format::animation::JointKey;
use racview::internal::format::mesh::{Bounds, triangle_area};
use racview::internal::level::{Bangles, Kind, Level, Object, ObjectId};
use racview::internal::tools::export::Subject;
use racview::internal::tools::export::gltf::{Options, Scene, axes};
use racview::internal::view::Layer;
use racview::{Game, OutsideRule};
use racview_pack::{self, Frame, Joint, Moby, MobyClass, Sequence};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::reader::{File, Triangle, extras};
use super::validator::assert_valid;
use super::{glb, options};
use crate::analysis::seeded;
use crate::common::{levels, list};

fn typed<T: DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

fn tally(keys: impl IntoIterator<Item = (String, u64)>) -> BTreeMap<String, u64> {
    let mut counts = BTreeMap::new();
    for (key, count) in keys {
        *counts.entry(key).or_default() += count;
    }
    counts
}

fn area(triangles: &[Triangle]) -> f32 {
    triangles.iter().map(|triangle| triangle_area(triangle.corners)).sum()
}

fn mean(triangles: &[Triangle], value: impl Fn(&Triangle) -> Vec3) -> Vec3 {
    triangles.iter().map(|triangle| value(triangle) * triangle_area(triangle.corners)).sum::<Vec3>() / area(triangles)
}

/// An object's entry, the entry that has its mesh, and the textures that the mesh's slots name.
fn entries(expected: &Value, id: ObjectId) -> [&Value; 3] {
    let own = &expected[format!("{}s", id.kind)][id.index];
    if id.kind == Kind::Tfrag {
        return [own, own, &expected["tfrag_textures"]];
    }
    let class =
        list(&expected[format!("{}_classes", id.kind)]).iter().find(|class| class["class"] == own["class"]).unwrap();
    [own, class, &class["textures"]]
}

/// Undoes the expected placement, so that only a right one leaves the class's own mesh.
fn in_class_space<'a>(mut triangles: Vec<Triangle<'a>>, own: &Value) -> Vec<Triangle<'a>> {
    let inverse = own.get("matrix").map_or(Mat4::IDENTITY, typed).inverse();
    for triangle in triangles.iter_mut() {
        triangle.corners = triangle.corners.map(|at| inverse.transform_point3(at));
    }
    triangles
}

#[test]
fn every_object_has_its_expected_triangles_place_and_textures() {
    let (mut sheared, mut mirrored) = (0, 0);
    for (level, expected) in levels() {
        let file = File::new(&glb(level, &options(Subject::Level, &[Layer::Poses])));
        assert_eq!(file.ids(), level.scenery().iter().map(|object| object.id).collect::<Vec<_>>());
        let mut total = 0;
        for (id, node) in file.objects() {
            let (place, [own, class, textures]) =
                (format!("{} {} {id}", level.game(), level.number()), entries(expected, id));
            assert_eq!(extras(&node).unwrap(), json!({ "kind": id.kind, "index": id.index, "class": own["class"] }));
            let (triangles, mesh) = (in_class_space(file.triangles(&node), own), &class["mesh"]);
            assert_eq!(triangles.len() as u64, mesh["triangles"].as_u64().unwrap_or(0), "{place}");
            if triangles.is_empty() {
                continue;
            }
            total += triangles.len();
            sheared += usize::from(node.mesh().is_none());
            mirrored += usize::from(node.transform().decomposed().2.iter().product::<f32>() < 0.0);
            let bounds = Bounds::of(triangles.iter().flat_map(|triangle| triangle.corners));
            let centroid = mean(&triangles, |triangle| triangle.corners.iter().sum::<Vec3>() / 3.0);
            for (key, actual) in [("min", bounds.min), ("max", bounds.max), ("centroid", centroid)] {
                assert!(actual.abs_diff_eq(typed(&mesh[key]), 3e-3), "{place}: {key} is {actual}, not {}", mesh[key]);
            }
            assert!((area(&triangles) / typed::<f32>(&mesh["area"]) - 1.0).abs() < 2e-3, "{place}");
            let uv = mean(&triangles, |triangle| triangle.uvs.iter().sum::<glam::Vec2>().extend(0.0) / 3.0);
            assert!(uv.truncate().abs_diff_eq(typed(&mesh["uv_centroid"]), 3e-3), "{place}");

            let worn =
                || triangles.iter().map(|triangle| triangle.material.pbr_metallic_roughness().base_color_texture());
            let hashes = worn().map(|info| {
                info.map_or(String::new(), |info| file.image_hashes[info.texture().source().index()].clone())
            });
            let hash_of =
                |slot: &str| slot.parse().map_or(String::new(), |slot: usize| typed(&textures[slot]["sha256"]));
            let by_texture = typed::<BTreeMap<String, u64>>(&mesh["by_texture"]);
            assert_eq!(
                tally(hashes.map(|hash| (hash, 1))),
                tally(by_texture.iter().map(|(slot, &count)| (hash_of(slot), count))),
                "{place}"
            );
            let letter = |mode| if mode == WrappingMode::ClampToEdge { 'c' } else { 'r' };
            let samplers = worn().flatten().map(|info| info.texture().sampler());
            let wraps =
                samplers.map(|sampler| (String::from_iter([sampler.wrap_s(), sampler.wrap_t()].map(letter)), 1));
            // An untextured face has a wrap mode on the disc, but no sampler to carry it.
            assert!(by_texture.contains_key("-1") || json!(tally(wraps)) == class["by_wrap"], "{place}");
        }
        assert_eq!(total, expected["counts"]["placed_triangles"]);
        assert!(file.gltf.meshes().len() <= level.models.len(), "instances share meshes");
    }
    assert!(sheared > 0, "{sheared} sheared, {mirrored} mirrored");
    assert!(mirrored > 0, "{sheared} sheared, {mirrored} mirrored");
}

#[test]
fn materials_blend_only_where_their_texture_has_alpha() {
    let mut see_through = 0;
    for (level, _) in levels() {
        let file = File::new(&glb(level, &Options::default()));
        for material in file.gltf.materials() {
            let texture = level.textures.iter().find(|texture| Some(&*texture.name()) == material.name());
            let has_alpha = texture.is_some_and(|texture| texture.picture.rgba().chunks(4).any(|texel| texel[3] < 255));
            assert_eq!(material.alpha_mode() != AlphaMode::Opaque, has_alpha);
            assert!(material.double_sided());
            see_through += usize::from(has_alpha);
        }
    }
    assert!(see_through > 0);
}

#[test]
fn baked_colours_are_the_expected_ones() {
    let (level, expected) = &levels()[1];
    let (file, mut compared) = (File::new(&glb(level, &options(Subject::Level, &[Layer::Lighting, Layer::Poses]))), 0);
    for (id, node) in file.objects() {
        let (object, own) = (level.object(id).unwrap(), entries(expected, id)[0]);
        let Some(model) = level.mesh_model(object) else { continue };
        // glTF has no colour brighter than the texture.
        if model.lods[0]
            .vertices
            .iter()
            .flat_map(|vertex| level.vertex_colour(object, vertex))
            .all(|channel| channel <= 128)
        {
            let triangles = in_class_space(file.triangles(&node), own);
            assert!(
                (mean(&triangles, |triangle| triangle.colour) * 128.0).abs_diff_eq(typed(&own["lit_rgb"]), 1.5),
                "{id}"
            );
            assert!(triangles.iter().all(|triangle| triangle.material.unlit()));
            compared += 1;
        }
    }
    assert!(compared > 10, "{compared}");
}

#[track_caller]
fn assert_posed(file: &File, level: &Level, object: &Object, skin: &[Affine3A], tolerance: f32) {
    let meshes = level.mesh_model(object).unwrap().meshes(Bangles::default());
    let posed = meshes.flat_map(|mesh| mesh.triangles()).map(|(_, corners)| corners.map(|corner| corner.posed(skin)));
    let expected: Vec<Vec3> =
        posed.map(|corners| object.matrix.transform_point3(corners.iter().sum::<Vec3>() / 3.0)).collect();
    let triangles = file.triangles(&file.objects().into_iter().find(|(id, _)| *id == object.id).unwrap().1);
    assert_eq!(triangles.len(), expected.len());
    for (triangle, expected) in triangles.iter().zip(expected) {
        let actual = triangle.corners.iter().sum::<Vec3>() / 3.0;
        assert!(actual.abs_diff_eq(expected, tolerance), "{}: {actual}, expected {expected}", object.id);
    }
}

/// Two arms of three joints: the middle one has a scale of its own and the last a turned bind pose. One sequence
/// loops and one holds. If the arm `unfolds`, sequence 0 starts too small to serve as the rest pose.
fn arms(game: Game, unfolds: bool) -> Level {
    let turn = Quat::from_rotation_x(0.5);
    let tip = Joint { parent: Some(1), bind: Affine3A::from_rotation_translation(turn, Vec3::Z * 2.0) };
    let limb = |joint: u8| {
        let foot = Vec3::Z * f32::from(joint);
        racview_pack::Mesh::cuboid(foot - 0.2, foot + Vec3::new(0.2, 0.3, 0.8), 0)
            .with_vertices(|vertex| vertex.skin = racview_pack::Vertex::rigid(joint))
    };
    let frame = |ticks, bend: f32, size: f32| {
        let rotation = Quat::from_axis_angle(Vec3::new(1.0, 2.0, 3.0).normalize(), bend);
        let plain = JointKey { rotation, translation: Vec3::Z, scale: Vec3::ONE, own_scale: Vec3::ONE };
        let root = JointKey { translation: Vec3::Y * bend, scale: Vec3::new(1.0, 1.25, 1.5) * size, ..plain };
        Frame { ticks, key: vec![root, JointKey { own_scale: Vec3::new(2.0, 1.5 + bend, 0.5), ..plain }, plain] }
    };
    let sequences = [
        vec![frame(10, 0.2, if unfolds { 0.1 } else { 1.0 }), frame(20, 0.6, 1.0), frame(30, -0.1, 1.1)],
        vec![frame(15, -0.5, 1.0), frame(0, -0.1, 0.8)],
    ];
    let class = MobyClass {
        number: 7,
        lods: vec![(0..3).map(limb).collect()],
        joints: vec![Joint::at(None, Vec3::ZERO), Joint::at(Some(0), Vec3::Z), tip],
        sequences: sequences.map(|frames| Sequence { frames, packed: false }).into(),
        ..MobyClass::default()
    };
    let mobys = vec![Moby::new(7, Vec3::ONE), Moby { rotation: Vec3::ONE, scale: 2.0, ..Moby::new(7, Vec3::X * 9.0) }];
    let textures = vec![racview_pack::Texture::solid([255; 4])];
    let level =
        racview_pack::Level { textures, moby_classes: vec![class], mobys, ..Default::default() }.load(game).unwrap();
    assert_eq!(level.models[0].rest_skin().is_empty(), unfolds);
    level
}

#[test]
fn skins_and_animations_move_as_the_viewer_does() {
    let demo = Source::demo().unwrap();
    let demo_levels: Vec<Level> = demo.levels().iter().map(|entry| demo.load(entry.number).unwrap()).collect();
    let arms = [arms(Game::Rac1, false), arms(Game::Rac4, false), arms(Game::Rac4, true)];
    assert_valid(&[0, 1, 2].map(|number| (format!("arms-{number}"), glb(&arms[number], &Options::default()))));
    let mut moved = 0;
    for level in levels().iter().map(|(level, _)| level).chain(&demo_levels).chain(&arms) {
        for (place, model) in level.models.iter().enumerate() {
            let instances =
                || level.of_kind(Kind::Moby).iter().filter(|moby| moby.model == Some(place) && moby.triangles > 0);
            let (Some(rig), Some(first), Some(last)) = (&model.rig, instances().next(), instances().next_back()) else {
                continue;
            };
            let chosen = options(Subject::Objects([first.id, last.id].into()), &[]);
            let still = File::new(&glb(level, &Options { still: true, ..chosen.clone() }));
            assert_eq!((still.gltf.skins().len(), still.gltf.animations().len()), (0, 0));
            assert_posed(&still, level, first, model.rest_skin(), 1e-3);
            let mut file = File::new(&glb(level, &chosen));
            assert_posed(&file, level, last, model.rest_skin(), 1e-2);
            for number in rig.sequences.iter().map(|slot| slot.number) {
                let length = rig.sequence(&level.lumps, number).unwrap().length() / 60.0;
                for seconds in [0.0, 0.3, 0.55, 0.97].map(|part| part * length) {
                    file.play(Some(&format!("moby class {} sequence {number}", model.class.unwrap())), seconds);
                    let skin = rig.pose(&level.lumps, number, seconds).unwrap().skin;
                    // Between frames, glTF turns at an even speed and the game does not quite.
                    assert_posed(&file, level, if number == 0 { last } else { first }, &skin, 0.05);
                    moved +=
                        usize::from(skin.iter().zip(model.rest_skin()).any(|(now, rest)| !now.abs_diff_eq(*rest, 0.1)));
                }
            }
        }
    }
    assert!(moved > 20, "{moved}");
}

#[test]
fn a_position_gives_what_occlusion_shows_there() {
    for (level, expected) in levels() {
        let probe = list(&expected["probes"]).iter().find(|probe| !probe["cell"].is_null()).unwrap();
        let mask = level.mask_at(typed(&probe["camera"]), OutsideRule::All, None).mask;
        let ids = File::new(&glb(level, &options(Subject::Shown(mask.into()), &[]))).ids();
        let of_kind = |kind| ids.iter().filter(|id| id.kind == kind).map(|id| id.index).collect::<Vec<_>>();
        for kind in Kind::CULLED {
            assert_eq!(json!(of_kind(kind)), probe[format!("{kind}s")]);
        }
        assert_eq!(of_kind(Kind::Shrub).len(), level.counts().shrubs);
    }
}

#[test]
fn collision_and_sky_have_their_expected_triangles() {
    for (level, expected) in levels() {
        let file = File::new(&glb(
            level,
            &options(Subject::Level, &[&Layer::SCENERY[..], &[Layer::Collision, Layer::Sky]].concat()),
        ));
        let of_kind = |kind: &str| {
            let nodes = file.gltf.nodes().filter(|node| extras(node).is_some_and(|extras| extras["kind"] == kind));
            nodes.map(|node| file.triangles(&node)).collect::<Vec<_>>()
        };
        let (chunks, shells) = (of_kind("collision"), of_kind("sky"));
        assert_eq!(chunks.len(), list(&expected["collision"]).len());
        for (triangles, chunk) in chunks.iter().zip(list(&expected["collision"])) {
            assert_eq!(
                triangles.len(),
                typed::<usize>(&chunk["unique_faces"]) + typed::<usize>(&chunk["unique_quads"])
            );
            assert!(
                Bounds::of(triangles.iter().flat_map(|triangle| triangle.corners))
                    .max
                    .abs_diff_eq(typed(&chunk["max"]), 2e-3)
            );
        }
        let counts: Value =
            list(&expected["sky_shells"]).iter().map(|shell| shell["mesh"]["triangles"].clone()).collect();
        assert_eq!(json!(shells.iter().map(Vec::len).collect::<Vec<_>>()), counts);
        let around = level.bounds();
        let corners = shells.iter().flatten().flat_map(|triangle| triangle.corners);
        assert!(corners.into_iter().all(|corner| corner.distance(around.centre()) > around.radius()));
    }
}

#[test]
fn an_empty_or_cancelled_export_fails() {
    let (level, names) = (&levels()[0].0, Default::default());
    assert_eq!(level.game(), Game::Rac1);
    let empty = Scene::new(level, &options(Subject::Level, &Layer::SCENERY), &names, &Progress::default());
    assert!(empty.err().unwrap().to_string().contains("nothing to export"));
    let cancelled = Progress::default();
    cancelled.cancel();
    assert!(Scene::new(level, &Options::default(), &names, &cancelled).is_err());
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_matrix_splits_into_nodes(numbers in prop::array::uniform9(prop_oneof![Just(0.0), Just(1.0), Just(-1.0), -50.0f32..50.0])) {
        let matrix = Mat3::from_cols_array(&numbers);
        let (outer, inner) = axes::split(Affine3A::from_mat3(matrix));
        let inner = inner.unwrap_or(Quat::IDENTITY);
        prop_assert!(outer.rotation.is_normalized());
        prop_assert!(inner.is_normalized());
        let joined = Mat3::from_quat(outer.rotation) * Mat3::from_diagonal(outer.scale) * Mat3::from_quat(inner);
        prop_assert!(joined.abs_diff_eq(matrix, 1e-3), "{joined}");
    }
}
