//! Reloads the source when another program has rebuilt it.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use bevy::prelude::*;

use crate::viewer::commands::{JobKind, LevelOpened, Notify, Open};
use crate::viewer::jobs::{Jobs, Waker};
use crate::viewer::levels::loading::Opened;

const INTERVAL: Duration = Duration::from_millis(500);

pub(in crate::viewer) fn plugin(app: &mut App) {
    app.init_resource::<Watcher>().add_observer(watch).add_systems(Update, reload);
}

/// Its thread ends when nobody else holds the flag.
#[derive(Resource, Default)]
struct Watcher {
    files: Vec<PathBuf>,
    has_changed: Arc<AtomicBool>,
}

/// `None` while any of them is missing, as in the middle of a rebuild.
fn stamps(files: &[PathBuf]) -> Option<Vec<(u64, SystemTime)>> {
    files
        .iter()
        .map(|file| std::fs::metadata(file).and_then(|about| Ok((about.len(), about.modified()?))).ok())
        .collect()
}

fn watch(_: On<LevelOpened>, opened: Res<Opened>, waker: Res<Waker>, mut watcher: ResMut<Watcher>) {
    let files = opened.inputs();
    if files == watcher.files {
        return;
    }
    *watcher = Watcher { files: files.clone(), has_changed: Arc::default() };
    let (flag, waker, mut known) = (Arc::downgrade(&watcher.has_changed), waker.clone(), stamps(&files));
    std::thread::spawn(move || {
        let mut last = known.clone();
        while !files.is_empty() && flag.strong_count() > 0 {
            std::thread::sleep(INTERVAL);
            let now = stamps(&files);
            // Only once the writer has finished.
            if now.is_some() && now == last && now != known {
                known.clone_from(&now);
                flag.upgrade().into_iter().for_each(|flag| flag.store(true, Ordering::Relaxed));
                waker.0();
            }
            last = now;
        }
    });
}

fn reload(
    watcher: Res<Watcher>,
    jobs: Res<Jobs>,
    edits: Res<crate::viewer::problems::repair::Edits>,
    mut commands: Commands,
) {
    if jobs.get(JobKind::Load).is_some() || !watcher.has_changed.swap(false, Ordering::Relaxed) {
        return;
    }
    if edits.is_unsaved() {
        commands.trigger(Notify::Warning(
            "the file has changed. It is not reloaded, since that would drop your unsaved occlusion; F5 does"
                .to_owned(),
        ));
    } else {
        commands.trigger(Notify::Done("The file has changed; reloading".to_owned()));
        commands.trigger(Open::Reload);
    }
}
