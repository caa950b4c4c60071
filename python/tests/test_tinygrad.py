"""The tinygrad plug-in. The released tinygrad has no mock GPU, so these give it an AMD device of their own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from tinygrad.device import CompileError

from wavelift.tinygrad import WaveliftCompiler

PROGRAM = """
import sys
import emulated_amd
from tinygrad import Tensor

print(sys.argv[1:], (Tensor([1.0, 2.0, 3.0]) * 2).sum().item())
assert not {"tinygrad.runtime.autogen.llvm", "tinygrad.runtime.autogen.comgr"} & sys.modules.keys()
"""


def python(*args, **environment):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent), "CACHELEVEL": "0"} | environment
    done = subprocess.run([sys.executable, *args], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("device", ["AMD", "AMD:LLVM"])
def test_an_unmodified_program(tmp_path, device):
    (script := tmp_path / "program.py").write_text(PROGRAM)
    assert python("-m", "wavelift.tinygrad", script, "-m", "--x", DEV=device) == "['-m', '--x'] 12.0\n"


def test_a_device_that_is_open_already():
    opening = "import emulated_amd, tinygrad; tinygrad.Device['AMD']; import wavelift.tinygrad"
    assert python("-c", opening + PROGRAM, DEV="AMD") == "[] 12.0\n"


def test_a_worker_process_gets_the_plug_in_with_the_renderer():
    dump = "import pickle, wavelift.tinygrad as w, tinygrad.helpers as h; target = h.Target('AMD', arch='gfx942');"
    pickled = python("-c", dump + "print(pickle.dumps(w.AMDLLVMRenderer(target)))")
    assert (
        python("-c", f"import pickle; print(type(pickle.loads({pickled}).compiler).__name__)") == "WaveliftCompiler\n"
    )


@pytest.mark.parametrize("arch", ["gfx1100", "gfx942"])
def test_the_check_for_owners_of_a_gpu(arch):
    program = "import emulated_amd, runpy; runpy.run_module('wavelift.tinygrad.check', run_name='__main__')"
    assert python("-c", program, DEV=f"AMD::{arch}", PARALLEL="0").endswith("21 of 21 checks passed\n")


def test_a_refusal_is_tinygrads_kind_of_error():
    with pytest.raises(CompileError, match=r"tinygrad\.ll:1"):
        WaveliftCompiler("gfx1100").compile("nonsense")
