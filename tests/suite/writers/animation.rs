//! Skeletons, and plain, packed and streamed sequences.

use glam::{Affine3A, Quat, Vec3};
use racview_pack::{self, Frame, Joint, Mesh, MobyClass, Sequence};

use super::{for_all_games, load, point};

#[test]
fn every_form_of_sequence_gives_its_keys_back() {
    for_all_games(16, |game, rng| {
        let mut class = MobyClass::new([0, 77][rng.usize(..2)], Mesh::cuboid(Vec3::ZERO, Vec3::ONE, 0));
        class.older_form = rng.u8(..3) == 0;
        for index in 0..rng.usize(1..20) {
            let bind = Affine3A::from_rotation_translation(Quat::from_scaled_axis(point(rng, 1.0)), point(rng, 2.0));
            class.joints.push(Joint { parent: (index > 0 && rng.u8(..9) > 0).then(|| rng.usize(..index)), bind });
        }
        // How far each joint moves decides which stream holds it.
        let motions: Vec<_> =
            class.joints.iter().map(|_| ([0.0, 0.01, 0.05, 0.3][rng.usize(..4)], rng.u8(..4))).collect();
        for packed in [false, true] {
            let mut frames = Vec::new();
            for _ in 0..rng.usize(1..9) {
                let mut key = class.rest_key();
                for (joint, &(reach, kind)) in key.iter_mut().zip(&motions) {
                    joint.rotation *= Quat::from_scaled_axis(point(rng, reach));
                    match kind {
                        0 => joint.translation += point(rng, reach),
                        1 => joint.scale += point(rng, reach),
                        2 => joint.own_scale += point(rng, reach),
                        _ => {}
                    }
                }
                frames.push(Frame { ticks: rng.u16(1..9), key });
            }
            class.sequences.extend([Sequence { frames, packed }, Sequence::default()]);
        }
        let level = load(&racview_pack::Level { moby_classes: vec![class.clone()], ..Default::default() }, game);
        let rig = level.models[0].rig.as_ref().unwrap();
        assert_eq!(rig.sequences.iter().map(|slot| slot.number).collect::<Vec<_>>(), [0, 2]);
        let bind_pose = rig.skeleton.pose(&class.rest_key()).unwrap();
        assert!(bind_pose.skin.iter().all(|matrix| matrix.abs_diff_eq(Affine3A::IDENTITY, 1e-3)));
        for number in [0, 2] {
            let (sequence, frames) = (rig.sequence(&level.lumps, number).unwrap(), &class.sequences[number].frames);
            assert_eq!(sequence.durations.len(), frames.len());
            for (index, frame) in frames.iter().enumerate() {
                assert!((sequence.durations[index] - f32::from(frame.ticks)).abs() < 1e-4);
                for (before, after) in frame.key.iter().zip(sequence.key(index).unwrap()) {
                    assert!(before.rotation.dot(after.rotation).abs() > 0.9998, "{game} {before:?} {after:?}");
                    let vectors = [before, &after].map(|key| [key.translation, key.scale, key.own_scale]);
                    assert!(
                        vectors[0].iter().zip(vectors[1]).all(|(a, b)| a.abs_diff_eq(b, 2e-3)),
                        "{game} {vectors:?}"
                    );
                }
            }
        }
    });
}
