//! Public data sets as they are downloaded, against tidied copies.
//!
//! `REPRESENTER_DATA` names a folder with `as-published/` and a folder for each tidy set.

use std::path::PathBuf;

use representer::Kernel;
use representer::data::{Form, Sources};

use crate::support::*;

#[test]
#[ignore = "needs the data sets in REPRESENTER_DATA"]
fn published_files_give_the_same_models_as_their_tidy_twins() {
    let root = PathBuf::from(std::env::var_os("REPRESENTER_DATA").expect("REPRESENTER_DATA"));
    let read = |items: String, contests: String, columns: &[(&str, &str)]| {
        let sources = Sources {
            items: Some(root.join(items)),
            files: vec![(Form::Preferences, root.join(contests))],
            columns: columns.iter().map(|&(role, header)| (role.into(), header.into())).collect(),
            ..Sources::default()
        };
        sources.read().unwrap().dataset
    };
    for (set, items, contests, columns) in [
        ("chameleons", "predictors", "matches", &[("winner", "ID"), ("loser", "ID.1")][..]),
        ("flatlizards", "predictors", "contest", &[]),
        (
            "pokemon",
            "items",
            "combats",
            &[("first", "First_pokemon"), ("second", "Second_pokemon")],
        ),
    ] {
        let file = |name| format!("as-published/{set}-{name}.csv");
        let published = read(file(items), file(contests), columns);
        let tidy = read(format!("{set}/items.csv"), format!("{set}/preferences.csv"), &[]);
        assert!(published.comparisons == tidy.comparisons, "{set}");
        assert_eq!(published.items.ids(), tidy.items.ids());
        assert_eq!(headers(&published.items), headers(&tidy.items));
        let learner = learner(Kernel::Linear);
        assert_same_optimum(&optimal(&learner, &published), &optimal(&learner, &tidy));
    }
}
