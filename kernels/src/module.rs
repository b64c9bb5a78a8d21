use flate2::bufread::GzDecoder;

use crate::{FAMILIES, KernelSpec, WgslForm};

/// File names and gzipped contents, sorted by name.
static GENERATED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/generated.rs"));

fn generated(name: &str) -> Option<String> {
    let index = GENERATED.binary_search_by_key(&name, |file| file.0).ok()?;
    std::io::read_to_string(GzDecoder::new(GENERATED[index].1)).ok()
}

/// One variant of one kernel: what a driver loads, on first use.
#[derive(Clone, Copy, Debug)]
pub struct Module {
    spec: &'static KernelSpec,
    first_id: usize,
    variant: usize,
}

impl Module {
    /// How many there are.
    pub const COUNT: usize = find("").0;

    /// Every module.
    pub fn all() -> impl Iterator<Item = Self> {
        FAMILIES.iter().copied().flatten().flat_map(Self::variants_of)
    }

    /// The modules of one kernel.
    pub fn variants_of(spec: &KernelSpec) -> impl Iterator<Item = Self> + use<> {
        let first = Self::first_of(spec.name);
        (0..spec.variant_count()).map(move |variant| Self { variant, ..first })
    }

    pub(crate) const fn first_of(name: &str) -> Self {
        let (first_id, Some(spec)) = find(name) else { panic!("the family is not in FAMILIES") };
        assert!(spec.buffer_count() <= KernelSpec::MAX_BUFFERS);
        assert!(spec.block_bytes() <= KernelSpec::MAX_BLOCK_BYTES);
        Self { spec, first_id, variant: 0 }
    }

    #[inline]
    pub(crate) fn with_constants(self, values: &[u32]) -> Self {
        let mut variants = (0..self.spec.variant_count()).map(|variant| Self { variant, ..self });
        let found = variants.find(|module| module.values() == values);
        found.unwrap_or_else(|| panic!("kernel {} has no variant {values:?}", self.spec.name))
    }

    /// A number below [`Self::COUNT`] that no other module has.
    #[inline]
    pub fn id(self) -> usize {
        self.first_id + self.variant
    }

    /// The kernel's interface.
    #[inline]
    pub fn spec(self) -> &'static KernelSpec {
        self.spec
    }

    #[inline]
    fn values(self) -> &'static [u32] {
        let count = self.spec.constants.len();
        &self.spec.variants[self.variant * count..][..count]
    }

    /// Its compile-time constants, named as in the source.
    pub fn constants(self) -> impl Iterator<Item = (String, u32)> {
        let names = self.spec.constants.iter().map(|name| name.to_uppercase());
        names.zip(self.values().iter().copied())
    }

    /// The lines of C that define its constants.
    pub fn c_defines(self) -> String {
        self.constants().map(|(name, value)| format!("#define {name} {value}\n")).collect()
    }

    /// The name of its PTX file for one of the kernel's architectures.
    pub fn ptx_name(self, architecture: u32) -> String {
        format!("{}.sm{architecture}.ptx", self.file_stem())
    }

    /// The name of its WGSL file in one form.
    pub fn wgsl_name(self, form: WgslForm) -> String {
        let used = form.features().filter(|feature| feature.1);
        let used: String = used.map(|(name, _)| format!(".{}", name.to_lowercase())).collect();
        format!("{}{used}.wgsl", self.file_stem())
    }

    fn file_stem(self) -> String {
        let values: String = self.values().iter().map(|value| format!("-{value}")).collect();
        format!("{}{values}", self.spec.name)
    }

    /// The best form of its WGSL that needs no more than `most`, unless wgpu cannot run this variant.
    /// It needs the `wgsl` feature.
    pub fn wgsl(self, most: WgslForm) -> Option<(WgslForm, String)> {
        most.and_plainer().find_map(|form| Some((form, generated(&self.wgsl_name(form))?)))
    }

    /// The newest PTX that a GPU of this architecture runs. It needs the `ptx` feature.
    pub fn ptx(self, architecture: u32) -> Option<String> {
        let best = self.spec.architectures().rfind(|&built| built <= architecture)?;
        generated(&self.ptx_name(best))
    }

    /// Its OpenCL C source. It needs the `opencl` feature.
    pub fn opencl(self) -> Option<String> {
        generated(&format!("{}.cl", self.spec.name)).map(|source| self.c_defines() + &source)
    }
}

/// The id of the named kernel's first module, and the kernel. With none, the count of all modules.
const fn find(name: &str) -> (usize, Option<&'static KernelSpec>) {
    let (mut id, mut family) = (0, 0);
    while family < FAMILIES.len() {
        let mut index = 0;
        while index < FAMILIES[family].len() {
            let spec = &FAMILIES[family][index];
            if spec.name.eq_ignore_ascii_case(name) {
                return (id, Some(spec));
            }
            id += spec.variant_count();
            index += 1;
        }
        family += 1;
    }
    (id, None)
}
