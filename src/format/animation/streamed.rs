//! Streamed frames (RAC4). Components are sorted into three streams by how much they move, fed a row at a time into
//! a work table, and picked out of it by routes.

use anyhow::{Result, bail, ensure};

use super::{JointKey, Skeleton, rotation, scale};
use crate::format::bytes::{Bytes, QW};

const CONSTANT_ROW: u8 = 0x00;
const DELTA_ROW: u8 = 0x30;
const FULL_ROW: u8 = 0x18;
/// The loads run this many steps ahead of the routes.
const LEAD: usize = 2;

/// Whether the opcodes end within the shared part, and every animated joint has a rotation.
pub fn sizes_agree(block: Bytes) -> Result<bool> {
    let [_, shared_size, _, base_rows, routes, _, _, animated, rotations, scales, translations] =
        block.get::<[u8; 11]>(0)?.map(usize::from);
    let end = QW + QW * base_rows + 8 * routes + rotations + scales + translations + LEAD;
    Ok(end <= QW * shared_size && 2 * rotations >= animated)
}

/// Decodes the frame with this number.
pub fn read(block: Bytes, frame: usize, skeleton: &Skeleton) -> Result<Vec<JointKey>> {
    let [
        _,
        shared_size,
        frame_size,
        base_rows,
        route_count,
        full_rows,
        first,
        animated,
        rotations,
        scales,
        translations,
    ] = block.get::<[u8; 11]>(0)?.map(usize::from);
    let pairs = rotations + scales + translations;
    ensure!(pairs <= route_count && first + animated <= skeleton.joints.len(), "its counts disagree");
    let routes = block.slice(QW + QW * base_rows, 8 * route_count)?;
    let opcodes = block.array::<u8>(QW + QW * base_rows + routes.len(), pairs + LEAD)?;
    let frame = block.slice(QW * (shared_size + frame_size * frame), QW * frame_size)?;
    // The last loads can run past their streams; no route picks those values.
    let mut bases = block.array::<[i16; 8]>(QW, base_rows)?;
    let mut fulls = frame.array::<[i16; 8]>(0, full_rows)?;
    let mut deltas = frame.tail(QW * full_rows)?.values::<[i8; 8]>();

    let mut key = skeleton.default_key();
    let (mut table, mut loads) = ([0i16; 256], [0; 3]);
    for (step, opcode) in opcodes.enumerate() {
        let (lane, row) = match opcode {
            CONSTANT_ROW => (0, bases.next().unwrap_or_default()),
            DELTA_ROW => {
                let (base, delta) = (bases.next().unwrap_or_default(), deltas.next().unwrap_or_default());
                (1, std::array::from_fn(|i| base[i].wrapping_add(4 * i16::from(delta[i]))))
            }
            FULL_ROW => (2, fulls.next().unwrap_or_default()),
            other => bail!("unknown opcode {other:#04x}"),
        };
        for (i, value) in row.into_iter().enumerate() {
            table[0x80 + 32 * (loads[lane] % 4) + 4 * i + lane] = value;
        }
        loads[lane] += 1;

        let Some(pair) = step.checked_sub(LEAD) else { continue };
        for (half, route) in routes.get::<[[u8; 4]; 2]>(8 * pair)?.into_iter().enumerate() {
            let [x, y, z, w] = route.map(|index| table[usize::from(index)]);
            let named = usize::from(route[3]);
            if pair < rotations {
                if 2 * pair + half < animated {
                    key[first + 2 * pair + half].rotation = rotation([x, y, z, w]);
                }
            } else if let Some(joint) = key.get_mut(named) {
                // An odd list is padded at the front, so the later record of a joint must win.
                match (pair < rotations + scales, skeleton.joints[named].inherits_scale) {
                    (true, true) => joint.scale = scale([x, y, z]),
                    (true, false) => joint.own_scale = scale([x, y, z]),
                    (false, _) => joint.translation = skeleton.translation([x, y, z]),
                }
            }
        }
    }
    Ok(key)
}
