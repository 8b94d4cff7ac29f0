//! At fixed settings, how the data is written down does not change the optimum.

use proptest::prelude::*;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use representer::data::{Form, Scale};
use representer::learn::KernelChoice;
use representer::{Kernel, Learner, Loss, Model};

use crate::support::*;

const ITEMS: usize = 8;

/// The contents of three files, as rows.
#[derive(Debug, Clone)]
struct Survey {
    /// Id, two numbers that may be missing, and a category.
    items: Vec<(usize, [f64; 2], char)>,
    /// User, winner, loser; then weight and tie.
    preferences: Vec<([usize; 3], u32, bool)>,
    triplets: Vec<([usize; 3], u32, bool)>,
    name: fn(usize) -> String,
}

impl Survey {
    fn new(random: &mut ChaCha8Rng) -> Self {
        let number = |random: &mut ChaCha8Rng| match random.random_range(-40..40) {
            ..-36 => f64::NAN,
            eighths => f64::from(eighths) / 8.0,
        };
        let items = (0..ITEMS)
            .map(|id| (id, [number(random), number(random)], random.random_range('p'..='q')))
            .collect();
        let mut row = |first: usize| {
            let pair = rand::seq::index::sample(random, ITEMS, 2);
            let ids = [random.random_range(0..first), pair.index(0), pair.index(1)];
            (ids, random.random_range(1..4), random.random_bool(0.1))
        };
        let preferences = (0..14).map(|_| row(3)).collect();
        let triplets = (0..6).map(|_| row(ITEMS)).collect();
        Self { items, preferences, triplets, name: |id| id.to_string() }
    }

    fn fit(&self, learner: &Learner) -> Model {
        let name = self.name;
        let rows = |header: &str, rows: &[([usize; 3], u32, bool)]| {
            let row = |&(ids, weight, tie): &([usize; 3], _, _)| {
                format!("{},{weight},{tie}\n", ids.map(name).join(","))
            };
            format!("{header},weight,tie\n{}", rows.iter().map(row).collect::<String>())
        };
        let items =
            self.items.iter().map(|(id, [x, y], kind)| format!("{},{x},{y},{kind}\n", name(*id)));
        let mut files = preferences(rows("user,winner,loser", &self.preferences))
            .and(Form::Triplets, rows("anchor,near,far", &self.triplets));
        if !matches!(learner.kernel, KernelChoice::Fixed(Kernel::Identity)) {
            files = files.items(format!("id,x,y,kind\n{}", items.collect::<String>()));
        }
        optimal(learner, &files.dataset())
    }
}

fn learners() -> impl Strategy<Value = Learner> {
    let kernels = ["linear", "rbf(1.5)", "identity", "rbf(2)+0.5*identity"];
    let losses = [Loss::Logistic, Loss::Hinge, Loss::SquaredHinge];
    (prop::sample::select(kernels.to_vec()), prop::sample::select(losses.to_vec()), any::<bool>())
        .prop_map(|(kernel, loss, center)| {
            learner(kernel.parse().unwrap()).loss(loss).center(center)
        })
}

fn assert_unchanged(learner: &Learner, seed: u64, change: impl Fn(&mut Survey, &mut ChaCha8Rng)) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut survey = Survey::new(&mut random);
    let before = survey.fit(learner);
    change(&mut survey, &mut random);
    assert_same_optimum(&before, &survey.fit(learner));
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn row_order(learner in learners(), seed: u64) {
        assert_unchanged(&learner, seed, |survey, random| {
            survey.preferences.shuffle(random);
            survey.triplets.shuffle(random);
        });
    }

    #[test]
    fn item_order(learner in learners(), seed: u64) {
        assert_unchanged(&learner, seed, |survey, random| survey.items.shuffle(random));
    }

    #[test]
    fn renamed_ids(learner in learners(), seed: u64) {
        assert_unchanged(&learner, seed, |survey, _| survey.name = |id| format!("né {}", 99 - id));
    }

    #[test]
    fn weights_for_repeats(learner in learners(), seed: u64) {
        assert_unchanged(&learner, seed, |survey, _| {
            for rows in [&mut survey.preferences, &mut survey.triplets] {
                let repeats = |&(ids, weight, tie): &(_, u32, _)| vec![(ids, 1, tie); weight as usize];
                *rows = rows.iter().flat_map(repeats).collect();
            }
        });
    }

    #[test]
    fn uncompared_items_and_zero_weights(learner in learners(), seed: u64, standard: bool) {
        let scale = if standard { Scale::Standard } else { Scale::None };
        assert_unchanged(&learner.scale(scale), seed, |survey, _| {
            survey.items.insert(0, (50, [1e6, f64::NAN], 'z'));
            survey.items.push((51, [-3.0, 7.0], 'p'));
            survey.preferences.push(([9, 50, 0], 0, false));
        });
    }

    #[test]
    fn units_and_origin(learner in learners(), seed: u64, power in -12..=12, origin in -1e4..1e4, flip: bool) {
        let unit = 10f64.powi(power) * if flip { -1.0 } else { 1.0 };
        assert_unchanged(&learner, seed, |survey, _| {
            survey.items.iter_mut().for_each(|(_, [x, _], _)| *x = (*x + origin) * unit);
        });
    }
}
