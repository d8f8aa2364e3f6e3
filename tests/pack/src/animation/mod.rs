//! Skeletons, and sequences in their three forms.

mod packed;
mod streamed;

use anyhow::{Result, ensure};
use glam::{Affine3A, Mat4, Vec3, Vec4};

use racview::internal::format::animation::{JointKey, PARENT_BASE};
use racview::internal::format::bytes::QW;
use racview::internal::format::write::out::{Out, fit, words};

/// In a scale record's last word, beside the joint.
const INHERITED: i16 = i16::MIN;

#[derive(Clone, Copy, Debug, Default)]
pub struct Joint {
    /// An earlier joint.
    pub parent: Option<usize>,
    /// From the joint's space to the class's, in the bind pose.
    pub bind: Affine3A,
}

impl Joint {
    pub fn at(parent: Option<usize>, position: Vec3) -> Self {
        Self { parent, bind: Affine3A::from_translation(position) }
    }
}

#[derive(Clone, Debug)]
pub struct Frame {
    /// Until the next frame. 0 holds this one for good.
    pub ticks: u16,
    /// One for each joint.
    pub key: Vec<JointKey>,
}

#[derive(Clone, Debug, Default)]
pub struct Sequence {
    pub frames: Vec<Frame>,
    /// Stored as differences from a shared pose, as RAC2 and RAC3 can. RAC4's own form ignores this.
    pub packed: bool,
}

pub(super) fn rest_key(joints: &[Joint]) -> Vec<JointKey> {
    let key = |joint: &Joint| {
        let parent = joint.parent.and_then(|parent| joints.get(parent));
        let local = parent.map_or(joint.bind, |parent| parent.bind.inverse() * joint.bind);
        let (scale, rotation, translation) = local.to_scale_rotation_translation();
        JointKey { rotation, translation, scale, own_scale: Vec3::ONE }
    };
    joints.iter().map(key).collect()
}

/// A frame in the games' terms. Every frame of a sequence has records for the same joints.
struct StoredFrame {
    ticks: u16,
    /// In eighths of a tick.
    stamp: u16,
    /// Conjugated, and on the same side as the frame before.
    rotations: Vec<Vec4>,
    /// Three values and a word that names the joint.
    scales: Vec<[i16; 4]>,
    translations: Vec<[i16; 4]>,
}

impl StoredFrame {
    fn rotation_words(&self) -> impl Iterator<Item = [i16; 4]> {
        self.rotations.iter().map(|rotation| (rotation * 32768.0).round().to_array().map(|value| value as i16))
    }
}

/// How one class stores its skeleton and sequences.
pub(super) struct Form<'a> {
    pub joints: &'a [Joint],
    /// Class units per stored unit.
    pub unit: f32,
    pub streamed: bool,
    pub sphere: [f32; 4],
}

impl Form<'_> {
    /// The inverse bind matrices, and the hierarchy.
    pub fn skeleton(&self, sequences: &[Sequence]) -> Result<(Vec<u8>, Vec<u8>)> {
        ensure!(self.joints.len() <= 111, "it has more than 111 joints");
        let (mut matrices, mut hierarchy) = (Out::default(), Out::default());
        for (index, (joint, rest)) in self.joints.iter().zip(rest_key(self.joints)).enumerate() {
            ensure!(joint.parent.is_none_or(|parent| parent < index), "joint {index} comes before its parent");
            let mut inverse = joint.bind.inverse();
            inverse.translation /= self.unit;
            let parent = joint.parent.map(|parent| parent as u32);
            hierarchy.push(rest.translation / self.unit);
            if self.streamed {
                let keys =
                    || sequences.iter().flat_map(|sequence| &sequence.frames).filter_map(|frame| frame.key.get(index));
                let inherits = keys().all(|key| is_one(key.own_scale));
                ensure!(inherits || keys().all(|key| is_one(key.scale)), "joint {index} has both kinds of scale");
                matrices.block(4, &Mat4::from(inverse).transpose().to_cols_array()[..12]);
                hierarchy.push(parent.unwrap_or(0x7F) | u32::from(inherits) << 7);
            } else {
                matrices.push(Mat4::from(inverse));
                hierarchy.push(parent.map_or(0, |parent| PARENT_BASE + 0x40 * parent));
            }
        }
        Ok((matrices.0, hierarchy.0))
    }

    /// A sequence that will lie at `offset` from what its frame pointers count from.
    pub fn sequence(&self, sequence: &Sequence, offset: u32) -> Result<Vec<u8>> {
        if sequence.frames.is_empty() {
            return Ok(Vec::new());
        }
        let frames = self.store(&sequence.frames)?;
        let mut out = Out::default();
        out.push(self.sphere);
        out.push([fit::<u8>("frames", frames.len())?, 0xFF, 0, 0]);
        out.push([0u32; 2]);
        if self.streamed {
            out.push(0u32);
            out.extend(frames.iter().map(|frame| [frame.ticks, frame.stamp]));
            let block = out.block(QW, &streamed::block(&frames)?);
            out.set(0x1C, block);
            return Ok(out.0);
        }
        out.extend(frames.iter().map(|_| 0u32));
        let (flag, frames) = if sequence.packed {
            let (shared, frames) = packed::write(&frames)?;
            out.extend(shared);
            (0xF << 28, frames)
        } else {
            (0, frames.iter().map(plain_frame).collect())
        };
        for (number, frame) in frames.iter().enumerate() {
            let pointer = flag | (offset + out.block(QW, frame));
            out.set(0x1C + 4 * number, pointer);
        }
        Ok(out.0)
    }

    fn store(&self, frames: &[Frame]) -> Result<Vec<StoredFrame>> {
        let (rest, count) = (rest_key(self.joints), self.joints.len());
        ensure!(frames.iter().all(|frame| frame.key.len() == count), "a frame does not have one key for each joint");
        let joints_that = |differ: &dyn Fn(&JointKey, usize) -> bool| -> Vec<usize> {
            (0..count).filter(|&joint| frames.iter().any(|frame| differ(&frame.key[joint], joint))).collect()
        };
        let scaled = joints_that(&|key, _| !is_one(key.scale));
        let scaled_alone = joints_that(&|key, _| !is_one(key.own_scale));
        let moved = joints_that(&|key, joint| !key.translation.abs_diff_eq(rest[joint].translation, self.unit / 2.0));
        let record = |what, value: Vec3, tag: i16| words(what, value).map(|[x, y, z]| [x, y, z, tag]);
        let mut stored: Vec<StoredFrame> = Vec::new();
        for Frame { ticks, key } in frames {
            let before = stored.last();
            let rotation = |(joint, key): (usize, &JointKey)| {
                let rotation = Vec4::from(key.rotation.normalize().conjugate());
                if before.is_some_and(|before| before.rotations[joint].dot(rotation) < 0.0) {
                    -rotation
                } else {
                    rotation
                }
            };
            let inherited = scaled.iter().map(|&j| record("a scale", key[j].scale * 4096.0, j as i16 | INHERITED));
            let own = scaled_alone.iter().map(|&j| record("a scale", key[j].own_scale * 4096.0, j as i16));
            let translations = moved.iter().map(|&j| record("a translation", key[j].translation / self.unit, j as i16));
            stored.push(StoredFrame {
                ticks: *ticks,
                stamp: before.map_or(0, |before| before.stamp.wrapping_add(before.ticks.wrapping_mul(8))),
                rotations: key.iter().enumerate().map(rotation).collect(),
                scales: inherited.chain(own).collect::<Result<_>>()?,
                translations: translations.collect::<Result<_>>()?,
            });
        }
        Ok(stored)
    }
}

fn is_one(scale: Vec3) -> bool {
    scale.abs_diff_eq(Vec3::ONE, 1e-4)
}

fn plain_frame(frame: &StoredFrame) -> Vec<u8> {
    let scales_at = 8 * frame.rotations.len();
    let translations_at = scales_at + 8 * frame.scales.len();
    let size = (translations_at + 8 * frame.translations.len()).div_ceil(QW);
    let mut out = Out::default();
    out.push(if frame.ticks == 0 { 0.0 } else { f32::from(frame.ticks).recip() });
    out.push(frame.stamp);
    out.extend(
        [size, scales_at, frame.scales.len(), translations_at, frame.translations.len()].map(|value| value as u16),
    );
    out.extend(frame.rotation_words().chain(frame.scales.iter().chain(&frame.translations).copied()));
    out.padded(QW)
}

/// The middle of some values, and how many steps of 4 the farthest is from it.
fn spread(values: impl Iterator<Item = i16>) -> (i16, i32) {
    let (low, high) = values.map(i32::from).fold((i32::MAX, i32::MIN), |(low, high), v| (low.min(v), high.max(v)));
    (((low + high) / 2) as i16, if low == high { 0 } else { (high - low) / 8 + 2 })
}

/// The nearest number of steps of 4 from `base`, without leaving 16 bits.
fn steps(base: i16, value: i16) -> i32 {
    (i32::from(value.clamp(-32764, 32764)) - i32::from(base) + 2).div_euclid(4)
}
