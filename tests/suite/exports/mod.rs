//! What `racview export` writes, read back by other people's code.

mod files;
mod reader;
mod scenes;
mod tables;
pub mod validator;

use racview::internal::level::Level;
use racview::internal::tools::export::gltf::{Options, Scene};
use racview::internal::tools::export::{Choice, Subject};
use racview::internal::view::Layer;

/// The default options, with these layers switched.
fn options(subject: Subject, switched: &[Layer]) -> Options {
    let mut choice = Choice { subject, ..Choice::default() };
    for &layer in switched.iter() {
        choice.layers.set(layer, !choice.layers.has(layer));
    }
    Options { choice, ..Options::default() }
}

fn glb(level: &Level, options: &Options) -> Vec<u8> {
    let scene = Scene::new(level, options, &Default::default(), &Default::default()).unwrap();
    assert_eq!(scene.warnings, [""; 0]);
    let mut bytes = Vec::new();
    scene.write_glb(&mut bytes).unwrap();
    bytes
}
