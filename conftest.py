"""Makes every test and notebook run on the samples, and checks what nbval's cells put out."""

import os
import re
import tempfile

import pytest

from utils import scores

# Set as this file loads, so that xdist's workers and nbval's kernels inherit them.
if own_data := os.environ.pop("DLNLP_DATA", "").strip():
    os.environ["DLNLP_TEST_DATA"] = os.path.abspath(os.path.expanduser(own_data))
os.environ.pop("DLNLP_SEED", None)
_cache = tempfile.TemporaryDirectory(prefix="dlnlp-tests-", ignore_cleanup_errors=True)
os.environ.update(DLNLP_SIZE="sample", DLNLP_CACHE=_cache.name)
# The samples are too small to share among threads, and the workers already fill the cores.
os.environ.update(OMP_NUM_THREADS="1", TF_NUM_INTRAOP_THREADS="1")

# Well above what one constant answer scores on each sample, which is given after it.
LEARNED = {
    "SMS Spam (sample)": 90,  # 85
    "IMDB (sample)": 65,  # 50
    "NSMC (sample)": 75,  # 50
    "Steam (sample)": 75,  # 50
    "Reuters (sample)": 55,  # 28
    "SNIPS (sample)": 55,  # 17
    "Penn Treebank (sample)": 60,  # 16
    "CoNLL-2003 (sample)": 55,  # 0
    "Tatoeba 영어-프랑스어 (sample)": 30,  # under 10
    "KLUE-NER (sample)": 55,  # 0
    "KorNLI (sample)": 70,  # 33
    "KorSTS (sample)": 50,  # 0
    "KorQuAD 한 문장 (sample)": 40,  # under 10
    "한국어 챗봇 문답 (sample)": 50,  # about 20
    "예제 표(모델이 작성)": 50,  # 17
}


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Also in the cells that nbval does not compare: no warning, and models that learn."""
    result = yield
    if outputs := getattr(item, "test_outputs", None):
        # A glyph that the font lacks is one of these warnings.
        assert not [output.text for output in outputs if output.get("name") == "stderr"]
        for score in scores.recorded_in(outputs):
            corpus = re.sub(r" 레이블 [\d,]+개", "", score.corpus)  # trained on a part of it
            assert score.baseline or score.value >= LEARNED[corpus], str(score)
    return result
