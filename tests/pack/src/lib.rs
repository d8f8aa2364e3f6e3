//! Writers: the inverse of `disc` and `format`, for the demo disc and for tests.
//!
//! A [`Level`] is plain data with defaults. It becomes [`Lumps`], then a level file, then part of a [`Disc`].
//!
//! ```
//! use glam::vec3;
//! use racview::Game;
//! use racview_pack::{Fragment, Level, Mesh, Texture};
//!
//! let floor = Mesh::quad([vec3(0., 0., 0.), vec3(8., 0., 0.), vec3(8., 8., 0.), vec3(0., 8., 0.)], 0);
//! let level = Level {
//!     textures: vec![Texture::solid([200, 100, 50, 255])],
//!     terrain: vec![Fragment::new(floor)],
//!     ..Level::default()
//! };
//! let iso: Vec<u8> = level.image(Game::Rac3)?;
//! assert_eq!(level.load(Game::Rac3)?.counts().placed_triangles, 2);
//! # anyhow::Ok(())
//! ```

pub mod animation;
mod assemble;
mod bake;
pub mod collision;
mod core;
mod disc;
mod gameplay;
mod instances;
mod iso;
mod level;
mod light_slots;
mod lumps;
mod mesh;
mod mission;
mod moby;
mod shrub;
mod sky;
mod strips;
mod texture;
mod tfrag;
mod tie;
mod vif;

pub use animation::{Frame, Joint, Sequence};

pub use collision::{Collision, Face};
pub use disc::Disc;
pub use instances::{Area, Moby, Path, Shrub, Tie};
pub use level::{Level, OVERLAY_ADDRESS};
pub use light_slots::LightSlot;
pub use lumps::{Chunk, Lumps, MissionFiles};
pub use mesh::{Mesh, Triangle, Vertex};
pub use mission::Mission;
pub use moby::MobyClass;
pub use racview::internal::format::write::occlusion::{self, Occlusion};
pub use racview::internal::format::write::out::Fields;
pub use racview::internal::format::write::wad;
pub use shrub::ShrubClass;
pub use sky::Shell;
pub use texture::Texture;
pub use tfrag::Fragment;
pub use tie::TieClass;
