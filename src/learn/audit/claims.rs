//! The check that the audit measures the objective that the model was trained on.

use super::AuditError;
use super::foreign::Measured;
use crate::data::Dataset;
use crate::problem::Loss;

/// Figures agree within this share, which allows for single precision and five printed digits.
const AGREEMENT: f64 = 1e-4;

/// What the model's own code computed for its final parameters. Each figure given is checked.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Claims {
    /// One for each comparison, in their order; positive where the model agrees with it.
    pub margins: Option<Vec<f64>>,
    /// The mean loss, without penalties.
    pub loss: Option<f64>,
    /// The mean loss plus the penalties.
    pub objective: Option<f64>,
}

impl Claims {
    /// Refuses the first figure that differs, with its likely cause. Returns whether any was given.
    pub(super) fn check(
        &self,
        measured: &Measured,
        dataset: &Dataset,
        loss: Loss,
    ) -> Result<bool, AuditError> {
        if let Some(margins) = &self.margins {
            check_margins(margins, measured)?;
        }
        let total: f64 = dataset.comparisons.iter().map(|comparison| comparison.weight).sum();
        let weighted = dataset.comparisons.iter().zip(measured.margins());
        let reversal =
            weighted.filter(|(comparison, _)| !comparison.tie).map(|(comparison, margin)| {
                comparison.weight / total * (loss.value(-margin) - loss.value(margin))
            });
        let reversal: f64 = reversal.sum();
        for (what, theirs, ours) in [
            ("mean loss", self.loss, measured.loss),
            ("objective", self.objective, measured.objective),
        ] {
            let Some(theirs) = theirs else { continue };
            let matches = |value: f64| (value - theirs).abs() <= AGREEMENT * value.max(0.1);
            if matches(ours) {
                continue;
            }
            let causes = [
                (measured.loss, "yours is the mean loss without the penalties"),
                (measured.objective, "yours includes the penalties"),
                (ours + reversal, "yours has every label reversed"),
                (
                    ours + (total - 1.0) * measured.loss,
                    "yours sums the loss; divide it, and each penalty's weight, by the number of comparisons",
                ),
                (ours * total, "yours is a sum; divide it by the number of comparisons"),
            ];
            let hint = causes.into_iter().find(|cause| matches(cause.0)).map_or(
                "check the loss, the penalties, the centring and the scaling; weight decay is not the ideal penalty",
                |cause| cause.1,
            );
            return Err(AuditError::OtherValue { what, ours, theirs, hint });
        }
        Ok(*self != Self::default())
    }
}

fn check_margins(theirs: &[f64], measured: &Measured) -> Result<(), AuditError> {
    /// A margin in single precision errs by about this share of its two distances.
    const CANCELLATION: f64 = 2e-6;
    let (expected, found) = (measured.distances.len(), theirs.len());
    if expected != found {
        return Err(AuditError::Shape { what: "margins", each: "comparison", expected, found });
    }
    let typical = measured.margins().map(f64::abs).sum::<f64>() / expected as f64;
    let first_mismatch = |compared_by: fn(f64, f64) -> f64| {
        measured.distances.iter().zip(theirs).position(|(&[near, far], &theirs)| {
            let allowed = AGREEMENT * ((far - near).abs() + typical) + CANCELLATION * (near + far);
            theirs.is_nan() || compared_by(far - near, theirs).abs() > allowed
        })
    };
    let Some(index) = first_mismatch(|ours, theirs| ours - theirs) else { return Ok(()) };
    let hint = if first_mismatch(|ours, theirs| ours + theirs).is_none() {
        "every sign is reversed; a margin is the loser's squared distance minus the winner's"
    } else if first_mismatch(|ours, theirs| ours.abs() - theirs.abs()).is_none() {
        "only signs differ; multiply each of yours by its label"
    } else {
        "check the kernel, the scaling, the order of the rows, and that A = B Bᵀ"
    };
    let [near, far] = measured.distances[index];
    Err(AuditError::OtherMargin {
        number: index + 1,
        ours: far - near,
        theirs: theirs[index],
        hint,
    })
}
