//! `verify` accepts each solver's model, and refutes it once a number is changed.

use proptest::prelude::*;
use representer::data::Scale;
use representer::model::{Posed, Settings};
use representer::{Control, Dataset, Items, Model, Solver};
use xxhash_rust::xxh3::xxh3_64;

use crate::cases::{Case, config};

/// The file with the first real number after `key` changed, under a checksum that matches again.
fn forged(text: &str, key: &str, change: fn(f64) -> f64) -> String {
    let (head, body) = text.trim_end().strip_suffix('}').unwrap().split_once("\"model\":").unwrap();
    let after_key = &body[body.find(key).unwrap() + key.len()..];
    let mut words = after_key.split([',', ':', '[', ']', '{', '}']);
    let number =
        words.find(|word| word.contains(['.', 'e']) && word.parse::<f64>().is_ok()).unwrap();
    let changed = serde_json::to_string(&change(number.parse().unwrap())).unwrap();
    let body =
        body[..body.len() - after_key.len()].to_owned() + &after_key.replacen(number, &changed, 1);
    let head = head.split_once("\"checksum\"").unwrap().0;
    format!("{head}\"checksum\":\"{:016x}\",\"model\":{body}}}", xxh3_64(body.as_bytes()))
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn verify_refutes_a_changed_model_and_changed_data(seed: u64, by_clarabel: bool) {
        let Case { features, comparisons, kernel, basis, loss, penalty } = Case::new(seed);
        let mut dataset = Dataset::new(Items::from_matrix(&features).unwrap(), comparisons);
        let settings = Settings { kernel, scale: Scale::None, basis, loss, penalty };
        let solver = if by_clarabel { Solver::Clarabel } else { Solver::Auto };
        let model = Posed::new(&dataset, &settings).unwrap().solve(solver, &Control::default()).unwrap();
        let text = model.to_json().unwrap();
        let verify = |text: &str| Model::from_json(text).unwrap().verify(&dataset);
        // The forgery itself is sound: with no change, it passes.
        let honest = verify(&forged(&text, "\"objective\":", |value| value));
        prop_assert_eq!(honest.unwrap().status, model.status());

        let mut keys = vec!["\"objective\":", "\"lower_bound\":"];
        if model.spectrum().iter().any(|&eigenvalue| eigenvalue > 1e-3) {
            keys.extend(["\"trace\":", "\"spectrum\":", "\"coefficients\":"]);
            keys.extend((!model.users().is_empty()).then_some("\"positions\":"));
        }
        for key in keys {
            let outcome = verify(&forged(&text, key, |value| 1.5 * value.abs() + 1.0));
            prop_assert!(outcome.is_err(), "a change to {key} passed");
        }

        let last = *dataset.comparisons.last().unwrap();
        dataset.comparisons.push(last.tied().weighted(0.5));
        prop_assert!(last.tie && dataset.comparisons.len() == 2 || model.verify(&dataset).is_err());
    }
}
