//! The one ray query, for picking, measuring, the audit and the baker: a tree for each model, under one for the level.

mod collision;
mod facets;
mod tree;

use glam::{Affine3A, Vec2, Vec3};
use rayon::prelude::*;

use super::{Bangles, Level, Object, Shape};
use crate::format::material::Material;
use crate::limits;
pub use collision::{CollisionHit, CollisionOptions, CollisionRays};
use facets::{Facet, ModelFacets, Opacity};
use tree::{MISS, Tree, TreeRay};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub origin: Vec3,
    /// Of any length; distances are in world units.
    pub direction: Vec3,
    pub max_distance: f32,
}

impl Ray {
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction, max_distance: f32::INFINITY }
    }

    /// A ray with no usable origin or direction hits nothing.
    #[inline]
    fn for_tree(self) -> Option<TreeRay> {
        let direction = self.direction.try_normalize().filter(|_| self.origin.is_finite())?;
        Some(TreeRay::new(self.origin.into(), direction.into(), 0.0, self.max_distance))
    }
}

/// An object's skinning matrices, if it is not in its rest pose. None at all is the bind pose.
pub type SkinOf<'a> = &'a dyn Fn(usize) -> Option<&'a [Affine3A]>;

/// Objects are named by their place in the level's objects.
#[derive(Clone, Copy, Default)]
pub struct RayOptions<'a> {
    /// Rays pass through the objects for which this is false.
    pub is_shown: Option<&'a dyn Fn(usize) -> bool>,
    pub bangles: Bangles,
    pub skin: Option<SkinOf<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// Its place in the level's objects.
    pub object: usize,
    pub distance: f32,
    pub position: Vec3,
    /// Of the triangle, on the side that the ray came from.
    pub normal: Vec3,
    pub uv: Vec2,
    pub material: Material,
    /// Its place in the level's textures.
    pub texture: Option<usize>,
}

/// A ray meeting a texel that is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    pub object: usize,
    pub distance: f32,
    /// Nothing shows through it.
    pub is_solid: bool,
    /// The ray came from the side that the vertex normals point away from. False where they do not tell.
    pub is_back: bool,
}

#[derive(Clone, Copy)]
struct Instance {
    object: usize,
    model: usize,
    model_from_world: Affine3A,
}

impl Instance {
    /// An object that has collapsed to no volume has no inverse, and is left out.
    fn new(place: usize, object: &Object) -> Option<Self> {
        let model = object.model.filter(|_| object.shape == Shape::Mesh)?;
        let model_from_world = object.matrix.inverse();
        let is_usable = model_from_world.is_finite() && limits::is_sane(model_from_world.transform_vector3(Vec3::ONE));
        is_usable.then_some(Self { object: place, model, model_from_world })
    }
}

/// A level's scenery, ready for rays. Every query takes the level that it was made from.
pub struct RayScene {
    models: Vec<ModelFacets>,
    instances: Tree<Instance>,
}

impl RayScene {
    pub fn new(level: &Level) -> Self {
        let models: Vec<_> = level.models.par_iter().map(|model| ModelFacets::new(level, model)).collect();
        let instances = level.scenery().iter().enumerate().filter_map(|(place, object)| {
            let instance = Instance::new(place, object)?;
            Some((models[instance.model].tree.bounds.transformed(object.matrix), instance))
        });
        Self { instances: Tree::new(instances), models }
    }

    /// The nearest thing that is drawn along a ray. It passes through cut-out texels, but not through glass.
    pub fn cast(&self, level: &Level, ray: Ray, options: &RayOptions) -> Option<Hit> {
        let mut ray = ray.for_tree()?;
        let (origin, direction) = (Vec3::from(ray.origin), Vec3::from(ray.direction));
        let is_shown = |instance: &Instance| options.is_shown.is_none_or(|is_shown| is_shown(instance.object));
        let skin_of =
            |instance: &Instance| options.skin.filter(|_| level.models[instance.model].rig.is_some())?(instance.object);
        let mut nearest = None;
        let mut test = |object: usize, local: &TreeRay, facet: &Facet| {
            let crossing = facet.triangle.cross(local).filter(|_| facet.is_shown(options.bangles));
            let Some((distance, weights)) = crossing.filter(|&(_, at)| facet.opacity(level, at) != Opacity::CutOut)
            else {
                return MISS;
            };
            nearest = Some(Hit {
                object,
                distance,
                position: origin + direction * distance,
                normal: facet.triangle.normal_facing(&level.objects[object].matrix, direction),
                uv: facet.uv(weights),
                material: facet.material,
                texture: facet.texture.map(|texture| texture as usize),
            });
            distance
        };
        let at_rest = |instance: &Instance| is_shown(instance) && skin_of(instance).is_none();
        ray.tmax = ray.tmax.min(self.walk(ray, at_rest, &mut test));

        // A pose can leave the boxes in the trees, so posed objects are tried one by one.
        for instance in self.instances.items().iter().filter(|instance| options.skin.is_some() && is_shown(instance)) {
            let Some(skin) = skin_of(instance) else { continue };
            let mut local = tree::transformed(&ray, &instance.model_from_world);
            if tree::padded(self.models[instance.model].posed_bounds(skin)).intersect_ray(&local) < local.tmax {
                for (_, facet) in facets::posed(level, &level.models[instance.model], skin) {
                    local.tmax = local.tmax.min(test(instance.object, &local, &facet));
                }
                ray.tmax = local.tmax;
            }
        }
        nearest
    }

    /// Reports what a ray meets among the `wanted` objects, at rest, until `stops` says that a contact ends the ray.
    /// Contacts come in no exact order, so some can lie beyond the end, which is returned (infinite if there is none).
    pub fn trace(
        &self,
        level: &Level,
        ray: Ray,
        wanted: impl Fn(usize) -> bool,
        mut stops: impl FnMut(Contact) -> bool,
    ) -> f32 {
        let Some(ray) = ray.for_tree() else { return MISS };
        let test = |object: usize, local: &TreeRay, facet: &Facet| match facet.triangle.cross(local) {
            Some((distance, weights)) if facet.is_shown(Bangles::default()) => {
                let opacity = facet.opacity(level, weights);
                let contact = Contact {
                    object,
                    distance,
                    is_solid: opacity == Opacity::Solid,
                    is_back: facet.is_met_from_behind(local),
                };
                if opacity != Opacity::CutOut && stops(contact) { distance } else { MISS }
            }
            _ => MISS,
        };
        self.walk(ray, |instance| wanted(instance.object), test)
    }

    /// A point on an object's surface to aim at, chosen at random.
    pub fn point_on(&self, object: &Object, random: &mut fastrand::Rng) -> Option<Vec3> {
        let facet = random.choice(self.models[object.model?].tree.items())?;
        let (a, b) = (random.f32(), random.f32());
        let weights = Vec3::new(a.min(b), (a - b).abs(), 1.0 - a.max(b));
        Some(object.matrix.transform_point3(facet.triangle.point(weights)))
    }

    #[inline]
    fn walk(
        &self,
        ray: TreeRay,
        wanted: impl Fn(&Instance) -> bool,
        mut test: impl FnMut(usize, &TreeRay, &Facet) -> f32,
    ) -> f32 {
        self.instances.walk(ray, |ray, instance| {
            if !wanted(instance) {
                return MISS;
            }
            let local = tree::transformed(ray, &instance.model_from_world);
            self.models[instance.model].tree.walk(local, |local, facet| test(instance.object, local, facet))
        })
    }
}
