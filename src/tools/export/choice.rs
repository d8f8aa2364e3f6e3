//! Which part of a level to export.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::format::occlusion::Mask;
use crate::level::effects::Liquid;
use crate::level::{Kind, Level, Object, ObjectId, Shape};
use crate::view::{Layer, Layers};

/// What is exported.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    /// Everything on the chosen layers.
    #[default]
    Level,
    /// What a mask shows of that.
    Shown(Box<Mask>),
    /// These, whatever their layers. A group or an area brings its members.
    Objects(BTreeSet<ObjectId>),
    /// One class, alone at the origin, by its place in the level's models.
    Class(usize),
}

/// The subject of an export, and which of its parts to take.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub subject: Subject,
    /// Besides the layers of objects, `sky`, `water`, `lighting` (baked in), `poses` and the two of collision count.
    pub layers: Layers,
    /// Only this chunk's terrain and collision, or every chunk's.
    pub chunk: Option<u8>,
}

impl Default for Choice {
    fn default() -> Self {
        let layers = [&Layer::SCENERY[..], &[Layer::Water, Layer::Poses, Layer::Markers]].concat().into();
        Self { subject: Subject::Level, layers, chunk: None }
    }
}

impl Choice {
    /// The chosen objects, in the level's order. For a class, these are its instances.
    pub fn objects<'a>(&self, level: &'a Level) -> Vec<&'a Object> {
        let is_on = |object: &&Object| {
            self.layers.shows(object) && (object.id.kind != Kind::Tfrag || self.takes_chunk(object.chunk))
        };
        let all = level.objects.iter();
        match &self.subject {
            Subject::Level => all.filter(is_on).collect(),
            Subject::Shown(mask) => all.filter(is_on).filter(|object| mask.shows(object.bit())).collect(),
            Subject::Class(model) => all.filter(|object| object.model == Some(*model)).collect(),
            Subject::Objects(ids) => {
                let members = ids.iter().filter_map(|&id| level.object(id)).flat_map(|object| &object.members);
                let ids: BTreeSet<_> = ids.iter().chain(members).collect();
                all.filter(|object| ids.contains(&object.id)).collect()
            }
        }
    }

    /// Whether something that is not an object comes along: the sky, or a kind of collision.
    pub(super) fn takes(&self, layer: Layer) -> bool {
        match &self.subject {
            Subject::Objects(ids) => ids.iter().any(|id| Layer::of(id.kind) == layer) || self.layers.has(layer),
            Subject::Class(_) => false,
            _ => self.layers.has(layer),
        }
    }

    /// A liquid comes with its layer, or with the moby that draws it.
    pub(super) fn takes_liquid(&self, liquid: &Liquid) -> bool {
        match &self.subject {
            Subject::Objects(ids) => ids.contains(&liquid.owner),
            _ => self.takes(Layer::Water) && liquid.presence.chunk.is_none_or(|chunk| self.takes_chunk(chunk)),
        }
    }

    pub(super) fn takes_collision(&self, id: ObjectId, chunk: u8) -> bool {
        matches!(&self.subject, Subject::Objects(ids) if ids.contains(&id))
            || (self.layers.has(Layer::of(id.kind)) && self.takes_chunk(chunk))
    }

    fn takes_chunk(&self, chunk: u8) -> bool {
        self.chunk.is_none_or(|wanted| wanted == chunk)
    }
}

/// Whether an object has anywhere to be in a scene.
pub(super) fn is_placed(object: &Object) -> bool {
    !matches!(object.shape, Shape::Members | Shape::Broken)
}
