//! Turns the class tables of the core, and of a mission, into models.

use std::sync::Arc;

use anyhow::Result;
use glam::Vec4;
use rayon::prelude::*;

use super::global::Globals;
use super::loader::Loader;
use super::object::RATCHET;
use super::textures::{self, Tables};
use super::{DetailRule, Kind, Level, Model, Morphs, Rig, TextureTable};
use crate::Game;
use crate::base::problem::{Piece, Subject};
use crate::format::animation::{Pose, SequenceSlot, Skeleton};
use crate::format::bytes::{Bytes, LumpId};
use crate::format::core_index::{CoreIndex, EMPTY_SLOT, class_entry, header, shrub_entry};
use crate::format::mesh::class_unit;
use crate::format::record::Record;
use crate::format::texture::Picture;
use crate::format::{Decoder, mission, moby, shrub, tie};

/// What a class needs from outside its own bytes.
#[derive(Clone, Copy, Default)]
pub(super) struct Extras<'a> {
    billboard_texture: Option<usize>,
    /// Offsets in the core data of the sequences that Ratchet keeps outside his class.
    sequences: &'a [u32],
    /// The mesh of a moby class that has none in the level.
    pack: Option<Bytes<'a>>,
}

pub(super) fn add_all(level: &mut Level, loader: &Loader, core: CoreIndex, tables: &Tables, globals: &Globals) {
    let data = loader.lumps.bytes(LumpId::CoreData);
    let ratchet_sequences = loader.or_empty("Ratchet's sequences", |_| core.ratchet_sequences());
    for (kind, name, word, layout, textures) in [
        (Kind::Tie, "tie classes", header::TIE_CLASSES, &class_entry::LAYOUT, &tables.tie),
        (Kind::Shrub, "shrub classes", header::SHRUB_CLASSES, &shrub_entry::LAYOUT, &tables.shrub),
        (Kind::Moby, "moby classes", header::MOBY_CLASSES, &class_entry::LAYOUT, &tables.moby),
    ] {
        let entries = loader.or_empty(name, |_| core.table(word, layout));
        level.models.par_extend(entries.par_iter().enumerate().map(|(index, entry)| {
            let class = entry.get(class_entry::CLASS);
            let slots = entry
                .get(class_entry::TEXTURE_SLOTS)
                .map(|slot| if slot == EMPTY_SLOT { None } else { *textures.get(usize::from(slot))? });
            let model = Model { entry: Some(entry.origin()), ..Model::new(kind, Some(class), slots.into()) };
            let bytes = match entry.usize(class_entry::OFFSET) {
                0 => None,
                offset => Some(data.tail(offset)),
            };
            if kind != Kind::Moby {
                let billboard_texture = tables.billboard.get(index).copied().flatten();
                return with_meshes(model, bytes, Extras { billboard_texture, ..Extras::default() }, loader);
            }
            let bytes = globals.class(class).map(Ok).or(bytes).or(loader.lumps.get(LumpId::Gadget(class)).map(Ok));
            let sequences = if class == RATCHET { &ratchet_sequences[..] } else { &[] };
            let extras = Extras { billboard_texture: None, sequences, pack: globals.pack(class) };
            globals.bind_pictures(with_meshes(model, bytes, extras, loader), *entry)
        }));
    }
    add_mission_classes(level, loader);
}

/// Adds the classes that come with RAC4's missions, each with pictures of its own.
pub(super) fn add_mission_classes(level: &mut Level, loader: &Loader) {
    let file = loader.lumps.bytes(LumpId::MissionClasses);
    for entry in loader.or_empty("mission classes", |_| mission::classes(file)) {
        let class = entry.get(mission::class_entry::CLASS);
        let block = |field| Some(entry.usize(field)).filter(|&offset| offset != 0).map(|offset| file.tail(offset));
        // An entry with no model leaves the class to the level.
        let Some(bytes) = block(mission::class_entry::OFFSET) else { continue };
        let list = block(mission::class_entry::PICTURES);
        let pictures = loader.or_empty(Subject::Class { kind: Kind::Moby, number: Some(class) }, |_| {
            list.map_or(Ok(Vec::new()), |list| mission::pictures(list?))
        });
        let read = |slot: usize, decoder: &Decoder| Picture::read_pif(pictures[slot], decoder.budget).map(Some);
        let slots: Arc<[_]> = textures::add_table(level, loader, TextureTable::Mission, pictures.len(), read).into();
        let model = Model { entry: Some(entry.origin()), ..Model::new(Kind::Moby, Some(class), slots) };
        level.models.push(with_meshes(model, Some(bytes), Extras::default(), loader));
    }
}

/// A class that fails to decode stays in the list, with no mesh.
fn with_meshes(model: Model, bytes: Option<Result<Bytes>>, extras: Extras, loader: &Loader) -> Model {
    bytes
        .and_then(|bytes| {
            loader.attempt(model.subject(), |decoder| decode(model.clone(), bytes?, extras, loader, decoder))
        })
        .unwrap_or(model)
}

/// Gives an empty model the meshes and the rest of its class.
pub(super) fn decode(
    mut model: Model,
    bytes: Bytes,
    extras: Extras,
    loader: &Loader,
    decoder: &mut Decoder,
) -> Result<Model> {
    let layout = match model.kind {
        Kind::Tie => &tie::header::LAYOUT,
        Kind::Shrub => &shrub::header::LAYOUT,
        _ => &moby::header::LAYOUT,
    };
    let header = layout.read(decoder.game, bytes, 0)?;
    model.header = Some(header.origin());
    match model.kind {
        Kind::Tie => decode_tie(&mut model, bytes, header, decoder)?,
        Kind::Shrub => decode_shrub(&mut model, bytes, header, extras, decoder)?,
        _ => decode_moby(&mut model, bytes, header, extras, loader, decoder)?,
    }
    Ok(model)
}

fn decode_tie(model: &mut Model, bytes: Bytes, header: Record, decoder: &mut Decoder) -> Result<()> {
    let class = tie::read(bytes, decoder)?;
    let [near, middle, far] = class.lod_distances;
    model.class.get_or_insert(header.get(tie::header::CLASS).into());
    model.lods = class.lods;
    model.morphs = Morphs::Tie(class.morphs);
    model.light_normals = class.light_normals;
    model.sheens = class.sheens;
    model.glow = class.glow;
    model.detail_rule = DetailRule::Tie { near, middle, far };
    model.finish(Some(Vec4::from(header.get(tie::header::BOUNDING_SPHERE)) * header.get(tie::header::SCALE)));
    Ok(())
}

fn decode_shrub(model: &mut Model, bytes: Bytes, header: Record, extras: Extras, decoder: &mut Decoder) -> Result<()> {
    let class = shrub::read(bytes, decoder)?;
    model.class.get_or_insert(header.get(shrub::header::CLASS).into());
    model.lods = vec![class.mesh];
    model.light_normals = class.normals;
    model.mode = header.get(shrub::header::MODE);
    model.billboard = class.billboard.zip(extras.billboard_texture);
    model.finish(None);
    Ok(())
}

fn decode_moby(
    model: &mut Model,
    bytes: Bytes,
    header: Record,
    extras: Extras,
    loader: &Loader,
    decoder: &mut Decoder,
) -> Result<()> {
    let mut class = moby::read(bytes, decoder)?;
    if let Some(pack) = extras.pack {
        class = decoder.optional(Piece::GlobalMesh, |decoder| moby::read_pack(pack, bytes, decoder)).unwrap_or(class);
    }
    model.lods = class.lods;
    model.metal = class.metal;
    model.bangles = class.bangles;
    model.glow = class.glow;
    model.mode = header.get(moby::header::MODE);
    if let offset @ 1.. = header.usize(moby::header::COLLISION) {
        let collision = decoder.unmeasured(Piece::Collision, |decoder| {
            moby::collision::read(bytes.tail(offset)?, class_unit(header.get(moby::header::SCALE))?, decoder.budget)
        });
        model.collision = collision.unwrap_or_default();
    }
    model.shadow = decoder.unmeasured(Piece::Shadow, |decoder| moby::shadow::read(bytes, decoder)).unwrap_or_default();
    // RAC1 draws a low-detail mesh that uses no joints unposed, which one pose for the class cannot do.
    let low_is_unposed = decoder.game == Game::Rac1
        && header.get(moby::header::JOINT_COUNT) > 0
        && header.get(moby::header::LOW_JOINTS) == 0;
    let switch = header.get(moby::header::LOD_DISTANCE);
    if switch != u8::MAX && !low_is_unposed {
        model.detail_rule = DetailRule::Moby { switch: switch.into() };
    }
    model.rig =
        decoder.optional(Piece::Skeleton, |decoder| rig(model, bytes, extras.sequences, loader, decoder)).flatten();
    model.finish(None);
    Ok(())
}

fn rig(model: &Model, class: Bytes, outside: &[u32], loader: &Loader, decoder: &mut Decoder) -> Result<Option<Rig>> {
    let Some(skeleton) = Skeleton::read(decoder.game, class)? else { return Ok(None) };
    decoder.budget.spend(256 * skeleton.joints.len())?;
    let mut sequences = SequenceSlot::of_class(decoder.game, class)?;
    if sequences.is_empty() {
        let used = outside.iter().map(|&offset| offset as usize).enumerate().filter(|(_, start)| *start != 0);
        sequences.extend(used.map(|(number, start)| SequenceSlot { number, start, frames_base: start }));
    }
    let lump = class.span().lump;
    // A sequence with no frames is an empty slot.
    sequences.retain(|slot| !matches!(loader.lumps.bytes(lump).u8(slot.start.saturating_add(0x10)), Ok(0)));
    let mut rig = Rig { skeleton, lump, sequences, first_sequence: 0, rest: Pose::default() };
    if let Some(mesh) = model.lods.first() {
        rig.rest = decoder.optional(Piece::RestPose, |_| rig.first_pose(loader.lumps, mesh)).unwrap_or_default();
    }
    Ok(Some(rig))
}
