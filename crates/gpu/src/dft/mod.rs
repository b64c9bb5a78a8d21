//! Fourier transforms. From the top: a plan is the vendor's or `own`; ours has `real` rows and an
//! `axis` for each direction; an axis of any length runs on a `chain` of a smooth length; and a chain
//! launches one kernel for each `tile`, which goes through `stages`.

mod axis;
mod chain;
mod filter;
mod lines;
mod own;
mod real;
mod stages;
mod surface;
mod tile;
pub(crate) mod vendor;

use std::any::Any;

use gpumat_core::dft::{
    DftEngine, DftOps, Filter, Plan, Polar, Product, Roll, Transform, hann_weights,
};
use gpumat_core::{RawMat, Result};
use gpumat_kernels::dft::{DftWindow, RowPeaks, SpectrumPolar, SpectrumProduct};

use self::filter::GpuFilter;
use self::own::OwnPlan;
use self::surface::{Surface, sides, threads};
use self::vendor::VendorPlan;
use crate::launch::bind;
use crate::stream::GpuStream;
use crate::tables::TableKey;

impl DftOps for GpuStream {
    fn plan_dft(&self, transform: &Transform) -> Result<Option<Box<dyn Plan>>> {
        if let Some(plan) = VendorPlan::new(self, transform)? {
            return Ok(Some(Box::new(plan)));
        }
        if !transform.allows(DftEngine::Kernels) {
            return Ok(None);
        }
        Ok(Some(Box::new(OwnPlan::new(self, transform)?)))
    }

    fn dft(&self, plan: &dyn Plan, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        let (plan, src, dst) = (plan as &dyn Any, Surface::of(src), Surface::of(dst));
        match plan.downcast_ref::<VendorPlan>() {
            Some(plan) => plan.run(self, src, dst),
            None => plan.downcast_ref::<OwnPlan>().expect("a GPU made it").run(self, src, dst),
        }
    }

    fn prepare_filter(&self, response: &RawMat) -> Result<Box<Filter>> {
        Ok(Box::new(GpuFilter::new(self, Surface::of(response))?))
    }

    fn filter(&self, filter: &Filter, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        let filter: &GpuFilter = filter.downcast_ref().expect("a GPU made it");
        filter.run(self, Surface::of(src), Surface::of(dst))
    }

    fn roll(&self, src: &RawMat, roll: Roll, dst: &mut RawMat) -> Result<()> {
        Surface::of(src).roll_to(self, Surface::of(dst), roll, 1.0)
    }

    fn full_spectrum(&self, half: &RawMat, rows: bool, dst: &mut RawMat) -> Result<()> {
        Surface::of(half).mirror_to(self, Surface::of(dst), dst.width(), rows, 1.0)
    }

    fn multiply_spectra(&self, pair: [&RawMat; 2], how: Product, dst: &mut RawMat) -> Result<()> {
        let falloff = if let Product::Whitened(falloff) = how { Some(falloff) } else { None };
        let kernel = SpectrumProduct {
            first: bind(pair[0]),
            second: bind(pair[1]),
            dst: bind(dst),
            size: sides(dst.size()),
            conjugate: (how != Product::Plain).into(),
            whiten: falloff.is_some().into(),
            falloff: falloff.unwrap_or_default(),
        };
        self.launch(kernel, threads(dst.size()))
    }

    fn polar(&self, src: &RawMat, part: Polar, dst: &mut RawMat) -> Result<()> {
        let (size, phase) = (sides(dst.size()), (part == Polar::Phase).into());
        let kernel = SpectrumPolar { src: bind(src), dst: bind(dst), size, phase };
        self.launch(kernel, threads(dst.size()))
    }

    fn hann_window(&self, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        let size = sides(dst.size());
        let key = TableKey::new("hann window", size.map(u64::from));
        let weights = self.table(key, || hann_weights(src.size()))?;
        let kernel = DftWindow { src: bind(src), weights: weights.bind(), dst: bind(dst), size };
        self.launch(kernel, threads(dst.size()))
    }

    fn row_peaks(&self, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        let kernel = RowPeaks { src: bind(src), dst: bind(dst), width: src.width() as u32 };
        self.launch_groups(kernel, [1, src.height()])
    }
}
