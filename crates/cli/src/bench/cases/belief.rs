use gpumat::Size;
use gpumat::stereo::{Bp, BpParams, Csbp, CsbpParams, MessageType};

use super::sgm::{ODD_DISPARITIES, matcher};
use super::{Case, Cases, FULL_HD, GREY, Input, KITTI, RGB, RGBA, Sweep};

const MESSAGES: [MessageType; 2] = [MessageType::F32, MessageType::I16];

pub fn add(cases: &mut Cases) {
    // Colour costs need wider integers.
    let shapes = [
        (Size::new(450, 375), GREY, 64),
        (KITTI, GREY, 128),
        (FULL_HD, GREY, 128),
        (FULL_HD, RGB, 128),
        (FULL_HD, GREY, 256),
    ];
    for (size, pixel_type, disparities) in shapes {
        for messages in MESSAGES {
            let params = BpParams { disparities, messages, ..Default::default() };
            cases.add(bp(cases.input(size, pixel_type), params));
        }
    }
    for &(size, pixel_type, disparities) in &shapes[1..] {
        for messages in MESSAGES {
            let params = CsbpParams { disparities, messages, ..Default::default() };
            cases.add(csbp(cases.input(size, pixel_type), params));
        }
    }
}

pub fn sweep(sweep: &mut Sweep) {
    let (usual, odd) = (Input::new(KITTI, GREY), Input::new(Size::new(1367, 769), GREY));
    let params = BpParams { disparities: 128, ..Default::default() };
    sweep.around(usual, &[], |input| bp(input, params));
    sweep.with_types(odd, &[GREY, RGB, RGBA], |input| bp(input, params));
    for disparities in ODD_DISPARITIES {
        sweep.beside(bp(odd, BpParams { disparities, ..params }));
    }
    sweep.beside(bp(odd, BpParams { iterations: 8, levels: 3, ..params }));

    let params = CsbpParams { disparities: 128, ..Default::default() };
    sweep.around(Input::new(FULL_HD, GREY), &[RGB, RGBA], |input| csbp(input, params));
    for disparities in ODD_DISPARITIES {
        sweep.beside(csbp(odd, CsbpParams { disparities, ..params }));
    }
    for (levels, planes) in [(4, 3), (4, 7), (2, 4), (6, 2)] {
        sweep.beside(csbp(odd, CsbpParams { levels, planes, ..params }));
    }
}

fn message_suffix(messages: MessageType) -> &'static str {
    if messages == MessageType::F32 { ",f32" } else { ",i16" }
}

fn bp(input: Input, params: BpParams) -> Case {
    let BpParams { disparities, iterations, levels, messages, .. } = params;
    let name = format!("stereo_bp_i{iterations}_l{levels}");
    let case = matcher(name, input, disparities, move |device| Bp::new(device, params));
    case.type_suffix(message_suffix(messages))
        .steps_per_pixel(disparities as f64 * f64::from(iterations))
}

fn csbp(input: Input, params: CsbpParams) -> Case {
    let CsbpParams { disparities, iterations, levels, planes, messages, .. } = params;
    let name = format!("stereo_csbp_i{iterations}_l{levels}_p{planes}");
    let case = matcher(name, input, disparities, move |device| Csbp::new(device, params));
    // Every disparity is tried once. Then each message relates all pairs of planes, and each level
    // has a quarter of the pixels and twice the planes of the one below.
    let messages_work = iterations as usize * levels * planes * planes;
    case.type_suffix(message_suffix(messages)).steps_per_pixel((disparities + messages_work) as f64)
}
