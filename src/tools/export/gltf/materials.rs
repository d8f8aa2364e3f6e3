//! Materials and their embedded textures, each written once.

use std::collections::HashMap;

use anyhow::Result;
use gltf::json::texture::Sampler;
use gltf::json::{self, Image, Index};
use serde_json::{Value, json};

use super::document::Document;
use crate::format::material::{Blend, Material, Paint};
use crate::format::texture::Picture;
use crate::level::Level;
use crate::tools::export::picture::texture_png;

const UNLIT: &str = "KHR_materials_unlit";

/// Where a surface's light comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Light {
    /// The lamps of whatever shows the file.
    Scene,
    /// Its vertex colours.
    Baked,
    /// Its vertex colours, which have alpha too.
    BakedWithAlpha,
}

#[derive(Default)]
pub struct Materials {
    materials: HashMap<(Option<usize>, Material, Light), Index<json::Material>>,
    textures: HashMap<(usize, [bool; 2]), Index<json::Texture>>,
    images: HashMap<usize, Index<Image>>,
    samplers: HashMap<[bool; 2], Index<Sampler>>,
}

/// The value for a key, made on first need.
macro_rules! cached {
    ($map:expr, $key:expr, $make:expr) => {
        match $map.get(&$key) {
            Some(value) => value.clone(),
            None => {
                let value = $make;
                $map.entry($key).or_insert(value).clone()
            }
        }
    };
}
pub(super) use cached;

impl Materials {
    /// `texture` is a place in the level's textures.
    pub fn get(
        &mut self,
        document: &mut Document,
        level: &Level,
        texture: Option<usize>,
        material: Material,
        light: Light,
    ) -> Result<Index<json::Material>> {
        // Chrome and glass look their maps up by the view, which a glTF material cannot do.
        let (texture, material) = match material.paint {
            Paint::Slot(_) => (texture, Material { paint: Paint::Plain, ..material }),
            _ => (None, material),
        };
        Ok(cached!(self.materials, (texture, material, light), {
            let mut value = describe(texture.map(|texture| &level.textures[texture].picture), material, light);
            if let Some(texture) = texture {
                let index = self.texture(document, level, texture, material.clamp)?;
                value["name"] = json!(level.textures[texture].name());
                value["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": index });
            }
            if light != Light::Scene {
                make_unlit(document, &mut value);
            }
            document.add(value)?
        }))
    }

    fn texture(
        &mut self,
        document: &mut Document,
        level: &Level,
        texture: usize,
        clamp: [bool; 2],
    ) -> Result<Index<json::Texture>> {
        use json::texture::{CLAMP_TO_EDGE, LINEAR, LINEAR_MIPMAP_LINEAR, REPEAT};
        Ok(cached!(self.textures, (texture, clamp), {
            let image = cached!(self.images, texture, {
                let view = document.view(&texture_png(&level.textures[texture].picture)?, None)?;
                let name = level.textures[texture].name();
                document.add(json!({ "name": name, "bufferView": view, "mimeType": "image/png" }))?
            });
            let [s, t] = clamp.map(|clamp| if clamp { CLAMP_TO_EDGE } else { REPEAT });
            let sampler = json!({ "wrapS": s, "wrapT": t, "magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR });
            let sampler = cached!(self.samplers, clamp, document.add(sampler)?);
            document.add(json!({ "source": image, "sampler": sampler }))?
        }))
    }
}

fn describe(picture: Option<&Picture>, material: Material, light: Light) -> Value {
    let (name, mut colour) = match material.paint {
        Paint::Chrome => ("chrome", [0.8, 0.8, 0.8, 1.0]),
        Paint::Glass => ("glass", [0.6, 0.7, 0.8, 0.3]),
        _ if picture.is_none() && light == Light::Scene => ("plain", [0.5, 0.5, 0.5, 1.0]),
        _ => ("plain", [1.0; 4]),
    };
    // glTF cannot add light, so what the game adds is blended.
    if matches!(material.blend, Blend::Add(_) | Blend::AddByAlpha) {
        colour[3] /= 2.0;
    }
    let alpha_mode = match picture {
        _ if colour[3] < 1.0 || light == Light::BakedWithAlpha => "BLEND",
        Some(picture) if material.blend == Blend::Alpha && !picture.opaque => alpha_mode(picture),
        _ => "OPAQUE",
    };
    let mut value = matte(name, colour);
    value["alphaMode"] = json!(alpha_mode);
    if matches!(material.paint, Paint::Chrome | Paint::Glass) {
        value["pbrMetallicRoughness"]["metallicFactor"] = json!(f32::from(material.paint == Paint::Chrome));
        value["pbrMetallicRoughness"]["roughnessFactor"] = json!(0.2);
    }
    value
}

/// Makes a material show its own colours, whatever lamps there are.
pub fn make_unlit(document: &mut Document, material: &mut Value) {
    material["extensions"] = json!({ UNLIT: {} });
    document.root.extensions_used = vec![UNLIT.to_owned()];
}

/// The console draws both sides of everything.
pub fn matte(name: &str, colour: [f32; 4]) -> Value {
    json!({
        "name": name,
        "doubleSided": true,
        "pbrMetallicRoughness": { "baseColorFactor": colour, "metallicFactor": 0, "roughnessFactor": 1 },
    })
}

/// Blending sorts badly in most programs, so a picture that is only soft at its edges is cut out.
fn alpha_mode(picture: &Picture) -> &'static str {
    let count = |alphas: std::ops::RangeInclusive<u8>| {
        picture.pixels.iter().filter(|&&pixel| alphas.contains(&picture.palette[usize::from(pixel)][3])).count()
    };
    if 4 * count(8..=239) < count(240..=255) { "MASK" } else { "BLEND" }
}
