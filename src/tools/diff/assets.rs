//! Changes to what objects share: classes, textures, collision, the sky and missions.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::Result;
use serde::Serialize;

use super::describe::{hash_of, hash_of_mesh};
use crate::disc::Source;
use crate::format::bytes::LumpId;
use crate::level::{Level, Model, Texture};

/// How a thing differs from its older self.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum How {
    Added,
    Removed,
    Changed,
}

/// A difference in something that is not a placed object, such as a class or a texture.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AssetChange {
    pub change: How,
    /// Such as `tie class 500` or `texture moby-12`.
    pub what: String,
    pub detail: String,
}

fn change(change: How, what: String, detail: impl Into<String>) -> AssetChange {
    AssetChange { change, what, detail: detail.into() }
}

pub(super) fn compare(old: &Level, new: &Level) -> Vec<AssetChange> {
    let mut changes = classes(old, new);
    changes.extend(textures(old, new));
    changes.extend(collision(old, new));
    let sky = |level: &Level| {
        level.sky.iter().map(|shell| (hash_of_mesh(&shell.mesh), shell.angles, shell.spin)).collect::<Vec<_>>()
    };
    changes.extend((sky(old) != sky(new)).then(|| change(How::Changed, "sky".to_owned(), "")));
    changes
}

/// Things that both sides know by a key. `differences` names what is not the same.
fn by_key<K: Ord, T>(
    old: BTreeMap<K, T>,
    new: BTreeMap<K, T>,
    name: impl Fn(&K) -> String,
    differences: impl Fn(&T, &T) -> Vec<&'static str>,
) -> Vec<AssetChange> {
    let keys: BTreeSet<&K> = old.keys().chain(new.keys()).collect();
    let compare = |key: &K| match (old.get(key), new.get(key)) {
        (Some(before), Some(after)) => Some(differences(before, after))
            .filter(|parts| !parts.is_empty())
            .map(|parts| change(How::Changed, name(key), parts.join(", "))),
        (before, _) => Some(change(if before.is_some() { How::Removed } else { How::Added }, name(key), "")),
    };
    keys.into_iter().filter_map(compare).collect()
}

fn classes(old: &Level, new: &Level) -> Vec<AssetChange> {
    let table = |level: &Level| {
        level.models.iter().enumerate().filter_map(|(index, model)| Some(((model.kind, model.class?), index))).collect()
    };
    let shape = |model: &Model| {
        let meshes = model.lods.iter().chain([&model.metal]).chain(model.bangles.iter().map(|bangle| &bangle.high));
        meshes.map(hash_of_mesh).collect::<Vec<u64>>()
    };
    let animation = |model: &Model| {
        model.rig.as_ref().map(|rig| (rig.skeleton.joints.len(), rig.sequences.len(), rig.rest.skin.clone()))
    };
    by_key(
        table(old),
        table(new),
        |(kind, class)| format!("{kind} class {class}"),
        |&before: &usize, &after: &usize| {
            let (a, b) = (&old.models[before], &new.models[after]);
            let parts = [
                (shape(a) != shape(b), "mesh"),
                (!wear_the_same(old, Some(before), new, Some(after)), "textures"),
                (animation(a) != animation(b), "animation"),
                (a.collision != b.collision, "collision"),
                ((a.mode, a.glow, a.detail_rule) != (b.mode, b.glow, b.detail_rule), "header"),
            ];
            parts.into_iter().filter(|(differs, _)| *differs).map(|(_, part)| part).collect()
        },
    )
}

/// Whether two models name the same textures, by index or else by content. One that was only repainted is a change
/// of the texture.
pub(super) fn wear_the_same(old: &Level, before: Option<usize>, new: &Level, after: Option<usize>) -> bool {
    let worn = |level: &'_ Level, model: Option<usize>| {
        let parts = model.into_iter().flat_map(|model| {
            level.models[model].lods.iter().take(1).flat_map(|mesh| &mesh.parts).map(move |part| (model, part))
        });
        parts.map(|(model, part)| level.texture_of(&level.models[model], part.material.paint)).collect::<Vec<_>>()
    };
    let is_same =
        |(a, b): (Option<usize>, Option<usize>)| match (a.map(|a| &old.textures[a]), b.map(|b| &new.textures[b])) {
            (Some(a), Some(b)) => (a.table, a.index) == (b.table, b.index) || a.picture.rgba() == b.picture.rgba(),
            (a, b) => a.is_none() && b.is_none(),
        };
    worn(old, before).into_iter().zip(worn(new, after)).all(is_same)
}

/// A picture that has only moved in its table is no change.
fn textures(old: &Level, new: &Level) -> Vec<AssetChange> {
    let content = |texture: &Texture| (texture.table, hash_of((texture.picture.width, texture.picture.rgba())));
    let [before, after] = [old, new].map(|level| level.textures.iter().map(content).collect::<Vec<_>>());
    let unmatched = |level: &Level, own: &[_], other: &[_]| {
        let other: BTreeSet<&(_, u64)> = other.iter().collect();
        level
            .textures
            .iter()
            .zip(own)
            .filter(|(_, content)| !other.contains(content))
            .map(|(texture, _)| ((texture.table, texture.index), ()))
            .collect()
    };
    by_key(
        unmatched(old, &before, &after),
        unmatched(new, &after, &before),
        |(table, index)| format!("texture {table}-{index}"),
        |(), ()| vec!["pixels"],
    )
}

fn collision(old: &Level, new: &Level) -> Option<AssetChange> {
    let faces = |level: &Level| {
        let collision = level.collision();
        let faces =
            collision.faces().map(|(chunk, face)| hash_of((chunk, face.surface, bytemuck::bytes_of(&face.corners))));
        let walls = collision.hero_groups().flat_map(|(chunk, group)| {
            group.triangles.iter().map(move |corners| hash_of((chunk, bytemuck::bytes_of(corners))))
        });
        faces.chain(walls).collect::<HashSet<u64>>()
    };
    let (before, after) = rayon::join(|| faces(old), || faces(new));
    let (added, removed) = (after.difference(&before).count(), before.difference(&after).count());
    (added + removed > 0)
        .then(|| change(How::Changed, "collision".to_owned(), format!("{added} faces added, {removed} removed")))
}

/// By their bytes. A mission's objects are compared when it is loaded with both levels.
pub(super) fn missions(old: (&Source, u32), new: (&Source, u32)) -> Result<Vec<AssetChange>> {
    let table = |(source, level): (&Source, u32)| {
        let missions = source.read_missions(level, |_| true)?.flatten();
        let digests = missions.map(|lumps| {
            (
                lumps.mission.unwrap_or_default(),
                [LumpId::MissionInstances, LumpId::MissionClasses].map(|id| hash_of(lumps.bytes(id).data())),
            )
        });
        anyhow::Ok(digests.collect::<BTreeMap<u8, [u64; 2]>>())
    };
    Ok(by_key(
        table(old)?,
        table(new)?,
        |number| format!("mission {number}"),
        |a, b| {
            ["instances", "classes"]
                .into_iter()
                .enumerate()
                .filter(|&(i, _)| a[i] != b[i])
                .map(|(_, part)| part)
                .collect()
        },
    ))
}
