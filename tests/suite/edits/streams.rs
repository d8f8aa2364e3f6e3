//! Every stream that racview writes, through a decoder that is as strict as the game's.

use racview::internal::format::wad::check_for_the_game;
use racview_pack::wad::compress;

/// Panics wherever the game would trap or run on.
pub fn decode_strictly(stream: &[u8]) -> Vec<u8> {
    let packets = &stream[16..u32::from_le_bytes(stream[3..7].try_into().unwrap()) as usize];
    assert!(packets.first().is_none_or(|&first| first <= 0x11));
    let mut out: Vec<u8> = Vec::new();
    for block in packets.chunks(0x2000) {
        let (mut bytes, mut after_literals, mut has_ended) =
            (block.iter().map(|&byte| usize::from(byte)), false, false);
        while let Some(flag) = bytes.next() {
            let mut next = || bytes.next().expect("a packet crosses a block");
            let mut length = |mask: usize| if flag & mask == 0 { mask + next() } else { flag & mask };
            let (copied, distance, literals) = match flag {
                0..0x10 => (0, 0, length(0xF) + 3),
                0x10..0x40 => {
                    let count = length(if flag < 0x20 { 7 } else { 0x1F });
                    let word = next() | next() << 8;
                    match (flag, (flag & 8) * 0x800 + (word >> 2)) {
                        (0x20.., _) => (count + 2, 1 + (word >> 2), word & 3),
                        (0x11, 0) => (0, 0, word & 3),
                        (_, 0) => {
                            has_ended = true;
                            break;
                        }
                        (_, far) => (count + 2, 0x4000 + far, word & 3),
                    }
                }
                _ => ((flag >> 5) + 1, 1 + 8 * next() + (flag >> 2 & 7), flag & 3),
            };
            assert!(flag >= 0x10 || !after_literals, "a run follows literals");
            assert!(distance < 0x7FC0, "a match reaches back {distance:#X} bytes");
            for _ in 0..copied {
                out.push(out[out.len() - distance]);
            }
            for _ in 0..literals {
                out.push(next() as u8);
            }
            after_literals = literals > 0;
        }
        assert_eq!(has_ended, block.len() == 0x2000);
    }
    out
}

#[test]
fn streams_of_any_content_and_length_are_taken() {
    let mut random = fastrand::Rng::with_seed(3);
    let noise: Vec<u8> = (0..70_000).map(|_| random.u8(..)).collect();
    let mixed: Vec<u8> =
        (0..200_000).map(|i| if random.u8(..9) == 0 { random.u8(..) } else { noise[i % 0x9000] % 4 }).collect();
    let near_a_boundary = (7700..8200).map(|len| &noise[..len]);
    for data in near_a_boundary.chain([&[][..], &[1, 2], &noise, &mixed, &[0; 100_000]]) {
        let stream = compress(data);
        assert!(decode_strictly(&stream) == data, "{} bytes", data.len());
        assert!(check_for_the_game(&stream).is_ok(), "{} bytes", data.len());
    }
}

#[test]
fn a_match_reaches_back_no_further_than_in_streams_that_are_known_to_load() {
    let mut random = fastrand::Rng::with_seed(4);
    let noise: Vec<u8> = (0..0x9000).map(|_| random.u8(..)).collect();
    for (period, is_matched) in [(0x7FBF, true), (0x7FC0, false), (0x9000, false)] {
        let data = noise[..period].repeat(2);
        let stream = compress(&data);
        assert!(decode_strictly(&stream) == data);
        assert_eq!(stream.len() < data.len(), is_matched, "{period:#X}");
    }
}

#[test]
fn what_would_hang_the_game_is_refused() {
    for packets in [&[1, 9, 9, 9, 9, 1, 9, 9, 9, 9][..], &[1, 9, 9, 9, 9, 0x12, 0, 0], &[0x15, 9, 9, 9, 9]] {
        let stream = [&b"WAD"[..], &(16 + packets.len() as u32).to_le_bytes(), &[0; 9], packets].concat();
        assert!(check_for_the_game(&stream).is_err(), "{packets:?}");
    }
}
