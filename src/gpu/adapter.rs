//! The graphics adapter, opened here rather than by Bevy so that having none is an error and not a panic.

use anyhow::{Context, Result, anyhow};
use bevy::prelude::Resource;
use bevy::render::renderer::{RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper};
use bevy::render::settings::RenderCreation;

use crate::platform::adapter_info;

const NO_ADAPTER: &str = "no graphics adapter was found. Install your GPU's driver, or a software one: on Debian and \
                          Ubuntu, the packages mesa-vulkan-drivers and libvulkan1";

/// A way to talk to the GPU.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Backend {
    Vulkan,
    /// DirectX 12, on Windows
    Dx12,
    /// On macOS
    Metal,
}

/// Which of the machine's adapters to use.
#[derive(Clone, Debug, Default)]
pub struct AdapterChoice {
    pub backend: Option<Backend>,
    /// Part of its name.
    pub name: Option<String>,
    /// How many of the best to pass over, because they have failed.
    pub skip: usize,
}

/// An open device.
#[derive(Clone, Resource)]
pub struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The choice that gives this adapter again.
    pub choice: AdapterChoice,
    /// Whether there is a further one to try.
    pub has_fallback: bool,
}

impl Gpu {
    /// Opens the best adapter that will open.
    pub async fn open(choice: &AdapterChoice) -> Result<Self> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        descriptor.flags = wgpu::InstanceFlags::empty().with_env();
        descriptor.backends = choice.backend.map_or(descriptor.backends, |backend| match backend {
            Backend::Vulkan => wgpu::Backends::VULKAN,
            Backend::Dx12 => wgpu::Backends::DX12,
            Backend::Metal => wgpu::Backends::METAL,
        });
        let instance = wgpu::Instance::new(descriptor);
        let mut adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
        adapters.sort_by_key(|adapter| rank(&adapter.get_info()));
        let mut error = match choice.backend {
            Some(backend) => {
                anyhow!("no graphics adapter was found for {backend:?}. Leave out --backend to try the others")
            }
            None => anyhow!(NO_ADAPTER),
        };
        if let Some(wanted) = &choice.name
            && !adapters.is_empty()
        {
            let names: Vec<String> = adapters.iter().map(|adapter| name_of(&adapter.get_info())).collect();
            error = anyhow!("no graphics adapter is called {wanted:?}. There are: {}", names.join("; "));
            adapters.retain(|adapter| name_of(&adapter.get_info()).to_lowercase().contains(&wanted.to_lowercase()));
        }
        for (skip, adapter) in adapters.iter().enumerate().skip(choice.skip) {
            match open_device(adapter).await {
                Ok((device, queue)) => {
                    let choice = AdapterChoice { skip, ..choice.clone() };
                    let has_fallback = skip + 1 < adapters.len();
                    return Ok(Self { instance, adapter: adapter.clone(), device, queue, choice, has_fallback });
                }
                Err(failure) => error = failure,
            }
        }
        Err(error)
    }

    pub fn name(&self) -> String {
        name_of(&adapter_info(&self.adapter))
    }

    pub fn is_software(&self) -> bool {
        adapter_info(&self.adapter).device_type == wgpu::DeviceType::Cpu
    }

    /// The most pixels that a picture can have along one side.
    pub fn largest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    pub fn check_size(&self, size: glam::UVec2) -> Result<()> {
        let most = self.largest_side();
        anyhow::ensure!(
            size.min_element() > 0 && size.max_element() <= most,
            "a picture of {}x{} is outside what this graphics adapter allows, 1 to {most} pixels a side",
            size.x,
            size.y
        );
        Ok(())
    }

    /// Waits until all that has been submitted is drawn.
    pub fn wait(&self) -> Result<()> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).context("the graphics adapter stopped answering")?;
        Ok(())
    }

    pub(super) fn for_bevy(&self) -> RenderCreation {
        RenderCreation::manual(
            self.device.clone().into(),
            RenderQueue(WgpuWrapper::new(self.queue.clone()).into()),
            RenderAdapterInfo(WgpuWrapper::new(adapter_info(&self.adapter))),
            RenderAdapter(WgpuWrapper::new(self.adapter.clone()).into()),
            RenderInstance(WgpuWrapper::new(self.instance.clone()).into()),
        )
    }
}

fn name_of(info: &wgpu::AdapterInfo) -> String {
    format!("{} ({})", info.name, info.backend)
}

/// The adapter with the lowest rank is tried first.
fn rank(info: &wgpu::AdapterInfo) -> u8 {
    let saves_power = wgpu::PowerPreference::from_env() == Some(wgpu::PowerPreference::LowPower);
    match info.device_type {
        wgpu::DeviceType::DiscreteGpu => u8::from(saves_power),
        wgpu::DeviceType::IntegratedGpu => u8::from(!saves_power),
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
        wgpu::DeviceType::Cpu => 3,
    }
}

/// Asks for WebGPU's default limits but for sizes, so that every test shows that those are enough.
async fn open_device(adapter: &wgpu::Adapter) -> Result<(wgpu::Device, wgpu::Queue)> {
    let most = adapter.limits();
    let limits = wgpu::Limits {
        max_texture_dimension_2d: most.max_texture_dimension_2d,
        max_buffer_size: most.max_buffer_size,
        max_storage_buffer_binding_size: most.max_storage_buffer_binding_size,
        ..wgpu::Limits::default()
    };
    let descriptor = wgpu::DeviceDescriptor {
        required_limits: limits,
        // A block is freed only once all in it is, so large ones would outlast the level that needed them.
        memory_hints: wgpu::MemoryHints::Manual { suballocated_device_memory_block_size: 8 << 20..8 << 20 },
        ..Default::default()
    };
    adapter
        .request_device(&descriptor)
        .await
        .with_context(|| format!("cannot use the graphics adapter {}. Update its driver", adapter.get_info().name))
}
