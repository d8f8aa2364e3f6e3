//! Reads layouts from the files that people keep them in.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Imported;
use super::{Layouts, cpp, forge};
use crate::Game;
use crate::base::limits;
use crate::platform::store::{self, Stored};

const MAX_HEADERS: usize = 5000;
const HEADER_BYTES: u64 = 4 << 20;
/// Of all the headers together.
const MAX_HEADER_BYTES: usize = 32 << 20;
/// What Wrench calls each game's folder of headers, and the one that they share.
const GAME_FOLDERS: [&str; 4] = ["game_rac", "game_gc", "game_uya", "game_dl"];
const COMMON_FOLDER: &str = "game_common";

/// racview's own file, Horizon Forge's list, a C++ header, or a folder of headers.
pub fn import(path: &Path, game: Option<Game>) -> Result<Imported> {
    let read = || {
        if path.is_dir() {
            return headers(&headers_under(path)?, game);
        }
        let text = store::read_text(path, Layouts::MAX_BYTES)?;
        match text.trim_start().chars().next() {
            Some('[') => forge::read(&text, game),
            Some('{') => Layouts::decode(&text).map(|read| Imported {
                layouts: read.value,
                warnings: read.warnings,
                ..Imported::default()
            }),
            _ => headers(&[path.to_owned()], game),
        }
    };
    let imported = read().with_context(|| format!("cannot import {}", path.display()))?;
    let advice = "Give Horizon Forge's pvar_overlay.json, C++ headers with structs such as update500, or a file that racview exported";
    ensure!(
        imported.layouts.all().next().is_some(),
        "{} holds no layouts. {}",
        path.display(),
        imported.warnings.first().map_or(advice, String::as_str)
    );
    Ok(imported)
}

fn is_header(path: &Path) -> bool {
    path.is_file()
        && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("h") || ending.eq_ignore_ascii_case("hpp"))
}

fn headers_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut headers, mut folders, mut visited) = (Vec::new(), vec![folder.to_owned()], 0);
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(folder)? {
            let entry = entry?;
            visited = limits::check("files", visited + 1, 20 * MAX_HEADERS)?;
            // Links to folders are not followed, since they can lead in a circle.
            if entry.file_type()?.is_dir() {
                folders.push(entry.path());
            } else if is_header(&entry.path()) {
                headers.push(entry.path());
            }
        }
    }
    headers.sort();
    limits::check("headers", headers.len(), MAX_HEADERS).map(|_| headers)
}

/// The folder of Wrench's that a header is in, and the game that it is for.
fn game_folder(header: &Path) -> Option<(Game, PathBuf)> {
    let header = std::path::absolute(header).ok()?;
    header.ancestors().find_map(|folder| {
        let game = Game::ALL.into_iter().find(|game| folder.ends_with(game.pick(GAME_FOLDERS)))?;
        Some((game, folder.to_owned()))
    })
}

fn headers(paths: &[PathBuf], chosen: Option<Game>) -> Result<Imported> {
    let (mut imported, mut bytes) = (Imported::default(), 0);
    let game_of = |path: &Path| game_folder(path).map(|(game, _)| game).or(chosen);
    ensure!(
        paths.is_empty() || paths.iter().any(|path| game_of(path).is_some()),
        "a header does not say which game it is for. Choose one with --game"
    );
    for game in Game::ALL.into_iter().filter(|&game| paths.len() == 1 || chosen.is_none_or(|chosen| chosen == game)) {
        let own: Vec<&PathBuf> = paths.iter().filter(|path| game_of(path) == Some(game)).collect();
        // Wrench's headers include nothing, and use the types of those beside them.
        let folder = own.iter().find_map(|path| game_folder(path)).map(|(_, folder)| folder);
        let shared = folder.iter().flat_map(|folder| [folder.with_file_name(COMMON_FOLDER), folder.clone()]);
        let shared: Vec<PathBuf> = shared.flat_map(|folder| headers_under(&folder).unwrap_or_default()).collect();

        let (mut types, mut wanted) = (cpp::Types::default(), Vec::new());
        for (path, is_own) in shared.iter().map(|path| (path, false)).chain(own.into_iter().map(|path| (path, true))) {
            let text = store::read_text(path, HEADER_BYTES)?;
            bytes = limits::check("bytes of headers", bytes + text.len(), MAX_HEADER_BYTES)?;
            let declared = types.read(&text);
            wanted.extend(declared.into_iter().filter(|_| is_own));
        }
        for name in wanted {
            let Some((kind, class)) = cpp::class_of(&name) else { continue };
            let (layout, warning) = types.layout(&name);
            imported.warnings.extend(warning.map(|warning| format!("{name}: {warning}")));
            *imported.layouts.entry(game, kind, class) = layout;
        }
    }
    Ok(imported)
}
