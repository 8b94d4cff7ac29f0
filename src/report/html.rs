//! The frame of the page, and text that is safe to put in it.

use crate::data::terminal_safe;

/// Text that can neither make markup nor change the writing direction.
pub(super) fn escaped(text: &str) -> String {
    html_escape::encode_quoted_attribute(&terminal_safe(text)).into_owned()
}

/// At most `limit` characters, for a label in a picture. The plotting library escapes it.
pub(super) fn shortened(text: &str, limit: usize) -> String {
    let text = terminal_safe(text);
    if text.chars().count() <= limit {
        return text.into_owned();
    }
    // Ids often differ only at their ends.
    let (head, tail) = (limit / 2, (limit - 1) / 2);
    let end = text.chars().skip(text.chars().count() - tail);
    text.chars().take(head).chain(['…']).chain(end).collect()
}

/// Three significant digits or more, with an exponent only where that is shorter.
pub(super) fn number(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size @ 1e-3..1e6 => format!("{value:.*}", (2.0 - size.log10().floor()).max(0.0) as usize),
        _ => format!("{value:.2e}"),
    }
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn paragraph(text: &str) -> String {
    format!("<p>{}</p>\n", escaped(text))
}

/// `body` is markup.
pub(super) fn section(heading: &str, body: &str) -> String {
    format!("<section>\n<h2>{heading}</h2>\n{body}</section>\n")
}

/// `introduction` and `sections` are markup.
pub(super) fn page(title: &str, introduction: &str, sections: &str) -> String {
    let (title, style) = (escaped(title), include_str!("style.css"));
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<header>
<h1>{title}</h1>
{introduction}</header>
<main>
{sections}</main>
</body>
</html>
"#
    )
}
