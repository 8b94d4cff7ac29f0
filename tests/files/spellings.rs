//! Other ways to write a file give what the clean file gives.

use std::fmt::Write;

use proptest::prelude::*;
use representer::data::{Column, EVERYONE, Form};
use representer::{Comparison, Dataset, Items};

use crate::support::*;

const ITEMS: &str = "id,size,kind,ripe\nfig,1.5,soft,1\nnut,-0.25,hard,0\npêche,,soft,1\n";
const PREFERENCES: &str = "winner,loser,weight,tie\nfig,nut,2.5,0\npêche,fig,1,1\n";

fn clean() -> Dataset {
    let kinds = ["soft", "hard", "soft"].map(|kind| Some(kind.into()));
    let columns = vec![
        Column::numeric("size", vec![1.5, -0.25, f64::NAN]),
        Column::categorical("kind", kinds.into()),
        Column::numeric("ripe", vec![1.0, 0.0, 1.0]),
    ];
    Dataset {
        items: Items::new(Some(["fig", "nut", "pêche"].map(String::from).into()), columns).unwrap(),
        users: vec![EVERYONE.into()],
        comparisons: vec![
            Comparison::preference(0, 0, 1).weighted(2.5),
            Comparison::preference(0, 2, 0).tied(),
        ],
    }
}

#[track_caller]
fn assert_same<T: AsRef<[u8]>>(rewrite: impl Fn(&str) -> T) {
    assert_eq!(preferences(rewrite(PREFERENCES)).items(rewrite(ITEMS)).dataset(), clean());
}

fn each_line(text: &str, rewrite: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(index, line)| rewrite(index, line) + "\n").collect()
}

fn quoted(line: &str) -> String {
    format!("\"{}\"", line.replace(',', "\",\""))
}

#[test]
fn a_clean_file_needs_no_notes() {
    assert_same(str::to_owned);
    assert_eq!(preferences(PREFERENCES).items(ITEMS).notes(), "");
}

#[test]
fn delimiters_and_decimal_commas() {
    for delimiter in ["\t", ";", "|"] {
        assert_same(|text| text.replace(',', delimiter));
        assert_same(|text| text.replace(',', delimiter).replace('.', ","));
    }
    assert_same(|text| each_line(text, |_, line| quoted(line).replace('.', ",")));
    assert_same(|text| format!("sep=;\n{}", text.replace(',', ";")));
    assert_same(|text| text.replace('-', "−"));
}

#[test]
fn an_accent_typed_two_ways_is_one_id() {
    let mixed = preferences("winner,loser\ncaf\u{e9},tea\ncafe\u{301},milk\n").dataset();
    assert_eq!(mixed.items.ids().unwrap(), ["caf\u{e9}", "milk", "tea"]);
}

#[test]
fn encodings() {
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().collect::<Vec<_>>();
    assert_same(|text| format!("\u{feff}{text}"));
    assert_same(|text| utf16(text).into_iter().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_same(|text| utf16(text).into_iter().flat_map(u16::to_be_bytes).collect::<Vec<_>>());

    let latin = |text: &str| text.chars().map(|c| c as u8).collect::<Vec<_>>();
    let mut files = preferences(latin(PREFERENCES)).items(latin(ITEMS));
    files.refused(&["preferences.csv, line 3", "not UTF-8", "--encoding"]);
    files.sources.encoding = Some("windows-1252".into());
    assert_eq!(files.dataset(), clean());
    files.sources.encoding = Some("runes".into());
    files.refused(&["\"runes\" is not an encoding"]);
}

#[test]
fn line_ends_blank_rows_and_padding() {
    for end in ["\r\n", "\r", "\n\n", "\n,,,\n", "\n  \n", ",,\n"] {
        assert_same(|text| text.replace('\n', end));
    }
    assert_same(|text| format!("\n\n{}", text.trim_end()));
    assert_same(|text| text.replace(',', " ,\u{a0} "));
    assert_same(|text| each_line(text, |_, line| quoted(line).replace(',', ", ")));
}

#[test]
fn a_title_above_the_header() {
    for title in ["Tasting", "Tasting,,,\n,,,", "Tasting, May; final", "# by hand\nDate:,May,,"] {
        assert_same(|text| format!("{title}\n{text}"));
        let renamed = format!("{title}\n{}", ITEMS.replace("id", "fruit"));
        assert_eq!(items(&renamed).dataset().items, clean().items, "{title}");
        assert_mentions(&items(renamed).notes(), &["what is above it is skipped"]);
    }
}

#[test]
fn headers_in_another_case_or_order() {
    let prefs = "TIE,Loser, Weight ,WINNER\n0,nut,2.5,fig\n1,fig,1,pêche\n";
    let things = "size,kind,ID,ripe\n1.5,soft,fig,1\n-0.25,hard,nut,0\n,soft,pêche,1\n";
    assert_eq!(preferences(prefs).items(things).dataset(), clean());
}

#[test]
fn the_index_column_of_r_and_pandas() {
    for (header, base) in [("", 1), ("\"\"", 0), ("Unnamed: 0", 1), ("index", 1)] {
        assert_same(|text| {
            each_line(text, |row, line| match row {
                0 => format!("{header},{line}"),
                _ => format!("{},{line}", row - base),
            })
        });
    }
    let row_names = each_line(ITEMS, |_, line| quoted(line));
    for text in [row_names.replace("\"id\"", "\"\""), row_names.replace("\"id\",", "")] {
        assert_eq!(preferences(PREFERENCES).items(text).dataset(), clean());
    }
}

#[test]
fn missing_values_and_truth_values() {
    for missing in ["NA", "N/A", "NaN", "nan", "null", "None", "#N/A", "<NA>", "?", ".", "-"] {
        assert_same(|text| text.replace(",,", &format!(",{missing},")));
    }
    for (yes, no) in [("True", "False"), ("TRUE", "FALSE"), ("yes", "no"), ("1.0", "0.0")] {
        assert_same(|text| {
            text.replace(",1\n", &format!(",{yes}\n")).replace(",0\n", &format!(",{no}\n"))
        });
    }
}

#[test]
fn files_joined_end_to_end_repeat_their_header() {
    let joined = preferences("winner,loser\na,b\n\u{feff}winner,loser\nb,c\n");
    assert_eq!(joined.dataset(), preferences("winner,loser\na,b\nb,c\n").dataset());
}

#[test]
fn battle_logs_name_both_sides_and_then_the_winner() {
    let tidy = preferences("winner,loser,tie\nx,y,0\nz,x,0\ny,z,1\nx,z,1\n").dataset();
    let log = preferences(
        "model_a,model_b,winner,prompt\nx,y,model_a,hi\nx,z,model_b,\"two\n\"\"lines\"\"\"\n\
         y,z,tie,\nx,z,tie (bothbad),\nx,y,,\n",
    );
    assert_eq!(log.dataset(), tidy);
    assert_mentions(
        &log.notes(),
        &["ignored columns: \"prompt\"", "line 7, where there is no answer"],
    );

    let games = preferences("Home,Away,Won\nx,y,x\nx,z,away\ny,z,draw\nx,z,Tie\n");
    let games = games.column("first", "Home").column("second", "Away").column("winner", "Won");
    assert_eq!(games.dataset(), tidy);
}

#[test]
fn column_roles_can_be_renamed_and_swapped() {
    let tidy = preferences("winner,loser\na,b\n").dataset();
    let renamed = preferences("ID.1,ID\nb,a\n").column("winner", "ID").column("loser", "ID.1");
    let swapped =
        preferences("winner,loser\nb,a\n").column("winner", "loser").column("loser", "winner");
    assert_eq!(renamed.dataset(), tidy);
    assert_eq!(swapped.dataset(), tidy);
}

#[test]
fn several_files_share_items_and_users_sorted_by_id() {
    let files = preferences("user,winner,loser\nzoe,10,9\nal,b,10\n")
        .and(Form::Triplets, "anchor,near,far,n\nb,a,9,3\n")
        .column("weight", "n");
    let dataset = files.dataset();
    assert_eq!(dataset.items.ids().unwrap(), ["9", "10", "a", "b"]);
    assert_eq!(dataset.users, ["al", "zoe"]);
    let triplet = Comparison::triplet(3, 2, 0).weighted(3.0);
    assert_eq!(
        dataset.comparisons,
        [Comparison::preference(1, 1, 0), Comparison::preference(0, 3, 1), triplet]
    );
}

#[test]
fn a_file_read_on_threads_keeps_its_order_and_its_line_numbers() {
    let expected: Vec<_> = (0..60_000)
        .map(|row| {
            Comparison::triplet(row % 997, row % 500, 500 + row % 497).weighted((row % 3) as f64)
        })
        .collect();
    let mut text = String::from("anchor,near,far,weight\r\n");
    for comparison in &expected {
        comparison.relation.items().for_each(|item| write!(text, "\"{item}\",").unwrap());
        write!(text, "{}\r\n", comparison.weight).unwrap();
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    pool.install(|| {
        assert!(Files::of(Form::Triplets, &text).dataset().comparisons == expected);
        Files::of(Form::Triplets, text + "1,2,3,x\r\n").refused(&["line 60002, column \"weight\""]);
    });
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn numbers_survive_a_file_and_a_model_exactly(
        values in prop::collection::vec(any::<f64>().prop_filter("range", |x| x.abs() <= 1e150), 1..20),
    ) {
        let rows = values.iter().enumerate().map(|(id, x)| format!("{id},{x:e},{x}\n"));
        let read = items(format!("id,x,y\n{}", rows.collect::<String>())).dataset().items;
        let stored: Items = serde_json::from_str(&serde_json::to_string(&read).unwrap()).unwrap();
        let bits = |values: &[f64]| values.iter().map(|x| x.to_bits()).collect::<Vec<_>>();
        prop_assert_eq!(bits(numbers(&stored, 0)), bits(&values));
        prop_assert_eq!(bits(numbers(&stored, 1)), bits(&values));
    }
}
