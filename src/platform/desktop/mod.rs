//! The platform on Linux, Windows and macOS.

#[cfg(feature = "viewer")]
pub mod dialogs;
#[cfg(feature = "viewer")]
pub mod ffmpeg;
#[cfg(feature = "viewer")]
pub mod fonts;
pub mod input;
pub mod jobs;
pub mod output;
pub mod storage;

#[cfg(feature = "viewer")]
pub fn adapter_info(adapter: &wgpu::Adapter) -> wgpu::AdapterInfo {
    adapter.get_info()
}

/// A desktop has a pointer and a keyboard, even if its screen feels touches too.
#[cfg(feature = "viewer")]
pub fn is_worked_by_touch() -> bool {
    false
}
