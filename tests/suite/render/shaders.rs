//! Each shader, translated as wgpu does it for Direct3D and for Metal.

use std::path::Path;

use bevy::prelude::*;
use bevy::shader::{ShaderCache, ShaderCacheSource};
use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use racview::internal::gpu::{Gpu, Headless};
use racview::internal::platform::jobs::wait_for;

/// Every file of `shaders/` that has entry points, with its imports filled in from Bevy's shaders and ours.
fn modules() -> Vec<(String, naga::Module)> {
    let mut headless = wait_for(Headless::new(wait_for(Gpu::open(&default())).unwrap()));
    let mut shaders = headless.app.world_mut().resource_mut::<Assets<Shader>>();
    let mut own = Vec::new();
    for entry in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        let text = std::fs::read_to_string(&path).unwrap();
        if !text.contains("#define_import_path") {
            own.push((name.clone(), shaders.add(Shader::from_wgsl(text, name))));
        }
    }
    let mut cache =
        ShaderCache::new((), wgpu::Features::empty(), wgpu::DownlevelFlags::compliant(), |(), source, _| {
            let ShaderCacheSource::Naga(module) = source else { panic!("Bevy composes shaders as naga's modules") };
            Ok(module)
        });
    for (id, shader) in shaders.iter() {
        cache.set_shader(id, shader.clone());
    }
    let compose = |(name, handle): (String, Handle<Shader>)| {
        let module = cache.get(0, handle.id(), &[]).unwrap_or_else(|error| panic!("{name}: {error}"));
        (name, naga::Module::clone(&module))
    };
    own.into_iter().map(compose).collect()
}

#[test]
fn every_entry_point_translates_to_hlsl_and_msl() {
    let modules = modules();
    assert!(modules.iter().any(|(name, _)| name == "scene.wgsl"));
    for (name, module) in modules {
        assert!(!module.entry_points.is_empty(), "{name}");
        let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).unwrap();

        let options = hlsl::Options { fake_missing_bindings: true, ..default() };
        let written = hlsl::Writer::new(&mut String::new(), &options, &default()).write(&module, &info, None);
        for entry_point in written.unwrap_or_else(|error| panic!("{name} as HLSL: {error}")).entry_point_names {
            assert!(entry_point.is_ok(), "{name} as HLSL: {entry_point:?}");
        }

        // Version 2.4 came with macOS 12.
        let options = msl::Options { lang_version: (2, 4), fake_missing_bindings: true, ..default() };
        let written = msl::write_string(&module, &info, &options, &default());
        for entry_point in written.unwrap_or_else(|error| panic!("{name} as MSL: {error}")).1.entry_point_names {
            assert!(entry_point.is_ok(), "{name} as MSL: {entry_point:?}");
        }
    }
}
