"""Runs pdfium in a child process, so that a file which crashes it or takes too much costs that file alone."""

import signal
import threading

from newsbeat._processes import Child, ChildError, ChildKeeper
from newsbeat.extraction.pdf._format import PdfError, PdfProblem
from newsbeat.markup import refuse_to_block

_MAX_CPU = 20.0  # seconds; unlike the time on the clock, it does not grow when the machine is busy
_MAX_MEMORY = 400_000_000  # bytes, for the whole child
_TIMEOUT = 120.0  # seconds on the clock, for a child that hangs
_IDLE = 20.0  # seconds after which its memory is given back
_OUT_OF_MEMORY = f"status {-signal.SIGABRT}"  # pdfium aborts when an allocation fails


def slim_pdf(data: bytes) -> bytes:
    """The HTML that is stored for a PDF. It blocks, and may be called from any thread.

    Raises PdfError if the file gives no text, and OSError if no process can be started.
    """
    refuse_to_block()
    try:
        result = _READER.read(data)
    except TimeoutError:
        raise PdfError(PdfProblem.TOO_LARGE, f"the PDF takes more than {_MAX_CPU:g} s to read") from None
    except MemoryError:
        text = f"the PDF takes more than {_MAX_MEMORY // 1_000_000} MB of memory to read"
        raise PdfError(PdfProblem.TOO_LARGE, text) from None
    except ChildError as error:
        raise PdfError(PdfProblem.DAMAGED, f"the PDF crashes its reader ({error})") from None
    if isinstance(result, tuple):
        raise PdfError(*result)
    return result


def _convert(data: bytes) -> bytes | tuple[PdfProblem, str]:
    from newsbeat.extraction.pdf._conversion import as_html

    try:
        return as_html(data)
    except PdfError as error:
        return error.reason, str(error)


class _Reader(ChildKeeper):
    """Keeps its child from file to file, since a start costs as much as a dozen short files."""

    def __init__(self) -> None:
        super().__init__()
        self._timer: threading.Timer | None = None

    def read(self, data: bytes) -> bytes | tuple[PdfProblem, str]:
        with self._one_call:
            if self._timer:
                self._timer.cancel()
            try:
                return self._ask(data)
            except (ChildError, MemoryError):  # it may have been killed from outside, or swollen by earlier files
                return self._ask(data)
            finally:
                self._timer = threading.Timer(_IDLE, self._end_when_idle)
                self._timer.daemon = True
                self._timer.start()

    def after_fork(self) -> None:
        self._timer = None
        super().after_fork()

    def _end_when_idle(self) -> None:
        with self._one_call:
            self.end_child()

    def _ask(self, data: bytes) -> bytes | tuple[PdfProblem, str]:
        if self._child is None or not self._child.is_alive:
            self.end_child()
            self._child = _started()
        try:
            return self._child.call(_convert, data, timeout=_TIMEOUT, cpu=_MAX_CPU)
        except ChildError as error:
            if str(error) == _OUT_OF_MEMORY:
                raise MemoryError from None
            raise


def _started() -> Child:
    child = Child(_MAX_MEMORY)
    try:
        child.call(_convert, b"", timeout=_TIMEOUT)  # so that no file is blamed for a broken installation
    except (ChildError, MemoryError, TimeoutError) as error:
        raise OSError(f"the reader of PDF files does not start ({error})") from None
    return child


_READER = _Reader()
