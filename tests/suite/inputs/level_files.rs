//! Single level files and class files.

use racview::Game;
use racview::internal::disc::image::Image;
use racview::internal::disc::{ClassKind, Hints, Source, header};
use racview::internal::format::core_index;
use racview::internal::format::gameplay::Section;
use racview::internal::level::Kind;

use super::{SECTOR, assert_says, headers, lumps_of, refusal, set_word, write};
use crate::common::{disc, disc_bytes, json_of, levels, open_bytes, racview};
use crate::formats::harness::blocks_of;

/// The second level of a test disc, as Wrench extracts it.
fn level_file(game: Game) -> Vec<u8> {
    let (iso, level) = (disc_bytes(game), &headers(game)[1]);
    if game != Game::Rac1 {
        return iso[level.base as usize..level.extents().map(|extent| extent.end()).max().unwrap() as usize].to_vec();
    }
    let mut file = vec![0; SECTOR];
    set_word(&mut file, 0, 0x30);
    set_word(&mut file, 8, level.number as usize);
    for (at, extent) in [(0x10, level.data.unwrap()), (0x18, level.gameplay.unwrap())] {
        let first = file.len() / SECTOR;
        set_word(&mut file, at, first);
        set_word(&mut file, at + 4, extent.len as usize / SECTOR);
        file.extend(&iso[extent.offset as usize..extent.end() as usize]);
    }
    file
}

#[test]
fn a_level_file_gives_the_level_of_its_disc() {
    for game in Game::ALL {
        let mut file = level_file(game);
        // Word 4 is 0 or a stale sector.
        set_word(&mut file, 4, 1_162_307);
        let source = open_bytes(file).unwrap();
        assert_eq!((source.game(), source.serial()), (game, None));
        assert_eq!(source.levels()[0].name, disc(game).levels()[1].name);
        assert_eq!(lumps_of(&source), lumps_of(&disc(game))[1..2]);
    }
}

#[test]
fn the_last_range_may_run_past_the_end_but_its_lump_may_not() {
    let lumps = racview_pack::Level::default().lumps(Game::Rac2).unwrap();
    let stream = racview_pack::wad::compress(&lumps.gameplay).len();
    for form in [&header::RAC2_RAC3, &header::RAC2_LONG] {
        let mut file = lumps.file_with(form).unwrap();
        file.truncate(file.len() - SECTOR + stream);
        assert_eq!(open_bytes(file).unwrap().load(0).unwrap().problems(), []);
    }
    for game in Game::ALL {
        let file = level_file(game);
        for end in [file.len() / 4, 2 * SECTOR + 8] {
            assert_says(
                &refusal(open_bytes(file[..end].to_vec()).unwrap().load(headers(game)[1].number)),
                &["cut off"],
            );
        }
    }
}

#[test]
fn rac2_and_rac3_are_told_apart_by_each_sign_in_turn() {
    let told = |game, number, change: &dyn Fn(&mut racview_pack::Level)| {
        let no_particles = racview_pack::Fields::new().with(core_index::header::PARTICLE_DEFINITIONS, 0);
        let mut level = racview_pack::Level { number, core_fields: no_particles, ..Default::default() };
        change(&mut level);
        open_bytes(level.file(game).unwrap()).unwrap().game()
    };
    let help =
        |offset: u32| vec![(Section::EnglishHelp, bytemuck::cast_slice(&[1, 32, offset, 0, 0, 0, 0, 0]).to_vec())];
    let sky = || vec![racview_pack::Shell { bloom: true, ..Default::default() }];
    assert_eq!(told(Game::Rac2, 40, &|level| level.sections = help(24)), Game::Rac2);
    assert_eq!(told(Game::Rac3, 0, &|level| level.sections = help(16)), Game::Rac3);
    assert_eq!(told(Game::Rac2, 15, &|_| ()), Game::Rac2);
    assert_eq!(told(Game::Rac3, 40, &|_| ()), Game::Rac3);
    assert_eq!(told(Game::Rac2, 5, &|level| level.sky = sky()), Game::Rac2);
    assert_eq!(told(Game::Rac3, 5, &|level| level.sky = sky()), Game::Rac3);
}

#[test]
fn the_game_flag_settles_only_what_the_bytes_cannot() {
    let open = |game, hint| {
        Source::from_image(Image::from_bytes(level_file(game)), Hints { game: Some(hint), kind: None }).unwrap().game()
    };
    assert_eq!([open(Game::Rac3, Game::Rac2), open(Game::Rac4, Game::Rac2)], [Game::Rac2, Game::Rac4]);
    let folder = tempfile::tempdir().unwrap();
    let file = write(folder.path(), "LEVEL1.WAD", level_file(Game::Rac2));
    assert_eq!(json_of(racview().arg("info").arg(&file))["counts"]["ties"], 36);
    assert_eq!(json_of(racview().arg("info").arg(&file).args(["--game", "RAC3"]))["game"], "rac3");
}

#[test]
fn every_class_of_the_test_discs_opens_as_a_loose_file_with_no_flags() {
    for (level, _) in levels() {
        let kinds = [Kind::Tie, Kind::Shrub, Kind::Moby];
        let models = kinds.iter().flat_map(|&kind| level.models.iter().filter(move |model| model.kind == kind));
        let models: Vec<_> = models.filter(|model| model.header.is_some()).collect();
        let files = &blocks_of(level)[4..];
        assert_eq!(files.len(), models.len());
        for (file, model) in files.iter().zip(models) {
            let loose = open_bytes(file[2..].to_vec()).unwrap().load(0).unwrap();
            assert_eq!(racview::internal::base::problem::warnings(&loose.check_everything()), [""; 0]);
            assert_eq!((loose.models[0].kind, loose.objects.len()), (model.kind, 1));
            assert_eq!(loose.models[0].lods.first(), model.lods.first());
        }
    }
}

#[test]
fn the_kind_flag_is_for_what_the_bytes_cannot_tell() {
    let open = |bytes: &[u8], kind| {
        Source::from_image(Image::from_bytes(bytes.to_vec()), Hints { game: Some(Game::Rac1), kind })
    };
    let mut tie = blocks_of(&levels()[0].0)[4][2..].to_vec();
    assert_says(&refusal(open(&tie, Some(ClassKind::Shrub))), &["a tie, not a shrub", "--kind"]);
    let first_register = super::word(&tie, 0x2C) + 8;
    tie[first_register] = 0;
    assert!(open(&tie, None).is_err());
    assert!(open(&tie, Some(ClassKind::Tie)).unwrap().load(0).unwrap().counts().placed_triangles > 0);
    let noise = open(&[0xCD; 200], Some(ClassKind::Moby)).unwrap();
    assert_says(&refusal(noise.load(0)), &["does not read as a moby", "--kind"]);
}
