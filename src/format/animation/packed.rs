//! Packed frames (RAC2, RAC3): differences from a base pose that the whole sequence shares.

use anyhow::{Context, Result};
use byteorder::{LittleEndian, ReadBytesExt};

use super::{JointKey, Skeleton, plain};
use crate::format::bytes::Bytes;

/// Where a frame's streams of words and of bytes start, and its sign bits. The ten-bit stream comes first.
fn stream_offsets(shared: Bytes) -> Result<[usize; 3]> {
    let offsets = shared.u32(0)?;
    Ok([offsets & 0x3FF, (offsets >> 10) & 0x7FF, offsets >> 21].map(|offset| 4 + offset))
}

/// The bytes that the streams have to spare, or `None` if the base pose's rules do not fit in them.
pub fn slack(shared: Bytes, skeleton: &Skeleton) -> Option<usize> {
    let [words_at, bytes_at, signs_at] = stream_offsets(shared).ok()?;
    let mut by_rule = [0usize; 4];
    for base in shared.array::<u16>(4, 3 * skeleton.joints.len()).ok()? {
        by_rule[usize::from(base & 3)] += 1;
    }
    let tens = words_at.checked_sub(4 + 4 * by_rule[2].div_ceil(3))?;
    let words = bytes_at.checked_sub(words_at + 2 * by_rule[3])?;
    let bytes = signs_at.checked_sub(bytes_at + by_rule[1])?;
    Some(tens + words + bytes)
}

/// Decodes one frame, from the block that its sequence shares.
pub fn read(shared: Bytes, frame: Bytes, skeleton: &Skeleton) -> Result<Vec<JointKey>> {
    let joints = skeleton.joints.len();
    let [words_at, bytes_at, signs_at] = stream_offsets(shared)?;
    // Shifting a ten-bit value to the top and back extends its sign.
    let mut tens =
        frame.tail(4)?.values::<i32>().flat_map(|word| [22, 12, 2].map(|shift| ((word << shift) >> 22) as i16));
    let mut words = frame.tail(words_at)?.values::<i16>();
    let mut bytes = frame.tail(bytes_at)?.values::<i8>();
    let signs = frame.slice(signs_at, joints.div_ceil(8))?.data();

    let mut rotations = Vec::with_capacity(joints);
    for (joint, mut components) in shared.array::<[i16; 3]>(4, joints)?.enumerate() {
        for base in &mut components {
            *base = match *base & 3 {
                0 => Some(*base),
                1 => bytes.next().map(|step| base.wrapping_add(4 * i16::from(step))),
                2 => tens.next().map(|step| base.wrapping_add(4 * step)),
                _ => words.next(),
            }
            .context("a stream of rotations ends early")?;
        }
        let rest = 32768i64.pow(2) - components.iter().map(|&component| i64::from(component).pow(2)).sum::<i64>();
        let w = rest.max(0).isqrt().min(32767) as i16;
        let [x, y, z] = components;
        rotations.push([x, y, z, if signs[joint / 8] >> (joint % 8) & 1 == 1 { -w } else { w }]);
    }

    let [scales, translations] = shared.get::<[u8; 2]>(4 + 6 * joints)?.map(usize::from);
    let mut records: Vec<[i16; 4]> = shared.array(6 + 6 * joints, scales + translations)?.collect();
    let mut changes = frame.tail(signs_at + signs.len())?.data();
    for record in &mut records {
        change_record(record, &mut changes).context("the record changes end early")?;
    }
    let translations = records.split_off(scales);
    Ok(plain::key(skeleton, rotations, records, translations))
}

fn change_record(record: &mut [i16; 4], changes: &mut &[u8]) -> std::io::Result<()> {
    let rules = changes.read_u8()?;
    for (axis, value) in record[..3].iter_mut().enumerate() {
        match (rules >> (2 * axis)) & 3 {
            1 => *value = value.wrapping_add(4 * i16::from(changes.read_i8()?)),
            2 => *value = changes.read_i16::<LittleEndian>()?,
            _ => {}
        }
    }
    Ok(())
}
