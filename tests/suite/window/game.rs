//! The window beside a game.

use glam::Vec3;
use racview::internal::level::{Kind, ObjectId};
use racview::internal::viewer::camera::Navigate;
use racview::internal::viewer::game::{FollowGame, SocketFolder};
use racview::internal::viewer::objects::Select;

use super::Window;
use crate::live::Image;
use crate::live::mock::{Fault, Mock, SLOT};

#[test]
fn a_dropped_dump_shows_its_moment_and_a_mobys_live_record() {
    let (folder, image) = (tempfile::tempdir().unwrap(), Image::of(racview::Game::Rac2, 1));
    std::fs::write(folder.path().join("eeMemory.bin"), &image.bytes).unwrap();
    let mut window = Window::with_disc(folder.path(), racview::Game::Rac2, 0);
    window.open(&folder.path().join("eeMemory.bin"));
    assert_eq!((window.view().level, window.view().camera.eye), (Some(image.level), image.vector("eye")));
    window.assert_shows("Tie bits");

    window.send(Select::Only(ObjectId::new(Kind::Moby, 2)));
    window.click("In the running game");
    window.assert_shows("Occlusion word");
    window.send(Select::Only(ObjectId::new(Kind::Moby, 1)));
    window.assert_shows("The game does not have it now");
}

#[test]
fn the_view_follows_the_game_and_the_mask_goes_on_following_when_the_user_lets_go() {
    let (folder, image) = (tempfile::tempdir().unwrap(), Image::of(racview::Game::Rac2, 1));
    let mut window = Window::with_disc(folder.path(), racview::Game::Rac2, 0);
    window.harness.state_mut().insert_resource(SocketFolder(folder.path().to_owned()));
    window.send(FollowGame::Connect { slot: SLOT });
    window.until("advice", |window| window.shows("Advanced > PINE"));

    let (mock, eye) = (Mock::start(folder.path(), image.bytes.clone()), image.vector("eye"));
    window
        .until("the game's view", |window| window.view().level == Some(image.level) && window.view().camera.eye == eye);
    window.send(Navigate::StandAt(Vec3::splat(90.0)));
    mock.emulator().memory[image.address("eye_address")..][..12].copy_from_slice(bytemuck::bytes_of(&(eye + 1.0)));
    window.until("the game's mask", |window| window.view().occlusion.frozen_at == Some(eye + 1.0));
    assert_eq!(window.view().camera.eye, Vec3::splat(90.0));

    mock.emulator().fault = Fault::Silent;
    window.click("Go to it");
    assert_eq!((window.view().camera.eye, window.view().occlusion.frozen_at), (eye + 1.0, None));
    window.until("the silence to be told", |window| window.shows("does not answer"));
    window.click("Disconnect");
}
