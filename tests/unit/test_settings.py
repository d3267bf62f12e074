import pytest

from inkling.errors import InklingError
from inkling.network.architecture import plan, training_flops
from inkling.presets import PRESETS
from inkling.settings import resolve


def planned(layers, batch=64):
    return plan(resolve({"layers": layers}).blueprint(10), 28, batch, training=True)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_survives_its_own_text(preset):
    settings = resolve({"preset": preset})
    assert (
        resolve({k: "auto" if v is None else str(v) for k, v in settings.as_dict().items()})
        == settings
    )


def test_each_key_overrides_the_preset():
    settings = resolve({"preset": "Classic", "batch": " 8 ", "epochs": "0.5", "pen": True})
    assert (settings.activation, settings.batch, settings.pen) == ("tanh", 8, 1)
    assert settings.samples(1000) == 500


def test_a_presets_length_suits_the_data():
    quick = resolve({})
    assert 50_000 < quick.samples(20) < quick.samples(4750) < quick.samples(39_900, 9_000)
    for preset in PRESETS:
        assert resolve({"preset": preset}).samples(2_000_000, 500) == 2_000_500


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("batch", 0, "batch must be a whole number from 1 to 1,024"),
        ("batch", "2.5", "batch must be a whole number"),
        ("epochs", "many", "epochs must be a number"),
        ("epochs", "nan", "epochs must be a number"),
        ("seed", "inf", "seed must be"),
        ("preset", "fastest", "one of quick, best, ensemble, dense, plain, classic"),
        ("speed", 1, "no setting “speed”"),
        ("layers", "conv8", "unknown layer “conv8”"),
        ("layers", "dense0", "dense0, neurons must be from 1"),
        ("layers", "drop100", "percent must be from 0 to 95"),
        ("layers", "dense5-tanh", "unknown layer “tanh”.*pad1"),
        ("activation", "swish", "one of relu, tanh, logistic"),
        ("layers", "-".join(["norm"] * 33), "33 layers"),
    ],
)
def test_a_bad_setting_is_named(key, value, cause):
    with pytest.raises(InklingError, match=cause):
        resolve({key: value})


def test_the_plan_of_the_reference_cnn():
    stages = [s for s in planned("conv8x5-pool-conv16x5-pool") if str(s.layer) != "relu"]
    assert [s.output for s in stages] == [(24, 24, 8), (12, 12, 8), (8, 8, 16), (4, 4, 16), (10,)]
    assert [s.parameters for s in stages] == [208, 0, 3216, 0, 2570]
    assert training_flops(stages) == 2 * 230_400 + 3 * 409_600 + 3 * 5120


@pytest.mark.parametrize(
    ("layers", "batch", "cause"),
    [
        ("conv8x29", 64, "at least 29 × 29, but gets 28 × 28"),
        ("pool-pool-pool-pool-pool", 64, "gets 1 × 1"),
        ("dense8-conv2x2", 64, "after a dense layer"),
        ("dense9999", 64, "Make dense9999"),
        ("conv500x3", 1024, "smaller batch"),
        ("dense8-norm", 1, "batch of 1"),
    ],
)
def test_an_impossible_network_is_explained(layers, batch, cause):
    with pytest.raises(InklingError, match=cause):
        planned(layers, batch)
