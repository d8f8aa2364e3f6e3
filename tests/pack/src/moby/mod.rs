//! Moby classes.

mod packet;
mod solids;

use anyhow::{Result, ensure};

use super::animation::{self, Form, Joint, Sequence};
use super::mesh::{self, Mesh, class_scale};
use packet::{ListWriter, Packet, TableForm};
use racview::Game;
use racview::internal::format::animation::JointKey;
use racview::internal::format::bytes::QW;
use racview::internal::format::mesh::RAW_UNITS;
use racview::internal::format::moby::collision::ClassFace;
use racview::internal::format::moby::shadow::ShadowShape;
use racview::internal::format::moby::{derived_sizes, header, packet_entry};
use racview::internal::format::write::out::{Fields, Out, fit};

const RATCHET: i32 = 0;

/// With no mesh and no joints it has a table entry and no model.
#[derive(Clone, Debug, Default)]
pub struct MobyClass {
    pub number: i32,
    /// High, low and, from RAC3 on, far. They can wear 16 textures between them, and `Paint::Plain`.
    pub lods: Vec<Mesh>,
    /// Where the low one takes over.
    pub lod_distance: Option<u8>,
    /// A layer of `Paint::Chrome` and `Paint::Glass`.
    pub metal: Mesh,
    /// RAC2 on: up to 15 optional parts, each high and low. An empty one leaves a gap.
    pub bangles: Vec<[Mesh; 2]>,
    /// The colour of the triangles that glow.
    pub glow: Option<[u8; 3]>,
    pub joints: Vec<Joint>,
    /// One with no frames is an empty slot. Before RAC4, class 0 keeps them in the core's table for Ratchet.
    pub sequences: Vec<Sequence>,
    /// What casts its shadow. A class with these needs joints.
    pub shadow: Vec<ShadowShape>,
    /// The faces of its own collision.
    pub faces: Vec<ClassFace>,
    /// The earlier game's form, as retail has for a few classes: RAC1's vertex tables in RAC2, RAC3's skeleton in RAC4.
    pub older_form: bool,
    /// RAC2 on: its pixels are in the stash.
    pub stashed: bool,
    /// RAC1: a hand item, compressed a second time.
    pub gadget: bool,
    /// Replaces fields of `format::moby::header`.
    pub fields: Fields,
}

impl MobyClass {
    pub fn new(number: i32, mesh: Mesh) -> Self {
        Self { number, lods: vec![mesh], ..Self::default() }
    }

    /// The key that leaves the model in its bind pose, to make frames from.
    pub fn rest_key(&self) -> Vec<JointKey> {
        animation::rest_key(&self.joints)
    }

    fn meshes(&self) -> impl Iterator<Item = &Mesh> {
        self.lods.iter().chain([&self.metal]).chain(self.bangles.as_flattened())
    }

    pub(super) fn has_model(&self) -> bool {
        !self.lods.is_empty() || !self.joints.is_empty() || !self.faces.is_empty()
    }

    /// The level's texture in each slot.
    pub(super) fn slots(&self) -> Vec<u16> {
        mesh::textures(self.meshes())
    }

    fn scale(&self) -> f32 {
        let keys = self.sequences.iter().flat_map(|sequence| &sequence.frames).flat_map(|frame| &frame.key);
        let positions = self.meshes().flat_map(Mesh::vertices).map(|vertex| vertex.position);
        let corners = self.faces.iter().flat_map(|face| face.corners);
        class_scale(positions.chain(corners).chain(keys.map(|key| key.translation)))
    }

    fn rig(&self, game: Game) -> Form<'_> {
        let unit = self.scale() / RAW_UNITS;
        Form {
            joints: &self.joints,
            unit,
            streamed: game == Game::Rac4 && !self.older_form,
            sphere: mesh::sphere(self.meshes().flat_map(Mesh::vertices).map(|vertex| vertex.position), unit.recip()),
        }
    }

    fn keeps_sequences_outside(&self, game: Game) -> bool {
        self.number == RATCHET && game != Game::Rac4
    }

    /// Ratchet's sequences, by slot.
    pub(super) fn outside_sequences(&self, game: Game) -> Result<Vec<Vec<u8>>> {
        if !self.keeps_sequences_outside(game) {
            return Ok(Vec::new());
        }
        self.sequences.iter().map(|sequence| self.rig(game).sequence(sequence, 0)).collect()
    }

    /// The class as the core holds it, which is also a loose class file.
    pub fn bytes(&self, game: Game) -> Result<Vec<u8>> {
        let rig = self.rig(game);
        let wide = game == Game::Rac1 || (game == Game::Rac2 && self.older_form);
        ensure!(self.lods.len() <= game.pick([2, 2, 3, 3]), "it has too many levels of detail for {game}");
        ensure!(self.bangles.len() <= if wide { 0 } else { 15 }, "it has too many bangles for its form");
        let slots = self.slots();
        let regular = ListWriter {
            form: if wide { TableForm::Wide } else { TableForm::Compact },
            unit: rig.unit,
            slots: &slots,
            joints: self.joints.len().max(1),
            glows: self.glow.is_some(),
        };
        let lod = |lod: usize| self.lods.get(lod).map_or(Ok(Vec::new()), |mesh| regular.write(mesh));
        let metal = ListWriter { form: TableForm::Metal, glows: false, ..regular }.write(&self.metal)?;
        let mut lists = vec![lod(0)?, lod(1)?, metal, lod(2)?];
        for mesh in self.bangles.as_flattened() {
            lists.push(regular.write(mesh)?);
        }
        let total: u8 = fit("packets", lists.iter().map(Vec::len).sum())?;
        let counts: Vec<u8> = lists.iter().map(|list| list.len() as u8).collect();

        let table = header::LAYOUT.size(game);
        let mut class = Out::zeroed(table + 4 * self.sequences.len());
        let bangles = if self.bangles.is_empty() { 0 } else { class.block(QW, &bangle_table(&counts)) as usize / QW };
        for (slot, sequence) in self.sequences.iter().enumerate() {
            if !sequence.frames.is_empty() && !self.keeps_sequences_outside(game) {
                let offset = class.align(QW);
                class.block(QW, &rig.sequence(sequence, offset)?);
                class.set(table + 4 * slot, offset);
            }
        }
        let collision =
            if self.faces.is_empty() { 0 } else { class.block(QW, &solids::collision(&self.faces, rig.unit)?) };
        ensure!(self.shadow.is_empty() || !self.joints.is_empty(), "its shadow needs a skeleton to lie before");
        let shadow = solids::shadow(&self.shadow, rig.unit);
        class.block(QW, &shadow);
        let (matrices, hierarchy) = rig.skeleton(&self.sequences)?;
        let [skeleton, hierarchy] =
            [matrices, hierarchy].map(|part| if part.is_empty() { 0 } else { class.block(QW, &part) });
        let joint_lists = class.block(QW, &[0u32]);
        let (packets, usage) = write_packets(&mut class, lists.iter().flatten(), total.into(), game);

        let first_glowing =
            |list: &[Packet]| list.iter().position(|packet| packet.glows).map_or(0xFF, |first| first as u8);
        let header = Fields::new()
            .with(header::PACKET_TABLE, if total == 0 { 0 } else { packets })
            .with(header::HIGH_PACKETS, counts[0])
            .with(header::LOW_PACKETS, counts[1])
            .with(header::METAL_PACKETS, counts[2])
            .with(header::FIRST_METAL_PACKET, counts[0] + counts[1])
            .with(header::JOINT_COUNT, self.joints.len() as u8)
            .with(header::LOW_JOINTS, self.joints.len() as u8)
            .with(header::FIRST_GLOWING_PACKETS, [first_glowing(&lists[0]), first_glowing(&lists[1])])
            .with(header::FAR_PACKETS, counts[3])
            .with(header::WIDE_TABLES, wide.into())
            .with(header::SEQUENCE_SLOTS, fit("sequences", self.sequences.len())?)
            .with(header::LOD_DISTANCE, self.lod_distance.unwrap_or(0xFF))
            .with(header::SHADOW_SIZE, fit("quadwords of shadow", shadow.len() / QW)?)
            .with(header::COLLISION, collision)
            .with(header::SKELETON, skeleton)
            .with(header::HIERARCHY, hierarchy)
            .with(header::JOINT_LISTS, joint_lists)
            .with(header::GIF_USAGE, usage)
            .with(header::SCALE, self.scale())
            .with(header::BANGLES, bangles as u8)
            .with(header::BOUNDING_SPHERE, rig.sphere)
            .with(header::GLOW_COLOUR, self.glow.map_or([0; 4], |[red, green, blue]| [red, green, blue, 0x80]));
        class.overwrite(0, &header.then(&self.fields).bytes(&header::LAYOUT, game));
        Ok(class.padded(QW))
    }
}

/// Gives the offsets of the packet table and of the table of texture use.
fn write_packets<'a>(
    class: &mut Out,
    packets: impl Iterator<Item = &'a Packet>,
    count: usize,
    game: Game,
) -> (u32, u32) {
    let table = class.block(QW, &vec![[0u8; QW]; count]);
    let mut usage: Vec<([u8; 12], u32)> = Vec::new();
    for (number, packet) in packets.enumerate() {
        let list = class.block(QW, &packet.list);
        let setups_size = 4 * packet.setups.len();
        let entry = Fields::new()
            .with(packet_entry::LIST, list)
            .with(packet_entry::LIST_SIZE, (packet.list.len() / QW) as u16)
            .with(packet_entry::SETUPS_SIZE, setups_size as u16)
            .with(packet_entry::VERTEX_TABLE, class.block(QW, &packet.vertex_table))
            .with(packet_entry::VERTEX_TABLE_SIZE, (packet.vertex_table.len() / QW) as u8)
            .with(packet_entry::DERIVED_SIZES, derived_sizes(packet.vertex_count))
            .with(packet_entry::VERTEX_COUNT, packet.vertex_count as u8);
        class.overwrite(table as usize + QW * number, &entry.bytes(&packet_entry::LAYOUT, game));
        if packet.setups.first().is_some_and(|&texture| texture >= -1) {
            let textures = std::array::from_fn(|i| packet.setups.get(i).map_or(0xFF, |&texture| texture as u8));
            usage.push((textures, list + (packet.list.len() - QW * (setups_size + 1)) as u32));
        }
    }
    let Some((_, last)) = usage.last_mut() else { return (table, 0) };
    *last |= 1 << 31;
    let usage_at = class.align(QW);
    for (textures, offset) in usage {
        class.push(textures);
        class.push(offset);
    }
    (table, usage_at)
}

/// `counts` is the packets of every list: the four main ones, then each bangle's high and low.
fn bangle_table(counts: &[u8]) -> Vec<u8> {
    let (main, bangles) = counts.split_at(4);
    let mut next: u8 = main.iter().sum();
    let mut table = Out::zeroed(0x40 + QW * bangles.len() / 2);
    table.set(0, [next, bangles.iter().sum()]);
    table.set(2, bangles.chunks(2).enumerate().map(|(i, lists)| u16::from(lists[0] > 0) << i).sum::<u16>());
    for (i, &count) in bangles.iter().enumerate().filter(|(_, count)| **count > 0) {
        table.set(4 + 2 * i, [next, count]);
        next += count;
    }
    table.0
}
