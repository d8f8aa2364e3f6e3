//! Where racview says that a record and its fields are, they are: a modder who edits those bytes edits that value.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec3, vec3};
use racview::Game;
use racview::internal::format::bytes::Span;
use racview::internal::format::gameplay::records::{camera, environment_point, sound};
use racview::internal::format::record::Origin;
use racview::internal::format::wad;
use racview::internal::level::lighting::LightSet;
use racview::internal::level::{Kind, Level, Object, Shape};
use racview::internal::tools::export::instances::fields;
use racview_pack::{self, Area, Fields, Mesh, Path, Shrub, ShrubClass};
use serde_json::Value;
use strum::VariantArray;

use super::walls;
use crate::common::{disc, disc_bytes, levels, list};

/// The walls, with one or two of everything else.
fn one_of_each() -> racview_pack::Level {
    let at = |x: f32| Affine3A::from_translation(vec3(x, 30.0, 10.0));
    let path = |x: f32| Path { points: vec![vec3(x, 1.0, 2.0), vec3(x, 3.0, 4.0)], closed: false };
    let mut level = racview_pack::Level {
        shrub_classes: vec![ShrubClass {
            number: 9,
            mesh: Mesh::cuboid(Vec3::ZERO, Vec3::ONE, 0),
            ..ShrubClass::default()
        }],
        shrubs: vec![Shrub::new(9, at(1.0)), Shrub::new(9, at(2.0))],
        lights: vec![LightSet::default(); 2],
        paths: vec![path(1.0), path(2.0)],
        grind_paths: vec![path(3.0), path(4.0)],
        cuboids: vec![at(3.0), at(4.0)],
        spheres: vec![at(5.0)],
        cylinders: vec![at(6.0)],
        pills: vec![at(7.0)],
        areas: vec![Area { centre: Vec3::ONE, radius: 2.0, ..Area::default() }; 2],
        tie_groups: vec![vec![0], vec![1, 2]],
        shrub_groups: vec![vec![0], vec![1]],
        moby_groups: vec![vec![0], vec![1, 2]],
        point_lights: vec![(Vec3::ONE, 3.0, [1, 2, 3]); 2],
        cameras: vec![Fields::new().with(camera::PVAR, -1); 2],
        sounds: vec![Fields::new().with(sound::PVAR, -1); 2],
        environment_points: vec![Fields::new().with(environment_point::MUSIC_TRACK, 3); 2],
        transitions: vec![(at(8.0), Fields::new()), (at(9.0), Fields::new())],
        ..walls::sound()
    };
    level.settings.ship = Some((Vec3::ONE, 0.5));
    level.settings.death_height = Some(1.0);
    level
}

fn stored(level: &Level, span: Span) -> &[u8] {
    &level.lumps.all[&span.lump].bytes[span.offset..][..span.len]
}

/// Reads bytes by the type name that the inspector shows, such as `[[f32; 4]; 3]`.
fn decode(type_name: &str, bytes: &[u8]) -> Vec<f64> {
    let unit = type_name.trim_start_matches(['[', ' ']).split(';').next().unwrap();
    let value = |word: &[u8]| match (unit, word) {
        ("f32", &[a, b, c, d]) => f32::from_le_bytes([a, b, c, d]).into(),
        _ => {
            let is_negative = unit.starts_with('i') && word[word.len() - 1] >= 0x80;
            word.iter().rev().fold(-f64::from(is_negative), |sum, &byte| sum * 256.0 + f64::from(byte))
        }
    };
    bytes.chunks(unit[1..].parse::<usize>().unwrap() / 8).map(value).collect()
}

fn flattened(value: &Value, is_float: bool) -> Vec<f64> {
    match value {
        Value::Array(items) => items.iter().flat_map(|item| flattened(item, is_float)).collect(),
        number => vec![number.as_f64().map(|number| if is_float { f64::from(number as f32) } else { number }).unwrap()],
    }
}

#[track_caller]
fn assert_fields_are_their_bytes(level: &Level, origin: Origin) {
    let (reported, bytes) = (fields(level, origin), stored(level, origin.span));
    assert_eq!(bytes.len(), origin.layout.size(level.game()));
    for (field, at) in origin.layout.fields.iter().filter_map(|field| Some((field, level.game().pick(field.offsets)?)))
    {
        let value = flattened(&reported[field.name.to_lowercase()], field.type_name.contains("f32"));
        assert_eq!(value, decode(field.type_name, &bytes[at..][..field.size]), "{} at {}", field.name, origin.span);
    }
}

#[test]
fn a_lump_is_at_its_place_in_the_image() {
    for game in Game::ALL {
        let source = disc(game);
        let number = source.levels()[1].number;
        let mission = source.load(number).unwrap().lumps.missions.first().copied();
        for (id, lump) in source.read_lumps(number, mission).unwrap().all {
            let place = lump.stored.unwrap();
            let bytes = &disc_bytes(game)[place.offset as usize..][..place.len as usize];
            assert!(
                lump.bytes == if lump.compressed { wad::decompress(bytes).unwrap() } else { bytes.to_vec() },
                "{game} {id}"
            );
        }
    }
}

#[test]
fn every_field_of_every_record_is_the_bytes_at_its_offset() {
    let built = Game::ALL.map(|game| one_of_each().load(game).unwrap());
    for level in levels().iter().map(|(level, _)| level).chain(&built) {
        let classes = level.models.iter().flat_map(|model| [model.entry, model.header]).flatten();
        let origins = level.objects.iter().map(|object| object.origin).chain(classes).chain(level.settings.origin);
        for origin in origins {
            assert_fields_are_their_bytes(level, origin);
        }
        let occlusion = level.occlusion.as_ref().unwrap();
        for record in Kind::CULLED.into_iter().flat_map(|kind| occlusion.records(kind)) {
            assert_eq!(decode("i32", stored(level, record.span)), [record.bit, record.id].map(f64::from));
        }
        assert!(level.collision().faces().all(|(_, face)| stored(level, face.span)[3] == face.surface));
        for (_, group) in level.collision().hero_groups() {
            assert_eq!(decode("u16", stored(level, group.span))[4], group.triangles.len() as f64);
        }
    }
}

#[test]
fn those_fields_hold_what_the_independent_unpacker_read() {
    for (level, expected) in levels() {
        for kind in [Kind::Tie, Kind::Shrub, Kind::Moby, Kind::Cuboid, Kind::Sphere, Kind::Cylinder] {
            for (object, expected) in level.of_kind(kind).iter().zip(list(&expected[format!("{kind}s")])) {
                let own = fields(level, object.origin);
                let position = flattened(own.get("position").unwrap_or(&own["matrix"][3]), true);
                let matrix = flattened(expected.get("matrix").unwrap_or(expected), true);
                assert!((0..3).all(|axis| (position[axis] - matrix[12 + axis]).abs() < 2e-3), "{}", object.id);
                assert_eq!(own["class"], expected["class"]);
                assert!(kind != Kind::Moby || own["uid"] == expected["uid"]);
            }
        }
        for (fragment, expected) in level.of_kind(Kind::Tfrag).iter().zip(list(&expected["tfrags"])) {
            assert_eq!(fields(level, fragment.origin)["triangle_count"], expected["lod_triangles"][0]);
        }
        for model in level.models.iter().filter(|model| model.kind != Kind::Tfrag) {
            assert_eq!(decode("i32", stored(level, model.entry.unwrap().span))[1], f64::from(model.class.unwrap()));
        }
    }
}

/// For each kind, a field that shows in the loaded object, and the bytes to put in it.
fn edit(kind: Kind, game: Game) -> (&'static str, usize, Vec<u8>) {
    let float = 77.5_f32.to_le_bytes().to_vec();
    match kind {
        Kind::Tfrag => ("TRIANGLE_COUNT", 0, vec![99]),
        Kind::Moby | Kind::Camera => ("POSITION", 4, float),
        Kind::Path => ("POINT_COUNT", 0, vec![1]),
        Kind::GrindPath => ("IS_CLOSED", 0, vec![1]),
        Kind::Area => ("BOUNDING_SPHERE", 0, float),
        Kind::LightSet => ("DIRECTION_A", 0, float),
        Kind::PointLight | Kind::EnvironmentPoint if game == Game::Rac1 => ("POSITION", 0, float),
        Kind::PointLight => ("PACKED_SPHERE", 0, vec![9]),
        Kind::EnvironmentPoint => ("PACKED_POSITION", 0, vec![9]),
        Kind::Transition => ("INVERSE_MATRIX", 48, float),
        Kind::Ship => ("SHIP_POSITION", 0, float),
        Kind::DeathPlane => ("DEATH_HEIGHT", 0, float),
        Kind::TieGroup | Kind::ShrubGroup | Kind::MobyGroup => ("MEMBERS", 0, vec![0xFF; 4]),
        _ => ("MATRIX", 48, float),
    }
}

#[test]
fn editing_a_field_changes_that_object_and_no_other_of_its_kind() {
    let mut edited_kinds = BTreeSet::new();
    for game in Game::ALL {
        let level = one_of_each().load(game).unwrap();
        for (kind, object) in Kind::VARIANTS.iter().filter_map(|&kind| Some((kind, level.of_kind(kind).last()?))) {
            let (name, within, bytes) = edit(kind, game);
            let field = object.origin.layout.fields.iter().find(|field| field.name == name).unwrap();
            let (mut lumps, span) = (level.lumps.clone(), object.origin.span);
            let at = span.offset + game.pick(field.offsets).unwrap() + within;
            lumps.all.get_mut(&span.lump).unwrap().bytes[at..][..bytes.len()].copy_from_slice(&bytes);
            let edited = Level::from_lumps(lumps).unwrap();
            if kind == Kind::Tfrag {
                // No field of a fragment's header moves it, but its triangle count is checked.
                let faults = racview::internal::tools::audit::Audit::of_data(&edited).data.mapping_faults;
                assert_eq!(faults.iter().map(|fault| fault.object).collect::<Vec<_>>(), [Some(object.id)]);
            } else {
                let look = |object: &Object| -> (Affine3A, Shape, usize) {
                    (object.matrix, object.shape.clone(), object.members.len())
                };
                let changed =
                    level.of_kind(kind).iter().zip(edited.of_kind(kind)).filter(|(old, new)| look(old) != look(new));
                assert_eq!(changed.map(|(old, _)| old.id).collect::<Vec<_>>(), [object.id], "{game}");
            }
            edited_kinds.insert(kind);
        }
    }
    assert!(edited_kinds.iter().eq(Kind::VARIANTS.iter().filter(|&&kind| kind < Kind::Collision)));
}
