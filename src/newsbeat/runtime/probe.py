"""The child process in which a suspect page is read first. It ends with 0 if the page did it no harm."""

import pickle
import sys
from contextlib import suppress

_MOST_MEMORY = 2 << 30


def main() -> int:
    if sys.platform != "win32":
        import resource

        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    work, arguments = pickle.load(sys.stdin.buffer)  # from the parent, which made it
    try:
        work(*arguments)
    except MemoryError:
        return 1
    except Exception:  # the parent will meet it too, and can tell of it
        return 0
    return 0


if __name__ == "__main__":
    sys.exit(main())
