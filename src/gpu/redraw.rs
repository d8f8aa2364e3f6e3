//! Lets the level's camera draw only when the scene has changed, and only once all of it can be drawn.
//!
//! So a picture is never half loaded, and a panel that redraws does not redraw the level.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::error_handler::{ErrorType, RenderError, RenderErrorHandler, RenderErrorPolicy};
use bevy::render::render_resource::{CachedPipelineState, PipelineCache};
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy::shader::ShaderCacheError;
use web_time::Instant;

use crate::stage::{Canvas, CurrentLevel, DrawList, LevelView, SceneExtras, ViewDriven};

pub(super) fn plugin(app: &mut App) {
    let gate = RedrawGate::default();
    app.insert_resource(gate.clone())
        .insert_resource(RenderErrorHandler(keep_error))
        .add_systems(First, |gate: Res<RedrawGate>| gate.state().frame_started = Some(Instant::now()))
        .add_systems(Last, notice_changes);
    app.sub_app_mut(RenderApp)
        .insert_resource(gate)
        .init_schedule(DrawNothing)
        .add_systems(Render, decide.after(RenderSystems::Prepare).before(RenderSystems::Render));
}

/// Decides in which frames the level is drawn. Both of Bevy's worlds hold the same one.
#[derive(Resource, Clone, Default)]
pub struct RedrawGate(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    is_wanted: bool,
    is_spawned: bool,
    pictures: u64,
    draw_calls: usize,
    frame_started: Option<Instant>,
    preparing_time: Duration,
    error: Option<String>,
}

impl RedrawGate {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Asks for a picture even if nothing has changed.
    pub fn press(&self) {
        self.state().is_wanted = true;
    }

    /// Whether more frames must run before the target shows the scene.
    pub fn is_waiting(&self) -> bool {
        self.state().is_wanted
    }

    /// How many pictures have been drawn.
    pub fn pictures(&self) -> u64 {
        self.state().pictures
    }

    /// How many draw calls the last picture took.
    pub fn draw_calls(&self) -> usize {
        self.state().draw_calls
    }

    /// The time from the start of the last frame until it was ready to be drawn.
    pub fn preparing_time(&self) -> Duration {
        self.state().preparing_time
    }

    /// The adapter's first error. After one, nothing more is drawn.
    pub fn error(&self) -> Option<String> {
        self.state().error.clone()
    }
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct DrawNothing;

/// Matches every resource and entity whose change can show in the picture.
type ChangesThePicture = Or<(
    Changed<CurrentLevel>,
    Changed<LevelView>,
    Changed<SceneExtras>,
    Changed<Canvas>,
    Changed<ViewDriven>,
    Changed<Mesh3d>,
    Changed<Visibility>,
)>;

fn notice_changes(level: Option<Res<CurrentLevel>>, changes: Query<(), ChangesThePicture>, gate: Res<RedrawGate>) {
    let mut state = gate.state();
    state.is_spawned = level.as_ref().is_some_and(|level| level.is_spawned());
    state.is_wanted |= level.is_some() && !changes.is_empty();
}

fn decide(
    gate: Res<RedrawGate>,
    mut pipelines: ResMut<PipelineCache>,
    mut cameras: Query<(&mut ExtractedCamera, &DrawList)>,
) {
    let mut state = gate.state();
    pipelines.process_queue();
    let are_compiled = pipelines.pipelines().all(|pipeline| matches!(pipeline.state, CachedPipelineState::Ok(_)));
    if let Some(error) = shader_error(&pipelines) {
        state.error.get_or_insert_with(|| format!("a shader does not compile: {error}"));
    }

    state.preparing_time = state.frame_started.map_or(Duration::ZERO, |started| started.elapsed());
    let is_ready = state.is_spawned && are_compiled && cameras.iter().all(|(_, list)| list.is_complete());
    if state.is_wanted && is_ready && !cameras.is_empty() {
        state.is_wanted = false;
        state.pictures += 1;
        state.draw_calls = cameras.iter().map(|(_, list)| list.draw_calls()).sum();
    } else {
        // Switching the camera off instead would stop Bevy from finding what it sees.
        for (mut camera, _) in &mut cameras {
            camera.schedule = DrawNothing.intern();
        }
    }
}

/// The other errors only mean that a shader has not been loaded yet.
fn shader_error(pipelines: &PipelineCache) -> Option<&ShaderCacheError> {
    pipelines.pipelines().find_map(|pipeline| match &pipeline.state {
        CachedPipelineState::Err(
            error @ (ShaderCacheError::ProcessShaderError(_) | ShaderCacheError::CreateShaderModule(_)),
        ) => Some(error),
        _ => None,
    })
}

/// Bevy's own handler quits without a word.
fn keep_error(error: &RenderError, world: &mut World, _: &mut World) -> RenderErrorPolicy {
    let message = match error.ty {
        ErrorType::OutOfMemory => {
            "the graphics adapter has run out of memory. Close other programs, or make the picture smaller".to_owned()
        }
        ErrorType::DeviceLost => "the graphics adapter was lost, as happens when its driver restarts".to_owned(),
        _ => format!("the graphics adapter failed: {}", error.description),
    };
    world.resource::<RedrawGate>().state().error.get_or_insert(message);
    RenderErrorPolicy::StopRendering
}
