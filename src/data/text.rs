//! Ids and headers stay text, wherever they are sent.

use std::borrow::Cow;

/// `text` as a CSV cell that a spreadsheet will not run as a formula.
///
/// A leading `=`, `+`, `-`, `@`, tab or carriage return gets an apostrophe before it, unless the
/// whole cell is a number. The file readers take the apostrophe off again.
pub fn spreadsheet_safe(text: &str) -> Cow<'_, str> {
    if needs_apostrophe(text) { format!("'{text}").into() } else { text.into() }
}

/// The inverse of [`spreadsheet_safe`].
#[inline]
pub(super) fn without_apostrophe(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| needs_apostrophe(rest)).unwrap_or(text)
}

fn needs_apostrophe(text: &str) -> bool {
    let bare = text.trim_start_matches(['\'', ' ']);
    bare.starts_with(['=', '+', '-', '@', '\t', '\r', '\n'])
        && !bare.parse::<f64>().is_ok_and(f64::is_finite)
}

/// `text` with control codes and changes of writing direction spelled out, as in `\u{1b}`.
pub fn terminal_safe(text: &str) -> Cow<'_, str> {
    let acts =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(acts) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if acts(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe.into()
}

/// The name among `known` that `wanted` is most likely a misspelling of.
pub fn nearest_name<'a>(wanted: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LEAST_SIMILARITY: f64 = 0.5;
    // Edit distance is quadratic in the length.
    let folded = |name: &str| name.chars().take(64).collect::<String>().to_lowercase();
    let wanted = folded(wanted);
    known
        .into_iter()
        .map(|name| (strsim::normalized_damerau_levenshtein(&wanted, &folded(name)), name))
        .filter(|&(similarity, _)| similarity >= LEAST_SIMILARITY)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, name)| name)
}

/// Pairs of distinct `names` that differ only in case, leading zeros, or a final `.` or `.0`.
pub(super) fn near_twins<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut spellings = foldhash::HashMap::default();
    let twin = |name: &'a str| {
        let plain = name.strip_suffix(".0").unwrap_or(name).trim_end_matches('.');
        let other = spellings.insert(plain.trim_start_matches('0').to_lowercase(), name)?;
        Some(format!("{other} and {name}"))
    };
    names.into_iter().filter_map(twin).collect()
}

/// A header without its case, spaces, underscores and hyphens.
pub(super) fn header_key(header: &str) -> String {
    let kept = header.chars().filter(|&c| !c.is_whitespace() && c != '_' && c != '-');
    kept.flat_map(char::to_lowercase).collect()
}

/// Finds headers by name: as written, or else by [`header_key`] where that fits only one.
pub(super) struct HeaderIndex<'a> {
    exact: foldhash::HashMap<&'a str, usize>,
    loose: foldhash::HashMap<String, Option<usize>>,
}

impl<'a> HeaderIndex<'a> {
    pub fn new(headers: impl IntoIterator<Item = &'a str>) -> Self {
        let mut index = Self { exact: Default::default(), loose: Default::default() };
        for (position, header) in headers.into_iter().enumerate() {
            index.exact.entry(header).or_insert(position);
            let entry = index.loose.entry(header_key(header));
            entry.and_modify(|found| *found = None).or_insert(Some(position));
        }
        index
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.exact.get(name).copied().or_else(|| *self.loose.get(&header_key(name))?)
    }
}

/// The first few of `names`, and how many more there are.
pub(super) fn listed<T: AsRef<str>>(names: &[T]) -> String {
    const SHOWN: usize = 8;
    let shown: Vec<_> = names.iter().take(SHOWN).map(|name| shortened(name.as_ref())).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// `text`, cut to a length that suits a message.
pub(super) fn shortened(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", terminal_safe(&text[..end])),
        None => terminal_safe(text).into_owned(),
    }
}
