//! A level, or part of one, as binary glTF.

pub mod axes;
mod chunk;
mod document;
mod materials;
mod meshes;
mod rig;
mod surroundings;

use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::{self, Index, Node};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::choice::is_placed;
use super::{Choice, Subject};
use crate::base::limits::Budget;
use crate::base::progress::Progress;
use crate::level::lighting::NEUTRAL;
use crate::level::{Bangles, Kind, Level, Model, Object};
use crate::tools::names::ClassNames;
use crate::view::Layer;
use axes::Transform;
use document::{Document, primitive};
use materials::{Light, Materials, cached};
use meshes::{Geometry, Posing, linear_colour};
use rig::Armature;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    pub choice: Choice,
    /// No skins or animations: mobys are plain meshes in their rest pose.
    pub still: bool,
    pub bangles: Bangles,
}

/// A finished scene, and what went into it.
pub struct Scene {
    document: Document,
    /// A shell of the sky and a chunk's collision count as one each.
    pub objects: usize,
    /// What was left out because it is damaged, one line each.
    pub warnings: Vec<String>,
}

impl Scene {
    /// Fails when there is nothing to export, past a limit, or when cancelled.
    pub fn new(level: &Level, options: &Options, names: &ClassNames, progress: &Progress) -> Result<Self> {
        let mut exporter = Exporter::new(level, options, names);
        match options.choice.subject {
            Subject::Class(model) => exporter.add_class(model)?,
            _ => exporter.add_objects(progress)?,
        }
        if options.choice.takes(Layer::Sky) {
            exporter.add_sky()?;
        }
        exporter.add_liquids()?;
        for kind in [Kind::Collision, Kind::HeroCollision] {
            if options.choice.takes(Layer::of(kind)) {
                exporter.add_collision(kind)?;
            }
        }
        exporter.finish()
    }

    pub fn write_glb(self, out: &mut dyn Write) -> Result<()> {
        self.document.write(out)
    }

    pub fn animations(&self) -> usize {
        self.document.root.animations.len()
    }
}

/// What an object's node says about it.
#[derive(Serialize)]
struct Extras<'a> {
    kind: Kind,
    index: usize,
    class: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
}

/// Maps whose keys are `usize` go by a model's place in the level's models.
struct Exporter<'a> {
    level: &'a Level,
    choice: &'a Choice,
    options: &'a Options,
    names: &'a ClassNames,
    document: Document,
    materials: Materials,
    /// The scene's top nodes, one for each kind.
    groups: BTreeMap<String, Index<Node>>,
    geometry: HashMap<usize, Rc<[Geometry]>>,
    meshes: HashMap<usize, Index<json::Mesh>>,
    armatures: BTreeMap<usize, Option<Armature<'a>>>,
    outlines: HashMap<&'static str, Index<json::Mesh>>,
    surfaces: HashMap<Option<u8>, Index<json::Material>>,
    /// This limits the decoded frames of all sequences together.
    budget: Budget,
    warnings: Vec<String>,
}

impl<'a> Exporter<'a> {
    fn new(level: &'a Level, options: &'a Options, names: &'a ClassNames) -> Self {
        Self {
            level,
            choice: &options.choice,
            options,
            names,
            document: Document::default(),
            materials: Materials::default(),
            groups: BTreeMap::new(),
            geometry: HashMap::new(),
            meshes: HashMap::new(),
            armatures: BTreeMap::new(),
            outlines: HashMap::new(),
            surfaces: HashMap::new(),
            budget: Budget::default(),
            warnings: Vec::new(),
        }
    }

    fn add_objects(&mut self, progress: &Progress) -> Result<()> {
        let mut objects = self.choice.objects(self.level);
        objects.retain(|object| is_placed(object));
        progress.begin("Exporting", objects.len() as u64);
        for object in &objects {
            self.add_object(object, self.choice.layers.has(Layer::Lighting))?;
            progress.advance(1)?;
        }
        Ok(())
    }

    fn add_class(&mut self, model: usize) -> Result<()> {
        let lone = self.level.lone_instance(model).filter(|(object, _)| object.triangles > 0);
        let (object, _) = lone.with_context(|| format!("{} has no mesh", self.model_name(model)))?;
        // Light belongs to a place in the level, so a class has none to bake.
        self.add_object(&object, false)
    }

    fn group(&mut self, kind: &str) -> Result<Index<Node>> {
        Ok(cached!(self.groups, kind.to_owned(), self.document.node(None, kind.to_owned(), Transform::IDENTITY)?))
    }

    fn add_object(&mut self, object: &Object, bakes_light: bool) -> Result<()> {
        let (id, class_name) = (object.id, self.names.of(self.level.game(), object));
        let name = class_name.map_or(id.to_string(), |name| format!("{id} {name}"));
        let (transform, turn) = axes::split(axes::matrix(object.matrix));
        let group = self.group(&id.kind.to_string())?;
        let mut node = self.document.node(Some(group), name.clone(), transform)?;
        let extras = Extras { kind: id.kind, index: id.index, class: object.class, name: class_name };
        self.document.set_extras(node, &extras)?;
        if let Some(rotation) = turn {
            node = self.document.node(
                Some(node),
                format!("{name} shear"),
                Transform { rotation, ..Transform::IDENTITY },
            )?;
        }
        // What the game does not draw stays an empty node, unless it was asked for.
        let is_wanted = self.choice.layers.has(Layer::Unseen) || matches!(self.choice.subject, Subject::Objects(_));
        let has_mesh = object.triangles > 0 && (object.unseen.is_none() || is_wanted);
        let (Some(model), true) = (object.model, has_mesh) else {
            self.document.node_mut(node).mesh = self.outline(object)?;
            return Ok(());
        };
        self.prepare_armature(model);
        let mesh = if bakes_light {
            self.mesh(model, name.clone(), Some(object))?
        } else {
            let name = if id.kind == Kind::Tfrag { name.clone() } else { self.model_name(model) };
            cached!(self.meshes, model, self.mesh(model, name, None)?)
        };
        if let Some(Some(armature)) = self.armatures.get_mut(&model) {
            let skin = armature.instantiate(&mut self.document, node)?;
            node = self.document.node(Some(node), format!("{name} mesh"), Transform::IDENTITY)?;
            self.document.node_mut(node).skin = Some(skin);
        }
        self.document.node_mut(node).mesh = Some(mesh);
        Ok(())
    }

    fn prepare_armature(&mut self, model: usize) {
        let moves = !self.options.still && self.choice.layers.has(Layer::Poses);
        let Some(rig) = self.level.models[model].rig.as_ref() else { return };
        if moves && !self.armatures.contains_key(&model) {
            let name = self.model_name(model);
            let warn = |warning| self.warnings.push(format!("{name}: {warning}"));
            let armature = Armature::new(rig, &self.level.lumps, &self.budget, warn);
            self.armatures.insert(model, armature.filter(Armature::can_move));
        }
    }

    /// A model's mesh, perhaps with the lighting of one object baked in.
    fn mesh(&mut self, place: usize, name: String, lit: Option<&Object>) -> Result<Index<json::Mesh>> {
        let (level, model) = (self.level, &self.level.models[place]);
        let geometries = cached!(self.geometry, place, self.model_geometry(place, model)?);
        let mut primitives = Vec::with_capacity(geometries.iter().map(|geometry| geometry.parts.len()).sum());
        for geometry in geometries.iter() {
            let mut attributes = geometry.attributes.clone();
            if let Some(object) = lit {
                let colour = |vertex| linear_colour(level.vertex_colour(object, vertex), NEUTRAL.into(), 1.0);
                let colours: Vec<_> = geometry.vertices.iter().map(colour).collect();
                attributes.push(self.document.attribute(Semantic::Colors(0), &colours)?);
            }
            for &(material, indices) in &geometry.parts {
                let light = if lit.is_some() { Light::Baked } else { Light::Scene };
                let texture = level.texture_of(model, material.paint);
                let material = self.materials.get(&mut self.document, level, texture, material, light)?;
                primitives.push(primitive(Mode::Triangles, &attributes, Some(indices), Some(material)));
            }
        }
        Ok(self.document.mesh(name, primitives))
    }

    fn model_geometry(&mut self, place: usize, model: &Model) -> Result<Rc<[Geometry]>> {
        let posing = match self.armatures.get(&place) {
            Some(Some(armature)) => Posing::Skinned(armature.joint_count()),
            _ if self.choice.layers.has(Layer::Poses) => Posing::Posed(model.rest_skin()),
            _ => Posing::Posed(&[]),
        };
        let meshes = model.meshes(self.options.bangles).filter(|mesh| mesh.triangle_count() > 0);
        let geometry_of = |mesh| {
            let mut geometry = Geometry::new(&mut self.document, mesh, posing)?;
            // Only baking light needs them again, and they are larger than the file.
            if !self.choice.layers.has(Layer::Lighting) {
                geometry.vertices = Vec::new();
            }
            Ok(geometry)
        };
        meshes.map(geometry_of).collect()
    }

    /// A name such as "moby class 500 Crate".
    fn model_name(&self, model: usize) -> String {
        let Model { kind, class, .. } = self.level.models[model];
        let name = class.and_then(|class| self.names.get(self.level.game(), kind, class)).map(str::to_owned);
        let words = [Some(format!("{kind} class")), class.map(|class| class.to_string()), name];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    fn finish(mut self) -> Result<Scene> {
        ensure!(!self.groups.is_empty(), "there is nothing to export: the level has nothing of what was chosen");
        for (&model, armature) in &self.armatures {
            let name = self.model_name(model);
            if let Some(armature) = armature {
                armature.animate(&mut self.document, &name)?;
            }
        }
        let mut top: Vec<_> = self.groups.into_values().collect();
        top.sort();
        self.document.root.scene = Some(self.document.add(json!({ "name": self.level.name(), "nodes": top }))?);
        self.warnings.extend(
            self.level
                .ready_collision()
                .into_iter()
                .flat_map(|collision| crate::base::problem::warnings(&collision.problems)),
        );
        let objects = self.document.root.nodes.iter().filter(|node| node.extras.is_some()).count();
        Ok(Scene { document: self.document, objects, warnings: self.warnings })
    }
}
