//! The fitted model.

use std::path::PathBuf;

use pyo3::prelude::*;
use representer::Status;
use representer::nalgebra::DMatrix;
use representer::problem::Certificate;
use serde_json::{Value, json};

use crate::convert::{Object, from_matrix, from_vector, record, value_error};
use crate::data::{Dataset, Items};
use crate::threads::detached;

#[pyclass(frozen, module = "representer._native")]
pub struct Model(pub representer::Model);

type Threads = Option<usize>;

impl Model {
    fn evidence(&self, certificate: Certificate, status: Status) -> Value {
        json!({
            "objective": certificate.objective,
            "lower_bound": certificate.lower_bound,
            "gap": certificate.gap(),
            "tolerance": self.0.tolerance(),
            "status": status,
            "solver": self.0.solver(),
        })
    }
}

#[pymethods]
impl Model {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        representer::Model::from_json(text).map(Self).map_err(value_error)
    }

    /// A pickle holds the text of the model's file.
    fn __getnewargs__(&self) -> PyResult<(String,)> {
        Ok((self.0.to_json().map_err(value_error)?,))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        py.detach(|| representer::Model::load(path)).map(Self).map_err(value_error)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(value_error)
    }

    #[getter]
    fn items(&self) -> Items {
        Items(self.0.items().clone())
    }

    #[getter]
    fn users(&self) -> Vec<&String> {
        let fitted = self.0.users().iter().filter(|user| !self.0.added_users().contains(user));
        fitted.chain(self.0.added_users()).collect()
    }

    #[getter]
    fn notes(&self) -> Vec<String> {
        self.0.notes()
    }

    #[getter]
    fn is_solved(&self) -> bool {
        self.0.status().is_solved()
    }

    #[getter]
    fn certificate<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record(py, &self.evidence(self.0.certificate(), self.0.status()))
    }

    #[getter]
    fn settings<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let settings = self.0.settings();
        let parameters = json!({
            "kernel": settings.kernel.to_string(),
            "length_scale": null,
            "scale": settings.scale,
            "center": settings.basis.center,
            "basis": settings.basis.kind,
            "max_rank": settings.basis.max_rank,
            "loss": settings.loss,
            "trace": settings.penalty.trace,
            "frobenius": settings.penalty.frobenius,
            "ideal": settings.penalty.ideal,
            "base": settings.penalty.base,
        });
        record(py, &parameters)
    }

    #[getter]
    fn tuning<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record(py, &self.0.tuning())
    }

    #[getter]
    fn spectrum<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        from_vector(py, self.0.spectrum().as_slice())
    }

    /// A row for each of `users`.
    #[getter]
    fn ideal_points<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let (fitted, added) = (self.0.users(), self.0.added_users());
        let kept: Vec<_> =
            (0..fitted.len()).filter(|&user| !added.contains(&fitted[user])).collect();
        let own = self.0.ideal_points();
        let mut points = DMatrix::zeros(kept.len() + added.len(), own.ncols());
        points.rows_mut(0, kept.len()).copy_from(&own.select_rows(&kept));
        for (row, user) in (kept.len()..).zip(added) {
            points.set_row(row, &self.0.ideal_point(user).map_err(value_error)?.transpose());
        }
        from_matrix(py, &points)
    }

    fn embedding_width(&self, py: Python, threads: Threads) -> PyResult<usize> {
        Ok(detached(py, threads, || self.0.embed(&self.0.items().select(&[0])))?.ncols())
    }

    fn metric<'py>(&self, py: Python<'py>, threads: Threads) -> PyResult<Object<'py>> {
        from_matrix(py, &detached(py, threads, || self.0.metric())?)
    }

    fn margins<'py>(
        &self,
        py: Python<'py>,
        data: &Dataset,
        threads: Threads,
    ) -> PyResult<Object<'py>> {
        from_vector(py, &detached(py, threads, || self.0.margins(&data.0))?)
    }

    fn probabilities<'py>(
        &self,
        py: Python<'py>,
        data: &Dataset,
        threads: Threads,
    ) -> PyResult<Object<'py>> {
        from_vector(py, &detached(py, threads, || self.0.probabilities(&data.0))?)
    }

    fn accuracy(&self, py: Python, data: &Dataset, threads: Threads) -> PyResult<f64> {
        Ok(detached(py, threads, || self.0.score(&data.0))?.accuracy)
    }

    fn embed<'py>(
        &self,
        py: Python<'py>,
        items: &Items,
        threads: Threads,
    ) -> PyResult<Object<'py>> {
        from_matrix(py, &detached(py, threads, || self.0.embed(&items.0))?)
    }

    fn distances<'py>(
        &self,
        py: Python<'py>,
        items: &Items,
        threads: Threads,
    ) -> PyResult<Object<'py>> {
        from_matrix(py, &detached(py, threads, || self.0.distances(&items.0))?)
    }

    fn novelty<'py>(
        &self,
        py: Python<'py>,
        items: &Items,
        threads: Threads,
    ) -> PyResult<Object<'py>> {
        from_vector(py, detached(py, threads, || self.0.novelty(&items.0))?.as_slice())
    }

    /// The index of each row's item, and the rows.
    fn rank<'py>(
        &self,
        py: Python<'py>,
        items: &Items,
        user: Option<&str>,
        threads: Threads,
    ) -> PyResult<(Vec<usize>, Object<'py>)> {
        let ranking = detached(py, threads, || self.0.rank(Some(&items.0), user))?;
        Ok((ranking.iter().map(|row| row.item).collect(), record(py, &ranking)?))
    }

    fn with_users(&self, py: Python, answers: &Dataset, threads: Threads) -> PyResult<Self> {
        detached(py, threads, || self.0.fit_user(&answers.0)).map(Self)
    }

    fn verify<'py>(
        &self,
        py: Python<'py>,
        data: &Dataset,
        threads: Threads,
    ) -> PyResult<Object<'py>> {
        let found = detached(py, threads, || self.0.verify(&data.0))?;
        record(py, &self.evidence(found.certificate, found.status))
    }

    /// `W`, `b`, and the name of each feature and what fills it in.
    fn export<'py>(&self, py: Python<'py>, threads: Threads) -> PyResult<Exported<'py>> {
        let map = detached(py, threads, || self.0.export())?;
        let (names, fills): (_, Vec<_>) =
            map.features.into_iter().map(|feature| (feature.name, feature.fill)).unzip();
        let offset = from_vector(py, map.offset.as_slice())?;
        Ok((from_matrix(py, &map.weights)?, offset, names, from_vector(py, &fills)?))
    }
}

type Exported<'py> = (Object<'py>, Object<'py>, Vec<String>, Object<'py>);
