"""Finding a pretrained checkpoint's three files and reading them. No Keras."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import tokenizers

from utils import settings
from utils.corpora.sources import show_banner
from utils.errors import CourseError

CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"

# What the lessons load, with its architecture: `dlnlp download` gets these.
COURSE_MODELS = {
    "google-bert/bert-base-multilingual-cased": "bert",
    "google-bert/bert-base-uncased": "bert",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "bert",
    "openai-community/gpt2": "gpt2",
}
_SAMPLE_NOTICE = (
    "실제 {name} 대신 연습용으로 생성한 아주 작은 모델을 씁니다. "
    "사전 훈련되지 않은 가중치이므로, 아래의 답과 점수는 실제 성능이 아닙니다."
)


@dataclass(frozen=True)
class Checkpoint:
    name: str
    config: dict[str, Any]
    tokenizer_path: Path
    weights_path: Path

    def setting(self, key: str) -> Any:
        if key not in self.config:
            raise self.damaged(f"{CONFIG}에 {key} 항목이 없습니다.")
        return self.config[key]

    def require(self, supported: Mapping[str, tuple[Any, ...]]) -> None:
        """Refuse a variant of the architecture that our layers would compute wrongly."""
        for key, values in supported.items():
            if self.config.get(key, values[0]) not in values:
                raise CourseError(
                    f"{self.name}: 지원하지 않는 구조입니다({key} = {self.config[key]}). "
                    f"{key} 값이 {values[0]}인 모델을 고르세요."
                )

    def read_tokenizer(self) -> tokenizers.Tokenizer:
        try:
            return tokenizers.Tokenizer.from_file(str(self.tokenizer_path))
        except Exception as error:  # the library raises nothing narrower
            raise self.damaged(f"{TOKENIZER} 파일을 읽을 수 없습니다({error}).") from None

    def damaged(self, cause: str) -> CourseError:
        return CourseError(
            f"{self.name}: 체크포인트가 온전하지 않습니다. {cause}\n"
            f"{self.weights_path.parent} 폴더의 파일을 새로 받거나 다른 모델을 고르세요."
        )


class Weights:
    """A checkpoint's tensors, read one at a time, under names that ignore how it was saved."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        try:
            self._file = safetensors.safe_open(checkpoint.weights_path, "numpy")
        except safetensors.SafetensorError as error:
            raise checkpoint.damaged(f"{WEIGHTS} 파일을 읽을 수 없습니다({error}).") from None
        stored_names = self._file.keys()
        self._stored_as = {_plain_name(stored): stored for stored in stored_names}

    def has_any(self, prefix: str) -> bool:
        return any(name.startswith(prefix) for name in self._stored_as)

    def read(self, name: str, shape: tuple[int, ...]) -> np.ndarray:
        if name not in self._stored_as:
            raise self.checkpoint.damaged(f"가중치가 없습니다: {name}")
        tensor = self._file.get_tensor(self._stored_as[name])
        if tensor.shape != shape:
            raise self.checkpoint.damaged(f"{name}의 모양이 {shape} 대신 {tensor.shape}입니다.")
        return tensor.astype(np.float32, copy=False)


def _plain_name(stored: str) -> str:
    name = stored.removeprefix("bert.").removeprefix("transformer.")
    return name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")


def locate(name: str | Path, architecture: str) -> Checkpoint:
    """A folder, or a model on the hub. At size `sample` a tiny one stands in for the latter."""
    folder = Path(name).expanduser()
    if str(name).strip() and folder.is_dir():
        return _open(folder.resolve().name, folder, architecture)
    if settings.size() == "sample":
        show_banner(_SAMPLE_NOTICE.format(name=name))
        return _open(f"{name} (sample)", settings.SAMPLES / "models" / architecture, architecture)
    return fetch(str(name).strip(), architecture)


def fetch(name: str, architecture: str) -> Checkpoint:
    """The hub's model: from its cache, or else downloaded."""
    return _open(name, None, architecture)


def _open(name: str, folder: Path | None, architecture: str) -> Checkpoint:
    def path_of(file_name: str) -> Path:
        path = folder / file_name if folder else _from_hub(name, file_name)
        if not path.is_file():
            raise _lacking(name, file_name)
        return path

    # The small file first, so that a wrong kind of model costs no large download.
    path = path_of(CONFIG)
    try:
        config = dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        raise CourseError(f"파일이 손상되었습니다: {path}\n이 파일을 새로 받으세요.") from None
    if (found := config.get("model_type")) != architecture:
        raise CourseError(
            f"{name}: 지원하지 않는 구조입니다(model_type = {found}). "
            "load_bert는 bert 구조를, load_gpt는 gpt2 구조를 읽습니다."
        )
    return Checkpoint(name, config, path_of(TOKENIZER), path_of(WEIGHTS))


def _lacking(name: str, file_name: str) -> CourseError:
    return CourseError(
        f"{name}에 {file_name} 파일이 없습니다. "
        f"{CONFIG}, {TOKENIZER}, {WEIGHTS} 세 파일이 있는 모델을 고르세요."
    )


def _from_hub(name: str, file_name: str) -> Path:
    import httpx2
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    unknown = (
        f"'{name}' 모델을 찾을 수 없습니다. google-bert/bert-base-uncased 같은 "
        "허깅페이스 허브의 공개 모델 이름이나, 체크포인트가 든 폴더를 적어 주세요."
    )
    try:
        # A model that is already here must open at once in a class with no network.
        if isinstance(cached := try_to_load_from_cache(name, file_name), str):
            return Path(cached)
        return Path(hf_hub_download(name, file_name))
    except (errors.HFValidationError, errors.RepositoryNotFoundError):
        raise CourseError(unknown) from None
    except errors.RemoteEntryNotFoundError:
        raise _lacking(name, file_name) from None
    except (OSError, httpx2.HTTPError) as error:
        answer = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
        if answer is not None:
            raise CourseError(f"{unknown} (서버의 응답: HTTP {answer.status_code})") from None
        raise CourseError(
            f"{name} 모델을 내려받지 못했습니다. 인터넷 연결과 디스크 여유를 확인하고 다시 "
            "실행하세요.\n연결되는 곳에서 미리 dlnlp download를 실행해 둘 수도 있습니다."
        ) from None
