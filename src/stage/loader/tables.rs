//! What the scene shader looks up about each object: its colours, its lights and where its pose is.

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

use super::morphs;
use crate::level::{Kind, Level, Lighting, Model, Object};
use crate::view::rules::colours;

/// Stands for no place in a table.
pub const NONE: u32 = u32::MAX;

/// `Row` of the scene shader. The level's scenery has one each, by ordinal. Those of the classes alone follow.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Row {
    lighting: u32,
    animation: u32,
    glow_entry: u32,
    references: [u8; 4],
    flat_colours: [[u8; 4]; 4],
    morph_depths: [f32; 3],
    morphs: u32,
}

/// Where everything is in the buffer that changes with time. It opens with a colour for each pulse.
pub struct PoseLayout {
    /// Where each model's pose starts, or `NONE` for one with no skeleton.
    pub starts: Vec<u32>,
    /// Where the pose starts of the moby that plays a sequence of its own.
    pub solo: u32,
    pub length: usize,
}

/// A class alone, at the origin under a studio light.
pub struct LoneInstance {
    pub object: Object,
    pub row: u32,
}

/// The contents of the scene shader's buffers.
pub struct Tables {
    pub colours: Vec<u8>,
    pub rows: Vec<Row>,
    /// The entries of every model that slides, and then the lights of each moby.
    pub lights: Vec<Vec4>,
    /// For each model, where its entries start in `lights`.
    morph_starts: Vec<u32>,
    pub poses: PoseLayout,
    /// One for each model.
    pub lone_instances: Vec<Option<Box<LoneInstance>>>,
}

impl PoseLayout {
    fn new(level: &Level) -> Self {
        let size = |model: &Model| model.rig.as_ref().map(|rig| 1 + 3 * (rig.skeleton.joints.len() + 1));
        let (mut starts, mut end) = (Vec::new(), level.effects.pulses.len());
        for model in &level.models {
            starts.push(size(model).map_or(NONE, |_| end as u32));
            end += size(model).unwrap_or(0);
        }
        Self { starts, solo: end as u32, length: end + level.models.iter().filter_map(size).max().unwrap_or(1) }
    }
}

impl Tables {
    pub fn new(level: &Level) -> Self {
        let colours = level.colours.as_flattened().to_vec();
        let mut tables = Self {
            colours,
            rows: Vec::new(),
            lights: Vec::new(),
            morph_starts: Vec::new(),
            poses: PoseLayout::new(level),
            lone_instances: Vec::new(),
        };
        for model in &level.models {
            tables.morph_starts.push(tables.lights.len() as u32);
            tables.lights.extend(morphs::entries(model));
        }
        for object in level.scenery() {
            let pulse =
                if object.id.kind == Kind::Tie { level.effects.pulsed_ties.get(&object.id.index) } else { None };
            tables.add_row(level, object, pulse.copied());
        }
        for (index, model) in level.models.iter().enumerate() {
            let lone = if model.kind == Kind::Tfrag { None } else { tables.add_lone_instance(level, index) };
            tables.lone_instances.push(lone);
        }
        tables
    }

    fn add_lone_instance(&mut self, level: &Level, model: usize) -> Option<Box<LoneInstance>> {
        let (mut object, palette) = level.lone_instance(model)?;
        if !palette.is_empty() {
            let start = self.colours.len() / 4;
            object.lighting = Lighting::Palette(start..start + palette.len());
            self.colours.extend(palette.as_flattened());
        }
        self.add_row(level, &object, None);
        Some(Box::new(LoneInstance { object, row: self.rows.len() as u32 - 1 }))
    }

    fn add_row(&mut self, level: &Level, object: &Object, pulse: Option<usize>) {
        let Some((index, model)) = object.model.zip(level.mesh_model(object)) else {
            return self.rows.push(Row::zeroed());
        };
        let (lighting, animation) = match &object.lighting {
            Lighting::None => (0, NONE),
            Lighting::Palette(range) => {
                let pulse = if model.glow.is_some() { pulse } else { None };
                (range.start as u32, pulse.map_or(NONE, |pulse| pulse as u32))
            }
            Lighting::PerVertex { ambient, lights } => {
                let start = self.lights.len() as u32;
                // Three bytes are exact in a float.
                let [red, green, blue, _] = model.glow.unwrap_or_default();
                self.lights.push(
                    Vec3::from_array(ambient.map(f32::from)).extend(u32::from_le_bytes([red, green, blue, 0]) as f32),
                );
                self.lights.extend(
                    lights.0.iter().flat_map(|light| [light.colour.extend(light.back), light.direction.extend(0.0)]),
                );
                (start, self.poses.starts[index])
            }
        };
        let references = if object.id.kind == Kind::Shrub { [0x20, 0x0C, 0, 0] } else { [0x60, 0x08, 0, 0] };
        let [kind, class, chunk] =
            [colours::of_kind(object.id.kind), colours::distinct(index), colours::of_chunk(object.chunk)]
                .map(|colour| colours::with_alpha(colour, 255));
        self.rows.push(Row {
            lighting,
            animation,
            glow_entry: model.light_normals.len() as u32,
            references: references.map(|of_128: u8| (f32::from(of_128) * 255.0 / 128.0).round() as u8),
            flat_colours: [kind, class, chunk, self.billboard_colour(lighting as usize, model)],
            morph_depths: morphs::depths(model),
            morphs: self.morph_starts[index],
        });
    }

    /// The mean of a shrub's palette.
    fn billboard_colour(&self, start: usize, model: &Model) -> [u8; 4] {
        let palette = self.colours.as_chunks::<4>().0.get(start..start + model.light_normals.len());
        let Some(palette) = palette.filter(|palette| model.billboard.is_some() && !palette.is_empty()) else {
            return [0x80; 4];
        };
        [0, 1, 2, 3].map(|channel| {
            (palette.iter().map(|colour| usize::from(colour[channel])).sum::<usize>() / palette.len()) as u8
        })
    }
}
