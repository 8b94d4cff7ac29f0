//! Results on standard output and notes on standard error. Users' text is made harmless here.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};

use representer::Model;
use representer::data::terminal_safe;
use serde::{Serialize, Serializer};

use super::exit::Failure;
use super::table::{Cell, Record, write_csv};

/// The section of `--help` for the options that every command takes.
pub const HEADING: &str = "General";

/// Where and how a command reports.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = HEADING)]
pub struct Output {
    /// Print one JSON value
    #[arg(long, global = true)]
    pub json: bool,

    /// Show no notes and no progress
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

impl Output {
    /// A remark on standard error.
    pub fn note(&self, message: impl Display) {
        if !self.quiet {
            to_stderr("note", &message.to_string());
        }
    }

    /// Says which of `users` have no ideal point of their own in `model`.
    pub fn note_strangers(&self, model: &Model, users: &[String]) {
        let known: HashSet<_> = model.users().iter().chain(model.added_users()).collect();
        let mut strangers = users.iter().filter(|user| !known.contains(user));
        let Some(first) = strangers.next().filter(|_| !known.is_empty()) else { return };
        let others = match strangers.count() {
            0 => String::new(),
            count => format!(" or {}", counted(count, "other")),
        };
        self.note(format!(
            "the model does not know the user {first:?}{others}; using the mean ideal point"
        ));
    }

    /// Prints rows as CSV, or under `--json` as a list of objects.
    pub fn table<'a>(
        &self,
        header: &[impl AsRef<str>],
        rows: impl IntoIterator<Item = Vec<Cell<'a>>>,
    ) -> Result<(), Failure> {
        if !self.json {
            return print(|out| write_csv(out, header, rows));
        }
        let records = rows.into_iter().map(|cells| Record { header, cells });
        serialise(|json| json.collect_seq(records))
    }

    /// Prints `value` under `--json`, and otherwise the lines that `for_people` makes.
    pub fn result(
        &self,
        value: &impl Serialize,
        for_people: impl FnOnce() -> Vec<String>,
    ) -> Result<(), Failure> {
        if self.json {
            return print_json(value);
        }
        print(|out| {
            for_people().iter().try_for_each(|line| writeln!(out, "{}", terminal_safe(line)))
        })
    }
}

/// A labelled message on standard error, which may be closed: there is nowhere left to say so.
pub fn to_stderr(label: &str, message: &str) {
    let line = format!("{label}: {}\n", terminal_safe(message));
    io::stderr().write_all(line.as_bytes()).ok();
}

/// Writes to standard output. A reader that has seen enough, such as `head`, is no error.
fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::input(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints one JSON value.
pub fn print_json(value: &impl Serialize) -> Result<(), Failure> {
    serialise(|json| value.serialize(json))
}

type Json<'a> = serde_json::Serializer<&'a mut dyn Write, NoControlCodes>;

fn serialise(write: impl FnOnce(&mut Json) -> serde_json::Result<()>) -> Result<(), Failure> {
    print(|out| {
        write(&mut Json::with_formatter(out, NoControlCodes))?;
        writeln!(out)
    })
}

/// JSON lets DEL and the C1 control codes through, and some terminals obey them.
struct NoControlCodes;

impl serde_json::ser::Formatter for NoControlCodes {
    fn write_string_fragment<W>(&mut self, out: &mut W, mut text: &str) -> io::Result<()>
    where
        W: ?Sized + Write,
    {
        while let Some((at, code)) = text.char_indices().find(|(_, code)| code.is_control()) {
            write!(out, "{}\\u{:04x}", &text[..at], u32::from(code))?;
            text = &text[at + code.len_utf8()..];
        }
        out.write_all(text.as_bytes())
    }
}

/// One line of a summary for people.
pub fn field(label: &str, value: impl Display) -> String {
    format!("{label:<13}{value}")
}

/// "1 item", "2 items".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `word`, in quotes if a shell would otherwise split or expand it.
pub fn shell_word(word: &str) -> String {
    let plain = word.chars().all(|letter| letter.is_alphanumeric() || "-_./".contains(letter));
    if plain { word.into() } else { format!("\"{word}\"") }
}
