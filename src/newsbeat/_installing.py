"""How to get an optional package."""

import shlex
import sys
from importlib.util import find_spec


def install_command(requirement: str) -> str:
    """It names this interpreter: a bare `pip` is often another environment's, as under scripts/newsbeat."""
    quote = shlex.quote if sys.platform != "win32" else '"{}"'.format
    python = quote(sys.executable)
    pip = f"{python} -m pip" if find_spec("pip") else f"pip --python {python}"
    return f"{pip} install {quote(requirement)}"
