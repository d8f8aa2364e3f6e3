//! The C++ headers in which Wrench describes pvars: `struct update500 { … };` is the block of moby class 500.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Import;
use super::cpp::{self, Measurer, Refusal, SourceFile};
use crate::Game;
use crate::base::limits;
use crate::platform::store::{self, ClassKey};
use crate::tools::pvars::Field;

const MAX_HEADERS: usize = 5000;
const MAX_HEADER_BYTES: u64 = 4 << 20;
/// For all the headers of one game together.
const MAX_TOTAL_BYTES: usize = 32 << 20;
/// What Wrench calls each game's folder of headers, and the one that they share.
const GAME_FOLDERS: [&str; 4] = ["game_rac", "game_gc", "game_uya", "game_dl"];
const COMMON_FOLDER: &str = "game_common";

/// The headers in a folder and in the folders inside it.
pub fn under(folder: &Path) -> Result<Vec<PathBuf>> {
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
    limits::check("headers", headers.len(), MAX_HEADERS)?;
    headers.sort();
    Ok(headers)
}

fn is_header(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    path.is_file() && (ending.eq_ignore_ascii_case("h") || ending.eq_ignore_ascii_case("hpp"))
}

/// The folder of Wrench's that a header is in, and the game that it is for.
fn game_folder(header: &Path) -> Option<(Game, PathBuf)> {
    let header = std::path::absolute(header).ok()?;
    header.ancestors().find_map(|folder| {
        let game = Game::ALL.into_iter().find(|game| folder.ends_with(game.pick(GAME_FOLDERS)))?;
        Some((game, folder.to_owned()))
    })
}

/// Adds the layouts of some headers. `chosen` is the game of those whose folder does not tell.
pub fn read(paths: &[PathBuf], chosen: Option<Game>, import: &mut Import) -> Result<()> {
    let game_of = |path: &Path| game_folder(path).map(|(game, _)| game).or(chosen);
    ensure!(
        paths.is_empty() || paths.iter().any(|path| game_of(path).is_some()),
        "a header does not say which game it is for. Choose one with --game"
    );
    for game in Game::ALL.into_iter().filter(|&game| paths.len() == 1 || chosen.is_none_or(|chosen| chosen == game)) {
        let wanted: Vec<&PathBuf> = paths.iter().filter(|path| game_of(path) == Some(game)).collect();
        read_for_game(game, &wanted, import)?;
    }
    Ok(())
}

/// The headers that were asked for, then those beside them, whose types Wrench's use without including them.
fn with_neighbours(wanted: &[&PathBuf]) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = wanted.iter().map(|&path| path.clone()).collect();
    if let Some((_, folder)) = wanted.iter().find_map(|path| game_folder(path)) {
        let known: Vec<PathBuf> = wanted.iter().filter_map(|path| std::path::absolute(path).ok()).collect();
        for folder in [folder.with_file_name(COMMON_FOLDER), folder] {
            paths.extend(under(&folder).unwrap_or_default().into_iter().filter(|path| !known.contains(path)));
        }
    }
    paths
}

fn read_for_game(game: Game, wanted: &[&PathBuf], import: &mut Import) -> Result<()> {
    let paths = with_neighbours(wanted);
    let (mut files, mut reader, mut bytes) = (Vec::new(), cpp::Reader::default(), 0);
    for path in &paths {
        let text = store::read_text(path, MAX_HEADER_BYTES)?;
        bytes = limits::check("bytes of headers", bytes + text.len(), MAX_TOTAL_BYTES)?;
        let header = reader.read(&text).with_context(|| format!("cannot read {}", path.display()))?;
        files.push(SourceFile { header, is_common: path.iter().any(|part| part == COMMON_FOLDER) });
    }

    let mut measurer = Measurer::new(&files);
    let mut layouts: BTreeMap<ClassKey, Option<Vec<Field>>> = BTreeMap::new();
    for (file, source) in files.iter().enumerate().take(wanted.len()) {
        for (index, declaration) in source.header.declarations.iter().enumerate().filter(|(_, own)| !own.is_nested) {
            let Some((kind, class)) = cpp::class_of(&declaration.name) else { continue };
            let key = ClassKey { game, kind, class };
            let fields = match (layouts.get(&key), measurer.fields(file, index)) {
                (Some(None), _) => continue,
                (Some(Some(earlier)), Ok(fields)) if *earlier != fields => {
                    Err(Refusal { line: declaration.line, why: "it is declared more than once".into(), file: None })
                }
                (_, fields) => fields,
            };
            match &fields {
                Ok(fields) => import.spend(fields.iter().map(Field::weight).sum())?,
                Err(Refusal { line, why, file: own_file }) => {
                    let (name, path) = (&declaration.name, paths[own_file.unwrap_or(file)].display());
                    import.warnings.push(format!("{name} is not imported: {path}, line {line}: {why}"));
                }
            }
            layouts.insert(key, fields.ok());
        }
    }
    for (key, fields) in layouts {
        if let Some(fields) = fields {
            import.add_layout(key, None, fields);
        }
    }
    Ok(())
}
