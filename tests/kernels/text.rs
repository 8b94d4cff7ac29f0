//! Kernels as text and in files.

use proptest::prelude::*;
use representer::kernel::{Kernel, KernelError};
use representer::nalgebra::dmatrix;

use crate::support::{KERNELS, config, kernel};

fn any_kernel() -> impl Strategy<Value = Kernel> {
    let positive = || prop::num::f64::POSITIVE | prop::num::f64::NORMAL;
    let leaf = (prop::sample::select(&KERNELS[..]), positive())
        .prop_map(|(text, length)| kernel(text).with_length_scale(length));
    leaf.prop_recursive(3, 12, 3, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 2..4).prop_map(Kernel::Sum),
            (inner, positive()).prop_map(|(kernel, factor)| kernel.scaled(factor)),
        ]
    })
}

proptest! {
    #![proptest_config(config(256))]

    #[test]
    fn text_and_json_round_trip(original in any_kernel()) {
        prop_assert_eq!(&kernel(&original.to_string()), &original);
        let json = serde_json::to_string(&original).unwrap();
        prop_assert_eq!(serde_json::from_str::<Kernel>(&json).unwrap(), original);
    }

    #[test]
    fn any_text_is_a_valid_kernel_or_an_error(text in "(rbf|matérn|poly|[-+*(), e.0-9ß]){0,12}") {
        prop_assert!(text.parse::<Kernel>().map_or(true, |kernel| kernel.validate().is_ok()));
    }
}

#[test]
fn spelling_is_lenient() {
    assert_eq!(kernel(" 1e+3 * ( Gaussian + poly ) ").to_string(), "1000*(rbf(1)+polynomial(2,1))");
}

#[test]
fn mistakes_name_their_place_or_value() {
    let message = |text: &str| text.parse::<Kernel>().unwrap_err().to_string();
    assert!(message("linear+rfb(2)").contains("character 7: expected linear, rbf"));
    assert!(message("rbf(2").contains("expected `)`"));
    assert!(message("rbf(0)").contains("length scale is 0"));
    assert!(message("-1*linear").contains("factor is -1"));
    assert!(message("matern(1,2)").contains("smoothness is 2"));
    assert!(message("polynomial(2.5)").contains("whole"));
    assert!(message(&"(".repeat(100_000)).contains("less nesting"));
}

#[test]
fn a_custom_kernel_refuses_to_be_saved() {
    let error = serde_json::to_string(&Kernel::custom(|_: &[f64], _: &[f64]| 1.0)).unwrap_err();
    assert!(error.to_string().contains("cannot be saved"));
}

#[test]
fn a_gram_matrix_is_checked_when_made_and_when_read() {
    let indefinite = Kernel::precomputed(dmatrix![1.0, 2.0; 2.0, 1.0]);
    assert!(
        matches!(indefinite, Err(KernelError::Indefinite { eigenvalue }) if (eigenvalue + 1.0).abs() < 1e-12)
    );
    let asymmetric = Kernel::precomputed(dmatrix![1.0, 0.5; 0.0, 1.0]);
    assert!(matches!(asymmetric, Err(KernelError::Asymmetric { row: 1, column: 0, .. })));

    let singular = Kernel::precomputed(dmatrix![1.0, 2.0; 2.0, 4.0]).unwrap();
    let json = serde_json::to_string(&singular).unwrap();
    let read = |json: &str| serde_json::from_str::<Kernel>(json).map_err(|error| error.to_string());
    assert_eq!(read(&json), Ok(singular));
    assert!(read(&json.replace("4.0", "3.0")).unwrap_err().contains("not positive semidefinite"));
    assert!(read(&json.replace(",4.0", "")).unwrap_err().contains("has 3 values"));
}
