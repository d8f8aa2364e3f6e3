//! The grids, lava, ice and streams whose vertices RAC1 keeps in a level's overlay.

use anyhow::{Context, Result};

use super::load::Reader;
use super::{Form, Liquid, LiquidSurface};
use crate::format::bytes::Bytes;
use crate::format::effects::grid::{self, GridClass, Sheet};
use crate::format::effects::meshes::{self, Substance};
use crate::format::effects::overlay::Overlay;
use crate::format::effects::{LiquidVertex, Presence, Role, stream};
use crate::format::mesh::Bounds;
use crate::level::Object;
use crate::level::loader::Search;

/// Only level 1 has streams, and it has this many.
const RETAIL_STREAMS: usize = 17;

impl Reader<'_> {
    /// Reports a search for the records that one level has, and tells whether it found them.
    pub fn found_all(&self, what: &'static str, level: u32, expected: usize, found: usize) -> bool {
        // A class can be placed in other levels too, where its code has nothing to draw.
        if level == self.level.number() || found == expected {
            self.loader.report_search(Search { what, found, expected: Some(expected) });
        }
        found == expected
    }

    pub fn add_grids(&mut self, overlay: &Overlay) {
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
        let strip = grid::find_strip(overlay);
        let expected = classes.iter().map(|(class, _)| class.sheets).sum();
        self.loader.report_search(Search { what: "liquid grids", found: sheets.len(), expected: Some(expected) });
        // Level 2 may have none.
        let expected = (self.level.number() != 2).then_some(1);
        self.loader.report_search(Search { what: "strip tables of grids", found: strip.iter().len(), expected });
        for sheet in &sheets {
            if let Some(&(class, moby)) = classes.iter().find(|(class, _)| sheet.fits(class)) {
                self.attempt(moby, |reader| reader.add_grid(sheet, class, moby, strip));
            }
        }
    }

    fn add_grid(&mut self, sheet: &Sheet, class: &GridClass, moby: &Object, strip: Option<Bytes>) -> Result<()> {
        let grid = sheet.read(class, strip, &self.loader.budget)?;
        let cuboids = self.pvar(moby).bytes.array::<i32>(0, class.hiding_cuboids).context("its pvar is too short")?;
        let presence =
            Presence { hidden_in: cuboids.filter_map(|index| index.try_into().ok()).collect(), ..Presence::default() };
        let surface = LiquidSurface::of_strips(grid.strips);
        self.effects.liquids.push(Liquid { owner: moby.id, form: Form::Grid(grid.coating), presence, surface });
        Ok(())
    }

    /// All the meshes of one table become one liquid. The grids must have been added, since lava wears their pictures.
    pub fn add_meshes(&mut self, overlay: &Overlay) {
        for table in &meshes::TABLES {
            let Some(moby) = self.mobys_of(|class| class == table.class).next() else { continue };
            let records = table.find(overlay);
            if !self.found_all(table.name, table.level, table.records, records.len()) {
                continue;
            }
            let grid = self.effects.liquids.iter().find_map(|liquid| match &liquid.form {
                Form::Grid(coating) if liquid.owner == moby.id => Some(coating),
                _ => None,
            });
            let form = match table.substance {
                Substance::LavaFlow => Form::LavaFlow(table.coating(grid)),
                Substance::StillLava => Form::StillLava(table.coating(grid)),
                Substance::Ice => Form::Ice(table.coating(grid)),
            };
            self.push(moby, form, LiquidSurface::of_strips(records.iter().flat_map(|mesh| table.strips(mesh))));
        }
    }

    /// Which moby draws which stream is in the code, so each goes to the nearest.
    pub fn add_streams(&mut self, overlay: &Overlay) {
        let owners = self.mobys_with(Role::Stream);
        if owners.is_empty() {
            return;
        }
        let streams = stream::find(overlay);
        self.found_all("streams", 1, RETAIL_STREAMS, streams.len());
        for stream in streams {
            let middle = Bounds::of(stream.positions.iter().copied()).centre();
            let distance = |moby: &Object| moby.position().distance(middle);
            let Some(owner) = owners.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))) else { continue };
            let mut surface = LiquidSurface::default();
            let vertex = |(&position, &uv)| LiquidVertex { position, uv, colour: stream.colour };
            surface.push_strip(stream.positions.iter().zip(&stream.uvs).map(vertex));
            self.push(owner, Form::Stream(stream), surface);
        }
    }
}
