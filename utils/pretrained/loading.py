"""Copying a checkpoint's tensors into our layers."""

from functools import partial
from pathlib import Path

import numpy as np
from keras import layers

from utils import checkpoints
from utils.checkpoints import Checkpoint, Weights
from utils.errors import CourseError
from utils.layers import BertEncoder, GptDecoder, MaskedWordHead, next_sentence_head
from utils.pretrained.bert import Bert
from utils.pretrained.gpt import Gpt
from utils.pretrained.tokenizer import Tokenizer

_SUPPORTED_BERT = {
    "hidden_act": ("gelu",),
    "position_embedding_type": ("absolute",),
    "is_decoder": (False,),
    "tie_word_embeddings": (True,),
}
_SUPPORTED_GPT = {
    "activation_function": ("gelu_new", "gelu_pytorch_tanh"),
    "scale_attn_weights": (True,),
    "scale_attn_by_inverse_layer_idx": (False,),
    "add_cross_attention": (False,),
    "tie_word_embeddings": (True,),
}


def load_bert(name: str | Path, lowest_layers: int | None = None) -> Bert:
    """A BERT-architecture checkpoint, by its name on the Hugging Face hub or from a folder.

    With `lowest_layers`, at most that many are loaded. The heads fit only the whole stack.
    """
    if lowest_layers is not None and lowest_layers < 1:
        raise CourseError("불러올 층의 수는 1 이상으로 정하세요.")
    checkpoint = checkpoints.locate(name, "bert")
    checkpoint.require(_SUPPORTED_BERT)
    setting, weights = checkpoint.setting, Weights(checkpoint)
    tokenizer = Tokenizer(checkpoint, setting("max_position_embeddings"))
    size, d_model = setting("vocab_size"), setting("hidden_size")
    depth = setting("num_hidden_layers")
    load_encoder = partial(_load_encoder, checkpoint, min(depth, lowest_layers or depth))
    encoder = load_encoder()

    masked_word = next_sentence = None
    is_whole = len(encoder.blocks) == depth
    if is_whole and weights.has_any("cls.predictions."):
        masked_word = MaskedWordHead(size, d_model, encoder.norm.epsilon)
        parts = {"dense": masked_word.transform, "LayerNorm": masked_word.norm}
        _fill(weights, {f"cls.predictions.transform.{key}": part for key, part in parts.items()})
        masked_word.bias.assign(weights.read("cls.predictions.bias", (size,)))
    if is_whole and weights.has_any("cls.seq_relationship."):
        next_sentence = next_sentence_head(d_model)
        pooler, classifier = next_sentence.layers
        _fill(weights, {"pooler.dense": pooler, "cls.seq_relationship": classifier})
    fresh = partial(load_encoder, encoder.token)
    return Bert(checkpoint.name, tokenizer, encoder, fresh, masked_word, next_sentence)


def _load_encoder(
    checkpoint: Checkpoint, num_layers: int, token: layers.Embedding | None = None
) -> BertEncoder:
    setting = checkpoint.setting
    encoder = BertEncoder(
        setting("vocab_size"),
        setting("hidden_size"),
        num_layers,
        num_heads=setting("num_attention_heads"),
        d_ff=setting("intermediate_size"),
        max_positions=setting("max_position_embeddings"),
        segments=setting("type_vocab_size"),
        dropout=checkpoint.config.get("hidden_dropout_prob", 0.1),
        epsilon=checkpoint.config.get("layer_norm_eps", 1e-12),
    )
    if token is not None:
        encoder.token = token
    encoder.build()
    parts = {name: part for name, part in _bert_parts(encoder).items() if part is not token}
    _fill(Weights(checkpoint), parts)
    encoder.train_top(num_layers)
    return encoder


def _bert_parts(encoder: BertEncoder) -> dict[str, layers.Layer]:
    parts = {
        "embeddings.word_embeddings": encoder.token,
        "embeddings.position_embeddings": encoder.position,
        "embeddings.token_type_embeddings": encoder.segment,
        "embeddings.LayerNorm": encoder.norm,
    }
    for number, block in enumerate(encoder.blocks):
        own = {
            "attention.self.query": block.attention.query,
            "attention.self.key": block.attention.key,
            "attention.self.value": block.attention.value,
            "attention.output.dense": block.attention.out,
            "attention.output.LayerNorm": block.after_attention.norm,
            "intermediate.dense": block.feed_forward.widen,
            "output.dense": block.feed_forward.narrow,
            "output.LayerNorm": block.after_feed_forward.norm,
        }
        parts |= {f"encoder.layer.{number}.{key}": part for key, part in own.items()}
    return parts


def load_gpt(name: str | Path) -> Gpt:
    """A GPT-2-architecture checkpoint, by its name on the Hugging Face hub or from a folder."""
    checkpoint = checkpoints.locate(name, "gpt2")
    checkpoint.require(_SUPPORTED_GPT)
    setting = checkpoint.setting
    tokenizer = Tokenizer(checkpoint, setting("n_positions"))
    decoder = GptDecoder(
        setting("vocab_size"),
        setting("n_embd"),
        num_layers=setting("n_layer"),
        num_heads=setting("n_head"),
        d_ff=checkpoint.config.get("n_inner") or 4 * setting("n_embd"),
        max_positions=tokenizer.max_tokens,
        dropout=checkpoint.config.get("resid_pdrop", 0.1),
        epsilon=setting("layer_norm_epsilon"),
    )
    decoder.build()
    _fill_gpt(checkpoint, decoder)
    decoder.train_top(len(decoder.blocks))
    return Gpt(checkpoint.name, tokenizer, decoder, setting("eos_token_id"))


def _fill_gpt(checkpoint: Checkpoint, decoder: GptDecoder) -> None:
    weights, d_model = Weights(checkpoint), decoder.d_model
    parts = {"wte": decoder.token, "wpe": decoder.position, "ln_f": decoder.norm}
    for number, block in enumerate(decoder.blocks):
        own = {
            "ln_1": block.norms[0],
            "attn.c_proj": block.attention.out,
            "ln_2": block.norms[1],
            "mlp.c_fc": block.feed_forward.widen,
            "mlp.c_proj": block.feed_forward.narrow,
        }
        parts |= {f"h.{number}.{key}": part for key, part in own.items()}
        # GPT-2 keeps the three projections side by side in one matrix.
        kernels = weights.read(f"h.{number}.attn.c_attn.weight", (d_model, 3 * d_model))
        biases = weights.read(f"h.{number}.attn.c_attn.bias", (3 * d_model,))
        projections = (block.attention.query, block.attention.key, block.attention.value)
        thirds = zip(projections, np.split(kernels, 3, axis=1), np.split(biases, 3), strict=True)
        for dense, *values in thirds:
            dense.set_weights(values)
    _fill(weights, parts, outputs_first=False)


def _fill(weights: Weights, parts: dict[str, layers.Layer], outputs_first: bool = True) -> None:
    """`outputs_first`: matrices are stored as (outputs, inputs), the transpose of Keras'."""
    for prefix, part in parts.items():
        flip = outputs_first and isinstance(part, layers.Dense)
        for variable, suffix in zip(part.weights, ("weight", "bias"), strict=False):
            shape = tuple(variable.shape)
            tensor = weights.read(f"{prefix}.{suffix}", shape[::-1] if flip else shape)
            variable.assign(tensor.T if flip else tensor)
