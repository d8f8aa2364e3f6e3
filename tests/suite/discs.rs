//! Every level of the four test discs against the values that an independent unpacker got from them.

use std::collections::BTreeMap;

use glam::{DVec3, Mat4, Vec3};
use racview::internal::format::animation::SequenceSlot;
use racview::internal::format::collision::Face;
use racview::internal::format::material::Paint;
use racview::internal::format::mesh::{Bounds, Mesh, Vertex, triangle_area};
use racview::internal::level::mapping::Mapping;
use racview::internal::level::visibility::MaskSource;
use racview::internal::level::{Kind, Level, Model, Object, Shape, TextureTable};
use racview::{Game, OutsideRule};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::common::{disc, expected, json_of, levels, list, racview};

/// The expected values that no summary has: what the generator was told, and counts of lists that are compared whole.
const NOT_COMPARED: [&str; 19] = [
    "].label",
    "_map.label",
    "].stashed",
    "].rotation",
    "].scale",
    "].textured",
    "].camera",
    "].in_grid",
    "].octant",
    "counts.textures",
    "counts.collision_faces",
    "counts.lights",
    "counts.paths",
    "counts.grind_paths",
    "counts.cuboids",
    "counts.spheres",
    "counts.cylinders",
    "counts.pills",
    "counts.pvars",
];

/// Both must have the same keys and values, numbers to the precision that the expected values state.
#[track_caller]
fn assert_matches(actual: &Value, expected: &Value, place: &str) {
    match (actual, expected) {
        (Value::Number(a), Value::Number(e)) => {
            let (a, e) = (a.as_f64().unwrap(), e.as_f64().unwrap());
            let tolerance = match () {
                () if place.contains("rgb") => 1.0,
                () if place.contains("area") => 1e-3 * e.max(1.0),
                () => 1.5e-3,
            };
            assert!((a - e).abs() <= tolerance, "{place}: {a}, expected {e}");
        }
        (Value::Array(a), Value::Array(e)) => {
            assert_eq!(a.len(), e.len(), "{place}: length");
            for (i, (a, e)) in a.iter().zip(e).enumerate() {
                assert_matches(a, e, &format!("{place}[{i}]"));
            }
        }
        (Value::Object(a), Value::Object(e)) if !place.contains(".by_") => {
            for key in a.keys() {
                assert!(e.contains_key(key), "{place}.{key} is not expected");
            }
            for (key, e) in e {
                let place = format!("{place}.{key}");
                match a.get(key) {
                    Some(a) => assert_matches(a, e, &place),
                    None => assert!(NOT_COMPARED.iter().any(|end| place.ends_with(end)), "the summary lacks {place}"),
                }
            }
        }
        _ => assert_eq!(actual, expected, "{place}"),
    }
}

/// Compares a summary with the expected values under these keys.
fn on_every_level(keys: &[&str], describe: impl Fn(&Level, &Value) -> Value) {
    assert_eq!(levels().len(), 9);
    for (level, expected) in levels() {
        let wanted: Value = keys.iter().map(|&key| (key, expected[key].clone())).collect();
        assert_matches(&describe(level, expected), &wanted, &format!("{} level {}", level.game(), level.number()));
    }
}

#[test]
#[should_panic = "the summary lacks rac1 level 0.counts.ties"]
fn a_summary_that_drops_a_key_fails() {
    on_every_level(&["counts"], |level, _| {
        let mut counts = json!(level.counts());
        counts.as_object_mut().unwrap().shift_remove("ties");
        json!({ "counts": counts })
    });
}

fn area(corners: [&Vertex; 3]) -> f64 {
    triangle_area(corners.map(|corner| corner.position)).into()
}

fn solid(mesh: &Mesh) -> impl Iterator<Item = (racview::internal::format::material::Material, [&Vertex; 3])> {
    mesh.triangles().filter(|(_, corners)| area(*corners) > 1e-7)
}

fn total(mesh: &Mesh, value: impl Fn(&Vertex) -> Vec3) -> DVec3 {
    solid(mesh).map(|(_, corners)| corners.map(&value).iter().sum::<Vec3>().as_dvec3() / 3.0 * area(corners)).sum()
}

fn mean(mesh: &Mesh, value: impl Fn(&Vertex) -> Vec3) -> DVec3 {
    total(mesh, value) / total(mesh, |_| Vec3::ONE)
}

fn tally(keys: impl Iterator<Item = String>) -> BTreeMap<String, usize> {
    keys.fold(BTreeMap::new(), |mut counts, key| {
        *counts.entry(key).or_default() += 1;
        counts
    })
}

fn mesh_summary(mesh: &Mesh) -> Value {
    let bounds = Bounds::of(solid(mesh).flat_map(|(_, corners)| corners.map(|corner| corner.position)));
    let slot = |paint| if let Paint::Slot(slot) = paint { slot.to_string() } else { "-1".to_owned() };
    let is_textured = mesh.parts.iter().any(|part| part.material.paint != Paint::Plain);
    json!({
        "triangles": solid(mesh).count(),
        "by_texture": tally(solid(mesh).map(|(material, _)| slot(material.paint))),
        "min": bounds.min,
        "max": bounds.max,
        "area": total(mesh, |_| Vec3::ONE).x,
        "centroid": mean(mesh, |vertex| vertex.position),
        "uv_centroid": is_textured.then(|| mean(mesh, |vertex| vertex.uv.extend(0.0)).truncate()),
    })
}

fn model_summary(model: &Model, expected: &Value) -> Value {
    let none = Mesh::default();
    let lod = |number: usize| model.lods.get(number).unwrap_or(&none);
    let (mesh, lods) = (lod(0), (0..list(&expected["lod_triangles"]).len()).map(lod));
    json!({
        "mesh": (!mesh.parts.is_empty()).then(|| mesh_summary(mesh)),
        "lod_triangles": lods.map(|mesh| solid(mesh).count()).collect::<Vec<_>>(),
        "by_wrap": tally(solid(mesh).map(|(material, _)| material.clamp.iter().map(|&clamp| if clamp { 'c' } else { 'r' }).collect())),
    })
}

fn texture_summary(level: &Level, texture: usize) -> Value {
    let picture = &level.textures[texture].picture;
    json!({ "width": picture.width, "height": picture.height, "sha256": format!("{:x}", Sha256::digest(picture.rgba())) })
}

/// A class with no joints has no rig, so nothing decodes its sequences.
fn frame_counts_without_joints(level: &Level, model: &Model) -> Vec<usize> {
    let Some(header) = model.header else { return Vec::new() };
    let lump = level.lumps.bytes(header.span.lump);
    let slots = SequenceSlot::of_class(level.game(), lump.tail(header.span.offset).unwrap()).unwrap();
    slots.iter().map(|slot| lump.u8(slot.start + 0x10).unwrap()).collect()
}

fn class_summary(level: &Level, model: &Model, expected: &Value) -> Value {
    let mut summary = model_summary(model, expected);
    summary["class"] = json!(model.class);
    summary["textures"] = model.textures.iter().flatten().map(|&texture| texture_summary(level, texture)).collect();
    if let Some(rig) = &model.rig {
        let weight = |vertex: &Vertex, joint| {
            vertex
                .joints
                .iter()
                .zip(vertex.weights)
                .filter(|(own, _)| usize::from(**own) == joint)
                .map(|(_, weight)| f32::from(weight) / 256.0)
                .sum()
        };
        summary["joints"] = json!(rig.skeleton.joints.len());
        summary["joint_area"] = (0..rig.skeleton.joints.len())
            .map(|joint| total(&model.lods[0], |vertex| Vec3::splat(weight(vertex, joint))).x)
            .collect();
        summary["sequence_frames"] =
            rig.sequences.iter().map(|slot| rig.sequence(&level.lumps, slot.number).unwrap().durations.len()).collect();
    } else if model.kind == Kind::Moby {
        summary["joints"] = json!(0);
        summary["joint_area"] = json!([]);
        summary["sequence_frames"] = json!(frame_counts_without_joints(level, model));
    }
    summary
}

fn lit_colour(level: &Level, object: &Object) -> Option<DVec3> {
    level
        .mesh_model(object)
        .map(|model| mean(&model.lods[0], |vertex| Vec3::from(level.vertex_colour(object, vertex).map(f32::from))))
}

fn instance_summary(level: &Level, object: &Object) -> Value {
    let mut summary =
        json!({ "class": object.class, "matrix": Mat4::from(object.matrix), "lit_rgb": lit_colour(level, object) });
    if object.id.kind != Kind::Shrub {
        summary["occlusion_bit"] = json!(object.bit());
    }
    if object.id.kind == Kind::Moby {
        summary["uid"] = json!(object.uid);
        summary["pvar"] = json!(object.pvar.map(|span| {
            level.lumps.at(span).unwrap().data().iter().map(|byte| format!("{byte:02x}")).collect::<String>()
        }));
    }
    summary
}

#[test]
fn games_serials_and_level_numbers() {
    for game in Game::ALL {
        let (source, expected) = (disc(game), expected(game));
        assert_eq!(source.game(), game);
        assert_eq!(json!(source.serial()), expected["serial"]);
        let numbers: Vec<Value> = source.levels().iter().map(|level| json!(level.number)).collect();
        assert_eq!(numbers, list(&expected["levels"]).iter().map(|level| level["number"].clone()).collect::<Vec<_>>());
    }
}

#[test]
fn counts_and_problems() {
    on_every_level(&["counts", "stale_terrain_mappings"], |level, expected| {
        let is_stale = level.objects.iter().any(|object| object.mapping == Mapping::StaleTerrain);
        assert_eq!(
            level.problems().len(),
            usize::from(expected["stale_terrain_mappings"] == true),
            "{:?}",
            level.problems()
        );
        json!({ "counts": level.counts(), "stale_terrain_mappings": is_stale })
    });
}

#[test]
fn textures() {
    on_every_level(&["tfrag_textures", "sky_textures", "chrome_map", "glass_map"], |level, _| {
        let of = |table| {
            (0..level.textures.len())
                .filter(|&i| level.textures[i].table == table)
                .map(|i| texture_summary(level, i))
                .collect::<Value>()
        };
        json!({
            "tfrag_textures": of(TextureTable::Terrain),
            "sky_textures": of(TextureTable::Sky),
            "chrome_map": of(TextureTable::Chrome)[0],
            "glass_map": of(TextureTable::Glass)[0],
        })
    });
}

#[test]
fn terrain() {
    on_every_level(&["tfrags"], |level, expected| {
        let describe = |object: &Object| {
            let mut summary = model_summary(level.mesh_model(object).unwrap(), &expected["tfrags"][object.id.index]);
            summary["chunk"] = json!(object.chunk);
            summary["occlusion_bit"] = json!(object.bit());
            summary["lit_rgb"] = json!(lit_colour(level, object));
            summary
        };
        json!({ "tfrags": level.of_kind(Kind::Tfrag).iter().map(describe).collect::<Value>() })
    });
}

#[test]
fn classes_and_instances() {
    for kind in [Kind::Tie, Kind::Shrub, Kind::Moby] {
        on_every_level(&[&format!("{kind}_classes"), &format!("{kind}s")], |level, expected| {
            let key = format!("{kind}_classes");
            let models = level.models.iter().filter(|model| model.kind == kind);
            let classes: Value =
                models.enumerate().map(|(i, model)| class_summary(level, model, &expected[&key][i])).collect();
            json!({ key: classes, format!("{kind}s"): level.of_kind(kind).iter().map(|object| instance_summary(level, object)).collect::<Value>() })
        });
    }
}

#[test]
fn sky() {
    on_every_level(&["sky_shells"], |level, _| {
        let describe = |shell: &racview::internal::format::sky::Shell| {
            let mut summary = json!({ "mesh": mesh_summary(&shell.mesh), "mean_rgb": null });
            if shell.mesh.parts[0].material.paint == Paint::Plain {
                summary["mean_rgb"] = json!(mean(&shell.mesh, |vertex| Vec3::from_slice(&vertex.light.map(f32::from))));
            }
            summary
        };
        json!({ "sky_shells": level.sky.iter().map(describe).collect::<Value>() })
    });
}

#[test]
fn collision() {
    on_every_level(&["collision"], |level, _| {
        assert_eq!(level.collision().problems, []);
        let describe = |(chunk, collision): &(u8, racview::internal::format::collision::Collision)| {
            let (faces, stored) = (&collision.faces, collision.stored);
            let bounds = Bounds::of(faces.iter().flat_map(|face| face.corners));
            json!({
                "chunk": chunk, "cells": stored.cells, "stored_faces": stored.faces, "stored_quads": stored.quads,
                "unique_faces": faces.len(), "unique_quads": faces.iter().filter(|face| face.is_quad).count(),
                "by_type": tally(faces.iter().map(|face| face.surface.to_string())), "min": bounds.min, "max": bounds.max,
                "area": faces.iter().flat_map(Face::triangles).map(triangle_area).sum::<f32>(), "hero_groups": collision.hero_groups.len(),
            })
        };
        json!({ "collision": level.collision().chunks.iter().map(describe).collect::<Value>() })
    });
}

#[test]
fn settings_lights_paths_and_volumes() {
    on_every_level(
        &["settings", "lights", "paths", "grind_paths", "cuboids", "spheres", "cylinders", "pills"],
        |level, _| {
            let (settings, fog) = (&level.settings, level.settings.fog.unwrap());
            let each =
                |kind, describe: &dyn Fn(&Object) -> Value| level.of_kind(kind).iter().map(describe).collect::<Value>();
            let matrices = |kind| each(kind, &|object| json!(Mat4::from(object.matrix)));
            let line = |object: &Object| match &object.shape {
                Shape::Line { points, closed } => json!({ "points": points, "closed": closed }),
                other => panic!("{other:?}"),
            };
            let lights =
                level.light_sets.iter().map(|set| {
                    json!(set.0.map(
                        |light| json!({ "colour": light.colour, "back": light.back, "direction": light.direction })
                    ))
                });
            json!({
                "settings": {
                    "background": settings.background, "fog_colour": fog.colour, "fog_near": fog.distances[0], "fog_far": fog.distances[1],
                    "fog_near_intensity": fog.intensities[0], "fog_far_intensity": fog.intensities[1],
                    "death_height": settings.death_height, "ship_position": settings.ship.unwrap().0,
                    "chunk_planes": settings.chunk_planes.iter().map(|(point, normal)| json!({ "point": point, "normal": normal })).collect::<Value>(),
                },
                "lights": lights.collect::<Value>(),
                "paths": each(Kind::Path, &|object| line(object)["points"].clone()),
                "grind_paths": each(Kind::GrindPath, &line),
                "cuboids": matrices(Kind::Cuboid), "spheres": matrices(Kind::Sphere), "cylinders": matrices(Kind::Cylinder), "pills": matrices(Kind::Pill),
            })
        },
    );
}

#[test]
fn missions() {
    let source = disc(Game::Rac4);
    let mut seen = 0;
    for (level, expected) in levels().iter().filter(|(level, _)| level.game() == Game::Rac4) {
        let describe = |(i, &number): (usize, &u8)| {
            seen += 1;
            let with = source.load_with_mission(level.number(), Some(number)).unwrap();
            let classes = with.models.iter().filter(|model| model.kind == Kind::Moby).skip(level.counts().moby_classes);
            json!({
                "number": number,
                "moby_classes": classes.enumerate().map(|(k, model)| class_summary(&with, model, &expected["missions"][i]["moby_classes"][k])).collect::<Value>(),
                "mobys": with.of_kind(Kind::Moby)[level.counts().mobys..].iter().map(|object| instance_summary(&with, object)).collect::<Value>(),
            })
        };
        assert_matches(
            &level.lumps.missions.iter().enumerate().map(describe).collect(),
            &expected["missions"],
            "missions",
        );
    }
    assert!(seen > 0);
}

fn camera(probe: &Value) -> [f32; 3] {
    serde_json::from_value(probe["camera"].clone()).unwrap()
}

/// What is shown, or `None` when the rule ended in "everything".
fn shown(level: &Level, at: [f32; 3], rule: OutsideRule) -> Option<Value> {
    let visible = level.visible_from(at, rule);
    if level.mask_at(at.into(), rule, None).source == MaskSource::Everything {
        assert_eq!(
            [visible.tfrags.len(), visible.ties.len(), visible.mobys.len()],
            Kind::CULLED.map(|kind| level.of_kind(kind).len())
        );
        return None;
    }
    Some(json!({ "tfrags": visible.tfrags, "ties": visible.ties, "mobys": visible.mobys }))
}

#[test]
fn occlusion_probes() {
    on_every_level(&["probes", "outside_probes", "octant_centre"], |level, expected| {
        let inside = |probe: &Value| {
            let mut answer = shown(level, camera(probe), OutsideRule::All)
                .unwrap_or(json!({ "tfrags": null, "ties": null, "mobys": null }));
            answer["cell"] = json!(level.visible_from(camera(probe), OutsideRule::All).cell);
            answer
        };
        let outside = |probe: &Value| {
            let neighbours = match level.mask_at(camera(probe).into(), OutsideRule::Game, None).source {
                MaskSource::Neighbours(cells) => cells.iter().flatten().map(|cell| cell.at).collect(),
                _ => Vec::new(),
            };
            json!({
                "cell": racview::internal::format::occlusion::cell_of(camera(probe).into()),
                "neighbours": neighbours,
                "fallback_0": shown(level, camera(probe), OutsideRule::Game),
                "fallback_2": shown(level, camera(probe), OutsideRule::Octant),
            })
        };
        json!({
            "probes": list(&expected["probes"]).iter().map(inside).collect::<Value>(),
            "outside_probes": list(&expected["outside_probes"]).iter().map(outside).collect::<Value>(),
            "octant_centre": level.occlusion.as_ref().unwrap().octants.as_ref().map(|octants| octants.centre),
        })
    });
}

#[test]
fn info_and_visible_print_the_same_values() {
    let folder = tempfile::tempdir().unwrap();
    let file = crate::common::disc_file(Game::Rac1, folder.path());
    let expected = &expected(Game::Rac1)["levels"][1];
    let info = json_of(racview().arg("info").arg(&file));
    assert_eq!(
        (&info["game"], &info["serial"], &info["levels"][1]["name"]),
        (&json!("rac1"), &json!("SCUS_971.99"), &json!("Novalis"))
    );
    assert_matches(
        &json_of(racview().arg("info").arg(&file).args(["--level", "novalis"]))["counts"],
        &expected["counts"],
        "counts",
    );

    let probe = list(&expected["probes"]).iter().find(|probe| !probe["cell"].is_null()).unwrap();
    let [x, y, z] = camera(probe);
    let answers = json_of(racview().arg("visible").arg(&file).args([
        "--level",
        "1",
        "--at",
        &format!("{x},{y},{z}"),
        "--at",
        "-500,0,0",
    ]));
    for key in ["cell", "tfrags", "ties", "mobys"] {
        assert_eq!(answers[0][key], probe[key]);
    }
    assert_eq!((&answers[1]["cell"], list(&answers[1]["ties"]).len()), (&Value::Null, 36));
    racview().arg("info").arg(&file).args(["--level", "9"]).assert().code(1);
    racview().arg("visible").arg(&file).args(["--level", "1", "--at", "1,2"]).assert().code(2);
}
