//! `score`, `predict`, `rank` and `embed` agree with each other and with the fit.

use approx::assert_relative_eq;

use crate::support::{FIXED, Folder, PREFERENCES, TRIPLETS, number};

fn fitted(users: usize) -> Folder {
    let folder = Folder::planted(users);
    folder.run(&format!("fit {} {FIXED}", if users == 0 { TRIPLETS } else { PREFERENCES }));
    folder
}

#[test]
fn the_score_is_the_mean_over_the_predictions() {
    let folder = fitted(2);
    let predicted = folder.run("predict model.json --preferences comparisons.csv");
    let (margins, chances) = (predicted.numbers("margin"), predicted.numbers("probability"));
    let score = folder.json("score model.json --preferences comparisons.csv");
    assert_eq!(score["comparisons"], 400);
    let right = margins.iter().filter(|&&margin| margin > 0.0).count();
    assert_relative_eq!(number(&score["accuracy"]), right as f64 / 400.0, epsilon = 1e-12);
    let loss = -chances.iter().map(|chance| chance.ln()).sum::<f64>() / 400.0;
    assert_relative_eq!(number(&score["loss"]), loss, epsilon = 1e-12);
    assert!(right > 320);
}

#[test]
fn predictions_keep_the_rows_of_the_file() {
    let folder = fitted(2);
    folder.write("asked.csv", "user,winner,loser\nu1,i7,i2\nu0,i3,i4\nu1,i2,i7\n");
    let predicted = folder.run("predict model.json --preferences asked.csv");
    assert_eq!(predicted.column("user"), ["u1", "u0", "u1"]);
    assert_eq!(predicted.column("winner"), ["i7", "i3", "i2"]);
    let margins = predicted.numbers("margin");
    assert_eq!(margins[0], -margins[2]);
    let listed = folder.json("predict model.json --preferences asked.csv");
    assert_eq!(listed[1]["loser"], "i4");
    assert_eq!(number(&listed[1]["margin"]), margins[1]);
}

#[test]
fn a_hinge_model_gives_no_probability() {
    let folder = Folder::planted(0);
    folder.run(&format!("fit {TRIPLETS} {FIXED} --loss hinge"));
    let predicted = folder.run("predict model.json --triplets comparisons.csv");
    assert_eq!(predicted.stdout.lines().next(), Some("anchor,near,far,margin"));
}

#[test]
fn margins_are_differences_of_squared_distances_in_the_embedding() {
    let folder = fitted(0);
    let embedded = folder.json("embed model.json");
    let position = |id: &serde_json::Value| -> Vec<f64> {
        let row = embedded.as_array().unwrap().iter().find(|row| &row["id"] == id).unwrap();
        row["coordinates"].as_array().unwrap().iter().map(number).collect()
    };
    let squared =
        |a, b| -> f64 { position(a).iter().zip(position(b)).map(|(a, b)| (a - b).powi(2)).sum() };
    let predicted = folder.json("predict model.json --triplets comparisons.csv");
    for row in predicted.as_array().unwrap() {
        let margin = squared(&row["anchor"], &row["far"]) - squared(&row["anchor"], &row["near"]);
        assert_relative_eq!(number(&row["margin"]), margin, epsilon = 1e-9);
    }
    let table = folder.run("embed model.json");
    assert_eq!(table.numbers("x1")[0], number(&embedded[0]["coordinates"][0]));
}

#[test]
fn a_user_prefers_their_first_item_to_their_last() {
    let folder = fitted(2);
    let ranked = folder.run("rank model.json --user u1");
    let (ids, distances) = (ranked.column("id"), ranked.numbers("distance"));
    assert!(distances.is_sorted() && ids.len() == 20);
    folder.write("asked.csv", &format!("user,winner,loser\nu1,{},{}\n", ids[0], ids[19]));
    let margin = folder.run("predict model.json --preferences asked.csv").numbers("margin")[0];
    assert_relative_eq!(margin, distances[19].powi(2) - distances[0].powi(2), epsilon = 1e-9);
    let listed = folder.json("rank model.json --user u1");
    assert_eq!(listed[0]["id"], ids[0]);
    assert_eq!(number(&listed[0]["distance"]), distances[0]);
    assert_eq!(number(&listed[0]["novelty"]), 0.0);
}

#[test]
fn an_unknown_user_gets_the_mean_ideal_point_with_a_note() {
    let folder = fitted(2);
    let stranger = folder.run("rank model.json --user stranger");
    stranger.says("mean ideal point");
    // Mean squared distance and squared distance to the mean differ by a constant.
    assert_eq!(stranger.column("id"), folder.run("rank model.json").column("id"));
    folder.write("asked.csv", "user,winner,loser\nstranger,i1,i2\n");
    folder.run("score model.json --preferences asked.csv").says("mean ideal point");
}

#[test]
fn new_items_are_matched_by_header() {
    let folder = fitted(1);
    let items = folder.read("items.csv");
    let first: Vec<_> = items.lines().nth(1).unwrap().split(',').collect();
    let twin =
        format!("id,f3,f2,f1,f0\ntwin,{},{},{},{}\n", first[4], first[3], first[2], first[1]);
    folder.write("new.csv", &twin);
    let new = folder.run("embed model.json --items new.csv");
    assert_eq!(new.column("id"), ["twin"]);
    let known = folder.run("embed model.json").numbers("x1")[0];
    assert_relative_eq!(new.numbers("x1")[0], known, epsilon = 1e-12);
    assert_eq!(folder.run("rank model.json --items new.csv").column("id"), ["twin"]);
    folder.write("asked.csv", "user,winner,loser\nu0,twin,i0\n");
    let predicted = folder.run("predict model.json --items new.csv --preferences asked.csv");
    assert_relative_eq!(predicted.numbers("margin")[0], 0.0, epsilon = 1e-12);
}

#[test]
fn items_need_no_features() {
    let folder = Folder::new();
    folder.write("games.csv", "winner,loser\na,b\nb,c\na,c\na,b\n");
    folder.run("fit --preferences games.csv --trace 0.01 --ideal 0.01");
    assert_eq!(folder.run("rank model.json").column("id"), ["a", "b", "c"]);
    folder.run("verify model.json --preferences games.csv");
}

#[test]
fn a_model_of_triplets_has_no_ranking() {
    fitted(0).ends(1, "rank model.json").says("no ranking");
}
