use gpumat::Depth::{F16, F32, I16, U8, U16};
use gpumat::{Border, Flip, HostMat, HostMemory, Lut, Margins, Size};
use gpumat_tests::oracle::matrix as oracle;

use crate::stress::content::Content::{Mask, Wild};
use crate::stress::operation::{Operand, Operation, Turn, mat};

/// Each channel count in bytes, and floats whose every bit must be kept.
fn any_type(turn: &Turn) -> Operand {
    turn.pick([mat(U8, 1), mat(U8, 2), mat(U8, 3), mat(U8, 4), mat(F32, 1)])
}

pub fn transfer(turn: &Turn) -> Operation {
    let image = any_type(turn);
    Operation::new(&[image], &[image], |stream, src, dst| {
        stream.upload_into(&stream.download(src[0])?, dst[0])
    })
    .oracle(|all| [all[0].clone()])
}

pub fn pinned_transfer(turn: &Turn) -> Operation {
    let image = turn.pick([mat(U8, 1), mat(F32, 3)]);
    Operation::new(&[image], &[image], move |stream, src, dst| {
        let (device, size) = (stream.device(), src[0].size());
        let mut pinned = device.pinned_dyn(size, image.pixel_type, HostMemory::PageLocked)?;
        stream.download_into(src[0], &mut pinned)?;
        stream.upload_into(&pinned, dst[0])
    })
    .oracle(|all| [all[0].clone()])
}

fn sevens(like: &HostMat) -> HostMat {
    let pixel = oracle::encode(like.depth(), vec![7.0; like.channels()]);
    oracle::build(like.size(), like.pixel_type(), |_, _| &pixel)
}

pub fn fill(turn: &Turn) -> Operation {
    Operation::new(&[], &[any_type(turn)], |stream, _, dst| stream.fill(7, dst[0]))
        .oracle(|all| [sevens(&all[0])])
}

pub fn fill_masked(turn: &Turn) -> Operation {
    Operation::new(&[mat(U8, 1).of(Mask)], &[any_type(turn)], |stream, src, dst| {
        stream.fill_masked(7, src[0], dst[0])
    })
    .oracle(|all| [oracle::select(&all[0], &sevens(&all[1]), &all[1])])
}

pub fn copy(turn: &Turn) -> Operation {
    let image = any_type(turn);
    Operation::new(&[image], &[image], |stream, src, dst| stream.copy_into(src[0], dst[0]))
        .oracle(|all| [all[0].clone()])
}

pub fn copy_masked(turn: &Turn) -> Operation {
    let image = any_type(turn);
    Operation::new(&[image, mat(U8, 1).of(Mask)], &[image], |stream, src, dst| {
        stream.copy_masked_into(src[0], src[1], dst[0])
    })
    .oracle(|all| [oracle::select(&all[1], &all[0], &all[2])])
}

pub fn convert(turn: &Turn) -> Operation {
    let channels = turn.pick([1, 2, 3, 4]);
    let (from, to, scale) =
        turn.pick([(U8, U8, 0.7), (F32, I16, 4e4), (U8, F32, 0.1), (U16, F16, 0.3)]);
    let src = if from == F32 { mat(from, channels).of(Wild) } else { mat(from, channels) };
    Operation::new(&[src], &[mat(to, channels)], move |stream, src, dst| {
        stream.convert_into(src[0], scale, 3.0, dst[0])
    })
    .oracle(move |all| [oracle::convert(&all[0], to, scale, 3.0)])
}

pub fn flip(turn: &Turn) -> Operation {
    let (image, flip) = (any_type(turn), turn.pick([Flip::Both, Flip::Vertical, Flip::Horizontal]));
    Operation::new(&[image], &[image], move |stream, src, dst| {
        stream.flip_into(src[0], flip, dst[0])
    })
    .oracle(move |all| [oracle::flip(&all[0], flip)])
}

pub fn transpose(turn: &Turn) -> Operation {
    let image = any_type(turn);
    Operation::new(&[image], &[image.sized(Size::transposed)], |stream, src, dst| {
        stream.transpose_into(src[0], dst[0])
    })
    .oracle(|all| [oracle::transpose(&all[0])])
}

pub fn pad(turn: &Turn) -> Operation {
    use Border::{Reflect, Reflect101, Replicate, Wrap};
    let border = turn.pick([Wrap, Reflect, Reflect101, Replicate, Border::constant(7.0)]);
    let (image, by) = (any_type(turn), Margins { top: 1, bottom: 2, left: 3, right: 4 });
    let padded = image.sized(|size| Size::new(size.width + 7, size.height + 3));
    Operation::new(&[image], &[padded], move |stream, src, dst| {
        stream.pad_into(src[0], by, border, dst[0])
    })
    .oracle(move |all| [oracle::pad(&all[0], by, border)])
}

fn whole_and_planes(turn: &Turn) -> (Operand, Vec<Operand>) {
    let (depth, channels) = turn.pick([(U8, 2), (U8, 1), (U8, 3), (U8, 4), (F32, 2), (U16, 5)]);
    (mat(depth, channels), vec![mat(depth, 1); channels])
}

pub fn merge(turn: &Turn) -> Operation {
    let (whole, planes) = whole_and_planes(turn);
    Operation::new(&planes, &[whole], |stream, src, dst| stream.merge_into(src, dst[0])).oracle(
        |all| {
            let (whole, planes) = all.split_last().unwrap();
            let values = |x, y| planes.iter().flat_map(move |it| oracle::pixel(it, x, y)).copied();
            [oracle::build(whole.size(), whole.pixel_type(), |x, y| Vec::from_iter(values(x, y)))]
        },
    )
}

pub fn split(turn: &Turn) -> Operation {
    let (whole, planes) = whole_and_planes(turn);
    Operation::new(&[whole], &planes, |stream, src, dst| stream.split_into(src[0], dst))
        .oracle(|all| Vec::from_iter((0..all[0].channels()).map(|it| oracle::plane(&all[0], it))))
}

fn image_and_table(turn: &Turn) -> [Operand; 2] {
    let (channels, tables) = turn.pick([(1, 1), (2, 2), (3, 3), (4, 1)]);
    [mat(U8, channels), mat(U8, tables).sized(|_| Size::new(256, 1))]
}

pub fn look_up(turn: &Turn) -> Operation {
    let [image, table] = image_and_table(turn);
    Operation::new(&[image, table], &[image], |stream, src, dst| {
        stream.look_up_into(src[0], &Lut::new(stream, src[1])?, dst[0])
    })
    .oracle(|all| [oracle::look_up(&all[0], &all[1])])
}

pub fn look_up_in_place(turn: &Turn) -> Operation {
    let [image, table] = image_and_table(turn);
    Operation::new(&[table], &[image], |stream, src, dst| {
        stream.look_up_in_place(dst[0], &Lut::new(stream, src[0])?)
    })
    .oracle(|all| [oracle::look_up(&all[1], &all[0])])
}
