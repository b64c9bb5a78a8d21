use gpumat::Depth::{F32, I16, U8, U16};
use gpumat::stereo::{
    Bm, BmParams, BmPrefilter, Bp, BpParams, Csbp, CsbpParams, Disparity, MessageType,
    PipelineParams, Sgm, SgmParams, SgmPaths, StereoMatcher, StereoPipeline,
};
use gpumat::{Device, HostMat, Result, Size};
use gpumat_tests::oracle;
use gpumat_tests::oracle::matrix::convert;

use super::{channels, typed};
use crate::stress::content::Content::{Left, Right, Wild};
use crate::stress::operation::{Operand, Operation, Turn, mat};

fn pair(count: usize) -> [Operand; 2] {
    [mat(U8, count).of(Left), mat(U8, count).of(Right)]
}

/// One matcher serves all calls.
fn matching<M: StereoMatcher + 'static>(
    count: usize,
    new: impl Fn(&Device) -> Result<M> + 'static,
) -> Operation {
    let mut kept: Option<Box<dyn StereoMatcher>> = None;
    Operation::new(&pair(count), &[mat(I16, 1)], move |stream, src, dst| {
        let matcher = kept.get_or_insert_with(|| Box::new(new(stream.device()).unwrap()));
        let mut dst = Disparity::new(dst[0].as_view_mut(), matcher.scale())?;
        matcher.compute_into(stream, src[0], src[1], &mut dst)
    })
}

fn grey(image: &HostMat) -> HostMat {
    let grey =
        |rgb: [u8; 3]| oracle::color::grey(rgb[0].into(), rgb[1].into(), rgb[2].into()) as u8;
    super::map(&channels::<3>(image).into_dyn(), grey)
}

pub fn sgm(turn: &Turn) -> Operation {
    let (count, paths) =
        turn.pick([(1, SgmPaths::Eight), (3, SgmPaths::Four), (4, SgmPaths::Four)]);
    let params = SgmParams { disparities: 16, paths, ..Default::default() };
    matching(count, move |device| Sgm::new(device, params))
        .oracle(move |all| {
            let [left, right] = [0, 1].map(|it| typed(&convert(&grey(&all[it]), U16, 1.0, 0.0)));
            let params = SgmParams { significant_bits: 8, ..params };
            [oracle::stereo::sgm(&left, &right, &params).into_dyn()]
        })
        .with_scratch(64, 12)
}

pub fn bm(turn: &Turn) -> Operation {
    let (count, prefilter, window) =
        turn.pick([(1, BmPrefilter::XSobel { cap: 31 }, 3), (3, BmPrefilter::None, 5)]);
    let params = BmParams { disparities: 8, window, prefilter, ..Default::default() };
    matching(count, move |device| Bm::new(device, params)).oracle(move |all| {
        [oracle::blocks::bm(&typed(&grey(&all[0])), &typed(&grey(&all[1])), &params).into_dyn()]
    })
}

fn bp_params(turn: &Turn) -> BpParams {
    let messages = turn.pick([MessageType::F32, MessageType::I16]);
    BpParams { disparities: 8, iterations: 2, levels: 3, messages, ..Default::default() }
}

pub fn bp(turn: &Turn) -> Operation {
    let (count, params) = (turn.pick([1, 3]), bp_params(turn));
    matching(count, move |device| Bp::new(device, params))
        .oracle(move |all| {
            let map = match count {
                1 => oracle::belief::bp::<1>(&[0, 1].map(|it| channels(&all[it])), &params),
                _ => oracle::belief::bp::<3>(&[0, 1].map(|it| channels(&all[it])), &params),
            };
            [map.unwrap().into_dyn()]
        })
        .with_sides(3..=usize::MAX)
        .with_scratch(32, 64)
}

pub fn bp_of_costs(turn: &Turn) -> Operation {
    let (params, mut kept) = (BpParams { disparities: 3, ..bp_params(turn) }, None);
    let costs = mat(F32, 1).of(Wild).sized(|it| Size::new(it.width, 3 * it.height));
    Operation::new(&[costs], &[mat(I16, 1)], move |stream, src, dst| {
        let bp = kept.get_or_insert_with(|| Bp::new(stream.device(), params).unwrap());
        let mut dst = Disparity::new(dst[0].as_view_mut(), bp.scale())?;
        bp.compute_from_costs_into(stream, src[0], 1.0, &mut dst)
    })
    .oracle(move |all| {
        [oracle::belief::bp_of_costs(&typed(&all[0]), 1.0, &params).unwrap().into_dyn()]
    })
    .with_sides(3..=usize::MAX)
    .with_scratch(48, 24)
}

pub fn csbp(turn: &Turn) -> Operation {
    let messages = turn.pick([MessageType::F32, MessageType::I16]);
    let params = CsbpParams {
        disparities: 8,
        iterations: 2,
        levels: 2,
        planes: 2,
        messages,
        ..Default::default()
    };
    matching(1, move |device| Csbp::new(device, params))
        .oracle(move |all| {
            let pair = [0, 1].map(|it| channels::<1>(&all[it]));
            [oracle::belief::csbp(&pair, &params).unwrap().into_dyn()]
        })
        .with_sides(3..=usize::MAX)
        .with_scratch(48, 32)
}

pub fn survey_pair(_: &Turn) -> Operation {
    Operation::new(&pair(1), &[mat(F32, 3).sized(|_| Size::new(1, 1))], |stream, src, dst| {
        let survey = stream.survey_pair(src[0], src[1], 8, None)?;
        let range = survey.disparities.unwrap_or_default();
        stream.fill([range.start.into(), range.end.into(), survey.matched_share], dst[0])
    })
    .repeating([false; 2])
}

pub fn pipeline(_: &Turn) -> Operation {
    let params = PipelineParams { refuse_faults: false, ..Default::default() };
    Operation::new(&pair(1), &[mat(I16, 1)], move |stream, src, dst| {
        let sgm = Sgm::new(stream.device(), SgmParams { disparities: 16, ..Default::default() })?;
        let mut pipeline = StereoPipeline::new(stream.device(), None, params)?.with_matcher(sgm);
        stream.copy_into(pipeline.process_on_device(src[0], src[1])?.disparity.steps(), dst[0])
    })
    .repeating([false; 2])
}
