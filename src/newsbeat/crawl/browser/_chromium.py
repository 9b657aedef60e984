"""One running Chromium: its start without a network, its sandbox, the watch on its memory, and its end."""

import asyncio
import os
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import gettempdir
from typing import Self

from playwright.async_api import Browser, CDPSession, Error, Playwright, async_playwright

from newsbeat._processes import kill_process, private_memory
from newsbeat.crawl.browser._install import chromium_command, executables

MAX_MEMORY = 512 << 20  # bytes, for each of its processes
_WATCH_EVERY = 0.15  # seconds
_START_TIMEOUT, _ANSWER_TIMEOUT, _CLOSE_TIMEOUT = 60.0, 10.0, 3.0

_NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",  # numeric hosts too
    "--proxy-server=http://nowhere.invalid:1",
    "--proxy-bypass-list=<-loopback>",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",  # the headless shell's name for it
    "--disable-quic",
)
_FEATURES_OFF = (
    # These would use the network, or rewrite an address.
    "AimEnabled AutofillServerCommunication DialMediaRouteProvider HttpsFirstBalancedModeAutoEnable HttpsUpgrades "
    "MediaRouter NetworkTimeServiceQuerying OptimizationHints PreconnectToSearch Prerender2 Translate "
    "WebRtcHideLocalIpsWithMdns "
    # These cost a process for each window.
    "InitialWebUI PreloadTopChromeWebUI SpareRendererForSitePerProcess WebUIOmniboxAimPopup WebUIOmniboxFullPopup "
    "WebUIOmniboxPopup WebUIReloadButton "
    # Playwright's own list, which ours replaces, has these.
    "AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose "
    "LensOverlay PaintHolding"
)
_FLAGS = (
    *_NO_NETWORK,
    "--disable-features=" + ",".join(_FEATURES_OFF.split()),
    "--enable-automation",
    # A page and its frames are one process, which one session intercepts and one limit bounds.
    "--disable-site-isolation-trials",
    "--blink-settings=imagesEnabled=false",
    "--disable-gpu",
    "--disable-3d-apis",
    "--disable-software-rasterizer",
    "--enable-features=NetworkServiceInProcess2",
)
_WITHOUT_SANDBOX = ("--in-process-gpu", "--no-zygote")  # these processes serve the sandbox
_SMALL_HEAP = "--max-semi-space-size=1 --max-old-space-size=384"
_PROFILES, _MARK = "playwright_chromiumdev_profile-*", "newsbeat-"
_COMPLAINT = re.compile(r"\[err\] (?:\[[^\]]*\] )?(.*(?:error|fail|cannot|no usable|requires|not ).*)", re.I)


class StartError(Exception):
    """No browser would start. The text says why, and what to do."""


class Chromium:
    """Playwright's driver ends it when this process ends, and it ends by itself when the driver does."""

    def __init__(self, driver: Playwright, browser: Browser, session: CDPSession) -> None:
        self._driver, self.browser, self._session = driver, browser, session
        self.executable: str | None = None  # None for Playwright's own
        self.unsandboxed: str | None = None  # why the sandbox is off
        self.memory_kills = 0
        self.lost = False
        self._pid: int | None = None
        self._profile: Path | None = None

    @classmethod
    async def start(cls) -> Self:
        await asyncio.to_thread(_remove_abandoned_profiles)
        try:
            driver = await _start_driver()
        except Exception as error:  # it has no class for a driver that dies
            raise StartError(f"Playwright's driver does not start ({_summary(error)})") from None
        try:
            executable, browser, unsandboxed = await _launch_any(driver)
            chromium = cls(driver, browser, await browser.new_browser_cdp_session())
            chromium.executable, chromium.unsandboxed = executable, unsandboxed
            await chromium._note_process()
        except BaseException as error:
            await driver.stop()
            if isinstance(error, Error):
                raise StartError(f"Chromium ended as soon as it had started ({_summary(error)})") from None
            raise
        return chromium

    @property
    def description(self) -> str:
        name = self.executable or "Playwright's Chromium"
        sandbox = f"without its sandbox ({self.unsandboxed})" if self.unsandboxed else "in its sandbox"
        return f"{name} {self.browser.version}, {sandbox}"

    async def _note_process(self) -> None:
        self._pid = next(pid for pid, kind in (await self._processes()).items() if kind == "browser")
        for argument in (await self._session.send("Browser.getBrowserCommandLine"))["arguments"]:
            name, _, folder = argument.partition("=")
            if name == "--user-data-dir" and Path(folder).match(_PROFILES):
                self._profile = Path(folder)
                with suppress(OSError):
                    (self._profile / f"{_MARK}{self._pid}").touch()

    async def _processes(self) -> dict[int, str]:
        return {
            each["id"]: each["type"] for each in (await self._session.send("SystemInfo.getProcessInfo"))["processInfo"]
        }

    async def responds(self) -> bool:
        """If it does not, it is killed."""
        if not self.lost:
            try:
                async with asyncio.timeout(_ANSWER_TIMEOUT):
                    await self._session.send("Browser.getVersion")
            except Exception:
                self.kill()
        return not self.lost

    async def watch_memory(self) -> None:
        """Kills each process that passes the limit. V8's own limit leaves out buffers and the DOM."""
        with suppress(Exception):  # the pages learn of its end by themselves
            while True:
                await asyncio.sleep(_WATCH_EVERY)
                for pid in await self._processes():
                    if private_memory(pid) > MAX_MEMORY:
                        self.memory_kills += 1
                        kill_process(pid)

    def kill(self) -> None:
        if not self.lost and self._pid is not None and self.browser.is_connected():
            kill_process(self._pid, group=True)
        self.lost = True

    async def close(self) -> None:
        with suppress(Exception):
            async with asyncio.timeout(_CLOSE_TIMEOUT):
                await self.browser.close()
        self.kill()
        with suppress(Exception):
            async with asyncio.timeout(_ANSWER_TIMEOUT):
                await self._driver.stop()
        if self._profile is not None:
            shutil.rmtree(self._profile, ignore_errors=True)


async def _start_driver() -> Playwright:
    """Node lets its heap grow by the size of the machine, and Playwright passes it nothing but our environment."""
    if is_ours := "NODE_OPTIONS" not in os.environ:
        os.environ["NODE_OPTIONS"] = _SMALL_HEAP
    try:
        return await async_playwright().start()
    finally:
        if is_ours:
            os.environ.pop("NODE_OPTIONS", None)


async def _launch_any(driver: Playwright) -> tuple[str | None, Browser, str | None]:
    problems = []
    for executable in executables():
        try:
            return executable, *await _launch(driver, executable)
        except Error as error:
            problems.append(f"{executable or 'the Chromium of Playwright'} does not start ({_summary(error)})")
    problem = "; ".join(problems) or "no Chrome or Chromium is installed"
    raise StartError(f"{problem}. Get one that does: {chromium_command('--with-deps')}")


async def _launch(driver: Playwright, executable: str | None) -> tuple[Browser, str | None]:
    """The browser, and why it has no sandbox, if so."""

    async def launch(*, sandbox: bool) -> Browser:
        return await driver.chromium.launch(
            executable_path=executable,
            args=_FLAGS if sandbox else _FLAGS + _WITHOUT_SANDBOX,
            ignore_default_args=["--disable-popup-blocking", "--disable-ipc-flooding-protection"],
            chromium_sandbox=sandbox,
            artifacts_dir=gettempdir(),  # nothing is written, and a folder of its own would outlast a kill
            handle_sigint=False,
            timeout=_START_TIMEOUT * 1000,
        )

    if sys.platform == "linux" and os.geteuid() == 0:
        return await launch(sandbox=False), "Chromium has none for root"
    try:
        return await launch(sandbox=True), None
    except Error as error:
        if not re.search(r"sandboxing failed|no usable sandbox|SUID sandbox|new namespace|zygote", str(error), re.I):
            raise
    return await launch(sandbox=False), "this system gives it no user namespaces"


def _summary(error: Exception) -> str:
    found = _COMPLAINT.findall(str(error))
    return (found[-1] if found else str(error).partition("\n")[0].removeprefix("BrowserType.launch: "))[:200].strip()


def _remove_abandoned_profiles() -> None:
    """The driver removes a profile, unless it is killed together with us."""
    with suppress(OSError):
        for mark in list(Path(gettempdir()).glob(f"{_PROFILES}/{_MARK}*")):
            pid = mark.name.removeprefix(_MARK)
            if pid.isdecimal() and not private_memory(int(pid)):
                shutil.rmtree(mark.parent, ignore_errors=True)
