//! Reads the levels of the four PS2 Ratchet & Clank games straight from a disc image, and tells what their
//! precomputed occlusion shows from any position.
//!
//! ```
//! use racview::{OutsideRule, Source};
//!
//! let source = Source::demo()?; // or Source::open("game.iso")
//! for entry in source.levels() {
//!     let level = source.load(entry.number)?;
//!     let visible = level.visible_from([144.0, 200.0, 40.0], OutsideRule::Octant);
//!     println!("{}: {} of {} ties", level.name(), visible.ties.len(), level.counts().ties);
//! }
//! # anyhow::Ok(())
//! ```
//!
//! What these pages show is the supported interface.

#![warn(missing_docs)]
// Without the window or the command line, much that only it uses is left over.
#![cfg_attr(any(not(feature = "viewer"), target_family = "wasm"), allow(dead_code, unused_imports))]

// The lint cannot tell `internal` from the supported interface. So it is off in the private layers, where a plain name
// needs no sentence, and on again at each supported item that they define.
#[allow(missing_docs)]
mod base;
#[cfg(not(target_family = "wasm"))]
#[allow(missing_docs)]
mod cli;
#[allow(missing_docs)]
mod disc;
#[allow(missing_docs)]
mod format;
#[cfg(feature = "viewer")]
#[allow(missing_docs)]
mod gpu;
#[allow(missing_docs)]
mod level;
#[allow(missing_docs)]
mod platform;
#[cfg(feature = "viewer")]
pub mod stage;
#[allow(missing_docs)]
mod tools;
#[allow(missing_docs)]
mod view;
#[cfg(feature = "viewer")]
#[allow(missing_docs)]
mod viewer;

pub use base::game::Game;
pub use base::problem::{Fault, Problem, Severity};
pub use disc::LevelEntry;
pub use level::public::{Level, Source};
pub use level::{Counts, OutsideRule, Visible};

/// What the program, its tests and its benchmarks must reach. It changes without notice.
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
#[allow(missing_docs)]
pub mod internal {
    pub mod base {
        pub mod limits {
            pub use crate::base::limits::{Budget, COORDINATE, DECODED_BYTES};
        }
        pub mod phrases {
            pub use crate::base::phrases::short_list;
        }
        pub mod problem {
            pub use crate::base::problem::{Severity, notes, warnings};
        }
        pub mod progress {
            pub use crate::base::progress::Progress;
        }
        pub mod table {
            pub use crate::base::table::{Table, TableFormat};
        }
    }
    pub mod cli {
        pub use crate::cli::main;
        pub mod flags {
            pub use crate::cli::flags::{PictureArgs, ViewArgs};
        }
    }
    pub mod disc {
        pub use crate::disc::{Boot, ClassKind, Hints, Source};
        pub mod errands {
            pub use crate::disc::errands::{OpenFile, Opened, ReadLumps};
        }
        pub mod header {
            pub use crate::disc::header::{
                CHUNKS, CONTAINER_SIZE, CORE_DATA, CORE_INDEX, Extent, GS_RAM, HeaderForm, LevelHeader, MISSIONS,
                OVERLAY, RAC1, RAC1_FILE, RAC2_LONG, RAC2_RAC3, RAC4, RAC4_ART_INSTANCES, RAC4_GAMEPLAY,
            };
        }
        pub mod image {
            pub use crate::disc::image::{Image, SECTOR};
        }
        pub mod lumps {
            pub use crate::disc::lumps::{Lump, Lumps};
        }
        pub mod toc {
            pub use crate::disc::toc::{RAC1_LEVEL_TABLE, RAC1_SECTOR, RAC1_SIZE, SEQUEL_SECTOR, read};
        }
    }
    pub mod format {
        pub use crate::format::Decoder;
        pub mod animation {
            pub use crate::format::animation::{JointKey, PARENT_BASE, Sequence, SequenceSlot, Skeleton};
        }
        pub mod bytes {
            pub use crate::format::bytes::{Bytes, GlobalPart, LumpId, QW, Span};
        }
        pub mod collision {
            pub use crate::format::collision::{CELL_SIZE, Collision, Face, UNITS, column, read};
        }
        pub mod core_index {
            pub use crate::format::core_index::{
                CoreIndex, EMPTY_SLOT, GS_BLOCK, class_entry, gadget_entry, gs_ram_entry, header, shrub_entry,
                texture_entry,
            };
        }
        pub mod effects {
            pub mod ocean {
                pub use crate::format::effects::ocean::pvar;
            }
            pub mod path_water {
                pub use crate::format::effects::path_water::on_a_path;
            }
        }
        pub mod gameplay {
            pub use crate::format::gameplay::{Fog, Section, Settings, placement};
            pub mod records {
                pub use crate::format::gameplay::records::{
                    area, camera, chunk_plane, environment_point, grind_path, light_set, moby, point_light, settings,
                    shrub, sound, tie, transition, volume,
                };
            }
        }
        pub mod material {
            pub use crate::format::material::{
                ALPHA, Blend, CLAMP, MIPTBP1, MOBY_ORDER, Material, Paint, SHRUB_ORDER, TEX0, TEX1, TFRAG_ORDER,
                TIE_MATERIAL_SIZE, TIE_ORDER,
            };
        }
        pub mod mesh {
            pub use crate::format::mesh::{Bounds, FULL_WEIGHT, Mesh, RAW_UNITS, UV_UNITS, Vertex, triangle_area};
        }
        pub mod mission {
            pub use crate::format::mission::class_entry;
        }
        pub mod moby {
            pub use crate::format::moby::{derived_sizes, header, packet_entry, read, read_pack};
            pub mod collision {
                pub use crate::format::moby::collision::ClassFace;
            }
            pub mod shadow {
                pub use crate::format::moby::shadow::{CAPSULE_SIZE, Cap, SPHERE_SIZE, ShadowEnd, ShadowShape, read};
            }
        }
        pub mod occlusion {
            pub use crate::format::occlusion::{ALWAYS_VISIBLE, Cell, Grid, Mask, Octants, cell_bounds, cell_of};
        }
        pub mod record {
            pub use crate::format::record::{Field, Layout, Origin, read_json};
        }
        pub mod shrub {
            pub use crate::format::shrub::{Billboard, NORMAL_COUNT, header, read};
        }
        pub mod sky {
            pub use crate::format::sky::{FLAG_BLOOM, Shell, Sky, UNTEXTURED_FACE, cluster, header, shell_header};
        }
        pub mod texture {
            pub use crate::format::texture::{
                PALETTE_SIZE, PIF_HEADER_SIZE, PIF_MAGIC, Picture, can_swizzle, palette_position, swizzle, unswizzle,
            };
        }
        pub mod tfrag {
            pub use crate::format::tfrag::{Terrain, header};
        }
        pub mod tie {
            pub use crate::format::tie::{
                GLOW_ENTRY, MODE_GLOWS, MODE_REFLECTS, RAC1_LIGHT_SLOTS, RAC4_SLOTS_MARK, expand_colour, header,
                packet_entry, read,
            };
        }
        pub mod vif {
            pub use crate::format::vif::{
                STCYCL, STMOD, STROW, UNPACK, UNSIGNED, V2_16, V3_16, V4_8, V4_16, V4_32, element_size,
            };
        }
        pub mod wad {
            pub use crate::format::wad::{check_for_the_game, decompress, decompress_within};
        }
        pub mod write {
            pub mod node {
                pub use crate::format::write::node::node;
            }
            pub mod occlusion {
                pub use crate::format::write::occlusion::*;
            }
            pub mod out {
                pub use crate::format::write::out::{Fields, Out, fit, word, words};
            }
            pub mod wad {
                pub use crate::format::write::wad::*;
            }
        }
    }
    #[cfg(feature = "viewer")]
    pub mod gpu {
        pub use crate::gpu::{BackgroundRenderer, Gpu, Headless};
    }
    pub mod level {
        pub use crate::level::{
            Bangles, Kind, Level, LevelCache, Lighting, Model, Object, ObjectId, Occlusion, Shape, TextureTable, Unseen,
        };
        pub mod bits {
            pub use crate::level::bits::{BitTable, Changes, Cost};
        }
        pub mod effects {
            pub use crate::level::effects::{Form, Liquid, Star};
            pub mod shadow {
                pub use crate::level::effects::shadow::Shadow;
            }
        }
        pub mod explain {
            pub use crate::level::explain::{cells_showing, explain, nearest_cell_showing};
        }
        pub mod flaws {
            pub use crate::level::flaws::FlawKind;
        }
        pub mod lighting {
            pub use crate::level::lighting::{Light, LightSet};
        }
        pub mod mapping {
            pub use crate::level::mapping::Mapping;
        }
        pub mod public {
            pub use crate::level::public::publish;
        }
        pub mod viewpoint {
            pub use crate::level::viewpoint::Viewpoint;
        }
        pub mod ray {
            pub use crate::level::ray::{
                CollisionOptions, CollisionRays, Contact, Instructions, Ray, RayOptions, RayScene,
            };
        }
        pub mod visibility {
            pub use crate::level::visibility::{ChosenMask, MaskSource};
        }
    }
    pub mod platform {
        #[cfg(feature = "viewer")]
        pub mod ffmpeg {
            pub use crate::platform::ffmpeg::places;
        }
        pub mod errand {
            pub use crate::platform::errand::{Errand, decode, encode};
        }
        pub mod jobs {
            pub use crate::platform::jobs::wait_for;
        }
        pub mod input {
            pub use crate::platform::input::Stamp;
        }
        pub mod output {
            pub use crate::platform::output::{FileKind, OutputFile, OutputFolder, OutputSet, Replace};
        }
        pub mod store {
            pub use crate::platform::store::{ClassKey, Kept, Stored, load, read_from, update};
        }
    }
    #[cfg(feature = "viewer")]
    pub mod stage {
        pub mod view {
            pub use crate::stage::view::whole_view;
        }
    }
    pub mod tools {
        pub mod audit {
            pub use crate::tools::audit::{Audit, Hole, RayOptions, Topic};
            pub mod html {
                pub use crate::tools::audit::html::{Pair, level_part, page, pictured_holes};
            }
            pub mod mappings {
                pub use crate::tools::audit::mappings::Fault;
            }
            pub mod report {
                pub use crate::tools::audit::report::audit;
            }
        }
        pub mod cost {
            pub use crate::tools::cost::{Breakdown, costliest_places};
        }
        pub mod diff {
            pub use crate::tools::diff::{LevelDiff, Listed};
        }
        pub mod export {
            pub use crate::tools::export::{Choice, Subject, hex, save_lumps};
            pub mod forge {
                pub use crate::tools::export::forge::ForgeId;
            }
            pub mod gltf {
                pub use crate::tools::export::gltf::{Options, Scene};
                pub mod axes {
                    pub use crate::tools::export::gltf::axes::split;
                }
            }
            pub mod instances {
                pub use crate::tools::export::instances::{fields, json, table};
            }
            pub mod picture {
                pub use crate::tools::export::picture::rgba_png;
            }
        }
        #[cfg(feature = "viewer")]
        pub mod film {
            pub use crate::tools::film::{FilmFile, Frames};
        }
        pub mod import {
            pub use crate::tools::import::Import;
        }
        pub mod live {
            pub use crate::tools::live::{Follower, LinkStatus, Located, Memory, SaveState};
            pub mod pine {
                pub use crate::tools::live::pine::{Client, Endpoint, LinkError};
            }
        }
        pub mod names {
            pub use crate::tools::names::ClassNames;
        }
        pub mod picture {
            #[cfg(feature = "viewer")]
            pub use crate::tools::picture::{Area, Figure, RenderRequest, Request};
            pub use crate::tools::picture::{OffscreenRenderer, PictureFile};
            pub mod command {
                pub use crate::tools::picture::command::{Shell, shot_words, to_flags};
            }
            pub mod flags {
                pub use crate::tools::picture::flags::ViewFlags;
            }
        }
        pub mod pvars {
            pub use crate::tools::pvars::{Field, FixUps, Layouts, PvarLayout, links_of};
        }
        pub mod repair {
            pub use crate::tools::repair::{Edit, EditOptions, Method, SourceCopy, edit};
            pub mod bake {
                pub use crate::tools::repair::bake::{BITS, bake, merge_masks};
            }
        }
        pub mod route {
            pub use crate::tools::route::{Key, Route, Survey};
        }
        pub mod search {
            pub mod placements {
                pub use crate::tools::search::placements::find;
            }
        }
        pub mod sight {
            pub use crate::tools::sight::{Frame, Sight};
        }
        pub mod verify {
            pub use crate::tools::verify::{Identity, LevelReport, Measure, Outcome, Report, Tally, Verdict, verify};
        }
    }
    pub mod view {
        pub use crate::view::{
            Camera, Chunk, ClassId, Culled, Detail, Filter, GridView, Layer, Layers, MAX_VIEWS, Shading, Solo, Switch,
            VERSION, View, Views,
        };
        pub mod rules {
            pub use crate::view::rules::{Answer, Mark, Scene, Verdict};
            pub mod colours {
                pub use crate::view::rules::colours::{CULLED, GAME_CAMERA, WHITE, of_mark};
            }
            pub mod framing {
                pub use crate::view::rules::framing::{close_up, portrait, start};
            }
            pub mod places {
                pub use crate::view::rules::places::openness;
            }
        }
        pub mod link {
            pub use crate::view::link::{parse, write};
        }
        pub mod saved {
            pub use crate::view::saved::{Callout, CalloutTarget, PictureOptions, SavedView, Typeface};
        }
    }
    #[cfg(feature = "viewer")]
    pub mod viewer {
        pub use crate::viewer::{Start, app_without_window, scene_without_renderer};
        pub mod actions {
            pub use crate::viewer::actions::{Action, KeyLayout, entries};
            pub mod keyboard {
                pub use crate::viewer::actions::keyboard::Keyboard;
            }
        }
        pub mod camera {
            pub use crate::viewer::camera::{Navigate, Navigation, SetSpeed, Speed};
            pub mod controls {
                pub use crate::viewer::camera::controls::{Controls, orbit_at};
            }
            pub mod drag {
                pub use crate::viewer::camera::drag::Track;
            }
        }
        pub mod command {
            pub use crate::viewer::command::{Command, ViewerState, send};
        }
        pub mod files {
            pub use crate::viewer::files::{Answer, PathPrompt};
        }
        pub mod game {
            pub use crate::viewer::game::{FollowGame, SocketFolder};
        }
        pub mod jobs {
            pub use crate::viewer::jobs::Jobs;
        }
        pub mod levels {
            pub use crate::viewer::levels::{Open, OpenSource, title};
        }
        pub mod objects {
            pub use crate::viewer::objects::Select;
        }
        pub mod problems {
            pub use crate::viewer::problems::{Check, Compare, Comparison, ProblemList};
        }
        pub mod route {
            pub use crate::viewer::route::RouteState;
        }
        pub mod settings {
            pub use crate::viewer::settings::{LeftTab, RightTab, Settings, change_settings};
        }
        pub mod shell {
            pub use crate::viewer::shell::DesktopRequests;
            pub mod dialogs {
                pub use crate::viewer::shell::dialogs::ShowDialog;
            }
            pub mod layout {
                pub use crate::viewer::shell::layout::show;
            }
            pub mod notices {
                pub use crate::viewer::shell::notices::Notices;
            }
        }
        pub mod ui {
            pub mod pictures {
                pub use crate::viewer::ui::pictures::Thumbnails;
            }
        }
        pub mod viewport {
            pub use crate::viewer::viewport::{Viewport, change_view};
        }
        pub mod work {
            pub use crate::viewer::work::Work;
        }
    }
}
