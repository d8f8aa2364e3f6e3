//! One list of moby packets: index streams, vertex tables and the skinning program.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

use crate::mesh::{Mesh, Triangle, Vertex, distinct, index_of, normal_angles};
use crate::strips::{self, Strip};
use crate::vif::{List, MASKED, material_record};
use racview::internal::format::bytes::QW;
use racview::internal::format::material::{MOBY_ORDER, Material, Paint};
use racview::internal::format::mesh::FULL_WEIGHT;
use racview::internal::format::vif::{V2_16, V4_8, V4_32};
use racview::internal::format::write::out::{Out, words};

const MAX_VERTICES: usize = 90;
const MAX_INDICES: usize = 180;
const MAX_SETUPS: usize = 4;
/// The slot address that is written when there is nothing to keep. Those below it hold joints.
const DUMP: u8 = 0xF4;
const CACHE_SIZE: usize = 512;
/// A vertex's cache id is stored this many records later.
const ID_DELAY: usize = 7;
const UV_ADDRESS: u16 = 0xC2;
const INDEX_ADDRESS: u16 = 0x12D;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TableForm {
    Wide,
    Compact,
    Metal,
}

pub struct Packet {
    pub list: Vec<u8>,
    pub vertex_table: Vec<u8>,
    pub vertex_count: usize,
    /// The texture index of each setup.
    pub setups: Vec<i32>,
    pub glows: bool,
}

/// What a duplicate shares with its original.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Point {
    position: [i16; 3],
    angles: [u8; 2],
    /// Heaviest first.
    skin: [(u8, u16); 3],
}

impl Point {
    fn joints(self) -> impl Iterator<Item = u8> {
        self.skin.into_iter().filter(|(_, weight)| *weight > 0).map(|(joint, _)| joint)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Stored {
    point: Point,
    uv: [i16; 2],
}

/// What a list's packets leave for those after them.
#[derive(Default)]
struct Carried {
    material: Option<Material>,
    /// Real vertices so far, and the place of each point among them.
    written: usize,
    cache: HashMap<Point, usize>,
}

#[derive(Clone, Copy)]
pub struct ListWriter<'a> {
    pub form: TableForm,
    pub unit: f32,
    pub slots: &'a [u16],
    pub joints: usize,
    pub glows: bool,
}

impl ListWriter<'_> {
    /// Glowing triangles get the last packets, which is the only way that RAC1 can mark them.
    pub fn write(&self, mesh: &Mesh) -> Result<Vec<Packet>> {
        let glows = |triangle: &Triangle| self.glows && triangle.corners.iter().all(|corner| corner.glows);
        let (mut packets, mut carried) = (Vec::new(), Carried::default());
        for glowing in [false, true] {
            let triangles = mesh.triangles.iter().filter(|triangle| glows(triangle) == glowing);
            let strips = strips::join(triangles, |vertex| self.store(vertex))?;
            let fits = |run: &[Strip<Stored>]| {
                strips::vertices(run).count() + run.len() <= MAX_INDICES
                    && strips::by_material(run).count() <= MAX_SETUPS
                    && distinct(strips::vertices(run)).len() <= MAX_VERTICES
                    && distinct(strips::vertices(run).flat_map(|vertex| vertex.point.joints())).len()
                        <= usize::from(DUMP / 4)
            };
            for run in strips::packets(&strips, fits) {
                ensure!(fits(run), "one strip names too many joints");
                packets.push(self.packet(run, glowing, &mut carried)?);
            }
        }
        Ok(packets)
    }

    fn store(&self, vertex: &Vertex) -> Result<Stored> {
        let mut skin = vertex.skin.map(|(joint, weight)| (if weight == 0 { 0 } else { joint }, weight));
        skin.sort_by_key(|&(joint, weight)| (std::cmp::Reverse(weight), joint));
        ensure!(
            skin.iter().map(|(_, weight)| weight).sum::<u16>() == FULL_WEIGHT,
            "a vertex's weights do not sum to 256"
        );
        ensure!(skin.iter().all(|&(joint, _)| usize::from(joint) < self.joints), "a vertex names a missing joint");
        let position = words("a position", vertex.position / self.unit)?;
        let uv = if self.form == TableForm::Metal { [0; 2] } else { vertex.uv_words()? };
        Ok(Stored { point: Point { position, angles: normal_angles(vertex.normal), skin }, uv })
    }

    fn texture_index(&self, paint: Paint) -> Result<i32> {
        Ok(match (paint, self.form == TableForm::Metal) {
            (Paint::Slot(texture), false) => index_of(self.slots, &texture) as i32,
            (Paint::Plain, false) => -1,
            (Paint::Chrome, true) => -2,
            (Paint::Glass, true) => -3,
            _ => bail!("the metal layer is chrome and glass, and nothing else is"),
        })
    }

    fn packet(&self, strips: &[Strip<Stored>], glows: bool, carried: &mut Carried) -> Result<Packet> {
        let used = distinct(strips::vertices(strips));
        let (vertices, vertex_table) = match self.form {
            TableForm::Metal => (used.clone(), metal_table(&used)),
            _ => self.regular_table(used, glows, carried),
        };
        let (mut stream, mut secrets, mut records, mut setups) =
            (vec![0xFE, 0, 0, 0], Vec::new(), Vec::new(), Vec::new());
        for strip in strips {
            // Readers alternate the winding through the whole packet, so a strip starts at an even place.
            stream.resize(stream.len().next_multiple_of(2), 0x81);
            let first = stream.len();
            let indices = strip.vertices.iter().map(|vertex| index_of(&vertices, vertex) as u8 + 1);
            stream.extend(indices.enumerate().map(|(i, index)| if i < 2 { index | 0x80 } else { index }));
            if carried.material.replace(strip.material) != Some(strip.material) {
                secrets.push(std::mem::take(&mut stream[first]) & 0x7F);
                setups.push(self.texture_index(strip.material.paint)?);
                let mut record = material_record(MOBY_ORDER, strip.material, setups[setups.len() - 1]);
                // Retail files keep the filtering entry under this number.
                record[0][2] = 0x04;
                records.extend(record);
            }
        }
        stream.extend([1, 1, 1, 0]);
        let index_count = stream.len().div_ceil(4);
        if let Some((&first, later)) = secrets.split_first() {
            stream[1] = index_count as u8;
            stream[2] = first;
            for (entry, &secret) in records.iter_mut().zip(later) {
                entry[3] = secret.into();
            }
        }

        let mut list = List::default();
        if self.form != TableForm::Metal {
            list.unpack(MASKED | V2_16, UV_ADDRESS, &vertices.iter().map(|vertex| vertex.uv).collect::<Vec<_>>())?;
        }
        list.unpack(V4_8, INDEX_ADDRESS, &stream)?;
        // The setups end the list, on a quadword.
        while !records.is_empty() && list.0.len() % QW != 12 {
            list.nop();
        }
        list.unpack(V4_32, INDEX_ADDRESS + index_count as u16, &records)?;
        Ok(Packet { list: list.finish(), vertex_table, vertex_count: vertices.len(), setups, glows })
    }

    /// Gives the vertices in the packet's own order, and their table.
    fn regular_table(&self, used: Vec<Stored>, glows: bool, carried: &mut Carried) -> (Vec<Stored>, Vec<u8>) {
        let (mut real, mut duplicates) = (Vec::<Stored>::new(), Vec::new());
        for vertex in used {
            let survives = |&place: &usize| carried.written + MAX_VERTICES + ID_DELAY < place + CACHE_SIZE;
            let is_cached = carried.cache.get(&vertex.point).is_some_and(survives)
                || real.iter().any(|other| other.point == vertex.point);
            if is_cached && !real.is_empty() { &mut duplicates } else { &mut real }.push(vertex);
        }
        // No retail packet has fewer records, and other readers count on that.
        real.resize(real.len().max(ID_DELAY), real[0]);
        let ways = |vertex: &Stored| vertex.point.joints().count();
        real.sort_by_key(|vertex| [0, 2, 0, 1][ways(vertex)]);

        let joints = distinct(real.iter().flat_map(|vertex| vertex.point.joints()));
        let mut records: Vec<[u16; 8]> = real.iter().map(|vertex| vertex_record(vertex.point, &joints)).collect();
        records.push([0; 8]);
        for (i, vertex) in real.iter().enumerate() {
            let id = ((carried.written + i) % CACHE_SIZE) as u16;
            // Ids that run past the records go in the last one's spare words.
            match (i + ID_DELAY).checked_sub(records.len()) {
                None => records[i + ID_DELAY][0] |= id,
                Some(spare) => records[real.len()][2 + spare] = id,
            }
            carried.cache.insert(vertex.point, carried.written + i);
        }
        carried.written += real.len();

        let (wide, count) = (self.form == TableForm::Wide, real.len() + duplicates.len());
        let mut table = Out::zeroed(if wide { 0x20 } else { 0x10 });
        table.extend(joints.iter().zip((0u8..).step_by(4)).map(|(&joint, address)| [joint, address]));
        table.align(8);
        table.extend(duplicates.iter().map(|vertex| ((carried.cache[&vertex.point] % CACHE_SIZE) as u16) << 7));
        let records_at = table.block(QW, &records) as usize;
        let last_field =
            if wide { table.block(QW, &vec![[0x80u8; 4]; count]) as usize } else { usize::from(glows) * count };
        let [two, three, plain] = [2, 3, 1].map(|kind| real.iter().filter(|vertex| ways(vertex) == kind).count());
        let fields = [joints.len(), two, three, plain, duplicates.len(), count, records_at, last_field];
        if wide {
            table.set(0, fields.map(|field| field as u32));
        } else {
            table.set(0, fields.map(|field| field as u16));
        }
        ([real, duplicates].concat(), table.padded(QW))
    }
}

/// The packet's transfers have put `joints` in the first slots, so no vertex need load or keep anything.
fn vertex_record(point: Point, joints: &[u8]) -> [u16; 8] {
    let slots: Vec<u8> = point.joints().map(|joint| 4 * index_of(joints, &joint) as u8).collect();
    let weights = point.skin.map(|(_, weight)| weight as u8);
    let program = match slots[..] {
        [a, b] => [0, 0, a, b, weights[0], weights[1], DUMP, DUMP],
        [a, b, c] => [0, c, a, b, weights[0], weights[1], weights[2], DUMP],
        _ => [0, 0, slots[0], DUMP, 0, 0, 0, 0],
    };
    let ([a, b, c, d], [x, y, z]) = (bytemuck::cast::<_, [u16; 4]>(program), point.position.map(|value| value as u16));
    [a, b, c, d, u16::from_le_bytes(point.angles), x, y, z]
}

fn metal_table(vertices: &[Stored]) -> Vec<u8> {
    let mut table = Out::default();
    table.push([vertices.len() as u32, 0, 0, 0]);
    for Stored { point, .. } in vertices {
        table.push(point.position);
        table.push(point.angles);
        table.push(point.skin.map(|(joint, _)| joint));
        table.push(point.joints().count() as u8);
        table.push(point.skin.map(|(_, weight)| weight as u8));
        table.push(0u8);
    }
    table.0
}
