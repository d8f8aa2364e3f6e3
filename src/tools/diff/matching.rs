//! Pairs the objects of two levels by content and identity, so that inserting one does not change all that follow.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use rayon::prelude::*;
use serde_json::json;
use strum::VariantArray;

use super::describe::{Describer, Description, changes};
use super::{Changed, FieldChange, Listed};
use crate::level::{Kind, Level, ObjectId};

/// Objects between the same neighbours are one object if no more of their fields differ.
const MAX_FIELDS_CHANGED: usize = 3;
/// How far ahead among those neighbours a partner is looked for.
const LOOK_AHEAD: usize = 16;

#[derive(Default)]
pub(super) struct ObjectDiff {
    pub added: Vec<Listed>,
    pub removed: Vec<Listed>,
    pub changed: Vec<Changed>,
    /// Each old object that is still there, and what it is now.
    pub pairs: HashMap<ObjectId, ObjectId>,
}

/// The parked ship is no record of its own, and changes only with the settings.
fn listed(level: &Level, kind: Kind) -> &[crate::level::Object] {
    if kind == Kind::Moby { level.listed_mobys() } else { level.of_kind(kind) }
}

pub(super) fn compare(old: &Level, new: &Level) -> ObjectDiff {
    let (mut diff, describers) = (ObjectDiff::default(), [Describer::new(old, new), Describer::new(new, old)]);
    let mut kinds = Vec::new();
    // Groups come after their members. The ship and the death plane are settings.
    for &kind in Kind::VARIANTS.iter().filter(|kind| !matches!(kind, Kind::Ship | Kind::DeathPlane)) {
        let renumbered =
            |members: &[ObjectId]| members.iter().filter_map(|member| diff.pairs.get(member).copied()).collect();
        let olds = listed(old, kind)
            .par_iter()
            .map(|object| describers[0].describe(object, renumbered(&object.members)))
            .collect();
        let news =
            listed(new, kind).par_iter().map(|object| describers[1].describe(object, object.members.clone())).collect();
        let pairing = Pairing::new(olds, news);
        diff.pairs.extend(pairing.pairs().map(|(old, new)| (ObjectId::new(kind, old), ObjectId::new(kind, new))));
        kinds.push((kind, pairing));
    }
    for (kind, pairing) in kinds {
        diff.removed.extend(pairing.free_olds().map(|index| Listed { kind, index }));
        diff.added.extend(pairing.free_news().map(|index| Listed { kind, index }));
        for (old_index, index) in pairing.pairs() {
            let mut values = pairing.changes(old_index, index, &diff.pairs);
            if kind == Kind::Tfrag
                && !super::assets::wear_the_same(
                    old,
                    old.of_kind(kind)[old_index].model,
                    new,
                    new.of_kind(kind)[index].model,
                )
            {
                values.push(FieldChange { field: "textures".to_owned(), old: json!(null), new: json!(null) });
            }
            if !values.is_empty() {
                diff.changed.push(Changed {
                    kind,
                    index,
                    old_index,
                    fields: values.iter().map(|value| value.field.clone()).collect(),
                    values,
                });
            }
        }
    }
    diff.changed.sort_by_key(|changed| (changed.kind, changed.index));
    diff
}

/// The objects of one kind in both levels.
struct Pairing {
    olds: Vec<Description>,
    news: Vec<Description>,
    /// For each old one.
    partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
    /// Whether the uids only count the objects off, and so say nothing of which is which.
    are_uids_positions: bool,
}

impl Pairing {
    fn new(olds: Vec<Description>, news: Vec<Description>) -> Self {
        let counts_off = |all: &[Description]| {
            all.windows(2).all(|pair| pair[0].uid.and_then(|uid| uid.checked_add(1)) == pair[1].uid)
        };
        let are_uids_positions = counts_off(&olds) && counts_off(&news);
        let mut pairing = Self {
            partners: vec![None; olds.len()],
            is_taken: vec![false; news.len()],
            olds,
            news,
            are_uids_positions,
        };
        let field = |own: &Description, name: &str| own.fields.get(name).map(|value| value.to_string());

        pairing.pair_by(false, |own| Some((own.fingerprint, own.uid)));
        pairing.pair_by(false, |own| Some(own.fingerprint));
        let has_identities = !pairing.are_uids_positions;
        pairing.pair_by(true, |own| Some((own.uid.filter(|&uid| uid >= 0 && has_identities)?, field(own, "class"))));
        pairing.pair_by(true, |own| Some((field(own, "position")?, field(own, "class"))));
        pairing.pair_by(true, |own| Some((field(own, "position")?, own.uid?)));
        pairing.pair_neighbours();
        pairing
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.partners.iter().enumerate().filter_map(|(old, partner)| Some((old, (*partner)?)))
    }

    fn free_olds(&self) -> impl Iterator<Item = usize> {
        (0..self.olds.len()).filter(|&old| self.partners[old].is_none())
    }

    fn free_news(&self) -> impl Iterator<Item = usize> {
        (0..self.news.len()).filter(|&new| !self.is_taken[new])
    }

    fn join(&mut self, old: usize, new: usize) {
        self.partners[old] = Some(new);
        self.is_taken[new] = true;
    }

    /// Pairs the free ones that have the same key, in order. With `must_be_unique`, only where no other has that key.
    fn pair_by<K: Hash + Eq>(&mut self, must_be_unique: bool, key: impl Fn(&Description) -> Option<K>) {
        if self.free_olds().next().is_none() || self.free_news().next().is_none() {
            return;
        }
        let mut groups: HashMap<K, [VecDeque<usize>; 2]> = HashMap::new();
        for (side, all) in [&self.olds, &self.news].into_iter().enumerate() {
            for (index, own) in all.iter().enumerate() {
                let is_free = if side == 0 { self.partners[index].is_none() } else { !self.is_taken[index] };
                if (is_free || must_be_unique)
                    && let Some(key) = key(own)
                {
                    groups.entry(key).or_default()[side].push_back(index);
                }
            }
        }
        for [olds, news] in
            groups.into_values().filter(|[olds, news]| !must_be_unique || (olds.len() == 1 && news.len() == 1))
        {
            for (old, new) in olds.into_iter().zip(news) {
                if self.partners[old].is_none() && !self.is_taken[new] {
                    self.join(old, new);
                }
            }
        }
    }

    /// What has no identity is known by its place among the others.
    fn pair_neighbours(&mut self) {
        let unique_uids = |all: &[Description]| {
            let mut counts: HashMap<i32, usize> = HashMap::new();
            for uid in all.iter().filter_map(|own| own.uid) {
                *counts.entry(uid).or_default() += 1;
            }
            move |uid: Option<i32>| uid.is_some_and(|uid| uid >= 0 && counts[&uid] == 1)
        };
        let (is_old_identity, is_new_identity) = (unique_uids(&self.olds), unique_uids(&self.news));
        let mut next = 0;
        for old in 0..self.olds.len() {
            if self.partners[old].is_none() {
                let own = &self.olds[old];
                let may_be_it = |new: &Description| {
                    let are_two = !self.are_uids_positions
                        && own.uid != new.uid
                        && is_old_identity(own.uid)
                        && is_new_identity(new.uid);
                    own.fields.get("class") == new.fields.get("class") && !are_two
                };
                let gap = (next..self.news.len())
                    .take_while(|&new| !self.is_taken[new])
                    .take(LOOK_AHEAD)
                    .filter(|&new| may_be_it(&self.news[new]));
                let nearest = gap.map(|new| (changes(&own.fields, &self.news[new].fields).len(), new)).min();
                if let Some((_, new)) = nearest.filter(|&(count, _)| count <= MAX_FIELDS_CHANGED) {
                    self.join(old, new);
                }
            }
            next = self.partners[old].map_or(next, |new| new + 1);
        }
    }

    fn changes(&self, old: usize, new: usize, pairs: &HashMap<ObjectId, ObjectId>) -> Vec<FieldChange> {
        let (before, after) = (&self.olds[old], &self.news[new]);
        let mut values =
            if before.fingerprint == after.fingerprint { Vec::new() } else { changes(&before.fields, &after.fields) };
        let has_shifted =
            before.uid.zip(after.uid).is_some_and(|(a, b)| i64::from(b) - i64::from(a) == new as i64 - old as i64);
        if before.uid != after.uid && !has_shifted {
            values.push(FieldChange { field: "uid".to_owned(), old: json!(before.uid), new: json!(after.uid) });
        }
        for (name, &target) in &after.references {
            let was = before.references.get(name).copied().flatten();
            // One that names nothing in either level can only be compared as it stands.
            if was.map(|was| pairs.get(&was).copied().unwrap_or(was)) != target {
                values.push(FieldChange { field: name.clone(), old: json!(was), new: json!(target) });
            }
        }
        values
    }
}
