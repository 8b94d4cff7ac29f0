//! A new user's ideal point from 20 answers, against the mean ideal point, on their other answers.
//!
//! `cargo run --release --example new_users -- ITEMS.csv PREFERENCES.csv`, with a `user` column.
//! Each quarter of the users is new in turn, and the default model is fitted to the rest.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use representer::data::{Form, Sources};
use representer::model::Score;
use representer::{Comparison, Learner, Loss};

const ANSWERS: usize = 20;
const TURNS: usize = 4;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut paths = std::env::args_os().skip(1).map(Into::into);
    let (items, preferences) =
        paths.next().zip(paths.next()).ok_or("give ITEMS.csv PREFERENCES.csv")?;
    let files = vec![(Form::Preferences, preferences)];
    let mut all = Sources { items: Some(items), files, ..Sources::default() }.read()?.dataset;
    all.comparisons.shuffle(&mut ChaCha8Rng::seed_from_u64(0));

    let (mut at_mean, mut at_own, mut asked) = (Vec::new(), Vec::new(), Vec::<Comparison>::new());
    for turn in 0..TURNS {
        let mut seen = vec![0; all.users.len()];
        let [mut known, mut answers, mut rest] = [const { Vec::new() }; 3];
        for &comparison in &all.comparisons {
            let user = comparison.relation.user().unwrap_or(0);
            seen[user] += 1;
            match (user % TURNS == turn, seen[user] <= ANSWERS) {
                (false, _) => known.push(comparison),
                (true, true) => answers.push(comparison),
                (true, false) => rest.push(comparison),
            }
        }
        let [known, answers, rest] = [known, answers, rest].map(|rows| all.with_comparisons(rows));
        let model = Learner::new().fit(&known)?;
        at_mean.extend(model.margins(&rest)?);
        at_own.extend(model.fit_user(&answers)?.margins(&rest)?);
        asked.extend(rest.comparisons);
    }
    for (name, margins) in [("the mean ideal point", at_mean), ("their own", at_own)] {
        let Score { accuracy, loss, comparisons } = Score::of(&margins, &asked, Loss::Logistic)?;
        println!("{name}: accuracy {accuracy:.3}, loss {loss:.4}, on {comparisons} answers");
    }
    Ok(())
}
