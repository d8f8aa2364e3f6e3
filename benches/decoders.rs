//! The decoders that loading spends its time in.
//!
//! They run on the largest level of the demo disc, or of the image that `RACVIEW_BENCH_DISC` names.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use racview::internal::base::limits::Budget;
use racview::internal::disc::Source;
use racview::internal::format::bytes::{Bytes, LumpId};
use racview::internal::format::core_index::{CoreIndex, header};
use racview::internal::format::{Decoder, collision, moby, occlusion, shrub, texture, tfrag, tie, wad};
use racview::internal::level::{Kind, Level};

fn largest_level() -> (Source, Level) {
    let source = Source::open(std::env::var_os("RACVIEW_BENCH_DISC").unwrap_or("demo".into())).unwrap();
    let levels = source.levels().iter().map(|entry| source.load(entry.number).unwrap());
    let level = levels.max_by_key(|level| level.counts().placed_triangles).unwrap();
    (source, level)
}

fn loading(criterion: &mut Criterion) {
    let (source, level) = largest_level();
    let mut group = criterion.benchmark_group("level");
    group.sample_size(20);
    group.bench_function("read lumps", |bencher| bencher.iter(|| source.read_lumps(level.number(), None).unwrap()));
    group.bench_function("load", |bencher| bencher.iter(|| source.load(level.number()).unwrap()));
}

fn bytes(criterion: &mut Criterion) {
    let (_, level) = largest_level();
    let data = level.lumps.bytes(LumpId::CoreData).data();
    let mut group = criterion.benchmark_group("bytes");
    let stream = racview_pack::wad::compress(data);
    group.throughput(Throughput::Bytes(data.len() as u64));
    group.bench_function("wad", |bencher| bencher.iter(|| wad::decompress(black_box(&stream)).unwrap()));
    let pixels = &data[..256 * 256];
    group.throughput(Throughput::Bytes(pixels.len() as u64));
    group.bench_function("unswizzle", |bencher| bencher.iter(|| texture::unswizzle(black_box(pixels), 256)));
}

/// Each on one thread, over everything of its kind in the level.
fn formats(criterion: &mut Criterion) {
    let (_, level) = largest_level();
    let (game, data) = (level.game(), level.lumps.bytes(LumpId::CoreData));
    let core = CoreIndex::read(game, level.lumps.bytes(LumpId::CoreIndex)).unwrap();
    let block = |word| core.block(word, data).unwrap().expect("the level has every block");
    let classes = |kind| -> Vec<Bytes> {
        let headers = level.models.iter().filter(|model| model.kind == kind).filter_map(|model| model.header);
        headers.map(|header| level.lumps.bytes(header.span.lump).tail(header.span.offset).unwrap()).collect()
    };
    let mut group = criterion.benchmark_group("formats");
    let mut bench = |name: &str, decode: &dyn Fn(&mut Decoder)| {
        group.bench_function(name, |bencher| bencher.iter(|| decode(&mut Decoder::new(game, &Budget::default()))));
    };

    let terrain = tfrag::Terrain::read(game, core.terrain(data).unwrap().unwrap()).unwrap();
    let [ties, shrubs, mobys] = [Kind::Tie, Kind::Shrub, Kind::Moby].map(classes);
    bench("terrain", &|decoder| terrain.headers.iter().for_each(|&record| keep(terrain.fragment(record, decoder))));
    bench("ties", &|decoder| ties.iter().for_each(|&class| keep(tie::read(class, decoder))));
    bench("shrubs", &|decoder| shrubs.iter().for_each(|&class| keep(shrub::read(class, decoder))));
    bench("mobys", &|decoder| mobys.iter().for_each(|&class| keep(moby::read(class, decoder))));
    bench("collision", &|decoder| keep(collision::read(block(header::COLLISION), decoder)));
    bench("occlusion", &|_| keep(occlusion::Grid::read(block(header::OCCLUSION))));
    bench("poses", &|_| {
        for rig in level.models.iter().flat_map(|model| &model.rig) {
            for slot in &rig.sequences {
                keep(rig.pose(&level.lumps, slot.number, 0.31));
            }
        }
    });
}

fn keep<T>(decoded: anyhow::Result<T>) {
    black_box(decoded.unwrap());
}

criterion_group!(benches, loading, bytes, formats);
criterion_main!(benches);
