use gpumat_core::{Complex, HostMat};

use crate::damaged::encoded;
use crate::{assert_error, read_bytes};

pub fn npy(dtype: &str, fortran_order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header =
        format!("{{'descr': '{dtype}', 'fortran_order': {fortran_order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

#[test]
fn fortran_order_and_big_endian_are_put_right() {
    // The value at (row, column, channel) is 100·row + 10·column + channel.
    let stored = [0_i16, 100, 10, 110, 20, 120, 1, 101, 11, 111, 21, 121].map(i16::to_be_bytes);
    let found = read_bytes("a.npy", &npy(">i2", "True", "(2, 3, 2)", stored.as_flattened()));
    let expected = HostMat::from_fn((3, 2), |x, y| [0, 1].map(|c| (100 * y + 10 * x + c) as i16));
    assert!(found.unwrap() == expected.unwrap().into_dyn());
}

#[test]
fn a_complex_number_keeps_its_parts_together() {
    let stored = [1_f32, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0].map(f32::to_be_bytes);
    let found = read_bytes("a.npy", &npy(">c8", "True", "(2, 2)", stored.as_flattened())).unwrap();
    let expected = [1.0, 5.0, 3.0, 7.0].map(|real| Complex::new(real, real + 1.0));
    assert_eq!(found.into_typed::<Complex<f32>>().unwrap().pixels(), expected);
}

#[test]
fn a_vector_is_one_row() {
    let found = read_bytes("a.npy", &npy("|u1", "False", "(3,)", &[7, 8, 9])).unwrap();
    assert!(found == HostMat::from_values(vec![7_u8, 8, 9], (3, 1), 1).unwrap());
}

#[test]
fn a_header_is_written_as_numpy_does_and_read_as_others_spell_it() {
    let mat = HostMat::from_values(vec![7_u8, 8, 9], (3, 1), 1).unwrap();
    let text = "{'descr': '|u1', 'fortran_order': False, 'shape': (1, 3), }";
    let expected =
        [b"\x93NUMPY\x01\x00\x76\x00", format!("{text:117}\n\x07\x08\x09").as_bytes()].concat();
    assert_eq!(encoded("a.npy", &mat), expected);

    let version_2 = |text: &str| {
        let length = (text.len() as u32).to_le_bytes();
        read_bytes(
            "a.npy",
            &[b"\x93NUMPY\x02\x00", &length[..], text.as_bytes(), &[7, 8, 9]].concat(),
        )
    };
    for text in [
        r#"{"shape":(1,3,),"descr":"<u1","fortran_order":False}"#,
        "{'descr' : '=u1', 'fortran_order' : False , 'shape' : ( 1L, 3L )}\n",
    ] {
        assert!(version_2(text).unwrap() == mat, "{text}");
    }
    assert_error(version_2(&text.replace("'|u1'", "[('x', '|u1')]")), &["dtype is a record"]);
    assert_error(version_2(&text.replace("(1, 3)", "(-1, 3)")), &["shape"]);
    assert_error(version_2(&text.replace("False", "0")), &["fortran_order"]);
}

#[test]
fn other_types_and_shapes_are_refused() {
    for (dtype, shape, cause) in [
        ("<i8", "(1, 1)", "'<i8'"),
        ("|b1", "(1, 1)", "astype"),
        ("|O", "(1, 1)", "dtype"),
        ("|u1", "()", "shape"),
        ("|u1", "(1, 1, 1, 1)", "shape"),
        ("<c8", "(1, 1, 2)", "shape"),
        ("|u1", "(1, 1, 0)", "channels"),
    ] {
        assert_error(read_bytes("a.npy", &npy(dtype, "False", shape, &[0; 16])), &["a.npy", cause]);
    }
}

#[test]
fn pfm_rows_run_upward_whatever_the_header_s_spacing() {
    // The first byte of these pixels is a line end, which must not be taken for the header's.
    let pixels = [f32::from_bits(0x4000_000a), 1.0];
    let stored = pixels.map(f32::to_le_bytes);
    for header in
        ["Pf\n1 2\n-1\n", "Pf\r\n1 2\r\n-1.0\r\n", "Pf 1 2 -0.0039 \n", "Pf\n1\n2\n-1e0\n"]
    {
        for end in ["", "\n"] {
            let file = [header.as_bytes(), stored.as_flattened(), end.as_bytes()].concat();
            let found = read_bytes("a.pfm", &file).unwrap();
            assert_eq!(found.values::<f32>().unwrap(), [pixels[1], pixels[0]], "{header:?}");
        }
    }
}
