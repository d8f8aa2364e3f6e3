//! The graphics adapter, opened here rather than by Bevy so that having none is an error and not a panic.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, anyhow};
use bevy::tasks::block_on;

use super::pipelines::Pipelines;

const NO_ADAPTER: &str = "no graphics adapter was found. Install your GPU's driver, or a software one: on Debian and \
                          Ubuntu, the packages mesa-vulkan-drivers and libvulkan1";

pub struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub(super) pipelines: Pipelines,
    first_error: Arc<Mutex<Option<String>>>,
}

impl Gpu {
    pub fn open() -> Result<Arc<Self>> {
        // Our indirect draws are made from checked data, and checking them again costs a compute pass each frame.
        let flags = wgpu::InstanceFlags::empty().with_env();
        let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { flags, ..descriptor });
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = block_on(instance.request_adapter(&options)).ok().context(NO_ADAPTER)?;
        let wanted = wgpu::Features::POLYGON_MODE_LINE | wgpu::Features::INDIRECT_FIRST_INSTANCE;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wanted,
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = block_on(adapter.request_device(&descriptor)).with_context(|| {
            format!("cannot use the graphics adapter {}. Update its driver", adapter.get_info().name)
        })?;
        let pipelines = Pipelines::new(&device, adapter.get_info().device_type == wgpu::DeviceType::Cpu);
        let gpu = Self { instance, adapter, device, queue, pipelines, first_error: Arc::default() };
        gpu.keep_errors();
        Ok(Arc::new(gpu))
    }

    pub fn name(&self) -> String {
        let info = self.adapter.get_info();
        format!("{} ({})", info.name, info.backend)
    }

    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Pixels along one side of a picture.
    pub fn largest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Until all that has been submitted is drawn.
    pub fn wait(&self) -> Result<()> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).context("the graphics adapter stopped answering")?;
        Ok(())
    }

    /// Has the adapter's errors kept for [`Self::guarded`] instead of ending the program. Error scopes would be neater,
    /// but as Bevy builds wgpu they are shared between threads.
    pub fn keep_errors(&self) {
        let first = self.first_error.clone();
        self.device.on_uncaptured_error(Arc::new(move |error| {
            first.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| error.to_string());
        }));
    }

    /// Turns the adapter's errors during some work, such as running out of memory, into the work's own.
    pub(super) fn guarded<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let result = work();
        let error = self.first_error.lock().unwrap_or_else(PoisonError::into_inner).take();
        error.map_or(result, |error| Err(anyhow!("the graphics adapter failed: {error}")))
    }

    /// The pieces end to end, with no joined copy on the way. Never empty, since an empty buffer cannot be bound.
    pub(super) fn buffer<'a, T: bytemuck::Pod>(
        &self,
        pieces: impl IntoIterator<Item = &'a [T]>,
        usage: wgpu::BufferUsages,
    ) -> Result<wgpu::Buffer> {
        let pieces: Vec<&[u8]> = pieces.into_iter().map(bytemuck::cast_slice).collect();
        let size = pieces.iter().map(|piece| piece.len()).sum::<usize>().max(1).next_multiple_of(16);
        self.check_size(size, usage)?;
        let descriptor = wgpu::BufferDescriptor { label: None, size: size as u64, usage, mapped_at_creation: true };
        let buffer = self.device.create_buffer(&descriptor);
        let (mut mapped, mut start) = (buffer.get_mapped_range_mut(..), 0);
        for piece in pieces {
            mapped.slice(start..start + piece.len()).copy_from_slice(piece);
            start += piece.len();
        }
        drop(mapped);
        buffer.unmap();
        Ok(buffer)
    }

    fn check_size(&self, bytes: usize, usage: wgpu::BufferUsages) -> Result<()> {
        let limits = self.device.limits();
        let is_storage = usage.contains(wgpu::BufferUsages::STORAGE);
        let most = if is_storage { limits.max_storage_buffer_binding_size } else { limits.max_buffer_size };
        anyhow::ensure!(
            bytes as u64 <= most,
            "it is past this graphics adapter's limit of {} MiB a buffer",
            most >> 20
        );
        Ok(())
    }
}

/// A buffer that is filled again for each frame, and grows when it must.
pub(super) struct Stream {
    pub buffer: wgpu::Buffer,
}

impl Stream {
    pub fn new(gpu: &Gpu, usage: wgpu::BufferUsages) -> Self {
        Self::sized(gpu, 4096, usage | wgpu::BufferUsages::COPY_DST)
    }

    fn sized(gpu: &Gpu, size: u64, usage: wgpu::BufferUsages) -> Self {
        let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        Self { buffer: gpu.device.create_buffer(&descriptor) }
    }

    pub fn write<T: bytemuck::Pod>(&mut self, gpu: &Gpu, items: &[T]) -> Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        if bytes.len() as u64 > self.buffer.size() {
            let size = bytes.len().next_power_of_two();
            gpu.check_size(size, self.buffer.usage())?;
            *self = Self::sized(gpu, size as u64, self.buffer.usage());
        }
        gpu.queue.write_buffer(&self.buffer, 0, bytes);
        Ok(())
    }
}
