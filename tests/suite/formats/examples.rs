//! The worked examples that the formats' descriptions give, and frames written out by hand from their rules.

use glam::{IVec3, Quat, Vec3, vec3};
use racview::Game;
use racview::internal::format::animation::{Sequence, SequenceSlot, Skeleton};
use racview::internal::format::bytes::{Bytes, LumpId};
use racview::internal::format::gameplay::records;
use racview::internal::format::{Decoder, collision, moby, occlusion, texture, wad};
use racview::internal::level::lighting::{Light, LightSet};
use racview::internal::level::{Kind, Level};
use racview_pack::Fields;

use super::{bytes_of, set};

fn lump(bytes: &[u8]) -> Bytes<'_> {
    Bytes::new(LumpId::CoreData, bytes)
}

pub fn stream(packets: &[u8]) -> Vec<u8> {
    [b"WAD", &(16 + packets.len() as u32).to_le_bytes()[..], &[0; 9], packets].concat()
}

#[test]
fn wad_vectors() {
    let letters = b"abcdefghijklmnopqrst";
    let far = [&b"\x01ABCD"[..], &b"\x20\xFF\0\0".repeat(57), b"\x12\x92\0?!"].concat();
    for (packets, plain) in [
        (b"\x01ABCD\xAD\0E".to_vec(), b"ABCDABCDABE".to_vec()),
        (b"\x11\x02\0xy\x2A\x04\0\x11\x01\0!".to_vec(), b"xyxyxyxyxyxyxy!".to_vec()),
        ([b"\0\x02", &letters[..], b"\x20\x01\x4C\0"].concat(), letters.repeat(3)[..54].to_vec()),
        (far, [&b"ABC"[..], &[b'D'; 16_417], b"ABCD?!"].concat()),
        ([&b"\x01ABCD\x12\0\0"[..], &[0xEE; 0x1FF8], b"\x11\x01\0-\x50\0"].concat(), b"ABCD-ABC".to_vec()),
        (b"\x01ABCD\x12\0\0\xEE".to_vec(), b"ABCD".to_vec()),
        (b"\x14abc\x48\0".to_vec(), b"abcabc".to_vec()),
        (Vec::new(), Vec::new()),
    ] {
        assert_eq!(wad::decompress(&stream(&packets)).unwrap(), plain);
    }
    for packets in [&b"\x01ABC"[..], b"\x01ABCD\x50\0", b"\x01ABCD\x20", b"\x01ABCD\x41\0", b"\x01ABCD\x12\0"] {
        assert!(wad::decompress(&stream(packets)).is_err(), "{packets:?}");
    }
}

#[test]
fn wad_matches_of_every_short_distance_and_length() {
    let start: Vec<u8> = (0..40).collect();
    for (distance, length) in (1..=40).flat_map(|distance| (3..=33).map(move |length| (distance, length))) {
        let packets = [&[0, 22], &start[..], &[0x20 + length - 2, (distance - 1) << 2, 0]].concat();
        let mut plain = start.clone();
        for _ in 0..length {
            plain.push(plain[plain.len() - usize::from(distance)]);
        }
        assert_eq!(wad::decompress(&stream(&packets)).unwrap(), plain);
    }
}

#[test]
fn pixel_and_palette_orders() {
    let places = [(4, 2), (8, 0), (0, 2), (0, 1), (5, 3), (0, 4), (9, 6), (15, 15), (31, 7)];
    for (width, stored) in
        [(32, [1, 2, 17, 64, 69, 144, 135, 479, 255]), (256, [1, 2, 17, 512, 517, 1040, 1031, 3615, 1599])]
    {
        let bytes: Vec<u8> = (0..16 * width).map(|at| (at % 251) as u8).collect();
        let pixels = texture::unswizzle(&bytes, width);
        assert_eq!(places.map(|(x, y)| pixels[y * width + x]), stored.map(|at: usize| bytes[at]));
        assert_eq!(texture::swizzle(&pixels, width), bytes);
    }
    assert_eq!([8, 23, 40, 255].map(texture::palette_position), [16, 15, 48, 255]);
}

#[test]
fn occlusion_grid_and_collision_vertex() {
    let mut block = bytes_of(&[0x20u16, 0, 2, 1, 3, 0, 5, 1, 5, 0, 10, 3, 1, 0xFFFF, 0, 0]);
    block.resize(0x20 + 2 * 0x80, 0);
    let grid = occlusion::Grid::read(lump(&block)).unwrap();
    assert_eq!([10, 11, 12].map(|x| grid.find(IVec3::new(x, 5, 2)).map(|cell| cell.mask)), [Some(1), None, Some(0)]);

    // One triangle in cell (10, 20, 5).
    let block =
        bytes_of(&[8u32, 0, 0x1_0005, 2, 0x1_0014, 16, 0x1_000A, 24 << 8 | 1, 0x1_0001, 0xFA00_83F0, 0x1F00_0000]);
    let collision = collision::read(lump(&block), &mut Decoder::new(Game::Rac1, &Default::default())).unwrap();
    assert_eq!((collision.faces[0].corners[0], collision.faces[0].surface), (vec3(41.0, 84.0, 20.5), 0x1F));
}

#[test]
fn vertex_lighting() {
    let lights = LightSet([
        Light { colour: vec3(1.0, 0.5, 0.25), back: 0.0, direction: vec3(0.0, 0.6, -0.8) },
        Light { colour: vec3(0.25, 0.25, 0.5), back: -0.5, direction: vec3(0.6, 0.0, 0.8) },
    ]);
    assert_eq!(lights.shade(racview::internal::format::tie::expand_colour(0x94A5), Vec3::Z, 255), [154, 103, 90, 128]);
}

#[test]
fn the_games_distances_for_details_and_for_drawing() {
    let mut level = super::small_level(1);
    level.tie_classes[0].lod_distances = [10.0, 20.0, 30.0];
    level.ties[0].fields = Fields::new().with(records::tie::DRAW_DISTANCE, 9000);
    level.moby_classes[0].lod_distance = Some(40);
    let loaded = super::sound(&level, Game::Rac1);
    let lods = |level: &Level, kind, depths: [f32; 3]| {
        depths.map(|depth| level.mesh_model(&level.of_kind(kind)[0]).unwrap().detail_rule.lod(depth, 2.0))
    };
    assert_eq!(lods(&loaded, Kind::Tfrag, [65.0, 66.0, 98.0]), [0, 1, 2]);
    assert_eq!(lods(&loaded, Kind::Tie, [20.0, 30.0, 31.0]), [0, 1, 2]);
    assert_eq!(lods(&loaded, Kind::Moby, [0.0, 42.0, 43.0]), [0, 0, 1]);
    assert_eq!(loaded.of_kind(Kind::Tie)[0].draw_distance, 720.0);
    level.moby_classes[0].fields = Fields::new().with(moby::header::LOW_JOINTS, 0);
    assert_eq!(
        lods(&super::sound(&level, Game::Rac1), Kind::Moby, [0.0, 42.0, 43.0]),
        [0; 3],
        "its low mesh is unposed"
    );
}

/// A class in the older form whose stored unit is one unit. Each joint has an inverse bind matrix, a rest translation
/// and a parent word.
fn skeleton(joints: &[([f32; 16], [f32; 3], u32)]) -> Skeleton {
    let mut class = vec![0; 0x50];
    class[8] = joints.len() as u8;
    set(&mut class, 0x14, [0x50, 0x50 + 0x40 * joints.len() as u32]);
    set(&mut class, 0x24, 1024.0f32);
    for joint in joints.iter() {
        class.extend(bytes_of(&joint.0));
    }
    for joint in joints.iter() {
        class.extend([bytes_of(&joint.1), bytes_of(&[joint.2])].concat());
    }
    Skeleton::read(Game::Rac2, lump(&class)).unwrap().unwrap()
}

/// With junk in the fourth word of each column, as retail has.
fn lowered(z: f32) -> [f32; 16] {
    [1., 0., 0., 831.39, 0., 1., 0., 1.6e29, 0., 0., 1., f32::NAN, 0., 0., -z, 0.]
}

/// A sequence with one frame for each rate, all with the same payload.
fn plain(rates: &[f32], joints: u16, scales: u16, payload: &[[i16; 4]]) -> Vec<u8> {
    let mut sequence = vec![0; 0x40];
    sequence[0x10] = rates.len() as u8;
    for (frame, &rate) in rates.iter().enumerate() {
        let (at, records) = (sequence.len() as u32, payload.len() as u16);
        set(&mut sequence, 0x1C + 4 * frame, at);
        let sizes = [0, records.div_ceil(2), 8 * joints, scales, 8 * (joints + scales), records - joints - scales];
        sequence.extend([bytes_of(&[rate]), bytes_of(&sizes), bytes_of(payload)].concat());
    }
    sequence
}

fn sequence<'a>(bytes: &'a [u8], skeleton: &'a Skeleton) -> Sequence<'a> {
    Sequence::read(lump(bytes), SequenceSlot { number: 0, start: 0, frames_base: 0 }, skeleton).unwrap().unwrap()
}

#[test]
fn plain_frames_pose_as_two_classes_of_rac1_do() {
    let bind = [0.5, 0., -0.866, 0., 0., 1., 0., 0., 0.866, 0., 0.5, 0., 0., 0., 0., 0.];
    let (turned, bytes) = (skeleton(&[(bind, [0.0; 3], 0)]), plain(&[0.125], 1, 0, &[[0, -6812, 0, 32051]]));
    let skin = turned.pose(&sequence(&bytes, &turned).key(0).unwrap()).unwrap().skin;
    assert!(skin[0].x_axis.abs_diff_eq([0.1046, 0.0, -0.9945].into(), 1e-3), "{skin:?}");

    let squashed =
        skeleton(&[(lowered(831.386), [0., 0., 831.386], 0), (lowered(27067.32), [0., 0., 21119.06], 0x7000_0000)]);
    let bytes = plain(&[0.5], 2, 1, &[[0, 0, 0, 32767], [0, 0, 0, 32767], [4096, 4096, 3286, 0], [0, 0, 21048, 1]]);
    let skin = squashed.pose(&sequence(&bytes, &squashed).key(0).unwrap()).unwrap().skin;
    assert!((skin[0].translation.z - 164.41).abs() < 0.02, "{skin:?}");
    assert!((skin[1].translation.z + 5187.94).abs() < 0.02, "{skin:?}");
}

#[test]
fn odd_rates() {
    let still = skeleton(&[(lowered(0.0), [0.0; 3], 0)]);
    let timing = |rates: &[f32], rate_override: f32| {
        let mut bytes = plain(rates, 1, 0, &[[0, 0, 0, 32767]]);
        set(&mut bytes, 0x18, rate_override);
        let sequence = sequence(&bytes, &still);
        assert!(sequence.sample(1e9).is_ok());
        (sequence.length(), sequence.loops())
    };
    assert_eq!([timing(&[0.5, 0.0], 0.0), timing(&[0.5, -1.0], 0.0)], [(2.0, false); 2]);
    assert_eq!([timing(&[f32::INFINITY, 0.25], 0.0), timing(&[f32::INFINITY], 0.0)], [(4.0, true), (0.0, true)]);
    assert_eq!([timing(&[0.5, 0.5], 0.125), timing(&[0.5, 0.5], f32::from_bits(0x140))], [(16.0, true), (4.0, true)]);
}

#[test]
fn a_packed_frame_with_every_rule() {
    let joints = skeleton(&[(lowered(0.0), [0.0; 3], 0), (lowered(0.0), [1.0, 2.0, 3.0], 0x7000_0000)]);
    let mut bytes = vec![0; 0x24];
    bytes[0x10] = 1;
    bytes[0x12] = 1;
    set(&mut bytes, 0x1C, 0xF000_0050u32);
    // The words start at 4, the bytes at 6 and the signs at 7. The bases' low bits are 0, 1, 2 and 3, 2, 0.
    bytes.extend(bytes_of(&[4u32 | 6 << 10 | 7 << 21]));
    bytes.extend(bytes_of(&[4000i16, 1001, -2002, 3, 6, 0, 0x0101]));
    bytes.extend(bytes_of(&[[4096i16, 4096, 4096, 0x8001u16 as i16], [10, 20, 30, 0]]));
    bytes.resize(0x50, 0);
    bytes.extend(bytes_of(&[6u32, (-300i32 as u32 & 0x3FF) | 511 << 10]));
    bytes.extend(
        [&(-9000i16).to_le_bytes()[..], &[-100i8 as u8, 0b10], &[0b11_10_01, 64, 0, 0x20], &[0b01_00_00, -5i8 as u8]]
            .concat(),
    );

    let sequence = sequence(&bytes, &joints);
    let key = sequence.key(0).unwrap();
    let turn = |x: f32, y: f32, z: f32, sign: f32| {
        Quat::from_xyzw(-x, -y, -z, sign * (32768f32.powi(2) - x * x - y * y - z * z).sqrt()).normalize()
    };
    assert!(key[0].rotation.abs_diff_eq(turn(4000.0, 601.0, -3202.0, 1.0), 1e-4), "{key:?}");
    assert!(key[1].rotation.abs_diff_eq(turn(-9000.0, 2050.0, 0.0, -1.0), 1e-4), "{key:?}");
    assert_eq!((key[1].scale, key[1].own_scale), (vec3(1.0625, 2.0, 1.0), Vec3::ONE));
    assert_eq!((key[0].translation, key[1].translation), (vec3(10.0, 20.0, 10.0), vec3(1.0, 2.0, 3.0)));
    assert_eq!(sequence.durations, [6.0]);
}
