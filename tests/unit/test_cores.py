"""Replicas and workers: the recipe decides the weights, and the number of cores never does."""

import os
import subprocess
import sys
import threading
from itertools import islice, zip_longest

import numpy as np
import pytest
from fake_crew import Crew
from toy_data import EVERY_LAYER, toy_dataset, toy_model, toy_run

import inkling
from inkling import workers
from inkling.errors import InklingError
from inkling.models import modelfile, voting
from inkling.page import helpers
from inkling.settings import resolve
from inkling.steps import finish
from inkling.training import Run, checkpoints
from inkling.training.estimate import estimate, measure_slowness

TEAM = {"layers": EVERY_LAYER, "replicas": 3, "networks": 2, "batch": 8, "epochs": 6}


@pytest.fixture(scope="module")
def on_one_core():
    return modelfile.to_bytes(toy_model(**TEAM, cores=1))


def where():
    yield 0
    return threading.get_ident()


@pytest.mark.parametrize("cores", [2, 3, 8, "auto"])
def test_a_seed_gives_the_same_file_on_any_number_of_cores(on_one_core, cores):
    assert modelfile.to_bytes(toy_model(**TEAM, cores=cores)) == on_one_core


@pytest.mark.parametrize("steps", [0, 30, 120])
def test_a_run_resumes_on_other_cores_to_the_same_file(on_one_core, steps):
    run = toy_run(**TEAM, cores=4)
    list(islice(run.steps(), steps))
    resumed = checkpoints.resume(checkpoints.save(run), toy_dataset())
    assert modelfile.to_bytes(finish(resumed.steps())) == on_one_core


@pytest.mark.parametrize("fate", ["answers", "fails", "dies"])
def test_the_pages_helpers_give_the_same_file_whatever_becomes_of_them(
    on_one_core, fate, monkeypatch
):
    crew = Crew(lambda ticket: fate if ticket % 3 == 0 else "answers")
    monkeypatch.setattr(workers, "pool", helpers.PagePool(crew))
    monkeypatch.setattr(helpers, "PATIENCE_SECONDS", 0)
    assert modelfile.to_bytes(toy_model(**TEAM, cores=3)) == on_one_core
    assert crew.sent > 3
    assert bool(crew.replaced) == (fate == "dies")
    assert not crew.tasks


@pytest.mark.parametrize(("processors", "gigabytes", "cores"), [(8, 8, 8), (8, 1, 2), (4, 0.25, 1)])
def test_a_device_with_little_memory_gets_fewer_workers(processors, gigabytes, cores):
    crew = Crew()
    crew.processors, crew.gigabytes = processors, gigabytes
    assert helpers.PagePool(crew).cores == cores


def test_replicas_are_really_averaged_and_learn():
    alone, together = (toy_model(replicas=count, epochs=12) for count in (1, 4))
    assert together.settings.replicas == 4
    assert not np.array_equal(alone.network.values, together.network.values)
    assert inkling.evaluate(together, toy_dataset(seed=1)).accuracy > 0.95
    assert together.trained_on(toy_dataset()).sum() == 280


@pytest.mark.parametrize(
    ("settings", "several"),
    [
        ({}, True),
        ({"preset": "best"}, True),
        ({"preset": "classic"}, False),
        ({"epochs": 0.2}, False),
        ({"layers": "dense1000", "batch": 2}, False),
    ],
)
def test_only_a_run_that_gains_has_several_replicas(settings, several):
    cost = estimate(resolve({**settings, "cores": 8}), 28, 10, 42_000)
    assert (cost.workers > 1) == several


def test_the_estimate_follows_the_cores_and_the_device(monkeypatch):
    monkeypatch.setattr(workers, "pool", helpers.PagePool(Crew()))
    one, four = (estimate(resolve({"preset": "best", "cores": n}), 28, 10, 42_000) for n in (1, 4))
    assert 3 < one.seconds / four.seconds < 4
    ticks = iter(range(10_000))
    monkeypatch.setattr("time.perf_counter", lambda: next(ticks))
    slow = finish(measure_slowness())
    monkeypatch.setattr("time.perf_counter", lambda: next(ticks) / 10)
    assert finish(measure_slowness()) == pytest.approx(slow / 10)


def test_too_many_replicas_of_a_large_network_are_refused():
    with pytest.raises(InklingError, match="Use fewer replicas"):
        Run(toy_dataset(), resolve({"layers": "dense9000", "replicas": 16}))


def test_tasks_are_shared_among_as_many_workers_as_there_are_cores():
    for cores in (1, 3):
        places = finish(workers.gather([where] * 6, cores))
        assert len(set(places)) == cores
        assert threading.get_ident() in places


def test_jobs_that_go_on_at_once_take_different_workers():
    first, second = (workers.gather([where], 2) for _ in range(2))
    next(first)
    assert finish(second) != finish(first) == [threading.get_ident()]


def test_runs_at_once_end_as_they_do_alone():
    runs = [toy_run(seed=seed, cores=2) for seed in (1, 2)]
    list(zip_longest(*(run.steps() for run in runs)))
    for seed, run in enumerate(runs, 1):
        assert np.array_equal(run.live_model().network.values, toy_model(seed=seed).network.values)


def test_an_error_in_a_thread_reaches_the_caller():
    def broken():
        yield 1 / 0

    with pytest.raises(ZeroDivisionError):
        finish(workers.gather([where, broken], 2))


def test_a_large_file_is_scored_on_the_helpers_with_the_same_answers(monkeypatch):
    model, data, crew = toy_model(), toy_dataset(3000, seed=2), Crew()
    alone = inkling.predict(model, data, cores=1).probabilities
    monkeypatch.setattr(workers, "pool", helpers.PagePool(crew))
    monkeypatch.setattr(voting, "FLOPS_PER_SECOND", {True: 1_000_000})
    monkeypatch.setattr(voting, "MOST_PIXELS_PER_TASK", 20_000)
    assert np.array_equal(inkling.predict(model, data).probabilities, alone)
    assert crew.sent > 7


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_process_gets_threads_of_its_own():
    code = """if True:
        import os
        from inkling import steps, workers
        work = lambda: steps.finish(workers.gather([lambda: (yield 0)] * 2, 2))
        work()
        if os.fork():
            os._exit(os.wait()[1] != 0)
        __import__("signal").alarm(30)
        work()
        os._exit(0)
    """
    subprocess.run([sys.executable, "-W", "ignore", "-c", code], check=True, timeout=60)
