//! A moby packet's index stream, with the texture switches hidden in it.

use anyhow::{Context, Result, ensure};

use crate::format::bytes::{Bytes, QW};
use crate::format::material::{MOBY_ORDER, Material, Paint};
use crate::format::mesh::Mesh;
use crate::format::{Decoder, Measured};

/// The fixed `01 01 01` that flushes the vector unit.
const TRAILER: usize = 3;

/// Adds the triangles of a packet whose vertices start at `first` and run to the end of the mesh.
pub fn read(
    stream: Bytes,
    setups: Option<Bytes>,
    first: usize,
    material: &mut Material,
    mesh: &mut Mesh,
    decoder: &mut Decoder,
) -> Result<()> {
    let mut entries = Vec::with_capacity(stream.len());
    let mut switches = 0;
    for &byte in stream.tail(4)?.data() {
        if byte != 0 {
            entries.push((byte & 0x7F, byte & 0x80 == 0, *material));
            continue;
        }
        // A zero stands for a "secret" index kept in spare bytes. They are a quadword apart, not a setup apart.
        let secret: u8 = match switches {
            0 => stream.get(2)?,
            _ => setups.context("a texture switch has no setup")?.get(QW * (switches - 1) + 0xC)?,
        };
        if secret == 0 {
            break;
        }
        *material = Material::read(
            setups.context("a texture switch has no setup")?.tail(4 * QW * switches)?,
            MOBY_ORDER,
            decoder,
        )?;
        match material.paint {
            Paint::Slot(slot) => ensure!(slot < 16, "a setup names texture slot {slot}"),
            _ => material.clamp = [true; 2],
        }
        entries.push((secret & 0x7F, false, *material));
        switches += 1;
    }
    decoder.check(
        Measured::Everywhere,
        4 * QW * switches == setups.map_or(0, Bytes::len),
        "a packet does not use each texture setup once",
    );
    let (entries, trailer) = entries.split_at(entries.len().saturating_sub(TRAILER));
    decoder.check(Measured::Everywhere, trailer.iter().all(|entry| entry.0 == 1), "an index stream lacks its trailer");

    let count = mesh.vertices.len() - first;
    ensure!(
        entries.iter().all(|entry| (1..=count).contains(&entry.0.into())),
        "an index is past the packet's {count} vertices"
    );
    for (i, window) in entries.windows(3).enumerate() {
        let (_, draws, material) = window[2];
        if draws {
            let corners = if i % 2 == 0 { [0, 1, 2] } else { [2, 1, 0] };
            mesh.triangles_for(material).push(corners.map(|corner| first as u32 + u32::from(window[corner].0) - 1));
        }
    }
    Ok(())
}
