use approx::assert_relative_eq;
use representer::data::synthetic::Planted;

use crate::support::{FIXED, Folder, PREFERENCES, TRIPLETS, number};

#[test]
fn one_comparison_has_the_optimum_found_by_hand() {
    // The margin is (3² − 1²)A, so the hinge is met by A = 1/8 at the cost γ/8.
    let folder = Folder::new();
    folder.write("items.csv", "id,x\na,0\nb,1\nc,3\n");
    folder.write("comparisons.csv", "anchor,near,far\na,b,c\n");
    let settings = "--kernel linear --scale none --loss hinge --trace 0.5";
    for solver in ["auto", "low-rank", "clarabel"] {
        let fit = folder.json(&format!("fit {TRIPLETS} {settings} --solver {solver}"));
        assert_eq!(fit["status"], "optimal");
        assert_eq!(fit["rank"], 1);
        assert_relative_eq!(number(&fit["objective"]), 0.0625, max_relative = 1e-6);
        assert!(number(&fit["lower_bound"]) <= 0.0625 && number(&fit["gap"]) <= 1e-6);
        assert!(number(&fit["seconds"]) > 0.0);
    }
}

#[test]
fn the_json_holds_the_settings_that_were_given() {
    let settings = "--kernel rbf --length-scale 2.5 --scale none --no-center --loss squared-hinge \
                    --trace 0.02 --frobenius 0.03 --ideal 0.04 --tolerance 1e-5";
    let fit = Folder::planted(2).json(&format!("fit {PREFERENCES} {settings}"));
    let expected = serde_json::json!({
        "kernel": "rbf(2.5)", "scale": "none", "center": false, "loss": "squared-hinge",
        "trace": 0.02, "frobenius": 0.03, "ideal": 0.04, "base": 0.0, "tolerance": 1e-5,
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&fit[key], value, "{key}");
    }
}

#[test]
fn the_printed_settings_reproduce_the_fit() {
    let unusual = "--kernel rbf --scale none --no-center --basis cholesky --max-rank 6 --seed 3";
    for (users, data, given) in [(0, TRIPLETS, ""), (2, PREFERENCES, ""), (1, PREFERENCES, unusual)]
    {
        let folder = Folder::planted(users);
        let first = folder.run(&format!("fit {data} {given} --out first.json"));
        let line = first.stdout.lines().find_map(|line| line.strip_prefix("settings")).unwrap();
        let again = folder.json(&format!("fit {data} {}", line.replace('"', "")));
        let first = folder.json(&format!("verify first.json {data}"));
        assert!(again["held_out"].is_null(), "{line} leaves something to tune");
        assert_relative_eq!(
            number(&again["objective"]),
            number(&first["objective"]),
            max_relative = 1e-6
        );
    }
}

#[test]
fn a_tuned_fit_reports_its_gain_over_euclidean_distance_on_the_folds_asked_for() {
    let folder = Folder::planted(0);
    let fit = format!("fit {TRIPLETS} --kernel linear");
    let held_out = folder.json(&fit)["held_out"].clone();
    let gain = number(&held_out["accuracy"]) - number(&held_out["euclidean"]["accuracy"]);
    assert_eq!(number(&held_out["gain"]), gain);
    // Two of the four directions are noise.
    assert!(gain > 0.05);
    folder.run(&fit).prints(&format!("{:+.1} points", 100.0 * gain));
    assert_ne!(folder.json(&format!("{fit} --folds item"))["held_out"]["loss"], held_out["loss"]);
}

#[test]
fn the_same_seed_gives_the_same_file() {
    let folder = Folder::planted(2);
    let fit = |seed: u64| {
        folder.run(&format!("fit {PREFERENCES} {FIXED} --solver adam --seed {seed} --threads 1"));
        folder.read("model.json")
    };
    assert!(fit(5) == fit(5));
    assert!(fit(5) != fit(6));
}

#[test]
fn fit_says_how_it_read_the_data() {
    let folder = Folder::new();
    folder.write("items.csv", "id,mass,colour\na,1,red\nb,NA,blue\nc,3,red\nd,5,blue\n");
    folder.write("comparisons.csv", "winner,loser,venue\na,b,home\nc,d,away\n");
    let fit = format!("fit {PREFERENCES} {FIXED}");
    let finished = folder.run(&fit);
    finished.says("mass").says("categorical").says("filled").says("venue");
    finished.says("2 groups that no comparison links");
    assert_eq!(folder.run(&format!("{fit} --quiet")).stderr, "");
}

#[test]
fn columns_with_other_names_give_the_same_fit() {
    let folder = Folder::planted(1);
    let fit = format!("fit {PREFERENCES} {FIXED}");
    let tidy = folder.json(&fit);
    let renamed = folder.read("comparisons.csv").replacen("winner,loser", "ID,ID.1", 1);
    folder.write("comparisons.csv", &renamed);
    folder.ends(1, &fit).says("--column");
    let named = folder.json(&format!("{fit} --column winner=ID --column loser=ID.1"));
    assert_eq!(named["objective"], tidy["objective"]);
}

#[test]
fn picking_features_is_dropping_the_others() {
    let folder = Folder::planted(0);
    let objective =
        |choice| folder.json(&format!("fit {TRIPLETS} {FIXED} {choice}"))["objective"].clone();
    assert_eq!(objective("--features f0,f2"), objective("--drop f1,f3"));
    assert!(number(&objective("--features f0,f2")) > number(&objective("")));
}

#[test]
fn a_zero_metric_is_said_plainly() {
    let finished = Folder::planted(0).run(&format!("fit {TRIPLETS} --kernel linear --trace 1000"));
    finished.says("A = 0").says("--trace").prints("optimal");
}

#[test]
fn a_time_limit_keeps_a_model_with_its_true_gap() {
    let folder = Folder::planted(2);
    let fit = folder.ends(3, &format!("fit {PREFERENCES} {FIXED} --time-limit 0 --json")).json();
    assert_eq!(fit["status"], "time-limit");
    let verified = folder.json(&format!("verify model.json {PREFERENCES}"));
    assert_relative_eq!(number(&verified["gap"]), number(&fit["gap"]), epsilon = 1e-9);
    assert!(number(&fit["gap"]) > 1e-6);
}

#[test]
fn an_inexact_solver_that_stops_short_is_no_failure() {
    let fit = Folder::planted(2).json(&format!("fit {PREFERENCES} {FIXED} --solver adam"));
    assert_eq!(fit["status"], "iteration-limit");
}

/// Sends Ctrl-C as soon as a long fit catches it, and verifies the model that is left.
#[cfg(target_os = "linux")]
fn interrupted(features: usize, options: &str) -> crate::support::Finished {
    let folder = Folder::with(Planted {
        items: 200,
        features,
        comparisons: 20_000,
        users: 2,
        ..Planted::default()
    });
    let fit = format!("fit {PREFERENCES} {options} --threads 1 --json");
    let mut child = folder.command(&fit).spawn().unwrap();
    // The handler has a thread of its own, which starts once the signal is caught.
    let threads = format!("/proc/{}/task", child.id());
    while std::fs::read_dir(&threads).unwrap().count() < 2 {
        assert!(child.try_wait().unwrap().is_none(), "the fit ended by itself");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let signal = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    let finished = child.wait_with_output().unwrap().into();
    folder.run(&format!("verify model.json {PREFERENCES}"));
    finished
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_keeps_the_best_model_so_far() {
    assert_eq!(interrupted(100, &format!("{FIXED} --solver adam")).json()["status"], "interrupted");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_during_tuning_still_leaves_a_model_that_learned() {
    let finished = interrupted(6, "");
    assert!(number(&finished.says("best settings so far").json()["rank"]) > 0.0);
}

#[test]
fn bad_usage_ends_with_2_and_bad_input_with_1() {
    let folder = Folder::planted(1);
    for (code, options, words) in [
        (2, "--loss cubic", "squared-hinge"),
        (2, "--kernel rfb", "rbf"),
        (2, "--kernel linear --length-scale 2", "length scale"),
        (2, "--column winner", "ROLE=HEADER"),
        (2, "--time-limit -1", "seconds"),
        (2, "--threads 0", "--threads"),
        (1, "--kernel linear --ideal 1 --trace -1", "not negative"),
        (1, "--triplets absent.csv", "absent.csv"),
        (1, "--out nowhere/model.json", "folder does not exist"),
    ] {
        let finished = folder.ends(code, &format!("fit {PREFERENCES} {options}"));
        assert_eq!(finished.says(words).stdout, "");
    }
    folder.ends(2, "fit --items items.csv").says("--preferences");
    assert!(!folder.path("model.json").exists());
}
