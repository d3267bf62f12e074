"""What more cores gain and cost, and the other browsers."""

import json
import math
import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from figures import figure

from tooling import browsers, webdriver
from tooling.host import Host

HELPER_START_MS = 4000


def cores(bench):
    """best on two cores against one, in the page and the shell, once"""
    train = bench.given("train")
    with bench.visit() as visit:
        visit.load(train)
        visit.page.wait_for_timeout(HELPER_START_MS)
        one, two = (visit.timed_run(preset="best", cores=count)[1] for count in (1, 2))
    _compare("the page", one, two)
    # All that two cores lose is put down to exchanges, which the first worker makes one by one.
    replicas = 4
    exchange = (two - one / 2) / (replicas // 2)
    figure("Handing one replica over, as a share of one core's time", exchange / one, "{:.1%}")
    for count in (4, 8):
        for name, tasks in (("best", replicas), ("8 replicas", 8)):
            own = math.ceil(tasks / count)
            seconds = own * one / replicas + (tasks - own) * exchange
            figure(
                f"{name} on {count} cores, estimated", tasks * one / replicas / seconds, "{:.1f}x"
            )

    def in_shell(count):
        flags = ["--preset=best", f"--cores={count}"]
        command = ["train", train, *flags, "--json", "-o", bench.scratch / "cores.npz"]
        done = subprocess.run([sys.executable, "-m", "inkling", *command], capture_output=True)
        return json.loads(done.stdout)["seconds"]

    _compare("the shell", in_shell(1), in_shell(2))


def _compare(where, one, two):
    figure(
        f"best in {where}, {one:.1f} s on one core, {two:.1f} s on two",
        one / two,
        "{:.2f}x",
        least=1.6,
    )


def helpers(bench):
    """The memory of a helper that has trained ensemble"""
    sizes = {}
    for count in (1, 3):
        with bench.visit(watch_heap=True, cores=count) as visit:
            visit.load(bench.given("train"))
            visit.choose(preset="ensemble", cores=count)
            visit.page.wait_for_timeout(HELPER_START_MS)
            visit["train"].click()
            visit.page.wait_for_timeout(10_000)
            heaps = [w.evaluate("heap.buffer.byteLength") / 1e6 for w in visit.page.workers]
            sizes[count] = _resident_megabytes(bench.browser)
    figure("A helper's wasm heap", max(heaps[1:]), "{:.0f} MB", most=100)
    if sizes[1]:
        each = (sizes[3] - sizes[1]) / 2
        figure("What a helper adds to the browser's resident memory", each, "{:.0f} MB", most=100)


def _resident_megabytes(browser):
    """Of the renderers, on Linux."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    files = [Path(f"/proc/{one['id']}/status") for one in processes if one["type"] == "renderer"]
    sizes = [re.search(r"VmRSS:\s*(\d+)", file.read_text())[1] for file in files if file.exists()]
    return sum(map(int, sizes)) * 1024 / 1e6


def others(bench):
    """quick in Firefox and WebKit, against Chromium"""
    train, rounds = bench.given("train"), range(bench.options.rounds)
    browsers.install_other_browsers()

    def seconds(visit, pause):
        visit.load(train.resolve())
        pause()
        return median((visit.train()["seconds"], pause())[0] for _ in rounds)

    with bench.visit() as visit:
        chromium = seconds(visit, visit.settle)
    figure("Chromium", chromium, "{:.1f} s")
    for name, browser in {"Firefox": webdriver.firefox, "WebKit": webdriver.webkit}.items():
        with Host(bench.site) as host, browser() as driver:
            visit = webdriver.DrivenVisit(driver, host.url).open()
            visit.wait_for("app", "offline", "true")
            taken = seconds(visit, lambda: time.sleep(HELPER_START_MS / 1000))
        figure(f"{name}, {taken / chromium:.2f}x Chromium's time", taken, "{:.1f} s")
