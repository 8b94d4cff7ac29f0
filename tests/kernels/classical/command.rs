//! `representer bradley-terry`.

use std::process::Command;

use crate::support::assert_close;

/// The exit status, standard output and standard error for two items, `a` two units above `b`.
fn run(contests: &str, options: &[&str]) -> (Option<i32>, String, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("items.csv"), "id,height\na,7\nb,5\n").unwrap();
    std::fs::write(folder.path().join("contests.csv"), format!("winner,loser,weight\n{contests}"))
        .unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_representer"))
        .current_dir(&folder)
        .args(["bradley-terry", "--preferences", "contests.csv"])
        .args(options)
        .output()
        .unwrap();
    let [out, notes] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    (output.status.code(), out, notes)
}

#[test]
fn features_give_coefficients_in_their_own_units() {
    let (status, out, _) = run("a,b,30\nb,a,10\n", &["--items", "items.csv", "--json"]);
    let rows: serde_json::Value = serde_json::from_str(&out).unwrap();
    assert_eq!((status, rows[0]["feature"].as_str()), (Some(0), Some("height")));
    let found = ["estimate", "standard_error"].map(|key| rows[0][key].as_f64().unwrap());
    assert_close(&found, &[3f64.ln() / 2.0, f64::sqrt(1.0 / 30.0 + 1.0 / 10.0) / 2.0], 1e-12);
}

#[test]
fn an_undefeated_item_needs_a_ridge_and_then_comes_first() {
    let (status, _, notes) = run("b,a,1\n", &[]);
    assert!(status == Some(1) && notes.contains("use a positive ridge"), "{notes}");
    let (status, out, _) = run("b,a,1\n", &["--ridge", "0.01"]);
    assert!(status == Some(0) && out.starts_with("id,score,comparisons,group\nb,1."), "{out}");
}
