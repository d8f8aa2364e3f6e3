//! Skeletons and animations. Each object needs joints of its own; the keys are written once for its class.

use anyhow::{Context, Result};
use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use gltf::json::animation::{Channel, Interpolation, Property, Sampler, Target};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Accessor, Index, Node};
use serde_json::json;

use super::axes::{self, Transform};
use super::document::Document;
use crate::base::limits::Budget;
use crate::disc::lumps::Lumps;
use crate::format::animation::{JointKey, Skeleton, TICKS_PER_SECOND};
use crate::level::Rig;

/// Every frame of one sequence.
struct Clip {
    number: usize,
    seconds: Vec<f32>,
    keys: Vec<Vec<JointKey>>,
}

impl Clip {
    fn read(rig: &Rig, lumps: &Lumps, number: usize, budget: &Budget) -> Result<Self> {
        let sequence = rig.sequence(lumps, number)?;
        let count = sequence.durations.len();
        // A loop ends on its first frame again; anything else ends on the frame that it holds.
        let steps = sequence.durations.iter().take_while(|ticks| count > 1 && ticks.is_finite());
        let mut seconds = vec![0.0_f32];
        for ticks in steps {
            let last = seconds[seconds.len() - 1];
            seconds.push((last + ticks / TICKS_PER_SECOND).max(last.next_up()));
        }
        budget.spend(seconds.len() * rig.skeleton.joints.len() * size_of::<JointKey>())?;
        let keys = (0..seconds.len()).map(|frame| sequence.key(frame % count)).collect::<Result<_>>()?;
        Ok(Self { number, seconds, keys })
    }
}

/// One of the things about a joint that can change.
#[derive(Clone, Copy, PartialEq)]
enum Track {
    Translation,
    Rotation,
    Scale,
    /// Children must not see it, so it is on a leaf under the joint.
    OwnScale,
}

impl Track {
    const ALL: [Self; 4] = [Self::Translation, Self::Rotation, Self::Scale, Self::OwnScale];

    fn of(self, key: &JointKey) -> Vec4 {
        match self {
            Self::Translation => axes::vector(key.translation).extend(0.0),
            Self::Rotation => axes::rotation(key.rotation).into(),
            Self::Scale => axes::scale(key.scale).extend(0.0),
            Self::OwnScale => axes::scale(key.own_scale).extend(0.0),
        }
    }

    fn property(self) -> Property {
        match self {
            Self::Translation => Property::Translation,
            Self::Rotation => Property::Rotation,
            Self::Scale | Self::OwnScale => Property::Scale,
        }
    }
}

/// The nodes of one object's joint. They are the same node unless the joint has a scale of its own.
#[derive(Clone, Copy)]
struct JointNodes {
    joint: Index<Node>,
    leaf: Index<Node>,
}

/// A class's skeleton and sequences, ready for glTF.
pub struct Armature<'a> {
    skeleton: &'a Skeleton,
    rest: Vec<JointKey>,
    clips: Vec<Clip>,
    has_leaf: Vec<bool>,
    inverse_binds: Option<Index<Accessor>>,
    instances: Vec<Vec<JointNodes>>,
}

impl<'a> Armature<'a> {
    /// `None` for a rig that nodes cannot stand for. A sequence that does not decode is left out, with a warning.
    pub fn new(rig: &'a Rig, lumps: &Lumps, budget: &Budget, mut warn: impl FnMut(String)) -> Option<Self> {
        let read = |number| {
            let clip = Clip::read(rig, lumps, number, budget).with_context(|| format!("sequence {number} skipped"));
            clip.map_err(|error| warn(format!("{error:#}"))).ok()
        };
        let clips: Vec<Clip> = rig.sequences.iter().map(|slot| slot.number).filter_map(read).collect();
        let first = clips.iter().find(|clip| clip.number == rig.first_sequence).or(clips.first());
        let first_key = first.map(|clip| clip.keys[0].clone());
        let rest = if rig.rest.skin.is_empty() { bind_key(&rig.skeleton).or(first_key) } else { first_key }?;
        let keys = || clips.iter().flat_map(|clip| &clip.keys).chain([&rest]);
        let has_leaf = (0..rest.len()).map(|joint| keys().any(|key| key[joint].own_scale != Vec3::ONE)).collect();
        Some(Self { skeleton: &rig.skeleton, rest, clips, has_leaf, inverse_binds: None, instances: Vec::new() })
    }

    pub fn joint_count(&self) -> usize {
        self.rest.len()
    }

    /// A single joint that never moves is not worth a skin.
    pub fn can_move(&self) -> bool {
        self.joint_count() > 1 || self.clips.iter().flat_map(|clip| &clip.keys).any(|key| *key != self.rest)
    }

    /// Adds one object's joints under its node.
    pub fn instantiate(&mut self, document: &mut Document, parent: Index<Node>) -> Result<Index<json::Skin>> {
        let mut nodes: Vec<JointNodes> = Vec::new();
        for (number, (joint, key)) in self.skeleton.joints.iter().zip(&self.rest).enumerate() {
            let transform = Transform {
                translation: axes::vector(key.translation),
                rotation: axes::rotation(key.rotation),
                scale: axes::scale(key.scale),
            };
            let above = joint.parent.map_or(parent, |above| nodes[above].joint);
            let joint = document.node(Some(above), format!("joint {number}"), transform)?;
            let own = Transform { scale: axes::scale(key.own_scale), ..Transform::IDENTITY };
            let leaf = self.has_leaf[number].then(|| document.node(Some(joint), format!("joint {number} scale"), own));
            nodes.push(JointNodes { joint, leaf: leaf.unwrap_or(Ok(joint))? });
        }
        if self.inverse_binds.is_none() {
            let matrices = self.skeleton.joints.iter().map(|joint| Mat4::from(axes::matrix(joint.inverse_bind)));
            self.inverse_binds = Some(document.accessor(&matrices.collect::<Vec<_>>(), None)?);
        }
        let joints: Vec<_> = nodes.iter().map(|nodes| nodes.leaf).collect();
        self.instances.push(nodes);
        document.add(json!({ "joints": joints, "inverseBindMatrices": self.inverse_binds }))
    }

    /// Sequence 0, which the game starts every object with, moves all of them. The others move only the first, since
    /// a channel for every joint, object and sequence would be most of the file.
    pub fn animate(&self, document: &mut Document, class_name: &str) -> Result<()> {
        let all_tracks = (0..self.rest.len()).flat_map(|joint| Track::ALL.map(|track| (joint, track)));
        // A track that any sequence moves is set by all of them, so that none inherits a pose from the last one played.
        let moves = |&(joint, track): &(usize, Track)| {
            let mut keys = self.clips.iter().flat_map(|clip| &clip.keys);
            keys.any(|key| track.of(&key[joint]) != track.of(&self.rest[joint]))
        };
        let tracks: Vec<_> = all_tracks.filter(moves).collect();
        if tracks.is_empty() || self.instances.is_empty() {
            return Ok(());
        }
        for clip in &self.clips {
            let times = document.times(&clip.seconds)?;
            let (mut samplers, mut channels, mut start) = (Vec::new(), Vec::new(), None);
            for (number, &(joint, track)) in tracks.iter().enumerate() {
                let mut values: Vec<Vec4> = clip.keys.iter().map(|key| track.of(&key[joint])).collect();
                let mut input = times;
                // The first track keeps all its keys, and with them the sequence's length.
                if number > 0 && values.iter().all(|&value| value == values[0]) {
                    values.truncate(1);
                    input = *start.insert(start.map_or_else(|| document.times(&[0.0]), Ok)?);
                }
                let sampler = Index::push(&mut samplers, sampler(document, input, track, values)?);
                let movers = self.instances.iter().take(if clip.number == 0 { usize::MAX } else { 1 });
                channels.extend(movers.map(|nodes| channel(sampler, nodes[joint], track)));
            }
            let name = Some(format!("{class_name} sequence {}", clip.number));
            document.root.push(json::Animation { name, samplers, channels, extensions: None, extras: None });
        }
        Ok(())
    }
}

fn sampler(document: &mut Document, input: Index<Accessor>, track: Track, mut values: Vec<Vec4>) -> Result<Sampler> {
    let output = if track == Track::Rotation {
        // Programs that blend the four numbers one by one would otherwise turn the long way round.
        for next in 1..values.len() {
            values[next] = values[next] * values[next].dot(values[next - 1]).signum();
        }
        document.accessor(&values, None)?
    } else {
        document.accessor(&values.iter().map(|value| value.truncate()).collect::<Vec<_>>(), None)?
    };
    Ok(Sampler { input, output, interpolation: Valid(Interpolation::Linear), extensions: None, extras: None })
}

fn channel(sampler: Index<Sampler>, nodes: JointNodes, track: Track) -> Channel {
    let node = if track == Track::OwnScale { nodes.leaf } else { nodes.joint };
    let target = Target { node, path: Valid(track.property()), extensions: None, extras: None };
    Channel { sampler, target, extensions: None, extras: None }
}

/// The key that leaves the vertices as they are stored. There is none where a bind matrix shears or collapses.
fn bind_key(skeleton: &Skeleton) -> Option<Vec<JointKey>> {
    let key = |joint: &crate::format::animation::Joint| {
        let parent = joint.parent.map_or(Affine3A::IDENTITY, |parent| skeleton.joints[parent].inverse_bind);
        let local = Some(parent * joint.inverse_bind.inverse())
            .filter(|local| local.to_cols_array().iter().all(|value| value.abs() <= crate::base::limits::COORDINATE))?;
        let (Transform { translation, rotation, scale }, inner) = axes::split(local);
        // Any turn leaves an even scale as it is.
        let rotation = rotation * inner.unwrap_or(Quat::IDENTITY);
        Some(JointKey { rotation, translation, scale, own_scale: Vec3::ONE })
    };
    let key: Vec<_> = skeleton.joints.iter().map(key).collect::<Option<_>>()?;
    skeleton.pose(&key).ok()?.skin.iter().all(|matrix| matrix.abs_diff_eq(Affine3A::IDENTITY, 0.01)).then_some(key)
}
