//! Finds a level's effects, by the classes of its mobys and in its overlay.

use anyhow::{Context, Result};
use glam::Vec3;

use super::{Effects, FogZone, Form, Liquid, LiquidSurface, LiquidVertex, Stars};
use crate::Game;
use crate::base::limits;
use crate::base::problem::{Complaint, Fault, Piece, Severity};
use crate::format::bytes::{Bytes, LumpId};
use crate::format::effects::grid::{self, GridClass};
use crate::format::effects::ocean::Ocean;
use crate::format::effects::overlay::Overlay;
use crate::format::effects::path_water::{Course, PathWater};
use crate::format::effects::pool::{self, Pool};
use crate::format::effects::sea::Sea;
use crate::format::effects::ties::{Pulse, Turn};
use crate::format::effects::{Presence, Pvar, Role, stream};
use crate::format::gameplay::Section;
use crate::format::gameplay::records::transition;
use crate::format::mesh::Bounds;
use crate::level::loader::Loader;
use crate::level::{Kind, Level, Object, ObjectId, Shape};

/// Each one is drawn over much of the picture.
const MAX_ENDLESS_LIQUIDS: usize = 8;
const MAX_EFFECTS: usize = 1024;

pub fn read(level: &Level, loader: &Loader) -> Effects {
    let mut reader = Reader { level, loader, effects: Effects { stars: Stars::of(level), ..Effects::default() } };
    for moby in level.of_kind(Kind::Moby).iter().filter(|moby| moby.shape != Shape::Broken) {
        if let Some(role) = moby.class.and_then(|class| Role::of(level.game(), class))
            && let Err(error) = reader.add(moby, role)
        {
            reader.skip(moby, &error);
        }
    }
    if level.game() == Game::Rac1 {
        let overlay = Overlay::read(loader.lumps.bytes(LumpId::Overlay));
        reader.add_grids(&overlay);
        reader.add_streams(&overlay);
    }
    // Placing the markers has reported a table that cannot be read.
    let transitions = loader.lumps.gameplay().table(Section::Transitions, &transition::LAYOUT).unwrap_or_default();
    Effects { fog_zones: transitions.into_iter().filter_map(FogZone::read).collect(), ..reader.effects }
}

struct Reader<'a> {
    level: &'a Level,
    loader: &'a Loader<'a>,
    effects: Effects,
}

impl<'a> Reader<'a> {
    /// Nobody has checked these layouts on every release, so a misfit does not fail `verify`.
    fn skip(&self, moby: &Object, error: &anyhow::Error) {
        let complaint =
            Complaint { piece: Some(Piece::Effect), severity: Severity::Warning, ..Complaint::skipped(error) };
        self.loader.report(complaint.about(moby.id));
    }

    fn pvar(&self, moby: &Object) -> Pvar<'a> {
        let bytes =
            moby.pvar.and_then(|span| self.loader.lumps.at(span).ok()).unwrap_or(Bytes::new(LumpId::Gameplay, &[]));
        Pvar { game: self.level.game(), class: moby.class.unwrap_or_default(), bytes }
    }

    fn add(&mut self, moby: &Object, role: Role) -> Result<()> {
        let count = self.effects.liquids.len() + self.effects.turns.len() + self.effects.pulses.len();
        limits::check("effects", count + 1, MAX_EFFECTS)?;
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
            Role::Pool => {
                let pool = Pool::read(pvar, moby.position().z)?;
                let surface = self.pool_surface(moby, pool.height)?;
                self.push(moby, Form::Pool(pool), surface);
            }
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
            // These are in the overlay, and are found once for the level.
            Role::Grid | Role::Stream => {}
        }
        Ok(())
    }

    /// A group that the level lacks has none.
    fn ties_of(&self, group: usize) -> Result<impl Iterator<Item = usize> + use<'a>> {
        let members = self.level.object(ObjectId::new(Kind::TieGroup, group)).map_or(&[][..], |group| &group.members);
        self.loader.budget.spend_each(members.len(), 64)?;
        Ok(members.iter().map(|tie| tie.index))
    }

    fn push(&mut self, moby: &Object, form: Form, surface: LiquidSurface) {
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

    /// RAC2's true outlines are at addresses in the overlay, so the class's collision stands in for them.
    fn pool_surface(&self, moby: &Object, height: f32) -> Result<LiquidSurface> {
        if self.level.game() == Game::Rac1 {
            return Ok(LiquidSurface::square(moby.position(), pool::SQUARE_SIDE / 2.0));
        }
        let faces = moby.model.map_or(&[][..], |model| &self.level.models[model].collision.faces);
        self.loader.budget.spend_each(faces.len(), 16 * size_of::<LiquidVertex>())?;
        let (mut upward, mut downward) = (LiquidSurface::default(), LiquidSurface::default());
        for face in faces {
            let [a, b, c] = face.corners.map(|corner| moby.matrix.transform_point3(corner).with_z(height));
            // A closed shape would be covered twice.
            let side = if (b - a).cross(c - a).z > 0.0 { &mut upward } else { &mut downward };
            side.push_strip([a, b, c].map(LiquidVertex::plain));
        }
        Ok(if upward.triangles.is_empty() { downward } else { upward })
    }

    fn mobys_of(&self, is_wanted: impl Fn(i32) -> bool) -> impl Iterator<Item = &'a Object> {
        let mobys = self.level.of_kind(Kind::Moby).iter();
        mobys.filter(move |moby| moby.shape != Shape::Broken && moby.class.is_some_and(&is_wanted))
    }

    fn add_grids(&mut self, overlay: &Overlay) {
        let owner = |class: &GridClass| self.mobys_of(|placed| placed == class.class).next();
        let mut classes: Vec<_> = grid::CLASSES.iter().filter_map(|class| Some((class, owner(class)?))).collect();
        if classes.is_empty() {
            return;
        }
        let sheets = grid::find_sheets(overlay);
        classes.retain(|(class, _)| class.level == self.level.number() || sheets.iter().any(|sheet| sheet.fits(class)));
        if classes.is_empty() {
            return;
        }
        let expected: usize = classes.iter().map(|(class, _)| class.sheets).sum();
        let Some(strip) = grid::find_strip(overlay).filter(|_| sheets.len() == expected) else {
            let detail = "its liquid grids were not found as they should be, so none is drawn";
            let complaint = Complaint::new(Fault::Missing, Severity::Note, detail).with_counts(expected, sheets.len());
            return self.loader.report(complaint.about(LumpId::Overlay));
        };
        for sheet in &sheets {
            let Some(&(class, moby)) = classes.iter().find(|(class, _)| sheet.fits(class)) else { continue };
            match self.grid(sheet, class, moby, strip) {
                Ok(liquid) => self.effects.liquids.push(liquid),
                Err(error) => self.skip(moby, &error),
            }
        }
    }

    fn grid(&self, sheet: &grid::Sheet, class: &GridClass, moby: &Object, strip: Bytes) -> Result<Liquid> {
        let grid = sheet.read(class, strip, &self.loader.budget)?;
        let cuboids = self.pvar(moby).bytes.array::<i32>(0, class.hiding_cuboids).context("its pvar is too short")?;
        let presence =
            Presence { hidden_in: cuboids.filter_map(|index| index.try_into().ok()).collect(), ..Presence::default() };
        let mut surface = LiquidSurface::default();
        for block in grid.vertices.chunks(grid::STRIP_LENGTH) {
            surface.push_strip(block.iter().map(|vertex| LiquidVertex {
                position: vertex.position,
                uv: vertex.uv,
                colour: vertex.colour,
            }));
        }
        Ok(Liquid { owner: moby.id, form: Form::Grid(grid), presence, surface })
    }

    /// Which moby draws which stream is in the code, so each goes to the nearest.
    fn add_streams(&mut self, overlay: &Overlay) {
        let owners: Vec<_> = self.mobys_of(|class| Role::of(Game::Rac1, class) == Some(Role::Stream)).collect();
        for stream in if owners.is_empty() { Vec::new() } else { stream::find(overlay) } {
            let middle: Vec3 = Bounds::of(stream.positions.iter().copied()).centre();
            let distance = |moby: &&&Object| moby.position().distance(middle);
            let Some(owner) = owners.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))) else { continue };
            let mut surface = LiquidSurface::default();
            let vertex = |(&position, &uv)| LiquidVertex { position, uv, colour: stream.colour };
            surface.push_strip(stream.positions.iter().zip(&stream.uvs).map(vertex));
            self.push(owner, Form::Stream(stream), surface);
        }
    }
}
