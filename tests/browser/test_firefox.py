import json

import pytest

from tooling.firefox import firefox
from tooling.visit import SEVEN


def element(test_id, condition=""):
    return f'[data-testid="{test_id}"]{condition}'


def state_after(tab, test_id, busy):
    settled = "".join(f':not([data-state="{state}"])' for state in busy)
    return tab.attribute(element(test_id, settled), "data-state")


@pytest.mark.full
def test_the_main_job_works_in_firefox_with_and_without_the_server(host, csvs):
    with firefox() as tab:
        for _ in ("online", "offline"):
            tab.goto(f"{host.url}#epochs=4")
            assert tab.attribute(element("app", '[data-offline="true"]'), "data-offline")
            assert tab.attribute(element("app", '[data-ready="true"]'), "data-ready")

            tab.pick_file(element("train-file"), csvs.train)
            assert state_after(tab, "dataset", ["empty", "reading"]) == "ready"
            tab.click(element("train"))
            assert state_after(tab, "run", ["idle", "running"]) == "done"
            assert json.loads(tab.attribute(element("run"), "data-result"))["accuracy"] > 0.85

            tab.drag(element("pad"), SEVEN[0])
            assert state_after(tab, "prediction", ["empty", "pending"]) == "sure"
            assert tab.attribute(element("prediction"), "data-label") == "7"
            host.stop()
