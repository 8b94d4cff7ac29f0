//! `audit` and `compare` as programs.

use std::process::Command;

use approx::assert_relative_eq;
use serde_json::Value;
use tempfile::TempDir;

/// Items 1 and 2 on a line, the second preferred. Under the hinge with `λ = 0.1`, the model `A = 1`,
/// `u = 2` costs 0.4, and the optimum is 0.3 at `A = 1/3`.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("items.csv", "id,x\na,1\nb,2\n"),
        ("preferences.csv", "winner,loser\nb,a\n"),
        ("one.csv", "1\n"),
        ("two.csv", "2\n"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

/// The exit status, the JSON and the notes.
fn run(folder: &TempDir, words: &str) -> (i32, Value, String) {
    let words = format!("{words} --items items.csv --preferences preferences.csv --json");
    let mut command = Command::new(env!("CARGO_BIN_EXE_representer"));
    let output = command.current_dir(folder).args(words.split(' ')).output().unwrap();
    let json = serde_json::from_slice(&output.stdout).unwrap_or_default();
    (output.status.code().unwrap(), json, String::from_utf8(output.stderr).unwrap())
}

const AUDIT: &str = "audit --space features --factor one.csv --ideal-points two.csv";

#[test]
fn audit_reports_the_excess_and_checks_the_users_figures() {
    let paper = format!("{AUDIT} --paper --kernel linear --ideal 0.1");
    let (status, json, notes) =
        run(&folder(), &format!("{paper} --check-margins one.csv --check-objective 0.4"));
    assert_eq!((status, &json["checked"]), (0, &Value::Bool(true)), "{notes}");
    assert_relative_eq!(json["excess"].as_f64().unwrap(), 0.1, epsilon = 1e-6);
    assert_relative_eq!(
        json["difference"]["metric_distance"].as_f64().unwrap(),
        2.0 / 3.0,
        epsilon = 1e-3
    );
    assert_eq!(run(&folder(), &format!("{paper} --check-objective 0.5")).0, 1);
}

#[test]
fn audit_asks_for_every_setting() {
    let folder = folder();
    let all = [
        "--kernel linear",
        "--loss hinge",
        "--trace 0",
        "--ideal 0.1",
        "--scale none",
        "--no-center",
    ];
    assert_eq!(run(&folder, &format!("{AUDIT} {}", all.join(" "))).0, 0);
    for omitted in all {
        let rest: Vec<_> = all.into_iter().filter(|&option| option != omitted).collect();
        let (status, _, notes) = run(&folder, &format!("{AUDIT} {}", rest.join(" ")));
        assert!(status == 2 && notes.contains(omitted.split(' ').next().unwrap()), "{notes}");
    }
    assert_eq!(run(&folder, &format!("{AUDIT} --paper --kernel rbf --ideal 0")).0, 2);
}

#[test]
fn audit_writes_the_basis_but_not_over_an_input() {
    let folder = folder();
    let words = "audit --kernel linear --scale none --center --write-basis";
    assert_eq!(run(&folder, &format!("{words} basis.csv")).0, 0);
    let written = std::fs::read_to_string(folder.path().join("basis.csv")).unwrap();
    assert_eq!(written, "id,z1\na,-0.5\nb,0.5\n");
    assert_eq!(run(&folder, &format!("{words} items.csv")).0, 1);
}

#[test]
fn compare_lists_each_fit_with_its_excess_and_notes_each_skip() {
    let words =
        "compare --kernel linear --loss hinge --trace 0 --ideal 0.1 --scale none --no-center";
    let (status, json, notes) = run(&folder(), words);
    assert!(status == 0 && notes.contains("skipped low-rank"), "{notes}");
    let entries = json.as_array().unwrap();
    let solvers: Vec<_> = entries.iter().map(|entry| &entry["solver"]).collect();
    assert_eq!(solvers, ["clarabel", "alternating", "adam"]);
    for entry in entries {
        let optimum = entry["objective"].as_f64().unwrap() - entry["excess"].as_f64().unwrap();
        assert_relative_eq!(optimum, 0.3, epsilon = 1e-6);
        assert!(entry["history"][0]["objective"].is_number());
    }
}
