//! The header of a `.npy` file: a signature, a length, and a Python dictionary of three keys.
//!
//! No library reads it here, because their parsers of Python need a C compiler to build, and take
//! exponential time over nested brackets.

use std::io::{self, Read, Write};

const SIGNATURE: &[u8] = b"\x93NUMPY";
/// NumPy's own limit. A matrix's header takes 128 bytes.
const MAX_BYTES: usize = 10_000;
const ALIGNMENT: usize = 64;

pub(crate) struct Header {
    /// Such as `<f4`, or `None` for records.
    pub(crate) dtype: Option<String>,
    pub(crate) fortran_order: bool,
    pub(crate) shape: Vec<usize>,
}

impl Header {
    /// The error says what is wrong with it.
    pub(crate) fn read(reader: &mut impl Read) -> Result<Self, &'static str> {
        let mut take = |count: usize| {
            let mut bytes = vec![0; count];
            reader.read_exact(&mut bytes).map(|()| bytes).or(Err("it is cut short"))
        };
        let length = match take(SIGNATURE.len() + 2)?.strip_prefix(SIGNATURE) {
            Some([1, _]) => take(2)?,
            Some([2 | 3, _]) => take(4)?,
            Some(_) => return Err("its version is not 1, 2 or 3"),
            None => return Err("NumPy's signature is missing"),
        };
        let length = length.iter().rfold(0, |high, &byte| high << 8 | usize::from(byte));
        if length > MAX_BYTES {
            return Err("it is too long");
        }
        Self::parse(&String::from_utf8_lossy(&take(length)?).replace('"', "'"))
    }

    fn parse(text: &str) -> Result<Self, &'static str> {
        let text: String = text.split_whitespace().collect();
        let after = |key: &str| Some(text.split_once(&format!("'{key}':"))?.1);
        let dtype = after("descr").ok_or("it lacks descr")?;
        let order = after("fortran_order").and_then(|rest| rest.split([',', '}']).next());
        let sides = after("shape").and_then(|rest| enclosed(rest, '(', ')'));
        let sides = sides.ok_or("it lacks shape")?.split_terminator(',');
        // Python 2 wrote an L after each side.
        let shape: Result<_, _> = sides.map(|side| side.trim_end_matches('L').parse()).collect();
        Ok(Self {
            dtype: enclosed(dtype, '\'', '\'').map(String::from),
            fortran_order: match order {
                Some("True") => true,
                Some("False") => false,
                _ => return Err("it lacks fortran_order"),
            },
            shape: shape.or(Err("its shape is not a list of sizes"))?,
        })
    }
}

fn enclosed(text: &str, opening: char, closing: char) -> Option<&str> {
    Some(text.strip_prefix(opening)?.split_once(closing)?.0)
}

/// Writes the header of an array in C order, as NumPy spells it.
pub(crate) fn write(writer: &mut impl Write, dtype: &str, shape: &[usize]) -> io::Result<()> {
    let sides = shape.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
    let comma = if shape.len() == 1 { "," } else { "" };
    let text =
        format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({sides}{comma}), }}");
    let start = SIGNATURE.len() + 4;
    let length = (start + text.len() + 1).next_multiple_of(ALIGNMENT) - start;
    writer.write_all(&[SIGNATURE, &[1, 0], &(length as u16).to_le_bytes()].concat())?;
    writeln!(writer, "{text:0$}", length - 1)
}
