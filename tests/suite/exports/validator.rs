//! Khronos' own validator, which `npm ci --prefix tests/gltf` installs.

use std::process::Command;

use clap::ValueEnum;
use racview::internal::disc::Source;
use racview::internal::level::Level;
use racview::internal::tools::export::Subject;
use racview::internal::view::Layer;
use serde_json::Value;

use super::{glb, options};
use crate::common::{fixture, levels, list};

/// It is a library with no command.
const PRINT_REPORTS: &str = "for (const file of process.argv.slice(1))
    require('gltf-validator').validateBytes(require('fs').readFileSync(file), { uri: file, maxIssues: 0 })
        .then(report => console.log(JSON.stringify(report)))";

/// No errors, and no warning but this one: a skinned mesh is below its object's node, where its joints are too.
const EXPECTED_WARNING: &str = "NODE_SKINNED_MESH_NON_ROOT";

pub fn assert_valid(files: &[(String, Vec<u8>)]) {
    let folder = tempfile::tempdir().unwrap();
    let mut node = Command::new("node");
    node.current_dir(fixture("gltf")).args(["-e", PRINT_REPORTS]);
    for (name, bytes) in files {
        let path = folder.path().join(format!("{name}.glb"));
        std::fs::write(&path, bytes).unwrap();
        node.arg(path);
    }
    let output = node.output().expect("the tests need Node.js; scripts/test installs it");
    assert!(output.status.success(), "run `npm ci --prefix tests/gltf`: {}", String::from_utf8_lossy(&output.stderr));
    let reports: Vec<Value> =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect();
    assert_eq!(reports.len(), files.len());
    for report in reports {
        let is_fault = |issue: &&Value| issue["severity"].as_u64().unwrap() < 2 && issue["code"] != EXPECTED_WARNING;
        let faults: Vec<_> = list(&report["issues"]["messages"]).iter().filter(is_fault).take(5).collect();
        assert!(faults.is_empty(), "{}: {faults:#?}", report["uri"]);
    }
}

/// Every layer that is off by default.
fn other_layers() -> Vec<Layer> {
    let default = options(Subject::Level, &[]).choice.layers;
    Layer::value_variants().iter().copied().filter(|&layer| !default.has(layer)).collect()
}

#[test]
fn every_level_of_the_four_discs_is_valid() {
    let both = |(level, _): &(Level, Value)| {
        [("plain", Vec::new()), ("full", other_layers())].map(|(name, layers)| {
            (format!("{}-{}-{name}", level.game(), level.number()), glb(level, &options(Subject::Level, &layers)))
        })
    };
    let files: Vec<_> = levels().iter().flat_map(both).collect();
    assert_eq!(files.len(), 18);
    assert_valid(&files);
}

#[test]
fn the_demo_and_its_classes_are_valid() {
    let source = Source::demo().unwrap();
    let mut files = Vec::new();
    for entry in source.levels() {
        let level = source.load(entry.number).unwrap();
        let layers: Vec<_> = other_layers().into_iter().filter(|&layer| layer != Layer::Lighting).collect();
        files.push((format!("level-{}", entry.number), glb(&level, &options(Subject::Level, &layers))));
        let rigged = (0..level.models.len()).filter(|&model| level.models[model].rig.is_some());
        let class =
            |model| (format!("class-{}-{model}", entry.number), glb(&level, &options(Subject::Class(model), &[])));
        files.extend(rigged.filter(|&model| level.models[model].triangle_count() > 0).map(class));
    }
    assert!(files.len() > source.levels().len());
    assert_valid(&files);
}
