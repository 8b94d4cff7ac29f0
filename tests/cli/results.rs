//! `report`, `export`, `fit-user` and `rank --intervals`.

use crate::support::{Folder, number};

const DATA: &str = "--items items.csv --preferences comparisons.csv";

fn fitted() -> Folder {
    let folder = Folder::planted(2);
    folder.run(&format!("fit {DATA} --kernel linear --trace 0.01 --ideal 0.001 --out model.json"));
    folder
}

#[test]
fn the_report_grows_with_what_it_is_given() {
    let folder = fitted();
    folder.run("report model.json").says("give comparisons too");
    let plain = folder.read("report.html");
    let runs = folder.run(&format!(
        "compare {DATA} --kernel linear --trace 0.01 --ideal 0.001 --solver low-rank --json"
    ));
    folder.write("runs.json", &runs.stdout);
    folder.run("report model.json --preferences comparisons.csv --intervals --replicates 10 --runs runs.json");
    for part in ["Calibration", "90% interval", "recomputed from the data", "low-rank (optimal)"] {
        assert!(folder.read("report.html").contains(part) && !plain.contains(part), "{part}");
    }
    folder.ends(1, "report model.json --out model.json");
    folder.ends(1, "report model.json --runs items.csv").says("compare --json");
    folder.ends(2, "report model.json --compare");
}

#[test]
fn the_exported_rows_give_the_embedding() {
    let folder = fitted();
    let (map, embedded) = (folder.run("export model.json"), folder.run("embed model.json"));
    let items = folder.read("items.csv");
    let raw =
        items.lines().nth(1).unwrap().split(',').skip(1).map(|cell| cell.parse::<f64>().unwrap());
    let mapped: f64 = raw.enumerate().map(|(j, x)| x * map.numbers(&format!("f{j}"))[0]).sum();
    assert!((mapped + map.numbers("offset")[0] - embedded.numbers("x1")[0]).abs() < 1e-12);
    let json = folder.json("export model.json");
    assert_eq!(number(&json["weights"][0][1]), map.numbers("f1")[0]);
    assert_eq!(json["ideal_points"].as_object().unwrap().len(), 2);
}

#[test]
fn a_new_user_gets_their_own_ranking() {
    let folder = fitted();
    let ids = folder.run("rank model.json").column("id");
    folder.write("answers.csv", &format!("winner,loser,weight\n{},{},1000\n", ids[10], ids[0]));
    folder
        .run("fit-user model.json --preferences answers.csv --user sam --out model.json")
        .prints("sam");
    let own = folder.run("rank model.json --user sam").column("id");
    let place = |id| own.iter().position(|other| other == id);
    assert!(place(&ids[10]) < place(&ids[0]));
    folder.run(&format!("verify model.json {DATA}"));
}

#[test]
fn intervals_need_the_fitted_comparisons() {
    let folder = fitted();
    let ranked =
        folder.run("rank model.json --preferences comparisons.csv --intervals --replicates 20");
    let (best, worst) = (ranked.numbers("best_rank"), ranked.numbers("worst_rank"));
    assert!(best[0] == 1.0 && worst[19] == 20.0 && best[10] < worst[10]);
    folder.ends(2, "rank model.json --intervals");
    folder.ends(2, "rank model.json --preferences comparisons.csv");
    folder
        .ends(1, "rank model.json --preferences comparisons.csv --intervals --level 90")
        .says("between 0 and 1");
}
