//! Places the mobys that a gameplay file lists, and tells which of them a new game does not draw.

use anyhow::Result;
use glam::{Affine3A, Vec3};

use super::instances::{Palette, add_kind};
use super::lighting::LightSet;
use super::loader::Loader;
use super::{Kind, Level, Lighting, Model, Object, Unseen, ground};
use crate::Game;
use crate::base::limits;
use crate::base::problem::Piece;
use crate::format::bytes::{Bytes, LumpId};
use crate::format::effects::hides_own_mesh;
use crate::format::gameplay::records::moby;
use crate::format::gameplay::{self, Gameplay};
use crate::format::moby::{MODE_ADDITIVE, MODE_MIRRORED, MODE_NOT_DRAWN};
use crate::format::record::Record;
use crate::format::{Decoder, Measured};

/// RAC2's crates whose records have a rank.
const RANKED_CRATES: [i32; 2] = [501, 512];

/// `name` is what a problem with the whole table is reported under.
pub(super) fn add_all(level: &mut Level, loader: &Loader, file: &Gameplay, name: &'static str) {
    let records = loader.or_empty(name, |_| file.mobys());
    add_kind(level, loader, Kind::Moby, &records, moby::CLASS, |level, record, object, decoder| {
        place(level, record, file, object, decoder)?;
        if let Some(height) = decoder.optional(Piece::Rooting, |_| rooted_height(level, loader, record)).flatten() {
            let translation = object.matrix.translation.with_z(height);
            level.place_model(object, gameplay::usable(Affine3A { translation, ..object.matrix })?)?;
        }
        Ok(Palette::new())
    });
}

fn place(level: &Level, record: Record, file: &Gameplay, object: &mut Object, decoder: &mut Decoder) -> Result<()> {
    decoder.check_count(
        Measured::Everywhere,
        moby::LAYOUT.size(decoder.game),
        record.usize(moby::RECORD_SIZE),
        "its size word is not this game's",
    );
    object.uid = Some(record.get(moby::UID));
    object.mission = Some(record.get(moby::MISSION)).filter(|&mission| mission >= 0);
    // A mission numbers its own groups from 0, so they are given out when the groups are read.
    if record.origin().span.lump != LumpId::MissionInstances {
        object.group = usize::try_from(record.get(moby::GROUP)).ok();
    }
    object.draw_distance = level.longest_draw_distance(Kind::Moby).min(record.get(moby::DRAW_DISTANCE) as f32);
    object.pvar = decoder.optional(Piece::Pvar, |_| file.pvar(record.get(moby::PVAR))).flatten().map(Bytes::span);
    let [first, second, weight, _] = record.get(moby::LIGHT);
    let ambient = record.get(moby::AMBIENT).map(|channel| channel as u8);
    object.lighting =
        Lighting::PerVertex { ambient, lights: LightSet::blend(&level.light_sets, first, second, weight) };
    let model = object.model.map(|model| &level.models[model]).filter(|model| model.triangle_count() > 0);
    let mode = record.get(moby::MODE) as u16 | model.map_or(0, |model| model.mode);
    object.unseen = model.and_then(|model| why_unseen(decoder.game, record, model, mode));
    object.is_additive = mode & MODE_ADDITIVE != 0;

    let mut matrix =
        gameplay::placement(record.get(moby::POSITION), record.get(moby::ROTATION), record.get(moby::SCALE))?;
    if mode & MODE_MIRRORED != 0 {
        matrix.matrix3.y_axis = -matrix.matrix3.y_axis;
    }
    level.place_model(object, matrix)
}

fn why_unseen(game: Game, record: Record, model: &Model, mode: u16) -> Option<Unseen> {
    let class = record.get(moby::CLASS);
    let has_rank = game == Game::Rac2 && RANKED_CRATES.contains(&class) && record.get(moby::MISSION) >= 0;
    // RAC3 has the spawn flags too, but nobody has read what it does with them.
    let waits = matches!(game, Game::Rac1 | Game::Rac2) && record.get(moby::SPAWN_FLAGS) & 3 == 2;
    let reasons = [
        (mode & MODE_NOT_DRAWN != 0, Unseen::Mode),
        (record.get(moby::DRAW_DISTANCE) <= 0, Unseen::NoDrawDistance),
        (waits, Unseen::AfterMission),
        (has_rank && matches!(record.get(moby::CRATE_RANK), 1 | 2), Unseen::CrateRank),
        (hides_own_mesh(game, class), Unseen::Controller),
        (model.is_untextured(), Unseen::Untextured),
    ];
    reasons.into_iter().find(|(applies, _)| *applies).map(|(_, reason)| reason)
}

/// The height at which a rooted moby stands, if there is ground below it.
fn rooted_height(level: &Level, loader: &Loader, record: Record) -> Result<Option<f32>> {
    let (position, distance) = (Vec3::from(record.get(moby::POSITION)), record.get(moby::ROOTED_DISTANCE));
    // Some RAC2 records have an infinite distance, and RAC4's default is -1. Those stay where they are.
    let is_set = limits::is_sane(Vec3::splat(distance)) && (loader.game, distance) != (Game::Rac4, -1.0);
    if record.get(moby::IS_ROOTED) == 0 || !is_set {
        return Ok(None);
    }
    let chunk = level.settings.chunk_at(position);
    let ground = ground::below(loader.lumps, chunk, position, f32::INFINITY, &loader.budget)?;
    Ok(ground.map(|ground| ground.height + distance))
}
