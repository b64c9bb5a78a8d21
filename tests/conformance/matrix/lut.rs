use gpumat::{Depth, HostMat, Lut};
use gpumat_tests::oracle::matrix as oracle;
use gpumat_tests::{assert_refused, assert_same, noise, noise_of_type, stream};

use super::{cases, typed};

#[test]
fn look_up_equals_the_oracle_also_in_place() {
    let stream = stream();
    for case in cases().filter(|case| case.pixel_type.depth() == Depth::U8) {
        for channels in [1, case.pixel_type.channels()] {
            let table = noise_of_type((256, 1), typed(Depth::U8, channels), case.size.width as u64);
            let lut = Lut::from_host(&stream, &table).unwrap();
            case.check(
                &stream,
                |src| oracle::look_up(src, &table),
                |src, dst| {
                    if case.size.width % 3 == 2 {
                        stream.copy_into(src, dst)?;
                        return stream.look_up_in_place(dst, &lut);
                    }
                    stream.look_up_into(src, &lut, dst)
                },
            );
        }
    }
}

#[test]
fn a_table_is_copied_from_a_column_and_serves_other_streams() {
    let (maker, user) = (stream(), stream());
    let tables = noise::<[u8; 3]>((3, 256), 1).into_dyn();
    let mut on_device = maker.upload(&tables).unwrap();
    let lut = Lut::new(&maker, &on_device.column(1).unwrap()).unwrap();
    maker.fill(0, &mut on_device).unwrap();
    let table =
        oracle::build((256, 1).into(), tables.pixel_type(), |x, _| oracle::pixel(&tables, 1, x));
    let image = noise::<[u8; 3]>((113, 113), 2).into_dyn();
    let found = user.look_up(&user.upload(&image).unwrap(), &lut).unwrap();
    assert_same(&user.download(&found).unwrap(), &oracle::look_up(&image, &table), "a column");
}

#[test]
fn two_tables_on_two_threads_stay_apart() {
    let run = |entry: u8| {
        let stream = stream();
        let lut = Lut::new(&stream, &stream.filled((256, 1), entry).unwrap()).unwrap();
        let mut image = stream.zeros::<u8>((64, 8)).unwrap();
        for _ in 0..200 {
            stream.look_up_in_place(&mut image, &lut).unwrap();
            assert_eq!(stream.download(&image).unwrap().pixels(), [entry; 512]);
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(|| run(1));
        run(2);
    });
}

#[test]
fn wrong_tables_and_images_are_refused() {
    let stream = stream();
    assert_refused(
        Lut::from_host(&stream, &noise::<u8>((16, 16), 1)),
        &["table", "16x16", "256x1"],
    );
    assert_refused(Lut::from_host(&stream, &noise::<u16>((256, 1), 1)), &["table", "u16c1", "u8"]);
    let lut = Lut::from_host(&stream, &HostMat::<[u8; 3]>::zeros((256, 1)).unwrap()).unwrap();
    assert_refused(stream.look_up(&stream.zeros::<[u8; 4]>((2, 2)).unwrap(), &lut), &["u8c4", "3"]);
    assert_refused(
        stream.look_up(&stream.zeros::<[i8; 3]>((2, 2)).unwrap(), &lut),
        &["i8c3", "u8"],
    );
}
