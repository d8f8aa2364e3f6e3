//! Finds a level's effects, by the classes of its mobys and in its overlay.

use anyhow::{Context, Result};

use super::{Effects, FogZone, Form, Liquid, LiquidSurface, Stars, Underwater};
use crate::Game;
use crate::base::limits;
use crate::base::problem::{Complaint, Piece, Severity};
use crate::format::bytes::{Bytes, LumpId};
use crate::format::core_index::{CoreIndex, header};
use crate::format::effects::ocean::Ocean;
use crate::format::effects::overlay::Overlay;
use crate::format::effects::path_water::{Course, PathWater};
use crate::format::effects::sea::Sea;
use crate::format::effects::ties::{Pulse, Turn};
use crate::format::effects::{LiquidVertex, Presence, Pvar, Role, sky_spin};
use crate::format::gameplay::Section;
use crate::format::gameplay::records::transition;
use crate::format::mesh::Bounds;
use crate::level::loader::{Loader, Search};
use crate::level::{Kind, Level, Object, ObjectId, Shape};

/// Each one is drawn over much of the picture.
const MAX_ENDLESS_LIQUIDS: usize = 8;
/// No retail level has more than about 60.
const MAX_EFFECTS: usize = 1024;

/// Finds the effects of a level whose objects are all placed.
pub fn read(level: &Level, loader: &Loader, core: CoreIndex) -> Effects {
    let mut reader = Reader { level, loader, effects: Effects::default() };
    for moby in reader.mobys_of(|_| true) {
        if let Some(role) = moby.class.and_then(|class| Role::of(level.game(), class)) {
            reader.attempt(moby, |reader| reader.add(moby, role));
        }
    }
    if level.game() == Game::Rac1 {
        let overlay = Overlay::read(loader.lumps.bytes(LumpId::Overlay));
        reader.add_grids(&overlay);
        reader.add_meshes(&overlay);
        reader.add_listed_pools(&overlay, core.header.get(header::EFFECT_TEXTURES)[0] as usize);
        reader.add_streams(&overlay);
    } else if level.game() == Game::Rac2 {
        reader.add_pits();
        reader.report_count("square pools", Role::SquarePool, &[(8, 2), (9, 18), (19, 1)]);
    }
    // Placing the markers has reported a table that cannot be read.
    let transitions = loader.lumps.gameplay().table(Section::Transitions, &transition::LAYOUT).unwrap_or_default();
    Effects {
        fog_zones: transitions.into_iter().filter_map(FogZone::read).collect(),
        stars: Stars::of(level),
        underwater: Underwater::of(level, &reader.effects.liquids),
        ..reader.effects
    }
}

/// Sets RAC2's sky turning, if the table of its speeds is found.
pub fn spin_sky(level: &mut Level, loader: &Loader) {
    let overlay = loader.lumps.bytes(LumpId::Overlay);
    if level.game() != Game::Rac2 || level.sky.is_empty() || overlay.is_empty() {
        return;
    }
    let speeds = sky_spin::find(&Overlay::read(overlay));
    loader.report_search(Search { what: "tables that turn the sky", found: speeds.iter().len(), expected: None });
    for (shell, spin) in level.sky.iter_mut().zip(speeds.unwrap_or_default()) {
        shell.spin = spin;
    }
}

/// Gathers the effects of one level.
pub(super) struct Reader<'a> {
    pub level: &'a Level,
    pub loader: &'a Loader<'a>,
    pub effects: Effects,
}

impl<'a> Reader<'a> {
    /// Adds what one moby draws. Nobody has checked these layouts on every release, so a misfit does not fail `verify`.
    pub fn attempt(&mut self, moby: &Object, add: impl FnOnce(&mut Self) -> Result<()>) {
        let count = self.effects.liquids.len() + self.effects.turns.len() + self.effects.pulses.len();
        if let Err(error) = limits::check("effects", count + 1, MAX_EFFECTS).and_then(|_| add(self)) {
            let complaint =
                Complaint { piece: Some(Piece::Effect), severity: Severity::Warning, ..Complaint::skipped(&error) };
            self.loader.report(complaint.about(moby.id));
        }
    }

    /// The usable mobys whose class is wanted.
    pub fn mobys_of<F: Fn(i32) -> bool>(&self, is_wanted: F) -> impl Iterator<Item = &'a Object> + use<'a, F> {
        let mobys = self.level.listed_mobys().iter();
        mobys.filter(move |moby| moby.shape != Shape::Broken && moby.class.is_some_and(&is_wanted))
    }

    pub fn mobys_with(&self, role: Role) -> Vec<&'a Object> {
        self.mobys_of(|class| Role::of(self.level.game(), class) == Some(role)).collect()
    }

    /// Reports how many mobys have a role, if any has. `retail` pairs level numbers with their counts.
    pub fn report_count(&self, what: &'static str, role: Role, retail: &[(u32, usize)]) {
        let expected = retail.iter().find(|(level, _)| *level == self.level.number()).map(|&(_, count)| count);
        if let found @ 1.. = self.mobys_with(role).len() {
            self.loader.report_search(Search { what, found, expected });
        }
    }

    pub fn pvar(&self, moby: &Object) -> Pvar<'a> {
        let bytes =
            moby.pvar.and_then(|span| self.loader.lumps.at(span).ok()).unwrap_or(Bytes::new(LumpId::Gameplay, &[]));
        Pvar { game: self.level.game(), class: moby.class.unwrap_or_default(), bytes }
    }

    fn add(&mut self, moby: &Object, role: Role) -> Result<()> {
        let pvar = self.pvar(moby);
        match role {
            Role::Ocean => {
                let (ocean, presence) = Ocean::read(pvar)?;
                self.add_endless(moby, Form::Ocean(ocean), presence)?;
            }
            Role::Sea => {
                let (sea, presence) = Sea::read(pvar, self.level.number())?;
                self.add_endless(moby, Form::Sea(sea), presence)?;
            }
            Role::PathWater => {
                let water = PathWater::read(pvar)?;
                let surface = self.strips(&water)?;
                self.push(moby, Form::PathWater(water), surface);
            }
            Role::Pool => self.add_pool(moby)?,
            Role::SquarePool => self.add_square_pool(moby)?,
            Role::TieTurner => {
                let turn = Turn::read(pvar, moby.matrix)?;
                for &group in &turn.groups {
                    let ties = self.ties_of(group)?;
                    self.effects.turned_ties.extend(ties.map(|tie| (tie, self.effects.turns.len())));
                }
                self.effects.turns.push(turn);
            }
            Role::TiePulser => {
                let Some(pulse) = Pulse::read(pvar)? else { return Ok(()) };
                let ties = self.ties_of(pulse.group)?;
                self.effects.pulsed_ties.extend(ties.map(|tie| (tie, self.effects.pulses.len())));
                self.effects.pulses.push(pulse);
            }
            // These are found once for the whole level.
            Role::Grid | Role::Stream | Role::ListedPool | Role::Pit | Role::PitCorner => {}
        }
        Ok(())
    }

    /// A group that the level lacks has none.
    fn ties_of(&self, group: usize) -> Result<impl Iterator<Item = usize> + use<'a>> {
        let members = self.level.object(ObjectId::new(Kind::TieGroup, group)).map_or(&[][..], |group| &group.members);
        self.loader.budget.spend_each(members.len(), 64)?;
        Ok(members.iter().map(|tie| tie.index))
    }

    /// Adds a liquid that is drawn while its moby's chunk is held.
    pub fn push(&mut self, moby: &Object, form: Form, surface: LiquidSurface) {
        let presence = Presence { chunk: Some(moby.chunk), ..Presence::default() };
        if !surface.triangles.is_empty() {
            self.effects.liquids.push(Liquid { owner: moby.id, form, presence, surface });
        }
    }

    fn add_endless(&mut self, moby: &Object, form: Form, presence: Presence) -> Result<()> {
        let endless = self.effects.liquids.iter().filter(|liquid| liquid.form.endless_height().is_some());
        limits::check("seas", endless.count() + 1, MAX_ENDLESS_LIQUIDS)?;
        let around = self.level.bounds();
        let centre = around.centre().with_z(form.endless_height().unwrap_or_default());
        let surface = LiquidSurface::square(centre, around.size().truncate().max_element().max(64.0));
        self.effects.liquids.push(Liquid { owner: moby.id, form, presence, surface });
        Ok(())
    }

    fn strips(&self, water: &PathWater) -> Result<LiquidSurface> {
        let find =
            |id: ObjectId| self.level.object(id).with_context(|| format!("it names {id}, which the level lacks"));
        let paths = match water.course {
            Course::None => Vec::new(),
            Course::Path(index) => vec![ObjectId::new(Kind::Path, index)],
            Course::Area(index) => find(ObjectId::new(Kind::Area, index))?.members.clone(),
        };
        let mut surface = LiquidSurface::default();
        for id in paths {
            let Shape::Line { points, .. } = &find(id)?.shape else { continue };
            self.loader.budget.spend_each(points.len(), 8 * size_of::<LiquidVertex>())?;
            let middle = Bounds::of(points.iter().copied()).centre();
            surface.push_strip(points.iter().enumerate().map(|(number, &position)| LiquidVertex {
                position,
                uv: (position - middle).truncate() / 80.0,
                colour: [0x80, 0x80, 0x80, (128.0 * water.fade(number, points.len())) as u8],
            }));
        }
        Ok(surface)
    }
}
