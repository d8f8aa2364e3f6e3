//! Works out the meshes and materials that show a model in one way.

use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::assets::AssetCache;
use super::frame::mark_code;
use super::material::{Blend, Depth, LevelMaterial, Program, SCENE_SHADER};
use super::order::{DrawOrder, Pass};
use crate::level::{Bangles, Kind, Level, Model, Object};
use crate::stage::loader::meshes::{BlendKind, MeshKey, Piece};
use crate::view::rules::{DetailAndFade, Mark, Scene};
use crate::view::{Culled, Detail, Filter, Layer, Shading};

/// The components of one draw.
pub(in crate::stage) type Draw = (Mesh3d, MeshMaterial3d<LevelMaterial>, MeshTag, DrawOrder);

/// All that an object's draws depend on.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::stage) struct Appearance {
    model: usize,
    /// In the shader's table.
    row: u32,
    /// `None` for one that shows only as a ghost.
    dress: Option<DetailAndFade>,
    is_additive: bool,
    casts_shadow: bool,
    /// The selection has an outline instead, which leaves its textures as they are.
    tint: Option<Mark>,
    outline: Option<Outline>,
    has_xray: bool,
    style: SharedStyle,
}

/// The part of the view that every appearance depends on.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::stage) struct SharedStyle {
    bangles: Bangles,
    filter: Filter,
    is_wireframe: bool,
    has_transparency: bool,
    is_morphed: bool,
}

/// How much an outline may cost. Each of its copies is a draw of the whole object.
#[derive(Clone, Copy, PartialEq)]
enum Outline {
    /// Eight copies for the rim, and eight for the line.
    Rimmed,
    /// Four copies for the line.
    Plain,
}

/// With more objects selected than this, their outlines are plain.
const MAX_RIMMED_OUTLINES: usize = 32;

/// How one mesh is drawn.
#[derive(Clone, Copy, PartialEq)]
enum Treatment {
    Plain,
    Wire,
    Ghost,
    XRay,
    /// One of the passes that make an outline.
    Only(Pass),
}

impl Appearance {
    /// `None` for an object with no mesh.
    pub fn new(scene: &Scene, object: &Object, row: u32, is_occluded: bool, mark: Option<Mark>) -> Option<Self> {
        if object.triangles == 0 {
            return None;
        }
        let view = scene.view;
        let look = view.occlusion.culled;
        // One that is simply hidden keeps its meshes, so that a new mask changes nothing but visibility.
        let is_ghost = match look {
            Culled::Hidden => is_occluded && mark.is_some(),
            Culled::Alone => !is_occluded && mark.is_some(),
            Culled::Ghosted | Culled::XRay => is_occluded,
        };
        let is_selected = mark.is_some_and(Mark::is_outlined);
        let tint = mark.filter(|&mark| mark != Mark::Selection);
        let is_one_of_many = || scene.selected().nth(MAX_RIMMED_OUTLINES).is_some();
        let outline = is_selected.then(|| if is_one_of_many() { Outline::Plain } else { Outline::Rimmed });
        Some(Self {
            model: object.model?,
            row,
            dress: Some(scene.dress(object)).filter(|dress| !is_ghost && !dress.is_invisible()),
            is_additive: object.is_additive,
            casts_shadow: scene.casts_shadow(object),
            tint,
            outline,
            has_xray: tint.is_some() || (is_ghost && look == Culled::XRay),
            style: SharedStyle {
                bangles: view.style.bangles,
                filter: view.style.filter,
                is_wireframe: view.style.shading == Shading::Wireframe,
                has_transparency: view.layers.has(Layer::Transparency),
                is_morphed: view.style.detail == Detail::Game,
            },
        })
    }

    pub fn draws(&self, level: &Level, cache: &mut AssetCache) -> Vec<Draw> {
        let (model, mut draws) = (&level.models[self.model], Vec::new());
        let mut add = |pieces: Vec<Piece>, treatment, opacity: u8, mark| {
            if opacity == 0 {
                return;
            }
            for piece in pieces {
                self.add_piece(level, cache, piece, treatment, tag(self.row, opacity, mark), &mut draws);
            }
        };
        if let Some(dress) = self.dress {
            add(self.body(model, dress.lod), Treatment::Plain, dress.opacity, self.tint);
            add(vec![Piece::Billboard], Treatment::Plain, dress.billboard_opacity, self.tint);
            add(reflections(model, dress.lod), Treatment::Plain, dress.reflection, self.tint);
            if self.style.is_wireframe && dress.opacity > 0 {
                add(self.body(model, dress.lod), Treatment::Wire, u8::MAX, None);
            }
        } else {
            add(
                self.body(model, 0),
                Treatment::Ghost,
                if self.tint.is_some() { 150 } else { 200 },
                self.tint.or(Some(Mark::Culled)),
            );
        }
        if self.has_xray {
            add(
                self.body(model, 0),
                Treatment::XRay,
                if self.tint.is_some() { 56 } else { 40 },
                self.tint.or(Some(Mark::Culled)),
            );
        }
        if let Some(outline) = self.outline {
            let body = self.body(model, self.dress.map_or(0, |dress| dress.lod));
            // In place of an opacity, the shader gets the direction of the shift, from 1 to 8.
            add(body.clone(), Treatment::Only(Pass::Silhouette), u8::MAX, None);
            for direction in (1..=8).step_by(if outline == Outline::Rimmed { 1 } else { 2 }) {
                add(body.clone(), Treatment::Only(Pass::Outline), direction, Some(Mark::Selection));
                if outline == Outline::Rimmed {
                    add(body.clone(), Treatment::Only(Pass::OutlineRim), direction, None);
                }
            }
        }
        draws
    }

    fn body(&self, model: &Model, lod: u8) -> Vec<Piece> {
        let mut pieces = vec![Piece::Body { lod: model.available_lod(lod.into()) as u8 }];
        for (index, bangle) in (0..).zip(&model.bangles) {
            if self.style.bangles == Bangles::All || (self.style.bangles == Bangles::Worn && bangle.is_worn) {
                pieces.push(Piece::Bangle { index, is_low: lod > 0 && !bangle.low.parts.is_empty() });
            }
        }
        pieces
    }

    fn add_piece(
        &self,
        level: &Level,
        cache: &mut AssetCache,
        piece: Piece,
        treatment: Treatment,
        tag: MeshTag,
        draws: &mut Vec<Draw>,
    ) {
        let key = MeshKey { is_wire: treatment == Treatment::Wire, ..MeshKey::new(self.model, piece) };
        let kind = level.models[self.model].kind;
        let is_fading = opacity_of(&tag) < u8::MAX;
        for (number, part) in (0..).zip(cache.parts(level, key).iter()) {
            let passes: &[Pass] = match (treatment, part.cover) {
                (Treatment::Wire, _) => &[Pass::Wire],
                (Treatment::Ghost, _) => &[Pass::GhostDepth, Pass::Ghost],
                (Treatment::XRay, _) => &[Pass::XRay],
                (Treatment::Only(pass), _) => &[pass],
                _ if matches!(piece, Piece::Sheen { .. }) => &[Pass::Faint],
                _ if !self.style.has_transparency => &[Pass::Opaque],
                (_, cover) if cover == BlendKind::Layered || self.is_additive => &[Pass::Faint],
                (_, BlendKind::Opaque) if !is_fading => &[Pass::Opaque],
                _ => &[Pass::Solid, Pass::Faint],
            };
            for &pass in passes {
                let mut order = DrawOrder {
                    pass,
                    group: group(kind, piece),
                    textures: if matches!(pass, Pass::Solid | Pass::Faint) { 0 } else { part.binding.serial() },
                    mesh: key.serial(),
                    part: number | u32::from(is_fading) << 16,
                    instance: self.row,
                };
                if self.casts_shadow && pass <= Pass::Solid {
                    order = DrawOrder { pass: Pass::Caster, group: u8::from(pass == Pass::Solid), ..order };
                }
                let material = cache.material(self.program(kind, piece, pass), part.binding, self.style.filter);
                draws.push((Mesh3d(part.mesh.clone()), MeshMaterial3d(material), tag.clone(), order));
            }
        }
    }

    fn program(&self, kind: Kind, piece: Piece, pass: Pass) -> Program {
        let is_tinted = matches!(pass, Pass::Wire | Pass::XRay | Pass::GhostDepth | Pass::Ghost);
        let is_outline = matches!(pass, Pass::Silhouette | Pass::OutlineRim | Pass::Outline);
        let vertex = match (piece, kind, is_tinted) {
            (_, Kind::Moby, _) if is_outline => "moby_outline",
            _ if is_outline => "scenery_outline",
            (Piece::Billboard, ..) => "billboard",
            (Piece::Sheen { .. }, ..) => "sheen",
            (_, Kind::Moby, false) => "moby",
            (_, Kind::Moby, true) => "moby_tinted",
            (_, _, false) if self.style.is_morphed => "scenery_morphed",
            (_, _, false) => "scenery",
            (_, _, true) => "scenery_tinted",
        };
        let (fragment, depth) = match pass {
            Pass::Opaque => ("opaque", Depth::Write),
            Pass::Solid => ("solid", Depth::Write),
            Pass::Wire => ("wire", Depth::Test),
            Pass::XRay => ("ghost", Depth::Behind),
            Pass::GhostDepth | Pass::Silhouette => ("ghost_depth", Depth::Write),
            Pass::OutlineRim | Pass::Outline => ("outline", Depth::Test),
            Pass::Ghost => ("ghost", Depth::Test),
            _ if matches!(piece, Piece::Sheen { .. }) => ("sheen_colour", Depth::Test),
            _ if self.is_additive => ("added", Depth::Test),
            _ => ("faint", Depth::Test),
        };
        let blend = if pass == Pass::Opaque { Blend::Replace } else { Blend::Premultiplied };
        Program { shader: SCENE_SHADER, vertex, fragment, depth, blend }
    }
}

fn reflections(model: &Model, lod: u8) -> Vec<Piece> {
    let is_full_detail = model.available_lod(lod.into()) == 0;
    let sheens = (0..=u8::MAX).take(if is_full_detail { model.sheens.len() } else { 0 });
    sheens.map(|index| Piece::Sheen { index }).chain((!model.metal.parts.is_empty()).then_some(Piece::Metal)).collect()
}

fn group(kind: Kind, piece: Piece) -> u8 {
    match (kind, piece) {
        (Kind::Tfrag, _) => 0,
        (Kind::Tie, _) => 1,
        (_, Piece::Billboard) => 3,
        (Kind::Shrub, _) => 2,
        _ => 4,
    }
}

/// Twenty bits of row, eight of opacity and four of mark.
fn tag(row: u32, opacity: u8, mark: Option<Mark>) -> MeshTag {
    MeshTag(row << 12 | u32::from(opacity) << 4 | mark.map_or(0, mark_code))
}

fn opacity_of(tag: &MeshTag) -> u8 {
    (tag.0 >> 4) as u8
}
