//! What one cell draws, by class and by object.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use glam::{IVec3, Vec3};
use rayon::prelude::*;
use serde::Serialize;

use super::{Reach, camera_facing_the_load};
use crate::base::table::Table;
use crate::format::occlusion::cell_of;
use crate::level::viewpoint::Viewpoint;
use crate::level::visibility::{ChosenMask, MaskSource};
use crate::level::{Kind, LevelCache, ObjectId};
use crate::tools::names::ClassNames;

/// All that is drawn from one cell.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Breakdown {
    /// `None` outside the grid.
    pub cell: Option<IVec3>,
    pub triangles: usize,
    /// The triangles of the objects that no ray from the cell reached.
    pub unreached_triangles: usize,
    /// In the cell, facing most of what it draws.
    pub camera: Viewpoint,
    /// Costliest first.
    pub classes: Vec<ClassCost>,
    /// Costliest first.
    pub objects: Vec<ObjectCost>,
}

/// The drawn instances of one class. The terrain is one such row, with no class.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ClassCost {
    pub kind: Kind,
    pub class: Option<i32>,
    pub name: Option<String>,
    pub objects: usize,
    pub triangles: usize,
    pub unreached_triangles: usize,
}

/// One drawn object.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ObjectCost {
    pub kind: Kind,
    pub index: usize,
    /// `None` for terrain.
    pub class: Option<i32>,
    pub triangles: usize,
    /// Whether a ray from the cell reached it.
    pub is_reached: bool,
}

impl ObjectCost {
    pub fn id(&self) -> ObjectId {
        ObjectId::new(self.kind, self.index)
    }
}

impl Breakdown {
    /// `chosen` is the mask of the camera at `position`. Any position in one cell gives the same answer.
    pub fn new(loaded: &LevelCache, names: &ClassNames, position: Vec3, chosen: &ChosenMask) -> Self {
        let level = &*loaded.level;
        let reach = Reach::new(level, loaded.rays(), Reach::eyes_in(cell_of(position)));

        let drawn = level.scenery().par_iter().enumerate().filter(|(_, object)| chosen.mask.shows(object.bit()));
        let mut objects: Vec<ObjectCost> = drawn
            .map(|(ordinal, object)| ObjectCost {
                kind: object.id.kind,
                index: object.id.index,
                class: if object.id.kind == Kind::Tfrag { None } else { object.class },
                triangles: object.triangles,
                is_reached: reach.reaches(ordinal),
            })
            .collect();
        objects.sort_by_key(|object| Reverse(object.triangles));

        let mut by_class: BTreeMap<(Kind, Option<i32>), ClassCost> = BTreeMap::new();
        for &ObjectCost { kind, class, triangles, is_reached, .. } in &objects {
            let row = by_class.entry((kind, class)).or_insert_with(|| {
                let name = class.and_then(|class| names.get(level.game(), kind, class)).map(str::to_owned);
                ClassCost { kind, class, name, objects: 0, triangles: 0, unreached_triangles: 0 }
            });
            row.objects += 1;
            row.triangles += triangles;
            row.unreached_triangles += if is_reached { 0 } else { triangles };
        }
        let mut classes: Vec<ClassCost> = by_class.into_values().collect();
        classes.sort_by_key(|class| Reverse(class.triangles));

        Self {
            cell: if let MaskSource::Cell(cell) = chosen.source { Some(cell.at) } else { None },
            triangles: classes.iter().map(|class| class.triangles).sum(),
            unreached_triangles: classes.iter().map(|class| class.unreached_triangles).sum(),
            camera: camera_facing_the_load(loaded, cell_of(position), &chosen.mask),
            classes,
            objects,
        }
    }

    /// The share of the triangles that no ray reached, from 0 to 1.
    pub fn unreached_share(&self) -> f32 {
        self.unreached_triangles as f32 / self.triangles.max(1) as f32
    }

    /// The objects behind one row of [`Self::classes`], costliest first.
    pub fn objects_of<'a>(&'a self, row: &'a ClassCost) -> impl Iterator<Item = &'a ObjectCost> {
        self.objects.iter().filter(|object| (object.kind, object.class) == (row.kind, row.class))
    }

    /// One row for each class.
    pub fn table(&self) -> Table {
        let rows = self.classes.iter().map(|row| {
            let costliest = self.objects_of(row).next().map(|object| object.id().to_string());
            [
                row.kind.to_string().into(),
                row.class.into(),
                row.name.clone().into(),
                row.objects.into(),
                row.triangles.into(),
                row.unreached_triangles.into(),
                costliest.into(),
            ]
        });
        Table::new(["kind", "class", "name", "objects", "triangles", "unreached", "costliest"], rows)
    }
}
