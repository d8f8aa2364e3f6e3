//! Gameplay files: what is placed where. RAC4 splits one into gameplay, art instances and missions.

pub mod records;
mod settings;

use anyhow::{Result, ensure};
use glam::{Affine3A, EulerRot, Quat, Vec3, Vec4};

use super::bytes::{Bytes, LumpId, QW};
use super::record::{Layout, Record};
use crate::Game;
use crate::base::limits::{self, Budget};
pub use settings::{Fog, Settings};

/// What a member of a group or an area is charged to the budget. Lists can be shared, and each member is looked up.
const MEMBER_COST: usize = 256;

/// A part of the gameplay file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumIter, strum::IntoStaticStr)]
#[strum(serialize_all = "title_case")]
pub enum Section {
    Settings,
    LightSets,
    Cameras,
    Sounds,
    EnglishHelp,
    TieClasses,
    Ties,
    TieGroups,
    ShrubClasses,
    Shrubs,
    ShrubGroups,
    MobyClasses,
    Mobys,
    MobyGroups,
    SharedData,
    PvarMobyLinks,
    PvarTable,
    PvarData,
    PvarPointers,
    Cuboids,
    Spheres,
    Cylinders,
    Pills,
    Paths,
    GrindPaths,
    PointLights,
    Transitions,
    CameraGrid,
    EnvironmentPoints,
    OcclusionMappings,
    TieAmbient,
    Areas,
}

impl Section {
    /// Where a file keeps this section's pointer, if it can have one.
    pub fn pointer(self, game: Game, lump: LumpId) -> Option<usize> {
        const NO: u8 = 0xFF;
        // RAC1; RAC2 and RAC3; RAC4's gameplay, art instances and missions.
        let row = match self {
            Self::Settings => [0x00, 0x00, 0x00, NO, NO],
            Self::LightSets => [0x04, 0x04, NO, 0x00, NO],
            Self::Cameras => [0x08, 0x08, 0x04, NO, NO],
            Self::Sounds => [0x0C, 0x0C, 0x08, NO, NO],
            Self::EnglishHelp => [0x10, 0x10, 0x0C, NO, NO],
            Self::TieClasses => [0x30, 0x30, NO, 0x04, NO],
            Self::Ties => [0x34, 0x34, NO, 0x08, NO],
            Self::TieGroups => [NO, 0x38, NO, 0x0C, NO],
            Self::ShrubClasses => [0x38, 0x3C, NO, 0x10, NO],
            Self::Shrubs => [0x3C, 0x40, NO, 0x14, NO],
            Self::ShrubGroups => [NO, 0x44, NO, 0x18, NO],
            Self::MobyClasses => [0x40, 0x48, 0x2C, NO, 0x00],
            Self::Mobys => [0x44, 0x4C, 0x30, NO, 0x04],
            Self::MobyGroups => [0x48, 0x50, 0x34, NO, 0x08],
            Self::SharedData => [0x4C, 0x54, 0x38, NO, 0x0C],
            Self::PvarMobyLinks => [0x50, 0x58, 0x3C, NO, 0x10],
            Self::PvarTable => [0x54, 0x5C, 0x40, NO, 0x14],
            Self::PvarData => [0x58, 0x60, 0x44, NO, 0x18],
            Self::PvarPointers => [0x5C, 0x64, 0x48, NO, 0x1C],
            Self::Cuboids => [0x60, 0x68, 0x4C, NO, NO],
            Self::Spheres => [0x64, 0x6C, 0x50, NO, NO],
            Self::Cylinders => [0x68, 0x70, 0x54, NO, NO],
            Self::Pills => [0x6C, 0x74, 0x58, NO, NO],
            Self::Paths => [0x70, 0x78, 0x5C, NO, NO],
            Self::GrindPaths => [0x74, 0x7C, 0x60, NO, NO],
            Self::PointLights => [0x7C, 0x80, 0x64, NO, NO],
            Self::Transitions => [0x80, 0x84, NO, NO, NO],
            Self::CameraGrid => [0x84, 0x88, 0x6C, NO, NO],
            Self::EnvironmentPoints => [0x88, 0x8C, 0x70, NO, NO],
            Self::OcclusionMappings => [0x8C, 0x90, NO, 0x1C, NO],
            Self::TieAmbient => [NO, 0x94, NO, 0x20, NO],
            Self::Areas => [NO, 0x98, 0x74, NO, NO],
        };
        let column = match lump {
            LumpId::ArtInstances => 3,
            LumpId::MissionInstances => 4,
            _ => game.pick([0, 1, 1, 2]),
        };
        Some(row[column]).filter(|&pointer| pointer != NO).map(usize::from)
    }
}

impl From<Section> for crate::base::problem::Subject {
    fn from(section: Section) -> Self {
        Self::Part(section.into())
    }
}

/// A path or a grind path.
pub struct Path<'a> {
    pub record: Record<'a>,
    pub points: Vec<Vec3>,
    pub closed: bool,
}

/// A group's members, or an area's five lists of them, as indices.
pub struct Members<'a, T> {
    pub record: Record<'a>,
    pub members: T,
}

/// A level's instance files, or one mission's. A section is taken from whichever file holds it.
#[derive(Clone)]
pub struct Gameplay<'a> {
    pub game: Game,
    pub files: Vec<Bytes<'a>>,
}

impl<'a> Gameplay<'a> {
    /// The bytes from a section's start on, or `None` if no file has it.
    pub fn section(&self, section: Section) -> Result<Option<Bytes<'a>>> {
        for file in self.files.iter().filter(|file| !file.is_empty()) {
            if let Some(pointer) = section.pointer(self.game, file.span().lump) {
                return (file.u32(pointer)? != 0).then(|| file.follow(pointer)).transpose();
            }
        }
        Ok(None)
    }

    /// A section and the count that it opens with. An absent one has no records.
    fn counted(&self, section: Section) -> Result<(Bytes<'a>, usize)> {
        let is_scenery = matches!(section, Section::Ties | Section::Shrubs | Section::Mobys);
        let limit = if is_scenery { limits::INSTANCES } else { limits::MARKERS };
        match self.section(section)? {
            Some(bytes) => Ok((bytes, limits::check("records", bytes.u32(0)?, limit)?)),
            None => Ok((Bytes::new(LumpId::Gameplay, &[]), 0)),
        }
    }

    /// The records of a section that is a count and a table.
    pub fn table(&self, section: Section, layout: &'static Layout) -> Result<Vec<Record<'a>>> {
        let (bytes, count) = self.counted(section)?;
        let first = match section {
            // The masks that say which lights touch each slab of space come first.
            Section::PointLights if self.game != Game::Rac1 => 0x810,
            // So do the bounding spheres.
            Section::Transitions => QW + QW * count,
            _ => QW,
        };
        layout.read_table(self.game, bytes, first, count)
    }

    /// The game steps from moby to moby by each record's size word.
    pub fn mobys(&self) -> Result<Vec<Record<'a>>> {
        let (bytes, count) = self.counted(Section::Mobys)?;
        let (layout, mut at) = (&records::moby::LAYOUT, QW);
        let usual = layout.size(self.game);
        let read = |_| {
            let record = layout.read(self.game, bytes, at)?;
            // A damaged size word should cost one record at most, not all that follow.
            let size = record.usize(records::moby::RECORD_SIZE);
            at += if (usual..=2 * usual).contains(&size) { size } else { usual };
            Ok(record)
        };
        (0..count).map(read).collect()
    }

    /// The paths or the grind paths, with their points.
    pub fn paths(&self, section: Section, budget: &Budget) -> Result<Vec<Path<'a>>> {
        let (bytes, count) = self.counted(section)?;
        if count == 0 {
            return Ok(Vec::new());
        }
        let layout = &records::grind_path::LAYOUT;
        let grinds = layout.read_table(self.game, bytes, QW, if section == Section::GrindPaths { count } else { 0 })?;
        let data = bytes.follow(4)?;
        let read = |(index, offset): (usize, u32)| {
            let header = records::path::LAYOUT.read(self.game, data, offset as usize)?;
            let points = data.array::<Vec4>(offset as usize + QW, header.usize(records::path::POINT_COUNT))?;
            budget.spend_each(points.len(), 16 * QW)?;
            let grind = grinds.get(index).copied();
            let closed = grind.is_some_and(|grind| grind.get(records::grind_path::IS_CLOSED) != 0);
            Ok(Path { record: grind.unwrap_or(header), points: points.map(Vec4::truncate).collect(), closed })
        };
        bytes.array(QW + grinds.len() * layout.size(self.game), count)?.enumerate().map(read).collect()
    }

    /// The groups of ties, shrubs or mobys, with their members.
    pub fn groups(&self, section: Section, budget: &Budget) -> Result<Vec<Members<'a, Vec<usize>>>> {
        let (bytes, count) = self.counted(section)?;
        let after_offsets = QW + 4 * count;
        let lists_at = if section == Section::MobyGroups { after_offsets } else { after_offsets.next_multiple_of(QW) };
        let read = |record: Record<'a>| {
            let mut members = Vec::new();
            let (offset, size) = (record.get(records::group::MEMBERS) as u32 as usize, bytes.u32(4)?);
            if offset < size {
                for word in bytes.tail(lists_at)?.tail(offset)?.values::<u16>().take((size - offset) / 2) {
                    members.push(usize::from(word & 0x7FFF));
                    if word & 0x8000 != 0 {
                        break;
                    }
                }
            }
            budget.spend_each(members.len(), MEMBER_COST)?;
            Ok(Members { record, members })
        };
        records::group::LAYOUT.read_table(self.game, bytes, QW, count)?.into_iter().map(read).collect()
    }

    /// Each area's paths, cuboids, spheres, cylinders and excluded cuboids.
    pub fn areas(&self, budget: &Budget) -> Result<Vec<Members<'a, [Vec<usize>; 5]>>> {
        let Some(section) = self.section(Section::Areas)? else { return Ok(Vec::new()) };
        let bytes = section.tail(4)?;
        let pools = bytes.get::<[u32; 5]>(4)?;
        let read = |record: Record<'a>| {
            let (counts, offsets) =
                (record.get(records::area::MEMBER_COUNTS), record.get(records::area::MEMBER_OFFSETS));
            let mut members: [Vec<usize>; 5] = Default::default();
            for kind in (0..5).filter(|&kind| counts[kind] > 0) {
                budget.spend_each(counts[kind].into(), MEMBER_COST)?;
                let list =
                    bytes.tail(pools[kind] as usize)?.array::<u32>(offsets[kind] as usize, counts[kind].into())?;
                members[kind] = list.map(|index| index as usize).collect();
            }
            Ok(Members { record, members })
        };
        let count = limits::check("areas", bytes.u32(0)?, limits::MARKERS)?;
        records::area::LAYOUT.read_table(self.game, bytes, 0x20, count)?.into_iter().map(read).collect()
    }

    /// The parameter block with this index; a negative one means none.
    pub fn pvar(&self, index: i32) -> Result<Option<Bytes<'a>>> {
        let (Ok(index), Some(table), Some(data)) =
            (usize::try_from(index), self.section(Section::PvarTable)?, self.section(Section::PvarData)?)
        else {
            return Ok(None);
        };
        let [offset, size] = table.get::<[u32; 2]>(index.saturating_mul(8))?;
        Ok(Some(data.slice(offset as usize, size as usize)?))
    }
}

/// A stored matrix. Its last element is 0.01 or 0 and is ignored; its axes can shear and mirror.
pub fn matrix(columns: [[f32; 4]; 4]) -> Result<Affine3A> {
    usable(Affine3A::from_cols_array_2d(&columns.map(|[x, y, z, _]| [x, y, z])))
}

/// The matrix of a moby or a camera: the turn about X comes first.
pub fn placement(position: [f32; 3], [x, y, z]: [f32; 3], scale: f32) -> Result<Affine3A> {
    usable(Affine3A::from_scale_rotation_translation(
        Vec3::splat(scale),
        Quat::from_euler(EulerRot::ZYX, z, y, x),
        position.into(),
    ))
}

/// Refuses a matrix that would put something at infinity or far outside the world.
pub fn usable(matrix: Affine3A) -> Result<Affine3A> {
    ensure!(
        matrix.to_cols_array_2d().into_iter().all(|column| limits::is_sane(column.into())),
        "its transform is infinite, not a number or past the limit of {} units",
        limits::COORDINATE
    );
    Ok(matrix)
}
