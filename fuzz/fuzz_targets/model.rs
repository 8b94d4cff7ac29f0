//! Any text, read as a model file, gives an error or a model that can be used without a panic.

#![no_main]

use libfuzzer_sys::fuzz_target;
use representer::{Comparison, Dataset, Model};
use xxhash_rust::xxh3::xxh3_64;

fuzz_target!(|text: &str| {
    let Ok(model) = Model::from_json(&resealed(text).unwrap_or_else(|| text.into())) else {
        return;
    };
    // A few bytes can claim millions of items without features, which is slow but no fault.
    let items = model.items().select(&(0..model.items().len().min(8)).collect::<Vec<_>>());
    let triplet = Dataset::new(items.clone(), vec![Comparison::triplet(0, 1, 2)]);
    let preference = Dataset::new(items.clone(), vec![Comparison::preference(0, 0, 1)]);
    let _ = (model.notes(), model.ideal_points(), model.to_json());
    let _ = (model.rank(Some(&items), None), model.embed(&items), model.distances(&items));
    let _ = (model.metric(), model.export(), model.ideal_point_expansion());
    let _ = (model.score(&triplet), model.score(&preference), model.verify(&preference));
});

/// The file with its checksum made right, or no mutation would reach the checks behind it.
fn resealed(text: &str) -> Option<String> {
    let (head, rest) = text.split_once("\"checksum\":")?;
    let contents = rest.split_once(",\"model\":")?.1.trim_end().strip_suffix('}')?;
    let checksum = xxh3_64(contents.as_bytes());
    Some(format!("{head}\"checksum\":\"{checksum:016x}\",\"model\":{contents}}}"))
}
