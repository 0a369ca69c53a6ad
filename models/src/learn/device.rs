//! Where a network learns: on our own kernels, or in burn's stock operations on a GPU.

use tavola_env::{Error, InputError};

/// The CPU with our own kernels, or one of burn's backends.
#[derive(Clone, Debug, Default)]
pub struct Device(pub(super) Option<burn::tensor::Device>);

impl Device {
    const NAMES: [&str; 3] = ["cpu", "wgpu", "cuda"];

    pub fn open(name: &str) -> Result<Device, Error> {
        match name.trim().to_lowercase().as_str() {
            "cpu" => Ok(Device(None)),
            "wgpu" => wgpu(),
            "cuda" => cuda(),
            _ => Err(Error::input(format!(
                "there is no device {}; the devices are {}",
                InputError::quote(name),
                Device::NAMES.join(", ")
            ))),
        }
    }

    /// A GPU's code on the CPU, for tests and benchmarks.
    pub fn stock_cpu() -> Device {
        Device(Some(burn::tensor::Device::flex()))
    }

    /// Whether it runs our own kernels, which take one position at a time.
    pub fn has_kernels(&self) -> bool {
        self.0.is_none()
    }
}

#[cfg(feature = "wgpu")]
fn wgpu() -> Result<Device, Error> {
    // burn can set a device up only once in a process.
    static OPENED: std::sync::OnceLock<Result<burn::tensor::Device, String>> = std::sync::OnceLock::new();
    match OPENED.get_or_init(|| burn::tensor::Device::wgpu_options().init().map_err(|error| error.to_string())) {
        Ok(device) => Ok(Device(Some(device.clone()))),
        Err(error) => Err(Error::input(format!(
            "wgpu cannot start ({error}); install a Vulkan, Metal or DirectX 12 driver, or use the device `cpu`"
        ))),
    }
}

#[cfg(feature = "cuda")]
fn cuda() -> Result<Device, Error> {
    match burn::tensor::Device::enumerate(burn::tensor::DeviceType::Cuda).into_vec().into_iter().next() {
        Some(device) => Ok(Device(Some(device))),
        None => Err(Error::input("CUDA finds no GPU; install NVIDIA's driver, or use the device `cpu`")),
    }
}

#[cfg(not(feature = "wgpu"))]
fn wgpu() -> Result<Device, Error> {
    Err(left_out("wgpu"))
}

#[cfg(not(feature = "cuda"))]
fn cuda() -> Result<Device, Error> {
    Err(left_out("cuda"))
}

#[cfg(not(all(feature = "wgpu", feature = "cuda")))]
fn left_out(name: &str) -> Error {
    Error::input(format!("this build has no device `{name}`; build it with `--features {name}`, or use `cpu`"))
}

pub(super) fn failed(error: impl std::fmt::Display) -> Error {
    Error::Failure(format!("the device failed: {error}; run again with a smaller batch, or on the device `cpu`"))
}
