use representer::data::synthetic::Planted;
use representer::model::{HeldOut, ModelError, Trial, Tuning};
use representer::{Error, Kernel, Loss, Model, Penalty, Status};

use crate::{learner, named, planted, with_ids};

fn refusal(text: &str) -> ModelError {
    match Model::from_json(text) {
        Err(Error::Model(error)) => error,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_reloaded_model_predicts_the_same_bits() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.json");
    let others = named(&planted(0, 99).features, "new");
    for kernel in ["linear", "1.3*rbf(2)+0.25*identity", "laplacian(2)"] {
        for (users, base) in [(0, 0.2), (2, 0.0)] {
            let dataset = with_ids(&planted(users, 1));
            let model = learner(kernel).base(base).fit(&dataset).unwrap();
            model.save(&path).unwrap();
            let loaded = Model::load(&path).unwrap();
            assert_eq!(loaded.margins(&dataset).unwrap(), model.margins(&dataset).unwrap());
            assert_eq!(loaded.embed(&others).unwrap(), model.embed(&others).unwrap());
            assert_eq!(loaded.distances(&others).unwrap(), model.distances(&others).unwrap());
            let again = learner(kernel).base(base).fit(&dataset).unwrap();
            assert_eq!(loaded.to_json().unwrap(), again.to_json().unwrap());
        }
    }
}

#[test]
fn damage_is_named_and_layout_is_free() {
    let trial = Trial {
        kernel: "linear".into(),
        penalty: Penalty::default(),
        loss: 0.5,
        accuracy: f64::NAN,
    };
    let euclidean = Some(HeldOut { loss: 0.6, accuracy: 0.7 });
    let tuning = Tuning { trials: vec![trial], chosen: 0, folds: 5, euclidean };
    let model = learner("linear").fit(&with_ids(&planted(1, 2))).unwrap().with_tuning(tuning);
    let text = model.to_json().unwrap();
    for end in (0..text.len() - 1).step_by(37) {
        assert!(matches!(refusal(&text[..end]), ModelError::Truncated), "cut at {end}");
    }
    assert!(matches!(refusal(&text.replace("item7", "item77")), ModelError::Checksum));
    assert!(matches!(refusal(&text.replace("spectrum", "spectre")), ModelError::Damaged { .. }));
    let newer = text.replace("\"version\":1", "\"version\":2");
    assert!(matches!(refusal(&newer), ModelError::NewerVersion { found: 2, .. }));
    assert!(matches!(
        refusal(&newer.replace("spectrum", "spectre")),
        ModelError::NewerVersion { .. }
    ));
    for foreign in ["winner,loser\na,b\n", "{}", "[1]"] {
        assert!(matches!(refusal(foreign), ModelError::NotAModel));
    }
    let sorted: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!(Model::from_json(&format!("{sorted:#}")).unwrap().to_json().unwrap(), text);
}

#[test]
fn many_comparisons_keep_the_file_small_and_the_proof_whole() {
    let dataset = Planted { items: 40, features: 3, comparisons: 8000, ..Planted::default() }
        .generate()
        .dataset;
    for (loss, most_bytes) in [(Loss::Logistic, 6000), (Loss::Hinge, 6000 + 11 * 8000)] {
        let text = learner("linear").loss(loss).fit(&dataset).unwrap().to_json().unwrap();
        assert!(text.len() < most_bytes, "{loss}: {} bytes", text.len());
        assert_eq!(
            Model::from_json(&text).unwrap().verify(&dataset).unwrap().status,
            Status::Optimal
        );
    }
}

#[test]
fn a_failed_save_leaves_the_earlier_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), "earlier").unwrap();
    let own = Kernel::custom(|x: &[f64], y: &[f64]| x[0] * y[0]);
    let model = learner("linear").kernel(own).fit(&planted(1, 3).dataset).unwrap();
    assert!(model.save(file.path()).unwrap_err().to_string().contains("custom kernel"));
    assert_eq!(std::fs::read_to_string(file.path()).unwrap(), "earlier");
}
