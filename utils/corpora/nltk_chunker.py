"""The trained models behind NLTK's `pos_tag` and `ne_chunk`."""

from utils import settings
from utils.corpora.downloads import UnreachableError, fetch, register
from utils.corpora.sources import show_banner

_MISSING = "NLTK 개체명 인식기의 모델 파일을 쓸 수 없어 이 부분은 건너뜁니다."


def prepare_nltk_chunker() -> bool:
    """Download the models and show NLTK where they are. They have no sample: False without them."""
    import nltk

    downloads = register()["nltk_chunker"].files
    if settings.size() == "sample":
        show_banner(f"{_MISSING} sample 크기에서는 아무것도 내려받지 않기 때문입니다.")
        return False
    try:
        roots = {str(fetch(download).parent.parent) for download in downloads}
    except UnreachableError:
        if settings.size() == "full":
            raise
        remedies = (download.remedy for download in downloads)
        show_banner("\n".join([_MISSING, "인터넷에 연결할 수 없기 때문입니다.", *remedies]))
        return False
    nltk.data.path[:0] = sorted(roots - set(nltk.data.path))
    return True
