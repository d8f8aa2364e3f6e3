//! The one ray query, for picking, measuring, the audit and the baker: a tree for each model, under one for the level.

mod collision;
mod facets;
mod lanes;
mod tree;
mod triangles;

use fearless_simd::dispatch;
use glam::{Affine3A, Vec2, Vec3};
use rayon::prelude::*;
use std::sync::OnceLock;

use super::{Bangles, Level, Object, Shape};
use crate::base::limits;
use crate::format::material::Material;
pub use collision::{CollisionHit, CollisionOptions, CollisionRays};
use facets::{Facet, ModelFacets, Opacity};
use tree::{DONE, MISS, Tree, TreeRay};
use triangles::Triangle;

/// A set of vector instructions. `new` gives the best that this processor has.
pub type Instructions = fearless_simd::Level;

/// A level with more packets of triangles than this gets no tree over them all. A large one has about 150,000.
const MAX_PLACED_PACKETS: u64 = 1_500_000;

/// A line in world space that runs one way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// It may have any length, since distances are in world units.
    pub direction: Vec3,
    /// Where it ends.
    pub max_distance: f32,
}

impl Ray {
    /// A ray with no end.
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction, max_distance: f32::INFINITY }
    }

    /// The straight line from one point to another.
    pub fn between(from: Vec3, to: Vec3) -> Self {
        Self { origin: from, direction: to - from, max_distance: from.distance(to) }
    }

    /// How far along it meets a triangle, from either side.
    pub fn distance_to(self, corners: [Vec3; 3]) -> Option<f32> {
        Some(Triangle::new(corners).cross(&self.for_tree(Instructions::new())?)?.0)
    }

    /// A ray with no usable origin or direction hits nothing.
    #[inline]
    fn for_tree(self, instructions: Instructions) -> Option<TreeRay> {
        if !self.origin.is_finite() {
            return None;
        }
        let direction = self.direction.try_normalize()?.into();
        Some(TreeRay { origin: self.origin.into(), direction, max_distance: self.max_distance, instructions })
    }
}

/// An object's skinning matrices, if it is not in its rest pose. None at all is the bind pose.
pub type SkinOf<'a> = &'a dyn Fn(usize) -> Option<&'a [Affine3A]>;

/// What a ray can meet, and in which pose. Objects are named by their ordinals.
#[derive(Clone, Copy, Default)]
pub struct RayOptions<'a> {
    /// Rays pass through the objects for which this is false.
    pub is_shown: Option<&'a dyn Fn(usize) -> bool>,
    pub bangles: Bangles,
    pub skin: Option<SkinOf<'a>>,
    /// An object's matrix, if it is not where the disc puts it.
    pub moved: Option<&'a dyn Fn(usize) -> Option<Affine3A>>,
}

/// Where a ray meets what is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The ordinal of the object that was met.
    pub object: usize,
    pub distance: f32,
    pub position: Vec3,
    /// The triangle's normal, on the side that the ray came from.
    pub normal: Vec3,
    /// The triangle's corners, in world space.
    pub triangle: [Vec3; 3],
    pub uv: Vec2,
    pub material: Material,
    /// The texture's place in the level's textures.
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

/// Surfaces this close along a ray count as lying on one another.
pub const SAME_DEPTH: f32 = 0.004;

/// Something solid that a ray meets.
pub struct Obstacle {
    pub object: usize,
    /// The triangle that was met, in world space, if all of it is solid.
    pub solid_triangle: Option<[Vec3; 3]>,
}

#[derive(Clone, Copy)]
struct Instance {
    object: usize,
    model: usize,
    model_from_world: Affine3A,
}

impl Instance {
    /// An object that has collapsed to no volume has no inverse, and is left out.
    fn new(ordinal: usize, object: &Object) -> Option<Self> {
        if object.shape != Shape::Mesh {
            return None;
        }
        let model = object.model?;
        let model_from_world = object.matrix.inverse();
        let is_usable = model_from_world.is_finite() && limits::is_sane(model_from_world.transform_vector3(Vec3::ONE));
        is_usable.then_some(Self { object: ordinal, model, model_from_world })
    }
}

/// One packet of one object's triangles.
#[derive(Clone, Copy)]
struct PlacedPacket {
    instance: u32,
    packet: u32,
}

/// A level's scenery, ready for rays. Every query takes the level that it was made from.
pub struct RayScene {
    /// Each is built when a ray first reaches it, so that a few rays cost little.
    models: Vec<OnceLock<ModelFacets>>,
    instances: Tree<Instance>,
    /// Each piece of scenery's place among the items of that tree.
    places: Vec<Option<u32>>,
    /// Objects overlap, so one tree over all of their packets is quicker to walk. It pays only for very many rays.
    packets: OnceLock<Option<Tree<PlacedPacket>>>,
    instructions: Instructions,
}

impl RayScene {
    /// Builds only the tree over the objects, which is quick.
    pub fn new(level: &Level) -> Self {
        Self::with_instructions(level, Instructions::new())
    }

    /// The same, with instructions of one's choice. They change the speed, and never a result.
    pub fn with_instructions(level: &Level, instructions: Instructions) -> Self {
        let bounds: Vec<_> = level.models.iter().map(facets::rest_bounds).collect();
        let instances = level.scenery().iter().enumerate().filter_map(|(ordinal, object)| {
            let instance = Instance::new(ordinal, object)?;
            Some((bounds[instance.model].transformed(object.matrix), instance))
        });
        let instances = Tree::new(instances);
        let mut places = vec![None; level.scenery().len()];
        for (place, instance) in (0..).zip(instances.items()) {
            places[instance.object] = Some(place);
        }
        Self {
            instances,
            places,
            models: bounds.iter().map(|_| OnceLock::new()).collect(),
            packets: OnceLock::new(),
            instructions,
        }
    }

    /// The models that rays can meet. Each needs a tree, which the first ray to meet it would otherwise build.
    pub fn placed_models(&self) -> Vec<usize> {
        let models: std::collections::BTreeSet<usize> =
            self.instances.items().iter().map(|instance| instance.model).collect();
        models.into_iter().collect()
    }

    pub fn prepare_model(&self, level: &Level, model: usize) {
        self.model(level, model);
    }

    /// Builds every tree, and what makes [`Self::trace`] and [`Self::obstacle`] quicker, which is worth it for millions of rays.
    pub fn prepare_for_many(&self, level: &Level) {
        self.placed_models().par_iter().for_each(|&model| self.prepare_model(level, model));
        self.packets.get_or_init(|| {
            let instances = self.instances.items();
            let count = instances.iter().map(|instance| self.model(level, instance.model).tree.packets().len() as u64);
            if count.sum::<u64>() > MAX_PLACED_PACKETS {
                return None;
            }
            Some(Tree::new((0..).zip(instances).flat_map(|(number, instance)| {
                let tree = &self.model(level, instance.model).tree;
                let matrix = &level.objects[instance.object].matrix;
                (0..).zip(tree.packets()).map(move |(index, packet)| {
                    (tree.bounds_of(packet, matrix), PlacedPacket { instance: number, packet: index })
                })
            })))
        });
    }

    fn instance_of(&self, object: usize) -> Option<&Instance> {
        Some(&self.instances.items()[self.places[object]? as usize])
    }

    #[inline]
    fn model(&self, level: &Level, model: usize) -> &ModelFacets {
        self.models[model].get_or_init(|| ModelFacets::new(level, &level.models[model]))
    }

    /// The nearest thing that is drawn along a ray. It passes through cut-out texels, but not through glass.
    pub fn cast(&self, level: &Level, ray: Ray, options: &RayOptions) -> Option<Hit> {
        let mut ray = ray.for_tree(self.instructions)?;
        let (origin, direction) = (Vec3::from(ray.origin), Vec3::from(ray.direction));
        let is_shown = |instance: &Instance| options.is_shown.is_none_or(|is_shown| is_shown(instance.object));
        let skin_of = |instance: &Instance| {
            let has_joints = level.models[instance.model].rig.is_some();
            if has_joints { options.skin?(instance.object) } else { None }
        };
        let moved = |object: usize| options.moved?(object);
        let mut nearest = None;
        let mut test = |object: usize, local: &TreeRay, facet: &Facet| {
            let Some((distance, weights)) = facet.triangle.cross(local) else { return MISS };
            if !facet.is_shown(options.bangles) || facet.opacity(level, weights) == Opacity::CutOut {
                return MISS;
            }
            let matrix = moved(object).unwrap_or(level.objects[object].matrix);
            nearest = Some(Hit {
                triangle: facet.triangle.corners().map(|corner| matrix.transform_point3(corner)),
                object,
                distance,
                position: origin + direction * distance,
                normal: facet.triangle.normal_facing(&matrix, direction),
                uv: facet.uv(weights),
                material: facet.material,
                texture: facet.texture.map(|texture| texture as usize),
            });
            distance
        };
        let at_rest =
            |instance: &Instance| is_shown(instance) && skin_of(instance).is_none() && moved(instance.object).is_none();
        ray.max_distance = ray.max_distance.min(self.walk_objects(level, ray, &at_rest, &mut test));

        // A pose or a move can leave the boxes in the trees, so those objects are tried one by one.
        if options.skin.is_none() && options.moved.is_none() {
            return nearest;
        }
        for instance in self.instances.items() {
            let (skin, matrix) = (skin_of(instance), moved(instance.object));
            if (skin.is_none() && matrix.is_none()) || !is_shown(instance) {
                continue;
            }
            let model_from_world = matrix.map_or(instance.model_from_world, |matrix| matrix.inverse());
            if !model_from_world.is_finite() {
                continue;
            }
            let (model, mut local) = (self.model(level, instance.model), ray.transformed(&model_from_world));
            match skin {
                None => {
                    let end = model.tree.walk(local, &mut |local, facet| test(instance.object, local, facet));
                    local.max_distance = local.max_distance.min(end);
                }
                Some(skin) if local.meets(model.posed_bounds(skin)) => {
                    for facet in facets::posed(level, &level.models[instance.model], skin) {
                        local.max_distance = local.max_distance.min(test(instance.object, &local, &facet));
                    }
                }
                Some(_) => {}
            }
            ray.max_distance = local.max_distance;
        }
        nearest
    }

    /// Reports what a ray meets among the `wanted` objects, at rest, until `stops` says that a contact ends the ray.
    /// Contacts come in no exact order, so some can lie beyond the end, which is returned (infinite if there is none).
    /// All that lie within [`SAME_DEPTH`] of it are reported.
    pub fn trace(
        &self,
        level: &Level,
        ray: Ray,
        wanted: impl Fn(usize) -> bool,
        mut stops: impl FnMut(Contact) -> bool,
    ) -> f32 {
        let Some(ray) = ray.for_tree(self.instructions) else { return MISS };
        let test = |object: usize, local: &TreeRay, facet: &Facet| match facet.triangle.cross(local) {
            Some((distance, weights)) if facet.is_shown(Bangles::default()) => {
                let opacity = facet.opacity(level, weights);
                let contact = Contact {
                    object,
                    distance,
                    is_solid: opacity == Opacity::Solid,
                    is_back: facet.is_met_from_behind(local),
                };
                if opacity != Opacity::CutOut && stops(contact) { distance + SAME_DEPTH } else { MISS }
            }
            _ => MISS,
        };
        self.walk(level, ray, wanted, test) - SAME_DEPTH
    }

    /// Any solid texel of a `wanted` object along a ray, which is quicker to find than the nearest.
    pub fn obstacle(&self, level: &Level, ray: Ray, wanted: impl Fn(usize) -> bool) -> Option<Obstacle> {
        let mut found = None;
        let test = |object: usize, local: &TreeRay, facet: &Facet| match facet.triangle.cross(local) {
            Some((_, weights))
                if facet.is_shown(Bangles::default()) && facet.opacity(level, weights) == Opacity::Solid =>
            {
                let matrix = level.objects[object].matrix;
                let corners = facet.triangle.corners().map(|corner| matrix.transform_point3(corner));
                found = Some(Obstacle { object, solid_triangle: facet.is_all_solid().then_some(corners) });
                DONE
            }
            _ => MISS,
        };
        self.walk(level, ray.for_tree(self.instructions)?, wanted, test);
        found
    }

    /// The objects whose boxes hold a point.
    pub fn around(&self, level: &Level, point: Vec3) -> Vec<usize> {
        let mut objects = Vec::new();
        let ray = Ray { max_distance: SAME_DEPTH, ..Ray::new(point, Vec3::ONE) };
        if let Some(ray) = ray.for_tree(self.instructions) {
            self.instances.walk(ray, &mut |_, instance| {
                if level.objects[instance.object].bounds.contains(point) {
                    objects.push(instance.object);
                }
                MISS
            });
        }
        objects
    }

    /// For each direction, whether the first solid face of one object is met from behind. Other objects are ignored.
    pub fn sides_met(&self, level: &Level, object: usize, origin: Vec3, directions: &[Vec3]) -> Vec<Option<bool>> {
        let Some(instance) = self.instance_of(object) else { return Vec::new() };
        let tree = &self.model(level, instance.model).tree;
        let side = |&direction: &Vec3| {
            let mut is_back = None;
            let local =
                Ray::new(origin, direction).for_tree(self.instructions)?.transformed(&instance.model_from_world);
            tree.walk(local, &mut |local, facet| match facet.triangle.cross(local) {
                Some((distance, weights)) if facet.opacity(level, weights) == Opacity::Solid => {
                    is_back = Some(facet.is_met_from_behind(local));
                    distance
                }
                _ => MISS,
            });
            is_back
        };
        directions.iter().map(side).collect()
    }

    /// How far along a ray one object is first drawn. Other objects are ignored.
    pub fn distance_to(&self, level: &Level, object: usize, ray: Ray) -> Option<f32> {
        let instance = self.instance_of(object)?;
        let local = ray.for_tree(self.instructions)?.transformed(&instance.model_from_world);
        let distance =
            self.model(level, instance.model).tree.walk(local, &mut |local, facet| match facet.triangle.cross(local) {
                Some((distance, weights)) if facet.opacity(level, weights) != Opacity::CutOut => distance,
                _ => MISS,
            });
        (distance != MISS).then_some(distance)
    }

    /// A point on an object's surface to aim at, chosen at random. `None` if that texel is cut out.
    pub fn point_on(&self, level: &Level, object: &Object, random: &mut fastrand::Rng) -> Option<Vec3> {
        Some(object.matrix.transform_point3(self.model(level, object.model?).point_at(level, random.f32(), random)?))
    }

    /// Up to `count` points that are spread evenly over what is drawn of a model, in its own space and in no order.
    pub fn points_of(&self, level: &Level, model: usize, count: u16, random: &mut fastrand::Rng) -> Vec<Vec3> {
        const GOLDEN_STEP: f64 = 0.618_033_988_749_895;
        let (facets, first) = (self.model(level, model), random.f64());
        let shares = (0..count).map(|number| (first + f64::from(number) * GOLDEN_STEP).fract() as f32);
        shares.filter_map(|share| facets.point_at(level, share, random)).collect()
    }

    /// Tests the facets of the `wanted` objects that a ray crosses, with the quickest tree that has been built.
    #[inline]
    fn walk(
        &self,
        level: &Level,
        ray: TreeRay,
        wanted: impl Fn(usize) -> bool,
        mut test: impl FnMut(usize, &TreeRay, &Facet) -> f32,
    ) -> f32 {
        let Some(Some(packets)) = self.packets.get() else {
            return self.walk_objects(level, ray, &|instance| wanted(instance.object), &mut test);
        };
        let mut test =
            |object, local: &TreeRay, facet: &Facet| if wanted(object) { test(object, local, facet) } else { MISS };
        self.walk_packets(level, packets, ray, &mut test)
    }

    fn walk_objects(&self, level: &Level, ray: TreeRay, wanted: &dyn Fn(&Instance) -> bool, test: FacetTest) -> f32 {
        self.instances.walk(ray, &mut |ray, instance| {
            if !wanted(instance) {
                return MISS;
            }
            let local = ray.transformed(&instance.model_from_world);
            self.model(level, instance.model).tree.walk(local, &mut |local, facet| test(instance.object, local, facet))
        })
    }

    fn walk_packets(&self, level: &Level, packets: &Tree<PlacedPacket>, ray: TreeRay, test: FacetTest) -> f32 {
        dispatch!(ray.instructions, simd => packets.walk_with(
            simd,
            ray,
            #[inline(always)]
            |ray, placed| {
                let instance = &self.instances.items()[placed.instance as usize];
                let tree = &self.model(level, instance.model).tree;
                let (local, packet) = (ray.transformed(&instance.model_from_world), &tree.packets()[placed.packet as usize]);
                tree.visit_packet(simd, local, packet, |local, facet| test(instance.object, local, facet))
            },
        ))
    }
}

/// Takes an object, a ray in its model's space and one of its facets, and returns the distance at which the ray stops.
type FacetTest<'a> = &'a mut dyn FnMut(usize, &TreeRay, &Facet) -> f32;
