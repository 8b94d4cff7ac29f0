//! What is wrong or ambiguous gets a message with its place and a remedy.

use representer::data::{Form, Sources, limits};

use crate::support::*;

#[test]
fn an_unknown_id_suggests_the_nearest() {
    preferences("winner,loser\r\napple,pear\r\n\r\npear,Aple\r\n")
        .items("id,x\napple,1\npear,2\n")
        .refused(&[
            "preferences.csv, line 4, column \"loser\"",
            "items.csv",
            "did you mean \"apple\"",
        ]);
}

#[test]
fn faults_of_the_header() {
    preferences("").refused(&["preferences.csv: the file is empty"]);
    preferences("winner,loser\n").refused(&["no comparisons"]);
    items("id,x\n").refused(&["no items"]);
    preferences("won,lost\na,b\n").refused(&["line 1", "won, lost", "--column winner=HEADER"]);
    preferences("winner,loser,Winner\na,b,c\n").refused(&["more than one column"]);
    items("id,x,x\na,1,2\n").refused(&["column \"x\"", "more than one column"]);
    let plain = || preferences("winner,loser,n\na,b,2\n");
    plain().column("weight", "m").refused(&["--column weight=m"]);
    plain().column("wieght", "n").refused(&["\"wieght\" is not a role", "weight"]);
    plain().column("weight", "n").column("user", "n").refused(&["two roles"]);
}

#[test]
fn faults_of_a_row() {
    for (row, parts) in [
        ("a,b,1", &["3 cells", "header has 4"][..]),
        ("a,b,1,5,0", &["5 cells", "quote"]),
        ("a,,1,0", &["column \"loser\"", "empty"]),
        ("a,b,,0", &["column \"weight\"", "empty"]),
        ("a,b,-1,0", &["column \"weight\"", "negative"]),
        ("a,b,NaN,0", &["column \"weight\"", "not a number"]),
        ("a,b,inf,0", &["column \"weight\"", "out of range"]),
        ("a,b,1,0.5", &["column \"tie\"", "1 or 0"]),
        ("\"a,b,1,0", &["not closed"]),
    ] {
        let files = preferences(format!("winner,loser,weight,tie\nc,d,1,0\n{row}\nc,d,1,0\n"));
        files.refused(&["preferences.csv, line 3"]);
        files.refused(parts);
    }
}

#[test]
fn a_stray_quote_in_an_ignored_column_does_not_swallow_rows() {
    for rest in ["c,d,fine\n", "c,d,fine\ne,f,\"again\n"] {
        preferences(format!("winner,loser,note\na,b,\"oops\n{rest}"))
            .refused(&["line 2", "not closed"]);
    }
    assert_eq!(preferences("winner,loser\n12\" pan,wok\nwok,pot\n").dataset().comparisons.len(), 2);
}

#[test]
fn a_mark_that_may_separate_thousands_is_not_guessed() {
    items("id\tx\na\t1,234\nb\t987\n").refused(&["line 2, column \"x\"", "\"1,234\"", "thousands"]);
    items("id;x;y\na;1.234;0,5\n").refused(&["column \"y\"", "\"1.234\"", "decimal mark"]);
    items("id,x\na,0.5\nb,\"1,234\"\n").refused(&["line 3", "decimal mark"]);
    assert_eq!(numbers(&items("id\tx\na\t1,234\nb\t0,5\n").dataset().items, 0), [1.234, 0.5]);
    assert_mentions(&items("id;x\na;1.234\n").notes(), &["1.234 is read as a decimal point"]);
}

#[test]
fn a_winner_must_be_one_of_the_sides() {
    preferences("first,second,winner\nx,y,1\n").refused(&["line 2", "neither \"x\" nor \"y\""]);
    preferences("first,second,winner\nx,y,a\nb,a,a\n").refused(&["line 3", "a word for the other"]);
}

#[test]
fn a_listed_side_does_not_pass_for_the_loser() {
    let files = preferences(format!("home,away,winner\n{}", "x,y,x\nx,z,z\n".repeat(5)));
    files.refused(&["\"loser\"", "--column first=HEADER"]);
    files.column("loser", "away").refused(&["line 3", "5 of the 10 rows", "--column first=HEADER"]);
}

#[test]
fn what_is_passed_over_is_noted() {
    let files = preferences("winner,loser,home\na,b,1\na,a,0\nb,b,0\nA,NA,1\n");
    assert_eq!(files.dataset().comparisons.len(), 2);
    let notes = [
        "ignored columns: \"home\"",
        "2 rows where an item is compared with itself, from line 3",
        "A and a",
        "missing values: NA",
    ];
    assert_mentions(&files.notes(), &notes);
    preferences("winner,loser\na,a\n").refused(&["with itself"]);
}

#[test]
fn oversize_input_is_refused_before_it_is_expanded() {
    let ranks: String = (0..7000).map(|item| format!("{item},{item}\n")).collect();
    Files::of(Form::Rankings, format!("item,rank\n{ranks}")).refused(&["limit of 20000000"]);
    items(format!("id{}\n", ",x".repeat(limits::FEATURES)))
        .refused(&["columns", "limit of 100000"]);

    let sparse = tempfile::NamedTempFile::new().unwrap();
    sparse.as_file().set_len(limits::FILE_BYTES as u64 + 1).unwrap();
    let sources = Sources { items: Some(sparse.path().into()), ..Sources::default() };
    assert_mentions(&sources.read().unwrap_err().to_string(), &["bytes are past the limit"]);
}
