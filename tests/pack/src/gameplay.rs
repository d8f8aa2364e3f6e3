//! Gameplay files: each section, and the pointers to them.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use glam::{Mat4, Vec3, Vec4};
use strum::IntoEnumIterator;

use super::instances::{Area, Moby, Path, volume_record};
use super::level::Level;
use super::mesh::{self, distinct};
use racview::Game;
use racview::internal::format::bytes::{LumpId, QW};
use racview::internal::format::gameplay::records::{self, area, chunk_plane, grind_path, light_set, moby, settings};
use racview::internal::format::gameplay::{Section, Settings};
use racview::internal::format::mesh::RAW_UNITS;
use racview::internal::format::write::out::{Fields, Out, fit};
use racview::internal::level::lighting::LightSet;

pub(super) type Sections = Vec<(Section, Vec<u8>)>;

/// One file, with the sections that it has a pointer for. Of two alike the later wins, and an empty one is absent.
pub(super) fn file(game: Game, lump: LumpId, sections: &Sections) -> Vec<u8> {
    let mut file = Out::zeroed(match lump {
        LumpId::ArtInstances => 0x40,
        LumpId::MissionInstances => 0x20,
        _ => game.pick([0x94, 0x9C, 0x9C, 0x78]),
    });
    for section in Section::iter() {
        let bytes = sections.iter().rfind(|(own, _)| *own == section).filter(|(_, bytes)| !bytes.is_empty());
        if let (Some(pointer), Some((_, bytes))) = (section.pointer(game, lump), bytes) {
            let offset = file.block(QW, bytes);
            file.set(pointer, offset);
        }
    }
    file.padded(QW)
}

pub(super) fn level_sections(level: &Level, game: Game) -> Result<Sections> {
    let volumes = |matrices: &[glam::Affine3A]| table(matrices.iter().map(|&matrix| volume_record(matrix, game)));
    let rows = |rows: &[Fields], layout| table(rows.iter().map(|fields| fields.bytes(layout, game)));
    let mut sections = vec![
        (Section::Settings, write_settings(&level.settings, &level.settings_fields, game)?),
        (Section::LightSets, table(level.lights.iter().map(|set| light_record(set, game)))),
        (Section::Cameras, rows(&level.cameras, &records::camera::LAYOUT)),
        (Section::Sounds, rows(&level.sounds, &records::sound::LAYOUT)),
        (Section::EnvironmentPoints, rows(&level.environment_points, &records::environment_point::LAYOUT)),
        (Section::PointLights, point_lights(&level.point_lights, game)),
        (Section::Transitions, transitions(&level.transitions, game)),
        (Section::TieClasses, class_list(level.ties.iter().map(|tie| tie.class))),
        (Section::Ties, table(level.ties.iter().enumerate().map(|(index, tie)| tie.record(index, game)))),
        (Section::TieGroups, groups(&level.tie_groups, QW)),
        (Section::ShrubClasses, class_list(level.shrubs.iter().map(|shrub| shrub.class))),
        (Section::Shrubs, table(level.shrubs.iter().map(|shrub| shrub.record(game)))),
        (Section::ShrubGroups, groups(&level.shrub_groups, QW)),
        (Section::Cuboids, volumes(&level.cuboids)),
        (Section::Spheres, volumes(&level.spheres)),
        (Section::Cylinders, volumes(&level.cylinders)),
        (Section::Pills, volumes(&level.pills)),
        (Section::Paths, paths(&level.paths, false, game)),
        (Section::GrindPaths, paths(&level.grind_paths, true, game)),
        (Section::Areas, areas(&level.areas, game)),
    ];
    if game != Game::Rac1 {
        sections.push((Section::TieAmbient, tie_ambient(level, game)?));
    }
    sections.extend(moby_sections(&level.mobys, &level.moby_groups, 0, -1, game));
    Ok(sections)
}

/// Mobys and their pvars. A mission's uids and group members continue from `first`.
pub(super) fn moby_sections(mobys: &[Moby], members: &[Vec<u16>], first: usize, mission: i32, game: Game) -> Sections {
    let (mut rows, mut pvars, mut data, mut links) = (Vec::new(), Out::default(), Out::default(), Out::default());
    for (index, moby) in (first as i32..).zip(mobys) {
        let pvar = if moby.pvar.is_empty() { -1 } else { pvars.len() as i32 / 8 };
        if pvar >= 0 {
            pvars.push([data.block(QW, &moby.pvar), moby.pvar.len() as u32]);
            links.extend(moby.pvar_links.iter().map(|&offset| [pvar, offset as i32]));
        }
        let group = members.iter().position(|group| group.contains(&(index as u16))).map_or(-1, |group| group as i32);
        let file = Fields::new().with(moby::UID, index).with(moby::PVAR, pvar).with(moby::GROUP, group);
        rows.push(moby.record(&file.with(moby::MISSION, mission), game));
    }
    let end_of_list = vec![0xFF; 8];
    vec![
        (Section::MobyClasses, class_list(mobys.iter().map(|moby| moby.class))),
        (Section::Mobys, table(rows)),
        (Section::MobyGroups, groups(members, 4)),
        (Section::SharedData, vec![0; QW]),
        (Section::PvarTable, pvars.0),
        (Section::PvarData, data.0),
        (Section::PvarMobyLinks, [links.0, end_of_list.clone()].concat()),
        (Section::PvarPointers, end_of_list),
    ]
}

fn table(rows: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    let rows: Vec<_> = rows.into_iter().collect();
    let mut section = Out::default();
    section.push(rows.len() as u32);
    section.block(QW, &rows.concat());
    section.0
}

fn class_list(classes: impl Iterator<Item = i32>) -> Vec<u8> {
    let classes = distinct(classes);
    bytemuck::cast_slice(&[vec![classes.len() as i32], classes].concat()).to_vec()
}

fn write_settings(own: &Settings, fields: &Fields, game: Game) -> Result<Vec<u8>> {
    let (ship, turn) = own.ship.unwrap_or_default();
    let record = Fields::new()
        .with(settings::BACKGROUND, own.background.map(i32::from))
        .with(settings::FOG_COLOUR, own.fog.map_or([-1, 0, 0], |fog| fog.colour.map(i32::from)))
        .with(
            settings::FOG_DISTANCES,
            own.fog.map_or([0.0; 2], |fog| fog.distances.map(|distance| distance * RAW_UNITS)),
        )
        .with(settings::FOG_INTENSITIES, own.fog.map_or([255.0; 2], |fog| fog.intensities))
        .with(settings::DEATH_HEIGHT, own.death_height.unwrap_or(0.0))
        .with(settings::IS_SPHERICAL, own.sphere_centre.is_some().into())
        .with(settings::SPHERE_CENTRE, own.sphere_centre.unwrap_or_default().to_array())
        .with(settings::SHIP_POSITION, ship.to_array())
        .with(settings::SHIP_ROTATION, turn)
        .with(settings::SHIP_PATH, -1)
        .with(settings::SHIP_CAMERA_CUBOIDS, [-1; 2]);
    let mut section = Out(record.then(fields).bytes(&settings::LAYOUT, game));
    ensure!(own.chunk_planes.len() <= game.pick([0, 2, 2, 2]), "it has too many chunk planes for {game}");
    if game != Game::Rac1 {
        // With no planes, one blank record still takes up the space.
        let blank = own.chunk_planes.is_empty().then_some(&(Vec3::ZERO, Vec3::ZERO));
        for (point, normal) in own.chunk_planes.iter().chain(blank) {
            let plane = Fields::new()
                .with(chunk_plane::POINT, point.to_array())
                .with(chunk_plane::COUNT, own.chunk_planes.len() as u32)
                .with(chunk_plane::NORMAL, normal.to_array());
            section.extend(plane.bytes(&chunk_plane::LAYOUT, game));
        }
        // No core sounds, and empty tables of rewards and debugging.
        section.extend(vec![0u8; game.pick([0, 4, 8, 0x100])]);
    }
    Ok(section.0)
}

fn light_record(LightSet([a, b]): &LightSet, game: Game) -> Vec<u8> {
    Fields::new()
        .with(light_set::COLOUR_A, a.colour.extend(a.back).to_array())
        .with(light_set::DIRECTION_A, a.direction.to_array())
        .with(light_set::COLOUR_B, b.colour.extend(b.back).to_array())
        .with(light_set::DIRECTION_B, b.direction.to_array())
        .bytes(&light_set::LAYOUT, game)
}

fn tie_ambient(level: &Level, game: Game) -> Result<Vec<u8>> {
    let slots: HashMap<i32, usize> =
        level.tie_classes.iter().map(|class| (class.number, class.light_slots(game).len())).collect();
    let mut block = Out::default();
    for (index, tie) in level.ties.iter().enumerate().filter(|(_, tie)| !tie.ambient.is_empty()) {
        tie.write_ambient(fit("ties", index)?, slots.get(&tie.class).copied().unwrap_or(0), &mut block);
    }
    block.push(-1i16);
    Ok(block.0)
}

/// Each light is a position, a radius and a colour.
fn point_lights(lights: &[(Vec3, f32, [u8; 3])], game: Game) -> Vec<u8> {
    use records::point_light::{COLOUR, LAYOUT, PACKED_COLOUR, PACKED_SPHERE, POSITION, RADIUS_SQUARED};
    let mut section = Out::zeroed(if game == Game::Rac1 { QW } else { 0x810 });
    section.set(0, lights.len() as u32);
    for (number, &(position, radius, colour)) in lights.iter().enumerate() {
        let record = Fields::new()
            .with(POSITION, position.to_array())
            .with(RADIUS_SQUARED, radius * radius)
            .with(COLOUR, colour)
            .with(PACKED_SPHERE, (position.extend(radius) * 64.0).round().to_array().map(|value| value as u16))
            .with(PACKED_COLOUR, colour.map(|channel| 257 * u16::from(channel)));
        section.extend(record.bytes(&LAYOUT, game));
        // The sequels mark the lights that touch each 16-unit slab of X, then of Y.
        if game == Game::Rac1 || number >= 128 {
            continue;
        }
        for axis in 0..2 {
            let [first, last] = [-radius, radius].map(|reach| (((position[axis] + reach) / 16.0) as usize).min(63));
            for slab in first..=last {
                section.0[QW * (1 + 64 * axis + slab) + number / 8] |= 1 << (number % 8);
            }
        }
    }
    section.0
}

fn transitions(boxes: &[(glam::Affine3A, Fields)], game: Game) -> Vec<u8> {
    use records::transition::{INVERSE_MATRIX, LAYOUT};
    let mut section = Out::default();
    section.push([boxes.len() as u32, 0, 0, 0]);
    for (matrix, _) in boxes {
        section.push(Vec3::from(matrix.translation).extend((matrix.matrix3.abs() * Vec3::ONE).length_squared()));
    }
    for (matrix, fields) in boxes {
        let record = Fields::new().with(INVERSE_MATRIX, Mat4::from(matrix.inverse()).to_cols_array_2d());
        section.extend(record.then(fields).bytes(&LAYOUT, game));
    }
    section.0
}

fn groups(groups: &[Vec<u16>], alignment: usize) -> Vec<u8> {
    let (mut section, mut members) = (Out::zeroed(QW), Out::default());
    for group in groups {
        section.push(if group.is_empty() { -1 } else { members.len() as i32 });
        members.extend(group.iter().enumerate().map(|(i, member)| member | u16::from(i + 1 == group.len()) << 15));
    }
    section.set(0, [groups.len() as u32, members.align(4)]);
    section.block(alignment, &members.0);
    section.0
}

fn paths(paths: &[Path], grind: bool, game: Game) -> Vec<u8> {
    let (mut section, mut data) = (Out::zeroed(QW), Out::default());
    let with_records = if grind { paths } else { &[] };
    for path in with_records {
        let record = Fields::new()
            .with(grind_path::BOUNDING_SPHERE, mesh::sphere(path.points.iter().copied(), 1.0))
            .with(grind_path::IS_CLOSED, path.closed.into());
        section.extend(record.bytes(&grind_path::LAYOUT, game));
    }
    for path in paths {
        section.push(data.block(QW, &[path.points.len() as u32, 0, 0, 0]));
        let next = path.points.iter().cycle().skip(1);
        data.extend(path.points.iter().zip(next).map(|(point, next)| Vec4::from((*point, point.distance(*next)))));
    }
    let data_at = section.block(QW, &data.0);
    section.set(0, [paths.len() as u32, data_at, data.len() as u32]);
    section.0
}

fn areas(areas: &[Area], game: Game) -> Vec<u8> {
    // Offsets count from after the size word.
    let mut body = Out::zeroed(0x20);
    let mut pools: [Out; 5] = Default::default();
    for area in areas {
        let record = Fields::new()
            .with(area::BOUNDING_SPHERE, area.centre.extend(area.radius).to_array())
            .with(area::MEMBER_COUNTS, area.members.each_ref().map(|members| members.len() as u16))
            .with(area::MEMBER_OFFSETS, std::array::from_fn(|kind| pools[kind].block(4, &area.members[kind])));
        body.extend(record.bytes(&area::LAYOUT, game));
    }
    let starts = pools.map(|pool| body.block(4, &pool.0));
    body.set(0, areas.len() as u32);
    body.set(4, starts);
    [(body.len() as u32).to_le_bytes().to_vec(), body.0].concat()
}
