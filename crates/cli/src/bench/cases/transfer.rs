use gpumat::{HostMemory, Pixel};

use super::{Case, Cases, FULL_HD, GREY, Input, RGB, Sweep};

const CASES: [fn(Input) -> Case; 4] = [
    |input| pageable(input, true),
    |input| pageable(input, false),
    |input| pinned(input, true),
    |input| pinned(input, false),
];

pub fn add(cases: &mut Cases) {
    for case in CASES {
        cases.add_at(&[FULL_HD], RGB, case);
    }
}

pub fn sweep(sweep: &mut Sweep) {
    for case in CASES {
        sweep.around(Input::new(FULL_HD, RGB), &[GREY, f32::TYPE], |input| {
            case(input).steps_per_pixel(input.pixel_type.bytes() as f64)
        });
    }
}

fn direction(uploads: bool) -> &'static str {
    if uploads { "upload" } else { "download" }
}

fn pageable(input: Input, uploads: bool) -> Case {
    Case::new(format!("{}_pageable", direction(uploads)), input, input.bytes(), move |bench| {
        let (stream, image) = (bench.stream, bench.content.image(input)?);
        bench.time(
            || Ok((stream.download(&image)?, bench.input(&image)?)),
            |(host, device)| match uploads {
                true => stream.upload_into(host, &mut device.view_mut()),
                false => stream.download_into(&device.view(), host),
            },
        )
    })
}

fn pinned(input: Input, uploads: bool) -> Case {
    Case::new(format!("{}_pinned", direction(uploads)), input, input.bytes(), move |bench| {
        let (stream, (size, pixel_type)) = (bench.stream, input.shape());
        let host = || stream.device().pinned_dyn(size, pixel_type, HostMemory::PageLocked);
        bench.time(
            || Ok((host()?, bench.output(input.shape())?)),
            |(host, device)| match uploads {
                true => stream.upload_into(host, &mut device.view_mut()),
                false => stream.download_into(&device.view(), host),
            },
        )
    })
}
