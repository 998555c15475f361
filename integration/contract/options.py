"""What bad-option and missing-output say about options."""

from __future__ import annotations

from suite.outcome import require

from . import recipes as make
from .api import Api
from .recipes import ARCH, VIRTUAL_ARCH

#: One or more of each fault that has no table.
MALFORMED = (
    "-arch=sm_8.0",
    "-arch=80",
    "-arch=native",
    "-arch=sm_80,sm_90",
    "-arch sm_80",
    "-std c++17",
    "--fmad=false -G",
    "-G -lineinfo",
    "--std=c++17-G",
    "-lineinfo-DNAME",
)
ACCEPTED = ([f" {ARCH} "], ["-arch", "sm_80"], ["-Xptxas", "-O3"], ["-DA=1 -DB=2"])
NVVM_VALUES = {
    "-arch": "=compute_80",
    "-g": "",
    "-generate-line-info": "",
    "-gen-lto": "",
}


def _nvrtc_rejects(api: Api, *options: str) -> bool:
    handle = make.new_program(api, "")
    reply = api.attempt("nvrtcCompileProgram", Handle=handle, Options=list(options))
    return reply.status == api.constant("NVRTC_ERROR_INVALID_OPTION")


def check_nvrtc_options(api: Api) -> None:
    tables = api.catalog["options"]
    for option in (*tables["nvcc_only"], *MALFORMED):
        require(_nvrtc_rejects(api, option), f"{option} is accepted")
    for option in tables["nvcc_only"]:
        require(_nvrtc_rejects(api, f"{option}=1"), f"{option}=1 is accepted")
    for options in ACCEPTED:
        require(not _nvrtc_rejects(api, *options), f"{options} is rejected")
    if api.version >= (13, 0):
        for number in tables["dropped_targets"]:
            require(_nvrtc_rejects(api, f"-arch=sm_{number}"), f"sm_{number} is back")

    # Earlier releases refuse a second target.
    if api.version >= (12, 9):
        both = make.nvrtc(api, "clean", ARCH, VIRTUAL_ARCH)
        require(api.fetch("nvrtcGetCUBIN", both), "a later target undid the CUBIN")
    optix = make.compiled_text(api, "", ARCH, "--optix-ir")
    require(api.fetch("nvrtcGetPTX", optix) == b"\0", "--optix-ir gave PTX")
    require(not api.fetch("nvrtcGetCUBIN", optix), "--optix-ir gave a CUBIN")


def check_nvvm_options(api: Api) -> None:
    """Each is known with one dash, and not with two."""
    invalid = api.constant("NVVM_ERROR_INVALID_OPTION")
    for name in api.catalog["options"]["nvvm"]:
        for dash in ("", "-"):
            option = dash + name + NVVM_VALUES.get(name, "=0")
            handle = make.nvvm_module(api, "clean")
            reply = api.attempt("nvvmCompileProgram", Handle=handle, Options=[option])
            require((reply.status == invalid) == bool(dash), f"{option} gave {reply}")
