"""What more cores gain and cost, and the other browsers."""

import json
import math
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from statistics import mean, median, mode

from figures import figure

from inkling.presets import PRESETS
from tooling import browsers, webdriver
from tooling.host import Host

HELPER_START_MS = 4000
REPLICAS = PRESETS["best"].replicas
NOTE_RESULTS = """() => {
    self.results = [];
    const post = postMessage;
    self.postMessage = (message, ...rest) => {
        const sizes = message?.value?.sizes;
        if (sizes?.length) results.push([performance.now(), Math.max(...sizes)]);
        post(message, ...rest);
    };
}"""


def cores(bench):
    """best on two cores against one: in the page once, and in the shell"""
    train = bench.given("train")
    with bench.visit() as visit, bench.visit() as neighbour:
        for tab in (visit, neighbour):
            tab.load(train)
            tab.choose(preset="best", cores=1)
        visit.page.wait_for_timeout(HELPER_START_MS)
        for tab in (visit, neighbour):
            tab["train"].click()
        apart = mean(tab.between("train click", "run done") for tab in (visit, neighbour))
        one = visit.timed_run(preset="best", cores=1)[1]
        visit.choose(preset="best", cores=2)
        visit.page.wait_for_timeout(HELPER_START_MS)
        helper = visit.page.workers[1]
        helper.evaluate(NOTE_RESULTS)
        two = visit.timed_run(preset="best", cores=2)[1]
        results = helper.evaluate("results")
    _compare("the page", one, two, apart)
    _estimate_more_cores(results)

    def in_shell(count, name="cores"):
        flags = ["--preset=best", f"--cores={count}"]
        command = ["train", train, *flags, "--json", "-o", bench.scratch / f"{name}.npz"]
        done = subprocess.run([sys.executable, "-m", "inkling", *command], capture_output=True)
        return json.loads(done.stdout)["seconds"]

    def side_by_side():
        with ThreadPoolExecutor(2) as pool:
            return mean(pool.map(in_shell, (1, 1), ("first", "second")))

    rounds = [(in_shell(1), in_shell(2), side_by_side()) for _ in range(bench.options.rounds)]
    _compare("the shell", *map(median, zip(*rounds, strict=True)))


def _estimate_more_cores(results):
    """From the helper's results: within a round they follow at once, between rounds it waits."""
    each = REPLICAS // 2
    replica_size = mode(size for _, size in results)  # the others are scores for the curves
    times = [moment for moment, size in results if size == replica_size]
    gaps = [later - earlier for earlier, later in pairwise(times)]
    task = median(gaps[::each])
    exchange = (median(gaps[each - 1 :: each]) - task) / each
    figure("A replica's round", task, "{:.1f} ms")
    figure("The wait between rounds, for each replica handed over", exchange, "{:.1f} ms")
    for count in (4, 8):
        for name, tasks in (("best", REPLICAS), ("8 replicas", 8)):
            own = math.ceil(tasks / count)  # the first worker hands the others over one by one
            gain = tasks * task / (own * task + (tasks - own) * exchange)
            figure(f"{name} on {count} whole cores, estimated", gain, "{:.1f}x")


def _compare(where, one, two, apart):
    """Two separate runs at once show what the machine's second core is worth."""
    label = f"best in {where}, {one:.1f} s on one core, {two:.1f} s on two"
    figure(label, one / two, "{:.2f}x", least=1.6)
    figure(f"Two one-core runs at once in {where}, {apart:.1f} s", 2 * one / apart, "{:.2f}x")


def helpers(bench):
    """What a helper adds to the browser's resident memory, on Linux"""
    for preset in ("best", "ensemble"):
        alone, with_two = (_megabytes_in_training(bench, preset, count) for count in (1, 3))
        figure(f"A helper that trains {preset}", (with_two - alone) / 2, "{:.0f} MB", most=100)


def _megabytes_in_training(bench, preset, count):
    with Host(bench.site) as host, webdriver.chromium() as driver:
        visit = webdriver.DrivenVisit(driver, host.url).open(preset=preset, cores=count)
        visit.wait_for("app", "offline", "true")
        visit.load(bench.given("train").resolve())
        time.sleep(HELPER_START_MS / 1000)
        visit["train"].click()
        time.sleep(10)
        renderers = list(_renderers(driver.capabilities["chrome"]["userDataDir"]))
        threads = [file.read_text() for one in renderers for file in one.glob("task/*/comm")]
        assert threads.count("DedicatedWorker\n") == count, "a helper has not started"
        sizes = (re.search(r"VmRSS:\s*(\d+)", (one / "status").read_text()) for one in renderers)
        return sum(int(size[1]) for size in sizes) * 1024 / 1e6


def _renderers(profile):
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # some other process has ended
            command = (process / "cmdline").read_text(errors="replace")
            if "--type=renderer" in command and profile in command:
                yield process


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
