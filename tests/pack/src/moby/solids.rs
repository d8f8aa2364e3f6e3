//! The blocks of a moby class that are never drawn as they are: its collision, and what casts its shadow.

use anyhow::Result;
use racview::internal::format::bytes::QW;
use racview::internal::format::moby::collision::ClassFace;
use racview::internal::format::moby::shadow::{CAPSULE_SIZE, Cap, SPHERE_SIZE, ShadowShape};
use racview::internal::format::write::out::{Out, fit, words};

/// The corners that the game is told to give half a circle.
const CAP_CORNERS: i32 = 6;

/// `unit` is the class's units in a stored one. Each face gets three vertices of its own.
pub fn collision(faces: &[ClassFace], unit: f32) -> Result<Vec<u8>> {
    let (mut vertices, mut indices) = (Out::default(), Out::default());
    for (number, face) in faces.iter().enumerate() {
        for corner in face.corners {
            vertices.push(words("a corner", corner / unit)?);
            vertices.push(0_i16);
        }
        let last: u8 = fit("corners", 3 * number + 2)?;
        indices.push([last - 2, last - 1, last, face.surface]);
    }
    let mut block = Out::default();
    block.push([0, 0, indices.align(QW), vertices.align(QW)]);
    block.block(QW, &vertices.0);
    block.block(QW, &indices.0);
    Ok(block.0)
}

/// A shape whose ends are alike and round is written as a sphere.
pub fn shadow(shapes: &[ShadowShape], unit: f32) -> Vec<u8> {
    let corners = |cap| match cap {
        Cap::Round => CAP_CORNERS,
        Cap::Flat { overhang } => (-256.0 * overhang).round() as i32,
    };
    let mut block = Out::default();
    for (number, ShadowShape { ends: [first, second] }) in shapes.iter().enumerate() {
        let is_sphere = first == second && first.cap == Cap::Round;
        block.push([u8::from(!is_sphere), u8::from(number + 1 == shapes.len())]);
        block.push(if is_sphere { SPHERE_SIZE } else { CAPSULE_SIZE } as u16);
        if is_sphere {
            block.push([first.joint as i32, 2 * CAP_CORNERS, 0]);
        } else {
            block.push([first.joint as u16, second.joint as u16]);
            block.push([corners(first.cap), corners(second.cap)]);
        }
        block.push(first.centre.extend(first.radius) / unit);
        if !is_sphere {
            block.push(second.centre.extend(second.radius) / unit);
        }
    }
    block.0
}
