//! The CPU backend on pools of several sizes.

use gpumat::{Device, Size};
use gpumat_tests::assert_same;
use rayon::ThreadPoolBuilder;

use super::operation::{Entry, variant};

/// Large enough that even a copy of bytes is shared among threads.
const SIZE: Size = Size::new(1286, 614);

/// No bit of a result depends on the number of threads.
pub fn any_pool(entry: Entry) {
    let operands = variant(entry, 0).random_operands(SIZE, 1);
    let run = || {
        let stream = Device::cpu().stream().unwrap();
        let outputs = variant(entry, 0).start(&stream, &operands).unwrap();
        Vec::from_iter(outputs.iter().map(|output| stream.download(output).unwrap()))
    };
    let on = |threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(run);
    let expected = on(1);
    for threads in [3, 16] {
        for (found, expected) in on(threads).iter().zip(&expected) {
            assert_same(found, expected, format_args!("{threads} threads"));
        }
    }
}
