//! What nearly every feature of the window uses.

pub use std::path::{Path, PathBuf};
pub use std::sync::Arc;

pub use anyhow::{Context, Result, ensure};
pub use bevy::prelude::{App, Res, ResMut, Resource, Update, World, default};
pub use egui::{Align2, Color32, Rect, Response, RichText, Sense, Ui, pos2, vec2};
pub use egui_phosphor::regular as icons;
pub use glam::{Vec2, Vec3};

pub use super::actions::Action;
pub use super::command::{Command, ViewerState, send};
pub use super::jobs::{self, JobKind};
pub use super::levels::{LevelOpened, OpenReason, Opened};
pub use super::shell::notices::Notify;
pub use super::ui::{Viewer, text, theme, widgets};
pub use super::viewport::change_view;
pub use crate::base::phrases::{count, grouped as number};
pub use crate::base::progress::Progress;
pub use crate::level::{Kind, Level, LevelCache, Object, ObjectId};
pub use crate::platform::errand::{self, Errand};
pub use crate::platform::jobs::{Request, task};
pub use crate::view::rules::{Scene, colours};
pub use crate::view::{Camera, Layer, View};
