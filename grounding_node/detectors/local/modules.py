"""The PyTorch side: pretrained models, cut into an image half and a text half."""

from typing import Any

import torch
import transformers
from torch import Tensor, nn

from grounding_node.detectors.local.weights import source_of
from sightline.geometry import Array

_PICTURE_ASPECT = 3 / 4  # a camera's; a square would cost a third more and show no more

transformers.logging.disable_progress_bar()
transformers.logging.set_verbosity_error()


def model_type(name: str) -> str:
    return str(transformers.AutoConfig.from_pretrained(source_of(name)).model_type)


def pretrained(name: str) -> Any:
    """A model from Hugging Face or from a folder, with its detection head if it has one."""
    name = source_of(name)
    config = transformers.AutoConfig.from_pretrained(name)
    if type(config) in transformers.MODEL_FOR_ZERO_SHOT_OBJECT_DETECTION_MAPPING:
        return transformers.AutoModelForZeroShotObjectDetection.from_pretrained(name).eval()
    return transformers.AutoModel.from_pretrained(name).eval()


class TextHalf(nn.Module):
    """Takes the tokens (1, length) that its `tokenizer` gives, to an embedding of unit length."""

    def __init__(self, name: str) -> None:
        super().__init__()
        name = source_of(name)
        whole, own = pretrained(name), transformers.AutoTokenizer.from_pretrained(name)
        self.model = getattr(whole, whole.config.model_type, whole)  # a detector wraps its CLIP
        # SigLIP's own tokenizer needs all of `transformers`, and its tokenizer.json does not.
        fast = own if own.is_fast else transformers.PreTrainedTokenizerFast.from_pretrained(name)
        length = whole.config.text_config.max_position_embeddings  # SigLIP reads the last position
        self.tokenizer = fast.backend_tokenizer
        self.tokenizer.enable_truncation(length)
        self.tokenizer.enable_padding(length=length, pad_id=own.pad_token_id)
        self.eval()

    def forward(self, tokens: Tensor) -> Tensor:
        return nn.functional.normalize(self.model.get_text_features(tokens).pooler_output, dim=-1)


class ImageHalf(nn.Module):
    """Takes RGB pixels (1, 3, height, width) from 0 to 255."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.model = pretrained(name)
        told = transformers.ImageProcessingMixin.get_image_processor_dict(source_of(name))[0]
        self.mean, self.std = (
            nn.Buffer(255 * torch.tensor(told[key])[:, None, None])
            for key in ("image_mean", "image_std")
        )
        self.eval()

    def normalised(self, pixels: Tensor) -> Tensor:
        return (pixels - self.mean) / self.std

    def run(self, pixels: Array) -> list[Array]:
        with torch.inference_mode():
            outputs = self(torch.from_numpy(pixels).to(self.mean.device))
        return [output.cpu().numpy() for output in outputs]

    def scale_tokens(self) -> None:
        """Make each encoder layer scale every token to ±1 before its product, and back after it.

        The result is the same. But ONNX Runtime quantises a whole tensor by one scale, and a vision
        transformer has a few huge tokens that would leave the rest only a bit or two.
        """
        for name, layer in list(self.named_modules()):
            if isinstance(layer, nn.Linear) and "vision_model.encoder." in name:
                self.set_submodule(name, _TokenScaledLinear(layer))


class OwlImage(ImageHalf):
    """A picture to its boxes, and to what turns a text's embedding into each box's logit."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        vision = self.model.config.vision_config
        rows = round(_PICTURE_ASPECT * vision.image_size / vision.patch_size)
        self.size = (rows * vision.patch_size, vision.image_size)

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        model, head = self.model, self.model.class_head
        grid = model.image_embedder(self.normalised(pixels), interpolate_pos_encoding=True)[0]
        patches = grid.flatten(1, 2)
        boxes = model.box_predictor(patches, grid, interpolate_pos_encoding=True)
        embeddings = nn.functional.normalize(head.dense0(patches), dim=-1)
        return boxes, embeddings, head.logit_shift(patches), head.elu(head.logit_scale(patches)) + 1


class CropImage(ImageHalf):
    """A crop to its embedding, scaled so that its product with a text's is a logit."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.size = (self.model.config.vision_config.image_size,) * 2

    def forward(self, pixels: Tensor) -> tuple[Tensor]:
        seen = self.model.get_image_features(self.normalised(pixels)).pooler_output
        return (nn.functional.normalize(seen, dim=-1) * self.model.logit_scale.exp(),)


class _TokenScaledLinear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = nn.Parameter(linear.weight.T.contiguous()), linear.bias

    def forward(self, tokens: Tensor) -> Tensor:
        scale = tokens.abs().amax(-1, keepdim=True) + torch.finfo(tokens.dtype).eps
        return (tokens / scale) @ self.weight * scale + self.bias
