//! The platform in a browser. It is the same in the page and in its workers, unless an item says otherwise.
//!
//! All that touches the browser's own objects is in `assets/web`, and `host` lists it.

pub mod dialogs;
pub mod ffmpeg;
pub mod fonts;
pub mod host;
pub mod input;
pub mod jobs;
pub mod output;
pub mod storage;

/// wgpu learns neither the adapter's name nor whether it is software, but the page's script does.
pub fn adapter_info(adapter: &wgpu::Adapter) -> wgpu::AdapterInfo {
    let mut info = wgpu::AdapterInfo { name: host::graphics_name(), ..adapter.get_info() };
    if host::has_software_graphics() {
        info.device_type = wgpu::DeviceType::Cpu;
    }
    info
}

/// Whether this is a phone or a tablet.
pub fn is_worked_by_touch() -> bool {
    host::has_touchscreen()
}
