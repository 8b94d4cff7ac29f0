//! Which columns of an items file become features, and how new items meet a model.

use representer::data::Form;

use crate::support::*;

const ANIMALS: &str = "id,Name,owner_id,motto,legs,coat,notes\n\
                       a,Rex,7,woof,4,fur,\nb,Tweety,8,cheep,2,feathers,\nc,Tom,9,miaow,4,fur,\n";

#[test]
fn ids_and_names_are_never_features_unasked() {
    let mut files = items(ANIMALS);
    assert_eq!(headers(&files.dataset().items), ["legs", "coat"]);
    let reasons =
        ["\"Name\" (an id or a name)", "\"owner_id\"", "\"motto\" (text", "\"notes\" (empty)"];
    assert_mentions(&files.notes(), &reasons);

    files.sources.drop = vec!["Coat".into()];
    assert_eq!(headers(&files.dataset().items), ["legs"]);
    files.sources.features = vec!["motto".into(), "owner_id".into()];
    assert_eq!(headers(&files.dataset().items), ["owner_id", "motto"]);
    files.sources.features = vec!["lges".into()];
    files.refused(&["\"lges\"", "did you mean \"legs\"", "--features"]);
}

#[test]
fn the_id_column_is_the_one_that_the_comparisons_refer_to() {
    let table = ",id,x\nliz3,3,0.5\nliz5,5,0.7\n";
    for ids in [["liz3", "liz5"], ["3", "5"]] {
        let read = preferences(format!("winner,loser\n{}\n", ids.join(","))).items(table).dataset();
        assert_eq!(read.items.ids().unwrap(), ids);
        assert_eq!(headers(&read.items), ["x"]);
    }
    let games = preferences("winner,loser\n1,2\n");
    let by_id = games.clone().items(",id,x\n0,1,5\n1,2,6\n2,3,7\n");
    assert_eq!(by_id.dataset().items.ids().unwrap(), ["1", "2", "3"]);

    let either = games.items(",player,x\n0,1,5\n1,2,6\n2,3,7\n");
    either.refused(&["column \"player\"", "--column id=HEADER"]);
    assert_eq!(either.column("id", "player").dataset().items, by_id.dataset().items);
}

#[test]
fn a_mistyped_number_is_an_error_at_its_cell() {
    for typo in ["1.2.3", "1O", "12 kg", "$5", "5%", "1 000", "#DIV/0!", "inf", "1e200"] {
        for (text, line) in [
            (format!("id,x\na,1\n\nb,{typo}\n"), "line 4"),
            (format!("id,x\na,{typo}\nb,1\n"), "line 2"),
        ] {
            items(text).refused(&["items.csv", line, "column \"x\"", typo]);
        }
    }
    items("id,price\na,$5\nb,$5\nc,$7\n").refused(&["line 2", "no unit"]);
}

#[test]
fn numeric_codes_are_categories_on_request() {
    let files = items("id,doors\na,2\nb,4\nc,5+\n");
    files.refused(&["line 4", "--column category=HEADER"]);
    let read = files.column("category", "doors").dataset().items;
    let doors = ["2", "4", "5+"].map(|code| Some(code.into()));
    assert_eq!(read.columns(), [representer::data::Column::categorical("doors", doors.into())]);
}

#[test]
fn a_repeated_id_must_repeat_its_features() {
    assert_eq!(
        items("id,x,y\na,1,\nb,2,3\na,1.0,NA\n").dataset(),
        items("id,x,y\na,1,\nb,2,3\n").dataset()
    );
    items("id,x,y\na,1,2\nb,2,3\na,1,5\n")
        .refused(&["line 4, column \"y\"", "\"a\" is also on line 2"]);
}

#[test]
fn numbered_headers_are_headers_but_a_row_of_data_is_not() {
    assert_eq!(headers(&items("word,0,1\na,0.5,0.25\nb,1,2\n").dataset().items), ["0", "1"]);
    items("a,0.5,0.25\nb,1,2\n").refused(&["line 1", "not headers"]);
    items("thing,x,y\na,1,2,3\nb,4,5,6\n").refused(&["line 2", "4 cells"]);
}

#[test]
fn an_item_called_id_is_not_the_header() {
    let read = items("country,x\nfr,1\nid,2\njp,3\n").dataset().items;
    assert_eq!(read.ids().unwrap(), ["fr", "id", "jp"]);
}

#[test]
fn class_labels_are_not_also_a_feature() {
    let table = "id,x,label\na,1,cat\nb,2,cat\nc,3,dog\n";
    assert_eq!(headers(&Files::of(Form::Labels, table).items(table).dataset().items), ["x"]);
}

#[test]
fn new_items_join_the_known_ones_by_header() {
    let known = items("id,x,kind\na,1,p\nb,2,p\nc,3,q\n").dataset().items;
    let files = preferences("winner,loser\nd,a\n").items("id,extra,Kind,X\nd,?,7,4\nb,!,q,9\n");
    let expected = items("id,x,kind\na,1,p\nb,9,q\nc,3,q\nd,4,7\n").dataset().items;
    assert_eq!(files.read(Some(&known)).unwrap().dataset.items, expected);

    let refused = |files: Files| files.read(Some(&known)).unwrap_err().to_string();
    assert_mentions(&refused(items("id,x,kynd\nd,4,p\n")), &["\"kind\"", "did you mean \"kynd\""]);
    assert_mentions(
        &refused(items("id,x,kind\nd,big,p\n")),
        &["line 2, column \"x\"", "not a number"],
    );
    assert_mentions(&refused(items("x,kind\n4,p\n")), &["no column holds ids"]);
    assert_mentions(&refused(preferences("winner,loser\nd,a\n")), &["\"d\"", "--items"]);
}

#[test]
fn a_model_without_features_takes_new_ids_with_a_note() {
    let known = preferences("winner,loser\nYale,Brown\n").dataset().items;
    let loaded = preferences("winner,loser\nBrwon,Yale\n").read(Some(&known)).unwrap();
    assert_eq!(loaded.dataset.items.ids().unwrap(), ["Brown", "Yale", "Brwon"]);
    assert_mentions(&loaded.notes[0], &["not seen: 1", "did you mean \"Brown\""]);
}
