// A Bevy program that shows racview's demo level, and says what its occlusion hides.

use bevy::prelude::*;
use racview::Source;
use racview::stage::{CullingStats, LevelCamera, LevelObject, LevelPlugin, ShowLevel, Tie};

fn main() {
    App::new().add_plugins((DefaultPlugins, viewer)).run();
}

pub fn viewer(app: &mut App) {
    app.add_plugins(LevelPlugin)
        .add_systems(Startup, open)
        .add_systems(Update, report.run_if(resource_changed::<CullingStats>));
}

fn open(mut commands: Commands, mut show: MessageWriter<ShowLevel>) -> Result {
    show.write(ShowLevel::new(Source::demo()?.load(1)?));
    // Occlusion follows this camera, however you move it.
    commands.spawn((LevelCamera, Transform::from_xyz(93.0, 221.0, 22.0).looking_to(Vec3::NEG_X, Vec3::Z)));
    Ok(())
}

fn report(stats: Res<CullingStats>, ties: Query<(&LevelObject, &Visibility), With<Tie>>) {
    let hidden = ties.iter().filter(|(_, visibility)| **visibility == Visibility::Hidden);
    let names: Vec<String> = hidden.take(5).map(|(object, _)| object.id.to_string()).collect();
    info!("{} triangles are culled, among them those of {names:?}", stats.total().culled.triangles);
}
