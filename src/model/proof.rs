//! The evidence that a model carries for its optimality.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use xxhash_rust::xxh3::Xxh3;

use crate::Result;
use crate::problem::{Certificate, ComparisonSet, Factor, Loss, Problem};
use crate::solve::{Solution, Solver, Status};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Proof {
    pub certificate: Certificate,
    pub status: Status,
    pub solver: Solver,
    /// The gap that `optimal` stands for.
    pub tolerance: f64,
    /// The number of distinct comparisons, a tie counting twice.
    pub rows: usize,
    /// See [`fingerprint`].
    pub fingerprint: String,
    /// `None` where they are the loss's slopes at the model's margins.
    pub multipliers: Option<Packed>,
}

impl Proof {
    pub fn new(problem: &Problem, solution: &Solution, tolerance: f64) -> Result<Self> {
        let kept = problem.is_certifiable() && !slopes_suffice(problem, solution, tolerance)?;
        Ok(Self {
            certificate: solution.certificate,
            status: solution.status,
            solver: solution.solver,
            tolerance,
            rows: problem.comparisons().rows().len(),
            fingerprint: fingerprint(problem.comparisons()),
            multipliers: kept.then(|| Packed(solution.multipliers.clone())),
        })
    }

    /// The multipliers for `factor`, one for each of the problem's rows.
    pub fn multipliers(&self, problem: &Problem, factor: &Factor) -> Result<Vec<f64>> {
        match &self.multipliers {
            Some(Packed(multipliers)) => Ok(multipliers.clone()),
            None => slopes(problem, factor),
        }
    }
}

fn slopes(problem: &Problem, factor: &Factor) -> Result<Vec<f64>> {
    let loss = problem.loss();
    Ok(problem.margins(factor)?.into_iter().map(|margin| loss.slope(margin)).collect())
}

/// Whether multipliers rebuilt from the margins give the same proof, with room for their rounding.
fn slopes_suffice(problem: &Problem, solution: &Solution, tolerance: f64) -> Result<bool> {
    /// So few take under 50 kB, and make the proof independent of any rounding in the margins.
    const ALWAYS_KEPT: usize = 4096;
    const ROUNDING: f64 = 1e-10;
    const ROOM: f64 = 1e-8;
    let on_the_edge = solution.certificate.gap().is_some_and(|gap| (gap - tolerance).abs() < ROOM);
    if problem.loss() == Loss::Hinge || solution.multipliers.len() <= ALWAYS_KEPT || on_the_edge {
        return Ok(false);
    }
    let slopes = slopes(problem, &solution.factor)?;
    Ok(slopes.iter().zip(&solution.multipliers).all(|(slope, own)| (slope - own).abs() <= ROUNDING))
}

/// A hash of the comparisons in their canonical order, with their shares of the weight.
pub(super) fn fingerprint(comparisons: &ComparisonSet) -> String {
    let mut hash = Xxh3::new();
    let mut bytes = Vec::new();
    for (rows, weights) in comparisons.rows().chunks(1024).zip(comparisons.weights().chunks(1024)) {
        bytes.clear();
        for (row, weight) in rows.iter().zip(weights) {
            for node in [row.near[0], row.near[1], row.far[0], row.far[1]] {
                bytes.extend_from_slice(&node.to_le_bytes());
            }
            bytes.extend_from_slice(&weight.to_le_bytes());
        }
        hash.update(&bytes);
    }
    format!("{:016x}", hash.digest())
}

/// Numbers that are stored as base64 of their little-endian bytes.
#[derive(Debug, Clone)]
pub(super) struct Packed(pub Vec<f64>);

impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bytes: Vec<[u8; 8]> = self.0.iter().map(|value| value.to_le_bytes()).collect();
        serializer.serialize_str(&STANDARD.encode(bytes.as_flattened()))
    }
}

impl<'de> Deserialize<'de> for Packed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes =
            STANDARD.decode(String::deserialize(deserializer)?).map_err(D::Error::custom)?;
        match bytes.as_chunks::<8>() {
            (numbers, []) => Ok(Self(numbers.iter().copied().map(f64::from_le_bytes).collect())),
            _ => Err(D::Error::custom("the multipliers are not a whole number of 8-byte floats")),
        }
    }
}
