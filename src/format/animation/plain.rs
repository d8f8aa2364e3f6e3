//! Plain frames (RAC1 to RAC3): every rotation, then scale and translation records for some joints.

use anyhow::{Result, ensure};

use super::{JointKey, Skeleton, rotation, scale};
use crate::format::bytes::{Bytes, QW};

/// In a scale record's last word, beside the joint.
const INHERITED: u16 = 0x8000;

/// Decodes one frame.
pub fn read(frame: Bytes, skeleton: &Skeleton) -> Result<Vec<JointKey>> {
    let [scales_at, scales, translations_at, translations] = frame.get::<[u16; 4]>(8)?.map(usize::from);
    ensure!(scales_at == 8 * skeleton.joints.len(), "it is for another number of joints");
    let payload = frame.tail(QW)?;
    Ok(key(
        skeleton,
        payload.array(0, skeleton.joints.len())?,
        payload.array(scales_at, scales)?,
        payload.array(translations_at, translations)?,
    ))
}

/// Whether a frame's size and offsets follow from its counts.
pub fn sizes_agree(frame: Bytes) -> Result<bool> {
    let [size, scales_at, scales, translations_at, translations] = frame.get::<[u16; 5]>(6)?.map(usize::from);
    Ok(translations_at == scales_at + 8 * scales && size == (translations_at + 8 * translations).div_ceil(QW))
}

/// Builds a key from records of three values and a word that names the joint.
pub fn key(
    skeleton: &Skeleton,
    rotations: impl IntoIterator<Item = [i16; 4]>,
    scales: impl IntoIterator<Item = [i16; 4]>,
    translations: impl IntoIterator<Item = [i16; 4]>,
) -> Vec<JointKey> {
    let mut key = skeleton.default_key();
    for (joint, words) in key.iter_mut().zip(rotations) {
        joint.rotation = rotation(words);
    }
    for [x, y, z, tag] in scales {
        if let Some(joint) = key.get_mut(usize::from(tag as u8)) {
            if tag as u16 & INHERITED != 0 {
                joint.scale = scale([x, y, z]);
            } else {
                joint.own_scale = scale([x, y, z]);
            }
        }
    }
    for [x, y, z, tag] in translations {
        if let Some(joint) = key.get_mut(usize::from(tag as u8)) {
            joint.translation = skeleton.translation([x, y, z]);
        }
    }
    key
}
