//! Forged files: their checksums are right, so only the loader's checks and `verify` stand guard.

use serde_json::{Value, json};

use super::file::canonical;
use super::fitted::Contents;
use super::{Model, ModelError};
use crate::data::synthetic::Planted;
use crate::{Dataset, Error, Learner, Loss, Result};

fn fitted(kernel: &str, loss: Loss) -> (Model, Dataset) {
    let planted =
        Planted { items: 7, features: 2, comparisons: 120, users: 2, ..Planted::default() };
    let dataset = planted.generate().dataset;
    let learner = Learner::new().kernel(kernel.parse::<crate::Kernel>().unwrap()).loss(loss);
    (learner.trace(1e-3).ideal(1e-3).fit(&dataset).unwrap(), dataset)
}

fn contents_of(model: &Model) -> Value {
    serde_json::to_value(&model.contents).unwrap()
}

/// `None` if the edit does not even parse.
fn forged(contents: &Value, pointer: &str, value: Value) -> Option<Result<Model>> {
    let mut contents = contents.clone();
    *contents.pointer_mut(pointer).expect(pointer) = value;
    let (text, checksum) = canonical(&serde_json::from_value::<Contents>(contents).ok()?).ok()?;
    Some(Model::from_json(&format!(
        r#"{{"format":"representer-model","version":1,"checksum":"{checksum}","model":{text}}}"#
    )))
}

#[test]
fn verify_refutes_every_forged_number() {
    for (kernel, loss) in [("linear", Loss::Logistic), ("rbf(1)+0.3*identity", Loss::Hinge)] {
        let (model, dataset) = fitted(kernel, loss);
        let contents = contents_of(&model);
        let mut pointers = vec![
            "/expansion/coefficients/values/0",
            "/expansion/intercepts/0",
            "/users/positions/1/0",
            "/spectrum/0",
            "/proof/certificate/objective",
            "/proof/certificate/lower_bound",
            "/settings/penalty/trace",
            "/settings/penalty/ideal",
            "/preparation/columns/0/rule/numeric/mean",
        ];
        pointers.extend((loss == Loss::Hinge).then_some("/outside/weight"));
        for pointer in pointers {
            let honest = contents.pointer(pointer).and_then(Value::as_f64).expect(pointer);
            let verify =
                |value| forged(&contents, pointer, json!(value)).unwrap()?.verify(&dataset);
            assert!(verify(honest).is_ok(), "{kernel}: {pointer}");
            let error = verify(honest + 0.05).expect_err(pointer);
            assert!(
                matches!(error, Error::Model(ModelError::Refuted { .. })),
                "{pointer}: {error}"
            );
        }
    }
}

#[test]
fn verify_refutes_a_claim_of_optimality_that_the_multipliers_do_not_prove() {
    let (mut model, dataset) = fitted("linear", Loss::Hinge);
    model.contents.proof.multipliers.as_mut().unwrap().0.fill(0.0);
    model.contents.proof.certificate.lower_bound = None;
    assert!(model.verify(&dataset).unwrap_err().to_string().contains("claims a gap within"));
}

fn pointers(value: &Value, path: String, found: &mut Vec<String>) {
    match value {
        Value::Object(map) => {
            map.iter().for_each(|(key, inner)| pointers(inner, format!("{path}/{key}"), found));
        }
        Value::Array(list) if !list.is_empty() => pointers(&list[0], format!("{path}/0"), found),
        _ => {}
    }
    found.push(path);
}

#[test]
fn no_forged_file_causes_a_panic() {
    let (mut refused, mut loaded) = (0, 0);
    for kernel in ["linear", "rbf(1)+0.3*identity"] {
        let (model, dataset) = fitted(kernel, Loss::Logistic);
        let contents = contents_of(&model.fit_user(&dataset).unwrap());
        let mut all = Vec::new();
        pointers(&contents, String::new(), &mut all);
        for pointer in &all {
            let mut edits = vec![json!(0), json!(3), json!(-1.0), json!(1e300), json!(u64::MAX)];
            edits.extend([json!(null), json!([]), json!([1.0]), json!(""), json!("AAAAAAAAAAA=")]);
            if let Some([first, rest @ ..]) =
                contents.pointer(pointer).and_then(Value::as_array).map(Vec::as_slice)
            {
                edits
                    .extend([json!(rest), json!([&[first.clone(), first.clone()], rest].concat())]);
            }
            for outcome in edits.into_iter().filter_map(|edit| forged(&contents, pointer, edit)) {
                let Ok(model) = outcome else {
                    refused += 1;
                    continue;
                };
                loaded += 1;
                let others = Planted { items: 3, features: 2, seed: 9, ..Planted::default() };
                model.distances(&others.generate().dataset.items).ok();
                model.rank(None, Some("0")).ok();
                model.score(&dataset).ok();
                model.fit_user(&dataset).ok();
                model.export().ok();
                model.ideal_point_expansion().ok();
                model.verify(&dataset).ok();
                model.notes();
            }
        }
    }
    assert!(refused > 50 && loaded > 50, "{refused} were refused and {loaded} loaded");
}
