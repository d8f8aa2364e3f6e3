//! The sky block.

use std::f32::consts::TAU;

use anyhow::{Context, Result, ensure};
use glam::Vec3;

use super::mesh::{self, Mesh, Triangle, distinct, index_of};
use super::texture::Indexed;
use racview::Game;
use racview::internal::format::bytes::QW;
use racview::internal::format::mesh::RAW_UNITS;
use racview::internal::format::sky::{FLAG_BLOOM, UNTEXTURED_FACE, cluster, header, shell_header};
use racview::internal::format::write::out::{Fields, Out, fit, words};

/// With no vertex shared, a cluster still has no more than retail's 127.
const FACES_PER_CLUSTER: usize = 42;

#[derive(Clone, Debug, Default)]
pub struct Shell {
    /// Within 32 units of the origin, in drawing order. Faces with `Paint::Plain` take their vertices' colours.
    pub mesh: Mesh,
    /// RAC3 on: added to the frame.
    pub bloom: bool,
    /// RAC3 on: radians about X, Y and Z at the start, and per tick.
    pub angles: Vec3,
    pub spin: Vec3,
}

pub(super) fn block(game: Game, shells: &[Shell], textures: &[Indexed]) -> Result<Vec<u8>> {
    ensure!(shells.len() <= 8, "it has more than eight shells");
    let used = mesh::textures(shells.iter().map(|shell| &shell.mesh));
    let (mut records, mut pictures) = (Vec::new(), Out::default());
    for &texture in &used {
        let picture = textures.get(usize::from(texture)).with_context(|| format!("there is no texture {texture}"))?;
        let (palette, pixels) = (pictures.block(0x40, &picture.palette), picture.ordered(game == Game::Rac4));
        records.push([palette, pictures.block(0x40, &pixels), picture.size[0] as u32, picture.size[1] as u32]);
    }
    let mut block = Out::zeroed(header::LAYOUT.size(game));
    let (records_at, pictures_at) = (block.block(QW, &records), block.block(0x40, &pictures.0));
    let mut offsets = [0; 8];
    for (offset, shell) in offsets.iter_mut().zip(shells) {
        let clusters = shell.mesh.triangles.chunks(FACES_PER_CLUSTER);
        let steps = |radians: Vec3| (radians / TAU * 65536.0).to_array().map(|step| step.round() as i32 as i16);
        let is_untextured = mesh::textures([&shell.mesh]).is_empty();
        let header = Fields::new()
            .with(shell_header::CLUSTER_COUNT, fit("clusters", clusters.len())?)
            .with(
                shell_header::FLAGS,
                u16::from(is_untextured) | (u16::from(shell.bloom && game >= Game::Rac3) * FLAG_BLOOM),
            )
            .with(shell_header::START_ANGLES, steps(shell.angles))
            .with(shell_header::ANGLE_STEPS, steps(shell.spin));
        *offset = block.block(QW, &header.bytes(&shell_header::LAYOUT, game));
        let row = cluster::LAYOUT.size(game);
        let table = block.block(QW, &vec![0u8; row * clusters.len()]) as usize;
        for (number, triangles) in clusters.enumerate() {
            let (record, data) = write_cluster(triangles, &used)?;
            let record = record.with(cluster::DATA, block.block(QW, &data));
            block.overwrite(table + row * number, &record.bytes(&cluster::LAYOUT, game));
        }
    }
    let header = Fields::new()
        .with(header::SHELL_COUNT, shells.len() as u16)
        .with(header::TEXTURE_COUNT, fit::<u8>("sky textures", used.len())?.into())
        .with(header::TEXTURES, records_at)
        .with(header::TEXTURE_DATA, pictures_at)
        .with(header::SHELLS, offsets);
    block.overwrite(0, &header.bytes(&header::LAYOUT, game));
    Ok(block.0)
}

fn write_cluster(triangles: &[Triangle], textures: &[u16]) -> Result<(Fields, Vec<u8>)> {
    let mut corners: Vec<([i16; 4], [u8; 4])> = Vec::new();
    for triangle in triangles {
        for corner in &triangle.corners {
            let ([x, y, z], [red, green, blue]) = (words("a position", corner.position * RAW_UNITS)?, corner.colour);
            let attribute = match mesh::texture_of(triangle.material) {
                Some(_) => bytemuck::cast(corner.uv_words()?),
                None => [red, green, blue, corner.alpha],
            };
            corners.push(([x, y, z, corner.alpha.into()], attribute));
        }
    }
    let vertices = distinct(corners.iter().copied());
    let mut data = Out::default();
    data.extend(vertices.iter().map(|(position, _)| *position));
    let attributes = data.align(4);
    data.extend(vertices.iter().map(|(_, attribute)| *attribute));
    let faces = data.align(4);
    for (triangle, corners) in triangles.iter().zip(corners.chunks(3)) {
        data.extend(corners.iter().map(|corner| index_of(&vertices, corner) as u8));
        data.push(
            mesh::texture_of(triangle.material).map_or(UNTEXTURED_FACE, |texture| index_of(textures, &texture) as u8),
        );
    }
    let points = triangles.iter().flat_map(|triangle| triangle.corners.map(|corner| corner.position));
    let record = Fields::new()
        .with(cluster::BOUNDING_SPHERE, mesh::sphere(points, 1.0))
        .with(cluster::VERTEX_COUNT, vertices.len() as u16)
        .with(cluster::FACE_COUNT, triangles.len() as u16)
        .with(cluster::ATTRIBUTES, attributes as u16)
        .with(cluster::FACES, faces as u16)
        .with(cluster::DATA_SIZE, data.align(QW) as u16);
    Ok((record, data.0))
}
