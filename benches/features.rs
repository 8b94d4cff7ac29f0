//! The Rust column of `run.py`: prints the seconds that one feature takes on a folder's files.

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use representer::classical::{BradleyTerry, kernel_ridge};
use representer::data::{Form, Sources};
use representer::kernel::{Basis, BasisOptions};
use representer::report::Report;
use representer::{Kernel, Learner, Loss, Model, Solver};

type Outcome = Result<(), Box<dyn Error>>;

fn time<T, E: Error + 'static>(action: impl FnOnce() -> Result<T, E>) -> Outcome {
    let started = Instant::now();
    black_box(action()?);
    println!("{}", started.elapsed().as_secs_f64());
    Ok(())
}

fn main() -> Outcome {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, feature, folder, penalty] = &arguments[..] else {
        eprintln!("run benches/run.py, which drives this program");
        return Ok(());
    };
    let (folder, penalty) = (Path::new(folder), penalty.parse()?);
    let forms = [(Form::Triplets, "triplets.csv"), (Form::Preferences, "preferences.csv")];
    let files = forms
        .map(|(form, name)| (form, folder.join(name)))
        .into_iter()
        .filter(|file| file.1.exists());
    let sources = Sources {
        items: Some(folder.join("items.csv")),
        files: files.collect(),
        ..Sources::default()
    };
    if feature == "read" {
        return time(|| sources.read());
    }
    let dataset = sources.read()?.dataset;
    let fixed = Learner::new().kernel(Kernel::Linear).trace(penalty).ideal(penalty);
    if let Some(loss) = Loss::ALL.into_iter().find(|loss| loss.name() == feature) {
        return time(|| fixed.loss(loss).fit(&dataset));
    }
    if let Some(solver) = Solver::ALL.into_iter().find(|solver| solver.name() == feature) {
        return time(|| fixed.solver(solver).fit(&dataset));
    }
    let model = Model::load(folder.join("model.json"))?;
    let points = model.points()?;
    let gaussian = Kernel::Gaussian { length_scale: (points.dimension() as f64).sqrt() };
    let targets: Vec<f64> = points.features().column(0).iter().copied().collect();
    match feature.as_str() {
        "basis" => time(|| Basis::new(&gaussian, points, BasisOptions::default())),
        "tune" => time(|| Learner::new().fit(&dataset)),
        "verify" => time(|| model.verify(&dataset)),
        "predict" => time(|| model.margins(&dataset)),
        "rank" => time(|| model.rank(None, None)),
        "save" => time(|| model.save(folder.join("copy.json"))),
        "load" => time(|| Model::load(folder.join("model.json"))),
        "report" => time(|| Report::new(&model).html()),
        "ridge" => time(|| kernel_ridge(&gaussian, points, &targets, penalty)?.function.at(points)),
        "bradley-terry" => {
            time(|| BradleyTerry::with_kernel(&dataset, &Kernel::Linear, Default::default(), 0.0))
        }
        other => Err(format!("there is no feature called {other}").into()),
    }
}
