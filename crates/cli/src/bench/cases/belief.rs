use gpumat::{Bp, BpParams, Csbp, CsbpParams, Device, MessageType, Size, StereoMatcher};

use super::stereo::{KITTI, time_matcher};
use super::{Cases, FULL_HD};

type NewMatcher = fn(&Device, usize, MessageType) -> gpumat::Result<Box<dyn StereoMatcher>>;

pub fn add(cases: &mut Cases) {
    let shapes = [(Size::new(450, 375), 64), (KITTI, 128), (FULL_HD, 128), (FULL_HD, 256)];
    add_matcher(cases, "stereo_bp_i5_l5", &shapes, |device, disparities, messages| {
        Ok(Box::new(Bp::new(device, BpParams { disparities, messages, ..Default::default() })?))
    });
    add_matcher(cases, "stereo_csbp_i8_l4_p4", &shapes[1..], |device, disparities, messages| {
        Ok(Box::new(Csbp::new(device, CsbpParams { disparities, messages, ..Default::default() })?))
    });
}

fn add_matcher(cases: &mut Cases, name: &str, shapes: &[(Size, usize)], new: NewMatcher) {
    for &(usual, disparities) in shapes {
        let size = cases.size(usual);
        let shape = format!("{size} d{disparities}");
        for (messages, type_name) in [(MessageType::F32, "f32"), (MessageType::I16, "i16")] {
            cases.add(name, &shape, format!("u8c1,{type_name}"), 4 * size.area(), move |bench| {
                let pair = [bench.content.grey(size)?, bench.content.right_grey(size)?];
                time_matcher(bench, &mut *new(bench.stream.device(), disparities, messages)?, pair)
            });
            // Colour costs need wider integers.
            if (usual, disparities) != (FULL_HD, 128) {
                continue;
            }
            cases.add(name, &shape, format!("u8c3,{type_name}"), 8 * size.area(), move |bench| {
                let pair = [bench.content.color(size)?, bench.content.right_color(size)?];
                time_matcher(bench, &mut *new(bench.stream.device(), disparities, messages)?, pair)
            });
        }
    }
}
