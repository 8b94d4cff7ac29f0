//! Figure 1 of Morteza (AISTATS 2025): an ideal point moves into the span of two items.
//!
//! Moving at right angles in the metric keeps the margin and lowers the norm. Moving at right
//! angles on the page loses the margin.

use representer::geometry::{GeometryError, InnerProduct, Subspace};
use representer::nalgebra::{DVector, dmatrix, dvector};

fn main() -> Result<(), GeometryError> {
    let metric = InnerProduct::new(&dmatrix![1.0, 1.0; 1.0, 2.0])?;
    let (winner, loser) = (dvector![1.0, 0.0], dvector![-1.0, 0.0]);
    let span = Subspace::span(&dmatrix![1.0, 0.0; -1.0, 0.0])?;
    let ideal = dvector![0.0, 1.5];
    let points = [
        ('u', "the ideal point", ideal.clone()),
        ('a', "projected in the metric", metric.project(&span, &ideal)?),
        ('e', "projected on the page", span.project(&ideal)?),
    ];

    println!("A = [[1, 1], [1, 2]]. The items w and l span the line -, and w is preferred.");
    println!("Every point marked . gives w the margin that u does.\n");
    let margin = |anchor: &DVector<f64>| metric.margin(anchor, &winner, &loser);
    let mut marks = vec![('w', &winner), ('l', &loser)];
    marks.extend(points.iter().map(|(mark, _, point)| (*mark, point)));
    for row in (-2..=8).rev() {
        let mut line = String::new();
        for column in -16..=20 {
            let here = dvector![f64::from(column) / 8.0, f64::from(row) / 4.0];
            line.push(match marks.iter().find(|(_, point)| (*point - &here).norm() < 1e-9) {
                Some(&(mark, _)) => mark,
                None if (margin(&here)? - margin(&ideal)?).abs() < 1e-9 => '.',
                None if row == 0 => '-',
                None => ' ',
            });
        }
        println!("{}", line.trim_end());
    }

    println!("\n{:<28}{:>12}{:>8}{:>7}", "", "position", "margin", "uᵀAu");
    for (mark, name, point) in &points {
        let position = format!("({:.1}, {:.1})", point[0], point[1]);
        let (margin, norm) = (margin(point)?, metric.squared_norm(point)?);
        println!("{mark}  {name:<25}{position:>12}{margin:>8.2}{norm:>7.2}");
    }
    Ok(())
}
