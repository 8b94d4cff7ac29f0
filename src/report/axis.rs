//! One axis type for every picture: linear, logarithmic, or a list of names.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

/// A finite, non-empty range with its ticks, whatever the data.
#[derive(Debug, Clone)]
pub(super) struct Axis {
    pub title: String,
    /// In decades if the axis is logarithmic.
    ends: [f64; 2],
    logarithmic: bool,
    ticks: Vec<(f64, String)>,
}

/// The least and the largest finite value, and a margin beyond each.
pub(super) fn padded(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let finite = values.into_iter().filter(|value| value.is_finite());
    let ends = finite.map(|value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    let [low, high] = ends.unwrap_or([0.0; 2]);
    let size = low.abs().max(high.abs());
    let margin =
        if high - low > 1e-9 * size + 1e-100 { 0.06 * (high - low) } else { 0.5 * size.max(1.0) };
    [low - margin, high + margin]
}

impl Axis {
    /// Round ticks between `ends`, which are finite and increasing.
    pub fn linear(title: impl Into<String>, ends: [f64; 2]) -> Self {
        let rough = (ends[1] - ends[0]) / 8.0;
        let decade = 10f64.powf(rough.log10().floor());
        let step =
            [1.0, 2.0, 5.0].into_iter().find(|times| times * decade >= rough).unwrap_or(10.0)
                * decade;
        let label = |value: f64| match step {
            1e-4..1e5 => {
                format!("{:.*}", (-step.log10() - 1e-9).ceil().max(0.0) as usize, value + 0.0)
            }
            _ if value == 0.0 => "0".into(),
            _ => format!("{value:.1e}"),
        };
        let steps = (ends[0] / step).ceil() as i64..=(ends[1] / step).floor() as i64;
        let ticks = steps.map(|index| index as f64 * step).map(|at| (at, label(at))).collect();
        Self { title: title.into(), ends, logarithmic: false, ticks }
    }

    /// Covers the positive `values`.
    pub fn logarithmic(title: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Self {
        let [low, high] = padded(values.into_iter().map(f64::log10));
        let slack = (1.0 - (high - low)).max(0.0) / 2.0;
        let ends = [low - slack, high + slack];
        let leading: &[u8] = if high - low < 2.5 { &[1, 2, 5] } else { &[1] };
        let stride = ((high - low) / 8.0).ceil().max(1.0) as usize;
        let decades = (ends[0].floor() as i32..=ends[1].ceil() as i32).step_by(stride);
        let tick = |decade: i32, digit: u8| {
            let at = f64::from(digit) * 10f64.powi(decade);
            let plain = || format!("{at:.*}", (-decade).max(0) as usize);
            (at, if (-3..4).contains(&decade) { plain() } else { format!("{digit}e{decade}") })
        };
        let ticks =
            decades.flat_map(|decade| leading.iter().map(move |&digit| tick(decade, digit)));
        let ticks = ticks.filter(|(at, _)| (ends[0]..=ends[1]).contains(&at.log10())).collect();
        Self { title: title.into(), ends, logarithmic: true, ticks }
    }

    /// Name `i` sits at `i`.
    pub fn named(title: impl Into<String>, names: impl IntoIterator<Item = String>) -> Self {
        let ticks: Vec<_> = (0..).map(f64::from).zip(names).collect();
        Self {
            title: title.into(),
            ends: [-0.6, ticks.len() as f64 - 0.4],
            logarithmic: false,
            ticks,
        }
    }

    /// The number of characters in the longest label.
    pub fn label_length(&self) -> usize {
        self.ticks.iter().map(|(_, label)| label.chars().count()).max().unwrap_or(0)
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, &value: &f64, (first, last): (i32, i32)) -> i32 {
        let along = if self.logarithmic { value.log10() } else { value };
        let share = ((along - self.ends[0]) / (self.ends[1] - self.ends[0])).clamp(0.0, 1.0);
        first + (share * f64::from(last - first)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.iter().map(|&(at, _)| at).collect()
    }

    fn range(&self) -> Range<f64> {
        let [low, high] = self.ends.map(|end| if self.logarithmic { 10f64.powf(end) } else { end });
        low..high
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks.iter().find(|(at, _)| at == value).map(|tick| tick.1.clone()).unwrap_or_default()
    }
}
