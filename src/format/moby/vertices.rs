//! Moby vertex tables. A vertex does not name its joints: it runs a small program over 64 matrix slots, which is
//! replayed here with lists of joints in place of matrices.

use anyhow::{Context, Result, ensure};

use crate::format::bytes::{Bytes, QW};
use crate::format::mesh::{FULL_WEIGHT, Vertex, normal_from_angles, vec3_from_words};
use crate::format::{Decoder, Measured};

/// A vertex's cache id is stored this many records later.
const ID_DELAY: usize = 7;

/// The layout of a packet's vertex table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TableForm {
    /// RAC1, and some RAC2 classes.
    Wide,
    Compact,
    Metal,
}

#[derive(Clone, Copy)]
struct Skin {
    joints: [u8; 4],
    weights: [u16; 4],
}

impl Skin {
    fn single(joint: u8) -> Self {
        Self { joints: [joint, 0, 0, 0], weights: [FULL_WEIGHT, 0, 0, 0] }
    }
}

/// The state that runs through the packets of one list.
pub struct VertexReader {
    form: TableForm,
    unit: f32,
    joints: usize,
    /// Indices of earlier vertices of the mesh.
    cache: [Option<u32>; 512],
    slots: [Option<Skin>; 64],
}

impl VertexReader {
    pub fn new(form: TableForm, unit: f32, joints: usize) -> Self {
        Self { form, unit, joints: joints.max(1), cache: [None; 512], slots: [None; 64] }
    }

    /// Adds exactly `count` vertices, and tells how many of the last ones glow.
    pub fn read(
        &mut self,
        table: Bytes,
        count: usize,
        vertices: &mut Vec<Vertex>,
        decoder: &mut Decoder,
    ) -> Result<usize> {
        let (fields, header_size) = match self.form {
            TableForm::Wide => (table.get::<[u32; 8]>(0)?.map(|field| field as usize), 0x20),
            TableForm::Compact => (table.get::<[u16; 8]>(0)?.map(usize::from), 0x10),
            TableForm::Metal => return self.read_metal(table, count, vertices, decoder).map(|()| 0),
        };
        let [transfers, two_way, three_way, plain, duplicates, total, records_at, last_field] = fields;
        let real = two_way.saturating_add(three_way).saturating_add(plain);
        ensure!(total == count && real.saturating_add(duplicates) == count, "its vertex counts disagree");
        let (records_end, glowing) =
            if self.form == TableForm::Wide { (last_field, 0) } else { (table.len(), last_field) };
        let records: Vec<[u8; 16]> = table.between(records_at, records_end)?.values().collect();
        ensure!(records.len() > real, "its vertex table is too short");
        decoder.check(
            Measured::Everywhere,
            records.len() - real <= 6,
            "a vertex table has more than six epilogue records",
        );

        for [joint, address] in table.array::<[u8; 2]>(header_size, transfers)? {
            self.store(address, Skin::single(joint));
        }
        let words = |record: &[u8; 16]| bytemuck::cast::<_, [u16; 8]>(*record);
        let last = words(&records[records.len() - 1]);
        let mut ids = records.iter().map(|record| words(record)[0]).chain(last[2..].iter().copied()).skip(ID_DELAY);
        for (i, record) in records[..real].iter().enumerate() {
            let ways = if i < two_way {
                2
            } else if i < two_way + three_way {
                3
            } else {
                1
            };
            let skin = self.run(record, ways).context("a vertex reads an empty matrix slot")?;
            self.cache[usize::from(ids.next().context("a vertex has no cache id")? & 0x1FF)] =
                Some(vertices.len() as u32);
            let [.., x, y, z] = words(record).map(|word| word as i16);
            vertices.push(self.vertex([x, y, z], [record[8], record[9]], skin, decoder));
        }
        for duplicate in table.array::<u16>((header_size + 2 * transfers).next_multiple_of(8), duplicates)? {
            decoder.check(Measured::Everywhere, duplicate & 0x7F == 0, "a duplicate has stray low bits");
            let original = self.cache[usize::from(duplicate >> 7)].context("a duplicate names an empty cache entry")?;
            vertices.push(Vertex { light: [0; 4], ..vertices[original as usize] });
        }
        Ok(glowing)
    }

    fn read_metal(&self, table: Bytes, count: usize, vertices: &mut Vec<Vertex>, decoder: &mut Decoder) -> Result<()> {
        ensure!(table.u32(0)? == count, "its vertex counts disagree");
        for record in table.array::<[u8; 16]>(QW, count)? {
            let [.., azimuth, elevation, a, b, c, used, weight_a, weight_b, weight_c, _] = record;
            let skin = match used {
                0 | 1 => Skin::single(a),
                2 => Skin { joints: [a, b, 0, 0], weights: [weight_a, weight_b, 0, 0].map(u16::from) },
                _ => Skin { joints: [a, b, c, 0], weights: [weight_a, weight_b, weight_c, 0].map(u16::from) },
            };
            let [x, y, z, ..] = bytemuck::cast::<_, [i16; 8]>(record);
            vertices.push(self.vertex([x, y, z], [azimuth, elevation], skin, decoder));
        }
        Ok(())
    }

    fn vertex(&self, position: [i16; 3], [azimuth, elevation]: [u8; 2], skin: Skin, decoder: &mut Decoder) -> Vertex {
        decoder.check(
            Measured::Everywhere,
            skin.weights.iter().sum::<u16>() == FULL_WEIGHT,
            "a vertex's weights do not sum to 256",
        );
        let in_range = |joint: &u8| usize::from(*joint) < self.joints;
        decoder.check(
            Measured::Everywhere,
            skin.joints.iter().all(in_range),
            "a vertex names a joint that the class lacks",
        );
        Vertex {
            position: vec3_from_words(position) * self.unit,
            normal: normal_from_angles(azimuth, elevation),
            joints: skin.joints.map(|joint| if in_range(&joint) { joint } else { 0 }),
            weights: skin.weights,
            ..Vertex::default()
        }
    }

    /// The joint in byte 1 is not the vertex's own: it loads a slot for later vertices.
    fn run(&mut self, record: &[u8; 16], ways: u8) -> Option<Skin> {
        let [_, b1, b2, b3, b4, b5, b6, b7, ..] = *record;
        if ways == 1 {
            self.store(b3, Skin::single(b1 >> 1));
            return self.load(b2);
        }
        let (third, third_weight) = if ways == 2 {
            self.store(b6, Skin::single(b1 >> 1));
            (0, 0)
        } else {
            (self.load(b1 & 0xFE)?.joints[0], b6)
        };
        let joints = [self.load(b2)?.joints[0], self.load(b3)?.joints[0], third, 0];
        let skin = Skin { joints, weights: [b4, b5, third_weight, 0].map(u16::from) };
        self.store(b7, skin);
        Some(skin)
    }

    fn load(&self, address: u8) -> Option<Skin> {
        self.slots[usize::from(address / 4)]
    }

    fn store(&mut self, address: u8, skin: Skin) {
        self.slots[usize::from(address / 4)] = Some(skin);
    }
}
