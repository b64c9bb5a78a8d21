//! NVRTC, NVIDIA's CUDA compiler as a library, which needs neither a GPU nor the toolkit.
#![allow(unsafe_code, reason = "this is the driver of a C library")]

use std::ffi::{CString, c_char, c_int, c_void};
use std::path::Path;
use std::ptr::{null, null_mut};

use anyhow::{Context, Result, ensure};
use libloading::Library;

/// PTX needs a driver as new as its compiler, so this is the oldest release with what kernels use.
const PACKAGE: &str = "nvidia-cuda-nvrtc-cu12==12.0.140";
const LIBRARIES: [&str; 2] = if cfg!(windows) {
    ["bin/nvrtc-builtins64_120.dll", "bin/nvrtc64_120_0.dll"]
} else {
    ["lib/libnvrtc-builtins.so.12.0", "lib/libnvrtc.so.12"]
};

type Program = *mut c_void;
type Text = *const c_char;

pub struct Nvrtc {
    library: Library,
    _builtins: Library,
}

impl Nvrtc {
    pub fn load(folder: &Path) -> Result<Self> {
        let [builtins, library] = LIBRARIES.map(|name| {
            // SAFETY: NVRTC's libraries run nothing harmful when they are loaded.
            unsafe { Library::new(folder.join("nvidia/cuda_nvrtc").join(name)) }.with_context(|| {
                let folder = folder.display();
                format!("NVRTC was not found. Install it with\n\n    python3 -m pip install --target {folder} {PACKAGE}")
            })
        });
        Ok(Self { _builtins: builtins?, library: library? })
    }

    /// Floats are never contracted, so that they round as on the other backends.
    pub fn compile(&self, source: &str, architecture: u32) -> Result<String> {
        type Create = unsafe extern "C" fn(
            *mut Program,
            Text,
            Text,
            c_int,
            *const Text,
            *const Text,
        ) -> c_int;
        type Compile = unsafe extern "C" fn(Program, c_int, *const Text) -> c_int;
        type Destroy = unsafe extern "C" fn(*mut Program) -> c_int;
        let source = CString::new(source)?;
        let target = CString::new(format!("--gpu-architecture=compute_{architecture}"))?;
        let options = [target.as_ptr(), c"--fmad=false".as_ptr()];
        let mut program = null_mut();
        // SAFETY: the signatures are those of nvrtc.h, and the strings outlive the calls.
        unsafe {
            let create = self.library.get::<Create>("nvrtcCreateProgram")?;
            ensure!(create(&mut program, source.as_ptr(), null(), 0, null(), null()) == 0);
            let compile = self.library.get::<Compile>("nvrtcCompileProgram")?;
            let compiled = compile(program, options.len() as c_int, options.as_ptr()) == 0;
            let text = self.text(program, if compiled { "PTX" } else { "ProgramLog" })?;
            self.library.get::<Destroy>("nvrtcDestroyProgram")?(&mut program);
            ensure!(compiled, "{text}");
            // NVRTC adds dozens of variables that no kernel reads.
            let is_needed =
                |line: &&str| !(line.starts_with(".global") && line.contains("nv6target"));
            Ok(super::compact(&text.lines().filter(is_needed).collect::<Vec<_>>().join("\n")))
        }
    }

    /// # Safety
    /// `program` must be alive.
    unsafe fn text(&self, program: Program, part: &str) -> Result<String> {
        type GetSize = unsafe extern "C" fn(Program, *mut usize) -> c_int;
        type Get = unsafe extern "C" fn(Program, *mut u8) -> c_int;
        let mut size = 0;
        // SAFETY: the signatures are those of nvrtc.h, and the buffer has the size that it asked for.
        unsafe {
            ensure!(
                self.library.get::<GetSize>(format!("nvrtcGet{part}Size"))?(program, &mut size)
                    == 0
            );
            let mut bytes = vec![0; size];
            ensure!(
                self.library.get::<Get>(format!("nvrtcGet{part}"))?(program, bytes.as_mut_ptr())
                    == 0
            );
            Ok(String::from_utf8_lossy(&bytes).trim_end_matches('\0').into())
        }
    }
}
