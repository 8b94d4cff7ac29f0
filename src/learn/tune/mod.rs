//! Choosing the settings that a [`Learner`] leaves unset.

use super::{KernelChoice, Learner};
use crate::Result;
use crate::data::Dataset;
use crate::kernel::Kernel;
use crate::model::{Settings, Tuning};
use crate::problem::Penalty;

/// The learner's settings, with a fixed default for each that is unset.
///
/// # Errors
/// The data or a setting is unusable.
pub fn choose(learner: &Learner, dataset: &Dataset) -> Result<(Settings, Option<Tuning>)> {
    let kernel = match &learner.kernel {
        KernelChoice::Auto if dataset.items.has_features() => Kernel::Linear,
        KernelChoice::Auto => Kernel::Identity,
        KernelChoice::AnyLengthScale(kernel) | KernelChoice::Fixed(kernel) => kernel.clone(),
    };
    let penalty = Penalty {
        trace: learner.trace.unwrap_or(1e-2),
        frobenius: learner.frobenius,
        ideal: learner.ideal.unwrap_or(1e-3),
        base: learner.base.unwrap_or(0.0),
    };
    let Learner { scale, basis, loss, .. } = *learner;
    Ok((Settings { kernel, scale, basis, loss, penalty }, None))
}
