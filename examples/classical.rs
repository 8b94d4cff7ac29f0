//! Kernel ridge, interpolation, and Poisson's equation in one and two dimensions.
//!
//! `cargo run --example classical`. All data is synthetic.

use std::f64::consts::PI;

use representer::classical::{
    ClassicalError, Continuum, Domain, Observations, Operator, Refinement, interpolate,
    kernel_ridge,
};
use representer::kernel::{Kernel, Points};
use representer::nalgebra::DMatrix;

type Result<T = ()> = std::result::Result<T, ClassicalError>;

fn main() -> Result {
    ridge()?;
    interpolation()?;
    poisson(1)?;
    poisson(2)
}

/// Smooths a sine wave that is measured with an error of ±0.2.
fn ridge() -> Result {
    let (points, between) = (grid(200, 1)?, grid(333, 1)?);
    let noisy: Vec<_> =
        arches(&points).iter().zip([0.2, -0.2].iter().cycle()).map(|(y, e)| y + e).collect();
    let fit = kernel_ridge(&Kernel::Gaussian { length_scale: 0.5 }, &points, &noisy, 1e-5)?;
    let error = largest_difference(fit.function.at(&between)?.as_slice(), &arches(&between));
    println!("kernel ridge: {}, largest error {error:.1e}", fit.status);
    Ok(())
}

/// Passes through five exact values. The power function is large where the answer is unsure.
fn interpolation() -> Result {
    let points = grid(5, 1)?;
    let observations = Observations::values(&points, &arches(&points))?;
    let interpolant = interpolate(&Kernel::Gaussian { length_scale: 0.5 }, &observations)?;
    let new = Points::new(DMatrix::from_column_slice(3, 1, &[0.25, 0.4, 1.5]))?;
    let (values, power) = (interpolant.function.at(&new)?, interpolant.power(&new)?);
    for (row, x) in new.features().iter().enumerate() {
        println!("interpolation: f({x}) = {:.4}, power {:.4}", values[row], power[row]);
    }
    Ok(())
}

/// `−Δu = dπ² Π sin πxᵢ` in the unit cube of dimension `d`, with `u = 0` on its boundary.
fn poisson(dimension: usize) -> Result {
    let cube = Domain::new(&vec![0.0; dimension], &vec![1.0; dimension])?;
    let source = |x: &[f64]| dimension as f64 * PI * PI * arch(x);
    let equations = [
        Continuum::operator(&cube, |_| -Operator::laplacian(dimension), source),
        Continuum::boundary(&cube, |_| 0.0),
    ];
    let refinement = Refinement { tolerance: 1e-4, max_observations: 500 };
    let refined = refinement.solve(&Kernel::Gaussian { length_scale: 0.4 }, &equations, &[])?;

    let (function, points) = (&refined.interpolant.function, grid(101, dimension)?);
    println!(
        "Poisson in dimension {dimension}: {} observations, residual {:.1e}, largest error {:.1e}",
        function.coefficients().len(),
        refined.residual,
        largest_difference(function.at(&points)?.as_slice(), &arches(&points))
    );
    Ok(())
}

/// `Π sin πxᵢ`.
fn arch(x: &[f64]) -> f64 {
    x.iter().map(|x| (PI * x).sin()).product()
}

fn arches(points: &Points) -> Vec<f64> {
    points.features().row_iter().map(|row| arch(row.transpose().as_slice())).collect()
}

/// `side` evenly spaced points along each axis of the unit cube.
fn grid(side: usize, dimension: usize) -> Result<Points> {
    let coordinate = |row, axis| (row / side.pow(axis as u32) % side) as f64 / (side - 1) as f64;
    Ok(Points::new(DMatrix::from_fn(side.pow(dimension as u32), dimension, coordinate))?)
}

fn largest_difference(found: &[f64], expected: &[f64]) -> f64 {
    found.iter().zip(expected).map(|(found, expected)| (found - expected).abs()).fold(0.0, f64::max)
}
