use approx::assert_relative_eq;

use crate::support::{FIXED, Folder, PREFERENCES, number};

#[test]
fn verify_recomputes_what_fit_claimed() {
    let folder = Folder::planted(2);
    for loss in ["logistic", "hinge", "squared-hinge"] {
        let fit = folder.json(&format!("fit {PREFERENCES} {FIXED} --loss {loss}"));
        let verified = folder.json(&format!("verify model.json {PREFERENCES}"));
        for key in ["objective", "lower_bound"] {
            assert_relative_eq!(number(&verified[key]), number(&fit[key]), max_relative = 1e-9);
        }
        for key in ["status", "solver", "rank", "kernel", "trace", "loss"] {
            assert_eq!(verified[key], fit[key], "{key}");
        }
        assert_eq!(verified["verified"], true);
    }
}

#[test]
fn verify_fails_on_other_comparisons_or_features() {
    for (file, from, to) in [("comparisons.csv", "\nu0,", "\nu1,"), ("items.csv", "0.", "7.")] {
        let folder = Folder::planted(2);
        folder.run(&format!("fit {PREFERENCES} {FIXED}"));
        folder.write(file, &folder.read(file).replacen(from, to, 1));
        folder.ends(1, &format!("verify model.json {PREFERENCES}")).says("error:");
    }
}

#[test]
fn an_edited_or_cut_model_is_refused() {
    let folder = Folder::planted(2);
    folder.run(&format!("fit {PREFERENCES} {FIXED}"));
    let model = folder.read("model.json");
    let edited = model.replacen("0.01", "0.02", 1);
    assert_ne!(edited, model);
    for damaged in [&edited, &model[..model.len() / 2]] {
        folder.write("model.json", damaged);
        folder.ends(1, &format!("verify model.json {PREFERENCES}")).says("error:");
    }
}
