import os
import subprocess
import sys
from pathlib import Path


def test_no_kernel_reads_or_writes_out_of_bounds():
    """Run the engine's tests, with their random texts, on kernels compiled with bounds checks."""
    tests = Path(__file__).with_name("test_engine.py")
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-x", "-p", "no:cacheprovider", str(tests)],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stdout[-3000:]
