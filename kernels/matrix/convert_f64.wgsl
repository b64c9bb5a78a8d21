// WGSL has no f64.
#unsupported
