//! Any bytes, read as a comparison file and an items file, give sound data or a printable error.
//!
//! The first byte picks the form and the second the options. A `~` separates the two files.

#![no_main]

use std::path::Path;

use libfuzzer_sys::fuzz_target;
use representer::data::{Form, Loaded, Preparation, Scale, Sources};

const FORMS: [Form; 7] = [
    Form::Preferences,
    Form::Triplets,
    Form::Quadruplets,
    Form::Rankings,
    Form::Choices,
    Form::OddOneOut,
    Form::Labels,
];

fuzz_target!(|input: &[u8]| {
    let [form, options, rest @ ..] = input else { return };
    let mut parts = rest.splitn(2, |&byte| byte == b'~');
    let (comparisons, items) = (parts.next().unwrap_or_default(), parts.next());
    let chosen = |bit: u8| options >> bit & 1 == 1;
    let roles = [(0, "id"), (1, "category"), (2, "weight")].into_iter();
    let sources = Sources {
        items: items.map(|_| "items".into()),
        files: vec![(FORMS[usize::from(form % 8) % FORMS.len()], "comparisons".into())],
        columns: roles
            .filter(|role| chosen(role.0))
            .map(|role| (role.1.into(), "x".into()))
            .collect(),
        encoding: chosen(7).then(|| "windows-1252".into()),
        features: chosen(3).then(|| "x".into()).into_iter().collect(),
        drop: chosen(6).then(|| "y".into()).into_iter().collect(),
    };
    let open = |path: &Path| {
        Ok(if path == "items" { items.unwrap_or_default() } else { comparisons }.to_vec())
    };
    match sources.read_from(None, open) {
        Ok(loaded) => {
            check(&loaded);
            let again = sources.read_from(Some(&loaded.dataset.items), open);
            again.iter().for_each(|again| assert_eq!(again.dataset, loaded.dataset));
        }
        Err(error) => assert_printable(&error.to_string()),
    }
});

fn check(Loaded { dataset, notes }: &Loaded) {
    notes.iter().for_each(|note| assert_printable(note));
    for comparison in &dataset.comparisons {
        assert!(comparison.relation.items().all(|item| item < dataset.items.len()));
        assert!(comparison.relation.user().is_none_or(|user| user < dataset.users.len()));
        assert!(!comparison.relation.compares_with_itself());
        assert!(comparison.weight.is_finite() && comparison.weight >= 0.0);
    }
    let all: Vec<_> = (0..dataset.items.len()).collect();
    let preparation = Preparation::fit(&dataset.items, &all, Scale::Standard).unwrap();
    assert!(preparation.apply(&dataset.items).unwrap().iter().all(|value| value.is_finite()));
    preparation.summary().iter().for_each(|line| assert_printable(line));
}

fn assert_printable(message: &str) {
    assert!(!message.contains(char::is_control), "{message:?}");
}
