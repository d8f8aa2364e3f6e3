//! Places what has no mesh: paths, volumes, cameras, sounds, lights, groups and the like.

use anyhow::{Result, ensure};
use glam::{Affine3A, Vec3};

use super::loader::Loader;
use super::{Kind, Level, Object, ObjectId, Shape};
use crate::Game;
use crate::base::limits;
use crate::base::problem::Piece;
use crate::format::Decoder;
use crate::format::bytes::Bytes;
use crate::format::gameplay::records::{
    area, camera, environment_point, light_set, point_light, sound, transition, volume,
};
use crate::format::gameplay::{self, Gameplay, Section};
use crate::format::mesh::{Bounds, vec3_from_words};
use crate::format::record::{Layout, Origin, Record};

/// Adds objects in the order of [`Kind`].
pub(super) fn add_all(level: &mut Level, loader: &Loader) {
    let (gameplay, extent) = (loader.lumps.gameplay(), level.bounds());
    let mut adder = Adder { level, loader };
    let pvar = |index, decoder: &mut Decoder| {
        decoder.optional(Piece::Pvar, |_| gameplay.pvar(index)).flatten().map(Bytes::span)
    };

    adder.paths(Kind::Path, Section::Paths);
    adder.paths(Kind::GrindPath, Section::GrindPaths);
    for (kind, section, shape) in [
        (Kind::Cuboid, Section::Cuboids, Shape::Cuboid),
        (Kind::Sphere, Section::Spheres, Shape::Sphere),
        (Kind::Cylinder, Section::Cylinders, Shape::Cylinder),
        // Nobody knows a pill's true shape.
        (Kind::Pill, Section::Pills, Shape::Cylinder),
    ] {
        adder.table(kind, section, &volume::LAYOUT, |record, _, _| {
            Ok((shape.clone(), gameplay::matrix(record.get(volume::MATRIX))?))
        });
    }
    adder.areas();
    adder.table(Kind::Camera, Section::Cameras, &camera::LAYOUT, |record, object, decoder| {
        object.class = Some(record.get(camera::CLASS));
        object.pvar = pvar(record.get(camera::PVAR), decoder);
        Ok((Shape::Marker, gameplay::placement(record.get(camera::POSITION), record.get(camera::ROTATION), 1.0)?))
    });
    adder.table(Kind::Sound, Section::Sounds, &sound::LAYOUT, |record, object, decoder| {
        object.class = Some(record.get(sound::CLASS).into());
        object.pvar = pvar(record.get(sound::PVAR), decoder);
        Ok((Shape::Cuboid, gameplay::matrix(record.get(sound::MATRIX))?))
    });
    // Directional lights have no place, so they hang in a row above the level, pointing the way that they shine.
    adder.table(Kind::LightSet, Section::LightSets, &light_set::LAYOUT, |record, object, _| {
        let position = extent.centre().with_z(extent.max.z + 8.0) + Vec3::X * 4.0 * object.id.index as f32;
        let direction = Vec3::from(record.get(light_set::DIRECTION_A)).normalize_or(Vec3::NEG_Z);
        Ok((
            Shape::Marker,
            gameplay::usable(Affine3A::from_rotation_translation(
                glam::Quat::from_rotation_arc(Vec3::X, direction),
                position,
            ))?,
        ))
    });
    adder.table(Kind::PointLight, Section::PointLights, &point_light::LAYOUT, |record, _, decoder| {
        let [x, y, z, radius] = record.get(point_light::PACKED_SPHERE).map(|word| f32::from(word) / 64.0);
        let (position, radius) = if decoder.game == Game::Rac1 {
            (record.get(point_light::POSITION), record.get(point_light::RADIUS_SQUARED).abs().sqrt())
        } else {
            ([x, y, z], radius)
        };
        Ok((Shape::Sphere, gameplay::placement(position, [0.0; 3], radius)?))
    });
    adder.table(
        Kind::EnvironmentPoint,
        Section::EnvironmentPoints,
        &environment_point::LAYOUT,
        |record, _, decoder| {
            let packed = vec3_from_words(record.get(environment_point::PACKED_POSITION)) / 4.0;
            let position =
                if decoder.game == Game::Rac1 { record.get(environment_point::POSITION) } else { packed.into() };
            Ok((Shape::Marker, gameplay::placement(position, [0.0; 3], 1.0)?))
        },
    );
    adder.table(Kind::Transition, Section::Transitions, &transition::LAYOUT, |record, _, _| {
        Ok((Shape::Cuboid, gameplay::usable(gameplay::matrix(record.get(transition::INVERSE_MATRIX))?.inverse())?))
    });
    adder.settings(extent);
    adder.groups(&gameplay, Kind::TieGroup, Kind::Tie, Section::TieGroups);
    adder.groups(&gameplay, Kind::ShrubGroup, Kind::Shrub, Section::ShrubGroups);
    adder.groups(&gameplay, Kind::MobyGroup, Kind::Moby, Section::MobyGroups);
    adder.groups(&loader.lumps.mission_gameplay(), Kind::MobyGroup, Kind::Moby, Section::MobyGroups);
}

struct Adder<'a> {
    level: &'a mut Level,
    loader: &'a Loader<'a>,
}

impl Adder<'_> {
    fn add(
        &mut self,
        kind: Kind,
        origin: Origin,
        place: impl FnOnce(&mut Object, &mut Decoder) -> Result<(Shape, Affine3A)>,
    ) {
        let mut object = Object::new(ObjectId::new(kind, self.level.of_kind(kind).len()), origin);
        if let Some((shape, matrix)) = self.loader.attempt(object.id, |decoder| {
            decoder.budget.spend(size_of::<Object>()).and_then(|()| place(&mut object, decoder))
        }) {
            object.place(shape, matrix);
        }
        if object.shape == Shape::Members {
            // Unused missions of retail discs link to objects that do not exist.
            object.members.retain(|&member| self.level.object(member).is_some());
            object.bounds = object
                .members
                .iter()
                .filter_map(|&member| self.level.object(member))
                .fold(Bounds::EMPTY, |all, member| all.union(member.bounds));
        }
        object.chunk = self.level.settings.chunk_at(object.position());
        self.level.objects.push(object);
    }

    fn table(
        &mut self,
        kind: Kind,
        section: Section,
        layout: &'static Layout,
        place: impl Fn(Record, &mut Object, &mut Decoder) -> Result<(Shape, Affine3A)>,
    ) {
        for record in self.loader.or_empty(section, |_| self.loader.lumps.gameplay().table(section, layout)) {
            self.add(kind, record.origin(), |object, decoder| place(record, object, decoder));
        }
    }

    fn paths(&mut self, kind: Kind, section: Section) {
        for path in self.loader.or_empty(section, |decoder| self.loader.lumps.gameplay().paths(section, decoder.budget))
        {
            self.add(kind, path.record.origin(), |_, _| {
                ensure!(
                    path.points.iter().all(|&point| limits::is_sane(point)),
                    "a point is infinite, not a number or too far away"
                );
                Ok((Shape::Line { points: path.points, closed: path.closed }, Affine3A::IDENTITY))
            });
        }
    }

    fn areas(&mut self) {
        const MEMBER_KINDS: [Kind; 5] = [Kind::Path, Kind::Cuboid, Kind::Sphere, Kind::Cylinder, Kind::Cuboid];
        for entry in self.loader.or_empty(Section::Areas, |decoder| self.loader.lumps.gameplay().areas(decoder.budget))
        {
            self.add(Kind::Area, entry.record.origin(), |object, _| {
                let lists = MEMBER_KINDS.into_iter().zip(entry.members);
                object.members = lists
                    .flat_map(|(kind, list)| list.into_iter().map(move |index| ObjectId::new(kind, index)))
                    .collect();
                let [x, y, z, radius] = entry.record.get(area::BOUNDING_SPHERE);
                Ok((Shape::Sphere, gameplay::placement([x, y, z], [0.0; 3], radius)?))
            });
        }
    }

    fn settings(&mut self, extent: Bounds) {
        let Some(origin) = self.level.settings.origin else { return };
        if let Some((position, turn)) = self.level.settings.ship {
            self.add(Kind::Ship, origin, |_, _| {
                Ok((Shape::Marker, gameplay::placement(position.into(), [0.0, 0.0, turn], 1.0)?))
            });
        }
        if let Some(height) = self.level.settings.death_height {
            let matrix = Affine3A::from_translation(extent.centre().with_z(height))
                * Affine3A::from_scale((extent.size() / 2.0).with_z(0.0));
            self.add(Kind::DeathPlane, origin, |_, _| Ok((Shape::Plane, matrix)));
        }
    }

    fn groups(&mut self, file: &Gameplay, kind: Kind, member_kind: Kind, section: Section) {
        let groups = self.loader.or_empty(section, |decoder| file.groups(section, decoder.budget));
        for (number, group) in (self.level.of_kind(kind).len()..).zip(groups) {
            let members: Vec<_> = group.members.into_iter().map(|index| ObjectId::new(member_kind, index)).collect();
            for &member in &members {
                if let Some(position) = self.level.ordinal_of(member) {
                    self.level.objects[position].group.get_or_insert(number);
                }
            }
            self.add(kind, group.record.origin(), |object, _| {
                object.members = members;
                Ok((Shape::Members, Affine3A::IDENTITY))
            });
        }
    }
}
