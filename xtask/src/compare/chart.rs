//! Every case's speed-up as a dot, by family. It has no background, and colours that read on white
//! and on black.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::figures::{Figure, Figures, LEAST_TIE, Spread};
use super::times::Case;

const TEXT: RGBColor = RGBColor(118, 128, 140);
const AHEAD: RGBColor = RGBColor(47, 129, 230);
const BEHIND: RGBColor = RGBColor(232, 106, 23);
const WIDTH: u32 = 900;
const NAMES_WIDTH: u32 = 156;
const ROW_HEIGHT: u32 = 30;
const TITLE_HEIGHT: u32 = 32;
const AXIS_HEIGHT: u32 = 24;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

fn text(size: u32, anchor: HPos) -> TextStyle<'static> {
    // Plotters takes a size for a line's height, which is 1.24 times the font's.
    ("sans-serif", f64::from(size) * 1.24)
        .into_font()
        .color(&TEXT)
        .pos(Pos::new(anchor, VPos::Center))
}

pub fn draw(figures: &Figures) -> Result<String> {
    let panels: [(_, Figure<'_>); 2] = [
        ("CUDA's speed-up over the fastest peer", &|case| figures.gpu_speed_up(case)),
        ("The CPU's speed-up over OpenCV", &|case| figures.cpu_speed_up(case)),
    ];
    let (families, mut svg) = (figures.families(), String::new());
    let height = TITLE_HEIGHT + ROW_HEIGHT * families.len().max(1) as u32 + AXIS_HEIGHT;
    {
        let whole = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        let (names, rest) = whole.split_horizontally(NAMES_WIDTH);
        for (row, (name, _)) in (0..).zip(&families) {
            let y = TITLE_HEIGHT + ROW_HEIGHT * row + ROW_HEIGHT / 2;
            names.draw_text(name, &text(13, HPos::Right), (NAMES_WIDTH as i32 - 4, y as i32))?;
        }
        for (area, (title, speed_up)) in rest.split_evenly((1, 2)).iter().zip(panels) {
            let spread = |(_, cases): &(_, Vec<&Case>)| Spread::of(cases, speed_up);
            panel(area, title, &families.iter().map(spread).collect::<Vec<_>>())?;
        }
        whole.present()?;
    }
    Ok(svg)
}

fn panel(area: &Area<'_>, title: &str, rows: &[Option<Spread>]) -> Result<()> {
    let middle = (area.dim_in_pixel().0 as i32 / 2, TITLE_HEIGHT as i32 / 2);
    area.draw_text(title, &text(15, HPos::Center), middle)?;
    // The axis holds the speed-ups' binary logarithms, and the rows run down.
    let ends = rows.iter().flatten().flat_map(Spread::ends).map(f64::log2);
    let (least, most) = ends.fold((-1.0, 2.0), |(least, most), it| (it.min(least), it.max(most)));
    let (least, most, bottom) = (least - 0.2, most + 0.2, -(rows.len().max(1) as f64));
    let mut chart = ChartBuilder::on(area)
        .margin_top(TITLE_HEIGHT)
        .margin_bottom(AXIS_HEIGHT)
        .margin_left(12)
        .margin_right(12)
        .build_cartesian_2d(least..most, bottom..0.0)?;
    for power in least.ceil() as i32..=most.floor() as i32 {
        let (x, label) = (f64::from(power), format!("{}×", 2_f64.powi(power)));
        let line = if power == 0 { TEXT.stroke_width(2) } else { TEXT.mix(0.25).into() };
        chart.draw_series([PathElement::new([(x, bottom), (x, 0.0)], line)])?;
        let label = Text::new(label, (0, AXIS_HEIGHT as i32 / 2), text(12, HPos::Center));
        chart.draw_series([EmptyElement::at((x, bottom)) + label])?;
    }
    for (row, spread) in rows.iter().enumerate() {
        let y = -0.5 - row as f64;
        if row % 2 == 0 {
            let corners = [(least, y + 0.5), (most, y - 0.5)];
            chart.draw_series([Rectangle::new(corners, TEXT.mix(0.08).filled())])?;
        }
        let Some(spread) = spread else {
            chart.draw_series([Text::new("no peer", (0.15, y), text(12, HPos::Left))])?;
            continue;
        };
        chart.draw_series(spread.0.iter().enumerate().map(|(index, &speed_up)| {
            // Neighbours take turns at three heights, so that they hide each other less.
            let lift = [0.0, 0.2, -0.2][index % 3];
            let color = if speed_up < LEAST_TIE { BEHIND.mix(0.9) } else { AHEAD.mix(0.7) };
            Circle::new((speed_up.log2(), y + lift), 3, color.filled())
        }))?;
        let mean = spread.geometric_mean().log2();
        let tick = [(mean, y - 0.42), (mean, y + 0.42)];
        chart.draw_series([PathElement::new(tick, AHEAD.stroke_width(2))])?;
    }
    Ok(())
}
