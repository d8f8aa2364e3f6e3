//! What a gameplay file places, and the record of each.

use glam::{Affine3A, EulerRot, Mat4, Vec3};

use super::mesh::short_colour;
use racview::Game;
use racview::internal::format::gameplay::records::{moby, shrub, tie, volume};
use racview::internal::format::write::out::{Fields, Out};

/// What ties, shrubs and volumes store as the last element of a matrix.
const MATRIX_CORNER: f32 = 0.01;

#[derive(Clone, Debug)]
pub struct Tie {
    pub class: i32,
    pub matrix: Affine3A,
    /// One colour for all of the class's light slots, or one for each. 128 is 1.0.
    pub ambient: Vec<[u8; 3]>,
    /// Bits 0 to 3 light set A, 4 to 7 set B, 8 to 15 the blend towards B.
    pub light: u16,
    /// Its bit in the occlusion masks. Without one it has no record in the mappings.
    pub bit: Option<i32>,
    /// Replaces fields of `records::tie`. Its uid and its occlusion id start as its index.
    pub fields: Fields,
}

impl Tie {
    pub fn new(class: i32, matrix: Affine3A) -> Self {
        Self { class, matrix, ambient: vec![[128; 3]], light: 0, bit: None, fields: Fields::new() }
    }

    fn ambient_of(&self, slot: usize) -> [u8; 3] {
        self.ambient.get(slot).or(self.ambient.last()).copied().unwrap_or_default()
    }

    pub(super) fn record(&self, index: usize, game: Game) -> Vec<u8> {
        Fields::new()
            .with(tie::CLASS, self.class)
            .with(tie::DRAW_DISTANCE, 720)
            .with(tie::OCCLUSION_ID, index as i32)
            .with(tie::MATRIX, stored_matrix(self.matrix))
            .with(tie::AMBIENT, std::array::from_fn(|slot| short_colour(self.ambient_of(slot))))
            .with(tie::LIGHT, self.light.into())
            .with(tie::UID, index as i32)
            .then(&self.fields)
            .bytes(&tie::LAYOUT, game)
    }

    /// Its entry in the sequels' ambient block: the darkest colour, and finer steps the closer the rest are to it.
    pub(super) fn write_ambient(&self, index: i16, slots: usize, block: &mut Out) {
        let colours: Vec<_> = (0..slots.next_multiple_of(2)).map(|slot| self.ambient_of(slot)).collect();
        let base = [0, 1, 2].map(|channel| colours.iter().map(|colour| colour[channel]).min().unwrap_or(0));
        let above = |colour: &[u8; 3]| [0, 1, 2].map(|channel| colour[channel] - base[channel]);
        let shift = colours.iter().flat_map(above).max().unwrap_or(0).leading_zeros().min(3);
        block.push([index, 2 + colours.len() as i16]);
        block.push([base[0], base[1], base[2], shift as u8]);
        block.extend(colours.iter().map(|colour| short_colour(above(colour).map(|channel| channel << shift)) & 0x7FFF));
    }
}

#[derive(Clone, Debug)]
pub struct Shrub {
    pub class: i32,
    pub matrix: Affine3A,
    pub ambient: [u8; 3],
    /// As for a tie.
    pub light: u16,
    /// Replaces fields of `records::shrub`.
    pub fields: Fields,
}

impl Shrub {
    pub fn new(class: i32, matrix: Affine3A) -> Self {
        Self { class, matrix, ambient: [128; 3], light: 0, fields: Fields::new() }
    }

    pub(super) fn record(&self, game: Game) -> Vec<u8> {
        Fields::new()
            .with(shrub::CLASS, self.class)
            .with(shrub::DRAW_DISTANCE, 500.0)
            .with(shrub::MATRIX, stored_matrix(self.matrix))
            .with(shrub::AMBIENT, self.ambient.map(i32::from))
            .with(shrub::LIGHT, self.light.into())
            .then(&self.fields)
            .bytes(&shrub::LAYOUT, game)
    }
}

#[derive(Clone, Debug)]
pub struct Moby {
    pub class: i32,
    pub position: Vec3,
    /// Radians about X, then Y, then Z.
    pub rotation: Vec3,
    pub scale: f32,
    pub ambient: [u8; 3],
    /// Light set A, set B, and the blend towards B.
    pub light: [u8; 3],
    /// Its bit in the occlusion masks. Without one it takes no part.
    pub bit: Option<i32>,
    pub pvar: Vec<u8>,
    /// The offsets in its pvar that hold a moby's index.
    pub pvar_links: Vec<u32>,
    /// Replaces fields of `records::moby`. Its uid starts as its index.
    pub fields: Fields,
}

impl Moby {
    pub fn new(class: i32, position: Vec3) -> Self {
        Self {
            class,
            position,
            rotation: Vec3::ZERO,
            scale: 1.0,
            ambient: [128; 3],
            light: [0; 3],
            bit: None,
            pvar: Vec::new(),
            pvar_links: Vec::new(),
            fields: Fields::new(),
        }
    }

    /// `file` holds the fields that the rest of the file decides: uid, pvar, group and mission.
    pub(super) fn record(&self, file: &Fields, game: Game) -> Vec<u8> {
        let [first, second, weight] = self.light;
        Fields::new()
            .with(moby::RECORD_SIZE, moby::LAYOUT.size(game) as u32)
            .with(moby::CLASS, self.class)
            .with(moby::SCALE, self.scale)
            .with(moby::DRAW_DISTANCE, 255)
            .with(moby::UPDATE_DISTANCE, 64)
            .at(game.pick([0x28, 0x38, 0x38, 0x20]), [32, 64])
            .with(moby::POSITION, self.position.to_array())
            .with(moby::ROTATION, self.rotation.to_array())
            .with(moby::ROOTED_DISTANCE, game.pick([0.0, 0.0, 0.0, -1.0]))
            .with(moby::UNKNOWN, 1)
            .with(moby::OCCLUSION, self.bit.is_none().into())
            .with(moby::MODE, game.pick([32, 0, 32, 0]))
            .with(moby::AMBIENT, self.ambient.map(i32::from))
            .with(moby::LIGHT, [first, second, weight, 0])
            .with(moby::MAP_ID, -1)
            .then(file)
            .then(&self.fields)
            .bytes(&moby::LAYOUT, game)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Path {
    pub points: Vec<Vec3>,
    /// Only a grind path can be.
    pub closed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Area {
    pub centre: Vec3,
    pub radius: f32,
    /// Paths, cuboids, spheres, cylinders and excluded cuboids.
    pub members: [Vec<u32>; 5],
}

fn stored_matrix(matrix: Affine3A) -> [[f32; 4]; 4] {
    let mut columns = Mat4::from(matrix).to_cols_array_2d();
    columns[3][3] = MATRIX_CORNER;
    columns
}

pub(super) fn volume_record(matrix: Affine3A, game: Game) -> Vec<u8> {
    let [x, y, z, _] = Mat4::from(matrix.inverse()).to_cols_array_2d();
    let (about_z, about_y, about_x) = matrix.to_scale_rotation_translation().1.to_euler(EulerRot::ZYX);
    Fields::new()
        .with(volume::MATRIX, stored_matrix(matrix))
        .with(volume::INVERSE, [x, y, z])
        .with(volume::ROTATION, [about_x, about_y, about_z])
        .bytes(&volume::LAYOUT, game)
}
