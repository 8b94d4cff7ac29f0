//! A file as a header and rows of cells, which know where they came from.

use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use csv::StringRecord;
use encoding_rs::Encoding;
use unicode_normalization::UnicodeNormalization;

use super::layout::{Layout, csv_reader};
use super::{Fault, Place, cell};
use crate::data::text::shortened;
use crate::data::{DataError, limits};
use crate::linalg;

/// Reading a byte costs about as much as this many multiply-adds.
const WORK_PER_BYTE: usize = 8;

pub struct Table<'a> {
    path: &'a Path,
    text: Cow<'a, str>,
    layout: Layout,
    /// Whether a quoted cell may run over several lines.
    multiline: bool,
    lines: usize,
}

/// A cell, by the offset of its row in the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub offset: usize,
    pub column: usize,
}

/// A row that has a cell for each header.
pub struct Row<'a> {
    table: &'a Table<'a>,
    record: &'a StringRecord,
    pub offset: usize,
}

impl<'a> Table<'a> {
    /// A byte-order mark overrides `encoding`.
    pub fn new(
        path: &'a Path,
        bytes: &'a [u8],
        encoding: &'static Encoding,
        is_header: impl Fn(&[String]) -> bool,
    ) -> Result<Self, DataError> {
        let refuse = |line, fault| {
            let place = Box::new(Place { path: path.into(), line, column: None });
            DataError::File { place, fault }
        };
        let (text, encoding, malformed) = encoding.decode(bytes);
        if let Some(offset) = text.find(if malformed { '\u{fffd}' } else { '\0' }) {
            let fault = Fault::Encoding { encoding: encoding.name() };
            return Err(refuse(Some(line_of(&text, offset)), fault));
        }
        // Systems differ in whether "é" is one character or two, and that must not split an id.
        let text = if text.is_ascii() { text } else { text.nfc().collect() };
        let layout = Layout::find(&text, is_header).ok_or_else(|| refuse(None, Fault::Empty))?;
        let lines = line_breaks(text.as_bytes());
        let multiline = text.contains('"')
            && text.split(['\n', '\r']).any(|line| count(line.as_bytes(), b'"') % 2 == 1);
        let table = Self { path, text, layout, multiline, lines };
        table.check_size("the columns", table.headers().len(), limits::FEATURES)?;
        table.check_size("the lines", lines.saturating_sub(1), limits::COMPARISONS)?;
        Ok(table)
    }

    pub fn headers(&self) -> &[String] {
        &self.layout.headers
    }

    pub fn delimiter(&self) -> u8 {
        self.layout.delimiter
    }

    /// An upper bound on the number of rows.
    pub fn most_rows(&self) -> usize {
        self.lines.min(self.text.len() / self.headers().len())
    }

    pub fn check_size(
        &self,
        what: &'static str,
        size: usize,
        limit: usize,
    ) -> Result<(), DataError> {
        if size > limit { Err(self.file_fault(Fault::TooLarge { what, limit })) } else { Ok(()) }
    }

    pub fn note(&self, text: impl std::fmt::Display) -> String {
        format!("{}: {text}", self.whole())
    }

    /// A note on any lines above the header.
    pub fn title_note(&self) -> Option<String> {
        let line = self.line(self.layout.header_start);
        let text = format!("the header is line {line}; what is above it is skipped");
        self.layout.titled.then(|| self.note(text))
    }

    /// Visits every row. Consecutive runs of rows go to threads, each with a state from `start`,
    /// which is told about how many rows to expect. The error is the first in the file.
    pub fn scan<S: Send>(
        &self,
        start: impl Fn(usize) -> S + Sync,
        visit: impl Fn(&mut S, &Row) -> Result<(), DataError> + Sync,
    ) -> Result<Vec<S>, DataError> {
        let runs = self.runs();
        let expected = self.most_rows().div_ceil(runs.len());
        let states = linalg::map_parts(runs, |run| {
            let mut state = start(expected + expected / 16);
            self.visit_run(run, |row| visit(&mut state, row)).map(|()| state)
        });
        states.into_iter().collect()
    }

    /// Visits every row in order.
    pub fn each_row(
        &self,
        visit: impl FnMut(&Row) -> Result<(), DataError>,
    ) -> Result<(), DataError> {
        self.visit_run(self.layout.body_start..self.text.len(), visit)
    }

    fn runs(&self) -> Vec<Range<usize>> {
        let (bytes, mut start) = (self.text.as_bytes(), self.layout.body_start);
        let parts = if self.multiline { 1 } else { linalg::parts_for(bytes.len() * WORK_PER_BYTE) };
        let run = |remaining: usize| {
            let cut = start + (bytes.len() - start) / remaining;
            let rest_of_line = bytes[cut..].iter().take_while(|&&byte| byte != b'\n').count();
            std::mem::replace(&mut start, cut + rest_of_line)..start
        };
        (1..=parts).rev().map(run).collect()
    }

    fn visit_run(
        &self,
        run: Range<usize>,
        mut visit: impl FnMut(&Row) -> Result<(), DataError>,
    ) -> Result<(), DataError> {
        let bytes = &self.text.as_bytes()[run.clone()];
        let mut reader = csv_reader(bytes.take(0), self.delimiter());
        let mut record = StringRecord::new();
        let mut offset = run.start;
        loop {
            reader.get_mut().set_limit(limits::ROW_BYTES as u64);
            let outcome = reader.read_record(&mut record);
            if reader.get_ref().limit() == 0 {
                let fault = Fault::TooLarge { what: "the row's bytes", limit: limits::ROW_BYTES };
                return Err(self.row_fault(offset, fault));
            }
            if !outcome.map_err(|e| DataError::Read { path: self.path.into(), cause: e.into() })? {
                return Ok(());
            }
            let end = run.start + reader.position().byte() as usize;
            if self.multiline && !closes_its_quotes(&record, self.text.get(offset..end)) {
                return Err(self.row_fault(offset, Fault::OpenQuote));
            }
            let row = Row { table: self, record: &record, offset };
            if row.holds_data()? {
                visit(&row)?;
            }
            offset = end;
        }
    }

    /// The line on which the row at `offset` starts.
    pub fn line(&self, offset: usize) -> usize {
        let rest = &self.text.as_bytes()[offset..];
        let blank = rest.iter().take_while(|byte| matches!(byte, b'\n' | b'\r')).count();
        line_of(&self.text, offset + blank)
    }

    /// A column's header for a message, or its number if it has none.
    pub fn label(&self, column: usize) -> String {
        match self.headers()[column].as_str() {
            "" => format!("{} (unnamed)", column + 1),
            header => format!("\"{}\"", shortened(header)),
        }
    }

    pub fn whole(&self) -> Place {
        Place { path: self.path.into(), line: None, column: None }
    }

    pub fn place(&self, Spot { offset, column }: Spot) -> Place {
        Place { line: Some(self.line(offset)), column: Some(self.label(column)), ..self.whole() }
    }

    pub fn fault(&self, spot: Spot, fault: Fault) -> DataError {
        DataError::File { place: self.place(spot).into(), fault }
    }

    pub fn row_fault(&self, offset: usize, fault: Fault) -> DataError {
        let place = Place { line: Some(self.line(offset)), ..self.whole() };
        DataError::File { place: place.into(), fault }
    }

    pub fn header_fault(&self, column: Option<usize>, fault: Fault) -> DataError {
        let offset = self.layout.header_start;
        match column {
            Some(column) => self.fault(Spot { offset, column }, fault),
            None => self.row_fault(offset, fault),
        }
    }

    pub fn file_fault(&self, fault: Fault) -> DataError {
        DataError::File { place: self.whole().into(), fault }
    }
}

impl<'a> Row<'a> {
    #[inline(always)]
    pub fn cell(&self, column: usize) -> &'a str {
        cell::clean(self.record.get(column).unwrap_or(""))
    }

    /// A cell that must not be empty.
    #[inline(always)]
    pub fn id(&self, column: usize) -> Result<&'a str, DataError> {
        match self.cell(column) {
            "" => Err(self.fault(column, Fault::EmptyCell)),
            id => Ok(id),
        }
    }

    pub fn spot(&self, column: usize) -> Spot {
        Spot { offset: self.offset, column }
    }

    #[cold]
    pub fn fault(&self, column: usize, fault: Fault) -> DataError {
        self.table.fault(self.spot(column), fault)
    }

    /// False for a blank row, and for the header again, as in files joined end to end.
    #[inline(always)]
    fn holds_data(&self) -> Result<bool, DataError> {
        let (headers, found) = (self.table.headers(), self.record.len());
        let first = self.cell(0);
        if found == headers.len() && !first.is_empty() && first != headers[0] {
            return Ok(true);
        }
        let filled = (0..found).rfind(|&j| !self.cell(j).is_empty()).map_or(0, |j| j + 1);
        if filled > 0 && (found < headers.len() || filled > headers.len()) {
            let delimiter = self.table.delimiter().into();
            let fault = Fault::Ragged { expected: headers.len(), found, delimiter };
            return Err(self.table.row_fault(self.offset, fault));
        }
        Ok(filled > 0 && headers.iter().enumerate().any(|(j, header)| self.cell(j) != header))
    }
}

/// The CSV reader lets a stray quote swallow the rows after it. A cell that really holds a line
/// break stands in the source between quotes, with its own quotes doubled.
fn closes_its_quotes(record: &StringRecord, source: Option<&str>) -> bool {
    let mut rest = source.unwrap_or("");
    record.iter().filter(|cell| cell.contains(['\n', '\r'])).all(|cell| {
        let quoted = format!("\"{}\"", cell.replace('"', "\"\""));
        rest.split_once(&quoted).map(|(_, after)| rest = after).is_some()
    })
}

fn line_of(text: &str, offset: usize) -> usize {
    1 + line_breaks(&text.as_bytes()[..offset])
}

fn line_breaks(bytes: &[u8]) -> usize {
    count(bytes, b'\n').max(count(bytes, b'\r'))
}

/// Counts in blocks whose totals fit a byte, so that it vectorises.
fn count(bytes: &[u8], wanted: u8) -> usize {
    let in_block = |block: &[u8]| block.iter().fold(0u8, |sum, &b| sum + u8::from(b == wanted));
    bytes.chunks(128).map(|block| usize::from(in_block(block))).sum()
}
