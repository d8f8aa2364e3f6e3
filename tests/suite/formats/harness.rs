//! Three ways to feed bytes to the parsers, which between them reach all. The fuzz targets and the seeded corruption
//! tests share them. Each panics if bad input gets through, and otherwise tells whether the input decoded.

use std::io::{Read, Write};
use std::sync::LazyLock;

use racview::internal::base::limits::{self, Budget};
use racview::internal::disc::image::{Image, SECTOR};
use racview::internal::disc::lumps::{Lump, Lumps};
use racview::internal::disc::{ClassKind, Hints, Source};
use racview::internal::format::bytes::{Bytes, GlobalPart, LumpId};
use racview::internal::format::core_index::{CoreIndex, header};
use racview::internal::format::mesh::Mesh;
use racview::internal::format::texture::Picture;
use racview::internal::format::{Decoder, collision, moby, occlusion, sky, tfrag, wad};
use racview::internal::level::{Bangles, Kind, Level, Lighting};
use racview::internal::tools::verify::{Tally, verify};
use racview::{Game, OutsideRule};

const DISCS: [&[u8]; 4] = [
    include_bytes!("../../discs/rac1.iso.gz"),
    include_bytes!("../../discs/rac2.iso.gz"),
    include_bytes!("../../discs/rac3.iso.gz"),
    include_bytes!("../../discs/rac4.iso.gz"),
];
const CONTAINERS: [&[u8]; 7] = [
    include_bytes!("../../containers/v1.cso"),
    include_bytes!("../../containers/v2.cso"),
    include_bytes!("../../containers/lz4.zso"),
    include_bytes!("../../containers/cd.chd"),
    include_bytes!("../../containers/dvd.chd"),
    include_bytes!("../../containers/map.zip"),
    include_bytes!("../../containers/map.wad.gz"),
];

fn disc(game: Game) -> Source {
    Source::from_image(Image::from_bytes(game.pick(DISCS).to_vec()), Hints::default()).unwrap()
}

fn assert_mesh_is_drawable(mesh: &Mesh) {
    assert!(mesh.vertices.iter().all(|vertex| vertex.position.is_finite() && vertex.normal.is_finite()));
    assert!(mesh.triangles().all(|(_, corners)| corners.iter().all(|corner| corner.uv.is_finite())));
}

/// What the renderer, the camera and the audit rely on.
pub fn assert_drawable(level: &Level) {
    for shell in &level.sky {
        assert_mesh_is_drawable(&shell.mesh);
    }
    for model in &level.models {
        for mesh in model.lods.iter().chain(model.meshes(Bangles::All)).chain([&model.metal]) {
            assert_mesh_is_drawable(mesh);
        }
        assert!(model.rest_skin().iter().all(|matrix| matrix.is_finite()));
        assert!(model.textures.iter().flatten().all(|&texture| texture < level.textures.len()));
        for (rig, slot) in model.rig.iter().flat_map(|rig| rig.sequences.iter().take(4).map(move |slot| (rig, slot))) {
            let pose = rig.pose(&level.lumps, slot.number, 0.37).unwrap_or_default();
            assert!(pose.skin.iter().all(|matrix| matrix.is_finite()));
            assert!(pose.joints.iter().all(|matrix| matrix.is_finite()));
        }
    }
    for object in &level.objects {
        let (bounds, id) = (object.bounds, object.id);
        assert!(object.matrix.is_finite(), "{id}");
        assert!(!object.draw_distance.is_nan(), "{id}");
        assert!(bounds.is_empty() || bounds.min.abs().max(bounds.max.abs()).max_element() < 10.0 * limits::COORDINATE);
        if let (Lighting::Palette(colours), Some(model)) = (&object.lighting, level.mesh_model(object)) {
            let used = model.lods.iter().flat_map(|mesh| mesh.vertices.iter().take(64)).flat_map(|vertex| vertex.light);
            assert!(used.max().is_none_or(|entry| usize::from(entry) < colours.len()), "{id}");
        }
    }
    assert!(level.bounds().size().is_finite());
    level.visible_from(level.bounds().centre().into(), OutsideRule::Game);
}

pub fn examine(lumps: Lumps) -> bool {
    let Ok(level) = Level::from_lumps(lumps) else { return false };
    assert_drawable(&level);
    Tally::of(&level);
    racview::internal::base::problem::warnings(&level.check_everything()).is_empty()
}

/// The sectors that describe a disc: runs of a first sector and a count. The rest of a disc lies between and after.
const DISC_PARTS: [(u64, u64); 5] = [(16, 1), (259, 3), (1000, 1), (1001, 30), (1500, 6)];

/// A whole file. With a first byte of 0xD1, the rest is instead the parts of a disc that lead to its levels.
pub fn file(input: &[u8]) -> bool {
    static ZEROS: LazyLock<Vec<Image>> = LazyLock::new(|| {
        let ends = [(0, 0)].into_iter().chain(DISC_PARTS).map(|(first, count)| first + count);
        let gap = |(end, (first, _)): (u64, (u64, u64))| Image::from_bytes(vec![0; ((first - end) * SECTOR) as usize]);
        ends.zip(DISC_PARTS).map(gap).collect()
    });
    let image = match input {
        [0xD1, rest @ ..] => {
            let mut rest = rest;
            let mut part = |count: u64| {
                let mut bytes = vec![0; (count * SECTOR) as usize];
                let _ = rest.read(&mut bytes);
                Image::from_bytes(bytes)
            };
            Image::joined(
                ZEROS.iter().zip(DISC_PARTS).flat_map(|(gap, (_, count))| [gap.clone(), part(count)]).collect(),
            )
        }
        _ => Image::from_bytes(input.to_vec()),
    };
    // The sample containers hold no game, so opening them would read only their first sectors.
    let _ = image.clone().into_sectors().and_then(|sectors| sectors.read(1000, 1 << 17));
    let Ok(source) = Source::from_image(image, Hints::default()) else { return false };
    verify(&source, Some(source.levels()[0].number), &Default::default()).unwrap().to_string().contains("ok")
}

pub fn file_seeds() -> Vec<Vec<u8>> {
    let mut seeds: Vec<_> = CONTAINERS.map(<[u8]>::to_vec).into();
    for compressed in DISCS {
        let mut iso = Vec::new();
        std::io::copy(&mut flate2::read::GzDecoder::new(compressed), &mut iso).unwrap();
        let mut seed = vec![0xD1];
        for (first, count) in DISC_PARTS {
            seed.write_all(&iso[(first * SECTOR) as usize..][..(count * SECTOR) as usize]).unwrap();
        }
        seeds.push(seed);
    }
    let mut map = Vec::new();
    flate2::read::GzDecoder::new(CONTAINERS[6]).read_to_end(&mut map).unwrap();
    for (size, data, gameplay) in [(0x30, 0x10, 0x18), (0x60, 0x10, 0x20), (0x68, 0x0C, 0x1C), (0xC68, 0x18, 0x58)] {
        let mut words = [0u32; 1024];
        words[0] = size;
        words[data / 4] = 2;
        words[data / 4 + 1] = 9;
        words[gameplay / 4] = 1;
        words[gameplay / 4 + 1] = 1;
        seeds.push([bytemuck::cast_slice(&words), &map[..]].concat());
    }
    seeds.push(map);
    seeds
}

const TIE: u8 = 0;
const SHRUB: u8 = 1;
const MOBY: u8 = 2;
const TERRAIN: u8 = 3;
const SKY: u8 = 4;
const COLLISION: u8 = 5;
const OCCLUSION: u8 = 6;
const PICTURE: u8 = 7;
const MESH_PACK: u8 = 8;
const STREAM: u8 = 9;

/// One block: a byte for its format, a byte for its game, then the block.
pub fn block(input: &[u8]) -> bool {
    let [format, game, data @ ..] = input else { return false };
    let (game, bytes, budget) =
        (Game::ALL[usize::from(game % 4)], Bytes::new(LumpId::CoreData, data), Budget::default());
    let decoder = &mut Decoder::new(game, &budget);
    let class = |kind| {
        let hints = Hints { game: Some(game), kind: Some(kind) };
        let source = Source::from_image(Image::from_bytes(data.to_vec()), hints);
        source.and_then(|source| source.read_lumps(0, None)).is_ok_and(examine)
    };
    let mut decode = || -> anyhow::Result<bool> {
        match format % 10 {
            TIE => return Ok(class(ClassKind::Tie)),
            SHRUB => return Ok(class(ClassKind::Shrub)),
            MOBY => return Ok(class(ClassKind::Moby)),
            TERRAIN => {
                let terrain = tfrag::Terrain::read(game, bytes)?;
                for &record in &terrain.headers {
                    for mesh in terrain.fragment(record, decoder)?.lods.iter() {
                        assert_mesh_is_drawable(mesh);
                    }
                }
            }
            SKY => {
                let sky = sky::Sky::read(game, bytes)?;
                for index in 0..sky.shell_count {
                    assert_mesh_is_drawable(&sky.shell(index, 1, decoder)?.mesh);
                }
                (0..sky.texture_count).try_for_each(|index| sky.texture(index, decoder).map(drop))?;
            }
            COLLISION => {
                let _ = collision::column(bytes, [8.0, 8.0].into(), f32::MIN..=40.0, decoder.budget);
                collision::read(bytes, decoder)?;
            }
            OCCLUSION => {
                let grid = occlusion::Grid::read(bytes)?;
                assert!(grid.cells.iter().all(|cell| cell.mask < grid.masks.len()));
            }
            PICTURE => drop(Picture::read_pif(bytes, &budget)?.rgba()),
            MESH_PACK => {
                for mesh in &moby::read_pack(bytes.tail(0x48)?, bytes, decoder)?.lods {
                    assert_mesh_is_drawable(mesh);
                }
            }
            _ => drop(wad::decompress(data)?),
        }
        Ok(true)
    };
    decode().unwrap_or(false)
}

/// Every block of a level, each up to where the next starts.
pub fn blocks_of(level: &Level) -> Vec<Vec<u8>> {
    let core = CoreIndex::read(level.game(), level.lumps.bytes(LumpId::CoreIndex)).unwrap();
    let words = [
        (TERRAIN, header::TERRAIN),
        (SKY, header::SKY),
        (COLLISION, header::COLLISION),
        (OCCLUSION, header::OCCLUSION),
    ];
    let mut starts: Vec<(u8, usize)> = words.map(|(format, word)| (format, core.header.usize(word))).into();
    for (kind, format) in [(Kind::Tie, TIE), (Kind::Shrub, SHRUB), (Kind::Moby, MOBY)] {
        let spans = level.models.iter().filter(|model| model.kind == kind).filter_map(|model| Some(model.header?.span));
        starts.extend(spans.filter(|span| span.lump == LumpId::CoreData).map(|span| (format, span.offset)));
    }
    let data = level.lumps.bytes(LumpId::CoreData).data();
    let ends = || starts.iter().map(|&(_, start)| start).chain([core.header.usize(header::TEXTURES_BASE), data.len()]);
    let cut = |&(format, start): &(u8, usize)| {
        let end = ends().filter(|&end| end > start).min().unwrap();
        [&[format, level.game() as u8], &data[start..end]].concat()
    };
    starts.iter().map(cut).collect()
}

pub fn block_seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for source in Game::ALL.map(disc).iter().chain(&Source::demo()) {
        for (i, entry) in source.levels().iter().enumerate().take(2) {
            let blocks = blocks_of(&source.load(entry.number).unwrap()).into_iter();
            seeds.extend(blocks.filter(|block| block.len() < if i == 0 { 64 << 10 } else { 24 << 10 }));
        }
    }
    let mut picture = vec![7; 2 + 0x420 + 16 * 16];
    picture[..22].copy_from_slice(b"\x07\x032FIP\0\0\0\0\x10\0\0\0\x10\0\0\0\x93\0\0\0");
    seeds.push(picture);
    let stream =
        b"WAD\x2A\0\0\0---------\x01ABCD\xAD\x00E\x11\x02\x00xy\x2A\x04\x00\x20\x01\x10\x00\x12\x00\x00\xEE\xEE\xEE";
    seeds.push([&[STREAM, 0], &stream[..]].concat());
    seeds
}

/// The lumps that tie a level together. The core data is mostly blocks, which have a harness of their own.
const TABLES: [LumpId; 6] = [
    LumpId::CoreIndex,
    LumpId::Gameplay,
    LumpId::ArtInstances,
    LumpId::MissionInstances,
    LumpId::MissionClasses,
    LumpId::Global(GlobalPart::ShipPaint),
];

/// The first level of each test disc.
static TINY_LEVELS: LazyLock<[Lumps; 4]> =
    LazyLock::new(|| Game::ALL.map(disc).map(|source| source.read_lumps(source.levels()[0].number, None).unwrap()));

/// A test level with one lump replaced: a byte for the lump, a byte for the game, then the lump.
pub fn level(input: &[u8]) -> bool {
    let [lump, game, data @ ..] = input else { return false };
    let mut lumps = TINY_LEVELS[usize::from(game % 4)].clone();
    lumps.all.insert(
        TABLES[usize::from(*lump) % TABLES.len()],
        Lump { bytes: data.to_vec(), stored: None, compressed: false },
    );
    examine(lumps)
}

pub fn level_seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for source in Game::ALL.map(disc).iter().chain(&Source::demo()) {
        for entry in source.levels().iter().take(2) {
            let missions = source.read_missions(entry.number, |_| true).unwrap().take(1);
            for lumps in missions.chain([source.read_lumps(entry.number, None)]).map(Result::unwrap) {
                let present = (0..).zip(TABLES).filter_map(|(index, id)| Some((index, lumps.get(id)?.data())));
                let seed = |(index, bytes): (u8, &[u8])| [&[index, lumps.game as u8], bytes].concat();
                seeds.extend(present.filter(|(_, bytes)| bytes.len() < 64 << 10).map(seed));
            }
        }
    }
    seeds
}
