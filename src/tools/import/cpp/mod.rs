//! Reads the plain data of C and C++ headers, and lays it out as the console's compiler does.
//!
//! Only the subset in `docs/search.md` is understood. A type that uses anything else is refused, with the line, since
//! a guess would give wrong offsets in silence. The text passes through `tokens`, `preprocess`, `parse` and `measure`.

mod constants;
mod cursor;
mod measure;
mod parse;
mod placer;
mod preprocess;
mod shape;
mod syntax;
mod tokens;

use anyhow::Result;

pub use measure::{Measurer, SourceFile};
pub use syntax::{Enum, Enumerator, Header, Refusal, class_of};

/// For all the headers of one import, with their macros expanded. Wrench's have some thousands for each game.
const MAX_TOKENS: usize = 1_000_000;
/// Types within types, brackets within brackets, and macros within macros.
const MAX_DEPTH: usize = 32;

/// Reads the headers of one import, which share a limit.
#[derive(Default)]
pub struct Reader {
    tokens_read: usize,
}

impl Reader {
    /// Fails only past the limit. What cannot be understood is in the result, as a [`Refusal`].
    pub fn read(&mut self, text: &str) -> Result<Header> {
        let text = tokens::join_continued_lines(text);
        let tokens = preprocess::run(&text, &mut self.tokens_read)?;
        Ok(parse::header(&tokens))
    }
}
