//! A scatter plot of time against size, with both axes logarithmic.

use std::ops::Range;
use std::path::Path;

use plotters::prelude::*;

use crate::Outcome;

/// A name, and instructions and milliseconds for each kernel.
pub type Series = (&'static str, Vec<(f64, f64)>);

/// They can be told apart with any kind of colour blindness.
const COLOURS: [RGBColor; 3] = [RGBColor(213, 94, 0), RGBColor(130, 130, 130), RGBColor(0, 114, 178)];

fn extent(numbers: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    numbers.clone().fold(f64::INFINITY, f64::min) / 1.5..numbers.fold(0.0, f64::max) * 1.5
}

pub fn draw(file: &Path, title: &str, series: &[Series; 3]) -> Outcome {
    // Noise can make a short time negative once start-up is taken from it.
    let is_positive = |&(size, time): &(f64, f64)| size > 0.0 && time > 0.0;
    let all = series.iter().flat_map(|(_, points)| points).copied().filter(is_positive);
    if all.clone().next().is_none() {
        return Err("there is no kernel to plot".into());
    }
    let (sizes, times) = (extent(all.clone().map(|(size, _)| size)), extent(all.map(|(_, time)| time)));
    let sheet = SVGBackend::new(file, (720, 480)).into_drawing_area();
    sheet.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&sheet)
        .caption(title, ("sans-serif", 20))
        .margin(12)
        .x_label_area_size(44)
        .y_label_area_size(56)
        .build_cartesian_2d(sizes.log_scale(), times.log_scale())?;
    let plain = |number: &f64| (*number as f32).to_string();
    (chart.configure_mesh().max_light_lines(0).label_style(("sans-serif", 15)))
        .x_desc("instructions in wavelift's output")
        .y_desc("milliseconds")
        .x_label_formatter(&plain)
        .y_label_formatter(&plain)
        .draw()?;
    for ((name, points), colour) in series.iter().zip(COLOURS) {
        let dots = points.iter().copied().filter(is_positive).map(|point| Circle::new(point, 3, colour.filled()));
        chart.draw_series(dots)?.label(*name).legend(move |(x, y)| Circle::new((x + 10, y), 4, colour.filled()));
    }
    (chart.configure_series_labels().position(SeriesLabelPosition::UpperLeft))
        .label_font(("sans-serif", 15))
        .background_style(WHITE)
        .draw()?;
    Ok(sheet.present()?)
}
