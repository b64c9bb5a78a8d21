use std::fmt::{Debug, Display};

use gpumat::{
    AsHostViewMut, Element, HostMat, HostView, Layout, Mat, MatView, MatViewMut, PixelType, Rect,
    Result, Size, Stream,
};

use crate::noise_of_type;

/// A view with random guard pixels on all four sides.
pub struct Guarded<P> {
    parent: Mat<P>,
    before: HostMat<P>,
    rect: Rect,
}

impl<P: Element> Guarded<P> {
    /// An input with these pixels, `offset` pixels from its parent's left edge.
    pub fn holding(stream: &Stream, pixels: &HostMat<P>, offset: usize) -> Self {
        let (before, rect) = framed(pixels, offset, 3);
        Self { parent: stream.upload(&before).unwrap(), before, rect }
    }

    /// [`Self::holding`] in a parent of odd width with no gaps, so that rows differ in alignment.
    pub fn with_odd_pitch(stream: &Stream, pixels: &HostMat<P>, offset: usize) -> Self {
        let (before, rect) = framed(pixels, offset, 3 + (offset + pixels.width()) % 2);
        Self { parent: upload_packed(stream, &before), before, rect }
    }

    /// These pixels with no guards and no gaps, so that they fill their allocation.
    pub fn packed(stream: &Stream, pixels: &HostMat<P>) -> Self {
        let (before, rect) = (pixels.clone(), pixels.size().into());
        Self { parent: upload_packed(stream, pixels), before, rect }
    }

    /// An output full of markers, so that a pixel that is not written shows.
    pub fn output(stream: &Stream, size: Size, pixel_type: PixelType, offset: usize) -> Self {
        Self::holding(stream, &noise_of_type(size, pixel_type, 0x5A), offset)
    }

    /// The view.
    pub fn view(&self) -> MatView<'_, P> {
        self.parent.view(self.rect).unwrap()
    }

    /// The view, for writing.
    pub fn view_mut(&mut self) -> MatViewMut<'_, P> {
        self.parent.view_mut(self.rect).unwrap()
    }

    /// The view's pixels. It panics if a guard has changed.
    #[track_caller]
    pub fn finish(mut self, stream: &Stream) -> HostMat<P> {
        let after = stream.download(&self.parent).unwrap();
        let pixels = after.view(self.rect).unwrap().to_host_mat().unwrap();
        paste(&pixels, &mut self.before, self.rect);
        assert_same(&after, &self.before, format_args!("the guards around {}", self.rect));
        pixels
    }
}

fn framed<P: Element>(pixels: &HostMat<P>, left: usize, right: usize) -> (HostMat<P>, Rect) {
    let Size { width, height } = pixels.size();
    let rect = Rect::new(left, 1, width, height);
    let mut frame = noise_of_type((left + width + right, height + 2), pixels.pixel_type(), 0xA5);
    paste(pixels, &mut frame, rect);
    (frame, rect)
}

fn upload_packed<P: Element>(stream: &Stream, pixels: &HostMat<P>) -> Mat<P> {
    let row = Layout::packed(Size::new(pixels.size().area(), 1), pixels.pixel_type()).unwrap();
    let row = stream.upload(&HostView::<P>::from_bytes(pixels.bytes(), row).unwrap()).unwrap();
    row.reshape(None, pixels.height()).unwrap().into_typed().unwrap()
}

fn paste<P: Element>(pixels: &HostMat<P>, into: &mut HostMat<P>, rect: Rect) {
    let mut target = into.as_host_view_mut().unwrap().view_mut(rect).unwrap();
    for y in 0..rect.height {
        target.row_bytes_mut(y).copy_from_slice(pixels.as_view().row_bytes(y));
    }
}

/// Panics unless the matrices have the same size, type and bytes, and shows the first wrong pixel.
#[track_caller]
pub fn assert_same(
    found: &HostMat<impl Element>,
    expected: &HostMat<impl Element>,
    case: impl Display,
) {
    assert_eq!(
        (found.size(), found.pixel_type()),
        (expected.size(), expected.pixel_type()),
        "{case}"
    );
    if found.bytes() == expected.bytes() {
        return;
    }
    let bytes = found.pixel_type().bytes();
    let pairs = found.bytes().chunks(bytes).zip(expected.bytes().chunks(bytes)).enumerate();
    let mut wrong = pairs.filter(|(_, (found, expected))| found != expected);
    let (index, (is, should_be)) = wrong.next().unwrap();
    let show = |pixel: &[u8]| gpumat::with_scalar!(found.depth(), S => format!("{:?}", bytemuck::cast_slice::<u8, S>(pixel)));
    let (x, y, others) = (index % found.width(), index / found.width(), wrong.count());
    panic!(
        "{case}: ({x}, {y}) of {found:?} is {}, not {}; {others} more differ",
        show(is),
        show(should_be)
    );
}

/// Panics unless the call failed with a message that has all these words.
#[track_caller]
pub fn assert_refused<T: Debug>(result: Result<T>, words: &[&str]) {
    let message = result.expect_err("the call should be refused").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} should have {words:?}");
}
