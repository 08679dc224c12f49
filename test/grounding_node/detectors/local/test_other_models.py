"""Models that a user may name. Each is built tiny and untrained, so only the plumbing is tested."""

import json
import socket
import string
from pathlib import Path

import numpy as np
import pytest
from support.looks import request, wall_view

from grounding_node.detectors import open_detector
from grounding_node.grounder import ground
from sightline.records import Crop, ParseRequest
from sightline.settings.load import load_settings

pytestmark = pytest.mark.local

LAYERS = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1}
LAYERS |= {"num_attention_heads": 2}
TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *string.ascii_lowercase]
TOKENS += [f"##{letter}" for letter in string.ascii_lowercase]


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def tiny(kind, folder):
    import torch
    import transformers as t

    torch.manual_seed(0)
    text, vision = LAYERS | {"vocab_size": 64}, LAYERS | {"image_size": 64, "patch_size": 16}
    towers = {"text_config": text, "vision_config": vision, "projection_dim": 32}
    if kind == "owlv2":
        model = t.Owlv2ForObjectDetection(t.Owlv2Config(**towers))
    elif kind == "clip":
        model = t.CLIPModel(t.CLIPConfig(**towers))
    else:
        backbone = t.SwinConfig(
            embed_dim=8, depths=[1] * 4, num_heads=[1] * 4, out_indices=[2, 3, 4]
        )
        sizes = {"encoder_layers": 1, "decoder_layers": 2, "d_model": 32, "num_queries": 10}
        sizes |= {"encoder_ffn_dim": 32, "decoder_ffn_dim": 32}
        config = t.GroundingDinoConfig(
            backbone_config=backbone, text_config=t.BertConfig(**text), **sizes
        )
        model = t.GroundingDinoForObjectDetection(config)
    model.save_pretrained(folder)
    t.BertTokenizer(vocab={token: i for i, token in enumerate(TOKENS)}).save_pretrained(folder)
    scaling = {"image_mean": [0.5] * 3, "image_std": [0.25] * 3}
    (folder / "preprocessor_config.json").write_text(json.dumps(scaling))
    return str(folder)


def opened(**model):
    values = {"model.backend": "local", "model.device": "cpu", "model.min_score": 1e-9}
    settings = load_settings((), values | {f"model.{key}": v for key, v in model.items()})
    return open_detector(settings.model), settings


@pytest.mark.parametrize(("kind", "verifier"), [("owlv2", "clip"), ("grounding-dino", "")])
def test_it_boxes_and_names_crops_with_a_model_from_a_folder(kind, verifier, tmp_path):
    detector, settings = opened(
        name=tiny(kind, tmp_path / kind),
        verifier=verifier and tiny(verifier, tmp_path / verifier),
        box_order="xyxy",
        box_scale="pixels",
    )
    assert detector.problem == ""
    views, asked = [wall_view()], request()
    answer = ground(asked, views, detector.detect(asked, views), settings)
    assert {one.name for one in answer.candidates} == {"red chair"} and answer.sightings
    assert all(one.score is not None and one.matches_phrase is None for one in answer.candidates)
    asked = request(crops=[Crop(name="sofa", noun="sofa", image_index=0, box=(9, 9, 99, 99))])
    (verdict,) = ground(asked, views, detector.detect(asked, views), settings).verdicts
    assert verdict.what and 0 <= verdict.score <= 1
    assert "cannot read" in detector.parse(ParseRequest(id="1", text="Shoo", problem="")).error


def test_a_model_in_the_cache_loads_with_no_word_to_the_hub(tmp_path, monkeypatch):
    from grounding_node.detectors.local import modules, weights

    cached = tmp_path / "hub" / "models--nobody--tiny"
    folder = tiny("clip", cached / "snapshots" / ("a" * 40))
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text("a" * 40)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: pytest.fail("it used the network"))
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it used the network"))
    assert modules.model_type("nobody/tiny") == "clip"
    assert modules.CropImage("nobody/tiny").size == (64, 64)
    assert modules.TextHalf("nobody/tiny").tokenizer.token_to_id("b") == TOKENS.index("b")
    Path(folder, "tokenizer_config.json").unlink()
    assert weights.source_of("nobody/tiny") == "nobody/tiny"  # so that the rest is fetched


def test_owlv2_sees_a_wide_picture_padded_and_its_boxes_are_of_the_picture(tmp_path):
    from grounding_node.detectors.local.proposers import open_proposer

    proposer = open_proposer(tiny("owlv2", tmp_path / "owlv2"), "cpu:0", 1)
    proposer._texts.embed = lambda names: np.ones((1, 32))
    padded = np.random.default_rng(0).integers(0, 255, (48, 64, 3), np.uint8)
    padded[24:] = 0
    whole, wide = (proposer.propose(one, ["bin"], ["bin"]).boxes for one in (padded, padded[:24]))
    assert wide == pytest.approx(whole * (1, 2, 1, 2))


def test_pytorch_and_the_8_bit_export_agree(tmp_path):
    from grounding_node.detectors.local.compiled import Network

    model, picture = tiny("clip", tmp_path / "clip"), wall_view().depth_mm[..., None] % (7, 90, 251)
    # Any other name for a device takes the path that a GPU does.
    exact, small = (
        Network(model, "CropImage", device, 1)(picture.astype("uint8"))[0]
        for device in ("cpu:0", "cpu")
    )
    assert 0 < abs(exact - small).max() < 0.05 * abs(exact).max()


def test_a_model_that_is_no_detector_fails_every_call_with_the_cause(tmp_path):
    detector, _ = opened(name=tiny("clip", tmp_path / "clip"))
    assert "model.name" in detector.problem and "it is a clip model" in detector.problem
    reply = detector.detect(request(), [wall_view()])
    assert reply.fatal and reply.error == detector.problem


def test_a_missing_library_names_the_extra(monkeypatch):
    monkeypatch.setattr("sightline.runtime.installed.find_spec", lambda name: None)
    assert "needs the local extra" in opened(name="any")[0].problem
