use std::thread;

use gpumat::dft::{DftEngine, DftKind, DftParams, DftPlan, MAX_DFT_LENGTH};
use gpumat::{BackendKind, Complex, Size};
use gpumat_tests::{assert_refused, open_device, stream};

use super::{Case, KINDS, assert_close, engines, own_engine, own_params};

#[test]
fn the_next_fast_length_is_the_least_with_small_factors() {
    let is_fast = |length: usize| 30_u128.pow(20).is_multiple_of(length as u128);
    for length in 0..5000 {
        assert_eq!(Some(gpumat::dft::next_fast_length(length)), (length..).find(|&it| is_fast(it)));
    }
    assert_eq!(gpumat::dft::next_fast_length(usize::MAX), usize::MAX);
}

#[test]
fn cufft_is_the_default_and_clfft_runs_when_it_is_named() {
    let stream = stream();
    let (named, default) = match stream.device().info().backend {
        BackendKind::Cuda => (DftEngine::CuFft, DftEngine::CuFft),
        BackendKind::OpenCl if cfg!(feature = "clfft") => (DftEngine::ClFft, DftEngine::Kernels),
        _ => (own_engine(&stream), own_engine(&stream)),
    };
    let plan = |width, engine| {
        DftPlan::new(
            &stream,
            DftKind::Forward,
            (width, 1),
            &DftParams { engine, ..Default::default() },
        )
    };
    assert_eq!([8, 17].map(|width| plan(width, None).unwrap().engine()), [default; 2]);
    for engine in
        DftEngine::ALL.into_iter().filter(|it| ![default, own_engine(&stream)].contains(it))
    {
        assert_refused(plan(17, Some(engine)), &["17x1", engine.name(), "needs"]);
    }

    let sizes = [((28, 15), false), ((33, 6), false), ((26, 3), true), ((21, 10), false)];
    for (kind, (size, rows)) in KINDS.into_iter().zip(sizes) {
        let case = Case::new(kind, size, rows);
        let src = case.noise();
        let plan = case.plan(&stream, src.size(), named);
        for offsets in [None, Some([1, 2])] {
            let found = Case { offsets, ..case }.run(&stream, &plan, &src);
            assert_close(found, &case.expected(&src), format_args!("{case:?} by {named}"));
        }
    }
}

/// It is split into tests that can run at once, with `GPUMAT_TEST_BACKEND=opencl`.
#[cfg(feature = "clfft")]
mod clfft_on_every_short_length_that_it_takes {
    use super::*;

    macro_rules! parts {
        ($($name:ident: $lengths:expr,)*) => {$(
            #[test]
            #[ignore = "clFFT compiles kernels for each of some 500 plans"]
            fn $name() {
                let stream = stream();
                let lengths = $lengths.filter(|&it| 30_030_u128.pow(8).is_multiple_of(it as u128));
                for (length, kind) in lengths.flat_map(|length| KINDS.map(|kind| (length, kind))) {
                    let case = Case::new(kind, (length, 6), length % 2 == 0);
                    case.check_on(&stream, &[DftEngine::ClFft], &case.noise());
                }
            }
        )*};
    }

    parts! {
        from_2: 2..16,
        from_16: 16..34,
        from_34: 34..56,
        from_56: 56..84,
        from_84: 84..118,
        from_118: 118..156,
        from_156: 156..200,
        from_200: 200..257,
    }
}

#[test]
fn eight_threads_plan_the_same_transform() {
    let device = open_device();
    let transform = |thread: usize| {
        let stream = device.stream().unwrap();
        let case = Case {
            input: Size::new(20 + thread, 30),
            ..Case::new(DftKind::Forward, (34, 30), false)
        };
        let (values, params) =
            (case.noise(), DftParams { size: Some(case.size), ..Default::default() });
        let src = stream.upload(&values).unwrap();
        let spectra: Vec<_> = (0..20).map(|_| stream.dft(&src, &params).unwrap()).collect();
        let expected = case.expected(&values);
        spectra.iter().for_each(|it| assert_close(stream.download(it).unwrap(), &expected, thread));
    };
    thread::scope(|scope| (0..8).for_each(|thread| drop(scope.spawn(move || transform(thread)))));
}

#[test]
fn the_cache_is_bounded_and_can_be_released() {
    let device = open_device();
    let stream = device.stream().unwrap();
    let used_after = |heights: std::ops::Range<usize>| {
        for height in heights {
            let params = DftParams { rows: true, ..own_params(&stream) };
            stream.dft(&stream.zeros::<Complex<f32>>((60, height)).unwrap(), &params).unwrap();
        }
        device.memory().unwrap().used
    };
    let full = used_after(1..20);
    assert!(used_after(20..120) <= full + full / 4);
    device.release_pooled_memory();
    assert_eq!(device.memory().unwrap().used, 0);
}

#[test]
fn a_plan_outlives_its_stream_and_its_work_outlives_it() {
    let case = Case::new(DftKind::RealInverse, (250, 131), false);
    let (values, other) = (case.noise(), stream());
    for engine in engines(&other) {
        let plan = case.plan(&stream(), values.size(), engine);
        let found = plan.run(&other, &other.upload(&values).unwrap()).unwrap();
        drop(plan);
        let _reused = stream().zeros::<f32>((250, 131)).unwrap();
        assert_close(other.download(&found).unwrap(), &case.expected(&values), engine);
    }
}

#[test]
fn wrong_arguments_are_refused() {
    let stream = stream();
    let params = own_params(&stream);
    let sized = |width, height| DftParams { size: Some(Size::new(width, height)), ..params };
    let mut real = stream.zeros::<f32>((6, 4)).unwrap();
    let half = stream.zeros::<Complex<f32>>((4, 4)).unwrap();
    assert_refused(
        stream.dft(&stream.zeros::<u8>((6, 4)).unwrap(), &params),
        &["src", "u8c1", "f32"],
    );
    assert_refused(stream.dft(&stream.zeros::<f32>((0, 4)).unwrap(), &params), &["src", "0x4"]);
    assert_refused(stream.dft(&real, &sized(3, 0)), &["size", "3x0"]);
    assert_refused(stream.dft(&real, &sized(MAX_DFT_LENGTH + 1, 1)), &["size", "at most 67108864"]);
    assert_refused(stream.inverse_dft(&real, &params), &["src", "f32c1"]);
    assert_refused(stream.inverse_real_dft(&real, 10, &params), &["src", "f32c1"]);
    assert_refused(stream.inverse_real_dft(&half, 8, &params), &["half spectrum", "4x4", "5x4"]);
    assert_refused(stream.inverse_real_dft(&half, 6, &sized(7, 4)), &["size", "7x4", "6x4"]);
    assert_refused(stream.dft_into(&half, &params, &mut real), &["dst", "f32c1"]);
    assert_refused(
        DftPlan::new(&stream, DftKind::RealInverse, (4, 4), &params),
        &["size", "not given"],
    );
    let plan = DftPlan::new(&stream, DftKind::RealForward, (5, 4), &params).unwrap();
    assert_refused(plan.run(&stream, &real), &["src", "6x4", "5x4"]);
}
