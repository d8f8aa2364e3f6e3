//! The parked ship: a moby that no record places, and that the game makes from the level settings.

use anyhow::Result;
use glam::Vec3;

use super::global::{Globals, SHIP_HULL};
use super::lighting::{DEFAULT_AMBIENT, LightSet};
use super::loader::{Loader, Search};
use super::mapping::Mapping;
use super::{Kind, Level, Lighting, Model, Object, ObjectId, TextureTable, Unseen, classes, ground, textures};
use crate::Game;
use crate::base::problem::{Piece, Subject};
use crate::format::bytes::{Bytes, GlobalPart, LumpId};
use crate::format::gameplay;
use crate::format::moby::ship_file::{self, ShipFile};
use crate::format::texture::Picture;

/// RAC2's. RAC1's is not known, and is taken to be the same.
const DRAW_DISTANCE: f32 = 255.0;
/// How far above the ground it hovers from RAC2 on.
const HOVER: f32 = 0.4;
const RAC1_PARKED_SEQUENCE: usize = 1;
/// RAC3's multiplayer levels, which nobody flies to, start at this number.
const RAC3_MULTIPLAYER: u32 = 39;
/// A moby class has this many texture slots.
const SLOTS: usize = 16;

/// Adds the ship after every other moby, so that it shifts no index. If its class is nowhere, that costs a note.
pub(super) fn park(level: &mut Level, loader: &Loader, globals: &Globals) {
    let Some(((position, turn), origin)) = level.settings.ship.zip(level.settings.origin) else { return };
    let class = match (level.game(), level.number()) {
        (Game::Rac1, number) => ship_file::class_in_level(number),
        (Game::Rac2, _) | (Game::Rac3, ..RAC3_MULTIPLAYER) => SHIP_HULL,
        _ => return,
    };
    let own = level.find_class(Kind::Moby, class).filter(|&model| level.models[model].triangle_count() > 0);
    let model = own.or_else(|| add_class(level, loader, globals, class));
    loader.report_search(Search { what: "parked ships", found: usize::from(model.is_some()), expected: Some(1) });
    let Some(model) = model else { return };
    if level.game() == Game::Rac1 {
        start_parked(&mut level.models[model], loader);
    }

    let id = ObjectId::new(Kind::Moby, level.of_kind(Kind::Moby).len());
    let mut ship = Object {
        class: Some(class),
        model: Some(model),
        chunk: level.settings.chunk_at(position),
        mapping: Mapping::ParkedShip,
        lighting: Lighting::PerVertex { ambient: DEFAULT_AMBIENT, lights: LightSet::select(&level.light_sets, 0) },
        draw_distance: DRAW_DISTANCE,
        unseen: is_withheld(level).then_some(Unseen::ShipWithheld),
        ..Object::new(id, origin)
    };
    loader.check(id, |decoder| {
        let height = decoder.unmeasured(Piece::Rooting, |_| height_of(loader, ship.chunk, position));
        let position = position.with_z(height.unwrap_or(position.z));
        decoder.unmeasured(Piece::Ship, |_| {
            level.place_model(&mut ship, gameplay::placement(position.into(), [0.0, 0.0, turn], 1.0)?)
        });
    });
    level.objects.push(ship);
}

/// Adds the class from outside the level, and returns its place among the models.
fn add_class(level: &mut Level, loader: &Loader, globals: &Globals, class: i32) -> Option<usize> {
    let (bytes, picture) =
        if level.game() == Game::Rac1 { read_file(level, loader)? } else { (globals.class(class)?, globals.paint) };
    let empty = Model::new(Kind::Moby, Some(class), [picture; SLOTS].into());
    let mut decoded = None;
    loader.check(Subject::Class { kind: Kind::Moby, number: Some(class) }, |decoder| {
        decoded = decoder
            .unmeasured(Piece::Ship, |decoder| classes::decode(empty, bytes, Default::default(), loader, decoder));
    });
    level.models.push(decoded.filter(|model| model.triangle_count() > 0)?);
    Some(level.models.len() - 1)
}

/// The class in RAC1's file of the ship, and the place of its picture among the level's textures.
fn read_file<'a>(level: &mut Level, loader: &Loader<'a>) -> Option<(Bytes<'a>, Option<usize>)> {
    let id = LumpId::Global(GlobalPart::ShipFile);
    let bytes = loader.lumps.get(id)?;
    let (class, picture) = loader.or_empty(id, |decoder| {
        let Some(file) = decoder.unmeasured(Piece::Ship, |decoder| ShipFile::read(bytes, decoder)) else {
            return Ok(None);
        };
        Ok(Some((
            file.class,
            decoder.unmeasured(Piece::Ship, |decoder| Picture::read_pif(file.picture, decoder.budget)),
        )))
    })?;
    let slots = textures::add_table(level, loader, TextureTable::Global, 1, |_, _| Ok(picture.clone()));
    Some((class, slots[0]))
}

fn start_parked(model: &mut Model, loader: &Loader) {
    let (Some(rig), Some(mesh)) = (&mut model.rig, model.lods.first()) else { return };
    if rig.sequences.iter().any(|slot| slot.number == RAC1_PARKED_SEQUENCE) {
        rig.first_sequence = RAC1_PARKED_SEQUENCE;
        // `verify` reports a sequence that does not decode.
        rig.rest = rig.first_pose(loader.lumps, mesh).unwrap_or_default();
        model.finish(None);
    }
}

fn height_of(loader: &Loader, chunk: u8, position: Vec3) -> Result<f32> {
    if loader.game == Game::Rac1 {
        return Ok(position.z);
    }
    let ground = ground::below(loader.lumps, chunk, position, f32::INFINITY, &loader.budget)?;
    Ok(ground.map_or(position.z, |ground| ground.height + HOVER))
}

/// RAC1's ship has crashed until a mission is done, and in RAC2 a price can have to be paid for it.
fn is_withheld(level: &Level) -> bool {
    level.of_kind(Kind::Moby).iter().any(|moby| match (level.game(), moby.class) {
        (Game::Rac1, Some(730 | 790)) => moby.mission.is_some() || level.number() == 1,
        (Game::Rac2, Some(3646)) => true,
        _ => false,
    })
}
