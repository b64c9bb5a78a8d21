use gpumat::stereo::{Disparity, Sgm, SgmParams, SgmPaths, StereoMatcher};
use gpumat::{Depth, Device, Pixel, Size};

use super::{Case, Cases, FULL_HD, GREY, Input, KITTI, RGB, RGBA, Sweep, odd, pixel};

/// Each lies just past a size that kernels are built for, or well short of the next.
pub const ODD_DISPARITIES: [usize; 7] = [17, 48, 65, 97, 129, 200, 300];

pub fn add(cases: &mut Cases) {
    let shapes = [(Size::new(1024, 440), 128), (KITTI, 128), (FULL_HD, 128), (FULL_HD, 256)];
    for paths in [SgmPaths::Four, SgmPaths::Eight] {
        for (size, disparities) in shapes {
            let params = SgmParams { disparities, paths, ..Default::default() };
            cases.add(sgm(cases.input(size, GREY), params));
        }
    }
}

pub fn sweep(sweep: &mut Sweep) {
    let usual = Input::new(FULL_HD, GREY);
    for paths in [SgmPaths::Four, SgmPaths::Eight] {
        let params = SgmParams { paths, ..Default::default() };
        sweep.around(usual, &[RGB, RGBA, u16::TYPE, pixel(Depth::U16, 3)], |it| sgm(it, params));
        for disparities in ODD_DISPARITIES {
            sweep.beside(sgm(odd(usual), SgmParams { disparities, ..params }));
        }
        sweep.beside(sgm(odd(usual), SgmParams { p2: 500, ..params }).size_suffix(" p2=500"));
        let shifted = SgmParams { min_disparity: -37, ..params };
        sweep.beside(sgm(odd(usual), shifted).size_suffix(" from -37"));
    }
}

fn sgm(input: Input, params: SgmParams) -> Case {
    let name = format!("stereo_sgm_{}path_subpixel", params.paths.count());
    let params = SgmParams { significant_bits: 8, ..params };
    matcher(name, input, params.disparities, move |device| Sgm::new(device, params))
}

/// A case that also measures the memory that the matcher keeps.
pub fn matcher<M: StereoMatcher>(
    name: String,
    input: Input,
    disparities: usize,
    new: impl Fn(&Device) -> gpumat::Result<M> + 'static,
) -> Case {
    let case = Case::new(name, input, 2 * input.bytes() + 2 * input.size.area(), move |bench| {
        let (stream, [left, right]) = (bench.stream, bench.content.pair(input)?);
        let matcher: &mut dyn StereoMatcher = &mut new(stream.device())?;
        let used = || stream.device().memory().map(|memory| memory.used);
        let before = used()?;
        let timing =
            bench.time_on([&left, &right], (input.size, i16::TYPE), |[left, right], dst| {
                matcher.compute_into(
                    stream,
                    &left,
                    &right,
                    &mut Disparity::new(dst, matcher.scale())?,
                )
            })?;
        Ok(timing.with_memory(used()?.saturating_sub(before)))
    });
    case.size_suffix(format_args!(" d{disparities}")).steps_per_pixel(disparities as f64)
}
