//! The ray query, against trying every triangle.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec3, vec3};
use racview::Game;
use racview::internal::level::ray::{CollisionOptions, CollisionRays, Instructions, Ray, RayOptions, RayScene};
use racview::internal::level::{Bangles, Kind, Level};

use super::walls::{self, Hall};
use crate::common::levels;

/// By the triangle's plane and the side of each edge, which is not the method under test.
fn crossing(ray: Ray, [a, b, c]: [Vec3; 3]) -> Option<(f32, Vec3)> {
    let normal = (b - a).cross(c - a);
    let distance = normal.dot(a - ray.origin) / normal.dot(ray.direction);
    let point = ray.origin + ray.direction * distance;
    let weights = Vec3::from([(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).cross(point - from).dot(normal)));
    (distance >= 0.0 && weights.cmpge(Vec3::ZERO).all()).then(|| (distance, weights / weights.element_sum()))
}

fn nearest_by_trying_all(level: &Level, ray: Ray) -> Option<f32> {
    let mut distances = Vec::new();
    for (object, model) in level.scenery().iter().filter_map(|object| Some((object, level.mesh_model(object)?))) {
        for (material, corners) in model.meshes(Bangles::default()).flat_map(|mesh| mesh.triangles()) {
            let placed = corners.map(|corner| object.matrix.transform_point3(corner.posed(model.rest_skin())));
            let Some((distance, weights)) = crossing(ray, placed) else { continue };
            let uv = (0..3).map(|i| corners[i].uv * weights[i]).sum();
            let texel = level
                .texture_of(model, material.paint)
                .map(|texture| level.textures[texture].picture.texel(uv, material.clamp));
            distances.extend(texel.is_none_or(|texel| texel[3] >= 8).then_some(distance));
        }
    }
    distances.into_iter().reduce(f32::min)
}

#[test]
fn the_nearest_hit_is_the_one_that_trying_every_triangle_finds() {
    let (level, mut random) = (&levels()[4].0, fastrand::Rng::with_seed(1));
    let (scene, collision, mut kinds) = (RayScene::new(level), CollisionRays::new(level.collision()), Vec::new());
    let agree = |a: Option<f32>, b: Option<f32>| {
        a.is_some() == b.is_some() && a.zip(b).is_none_or(|(a, b)| (a - b).abs() < 0.01)
    };
    for object in level.scenery().iter().filter(|object| object.triangles > 0) {
        let mut spread = || Vec3::from([(); 3].map(|()| random.f32() - 0.5));
        let (origin, target) = (object.bounds.centre() + spread() * 20.0, object.bounds.centre() + spread());
        let ray = Ray::new(origin, (target - origin).normalize());
        let hit = scene.cast(level, ray, &RayOptions::default());
        assert!(agree(hit.map(|hit| hit.distance), nearest_by_trying_all(level, ray)), "{ray:?}: {hit:?}");
        kinds.extend(hit.map(|hit| level.objects[hit.object].id.kind));

        let faces = level.collision().faces().flat_map(|(_, face)| face.triangles());
        let expected = faces.filter_map(|corners| Some(crossing(ray, corners)?.0)).reduce(f32::min);
        assert!(agree(collision.cast(ray, &CollisionOptions::default()).map(|hit| hit.distance), expected), "{ray:?}");
    }
    assert!(Kind::SCENERY.iter().all(|kind| kinds.contains(kind)));
}

#[test]
fn a_ray_passes_cut_outs_and_hidden_objects_but_not_glass() {
    let level = walls::sound().load(Game::Rac3).unwrap();
    let scene = RayScene::new(&level);
    let ray = |hall: Hall, y| Ray::new(hall.centre() + vec3(-2.0, y, 0.0), Vec3::X * 3.0);
    let hit = |ray, options: &RayOptions| scene.cast(&level, ray, options).map(|hit| level.objects[hit.object].id);
    let plain = RayOptions::default();
    assert_eq!(hit(ray(Hall::Glass, 0.0), &plain), Some(Hall::Glass.shell()));
    assert_eq!(hit(ray(Hall::Grille, 0.3), &plain), Some(Hall::Grille.shell()));
    assert_eq!(hit(ray(Hall::Grille, -0.3), &plain), Some(Hall::Grille.statue()));
    let is_shown = |object: usize| level.objects[object].id != Hall::Solid.shell();
    assert_eq!(
        hit(ray(Hall::Solid, 0.0), &RayOptions { is_shown: Some(&is_shown), ..plain }),
        Some(Hall::Solid.statue())
    );

    let statue = scene.cast(&level, ray(Hall::Window, 0.0), &plain).unwrap();
    assert!((statue.distance - 5.3).abs() < 0.01);
    assert!(statue.normal.abs_diff_eq(Vec3::NEG_X, 1e-4));
    for useless in [
        Ray { max_distance: 5.0, ..ray(Hall::Window, 0.0) },
        Ray::new(Vec3::NAN, Vec3::X),
        Ray::new(Hall::Window.centre(), Vec3::ZERO),
    ] {
        assert_eq!(hit(useless, &plain), None);
    }
}

#[test]
fn a_posed_moby_is_hit_where_its_pose_puts_it() {
    let level = &levels()[1].0;
    let is_rigged =
        |object: &racview::internal::level::Object| level.mesh_model(object).is_some_and(|model| model.rig.is_some());
    let place = level.objects.iter().position(is_rigged).unwrap();
    let (object, scene) = (&level.objects[place], RayScene::new(level));
    let lift = Affine3A::from_translation(object.matrix.inverse().transform_vector3(Vec3::Z * 300.0));
    let skin: Vec<Affine3A> = level.mesh_model(object).unwrap().rest_skin().iter().map(|&joint| lift * joint).collect();
    let (skin_of, only_it) = (|other: usize| (other == place).then_some(&skin[..]), |other: usize| other == place);
    let at_rest = RayOptions { is_shown: Some(&only_it), ..RayOptions::default() };
    let ray = |height: f32| Ray::new(object.bounds.centre() + vec3(-9.0, 0.0, height), Vec3::X);
    let distance = |height, options| scene.cast(level, ray(height), &options).map(|hit| (hit.distance * 100.0).round());
    let posed = RayOptions { skin: Some(&skin_of), ..at_rest };
    assert!(distance(0.0, at_rest).is_some());
    assert_eq!(
        [distance(300.0, posed), distance(0.0, posed), distance(300.0, at_rest)],
        [distance(0.0, at_rest), None, None]
    );
}

/// Rays from around each object towards it.
fn rays_at_objects(level: &Level) -> Vec<Ray> {
    let mut random = fastrand::Rng::with_seed(2);
    let mut spread = || Vec3::from([(); 3].map(|()| random.f32() - 0.5));
    let centres = level.scenery().iter().filter(|object| object.triangles > 0).map(|object| object.bounds.centre());
    let ray = |centre: Vec3| {
        let origin = centre + spread() * 20.0;
        Ray::new(origin, centre + spread() - origin)
    };
    centres.flat_map(|centre| [centre; 20]).map(ray).collect()
}

/// All that a ray passes through, in the order in which it is reported.
fn contacts(scene: &RayScene, level: &Level, ray: Ray) -> Vec<(usize, u32)> {
    let mut contacts = Vec::new();
    scene.trace(
        level,
        ray,
        |_| true,
        |contact| {
            contacts.push((contact.object, contact.distance.to_bits()));
            false
        },
    );
    contacts
}

#[test]
fn the_oldest_instructions_and_the_newest_give_the_same_contacts_in_the_same_order() {
    let level = &levels()[4].0;
    let scenes = [Instructions::baseline(), Instructions::new()].map(|own| RayScene::with_instructions(level, own));
    for scene in &scenes {
        scene.prepare_for_many(level);
    }
    for ray in rays_at_objects(level) {
        assert_eq!(contacts(&scenes[0], level, ray), contacts(&scenes[1], level, ray), "{ray:?}");
    }
}

#[test]
fn the_tree_for_many_rays_gives_the_same_contacts() {
    let level = &levels()[4].0;
    let scenes = [RayScene::new(level), RayScene::new(level)];
    scenes[1].prepare_for_many(level);
    let mut count = 0;
    for ray in rays_at_objects(level) {
        let [few, many] = scenes.each_ref().map(|scene| BTreeSet::from_iter(contacts(scene, level, ray)));
        assert_eq!(few, many, "{ray:?}");
        count += few.len();
    }
    assert!(count > 100);
}

#[test]
fn a_ray_that_is_not_a_number_or_has_no_length_meets_nothing() {
    let level = &levels()[4].0;
    let (scene, sound) = (RayScene::new(level), rays_at_objects(level)[0]);
    let lengths = [f32::NAN, -1.0, 0.0].map(|max_distance| Ray { max_distance, ..sound });
    let origins = [f32::NAN, f32::INFINITY, f32::MAX].map(|x| Ray { origin: Vec3::splat(x), ..sound });
    for ray in lengths.into_iter().chain(origins) {
        assert_eq!(contacts(&scene, level, ray), [], "{ray:?}");
    }
}
