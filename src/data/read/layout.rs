//! Which character separates a file's cells, and which line is its header.

use std::cmp::Reverse;

use csv::StringRecord;

use super::cell;
use crate::data::limits;

/// In order of precedence: a comma may also be a decimal mark.
const DELIMITERS: [u8; 4] = *b"\t;,|";
/// The header is looked for in this many rows, or bytes if those are fewer.
const SAMPLE_ROWS: usize = 40;
const SAMPLE_BYTES: usize = limits::ROW_BYTES / 4;

pub struct Layout {
    pub delimiter: u8,
    /// Without the empty ones at the end.
    pub headers: Vec<String>,
    /// The offsets of the header and of what follows it.
    pub header_start: usize,
    pub body_start: usize,
    /// Whether there is text above the header.
    pub titled: bool,
}

struct Line {
    record: StringRecord,
    start: usize,
    end: usize,
    /// The number of cells up to the last that is not empty.
    filled: usize,
}

struct Sample {
    delimiter: u8,
    lines: Vec<Line>,
}

pub fn csv_reader<R: std::io::Read>(source: R, delimiter: u8) -> csv::Reader<R> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(source)
}

impl Layout {
    /// The header is the first line that `is_header` accepts, or else the first that is as wide
    /// as the rows. Gives `None` for a blank file.
    pub fn find(text: &str, is_header: impl Fn(&[String]) -> bool) -> Option<Self> {
        let mut samples = DELIMITERS.map(|delimiter| Sample::new(text, delimiter));
        samples.sort_by_cached_key(|sample| Reverse(sample.regularity()));
        let recognised = samples.iter().find_map(|sample| {
            let narrow = |line: &Line| line.filled <= limits::FEATURES;
            let accepted = |line| narrow(line) && is_header(&headers(line));
            Some((sample, sample.lines.iter().position(accepted)?))
        });
        let (sample, row) = match recognised {
            Some(found) => found,
            None if samples[0].regularity() > 0 => (&samples[0], samples[0].first_full_line()),
            None => (samples.iter().find(|sample| sample.delimiter == b',')?, 0),
        };
        let line = sample.lines.get(row)?;
        let mut headers = headers(line);
        // R's `write.table` gives its quoted row names no header at all.
        let quoted = |line: &Line| {
            line.record.get(0).is_some_and(|first| !first.eq_ignore_ascii_case("id"))
                && text.get(line.start..).is_some_and(|rest| rest.trim_start().starts_with('"'))
        };
        let below = &sample.lines[row + 1..];
        if !below.is_empty()
            && quoted(line)
            && below.iter().all(|next| next.filled == line.record.len() + 1 && quoted(next))
        {
            headers.insert(0, String::new());
        }
        let (delimiter, header_start, body_start) = (sample.delimiter, line.start, line.end);
        Some(Self { delimiter, headers, header_start, body_start, titled: row > 0 })
    }
}

fn headers(line: &Line) -> Vec<String> {
    let cells = line.record.iter().take(line.filled.min(limits::FEATURES + 1));
    cells.map(|header| cell::clean(header).to_owned()).collect()
}

impl Sample {
    fn new(text: &str, delimiter: u8) -> Self {
        let head = &text.as_bytes()[..text.len().min(limits::ROW_BYTES)];
        let mut reader = csv_reader(head, delimiter);
        let (mut lines, mut start) = (Vec::new(), 0);
        let mut record = StringRecord::new();
        while lines.len() < SAMPLE_ROWS
            && start < SAMPLE_BYTES
            && reader.read_record(&mut record).unwrap_or(false)
        {
            let end = reader.position().byte() as usize;
            let blank = |cell: &&str| cell::clean(cell).is_empty();
            let filled = record.len() - record.iter().rev().take_while(blank).count();
            if filled > 0 {
                lines.push(Line { record: std::mem::take(&mut record), start, end, filled });
            }
            start = end;
        }
        Self { delimiter, lines }
    }

    /// The most lines that this delimiter cuts into the same number of cells, at least two.
    fn regularity(&self) -> usize {
        let widths = || self.lines.iter().map(|line| line.record.len()).filter(|&width| width > 1);
        if 2 * widths().count() < self.lines.len() {
            return 0;
        }
        widths().map(|width| widths().filter(|&other| other == width).count()).max().unwrap_or(0)
    }

    /// The first line that is as full as a typical one. A title is shorter, padded or not.
    fn first_full_line(&self) -> usize {
        let mut filled: Vec<_> = self.lines.iter().map(|line| line.filled).collect();
        filled.sort_unstable();
        let typical = filled[filled.len() / 2].max(2);
        let one_short = |line: &Line| line.filled > 2 && line.record.len() + 1 == typical;
        let full = |line: &Line| line.filled >= typical;
        let row = self.lines.iter().position(full).unwrap_or(0);
        // A header that lacks a name is not a title: the row below it must not take its place.
        let holds_numbers = |line: &Line| line.record.iter().any(|c| cell::number(c).is_some());
        match row.checked_sub(1) {
            Some(above) if one_short(&self.lines[above]) && holds_numbers(&self.lines[row]) => {
                above
            }
            _ => row,
        }
    }
}
