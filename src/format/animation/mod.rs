//! Moby skeletons and sequences. Frames do not depend on one another, so each is decoded when it is needed.

mod packed;
mod plain;
mod sequence;
mod streamed;

use anyhow::{Result, bail, ensure};
use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};

use super::bytes::Bytes;
use super::mesh::{class_unit, vec3_from_words};
use super::moby::header;
use crate::Game;
use crate::base::limits;
pub use sequence::{Sequence, SequenceSlot};

pub const TICKS_PER_SECOND: f32 = 60.0;
/// In the older hierarchy a parent is named by the address of its matrix, counted from here.
pub const PARENT_BASE: u32 = 0x7000_0000;

/// One joint of a skeleton, in its rest pose.
#[derive(Clone, Debug)]
pub struct Joint {
    /// A parent is always an earlier joint.
    pub parent: Option<usize>,
    /// From class space to the joint's. It can scale, mirror or collapse.
    pub inverse_bind: Affine3A,
    pub rest_translation: Vec3,
    /// RAC4's form only: children see this joint's scale.
    inherits_scale: bool,
}

/// The joints of a moby class. Translations are in class space: the class's scale is applied.
#[derive(Clone, Debug)]
pub struct Skeleton {
    pub joints: Vec<Joint>,
    /// RAC4's form, with streamed sequences. It goes by the class: RAC4's levels also hold older ones.
    pub streamed: bool,
    unit: f32,
}

/// One joint at one moment, relative to its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointKey {
    pub rotation: Quat,
    pub translation: Vec3,
    /// Children see this scale.
    pub scale: Vec3,
    /// Only the joint's own vertices see this one.
    pub own_scale: Vec3,
}

/// A skeleton at one moment, in class space. With no matrices it is the bind pose.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    pub skin: Vec<Affine3A>,
    /// From each joint's space to the class's.
    pub joints: Vec<Affine3A>,
}

impl Skeleton {
    /// `None` for a class that cannot be posed.
    pub fn read(game: Game, class: Bytes) -> Result<Option<Self>> {
        let record = header::LAYOUT.read(game, class, 0)?;
        let (count, matrices, hierarchy) =
            (record.usize(header::JOINT_COUNT), record.usize(header::SKELETON), record.usize(header::HIERARCHY));
        // The layers for Ratchet's arms have joints but no matrices.
        if count == 0 || matrices == 0 || hierarchy == 0 || matrices == hierarchy {
            return Ok(None);
        }
        let unit = class_unit(record.get(header::SCALE))?;
        let matrix_size = hierarchy.saturating_sub(matrices) / count;
        let streamed = match matrix_size {
            0x30 => true,
            0x40 => false,
            other => bail!("its matrices are {other} bytes each"),
        };
        let mut joints = Vec::with_capacity(count);
        for (index, (matrix, link)) in
            class.rows(matrices, count, matrix_size)?.zip(class.rows(hierarchy, count, 16)?).enumerate()
        {
            let word: u32 = link.get(12)?;
            let (matrix, parent) = if streamed {
                let [x, y, z] = matrix.get::<[Vec4; 3]>(0)?;
                (Mat4::from_cols(x, y, z, Vec4::W).transpose(), (word & 0x7F != 0x7F).then_some(word & 0x7F))
            } else {
                (matrix.get(0)?, (word != 0).then(|| word.wrapping_sub(PARENT_BASE) / 0x40))
            };
            let parent = parent.map(|parent| parent as usize);
            ensure!(parent.is_none_or(|parent| parent < index), "joint {index} comes before its parent");
            // The fourth word of each column is junk.
            let [x, y, z, translation] = [0, 1, 2, 3].map(|column| matrix.col(column).truncate());
            let inverse_bind = Affine3A::from_cols(x.into(), y.into(), z.into(), (translation * unit).into());
            let rest_translation = link.get::<Vec3>(0)? * unit;
            // The inverse of a collapsed bind pose is enormous, and every RAC1 level has some.
            ensure!(
                inverse_bind.is_finite() && limits::is_sane(rest_translation),
                "joint {index} has an unusable matrix"
            );
            joints.push(Joint { parent, inverse_bind, rest_translation, inherits_scale: word & 0x80 != 0 });
        }
        Ok(Some(Self { joints, streamed, unit }))
    }

    /// The matrices that a key gives, with each joint placed after its parent.
    pub fn pose(&self, key: &[JointKey]) -> Result<Pose> {
        let mut placed: Vec<Affine3A> = Vec::with_capacity(key.len());
        let mut skin = Vec::with_capacity(key.len());
        for (joint, key) in self.joints.iter().zip(key) {
            let local = Affine3A::from_scale_rotation_translation(key.scale, key.rotation, key.translation);
            let matrix = joint.parent.map_or(local, |parent| placed[parent] * local);
            placed.push(matrix);
            let joint_skin = matrix * Affine3A::from_scale(key.own_scale) * joint.inverse_bind;
            ensure!(joint_skin.is_finite(), "a pose grows without bound");
            skin.push(joint_skin);
        }
        Ok(Pose { skin, joints: placed })
    }

    /// What a frame starts from, before its rotations and records.
    fn default_key(&self) -> Vec<JointKey> {
        let key = |joint: &Joint| JointKey {
            rotation: Quat::IDENTITY,
            translation: joint.rest_translation,
            scale: Vec3::ONE,
            own_scale: Vec3::ONE,
        };
        self.joints.iter().map(key).collect()
    }

    fn translation(&self, words: [i16; 3]) -> Vec3 {
        vec3_from_words(words) * self.unit
    }
}

/// The games store the conjugate of the usual quaternion, and RAC4's are not of unit length.
fn rotation(words: [i16; 4]) -> Quat {
    Vec4::from_array(words.map(f32::from))
        .try_normalize()
        .map_or(Quat::IDENTITY, |unit| Quat::from_vec4(unit).conjugate())
}

fn scale(words: [i16; 3]) -> Vec3 {
    Vec3::from_array(words.map(|word| f32::from(word as u16))) / 4096.0
}
