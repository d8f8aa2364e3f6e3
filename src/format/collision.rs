//! Level collision: one world-space mesh cut into a sparse grid of 4-unit cells, and walls that stop only the player.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use glam::{IVec3, Vec2, Vec3};

use super::Decoder;
use super::bytes::{Bytes, QW, Span};
use crate::Game;
use crate::base::limits::{self, Budget};
use crate::base::problem::Piece;
use crate::format::Measured;

/// Vertices are exact in these units.
pub const UNITS: f32 = 64.0;
/// The side of a cell, in world units.
pub const CELL_SIZE: f32 = 4.0;
/// A cell holds some dozens of faces, and a level is at most 256 cells high.
const MAX_IN_A_COLUMN: usize = 16_384;

/// A triangle or a quad of the level's collision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Face {
    /// Counter-clockwise seen from the solid side's outside. A triangle repeats its first corner as the fourth.
    pub corners: [Vec3; 4],
    pub is_quad: bool,
    /// Bits 0 to 4 the surface, bits 5 and 6 the footstep sound.
    pub surface: u8,
    /// The first stored copy: three vertex numbers and the type byte.
    pub span: Span,
}

impl Face {
    /// The one or two triangles that it consists of.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> + use<> {
        let [a, b, c, d] = self.corners;
        [[a, b, c], [a, c, d]].into_iter().take(1 + usize::from(self.is_quad))
    }

    pub fn normal(&self) -> Vec3 {
        let [a, b, c, _] = self.corners;
        (b - a).cross(c - a).normalize_or_zero()
    }
}

/// Walls that stop only the player.
#[derive(Clone, Debug)]
pub struct HeroGroup {
    pub triangles: Vec<[Vec3; 3]>,
    pub span: Span,
}

/// Sums over cells, in which a face counts once for each cell that it touches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StoredCounts {
    pub cells: usize,
    pub vertices: usize,
    pub faces: usize,
    pub quads: usize,
}

/// The collision of a level or of one chunk.
#[derive(Clone, Debug, Default)]
pub struct Collision {
    /// Each face is here once, however many cells store it.
    pub faces: Vec<Face>,
    pub hero_groups: Vec<HeroGroup>,
    pub stored: StoredCounts,
}

/// Decodes a collision block. A bad cell costs only that cell and a complaint.
pub fn read(block: Bytes, decoder: &mut Decoder) -> Result<Collision> {
    let grid = block.follow(0)?;
    let mut collision = Collision::default();
    let mut seen = HashSet::new();
    let mut visited = 0;
    let mut visit = |slots: usize| {
        visited += slots + 1;
        limits::check("collision grid slots", visited, limits::GRID_SLOTS)
    };
    for (z, y_node) in slots::<u16>(grid, 0)? {
        visit(grid.u16(4 * y_node + 2)?)?;
        for (y, x_node) in slots::<u32>(grid, 4 * y_node)? {
            visit(grid.tail(x_node)?.u16(2)?)?;
            for (x, slot) in slots::<u32>(grid, x_node)? {
                let read = Cell::read(grid, slot, IVec3::new(x, y, z)).and_then(|cell| Ok((cell.read_faces()?, cell)));
                let Ok((faces, cell)) = read else {
                    // As much as the largest cell, which it may have cost.
                    decoder.budget.spend(size_of::<Face>() << 16)?;
                    decoder.check(Measured::Everywhere, false, "a cell is unreadable, and is left out");
                    continue;
                };
                decoder.budget.spend(size_of::<Face>() * cell.faces + 4 * cell.vertices)?;
                let size = (4 + 4 * cell.vertices + 4 * cell.faces + cell.quads).div_ceil(QW);
                decoder.check_count(
                    Measured::InRac1,
                    size,
                    slot & 0xFF,
                    "a cell's size byte does not match its counts",
                );
                collision.stored.cells += 1;
                collision.stored.vertices += cell.vertices;
                collision.stored.faces += cell.faces;
                collision.stored.quads += cell.quads;
                // One flat array is hashed in one step.
                let exact = |face: &Face| {
                    bytemuck::cast::<_, [i32; 12]>(face.corners.map(|corner| (corner * UNITS).as_ivec3()))
                };
                collision.faces.extend(faces.into_iter().filter(|face| seen.insert((exact(face), face.surface))));
            }
        }
    }
    if block.u32(4)? != 0 {
        collision.hero_groups = decoder
            .optional(Piece::HeroCollision, |decoder| hero_groups(block.follow(4)?, decoder))
            .unwrap_or_default();
    }
    Ok(collision)
}

/// Whether a block has anything in it. A chunk that is not in use can have a grid with no cells.
pub fn is_in_use(block: Bytes) -> bool {
    let has_cells = || anyhow::Ok(slots::<u16>(block.follow(0)?, 0)?.next().is_some());
    let has_hero_groups = || anyhow::Ok(block.u32(4)? != 0 && block.follow(4)?.u32(0)? != 0);
    // One that cannot be read counts, so that decoding it says why.
    !block.is_empty() && (has_cells().unwrap_or(true) || has_hero_groups().unwrap_or(true))
}

/// The faces of the cells that a vertical line passes between two heights. One face can come several times.
pub fn column(block: Bytes, point: Vec2, heights: RangeInclusive<f32>, budget: &Budget) -> Result<Vec<Face>> {
    let grid = block.follow(0)?;
    let place = (point / CELL_SIZE).floor().as_ivec2();
    let layers = (heights.start() / CELL_SIZE).floor() as i32..=(heights.end() / CELL_SIZE).floor() as i32;
    let child = |node: usize, coordinate: i32| -> Result<Option<usize>> {
        let node = grid.tail(node)?;
        let index = usize::try_from(coordinate.saturating_sub(node.get::<i16>(0)?.into())).unwrap_or(usize::MAX);
        let slot = if index < node.u16(2)? { node.u32(4 + 4 * index)? } else { 0 };
        Ok((slot != 0).then_some(slot))
    };
    budget.spend(2 * grid.u16(2)?)?;
    let mut faces = Vec::new();
    for (z, y_node) in slots::<u16>(grid, 0)?.filter(|(z, _)| layers.contains(z)) {
        let Some(x_node) = child(4 * y_node, place.y)? else { continue };
        let Some(slot) = child(x_node, place.x)? else { continue };
        let cell = Cell::read(grid, slot, place.extend(z))?;
        budget.spend(4 * (cell.faces + cell.vertices))?;
        limits::check("collision faces over one place", faces.len() + cell.faces, MAX_IN_A_COLUMN)?;
        faces.extend(cell.read_faces()?);
    }
    Ok(faces)
}

/// Where a vertical line passes through a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    pub height: f32,
    /// It points to the side from which the corners run counter-clockwise.
    pub normal: Vec3,
    pub surface: u8,
}

impl Crossing {
    /// `None` if the line through `point` misses the triangle. Either side counts.
    pub fn of([a, b, c]: [Vec3; 3], surface: u8, point: Vec2) -> Option<Self> {
        let area = |from: Vec3, to: Vec3| (to - from).truncate().perp_dot(point - from.truncate());
        let areas = Vec3::new(area(b, c), area(c, a), area(a, b));
        let weights = areas / areas.element_sum();
        // A vertical triangle has no area, and its weights are then not numbers.
        (weights.cmpge(Vec3::ZERO).all() && weights.is_finite()).then(|| Self {
            height: areas.dot(Vec3::new(a.z, b.z, c.z)) / areas.element_sum(),
            normal: (b - a).cross(c - a).normalize_or_zero(),
            surface,
        })
    }
}

/// Whether a type byte marks the surface of water that can be swum in.
pub fn is_water(surface: u8) -> bool {
    surface & 0x1F == 0
}

/// The coordinate and content of each slot of a node that is in use.
fn slots<'a, T: bytemuck::Pod + Into<u32>>(
    grid: Bytes<'a>,
    node: usize,
) -> Result<impl Iterator<Item = (i32, usize)> + use<'a, T>> {
    let node = grid.tail(node)?;
    let values = node.array::<T>(4, node.u16(2)?)?.map(|slot| slot.into() as usize);
    Ok((i32::from(node.get::<i16>(0)?)..).zip(values).filter(|(_, slot)| *slot != 0))
}

struct Cell<'a> {
    bytes: Bytes<'a>,
    centre: Vec3,
    vertices: usize,
    faces: usize,
    quads: usize,
}

impl<'a> Cell<'a> {
    fn read(grid: Bytes<'a>, slot: usize, cell: IVec3) -> Result<Self> {
        let bytes = grid.tail(slot >> 8)?;
        let (faces, vertices, quads) = (bytes.u16(0)?, bytes.u8(2)?, bytes.u8(3)?);
        ensure!(quads <= faces, "the cell at {} has more quads than faces", bytes.span());
        Ok(Self { bytes, centre: (cell.as_vec3() + 0.5) * CELL_SIZE, vertices, faces, quads })
    }

    fn read_faces(&self) -> Result<Vec<Face>> {
        let unpack = |word: i32| {
            self.centre + IVec3::new(4 * ((word << 22) >> 22), 4 * ((word << 12) >> 22), word >> 20).as_vec3() / UNITS
        };
        let vertices: Vec<Vec3> = self.bytes.array(4, self.vertices)?.map(unpack).collect();
        let faces_at = 4 + 4 * self.vertices;
        let fourths = self.bytes.slice(faces_at + 4 * self.faces, self.quads)?.data();
        let read = |(i, face): (usize, Bytes)| {
            let [a, b, c, surface] = face.get(0)?;
            // Stored clockwise.
            let numbers = fourths.get(i).map_or([a, c, b, a], |&d| [a, d, c, b]).map(usize::from);
            ensure!(
                numbers.iter().all(|&number| number < vertices.len()),
                "the face at {} names a missing vertex",
                face.span()
            );
            Ok(Face {
                corners: numbers.map(|number| vertices[number]),
                is_quad: i < self.quads,
                surface,
                span: face.span(),
            })
        };
        self.bytes.rows(faces_at, self.faces, 4)?.enumerate().map(read).collect()
    }
}

fn hero_groups(section: Bytes, decoder: &Decoder) -> Result<Vec<HeroGroup>> {
    let read = |group: Bytes| {
        let (triangles, vertices, data) = (group.u16(8)?, group.u16(0xA)?, section.tail(group.u32(0xC)?)?);
        decoder.budget.spend(36 * triangles + 12 * vertices)?;
        let points: Vec<Vec3> = data
            .array::<[u16; 4]>(0, vertices)?
            .map(|[x, y, z, _]| Vec3::new(x.into(), y.into(), z.into()) / UNITS)
            .collect();
        let point = |number: u8| points.get(usize::from(number)).copied().context("a triangle names a missing vertex");
        let triangles =
            data.array::<[u8; 4]>(8 * vertices, triangles)?.map(|[a, b, c, _]| Ok([point(a)?, point(c)?, point(b)?]));
        Ok(HeroGroup { triangles: triangles.collect::<Result<_>>()?, span: group.span() })
    };
    section.rows(QW, limits::check("hero groups", section.u32(0)?, limits::CLASSES)?, QW)?.map(read).collect()
}

/// What a type byte is believed to mean. The games have no table of surfaces, so these are hints.
pub fn surface_name(game: Game, surface: u8) -> Option<&'static str> {
    Some(match (game, surface & 0x1F) {
        (_, 0x1F) => "ordinary",
        (Game::Rac1 | Game::Rac2, 0x0) | (Game::Rac4, 0x3) => "water",
        (Game::Rac1, 0x9 | 0xA | 0xC) => "no wall or ledge moves",
        (Game::Rac1, 0xD) => "liquid",
        (Game::Rac2, 0x1) => "lava",
        (Game::Rac2 | Game::Rac4, 0x2) => "magnetic",
        (Game::Rac2, 0x3) => "quicksand",
        (Game::Rac2, 0x4) => "slide",
        (Game::Rac2, 0x7) => "ice",
        (Game::Rac2, 0x8 | 0xC) => "mud",
        (Game::Rac2 | Game::Rac4, 0xB) => "deadly liquid",
        (Game::Rac2, 0xD) => "deep liquid",
        (Game::Rac2, 0xE) => "puddle",
        (Game::Rac4, 0x0) => "swimmable water",
        (Game::Rac4, 0x1) => "acid",
        (Game::Rac4, 0x4) => "out of bounds",
        (Game::Rac4, 0x5) => "electricity",
        (Game::Rac4, 0x6) => "magnetic, not walkable",
        (Game::Rac4, 0x7 | 0x9 | 0xA | 0xF) => "walkable",
        (Game::Rac4, 0x8 | 0xC) => "not walkable",
        (Game::Rac4, 0xD) => "freezing water",
        (Game::Rac4, 0xE) => "leaves a water trail",
        _ => return None,
    })
}

/// False for the surfaces that are believed to kill the player, or to give no footing.
pub fn is_standable(game: Game, surface: u8) -> bool {
    !matches!((game, surface & 0x1F), (Game::Rac2, 0xB) | (Game::Rac4, 0x4 | 0x6 | 0x8 | 0xB | 0xC))
}
