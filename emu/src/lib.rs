//! A strict emulator for AMDGPU code objects.
