"""A model with all that it needs to read a new text, saved as one file."""

import json
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import keras
import numpy as np
import pandas as pd

from utils import metrics, training
from utils.errors import CourseError
from utils.files import replacing
from utils.project.tokenizing import tokenize
from utils.text import Vocabulary

# Raise it with any change to the member below or to tokenising, and go on reading the old ones.
FORMAT_VERSION = 1
# A .keras file is a zip archive, and Keras passes over a member that it does not know.
_MEMBER = "dlnlp.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, LookupError, OSError, TypeError, ValueError)


@dataclass(frozen=True)
class TextClassifier:
    model: keras.Model
    vocabulary: Vocabulary
    classes: Sequence[str]
    language: str
    max_tokens: int

    def __post_init__(self) -> None:
        outputs = max(2, self.model.outputs[0].shape[-1])
        sizes = [layer.input_dim for layer in self.model.layers if hasattr(layer, "input_dim")]
        if outputs != len(self.classes) or sizes[:1] not in ([], [len(self.vocabulary)]):
            raise CourseError(
                "모델의 크기가 단어 집합이나 클래스 수와 맞지 않습니다. "
                "데이터나 설정을 바꿨다면 그 셀부터 아래로 모두 다시 실행하세요."
            )

    def tokens(self, texts: Iterable[str]) -> list[list[str]]:
        return tokenize(texts, self.language, self.max_tokens)

    def probabilities(self, documents: Sequence[Sequence[str]]) -> np.ndarray:
        """A row for each tokenised text, and a column for each class."""
        if not documents:
            return np.empty((0, len(self.classes)), np.float32)
        outputs = training.predict(self.model, self.vocabulary.encode_all(documents))
        return metrics.class_probabilities(outputs)

    def predict(self, texts: Iterable[str]) -> pd.DataFrame:
        """Each text's class and its probability; neither if the model knows none of its tokens."""
        documents = self.tokens(texts)
        probabilities = self.probabilities(documents)
        is_readable = [any(token in self.vocabulary for token in tokens) for tokens in documents]
        best = np.array(self.classes)[probabilities.argmax(axis=1)]
        return pd.DataFrame(
            {
                "예측": np.where(is_readable, best, ""),
                "확률": np.where(is_readable, probabilities.max(axis=1).astype(float), np.nan),
            }
        )

    def save(self, path: str | Path) -> None:
        """Write one .keras file. What was there stays until the new file has been read back."""
        path = Path(path).expanduser()
        if path.suffix != ".keras":
            raise CourseError(f"모델 파일의 이름은 .keras로 끝나야 합니다: {path.name}")
        about = {
            "format": FORMAT_VERSION,
            "vocabulary": self.vocabulary.tokens,
            "classes": list(self.classes),
            "language": self.language,
            "max_tokens": int(self.max_tokens),
        }
        try:
            # A copy has no optimizer, whose state would triple the file.
            bare = keras.models.clone_model(self.model)
            bare.set_weights(self.model.get_weights())
            with replacing(path, ".keras") as scratch:
                bare.save(scratch)
                with zipfile.ZipFile(scratch, "a", zipfile.ZIP_DEFLATED) as archive:
                    archive.writestr(_MEMBER, json.dumps(about))
                self.load(scratch)
        except (TypeError, ValueError, NotImplementedError):
            raise CourseError(
                "다시 열 수 없는 모델이라 저장하지 않았습니다. Lambda 층은 빼고, "
                "직접 만든 층에는 @keras.saving.register_keras_serializable()을 붙이세요."
            ) from None
        except OSError as error:
            raise CourseError(
                f"모델을 저장하지 못했습니다({error.strerror}): {path}\n"
                "폴더의 권한과 남은 용량을 확인하세요."
            ) from None

    @classmethod
    def load(cls, path: str | Path) -> Self:
        path = Path(path).expanduser()
        if not path.is_file():
            raise CourseError(f"모델 파일이 없습니다: {path.absolute()}\n경로를 확인하세요.")
        try:
            with zipfile.ZipFile(path) as archive:
                about = json.loads(archive.read(_MEMBER))
            if about["format"] <= FORMAT_VERSION:
                # Safe mode runs no code from the file, which may be a classmate's.
                model = keras.saving.load_model(path, compile=False, safe_mode=True)
                vocabulary, classes = Vocabulary(about["vocabulary"]), tuple(about["classes"])
                return cls(model, vocabulary, classes, about["language"], about["max_tokens"])
        except _DAMAGE as error:
            raise CourseError(
                f"레슨 42에서 저장한 모델이 아니거나 손상된 파일입니다: {path}\n"
                f"원인: {str(error).strip()[:200]}\n모델을 다시 저장하세요."
            ) from None
        raise CourseError(f"더 새로운 dlnlp가 저장한 모델입니다: {path}\ndlnlp를 업데이트하세요.")
