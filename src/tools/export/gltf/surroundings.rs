//! What has no model: the sky, liquids, collision, and the outlines of paths and volumes.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use anyhow::Result;
use glam::{Vec2, Vec3};
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::{self, Index};
use serde_json::json;

use super::Exporter;
use super::axes::Transform;
use super::document::primitive;
use super::materials::{Light, cached, make_unlit, matte};
use super::meshes::linear_colour;
use crate::format::collision::surface_name;
use crate::format::material::Paint;
use crate::level::{Kind, Object, ObjectId, Shape};
use crate::view::Layer;

impl Exporter<'_> {
    /// The game paints the shells around the camera, one over another. Here each is a dome around the level, the later
    /// ones further in.
    pub(super) fn add_sky(&mut self) -> Result<()> {
        let (level, around) = (self.level, self.level.bounds());
        for (index, shell) in level.sky.iter().enumerate().filter(|(_, shell)| shell.mesh.triangle_count() > 0) {
            let radius = 2.0 * around.radius().max(1.0) * 1.25_f32.powi((level.sky.len() - index) as i32);
            let (vertices, turn) = (|| shell.mesh.vertices.iter(), shell.rotation(0.0));
            let colour = |[red, green, blue, alpha]: [u16; 4]| {
                linear_colour([red, green, blue].map(|channel| channel as u8), 255.0, f32::from(alpha) / 128.0)
            };
            let colours: Vec<_> = vertices().map(|vertex| colour(vertex.light)).collect();
            let light =
                if colours.iter().all(|colour| colour[3] == u16::MAX) { Light::Baked } else { Light::BakedWithAlpha };
            let document = &mut self.document;
            let on_dome = |point: Vec3| around.centre() + turn * point.normalize_or_zero() * radius;
            let attributes = vec![
                document.positions(vertices().map(|vertex| on_dome(vertex.position)))?,
                document.attribute(Semantic::TexCoords(0), &vertices().map(|vertex| vertex.uv).collect::<Vec<_>>())?,
                document.attribute(Semantic::Colors(0), &colours)?,
            ];
            let mut primitives = Vec::new();
            for part in &shell.mesh.parts {
                let slot = if let Paint::Slot(slot) = part.material.paint { Some(usize::from(slot)) } else { None };
                let texture = slot.and_then(|slot| *level.sky_textures.get(slot)?);
                let material = self.materials.get(document, level, texture, part.material, light)?;
                let indices = document.indices(part.triangles.as_flattened())?;
                primitives.push(primitive(Mode::Triangles, &attributes, Some(indices), Some(material)));
            }
            let mesh = document.mesh(format!("sky shell {index}"), primitives);
            self.add_backdrop("sky", index, mesh)?;
        }
        Ok(())
    }

    /// Adds each liquid as a surface of one colour.
    pub(super) fn add_liquids(&mut self) -> Result<()> {
        let (level, choice) = (self.level, self.choice);
        for (index, liquid) in
            level.effects.liquids.iter().enumerate().filter(|(_, liquid)| choice.takes_liquid(liquid))
        {
            let name = format!("{} of {}", <&str>::from(&liquid.form), liquid.owner);
            let [red, green, blue, alpha] = liquid.plain_colour(level);
            let colour = linear_colour([red, green, blue], 255.0, f32::from(alpha) / 255.0);
            let mut material = matte(&name, colour.map(|channel| f32::from(channel) / f32::from(u16::MAX)));
            material["alphaMode"] = json!(if alpha == u8::MAX { "OPAQUE" } else { "BLEND" });
            if choice.layers.has(Layer::Lighting) {
                make_unlit(&mut self.document, &mut material);
            }
            let material = self.document.add(material)?;

            let surface = &liquid.surface;
            let positions = vec![
                self.document.positions(surface.triangles.iter().flat_map(|&triangle| surface.corners(triangle)))?,
            ];
            let mesh = self.document.mesh(name, vec![primitive(Mode::Triangles, &positions, None, Some(material))]);
            self.add_backdrop("water", index, mesh)?;
        }
        Ok(())
    }

    /// One mesh for each chunk, with a material for each type of surface; likewise for the walls that stop only the
    /// player.
    pub(super) fn add_collision(&mut self, kind: Kind) -> Result<()> {
        let (level, collision) = (self.level, self.level.collision());
        let is_wanted = |index: usize, chunk: u8| self.choice.takes_collision(ObjectId::new(kind, index), chunk);
        let mut chunks: BTreeMap<u8, BTreeMap<Option<u8>, Vec<Vec3>>> = BTreeMap::new();
        let mut add = |index, chunk, surface, corners: &mut dyn Iterator<Item = [Vec3; 3]>| {
            if is_wanted(index, chunk) {
                for triangle in corners {
                    chunks.entry(chunk).or_default().entry(surface).or_default().extend(triangle);
                }
            }
        };
        if kind == Kind::Collision {
            for (index, (chunk, face)) in collision.faces().enumerate() {
                add(index, chunk, Some(face.surface), &mut face.triangles());
            }
        } else {
            for (index, (chunk, group)) in collision.hero_groups().enumerate() {
                add(index, chunk, None, &mut group.triangles.iter().copied());
            }
        }
        for (chunk, surfaces) in chunks {
            let mut primitives = Vec::new();
            for (surface, corners) in surfaces {
                let material = cached!(self.surfaces, surface, {
                    let name = surface.map_or("hero collision".to_owned(), |surface| {
                        let meaning = surface_name(level.game(), surface).unwrap_or_default();
                        format!("surface {surface:#04x} {meaning}").trim_end().to_owned()
                    });
                    let mut random = fastrand::Rng::with_seed(surface.map_or(256, u64::from));
                    let [red, green, blue] = [(); 3].map(|()| 0.1 + 0.7 * random.f32());
                    self.document.add(matte(&name, [red, green, blue, 1.0]))?
                });
                primitives.push(primitive(
                    Mode::Triangles,
                    &vec![self.document.positions(corners)?],
                    None,
                    Some(material),
                ));
            }
            let mesh = self.document.mesh(format!("{kind} of chunk {chunk}"), primitives);
            self.add_backdrop(&kind.to_string(), chunk.into(), mesh)?;
        }
        Ok(())
    }

    fn add_backdrop(&mut self, kind: &str, index: usize, mesh: Index<json::Mesh>) -> Result<()> {
        let (group, name) = (self.group(kind)?, self.document.root.meshes[mesh.value()].name.clone());
        let node = self.document.node(Some(group), name.unwrap_or_default(), Transform::IDENTITY)?;
        self.document.node_mut(node).mesh = Some(mesh);
        self.document.set_extras(node, &json!({ "kind": kind, "index": index }))
    }

    /// A mesh of lines, for an object that has a shape but no model.
    pub(super) fn outline(&mut self, object: &Object) -> Result<Option<Index<json::Mesh>>> {
        let mut mesh = |name: String, ends: Vec<Vec3>| -> Result<_> {
            let lines = primitive(Mode::Lines, &vec![self.document.positions(ends)?], None, None);
            Ok(self.document.mesh(name, vec![lines]))
        };
        let square = |height: f32| {
            segments(&[(-1., -1.), (1., -1.), (1., 1.), (-1., 1.)].map(|(x, y)| Vec3::new(x, y, height)), true)
        };
        let ring = |place: fn(Vec2) -> Vec3| {
            segments(&std::array::from_fn::<_, 32, _>(|i| place(Vec2::from_angle(i as f32 * TAU / 32.0))), true)
        };
        let posts =
            |feet: Vec<Vec3>, step| feet.into_iter().step_by(step).flat_map(|foot| [foot, foot.with_z(1.0)]).collect();
        let (name, lines) = match &object.shape {
            Shape::Line { points, closed } if points.len() > 1 => {
                return mesh(object.id.to_string(), segments(points, *closed)).map(Some);
            }
            Shape::Cuboid => ("cuboid", vec![square(-1.0), square(1.0), posts(square(-1.0), 2)]),
            Shape::Plane => ("plane", vec![square(0.0)]),
            Shape::Sphere => {
                let rings = [
                    ring(|at| at.extend(0.0)),
                    ring(|at| Vec3::new(at.x, 0.0, at.y)),
                    ring(|at| Vec3::new(0.0, at.x, at.y)),
                ];
                ("sphere", rings.into())
            }
            Shape::Cylinder => {
                let foot = ring(|at| at.extend(-1.0));
                ("cylinder", vec![ring(|at| at.extend(1.0)), posts(foot.clone(), 16), foot])
            }
            _ => return Ok(None),
        };
        Ok(Some(cached!(self.outlines, name, mesh(format!("unit {name}"), lines.concat())?)))
    }
}

/// The two ends of each stretch of a line.
fn segments(points: &[Vec3], closed: bool) -> Vec<Vec3> {
    let stretches = points.iter().zip(points.iter().cycle().skip(1)).take(points.len() - usize::from(!closed));
    stretches.flat_map(|(&from, &to)| [from, to]).collect()
}
