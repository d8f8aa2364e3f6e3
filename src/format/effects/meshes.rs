//! The lava of RAC1's level 9 and the ice of its levels 12 and 14, which are meshes in the level's overlay.

use glam::{Vec2, Vec3, Vec4};

use super::coating::Coating;
use super::overlay::Overlay;
use super::{Colour, LiquidVertex, NEUTRAL, check_numbers};
use crate::Game;
use crate::base::limits::Budget;
use crate::format::animation::TICKS_PER_SECOND;
use crate::format::bytes::Bytes;
use crate::format::gameplay::Fog;
use crate::format::mesh::RAW_UNITS;
use crate::format::record::layout;

layout! {
    record, size 0x20 {
        BOUNDING_SPHERE: [f32; 4] = 0x00,
        POSITIONS: u32 = 0x10,
        UVS: u32 = 0x14,
        /// Of vertices in a record of one strip, and of strips in a record of several
        COUNT: u32 = 0x1C,
    }
}

/// A record of several strips goes on with the first vertex of each, and then their total.
const STRIP_STARTS: usize = 16;
/// One mesh has to fit the vector unit's memory, so none comes near this.
const MAX_VERTICES: usize = 4096;
/// How far from the centre of a bounding sphere a vertex can lie, in radii.
const SPHERE_SLACK: f32 = 1.06;

/// What a table of meshes shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Substance {
    /// Only these have several strips each.
    LavaFlow,
    /// It fills the places where the level's grid of lava is cut away.
    StillLava,
    Ice,
}

/// What one class's code knows about a table of meshes.
pub struct MeshTable {
    pub name: &'static str,
    pub level: u32,
    pub class: i32,
    pub records: usize,
    pub substance: Substance,
    texture: usize,
}

pub const TABLES: [MeshTable; 4] = [
    MeshTable { name: "lava flows", level: 9, class: 317, records: 108, substance: Substance::LavaFlow, texture: 44 },
    MeshTable { name: "lava meshes", level: 9, class: 317, records: 10, substance: Substance::StillLava, texture: 44 },
    MeshTable { name: "ice meshes", level: 12, class: 293, records: 47, substance: Substance::Ice, texture: 44 },
    MeshTable { name: "ice meshes", level: 14, class: 1418, records: 19, substance: Substance::Ice, texture: 46 },
];

/// A record of the overlay whose vertices lie in its bounding sphere.
pub struct StripMesh<'a> {
    positions: Bytes<'a>,
    uvs: Bytes<'a>,
    /// The first vertex of each strip, and then their total.
    starts: Vec<usize>,
}

impl MeshTable {
    /// The table's records. If there are fewer, this is the longest run that was found.
    pub fn find<'a>(&self, overlay: &Overlay<'a>) -> Vec<StripMesh<'a>> {
        let has_several = self.substance == Substance::LavaFlow;
        let size = record::LAYOUT.size(Game::Rac1) + if has_several { 2 * STRIP_STARTS } else { 0 };
        // Every look-alike costs a pass over its vertices, so the search has a budget of its own.
        let budget = Budget::default();
        let runs = overlay.runs(size, size, |bytes| StripMesh::recognise(overlay, bytes, has_several, &budget));
        let misfit = |run: &Vec<_>| (run.len() < self.records, run.len().abs_diff(self.records));
        let mut run = runs.into_iter().min_by_key(misfit).unwrap_or_default();
        // The head of a record of several strips can pass for one more record of one strip.
        run.truncate(self.records);
        run
    }

    /// Lava takes its pictures from the level's `grid`.
    pub fn coating(&self, grid: Option<&Coating>) -> Coating {
        let still = Coating::still(self.texture);
        let lava = Coating {
            pictures: grid.map_or(&still.pictures, |grid| &grid.pictures).clone(),
            frames_per_picture: grid.map_or(Some(1), |grid| grid.frames_per_picture),
            ..still.clone()
        };
        match self.substance {
            Substance::Ice => still,
            Substance::LavaFlow => Coating { flow: -TICKS_PER_SECOND / 2048.0, ..lava },
            Substance::StillLava => {
                let distances = [10_000.0, 260_080.0].map(|raw| raw / RAW_UNITS);
                Coating { fog: Some(Fog { colour: [200, 100, 20], distances, intensities: [255.0, 0.0] }), ..lava }
            }
        }
    }

    /// The triangle strips of one of its records.
    pub fn strips(&self, mesh: &StripMesh) -> Vec<Vec<LiquidVertex>> {
        let (uv_scale, colour): (f32, Colour) =
            if self.substance == Substance::StillLava { (0.5, [142, 124, 117, 128]) } else { (1.0, NEUTRAL) };
        let vertex = |(position, uv): (Vec3, Vec2)| LiquidVertex { position, uv: uv * uv_scale, colour };
        let vertices: Vec<_> = mesh.positions.values().zip(mesh.uvs.values()).map(vertex).collect();
        mesh.starts.windows(2).map(|strip| vertices[strip[0]..strip[1]].to_vec()).collect()
    }
}

impl<'a> StripMesh<'a> {
    fn recognise(overlay: &Overlay<'a>, bytes: Bytes<'a>, has_several: bool, budget: &Budget) -> Option<Self> {
        let record = record::LAYOUT.read(Game::Rac1, bytes, 0).ok()?;
        let count = record.usize(record::COUNT);
        let starts: Vec<usize> = match count {
            1..STRIP_STARTS if has_several => {
                bytes.array::<u16>(record::LAYOUT.size(Game::Rac1), count + 1).ok()?.map(usize::from).collect()
            }
            3..=MAX_VERTICES if !has_several => vec![0, count],
            _ => return None,
        };
        let total = *starts.last()?;
        if !starts.is_sorted() || !(3..=MAX_VERTICES).contains(&total) {
            return None;
        }
        let positions = overlay.at(record.get(record::POSITIONS), size_of::<Vec3>() * total)?;
        let uvs = overlay.at(record.get(record::UVS), size_of::<Vec2>() * total)?;
        check_numbers(&record.get(record::BOUNDING_SPHERE)).ok()?;
        budget.spend(positions.len() + uvs.len()).ok()?;

        let sphere = Vec4::from(record.get(record::BOUNDING_SPHERE));
        let is_inside = |position: Vec3| position.distance(sphere.truncate()) < SPHERE_SLACK * sphere.w;
        let is_usable = |uv: [f32; 2]| check_numbers(&uv).is_ok();
        (positions.values().all(is_inside) && uvs.values().all(is_usable)).then_some(Self { positions, uvs, starts })
    }
}
