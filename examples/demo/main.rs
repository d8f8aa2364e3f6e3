//! Generates the demo disc and the benchmark discs from a seed. See docs/demo.md.

mod actors;
mod benchmarks;
mod builder;
mod canyon;
mod gameplay;
mod houses;
mod land;
mod light;
mod pattern;
mod plants;
mod reef;
mod school;
mod shapes;
mod sky;
mod terrain;
mod textures;
mod ties;
mod tour;
mod water;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Parser, ValueEnum};

use racview::Game;
use racview::internal::platform::output::OutputFile;
use racview::internal::tools::audit::RayOptions;
use racview_pack::{Disc, Lumps};

const GAME: Game = Game::Rac4;

/// Generates racview's demo disc, or discs for benchmarks
#[derive(Parser)]
struct Args {
    what: Product,
    /// Where the files go
    folder: PathBuf,
    #[arg(long, default_value_t = 7)]
    seed: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Product {
    /// demo.iso.gz, demo-names.csv and demo-views.json
    Demo,
    /// The same in seconds, with rough light and occlusion
    Draft,
    /// gen-retail.iso, gen-10x.iso and gen-50.iso
    Benchmarks,
    /// One small level in each game's format, as a level file and as a disc, to try on other tools
    Samples,
}

#[derive(Clone, Copy)]
struct Quality {
    light_samples: usize,
    occlusion: RayOptions,
}

impl Quality {
    const FULL: Self = Self { light_samples: 64, occlusion: RayOptions { seed: 0, density: None } };
    const DRAFT: Self = Self { light_samples: 12, occlusion: RayOptions { seed: 1, density: Some(0.02) } };
}

fn main() -> Result<()> {
    let Args { what, folder, seed } = Args::parse();
    let seed = seed.into();
    std::fs::create_dir_all(&folder)?;
    match what {
        Product::Demo => demo(&folder, seed, Quality::FULL),
        Product::Draft => demo(&folder, seed, Quality::DRAFT),
        Product::Samples => Game::ALL.into_iter().try_for_each(|game| {
            let level = benchmarks::level(game, 1, 0.1, seed)?;
            save(&folder.join(format!("{game}.wad")), &level.file()?)?;
            save(&folder.join(format!("{game}.iso")), &Disc::new(game, vec![level]).image()?)
        }),
        Product::Benchmarks => {
            let fifty = (1..=50).map(|number| benchmarks::level(GAME, number, 0.2, seed)).collect::<Result<_>>()?;
            save(&folder.join("gen-50.iso"), &image("DEMO_000.50", fifty)?)?;
            save(&folder.join("gen-retail.iso"), &image("DEMO_000.02", vec![benchmarks::level(GAME, 1, 1.0, seed)?])?)?;
            save(&folder.join("gen-10x.iso"), &image("DEMO_000.10", vec![benchmarks::level(GAME, 1, 10.0, seed)?])?)
        }
    }
}

fn demo(folder: &Path, seed: u64, quality: Quality) -> Result<()> {
    let levels = vec![canyon::level(seed, quality)?.lumps(GAME)?, school::level(seed, quality)?.lumps(GAME)?];
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    packed.write_all(&image("DEMO_000.01", levels)?)?;
    save(&folder.join("demo.iso.gz"), &packed.finish()?)?;
    save(&folder.join("demo-names.csv"), &tour::names(seed)?)?;
    save(&folder.join("demo-views.json"), tour::views().as_bytes())
}

fn image(serial: &str, levels: Vec<Lumps>) -> Result<Vec<u8>> {
    Disc { serial: serial.to_owned(), ..Disc::new(GAME, levels) }.image()
}

fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    OutputFile::create(path, &[])?.finish_with(bytes)?;
    eprintln!("{}: {} bytes", path.display(), bytes.len());
    Ok(())
}
