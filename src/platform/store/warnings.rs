//! What a user is told about one file.

/// A file of the wrong form has a fault in every line, and nobody reads more than this.
const MAX_LINES: usize = 50;
/// A warning may quote the file.
const MAX_LENGTH: usize = 500;

/// A list of warnings that stays short, however many are added.
#[derive(Clone, Debug, Default)]
pub struct Warnings {
    lines: Vec<String>,
    left_out: usize,
}

impl Warnings {
    pub fn push(&mut self, line: String) {
        if self.lines.len() < MAX_LINES {
            self.lines.push(line.replace(char::is_control, " ").chars().take(MAX_LENGTH).collect());
        } else {
            self.left_out += 1;
        }
    }

    pub fn append(&mut self, other: Self) {
        for line in other.lines {
            self.push(line);
        }
        self.left_out += other.left_out;
    }

    /// The last line counts those that were left out.
    pub fn into_lines(mut self) -> Vec<String> {
        if self.left_out > 0 {
            self.lines.push(format!("and {} more", self.left_out));
        }
        self.lines
    }
}
