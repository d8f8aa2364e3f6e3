//! Finds the same objects again after a level has been rebuilt, when their indices may mean others.

use std::collections::{BTreeSet, HashMap};

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::framing;
use crate::level::{Kind, Level, ObjectId};

/// Positions are compared in these steps, which is finer than anything is placed by hand.
const STEPS_PER_UNIT: f32 = 64.0;

/// What an object is and where it stands. One that has moved counts as another, since a wrong match is worse than none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// What it was called in the build that this was made from.
    pub id: ObjectId,
    pub class: Option<i32>,
    pub position: Vec3,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    kind: Kind,
    class: Option<i32>,
    position: IVec3,
}

impl Identity {
    /// `None` if the level has no such object or collision face.
    pub fn of(level: &Level, id: ObjectId) -> Option<Self> {
        match level.object(id) {
            Some(object) => Some(Self { id, class: object.class, position: object.position() }),
            None => Some(Self { id, class: None, position: framing::bounds_of(level, [&id])?.centre() }),
        }
    }

    /// Those of the objects that the level has.
    pub fn of_all(level: &Level, ids: &BTreeSet<ObjectId>) -> Vec<Self> {
        ids.iter().filter_map(|&id| Self::of(level, id)).collect()
    }

    /// The object that this is in a level, if there is no doubt.
    pub fn find(self, level: &Level) -> Option<ObjectId> {
        Self::find_all(level, &[self]).pop_first()
    }

    /// The objects that these are in a level. Those that are gone, or have a twin, are left out.
    pub fn find_all(level: &Level, identities: &[Self]) -> BTreeSet<ObjectId> {
        let mut found = BTreeSet::new();
        let mut renumbered = HashMap::new();
        for identity in identities {
            if Self::of(level, identity.id).is_some_and(|now| now.key() == identity.key()) {
                found.insert(identity.id);
            } else {
                renumbered.insert(identity.key(), Vec::new());
            }
        }
        if renumbered.is_empty() {
            return found;
        }
        for object in &level.objects {
            let identity = Self { id: object.id, class: object.class, position: object.position() };
            if let Some(candidates) = renumbered.get_mut(&identity.key()) {
                candidates.push(object.id);
            }
        }
        found.extend(renumbered.into_values().filter(|candidates| candidates.len() == 1).flatten());
        found
    }

    fn key(&self) -> Key {
        Key { kind: self.id.kind, class: self.class, position: (self.position * STEPS_PER_UNIT).round().as_ivec3() }
    }
}
