//! The collision block.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use glam::{IVec3, Vec3, ivec3};

use super::mesh::{self, Mesh, distinct, index_of};
use racview::internal::format::bytes::QW;
use racview::internal::format::collision::{CELL_SIZE, UNITS};
use racview::internal::format::mesh::Bounds;
use racview::internal::format::write::node::node;
use racview::internal::format::write::out::{Out, fit};

/// The type byte of a surface with no special behaviour.
pub const ORDINARY: u8 = 0x1F;
const GRID: usize = 0x40;

#[derive(Clone, Debug)]
pub struct Face {
    /// Three or four, counter-clockwise from outside, within about 28 units. X and Y snap to 1/16, Z to 1/64.
    pub corners: Vec<Vec3>,
    pub surface: u8,
}

#[derive(Clone, Debug, Default)]
pub struct Collision {
    pub faces: Vec<Face>,
    /// Walls that stop only the player, between 0 and 1,024 on each axis.
    pub hero_groups: Vec<Vec<[Vec3; 3]>>,
}

impl Collision {
    pub fn add_mesh(&mut self, mesh: &Mesh, surface: u8) {
        let corners = mesh.triangles.iter().map(|triangle| triangle.corners.map(|corner| corner.position).to_vec());
        self.faces.extend(corners.map(|corners| Face { corners, surface }));
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        let mut layers: BTreeMap<i32, BTreeMap<i32, BTreeMap<i32, Vec<&Face>>>> = BTreeMap::new();
        for face in &self.faces {
            for cell in face.cells()? {
                layers.entry(cell.z).or_default().entry(cell.y).or_default().entry(cell.x).or_default().push(face);
            }
        }
        let mut grid = Out::default();
        // The root's slots are narrow, so the Y nodes come first.
        let root = node(&mut grid, &layers, 2);
        let y_nodes: Vec<_> = layers.values().map(|rows| node(&mut grid, rows, 4)).collect();
        for ((&z, rows), y_node) in layers.iter().zip(y_nodes) {
            grid.set(root.slot(z), fit::<u16>("words of collision nodes", y_node.offset / 4)?);
            for (&y, cells) in rows {
                let x_node = node(&mut grid, cells, 4);
                grid.set(y_node.slot(y), x_node.offset as u32);
                for (&x, faces) in cells {
                    let cell = write_cell(ivec3(x, y, z), faces)?;
                    let (offset, size) = (grid.block(QW, &cell), fit::<u8>("quadwords in a cell", cell.len() / QW)?);
                    ensure!(offset < 1 << 24, "it is larger than the format can hold");
                    grid.set(x_node.slot(x), offset << 8 | u32::from(size));
                }
            }
        }
        let mut block = Out::zeroed(GRID);
        block.extend(grid.0);
        let hero_groups = block.block(0x40, &self.write_hero_groups()?);
        block.set(0, [GRID as u32, hero_groups]);
        Ok(block.0)
    }

    fn write_hero_groups(&self) -> Result<Vec<u8>> {
        let mut section = Out::zeroed(QW + QW * self.hero_groups.len());
        section.set(0, self.hero_groups.len() as u32);
        for (number, triangles) in self.hero_groups.iter().enumerate() {
            let points = triangles.as_flattened();
            let in_range = |point: &Vec3| point.min_element() >= 0.0 && point.max_element() < 1024.0;
            ensure!(points.iter().all(in_range), "a hero group is out of the format's range");
            let store = |point: Vec3| (point * UNITS).round().extend(0.0).to_array().map(|value| value as u16);
            let vertices = distinct(points.iter().copied().map(store));
            let counts = [fit::<u8>("triangles", triangles.len())?, fit("vertices", vertices.len())?];
            let (entry, data) = (QW + QW * number, section.block(QW, &vertices));
            let index = |point| index_of(&vertices, &store(point)) as u8;
            section.extend(triangles.iter().map(|&[a, b, c]| [index(a), index(c), index(b), 0]));
            section.set(entry, mesh::sphere(points.iter().copied(), UNITS).map(|value| value.ceil() as u16));
            section.set(entry + 8, counts.map(u16::from));
            section.set(entry + 0xC, data);
        }
        Ok(section.0)
    }
}

impl Face {
    /// The cells that both its box and its plane touch.
    fn cells(&self) -> Result<Vec<IVec3>> {
        ensure!(matches!(self.corners.len(), 3 | 4), "a face has {} corners", self.corners.len());
        let bounds = Bounds::of(self.corners.iter().copied());
        let is_usable = bounds.size().max_element() < 64.0 && bounds.centre().abs().max_element() < 1e5;
        ensure!(is_usable, "a face is too large or too far away");
        let [low, high] = [bounds.min, bounds.max].map(|corner| (corner / CELL_SIZE).floor().as_ivec3());
        let touches = |cell: &IVec3| {
            self.corners[1..].windows(2).any(|edge| {
                let normal = (edge[0] - self.corners[0]).cross(edge[1] - self.corners[0]);
                normal.dot(centre(*cell) - self.corners[0]).abs() <= normal.abs().element_sum() * CELL_SIZE * 0.501
            })
        };
        let rows = (low.z..=high.z).flat_map(|z| (low.y..=high.y).map(move |y| (y, z)));
        Ok(rows.flat_map(|(y, z)| (low.x..=high.x).map(move |x| ivec3(x, y, z))).filter(touches).collect())
    }
}

fn centre(cell: IVec3) -> Vec3 {
    (cell.as_vec3() + 0.5) * CELL_SIZE
}

fn write_cell(cell: IVec3, faces: &[&Face]) -> Result<Vec<u8>> {
    let pack = |corner: &Vec3| {
        let steps = Vec3::new(16.0, 16.0, UNITS);
        // Rounded in world space, so that every cell's copy of a face agrees.
        let at = ((corner * steps).round() - centre(cell) * steps).as_ivec3();
        ensure!(at.abs().cmplt(ivec3(512, 512, 2048)).all(), "a face is too large");
        Ok(at.x & 0x3FF | (at.y & 0x3FF) << 10 | at.z << 20)
    };
    let mut packed = Vec::new();
    for face in faces {
        // Stored clockwise.
        let corners = face.corners[..1].iter().chain(face.corners[1..].iter().rev());
        packed.push((corners.map(pack).collect::<Result<Vec<i32>>>()?, face.surface));
    }
    packed.sort_by_key(|(corners, _)| corners.len() == 3);
    let vertices = distinct(packed.iter().flat_map(|(corners, _)| corners.iter().copied()));
    let index = |corner: &i32| index_of(&vertices, corner) as u8;
    let fourths: Vec<u8> = packed.iter().filter_map(|(corners, _)| corners.get(3).map(index)).collect();
    let mut out = Out::default();
    out.push(packed.len() as u16);
    out.push([fit::<u8>("vertices in a cell", vertices.len())?, fit("quads in a cell", fourths.len())?]);
    out.extend(vertices.iter().copied());
    out.extend(
        packed.iter().map(|(corners, surface)| [index(&corners[0]), index(&corners[1]), index(&corners[2]), *surface]),
    );
    out.extend(fourths);
    Ok(out.padded(QW))
}
