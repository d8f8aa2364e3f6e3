//! A moby class's own collision: a few round shapes, and faces.

use anyhow::{Context, Result, bail};
use glam::Vec3;

use crate::base::limits::{self, Budget};
use crate::format::bytes::{Bytes, QW};
use crate::format::mesh::vec3_from_words;

const PRIMITIVE_SIZE: usize = 0x20;
/// Real classes have a dozen at most.
const MAX_PRIMITIVES: usize = 256;

/// In class space, with the class's scale applied.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClassCollision {
    pub primitives: Vec<Primitive>,
    pub faces: Vec<ClassFace>,
}

/// A simple solid of a moby's collision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Primitive {
    /// With a joint, `centre` is counted from it.
    Sphere {
        joint: Option<usize>,
        centre: Vec3,
        radius: f32,
    },
    /// It stands along the world's Z, however the moby is turned.
    Cylinder {
        foot: Vec3,
        height: f32,
        radius: f32,
    },
    Capsule {
        joints: [usize; 2],
        radius: f32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClassFace {
    pub corners: [Vec3; 3],
    /// As a face of the level's collision has.
    pub surface: u8,
}

/// `unit` is the world units in a stored one.
pub fn read(block: Bytes, unit: f32, budget: &Budget) -> Result<ClassCollision> {
    let [primitives_size, faces_size, vertices_size] = block.get::<[u32; 3]>(4)?.map(|size| size as usize);
    let count = limits::check("primitives", primitives_size / PRIMITIVE_SIZE, MAX_PRIMITIVES)?;
    let vertices = block.slice(QW + primitives_size, vertices_size)?;
    let faces = block.slice(QW + primitives_size + vertices_size, faces_size)?;
    budget.spend(faces.len() / 4 * size_of::<ClassFace>())?;

    let mut collision = ClassCollision::default();
    for record in block.rows(QW, count, PRIMITIVE_SIZE)? {
        collision.primitives.push(primitive(record, unit)?);
        let is_last = record.get::<i16>(2)? < 0;
        if is_last {
            break;
        }
    }
    let corner = |number: u8| {
        anyhow::Ok(vec3_from_words(vertices.get(8 * usize::from(number)).context("a face's vertex")?) * unit)
    };
    // Zeros pad the list.
    for [a, b, c, surface] in faces.values::<[u8; 4]>().filter(|face| face[0] != face[1]) {
        collision.faces.push(ClassFace { corners: [corner(a)?, corner(b)?, corner(c)?], surface });
    }
    Ok(collision)
}

fn primitive(record: Bytes, unit: f32) -> Result<Primitive> {
    let sane =
        |point: Vec3| Some(point * unit).filter(|&point| limits::is_sane(point)).context("a primitive is too large");
    let length = |at| anyhow::Ok(sane(Vec3::splat(record.get(at)?))?.x);
    let point = || sane(record.get(0x10)?);
    Ok(match record.u8(0)? {
        1 => Primitive::Sphere { joint: None, centre: point()?, radius: length(0x1C)? },
        2 => Primitive::Sphere { joint: Some(record.u32(4)?), centre: point()?, radius: length(0x0C)? },
        3 => Primitive::Cylinder { foot: point()?, height: length(0x04)?, radius: length(0x1C)? },
        4 => Primitive::Capsule { joints: [record.u16(4)?, record.u16(6)?], radius: length(0x0C)? },
        kind => bail!("a primitive is of the unknown kind {kind}"),
    })
}
