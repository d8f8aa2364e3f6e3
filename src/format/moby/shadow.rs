//! The spheres and capsules on a moby's joints whose outlines make its shadow.

use anyhow::{Context, Result, bail, ensure};
use glam::{Vec3, Vec4};

use super::header;
use crate::base::limits;
use crate::format::bytes::{Bytes, QW};
use crate::format::mesh::class_unit;
use crate::format::{Decoder, Measured};

pub const SPHERE_SIZE: usize = 0x20;
pub const CAPSULE_SIZE: usize = 0x30;

/// A capsule. A sphere is one whose ends are alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShadowShape {
    pub ends: [ShadowEnd; 2],
}

/// One end of a capsule, with the class's scale applied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShadowEnd {
    pub joint: usize,
    /// In the joint's space.
    pub centre: Vec3,
    pub radius: f32,
    pub cap: Cap,
}

/// How the outline of a capsule ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cap {
    Round,
    /// It is pushed outwards by this share of the capsule's length.
    Flat {
        overhang: f32,
    },
}

/// The shapes of a class. Most classes have none.
pub fn read(class: Bytes, decoder: &mut Decoder) -> Result<Vec<ShadowShape>> {
    let record = header::LAYOUT.read(decoder.game, class, 0)?;
    let size = QW * record.usize(header::SHADOW_SIZE);
    if size == 0 {
        return Ok(Vec::new());
    }
    let start =
        record.usize(header::SKELETON).checked_sub(size).context("it is larger than the room before the skeleton")?;
    let unit = class_unit(record.get(header::SCALE))?;
    // A class with no joints still has joint 0, which never moves.
    let joints = record.usize(header::JOINT_COUNT).max(1);

    let (mut rest, mut shapes) = (class.slice(start, size)?, Vec::new());
    loop {
        let end = |joint: usize, at: usize, cap| {
            let sphere = rest.get::<Vec4>(at)? * unit;
            ensure!(joint < joints, "a shape is on joint {joint}, which the class lacks");
            ensure!(
                limits::is_sane(sphere.truncate()) && limits::is_sane(Vec3::splat(sphere.w)),
                "a shape is too large"
            );
            Ok(ShadowEnd { joint, centre: sphere.truncate(), radius: sphere.w.abs(), cap })
        };
        let [kind, is_last] = rest.get::<[u8; 2]>(0).context("no shape is marked as the last")?;
        let (ends, length) = match kind {
            0 => ([end(rest.u32(4)?, 0x10, Cap::Round)?; 2], SPHERE_SIZE),
            1 => {
                let [first, second] = rest.get::<[i32; 2]>(8)?.map(cap_of);
                ([end(rest.u16(4)?, 0x10, first)?, end(rest.u16(6)?, 0x20, second)?], CAPSULE_SIZE)
            }
            _ => bail!("a shape is of the unknown kind {kind}"),
        };
        decoder.budget.spend(size_of::<ShadowShape>())?;
        shapes.push(ShadowShape { ends });
        rest = rest.tail(length)?;
        if is_last != 0 {
            decoder.check(Measured::Nowhere, rest.is_empty(), "its shadow block goes on after its last shape");
            return Ok(shapes);
        }
    }
}

/// The stored word is the number of corners of a half circle, or else minus 256 times a flat end's overhang.
fn cap_of(corners: i32) -> Cap {
    if corners > 0 {
        Cap::Round
    } else {
        Cap::Flat { overhang: -f32::from(corners.max(i16::MIN.into()) as i16) / 256.0 }
    }
}
