//! Counts a level in the ways that the published figures were counted.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Serialize;

use crate::Game;
use crate::format::bytes::LumpId;
use crate::format::collision::UNITS;
use crate::format::core_index::{CoreIndex, class_entry, header};
use crate::format::material::Paint;
use crate::format::occlusion::{MASK_BITS, Mask, cell_of};
use crate::format::tfrag;
use crate::level::mapping::Mapping;
use crate::level::{Kind, Level, Model, Object, Occlusion, TextureTable};

/// Something that is counted on every level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Measure {
    Fragments,
    TerrainTriangles,
    Ties,
    Shrubs,
    Mobys,
    TieClasses,
    ShrubClasses,
    /// Numbers in the class table or on an instance.
    MobyClasses,
    /// Class entries with an offset.
    MobyModelBlocks,
    MobyMeshes,
    MobyTriangles,
    MobyAnimations,
    TerrainTextures,
    /// RAC1: the mesh tables and the billboards. Later: what meshes use, the sky's, a grey one and the glass map.
    Textures,
    /// Every picture that was decoded, as `info` counts them.
    AllTextures,
    SkyShells,
    LevelsWithChunks,
    Missions,
    CollisionCells,
    CollisionVertices,
    CollisionFaces,
    CollisionQuads,
    /// Of chunk 0, once for each cell that holds them.
    StoredCollisionTriangles,
    DistinctCollisionTriangles,
    HeroGroups,
    OcclusionCells,
    OcclusionMasks,
    OctantOverrides,
    TerrainRecords,
    TieRecords,
    NeverVisibleFragments,
    NeverVisibleTies,
    NeverVisibleMobys,
    /// Summed over all cells.
    VisibleFragmentSum,
    VisibleTieSum,
    VisibleMobySum,

    FragmentIdIsTriangleCount,
    FragmentIdIsIndex,
    FragmentIdIsNeither,
    FragmentsWithoutRecord,
    FragmentsWithUnknownFlag,
    TiesWithRecord,
    TiesWithoutRecord,
    MobysWithRecord,
    MobysWithoutRecord,
    BitsOutOfRange,
    /// With the right bits, nearly every object is visible from the cell that holds its centre.
    ShownFromOwnCell,
    HiddenFromOwnCell,
}

impl Measure {
    /// Those that tell how well the rule that gives objects their bits agrees with the data.
    pub const ABOUT_MAPPING: [Self; 12] = [
        Self::FragmentIdIsTriangleCount,
        Self::FragmentIdIsIndex,
        Self::FragmentIdIsNeither,
        Self::FragmentsWithoutRecord,
        Self::FragmentsWithUnknownFlag,
        Self::TiesWithRecord,
        Self::TiesWithoutRecord,
        Self::MobysWithRecord,
        Self::MobysWithoutRecord,
        Self::BitsOutOfRange,
        Self::ShownFromOwnCell,
        Self::HiddenFromOwnCell,
    ];

    pub fn label(self) -> String {
        match self {
            Self::Textures => "pictures as others count them".to_owned(),
            Self::AllTextures => "textures".to_owned(),
            _ => <&str>::from(self).replace('_', " "),
        }
    }
}

/// What is absent counts as 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally(pub BTreeMap<Measure, u64>);

impl Tally {
    pub fn get(&self, measure: Measure) -> u64 {
        self.0.get(&measure).copied().unwrap_or(0)
    }

    fn add(&mut self, measure: Measure, count: usize) {
        *self.0.entry(measure).or_default() += count as u64;
    }

    pub fn sum<'a>(parts: impl Iterator<Item = &'a Self>) -> Self {
        let mut total = Self::default();
        for (&measure, &count) in parts.flat_map(|part| &part.0) {
            total.add(measure, count as usize);
        }
        total
    }

    pub fn of(level: &Level) -> Self {
        let mut tally = Self::default();
        tally.add_contents(level);
        tally.add_collision(level);
        if let Some(occlusion) = &level.occlusion {
            tally.add_visibility(level, occlusion);
            tally.add_mapping(level, occlusion);
        }
        tally
    }

    fn add_contents(&mut self, level: &Level) {
        let counts = level.counts();
        // The published figures know nothing of the parked ship, or of a class that was added for it.
        let is_own = |model: &&Model| model.entry.is_some() || level.lumps.class_kind.is_some();
        let mobys = || level.models.iter().filter(|model| model.kind == Kind::Moby).filter(is_own);
        let placed = level.listed_mobys().iter().map(|object| object.class);
        let core = CoreIndex::read(level.game(), level.lumps.bytes(LumpId::CoreIndex)).ok();
        let entries = core.and_then(|core| core.table(header::MOBY_CLASSES, &class_entry::LAYOUT).ok());
        let stated_triangles = level.of_kind(Kind::Tfrag).iter().map(|fragment| triangle_count(level, fragment));
        for (measure, count) in [
            (Measure::Fragments, counts.tfrags),
            (Measure::TerrainTriangles, stated_triangles.sum()),
            (Measure::Ties, counts.ties),
            (Measure::Shrubs, counts.shrubs),
            (Measure::Mobys, level.listed_mobys().len()),
            (Measure::TieClasses, counts.tie_classes),
            (Measure::ShrubClasses, counts.shrub_classes),
            (Measure::MobyClasses, mobys().map(|model| model.class).chain(placed).collect::<BTreeSet<_>>().len()),
            (
                Measure::MobyModelBlocks,
                entries.iter().flatten().filter(|entry| entry.get(class_entry::OFFSET) != 0).count(),
            ),
            (Measure::MobyMeshes, mobys().filter(|model| model.triangle_count() > 0).count()),
            (Measure::MobyTriangles, mobys().map(|model| model.triangle_count()).sum()),
            (Measure::MobyAnimations, mobys().flat_map(|model| &model.rig).map(|rig| rig.sequences.len()).sum()),
            (Measure::TerrainTextures, core.map_or(0, |core| core.header.get(header::TERRAIN_TEXTURES)[0] as usize)),
            (Measure::Textures, texture_count(level)),
            (Measure::AllTextures, level.textures.len()),
            (Measure::SkyShells, counts.sky_shells),
            (Measure::LevelsWithChunks, usize::from(counts.chunks > 1)),
            (Measure::Missions, level.lumps.missions.len()),
        ] {
            self.add(measure, count);
        }
    }

    fn add_collision(&mut self, level: &Level) {
        for (chunk, collision) in &level.collision().chunks {
            let stored = collision.stored;
            let triangles =
                collision.faces.iter().flat_map(|face| face.triangles().map(|corners| (corners, face.surface)));
            let exact =
                triangles.map(|(corners, surface)| (corners.map(|corner| (corner * UNITS).as_ivec3()), surface));
            self.add(Measure::CollisionCells, stored.cells);
            self.add(Measure::CollisionVertices, stored.vertices);
            self.add(Measure::CollisionFaces, stored.faces);
            self.add(Measure::CollisionQuads, stored.quads);
            self.add(Measure::StoredCollisionTriangles, if *chunk == 0 { stored.faces + stored.quads } else { 0 });
            self.add(Measure::DistinctCollisionTriangles, exact.collect::<HashSet<_>>().len());
            self.add(Measure::HeroGroups, collision.hero_groups.len());
        }
    }

    fn add_visibility(&mut self, level: &Level, occlusion: &Occlusion) {
        let grid = &occlusion.grid;
        self.add(Measure::OcclusionCells, grid.cells.len());
        self.add(Measure::OcclusionMasks, grid.masks.len());
        self.add(Measure::OctantOverrides, usize::from(occlusion.octants.is_some()));
        self.add(Measure::TerrainRecords, occlusion.mappings.tfrags.len());
        self.add(Measure::TieRecords, occlusion.mappings.ties.len());

        let mut cells_of_mask = vec![0; grid.masks.len()];
        for cell in &grid.cells {
            cells_of_mask[cell.mask] += 1;
        }
        let mut cells_of_bit = [0; MASK_BITS];
        for (mask, cells) in grid.masks.iter().zip(cells_of_mask) {
            for (bit, sum) in (0..).zip(&mut cells_of_bit) {
                *sum += cells * usize::from(mask.shows(bit));
            }
        }
        let anywhere = grid.masks.iter().fold(Mask::NONE, |all, mask| all.union(mask));
        let never = [Measure::NeverVisibleFragments, Measure::NeverVisibleTies, Measure::NeverVisibleMobys];
        let sums = [Measure::VisibleFragmentSum, Measure::VisibleTieSum, Measure::VisibleMobySum];
        for ((kind, never), sum) in Kind::CULLED.into_iter().zip(never).zip(sums) {
            let bits = level.of_kind(kind).iter().filter(|object| !object.is_parked_ship()).map(Object::bit);
            self.add(never, bits.clone().filter(|&bit| !anywhere.shows(bit)).count());
            self.add(sum, bits.map(|bit| cells_of_bit[usize::from(bit)]).sum());
        }
    }

    fn add_mapping(&mut self, level: &Level, occlusion: &Occlusion) {
        for object in level.scenery() {
            let outcome = match (object.id.kind, object.mapping) {
                (Kind::Tfrag, Mapping::Matched { record, .. }) => match occlusion.mappings.tfrags[record].id as usize {
                    id if id == triangle_count(level, object) => Measure::FragmentIdIsTriangleCount,
                    id if id == record => Measure::FragmentIdIsIndex,
                    _ => Measure::FragmentIdIsNeither,
                },
                (Kind::Tfrag, Mapping::UnknownFlag) => Measure::FragmentsWithUnknownFlag,
                (Kind::Tfrag, _) => Measure::FragmentsWithoutRecord,
                (Kind::Tie, Mapping::Matched { .. }) => Measure::TiesWithRecord,
                (Kind::Tie, _) => Measure::TiesWithoutRecord,
                (Kind::Moby, Mapping::Matched { .. }) => Measure::MobysWithRecord,
                (Kind::Moby, Mapping::NoRecord { .. }) => Measure::MobysWithoutRecord,
                _ => continue,
            };
            self.add(outcome, 1);
            let Mapping::Matched { bit, .. } = object.mapping else { continue };
            // A cell's mask says nothing of another chunk's terrain.
            let centre = Some(object.bounds.centre()).filter(|&centre| {
                centre.is_finite() && level.chunk_at(centre).is_none_or(|chunk| chunk == object.chunk)
            });
            if !(0..MASK_BITS as i32).contains(&bit) {
                self.add(Measure::BitsOutOfRange, 1);
            } else if let Some(cell) = centre.and_then(|centre| occlusion.grid.find(cell_of(centre))) {
                let is_shown = occlusion.grid.masks[cell.mask].shows(object.bit());
                self.add(if is_shown { Measure::ShownFromOwnCell } else { Measure::HiddenFromOwnCell }, 1);
            }
        }
    }
}

/// As its header states it, triangles of no area included.
fn triangle_count(level: &Level, fragment: &Object) -> usize {
    level.lumps.field(fragment, tfrag::header::TRIANGLE_COUNT).into()
}

fn texture_count(level: &Level) -> usize {
    let in_tables =
        |tables: &[TextureTable]| level.textures.iter().filter(|texture| tables.contains(&texture.table)).count();
    if level.game() == Game::Rac1 {
        use TextureTable::{Billboard, Moby, Shrub, Terrain, Tie};
        return in_tables(&[Terrain, Tie, Shrub, Moby, Billboard]);
    }
    let used = level.models.iter().flat_map(|model| {
        let paints = model.lods.iter().take(1).flat_map(|mesh| &mesh.parts).map(|part| part.material.paint);
        paints.filter(|paint| matches!(paint, Paint::Slot(_))).filter_map(|paint| level.texture_of(model, paint))
    });
    used.collect::<BTreeSet<_>>().len() + in_tables(&[TextureTable::Sky, TextureTable::Glass]) + 1
}
