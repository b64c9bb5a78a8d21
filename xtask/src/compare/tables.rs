//! The generated parts of the page, in Markdown.

use super::figures::series::*;
use super::figures::{Figure, Figures, LEAST_TIE, Spread, factor, number};
use super::times::Case;

/// Below this many microseconds, a backend's time is mostly that of its launches.
const LONG_MICROSECONDS: f64 = 50.0;

/// The first `labels` columns are text, and the rest figures.
fn table(header: &[&str], labels: usize, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rule: String =
        (0..header.len()).map(|at| if at < labels { "---|" } else { "--:|" }).collect();
    let rows: String = rows.into_iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
    format!("| {} |\n|{rule}\n{rows}", header.join(" | "))
}

fn row<const N: usize>([name, size, types]: &Case, cells: [Option<String>; N]) -> Vec<String> {
    let label = [format!("`{name}`"), size.replace('x', "×"), types.clone()];
    let label = label.map(|text| text.replace("->", "→"));
    label.into_iter().chain(cells.map(Option::unwrap_or_default)).collect()
}

/// A speed-up, in bold if it is a loss.
fn verdict(speed_up: f64) -> String {
    if speed_up < LEAST_TIE { format!("**{}**", factor(speed_up)) } else { factor(speed_up) }
}

pub fn summary(figures: &Figures) -> String {
    // Each column's figure, and which end of its spread is the worst.
    let columns: [(Figure<'_>, usize); 5] = [
        (&|case| figures.gpu_speed_up(case), 0),
        (&|case| figures.ratio([OPENCL, CUDA], case), 1),
        (&|case| figures.ratio([WGPU, CUDA], case), 1),
        (&|case| figures.cpu_speed_up(case), 0),
        (&|case| figures.ratio([ONE_THREAD, CPU], case), 0),
    ];
    let all: Vec<_> = figures.measured.cases.iter().collect();
    let is_long = |case: &&Case| figures.measured.get(CUDA, case) > Some(LONG_MICROSECONDS);
    let long = all.iter().copied().filter(is_long).collect();
    let long_name = format!("**Over {LONG_MICROSECONDS} µs on CUDA**");
    let groups = figures.families().into_iter().chain([("**All**", all), (&long_name, long)]);
    let rows = groups.map(|(name, cases)| {
        let cells = columns.map(|(figure, worst)| {
            let Some(spread) = Spread::of(&cases, figure) else { return String::new() };
            format!("{} ({})", factor(spread.geometric_mean()), factor(spread.ends()[worst]))
        });
        [name.to_string()].into_iter().chain(cells).collect()
    });
    let header = [
        "Family",
        "CUDA's speed-up",
        "OpenCL's time ÷ CUDA's",
        "wgpu's time ÷ CUDA's",
        "The CPU's speed-up",
        "Gain from threads",
    ];
    table(&header, 1, rows)
}

pub fn losses(figures: &Figures) -> String {
    let cases = &figures.measured.cases;
    let sides: [(_, Figure<'_>); 2] = [
        ("On CUDA", &|case| figures.gpu_speed_up(case)),
        ("On the CPU", &|case| figures.cpu_speed_up(case)),
    ];
    let paragraph = |(side, speed_up): (&str, Figure<'_>)| {
        let mut compared: Vec<_> =
            cases.iter().filter_map(|it| Some((speed_up(it)?, it))).collect();
        compared.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [lost, not_won] =
            [LEAST_TIE, 1.0 / LEAST_TIE].map(|end| compared.partition_point(|it| it.0 < end));
        let (count, tied) = (compared.len(), not_won - lost);
        let won = count - not_won;
        let counts =
            format!("{side}, of {count} cases with a peer, gpumat wins {won}, ties {tied}");
        let item = |(_, case): &(f64, &Case)| format!("- {}\n", row(case, []).join(", "));
        match compared[..lost].iter().map(item).collect::<String>() {
            _ if count == 0 => format!("{side}, nothing was compared.\n"),
            _ if lost == 0 => format!("{counts} and loses none.\n"),
            list => format!("{counts} and loses {lost}, the worst first:\n\n{list}"),
        }
    };
    sides.map(paragraph).join("\n")
}

pub fn memory(figures: &Figures) -> String {
    let rows = figures.measured.cases.iter().filter_map(|case| {
        let ours = figures.measured.get(&memory_of(CUDA), case)?;
        let peers = figures.cited.series.iter().filter(|it| it.name.ends_with(MEBIBYTES));
        let least = peers.filter_map(|it| it.values.get(case).copied()).min_by(f64::total_cmp);
        Some(row(case, [Some(number(ours)), least.map(number)]))
    });
    table(&["Case", "Size", "Type", "gpumat", "Leanest peer†"], 3, rows)
}

fn by_family(figures: &Figures) -> impl Iterator<Item = &Case> {
    figures.families().into_iter().flat_map(|(_, cases)| cases)
}

pub fn gpu_cases(figures: &Figures) -> String {
    let rows = by_family(figures).map(|case| {
        let time = |name| figures.measured.get(name, case).map(number);
        let peers = figures.gpu_peers(case).into_iter();
        let peers: Vec<_> = peers.map(|(name, time)| format!("{name} {}", number(time))).collect();
        let cuda = match time(CUDA).zip(time(CUDA_KERNELS)) {
            Some((usual, kernels)) => Some(format!("{usual} ({kernels})")),
            None => time(CUDA),
        };
        let (peers, speed_up) = (Some(peers.join(", ")), figures.gpu_speed_up(case).map(verdict));
        row(case, [cuda, time(COPY), peers, speed_up, time(OPENCL), time(WGPU)])
    });
    table(&["Case", "Size", "Type", CUDA, COPY, "Peers", "Speed-up", OPENCL, WGPU], 3, rows)
}

pub fn cpu_cases(figures: &Figures) -> String {
    let rows = by_family(figures).map(|case| {
        let time = |name| figures.measured.get(name, case).map(number);
        row(case, [time(CPU), time(CV2), figures.cpu_speed_up(case).map(verdict), time(ONE_THREAD)])
    });
    table(&["Case", "Size", "Type", CPU, CV2, "Speed-up", ONE_THREAD], 3, rows)
}

pub fn sources(figures: &Figures) -> String {
    let mut groups: Vec<(Vec<String>, &str)> = Vec::new();
    for (times, mark) in [(&figures.measured, ""), (&figures.cited, "†")] {
        for series in times.series.iter().filter(|it| !it.name.ends_with(MEBIBYTES)) {
            let name = format!("{}{mark}", series.name);
            match groups.iter_mut().find(|(_, about)| *about == series.about) {
                Some((names, _)) => names.push(name),
                None => groups.push((vec![name], &series.about)),
            }
        }
    }
    let rows = groups.into_iter().map(|(names, about)| vec![names.join(", "), about.into()]);
    table(&["Figures", "Measured with"], 2, rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fastest_peer_counts_and_losses_and_absences_are_shown() {
        let measured = "# CUDA: a GPU\n# NPP: 13\n# torch: absent (no module)\nheader\n\
                        flip\t4x4\tu8c1\t10\t8\nsplit\t4x4\tu8c3\t10\t90\nfill\t4x4\tu8c1\t10\t10";
        let cited = "# Other: apart\n# Other MiB: apart\nheader\nsplit\t4x4\tu8c3\t50\t1";
        let figures = Figures::new(measured.parse().unwrap(), cited.parse().unwrap());
        let (cases, losses) = (gpu_cases(&figures), losses(&figures));
        assert!(cases.contains("| Other† 50.0, NPP 90.0 | 5.0× |") && cases.contains("**0.80×**"));
        assert!(losses.contains("wins 1, ties 1 and loses 1, the worst first:\n\n- `flip`, 4×4"));
        assert!(losses.contains("On the CPU, nothing was compared."));
        // The cube root of 0.8 × 5 × 1.
        assert!(summary(&figures).contains("| **All** | 1.59× (0.80×) |"));
        assert!(sources(&figures).contains("| torch | absent (no module) |"));
    }
}
