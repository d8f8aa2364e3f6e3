//! A level while it is being dressed: the calls that place things, and what lighting needs to know of them.

use anyhow::{Context, Result};
use glam::IVec3;
use glam::{Affine3A, Quat, Vec3};
use racview::internal::format::gameplay::Fog;
use racview::internal::format::occlusion::{ALWAYS_VISIBLE, cell_bounds};
use racview::internal::tools::audit::RayOptions;
use racview_pack::collision::ORDINARY;
use racview_pack::{Collision, Level, Mesh, Moby, Shrub, Tie};
use strum::VariantArray;

use crate::actors::Actor;
use crate::pattern::{bytes, rgb};
use crate::plants::Plant;
use crate::shapes::lathe;
use crate::textures::{self, Tex};
use crate::ties::{self, Prop};
use crate::{GAME, light, sky};

pub struct Builder {
    pub level: Level,
    pub lamps: Vec<Vec3>,
    /// What each tie's light is multiplied by, which is how one house comes in several colours.
    pub tints: Vec<Vec3>,
}

pub fn placed(position: Vec3, turn: f32, size: f32) -> Affine3A {
    Affine3A::from_scale_rotation_translation(Vec3::splat(size), Quat::from_rotation_z(turn), position)
}

impl Builder {
    /// With every class, the sky and the fog, and nothing placed.
    pub fn new(number: u32, seed: u64) -> Self {
        let mut level = Level {
            number,
            lights: light::sets(),
            textures: Tex::VARIANTS.iter().map(|tex| tex.paint()).collect(),
            chrome_map: Some(textures::chrome_map()),
            glass_map: Some(textures::glass_map()),
            sky: sky::shells(),
            terrain_lod_distance: Some(32.0),
            collision: vec![Collision::default()],
            tie_classes: ties::classes(seed).into_iter().map(|(_, class)| class).collect(),
            shrub_classes: Plant::VARIANTS.iter().map(|plant| plant.class(seed)).collect(),
            moby_classes: Actor::VARIANTS.iter().map(|actor| actor.class()).collect(),
            ..Level::default()
        };
        let haze = bytes(rgb(sky::HAZE));
        level.settings.background = haze;
        level.settings.fog = Some(Fog { colour: haze, distances: [35.0, 520.0], intensities: [255.0, 0.0] });
        level.settings.death_height = Some(8.0);
        Self { level, lamps: Vec::new(), tints: Vec::new() }
    }

    /// Gives the tie's index.
    pub fn tie(&mut self, class: i32, matrix: Affine3A, tint: Vec3) -> usize {
        self.level.ties.push(Tie { light: light::AMBIENT_ONLY, ..Tie::new(class, matrix) });
        if let Some(size) = ties::solid_size(class) {
            let mut solid = Mesh::cuboid((-size / 2.0).with_z(-1.0), (size / 2.0).with_z(size.z), 0);
            solid.triangles.retain(|triangle| triangle.corners[0].normal.z >= 0.0);
            self.level.collision[0].add_mesh(&solid.transformed(matrix), ORDINARY);
        }
        // A robot stands on the pad, and its shadow needs ground there.
        if class == Prop::LandingPad as i32 {
            self.level.collision[0]
                .add_mesh(&lathe(&[(8.0, 0.8), (0.0, 0.8)], 8, Tex::Iron).transformed(matrix), ORDINARY);
        }
        self.tints.push(tint);
        self.tints.len() - 1
    }

    pub fn prop(&mut self, prop: Prop, position: Vec3, turn: f32) -> usize {
        let matrix = placed(position, turn, 1.0);
        self.lamps.extend(prop.lamps().into_iter().map(|lamp| matrix.transform_point3(lamp)));
        self.tie(prop as i32, matrix, Vec3::ONE)
    }

    /// One garland, stretched and sheared to reach.
    pub fn garland(&mut self, from: Vec3, to: Vec3) {
        let along = (to - from) / ties::BAY;
        let matrix =
            Affine3A::from_cols(along.into(), Vec3::Z.cross(along).normalize().into(), glam::Vec3A::Z, from.into());
        self.tie(Prop::Garland as i32, matrix, Vec3::splat(1.25));
    }

    pub fn plant(&mut self, plant: Plant, position: Vec3, turn: f32, size: f32) {
        self.level.shrubs.push(Shrub::new(plant as i32, placed(position, turn, size)));
    }

    pub fn actor(&mut self, actor: Actor, position: Vec3, turn: f32) -> &mut Moby {
        self.level.mobys.push_mut(Moby { rotation: Vec3::Z * turn, ..Moby::new(actor as i32, position) })
    }

    /// What no cell sees is shown from the nearest, so that the only never-visible object is the planted one.
    pub fn bake(&mut self, cells: &[IVec3], rays: RayOptions) -> Result<()> {
        self.level.bake(GAME, cells, rays)?;
        let loaded = self.level.load(GAME)?;
        let cells = &mut self.level.occlusion.as_mut().context("the level has no occlusion")?.cells;
        for object in loaded.scenery().iter().filter(|object| object.bit() != ALWAYS_VISIBLE) {
            let distance = |cell: IVec3| cell_bounds(cell).centre().distance(object.bounds.centre());
            if !cells.iter().any(|(_, mask)| mask.shows(object.bit()))
                && let Some((_, mask)) = cells.iter_mut().min_by(|a, b| distance(a.0).total_cmp(&distance(b.0)))
            {
                mask.set(object.bit());
            }
        }
        Ok(())
    }

    pub fn drop_unused_classes(&mut self) {
        let Level { tie_classes, ties, shrub_classes, shrubs, moby_classes, mobys, .. } = &mut self.level;
        tie_classes.retain(|class| ties.iter().any(|tie| tie.class == class.number));
        shrub_classes.retain(|class| shrubs.iter().any(|shrub| shrub.class == class.number));
        moby_classes.retain(|class| mobys.iter().any(|moby| moby.class == class.number));
    }
}
